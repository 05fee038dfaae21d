//! A route as a search proposes it.

use super::grid::scale::Scale;
use crate::terrain::Node;

/// A route that a search proposes.
pub(crate) struct Found {
    pub nodes: Vec<Node>,
    /// The route's shifted cost, and the share by which that may be out.
    pub shifted: f64,
    pub rounding: f64,
}

impl Found {
    pub(super) fn new(nodes: Vec<Node>, units: u32, scale: &Scale) -> Self {
        Self { nodes, shifted: f64::from(units) * scale.unit, rounding: scale.rounding() }
    }
}
