//! Reads a route from a table, one row a point.

use crate::import::route::values::{Read, StopValues, failed_as};
use crate::io::table::{Column, Row, Table, from_text};
use crate::{Cell, Error, Itinerary, Position, Result};

/// The columns that can give a point. `x,y` comes first, since it is exact where a cell is not.
pub(crate) const POSITIONS: [&[&str]; 4] =
    [&["x", "y"], &["col", "row"], &["lon", "lat"], &["easting", "northing"]];

/// The route in a table, and the line of each point.
pub(crate) fn read(text: &str) -> Result<Read> {
    let table = Table::new(&text, &POSITIONS)?;
    let (kind, name) = (table.column("stop_kind")?, table.column("stop_name")?);
    let numbers = StopValues::NUMBERS.iter().map(|key| table.column(key)).collect::<Result<Vec<_>>>()?;
    let (outcome, robot) = (table.column("outcome")?, table.column("robot")?);
    let (mut itinerary, mut lines, mut first_robot) = (Itinerary::default(), Vec::new(), None);
    let turns = table.column("heading_deg")?.zip(table.column("turn_deg")?);
    let (reversing, from_heading) = (table.column("reversing")?, table.column("from_heading_deg")?);
    for row in table.rows() {
        let row = row?;
        if let Some((heading, turn)) =
            turns.filter(|(heading, turn)| !row.text(*heading).is_empty() && !row.text(*turn).is_empty())
        {
            // A heading is that on leaving its point, so the first row's turn leads back to the one at the start.
            let (heading_deg, turn_deg, [first, _]) =
                (row.number(heading)?, row.number(turn)?, itinerary.headings_deg);
            let is_reversing = reversing.is_some_and(|column| row.text(column).eq_ignore_ascii_case("true"));
            let is_given = lines.is_empty() && (turn_deg != 0.0 || is_reversing);
            let first = if is_given { Some((heading_deg - turn_deg).rem_euclid(360.0)) } else { first };
            itinerary.headings_deg = [first, Some(heading_deg).filter(|_| turn_deg != 0.0)];
        }
        if lines.is_empty() {
            itinerary.headings_deg[0] = row.optional_number(from_heading)?.or(itinerary.headings_deg[0]);
        }
        let own_robot = robot.map(|column| row.text(column)).filter(|name| !name.is_empty());
        if own_robot.is_some_and(|name| first_robot.get_or_insert_with(|| name.to_owned()) != name) {
            return Err(Error::input("the table has the routes of several robots")
                .fix("Keep the rows of one.")
                .at_line(row.line));
        }
        itinerary.stops_short =
            itinerary.stops_short.or(outcome.and_then(|column| failed_as(row.text(column))));
        let text =
            |column: Option<Column>| Some(row.text(column?).to_owned()).filter(|text| !text.is_empty());
        let mut values = StopValues {
            kind: text(kind).unwrap_or_default(),
            name: text(name).map(|name| from_text(&name).to_owned()),
            ..StopValues::default()
        };
        for (value, &column) in values.numbers.iter_mut().zip(&numbers) {
            *value = row.optional_number(column)?;
        }
        let stop = values.listed().map_err(|error| error.at_line(row.line))?;
        itinerary.stops.extend(stop.map(|stop| (lines.len(), stop)));
        itinerary.points.push(position(&table, &row)?);
        lines.push(row.line);
    }
    Ok((itinerary, lines))
}

pub(crate) fn position(table: &Table, row: &Row) -> Result<Position> {
    let (first, second) = (table.keys()[0], table.keys()[1]);
    Ok(match first.name {
        "x" | "easting" => Position::Map { x: row.number(first)?, y: row.number(second)? },
        "col" => Cell { col: row.whole(first)?, row: row.whole(second)? }.into(),
        _ => Position::LonLat { lon: row.number(first)?, lat: row.number(second)? },
    })
}
