//! Puts a raster's rows in order from north to south, and its columns from west to east.

use std::ops::Range;
use std::path::Path;

use super::{Raster, Samples, Sink};
use crate::terrain::{Block, GridCell};
use crate::{Error, Result};

/// Rows and columns are at right angles if the cosine between them is less. Files round their steps.
const MOST_SHEAR: f64 = 1e-4;

/// A grid that is turned stays so, but is no longer a mirror image.
pub(super) fn turn(layer: Raster, path: &Path) -> Result<Raster> {
    let Some(mut placement) = layer.placement else { return Ok(layer) };
    let ([ax, ay], [dx, dy], [across, down]) = (placement.across, placement.down, placement.steps());
    if !(across * down).is_normal() || !placement.anchor_xy.iter().all(|at| at.is_finite()) {
        let [x, y] = placement.anchor_xy;
        return Err(Error::input(format!(
            "its georeference is damaged: cells of {across:?} × {down:?} at {x:?},{y:?}"
        ))
        .fix("Export it again, with its cell size and its position."));
    }
    if (ax * dx + ay * dy).abs() > MOST_SHEAR * across * down {
        return Err(Error::input("its rows and columns are not at right angles")
            .fix(format!("Square it with `gdalwarp -r bilinear \"{}\" square.tif`.", path.display())));
    }
    let flips = if placement.is_upright() { [ax < 0.0, dy > 0.0] } else { [false, placement.area() > 0.0] };
    if flips == [false; 2] {
        return Ok(layer);
    }
    let counts = [layer.cols, layer.rows];
    for axis in (0..2).filter(|&axis| flips[axis]) {
        placement = placement.reversed(axis, counts[axis]);
    }
    let samples = Box::new(Reversed { inner: layer.samples, counts, flips });
    Ok(Raster { placement: Some(placement), samples, ..layer })
}

struct Reversed {
    inner: Box<dyn Samples>,
    /// Columns, then rows.
    counts: [u32; 2],
    flips: [bool; 2],
}

impl Reversed {
    fn span(&self, axis: usize, span: Range<u32>) -> Range<u32> {
        let count = self.counts[axis];
        if self.flips[axis] { count.saturating_sub(span.end)..count - span.start } else { span }
    }
}

impl Samples for Reversed {
    fn read(&self, block: &Block, sink: Sink) -> Result<()> {
        let block = Block { cols: self.span(0, block.cols.clone()), rows: self.span(1, block.rows.clone()) };
        self.inner.read(&block, &mut |GridCell { col, row }, run| {
            if self.flips[0] {
                run.reverse();
            }
            sink(
                GridCell::new(
                    self.span(0, col..col + run.len() as u32).start,
                    self.span(1, row..row + 1).start,
                ),
                run,
            );
        })
    }

    fn band(&self, row: u32) -> Range<u32> {
        self.span(1, self.inner.band(self.span(1, row..row + 1).start))
    }
}
