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
use super::label::StaminaLabel;
use super::least_costs::Flood;
use super::leg_bounds::LegBounds;
use super::mission::Progress;
use super::pareto::{self, Action, Hop, Link, LinkGraph};
use super::problem::Problem;
use crate::base::units::SLACK_WH;
use crate::model::Effort;
use crate::model::{Direction, EnergyProfile, GridPose};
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

pub(super) struct Sites {
    view: View,
    nodes: Vec<Node>,
    /// What floods show of the ways from each site that a search has left.
    surveys: HashMap<Node, Survey>,
    /// The legs from each pose that a search has left, with each payload.
    legs: HashMap<Departure, Fan>,
    loads: Loads,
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

struct Survey {
    /// Each pose at another site, with lower bounds on the energy and on the cost of getting there, for both loads.
    ends: Vec<(GridPose, [[f64; 2]; 2])>,
    /// No end that takes up to this is missing.
    ceiling_wh: f64,
    is_priced: bool,
}

/// The legs from one pose, and the state of the survey that they were made from.
struct Fan {
    legs: Vec<LegBounds>,
    ceiling_wh: f64,
    is_priced: bool,
}

impl Sites {
    /// A network that is ready for finding any route.
    pub fn new(problem: &mut Problem) -> Result<Self, Cause> {
        let (mesh, terrain) = (problem.mesh, problem.mesh.terrain());
        let usable =
            terrain.resources().iter().filter(|resource| problem.may_stop && mesh.is_passable(resource.cell));
        let mut nodes: Vec<Node> = usable
            .map(|resource| terrain.grid.node(resource.cell))
            .chain(problem.mission.targets())
            .collect();
        nodes.sort_unstable();
        nodes.dedup();
        let cost_to_go = CostToGo::new(problem, Effort::ENERGY, Detail::None, Turns::Counted)?;
        Ok(Self {
            view: View::Bounds,
            nodes,
            surveys: HashMap::new(),
            legs: HashMap::new(),
            loads: problem.loads(),
            cost_to_go,
            is_priced: false,
            bytes: 0,
        })
    }

    /// Readies it for finding the cheapest route.
    pub fn price(&mut self, problem: &mut Problem) -> Result<(), Cause> {
        let has_choices = problem.mission.has_choices() || !problem.mesh.terrain().resources().is_empty();
        let resources: Vec<Node> =
            self.nodes.iter().copied().filter(|&node| problem.resource(node).is_some()).collect();
        let detail = if has_choices { Detail::At(&resources) } else { Detail::None };
        self.cost_to_go = CostToGo::new(problem, problem.prices, detail, Turns::Counted)?;
        self.is_priced = true;
        Ok(())
    }

    pub fn seen_by(&mut self, view: View) -> &mut Self {
        self.view = view;
        self
    }

    /// Learns more of each leg of a route through the bounds; returns whether there was any to learn.
    pub fn learn(&mut self, problem: &mut Problem, hops: &[Hop]) -> Result<bool, Cause> {
        let mut pieces: Vec<_> = drives(problem, hops).collect();
        // Splitting a piece renumbers only the later ones of its leg.
        pieces.sort_unstable_by(|a, b| b.cmp(a));
        pieces.dedup();
        let mut learnt = false;
        for (from, to, choice) in pieces {
            let legs = &mut self.legs.get_mut(&from).expect("the route left this site").legs;
            let place = legs.iter().position(|leg| leg.end() == to).expect("the route took this leg");
            self.bytes -= legs.iter().map(LegBounds::bytes).sum::<usize>();
            let outcome = realise(problem, legs, place).and_then(|is_new| {
                Ok((self.is_priced && legs[place].refine(problem, choice as usize)?) || is_new)
            });
            self.bytes += legs.iter().map(LegBounds::bytes).sum::<usize>();
            learnt |= outcome?;
        }
        Ok(learnt)
    }

    /// The cells and stops of a route through the real ways.
    pub fn draft(&self, problem: &Problem, hops: &[Hop]) -> Candidate {
        pareto::draft(&problem.mission, hops, |pair| {
            let (from, to, choice) = drives(problem, pair).next().expect("the hop is a drive");
            &self.leg(from, to).ways[choice as usize].nodes[1..]
        })
    }

    /// The highest price of energy on the legs of a route.
    pub fn price_on(&self, problem: &Problem, hops: &[Hop]) -> f64 {
        drives(problem, hops).map(|(from, to, _)| self.leg(from, to).price).fold(0.0, f64::max)
    }

    fn leg(&self, from: Departure, to: GridPose) -> &LegBounds {
        self.legs[&from].legs.iter().find(|leg| leg.end() == to).expect("the route took this leg")
    }

    /// Floods from a label's site for energy and for cost, when a search first needs each.
    fn survey(&mut self, problem: &mut Problem, label: &StaminaLabel) -> Result<(), Cause> {
        let (mesh, from, full_wh) = (problem.mesh, label.pose.node, problem.allowance_wh());
        let known_wh = self.surveys.get(&from).map(|survey| survey.ceiling_wh);
        // A proof of failure often leaves a site just once, and far from full. Legs are priced only at full range.
        // What is too far with one payload may not be with another, so then no flood has a ceiling.
        let wanted_wh = match (self.loads.vary(), self.is_priced) {
            (true, _) => f64::INFINITY,
            (false, true) => full_wh,
            (false, false) => full_wh.min(label.top_wh - problem.battery.reserve_wh + SLACK_WH),
        };
        if known_wh.is_none_or(|known_wh| known_wh < wanted_wh) {
            let ceiling = if known_wh.is_some() { full_wh } else { wanted_wh };
            let others = self.nodes.iter().filter(|&&to| to != from);
            let ends: Vec<GridPose> = others.flat_map(|&to| poses(mesh, to)).collect();
            let flood = Flood { ceiling, ..Flood::from(from, Effort::ENERGY) };
            let ends = ends.iter().zip(problem.least_costs(&self.loads, flood, &ends)?);
            let is_near = |(_, [least_wh, _]): &(_, [f64; 2])| least_wh.is_finite() && *least_wh <= ceiling;
            let ends: Vec<_> = ends.filter(is_near).map(|(&to, least_wh)| (to, [least_wh; 2])).collect();
            self.bytes += size_of_val(&ends[..]);
            let is_priced = problem.prices == Effort::ENERGY;
            self.surveys.insert(from, Survey { ends, ceiling_wh: ceiling, is_priced });
        }
        let survey = self.surveys.get_mut(&from).expect("it was just put there");
        if self.is_priced && !survey.is_priced {
            let ends: Vec<GridPose> = survey.ends.iter().map(|&(to, _)| to).collect();
            let costs = problem.least_costs(&self.loads, Flood::from(from, problem.prices), &ends)?;
            survey.ends.iter_mut().zip(costs).for_each(|((_, [_, cost]), least)| *cost = least);
            survey.is_priced = true;
        }
        Ok(())
    }

    /// Brings the legs from a pose up to the survey of its site.
    fn spread(&mut self, problem: &mut Problem, label: &StaminaLabel) {
        let (pose, from) = (label.pose, departure(problem, label.pose, label.progress));
        let Survey { ref ends, ceiling_wh, is_priced } = self.surveys[&pose.node];
        let is_current = |fan: &Fan| fan.ceiling_wh >= ceiling_wh && fan.is_priced == is_priced;
        if self.legs.get(&from).is_some_and(is_current) {
            return;
        }
        let mut old = self.legs.remove(&from).map_or_else(Vec::new, |fan| fan.legs);
        self.bytes -= old.iter().map(LegBounds::bytes).sum::<usize>();
        old.retain(|leg| leg.is_realised);
        let (mesh, share) = (problem.mesh_at(label.progress), self.loads.share(f64::from_bits(from.1)));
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
        self.legs.insert(from, Fan { legs, ceiling_wh, is_priced });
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

/// The poses in which a robot may come to a cell.
fn poses(mesh: &NavMesh, node: Node) -> Vec<GridPose> {
    if !mesh.needs_headings() {
        return vec![node.into()];
    }
    Direction::each(mesh.arrivals(node)).map(|way| GridPose::new(node, Some(way))).collect()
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
fn realise(problem: &mut Problem, legs: &mut [LegBounds], place: usize) -> Result<bool, Cause> {
    if legs[place].is_realised {
        return Ok(false);
    }
    let (end, mesh, prices) = (legs[place].end(), legs[place].mesh.clone(), problem.prices);
    let query = Query { ceiling: problem.allowance_wh(), ..legs[place].query(Effort::ENERGY) };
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
            self.survey(problem, label)?;
            self.spread(problem, label);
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
        self.cost_to_go.bound(label.pose.node, label.progress)
    }

    fn bytes(&self) -> usize {
        self.bytes + self.cost_to_go.bytes
    }
}
