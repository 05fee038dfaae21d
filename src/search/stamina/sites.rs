//! The small network between the cells that matter: the start, the mission's calls, and the resources.
//!
//! Seen through its legs' bounds it is a relaxation: if it has no route, or none below some cost, then
//! nor has the grid. Seen through its legs' real routes, whatever it finds can be driven.
//!
//! Where turns matter, a leg joins two poses. One flood from a site, with any heading, bounds the legs from all of its
//! poses, and only the legs that a best route would take are then searched from their own heading. Payloads go the
//! same way: floods for the least and the greatest bound the legs with any.

use foldhash::{HashMap, HashMapExt};

use super::candidate::Candidate;
use super::cost_to_go::{CostToGo, Detail, Turns};
use super::estimates::Estimates;
use super::label::StaminaLabel;
use super::leg_bounds::LegBounds;
use super::mission::Progress;
use super::pareto::{self, Action, Hop, Link, LinkGraph};
use super::problem::Problem;
use super::survey::{Survey, Surveys, poses};
use crate::base::units::SLACK_WH;
use crate::model::Effort;
use crate::model::{EnergyProfile, GridPose};
use crate::navmesh::{Loads, Metric};
use crate::search::Query;
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// The ways between sites that a search sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum View {
    Bounds,
    Routes,
}

pub(crate) struct Sites {
    view: View,
    surveys: Surveys,
    /// The legs from each pose that a search has left, with each payload.
    legs: HashMap<Departure, Fan>,
    cost_to_go: CostToGo,
    /// Whether searches want the cheapest route, and so need bounds on the legs' costs.
    is_priced: bool,
    bytes: usize,
}

/// A pose, and the bits of the robot's payload in it.
type Departure = (GridPose, u64);

fn departure(problem: &Problem, pose: GridPose, progress: Progress) -> Departure {
    (pose, problem.laden.as_ref().map_or(0.0, |_| problem.mission.payload_kg(progress)).to_bits())
}

/// The legs from one pose, and the edition of the survey that they were made from.
struct Fan {
    legs: Vec<LegBounds>,
    edition: u32,
}

impl Sites {
    /// A network that is ready for finding any route.
    pub fn new(problem: &mut Problem) -> Result<Self, Cause> {
        let cost_to_go = CostToGo::new(problem, Effort::ENERGY, Detail::None, Turns::Counted)?;
        let surveys = Surveys::new(problem);
        Ok(Self { view: View::Bounds, surveys, legs: HashMap::new(), cost_to_go, is_priced: false, bytes: 0 })
    }

    /// Has it estimate its legs from now on, if the job allows, and says so. It has made no survey yet.
    pub fn estimate(&mut self, problem: &Problem) -> bool {
        self.surveys.estimates = Estimates::new(problem, &self.with_start(problem));
        self.surveys.estimates.is_some()
    }

    fn with_start(&self, problem: &Problem) -> Vec<Node> {
        [&self.surveys.nodes[..], &[problem.mission.start]].concat()
    }

    /// Makes the searches that its estimates rest on, if it has any.
    pub fn estimate_finely(&mut self, problem: &mut Problem) -> Result<(), Cause> {
        let sites = self.with_start(problem);
        self.surveys.clear();
        self.surveys.estimates.as_mut().map_or(Ok(()), |estimates| estimates.search(problem, &sites))
    }

    /// Readies it for finding the cheapest route.
    pub fn price(&mut self, problem: &mut Problem) -> Result<(), Cause> {
        if std::mem::replace(&mut self.is_priced, true) {
            return Ok(());
        } else if self.surveys.estimates.is_some() {
            return self.estimate_finely(problem);
        }
        let has_choices = problem.mission.has_choices() || !problem.mesh.terrain().resources().is_empty();
        let resources: Vec<Node> =
            self.surveys.nodes.iter().copied().filter(|&node| problem.resource(node).is_some()).collect();
        let detail = if has_choices { Detail::At(&resources) } else { Detail::None };
        self.cost_to_go = CostToGo::new(problem, problem.prices, detail, Turns::Counted)?;
        Ok(())
    }

    pub(super) fn seen_by(&mut self, view: View) -> &mut Self {
        self.view = view;
        self
    }

    /// Learns more of each leg of a route through the bounds; returns whether there was any to learn.
    pub(super) fn learn(&mut self, problem: &mut Problem, hops: &[Hop]) -> Result<bool, Cause> {
        let mut pieces: Vec<_> = drives(problem, hops).collect();
        // Splitting a piece renumbers only the later ones of its leg.
        pieces.sort_unstable_by(|a, b| b.cmp(a));
        pieces.dedup();
        let mut between: Vec<_> = pieces.iter().map(|((from, _), to, _)| [from.node, to.node]).collect();
        between.sort_unstable();
        between.dedup();
        if self.surveys.search(problem, &between)? {
            return Ok(true);
        }
        let mut learnt = false;
        for (from, to, choice) in pieces {
            let legs = &mut self.legs.get_mut(&from).expect("the route left this site").legs;
            let place = legs.iter().position(|leg| leg.end() == to).expect("the route took this leg");
            self.bytes -= legs.iter().map(LegBounds::bytes).sum::<usize>();
            let outcome = realise(problem, legs, place, self.surveys.range_wh).and_then(|is_new| {
                Ok((self.is_priced && legs[place].refine(problem, choice as usize)?) || is_new)
            });
            self.bytes += legs.iter().map(LegBounds::bytes).sum::<usize>();
            learnt |= outcome?;
        }
        Ok(learnt)
    }

    /// The cells and stops of a route through the real ways.
    pub(super) fn draft(&self, problem: &Problem, hops: &[Hop]) -> Candidate {
        pareto::draft(&problem.mission, hops, |pair| {
            let (from, to, choice) = drives(problem, pair).next().expect("the hop is a drive");
            &self.leg(from, to).ways[choice as usize].nodes[1..]
        })
    }

    /// The highest price of energy on the legs of a route.
    pub(super) fn price_on(&self, problem: &Problem, hops: &[Hop]) -> f64 {
        drives(problem, hops).map(|(from, to, _)| self.leg(from, to).price).fold(0.0, f64::max)
    }

    fn leg(&self, from: Departure, to: GridPose) -> &LegBounds {
        self.legs[&from].legs.iter().find(|leg| leg.end() == to).expect("the route took this leg")
    }

    /// Brings the legs from a label's pose up to the survey of its site.
    fn spread(&mut self, problem: &mut Problem, label: &StaminaLabel) -> Result<(), Cause> {
        let (pose, from) = (label.pose, departure(problem, label.pose, label.progress));
        let (share, has_wh) = (
            self.surveys.loads.share(f64::from_bits(from.1)),
            label.top_wh - problem.battery.reserve_wh + SLACK_WH,
        );
        let Survey { ref ends, edition, .. } =
            *self.surveys.of(problem, pose.node, has_wh, self.is_priced)?;
        if self.legs.get(&from).is_some_and(|fan| fan.edition == edition) {
            return Ok(());
        }
        let mut old = self.legs.remove(&from).map_or_else(Vec::new, |fan| fan.legs);
        self.bytes -= old.iter().map(LegBounds::bytes).sum::<usize>();
        old.retain(|leg| leg.is_realised);
        let mesh = problem.mesh_at(label.progress);
        let ends = ends.iter().map(|&(to, bounds)| (to, bounds.map(|bounds| Loads::between(bounds, share))));
        let start = (pose.node, problem.mission.heading(pose));
        let legs = ends.chain(loops(&mesh, problem.prices, pose)).map(|(to, [least_wh, cost])| {
            let known = old.iter().position(|leg| leg.end() == to).map(|place| old.swap_remove(place));
            let mut leg = known.unwrap_or_else(|| LegBounds::new(&mesh, start, to, least_wh));
            if problem.prices != Effort::ENERGY {
                leg.set_least_cost(cost);
            }
            leg
        });
        let legs: Vec<LegBounds> = legs.collect();
        self.bytes += legs.iter().map(LegBounds::bytes).sum::<usize>();
        self.legs.insert(from, Fan { legs, edition });
        Ok(())
    }
}

/// The links that some hops take: where each starts and ends, and its choice.
fn drives(problem: &Problem, hops: &[Hop]) -> impl Iterator<Item = (Departure, GridPose, u32)> {
    hops.windows(2).filter_map(|pair| match pair[1].by {
        Action::Drive(choice) => {
            Some((departure(problem, pair[0].pose, pair[0].progress), pair[1].pose, choice))
        }
        Action::Work(_) => None,
    })
}

/// The poses in which a robot may come back to its own site, each with lower bounds on the energy and the cost.
/// A loop has two moves or more, and turns at least as far as a turn on the spot would.
fn loops(mesh: &NavMesh, prices: Effort, from: GridPose) -> Vec<(GridPose, [f64; 2])> {
    let [east_m, north_m] = mesh.terrain().grid.size_bounds_m()[0];
    let metrics = [Effort::ENERGY, prices].map(|prices| Metric::new(mesh, prices));
    let others = poses(mesh, from.node).into_iter().filter(|&to| to != from);
    let bounds = |to: GridPose| {
        let angle_rad = from.way.zip(to.way).map_or(0.0, |ways| mesh.angle_rad(from.node, ways.into()));
        let bound = |metric: &Metric| {
            0.9 * (2.0 * metric.cost(metric.least, east_m.min(north_m), 0.0)
                + metric.per_radian_range[0] * angle_rad)
        };
        (to, metrics.each_ref().map(bound))
    };
    others.map(bounds).collect()
}

/// Finds the route of least energy for one of a pose's legs, unless that is known, and returns whether it is new.
/// The search also serves the other legs to the same cell.
fn realise(problem: &mut Problem, legs: &mut [LegBounds], place: usize, ceiling: f64) -> Result<bool, Cause> {
    if legs[place].is_realised {
        return Ok(false);
    }
    let (end, mesh, prices) = (legs[place].end(), legs[place].mesh.clone(), problem.prices);
    let query = Query { ceiling, ..legs[place].query(Effort::ENERGY) };
    problem.search_on(&mesh, query, |field| {
        for leg in legs.iter_mut().filter(|leg| !leg.is_realised && leg.end().node == end.node) {
            leg.realise(field, leg.end() == end, prices);
        }
    })?;
    Ok(true)
}

impl LinkGraph for Sites {
    const PASSES_THROUGH: bool = false;

    fn links(
        &mut self,
        problem: &mut Problem,
        label: &StaminaLabel,
        links: &mut Vec<Link>,
    ) -> Result<(), Cause> {
        if self.view == View::Bounds {
            self.spread(problem, label)?;
        }
        for leg in
            self.legs.get(&departure(problem, label.pose, label.progress)).iter().flat_map(|fan| &fan.legs)
        {
            let link = |(choice, (cost, profile))| Link { to: leg.end(), choice, cost, profile };
            match self.view {
                View::Bounds => links.extend(
                    (0..).zip(leg.corners().map(|(cost, wh)| (cost, EnergyProfile::step(wh)))).map(link),
                ),
                View::Routes => {
                    links.extend((0..).zip(leg.ways.iter().map(|way| (way.cost, way.profile))).map(link))
                }
            }
        }
        Ok(())
    }

    fn bound(&self, label: &StaminaLabel) -> f64 {
        let (node, estimates) = (label.pose.node, self.surveys.estimates.as_ref());
        // Only the goal ends a trip of one leg.
        let rest_wh =
            estimates.filter(|_| label.progress == 0).map_or(f64::NEG_INFINITY, |it| it.rest_wh(node));
        self.cost_to_go.bound(node, label.progress).max(rest_wh)
    }

    fn bytes(&self) -> usize {
        self.bytes + self.surveys.bytes + self.cost_to_go.bytes
    }
}
