//! An image as grey levels, the form in which it holds heights.

use fixedbitset::FixedBitSet;

use super::{Pixels, Samples, Sink, hex};
use crate::terrain::{Block, GridCell};
use crate::{Cell, Error, Result};

/// Channels that differ by this many levels in 255 are still grey: editors round each on its own.
const GREY_SPREAD: u32 = 4;

/// One grey level a cell.
pub(super) struct Levels {
    cols: u32,
    white: u16,
    greys: Vec<u16>,
    /// Empty if no pixel is transparent.
    holes: FixedBitSet,
}

impl Levels {
    /// Takes the image, so that it is freed before the heights are made.
    pub fn new(pixels: Pixels) -> Result<Self> {
        let Pixels { cols, rows, white, .. } = pixels;
        let mut holes = FixedBitSet::new();
        if pixels.channels == 1 && pixels.palette.is_empty() {
            let samples = pixels.samples;
            let greys = match white {
                ..=255 => samples.into_iter().map(u16::from).collect(),
                _ => samples.as_chunks().0.iter().copied().map(u16::from_be_bytes).collect(),
            };
            return Ok(Self { cols, white, greys, holes });
        }
        let cells = cols as usize * rows as usize;
        let mut greys = Vec::with_capacity(cells);
        for cell in (0..rows).flat_map(|row| (0..cols).map(move |col| Cell { col, row })) {
            let pixel = pixels.at(cell);
            if pixel.is_transparent {
                holes.grow(cells);
                holes.insert(greys.len());
            }
            greys.push(if pixel.is_transparent {
                0
            } else {
                grey(pixel.rgb.map(u32::from), white.into(), cell)?
            });
        }
        Ok(Self { cols, white, greys, holes })
    }

    /// The levels from one grey to the next: more than 1 where 8 bits were widened to 16.
    pub fn step(&self) -> u16 {
        let divides = |step: &u16| self.greys.iter().all(|grey| grey.is_multiple_of(*step));
        [257, 256].into_iter().find(|step| self.white == u16::MAX && divides(step)).unwrap_or(1)
    }
}

/// The level of a pixel, which must be grey.
#[inline]
pub(super) fn grey(rgb: [u32; 3], white: u32, cell: Cell) -> Result<u16> {
    let [red, green, blue] = rgb;
    if (red.max(green).max(blue) - red.min(green).min(blue)) * 255 <= GREY_SPREAD * white {
        return Ok(((red + green + blue + 1) / 3) as u16);
    }
    let colour = hex(rgb.map(|channel| ((channel * 255 + white / 2) / white) as u8));
    Err(Error::input(format!(
        "this is a picture in colour, not a heightmap: pixel {cell} is {colour}, which is not grey"
    ))
    .fix(
        "Export the heights in shades of grey, best as a 16-bit PNG. If they are packed into the colours, give ‹encoding = \"terrain-rgb\"› or ‹encoding = \"terrarium\"›.",
    ))
}

impl Samples for Levels {
    fn read(&self, block: &Block, sink: Sink) -> Result<()> {
        let mut run = Vec::new();
        for row in block.rows.clone() {
            let first = row as usize * self.cols as usize + block.cols.start as usize;
            run.clear();
            run.extend(self.greys[first..first + block.cols.len()].iter().copied().map(f64::from));
            if !self.holes.is_empty() {
                (first..)
                    .zip(&mut run)
                    .filter(|(at, _)| self.holes[*at])
                    .for_each(|(_, grey)| *grey = f64::NAN);
            }
            sink(GridCell::new(block.cols.start, row), &mut run);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grey_level_is_the_real_step_of_the_data() {
        for (white, greys, step) in
            [(255, [0, 8], 1), (65_535, [257, 771], 257), (65_535, [256, 768], 256), (65_535, [257, 768], 1)]
        {
            assert_eq!(
                Levels { cols: 2, white, greys: greys.into(), holes: FixedBitSet::new() }.step(),
                step
            );
        }
    }
}
