//! A plain graph: named nodes, and edges with weights. It has no ground, and no robot.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use petgraph::graph::{DiGraph, NodeIndex};
use serde::{Deserialize, Serialize};

use crate::base::check_weight;
use crate::{Error, Result};

/// The ways in which the edges of a [`Network`] may be followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Edges {
    /// Both ways.
    #[default]
    Undirected,
    /// Only from the first node to the second.
    Directed,
}

/// A graph from an edge list. Clones share their data.
///
/// ```
/// use hillwise::{Edges, Network, Position, Trip};
///
/// let edges = [("dock", "yard", 2.0), ("dock", "ramp", 5.0), ("ramp", "yard", -4.0)];
/// let network = Network::from_edges(edges, Edges::Directed)?;
/// let report = network.plan(&Trip::new(Position::Place("dock".into()), Position::Place("yard".into())))?;
/// assert_eq!((report.nodes.join(" "), report.cost), ("dock ramp yard".into(), Some(1.0)));
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
pub struct Network(Arc<Parts>);

#[derive(Default, Serialize, Deserialize)]
struct Parts {
    graph: DiGraph<String, f64>,
    by_name: BTreeMap<String, NodeIndex>,
    edges: Edges,
    /// As they were given.
    list: Vec<(NodeIndex, NodeIndex, f64)>,
    is_uniform: bool,
    /// The first, in words, and its line.
    negative_edge: Option<(String, Option<usize>)>,
    /// The first and the last line that hold an edge.
    lines: Option<[usize; 2]>,
    file: Option<PathBuf>,
    warnings: Vec<String>,
}

/// A network whose edges are still being added.
#[derive(Default)]
pub(crate) struct NetworkBuilder(Parts);

impl NetworkBuilder {
    pub fn add(&mut self, [from, to]: [&str; 2], weight: f64, line: Option<usize>) -> Result<()> {
        check_weight(format_args!("{from} {to}"), weight)?;
        let Parts { graph, by_name, list, negative_edge, lines, .. } = &mut self.0;
        let ends = [from, to].map(|name| {
            let known = by_name.get(name).copied();
            known
                .unwrap_or_else(|| *by_name.entry(name.to_owned()).or_insert(graph.add_node(name.to_owned())))
        });
        list.push((ends[0], ends[1], weight));
        if weight < 0.0 && negative_edge.is_none() {
            *negative_edge = Some((format!("the edge from `{from}` to `{to}` weighs {weight}"), line));
        }
        *lines = line.map(|line| [lines.map_or(line, |[first, _]| first), line]);
        Ok(())
    }

    pub fn finish(self, edges: Edges, file: Option<PathBuf>, warnings: Vec<String>) -> Result<Network> {
        let mut parts = Parts { edges, file, warnings, ..self.0 };
        let Some(&(.., first)) = parts.list.first() else {
            return Err(
                Error::input("the edge list has no edges").fix("Write one a line, as `from to weight`.")
            );
        };
        parts.is_uniform =
            first >= 0.0 && parts.list.iter().all(|(.., weight)| weight.total_cmp(&first).is_eq());
        // petgraph gives a node's edges newest first, and searches should try them in the list's order.
        for &(from, to, weight) in parts.list.iter().rev() {
            parts.graph.add_edge(from, to, weight);
            if edges == Edges::Undirected && from != to {
                parts.graph.add_edge(to, from, weight);
            }
        }
        Ok(Network(Arc::new(parts)))
    }
}

impl Network {
    /// A network of edges, each with the names of its two nodes and its weight.
    ///
    /// # Errors
    /// If there is no edge, or a weight is not within ±10¹².
    pub fn from_edges<N: AsRef<str>>(
        list: impl IntoIterator<Item = (N, N, f64)>,
        edges: Edges,
    ) -> Result<Self> {
        let mut draft = NetworkBuilder::default();
        for (from, to, weight) in list {
            draft.add([from.as_ref(), to.as_ref()], weight, None)?;
        }
        draft.finish(edges, None, Vec::new())
    }

    /// The names of its nodes, in the order in which they first came up.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.graph.raw_nodes().iter().map(|node| node.weight.as_str())
    }

    /// The network's edges, as they were given.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = (&str, &str, f64)> {
        self.0.list.iter().map(|&(from, to, weight)| (self.name(from), self.name(to), weight))
    }

    /// Whether its edges go only one way.
    pub fn is_directed(&self) -> bool {
        self.0.edges == Edges::Directed
    }

    /// What was doubtful as it was read, in sentences for the user.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// The graph, which has an edge for each way in which one may be followed.
    pub(crate) fn graph(&self) -> &DiGraph<String, f64> {
        &self.0.graph
    }

    pub(crate) fn name(&self, node: NodeIndex) -> &str {
        &self.0.graph[node]
    }

    /// `role` says in errors what the node is for.
    pub(crate) fn node(&self, role: &str, name: &str) -> Result<NodeIndex> {
        let alike = || {
            let wanted = crate::base::names::folded(name);
            let mut alike = self
                .0
                .graph
                .node_indices()
                .filter(|&node| crate::base::names::folded(self.name(node)) == wanted);
            alike.next().filter(|_| alike.next().is_none())
        };
        self.0.by_name.get(name).copied().or_else(alike).ok_or_else(|| {
            let lines =
                self.0.lines.map_or_else(String::new, |[first, last]| format!(" in lines {first} to {last}"));
            let error = Error::input(format!("{role} is `{name}`, but no edge{lines} has that node"));
            self.place(error.suggest(name, self.nodes()), None)
        })
    }

    /// Whether all edges have one weight, which is not negative.
    pub(crate) fn is_uniform(&self) -> bool {
        self.0.is_uniform
    }

    /// A clause that names an edge of negative weight, and its line.
    pub(crate) fn negative_edge(&self) -> Option<(&str, Option<usize>)> {
        self.0.negative_edge.as_ref().map(|(edge, line)| (edge.as_str(), *line))
    }

    /// Names its file, and a line, in an error.
    pub(crate) fn place(&self, error: Error, line: Option<usize>) -> Error {
        self.0.file.iter().fold(line.into_iter().fold(error, Error::at_line), Error::in_file)
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network")
            .field("nodes", &self.nodes().len())
            .field("edges", &self.edges().len())
            .finish_non_exhaustive()
    }
}
