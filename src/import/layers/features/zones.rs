//! Keep-out zones from GeoJSON. An edge is straight in the file's coordinates, and so may bend on the map.

use std::path::Path;

use super::{in_frame, lines, may_be_swapped, on_map, swapped_error};
use crate::import::geojson::{Frame, Shape};
use crate::terrain::outline::{CellMask, between, confined};
use crate::terrain::{Grid, GridPoint};
use crate::{Cell, Error, Result, Terrain};

/// How far a bent edge may stray from the straight pieces that stand for it, in cells.
const MOST_SAG: f64 = 1e-3;
/// How often an edge may be halved.
const MOST_HALVINGS: u32 = 14;

type Point = [f64; 2];

/// The cells that a file's features touch, the lines of the features that touch none, and how many it has.
fn cells_of(grid: &Grid, path: &Path) -> Result<(CellMask, Vec<usize>, usize)> {
    let features = super::read(path, grid)?;
    let (mut mask, mut missed, mut last) = (CellMask::new(grid.cols, grid.rows), Vec::new(), None);
    for feature in &features {
        let view = last.take().filter(|view: &View| *view.frame == feature.frame);
        let view = last.insert(view.unwrap_or_else(|| View::new(grid, &feature.frame)));
        let mut is_on_map = false;
        for shape in &feature.shapes {
            is_on_map |= view.draw(shape, &mut mask).ok_or_else(|| {
                Error::input("the terrain's projection cannot place a part of this zone")
                    .fix("Reproject the file to the terrain's projection, with `ogr2ogr -t_srs`.")
                    .at_line(feature.line)
            })?;
        }
        let lands_if_swapped = |shape: &Shape| view.draw(&swapped(shape), &mut mask) == Some(true);
        if !is_on_map && may_be_swapped(grid, &feature.frame) && feature.shapes.iter().any(lands_if_swapped) {
            return Err(swapped_error("zone").at_line(feature.line));
        }
        missed.extend((!is_on_map).then_some(feature.line));
    }
    Ok((mask, missed, features.len()))
}

/// The cells that the shapes of a file touch.
pub(crate) fn area(terrain: &Terrain, path: &Path) -> Result<Vec<Cell>> {
    let (grid, (mask, ..)) =
        (&terrain.grid, cells_of(&terrain.grid, path).map_err(|error| error.in_file(path))?);
    Ok(mask.cells.ones().map(|index| grid.cell(grid.nth(index))).collect())
}

pub(crate) fn keep_out(mut terrain: Terrain, path: &Path) -> Result<Terrain> {
    let (grid, (mask, missed, count)) = (&terrain.grid, cells_of(&terrain.grid, path)?);
    let (file, map) =
        (crate::base::names::shown_path(path), if grid.cut.is_whole() { "map" } else { "window" });
    let warning = match missed[..] {
        _ if missed.len() == count => Some(format!(
            "No keep-out zone of {file} lies in the {map}, so it closes no ground. If one should, check its \
             coordinates: longitude or x comes first."
        )),
        [first, ..] => Some(format!(
            "{} of the {} keep-out zones of {file} lie outside the {map} or have no geometry, and are left out. \
             The first is on line {first}.",
            missed.len(),
            count
        )),
        [] => None,
    };
    terrain.warnings.extend(warning);
    terrain.close(mask.cells, crate::terrain::closures::KEPT_OUT)
}

/// A shape with the two coordinates of each point the other way round.
fn swapped(shape: &Shape) -> Shape {
    let line = |points: &Vec<Point>| points.iter().map(|&[x, y]| [y, x]).collect();
    match shape {
        Shape::Point([x, y]) => Shape::Point([*y, *x]),
        Shape::Line(points) => Shape::Line(line(points)),
        Shape::Polygon(rings) => Shape::Polygon(rings.iter().map(line).collect()),
    }
}

/// The terrain, as seen from a file's coordinates.
struct View<'a> {
    grid: &'a Grid,
    frame: &'a Frame,
    /// A box round it. Zones are cut to this, since a projection fails or folds far from its home.
    bounds: [Point; 2],
    /// What may be added to an x coordinate, and leave it the same place.
    turns: &'static [f64],
}

impl<'a> View<'a> {
    fn new(grid: &'a Grid, frame: &'a Frame) -> Self {
        const PIECES: u32 = 16;
        let is_in_degrees = match frame {
            Frame::Other(crs) => crs.is_geographic(),
            other => *other == Frame::LonLat,
        };
        let along =
            |side: u32| (0..=PIECES).map(move |at| f64::from(side) * f64::from(at) / f64::from(PIECES) - 0.5);
        let grid_points =
            along(grid.cols).flat_map(|col| along(grid.rows).map(move |row| GridPoint { col, row }));
        let mut points: Vec<_> =
            grid_points.filter_map(|grid_point| in_frame(grid, frame, grid.map_xy(grid_point))).collect();
        let [middle_x, _] = points.get(points.len() / 2).copied().unwrap_or_default();
        for [x, _] in points.iter_mut().filter(|_| is_in_degrees) {
            *x -= 360.0 * ((*x - middle_x) / 360.0 * (1.0 - 1e-9)).round();
        }
        let [[west, east], [south, north]] = [0, 1].map(|axis| {
            let [low, high] = [f64::min, f64::max].map(|pick| points.iter().map(|at| at[axis]).reduce(pick));
            let (low, high) = low.zip(high).unwrap_or_default();
            [low - 0.1 * (high - low), high + 0.1 * (high - low)]
        });
        if !is_in_degrees {
            return Self { grid, frame, bounds: [[west, south], [east, north]], turns: &[0.0] };
        }
        let half_turn = 180.0 - 1e-9;
        let bounds = [
            [west.max(middle_x - half_turn), south.max(-90.0)],
            [east.min(middle_x + half_turn), north.min(90.0)],
        ];
        Self { grid, frame, bounds, turns: &[0.0, -360.0, 360.0] }
    }

    /// Whether any of it is on the map; `None` if a part of it cannot be placed.
    fn draw(&self, shape: &Shape, mask: &mut CellMask) -> Option<bool> {
        let (is_polygon, [low, high]) = (matches!(shape, Shape::Polygon(_)), self.bounds);
        let mut is_on_map = false;
        for turn in self.turns {
            let moved = |line: &[Point]| -> Vec<Point> {
                // A ring that was left open is closed.
                line.iter().chain(line.first().filter(|_| is_polygon)).map(|&[x, y]| [x + turn, y]).collect()
            };
            let lines: Vec<_> = lines(shape).into_iter().map(moved).collect();
            let points = || lines.iter().flatten();
            if (0..2).any(|axis| {
                points().all(|at| at[axis] < low[axis]) || points().all(|at| at[axis] > high[axis])
            }) {
                continue;
            }
            let lines = lines
                .iter()
                .map(|line| self.bent(&confined(line, self.bounds)))
                .collect::<Option<Vec<_>>>()?;
            is_on_map |= if is_polygon { mask.polygon(&lines) } else { mask.line(&lines[0]) };
        }
        Some(is_on_map)
    }

    /// A line in the grid's columns and rows.
    fn bent(&self, line: &[Point]) -> Option<Vec<Point>> {
        let Some(&first) = line.first() else { return Some(Vec::new()) };
        let mut bent = vec![self.on_grid(first)?];
        line.windows(2).try_for_each(|edge| self.follow(edge[0], edge[1], MOST_HALVINGS, &mut bent))?;
        Some(bent)
    }

    /// Adds an edge to a line that has got to its start.
    fn follow(&self, from: Point, to: Point, halvings: u32, bent: &mut Vec<Point>) -> Option<()> {
        let (start, end) = (*bent.last()?, self.on_grid(to)?);
        // An edge that bends both ways may be straight at its middle.
        for share in [0.5, 0.25] {
            let (true_at, straight) = (self.on_grid(between(from, to, share))?, between(start, end, share));
            if halvings > 0 && (true_at[0] - straight[0]).hypot(true_at[1] - straight[1]) > MOST_SAG {
                let middle = between(from, to, 0.5);
                self.follow(from, middle, halvings - 1, bent)?;
                return self.follow(middle, to, halvings - 1, bent);
            }
        }
        bent.push(end);
        Some(())
    }

    fn on_grid(&self, point: Point) -> Option<Point> {
        let GridPoint { col, row } = self.grid.grid_point(on_map(self.grid, self.frame, point)?);
        Some([col + 0.5, row + 0.5])
    }
}
