//! How one image of a TIFF is cut into chunks, which are strips or tiles, and where those lie in the file.

use std::ops::Range;

use super::codec::Compression;
use super::directory::Tags;
use super::faults::{damaged, truncated, unsupported};
use super::sample::{Format, Kind, Predictor};
use super::store::Store;
use crate::io::tiff_tags as tag;
use crate::{Error, ErrorKind, Result};

/// A chunk's row is held whole, and so is a bit for each cell of a mask's chunk.
const MOST_ROW_BYTES: u64 = 128 << 20;
const MOST_CHUNK_CELLS: u64 = 1 << 33;

pub(super) struct Image {
    pub cols: u32,
    pub rows: u32,
    pub bands: usize,
    pub format: Format,
    pub compression: Compression,
    /// A chunk's columns and rows. Those at the right and at the bottom may reach past the image.
    pub chunk: [u32; 2],
    is_tiled: bool,
    offsets: Vec<u64>,
    lens: Vec<u64>,
}

impl Image {
    /// Checks that the file can hold all that its directory claims.
    pub fn new(tags: &mut Tags) -> Result<Self> {
        let store = tags.handle.store;
        let compression = Compression::from_code(tags.whole(tag::COMPRESSION)?.unwrap_or(1), &store.path)?;
        let (cols, rows) =
            (count(tags, tag::WIDTH, "width", None)?, count(tags, tag::HEIGHT, "height", None)?);
        let bands = count(tags, tag::SAMPLES_PER_PIXEL, "number of bands", Some(1))? as usize;
        let format = format(tags, compression, bands)?;
        let is_tiled = tags.has(tag::TILE_WIDTH);
        let chunk = if is_tiled {
            [
                count(tags, tag::TILE_WIDTH, "tile width", None)?,
                count(tags, tag::TILE_HEIGHT, "tile height", None)?,
            ]
        } else {
            [cols, count(tags, tag::ROWS_PER_STRIP, "strip height", Some(rows))?]
        };
        let [offsets, lens] = if tags.has(tag::TILE_OFFSETS) {
            [tag::TILE_OFFSETS, tag::TILE_BYTES]
        } else {
            [tag::STRIP_OFFSETS, tag::STRIP_BYTES]
        };
        let (offsets, lens) = (tags.wholes(offsets)?, tags.wholes(lens)?);
        let image = Self { cols, rows, bands, format, compression, chunk, is_tiled, offsets, lens };
        image.check(store).map(|()| image)
    }

    fn check(&self, store: &Store) -> Result<()> {
        let (Self { cols, rows, .. }, [width, height]) = (self, self.chunk);
        let row_bits = u128::from(width) * (self.format.stride as u128 * self.format.bits as u128);
        if row_bits > (8 * MOST_ROW_BYTES).into()
            || u64::from(width) * u64::from(height.min(*rows)) > MOST_CHUNK_CELLS
        {
            let cause =
                format!("the TIFF claims {cols} × {rows} cells, in pieces that are too large to read");
            return Err(Error::new(ErrorKind::TooLarge, cause).fix(format!(
                "If it is so large, cut it up with `gdal_translate -co TILED=YES \"{}\" tiled.tif`.",
                store.path.display()
            )));
        }
        let [across, down] = self.chunks();
        let needed = (across as u64 * down as u64).saturating_mul((self.bands / self.format.stride) as u64);
        let listed = self.offsets.len().min(self.lens.len());
        if (listed as u64) < needed {
            let noun = self.noun();
            return Err(damaged(format!(
                "{cols} × {rows} cells take {needed} {noun}s, but it lists {listed}"
            )));
        }
        for index in 0..needed as usize {
            let (offset, len) = self.place(index);
            let held = self.rows_of(index / across % down).len() as u64;
            if len > 0 && !store.holds(offset, len) {
                return Err(truncated(self.name(index), store.bytes));
            }
            if len > 0 && len.saturating_mul(self.compression.best_ratio()) < held * self.row_bytes() as u64 {
                return Err(damaged(format!("{} is too short for {width} × {held} cells", self.name(index))));
            }
            // A chunk that was left out on purpose has neither.
            if (len == 0) != (offset == 0) {
                return Err(damaged(format!("{} has {len} bytes at offset {offset}", self.name(index))));
            }
        }
        Ok(())
    }

    /// How many there are across and down.
    pub fn chunks(&self) -> [usize; 2] {
        [self.cols.div_ceil(self.chunk[0]) as usize, self.rows.div_ceil(self.chunk[1]) as usize]
    }

    /// The image's rows in the chunks that are so far down.
    pub fn rows_of(&self, down: usize) -> Range<u32> {
        let first = down as u32 * self.chunk[1];
        first..first.saturating_add(self.chunk[1]).min(self.rows)
    }

    /// The rows that are best read together with this one.
    pub fn band(&self, row: u32) -> Range<u32> {
        if self.compression == Compression::None && !self.is_tiled {
            return row..row + 1;
        }
        self.rows_of((row / self.chunk[1]) as usize)
    }

    pub fn row_bytes(&self) -> usize {
        (self.chunk[0] as usize * self.format.stride * self.format.bits).div_ceil(8)
    }

    /// A chunk's offset and length. That is 0 in a sparse file, for one with nothing in it.
    pub fn place(&self, index: usize) -> (u64, u64) {
        (self.offsets[index], self.lens[index])
    }

    pub fn name(&self, index: usize) -> String {
        format!("{} {} of {}", self.noun(), index + 1, self.offsets.len())
    }

    fn noun(&self) -> &'static str {
        if self.is_tiled { "tile" } else { "strip" }
    }
}

fn count(tags: &mut Tags, tag: u16, what: &str, default: Option<u32>) -> Result<u32> {
    match tags.whole(tag)? {
        Some(count) => u32::try_from(count)
            .ok()
            .filter(|&count| count > 0)
            .ok_or_else(|| damaged(format!("its {what} is {count}"))),
        None => default.ok_or_else(|| damaged(format!("it has no {what}"))),
    }
}

fn format(tags: &mut Tags, compression: Compression, bands: usize) -> Result<Format> {
    const AS_FLOATS: &str = "-ot Float32 -co NBITS=32 ";
    let path = &tags.handle.store.path;
    let mut shared =
        |tag| match tags.wholes(tag)?[..] {
            [] => Ok(1),
            [first, ref rest @ ..] if rest.iter().all(|&other| other == first) => Ok(first),
            _ => Err(Error::input("the TIFF's bands have samples of different types")
                .fix("Export the heights alone.")),
        };
    let bits = shared(tag::BITS_PER_SAMPLE)?;
    let (kind, name) = match shared(tag::SAMPLE_FORMAT)? {
        1 | 4 => (Kind::Unsigned, "integers"),
        2 => (Kind::Signed, "signed integers"),
        3 => (Kind::Float, "floats"),
        5 | 6 => return Err(unsupported("complex numbers", AS_FLOATS, path)),
        code => return Err(damaged(format!("its sample format is {code}"))),
    };
    let predictor = match (compression, tags.whole(tag::PREDICTOR)?.unwrap_or(1)) {
        // These have no predictor, whatever the tag says.
        (Compression::None | Compression::PackBits, _) | (_, 1) => Predictor::None,
        (_, 2) => Predictor::Samples,
        (_, 3) => Predictor::Bytes,
        (_, code) => return Err(damaged(format!("its predictor is {code}"))),
    };
    let stride = match tags.whole(tag::PLANAR)?.unwrap_or(1) {
        _ if bands == 1 => 1,
        1 => bands,
        2 => 1,
        code => return Err(damaged(format!("its planar configuration is {code}"))),
    };
    if tags.whole(tag::FILL_ORDER)? == Some(2) {
        return Err(unsupported("the bits of its bytes in reverse", "", path));
    }
    let format =
        Format { kind, bits: bits as usize, is_big_endian: tags.directory.is_big_endian, predictor, stride };
    if format.is_readable() {
        Ok(format)
    } else {
        Err(unsupported(format!("{name} of {bits} bits"), AS_FLOATS, path))
    }
}
