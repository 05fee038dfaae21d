//! Which columns of a list of points are x, y and z.

use super::Dialect;
use crate::io::table::plain_name;
use crate::{Error, Result};

const NAMES: [&[&str]; 3] = [
    &["x", "lon", "easting", "east", "e", "xcoord"],
    &["y", "lat", "northing", "north", "n", "ycoord"],
    &["z", "elevation", "elev", "ele", "height", "h", "altitude", "alt", "zcoord"],
];
/// Words that add nothing to such a name.
const FILLERS: [&str; 5] = ["point", "coord", "coordinate", "utm", "pos"];
/// Columns that tools add, and that are never heights.
const EXTRAS: [&str; 6] = ["", "id", "fid", "index", "band", "spatial_ref"];
/// The ways to write a unit, and its length in metres.
const UNITS: [(&[&str], f64); 5] = [
    (&["m", "metres", "meters"], 1.0),
    (&["ft", "feet", "foot"], 0.3048),
    (&["cm"], 0.01),
    (&["mm"], 0.001),
    (&["km"], 1000.0),
];

pub(super) struct Columns {
    /// How many lines come before the points.
    pub above: usize,
    /// The last of those, if it names the columns.
    pub header: Option<String>,
    pub width: usize,
    pub xyz: [usize; 3],
    /// The column of a scan's classes.
    pub class: Option<usize>,
    pub is_lon_lat: bool,
    pub height_unit_m: Option<f64>,
}

/// A heading without its unit, and that unit.
fn split(heading: &str) -> (String, Option<f64>) {
    let name = plain_name(&heading.replace(['/', '°'], " "));
    let mut words: Vec<&str> = name
        .split('_')
        .filter(|word| !FILLERS.contains(word) && !["deg", "degrees"].contains(word))
        .collect();
    let unit = UNITS.iter().find(|(names, _)| words.len() > 1 && names.contains(&words[words.len() - 1]));
    words.truncate(words.len() - usize::from(unit.is_some()));
    (words.join("_"), unit.map(|&(_, unit_m)| unit_m))
}

impl Columns {
    pub fn unnamed(above: usize, width: usize) -> Self {
        Self {
            above,
            header: None,
            width,
            xyz: [0, 1, 2],
            class: None,
            is_lon_lat: false,
            height_unit_m: None,
        }
    }

    /// By the first line that names x and y, if one does.
    pub fn named(sample: &[&str]) -> Result<Option<(Dialect, Self)>> {
        let has_letters = |(_, line): &(usize, &&str)| line.contains(['x', 'X', 'n', 'N', 'w', 'W']);
        for (at, line) in sample.iter().enumerate().take(100).filter(has_letters) {
            for dialect in Dialect::all() {
                let headings = dialect.fields(line.trim_start_matches(['#', '%', '/'])).take(1000);
                let names: Vec<_> = headings.map(split).collect();
                let has = |axis: usize| names.iter().any(|(name, _)| NAMES[axis].contains(&name.as_str()));
                // A title may speak of x and y too, but has no points right below it.
                let mut below = sample[at + 1..]
                    .iter()
                    .map(|line| dialect.tally(line))
                    .filter(|tally| !tally.is_blank())
                    .peekable();
                // A row of units is refused later, on its own line.
                below.next_if(|tally| tally.numbers == 0 && tally.width() == names.len() && has(2));
                let below = below.next();
                let heads_points =
                    below.is_none_or(|tally| tally.numbers >= 2 && tally.width() + 1 >= names.len());
                if has(0) && has(1) && heads_points && dialect.tally(line).numbers == 0 {
                    if let Some(stray) = sample[..at].iter().position(|line| {
                        let tally = dialect.tally(line);
                        tally.numbers >= 3 && tally.words == 0
                    }) {
                        return Err(Error::input("this row of numbers is above the header")
                            .fix(format!("Move it below line {}, or delete it.", at + 1))
                            .at_line(stray + 1));
                    }
                    let columns = Self::of(&names, line, at + 1).map_err(|error| error.at_line(at + 1))?;
                    let wanted =
                        |line| dialect.fields(line).enumerate().filter(|(at, _)| columns.xyz.contains(at));
                    let values = sample[at + 1..].iter().copied().flat_map(wanted).map(|(_, field)| field);
                    return Ok(Some((dialect.with_mark(values), columns)));
                }
                if has(0) != has(1) && names.len() >= 3 && heads_points && names.len() <= 4 {
                    Self::check_order(&names).map_err(|error| error.at_line(at + 1))?;
                }
            }
            let is_cells =
                |dialect: Dialect| dialect.fields(line).take(4).any(|name| plain_name(name) == "row");
            if Dialect::all().any(is_cells)
                && plain_name(&line.replace([',', ';', '|'], " ")).split('_').any(|name| name == "col")
            {
                return Err(Error::input("the points are given by column and row, not by where they lie")
                    .fix("Give their map coordinates as x and y, or lay the heights out as a grid.")
                    .at_line(at + 1));
            }
        }
        Ok(None)
    }

    /// A header that is known only in part must not gainsay the usual order.
    fn check_order(names: &[(String, Option<f64>)]) -> Result<()> {
        let is_astray = |axis: usize| {
            names
                .iter()
                .position(|(name, _)| NAMES[axis].contains(&name.as_str()))
                .is_some_and(|at| at != axis)
        };
        if is_astray(0) || is_astray(1) {
            return Err(
                Error::input("the header names only one of the two coordinates").fix("Name them x and y.")
            );
        }
        Ok(())
    }

    fn of(names: &[(String, Option<f64>)], header: &str, above: usize) -> Result<Self> {
        let all = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..names.len()).filter(|&at| is_wanted(&names[at].0)).collect()
        };
        let [mut xs, mut ys, mut zs] = NAMES.map(|known| all(&|name| known.contains(&name)));
        // Beside map coordinates, degrees only say the same again.
        if xs.len() > 1 && ys.len() > 1 {
            xs.retain(|&at| names[at].0 != "lon");
            ys.retain(|&at| names[at].0 != "lat");
        }
        if zs.is_empty() {
            let is_taken =
                |name: &str| [&EXTRAS, NAMES[0], NAMES[1]].iter().any(|known| known.contains(&name));
            zs = all(&|name| !is_taken(name) && !name.contains("depth"));
        }
        let (&[x], &[y], &[z]) = (&xs[..], &ys[..], &zs[..]) else {
            return Err(Error::input(
                "the header does not name just one column each for x, y and the height",
            )
            .fix("Name those three x, y and z. Depths are heights with ‹height_scale = -1›."));
        };
        if [x, y].iter().any(|&at| names[at].1.is_some_and(|unit_m| (unit_m - 1.0).abs() > 0.0)) {
            return Err(Error::input("the coordinates are not in metres")
                .fix("Name the columns x and y, and give their projection with ‹crs›, or convert them."));
        }
        Ok(Self {
            above,
            header: Some(header.to_owned()),
            width: names.len(),
            xyz: [x, y, z],
            class: names.iter().position(|(name, _)| name == "classification"),
            is_lon_lat: names[x].0 == "lon" && names[y].0 == "lat",
            height_unit_m: names[z].1,
        })
    }
}
