//! The scenarios of the Moving AI benchmarks (Sturtevant, 2012): trips on one map, each with its best length.

use std::path::Path;

use crate::{Cell, Error, Result, Terrain};

const HOW: &str = "Each line after `version 1` has a bucket, the map's name, its width and height, the start's \
                   column and row, the goal's, and the length.";
/// Published lengths are sums of a √2 that has as few as eight digits.
const RELATIVE_TOLERANCE: f64 = 3e-8;
/// A whole number is taken to have six digits, with its zeros left off.
const WHOLE_TOLERANCE: f64 = 5e-6;

/// One line of a `.scen` file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scenario {
    pub line: usize,
    /// The map's file name, less its folders.
    pub map: String,
    /// The map's columns and rows.
    pub size: [u32; 2],
    pub ends: [Cell; 2],
    /// By 8 moves that cut no corner, in cells.
    pub length: f64,
    /// How far the true length may be from that, for the digits given.
    pub tolerance: f64,
}

/// At least one, all for the same map.
pub(crate) fn read(text: &str) -> Result<Vec<Scenario>> {
    let mut all: Vec<Scenario> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let fields = split(line);
        let is_whole = |field: &&String| field.parse::<u32>().is_ok();
        let is_cut_short =
            || fields.len() > 1 && fields[1].to_lowercase().ends_with(".map") && is_whole(&&fields[0]);
        let is_heading = || all.is_empty() && fields.iter().filter(is_whole).count() < 4 && !is_cut_short();
        if fields.first().is_none_or(|first| first.starts_with('#')) || is_heading() {
            continue;
        }
        let scenario = Scenario::of(number, &fields).map_err(|error| error.at_line(number))?;
        if let Some(first) = all.first().filter(|first| !first.map.eq_ignore_ascii_case(&scenario.map)) {
            let cause = format!(
                "this scenario is for `{:.60}`, but the first is for `{:.60}`",
                scenario.map, first.map
            );
            return Err(Error::input(cause).fix("Keep a file for each map.").at_line(number));
        }
        all.push(scenario);
    }
    if all.is_empty() { Err(Error::input("the file has no scenarios").fix(HOW)) } else { Ok(all) }
}

impl Scenario {
    /// Refuses a terrain of another size.
    pub fn check_size(&self, terrain: &Terrain) -> Result<()> {
        let ([cols, rows], own @ [own_cols, own_rows]) = (self.size, [terrain.cols(), terrain.rows()]);
        if own == self.size {
            return Ok(());
        }
        Err(Error::input(format!(
            "this scenario is for a map of {cols} × {rows} cells, but the terrain has {own_cols} × {own_rows}"
        ))
        .fix(format!("Give the whole of `{:.60}`, or this terrain's own scenarios.", self.map))
        .at_line(self.line))
    }

    /// A warning, if the terrain is not named as the map is. `path` is this scenario's file.
    pub fn warning(&self, path: &Path, terrain: &Terrain) -> Option<String> {
        let (map, stem) =
            (&self.map, |path: &Path| path.file_stem().map(std::ffi::OsStr::to_ascii_lowercase));
        let is_named = terrain.files().any(|file| stem(file) == stem(Path::new(map)));
        (!is_named).then(|| {
            format!(
                "{} is for `{map:.60}`, and the terrain has another name.",
                crate::base::names::shown_path(path)
            )
        })
    }

    fn of(line: usize, fields: &[String]) -> Result<Self> {
        let miscounted =
            || Error::input(format!("a scenario has 9 values, but this line has {}", fields.len())).fix(HOW);
        let Some(([_, map @ ..], [counts @ .., length])) = fields.split_last_chunk::<7>() else {
            return Err(miscounted());
        };
        // With blanks between the values, a name that has some is in several parts.
        if map.last().is_none_or(|part| map.len() > 1 && part.parse::<u32>().is_ok()) {
            return Err(miscounted());
        }
        let wrong = |text: &str, kind: &str| Error::input(format!("`{text:.40}` is not {kind}")).fix(HOW);
        let count = |index: usize| {
            let number = counts[index].replace(',', ".").parse().ok().and_then(crate::io::decimal::whole);
            number.ok_or_else(|| wrong(&counts[index], "a whole number from 0"))
        };
        let size @ [cols, rows] = [count(0)?, count(1)?];
        let ends = [Cell::new(count(2)?, count(3)?), Cell::new(count(4)?, count(5)?)];
        if let Some(end) = ends.iter().find(|end| end.col >= cols || end.row >= rows) {
            return Err(Error::input(format!("{end} is off this scenario's map of {cols} × {rows} cells"))
                .fix("Columns and rows count from 0."));
        }
        let (length, tolerance) = measure(length).ok_or_else(|| wrong(length, "a length"))?;
        let map = map.join(" ").rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        Ok(Self { line, map, size, ends, length, tolerance })
    }
}

/// The values of a line, with no empty ones at its ends.
fn split(line: &str) -> Vec<String> {
    let is_listed = line.matches(',').count() >= 8;
    let separator = ['\t', ';', '|'].into_iter().find(|&mark| line.matches(mark).count() >= 8);
    let mut fields: Vec<String> = match separator.or(is_listed.then_some(',')) {
        Some(separator) if line.contains('"') => {
            let mut reader = csv::ReaderBuilder::new();
            let reader = reader.delimiter(separator as u8).has_headers(false).from_reader(line.as_bytes());
            reader.into_records().flatten().next().iter().flatten().map(str::to_owned).collect()
        }
        Some(separator) => line.split(separator).map(str::to_owned).collect(),
        None => line.split_whitespace().map(str::to_owned).collect(),
    };
    for field in &mut fields {
        *field = field.trim().trim_matches('"').to_owned();
    }
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    fields.into_iter().skip_while(String::is_empty).collect()
}

/// A length, and its tolerance.
fn measure(text: &str) -> Option<(f64, f64)> {
    let text = text.replace(',', ".").to_lowercase();
    let length = text.parse().ok().filter(|length: &f64| length.is_finite() && *length >= 0.0)?;
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let rounding = match digits.split_once('.').map_or(0, |(_, decimals)| decimals.len()) {
        0 => WHOLE_TOLERANCE * length,
        decimals => 0.5 * 10_f64.powf(exponent.parse::<f64>().ok()? - decimals as f64),
    };
    Some((length, rounding + RELATIVE_TOLERANCE * length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scenario_reads_the_same_however_it_was_saved() {
        for text in [
            "version 1\n0\tmaps/old yard.map\t5\t4\t0\t1\t3\t2\t3.41421\n",
            "Yard, 2024\nVersion 1.0\n\n 0  old yard.map 5 4 0 1 3 2 3.41421 \n# end\n",
            "version 1;;;;;;;;\n0;maps\\old yard.map;5;4;0;1;3;2;3,41421;\n;;;;;;;;\n",
            "bucket,map,w,h,x,y,x,y,length\n\"0\",\"old yard.map\",5,4,0,1,3,2,\"3,41421\"\n",
        ] {
            let [Scenario { map, size, ends, length, .. }] = &read(text).unwrap()[..] else {
                panic!("{text}")
            };
            assert_eq!(
                format!("{map} {size:?} {} {} {length}", ends[0], ends[1]),
                "old yard.map [5, 4] 0,1 3,2 3.41421"
            );
        }
    }

    #[test]
    fn the_tolerance_follows_the_digits() {
        for (text, near, far) in [
            ("60.5685", 60.568_54, 60.568_56),
            ("3.41", 3.414, 3.416),
            ("7", 7.000_01, 7.001),
            ("1.2345E+03", 1234.54, 1234.56),
            ("30.89949493", 30.899_494_937, 30.8995),
        ] {
            let (length, tolerance) = measure(text).unwrap();
            assert!(near - length <= tolerance && far - length > tolerance, "{text}");
        }
    }

    #[test]
    fn a_line_that_is_no_scenario_is_an_error_on_that_line() {
        for (line, cause) in [
            ("0 a.map 5 4 0 1 3 2", "this line has 8"),
            ("0 a.map 5 4 0 1 3 2 4 4", "this line has 10"),
            ("the end", "this line has 2"),
            ("0 a.map 5 4 0 -1 3 2 4", "`-1`"),
            ("0 a.map 5 4 0 1 5 2 4", "5,2 is off"),
            ("0 a.map 5 4 0 1 3 2 nan", "not a length"),
            ("0 b.map 5 4 0 1 3 2 4", "a file for each map"),
        ] {
            let error = read(&format!("version 1\n0 a.map 5 4 0 1 3 2 4\n{line}\n")).unwrap_err();
            assert!(error.line() == Some(3) && error.to_string().contains(cause), "{line}: {error}");
        }
        assert_eq!(read("version 1\n0 a.map 5 4\n0 a.map 5 4 0 1 3 2 4\n").unwrap_err().line(), Some(2));
        assert!(read("version 1\n").unwrap_err().to_string().contains("no scenarios"));
    }
}
