//! Waypoints from a table, one row each.

use super::sites::{Sites, check_count, check_name};
use crate::import::route::csv::{POSITIONS, position};
use crate::io::table::Table;
use crate::{Result, Site, Work};

pub(super) fn read(text: &str) -> Result<Sites> {
    let table = Table::new(&text, &[&POSITIONS[..], &[&["at"]]].concat())?;
    let (line, headings) = table.header();
    headings.into_iter().try_for_each(check_name).map_err(|error| error.at_line(line))?;
    let numbers = Work::KEYS.iter().map(|key| table.column(key)).collect::<Result<Vec<_>>>()?;
    let names =
        ["name", "site", "label", "id"].iter().map(|key| table.column(key)).collect::<Result<Vec<_>>>()?;
    let (name, at) =
        (names.into_iter().flatten().next(), Some(table.keys()[0]).filter(|key| key.name == "at"));
    // Every column of numbers has a say in what the decimal mark is.
    let keys = table
        .keys()
        .iter()
        .filter(|_| at.is_none())
        .chain(numbers.iter().flatten())
        .copied()
        .collect::<Vec<_>>();
    let (table, mut sites) = (if keys.is_empty() { table } else { table.with_keys(keys)? }, Vec::new());
    for row in table.rows() {
        let row = row?;
        let site = || {
            let at = at.map_or_else(|| position(&table, &row), |column| row.text(column).parse())?;
            let values =
                numbers.iter().map(|&column| row.optional_number(column)).collect::<Result<Vec<_>>>()?;
            let name = name.map(|column| row.text(column).to_owned()).filter(|name| !name.is_empty());
            check_count(sites.len() + 1)?;
            Ok(Site::with_work(at, name, Work::checked(std::array::from_fn(|place| values[place]))?))
        };
        sites.push((row.line, site().map_err(|error: crate::Error| error.at_line(row.line))?));
    }
    Ok(sites)
}
