//! Where one more charger would get an exhausted robot there.

use std::collections::BTreeSet;

use super::verdict::Verdict;
use crate::search::stamina::charger_cells::ChargerCells;
use crate::search::stamina::mission::MissionStop;
use crate::search::stamina::{Candidate, Problem};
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

/// As [`find`], for a robot that turns on the spot.
pub(super) fn find_on_grid(problem: &mut Problem, verdict: &Verdict) -> Result<Option<Charger>, Cause> {
    find(problem, verdict, |problem, mesh| gets_there(problem, mesh, &verdict.route))
}

/// Whether a job's mission can be done on another navmesh with the same moves: by `route`, or else by any.
fn gets_there(problem: &mut Problem, mesh: &NavMesh, route: &Candidate) -> Result<bool, Cause> {
    problem.search.on(mesh, |search| {
        let mut other = Problem::new(mesh, search, problem.budget, problem.mission.clone());
        if other.mission.is_done_by(route) {
            other.consider(route.clone());
        }
        Ok(other.best.is_some() || other.gets_there()?)
    })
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
    let (before, mut tried) = (problem.budget.expanded, BTreeSet::new());
    let mut candidates =
        [&likely, &possible].into_iter().flat_map(|cells| in_turn(mesh, cells, &verdict.route.nodes));
    let found = loop {
        let Some(node) = candidates.next() else {
            return if side > 1 { Err(Cause::MemoryLimit) } else { Ok(None) };
        };
        if tried.len() >= LEAST_TRIES && problem.budget.expanded - before > MOST_WORK {
            return Err(Cause::WorkLimit);
        }
        tried.insert(node);
        if confirm(problem, &mesh.with_charger(Resource::charger(grid.cell(node), None)))? {
            break node;
        }
    };
    drop(candidates);
    likely.retain(|other| !tried.contains(other));
    likely.push(found);
    let square = |&node: &Node| Block::of(grid.grid_cell(node)).grown([side / 2; 2], grid).grid_cells();
    let others = if side == 1 {
        likely.iter().map(|&node| grid.cell(node)).collect()
    } else {
        likely
            .iter()
            .flat_map(square)
            .map(|cell| grid.cell(cell))
            .filter(|&cell| mesh.is_passable(cell))
            .collect()
    };
    Ok(Some(Charger { cell: grid.cell(found), others }))
}

/// Sorted cells in the order to try them. First comes the middle of those on the route, which need no detour. The
/// others follow from their own middle, in steps that spread the tries.
fn in_turn(mesh: &NavMesh, cells: &[Node], route: &[Node]) -> impl Iterator<Item = Node> {
    let is_among = |node: &Node| cells.binary_search(node).is_ok();
    let stretches = route.split(|node| !is_among(node));
    let on_route =
        stretches.max_by_key(|stretch| stretch.len()).and_then(|stretch| stretch.get(stretch.len() / 2));
    on_route
        .copied()
        .into_iter()
        .chain(std::iter::once_with(move || spread_out(mesh, cells, on_route)).flatten())
}

fn spread_out(mesh: &NavMesh, cells: &[Node], tried: Option<&Node>) -> Vec<Node> {
    let grid = &mesh.terrain().grid;
    let [col, row] = cells
        .iter()
        .map(|&node| grid.centre(node))
        .fold([0.0; 2], |sum, at| [sum[0] + at.col, sum[1] + at.row]);
    let apart = |node: Node| {
        let (at, count) = (grid.centre(node), cells.len() as f64);
        (at.col - col / count).hypot(at.row - row / count).to_bits()
    };
    let mut others: Vec<Node> = cells.iter().copied().filter(|node| Some(node) != tried).collect();
    others.sort_by_cached_key(|&node| apart(node));
    let step = others.len().isqrt().max(1);
    (0..step).flat_map(|first| others.iter().skip(first).step_by(step)).copied().collect()
}
