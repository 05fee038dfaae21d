//! A value for each of a terrain's cells, as a raster in several formats.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::with_feature;
use crate::io::file;
use crate::terrain::{Crs, Grid};
use crate::{Cell, Error, Result};

pub(super) type Writer = fn(&ValueMap, &mut dyn Write) -> io::Result<()>;

pub(super) struct ValueMap<'a> {
    pub grid: &'a Grid,
    pub value: &'a (dyn Fn(Cell) -> Option<f32> + Sync),
    /// The name and the unit are plain words.
    pub name: &'static str,
    pub unit: &'static str,
}

impl ValueMap<'_> {
    /// An ASCII grid has its projection in a `.prj` file beside it. Files that would misplace the new map are deleted.
    pub fn save(&self, path: &Path, write: Writer) -> Result<()> {
        let prj = path
            .extension()
            .is_some_and(|own| own.eq_ignore_ascii_case("asc"))
            .then(|| path.with_extension("prj"));
        let wkt = |crs: &Crs| -> Result<String> { with_feature!("gis", "write projections", Ok(crs.wkt())) };
        let wkt = self.grid.crs.as_deref().filter(|crs| crs.name().is_some()).map(wkt).transpose()?;
        if let Some(prj) = prj.as_ref().filter(|prj| prj.exists() && path.with_extension("shp").exists()) {
            return Err(Error::input(
                "this file belongs to a shapefile, and an ASCII grid of that name would replace it",
            )
            .fix("Give the grid another name.")
            .in_file(prj));
        }
        file::write_atomically(path, |out| write(self, out))?;
        let mut notes = path.as_os_str().to_owned();
        notes.push(".aux.xml");
        for stale in prj
            .iter()
            .filter(|_| wkt.is_none())
            .cloned()
            .chain([notes.into()])
            .filter(|it: &PathBuf| it.is_file())
        {
            std::fs::remove_file(&stale).map_err(|error| file::write_error(&stale, &error))?;
        }
        prj.zip(wkt)
            .map_or(Ok(()), |(prj, wkt)| file::write_atomically(&prj, |out| out.write_all(wkt.as_bytes())))
    }
}
