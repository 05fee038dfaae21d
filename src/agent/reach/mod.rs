//! All the ground that a robot can get to, and from which it also gets home.

mod search;
mod sites;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::{Agent, Finish, words};
use crate::base::units::{SLACK_WH, area};
use crate::model::Heading;
use crate::search::stamina::flood::{StaminaFlood, UNREACHED};
use crate::terrain::Grid;
use crate::{Cause, Cell, Limits, Margin, Moves, Position, Result};
use search::ReachSearch;

/// The cells that a robot can get to from one start, using chargers and pickups, with its stamina at each.
///
/// If it is [proved](Reach::proved), it holds a cell just when a trip to it, with the same finish, is
/// possible. If not, every cell and every value is still that of a real route, but there may be better.
///
/// ```
/// use hillwise::{Agent, Cell, Finish, Limits, NavMesh, Robot, Terrain};
///
/// let plain = Terrain::from_fn(100, 1, [100.0, 100.0], |_| 0.0)?;
/// let robot = Robot::bundled("husky")?.to_builder().set("stamina.start_wh", 150.0).build()?;
/// let mut agent = Agent::new(&NavMesh::builder(&plain, &robot).build()?);
/// let one_way = agent.reach(Cell::new(0, 0), Finish::AtGoal, &Limits::new())?;
/// let and_back = agent.reach(Cell::new(0, 0), Finish::AtStart, &Limits::new())?;
/// assert!(and_back.proved() && and_back.reachable_cells() < one_way.reachable_cells());
/// assert_eq!(one_way.stamina_wh(Cell::new(0, 0)), Some(150.0));
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
pub struct Reach {
    /// The warnings of the terrain and of the navmesh.
    pub warnings: Vec<String>,
    pub(crate) grid: Grid,
    pub(crate) moves: Moves,
    margin: Margin,
    /// Why the robot cannot stand on the start.
    obstacle: Option<Cause>,
    limit: Option<Cause>,
    start: Cell,
    finish: Finish,
    cells: u64,
    area_m2: f64,
    /// Planes; the second is empty with no return.
    stamina_wh: Vec<f64>,
    spare_wh: Vec<f64>,
}

impl Agent {
    /// Finds all the ground that the robot can get to from `start`; with [`Finish::AtStart`], all from
    /// which it also gets home. That is none if it cannot stand on the start.
    ///
    /// Many pickups make the question NP-hard. At a limit, the answer is not [proved](Reach::proved).
    ///
    /// # Errors
    /// If the start is off the map or not on ground, the robot has a turning radius, or the answer does not fit in
    /// memory.
    pub fn reach(&mut self, start: impl Into<Position>, finish: Finish, limits: &Limits) -> Result<Reach> {
        self.reach_facing(start, None, finish, limits)
    }

    /// As [`Agent::reach`], for a robot that sets out with a heading, clockwise from the map's north.
    ///
    /// # Errors
    /// As [`Agent::reach`], or if the heading is out of range.
    pub fn reach_facing(
        &mut self,
        start: impl Into<Position>,
        heading_deg: Option<f64>,
        finish: Finish,
        limits: &Limits,
    ) -> Result<Reach> {
        let (mesh, grid) = (&self.mesh, &self.mesh.terrain().grid);
        mesh.robot().check_turns_on_spot("a map of the reach")?;
        let heading = Heading::checked("from_heading_deg", heading_deg)?;
        let start = mesh.terrain().locate_as("the start", &start.into())?;
        let obstacle = mesh.rules().obstacle(grid.node(start));
        let flows = [StaminaFlood::forwards, StaminaFlood::backwards]
            .map(|flow| flow(mesh, (grid.node(start), heading)));
        let mut survey = ReachSearch::new(&flows, finish)?;
        let limit = if obstacle.is_some() { None } else { survey.run(limits).err() };
        let [stamina_wh, spare_wh] = survey.into_planes();
        let (moves, margin) = (mesh.moves(), mesh.robot().margin());
        let reach = Reach {
            warnings: mesh.all_warnings(),
            grid: grid.clone(),
            moves,
            margin,
            obstacle,
            limit,
            start,
            finish,
            cells: 0,
            area_m2: 0.0,
            stamina_wh,
            spare_wh,
        };
        let cells = grid.cells().filter(|&cell| reach.contains(cell)).count() as u64;
        Ok(Reach { cells, area_m2: grid.area_m2(|cell| reach.contains(grid.cell(cell))), ..reach })
    }
}

impl Reach {
    /// Where the robot starts.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// Whether it must also get home.
    pub fn finish(&self) -> Finish {
        self.finish
    }

    /// What its routes keep in hand. With less, the robot may reach more.
    pub fn margin(&self) -> Margin {
        self.margin
    }

    /// Whether no cell is missing and no value is too low, among routes of the navmesh's moves.
    pub fn proved(&self) -> bool {
        self.limit.is_none()
    }

    /// The limit that came before a proof: [`Cause::TimeLimit`], [`Cause::MemoryLimit`] or [`Cause::Cancelled`].
    pub fn limit(&self) -> Option<Cause> {
        self.limit
    }

    /// How many cells it [contains](Reach::contains), the start included.
    pub fn reachable_cells(&self) -> u64 {
        self.cells
    }

    /// The horizontal area of those cells.
    pub fn area_m2(&self) -> f64 {
        self.area_m2
    }

    /// Whether the robot can get to a cell, and with [`Finish::AtStart`] home again.
    pub fn contains(&self, cell: Cell) -> bool {
        self.value_wh(cell).is_some()
    }

    /// The most stamina with which the robot can arrive at a cell, one way, whatever the finish.
    /// It is infinite for [`Robot::unlimited`](crate::Robot::unlimited).
    pub fn stamina_wh(&self, cell: Cell) -> Option<f64> {
        self.read(&self.stamina_wh, cell).filter(|&stamina_wh| stamina_wh > UNREACHED)
    }

    /// The most stamina that the robot can have at a cell beyond what getting home needs, the reserve
    /// and any margin included. A resource on the cell counts. `None` if it cannot get home, or no return was asked for.
    pub fn spare_wh(&self, cell: Cell) -> Option<f64> {
        self.read(&self.spare_wh, cell).filter(|&spare_wh| spare_wh >= -SLACK_WH).map(|wh| wh.max(0.0))
    }

    /// The value that goes with the finish.
    pub fn value_wh(&self, cell: Cell) -> Option<f64> {
        match self.finish {
            Finish::AtGoal => self.stamina_wh(cell),
            Finish::AtStart => self.spare_wh(cell),
        }
    }

    /// The answer in one sentence.
    pub(crate) fn reason(&self) -> String {
        let (start, area_m2) = (self.start, self.area_m2());
        if let Some(cause) = self.obstacle {
            return format!(
                "The robot reaches nothing: at the start, {start}, is {}.",
                words::obstacle(cause)
            );
        }
        let area = area(area_m2);
        let least = if self.proved() { "" } else { "at least " };
        let home = if self.finish == Finish::AtStart { " and get back" } else { "" };
        let margin = words::margin(self.margin, false);
        format!("From {start} the robot can reach {least}{area}{home}.{margin}")
    }

    fn read(&self, plane: &[f64], cell: Cell) -> Option<f64> {
        self.grid.contains(cell).then(|| plane.get(self.grid.node(cell).index()).copied())?
    }
}

impl std::fmt::Debug for Reach {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reach")
            .field("start", &self.start)
            .field("finish", &self.finish)
            .field("reachable_cells", &self.cells)
            .field("limit", &self.limit)
            .finish_non_exhaustive()
    }
}
