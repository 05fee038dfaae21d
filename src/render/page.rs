//! The layout of a page, from the top down: heading, key figures, map with legend, charts.

use super::canvas::{Canvas, Paint};
use super::colour::{Colour, FAILURE, MUTED, PAPER, RULE, SUCCESS, UNCERTAIN};
use super::frame::{Frame, Window};
use super::geometry::{Rect, Xy, xy};
use super::legend::{COLUMN_WIDTH, Entry};
use super::text::{Anchor, Style};
use super::{chart, frame, legend};
use crate::Outcome;
use crate::terrain::Grid;

const WIDTH: f64 = 1600.0;
const MARGIN: f64 = 44.0;
const RIGHT: f64 = WIDTH - MARGIN;
pub(super) const INNER_WIDTH: f64 = RIGHT - MARGIN;
/// Where maps and plots begin; their ticks lie to the left of it.
const PLOT_LEFT: f64 = 120.0;
const LEGEND_GAP: f64 = frame::BESIDE + 32.0;
const TALLEST_MAP: f64 = 1000.0;

pub(super) struct Page {
    pub canvas: Canvas,
    /// How far down the page is filled.
    filled: f64,
}

impl Page {
    /// `subject` names the robot and the trip. It is the title, or else stands under any that is not empty.
    pub fn new(title: Option<&str>, subject: &str) -> Self {
        let mut page = Self { canvas: Canvas::new(WIDTH), filled: MARGIN - 8.0 };
        page.paragraph(MARGIN, title.unwrap_or(subject), Style::new(32.0).bold(), 2);
        if title.is_some_and(|title| !title.is_empty()) {
            page.paragraph(MARGIN, subject, Style::new(20.0).coloured(MUTED), 1);
        }
        page.filled += 12.0;
        page
    }

    /// A word on a coloured badge, and a few sentences beside it.
    pub fn verdict(&mut self, word: &str, colour: Colour, sentences: &str) {
        let style = Style::new(19.0).bold().coloured(PAPER).anchored(Anchor::Middle);
        let badge = Rect::new(xy(MARGIN, self.filled - 2.0), style.width(word) + 28.0, 32.0);
        self.canvas.rect(badge, 6.0, Paint::fill(colour));
        self.canvas.text(badge.centre(), word, style);
        self.paragraph(badge.right() + 16.0, sentences, Style::new(20.0), 4);
        self.filled += 20.0;
    }

    /// An outcome on a coloured badge, and a few sentences beside it.
    pub fn outcome(&mut self, outcome: Outcome, sentences: &str) {
        let colour = match outcome {
            Outcome::Reached => SUCCESS,
            Outcome::Undecided => UNCERTAIN,
            _ => FAILURE,
        };
        self.verdict(&outcome.name().to_uppercase(), colour, sentences);
    }

    /// A row of captions, each with its value under it. Those that do not fit are left off the end.
    pub fn figures(&mut self, mut figures: &[(&str, String)]) {
        let (caption_style, value_style) = (Style::new(16.0).coloured(MUTED), Style::new(22.0));
        let width =
            |(caption, value): &(&str, String)| caption_style.width(caption).max(value_style.width(value));
        let gap = |figures: &[(&str, String)]| {
            (RIGHT - MARGIN - figures.iter().map(width).sum::<f64>()) / (figures.len().max(2) - 1) as f64
        };
        while gap(figures) < 20.0 {
            figures = &figures[..figures.len() - 1];
        }
        let mut x = MARGIN;
        for figure in figures {
            self.canvas.text(xy(x, self.filled + 22.0), figure.0, caption_style);
            self.canvas.text(xy(x, self.filled + 50.0), &figure.1.replace('-', "−"), value_style);
            x += width(figure) + gap(figures).min(120.0);
        }
        for y in [self.filled + 0.5, self.filled + 76.5] {
            self.canvas.line(&[xy(MARGIN, y), xy(RIGHT, y)], Paint::stroke(RULE, 1.0));
        }
        self.filled += 92.0;
    }

    /// Lays out a map, has `draw` fill it, and sets the entries that it returns as the legend:
    /// under a wide map, and beside any other.
    pub fn map(&mut self, grid: &Grid, window: Window, draw: impl FnOnce(&mut Canvas, &Frame) -> Vec<Entry>) {
        let [width_m, height_m] = window.size_m(grid);
        let wide = width_m > 1.7 * height_m;
        let width = RIGHT - PLOT_LEFT - if wide { frame::BESIDE } else { COLUMN_WIDTH + LEGEND_GAP };
        let room = Rect::new(xy(PLOT_LEFT, self.filled + frame::ABOVE), width, TALLEST_MAP);
        let frame = Frame::new(grid, window, room);
        frame.draw(&mut self.canvas);
        let entries = draw(&mut self.canvas, &frame);
        let bottom = frame.panel.bottom() + frame::BELOW;
        self.filled = if wide {
            legend::draw(&mut self.canvas, entries, xy(PLOT_LEFT, bottom + 20.0), width)
        } else {
            let corner = xy(frame.panel.right() + LEGEND_GAP, room.top);
            bottom.max(legend::draw(&mut self.canvas, entries, corner, COLUMN_WIDTH))
        };
    }

    /// Room for a chart's plot, with its title above.
    pub fn plot(&mut self) -> Rect {
        let plot = Rect::new(xy(PLOT_LEFT, self.filled + 18.0 + chart::ABOVE), RIGHT - PLOT_LEFT, 150.0);
        self.filled = plot.bottom();
        plot
    }

    /// Room from margin to margin; returns its top left corner.
    pub fn room(&mut self, height: f64) -> Xy {
        self.filled += height;
        xy(MARGIN, self.filled - height)
    }

    /// A legend from margin to margin.
    pub fn legend(&mut self, entries: Vec<Entry>) {
        self.filled = legend::draw(&mut self.canvas, entries, xy(MARGIN, self.filled), INNER_WIDTH);
    }

    pub fn skip(&mut self, height: f64) {
        self.filled += height;
    }

    pub fn finish(mut self) -> Canvas {
        self.canvas.cut_at(self.filled + MARGIN - 14.0);
        self.canvas
    }

    fn paragraph(&mut self, left: f64, text: &str, style: Style, most_lines: usize) {
        let pitch = (1.4 * style.size).round();
        for line in style.wrap(text, RIGHT - left, most_lines) {
            self.canvas.text(xy(left, self.filled + pitch / 2.0), &line, style);
            self.filled += pitch;
        }
    }
}
