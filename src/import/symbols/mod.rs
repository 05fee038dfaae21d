//! Maps typed in symbols, one a cell: level ground between walls, in cells of 1 m unless the options say.

pub(crate) mod city;
pub(crate) mod format;
mod legend;
mod maze;
mod moving_ai;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::raster::{Raster, Samples, Sink, Source};
use super::{TerrainOptions, load};
use crate::terrain::{Block, Grid, GridCell, PLAIN};
use crate::{Cell, Error, Result, Terrain};
use format::{Format, Rows};
use legend::{Legend, WALL};

/// The first that recognises a file reads it.
const FORMATS: [&Format; 3] = [&moving_ai::FORMAT, &city::FORMAT, &maze::FORMAT];

/// Each cell's class in a [`Legend`], row by row.
struct Classes {
    cols: usize,
    cells: Vec<u8>,
}

pub(super) fn recognises(source: &Source, options: &TerrainOptions) -> bool {
    format_of(source, options).is_some()
}

/// Opens a file that it [`recognises`].
pub(super) fn open(source: Source, options: &TerrainOptions) -> Result<Terrain> {
    let format = format_of(&source, options).ok_or_else(|| source.unknown_format())?;
    let path = source.path.clone();
    let mut terrain = read(format, &source.into_text()?, options).map_err(|error| error.in_file(&path))?;
    terrain.files.push(path);
    Ok(terrain)
}

pub(crate) fn read(format: &Format, text: &str, options: &TerrainOptions) -> Result<Terrain> {
    let (rows, legend) = ((format.rows)(text)?, Legend::new(format, &options.cell_weights)?);
    Grid::check_size(rows.cols as u64, rows.lines.len() as u64)?;
    let (classes, places) = classify(format, &rows, &legend)?;
    let classes = Arc::new(classes);

    let layer = Raster::bare(rows.cols as u32, rows.lines.len() as u32, classes.clone());
    let mut terrain =
        load::from_layer(layer, None, &options.or(&TerrainOptions::new().cell_size_m([1.0; 2])))?;
    terrain.symbol_lines = Some([rows.lines[0].0, rows.lines[rows.lines.len() - 1].0]);
    terrain.warnings.extend(rows.warnings);
    let mut is_used = [false; 256];
    classes.cells.iter().for_each(|&class| is_used[usize::from(class)] = true);
    if legend.grounds().any(|(class, name, _)| is_used[class] && name != PLAIN) {
        let class = |cell: Cell| classes.cells[cell.row as usize * classes.cols + cell.col as usize].into();
        terrain =
            terrain.with_surfaces(&legend.grounds().map(|(_, name, _)| name).collect::<Vec<_>>(), class)?;
    }
    if format.is_weighted || legend.is_reweighted {
        for (_, name, weight) in legend.grounds() {
            if terrain.surface_names().contains(&name) {
                terrain = terrain.with_weight(name, weight)?;
            }
        }
    }
    for (symbol, cell) in places {
        if terrain.height_m(cell).is_some() {
            terrain = terrain.with_place(&symbol.to_string(), cell)?;
        }
    }
    let is_absent = |name: &&String| {
        let is_plain = *name == "." && is_used[0] && options.cell_weights[*name].is_finite();
        let cases = [name.to_ascii_uppercase(), name.to_ascii_lowercase()];
        !is_plain && !rows.lines.iter().any(|(_, line)| cases.iter().any(|case| line.contains(case)))
    };
    let absent = options.cell_weights.keys().filter(is_absent);
    terrain
        .warnings
        .extend(absent.map(|symbol| format!("The map has no `{symbol}`, so its weight changes nothing.")));
    Ok(terrain)
}

/// The class of every cell, and the cells that are named.
fn classify(format: &Format, rows: &Rows, legend: &Legend) -> Result<(Classes, Vec<(char, Cell)>)> {
    let (mut cells, mut places) = (Vec::new(), Vec::<(char, Cell)>::new());
    for (row, &(number, line)) in (0..).zip(&rows.lines) {
        let fail = |cause: String, fix: &str| Err(Error::input(cause).fix(fix).at_line(number));
        let before = cells.len();
        // Blanks past the last column are no cells.
        let symbols = line.chars().take(rows.cols.max(line.trim_end().chars().count()));
        for (col, symbol) in (0..).zip(symbols) {
            let Some(class) = legend.class(symbol) else {
                let cause =
                    format!("{symbol:?}, at {}, is not a symbol of {}", Cell { col, row }, format.name);
                return fail(cause, &legend::advice(format, symbol));
            };
            cells.push(class);
            let mark = symbol.to_ascii_uppercase();
            if mark.is_ascii_uppercase() && format.places.contains(mark) && class != WALL {
                if let Some((_, first)) = places.iter().find(|(other, _)| *other == mark) {
                    let first_line = rows.lines[first.row as usize].0;
                    return fail(
                        format!("this is a second {mark}; the first is in line {first_line}"),
                        "Keep one.",
                    );
                }
                places.push((mark, Cell { col, row }));
            }
        }
        if cells.len() - before != rows.cols {
            let cause =
                format!("this row has {} cells, but {} {}", cells.len() - before, rows.authority, rows.cols);
            return fail(
                cause,
                "Give every row the same number. Editors may drop spaces at the end of a line: use dots.",
            );
        }
    }
    Ok((Classes { cols: rows.cols, cells }, places))
}

impl Samples for Arc<Classes> {
    fn read(&self, block: &Block, sink: Sink) -> Result<()> {
        let mut run = Vec::new();
        for row in block.rows.clone() {
            let classes =
                &self.cells[row as usize * self.cols + block.cols.start as usize..][..block.cols.len()];
            run.clear();
            run.extend(classes.iter().map(|&class| if class == WALL { f64::NAN } else { 0.0 }));
            sink(GridCell::new(block.cols.start, row), &mut run);
        }
        Ok(())
    }
}

/// The symbols that the options weigh count as a maze's own.
pub(crate) fn format_of(source: &Source, options: &TerrainOptions) -> Option<&'static Format> {
    let is_toml = source.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let head = (!is_toml && !source.is_binary()).then(|| source.head_text())?;
    let symbols: Vec<char> = options.cell_weights.keys().filter_map(|name| name.parse().ok()).collect();
    let is_maze = || !symbols.is_empty() && (maze::FORMAT.recognises)(&head.replace(&symbols[..], "."));
    FORMATS
        .into_iter()
        .find(|format| (format.recognises)(&head))
        .or_else(|| is_maze().then_some(&maze::FORMAT))
}
