//! An image, decoded to the very samples that the file holds.

use crate::Cell;

/// A decoded image.
pub(crate) struct Pixels {
    pub cols: u32,
    pub rows: u32,
    /// The largest value that a sample can have. Above 255, a sample is two bytes, high first.
    pub white: u16,
    /// If not empty, each sample is an index into these colours.
    pub palette: Vec<[u8; 4]>,
    /// Whether compression may have changed the samples.
    pub is_lossy: bool,
    /// Grey, grey and alpha, RGB, or RGB and alpha.
    pub(super) channels: usize,
    pub(super) samples: Vec<u8>,
}

/// One pixel of an image.
#[derive(Clone, Copy)]
pub(crate) struct Pixel {
    pub rgb: [u16; 3],
    /// The pixel's entry in the palette, if there is one.
    pub index: Option<u8>,
    pub is_transparent: bool,
}

impl Pixels {
    #[inline]
    pub fn at(&self, cell: Cell) -> Pixel {
        let first = (cell.row as usize * self.cols as usize + cell.col as usize) * self.channels;
        if !self.palette.is_empty() {
            let index = self.samples[first];
            let [red, green, blue, alpha] = self.palette[usize::from(index)].map(u16::from);
            return Pixel { rgb: [red, green, blue], index: Some(index), is_transparent: alpha == 0 };
        }
        let sample = |channel: usize| match first + channel {
            at if self.white > 255 => u16::from_be_bytes([self.samples[2 * at], self.samples[2 * at + 1]]),
            at => self.samples[at].into(),
        };
        Pixel {
            rgb: if self.channels < 3 { [sample(0); 3] } else { [sample(0), sample(1), sample(2)] },
            index: None,
            is_transparent: self.channels.is_multiple_of(2) && sample(self.channels - 1) == 0,
        }
    }

    /// Whether nothing at all shows through a pixel.
    pub fn is_opaque(&self, cell: Cell) -> bool {
        if let Some(index) = self.at(cell).index {
            return self.palette[usize::from(index)][3] == 255;
        }
        let width = 1 + usize::from(self.white > 255);
        let end = (cell.row as usize * self.cols as usize + cell.col as usize + 1) * self.channels * width;
        self.channels % 2 == 1 || self.samples[end - width..end] == self.white.to_be_bytes()[2 - width..]
    }
}

/// A colour as `#rrggbb`.
pub(crate) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
