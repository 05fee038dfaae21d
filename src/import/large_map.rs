//! A trip across a GeoTIFF that is too large to read whole. `docs/terrain.md` gives the method.

use std::path::{Path, PathBuf};

use super::{TerrainOptions, Window};
use crate::base::Budget;
use crate::terrain::{Block, GridCell};
use crate::{
    Agent, Cause, Cell, Error, ErrorKind, Moves, NavMesh, Position, Report, Resource, Result, Robot, Terrain,
    Trip,
};

/// The first window reaches past the trip's calls by this share of their span, which is about as far as A* goes.
const FIRST_SHARE: f64 = 0.35;
/// A side that a search came near moves out by this share of the window's longer side.
const GROWTH_SHARE: f64 = 0.3;
/// Moves so near a window's edge may differ from the whole map's, as the stairs of rounded heights are smoothed from
/// this far away.
const MARGIN_CELLS: u32 = 128;

/// A GeoTIFF that is read only as far as the searches of a trip go, so it may be far larger than memory.
///
/// ```no_run
/// use hillwise::{LargeMap, Moves, Robot, TerrainOptions, Trip};
///
/// let map = LargeMap::open(["province.tif"], &TerrainOptions::new())?;
/// let trip = Trip::new("lonlat:-113.1,37.2".parse::<hillwise::Position>()?, hillwise::Cell::new(21_400, 19_000));
/// let (mesh, report) = map.plan(&Robot::bundled("husky")?, Moves::Eight, &trip)?;
/// println!("{report}\nIt read {} × {} cells.", mesh.terrain().cols(), mesh.terrain().rows());
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LargeMap {
    paths: Vec<PathBuf>,
    options: TerrainOptions,
    /// One cell of the map, with its place and its projection.
    outline: Terrain,
    chargers: Vec<Position>,
}

impl LargeMap {
    /// `hillwise plan` reads a map of more cells than this as a large map, where it can.
    pub const LEAST_CELLS: u64 = 1 << 25;

    /// Reads the headers of a GeoTIFF, of the tiles of one grid, or of those that a terrain's TOML file names.
    ///
    /// # Errors
    /// As [`Terrain::open_tiles`]; if a file is no TIFF; or if the map has a window, is resampled, or has surfaces or
    /// layers, whose cheapest ground could lie anywhere.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>, options: &TerrainOptions) -> Result<Self> {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        if let Some(path) = paths.iter().find(|path| path.exists() && !path.is_file()) {
            return Err(Error::input("a large map is read many times, so it must be a file")
                .fix("Save it.")
                .in_file(path));
        }
        let outline = Terrain::open_tiles(&paths, &TerrainOptions { is_outline: true, ..options.clone() })?;
        Ok(Self { paths, options: options.clone(), outline, chargers: Vec::new() })
    }

    /// How many cells the whole map has.
    pub fn cells(&self) -> u64 {
        self.outline.grid.cut.source.map(u64::from).into_iter().product()
    }

    /// The files that it is read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.outline.files()
    }

    /// Adds a charger that takes no time.
    #[must_use]
    pub fn with_charger(mut self, position: Position) -> Self {
        self.chargers.push(position);
        self
    }

    /// Whether [`LargeMap::plan`] takes a trip: one by A* or Dijkstra, for a robot with no turning radius.
    pub fn takes(robot: &Robot, trip: &Trip) -> bool {
        trip.options.keeps_to_fence() && robot.turn_radius_m == 0.0
    }

    /// Plans a trip, with the answer that the whole map would give. Also returns the navmesh of the part that it read.
    /// If a limit comes before enough is read, a route has no proved gap, and a failure is undecided.
    ///
    /// # Errors
    /// As [`Agent::plan`] and [`Terrain::open`], or unless it [takes](LargeMap::takes) the trip.
    pub fn plan(&self, robot: &Robot, moves: Moves, trip: &Trip) -> Result<(NavMesh, Report)> {
        if !Self::takes(robot, trip) {
            return Err(Error::input(
                "a large map is searched only by astar or dijkstra, with no heuristic and no turning radius",
            )
            .fix("Take a part of it with ‹window›."));
        }
        let (mut budget, mut window) = (Budget::new(&trip.limits), self.first_window(trip)?);
        let (mut known, mut has_verdict) = (None::<(Block, Report)>, false);
        let (cause, (window, report)) = loop {
            let attempt = self.mesh(&window, robot, moves).and_then(|mut mesh| {
                let fence = mesh.fence(self.inner(&window, &mesh));
                let trip = trip.clone().limits(budget.limits_left());
                let report = Agent::new(&mesh).plan_inside(&trip, &fence, &mut has_verdict)?;
                Ok((mesh, report, fence.crossed()))
            });
            let ((mesh, report, crossed), before) = match (attempt, known) {
                (Err(error), Some(known)) if error.kind() == ErrorKind::TooLarge => {
                    break (Cause::MemoryLimit, known);
                }
                (attempt, known) => (attempt?, known),
            };
            let latest = match (report.stopped_by(), before) {
                (Some(cause), Some(before)) => break (cause, before),
                (None, _) if crossed.contains(&true) => (window.clone(), report),
                _ => return Ok((mesh, report)),
            };
            if let Err(cause) = budget.look() {
                break (cause, latest);
            }
            known = Some(latest);

            let by = (GROWTH_SHARE * window.cols.len().max(window.rows.len()) as f64) as u32;
            window = self.grown(&window, crossed.map(|is_crossed| if is_crossed { by } else { 0 }));
        };

        Ok((self.mesh(&window, robot, moves)?, report.in_a_part(cause, has_verdict)))
    }

    fn first_window(&self, trip: &Trip) -> Result<Block> {
        let sites: Vec<_> = trip.options.sites().map(|site| site.at).collect();
        let calls = trip.goals().map(|at| ("the goal", at)).chain(sites.iter().map(|at| ("a waypoint", at)));
        let mut calls = calls.chain(self.chargers.iter().map(|at| ("the charger", at)));
        let start = Block::of(self.locate("the start", &trip.start)?);
        let block = calls.try_fold(start, |all, (role, at)| {
            Ok::<_, Error>(all.join(&Block::of(self.locate(role, at)?)))
        })?;
        let span = (block.cols.len() as f64).hypot(block.rows.len() as f64);
        Ok(self.grown(&block, [(FIRST_SHARE * span) as u32 + 2 * self.margin_cells(); 4]))
    }

    /// A position's column and row in the whole map.
    fn locate(&self, role: &str, position: &Position) -> Result<GridCell> {
        let outside = match position {
            Position::Place(name) => self.outline.outside.places.get(name),
            _ => None,
        };
        let cut = &self.outline.grid.cut;
        let [col, row] = cut.in_source(self.outline.grid_point_anywhere(role, outside.unwrap_or(position))?);
        let [cols, rows] = cut.source;
        if !((0.0..=f64::from(cols)).contains(&col) && (0.0..=f64::from(rows)).contains(&row)) {
            return Err(Error::input(format!(
                "{role} at {position} is off the map, which runs from 0,0 to {},{}",
                cols - 1,
                rows - 1
            ))
            .fix("Give a position on it."));
        }
        Ok(GridCell::new((col as u32).min(cols - 1), (row as u32).min(rows - 1)))
    }

    /// By so many cells to the west, the east, the north and the south, as far as the map goes.
    fn grown(&self, Block { cols, rows }: &Block, [west, east, north, south]: [u32; 4]) -> Block {
        let [all_cols, all_rows] = self.outline.grid.cut.source;
        Block {
            cols: cols.start.saturating_sub(west)..cols.end.saturating_add(east).min(all_cols),
            rows: rows.start.saturating_sub(north)..rows.end.saturating_add(south).min(all_rows),
        }
    }

    fn margin_cells(&self) -> u32 {
        MARGIN_CELLS + self.outline.outside.blur_cells
    }

    /// The navmesh's cells that are far enough from each side at which the map goes on.
    fn inner(&self, window: &Block, mesh: &NavMesh) -> Block {
        let [cols, rows] = [(&window.cols, 0), (&window.rows, 1)].map(|(span, axis)| {
            let (margin, len) = (self.margin_cells() + mesh.reach()[axis], span.len() as u32);
            let is_last = span.end == self.outline.grid.cut.source[axis];
            (if span.start == 0 { 0 } else { margin })..if is_last { len } else { len.saturating_sub(margin) }
        });
        Block { cols, rows }
    }

    fn terrain(&self, Block { cols, rows }: &Block) -> Result<Terrain> {
        let window = Window::cells(Cell::new(cols.start, rows.start), Cell::new(cols.end - 1, rows.end - 1));

        let mut terrain = Terrain::open_tiles(&self.paths, &self.options.clone().window(window))?;
        terrain.warnings.retain(|warning| !terrain.outside.warnings.contains(warning));
        self.chargers.iter().try_fold(terrain, |terrain, position| {
            let cell = terrain.locate_named("the charger", position)?;
            terrain.with_resource(Resource::charger(cell, None))
        })
    }

    fn mesh(&self, window: &Block, robot: &Robot, moves: Moves) -> Result<NavMesh> {
        NavMesh::builder(&self.terrain(window)?, robot).moves(moves).build()
    }
}
