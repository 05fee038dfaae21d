//! The option that gives weights to the symbols of a typed map, or to the surfaces of any other.

use std::collections::BTreeMap;

use crate::base::check_weight;
use crate::io::document::Table;
use crate::{Result, Terrain};

pub(crate) const KEY: &str = "cell_weights";

/// By symbol or surface. An infinite one makes a wall.
pub(super) type CellWeights = BTreeMap<String, f64>;

pub(super) fn from_table(root: &Table) -> Result<CellWeights> {
    let values = root.get(KEY).map(|value| value.table()).transpose()?.map(|table| table.values());
    let weight = |value: crate::io::document::Value| {
        let wall = value.as_text().filter(|text| text.eq_ignore_ascii_case("wall")).map(|_| f64::INFINITY);
        let weight = wall.or(value.as_number()).ok_or_else(|| value.must_be("a number, or \"wall\""))?;
        Ok((value.name.to_owned(), weight))
    };
    values.into_iter().flatten().map(weight).collect()
}

pub(super) fn check(weights: &CellWeights) -> Result<()> {
    let mut grounds = weights.iter().filter(|&(_, &weight)| weight != f64::INFINITY);
    grounds.try_for_each(|(name, &weight)| check_weight(name, weight).map_err(|error| error.for_key(KEY)))
}

/// Weighs a terrain's surfaces. A typed map took its weights as it was read.
pub(super) fn apply(terrain: Terrain, weights: &CellWeights) -> Result<Terrain> {
    if terrain.is_symbolic() {
        return Ok(terrain);
    }
    weights.iter().try_fold(terrain, |terrain, (surface, &weight)| {
        terrain.with_weight(surface, weight).map_err(|error| match weight {
            f64::INFINITY => {
                crate::Error::input(format!("`{surface}` cannot be a wall, as the map has no symbols"))
                    .fix("To close a surface, set `passable = false` for it in the robot's profile.")
            }
            _ => error,
        })
    })
}
