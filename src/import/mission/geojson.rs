//! Waypoints from GeoJSON: points, with the keys of a waypoint as their properties.

use super::sites::{Sites, check_count, check_name};
use crate::import::geojson::{self, Feature, Frame, Shape};
use crate::io::table::plain_name;
use crate::{Error, Position, Result, Site, Work};

pub(super) fn read(text: &str) -> Result<Sites> {
    let mut sites = Vec::new();
    for mut feature in geojson::read(text)? {
        let own = of_feature(&mut feature).map_err(|error| error.at_line(feature.line))?;
        sites.extend(own.into_iter().map(|site| (feature.line, site)));
        check_count(sites.len())?;
    }
    Ok(sites)
}

fn of_feature(feature: &mut Feature) -> Result<Vec<Site>> {
    feature.properties.keys().try_for_each(|name| check_name(name))?;
    let properties =
        std::mem::take(&mut feature.properties).into_iter().filter(|(_, value)| !value.is_null());
    feature.properties = properties.map(|(name, value)| (plain_name(&name), value)).collect();
    let [dwell_s, work_w, payload_kg, heading_deg] = Work::KEYS.map(|key| feature.number(key));
    let work = Work::checked([dwell_s?, work_w?, payload_kg?, heading_deg?])?;
    let name = ["name", "site", "label", "id"].into_iter().find_map(|key| feature.text(key));
    if feature.shapes.is_empty() {
        return Err(Error::input("this feature has no geometry").fix("Give it a point, or delete it."));
    }
    let site = |shape: &Shape| {
        let &Shape::Point([x, y]) = shape else {
            return Err(Error::input("a waypoint must be a point, and this is a line or a polygon")
                .fix("Give a point for each site."));
        };
        let degrees = match &feature.frame {
            Frame::LonLat => Some([x, y]).filter(|_| x.abs() <= 360.0 && y.abs() <= 90.0),
            Frame::Other(crs) if crs.name().is_some() => crs.lon_lat([x, y]),
            _ => return Ok(Site::with_work(Position::Map { x, y }, name.clone(), work)),
        };
        let [lon, lat] = degrees.ok_or_else(|| {
            Error::input(format!("{x},{y} has no longitude and latitude"))
                .fix(r#"Give the longitude first. If the file is in the terrain's own coordinates, give it `"crs": "map"` at its top."#)
        })?;
        Ok(Site::with_work(Position::LonLat { lon, lat }, name.clone(), work))
    };
    feature.shapes.iter().map(site).collect()
}
