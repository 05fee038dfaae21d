//! The part of a terrain that a map shows, where it lies on the page, and what goes round it:
//! ticks of coordinates, columns and rows, a scale bar and a north arrow.

use std::ops::Range;

use super::canvas::{Canvas, Paint};
use super::colour::{INK, MUTED, PAPER, RULE};
use super::coordinates::Ruler;
use super::geometry::{Rect, Xy, lerp, range_of, share_of, xy};
use super::numbers::{brief, round_up};
use super::text::{Anchor, Style};
use crate::Cell;
use crate::base::units::{Unit, distance};
use crate::terrain::axes::Axes;
use crate::terrain::{AnyPoint, Grid, GridCell, GridPoint};

/// The room that the ticks take above the panel and to its right, and with the scale bar under it.
pub(super) const ABOVE: f64 = 58.0;
pub(super) const BESIDE: f64 = 52.0;
pub(super) const BELOW: f64 = 110.0;
/// However thin the map, its panel has room for labels.
const LEAST_PANEL: [f64; 2] = [620.0, 170.0];
const LARGEST_CELL: f64 = 210.0;
const NOTE: Style = Style::new(16.0).coloured(MUTED);

/// A block of cells.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Window {
    pub cols: Range<u32>,
    pub rows: Range<u32>,
}

impl Window {
    pub fn whole(grid: &Grid) -> Self {
        Self { cols: 0..grid.cols, rows: 0..grid.rows }
    }

    /// Some cells with a margin, as a share of their extent, or the whole map if that is not much more.
    pub fn around(grid: &Grid, cells: &[Cell], margin: f64) -> Self {
        const ASPECT: f64 = 1.45;
        const LEAST_CELLS: f64 = 24.0;
        let cols = range_of(cells.iter().map(|cell| grid.centre(*cell).col));
        let rows = range_of(cells.iter().map(|cell| grid.centre(*cell).row));
        let [east_m, north_m] = grid.cell_size_m;
        let padded = |[first, last]: [f64; 2]| ((1.0 + margin) * (last - first + 1.0)).max(LEAST_CELLS);
        let width_m = (padded(cols) * east_m).max(padded(rows) * north_m * ASPECT);
        let span = |ends: [f64; 2], wanted: f64, size: u32| {
            let count = (wanted.ceil() as u32).min(size);
            let first = ((lerp(ends, 0.5) + 1.0 - f64::from(count) / 2.0) as u32).min(size - count);
            first..first + count
        };
        let window = Self {
            cols: span(cols, width_m / east_m, grid.cols),
            rows: span(rows, width_m / ASPECT / north_m, grid.rows),
        };
        let whole = Self::whole(grid);
        if window.cells() > 0.4 * whole.cells() { whole } else { window }
    }

    pub fn contains(&self, cell: GridCell) -> bool {
        self.cols.contains(&cell.col) && self.rows.contains(&cell.row)
    }

    /// East, north.
    pub fn size_m(&self, grid: &Grid) -> [f64; 2] {
        [self.cols.len() as f64 * grid.cell_size_m[0], self.rows.len() as f64 * grid.cell_size_m[1]]
    }

    fn cells(&self) -> f64 {
        self.cols.len() as f64 * self.rows.len() as f64
    }
}

/// A window laid on the page, with row 0 at the top, at one scale on both axes.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub grid: Grid,
    pub window: Window,
    /// The ground, in whole pixels.
    pub map: Rect,
    /// The map and any blank room round it. Labels stay inside.
    pub panel: Rect,
}

impl Frame {
    /// The largest frame that fits, at the top of `room` and in its middle.
    pub fn new(grid: &Grid, window: Window, room: Rect) -> Self {
        let [width_m, height_m] = window.size_m(grid);
        let largest = LARGEST_CELL / grid.cell_size_m[0].max(grid.cell_size_m[1]);
        let per_m = (room.width / width_m).min(room.height / height_m).min(largest);
        let [width, height] = [width_m, height_m].map(|side_m| (side_m * per_m).round().max(1.0));
        let whole = |rect: Rect| Rect { left: rect.left.floor(), top: rect.top.floor(), ..rect };
        let (panel_width, panel_height) = (width.max(LEAST_PANEL[0]), height.max(LEAST_PANEL[1]));
        let panel =
            whole(Rect::new(xy(room.centre().x - panel_width / 2.0, room.top), panel_width, panel_height));
        Self { grid: grid.clone(), window, map: whole(Rect::around(panel.centre(), width, height)), panel }
    }

    pub fn place(&self, grid_point: impl AnyPoint) -> Xy {
        let grid_point = grid_point.grid_point(&self.grid);
        xy(
            self.map.left + self.map.width * share_of(edges(&self.window.cols), grid_point.col),
            self.map.top + self.map.height * share_of(edges(&self.window.rows), grid_point.row),
        )
    }

    /// The inverse of [`Self::place`].
    pub fn grid_point(&self, at: Xy) -> GridPoint {
        GridPoint {
            col: lerp(edges(&self.window.cols), (at.x - self.map.left) / self.map.width),
            row: lerp(edges(&self.window.rows), (at.y - self.map.top) / self.map.height),
        }
    }

    /// A cell's width and height on the page.
    pub fn cell_size(&self) -> [f64; 2] {
        [self.map.width / self.window.cols.len() as f64, self.map.height / self.window.rows.len() as f64]
    }

    pub fn is_whole(&self) -> bool {
        self.window == Window::whole(&self.grid)
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.rect(self.panel.grown(0.5), 0.0, Paint::stroke(RULE, 1.0));
        canvas.rect(self.map.grown(0.5), 0.0, Paint::stroke(MUTED, 1.0));
        self.draw_ticks(canvas);
        let ([across, up], centre) = (self.draw_coordinates(canvas), self.panel.centre());
        canvas.text(xy(centre.x, self.panel.bottom() + 45.0), &across, NOTE.anchored(Anchor::Middle));
        canvas.upward_text(xy(self.panel.left - 47.0, centre.y), &up, NOTE.anchored(Anchor::Middle));
        let y = self.panel.bottom() + 76.0;
        let used = self.draw_north_and_scale(canvas, xy(self.panel.left, y));
        let lines = NOTE.wrap(&self.caption(), self.panel.right() - used - 50.0, 2);
        for (index, line) in lines.iter().enumerate() {
            canvas.text(xy(self.panel.right(), y + 22.0 * index as f64), line, NOTE.anchored(Anchor::End));
        }
    }

    /// Returns where they end on the right.
    pub fn draw_north_and_scale(&self, canvas: &mut Canvas, start: Xy) -> f64 {
        draw_north_arrow(canvas, start.shifted(9.0, 8.0), self.grid.placement.turn_rad());
        self.draw_scale_bar(canvas, start.shifted(64.0, 0.0))
    }

    /// Under the panel, and to its left. Returns their titles.
    pub fn draw_coordinates(&self, canvas: &mut Canvas) -> [String; 2] {
        let (axes, pen, style) =
            (Axes::of(&self.grid), Paint::stroke(MUTED, 1.0), NOTE.anchored(Anchor::Middle));
        let lines = [&self.window.cols, &self.window.rows].map(|span| [span.start, span.end].map(f64::from));
        let [across, up] = Ruler::around(&axes, lines, [self.map.width, self.map.height], 10.0);
        for (share, text) in &across.ticks {
            let at = xy((self.map.left + share * self.map.width).floor() + 0.5, self.panel.bottom() + 1.0);
            canvas.line(&[at, at.shifted(0.0, 5.0)], pen);
            canvas.text(at.shifted(0.0, 18.0), text, style);
        }
        for (share, text) in &up.ticks {
            let at = xy(self.panel.left - 1.0, (self.map.top + share * self.map.height).floor() + 0.5);
            canvas.line(&[at, at.shifted(-5.0, 0.0)], pen);
            // In the corner, a long label would run into the first of the bottom edge.
            if text.len() < 4 || at.y + 5.0 * (text.len() as f64) < self.panel.bottom() + 8.0 {
                canvas.upward_text(at.shifted(-18.0, 0.0), text, style);
            }
        }
        [across, up].map(|ruler| ruler.title.to_owned())
    }

    pub fn caption(&self) -> String {
        let [east, north] = self.grid.cell_size_m.map(brief);
        let size = if east == north { east } else { format!("{east} × {north}") };
        let part = if self.is_whole() { "" } else { "Detail of " };
        format!("{part}{} × {} cells of {size} m", self.grid.cols, self.grid.rows)
    }

    fn draw_ticks(&self, canvas: &mut Canvas) {
        let (cut, cell_size, pen) = (&self.grid.cut, self.cell_size(), Paint::stroke(MUTED, 1.0));
        // Each is a column or a row of the source grid, with the place of its centre.
        let ticks = |axis: usize, span: &Range<u32>| {
            let step = round_up((90.0 / cell_size[axis] * f64::from(cut.factor)).max(1.0)) as u32;
            let [first, end] =
                edges(span).map(|at| cut.in_source(GridPoint { col: at, row: at })[axis] as u32);
            let numbers = (first.next_multiple_of(step)..end).step_by(step as usize);
            numbers.map(|number| (number, self.place(cut.grid_point([f64::from(number) + 0.5; 2]))))
        };
        for (col, at) in ticks(0, &self.window.cols) {
            let at = xy(at.x.floor() + 0.5, self.panel.top - 1.0);
            canvas.line(&[at, at.shifted(0.0, -5.0)], pen);
            canvas.text(at.shifted(0.0, -24.0), &col.to_string(), NOTE.anchored(Anchor::Middle));
        }
        for (row, at) in ticks(1, &self.window.rows) {
            let at = xy(self.panel.right() + 1.0, at.y.floor() + 0.5);
            canvas.line(&[at, at.shifted(5.0, 0.0)], pen);
            canvas.upward_text(at.shifted(18.0, 0.0), &row.to_string(), NOTE.anchored(Anchor::Middle));
        }
        let centre = self.panel.centre();
        canvas.text(xy(centre.x, self.panel.top - 47.0), "Column", NOTE.anchored(Anchor::Middle));
        canvas.upward_text(xy(self.panel.right() + 42.0, centre.y), "Row", NOTE.anchored(Anchor::Middle));
    }

    /// Returns where it ends on the right.
    fn draw_scale_bar(&self, canvas: &mut Canvas, start: Xy) -> f64 {
        // The longer side is the less changed by rounding to whole pixels.
        let [width_m, height_m] = self.window.size_m(&self.grid);
        let per_m = self.map.width.max(self.map.height) / width_m.max(height_m);
        let length_m = round_up(115.0 / per_m);
        let half = length_m * per_m / 2.0;
        for (offset, colour) in [(0.0, INK), (half, PAPER)] {
            let bar = Rect::new(start.shifted(offset, -3.5), half, 7.0);
            canvas.rect(bar, 0.0, Paint::fill(colour).outlined(INK, 1.0));
        }
        let middle = brief(length_m / 2.0 / Unit::of_length(length_m).size);
        for (offset, text) in [(0.0, "0"), (half, &middle), (2.0 * half, &distance(length_m))] {
            canvas.text(start.shifted(offset, 22.0), text, NOTE.coloured(INK).anchored(Anchor::Middle));
        }
        start.x + 2.0 * half
    }
}

/// Where rows are turned anticlockwise on the ground, north is turned clockwise on the page.
fn draw_north_arrow(canvas: &mut Canvas, centre: Xy, turn_rad: f64) {
    let (sin, cos) = turn_rad.sin_cos();
    let at = |right: f64, down: f64| centre.shifted(right * cos - down * sin, right * sin + down * cos);
    for (side, colour) in [(-8.0, INK), (8.0, PAPER)] {
        let half = [at(0.0, -17.0), at(side, 17.0), at(0.0, 9.0)];
        canvas.polygon(&half, Paint::fill(colour).outlined(INK, 1.0));
    }
    canvas.text(at(17.0, -9.0), "N", Style::new(16.0).bold().anchored(Anchor::Middle));
}

/// The outer edges of a run of cells, whose centres are at whole numbers.
fn edges(span: &Range<u32>) -> [f64; 2] {
    [f64::from(span.start) - 0.5, f64::from(span.end) - 0.5]
}
