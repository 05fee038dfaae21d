//! Plans a trip on a plain graph.

use petgraph::graph::NodeIndex;

use super::{Outcome, Trip, choice, words};
use crate::base::Budget;
use crate::base::units::figure;
use crate::search::classic;
use crate::search::classic::{Cycle, Graph, Junctions, Tree};
use crate::{Algorithm, Cause, Error, Network, Position, Result};

/// The result of planning a trip on a [`Network`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NetworkReport {
    /// `Reached`, `Blocked` or `Undecided`.
    pub outcome: Outcome,
    /// The outcome in plain words.
    pub reason: String,
    /// False if it is undecided.
    pub proved: bool,
    /// The limit that left it undecided.
    pub cause: Option<Cause>,
    /// The algorithm that was used.
    pub algorithm: Algorithm,
    /// The node where the trip starts.
    pub start: String,
    /// The node that it was to reach; of several goals, the one that it made for.
    pub goal: String,
    /// The route, with both ends; empty if there is none.
    pub nodes: Vec<String>,
    /// The cost so far at each of those.
    pub costs: Vec<f64>,
    /// The sum of the route's weights.
    pub cost: Option<f64>,
    /// 0 if the route is proved to be the best.
    pub optimality_gap: Option<f64>,
    /// How many nodes the search took from its queue.
    pub expanded: u64,
    /// If the trip was [`watched`](Trip::watched): the nodes that were expanded, in order, each once.
    pub explored: Vec<String>,
    /// The network's warnings.
    pub warnings: Vec<String>,
}

/// Why a route was not found.
enum Miss {
    Blocked([NodeIndex; 2]),
    Stopped(Cause),
    Unbounded(Cycle<NodeIndex>),
}

impl From<Cause> for Miss {
    fn from(cause: Cause) -> Self {
        Self::Stopped(cause)
    }
}

struct Planner<'a> {
    network: &'a Network,
    algorithm: Algorithm,
    tree: Tree,
    junctions: Option<Junctions>,
    budget: Budget,
}

impl Network {
    /// Plans a trip whose positions name nodes, as [`Position::Place`]. With no positions to estimate by,
    /// A* is Dijkstra.
    ///
    /// # Errors
    /// If a node is unknown, the trip's settings need a grid, its algorithm cannot take negative weights, or
    /// a cycle of negative cost leaves no route the best.
    pub fn plan(&self, trip: &Trip) -> Result<NetworkReport> {
        trip.options.check()?;
        let node = |role: &str, position: &Position| self.node(role, &position.to_string());
        let start = node("the start", &trip.start)?;
        let waypoints =
            trip.options.sites().map(|site| node("a waypoint", &site.at)).collect::<Result<Vec<_>>>()?;
        let goals = trip.goals().map(|at| node("the goal", at)).collect::<Result<Vec<_>>>()?;
        let (algorithm, mut budget) = (choice::on_network(self, &trip.options)?, Budget::new(&trip.limits));
        if trip.is_watched {
            budget.watch();
        }
        let mut planner =
            Planner { network: self, algorithm, tree: Tree::default(), junctions: None, budget };
        let home = (trip.options.returns).then_some(start);
        let found = planner.mission(start, &waypoints, &goals, home);

        let name = |node| self.name(node).to_owned();
        let failed = NetworkReport {
            outcome: Outcome::Blocked,
            reason: String::new(),
            proved: true,
            cause: None,
            algorithm,
            start: name(start),
            goal: name(goals[0]),
            nodes: Vec::new(),
            costs: Vec::new(),
            cost: None,
            optimality_gap: None,
            warnings: self.warnings().to_vec(),
            expanded: planner.budget.expanded,
            explored: planner.budget.watched().into_iter().map(|index| name(index.into())).collect(),
        };
        Ok(match found {
            Ok((goal, nodes)) => {
                let costs = planner.costs(&nodes);
                let (cost, edges) = (costs[costs.len() - 1], nodes.len() - 1);
                let is_best = match algorithm {
                    Algorithm::DepthFirst => false,
                    Algorithm::BreadthFirst => self.is_uniform(),
                    _ => true,
                };
                let feat = if home.is_some() { "Got back to" } else { "Reached" };
                let (end, plural) = (self.name(nodes[edges]), if edges == 1 { "" } else { "s" });
                NetworkReport {
                    outcome: Outcome::Reached,
                    reason: format!("{feat} {end} by {edges} edge{plural}, at a cost of {}.", figure(cost)),
                    goal: name(goal),
                    nodes: nodes.into_iter().map(name).collect(),
                    costs,
                    cost: Some(cost),
                    optimality_gap: is_best.then_some(0.0),
                    ..failed
                }
            }
            Err(Miss::Blocked([from, to])) => NetworkReport {
                reason: format!("No route: no edges lead from {} to {}.", self.name(from), self.name(to)),
                ..failed
            },
            Err(Miss::Stopped(cause)) => NetworkReport {
                outcome: Outcome::Undecided,
                reason: words::undecided(cause),
                proved: false,
                cause: Some(cause),
                ..failed
            },
            Err(Miss::Unbounded(cycle)) => return Err(self.unbounded(&cycle)),
        })
    }

    fn unbounded(&self, cycle: &Cycle<NodeIndex>) -> Error {
        let error = choice::unbounded(cycle, |&node| self.name(node).to_owned()).fix(if self.is_directed() {
            "Raise a weight on the cycle."
        } else {
            "An edge that goes both ways is a cycle by itself. If edges go one way, give ‹directed = true›."
        });
        self.place(error, None)
    }
}

impl Planner<'_> {
    /// The cheapest goal, and the whole route by it.
    fn mission(
        &mut self,
        start: NodeIndex,
        waypoints: &[NodeIndex],
        goals: &[NodeIndex],
        home: Option<NodeIndex>,
    ) -> Result<(NodeIndex, Vec<NodeIndex>), Miss> {
        let head = self.through(vec![start], waypoints.iter().copied())?;
        let (mut routes, mut blocked) = (Vec::new(), None);
        for &goal in goals {
            match self.through(head.clone(), [goal].into_iter().chain(home)) {
                Ok(nodes) => routes.push((self.costs(&nodes)[nodes.len() - 1], goal, nodes)),
                Err(miss @ Miss::Blocked(_)) => blocked = blocked.or(Some(miss)),
                Err(miss) => return Err(miss),
            }
        }
        let best = routes.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, goal, nodes)| (goal, nodes)).ok_or_else(|| blocked.expect("a trip has a goal"))
    }

    /// Takes a route on to each of some nodes in turn.
    fn through(
        &mut self,
        mut nodes: Vec<NodeIndex>,
        calls: impl Iterator<Item = NodeIndex>,
    ) -> Result<Vec<NodeIndex>, Miss> {
        for call in calls {
            let ends = [nodes[nodes.len() - 1], call];
            nodes.extend(&self.leg(ends)?.ok_or(Miss::Blocked(ends))?[1..]);
        }
        Ok(nodes)
    }

    fn leg(&mut self, ends @ [start, goal]: [NodeIndex; 2]) -> Result<Option<Vec<NodeIndex>>, Miss> {
        let Self { network, algorithm, tree, junctions, budget } = self;
        let graph = network.graph();
        budget.look()?;
        match algorithm {
            Algorithm::BreadthFirst => classic::breadth_first(tree, graph, start, Some(goal), budget)?,
            Algorithm::DepthFirst => classic::depth_first(tree, graph, ends, budget)?,
            Algorithm::BellmanFord => classic::bellman_ford(tree, graph, ends, budget)?
                .map_or(Ok(()), |cycle| Err(Miss::Unbounded(cycle)))?,
            Algorithm::Junction => {
                let known = junctions.take().map_or_else(|| Junctions::new(graph, budget), Ok)?;
                return Ok(junctions.insert(known).route(tree, graph, ends, |_| 0.0, budget)?);
            }
            _ => classic::best_first_to(tree, graph, ends, |_| 0.0, budget)?,
        }
        Ok(tree.path(graph, goal))
    }

    /// The cost so far at each node of a route.
    fn costs(&self, nodes: &[NodeIndex]) -> Vec<f64> {
        let weights = nodes.windows(2).map(|pair| self.network.graph().cost_between(pair[0], pair[1]));
        let sums = weights.scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        });
        [0.0].into_iter().chain(sums).collect()
    }
}
