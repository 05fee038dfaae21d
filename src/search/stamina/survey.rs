//! What is known of the ways from each site to the others, whatever the heading at the first.

use foldhash::{HashMap, HashSet};

use super::estimates::Estimates;
use super::least_costs::Flood;
use super::problem::Problem;
use crate::model::{Direction, Effort, GridPose};
use crate::navmesh::Loads;
use crate::search::{Query, Target};
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// A flood from a site takes about as long as searches for so many of its legs.
const LEGS_A_FLOOD: usize = 4;

/// Where larger batteries may follow, a flood goes so much further.
const HEADROOM: f64 = 1.15;

pub(super) struct Surveys {
    /// The sites, in order.
    pub nodes: Vec<Node>,
    pub loads: Loads,
    /// No battery that it serves goes further than this between two stops.
    pub range_wh: f64,
    /// With these, a survey starts as an estimate, and only the legs that a best route would take are searched.
    pub estimates: Option<Estimates>,
    pub bytes: usize,
    by_site: HashMap<Node, Survey>,
    editions: u32,
}

pub(super) struct Survey {
    /// Each pose at another site, with lower bounds on the energy and on the cost of getting there, for both loads.
    pub ends: Vec<(GridPose, [[f64; 2]; 2])>,
    /// It differs after every change.
    pub edition: u32,
    /// No end that takes up to this is missing.
    ceiling_wh: f64,
    is_priced: bool,
    /// The sites whose bounds a search has made exact; `None` if a flood has done so for all.
    searched: Option<HashSet<Node>>,
}

impl Surveys {
    pub fn new(problem: &Problem) -> Self {
        let (mesh, terrain) = (problem.mesh, problem.mesh.terrain());
        let usable = terrain.resources().iter().filter(|it| problem.may_stop && mesh.is_passable(it.cell));
        let mut nodes: Vec<Node> = usable
            .map(|resource| terrain.grid.node(resource.cell))
            .chain(problem.mission.targets())
            .collect();
        nodes.sort_unstable();
        nodes.dedup();
        let (loads, range_wh) = (problem.loads(), problem.allowance_wh());
        Self { nodes, loads, range_wh, estimates: None, bytes: 0, by_site: HashMap::default(), editions: 0 }
    }

    /// The survey of a site from which the robot has so much to spend. It is made, and priced, when that is first needed.
    pub fn of(
        &mut self,
        problem: &mut Problem,
        from: Node,
        has_wh: f64,
        is_priced: bool,
    ) -> Result<&Survey, Cause> {
        let known_wh = self.by_site.get(&from).map(|survey| survey.ceiling_wh);
        // A proof of failure often leaves a site just once, and far from full. Legs are priced only at full range.
        // What is too far with one payload may not be with another, so then no flood has a ceiling.
        let wanted_wh = match (self.loads.vary(), is_priced) {
            (true, _) => f64::INFINITY,
            (false, true) => problem.allowance_wh(),
            (false, false) => problem.allowance_wh().min(has_wh),
        };
        if let Some(estimates) = self.estimates.as_ref().filter(|_| known_wh.is_none()) {
            let bounds =
                self.others(problem.mesh, from).map(|to| (to, [estimates.least_wh(from, to.node); 2]));
            self.keep(from, bounds.collect(), self.range_wh, problem.prices).searched =
                Some(HashSet::default());
        } else if known_wh.is_none_or(|known_wh| known_wh < wanted_wh) {
            let is_short = known_wh.is_none()
                && (wanted_wh.is_infinite() || wanted_wh < problem.allowance_wh() * (1.0 - 1e-9));
            self.flood(problem, from, if is_short { wanted_wh } else { self.ceiling_wh(problem) })?;
        }
        let survey = self.by_site.get_mut(&from).expect("it was just put there");
        if is_priced && !survey.is_priced {
            let ends: Vec<GridPose> = survey.ends.iter().map(|&(to, _)| to).collect();
            let costs = problem.least_costs(&self.loads, Flood::from(from, problem.prices), &ends)?;
            survey.ends.iter_mut().zip(costs).for_each(|((_, [_, cost]), least)| *cost = least);
            self.editions += 1;
            (survey.is_priced, survey.edition) = (true, self.editions);
        }
        Ok(survey)
    }

    /// Forgets all surveys, to make them again from better estimates.
    pub fn clear(&mut self) {
        self.by_site.clear();
        self.bytes = 0;
    }

    /// Makes exact the bounds of those legs that are only estimates, and says whether there were any.
    pub fn search(&mut self, problem: &mut Problem, legs: &[[Node; 2]]) -> Result<bool, Cause> {
        let tries = |[from, to]: &[Node; 2]| {
            self.by_site[from]
                .searched
                .as_ref()
                .filter(|done| from != to && !done.contains(to))
                .map(HashSet::len)
        };
        let (near, far): (Vec<_>, Vec<_>) = legs
            .iter()
            .filter_map(|leg| Some((*leg, tries(leg)?)))
            .partition(|&(_, tries)| tries < LEGS_A_FLOOD);
        let mesh = problem.mesh;
        let query = |&([from, goal], _): &([Node; 2], usize)| {
            let query =
                Flood { ceiling: self.range_wh, ..Flood::from(from, Effort::ENERGY) }.query(mesh, None);
            (mesh.clone(), Query { aim: Target::Towards { goal, weight: 1.0 }, ..query }.for_every_way())
        };
        let found = problem.search_each(near.iter().map(query), |index, field| {
            poses(mesh, near[index].0[1])
                .into_iter()
                .map(|to| (to, field.least_at(to)))
                .collect::<HashMap<_, _>>()
        })?;
        for (&([from, to], _), found) in near.iter().zip(found) {
            let survey = self.by_site.get_mut(&from).expect("the route left this site");
            for (end, bounds) in &mut survey.ends {
                *bounds = found.get(end).map_or(*bounds, |&least_wh| [[least_wh.max(bounds[0][0]); 2]; 2]);
            }
            survey.ends.retain(|(_, bounds)| bounds[0][0] <= survey.ceiling_wh);
            survey.searched.get_or_insert_default().insert(to);
            self.editions += 1;
            survey.edition = self.editions;
        }
        far.iter().try_for_each(|&([from, _], _)| self.flood(problem, from, self.ceiling_wh(problem)))?;
        Ok(near.len() + far.len() > 0)
    }

    /// How far a flood goes for a full battery.
    fn ceiling_wh(&self, problem: &Problem) -> f64 {
        self.range_wh.min(HEADROOM * problem.allowance_wh())
    }

    fn others(&self, mesh: &NavMesh, from: Node) -> impl Iterator<Item = GridPose> {
        self.nodes.iter().filter(move |&&to| to != from).flat_map(|&to| poses(mesh, to))
    }

    fn flood(&mut self, problem: &mut Problem, from: Node, ceiling: f64) -> Result<(), Cause> {
        let ends: Vec<GridPose> = self.others(problem.mesh, from).collect();
        let bounds = problem.least_costs(
            &self.loads,
            Flood { ceiling, ..Flood::from(from, Effort::ENERGY) },
            &ends,
        )?;
        self.keep(from, ends.into_iter().zip(bounds).collect(), ceiling, problem.prices);
        Ok(())
    }

    fn keep(
        &mut self,
        from: Node,
        bounds: Vec<(GridPose, [f64; 2])>,
        ceiling_wh: f64,
        prices: Effort,
    ) -> &mut Survey {
        let is_near = |(_, [least_wh, _]): &(_, [f64; 2])| least_wh.is_finite() && *least_wh <= ceiling_wh;
        let ends: Vec<_> =
            bounds.into_iter().filter(is_near).map(|(to, least_wh)| (to, [least_wh; 2])).collect();
        (self.bytes, self.editions) = (self.bytes + size_of_val(&ends[..]), self.editions + 1);
        let survey = Survey {
            ends,
            edition: self.editions,
            ceiling_wh,
            is_priced: prices == Effort::ENERGY,
            searched: None,
        };
        self.by_site.entry(from).insert_entry(survey).into_mut()
    }
}

/// The poses in which a robot may come to a cell.
pub(super) fn poses(mesh: &NavMesh, node: Node) -> Vec<GridPose> {
    if !mesh.needs_headings() {
        return vec![node.into()];
    }
    Direction::each(mesh.arrivals(node)).map(|way| GridPose::new(node, Some(way))).collect()
}
