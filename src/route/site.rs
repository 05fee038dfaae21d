//! A waypoint as a user gives it: where it is, what it is called, and the work to do there.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::io::document::{Document, Table, quoted};
use crate::{Position, Result, Work};

/// A waypoint, with a name and any [`Work`].
///
/// ```
/// use hillwise::{Cell, Site, Trip};
///
/// let well = Site::new(Cell::new(120, 85)).named("well").dwell_s(300.0).work_w(80.0).payload_kg(-5.0);
/// let trip = Trip::new(Cell::new(0, 0), Cell::new(0, 0)).visit(well);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Site {
    /// Where it is.
    pub at: Position,
    /// What results call it; by default, the place that `at` names.
    pub name: Option<String>,
    /// [`Work::dwell_s`].
    #[serde(default)]
    pub dwell_s: f64,
    /// [`Work::work_w`].
    #[serde(default)]
    pub work_w: f64,
    /// [`Work::payload_kg`].
    #[serde(default)]
    pub payload_kg: f64,
    /// [`Work::heading_deg`].
    pub heading_deg: Option<f64>,
}

impl Site {
    /// A waypoint with no work.
    pub fn new(at: impl Into<Position>) -> Self {
        Self::with_work(at.into(), None, Work::default())
    }

    /// Gives it a name.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets [`Work::dwell_s`].
    pub fn dwell_s(self, dwell_s: f64) -> Self {
        Self { dwell_s, ..self }
    }

    /// Sets [`Work::work_w`].
    pub fn work_w(self, work_w: f64) -> Self {
        Self { work_w, ..self }
    }

    /// Sets [`Work::payload_kg`].
    pub fn payload_kg(self, payload_kg: f64) -> Self {
        Self { payload_kg, ..self }
    }

    /// Sets [`Work::heading_deg`].
    pub fn heading_deg(self, heading_deg: f64) -> Self {
        Self { heading_deg: Some(heading_deg), ..self }
    }

    pub(crate) fn with_work(at: Position, name: Option<String>, work: Work) -> Self {
        let Work { dwell_s, work_w, payload_kg, heading_deg } = work;
        Self { at, name, dwell_s, work_w, payload_kg, heading_deg }
    }

    /// The work to do there; `None` if the robot need only pass.
    pub(crate) fn work(&self) -> Result<Option<Work>> {
        let work =
            Work::checked([Some(self.dwell_s), Some(self.work_w), Some(self.payload_kg), self.heading_deg])?;
        Ok((Work { work_w: 0.0, ..work } != Work::default()).then_some(work))
    }

    /// What to call the waypoint with this place as given, from 0.
    pub(crate) fn called(given: usize, name: Option<&String>) -> String {
        name.cloned().unwrap_or_else(|| format!("waypoint {}", given + 1))
    }

    /// Its own name, or else that of its place.
    pub(crate) fn known_as(&self) -> Option<String> {
        let place = if let Position::Place(name) = &self.at { Some(name) } else { None };
        self.name.as_ref().or(place).cloned()
    }

    /// Reads a position, or an inline table as a site prints.
    pub(crate) fn parse(text: &str, position: &dyn Fn(&str) -> Result<Position>) -> Result<Self> {
        if !text.trim_start().starts_with('{') {
            return position(text).map(Self::new);
        }
        let line = format!("waypoints = {}", text.trim());
        let read = Document::parse(&line).and_then(|document| {
            document.root().allow_only(&["waypoints"], &[])?;
            Self::from_table(&document.root().require("waypoints", "{}")?.table()?, position, &[])
        });
        read.map_err(crate::Error::unplaced)
    }

    /// `root_keys` are those of the file that the table is in.
    pub(crate) fn from_table(
        table: &Table,
        position: &dyn Fn(&str) -> Result<Position>,
        root_keys: &[&str],
    ) -> Result<Self> {
        table.allow_only(&[&["at", "name"], &Work::KEYS[..]].concat(), root_keys)?;
        let at = table.require("at", "\"120,85\"")?;
        let at = at.as_text().map_or_else(|| at.position(), position).map_err(|error| at.place(error))?;
        let name = table
            .get("name")
            .map(|name| name.text().map(str::to_owned))
            .transpose()?
            .filter(|name| !name.is_empty());
        let [dwell_s, work_w, payload_kg, heading_deg] =
            Work::KEYS.map(|key| table.get(key).map(|value| value.number()).transpose());
        let work = Work::checked([dwell_s?, work_w?, payload_kg?, heading_deg?]);
        Ok(Self::with_work(at, name, work.map_err(|error| table.place(error))?))
    }

    /// Each key that is not at its default, as TOML.
    pub(crate) fn settings(&self) -> impl Iterator<Item = String> + use<> {
        let Self { dwell_s, work_w, payload_kg, heading_deg, .. } = *self;
        let numbers = Work { dwell_s, work_w, payload_kg, heading_deg }.values().into_iter();
        let numbers = numbers.filter_map(|(key, value)| Some(format!("{key} = {}", value?)));
        let name = self.name.as_ref().map(|name| format!("name = {}", quoted(name)));
        [format!("at = {}", quoted(&self.at.to_string()))].into_iter().chain(name).chain(numbers)
    }
}

/// As an inline table of TOML.
impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{ {} }}", self.settings().collect::<Vec<_>>().join(", "))
    }
}
