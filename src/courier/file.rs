//! What a city map holds beside its cells: the prices, a line `T D`, and each minute's count and orders.

use std::path::Path;
use std::str::FromStr;

use crate::courier::City;
use crate::courier::contest::{Contest, DeliveryOrder, Rules};
use crate::import::symbols::city;
use crate::import::symbols::format::{Line, filled};
use crate::io::text;
use crate::{Cell, Error, ErrorKind, Result, TerrainOptions};

const LONGEST_SIDE: u64 = 2000;
const MOST_MINUTES: u64 = 100_000;
const MOST_ORDERS: u64 = 10_000_000;
const MOST_TIPS: u64 = 1_000_000_000;
const DEAREST_ROBOT: u64 = 1_000_000_000_000_000;

impl City {
    /// Reads a city and its orders. `docs/courier.md` gives the format.
    ///
    /// # Errors
    /// If the file cannot be read, is malformed or is past a limit, or an order lies outside the map.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_weighted(path, &[])
    }

    /// As [`City::open`], with other weights for some symbols, as in [`TerrainOptions::cell_weight`]. They
    /// change `courier --routes` alone.
    ///
    /// # Errors
    /// As [`City::open`], or if a weight is wrong.
    pub fn open_weighted(path: impl AsRef<Path>, weights: &[(String, f64)]) -> Result<Self> {
        let weigh =
            |options: TerrainOptions, (symbol, weight): &(String, f64)| options.cell_weight(symbol, *weight);
        let options = weights.iter().fold(TerrainOptions::new(), weigh);
        read(&text::read(path.as_ref())?, &options).map_err(|error| error.in_file(path))
    }
}

impl FromStr for City {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(&text::tidy(text), &TerrainOptions::new())
    }
}

fn read(text: &str, options: &TerrainOptions) -> Result<City> {
    let header = filled(text).next().unwrap_or((1, ""));
    let [side, max_tips, robot_cost] = numbers(header, "a city's header, `N MaxTips Cost`")?;
    within(side, LONGEST_SIDE, "the map's side", header.0)?;
    within(max_tips, MOST_TIPS, "MaxTips", header.0)?;
    within(robot_cost, DEAREST_ROBOT, "a robot's cost", header.0)?;
    if options.cell_weights.get("#").is_some_and(|weight| weight.is_finite()) {
        return Err(
            Error::input("`#` is given a weight, but in a contest it is always a wall").fix("Leave it out.")
        );
    }
    let rows =
        (side > 0).then(|| (city::FORMAT.rows)(text)).transpose()?.map(|rows| rows.lines).unwrap_or_default();
    if rows.iter().all(|(_, row)| row.chars().all(|symbol| symbol == '#')) {
        return Err(Error::input("the map has no open cell").fix("Mark streets with `.`.").at_line(header.0));
    }
    let terrain = crate::import::symbols::read(&city::FORMAT, text, options)?;
    // The contest's own symbols keep their meaning, whatever they weigh.
    let symbols = rows.iter().flat_map(|(_, row)| row.chars()).zip(terrain.cells());
    let is_open =
        symbols.map(|(symbol, cell)| ".OWow".contains(symbol) || terrain.height_m(cell).is_some()).collect();

    let mut lines = filled(text).skip(1 + rows.len());
    let totals = lines.next().ok_or_else(|| {
        Error::input("no orders follow the map")
            .fix("Add a line `T D`, the minutes and the orders in all, and then each minute's orders.")
            .at_line(rows.last().unwrap_or(&header).0)
    })?;
    let [minutes, announced_orders] = numbers(totals, "`T D`, the minutes and the orders in all")?;
    within(minutes, MOST_MINUTES, "the number of minutes", totals.0)?;

    let mut warnings = terrain.warnings().to_vec();
    let (orders, counts) = read_minutes(lines, side)?;
    let mut miscounts = counts.iter().filter(|count| count.said != count.found);
    if let Some(Count { line, said, found }) = miscounts.next() {
        let more = Some(miscounts.count()).filter(|&more| more > 0);
        let more =
            more.map(|more| format!(" Later minutes that are miscounted too: {more}.")).unwrap_or_default();
        warnings.push(format!("Line {line} says {said} orders, but its minute has {found}.{more}"));
    }
    for (said, found, what) in
        [(minutes, counts.len(), "minutes"), (announced_orders, orders.len(), "orders")]
    {
        if said != found as u64 {
            warnings.push(format!(
                "The header in line {} says {said} {what}, but the file has {found}.",
                totals.0
            ));
        }
    }
    if announced_orders != orders.len() as u64
        && let Some(last) = warnings.last_mut()
    {
        last.push_str(" Unless the number of robots is given, the header sets the fleet's size.");
    }
    let (side, max_tips, minutes) = (side as u32, max_tips as u32, minutes.max(counts.len() as u64) as u32);
    let rules = Rules { side, is_open, max_tips, robot_cost, minutes, announced_orders };
    Ok(City::new(terrain, Contest { rules, orders }, warnings))
}

/// The line that starts a minute.
struct Count {
    line: usize,
    said: u64,
    found: u64,
}

fn read_minutes<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    side: u64,
) -> Result<(Vec<DeliveryOrder>, Vec<Count>)> {
    let (mut orders, mut counts) = (Vec::new(), Vec::<Count>::new());
    for line in lines {
        let is_order = line.1.trim().contains([' ', '\t', ',', ';']);
        let Some(count) = counts.last_mut().filter(|_| is_order) else {
            let [said] = numbers(line, "a minute's count of orders")?;
            counts.push(Count { line: line.0, said, found: 0 });
            within(counts.len() as u64, MOST_MINUTES, "the number of minutes", line.0)?;
            continue;
        };
        count.found += 1;
        let ends: [u64; 4] = numbers(line, "an order, `from_row from_col to_row to_col`")?;
        if ends.iter().any(|end| !(1..=side).contains(end)) {
            return Err(Error::input("this order lies outside the map")
                .fix(format!("Count rows and columns from 1 to {side}."))
                .at_line(line.0));
        }
        let [from, to] = [0, 2].map(|at| Cell::new(ends[at + 1] as u32 - 1, ends[at] as u32 - 1));
        orders.push(DeliveryOrder { minute: counts.len() as u32 - 1, from, to, line: line.0 });
        within(orders.len() as u64, MOST_ORDERS, "the number of orders", line.0)?;
    }
    Ok((orders, counts))
}

fn numbers<const N: usize>((number, line): Line, what: &str) -> Result<[u64; N]> {
    let words: Option<Vec<u64>> = line.split_whitespace().take(N + 1).map(|word| word.parse().ok()).collect();
    words.and_then(|words| words.try_into().ok()).ok_or_else(|| {
        let count = if N == 1 { "one whole number".to_owned() } else { format!("{N} whole numbers") };
        Error::input(format!("this line is not {what}"))
            .fix(format!("Write {count}, from 0 up."))
            .at_line(number)
    })
}

fn within(value: u64, most: u64, what: &str, line: usize) -> Result<()> {
    if value <= most {
        return Ok(());
    }
    Err(Error::new(ErrorKind::TooLarge, format!("{what} is past the limit of {most}"))
        .fix("Lower it.")
        .at_line(line))
}
