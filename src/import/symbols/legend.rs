//! What each symbol of a map stands for: its format's own meaning, or the weight that the user gives it.

use std::collections::BTreeMap;

use super::format::Format;
use crate::terrain::PLAIN;
use crate::{Error, Result};

/// The class of a wall. That of plain ground is 0.
pub(super) const WALL: u8 = u8::MAX;

pub(super) struct Legend {
    ascii: [Option<u8>; 128],
    others: BTreeMap<char, u8>,
    /// By class: the name of the surface, and its weight.
    grounds: Vec<(String, f64)>,
    /// Whether the user gave some ground a weight.
    pub is_reweighted: bool,
}

impl Legend {
    /// An infinite weight makes a wall.
    pub fn new(format: &Format, weights: &BTreeMap<String, f64>) -> Result<Self> {
        let mut legend = Self {
            ascii: [None; 128],
            others: BTreeMap::new(),
            grounds: vec![(PLAIN.to_owned(), 1.0)],
            is_reweighted: weights.values().any(|weight| weight.is_finite()),
        };
        format.plain.chars().chain(format.places.chars()).for_each(|symbol| legend.set(symbol, 0));
        format.walls.chars().for_each(|symbol| legend.set(symbol, WALL));
        let mut own: BTreeMap<char, f64> = format.others.iter().copied().collect();
        for (name, &weight) in weights {
            match name.parse() {
                Ok('.') if weight.is_finite() => legend.grounds[0].1 = weight,
                Ok(symbol) => drop(own.insert(format.spelling(symbol), weight)),
                Err(_) => {
                    return Err(Error::input(format!("`{name}` is given a weight, but is not one symbol"))
                        .fix("Give each symbol its own, as in ‹cell_weights.O = 3›."));
                }
            }
        }
        for (symbol, weight) in own {
            if weight.is_infinite() {
                legend.set(symbol, WALL);
            } else if legend.grounds.len() < WALL.into() {
                legend.set(symbol, legend.grounds.len() as u8);
                legend.grounds.push((symbol.to_string(), weight));
            } else {
                return Err(
                    Error::input(format!("more than {} symbols have weights", WALL - 1)).fix("Use fewer.")
                );
            }
        }
        Ok(legend)
    }

    /// A letter that has no meaning of its own has that of its other case.
    #[inline]
    pub fn class(&self, symbol: char) -> Option<u8> {
        if !symbol.is_ascii() {
            return self.others.get(&symbol).copied();
        }
        let class = |symbol: char| self.ascii[symbol as usize];
        class(symbol)
            .or_else(|| class(symbol.to_ascii_uppercase()))
            .or_else(|| class(symbol.to_ascii_lowercase()))
    }

    /// The class, the name and the weight of each kind of ground.
    pub fn grounds(&self) -> impl Iterator<Item = (usize, &str, f64)> {
        self.grounds.iter().enumerate().map(|(class, (name, weight))| (class, name.as_str(), *weight))
    }

    fn set(&mut self, symbol: char, class: u8) {
        match self.ascii.get_mut(symbol as usize) {
            Some(slot) => *slot = Some(class),
            None => drop(self.others.insert(symbol, class)),
        }
    }
}

/// What to do about a symbol that means nothing.
pub(super) fn advice(format: &Format, symbol: char) -> String {
    let list = |symbols: &mut dyn Iterator<Item = char>| {
        symbols.map(|symbol| format!("{symbol:?}")).collect::<Vec<_>>().join(" ")
    };
    let others = format.others.iter().map(|&(symbol, _)| symbol);
    let ground = list(&mut format.plain.chars().chain(others).chain(format.places.chars()));
    let known = format!("Ground is {ground}, and a wall is {}.", list(&mut format.walls.chars()));
    if symbol.is_whitespace() || symbol.is_control() {
        return known;
    }
    format!(
        "{known} To give it a meaning, use ‹cell_weights.'{symbol}' = 2› or ‹cell_weights.'{symbol}' = \"wall\"›."
    )
}
