//! A small typed map as text, with a route drawn in.

use std::collections::BTreeMap;

use crate::{Outcome, Report, Terrain};

/// With its indent, it fits a terminal of 80 columns.
const MOST_COLS: u32 = 78;
const MOST_ROWS: u32 = 40;

impl Report {
    /// The map that it was planned on as lines of text, with the route drawn in and a key. `None` unless the
    /// map [is typed in symbols](Terrain::is_symbolic), and has at most 78 columns and 40 rows.
    pub fn sketch(&self, terrain: &Terrain) -> Option<String> {
        if !terrain.is_symbolic() || terrain.cols() > MOST_COLS || terrain.rows() > MOST_ROWS {
            return None;
        }
        let symbols: Vec<char> =
            terrain.surface_names().iter().filter_map(|name| name.parse().ok()).collect();
        // The map's own symbols keep their meaning.
        let free = |choices: &str| choices.chars().find(|mark| !symbols.contains(mark)).unwrap_or('?');
        let path = &self.route.path;
        let (end, ending) = match self.turning_point() {
            Some(index) => (path.get(index), "where it turns back"),
            None => (path.last().filter(|_| self.outcome != Outcome::Reached), "where it stops"),
        };
        let layers = [
            (free("*o•"), "route", path.iter().map(|point| point.cell).collect::<Vec<_>>()),
            (free("+v×"), "waypoint", self.waypoints.iter().map(|waypoint| waypoint.cell).collect()),
            (free("!e¡"), ending, end.iter().map(|point| point.cell).collect()),
            (free("BG»"), "goal", vec![self.goal]),
            (free("AS«"), "start", vec![self.start]),
        ];
        let marks: BTreeMap<_, _> =
            layers.iter().flat_map(|(mark, _, cells)| cells.iter().map(|&cell| (cell, *mark))).collect();
        let wall = free("#x█");
        let ground = |cell| terrain.surface(cell).map_or(wall, |name| name.parse().unwrap_or('.'));
        let cells: Vec<char> =
            terrain.cells().map(|cell| marks.get(&cell).copied().unwrap_or_else(|| ground(cell))).collect();
        let shown = layers.iter().rev().filter(|(mark, ..)| cells.contains(mark));
        let key: Vec<_> = shown.map(|(mark, meaning, _)| format!("{mark} {meaning}")).collect();
        let rows = cells.chunks(terrain.cols() as usize).map(String::from_iter);
        Some(rows.chain([key.join(", ")]).map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n"))
    }
}
