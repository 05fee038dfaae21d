//! The trips of one edge list, each made when it is asked for.

use std::ops::Range;
use std::sync::Arc;

use petgraph::graph::NodeIndex;

use super::trips::{Choice, ROLES, no_trips, sentence};
use super::{End, Experiment, TripSource};
use crate::terrain::noise::random;
use crate::{Error, Moves, Network, Result};

pub(super) struct NodeTrips {
    pub network: Network,
    pub count: u64,
    kind: Kind,
}

enum Kind {
    /// The ends that are fixed, and a seed for the others.
    Drawn([Option<usize>; 2], u64),
    Listed(Arc<dyn TripSource>),
}

/// A trip on one edge list.
#[derive(Debug)]
pub(super) struct Named {
    /// A name that could not be read is empty.
    pub names: [String; 2],
    /// Why it is invalid.
    pub fault: Option<String>,
}

impl NodeTrips {
    /// The experiment's trips have been checked, and `index` is the edge list's place in it.
    pub fn new(experiment: &Experiment, network: &Network, index: usize) -> Result<Self> {
        check_needs_no_ground(experiment)?;
        let plan = &experiment.trips;
        let node = |end: usize| {
            let node = plan.fixed[end].as_ref().map(|at| network.node(ROLES[end], &at.to_string()));
            node.transpose().map(|node| node.map(NodeIndex::index))
        };
        let fixed = [node(0)?, node(1)?];
        let drawn = Kind::Drawn(fixed, random(experiment.seed, index as u64));
        let (count, kind) = match &plan.choice {
            Some(Choice::Listed(ends, _)) => (ends.count(), Kind::Listed(Arc::clone(ends))),
            Some(Choice::Random(_)) if network.nodes().len() < 2 => {
                return Err(
                    Error::input("there are not two different nodes to go between").fix("Add an edge.")
                );
            }
            Some(Choice::Random(count)) => (*count, drawn),
            None if !fixed.contains(&None) => (1, drawn),
            _ => {
                return Err(
                    no_trips().fix("Give ‹trips.pairs›, ‹trips.random›, or ‹trips.from› and ‹trips.to›.")
                );
            }
        };
        Ok(Self { network: network.clone(), count, kind })
    }

    pub fn get(&self, trips: Range<u64>) -> Result<Vec<Named>> {
        Ok(match &self.kind {
            &Kind::Drawn(fixed, seed) => trips.map(|trip| self.draw(fixed, random(seed, trip))).collect(),
            Kind::Listed(source) => source.ends(trips)?.iter().map(|ends| self.find(ends)).collect(),
        })
    }

    /// Evenly among the ordered pairs of different nodes.
    fn draw(&self, fixed: [Option<usize>; 2], seed: u64) -> Named {
        let nodes = self.network.nodes().len();
        let below = |limit: usize, draw| ((u128::from(random(seed, draw)) * limit as u128) >> 64) as usize;
        let other = |node: usize| (node + 1 + below(nodes - 1, 1)) % nodes;
        let from = fixed[0].unwrap_or_else(|| fixed[1].map_or_else(|| below(nodes, 0), other));
        let ends = [from, fixed[1].unwrap_or_else(|| other(from))];
        Named { names: ends.map(|node| self.network.name(NodeIndex::new(node)).to_owned()), fault: None }
    }

    fn find(&self, ends: &[End; 2]) -> Named {
        let [(from, start), (to, goal)] = [0, 1].map(|index| {
            let (name, line) = match &ends[index] {
                End::Text(text) => (text.0.clone(), Some(text.1)),
                End::Other(position) => (position.to_string(), None),
                End::Cell([col, row]) => (format!("{col},{row}"), None),
                End::Map([x, y]) => (format!("map:{x},{y}"), None),
                End::Unreadable(why) => return (String::new(), Some(sentence(why))),
            };
            let error = self.network.node(ROLES[index], &name).err().map(Error::unplaced);
            (name, error.map(|error| sentence(&line.into_iter().fold(error, Error::at_line).to_string())))
        });
        Named { names: [from, to], fault: start.or(goal) }
    }
}

fn check_needs_no_ground(experiment: &Experiment) -> Result<()> {
    let trips = &experiment.trips;
    let given = [
        (experiment.robots.iter().any(|(robot, _)| !robot.is_unlimited()), "the robots"),
        (experiment.moves != Moves::default(), "the moves"),
        (experiment.uncertainty.is_some(), "the uncertainty"),
        (experiment.driving.is_some(), "‹drive›"),
        (experiment.scale.settings().next().is_some(), "the options for a terrain"),
        (trips.span_m.is_some(), "the span"),
        (matches!(trips.choice, Some(Choice::Places(_))), "the places"),
        (trips.scenarios().is_some(), "the scenarios"),
    ];
    given.iter().find(|(is_given, _)| *is_given).map_or(Ok(()), |(_, what)| {
        Err(Error::input("an edge list has no ground").fix(format!("Leave out {what}.")))
    })
}
