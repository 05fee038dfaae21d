//! Text mazes: nothing but rows, with `A` and `B` at the ends.

use std::collections::BTreeMap;

use super::format::{Format, Line, Rows, filled};
use crate::Result;

pub(super) const FORMAT: Format = Format {
    name: "a maze",
    recognises,
    rows,
    plain: ". ",
    walls: "x#",
    others: &[],
    is_weighted: false,
    places: "AB",
};

const SYMBOLS: &str = "xX#.ABab";

/// By half of its lines, so that a stray symbol is an error in a maze, and not an unknown format.
fn recognises(head: &str) -> bool {
    let rows = filled(head).filter(|(_, line)| is_row(line));
    // An edge list may have nodes A, B and X, but has something between them.
    let is_packed = |(_, line): Line| {
        let mut words = line.split([' ', '\t', ',', ';', '|']);
        words.any(|word| matches!(word, "." | "#") || (word.len() > 1 && word.contains(['.', '#', 'x', 'X'])))
    };
    let is_column = filled(head).all(|(_, line)| line.trim().len() == 1);
    let has_ends = [['A', 'a'], ['B', 'b']].map(|end| head.matches(end).count()) == [1, 1]
        && head.chars().all(|symbol| symbol.is_whitespace() || SYMBOLS.contains(symbol));
    2 * rows.clone().count() >= filled(head).count().max(1)
        && (is_column || has_ends || rows.clone().any(is_packed))
}

/// Whether a line is mostly a maze's symbols, and has no number such as a table would.
fn is_row(line: &str) -> bool {
    let symbols = line.chars().filter(|symbol| !symbol.is_whitespace());
    let own = symbols.clone().filter(|symbol| SYMBOLS.contains(*symbol)).count();
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    2 * own > symbols.count() && !line.split([' ', '\t', ',', ';']).any(is_number)
}

#[expect(clippy::unnecessary_wraps, reason = "other formats can fail here")]
fn rows(text: &str) -> Result<Rows<'_>> {
    let width = |line: &str| line.chars().count();
    let mut lines: Vec<Line> = filled(text).collect();
    let has_spaces = lines.iter().skip(1).any(|(_, line)| line.trim().contains(' '));
    // Blanks at the end of every row are cells, unless no other blank is.
    let is_square = lines.iter().skip(1).all(|(_, line)| width(line) == width(lines[lines.len() - 1].1));
    let keeps_blanks = is_square && (has_spaces || lines.iter().any(|(_, line)| line.starts_with(' ')));
    let own_width = |line: &str| width(if keeps_blanks { line } else { line.trim_end() });
    let mut counts = BTreeMap::new();
    for (at, (_, line)) in lines.iter().enumerate() {
        // A row that ends in blanks may be as wide as any of them.
        for cols in [own_width(line), width(line)] {
            counts.entry(cols).or_insert((0_usize, std::cmp::Reverse(at))).0 += 1;
        }
    }
    let cols = counts.into_iter().rev().max_by_key(|&(_, votes)| votes).map_or(0, |(cols, _)| cols);

    let mut warnings = Vec::new();
    if let [(number, title), _, ..] = lines[..]
        && !is_row(title)
        && width(title.trim_end()) != cols
    {
        warnings.push(format!("Line {number}, `{:.40}`, is taken as a title.", title.trim()));
        lines.remove(0);
    }
    // A line of blanks as wide as the others is a row of open ground.
    lines.extend(
        (1..)
            .zip(text.lines())
            .filter(|(_, line)| line.len() == cols && line.bytes().all(|byte| byte == b' ')),
    );
    lines.sort_unstable();
    Ok(Rows { lines, cols, authority: "others have", warnings })
}
