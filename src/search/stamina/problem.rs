//! One mission for one robot, with the best route and the bounds that have been found for it so far.

use foldhash::HashMap;

use super::candidate::Candidate;
use super::label::Charging;
use super::mission::{GridMission, Progress};
use crate::base::Budget;
use crate::base::units::SLACK_WH;
use crate::model::{Effort, StopEffect};
use crate::navmesh::Loads;
use crate::robot::Battery;
use crate::route::{Course, PlannedStop, Replay};
use crate::search::{Field, Query, Search};
use crate::terrain::Node;
use crate::{Cause, Charge, NavMesh, Objective};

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
    pub mission: GridMission,
    pub battery: Battery,
    /// What it minimises. They are [`Effort::ENERGY`] just where the cost is the energy.
    pub(super) prices: Effort,
    pub(super) charge: Charge,
    pub(super) charging: Charging,
    /// The best route so far, and a lower bound on the cost of any.
    pub best: Option<Plan>,
    pub least: f64,
    /// A sure lower bound on the energy of any route.
    pub least_wh: f64,
    /// The pickups that labels remember, by their index in the terrain.
    pub(super) tracked: Vec<usize>,
    /// The largest share by which any search's costs may be out.
    pub(super) rounding: f64,
    /// False for a job whose battery is so large that it can leave the resources out.
    pub(super) may_stop: bool,
    /// The navmeshes for the payloads met so far, by progress. `None` if the mission has no payload.
    pub(super) laden: Option<HashMap<Progress, NavMesh>>,
}

impl<'a> Problem<'a> {
    /// A job for the least energy, with the robot's own battery.
    pub fn new(
        mesh: &'a NavMesh,
        search: &'a mut Search,
        budget: &'a mut Budget,
        mission: GridMission,
    ) -> Self {
        search.begin();
        Self {
            laden: mission.has_payloads().then(HashMap::default),
            mesh,
            search,
            budget,
            mission,
            battery: mesh.robot().battery,
            prices: Effort::ENERGY,
            charge: Charge::Full,
            charging: Charging::Free,
            best: None,
            least: f64::NEG_INFINITY,
            least_wh: f64::NEG_INFINITY,
            tracked: Vec::new(),
            rounding: 0.0,
            may_stop: true,
        }
    }

    pub fn minimising(self, objective: Objective, charge: Charge) -> Self {
        self.priced(objective.prices(), charge)
    }

    pub(super) fn priced(self, prices: Effort, charge: Charge) -> Self {
        let charging = match charge {
            _ if prices.time_s == 0.0 => Charging::Free,
            Charge::Full => Charging::Full,
            Charge::Needed => Charging::Needed,
        };
        Self { prices: self.mesh.in_force(prices), charge, charging, ..self }
    }

    /// A job whose search with no limit on stamina is as quick as can be, for any robot.
    pub fn for_any_route(self) -> Self {
        self.priced(Effort::LENGTH, Charge::Full)
    }

    /// A job like this one for another mission, with nothing learnt.
    pub fn for_mission(&mut self, mission: GridMission) -> Problem<'_> {
        let other = Problem::new(self.mesh, self.search, self.budget, mission);
        Problem { battery: self.battery, ..other.priced(self.prices, self.charge) }
    }

    /// The navmesh for the robot with the payload that it has at some progress.
    pub(super) fn mesh_at(&mut self, progress: Progress) -> NavMesh {
        let Some(laden) = &mut self.laden else { return self.mesh.clone() };
        laden.entry(progress).or_insert_with(|| self.mesh.laden(self.mission.payload_kg(progress))).clone()
    }

    /// Runs a search on a navmesh for some payload, and reads what it found.
    pub(super) fn search_on<T>(
        &mut self,
        mesh: &NavMesh,
        query: Query,
        read: impl FnOnce(&Field) -> T,
    ) -> Result<T, Cause> {
        self.search.on(mesh, |search| {
            let field = search.run(query, self.budget)?;
            self.rounding = self.rounding.max(field.rounding());
            Ok(read(&field))
        })
    }

    /// Runs searches side by side, and reads what each found.
    pub(super) fn search_each<T: Send>(
        &mut self,
        queries: impl IntoIterator<Item = (NavMesh, Query)>,
        read: impl Fn(usize, &Field) -> T + Sync,
    ) -> Result<Vec<T>, Cause> {
        let found = self
            .search
            .run_each(queries, self.budget, |index, field| (read(index, field), field.rounding()))?;
        self.rounding = found.iter().map(|&(_, rounding)| rounding).fold(self.rounding, f64::max);
        Ok(found.into_iter().map(|(found, _)| found).collect())
    }

    /// Whether a waypoint may make the way to another take less: a payload that is carried downhill regenerates.
    pub fn payloads_may_help(&self) -> bool {
        self.laden.is_some() && self.mesh.robot().regen_efficiency > 0.0
    }

    /// The navmeshes that bound costs with any payload of the mission.
    pub fn loads(&self) -> Loads {
        Loads::new(self.mesh, self.mission.payload_range_kg())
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

    /// A cost that no route is below, but for rounding, once there is a best route.
    pub fn lower_bound(&self) -> Option<f64> {
        let best = self.best.as_ref()?;
        Some(best.cost.min(self.least + self.noise(best))).filter(|least| least.is_finite())
    }

    /// Keeps a route, with any stops that let it finish, if the replay confirms it and it is the best so far.
    pub fn consider(&mut self, route: Candidate) {
        self.consider_on(&self.course(&route), route);
    }

    /// As [`Problem::consider`], where its course is at hand.
    pub fn consider_on(&mut self, course: &Course, route: Candidate) {
        self.consider_course(course, Candidate { stops: course.pick_stops().stops, ..route });
    }

    /// The course of a route through the whole mission, with this job's battery.
    pub fn course(&self, route: &Candidate) -> Course {
        route.course(self.mesh, self.mission.headings).with_battery(self.battery)
    }

    /// Considers a route with its own stops, less any needless one. Its course, with this job's battery, is at hand.
    pub(super) fn consider_course(&mut self, course: &Course, mut route: Candidate) {
        let stops = std::mem::take(&mut route.stops);
        let amounts = |stops: &[PlannedStop]| {
            if self.charge == Charge::Needed { course.trim(stops) } else { stops.to_vec() }
        };
        let time_s = |stops: &[PlannedStop]| course.replay(&amounts(stops)).route.time_s;
        if !course.finishes(&stops) {
            return;
        }
        let most_s = (self.prices.time_s > 0.0 && !stops.is_empty()).then(|| time_s(&stops) * (1.0 + 1e-12));
        let stops = amounts(
            &course.without_needless(stops, |fewer| most_s.is_none_or(|most_s| time_s(fewer) <= most_s)),
        );
        let replay = course.replay(&stops);
        let cost = self.prices.dot(replay.route.effort());
        if replay.failure.is_none() && self.best.as_ref().is_none_or(|best| cost < best.cost) {
            self.best = Some(Plan { draft: Candidate { stops, ..route }, replay, cost });
        }
    }

    pub(super) fn consider_draft(&mut self, draft: Candidate) {
        self.consider_course(&self.course(&draft), draft);
    }

    pub(super) fn is_within(&self, gap: f64) -> bool {
        self.best.is_some() && (gap.is_infinite() || self.gap().is_some_and(|proved| proved <= gap))
    }

    /// How far rounding alone can put a bound below the cost of a best route.
    pub(super) fn noise(&self, best: &Plan) -> f64 {
        let rise_m = best.replay.route.ascent_m - best.replay.route.descent_m;
        let lift = self.prices.energy_wh * self.mesh.robot().lift_wh(self.mesh.gravity_mps2());
        let lightest = self
            .mesh
            .rules()
            .costs
            .by_surface
            .iter()
            .map(|surface_model| surface_model.weight)
            .fold(0.0, f64::min);
        let cancelled = -lightest * self.prices.cost * best.replay.route.distance_m;
        // With a payload, each leg is shifted by a lift of its own.
        let [least_kg, most_kg] = self.mission.payload_range_kg();
        let laden = if lift > 0.0 { lift * (most_kg - least_kg) / self.mesh.robot().mass_kg } else { 0.0 };
        4.0 * self.rounding * ((best.cost - lift * rise_m).abs() + laden * best.replay.route.descent_m)
            + 1e-12 * (best.cost.abs() + lift * best.replay.route.descent_m + cancelled)
    }

    /// The most energy that any stretch between two stops can take.
    pub(super) fn allowance_wh(&self) -> f64 {
        self.battery.capacity_wh - self.battery.reserve_wh + SLACK_WH
    }

    /// With its stamina, all that the robot has without a charger: the pickups, less the reserve.
    pub(super) fn pickups_wh(&self) -> f64 {
        let amounts = self.effects().filter(|effect| effect.is_single_use()).map(|effect| effect.gives_wh);
        // The last term is for the rounding of the bounds that this is held against.
        amounts.sum::<f64>() - self.battery.reserve_wh + SLACK_WH + 1e-12 * self.battery.capacity_wh
    }

    /// All that the robot has besides its stamina: as `pickups_wh`, but infinite with a charger, which never runs out.
    pub(super) fn refills_wh(&self) -> f64 {
        if self.effects().any(|effect| !effect.is_single_use()) { f64::INFINITY } else { self.pickups_wh() }
    }

    pub(super) fn has_pickups(&self) -> bool {
        self.effects().any(StopEffect::is_single_use)
    }

    pub(super) fn effects(&self) -> impl Iterator<Item = StopEffect> + use<'a> {
        let resources = if self.may_stop { self.mesh.terrain().resources() } else { &[] };
        resources.iter().map(|resource| resource.kind.effect())
    }

    /// The effect of the resource on a cell, and its index in the terrain.
    #[inline]
    pub(super) fn resource(&self, node: Node) -> Option<(usize, StopEffect)> {
        let terrain = self.mesh.terrain();
        let id = terrain.resource_index(terrain.grid.cell(node)).filter(|_| self.may_stop)?;
        Some((id, terrain.resources()[id].kind.effect()))
    }
}
