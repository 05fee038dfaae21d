//! Reads a route from a table, one row a point.

use crate::import::route::values::{Read, failed_as, stop_wh};
use crate::io::table::{Row, Table};
use crate::{Cell, Error, Itinerary, Position, Result};

/// The columns that can give a point. `x,y` comes first, since it is exact where a cell is not.
const POSITIONS: [&[&str]; 4] = [&["x", "y"], &["col", "row"], &["lon", "lat"], &["easting", "northing"]];

/// The route in a table, and the line of each point.
pub(crate) fn read(text: &str) -> Result<Read> {
    let table = Table::new(&text, &POSITIONS)?;
    let (kind, gained) = (table.column("stop_kind")?, table.column("stop_gained_wh")?);
    let (outcome, robot) = (table.column("outcome")?, table.column("robot")?);
    let (mut itinerary, mut lines, mut first_robot) = (Itinerary::default(), Vec::new(), None);
    let turns = table.column("heading_deg")?.zip(table.column("turn_deg")?);
    let reversing = table.column("reversing")?;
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
        let own_robot = robot.map(|column| row.text(column)).filter(|name| !name.is_empty());
        if own_robot.is_some_and(|name| first_robot.get_or_insert_with(|| name.to_owned()) != name) {
            return Err(Error::input("the table has the routes of several robots")
                .fix("Keep the rows of one.")
                .at_line(row.line));
        }
        itinerary.stops_short =
            itinerary.stops_short.or(outcome.and_then(|column| failed_as(row.text(column))));
        let gained_wh =
            gained.filter(|&column| !row.text(column).is_empty()).map(|column| row.number(column));
        let stop = stop_wh(kind.map_or("", |column| row.text(column)), gained_wh.transpose()?);
        if let Some(most_wh) = stop.map_err(|error| error.at_line(row.line))? {
            itinerary = itinerary.stop_for(lines.len(), most_wh);
        }
        itinerary.points.push(position(&table, &row)?);
        lines.push(row.line);
    }
    Ok((itinerary, lines))
}

fn position(table: &Table, row: &Row) -> Result<Position> {
    let (first, second) = (table.keys()[0], table.keys()[1]);
    Ok(match first.name {
        "x" | "easting" => Position::Map { x: row.number(first)?, y: row.number(second)? },
        "col" => Cell { col: row.whole(first)?, row: row.whole(second)? }.into(),
        _ => Position::LonLat { lon: row.number(first)?, lat: row.number(second)? },
    })
}
