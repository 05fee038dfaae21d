//! Rows of numbers with no header that says what they are: as a rule, one row of heights a line.

use std::ops::ControlFlow::Continue;

use super::Dialect;
use super::labels::{Edges, Sheet};
use super::lattice::{Lattice, Point};
use super::lines::{for_each_line, no_numbers};
use crate::import::TerrainOptions;
use crate::import::raster::{Dense, Raster, Source};
use crate::terrain::Grid;
use crate::{Error, Result};

/// Three columns of heights do not by chance list so many points of a grid.
const SURE_POINTS: usize = 16;

/// `above` lines come before the rows, and `title` is the last of them that has any text.
pub(super) fn read(
    source: &mut Source,
    dialect: Dialect,
    above: usize,
    title: Option<&str>,
    options: &TerrainOptions,
) -> Result<Raster> {
    let (mut sheet, mut edges, mut warnings) = (Sheet::default(), Edges::default(), Vec::new());
    for_each_line(source, |line, text| {
        if line > above && sheet.add(line, text, dialect)? {
            edges.add(text, dialect);
        }
        Ok(Continue(()))
    })?;
    if sheet.lines.is_empty() {
        return Err(no_numbers());
    }
    let names = title
        .map(|title| dialect.fields(title).collect::<Vec<_>>())
        .filter(|names| names.len() == sheet.cols);
    if let Some(layer) = sheet.as_points(names.is_some())? {
        return Ok(layer);
    }
    if sheet.cols > 1
        && sheet.empty == [sheet.lines.len(); 2]
        && sheet.column(sheet.cols - 1).all(f64::is_nan)
    {
        sheet.keep(0, 0..sheet.cols - 1);
        warnings.push("Every line ends with a separator, which is not taken to start a column.".to_owned());
    }
    let mut ambiguities = Vec::new();
    let is_headed = names.is_some_and(|names| names[0].is_empty());
    warnings.extend(edges.settle(&mut sheet, is_headed, &mut ambiguities)?);
    ambiguities.retain(|_| !options.scales_heights());
    warnings.extend(sheet.blank.map(|line| {
        format!("Line {line} has only empty cells, and is taken as a row with no ground. If it is no row, delete it.")
    }));
    ambiguities.extend(sheet.parting.filter(|_| options.no_data.is_none()).map(|line| {
        Error::input(format!("line {line} has only empty cells, so it may be a spacer, or a row with no ground that parts the map"))
            .fix("If it is a spacer, delete it. If it is a row, give ‹no_data = nan›.")
    }));
    Grid::check_size(sheet.cols as u64, sheet.lines.len() as u64)?;
    let (cols, rows) = (sheet.cols as u32, sheet.lines.len() as u32);
    if let Some(warning) = warn_if_narrow(cols, rows).filter(|_| !options.reads_classes) {
        if options.cell_size_m.is_none() {
            return Err(Error::input(format!(
                "its {cols} columns may be a narrow grid of heights, or a list of points"
            ))
            .fix("For a grid, give ‹cell_size_m›. For points, start it with a header such as `x,y,z`."));
        }
        warnings.push(warning);
    }
    Ok(Raster { warnings, ambiguities, ..Raster::bare(cols, rows, Dense { cols, samples: sheet.values }) })
}

/// A warning for a grid that has the shape of a list of points.
pub(crate) fn warn_if_narrow(cols: u32, rows: u32) -> Option<String> {
    ((3..=7).contains(&cols) && rows > 5 * cols).then(|| {
        format!(
            "The map is taken as a grid of heights {cols} wide and {rows} long. If it is a list of points, save it \
             as text under a header such as `x,y,z`."
        )
    })
}

impl Sheet {
    /// Whether the line was a row.
    fn add(&mut self, line: usize, text: &str, dialect: Dialect) -> Result<bool> {
        let (before, mut empty, mut ends_empty) = (self.values.len(), 0, false);
        for field in dialect.fields(text) {
            self.values.push(dialect.number(field)?);
            ends_empty = field.is_empty();
            empty += usize::from(ends_empty);
        }
        let width = self.values.len() - before;
        if self.lines.is_empty() {
            self.cols = width;
        }
        if width == 0 || (width == empty && width != self.cols) {
            self.values.truncate(before);
            return Ok(false);
        }
        if width != self.cols {
            return Err(Error::input(format!(
                "this row has {width} cells, but line {} has {}",
                self.lines[0], self.cols
            ))
            .fix(
                "Give every row the same number. With decimal commas, separate the cells with semicolons.",
            ));
        }
        self.blank = self.blank.or((empty == width).then_some(line));
        if empty < width {
            self.parting = self.parting.or(self.last_blank);
        } else if self.empty[0] < before {
            self.last_blank = Some(line);
        }
        self.empty = [self.empty[0] + empty, self.empty[1] + usize::from(ends_empty)];
        self.lines.push(line);
        Ok(true)
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = f64> + Clone {
        self.values.iter().skip(row * self.cols).take(self.cols).copied()
    }

    pub fn column(&self, col: usize) -> impl Iterator<Item = f64> + Clone {
        self.values
            .iter()
            .skip(col)
            .step_by(self.cols)
            .take(if col < self.cols { usize::MAX } else { 0 })
            .copied()
    }

    /// Drops so many rows at the top, and all but these columns.
    pub fn keep(&mut self, dropped: usize, cols: std::ops::Range<usize>) {
        let (width, mut places) = (self.cols, 0..);
        self.values.retain(|_| {
            places.next().is_some_and(|at| at / width >= dropped && cols.contains(&(at % width)))
        });
        self.lines.drain(..dropped);
        self.cols = cols.len();
    }

    /// The grid whose points it lists, if it has three columns and plainly does.
    fn as_points(&self, has_names: bool) -> Result<Option<Raster>> {
        if self.cols < 3 || !(3..self.cols).all(|col| self.column(col).all(f64::is_nan)) {
            return Ok(None);
        }
        let rows = self
            .values
            .chunks(self.cols)
            .zip(&self.lines)
            .filter(|(row, _)| !row.iter().all(|at| at.is_nan()));
        let points: Vec<_> =
            rows.map(|(row, &line)| Point { xy: [row[0], row[1]], z: row[2], line }).collect();
        let count = points.len();
        if count < 4 || !points.iter().flat_map(|point| point.xy).all(f64::is_finite) {
            return Ok(None);
        }
        // Heights repeat, but a list gives few points twice.
        match Lattice::fit(points).ok().filter(|lattice| 10 * lattice.len() >= 9 * count) {
            Some(lattice) if count >= SURE_POINTS && !has_names => Ok(Some(lattice.into_layer())),
            Some(_) => Err(Error::input("its three columns may be a grid of heights, or x, y and z of points").fix(
                "For points, make its header `x,y,z`. For a grid, type the rows under `heights` in a terrain file.",
            )),
            None => Ok(None),
        }
    }
}
