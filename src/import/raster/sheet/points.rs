//! A list of points: those of a grid, in any order, or scattered ones.

use std::ops::ControlFlow::{self, Break, Continue};

use foldhash::HashSet;

use super::lattice::{Lattice, Point};
use super::lines::{check_size, for_each_line, no_numbers};
use super::{Columns, Dialect};
use crate::base::with_feature;
use crate::import::TerrainOptions;
use crate::import::raster::{Raster, Source, beside};
use crate::io::file;
use crate::terrain::Crs;
use crate::{Error, Result};

/// So many points are enough to tell that they are on no grid, before all are held in memory.
const SAMPLE_POINTS: usize = 50_000;

/// Points that are on no grid, or on a finer one, are gridded as a scan if the options give a cell size.
pub(super) fn read(
    source: &mut Source,
    dialect: Dialect,
    columns: &Columns,
    options: &TerrainOptions,
) -> Result<Raster> {
    let (may_scatter, is_classed) = (options.cell_size_m.is_some(), columns.class.is_some());
    let lattice = (!may_scatter || (!is_classed && source.bytes <= file::MAX_TEXT_BYTES))
        .then(|| lattice(source, dialect, columns, may_scatter))
        .transpose()?
        .flatten()
        .filter(|lattice| {
            columns.is_lon_lat || !options.cell_size_m.is_some_and(|size_m| lattice.is_finer_than(size_m))
        });
    let crs = (columns.is_lon_lat && beside::projection_file(&source.path).is_none())
        .then(|| Crs::parse("EPSG:4326"));
    let Some(lattice) = lattice else {
        return with_feature!(
            "clouds",
            "grid scattered points",
            scattered(source, dialect, columns, crs, options)
        );
    };
    let mut layer = lattice.into_layer();
    (layer.coding.unit_m, layer.crs) = (columns.height_unit_m, crs.transpose()?);
    Ok(layer)
}

/// `None` if the points `may_scatter`, and do.
fn lattice(
    source: &mut Source,
    dialect: Dialect,
    columns: &Columns,
    may_scatter: bool,
) -> Result<Option<Lattice>> {
    check_size(source)?;
    let (mut points, mut bytes, all_bytes, mut is_scattered) = (Vec::new(), 0, source.bytes, false);
    for_each_point(source, dialect, columns, |[x, y, z], line, text| {
        points.push(Point { xy: [x, y], z, line });
        bytes += text.len() as u64;
        if may_scatter && points.len() == SAMPLE_POINTS {
            let [cols, rows] = [0, 1].map(|axis| {
                points.iter().map(|it| it.xy[axis].to_bits()).collect::<HashSet<_>>().len() as u64
            });
            is_scattered = cols * rows > 8 * SAMPLE_POINTS as u64 * all_bytes / bytes;
        }
        Ok(if is_scattered { Break(()) } else { Continue(()) })
    })?;
    match points.len() {
        0 => Err(no_numbers()),
        _ if is_scattered => Ok(None),
        _ if may_scatter => Ok(Lattice::fit(points).ok()),
        _ => Lattice::fit(points).map(Some),
    }
}

#[cfg(feature = "clouds")]
fn scattered(
    source: &mut Source,
    dialect: Dialect,
    columns: &Columns,
    crs: Option<Result<Crs>>,
    options: &TerrainOptions,
) -> Result<Raster> {
    use crate::import::raster::cloud::{Scan, grid};
    let mut scan = Scan::new(options)?;
    (scan.crs, scan.height_unit_m, scan.is_upright) = (crs, columns.height_unit_m, columns.header.is_some());
    for_each_point(source, dialect, columns, |point, _, text| {
        let class = columns
            .class
            .and_then(|class| dialect.fields(text).nth(class))
            .map(|class| dialect.number(class));
        scan.add_point(point, class.transpose()?.unwrap_or(0.0) as u8).map(Continue)
    })?;
    grid(scan, &source.path, options)
}

/// Gives `take` each point, with its line's number and text.
fn for_each_point(
    source: &mut Source,
    dialect: Dialect,
    columns: &Columns,
    mut take: impl FnMut([f64; 3], usize, &str) -> Result<ControlFlow<()>>,
) -> Result<()> {
    for_each_line(source, |line, text| {
        let is_point = line > columns.above && columns.header.as_deref() != Some(text);
        let point = is_point.then(|| point(text, dialect, columns)).transpose()?.flatten();
        point.map_or(Ok(Continue(())), |point| take(point, line, text))
    })
}

/// `None` for a blank row or a comment.
fn point(text: &str, dialect: Dialect, columns: &Columns) -> Result<Option<[f64; 3]>> {
    let (mut fields, mut width, mut filled) = ([None; 3], 0, 0);
    for field in dialect.fields(text) {
        if let Some(axis) = columns.xyz.iter().position(|&at| at == width) {
            fields[axis] = Some(field);
        }
        width += 1;
        filled = if field.is_empty() { filled } else { width };
    }
    if filled == 0 || (text.starts_with('#') && !dialect.tally(text).is_data()) {
        return Ok(None);
    }
    // With a value too few or too many, the others may be in the wrong columns.
    let is_whole = filled <= columns.width && (width >= columns.width || !dialect.is_by_spaces());
    let ([Some(x), Some(y), Some(z)], true) = (fields, is_whole) else {
        return Err(Error::input(format!(
            "this row has {width} values, but a point has {}",
            columns.width.max(3)
        ))
        .fix("Give x, y and z on each row. With decimal commas, separate them with semicolons."));
    };
    let [x, y, z] = [dialect.number(x)?, dialect.number(y)?, dialect.number(z)?];
    if !(x.is_finite() && y.is_finite()) {
        return Err(Error::input("this point lacks a coordinate").fix("Fill it in, or delete the row."));
    }
    Ok(Some([x, y, z]))
}
