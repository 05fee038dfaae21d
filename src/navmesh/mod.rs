//! A terrain and a robot as a directed 3D graph.
//!
//! It stores no edges: only a bit for each allowed move out of each cell. Costs are computed when asked.

mod build;
pub(crate) mod cones;
mod derived;
mod fence;
#[cfg(test)]
mod footprint_tests;
pub mod graph;
pub(crate) mod ground;
mod loads;
mod metric;
mod runs;
mod source;
#[cfg(test)]
mod tests;
mod turns;
mod update;
#[cfg(test)]
mod update_tests;

use std::any::Any;
use std::convert::Infallible;
use std::fmt;
use std::sync::{Arc, OnceLock, PoisonError};

use fearless_simd::Level;

use crate::model::effort::{Effort, StepMeasures};
use crate::model::{Direction, EnergyProfile, Rules};
use crate::robot::SurfaceModel;
use crate::terrain::{Block, Node};
use crate::{Cell, Moves, Result, Robot, Terrain};

pub(crate) use fence::Fence;
pub(crate) use loads::Loads;
pub(crate) use metric::Metric;
pub use metric::Objective;
pub(crate) use runs::Runs;
pub(crate) use update::Update;

/// A map is large if it has this many cells, and a tile of a search fits across it.
const LARGE: (u64, u32) = (128 * 128, 16);

/// The moves that one robot may make on one terrain.
///
/// It takes one byte a cell beside the terrain, or two if some ground is too steep to turn on freely. That doubles
/// with 16 moves, and it takes four more where cells are smaller than the robot's footprint. Clones share their data: build one,
/// and give each thread an [`Agent`](crate::Agent) on it. It is also a petgraph graph: see [`graph`].
#[derive(Clone)]
pub struct NavMesh(Arc<Mesh>);

#[derive(Clone)]
pub(crate) struct Mesh {
    pub(crate) rules: Rules,
    moves: Moves,
    /// Planes of bits for moves 0 to 7, and 8 to 15; the second is empty unless there are 16 moves.
    pub(crate) exits: Arc<[Vec<u8>; 2]>,
    /// Planes of bits for moves into a cell, by the direction that they come from. Few searches need them.
    entries: Arc<OnceLock<[Vec<u8>; 2]>>,
    /// Planes of the bits that [`cones`] describes.
    barred: Arc<[Vec<u8>; 2]>,
    offsets: [i32; 16],
    runs: Runs,
    level: Level,
    is_large: bool,
    fence: Option<Arc<Fence>>,
    derived: derived::Derived,
    warnings: Vec<String>,
}

/// Settings for a [`NavMesh`].
#[derive(Clone, Debug)]
#[must_use]
pub struct NavMeshBuilder {
    terrain: Terrain,
    robot: Robot,
    moves: Moves,
    level: Level,
    is_large: bool,
    fence: Option<Arc<Fence>>,
}

impl NavMeshBuilder {
    /// Sets which moves routes are made of; by default, eight.
    pub fn moves(mut self, moves: Moves) -> Self {
        self.moves = moves;
        self
    }

    /// Uses only the instructions that every processor of this kind has, in the build and in searches.
    #[cfg(test)]
    pub(crate) fn baseline(self) -> Self {
        self.level(Level::baseline())
    }

    #[cfg(test)]
    pub(crate) fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Has it searched as a large map would be.
    #[cfg(test)]
    pub(crate) fn large(self, is_large: bool) -> Self {
        Self { is_large, ..self }
    }

    /// Decides every move. With the `parallel` feature it uses the current rayon thread pool.
    ///
    /// # Errors
    /// If the terrain has a surface that the robot's profile does not name; if the map's files leave its scale in
    /// doubt; or if its cells are much smaller than a robot whose profile does not give its size.
    pub fn build(self) -> Result<NavMesh> {
        NavMesh::check(&self.terrain, &self.robot)?;
        let warnings = NavMesh::warnings_for(&self.terrain, &self.robot);
        let mut mesh = Self { terrain: NavMesh::ground_for(&self.terrain, &self.robot)?, ..self }.decide()?;
        mesh.keep_source_limits(&Block::whole(mesh.rules.terrain.cols(), mesh.rules.terrain.rows()));
        Ok(NavMesh(Arc::new(Mesh { warnings, ..mesh })))
    }

    /// Decides every move on the terrain as it stands.
    fn decide(self) -> Result<Mesh> {
        let Self { terrain, robot, moves, level, is_large, fence } = self;
        let (rules, grid) = (Rules::new(&terrain, &robot)?, &terrain.grid);
        let knights =
            if moves == Moves::Sixteen { build::exits(&rules, moves, 1, level)? } else { Vec::new() };
        let shifts: [[i32; 2]; 16] = std::array::from_fn(|index| Direction(index as u8).shift());
        let exits = build::exits(&rules, moves, 0, level)?;
        Ok(Mesh {
            warnings: Vec::new(),
            barred: Arc::new(cones::barred(&rules, moves, &exits, level)?),
            exits: Arc::new([exits, knights]),
            entries: Arc::default(),
            offsets: shifts.map(|[cols, rows]| grid.offset(cols, rows)),
            runs: Runs::new(grid),
            derived: derived::Derived::default(),
            rules,
            moves,
            level,
            is_large,
            fence,
        })
    }
}

impl NavMesh {
    /// Starts a navmesh for a robot on a terrain.
    pub fn builder(terrain: &Terrain, robot: &Robot) -> NavMeshBuilder {
        NavMeshBuilder {
            terrain: terrain.clone(),
            robot: robot.clone(),
            moves: Moves::default(),
            level: Level::new(),
            is_large: u64::from(terrain.cols()) * u64::from(terrain.rows()) >= LARGE.0
                && terrain.cols().min(terrain.rows()) >= LARGE.1,
            fence: None,
        }
    }

    /// Starts a navmesh like this one for another robot.
    pub(crate) fn builder_for(&self, robot: &Robot) -> NavMeshBuilder {
        let Mesh { moves, level, is_large, ref fence, .. } = *self.0;
        NavMeshBuilder {
            terrain: self.terrain().clone(),
            robot: robot.clone(),
            moves,
            level,
            is_large,
            fence: fence.clone(),
        }
    }

    /// The terrain that it was built on, as its robot meets it: stairs that only rounding made are smoothed, and a
    /// cell that an impassable surface enters has that surface.
    pub fn terrain(&self) -> &Terrain {
        &self.0.rules.terrain
    }

    /// The robot that it was built for.
    pub fn robot(&self) -> &Robot {
        &self.0.rules.robot
    }

    /// The gravity that energy is worked out with: the terrain's if it states one or is of a known body, or else
    /// the profile's, or else the Earth's.
    pub fn gravity_mps2(&self) -> f64 {
        self.0.rules.gravity_mps2
    }

    /// The moves that it has.
    pub fn moves(&self) -> Moves {
        self.0.moves
    }

    /// Whether the robot may stand on a cell: it is ground, of a usable surface, with room for the radius.
    pub fn is_passable(&self, cell: Cell) -> bool {
        let grid = &self.terrain().grid;
        grid.contains(cell) && self.rules().obstacle(grid.node(cell)).is_none()
    }

    /// What was assumed about the terrain for this robot, in sentences for the user.
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings.clone()
    }

    /// The terrain's warnings and then the navmesh's own, as results carry them.
    pub(crate) fn all_warnings(&self) -> Vec<String> {
        [self.terrain().warnings(), &self.warnings()].concat()
    }

    /// Whether it is a clone of another, with no update since. What was worked out from one then holds for both.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// Whether it is searched by tiles.
    pub(crate) fn is_large(&self) -> bool {
        self.0.is_large
    }

    pub(crate) fn level(&self) -> Level {
        self.0.level
    }

    pub(crate) fn surface_model(&self, node: Node) -> &SurfaceModel {
        self.0.rules.surface_model(node)
    }

    /// Whether ground is too steep to take head on.
    ///
    /// A central difference halves a cliff, so the rise to each side neighbour counts too.
    pub(crate) fn is_steep(&self, node: Node) -> bool {
        use crate::terrain::Ground;
        let (grid, heights) = (&self.terrain().grid, self.rules().heights());
        let [east, north] = heights.gradient(grid, node);
        let limit = self.surface_model(node).incline.tangents[0];
        let cliff = |(cols, rows, axis): (i32, i32, usize)| {
            let rise_m = heights.offset_m(node.offset(grid.offset(cols, rows))) - heights.offset_m(node);
            rise_m > limit * grid.size_of_m(node)[axis]
        };
        east * east + north * north > limit * limit
            || self.rules().ledges.as_ref().is_some_and(|ledges| ledges[node.index()])
            || [(1, 0, 0), (-1, 0, 0), (0, 1, 1), (0, -1, 1)].into_iter().any(cliff)
    }

    pub(crate) fn exit_planes(&self) -> &[Vec<u8>; 2] {
        &self.0.exits
    }

    pub(crate) fn entry_planes(&self) -> &[Vec<u8>; 2] {
        self.0.entries.get_or_init(|| {
            let body = self.terrain().grid.body();
            let cells = body.start..self.terrain().grid.row(self.terrain().rows() - 1).end;
            let mut planes = self.0.exits.each_ref().map(|exits| vec![0; exits.len()]);
            for direction in Direction::each(self.moves().bits()) {
                let (group, from, to) = (direction.index() / 8, direction.opposite().0 % 8, direction.0 % 8);
                let neighbours =
                    &self.0.exits[group][self.neighbour(Node(cells.start as u32), direction).index()..];
                for (entries, exits) in planes[group][cells.clone()].iter_mut().zip(neighbours) {
                    *entries |= (exits >> from & 1) << to;
                }
            }
            planes
        })
    }

    /// A bit for each allowed move out of a cell.
    #[inline]
    pub(crate) fn exits(&self, node: Node) -> u16 {
        bits(&self.0.exits, node)
    }

    /// A bit for each direction from which a move into a cell is allowed.
    #[inline]
    pub(crate) fn entries(&self, node: Node) -> u16 {
        if let Some(planes) = self.0.entries.get() {
            return bits(planes, node);
        }
        let enters = |way: &Direction| self.exits(self.neighbour(node, *way)) & way.opposite().bit() != 0;
        let is_on_map = self.terrain().grid.grid_cell_on_map(node).is_some();
        Direction::each(if is_on_map { self.moves().bits() } else { 0 })
            .filter(enters)
            .map(Direction::bit)
            .sum()
    }

    #[inline]
    pub(crate) fn neighbour(&self, node: Node, direction: Direction) -> Node {
        node.offset(self.0.offsets[direction.index()])
    }

    #[inline]
    pub(crate) fn runs(&self) -> &Runs {
        &self.0.runs
    }

    #[inline]
    pub(crate) fn run_m(&self, node: Node, direction: Direction) -> f64 {
        let [first_m, second_m] = self.0.runs.of_steps_m(node, direction);
        first_m + second_m
    }

    #[inline]
    pub(crate) fn rise_m(&self, from: Node, to: Node) -> f64 {
        let heights = self.0.rules.heights();
        heights.offset_m(to) - heights.offset_m(from)
    }

    /// The move between two cells that are one move apart.
    pub(crate) fn direction(&self, from: Node, to: Node) -> Direction {
        Direction::each(self.moves().bits())
            .find(|&way| self.neighbour(from, way) == to)
            .expect("they are one move apart")
    }

    /// What an allowed move takes.
    #[inline]
    pub(crate) fn effort(&self, node: Node, direction: Direction) -> Effort {
        let (first, second) = self.step_efforts(node, direction);
        second.map_or(first, |second| first + second)
    }

    /// What an allowed move does to stamina.
    #[inline]
    pub(crate) fn energy_profile(&self, node: Node, direction: Direction) -> EnergyProfile {
        let (first, second) = self.step_efforts(node, direction);
        EnergyProfile::of_move(first, second)
    }

    /// What the one or two steps of an allowed move take: a shortcut to the efforts of [`Rules::step`].
    #[inline]
    pub(crate) fn step_efforts(&self, node: Node, direction: Direction) -> (Effort, Option<Effort>) {
        let effort = |a: Node, b: Node, run_m: f64, rise_m: f64| {
            let step = StepMeasures::new(run_m, rise_m)
                .over(0.5, &self.rules().ground(a))
                .over(0.5, &self.rules().ground(b));
            self.robot().effort(self.gravity_mps2(), step)
        };
        let (end, [run_m, second_m]) =
            (self.neighbour(node, direction), self.0.runs.of_steps_m(node, direction));
        let rise_m = self.rise_m(node, end);
        if !direction.is_knight() {
            return (effort(node, end, run_m, rise_m), None);
        }
        let [near, far] = direction
            .knight_middles()
            .map(|[cols, rows]| node.offset(self.terrain().grid.offset(cols, rows)));
        let middle_m = 0.5 * (self.rise_m(node, near) + self.rise_m(node, far));
        (effort(node, near, run_m, middle_m), Some(effort(far, end, second_m, rise_m - middle_m)))
    }
}

#[inline]
fn bits([first, knights]: &[Vec<u8>; 2], node: Node) -> u16 {
    u16::from_le_bytes([first[node.index()], knights.get(node.index()).copied().unwrap_or(0)])
}

/// A navmesh is stored as its terrain, its robot and its moves, and is built again when it is read.
impl serde::Serialize for NavMesh {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.terrain(), self.robot(), self.moves(), &self.0.warnings).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for NavMesh {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (terrain, robot, moves, warnings) = serde::Deserialize::deserialize(deserializer)?;
        let mut mesh =
            Self::builder(&terrain, &robot).moves(moves).build().map_err(serde::de::Error::custom)?;
        Arc::make_mut(&mut mesh.0).warnings = warnings;
        Ok(mesh)
    }
}

impl fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavMesh")
            .field("terrain", self.terrain())
            .field("robot", &self.robot().name())
            .field("moves", &self.moves())
            .finish_non_exhaustive()
    }
}

impl NavMesh {
    /// The value of this type that `fits`, made first if there is none.
    pub(crate) fn derived<T: Any + Send + Sync, E>(
        &self,
        fits: impl Fn(&T) -> bool,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let mut kept = self.0.derived.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) =
            kept.iter().filter_map(|value| value.clone().downcast().ok()).find(|value| fits(value))
        {
            return Ok(value);
        }
        let value = Arc::new(make()?);
        kept.push(value.clone());
        Ok(value)
    }

    /// As `derived`, for a type that has one value, which cannot fail to be made.
    pub(crate) fn derived_surely<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let Ok(value) = self.derived(|_| true, || Ok::<_, Infallible>(make()));
        value
    }
}
