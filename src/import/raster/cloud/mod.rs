//! Point clouds and meshes, gridded at a chosen cell size. `docs/scans.md` gives the method.
//!
//! Each format is read once, into a [`Scan`] that waits in a temporary file. All that is then held in memory is a few
//! numbers for each cell.

mod filter;
mod formats;
mod frame;
mod gaps;
mod mesh;
mod points;
mod scan;
mod surface;

pub(super) use scan::Scan;

use super::source::ScanFormat;
use super::{Raster, Samples, Sink, Source, Standing, beside};
use crate::import::TerrainOptions;
use crate::import::format_options::FormatOptions;
use crate::io::text;
use crate::terrain::{Block, Crs, GridCell};
use crate::{Error, Result};
use frame::Frame;
use surface::Ground;

/// The default for the narrowest gap that stays one, in cells.
const GAP_CELLS: f64 = 3.0;

pub(super) fn open(source: Source, options: &TerrainOptions) -> Result<Raster> {
    let (mut scan, path) = (Scan::new(options)?, source.path.clone());
    let read = match source.scan_format().expect("it was recognised") {
        ScanFormat::Las => formats::las::read,
        ScanFormat::Ply => formats::ply::read,
        ScanFormat::Pcd => formats::pcd::read,
        ScanFormat::Obj => formats::obj::read,
        ScanFormat::Stl => formats::stl::read,
    };
    read(source, &mut scan)?;
    grid(scan, &path, options)
}

/// The raster of a scan that was read from `path`.
pub(super) fn grid(mut scan: Scan, path: &std::path::Path, options: &TerrainOptions) -> Result<Raster> {
    scan.finish()?;
    let prj = beside::projection_file(path).filter(|_| options.crs.is_none() && scan.crs.is_none());
    let crs = match (&options.crs, &prj) {
        (Some(given), _) => Some(Crs::parse(given)?),
        (_, Some(prj)) => Some(Crs::parse(&text::read(prj)?).map_err(|error| error.in_file(prj))?),
        _ => scan.crs.take().transpose()?,
    };
    let frame = Frame::new(&scan, crs.as_ref(), options)?;
    let gap_m = options.formats.fill_gaps_m;
    let gap_cells = frame.size_m.map(|size_m| gap_m.map_or(GAP_CELLS, |gap_m| gap_m / size_m));
    let Ground { heights_m, standing, warning } = if scan.is_mesh() {
        mesh::ground(&scan, &frame, gap_cells)?
    } else {
        points::ground(&scan, &frame, gap_cells, options.formats.object_size_m)?
    };
    if heights_m.iter().all(|height_m| height_m.is_nan()) && options.window.is_none() {
        return Err(
            Error::input("no cell has any ground").fix("Give a smaller ‹cell_size_m›, and check ‹up_axis›.")
        );
    }
    let [cols, rows] = frame.whole;
    let standing = Standing { placement: frame.own_placement(), cols: frame.cols as u32, bands: standing };
    let mut raster = Raster {
        placement: Some(frame.placement),
        crs,
        standing: Some(standing),
        taken: FormatOptions::SCAN_KEYS,
        warnings: scan.warning().into_iter().chain(warning).collect(),
        sidecars: Vec::from_iter(prj),
        ..Raster::bare(cols, rows, Heights { heights_m, frame })
    };
    raster.coding.unit_m = scan.height_unit_m;
    Ok(raster)
}

/// The ground, in the file's own unit.
struct Heights {
    heights_m: Vec<f32>,
    frame: Frame,
}

impl Samples for Heights {
    fn read(&self, block: &Block, sink: Sink) -> Result<()> {
        let (own, mut run) = (&self.frame.block, Vec::new());
        let Some(Block { cols, rows }) = block.overlap(own) else { return Ok(()) };
        for row in rows {
            let first =
                (row - own.rows.start) as usize * self.frame.cols + (cols.start - own.cols.start) as usize;
            run.clear();
            run.extend(
                self.heights_m[first..first + cols.len()].iter().map(|&height_m| self.frame.sample(height_m)),
            );
            sink(GridCell::new(cols.start, row), &mut run);
        }
        Ok(())
    }
}
