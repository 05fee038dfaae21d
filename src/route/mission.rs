//! A mission as its file has it: where it starts and ends, and the sites between.

use std::fmt;
use std::path::PathBuf;

use crate::io::document::quoted;
use crate::{Position, Result, Site, Terrain};

/// Waypoints with their work, and the trip through them. [`Mission::trip`] plans it, and
/// [`Itinerary::mission`](crate::Itinerary::mission) holds a given route to it. It prints as its TOML file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mission {
    /// The start. A table or GeoJSON has none.
    pub from: Option<Position>,
    /// The goal. With none, it is the last waypoint, unless the mission returns.
    pub to: Option<Position>,
    /// Whether it ends back at the start.
    pub returns: bool,
    /// Whether the waypoints may be visited in any order.
    pub any_order: bool,
    /// The waypoints.
    pub waypoints: Vec<Site>,
    /// The file that it came from, and the lines there of its start, its goal and each waypoint.
    pub(crate) source: Option<(PathBuf, Vec<usize>)>,
}

impl Mission {
    /// The goal, for a trip from `start`: that start itself for a round of waypoints.
    pub fn goal<'a>(&'a self, start: &'a Position) -> Option<&'a Position> {
        let last = self.waypoints.last().map(|site| if self.returns { start } else { &site.at });
        self.to.as_ref().or(last)
    }

    /// Tells, before any planning, whether all of its positions are on a terrain's ground.
    ///
    /// # Errors
    /// If one is not. The error has its line in the mission's file.
    pub fn check_on(&self, terrain: &Terrain) -> Result<()> {
        let ends = [("the start".to_owned(), self.from.as_ref()), ("the goal".to_owned(), self.to.as_ref())];
        let sites = self
            .waypoints
            .iter()
            .enumerate()
            .map(|(given, site)| (Site::called(given, site.name.as_ref()), Some(&site.at)));
        for (place, (role, at)) in ends.into_iter().chain(sites).enumerate() {
            at.map(|at| terrain.locate_as(&role, at)).transpose().map_err(|error| match &self.source {
                Some((file, lines)) if lines.get(place).is_some_and(|&line| line > 0) => {
                    error.at_line(lines[place]).in_file(file)
                }
                _ => error,
            })?;
        }
        Ok(())
    }
}

impl fmt::Display for Mission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (key, at) in [("from", &self.from), ("to", &self.to)] {
            at.iter().try_for_each(|at| writeln!(f, "{key} = {}", quoted(&at.to_string())))?;
        }
        writeln!(f, "return = {}\nany_order = {}", self.returns, self.any_order)?;
        let table = |site: &Site| site.settings().collect::<Vec<_>>().join("\n");
        self.waypoints.iter().try_for_each(|site| writeln!(f, "\n[[waypoints]]\n{}", table(site)))
    }
}
