//! Exact planning under the stamina rule. `docs/stamina.md` gives the method and what it proves.
//!
//! Each question is put first to the small network of [`sites`], which nearly always settles it with a
//! few floods, and only then to all the [`cells`]. Both are searched by the labels of [`pareto`].

mod cells;
mod cost_to_go;
mod earlier;
pub(crate) mod flood;
mod label;
mod leg_bounds;
pub(crate) mod mission;
mod pareto;
pub(crate) mod pareto_flood;
mod sites;
mod tour;
mod unlimited;

use crate::base::Budget;
use crate::robot::{Battery, SLACK_WH};
use crate::route::{Course, PlannedStop, Replay};
use crate::search::Search;
use crate::terrain::Node;
use crate::{Cause, Charge, NavMesh, Objective, ResourceKind};
use cells::Cells;
use label::Charging;
use mission::Mission;
use pareto::{Wanted, guess, solve};
use sites::{Sites, View};

pub(crate) use unlimited::Unlimited;

/// The cells of a route, and where it stops.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidate {
    pub nodes: Vec<Node>,
    pub stops: Vec<PlannedStop>,
}

impl Candidate {
    fn extend(&mut self, nodes: &[Node], stops: bool) {
        self.nodes.extend(nodes);
        self.stops.extend(stops.then(|| PlannedStop::full(self.nodes.len() - 1)));
    }
}

/// A route that the replay confirms.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub draft: Candidate,
    pub replay: Replay,
    pub cost: f64,
}

/// One mission for one robot, and what has been learnt of it so far.
pub(crate) struct Problem<'a> {
    pub mesh: &'a NavMesh,
    pub search: &'a mut Search,
    pub budget: &'a mut Budget,
    pub mission: Mission,
    pub battery: Battery,
    objective: Objective,
    charge: Charge,
    charging: Charging,
    /// The best route so far, and a lower bound on the cost of any.
    pub best: Option<Plan>,
    pub least: f64,
    /// A sure lower bound on the energy of any route.
    pub least_wh: f64,
    /// The pickups that labels remember, by their index in the terrain.
    tracked: Vec<usize>,
    /// The largest share by which any search's costs may be out.
    rounding: f64,
}

impl<'a> Problem<'a> {
    /// A job for the least energy, with the robot's own battery.
    pub fn new(mesh: &'a NavMesh, search: &'a mut Search, budget: &'a mut Budget, mission: Mission) -> Self {
        Self {
            mesh,
            search,
            budget,
            mission,
            battery: mesh.robot().battery,
            objective: Objective::Energy,
            charge: Charge::Full,
            charging: Charging::Free,
            best: None,
            least: f64::NEG_INFINITY,
            least_wh: f64::NEG_INFINITY,
            tracked: Vec::new(),
            rounding: 0.0,
        }
    }

    pub fn minimising(self, objective: Objective, charge: Charge) -> Self {
        let charging = match (objective, charge) {
            (Objective::Time, Charge::Full) => Charging::Full,
            (Objective::Time, Charge::Needed) => Charging::Needed,
            _ => Charging::Free,
        };
        Self { objective, charge, charging, ..self }
    }

    /// A job whose search with no limit on stamina is as quick as can be, for any robot.
    pub fn for_any_route(self) -> Self {
        self.minimising(Objective::Distance, Charge::Full)
    }

    /// Leaves in `best` a route that is proved within `gap` of the best, or none if stamina runs out on
    /// every route. If a limit stops it, `best` and `least` hold what is known.
    pub fn solve(&mut self, gap: f64) -> Result<(), Cause> {
        let is_hopeless = self.best.is_none() && self.least_wh > self.battery.start_wh + self.refills_wh();
        if is_hopeless || self.is_within(gap) {
            return Ok(());
        }
        let mut sites = Sites::new(self)?;
        if self.best.is_none() {
            self.find_any(&mut sites)?;
        }
        if self.best.is_none() || self.is_within(gap) {
            return Ok(());
        }
        self.improve(&mut sites, gap)
    }

    /// Leaves in `best` some route that the battery lasts for, if there is one, whatever it costs.
    pub fn solve_anyhow(&mut self) -> Result<(), Cause> {
        // The solver's floods cannot take negative weights, so distance stands in for any weights.
        let (objective, least) = (self.objective, self.least);
        self.objective = if objective == Objective::Cost { Objective::Distance } else { objective };
        let solved = self.solve(f64::INFINITY);
        (self.objective, self.least) = (objective, least);
        self.best.iter_mut().for_each(|best| best.cost = best.replay.route.cost(objective));
        solved
    }

    /// A proved bound on the best route's relative excess over the least cost; 0 within rounding.
    pub fn gap(&self) -> Option<f64> {
        let best = self.best.as_ref()?;
        let excess = best.cost - self.least - self.noise(best);
        if excess <= 0.0 {
            return Some(0.0);
        }
        let nearest_zero = 0.0_f64.clamp(self.least, best.cost).abs();
        Some(excess / nearest_zero).filter(|gap| gap.is_finite())
    }

    /// Keeps a route if the replay confirms it and it is the best so far, less any needless stop.
    pub fn consider(&mut self, nodes: Vec<Node>, stops: Option<Vec<PlannedStop>>) {
        self.consider_course(&Course::through(self.mesh, &nodes).with_battery(self.battery), nodes, stops);
    }

    /// The same for a route whose course, with this job's battery, is at hand.
    pub fn consider_course(&mut self, course: &Course, nodes: Vec<Node>, stops: Option<Vec<PlannedStop>>) {
        let stops = stops.unwrap_or_else(|| course.pick_stops().stops);
        let amounts = |stops: &[PlannedStop]| {
            if self.charge == Charge::Needed { course.trim(stops) } else { stops.to_vec() }
        };
        let time_s = |stops: &[PlannedStop]| course.replay(&amounts(stops)).route.time_s;
        if !course.finishes(&stops) {
            return;
        }
        let most_s =
            (self.objective == Objective::Time && !stops.is_empty()).then(|| time_s(&stops) * (1.0 + 1e-12));
        let stops = amounts(
            &course.without_needless(stops, |fewer| most_s.is_none_or(|most_s| time_s(fewer) <= most_s)),
        );
        let replay = course.replay(&stops);
        let cost = replay.route.cost(self.objective);
        if replay.failure.is_none() && self.best.as_ref().is_none_or(|best| cost < best.cost) {
            self.best = Some(Plan { draft: Candidate { nodes, stops }, replay, cost });
        }
    }

    fn find_any(&mut self, sites: &mut Sites) -> Result<(), Cause> {
        let mut unused = 0.0;
        loop {
            let Some(hops) = solve(self, sites.seen_by(View::Bounds), Wanted::Any, &mut unused)? else {
                return Ok(());
            };
            if !sites.learn(self, &hops)? {
                break;
            }
            if let Some(hops) = solve(self, sites.seen_by(View::Routes), Wanted::Any, &mut unused)? {
                self.consider_draft(sites.draft(&hops));
            }
            if self.best.is_some() {
                return Ok(());
            }
        }
        let mut cells = Cells::new(self)?;
        let Some(hops) = solve(self, &mut cells, Wanted::Any, &mut unused)? else { return Ok(()) };
        self.consider_draft(Cells::draft(&hops));
        // Only a route within the last digit of the reserve's slack can pass the labels and fail the replay.
        self.best.as_ref().map(drop).ok_or(Cause::Stamina)
    }

    fn improve(&mut self, sites: &mut Sites, gap: f64) -> Result<(), Cause> {
        sites.price(self)?;
        // Proofs may take too long with many pickups, so first get a good route.
        while self.has_pickups()
            && let Some(hops) = guess(self, sites.seen_by(View::Bounds), self.wanted(gap))?
        {
            if !self.follow(sites, &hops)? {
                break;
            }
        }
        let mut price = 0.0;
        while let Some(hops) = self.bound_by(sites.seen_by(View::Bounds), gap)? {
            let learnt = self.follow(sites, &hops)?;
            price = sites.price_on(&hops);
            if !learnt || self.is_within(gap) {
                break;
            }
        }
        if !self.is_within(gap) {
            let mut cells = Cells::priced(self, price)?;
            if let Some(hops) = self.bound_by(&mut cells, gap)? {
                self.consider_draft(Cells::draft(&hops));
            }
        }
        Ok(())
    }

    /// Searches a network that misses no route for one that would close the gap, and raises `least`.
    fn bound_by(
        &mut self,
        network: &mut impl pareto::LinkGraph,
        gap: f64,
    ) -> Result<Option<Vec<pareto::Hop>>, Cause> {
        let mut least = self.least;
        let found = solve(self, network, self.wanted(gap), &mut least);
        self.least = least;
        found
    }

    /// Learns the legs of a route through the sites' bounds, and then looks for a better real one.
    fn follow(&mut self, sites: &mut Sites, hops: &[pareto::Hop]) -> Result<bool, Cause> {
        let learnt = sites.learn(self, hops)?;
        if let Some(hops) =
            solve(self, sites.seen_by(View::Routes), self.wanted(0.0), &mut { f64::NEG_INFINITY })?
        {
            self.consider_draft(sites.draft(&hops));
        }
        Ok(learnt)
    }

    /// A route so much cheaper than the best so far that the gap would be more than `gap`.
    fn wanted(&self, gap: f64) -> Wanted {
        let below = |best: &Plan| {
            best.cost - (best.cost.abs() * gap / (1.0 + gap) * (1.0 - 1e-9)).max(0.99 * self.noise(best))
        };
        Wanted::Cheapest { below: self.best.as_ref().map_or(f64::INFINITY, below) }
    }

    fn consider_draft(&mut self, draft: Candidate) {
        self.consider(draft.nodes, Some(draft.stops));
    }

    fn is_within(&self, gap: f64) -> bool {
        self.best.is_some() && (gap.is_infinite() || self.gap().is_some_and(|proved| proved <= gap))
    }

    /// How far rounding alone can put a bound below the cost of a best route.
    fn noise(&self, best: &Plan) -> f64 {
        let rise_m = best.replay.route.ascent_m - best.replay.route.descent_m;
        let lift = self.objective.prices().energy_wh * self.mesh.lift_wh();
        let lightest = self
            .mesh
            .rules()
            .surface_models
            .iter()
            .map(|surface_model| surface_model.weight)
            .fold(0.0, f64::min);
        let cancelled = -lightest * self.objective.prices().cost * best.replay.route.distance_m;
        4.0 * self.rounding * (best.cost - lift * rise_m).abs()
            + 1e-12 * (best.cost.abs() + lift * best.replay.route.descent_m + cancelled)
    }

    /// The most energy that any stretch between two stops can take.
    fn allowance_wh(&self) -> f64 {
        self.battery.capacity_wh - self.battery.reserve_wh + SLACK_WH
    }

    /// With its stamina, all that the robot has without a charger: the pickups, less the reserve.
    fn pickups_wh(&self) -> f64 {
        let amounts = self.mesh.terrain().resources().iter().map(|resource| match resource.kind {
            ResourceKind::Pickup { energy_wh } => energy_wh,
            ResourceKind::Charger { .. } => 0.0,
        });
        // The last term is for the rounding of the bounds that this is held against.
        amounts.sum::<f64>() - self.battery.reserve_wh + SLACK_WH + 1e-12 * self.battery.capacity_wh
    }

    /// The same with chargers, which never run out.
    fn refills_wh(&self) -> f64 {
        if self.has(|kind| matches!(kind, ResourceKind::Charger { .. })) {
            f64::INFINITY
        } else {
            self.pickups_wh()
        }
    }

    fn has_pickups(&self) -> bool {
        self.has(|kind| matches!(kind, ResourceKind::Pickup { .. }))
    }

    fn has(&self, is_of_kind: fn(ResourceKind) -> bool) -> bool {
        self.mesh.terrain().resources().iter().any(|resource| is_of_kind(resource.kind))
    }

    /// The resource on a cell, and its index in the terrain.
    #[inline]
    fn resource(&self, node: Node) -> Option<(usize, ResourceKind)> {
        let terrain = self.mesh.terrain();
        let id = terrain.resource_index(terrain.grid.cell(node))?;
        Some((id, terrain.resources()[id].kind))
    }
}
