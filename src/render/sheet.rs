//! The charts and maps of a report as an SVG file, alone or together. The template escapes all text.

use askama::Template;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::text::Style;

const MARGIN: f64 = 16.0;
/// The height of a title, and of a line of a legend.
const TITLE: f64 = 28.0;
const LINE: f64 = 18.0;

pub(super) struct Figure {
    pub title: String,
    pub size: [f64; 2],
    /// Elements of SVG.
    pub body: String,
    /// The class and the outline of each mark, with its meaning.
    pub legend: Vec<(String, String, String)>,
    pub note: String,
}

#[derive(Template)]
#[template(path = "sheet.svg", escape = "html", config = "src/render/study/askama.toml")]
struct Sheet<'a> {
    heading: Vec<String>,
    size: [f64; 2],
    /// Each with its top left corner and the lines of its note.
    figures: Vec<([f64; 2], &'a Figure, Vec<String>)>,
}

/// The figures two to a row, under a line that says what they are of.
pub(super) fn to_svg(heading: &str, figures: &[Figure]) -> String {
    let lines = |text: &str, width: f64| Style::new(12.0).wrap(text, width, 4);
    let pitch = figures.iter().map(|figure| figure.size[0]).fold(320.0, f64::max) + 2.0 * MARGIN;
    let width = pitch * figures.len().clamp(1, 2) as f64;
    let heading = lines(heading, width - 2.0 * MARGIN);
    let (mut placed, mut top) = (Vec::new(), MARGIN + LINE * heading.len() as f64);
    for row in figures.chunks(2) {
        let mut tallest = 0.0_f64;
        for (left, figure) in [MARGIN, MARGIN + pitch].into_iter().zip(row) {
            let note = lines(&figure.note, pitch - 2.0 * MARGIN);
            tallest = tallest.max(figure.size[1] + LINE * (figure.legend.len() + note.len()) as f64);
            placed.push(([left, top + TITLE], figure, note));
        }
        top += TITLE + tallest + 2.0 * MARGIN;
    }
    let svg =
        Sheet { heading, size: [width, top], figures: placed }.render().expect("formatting cannot fail");
    // XML has no way to write these.
    svg.replace(|c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'), " ") + "\n"
}

/// A `data:` address, from which a page lets one figure be saved.
pub(super) fn address(heading: &str, figure: Figure) -> String {
    format!("data:image/svg+xml;base64,{}", STANDARD.encode(to_svg(heading, &[figure])))
}
