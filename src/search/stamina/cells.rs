//! The whole grid as a network, in `f64`. It settles whatever the sites leave open.

use super::candidate::Candidate;
use super::cost_to_go::{CostToGo, Detail, Turns};
use super::label::{Charging, StaminaLabel};
use super::pareto::{self, Hop, Link, LinkGraph};
use super::problem::Problem;
use crate::model::effort::Effort;
use crate::model::{Direction, EnergyProfile, GridPose, Heading};

use crate::Cause;
use crate::terrain::Block;

pub(super) struct Cells {
    energy: CostToGo,
    /// Bounds on `cost + price × energy`, with their prices. Empty when any route is wanted.
    costs: Vec<(f64, CostToGo)>,
    /// See [`Problem::pickups_wh`] and [`Problem::refills_wh`].
    pickups_wh: f64,
    refills_wh: f64,
    bytes: usize,
}

impl Cells {
    /// A network for finding any route.
    pub fn new(problem: &mut Problem) -> Result<Self, Cause> {
        let mut bytes = 0;
        let energy = cost_to_go(problem, Effort::ENERGY, &mut bytes)?;
        Ok(Self {
            energy,
            costs: Vec::new(),
            pickups_wh: problem.pickups_wh(),
            refills_wh: problem.refills_wh(),
            bytes,
        })
    }

    /// A network for finding the cheapest, where `price` is about what a watt-hour is worth.
    ///
    /// A route pays at least `price` for each watt-hour beyond what it has for free, if no charger is
    /// cheaper. So its cost is at least the least `cost + price × energy`, less the worth of that.
    pub fn priced(problem: &mut Problem, price: f64) -> Result<Self, Cause> {
        let mut cells = Self::new(problem)?;
        let chargers = problem.effects().filter(|effect| !effect.is_single_use());
        let prices = chargers
            .map(|effect| if problem.charging == Charging::Free { 0.0 } else { effect.seconds_per_wh });
        let price = prices.reduce(f64::min).unwrap_or(price);
        for price in std::iter::once(0.0).chain((price > 0.0).then_some(price)) {
            let prices = problem.prices;
            let bounds = cost_to_go(
                problem,
                Effort { energy_wh: prices.energy_wh + price, ..prices },
                &mut cells.bytes,
            )?;
            cells.costs.push((price, bounds));
        }
        Ok(cells)
    }

    pub fn draft(problem: &Problem, hops: &[Hop]) -> Candidate {
        pareto::draft(&problem.mission, hops, |pair| std::slice::from_ref(&pair[1].pose.node))
    }
}

/// Bounds from floods of the whole map, while they take under half of the memory allowed.
fn cost_to_go(problem: &mut Problem, prices: Effort, held: &mut usize) -> Result<CostToGo, Cause> {
    let bytes = problem.loads().meshes.len()
        * problem.mission.targets().len()
        * problem.mesh.terrain().grid.plane_len()
        * size_of::<f32>();
    let fits = problem.budget.hold(2 * (*held + bytes)).is_ok();
    let cost_to_go =
        CostToGo::new(problem, prices, if fits { Detail::Everywhere } else { Detail::None }, Turns::Counted)?;
    *held += cost_to_go.bytes;
    Ok(cost_to_go)
}

impl LinkGraph for Cells {
    const PASSES_THROUGH: bool = true;

    fn links(
        &mut self,
        problem: &mut Problem,
        label: &StaminaLabel,
        links: &mut Vec<Link>,
    ) -> Result<(), Cause> {
        let (mesh, node, prices) = (&problem.mesh_at(label.progress), label.pose.node, problem.prices);
        mesh.note_searched(|| Block::of(mesh.terrain().grid.grid_cell(node)));
        let has_headings = mesh.needs_headings();
        let from = if has_headings { problem.mission.heading(label.pose) } else { Heading::Free };
        links.extend(Direction::each(mesh.exits(node)).filter_map(|way| {
            let (turn, (first, second)) =
                (mesh.turn(node, from, Heading::Along(way))?, mesh.step_efforts(node, way));
            Some(Link {
                to: GridPose::new(mesh.neighbour(node, way), has_headings.then_some(way)),
                choice: 0,
                cost: prices.dot(turn + second.map_or(first, |second| first + second)),
                profile: EnergyProfile::of_move(first, second).after_turn(turn.energy_wh),
            })
        }));
        Ok(())
    }

    fn bound(&self, label: &StaminaLabel) -> f64 {
        let energy_wh = self.energy.bound(label.pose.node, label.progress);
        if energy_wh > label.top_wh + self.refills_wh {
            return f64::INFINITY;
        }
        let bounds = self.costs.iter().map(|(price, costs)| {
            costs.bound(label.pose.node, label.progress) - price * (label.low_wh + self.pickups_wh)
        });
        bounds.reduce(f64::max).unwrap_or(energy_wh)
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}
