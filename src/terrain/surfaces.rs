//! Which surface each cell has.

use std::collections::BTreeSet;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use super::{Node, Terrain};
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

impl Terrain {
    /// The surfaces that cover only a part of some cell.
    pub(crate) fn partial_surfaces(&self) -> &[(String, FixedBitSet)] {
        self.surfaces.as_ref().map_or(&[], |surfaces| &surfaces.partial)
    }

    /// Gives each cell that an impassable surface enters that surface, so that no route crosses a narrow river.
    pub(crate) fn with_surfaces_spread(mut self, is_impassable: impl Fn(&str) -> bool) -> Result<Self> {
        if let Some(surfaces) =
            self.surfaces.as_mut().filter(|own| !own.partial.is_empty()).map(Arc::make_mut)
        {
            for (name, nodes) in std::mem::take(&mut surfaces.partial) {
                if is_impassable(&name) {
                    let id = surfaces.intern(&name, Trust::Sure)?;
                    nodes.ones().for_each(|node| surfaces.ids[node] = id);
                }
            }
        }
        Ok(self)
    }

    /// The trust of a surface id.
    pub(crate) fn trust(&self, id: usize) -> Trust {
        self.surfaces.as_ref().map_or(Trust::Sure, |surfaces| surfaces.trusts[id])
    }
}
