//! Couriers' city maps: a line `N MaxTips Cost`, then N rows of N cells, then the orders.

use super::format::{Format, Rows, filled, sized};
use crate::{Error, Result};

pub(crate) const FORMAT: Format = Format {
    name: "a city map",
    recognises,
    rows,
    plain: ".",
    walls: "#",
    others: &[('O', 2.0), ('W', -5.0)],
    is_weighted: true,
    places: "",
};

fn recognises(head: &str) -> bool {
    let mut lines = filled(head).map(|(_, line)| line.trim());
    let is_row = |line: &str| {
        let is_packed =
            !line.contains([' ', '\t', ',', ';']) || line.chars().all(|char| ".#OW ".contains(char));
        line.contains(['.', '#', 'O', 'W']) && is_packed && !is_numbers(line)
    };
    lines.next().and_then(side).is_some() && lines.next().is_some_and(is_row)
}

/// The N of a header.
fn side(line: &str) -> Option<u32> {
    let words: Vec<&str> = line.split_whitespace().collect();
    words.first()?.parse().ok().filter(|_| words.len() == 3 && is_numbers(line))
}

fn is_numbers(line: &str) -> bool {
    line.split_whitespace().all(|word| word.parse::<f64>().is_ok())
}

fn rows(text: &str) -> Result<Rows<'_>> {
    let mut lines = filled(text);
    let header = lines.next().and_then(|(number, line)| Some((number, side(line)?)));
    let (number, side) =
        header.ok_or_else(|| Error::input("the map has no header").fix("Start with `N MaxTips Cost`."))?;
    let is_orders = |line: &str| line.split_whitespace().count() > 1 && is_numbers(line);
    sized(lines.take_while(|(_, line)| !is_orders(line)), number, [side.into(); 2])
}
