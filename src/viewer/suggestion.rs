//! The trip with which the page opens a map.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Profile;
use super::answer::cell_keys;
use super::profiles::NONE;
use crate::fleet::Fleet;
use crate::{Algorithm, Cell, Mission, Position, Result, Site, Terrain};

#[derive(Default)]
pub(crate) struct Suggestion {
    pub robot: String,
    pub from: Option<Cell>,
    pub to: Option<Cell>,
    pub via: Vec<(Cell, Site)>,

    pub any_order: bool,
    pub returns: bool,
    pub algorithm: Algorithm,
    pub set: BTreeMap<String, f64>,
}

impl Suggestion {
    pub fn new(terrain: &Terrain, fleet: Option<&Fleet>, profiles: &[Profile]) -> Self {
        let suits = |profile: &Profile| {
            profile.id == "husky"
                && !terrain.is_symbolic()
                && terrain.surface_names().iter().all(|surface| profile.robot.suits(surface))
        };
        let robot = profiles.iter().find(|profile| profile.is_given || suits(profile));
        let place = |name: &str| terrain.places().find(|&(own, _)| own == name).map(|(_, cell)| cell);
        let nth = |index: usize| terrain.places().nth(index).map(|(_, cell)| cell);
        let of_fleet = || {
            let (_, [start, goal]) = fleet?.trips().next()?;
            terrain.locate(start).ok().zip(terrain.locate(goal).ok())
        };
        let (from, to) = (place("A").zip(place("B")))
            .or_else(|| place("start").zip(place("goal")))
            .or_else(|| nth(0).zip(nth(1)))
            .or_else(of_fleet)
            .unzip();
        Self { robot: robot.map_or(NONE, |profile| &profile.id).to_owned(), from, to, ..Self::default() }
    }

    /// Takes a mission's waypoints, and any ends that it has.
    pub fn take(&mut self, mission: Mission, terrain: &Terrain) -> Result<()> {
        mission.check_on(terrain)?;
        let last = mission.waypoints.last().filter(|_| !mission.returns).map(|site| &site.at);
        let cell = |at: Option<&Position>| at.map(|at| terrain.locate(at)).transpose();
        (self.from, self.to) =
            (cell(mission.from.as_ref())?.or(self.from), cell(mission.to.as_ref().or(last))?);
        (self.any_order, self.returns) = (mission.any_order, mission.returns);
        let placed = |site: Site| Ok((terrain.locate(&site.at)?, site));
        self.via = mission.waypoints.into_iter().map(placed).collect::<Result<_>>()?;
        Ok(())
    }

    pub fn to_json(&self) -> Value {
        let site = |(Cell { col, row }, Site { name, dwell_s, work_w, payload_kg, heading_deg, .. }): &_| {
            json!({
                "col": col, "row": row, "name": name,
                "dwell_s": dwell_s, "work_w": work_w, "payload_kg": payload_kg, "heading_deg": heading_deg,
            })
        };
        json!({
            "robot": self.robot,
            "from": self.from.map(cell_keys),
            "to": self.to.map(cell_keys),
            "via": self.via.iter().map(site).collect::<Vec<_>>(),
            "any_order": self.any_order,
            "return": self.returns,
            "algorithm": self.algorithm.name(),
            "set": self.set,
        })
    }
}
