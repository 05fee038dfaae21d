//! Seeded fractal terrain: smooth lowlands and ridged highlands, with surfaces, resources and places.
//!
//! Each cell depends only on the settings and its own position, so neither the platform nor the number
//! of threads changes the result.

use serde::{Deserialize, Serialize};

use super::noise::{Noise, random};
use super::{Grid, Ground, Resource, Terrain};
use crate::base::parallel::for_each_chunk;
use crate::{Cell, Error, Result};

/// The height of one unit of noise as a share of the feature size: steep in places, drivable in most.
const STEEPNESS: f64 = 0.11;
/// Lakes fill this share of the relief.
const WATER_LEVEL: f64 = 0.14;
const MAX_RESOURCES: usize = 100_000;
const CHARGER_W: f64 = 500.0;
const PICKUP_WH: f64 = 60.0;

/// Each use of the seed has a stream of its own, so that one setting does not disturb another.
#[derive(Clone, Copy)]
enum Stream {
    Heights,
    Moisture,
    Resources,
}

#[derive(Clone, Copy)]
enum Cover {
    Water,
    Sand,
    Mud,
    Grass,
    Soil,
    Forest,
    Gravel,
    Rock,
    Snow,
}

const COVER_NAMES: [&str; 9] = ["water", "sand", "mud", "grass", "soil", "forest", "gravel", "rock", "snow"];

/// Makes fractal terrain from a seed, with the places `start` and `goal` near its north-west and
/// south-east corners. The same settings give the same terrain on every platform.
///
/// ```
/// let terrain = hillwise::Generator::new(200, 120).seed(7).relief_m(80.0).chargers(3).generate()?;
/// assert_eq!(terrain.height_range_m(), [0.0, 80.0]);
/// assert_eq!(terrain.resources().len(), 3);
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Generator {
    cols: u32,
    rows: u32,
    seed: u64,
    cell_size_m: f64,
    relief_m: Option<f64>,
    feature_size_m: Option<f64>,
    surfaces: bool,
    chargers: usize,
    pickups: usize,
}

impl Generator {
    /// Bare terrain of this many cells, most of which a robot that climbs 25° can cross.
    pub fn new(cols: u32, rows: u32) -> Self {
        Self {
            cols,
            rows,
            seed: 0,
            cell_size_m: 5.0,
            relief_m: None,
            feature_size_m: None,
            surfaces: false,
            chargers: 0,
            pickups: 0,
        }
    }

    /// Picks one of the possible terrains; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The side of a cell; 5 m by default.
    pub fn cell_size_m(self, cell_size_m: f64) -> Self {
        Self { cell_size_m, ..self }
    }

    /// The height of the highest ground; the lowest is at 0. By default it grows with the feature size,
    /// which keeps the slopes alike.
    pub fn relief_m(self, relief_m: f64) -> Self {
        Self { relief_m: Some(relief_m), ..self }
    }

    /// The width of the largest hills, at least two cells. By default it is a third of the map's longer
    /// side, kept from 16 to 256 cells.
    pub fn feature_size_m(self, feature_size_m: f64) -> Self {
        Self { feature_size_m: Some(feature_size_m), ..self }
    }

    /// Whether to add level lakes and ground cover, all of which the bundled robots know.
    pub fn surfaces(self, surfaces: bool) -> Self {
        Self { surfaces, ..self }
    }

    /// How many 500 W chargers to scatter on dry ground.
    pub fn chargers(self, chargers: usize) -> Self {
        Self { chargers, ..self }
    }

    /// How many 60 Wh pickups to scatter on dry ground.
    pub fn pickups(self, pickups: usize) -> Self {
        Self { pickups, ..self }
    }

    /// Makes the terrain, on all cores.
    ///
    /// # Errors
    /// If a setting is out of range, or the terrain would not fit in memory.
    pub fn generate(&self) -> Result<Terrain> {
        let grid = self.checked_grid()?;
        super::memory::check_fits(self.cols, self.rows)?;
        let mut terrain = self.ground(&grid)?;
        if self.surfaces {
            let cover = self.cover(&terrain)?;
            terrain = terrain.with_surfaces(&COVER_NAMES, |cell| cover[grid.node(cell).index()] as usize)?;
        }
        let (last_col, last_row) = (self.cols - 1, self.rows - 1);
        let start = site_near(&terrain, Cell::new);
        let goal = site_near(&terrain, |col, row| Cell::new(last_col - col, last_row - row));
        self.scatter(terrain.with_place("start", start)?.with_place("goal", goal)?, [start, goal])
    }

    /// Checks every setting, and makes nothing.
    pub(crate) fn checked_grid(&self) -> Result<Grid> {
        let grid = Grid::new(self.cols, self.rows, [self.cell_size_m; 2])?;
        self.check().map(|()| grid)
    }

    /// The generator's settings, as an experiment's file gives them.
    pub(crate) fn describe(&self) -> String {
        let Self { cols, rows, seed, cell_size_m, relief_m, feature_size_m, surfaces, chargers, pickups } =
            self;
        let given =
            |key, value: &Option<f64>| value.map_or_else(String::new, |value| format!(", {key} = {value}"));
        format!(
            "size = [{cols}, {rows}], seed = {seed}, cell_size_m = {cell_size_m}{}{}, surfaces = {surfaces}, \
             chargers = {chargers}, pickups = {pickups}",
            given("relief_m", relief_m),
            given("feature_size_m", feature_size_m)
        )
    }

    fn check(&self) -> Result<()> {
        if let Some(relief_m) = self.relief_m.filter(|relief_m| !(0.0..=1e6).contains(relief_m)) {
            return Err(Error::input(format!("the relief is {relief_m} m, but must be from 0 to 1000000"))
                .fix("Give the height of the highest ground above the lowest."));
        }
        if !(2.0..=1e6).contains(&self.feature_cells()) {
            let (size_m, cell_m) = (self.feature_size_m.unwrap_or_default(), self.cell_size_m);
            let cause =
                format!("the feature size is {size_m} m, but must be from 2 to 1000000 cells of {cell_m} m");
            return Err(Error::input(cause).fix("Give the width of the largest hills."));
        }
        if self.chargers.saturating_add(self.pickups) > MAX_RESOURCES {
            return Err(Error::input(format!(
                "the limit on chargers and pickups together is {MAX_RESOURCES}"
            ))
            .fix("Ask for fewer."));
        }
        Ok(())
    }

    fn feature_cells(&self) -> f64 {
        let default = (f64::from(self.cols.max(self.rows)) / 3.0).clamp(16.0, 256.0);
        self.feature_size_m.map_or(default, |size_m| size_m / self.cell_size_m)
    }

    /// Noise from the feature size down to about two cells. Not quite halving keeps the lattices apart.
    fn octaves(&self, stream: Stream) -> Vec<Noise> {
        let seed = random(self.seed, stream as u64);
        let wavelengths = std::iter::successors(Some(self.feature_cells()), |cells| Some(cells / 2.07));
        let octave = |(index, cells)| Noise::new(random(seed, index), cells);
        (0..).zip(wavelengths.take_while(|&cells| cells >= 2.0)).map(octave).collect()
    }

    fn ground(&self, grid: &Grid) -> Result<Terrain> {
        let octaves = self.octaves(Stream::Heights);
        let mut plane = grid.plane(f32::NAN)?;
        for_each_chunk(&mut plane[grid.body()], grid.stride, |(): &mut (), row, heights| {
            fill_row(&mut heights[..self.cols as usize], row, &octaves);
        });
        let (low, high) =
            plane.iter().fold((f32::MAX, f32::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let (low, high) = (f64::from(low), f64::from(high));
        let has_lakes = self.surfaces && self.cols.min(self.rows) >= 16;
        let floor = if has_lakes { low + WATER_LEVEL * (high - low) } else { low };
        let span = (high - floor).max(f64::MIN_POSITIVE);
        let relief_m = self.relief_m.unwrap_or(span * STEEPNESS * self.feature_cells() * self.cell_size_m);
        Terrain::from_fn(self.cols, self.rows, grid.cell_size_m, |cell| {
            (f64::from(plane[grid.node(cell).index()]) - floor).max(0.0) / span * relief_m
        })
    }

    fn cover(&self, terrain: &Terrain) -> Result<Vec<Cover>> {
        let (grid, heights) = (&terrain.grid, &terrain.heights);
        let (octaves, relief_m) = (self.octaves(Stream::Moisture), heights.range_m[1]);
        let has_lakes = self.cols.min(self.rows) >= 16;
        let mut cover = grid.plane(Cover::Grass)?;
        for_each_chunk(&mut cover[grid.body()], grid.stride, |moisture: &mut Vec<f32>, row, cover| {
            moisture.clear();
            moisture.resize(self.cols as usize, 0.0);
            for (octave, weight) in octaves.iter().zip([0.5, 0.6, 0.35, 0.2, 0.1]) {
                moisture.iter_mut().zip(octave.row(row)).for_each(|(sum, noise)| *sum += weight * noise);
            }
            for ((col, cover), &moisture) in (0..).zip(cover).zip(moisture.iter()) {
                let node = grid.node(Cell::new(col, row as u32));
                let level = if relief_m > 0.0 { heights.offset_m(node) / relief_m } else { 0.5 };
                let [east, north] = heights.gradient(grid, node);
                *cover = match level {
                    0.0 if has_lakes => Cover::Water,
                    _ => dry_cover(level, (east * east + north * north).sqrt(), moisture.into()),
                };
            }
        });
        Ok(cover)
    }

    fn scatter(&self, mut terrain: Terrain, ends: [Cell; 2]) -> Result<Terrain> {
        let wanted = self.chargers + self.pickups;
        let is_free = |terrain: &Terrain, cell| {
            is_dry(terrain, cell) && !ends.contains(&cell) && terrain.resource_index(cell).is_none()
        };
        let room = terrain.grid.cells().filter(|&cell| is_free(&terrain, cell)).take(wanted).count();
        if room < wanted {
            return Err(Error::input(format!(
                "{wanted} resources do not fit on {room} free cells of dry ground"
            ))
            .fix("Ask for fewer, or for a larger map."));
        }
        let (seed, mut draws) = (random(self.seed, Stream::Resources as u64), 0);
        while terrain.resources().len() < wanted {
            let bits = random(seed, draws);
            draws += 1;
            let cell = Cell::new(bits as u32 % self.cols, (bits >> 32) as u32 % self.rows);
            if is_free(&terrain, cell) {
                let resource = if terrain.resources().len() < self.chargers {
                    Resource::charger(cell, Some(CHARGER_W))
                } else {
                    Resource::pickup(cell, PICKUP_WH)
                };
                terrain = terrain.with_resource(resource)?;
            }
        }
        Ok(terrain)
    }
}

/// A multifractal (after Musgrave, "Texturing and Modeling"): detail counts for more on high ground.
fn fill_row(heights: &mut [f32], row: usize, octaves: &[Noise]) {
    heights.iter_mut().zip(octaves[0].row(row)).for_each(|(height, noise)| *height = noise);
    let mut amplitude = 1.0;
    for octave in &octaves[1..] {
        amplitude *= 0.47;
        for (height, noise) in heights.iter_mut().zip(octave.row(row)) {
            let highland = (0.5 + 0.7 * *height).clamp(0.0, 1.0);
            // Folding the noise at zero makes crests.
            let ridge = 0.45 - 1.5 * noise.abs();
            *height += amplitude * (0.55 * noise + highland * ridge);
        }
    }
}

/// `level` is the height as a share of the relief, and `slope` a tangent.
fn dry_cover(level: f64, slope: f64, moisture: f64) -> Cover {
    match () {
        () if slope > 0.36 => Cover::Rock,
        () if level + 0.1 * moisture > 0.85 => Cover::Snow,
        () if level + 0.1 * moisture > 0.68 => Cover::Gravel,
        () if level < 0.08 * moisture => Cover::Mud,
        () if level < 0.02 - 0.04 * moisture => Cover::Sand,
        () if moisture > 0.15 => Cover::Forest,
        () if moisture < -0.35 => Cover::Soil,
        () => Cover::Grass,
    }
}

fn is_dry(terrain: &Terrain, cell: Cell) -> bool {
    terrain.surface(cell) != Some(COVER_NAMES[Cover::Water as usize])
}

/// The first dry cell met in going out from a corner, with dry and gentle ground around it if any near
/// cell has that. `from_corner` turns columns and rows counted from the corner into a cell.
fn site_near(terrain: &Terrain, from_corner: impl Fn(u32, u32) -> Cell) -> Cell {
    const NEAR_CELLS: usize = 100_000;
    const GENTLE: f64 = 0.15;
    let (grid, cols, rows) = (&terrain.grid, terrain.cols(), terrain.rows());
    let diagonals = (0..cols + rows - 1)
        .flat_map(|sum| (sum.saturating_sub(rows - 1)..=sum.min(cols - 1)).map(move |col| (col, sum - col)));
    let mut dry = diagonals.map(|(col, row)| from_corner(col, row)).filter(|&cell| is_dry(terrain, cell));
    let is_open = |cell: Cell| {
        let is_gentle =
            || terrain.heights.gradient(grid, grid.node(cell)).iter().all(|rise| rise.abs() < GENTLE);
        grid.contains(cell) && is_dry(terrain, cell) && is_gentle()
    };
    let has_room = |&Cell { col, row }: &Cell| {
        col.min(row) >= 2 && (0..25).all(|at| is_open(Cell::new(col - 2 + at % 5, row - 2 + at / 5)))
    };
    let near = NEAR_CELLS.min(cols as usize * rows as usize / 8);
    dry.clone().take(near).find(has_room).or_else(|| dry.next()).expect("the highest cell is dry")
}
