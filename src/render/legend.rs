//! The legend: entries that whatever draws on the map hands back, set in one or more columns.

use super::canvas::{Canvas, Paint};
use super::colour::{Colour, MUTED, Scale, Tint};
use super::geometry::{Rect, Xy, lerp, share_of, xy};
use super::symbol::{Symbol, draw_hint};
use super::text::{Anchor, Style};
use crate::base::units::Unit;

pub(super) const COLUMN_WIDTH: f64 = 260.0;
const COLUMN_PITCH: f64 = COLUMN_WIDTH + 32.0;
const INDENT: f64 = 46.0;
const LINE: f64 = 22.0;
const TEXT: Style = Style::new(17.0);

#[derive(Clone)]
pub(super) struct Entry {
    sign: Sign,
    lines: Vec<String>,
}

#[derive(Clone, Copy)]
enum Sign {
    Bar(Scale, Unit),
    Swatch(Colour, Tint),
    Symbol(Symbol),
    Line(Colour, f64),
    Hint,
    Blank,
}

impl Entry {
    pub fn bar(title: &str, scale: Scale, unit: Unit) -> Self {
        let title = if unit.name.is_empty() { title.to_owned() } else { format!("{title} ({})", unit.name) };
        Self { sign: Sign::Bar(scale, unit), lines: vec![title] }
    }

    pub fn swatch(ground: Colour, tint: Tint, text: impl AsRef<str>) -> Self {
        Self::new(Sign::Swatch(ground, tint), text.as_ref())
    }

    pub fn symbol(symbol: Symbol) -> Self {
        Self::symbol_for(symbol, symbol.meaning())
    }

    pub fn symbol_for(symbol: Symbol, meaning: &str) -> Self {
        Self::new(Sign::Symbol(symbol), meaning)
    }

    pub fn line(colour: Colour, width: f64, text: &str) -> Self {
        Self::new(Sign::Line(colour, width), text)
    }

    pub fn hint(text: &str) -> Self {
        Self::new(Sign::Hint, text)
    }

    pub fn note(text: impl AsRef<str>) -> Self {
        Self::new(Sign::Blank, text.as_ref())
    }

    fn new(sign: Sign, text: &str) -> Self {
        Self { sign, lines: TEXT.wrap(text, COLUMN_WIDTH - INDENT, 3) }
    }

    fn height(&self) -> f64 {
        match self.sign {
            Sign::Bar(..) => 86.0,
            _ => 12.0 + LINE * self.lines.len() as f64,
        }
    }

    fn draw(&self, canvas: &mut Canvas, corner: Xy) {
        let centre = corner.shifted(17.0, 11.0);
        match self.sign {
            Sign::Bar(scale, unit) => {
                canvas.text(corner.shifted(0.0, 11.0), &self.lines[0], TEXT);
                return draw_bar(
                    canvas,
                    Rect::new(corner.shifted(0.0, 29.0), COLUMN_WIDTH, 16.0),
                    &scale,
                    unit,
                );
            }
            Sign::Swatch(ground, tint) => {
                let rect = Rect::around(centre, 32.0, 22.0);
                canvas.pixels(rect, |at| tint.over(ground, at));
                canvas.rect(rect.grown(0.5), 0.0, Paint::stroke(MUTED, 1.0));
            }
            Sign::Symbol(symbol) => symbol.draw(canvas, centre, 1.0),
            Sign::Line(colour, width) => {
                canvas.line(
                    &[centre.shifted(-15.0, 0.5), centre.shifted(15.0, 0.5)],
                    Paint::stroke(colour, width),
                );
            }
            Sign::Hint => draw_hint(canvas, [centre.shifted(-12.0, 0.0), centre.shifted(14.0, 0.0)]),
            Sign::Blank => {}
        }
        for (index, line) in self.lines.iter().enumerate() {
            canvas.text(corner.shifted(INDENT, 11.0 + LINE * index as f64), line, TEXT);
        }
    }
}

/// Sets the entries, colour bars first, in as many columns as fit in `width`. Returns their bottom.
pub(super) fn draw(canvas: &mut Canvas, mut entries: Vec<Entry>, corner: Xy, width: f64) -> f64 {
    entries.sort_by_key(|entry| !matches!(entry.sign, Sign::Bar(..)));
    let columns = 1 + ((width - COLUMN_WIDTH) / COLUMN_PITCH) as usize;
    let flow = |height: f64| {
        let (mut column, mut used) = (0, 0.0);
        let place = |entry: &Entry| {
            if used > 0.0 && used + entry.height() > height {
                (column, used) = (column + 1, 0.0);
            }
            used += entry.height();
            (column, used - entry.height())
        };
        entries.iter().map(place).collect::<Vec<(usize, f64)>>()
    };
    let mut height = 102.0;
    while flow(height).last().is_some_and(|&(column, _)| column >= columns) {
        height += 10.0;
    }
    let mut bottom = corner.y;
    for (entry, (column, down)) in entries.iter().zip(flow(height)) {
        entry.draw(canvas, corner.shifted(column as f64 * COLUMN_PITCH, down));
        bottom = bottom.max(corner.y + down + entry.height());
    }
    bottom
}

fn draw_bar(canvas: &mut Canvas, bar: Rect, scale: &Scale, unit: Unit) {
    let style = Style::new(15.0).coloured(MUTED).anchored(Anchor::Middle);
    canvas.pixels(bar, |at| scale.colour(lerp(scale.range, (at.x - bar.left) / bar.width)));
    canvas.rect(bar.grown(0.5), 0.0, Paint::stroke(MUTED, 1.0));
    let mut free_from = f64::NEG_INFINITY;
    for (value, text) in unit.ticks(scale.range, 6) {
        let at = xy((bar.left + bar.width * share_of(scale.range, value)).round() - 0.5, bar.bottom() + 1.0);
        canvas.line(&[at, at.shifted(0.0, 4.0)], Paint::stroke(MUTED, 1.0));
        let half = style.width(&text) / 2.0;
        if at.x - half > free_from {
            canvas.text(at.shifted(0.0, 16.0), &text, style);
            free_from = at.x + half + 6.0;
        }
    }
}
