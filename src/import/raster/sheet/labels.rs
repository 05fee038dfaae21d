//! Tells heights from the numbers with which pandas, R and spreadsheets label rows and columns.

use super::Dialect;
use crate::{Error, Result};

/// Evenly spaced numbers are labels if the heights beside them are so many times further from them than from
/// the next heights.
const LEAST_LEAP: f64 = 8.0;

/// How the top row and the left column are written.
#[derive(Default)]
pub(super) struct Edges {
    rows: usize,
    has_empty_corner: bool,
    /// Whether each has more than digits in a cell, the corner aside.
    has_fraction: [bool; 2],
    /// Whether the cell that is inside both edges has more than digits.
    has_inner_fraction: bool,
}

impl Edges {
    pub fn add(&mut self, text: &str, dialect: Dialect) {
        let has_fraction = |field: &str| !field.bytes().all(|byte| byte.is_ascii_digit());
        let mut fields = dialect.fields(text);
        let first = fields.next().unwrap_or_default();
        if self.rows == 0 {
            self.has_empty_corner = first.is_empty();
            self.has_fraction[0] = fields.any(has_fraction);
        } else {
            self.has_fraction[1] |= has_fraction(first);
            self.has_inner_fraction |= self.rows == 1 && fields.next().is_some_and(has_fraction);
        }
        self.rows += 1;
    }

    /// Drops what are surely labels, refuses what are likely ones, and adds what may be to `ambiguities`.
    /// An edge that counts up but fits the heights beside it gets only a warning.
    /// `is_headed` says that a row of names, whose first is empty, came above.
    pub fn settle(
        &self,
        sheet: &mut Sheet,
        is_headed: bool,
        ambiguities: &mut Vec<Error>,
    ) -> Result<Option<String>> {
        let counts = |edge: usize, numbers: Vec<f64>| {
            !self.has_fraction[edge]
                && [0, 1].iter().any(|&first| {
                    !numbers.is_empty()
                        && numbers.iter().copied().eq((first..).map(f64::from).take(numbers.len()))
                })
        };
        let has_both =
            counts(0, sheet.row(0).skip(1).collect()) && counts(1, sheet.column(0).skip(1).collect());
        let dropped = match (self.has_empty_corner && has_both, is_headed && sheet.cols > 1) {
            (true, _) => Some((1, "The top row and the left column count the cells, and are left out.")),
            (_, true) if counts(1, sheet.column(0).collect()) => {
                Some((0, "The left column counts the rows, and is left out."))
            }
            _ => None,
        };
        if let Some((rows, warning)) = dropped {
            sheet.keep(rows, 1..sheet.cols);
            return Ok(Some(warning.to_owned()));
        }

        let mut warning = None;
        for (edge, name) in ["top row", "left column"].into_iter().enumerate() {
            let [outer, inner, next]: [Vec<f64>; 3] = [0, 1, 2]
                .map(|at| if edge == 0 { sheet.row(at).collect() } else { sheet.column(at).collect() });
            if outer.len() < 3 || inner.is_empty() {
                continue;
            }
            let is_count = counts(edge, outer.clone());
            let step = outer[2] - outer[1];
            let is_even = step != 0.0
                && (outer.len() > 3 || outer[0].is_nan())
                && outer[1..].windows(2).all(|pair| (pair[1] - pair[0] - step).abs() <= 0.01 * step.abs());
            let roughness = mean_gap(&inner[1..], next.get(1..).unwrap_or_default())
                .max(mean_gap(&inner[1..], &inner[2..]));
            let leaps = mean_gap(&outer[1..], &inner[1..]) > LEAST_LEAP * roughness.max(f64::from(is_count));
            if (is_count || is_even) && leaps && (is_count || outer[0].is_nan() || outer.len() > 7)
                || (is_count && self.has_inner_fraction && !self.has_fraction[edge] && outer.len() > 7)
            {
                return Err(Error::input(format!("the {name} looks like labels, not heights"))
                    .fix(
                        "Delete it; in pandas, save with `header=False, index=False`. If it does hold heights, save \
                         the grid as .npy or as an ASCII grid.",
                    )
                    .at_line(sheet.lines[0]));
            }
            if is_even && (leaps || outer[0].is_nan()) {
                ambiguities.push(
                    Error::input(format!("the {name} runs evenly, as labels do"))
                        .fix("If it is labels, delete it. If it holds heights, give their unit, as in ‹height_unit = \"m\"›."),
                );
            } else if is_count {
                warning = Some(format!(
                    "The {name} is taken as heights, though it runs evenly as labels do. If it is labels, delete it."
                ));
            }
        }
        Ok(warning)
    }
}

/// NaN if no pair has two numbers.
fn mean_gap(these: &[f64], others: &[f64]) -> f64 {
    let gaps =
        || these.iter().zip(others).map(|(this, that)| (this - that).abs()).filter(|gap| gap.is_finite());
    gaps().sum::<f64>() / gaps().count() as f64
}

/// Numbers row by row, NaN where there is none.
#[derive(Default)]
pub(super) struct Sheet {
    pub cols: usize,
    pub values: Vec<f64>,
    /// The line of each row.
    pub lines: Vec<usize>,
    /// How many cells are empty, in all and in the last column.
    pub(crate) empty: [usize; 2],
    /// The first line whose cells are all empty.
    pub(crate) blank: Option<usize>,
    /// The first such line that has rows with heights both above and below it, and the last such line so far.
    pub(crate) parting: Option<usize>,
    pub(crate) last_blank: Option<usize>,
}
