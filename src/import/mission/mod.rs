//! Opens a mission: a TOML file, or its waypoints alone from a table or GeoJSON.

#[cfg(feature = "gis")]
mod geojson;
mod table;

use std::path::Path;

use crate::agent::options::MOST_WAYPOINTS;
use crate::base::with_feature;
use crate::io::document::{Document, Value};
use crate::io::table::plain_name;
use crate::io::text;
use crate::{Error, ErrorKind, Mission, Result, Site, Work};

const KEYS: [&str; 5] = ["from", "to", "return", "any_order", "waypoints"];

/// The words by which a column or a property seems to be about work, for each of [`Work::KEYS`].
const WORDS: [&[&str]; 4] = [
    &["dwell", "dwelltime", "duration", "wait", "hold"],
    &["work", "power"],
    &["payload", "load", "mass"],
    &["heading", "bearing", "yaw", "azimuth"],
];

/// Waypoints, each with its line.
type Sites = Vec<(usize, Site)>;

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

fn check_count(count: usize) -> Result<()> {
    if count <= MOST_WAYPOINTS {
        return Ok(());
    }
    let cause = format!("the mission has more than the limit of {MOST_WAYPOINTS} waypoints");
    Err(Error::new(ErrorKind::TooLarge, cause).fix("Plan it in parts."))
}

/// Refuses a column or a property that looks like work but is not one of its keys. Left out, it would make a trip
/// seem to take less than it does.
fn check_name(name: &str) -> Result<()> {
    let plain = plain_name(name);
    let is_like = |&(key, words): &(&str, &[&str])| {
        plain.split('_').any(|word| words.contains(&word)) || strsim::damerau_levenshtein(&plain, key) <= 2
    };
    match Work::KEYS.into_iter().zip(WORDS).find(is_like).filter(|_| !Work::KEYS.contains(&plain.as_str())) {
        None => Ok(()),
        Some((key, _)) => Err(Error::input(format!(
            "`{name:.60}` looks like `{key}`, but its unit is not known"
        ))
        .fix(format!(
            "Name it `{key}`, with values in that unit. If it is something else, rename or delete it."
        ))),
    }
}
