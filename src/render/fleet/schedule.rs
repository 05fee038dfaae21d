//! What each of a few robots does when, as a bar along a time axis.

use super::activity::{Doing, spells};
use crate::Outcome;
use crate::base::units::Unit;
use crate::fleet::FleetReport;
use crate::render::canvas::Paint;
use crate::render::colour::{FAILURE, INK, MUTED, PAPER, ROBOTS, RULE};
use crate::render::geometry::{Rect, xy};
use crate::render::page::{INNER_WIDTH, Page};
use crate::render::text::{Anchor, Style};

const PITCH: f64 = 32.0;
const BAR: f64 = 22.0;
const NAME: Style = Style::new(17.0);
const NOTE: Style = Style::new(15.0).coloured(MUTED).anchored(Anchor::Middle);

pub(super) fn draw(page: &mut Page, report: &FleetReport) {
    let (unit, height) = (Unit::of_time(report.makespan_s), PITCH * report.robots.len() as f64);
    let (corner, canvas) = (page.room(height + 84.0), &mut page.canvas);
    let indent = report.robots.iter().map(|it| NAME.width(&it.name)).fold(56.0, f64::max).min(240.0) + 20.0;
    let plot = Rect::new(corner.shifted(indent, 52.0), INNER_WIDTH - indent - 12.0, height);
    let x = |time_s: f64| plot.left + plot.width * time_s / report.makespan_s;
    let title =
        format!("Time ({}): solid while driving, pale while charging, hollow while waiting", unit.name);
    canvas.text(xy(plot.left, plot.top - 20.0), &title, NAME.bold());
    for (time_s, text) in unit.ticks([0.0, report.makespan_s], 12) {
        canvas.line(&[xy(x(time_s), plot.top), xy(x(time_s), plot.bottom())], Paint::stroke(RULE, 1.0));
        canvas.text(xy(x(time_s), plot.bottom() + 14.0), &text, NOTE);
    }
    for (index, (journey, &colour)) in report.robots.iter().zip(ROBOTS).enumerate() {
        let y = plot.top + PITCH * (index as f64 + 0.5);
        canvas.text(xy(corner.x, y), &NAME.fit(&journey.name, indent - 19.0), NAME);
        if journey.outcome != Outcome::Reached {
            canvas.text(xy(plot.left + 8.0, y), journey.outcome.name(), NAME.coloured(FAILURE));
        }
        for run in spells(journey).collect::<Vec<_>>().chunk_by(|a, b| a.0 == b.0) {
            let [left, right] = [run[0].2[0], run[run.len() - 1].2[1]].map(x);
            let (fill, word) = match run[0].0 {
                Doing::Driving => (colour, ""),
                Doing::Charging => (colour.mix(PAPER, 0.7), "charging"),
                Doing::Waiting => (PAPER, "waiting"),
            };
            let bar = Rect::between(xy(left, y - BAR / 2.0), xy(right, y + BAR / 2.0));
            canvas.rect(bar, 0.0, Paint::fill(fill).outlined(colour, 1.2));
            if NOTE.width(word) + 8.0 < bar.width {
                canvas.text(bar.centre(), word, NOTE.coloured(INK));
            }
        }
    }
}
