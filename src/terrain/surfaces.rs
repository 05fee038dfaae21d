//! Which surface each cell has.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use super::Node;
use crate::{Error, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Surfaces {
    /// A plane of indices into `names` and `trusts`.
    pub ids: Vec<u8>,
    pub names: Vec<String>,
    pub(super) trusts: Vec<Trust>,
    /// The cells that are not ground, but have a surface for when they are again.
    pub(super) buried: BTreeSet<Node>,
    /// Each surface that covers a part of some cells, but not their centres, with those nodes.
    pub partial: Vec<(String, FixedBitSet)>,
}

/// What a simulated robot makes of a cell. One surface may have an id for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Trust {
    Sure,
    /// The robot has not seen all around the cell, and hopes that it is not too steep.
    Hopeful,
    /// The robot has not seen all around the cell, and keeps off.
    Wary,
}

impl Surfaces {
    pub(super) fn new(ids: Vec<u8>) -> Self {
        Self { ids, names: Vec::new(), trusts: Vec::new(), buried: BTreeSet::new(), partial: Vec::new() }
    }

    pub(super) fn intern(&mut self, name: &str, trust: Trust) -> Result<u8> {
        let known = self.names.iter().zip(&self.trusts).position(|(own, &it)| own == name && it == trust);
        let id = u8::try_from(known.unwrap_or(self.names.len())).map_err(|_| too_many())?;
        if known.is_none() {
            self.names.push(name.to_owned());
            self.trusts.push(trust);
        }
        Ok(id)
    }
}

pub(super) fn too_many() -> Error {
    Error::input("the map has more than 256 surfaces").fix("Give similar classes one name.")
}
