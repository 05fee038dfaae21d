//! A terrain, with any route on it, as a simulator's world. `docs/simulators.md` describes the files.

mod frame;
mod gazebo;
mod mujoco;
mod scene;
mod solids;

use std::path::{Path, PathBuf};

use crate::io::file;
use crate::{Error, Report, Result, Terrain};
use scene::{Scene, Written};

/// `stem` is the name that its files share.
type Writer = fn(&Scene, &str) -> Result<Written>;

const WRITERS: &[(&str, Writer)] =
    &[("world", gazebo::write), ("sdf", gazebo::write), ("xml", mujoco::write), ("mjcf", mujoco::write)];
/// A terrain as a Gazebo world or a MuJoCo model, with x east, y north and z up.
///
/// ```
/// use hillwise::{Terrain, World};
///
/// # let folder = tempfile::tempdir()?;
/// let terrain = Terrain::from_heights(3, 2, [10.0, 10.0], &[0.0, 1.0, 2.0, 0.0, 1.0, 3.0])?;
/// let files = World::of(&terrain).save(folder.path().join("hill.xml"))?;
/// assert!(files[1].ends_with("hill.hfield.bin"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct World<'a> {
    terrain: &'a Terrain,
    report: Option<&'a Report>,
}

impl<'a> World<'a> {
    /// A world of the ground alone.
    pub fn of(terrain: &'a Terrain) -> Self {
        Self { terrain, report: None }
    }

    /// Adds a route that was planned or checked on that terrain.
    pub fn with_route(self, report: &'a Report) -> Self {
        Self { report: Some(report), ..self }
    }

    /// The extensions that [`World::save`] knows: Gazebo's two, and MuJoCo's two.
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        WRITERS.iter().map(|&(extension, _)| extension)
    }

    /// Whether a file's name has one of those.
    pub fn is_format_of(path: impl AsRef<Path>) -> bool {
        file::writer_for(path.as_ref(), WRITERS, "a world").is_ok()
    }

    /// Writes the world, with its heights and any `NAME.route.csv` beside it, and returns their paths in that order.
    /// If one cannot be written, none is replaced.
    ///
    /// # Errors
    /// If the extension is not known, the terrain's scale is in doubt, it is too large for the simulator, or a file
    /// cannot be written or is one that the terrain was read from.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let (path, terrain) = (path.as_ref(), self.terrain);
        let write = file::writer_for(path, WRITERS, "a world")?;
        let name =
            path.file_name().and_then(|name| name.to_str()).filter(|name| !name.contains(char::is_control));
        let name = name.ok_or_else(|| {
            Error::input("a world must name its files in plain text")
                .fix("Choose another name.")
                .in_file(path)
        })?;
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        if let Some(ambiguity) = terrain.ambiguities.first() {
            return Err(ambiguity.clone());
        }
        let scene = Scene::new(terrain, self.report).map_err(|error| error.in_file(path))?;
        let (text, (ending, heights)) = write(&scene, stem).map_err(|error| error.in_file(path))?;
        let beside = |ending: &str| path.with_file_name(format!("{stem}.{ending}"));
        let mut files = Vec::from_iter(
            self.report.map(|_| (beside("route.csv"), frame::table(&scene.route).into_bytes())),
        );
        // The world goes last, so that it never names a file that is not there.
        files.extend([(beside(ending), heights), (path.to_owned(), text.into_bytes())]);
        files.iter().try_for_each(|(path, _)| file::check_spared(path, terrain.files()))?;
        file::write_together(&files)?;
        Ok(files.into_iter().rev().map(|(path, _)| path).collect())
    }
}
