//! What GeoJSON adds to a terrain.

mod points;
mod zones;

pub(super) use points::sites;
pub(crate) use zones::area;
pub(super) use zones::keep_out;

use std::path::Path;

use crate::import::geojson;
use crate::import::geojson::{Feature, Frame, Shape};
use crate::io::text;
use crate::terrain::Grid;
use crate::{Error, Result};

/// A file's features, with every point checked against the terrain's projection.
fn read(path: &Path, grid: &Grid) -> Result<Vec<Feature>> {
    let (features, crs) = (geojson::read(&text::read(path)?)?, grid.crs.as_deref());
    for Feature { line, shapes, frame, .. } in &features {
        let check = |point: &[f64; 2]| {
            frame.check(crs, *point)?;
            if point.iter().any(|at| at.abs() > 1e12) {
                return Err(Error::input(format!("{:e},{:e} is no place on a map", point[0], point[1]))
                    .fix("Mend the feature, or delete it."));
            }
            Ok(())
        };
        shapes.iter().flat_map(lines).flatten().try_for_each(check).map_err(|error| error.at_line(*line))?;
        let middle = grid.placement.xy(grid.cut.source.map(|side| f64::from(side) / 2.0));
        if in_frame(grid, frame, middle).is_none() && !shapes.is_empty() {
            return Err(Error::input(
                "Hillwise cannot convert between the file's projection and the terrain's",
            )
            .fix(r#"Reproject the file to the terrain's with `ogr2ogr -t_srs`, and give it `"crs": "map"`."#)
            .at_line(*line));
        }
    }
    Ok(features)
}

/// Whether a feature that is on the map only with its coordinates swapped was likely meant so. In a local frame
/// that may well be chance.
fn may_be_swapped(grid: &Grid, frame: &Frame) -> bool {
    *frame != Frame::Map || grid.crs.as_ref().is_some_and(|crs| crs.name().is_some())
}

fn swapped_error(what: &str) -> Error {
    Error::input(format!("this {what} is off the map, but would be on it with its two coordinates swapped"))
        .fix("Write the longitude or the easting first. If it does lie elsewhere, delete it from the file.")
}

fn lines(shape: &Shape) -> Vec<&[[f64; 2]]> {
    match shape {
        Shape::Point(point) => vec![std::slice::from_ref(point)],
        Shape::Line(points) => vec![points],
        Shape::Polygon(rings) => rings.iter().map(Vec::as_slice).collect(),
    }
}

/// The map coordinates of a point, by whole turns of longitude as near as can be to the map.
fn on_map(grid: &Grid, frame: &Frame, point: [f64; 2]) -> Option<[f64; 2]> {
    let (crs, [middle_x, _]) =
        (grid.crs.as_deref(), grid.placement.xy(grid.cut.source.map(|side| f64::from(side) / 2.0)));
    match frame {
        Frame::Map => Some(point),
        Frame::Other(own) if own.name().is_none() => Some(point),
        Frame::Other(own) => Some(crs?.wrapped(own.convert(crs?, point)?, middle_x)),
        Frame::LonLat => Some(crs?.wrapped(crs?.xy(point)?, middle_x)),
    }
}

/// The inverse of [`on_map`].
fn in_frame(grid: &Grid, frame: &Frame, xy: [f64; 2]) -> Option<[f64; 2]> {
    match frame {
        Frame::LonLat => grid.crs.as_ref()?.lon_lat(xy),
        Frame::Other(own) if own.name().is_some() => grid.crs.as_ref()?.convert(own, xy),
        _ => Some(xy),
    }
}
