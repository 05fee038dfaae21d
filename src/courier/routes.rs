//! The route of each order by any algorithm, with the cell weights and with no contest.

use super::City;
use super::contest::DeliveryOrder;
use crate::base::parallel;
use crate::{Agent, Algorithm, Cell, Moves, NavMesh, Outcome, Result, Robot, Trip};

/// The routes that [`City::routes`] plans, and how.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Routing {
    algorithm: Algorithm,
    is_nearest: bool,
    robot: Option<Cell>,
}

impl Routing {
    /// Every order's route, by [`Algorithm::Auto`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how to search.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.algorithm = algorithm;
        self
    }

    /// Keeps only the order whose route costs least; of equals, the first.
    pub fn nearest(mut self) -> Self {
        self.is_nearest = true;
        self
    }

    /// Keeps only the order that costs least to get to from this cell, and the way there.
    pub fn nearest_to(mut self, robot: Cell) -> Self {
        self.robot = Some(robot);
        self.nearest()
    }
}

/// A route in four directions, for one order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OrderRoute {
    /// The order's place in the file, from 1.
    pub order: usize,
    /// Whether the algorithm found a route. If not, the rest is about the part that it found.
    pub outcome: Outcome,
    /// The cell where it should start.
    pub from: Cell,
    /// The cell where it should end.
    pub to: Cell,
    /// How many steps it takes.
    pub steps: usize,
    /// The route's cost by the cell weights.
    pub cost: f64,
    /// The route's first cell, each one at which it turns, and its last.
    pub corners: Vec<Cell>,
}

/// The routes of a city's orders.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Routes {
    /// In the order of the file, without the orders that are skipped.
    pub routes: Vec<OrderRoute>,
    /// With [`Routing::nearest_to`], the way to the order.
    pub approach: Option<OrderRoute>,
    /// How many orders the city has.
    pub orders: usize,
    /// What was doubtful or left out as the city was read, in sentences for the user.
    pub warnings: Vec<String>,
    /// The navmesh on which they were planned.
    pub mesh: NavMesh,
}

impl City {
    /// Plans orders' routes, and dispatches nothing.
    ///
    /// # Errors
    /// As [`Agent::plan`]: if the algorithm does not suit the weights, or they make a negative cycle.
    pub fn routes(&self, routing: &Routing) -> Result<Routes> {
        let mesh = NavMesh::builder(&self.terrain, &Robot::unlimited()).moves(Moves::Four).build()?;
        let numbered = (1..).zip(&self.contest.orders);
        let mut orders: Vec<(usize, &DeliveryOrder)> = numbered
            .filter(|(_, order)| {
                self.flaw(order).is_none() && mesh.is_passable(order.from) && mesh.is_passable(order.to)
            })
            .collect();
        let plan_all = |legs: Vec<(usize, Cell, Cell)>| -> Result<Vec<OrderRoute>> {
            // What is wrong for one is most often wrong for all.
            if let Some(&leg) = legs.first() {
                plan(&mut Agent::new(&mesh), leg, routing.algorithm)?;
            }
            let work = |agent: &mut Option<Agent>, index: usize| {
                plan(agent.get_or_insert_with(|| Agent::new(&mesh)), legs[index], routing.algorithm)
            };
            parallel::map(legs.len(), work).into_iter().collect()
        };
        let mut approach = None;
        if let Some(robot) = routing.robot {
            approach =
                cheapest(plan_all(orders.iter().map(|&(number, it)| (number, robot, it.from)).collect())?);
            orders.retain(|&(number, _)| approach.as_ref().is_some_and(|way| way.order == number));
        }
        let mut routes = plan_all(orders.iter().map(|&(number, it)| (number, it.from, it.to)).collect())?;
        if routing.is_nearest && approach.is_none() {
            routes = Vec::from_iter(cheapest(routes));
        }
        Ok(Routes {
            routes,
            approach,
            orders: self.contest.orders.len(),
            warnings: self.warnings().to_vec(),
            mesh,
        })
    }
}

fn cheapest(routes: Vec<OrderRoute>) -> Option<OrderRoute> {
    routes
        .into_iter()
        .filter(|route| route.outcome == Outcome::Reached)
        .min_by(|a, b| a.cost.total_cmp(&b.cost))
}

fn plan(
    agent: &mut Agent,
    (order, from, to): (usize, Cell, Cell),
    algorithm: Algorithm,
) -> Result<OrderRoute> {
    let report = agent.plan(&Trip::new(from, to).algorithm(algorithm))?;
    let (path, steps) = (&report.route.path, report.route.path.len() - 1);
    let is_corner = |&index: &usize| {
        index == 0 || index == steps || {
            let [a, b, c] = [index - 1, index, index + 1].map(|index| path[index].cell);
            a.col + c.col != 2 * b.col || a.row + c.row != 2 * b.row
        }
    };
    let corners = (0..=steps).filter(is_corner).map(|index| path[index].cell).collect();
    let cost = report.route.weighted_cost.unwrap_or(report.route.distance_m);
    Ok(OrderRoute { order, outcome: report.outcome, from, to, steps, cost, corners })
}
