//! A TIFF's bands and its mask, as one sample a cell.

use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::image::Image;
use super::store::Store;
use crate::import::raster::{Samples, Sink, levels};
use crate::terrain::{Block, GridCell};
use crate::{Cell, Result};

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    FirstBand,
    /// The first three bands, which must be alike, and the value of white.
    Grey(u32),
    /// The first three as one number, with red highest.
    Packed,
}

pub(super) struct Cells {
    pub store: Arc<Store>,
    pub image: Image,
    pub meaning: Meaning,
    /// The band whose zeros have no data.
    pub alpha: Option<usize>,
    /// An image whose zeros have none, and its file.
    pub mask: Option<(Image, Arc<Store>)>,
    /// The samples of a chunk that the file leaves out.
    pub blank: f64,
}

impl Cells {
    /// A bit for each of the block's cells, or none at all if there is no mask.
    fn hidden(&self, block: &Block) -> Result<FixedBitSet> {
        let Some((mask, store)) = &self.mask else { return Ok(FixedBitSet::new()) };
        let mut hidden = FixedBitSet::with_capacity(block.cols.len() * block.rows.len());
        let read = mask.read(store, &[0], 0.0, block, |first, runs| {
            let cells = (index(block, first)..).zip(&runs[0]);
            cells.filter(|(_, sample)| **sample == 0.0).for_each(|(at, _)| hidden.insert(at));
            Ok(())
        });
        read.map(|()| hidden).map_err(|error| error.in_file(&store.path))
    }
}

fn index(block: &Block, cell: GridCell) -> usize {
    (cell.row - block.rows.start) as usize * block.cols.len() + (cell.col - block.cols.start) as usize
}

impl Samples for Cells {
    fn read(&self, block: &Block, sink: Sink) -> Result<()> {
        let hidden = self.hidden(block)?;
        let colours = if matches!(self.meaning, Meaning::FirstBand) { 1 } else { 3 };
        let bands: Vec<usize> = (0..colours).chain(self.alpha).collect();
        let read = self.image.read(&self.store, &bands, self.blank, block, |first, runs| {
            let (run, rest) = runs.split_first_mut().expect("the first band is always read");
            if let Some(alphas) = rest.get(colours - 1) {
                run.iter_mut()
                    .zip(alphas)
                    .filter(|(_, alpha)| **alpha == 0.0)
                    .for_each(|(cell, _)| *cell = f64::NAN);
            }
            if !hidden.is_empty() {
                let cells = (index(block, first)..).zip(run.iter_mut());
                cells.filter(|(at, _)| hidden[*at]).for_each(|(_, cell)| *cell = f64::NAN);
            }
            for (at, red) in run.iter_mut().enumerate().take(if colours == 1 { 0 } else { usize::MAX }) {
                let (green, blue) = (rest[0][at], rest[1][at]);
                *red = match self.meaning {
                    Meaning::Grey(white) if !red.is_nan() => {
                        let cell = Cell::new(first.col + at as u32, first.row);
                        levels::grey(
                            [*red, green, blue].map(|channel| u32::from(channel as u16).min(white)),
                            white,
                            cell,
                        )?
                        .into()
                    }
                    _ => (*red * 256.0 + green) * 256.0 + blue,
                };
            }
            sink(first, run);
            Ok(())
        });
        read.map_err(|error| error.in_file(&self.store.path))
    }

    fn band(&self, row: u32) -> Range<u32> {
        let own = self.image.band(row);
        let masks = self.mask.as_ref().map(|(mask, _)| mask.band(row));
        masks.filter(|masks| masks.len() > own.len()).unwrap_or(own)
    }
}
