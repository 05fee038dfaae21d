//! Reads the route in a report's JSON.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::import::route::values::{Read, StopValues, failed_as};
use crate::io::decimal;
use crate::{Cell, Error, Itinerary, Position, Result};

/// Each item stays text at first, since its place in the file gives its line.
#[derive(Deserialize)]
#[serde(expecting = "an object with a `path`")]
struct GivenRoute<'a> {
    #[serde(borrow)]
    path: Vec<&'a RawValue>,
    #[serde(borrow)]
    stops: Option<Vec<&'a RawValue>>,
    #[serde(default)]
    outcome: serde_json::Value,
    from_heading_deg: Option<f64>,
    to_heading_deg: Option<f64>,
}

#[derive(Deserialize)]
struct GivenPoint {
    x: Option<f64>,
    y: Option<f64>,
    col: Option<Whole>,
    row: Option<Whole>,
    lon: Option<f64>,
    lat: Option<f64>,
}

#[derive(Deserialize)]
struct GivenStop {
    index: Whole,
    kind: Option<String>,
    name: Option<String>,
    gained_wh: Option<f64>,
    time_s: Option<f64>,
    dwell_s: Option<f64>,
    work_w: Option<f64>,
    payload_kg: Option<f64>,
    heading_deg: Option<f64>,
}

/// A count, which other programs may write as `3.0`.
#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Whole(u32);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        decimal::whole(value).map(Self).ok_or_else(|| format!("{value} is not a whole number from 0"))
    }
}

/// The route in a report's JSON, and the line of each point.
pub(crate) fn read(text: &str) -> Result<Read> {
    let given: GivenRoute = serde_json::from_str(text).map_err(|error| malformed(&error, 1))?;
    let mut itinerary = Itinerary {
        stops_short: given.outcome.as_str().and_then(failed_as),
        headings_deg: [given.from_heading_deg, given.to_heading_deg],
        ..Itinerary::default()
    };
    let mut lines = Vec::with_capacity(given.path.len());
    for (item, line) in with_lines(text, &given.path) {
        itinerary.points.push(match object(item, line)? {
            GivenPoint { x: Some(x), y: Some(y), .. } => Position::Map { x, y },
            GivenPoint { col: Some(Whole(col)), row: Some(Whole(row)), .. } => Cell { col, row }.into(),
            GivenPoint { lon: Some(lon), lat: Some(lat), .. } => Position::LonLat { lon, lat },
            _ => {
                return Err(Error::input("this point has no position")
                    .fix("Give it x and y, col and row, or lon and lat.")
                    .at_line(line));
            }
        });
        lines.push(line);
    }
    for (item, line) in with_lines(text, &given.stops.unwrap_or_default()) {
        let GivenStop {
            index: Whole(index),
            kind,
            name,
            gained_wh,
            time_s,
            dwell_s,
            work_w,
            payload_kg,
            heading_deg,
        } = object(item, line)?;
        let index = index as usize;
        if index >= lines.len() {
            let cause = format!("a stop has the index {index}, but the path has {} points", lines.len());
            return Err(Error::input(cause).fix("Count the path's points from 0.").at_line(line));
        }
        let kind =
            kind.filter(|kind| kind.eq_ignore_ascii_case("work")).unwrap_or_else(|| "charger".to_owned());
        let values = StopValues {
            kind,
            name,
            numbers: [gained_wh, dwell_s.or(time_s), work_w, payload_kg, heading_deg],
        };
        itinerary
            .stops
            .extend(values.listed().map_err(|error| error.at_line(line))?.map(|stop| (index, stop)));
    }
    Ok((itinerary, lines))
}

/// Pairs each of `items`, which are parts of `text` in order, with the line on which it starts.
fn with_lines<'a>(text: &'a str, items: &'a [&RawValue]) -> impl Iterator<Item = (&'a str, usize)> {
    items.iter().scan((0, 1), |(counted, line), item| {
        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
        *line += text[*counted..start].matches('\n').count();
        *counted = start;
        Some((item.get(), *line))
    })
}

fn object<'a, T: Deserialize<'a>>(item: &'a str, line: usize) -> Result<T> {
    // Serde would also fill a struct from a list, by order, and so guess what the numbers mean.
    if !item.starts_with('{') {
        return Err(Error::input("this item is not an object")
            .fix(r#"Write a point as {"col": 3, "row": 4}, and a stop as {"index": 0}."#)
            .at_line(line));
    }
    serde_json::from_str(item).map_err(|error| malformed(&error, line))
}

fn malformed(error: &serde_json::Error, first_line: usize) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let cause = if error.is_eof() { "the file ends too soon" } else { cause };
    Error::input(format!("this is not a route in JSON: {cause}"))
        .fix("Give a file that `hillwise plan` wrote, GeoJSON, or a CSV with the columns x,y or col,row.")
        .at_line(first_line + error.line().saturating_sub(1))
}
