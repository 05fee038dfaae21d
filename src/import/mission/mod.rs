//! Opens a mission: a TOML file, or its waypoints alone from a table or GeoJSON.

#[cfg(feature = "gis")]
mod geojson;
mod sites;
mod table;

use std::path::Path;

use crate::base::with_feature;
use crate::io::document::{Document, Value};
use crate::io::text;
use crate::{Error, Mission, Result, Site};
use sites::{Sites, check_count};

const KEYS: [&str; 5] = ["from", "to", "return", "any_order", "waypoints"];

impl Mission {
    /// Reads a mission. A `.toml` file has all of it. GeoJSON points, or a table with the columns `x,y`, `col,row`,
    /// `lon,lat` or `at`, give its waypoints, with any of `name`, `dwell_s`, `work_w`, `payload_kg` and `heading_deg`.
    ///
    /// # Errors
    /// If the file cannot be read, a key is unknown, a value is out of range, or a column or a property looks like work
    /// but has another name or unit.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, text) = (path.as_ref(), text::read(path.as_ref())?);
        let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let read =
            if is_toml || text.contains("[[waypoints]]") { from_toml(&text) } else { from_sites(&text) };
        let (mission, lines) = read.map_err(|error| error.in_file(path))?;
        Ok(Self { source: Some((path.to_owned(), lines)), ..mission })
    }
}

fn from_toml(text: &str) -> Result<(Mission, Vec<usize>)> {
    let document = Document::parse(text)?;
    let root = document.root();
    root.allow_only(&KEYS, &[])?;
    let [from, to] = ["from", "to"].map(|key| root.get(key));
    let mut lines: Vec<usize> = [&from, &to].map(|end| end.as_ref().map_or(0, Value::line)).into();
    let [from, to] = [from, to].map(|end| end.map(|end| end.position()).transpose());
    let [returns, any_order] =
        ["return", "any_order"].map(|key| root.get(key).map_or(Ok(false), |it| it.flag()));
    let mut mission =
        Mission { from: from?, to: to?, returns: returns?, any_order: any_order?, ..Mission::default() };
    if let Some(all) = root.get("waypoints") {
        let tables = all.tables()?;
        check_count(tables.len())?;
        lines.extend(all.item_lines());
        mission.waypoints =
            tables.iter().map(|table| Site::from_table(table, &str::parse, &KEYS)).collect::<Result<_>>()?;
    }
    if mission.waypoints.is_empty() && mission.to.is_none() {
        return Err(Error::input("the mission has no waypoints").fix("Add one under the line [[waypoints]]."));
    }
    Ok((mission, lines))
}

fn from_sites(text: &str) -> Result<(Mission, Vec<usize>)> {
    let sites: Sites = if text.trim_start().starts_with('{') {
        with_feature!("gis", "read GeoJSON", geojson::read(text))
    } else {
        table::read(text)
    }?;
    if sites.is_empty() {
        return Err(Error::input("the mission has no waypoints").fix("Give at least one."));
    }
    let (lines, waypoints): (Vec<_>, _) = sites.into_iter().unzip();
    Ok((Mission { waypoints, ..Mission::default() }, [vec![0, 0], lines].concat()))
}
