//! A navmesh's nodes and the figures of its edges, as every format lists them.

use crate::graph::Edge;
use crate::{Cell, NavMesh, Point};

type Measure = (&'static str, fn(&Edge) -> f64);

/// What an edge carries. The first needs a penalty, and the last two a battery.
const MEASURES: [Measure; 10] = [
    ("penalty", |edge| edge.penalty),
    ("run_m", |edge| edge.run_m),
    ("rise_m", |edge| edge.rise_m),
    ("length_m", |edge| edge.length_m),
    ("climb_deg", |edge| edge.climb_deg),
    ("descent_deg", |edge| edge.descent_deg),
    ("side_deg", |edge| edge.side_deg),
    ("time_s", |edge| edge.time_s),
    ("energy_wh", |edge| edge.energy_wh),
    ("shifted_energy_wh", |edge| edge.shifted_energy_wh),
];

pub(crate) fn nodes(mesh: &NavMesh) -> impl Iterator<Item = (Cell, Point)> {
    let terrain = mesh.terrain();
    terrain
        .cells()
        .filter(|&cell| mesh.is_passable(cell))
        .filter_map(|cell| Some((cell, terrain.point(cell)?)))
}

pub(crate) fn measures(mesh: &NavMesh) -> &'static [Measure] {
    &MEASURES[usize::from(!mesh.terrain().has_penalty())
        ..MEASURES.len() - if mesh.robot().capacity_wh().is_finite() { 0 } else { 2 }]
}

/// Seven digits, as the heights have. Adding zero turns −0 into 0.
pub(crate) fn short(value: f64) -> f32 {
    value as f32 + 0.0
}

/// What a graph calls a cell.
pub(crate) struct Id(pub Cell);

impl std::fmt::Display for Id {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "c{}_{}", self.0.col, self.0.row)
    }
}
