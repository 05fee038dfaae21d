//! Grey images, in which a saved terrain keeps its heights and its surfaces.

use std::io::{self, Write};

use crate::{Cell, Error, ErrorKind, Result};

/// A grey PNG with `N` bytes a sample, high first. Samples equal to `transparent` are marked so.
pub(crate) fn encode_grey_png<const N: usize>(
    cols: u32,
    rows: u32,
    transparent: Option<[u8; N]>,
    sample: impl Fn(Cell) -> [u8; N],
) -> Result<Vec<u8>> {
    let encode = || -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, cols, rows);
        encoder.set_depth(if N == 2 { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
        // Noisy heights gain little from a slow search for repeats; classes gain much.
        encoder.set_compression(if N == 2 { png::Compression::Fast } else { png::Compression::Balanced });
        if let Some(transparent) = transparent {
            encoder.set_trns([&[0; 2][N..], &transparent[..]].concat());
        }
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        for row in 0..rows {
            let samples: Vec<[u8; N]> = (0..cols).map(|col| sample(Cell { col, row })).collect();
            stream.write_all(samples.as_flattened())?;
        }
        stream.finish()?;
        writer.finish()?;
        Ok(bytes)
    };
    encode().map_err(|error| Error::new(ErrorKind::Io, format!("the image cannot be encoded: {error}")))
}
