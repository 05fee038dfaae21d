//! The picture of a comparison, with a panel for each algorithm, and the film of their searches.

use std::io::{self, Write};

use super::board::{Board, NEVER, Phase, explored};
use super::canvas::{Bitmap, Canvas, Paint};
use super::colour::{EXPLORED, FAILURE, INK, MUTED, RULE, SUCCESS};
use super::geometry::{Rect, Xy};
use super::gif;
use super::legend::Entry;
use super::page::{INNER_WIDTH, Page};
use super::text::{Anchor, Style};
use crate::agent::compare::Trace;
use crate::{Attempt, Comparison, Result};

const GAP: f64 = 40.0;
/// The room for words above a map, and the least width that they need.
const CAPTION: f64 = 62.0;
const LEAST_WIDTH: f64 = 360.0;
/// The most height of all the panels, and of one map.
const TALLEST: [f64; 2] = [1700.0, 760.0];
/// The most frames in which searches spread.
const MOST_STEPS: usize = 60;
/// The frames in which searches spread last this long together, in hundredths of a second, unless one would last
/// longer than that.
const SPREAD_CS: usize = 480;
const LONGEST_STEP_CS: usize = 50;

pub(super) struct Sheet<'a> {
    comparison: &'a Comparison,
    title: Option<&'a str>,
    board: Board<'a>,
    columns: usize,
    /// The most nodes that any search explored.
    most: usize,
}

/// A sheet before, after and at the end of its searches, and when each pixel turns from the first to the second.
pub(super) struct Film {
    stills: [Bitmap; 3],
    turns: Vec<u32>,
    most: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(comparison: &'a Comparison, title: Option<&'a str>) -> Result<Self> {
        let (traces, mut columns) = (traces(comparison), 1);
        let count = traces.len().max(1);
        let board = Board::new(&comparison.scene, &traces, |aspect| {
            let width = |columns: usize| {
                let height = (TALLEST[0] / count.div_ceil(columns) as f64 - CAPTION - GAP).min(TALLEST[1]);
                ((INNER_WIDTH + GAP) / columns as f64 - GAP).min(height * aspect)
            };
            columns = (1..=count.min(4)).max_by_key(|&columns| width(columns) as u32).unwrap_or(1);
            [width(columns), width(columns) / aspect]
        })?;
        let most = traces.iter().map(|trace| explored(trace).len()).max().unwrap_or(0);
        Ok(Self { comparison, title, board, columns, most })
    }

    /// The page, and the top left corner of each map.
    pub fn draw(&self, phase: Phase) -> (Canvas, Vec<Xy>) {
        let comparison = self.comparison;
        let mut page = Page::new(self.title, &self.board.subject());
        let sentences = [vec![comparison.reason()], comparison.omissions()].concat().join(" ");
        match comparison.outcome() {
            Ok(outcome) => page.outcome(outcome, &sentences),
            Err(_) => page.verdict("NO BEST", FAILURE, &sentences),
        }
        let mut corners = Vec::new();
        for row in comparison.attempts.chunks(self.columns) {
            let first = page.room(CAPTION + self.board.size[1] + GAP);
            for (column, attempt) in row.iter().enumerate() {
                let corner = first.shifted(column as f64 * (self.width() + GAP), CAPTION);
                self.draw_caption(&mut page.canvas, corner, attempt, phase);
                self.board.draw(&mut page.canvas, corner, &attempt.trace, phase);
                corners.push(corner);
            }
        }
        self.board.draw_north_and_scale(&mut page);
        let mut entries = self.board.legend(&traces(comparison));
        if self.most > 0 {
            entries.insert(1, Entry::line(EXPLORED[2], 5.0, "Bar: how much was explored, on one scale"));
        }
        page.legend(entries);
        (page.finish(), corners)
    }

    pub fn film(&self) -> Result<Film> {
        let (last, corners) = self.draw(Phase::Routed);
        let still = |phase| self.draw(phase).0.to_raster();
        let stills = [still(Phase::Unexplored)?, still(Phase::Explored)?, last.to_raster()?];
        let mut turns = vec![NEVER; stills[0].pixels.len()];
        let index = |at: Xy| at.y as usize * stills[0].size[0] as usize + at.x as usize;
        for (attempt, &corner) in self.comparison.attempts.iter().zip(&corners) {
            let map = Rect::new(corner, self.board.size[0], self.board.size[1]);
            map.pixels().zip(self.board.turns(&attempt.trace)).for_each(|(at, turn)| turns[index(at)] = turn);
            let bar = self.bar(corner);
            for at in bar.pixels() {
                turns[index(at)] = (self.most as f64 * (at.x - bar.left) / bar.width) as u32;
            }
        }
        Ok(Film { stills, turns, most: self.most })
    }

    fn width(&self) -> f64 {
        self.board.size[0].max(LEAST_WIDTH)
    }

    fn bar(&self, corner: Xy) -> Rect {
        Rect::new(corner.shifted(0.0, -11.0), self.width(), 5.0)
    }

    fn draw_caption(&self, canvas: &mut Canvas, corner: Xy, attempt: &Attempt, phase: Phase) {
        let (comparison, width) = (self.comparison, self.width());
        let (name, note) = (Style::new(19.0).bold(), Style::new(15.0).coloured(MUTED));
        let (result, colour) = match attempt.cost {
            Some(cost) => (comparison.show(cost), if attempt.excess == Some(0.0) { SUCCESS } else { INK }),
            None => (attempt.ending().to_owned(), FAILURE),
        };
        let result = name.fit(&result.replace('-', "−"), width / 2.0);
        let label = name.fit(&attempt.label(), width - name.width(&result) - 12.0);
        canvas.text(corner.shifted(0.0, -49.0), &label, name);
        let work = match (attempt.expanded, &attempt.trace.explored) {
            (Some(count), Some(_)) => format!("{count} expanded in {}", attempt.show_time()),
            (Some(count), None) => format!("{count} expanded, not watched"),
            (None, _) => format!("Found in {}", attempt.show_time()),
        };
        canvas.text(corner.shifted(0.0, -26.0), &work, note);
        if phase == Phase::Routed {
            canvas.text(corner.shifted(width, -49.0), &result, name.coloured(colour).anchored(Anchor::End));
            let excess = comparison.show_excess(attempt).unwrap_or_default();
            let excess = note.fit(&excess, width - note.width(&work) - 12.0);
            canvas.text(corner.shifted(width, -26.0), &excess, note.coloured(colour).anchored(Anchor::End));
        }
        let (bar, count) = (self.bar(corner), explored(&attempt.trace).len());
        canvas.rect(bar, 0.0, Paint::fill(RULE));
        if phase >= Phase::Explored && count > 0 {
            let width = (bar.width * count as f64 / self.most as f64).ceil();
            canvas.rect(Rect { width, ..bar }, 0.0, Paint::fill(EXPLORED[2]));
        }
    }
}

impl Film {
    /// In each frame, every search that is still going explores the same number of nodes.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let [before, after, last] = &self.stills;
        let mut writer = gif::Writer::new(out, &self.stills)?;
        writer.add(before, 60)?;
        let (steps, mut frame) = (self.most.min(MOST_STEPS), before.clone());
        for step in 1..=steps {
            let done = (self.most as u64 * step as u64 / steps as u64) as u32;
            for (index, _) in self.turns.iter().enumerate().filter(|&(_, &turn)| turn < done) {
                frame.pixels[index] = after.pixels[index];
            }
            let delay_cs = (SPREAD_CS / steps).min(LONGEST_STEP_CS);
            writer.add(&frame, delay_cs as u16)?;
        }
        writer.add(last, 400)?;
        writer.finish()
    }
}

fn traces(comparison: &Comparison) -> Vec<&Trace> {
    comparison.attempts.iter().map(|attempt| &attempt.trace).collect()
}
