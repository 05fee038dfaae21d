//! The small network between the cells that matter: the start, the mission's calls, and the resources.
//!
//! Seen through its legs' bounds it is a relaxation: if it has no route, or none below some cost, then
//! nor has the grid. Seen through its legs' real routes, whatever it finds can be driven.
//!
//! Where turns matter, a leg joins two poses. One flood from a site, with any heading, bounds the legs from all of its
//! poses, and only the legs that a best route would take are then searched from their own heading.

use foldhash::{HashMap, HashMapExt};

use super::cost_to_go::{CostToGo, Detail, Turns};
use super::label::StaminaLabel;
use super::leg_bounds::LegBounds;
use super::pareto::{Hop, Link, LinkGraph};
use super::problem::{Candidate, Problem};
use crate::base::units::SLACK_WH;
use crate::model::{Direction, EnergyProfile, GridPose, Heading};
use crate::navmesh::Metric;
use crate::search::{Arrival, Query, Target};
use crate::terrain::Node;
use crate::{Cause, NavMesh, Objective};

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
    /// The legs from each pose that a search has left.
    legs: HashMap<GridPose, Fan>,
    cost_to_go: CostToGo,
    /// Whether searches want the cheapest route, and so need bounds on the legs' costs.
    is_priced: bool,
    bytes: usize,
}

struct Survey {
    /// Each pose at another site, with lower bounds on the energy and on the cost of getting there.
    ends: Vec<(GridPose, [f64; 2])>,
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
        let cost_to_go = CostToGo::new(
            problem,
            &Metric::new(mesh, Objective::Energy.prices()),
            Detail::None,
            Turns::Counted,
        )?;
        Ok(Self {
            view: View::Bounds,
            nodes,
            surveys: HashMap::new(),
            legs: HashMap::new(),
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
        self.cost_to_go = CostToGo::new(
            problem,
            &Metric::new(problem.mesh, problem.objective.prices()),
            detail,
            Turns::Counted,
        )?;
        self.is_priced = true;
        Ok(())
    }

    pub fn seen_by(&mut self, view: View) -> &mut Self {
        self.view = view;
        self
    }

    /// Learns more of each leg of a route through the bounds; returns whether there was any to learn.
    pub fn learn(&mut self, problem: &mut Problem, hops: &[Hop]) -> Result<bool, Cause> {
        let mut pieces: Vec<_> =
            hops.windows(2).map(|pair| (pair[0].pose, pair[1].pose, pair[1].choice)).collect();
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
    pub fn draft(&self, hops: &[Hop]) -> Candidate {
        let mut draft = Candidate::default();
        draft.extend(&[hops[0].pose.node], hops[0].stops);
        for pair in hops.windows(2) {
            draft.extend(&self.leg(pair).ways[pair[1].choice as usize].nodes[1..], pair[1].stops);
        }
        draft
    }

    /// The highest price of energy on the legs of a route.
    pub fn price_on(&self, hops: &[Hop]) -> f64 {
        hops.windows(2).map(|pair| self.leg(pair).price).fold(0.0, f64::max)
    }

    fn leg(&self, pair: &[Hop]) -> &LegBounds {
        self.legs[&pair[0].pose]
            .legs
            .iter()
            .find(|leg| leg.end() == pair[1].pose)
            .expect("the route took this leg")
    }

    /// Floods from a label's site for energy and for cost, when a search first needs each.
    fn survey(&mut self, problem: &mut Problem, label: &StaminaLabel) -> Result<(), Cause> {
        let (mesh, from, full_wh) = (problem.mesh, label.pose.node, problem.allowance_wh());
        let known_wh = self.surveys.get(&from).map(|survey| survey.ceiling_wh);
        // A proof of failure often leaves a site just once, and far from full. Legs are priced only at full range.
        let wanted_wh = if self.is_priced {
            full_wh
        } else {
            full_wh.min(label.top_wh - problem.battery.reserve_wh + SLACK_WH)
        };
        let query = |objective: Objective, goals| {
            let query = Query::new(&Metric::new(mesh, objective.prices()), from, Target::Until(goals));
            query.headed(mesh, &[(Heading::Free, 0.0)], Arrival::Facing(Heading::Free))
        };
        if known_wh.is_none_or(|known_wh| known_wh < wanted_wh) {
            let ceiling = if known_wh.is_some() { full_wh } else { wanted_wh };
            let others: Vec<Node> = self.nodes.iter().copied().filter(|&to| to != from).collect();
            let field = problem
                .search
                .run(Query { ceiling, ..query(Objective::Energy, others.clone()) }, problem.budget)?;
            problem.rounding = problem.rounding.max(field.rounding());
            let ends = others.iter().flat_map(|&to| poses(mesh, to)).map(|to| (to, [field.least_at(to); 2]));
            let ends: Vec<_> = ends.filter(|(_, [least_wh, _])| *least_wh <= ceiling).collect();
            self.bytes += size_of_val(&ends[..]);
            let is_priced = problem.objective == Objective::Energy;
            self.surveys.insert(from, Survey { ends, ceiling_wh: ceiling, is_priced });
        }
        let survey = self.surveys.get_mut(&from).expect("it was just put there");
        if self.is_priced && !survey.is_priced {
            let goals = survey.ends.iter().map(|(to, _)| to.node).collect();
            let field = problem.search.run(query(problem.objective, goals), problem.budget)?;
            problem.rounding = problem.rounding.max(field.rounding());
            survey.ends.iter_mut().for_each(|(to, [_, cost])| *cost = field.least_at(*to));
            survey.is_priced = true;
        }
        Ok(())
    }

    /// Brings the legs from a pose up to the survey of its site.
    fn spread(&mut self, problem: &Problem, from: GridPose) {
        let Survey { ref ends, ceiling_wh, is_priced } = self.surveys[&from.node];
        let is_current = |fan: &Fan| fan.ceiling_wh >= ceiling_wh && fan.is_priced == is_priced;
        if self.legs.get(&from).is_some_and(is_current) {
            return;
        }
        let mut old = self.legs.remove(&from).map_or_else(Vec::new, |fan| fan.legs);
        self.bytes -= old.iter().map(LegBounds::bytes).sum::<usize>();
        old.retain(|leg| leg.is_realised);
        let legs = ends.iter().copied().chain(loops(problem, from)).map(|(to, [least_wh, cost])| {
            let known = old.iter().position(|leg| leg.end() == to).map(|place| old.swap_remove(place));
            let mut leg = known.unwrap_or_else(|| LegBounds::new([from, to], least_wh));
            if problem.objective != Objective::Energy {
                leg.set_least_cost(cost);
            }
            leg
        });
        let legs: Vec<LegBounds> = legs.collect();
        self.bytes += legs.iter().map(LegBounds::bytes).sum::<usize>();
        self.legs.insert(from, Fan { legs, ceiling_wh, is_priced });
    }
}

/// The poses in which a robot may come to a cell.
fn poses(mesh: &NavMesh, node: Node) -> Vec<GridPose> {
    if !mesh.needs_headings() {
        return vec![node.into()];
    }
    Direction::each(mesh.arrivals(node)).map(|way| GridPose { node, way: Some(way) }).collect()
}

/// The poses in which a robot may come back to its own site, each with lower bounds on the energy and the cost.
/// A loop has two moves or more, and turns at least as far as a turn on the spot would.
fn loops(problem: &Problem, from: GridPose) -> Vec<(GridPose, [f64; 2])> {
    let (mesh, [east_m, north_m]) = (problem.mesh, problem.mesh.terrain().grid.size_bounds_m()[0]);
    let metrics =
        [Objective::Energy, problem.objective].map(|objective| Metric::new(mesh, objective.prices()));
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
    let (end, query) = (legs[place].end(), legs[place].query(problem, Objective::Energy.prices()));
    let field = problem.search.run(Query { ceiling: problem.allowance_wh(), ..query }, problem.budget)?;
    problem.rounding = problem.rounding.max(field.rounding());
    for leg in legs.iter_mut().filter(|leg| !leg.is_realised && leg.end().node == end.node) {
        leg.realise(&field, leg.end() == end, problem.mission.headings[0], problem.objective);
    }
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
            self.spread(problem, label.pose);
        }
        for leg in self.legs.get(&label.pose).iter().flat_map(|fan| &fan.legs) {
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
