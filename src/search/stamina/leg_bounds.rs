//! What is known of the routes between two cells: some real ones, and bounds that cover all the others.
//!
//! A cheaper route may take more energy. Minimising `cost + price × energy` finds the routes on the
//! lower convex hull of that trade (Handler and Zang, 1980). Every route then lies, in both cost and
//! energy, at or above the corner of some piece between two neighbouring points of the hull.

use super::problem::Problem;
use crate::model::EnergyProfile;
use crate::model::effort::Effort;
use crate::navmesh::Metric;
use crate::search::{Query, Target};
use crate::terrain::Node;
use crate::{Cause, Objective};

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
    ends: [Node; 2],
    /// A sure lower bound on the energy of any route that the robot can drive from there.
    least_wh: f64,
    pieces: Vec<Piece>,
    /// The first, once there is one, takes the least energy.
    pub ways: Vec<KnownRoute>,
    /// The price of energy at which the piece refined last is level.
    pub price: f64,
}

impl LegBounds {
    pub fn new(ends: [Node; 2], least_wh: f64) -> Self {
        let point = Point { cost: least_wh, energy_wh: least_wh };
        Self {
            ends,
            least_wh,
            pieces: vec![Piece { lean: point, quick: point, stage: Stage::Rough }],
            ways: Vec::new(),
            price: 0.0,
        }
    }

    pub fn end(&self) -> Node {
        self.ends[1]
    }

    /// Gives the lower bound on its cost, for an objective other than energy, before any refinement.
    pub fn set_least_cost(&mut self, cost: f64) {
        self.pieces[0].quick.cost = cost;
    }

    /// The cost and energy of each piece's corner.
    pub fn corners(&self) -> impl Iterator<Item = (f64, f64)> {
        let energy_wh =
            |index: usize, piece: &Piece| if index == 0 { self.least_wh } else { piece.lean.energy_wh };
        self.pieces.iter().enumerate().map(move |(index, piece)| (piece.quick.cost, energy_wh(index, piece)))
    }

    /// Finds the route of least energy, unless it is known. Returns whether it is new.
    pub fn realise(&mut self, problem: &mut Problem) -> Result<bool, Cause> {
        if !self.ways.is_empty() {
            return Ok(false);
        }
        let ceiling = problem.allowance_wh();
        Ok(self.search(problem, Objective::Energy.prices(), ceiling)?.is_some())
    }

    /// Tightens one piece. Returns whether anything was learnt.
    pub fn refine(&mut self, problem: &mut Problem, index: usize) -> Result<bool, Cause> {
        let piece = self.pieces[index];
        let Piece { lean, quick, stage } = piece;
        let price = (lean.cost - quick.cost) / (quick.energy_wh - lean.energy_wh);
        let halves = |middle, stage| {
            vec![Piece { quick: middle, stage, ..piece }, Piece { lean: middle, stage, ..piece }]
        };
        let is_wide = lean.cost - quick.cost > FINEST * quick.cost;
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
                let prices = Effort { energy_wh: price, ..problem.objective.prices() };
                match self.search(problem, prices, f64::INFINITY)? {
                    Some(found) if level(found) >= level(lean) - problem.rounding * lean.cost => {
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
        self.realise(problem)?;
        let lean = self.ways.first().map(KnownRoute::point);
        let quick = if problem.objective == Objective::Energy {
            None
        } else {
            self.search(problem, problem.objective.prices(), f64::INFINITY)?
        };
        Ok(vec![match lean.zip(quick) {
            Some((lean, quick)) if lean.cost > quick.cost && lean.energy_wh < quick.energy_wh => {
                Piece { lean, quick, stage: Stage::Open }
            }
            _ => Piece { stage: Stage::Done, ..rough },
        }])
    }

    /// Finds and keeps the best route at some prices.
    fn search(
        &mut self,
        problem: &mut Problem,
        prices: Effort,
        ceiling: f64,
    ) -> Result<Option<Point>, Cause> {
        let ([from, to], mesh) = (self.ends, problem.mesh);
        let query = Query {
            ceiling,
            ..Query::new(&Metric::new(mesh, prices), from, Target::Towards { goal: to, weight: 1.0 })
        };
        let field = problem.search.run(query, problem.budget)?;
        problem.rounding = problem.rounding.max(field.rounding());
        let Some(nodes) = field.path(to) else { return Ok(None) };
        let (mut effort, mut profile) = (Effort::default(), EnergyProfile::default());
        for pair in nodes.windows(2) {
            let direction = mesh.direction(pair[0], pair[1]);
            (effort, profile) = (
                effort + mesh.effort(pair[0], direction),
                profile.then(mesh.energy_profile(pair[0], direction)),
            );
        }
        self.ways.push(KnownRoute { nodes, cost: problem.objective.prices().dot(effort), profile });
        Ok(self.ways.last().map(KnownRoute::point))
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
