//! A route that someone else made, to be checked.

use std::path::PathBuf;
use std::sync::Arc;

use crate::model::{Heading, Headings};
use crate::terrain::Crs;
use crate::{Error, Mission, Position, Result, Work};

/// A polyline for [`Agent::check`](crate::Agent::check): straight segments between exact points.
///
/// If it lists no stops at resources, the check picks stops that let it finish, if any do.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Itinerary {
    pub(crate) points: Vec<Position>,
    /// What its map coordinates are in, if its file names that.
    pub(crate) crs: Option<Arc<Crs>>,
    /// Each with an index into `points`. Those at one point are in order.
    pub(crate) stops: Vec<(usize, Listed)>,
    /// What it must do.
    pub(crate) mission: Option<Mission>,
    /// How its trip ended, if its file says that it stops short of its goal.
    pub(crate) stops_short: Option<&'static str>,
    /// The robot's headings at its start and its end, where they are not free.
    pub(crate) headings_deg: [Option<f64>; 2],
    /// The file that it came from, and each point's line there.
    pub(crate) source: Option<(PathBuf, Vec<usize>)>,
}

/// A stop that a route lists.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Listed {
    /// With the most energy to take from the resource.
    Refill(f64),
    /// With its waypoint's name.
    Work(Work, Option<String>),
}

impl Itinerary {
    /// A route through these points. A cell stands for its centre.
    pub fn new(points: impl IntoIterator<Item = impl Into<Position>>) -> Self {
        Self { points: points.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Uses the resource at the point with this index, for all that it gives.
    pub fn stop(self, index: usize) -> Self {
        self.stop_for(index, f64::INFINITY)
    }

    /// Uses the resource at the point with this index, but leaves a charger once it has given `gained_wh`.
    pub fn stop_for(mut self, index: usize, gained_wh: f64) -> Self {
        self.stops.push((index, Listed::Refill(gained_wh)));
        self
    }

    /// Does work at the point with this index, after any stop that is already listed there.
    pub fn work(mut self, index: usize, work: Work) -> Self {
        self.stops.push((index, Listed::Work(work, None)));
        self
    }

    /// Holds the route to a mission: it must have the mission's ends, and pass its waypoints. Their work is done where
    /// the route lists work on the same cell, in place of that, and else at the first chance.
    pub fn mission(self, mission: Mission) -> Self {
        Self { mission: Some(mission), ..self }
    }

    /// Gives the robot a heading at the start, clockwise from the map's north, in place of any that the route's file has.
    /// A robot that can reverse starts backwards if the route leads away from that heading.
    pub fn from_heading_deg(mut self, heading_deg: f64) -> Self {
        self.headings_deg[0] = Some(heading_deg);
        self
    }

    /// Gives the robot a heading to end with, in place of any that the route's file has.
    pub fn to_heading_deg(mut self, heading_deg: f64) -> Self {
        self.headings_deg[1] = Some(heading_deg);
        self
    }

    pub(crate) fn headings(&self) -> Result<Headings> {
        let [from, to] = self.headings_deg;
        Ok([Heading::checked("from_heading_deg", from)?, Heading::checked("to_heading_deg", to)?])
    }

    /// Names the file in an error, and the line of the point that it is about.
    pub(crate) fn place(&self, error: Error) -> Error {
        let Some((file, lines)) = &self.source else { return error };
        error.at_line_of_item(lines).in_file(file)
    }
}

/// How the name of a failed trip's line starts. Its outcome follows, in brackets.
pub(crate) const PART: &str = "part of a route";

pub(crate) const TURNS_BACK: &str = "route that turns back";
