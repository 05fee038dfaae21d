//! Places and resources from GeoJSON: points, with the keys of a terrain's file as their properties.

use std::path::Path;

use crate::import::geojson::{Feature, Shape};
use crate::import::layers::site::{Site, Use};

use crate::{Error, Position, Result, Terrain};

/// Each with its line.
pub(crate) fn sites(terrain: &Terrain, path: &Path) -> Result<Vec<(usize, Site)>> {
    let mut sites = Vec::new();
    for feature in super::read(path, &terrain.grid)? {
        let own = of_feature(terrain, &feature).map_err(|error| error.at_line(feature.line))?;
        sites.extend(own.into_iter().map(|site| (feature.line, site)));
    }
    Ok(sites)
}

fn of_feature(terrain: &Terrain, feature: &Feature) -> Result<Vec<Site>> {
    let (kind, name) = (feature.text("kind").unwrap_or("place".to_owned()), feature.text("name"));
    let site = |shape: &Shape| {
        let Shape::Point(point) = shape else {
            return Err(Error::input(
                "a place or a resource must be a point, and this is a line or a polygon",
            )
            .fix("If it is a zone to stay out of, move it to a file for ‹keep_out›."));
        };
        let at = super::on_map(&terrain.grid, &feature.frame, *point).map(|[x, y]| Position::Map { x, y });
        let grid = &terrain.grid;
        let is_on_map = |point| {
            super::on_map(grid, &feature.frame, point).is_some_and(|xy| grid.covers(grid.grid_point(xy)))
        };
        let is_elsewhere = !is_on_map(*point) && !at.as_ref().is_some_and(|at| terrain.is_cut_off(at));
        if is_elsewhere && super::may_be_swapped(grid, &feature.frame) && is_on_map([point[1], point[0]]) {
            return Err(super::swapped_error("point"));
        }
        let amounts = [feature.number("power_w")?, feature.number("energy_wh")?];
        let role = match (kind.eq_ignore_ascii_case("place"), &name) {
            (true, _) if amounts != [None; 2] => {
                return Err(Error::input("this point has `power_w` or `energy_wh`, but is not a resource")
                    .fix(r#"Give it the property `"kind": "charger"` or `"kind": "pickup"`."#));
            }
            (true, Some(name)) => Use::Place(name.clone()),
            (true, None) => {
                return Err(Error::input("this point has neither a `name` nor the `kind` of a resource")
                    .fix(r#"Give it a property such as `"name": "depot"` or `"kind": "charger"`."#));
            }
            (false, _) => Use::resource(&kind, name.clone(), amounts)?,
        };
        Ok(Site { at, role })
    };
    if feature.shapes.is_empty() {
        return Err(Error::input("this feature has no geometry").fix("Give it a point, or delete it."));
    }
    feature.shapes.iter().map(site).collect()
}
