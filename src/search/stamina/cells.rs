//! The whole grid as a network, in `f64`. It settles whatever the sites leave open.

use super::cost_to_go::{CostToGo, Detail};
use super::label::{Charging, StaminaLabel};
use super::pareto::{Hop, Link, LinkGraph};
use super::{Candidate, Problem};
use crate::model::{Direction, EnergyProfile, seconds_per_wh};
use crate::navmesh::Metric;
use crate::robot::Effort;
use crate::{Cause, Objective, ResourceKind};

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
    pub fn new(job: &mut Problem) -> Result<Self, Cause> {
        let mut bytes = 0;
        let energy = cost_to_go(job, Objective::Energy.prices(), &mut bytes)?;
        Ok(Self {
            energy,
            costs: Vec::new(),
            pickups_wh: job.pickups_wh(),
            refills_wh: job.refills_wh(),
            bytes,
        })
    }

    /// A network for finding the cheapest, where `price` is about what a watt-hour is worth.
    ///
    /// A route pays at least `price` for each watt-hour beyond what it has for free, if no charger is
    /// cheaper. So its cost is at least the least `cost + price × energy`, less the worth of that.
    pub fn priced(job: &mut Problem, price: f64) -> Result<Self, Cause> {
        let mut cells = Self::new(job)?;
        let chargers =
            job.mesh.terrain().resources().iter().filter(|r| matches!(r.kind, ResourceKind::Charger { .. }));
        let prices =
            chargers.map(|r| if job.charging == Charging::Free { 0.0 } else { seconds_per_wh(r.kind) });
        let price = prices.reduce(f64::min).unwrap_or(price);
        for price in std::iter::once(0.0).chain((price > 0.0).then_some(price)) {
            let prices = job.objective.prices();
            let bounds =
                cost_to_go(job, Effort { energy_wh: prices.energy_wh + price, ..prices }, &mut cells.bytes)?;
            cells.costs.push((price, bounds));
        }
        Ok(cells)
    }

    pub fn draft(hops: &[Hop]) -> Candidate {
        let mut draft = Candidate::default();
        for hop in hops {
            draft.extend(&[hop.node], hop.stops);
        }
        draft
    }
}

/// Bounds from floods of the whole map, while they take under half of the memory allowed.
fn cost_to_go(job: &mut Problem, prices: Effort, held: &mut usize) -> Result<CostToGo, Cause> {
    let bytes = job.mission.targets().len() * job.mesh.terrain().grid.plane_len() * size_of::<f32>();
    let fits = job.budget.hold(2 * (*held + bytes)).is_ok();
    let cost_to_go = CostToGo::new(
        job,
        &Metric::new(job.mesh, prices),
        if fits { Detail::Everywhere } else { Detail::None },
    )?;
    *held += cost_to_go.bytes;
    Ok(cost_to_go)
}

impl LinkGraph for Cells {
    const PASSES_THROUGH: bool = true;

    fn links(&mut self, job: &mut Problem, label: &StaminaLabel, links: &mut Vec<Link>) -> Result<(), Cause> {
        let (mesh, node, prices) = (job.mesh, label.node, job.objective.prices());
        links.extend(Direction::each(mesh.exits(node)).map(|direction| {
            let (first, second) = mesh.step_efforts(node, direction);
            let (effort, drain) =
                (second.map_or(first, |second| first + second), EnergyProfile::of_move(first, second));
            Link { to: mesh.neighbour(node, direction), choice: 0, cost: prices.dot(effort), drain }
        }));
        Ok(())
    }

    fn bound(&self, label: &StaminaLabel) -> f64 {
        let energy_wh = self.energy.bound(label.node, label.progress);
        if energy_wh > label.top_wh + self.refills_wh {
            return f64::INFINITY;
        }
        let bounds = self.costs.iter().map(|(price, costs)| {
            costs.bound(label.node, label.progress) - price * (label.low_wh + self.pickups_wh)
        });
        bounds.reduce(f64::max).unwrap_or(energy_wh)
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}
