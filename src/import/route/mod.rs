//! Opens a route file of any format.

pub(crate) mod csv;
#[cfg(feature = "gis")]
pub(crate) mod drawing;
#[cfg(feature = "gis")]
mod geojson;
#[cfg(feature = "gis")]
mod gpx;
pub(crate) mod json;
#[cfg(feature = "gis")]
mod kml;
pub(crate) mod values;
#[cfg(feature = "gis")]
pub(crate) mod xml;

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::base::with_feature;
use crate::io::{file, text};
use crate::{Error, Itinerary, Result};
use values::Read;

impl Itinerary {
    /// Reads a route: a table with the columns `x,y`, `col,row` or `lon,lat`, as a spreadsheet saves
    /// it; a report's JSON; or GeoJSON, GPX or KML. The content decides the format, and the stops that
    /// [`Report::save`](crate::Report::save) wrote are read too. [`Agent::check`](crate::Agent::check)
    /// names the file and the line of a bad point.
    ///
    /// ```
    /// use hillwise::{Agent, Itinerary, NavMesh, Robot, Terrain};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("route.csv");
    /// std::fs::write(&path, "col,row\n0,0\n2,0\n")?;
    /// let terrain = Terrain::from_heights(3, 1, [10.0, 10.0], &[0.0; 3])?;
    /// let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).build()?;
    /// assert_eq!(Agent::new(&mesh).check(&Itinerary::open(&path)?)?.route.distance_m, 20.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be read, has no points, or has a row that is not a point: none is skipped.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        // Names and notes are not read, so they may be in any code page.
        let text = text::read_lossy(file::open_text(path)?, path)?;
        let (itinerary, lines) = read(&text).map_err(|error| error.in_file(path))?;
        Ok(Self { source: Some((path.to_owned(), lines)), ..itinerary })
    }
}

pub(crate) fn read(text: &str) -> Result<Read> {
    let read = match text.trim_start().chars().next() {
        Some('{') => read_json,
        Some('<') => read_xml,
        _ => csv::read,
    };
    let (itinerary, lines) = read(text)?;
    if lines.is_empty() {
        return Err(Error::input("the route has no points").fix("Give at least its start."));
    }
    Ok((itinerary, lines))
}

fn read_json(text: &str) -> Result<Read> {
    /// The keys that tell the kinds of JSON apart.
    #[derive(Deserialize)]
    struct Signs {
        path: Option<IgnoredAny>,
        r#type: Option<IgnoredAny>,
        mission: Option<IgnoredAny>,
    }
    match serde_json::from_str(text) {
        Ok(Signs { path: None, r#type: Some(_), .. }) => read_geojson(text),
        Ok(Signs { path: None, mission: Some(_), .. }) => {
            Err(Error::input("this is a ground station's mission, which Hillwise writes but does not read")
                .fix("Give the route as CSV, JSON, GeoJSON, GPX or KML."))
        }
        Err(_) if text.contains("\"coordinates\"") => read_geojson(text),
        _ => json::read(text),
    }
}

fn read_geojson(text: &str) -> Result<Read> {
    with_feature!("gis", "read GeoJSON", geojson::read(text))
}

fn read_xml(text: &str) -> Result<Read> {
    with_feature!("gis", "read GPX or KML", xml::read_xml(text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cell, Position};

    fn map(points: &[(f64, f64)]) -> Itinerary {
        Itinerary::new(points.iter().map(|&(x, y)| Position::Map { x, y }))
    }

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        for text in [
            "x,y\n1.5,20\n3,1040.25\n",
            "x;y\n1,5;20\n3;1040,25",
            "sep=;\nx;y\n1,5;20\n3;1.040,25\n",
            "X\tY\n1,5\t20\n3\t1 040,25\n",
            "x,y\n\"1,5\",20\n3,\"1040,25\"\n",
            "Field trial; day 2,,\n\nnote, Y (m), X (m)\n\"a, b\nc\", 20, 1.5\n,,\n\n,\"1,040.25\",3e0,\n",
            "# x,y\n1.5,20\nx,y\n3,1040.25\n",
            "col,row,x,y\n9,9,1.5,20\n9,9,3,1040.25\n",
            r#"{"path": [{"x": 1.5, "y": 20, "col": 9, "row": 9}, {"x": 3, "y": 1040.25}]}"#,
        ] {
            assert_eq!(read(text).unwrap().0, map(&[(1.5, 20.0), (3.0, 1040.25)]), "{text}");
        }
    }

    #[test]
    fn the_header_says_what_the_numbers_are() {
        assert_eq!(read("Row,Column\n2.0,1\n").unwrap().0, Itinerary::new([Cell::new(1, 2)]));
        assert_eq!(
            read(r#"{"path": [{"row": 2.0, "col": 1}]}"#).unwrap().0,
            Itinerary::new([Cell::new(1, 2)])
        );
        let expected = Itinerary::new([Position::LonLat { lon: -113.05, lat: 37.25 }]);
        assert_eq!(read("Latitude,Longitude\n37.25,\u{2212}113.05\n").unwrap().0, expected);
    }

    #[test]
    fn a_mark_before_three_digits_follows_the_other_numbers_or_is_refused() {
        assert_eq!(read("x;y\n1.234;2,5\n").unwrap().0, map(&[(1234.0, 2.5)]));
        assert_eq!(read("x;y\n1.234;2.5\n").unwrap().0, map(&[(1.234, 2.5)]));
        assert_eq!(read("x;y\n1,234;2\n").unwrap().0, map(&[(1.234, 2.0)]));
        assert_eq!(read("x,y,at\n1.234,2,\"3,4\"\n").unwrap().0, map(&[(1.234, 2.0)]));
        for text in ["x;y\n1.234;2\n", "x\ty\n1,234\t2\n", "x,y\n\"1,234\",2\n"] {
            assert!(read(text).unwrap_err().to_string().contains("thousands"), "{text}");
        }
    }

    #[test]
    fn stops_are_read_from_both_formats() {
        let expected = map(&[(1.0, 1.0), (2.0, 1.0), (3.0, 1.0)]).stop(0).stop_for(2, 7.5);
        let csv = "x,y,stop_kind,stop_gained_wh\n1,1,Pickup,\n2,1,,\n3,1,charger,7.5\n";
        let json = r#"{"stops": [{"index": 0}, {"index": 2, "gained_wh": 7.5}],
            "path": [{"x": 1, "y": 1}, {"x": 2, "y": 1},
                     {"x": 3, "y": 1}]}"#;
        assert_eq!(read(csv).unwrap(), (expected.clone(), vec![2, 3, 4]));
        assert_eq!(read(json).unwrap(), (expected, vec![2, 2, 3]));
    }

    #[test]
    fn a_row_that_is_not_a_point_is_an_error_on_its_line() {
        for (text, line, cause) in [
            ("x,y\n\n\n1,2\n\n3,\n", 6, "y is empty"),
            ("x,y\n1,2\n3\n", 3, "y is empty"),
            ("x,y\n#N/A,#N/A\n", 2, "not a number"),
            ("x,y\nNaN,2\n", 2, "not a number"),
            ("x,y\n1e999,2\n", 2, "not a number"),
            ("x,y\n1 2,2\n", 2, "not a number"),
            ("x,y\n1,5,2,5\n", 2, "4 values"),
            ("col,row\n1.5,2\n", 2, "whole number"),
            ("col,row\n-1,2\n", 2, "whole number"),
            ("x,y,x\n1,2,3\n", 1, "two columns"),
            ("1,2\nx,y\n3,4\n", 1, "above the header"),
            ("1,2\n3,4\n", 1, "no header"),
            ("x,y,note\n1,2,\"rock\n3,4,sand\n", 2, "quote"),
            ("x,y,stop_kind\n1,2,no\n", 2, "stop_kind"),
            ("{\"path\": [\n{\"x\": 1}]}", 2, "no position"),
            ("{\"path\": [\n[1, 2]]}", 2, "not an object"),
            ("{\"path\": [\n{\"x\": 1,\n\"y\": \"a\"}]}", 3, "invalid type"),
            ("{\"path\": [],\n\"stops\": [{\"index\": 0}]}", 2, "index 0"),
            ("{\"path\": [\n{\"x\"", 2, "ends too soon"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.line() == Some(line) && error.to_string().contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn a_route_needs_a_point() {
        for (text, cause) in [("", "empty"), ("x,y\n", "no points"), ("{\"path\": []}", "no points")] {
            assert!(read(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
