//! A list of the points of a grid, in any order.

use std::ops::ControlFlow::Continue;

use super::lattice::{Lattice, Point};
use super::lines::{for_each_line, no_numbers};
use super::{Columns, Dialect};
use crate::import::raster::{Raster, Source, beside};
use crate::terrain::Crs;
use crate::{Error, Result};

pub(super) fn read(source: &mut Source, dialect: Dialect, columns: &Columns) -> Result<Raster> {
    let mut points = Vec::new();
    for_each_line(source, |line, text| {
        if line > columns.above && columns.header.as_deref() != Some(text) {
            points.extend(point(text, dialect, columns)?.map(|[x, y, z]| Point { xy: [x, y], z, line }));
        }
        Ok(Continue(()))
    })?;
    if points.is_empty() {
        return Err(no_numbers());
    }
    let mut layer = Lattice::fit(points)?.into_layer();
    layer.coding.unit_m = columns.height_unit_m;
    if columns.is_lon_lat && beside::projection_file(&source.path).is_none() {
        layer.crs = Some(Crs::parse("EPSG:4326")?);
    }
    Ok(layer)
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
