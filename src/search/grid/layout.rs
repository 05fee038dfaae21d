//! How a level map's walls lie: what decides which search is the fastest on it, and which cells are joined.

use petgraph::unionfind::UnionFind;

use super::jump::{NORTH, WEST, is_corner};
use crate::NavMesh;
use crate::terrain::Node;

/// Where more of the open cells than this have two ways out at most, the map is a maze.
const LEAST_CORRIDOR_SHARE: f64 = 0.6;
/// Where more than this lie beside corners, jumps are too short to beat A*.
const MOST_CORNER_SHARE: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Corridors, in which an estimate is no help, and A*'s buckets hold too few cells to fill a vector.
    Maze,
    /// Small obstacles everywhere.
    Cluttered,
    Open,
}

/// For a navmesh whose moves all go both ways: a number for each cell, which is the same where a route joins them.
pub(crate) struct ConnectedAreas(Vec<u32>);

impl Layout {
    pub fn of(mesh: &NavMesh) -> Self {
        *mesh.derived_surely(|| {
            let mut counts = [0_u64; 256];
            mesh.exit_planes()[0].iter().for_each(|&exits| counts[usize::from(exits)] += 1);
            let count = |is_counted: fn(u8) -> bool| {
                (1..=u8::MAX)
                    .filter(|&exits| is_counted(exits))
                    .map(|exits| counts[usize::from(exits)])
                    .sum::<u64>() as f64
            };
            if count(|exits| exits.count_ones() <= 2) > LEAST_CORRIDOR_SHARE * count(|_| true) {
                Self::Maze
            } else if count(is_corner) > MOST_CORNER_SHARE * count(|_| true) {
                Self::Cluttered
            } else {
                Self::Open
            }
        })
    }
}

impl ConnectedAreas {
    /// No corner is cut, so the straight moves alone join all that is joined.
    pub fn new(mesh: &NavMesh) -> Self {
        let (exits, stride) = (&mesh.exit_planes()[0], mesh.terrain().grid.stride);
        // Each run of cells along a row is a set. The first stands for cells with no move.
        let (mut runs, mut ids) = (UnionFind::<u32>::new(1), vec![0; exits.len()]);
        for (node, &exits) in exits.iter().enumerate().filter(|&(_, &exits)| exits != 0) {
            let [west, north] = [WEST, NORTH].map(|way| u16::from(exits) & way.bit() != 0);
            ids[node] = if west { ids[node - 1] } else { runs.new_set() };
            if north && !(west && ids[node - stride] == ids[node - stride - 1]) {
                runs.union(ids[node], ids[node - stride]);
            }
        }
        let islands = runs.into_labeling();
        Self(ids.into_iter().map(|run| islands[run as usize]).collect())
    }

    /// The cell nearest to the goal of those that are joined to the start.
    pub fn nearest(&self, mesh: &NavMesh, [start, goal]: [Node; 2]) -> Node {
        match self.0[start.index()] {
            0 => start,
            own => mesh.terrain().grid.nearest(goal, start, |node| self.0[node.index()] == own),
        }
    }
}
