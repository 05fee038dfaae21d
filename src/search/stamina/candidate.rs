//! A route that a search proposes for a whole mission: its cells, its work and its stops.

use crate::NavMesh;
use crate::model::{Effort, Heading, Headings};
use crate::route::{Course, PlannedStop, PlannedWork};
use crate::terrain::Node;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Candidate {
    pub nodes: Vec<Node>,
    pub works: Vec<PlannedWork>,
    pub stops: Vec<PlannedStop>,
}

impl From<Vec<Node>> for Candidate {
    fn from(nodes: Vec<Node>) -> Self {
        Self { nodes, ..Self::default() }
    }
}

impl Candidate {
    pub fn last(&self) -> Node {
        self.nodes[self.nodes.len() - 1]
    }

    /// Uses the resource where it ends so far.
    pub fn stop(&mut self) {
        self.stops.push(PlannedStop::full(self.nodes.len() - 1 + self.works.len()));
    }

    pub fn course(&self, mesh: &NavMesh, headings: Headings) -> Course {
        Course::with_work(mesh, &self.nodes, headings, &self.works)
    }

    /// Each turn, with the index of its cell and the headings before it and after it. Work with a heading splits a
    /// turn in two.
    pub fn turns<'a>(
        &'a self,
        mesh: &'a NavMesh,
        headings: Headings,
    ) -> impl Iterator<Item = (usize, Heading, Heading)> + 'a {
        mesh.turns_on(&self.nodes, headings).enumerate().flat_map(|(index, (_, arrival, leaving))| {
            let here = self.works[self.works.partition_point(|it| it.index < index)..].iter();
            let worked = here.take_while(move |it| it.index == index).filter_map(|it| it.work.heading_deg);
            let headings = worked.map(|deg| Some(deg).into()).chain([leaving]);
            headings.scan(arrival, move |from, to| Some((index, std::mem::replace(from, to), to)))
        })
    }

    /// What all of its turns take with no payload, if they are allowed.
    pub fn turning(&self, mesh: &NavMesh, headings: Headings) -> Option<Effort> {
        self.turns(mesh, headings).try_fold(Effort::default(), |all, (index, from, to)| {
            Some(all + mesh.turn(self.nodes[index], from, to)?)
        })
    }
}
