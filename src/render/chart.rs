//! The axes of a line chart, with round ticks and units.

use super::canvas::{Canvas, Paint};
use super::colour::{MUTED, RULE};
use super::geometry::{Rect, Xy, share_of, xy};
use super::text::{Anchor, Style};
use crate::base::units::Unit;

/// The room that a chart's title takes above its plot, and its distance axis under it.
pub(super) const ABOVE: f64 = 40.0;
pub(super) const BELOW: f64 = 62.0;
const TICK: Style = Style::new(16.0).coloured(MUTED);

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub title: &'static str,
    pub unit: Unit,
    pub range: [f64; 2],
}

impl Axis {
    fn heading(&self) -> String {
        format!("{} ({})", self.title, self.unit.name)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Chart {
    pub plot: Rect,
    pub across: Axis,
    pub up: Axis,
}

impl Chart {
    pub fn place(&self, across: f64, up: f64) -> Xy {
        xy(
            self.plot.left + self.plot.width * share_of(self.across.range, across),
            self.plot.bottom() - self.plot.height * share_of(self.up.range, up),
        )
    }

    /// Draws the title, a remark beside it, the grid and the upright axis.
    pub fn draw_grid(&self, canvas: &mut Canvas, remark: &str) {
        let plot = self.plot;
        canvas.text(xy(plot.left, plot.top - 24.0), &self.up.heading(), Style::new(18.0).bold());
        canvas.text(xy(plot.right(), plot.top - 24.0), remark, TICK.anchored(Anchor::End));
        for (value, text) in self.up.unit.ticks(self.up.range, 6) {
            let y = self.place(0.0, value).y.floor() + 0.5;
            canvas.line(&[xy(plot.left, y), xy(plot.right(), y)], Paint::stroke(RULE, 1.0));
            canvas.text(xy(plot.left - 14.0, y), &text, TICK.anchored(Anchor::End));
        }
        for (x, _) in self.ticks_across() {
            canvas.line(&[xy(x, plot.top), xy(x, plot.bottom())], Paint::stroke(RULE, 1.0));
        }
        let corner = xy(plot.left - 0.5, plot.bottom() + 0.5);
        canvas.line(&[xy(corner.x, plot.top), corner, xy(plot.right(), corner.y)], Paint::stroke(MUTED, 1.0));
    }

    /// Draws the level axis. Of charts that share it, only the lowest does.
    pub fn draw_axis(&self, canvas: &mut Canvas) {
        let (bottom, style) = (self.plot.bottom(), TICK.anchored(Anchor::Middle));
        for (x, text) in self.ticks_across() {
            canvas.line(&[xy(x, bottom), xy(x, bottom + 6.0)], Paint::stroke(MUTED, 1.0));
            canvas.text(xy(x, bottom + 22.0), &text, style);
        }
        canvas.text(xy(self.plot.centre().x, bottom + 50.0), &self.across.heading(), style);
    }

    fn ticks_across(&self) -> impl Iterator<Item = (f64, String)> {
        let ticks = self.across.unit.ticks(self.across.range, 14).into_iter();
        ticks.map(|(value, text)| (self.place(value, 0.0).x.round() - 0.5, text))
    }
}

/// Of the points in each two columns of pixels, keeps the first, the highest, the lowest and the last.
pub(super) fn thinned(points: &[(Xy, f64)]) -> Vec<(Xy, f64)> {
    let mut kept = Vec::new();
    for column in points.chunk_by(|(a, _), (b, _)| a.x as u32 / 2 == b.x as u32 / 2) {
        let by_height = |a: &usize, b: &usize| column[*a].0.y.total_cmp(&column[*b].0.y);
        let extremes = [(0..column.len()).min_by(by_height), (0..column.len()).max_by(by_height)];
        let wanted =
            |index: usize| index == 0 || index + 1 == column.len() || extremes.contains(&Some(index));
        kept.extend((0..column.len()).filter(|&index| wanted(index)).map(|index| column[index]));
    }
    kept
}
