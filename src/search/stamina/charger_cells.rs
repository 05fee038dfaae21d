//! The cells at which one more charger could get a mission done.
//!
//! A route joins the new charger to the mission's calls and the other resources, any number of times. So a flood from
//! and to each of those gives every leg that it could have, for all cells at once, and each cell is then a small
//! question of stamina. The floods are lower bounds: they leave out the turns at their ends, and what a full battery
//! loses of regeneration. So a cell that fails is proved to, and one that passes is still to be planned.

use super::Problem;
use super::flood_samples::Bounds;
use super::least_costs::Flood;
use super::mission::GridSite;
use crate::Cause;
use crate::model::Effort;
use crate::model::StopEffect;
use crate::navmesh::Loads;
use crate::robot::Battery;
use crate::terrain::Node;

/// Where to put one more charger.
pub(crate) struct ChargerCells {
    /// Those that pass with the waypoints in the order that was given, and each pickup taken once.
    pub likely: Vec<Node>,
    /// The others that cannot be ruled out.
    pub possible: Vec<Node>,
    /// Each stands for a square of cells with this side, where memory is short.
    pub side: u32,
}

/// The mission's stations: the start, the resources, and then the cells of its calls.
struct Stations {
    battery: Battery,
    /// For each resource.
    effects: Vec<StopEffect>,
    /// From each station to each.
    between: Vec<Vec<Bounds>>,
}

/// A call: its station, the energy of its work, and the payload's share of its range on the way there, if known.
type Call = (usize, f64, Option<f64>);

impl Problem<'_> {
    /// `order` has the waypoints in an order that the mission allows.
    pub fn charger_cells(&mut self, order: &[GridSite]) -> Result<ChargerCells, Cause> {
        let (mesh, mission, loads) = (self.mesh, self.mission.clone(), self.loads());
        let (terrain, grid) = (mesh.terrain(), &mesh.terrain().grid);
        let resources: Vec<_> = terrain.resources().iter().filter(|it| mesh.is_passable(it.cell)).collect();
        let mut nodes: Vec<Node> =
            [mission.start].into_iter().chain(resources.iter().map(|it| grid.node(it.cell))).collect();
        let targets = mission.through(order.iter().cloned()).targets();
        let first = nodes.len();
        nodes.extend(&targets);
        let floods = nodes.iter().enumerate().flat_map(|(place, &node)| {
            let is_left = place < first || mission.returns || order.iter().any(|site| site.node == node);
            [(Flood::from(node, Effort::ENERGY), is_left), (Flood::to(node, Effort::ENERGY), place > 0)]
        });
        let ceiling = self.allowance_wh();
        let floods: Vec<_> =
            floods.map(|(flood, is_needed)| is_needed.then_some(Flood { ceiling, ..flood })).collect();
        let (floods, between) = self.flood_samples(&loads, &floods, &nodes)?;
        let stations = Stations {
            battery: self.battery,
            effects: resources.iter().map(|it| it.kind.effect()).collect(),
            between: between.into_iter().step_by(2).collect(),
        };

        let place_of = |node| first + targets.binary_search(&node).expect("it is a target");
        let (mut visits, mut payload_kg) = (Vec::<Call>::new(), 0.0);
        for site in order {
            let work_wh = mesh.robot().work_effort(site.work.unwrap_or_default()).energy_wh;
            visits.push((place_of(site.node), work_wh, Some(loads.share(payload_kg))));
            payload_kg += site.payload_kg();
        }
        let is_whole = order.len() == mission.waypoints.len();
        let plain = |node| (place_of(node), 0.0, Some(loads.share(payload_kg)));
        let endings: Vec<Vec<Call>> = (mission.goals.iter())
            .map(|&goal| {
                [goal].into_iter().chain(mission.returns.then_some(mission.home)).map(plain).collect()
            })
            .collect();
        let lasts = |visits: &[Call], legs: &[[Bounds; 2]], is_hopeful| {
            endings.iter().any(|ending| stations.last(visits.iter().chain(ending).copied(), legs, is_hopeful))
        };
        let alone = |call: &Call, ending: &Vec<Call>, legs: &[[Bounds; 2]]| {
            stations.last([call].into_iter().chain(ending).map(|&(at, wh, _)| (at, wh, None)), legs, true)
        };
        let each_alone = |legs: &[[Bounds; 2]]| {
            visits.iter().all(|call| endings.iter().any(|ending| alone(call, ending, legs)))
        };
        let (budget, side) = (&*self.budget, floods.side);
        let passing = |passes: &(dyn Fn(&[[Bounds; 2]]) -> bool + Sync)| floods.passing(mesh, budget, passes);
        let likely = passing(&|legs| if is_whole { lasts(&visits, legs, false) } else { each_alone(legs) })?;
        let mut possible = match (mission.unordered > 1 && is_whole, self.has_pickups() && is_whole) {
            (true, _) if self.payloads_may_help() => passing(&|_| true)?,
            (true, _) => passing(&each_alone)?,
            (false, true) => passing(&|legs| lasts(&visits, legs, true))?,
            (false, false) => Vec::new(),
        };
        possible.retain(|node| likely.binary_search(node).is_err());
        Ok(ChargerCells { likely, possible, side })
    }
}

impl Stations {
    /// Whether stamina lasts through some calls with a new charger. `legs` has those from each station to it, and from
    /// it to each. If it `is_hopeful`, pickups count as chargers; else each is taken once, for the most stamina now.
    fn last(&self, calls: impl Iterator<Item = Call>, legs: &[[Bounds; 2]], is_hopeful: bool) -> bool {
        let (battery, new) = (&self.battery, self.between.len());
        let (mut here, mut state) = (0, (battery.start_wh, 0_u64));
        for (call, work_wh, share) in calls {
            let arrival_wh = |from: usize, to: usize, stamina_wh: f64| {
                let bounds = if to == new {
                    legs[from][0]
                } else if from == new {
                    legs[to][1]
                } else {
                    self.between[from][to]
                };
                let wh = share.map_or(f64::from(bounds[0].min(bounds[1])), |share| {
                    Loads::between(bounds.map(f64::from), share)
                });
                battery.after(stamina_wh, wh)
            };
            // The most stamina on leaving each resource, and the pickups that are then gone.
            let mut leaving = vec![f64::NEG_INFINITY; self.effects.len() + 1];
            let (mut open, mut best) = (vec![(here, state)], (f64::NEG_INFINITY, 0));
            while let Some((from, (stamina_wh, taken))) = open.pop() {
                if let Some(left_wh) = arrival_wh(from, call, stamina_wh).filter(|&left_wh| left_wh > best.0)
                {
                    best = (left_wh, taken);
                }
                for (index, most_wh) in
                    leaving.iter_mut().enumerate().filter(|(_, wh)| **wh < battery.capacity_wh)
                {
                    let to = if index < self.effects.len() { index + 1 } else { new };
                    let pickup =
                        self.effects.get(index).filter(|effect| effect.is_single_use() && !is_hopeful);
                    let bit = pickup.map_or(0, |_| 1 << (index % 64));
                    let Some(left_wh) =
                        (taken & bit == 0).then(|| arrival_wh(from, to, stamina_wh)).flatten()
                    else {
                        continue;
                    };
                    let left_wh =
                        pickup.map_or(battery.capacity_wh, |effect| effect.most_after_wh(battery, left_wh));
                    if left_wh > *most_wh {
                        *most_wh = left_wh;
                        open.push((to, (left_wh, taken | bit)));
                    }
                }
            }
            let Some(left_wh) = battery.after(best.0, work_wh) else { return false };
            (here, state) = (call, (left_wh, best.1));
        }
        true
    }
}
