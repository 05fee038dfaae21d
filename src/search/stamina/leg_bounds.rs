//! What is known of the routes between two cells: some real ones, and bounds that cover all the others.
//!
//! A cheaper route may take more energy. Minimising `cost + price × energy` finds the routes on the
//! lower convex hull of that trade (Handler and Zang, 1980). Every route then lies, in both cost and
//! energy, at or above the corner of some piece between two neighbouring points of the hull.

use super::problem::Problem;
use crate::model::effort::Effort;
use crate::model::{EnergyProfile, GridPose, Heading};
use crate::navmesh::Metric;
use crate::search::{Arrival, Field, Query, Target};
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// A piece whose ends differ in cost by less than this share is not split further.
const FINEST: f64 = 5e-4;

/// How often a straight piece is halved. Its halves add no real route, and their sums multiply labels.
const HALVINGS: u8 = 3;

/// A real route.
pub(super) struct KnownRoute {
    pub nodes: Vec<Node>,
    pub cost: f64,
    pub profile: EnergyProfile,
}

#[derive(Clone, Copy, Debug)]
struct Point {
    cost: f64,
    energy_wh: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// Only bounds from floods are known.
    Rough,
    /// A route may lie below the line between its ends.
    Open,
    /// None does, and it may be halved so many more times.
    Flat(u8),
    /// No more can be learnt.
    Done,
}

/// Covers the routes whose energy lies between its ends'. None costs less than `quick`.
#[derive(Clone, Copy, Debug)]
struct Piece {
    lean: Point,
    quick: Point,
    stage: Stage,
}

pub(super) struct LegBounds {
    /// For the robot with the payload that it has on this leg.
    pub mesh: NavMesh,
    start: (Node, Heading),
    end: GridPose,
    /// Whether a search from its own heading has settled its least energy.
    pub is_realised: bool,
    /// A sure lower bound on the energy of any route that the robot can drive from there.
    least_wh: f64,
    pieces: Vec<Piece>,
    /// The first, once there is one, takes the least energy.
    pub ways: Vec<KnownRoute>,
    /// The price of energy at which the piece refined last is level.
    pub price: f64,
}

impl LegBounds {
    pub fn new(mesh: &NavMesh, start: (Node, Heading), end: GridPose, least_wh: f64) -> Self {
        let point = Point { cost: least_wh, energy_wh: least_wh };
        Self {
            mesh: mesh.clone(),
            start,
            end,
            is_realised: false,
            least_wh,
            pieces: vec![Piece { lean: point, quick: point, stage: Stage::Rough }],
            ways: Vec::new(),
            price: 0.0,
        }
    }

    pub fn end(&self) -> GridPose {
        self.end
    }

    /// Gives the lower bound on its cost, where that is not its energy, before any refinement.
    pub fn set_least_cost(&mut self, cost: f64) {
        self.pieces[0].quick.cost = cost;
    }

    /// The cost and energy of each piece's corner.
    pub fn corners(&self) -> impl Iterator<Item = (f64, f64)> {
        let energy_wh =
            |index: usize, piece: &Piece| if index == 0 { self.least_wh } else { piece.lean.energy_wh };
        self.pieces.iter().enumerate().map(move |(index, piece)| (piece.quick.cost, energy_wh(index, piece)))
    }

    /// The search for the leg's best route at some prices.
    pub fn query(&self, prices: Effort) -> Query {
        let ((from, heading), to, mesh) = (self.start, self.end, &self.mesh);
        let query =
            Query::new(&Metric::new(mesh, prices), from, Target::Towards { goal: to.node, weight: 1.0 });
        let arrival = to.way.map_or(Arrival::Facing(Heading::Free), Arrival::By);
        query.headed(mesh, &[(heading, 0.0)], arrival)
    }

    /// Takes what a search for the least energy to the leg's cell shows: its route, or else a better bound.
    /// The search that `is_own` has settled this leg.
    pub fn realise(&mut self, field: &Field, is_own: bool, prices: Effort) {
        let end = self.end();
        self.is_realised = is_own || field.shifted_at(end).is_some_and(|cost| cost <= field.radius);
        // The bound from a flood with a lower ceiling may not hold once the leg is kept for any stamina.
        let least_wh = field.least_at(end);
        self.least_wh = if self.is_realised { least_wh } else { least_wh.max(self.least_wh) };
        if prices == Effort::ENERGY {
            self.pieces[0].quick.cost = self.least_wh;
        }
        if self.is_realised {
            self.keep(field, prices);
        }
    }

    /// Tightens one piece of a leg that is realised. Returns whether anything was learnt.
    pub fn refine(&mut self, problem: &mut Problem, index: usize) -> Result<bool, Cause> {
        let piece = self.pieces[index];
        let Piece { lean, quick, stage } = piece;
        let price = (lean.cost - quick.cost) / (quick.energy_wh - lean.energy_wh);
        let halves = |middle, stage| {
            vec![Piece { quick: middle, stage, ..piece }, Piece { lean: middle, stage, ..piece }]
        };
        let is_wide = lean.cost - quick.cost > FINEST * quick.cost.abs();
        let parts = match stage {
            Stage::Done => return Ok(false),
            Stage::Rough => self.extremes(problem, piece)?,
            Stage::Flat(left @ 1..) if is_wide => halves(
                Point {
                    cost: lean.cost.midpoint(quick.cost),
                    energy_wh: lean.energy_wh.midpoint(quick.energy_wh),
                },
                Stage::Flat(left - 1),
            ),
            Stage::Open if is_wide => {
                let level = |point: Point| point.cost + price * point.energy_wh;
                let prices = Effort { energy_wh: problem.prices.energy_wh + price, ..problem.prices };
                match self.search(problem, prices)? {
                    Some(found) if level(found) >= level(lean) - problem.rounding * lean.cost.abs() => {
                        vec![Piece { stage: Stage::Flat(HALVINGS), ..piece }]
                    }
                    Some(found) if lean.energy_wh < found.energy_wh && found.energy_wh < quick.energy_wh => {
                        halves(found, Stage::Open)
                    }
                    // The lean end is above the hull, because a full battery cannot drive the route below it.
                    _ => vec![Piece { stage: Stage::Done, ..piece }],
                }
            }
            Stage::Flat(_) | Stage::Open => vec![Piece { stage: Stage::Done, ..piece }],
        };
        if matches!(stage, Stage::Open | Stage::Flat(_)) {
            self.price = price;
        }
        self.pieces.splice(index..=index, parts);
        Ok(true)
    }

    /// The piece between the route of least energy and the cheapest.
    fn extremes(&mut self, problem: &mut Problem, rough: Piece) -> Result<Vec<Piece>, Cause> {
        let lean = self.ways.first().map(KnownRoute::point);
        let quick = match lean {
            Some(_) if problem.prices != Effort::ENERGY => self.search(problem, problem.prices)?,
            _ => None,
        };
        Ok(vec![match lean.zip(quick) {
            Some((lean, quick)) if lean.cost > quick.cost && lean.energy_wh < quick.energy_wh => {
                Piece { lean, quick, stage: Stage::Open }
            }
            _ => {
                let cost =
                    quick.map_or(rough.quick.cost, |quick| quick.cost - problem.rounding * quick.cost.abs());
                Piece { stage: Stage::Done, quick: Point { cost, ..rough.quick }, ..rough }
            }
        }])
    }

    /// Finds and keeps the best route at some prices.
    fn search(&mut self, problem: &mut Problem, prices: Effort) -> Result<Option<Point>, Cause> {
        let own = problem.prices;
        problem.search_on(&self.mesh.clone(), self.query(prices), |field| self.keep(field, own))
    }

    /// Keeps the route that a search found.
    fn keep(&mut self, field: &Field, prices: Effort) -> Option<Point> {
        let (mesh, nodes) = (&field.search.mesh, field.path_to(self.end())?);
        let (mut effort, mut profile) = (Effort::default(), EnergyProfile::default());
        for (node, from, to) in mesh.turns_on(&nodes, [self.start.1, Heading::Free]) {
            let Heading::Along(way) = to else { break };
            let turn = mesh.turn(node, from, to)?;
            effort = effort + turn + mesh.effort(node, way);
            profile = profile.then(mesh.energy_profile(node, way).after_turn(turn.energy_wh));
        }
        self.ways.push(KnownRoute { nodes, cost: prices.dot(effort), profile });
        self.ways.last().map(KnownRoute::point)
    }

    pub fn bytes(&self) -> usize {
        let ways: usize =
            self.ways.iter().map(|way| size_of::<KnownRoute>() + size_of_val(&way.nodes[..])).sum();
        size_of::<Self>() + size_of_val(&self.pieces[..]) + ways
    }
}

impl KnownRoute {
    fn point(&self) -> Point {
        Point { cost: self.cost, energy_wh: self.profile.energy_wh }
    }
}
