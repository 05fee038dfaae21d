//! Where one more charger would get an exhausted robot there.

use super::verdict::Verdict;
use crate::search::stamina::Problem;
use crate::search::stamina::charger_cells::ChargerCells;
use crate::search::stamina::mission::MissionStop;
use crate::terrain::{Block, Node};
use crate::{Cause, Cell, NavMesh, Resource};

/// So many cells are planned with, and then more only while that has taken less than this much work.
const LEAST_TRIES: usize = 4;
const MOST_WORK: u64 = 20_000_000;

pub(super) struct Charger {
    /// One that planning has confirmed.
    pub cell: Cell,
    /// All that the bounds pass, less any that planning has refused.
    pub others: Vec<Cell>,
}

/// Whether a job's mission can be done on another navmesh with the same moves.
pub(super) fn gets_there(problem: &mut Problem, mesh: &NavMesh) -> Result<bool, Cause> {
    problem
        .search
        .on(mesh, |search| Problem::new(mesh, search, problem.budget, problem.mission.clone()).gets_there())
}

/// `verdict` is exhausted, and `confirm` plans on a navmesh that has the charger. It is an error if cells are left
/// untried.
pub(super) fn find(
    problem: &mut Problem,
    verdict: &Verdict,
    mut confirm: impl FnMut(&mut Problem, &NavMesh) -> Result<bool, Cause>,
) -> Result<Option<Charger>, Cause> {
    let (mesh, mission, grid) = (problem.mesh, &problem.mission, &problem.mesh.terrain().grid);
    let order = mission.calls_on(&verdict.route).into_iter().filter_map(|(call, _)| match call {
        MissionStop::Waypoint(place) => Some(mission.waypoints[place].clone()),
        _ => None,
    });
    // Of very many waypoints, those that cannot be served say where it must go.
    let is_telling = |given| verdict.unserved.iter().any(|&(own, _)| own == given);
    let is_all = !mission.has_too_many() || verdict.unserved.is_empty();
    let order: Vec<_> = order.filter(|site| is_all || is_telling(site.given)).collect();
    let ChargerCells { mut likely, possible, side } = problem.charger_cells(&order)?;
    let tries =
        [in_turn(mesh, &likely, &verdict.route.nodes), in_turn(mesh, &possible, &verdict.route.nodes)]
            .concat();
    let before = problem.budget.expanded;
    for (tried, &node) in tries.iter().enumerate() {
        if tried >= LEAST_TRIES && problem.budget.expanded - before > MOST_WORK {
            return Err(Cause::WorkLimit);
        }
        let cell = grid.cell(node);
        if confirm(problem, &mesh.with_charger(Resource::charger(cell, None)))? {
            likely.retain(|other| !tries[..=tried].contains(other));
            let squares = likely
                .into_iter()
                .chain([node])
                .map(|node| Block::of(grid.grid_cell(node)).grown([side / 2; 2], grid));
            let others = squares
                .flat_map(|square| square.grid_cells().map(|cell| grid.cell(cell)).collect::<Vec<_>>());
            return Ok(Some(Charger {
                cell,
                others: others.filter(|&cell| mesh.is_passable(cell)).collect(),
            }));
        }
    }
    if side > 1 { Err(Cause::MemoryLimit) } else { Ok(None) }
}

/// Sorted cells in the order to try them. First comes the middle of those on the route, which need no detour. The
/// others follow from their own middle, in steps that spread the tries.
fn in_turn(mesh: &NavMesh, cells: &[Node], route: &[Node]) -> Vec<Node> {
    let grid = &mesh.terrain().grid;
    let is_among = |node: &Node| cells.binary_search(node).is_ok();
    let stretches = route.split(|node| !is_among(node));
    let on_route =
        stretches.max_by_key(|stretch| stretch.len()).and_then(|stretch| stretch.get(stretch.len() / 2));
    let [col, row] = cells
        .iter()
        .map(|&node| grid.centre(node))
        .fold([0.0; 2], |sum, at| [sum[0] + at.col, sum[1] + at.row]);
    let apart = |node: Node| {
        let (at, count) = (grid.centre(node), cells.len() as f64);
        (at.col - col / count).hypot(at.row - row / count).to_bits()
    };
    let mut others: Vec<Node> = cells.iter().copied().filter(|node| Some(node) != on_route).collect();
    others.sort_by_cached_key(|&node| apart(node));
    let step = others.len().isqrt().max(1);
    let spread = (0..step).flat_map(|first| others.iter().skip(first).step_by(step));
    on_route.into_iter().chain(spread).copied().collect()
}
