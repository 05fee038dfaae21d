//! The small network between the cells that matter: the start, the mission's calls, and the resources.
//!
//! Seen through its legs' bounds it is a relaxation: if it has no route, or none below some cost, then
//! nor has the grid. Seen through its legs' real routes, whatever it finds can be driven.

use foldhash::{HashMap, HashMapExt};

use super::cost_to_go::{CostToGo, Detail};
use super::label::StaminaLabel;
use super::leg_bounds::LegBounds;
use super::pareto::{Hop, Link, LinkGraph};
use super::problem::{Candidate, Problem};
use crate::base::units::SLACK_WH;
use crate::model::EnergyProfile;
use crate::navmesh::Metric;
use crate::search::{Query, Target};
use crate::terrain::Node;
use crate::{Cause, Objective};

/// The ways between sites that a search sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum View {
    Bounds,
    Routes,
}

pub(super) struct Sites {
    view: View,
    nodes: Vec<Node>,
    /// The legs from each site that a search has left.
    legs: HashMap<Node, Fan>,
    cost_to_go: CostToGo,
    /// Whether searches want the cheapest route, and so need bounds on the legs' costs.
    is_priced: bool,
    bytes: usize,
}

struct Fan {
    legs: Vec<LegBounds>,
    /// No leg that takes up to this is missing.
    ceiling_wh: f64,
    is_priced: bool,
}

impl Sites {
    /// A network that is ready for finding any route.
    pub fn new(problem: &mut Problem) -> Result<Self, Cause> {
        let (mesh, terrain) = (problem.mesh, problem.mesh.terrain());
        let usable = terrain.resources().iter().filter(|resource| mesh.is_passable(resource.cell));
        let mut nodes: Vec<Node> = usable
            .map(|resource| terrain.grid.node(resource.cell))
            .chain(problem.mission.targets())
            .collect();
        nodes.sort_unstable();
        nodes.dedup();
        let cost_to_go =
            CostToGo::new(problem, &Metric::new(mesh, Objective::Energy.prices()), Detail::None)?;
        Ok(Self { view: View::Bounds, nodes, legs: HashMap::new(), cost_to_go, is_priced: false, bytes: 0 })
    }

    /// Readies it for finding the cheapest route.
    pub fn price(&mut self, problem: &mut Problem) -> Result<(), Cause> {
        let has_choices = problem.mission.has_choices() || !problem.mesh.terrain().resources().is_empty();
        let resources: Vec<Node> =
            self.nodes.iter().copied().filter(|&node| problem.resource(node).is_some()).collect();
        let detail = if has_choices { Detail::At(&resources) } else { Detail::None };
        self.cost_to_go =
            CostToGo::new(problem, &Metric::new(problem.mesh, problem.objective.prices()), detail)?;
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
            hops.windows(2).map(|pair| (pair[0].node, pair[1].node, pair[1].choice)).collect();
        // Splitting a piece renumbers only the later ones of its leg.
        pieces.sort_unstable_by(|a, b| b.cmp(a));
        pieces.dedup();
        let mut learnt = false;
        for (from, to, choice) in pieces {
            let legs = &mut self.legs.get_mut(&from).expect("the route left this site").legs;
            let leg = legs.iter_mut().find(|leg| leg.end() == to).expect("the route took this leg");
            self.bytes -= leg.bytes();
            let outcome =
                if self.is_priced { leg.refine(problem, choice as usize) } else { leg.realise(problem) };
            self.bytes += leg.bytes();
            learnt |= outcome?;
        }
        Ok(learnt)
    }

    /// The cells and stops of a route through the real ways.
    pub fn draft(&self, hops: &[Hop]) -> Candidate {
        let mut draft = Candidate::default();
        draft.extend(&[hops[0].node], hops[0].stops);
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
        self.legs[&pair[0].node]
            .legs
            .iter()
            .find(|leg| leg.end() == pair[1].node)
            .expect("the route took this leg")
    }

    /// Floods from a label's site for energy and for cost, when a search first needs each.
    fn survey(&mut self, problem: &mut Problem, label: &StaminaLabel) -> Result<(), Cause> {
        let (from, full_wh) = (label.state, problem.allowance_wh());
        let known_wh = self.legs.get(&from).map(|fan| fan.ceiling_wh);
        // A proof of failure often leaves a site just once, and far from full. Legs are priced only at full range.
        let wanted_wh = if self.is_priced {
            full_wh
        } else {
            full_wh.min(label.top_wh - problem.battery.reserve_wh + SLACK_WH)
        };
        if known_wh.is_none_or(|known_wh| known_wh < wanted_wh) {
            let ceiling = if known_wh.is_some() { full_wh } else { wanted_wh };
            let metric = Metric::new(problem.mesh, Objective::Energy.prices());
            let query = Query { ceiling, ..Query::new(&metric, from, Target::Until(self.nodes.clone())) };
            let field = problem.search.run(query, problem.budget)?;
            problem.rounding = problem.rounding.max(field.rounding());
            let in_range = self.nodes.iter().filter(|&&to| to != from && field.least(to) <= ceiling);
            let mut legs: Vec<LegBounds> =
                in_range.map(|&to| LegBounds::new([from, to], field.least(to))).collect();
            for old in self.legs.remove(&from).into_iter().flat_map(|fan| fan.legs) {
                self.bytes -= old.bytes();
                if let Some(leg) = legs.iter_mut().find(|leg| leg.end() == old.end()) {
                    leg.ways = old.ways;
                }
            }
            self.bytes += legs.iter().map(LegBounds::bytes).sum::<usize>();
            self.legs.insert(
                from,
                Fan { legs, ceiling_wh: ceiling, is_priced: problem.objective == Objective::Energy },
            );
        }
        let fan = self.legs.get_mut(&from).expect("it was just put there");
        if self.is_priced && !fan.is_priced {
            let aim = Target::Until(fan.legs.iter().map(LegBounds::end).collect());
            let field = problem.search.run(
                Query::new(&Metric::new(problem.mesh, problem.objective.prices()), from, aim),
                problem.budget,
            )?;
            problem.rounding = problem.rounding.max(field.rounding());
            fan.legs.iter_mut().for_each(|leg| leg.set_least_cost(field.least(leg.end())));
            fan.is_priced = true;
        }
        Ok(())
    }
}

impl LinkGraph for Sites {
    type State = Node;

    const PASSES_THROUGH: bool = false;

    fn links(
        &mut self,
        problem: &mut Problem,
        label: &StaminaLabel,
        links: &mut Vec<Link>,
    ) -> Result<(), Cause> {
        if self.view == View::Bounds {
            self.survey(problem, label)?;
        }
        for leg in self.legs.get(&label.state).iter().flat_map(|fan| &fan.legs) {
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
        self.cost_to_go.bound(label.state, label.progress)
    }

    fn bytes(&self) -> usize {
        self.bytes + self.cost_to_go.bytes
    }
}
