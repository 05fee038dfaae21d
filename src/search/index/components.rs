//! The large strongly connected components: they show with no search that most blocked trips are so.

use fixedbitset::FixedBitSet;
use foldhash::HashSet;

use crate::base::Budget;
use crate::base::parallel::join;
use crate::model::Direction;
use crate::navmesh::Metric;
use crate::search::grid::memory::GridSearch;
use crate::search::{Query, SearchDirection, Target};
use crate::terrain::{Grid, GridCell, Node};
use crate::{Cause, Limits, NavMesh};

/// Components are looked for at this many of the cells that have moves, and only where routes lead to and
/// from one in as many of those.
const PROBES: u32 = 48;
const MOST: usize = 8;
/// A start is followed over at most this many cells on its way into a component.
const MOST_FOLLOWED: usize = 4096;

/// The connected components. Those that more cells can be reached from come first.
#[derive(Default)]
pub(super) struct Components(pub Vec<Component>);

pub(super) struct Component {
    /// The cells that can be reached from it, and those from which it can.
    pub onward: FixedBitSet,
    pub leading: FixedBitSet,
}

impl Components {
    pub const MOST_BYTES_PER_CELL: usize = MOST / 4;

    pub fn new(mesh: &NavMesh, metric: &Metric, limits: &Limits) -> Result<Self, Cause> {
        let grid = &mesh.terrain().grid;
        let open = || (0..grid.plane_len() as u32).map(Node).filter(|&node| mesh.exits(node) != 0);
        let count = open().count();
        let probing = limits.clone().work(count as u64 / u64::from(PROBES));
        let (mut found, mut searches) =
            (Vec::<Component>::new(), [GridSearch::new(mesh), GridSearch::new(mesh)]);
        let (mut open, mut passed) = (open(), 0);
        for probe in 0..PROBES {
            // One probe in each band of rows; multiples of the golden ratio keep them out of line.
            let share =
                (f64::from(probe) + (f64::from(probe + 1) * 0.618_033_989).fract()) / f64::from(PROBES);
            let skipped = ((share * count as f64) as usize).saturating_sub(passed);
            passed += skipped + 1;
            let Some(node) = open.nth(skipped) else { break };
            if found.len() == MOST || found.iter().any(|component| component.holds(node)) {
                continue;
            }
            let query = |flow| Query { flow, ..Query::new(metric, node, Target::Everywhere) };
            let mut is_wide = |flow| searches[0].run(query(flow), &mut Budget::new(&probing)).is_err();
            if !(is_wide(SearchDirection::Backward) && is_wide(SearchDirection::Forward)) {
                continue;
            }
            let flood = |search: &mut GridSearch, flow| {
                let is_reached = search.run(query(flow), &mut Budget::new(limits))?.plane(f64::is_finite);
                let mut cells = FixedBitSet::with_capacity(grid.plane_len());
                cells.extend((0..is_reached.len()).filter(|&node| is_reached[node]));
                Ok::<_, Cause>(cells)
            };
            let [first, second] = &mut searches;
            let (onward, leading) =
                join(|| flood(first, SearchDirection::Forward), || flood(second, SearchDirection::Backward));
            found.push(Component { onward: onward?, leading: leading? });
        }
        found.sort_by_cached_key(|component| std::cmp::Reverse(component.onward.count_ones(..)));
        Ok(Self(found))
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|component| component.onward.len() / 4).sum()
    }

    /// The reachable cell nearest to a goal, if they show it.
    pub fn nearest(&self, mesh: &NavMesh, [start, goal]: [Node; 2]) -> Option<Node> {
        let onward = &self.0.iter().find(|component| component.leading[start.index()])?.onward;
        if onward[goal.index()] {
            return Some(goal);
        }
        let (mut before, mut open) = (HashSet::default(), vec![start]);
        while let Some(node) = open.pop() {
            if !onward[node.index()] && before.insert(node) {
                open.extend(Direction::each(mesh.exits(node)).map(|way| mesh.neighbour(node, way)));
            }
            if before.len() > MOST_FOLLOWED {
                return None;
            }
        }
        let grid = &mesh.terrain().grid;
        let known = before.into_iter().chain([start]).min_by_key(|&node| grid.remoteness(node, goal))?;
        Some(grid.nearest(goal, known, |node| onward[node.index()]))
    }

    /// About `count` cells spread round the rims of the components, more for the larger ones.
    pub fn rims(&self, grid: &Grid, count: usize) -> Vec<Node> {
        let size = |component: &Component| component.onward.intersection_count(&component.leading) as f64;
        let whole: f64 = self.0.iter().map(size).sum();
        let rim = |component: &Component| {
            component.rim(grid, (count as f64 * size(component) / whole / 2.0).round() as u32 * 2)
        };
        self.0.iter().flat_map(rim).take(count).collect()
    }
}

impl Component {
    fn holds(&self, node: Node) -> bool {
        self.onward[node.index()] && self.leading[node.index()]
    }

    /// The component's cells nearest to evenly spaced points on the box around it.
    fn rim(&self, grid: &Grid, count: u32) -> Vec<Node> {
        let mut cells =
            self.onward.intersection(&self.leading).map(|index| grid.grid_cell(Node(index as u32)));
        let first = cells.next().expect("it holds the cell that it was found from");
        let [west, east, south] = cells.fold([first.col, first.col, first.row], |[west, east, _], cell| {
            [west.min(cell.col), east.max(cell.col), cell.row]
        });
        let (width, height) = (east - west, south - first.row);
        let on_box = |index: u32| {
            let along = (u64::from(2 * index + 1) * u64::from(width + height) / u64::from(count)) as u32;
            let (back, along) = (along.saturating_sub(width + height), along.min(width + height));
            let col = along.min(width) - back.min(width);
            let row = along.saturating_sub(width) - back.saturating_sub(width);
            grid.node(GridCell::new(west + col, first.row + row))
        };
        (0..count)
            .map(|index| grid.nearest(on_box(index), grid.node(first), |node| self.holds(node)))
            .collect()
    }
}
