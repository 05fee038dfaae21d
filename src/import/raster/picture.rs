//! Images as shades of grey, as heights packed into colours, or as classes.

use super::levels::Levels;
use super::{Coding, Dense, Pixels, Raster, Samples, Sink, Source, Stream};
use crate::base::with_feature;
use crate::import::{HeightEncoding, TerrainOptions};
use crate::terrain::{Block, GridCell};
use crate::{Cell, Error, Result};

type Decode = fn(Box<dyn Stream>, u64) -> Result<Pixels>;

/// The ways in which each format's files start, and its decoder.
const FORMATS: [(&[&[u8]], Decode); 4] = [
    (&[b"\x89PNG"], |stream, bytes| {
        with_feature!("images", "read images", super::codecs::png(stream, bytes))
    }),
    (&[b"P2", b"P3", b"P5", b"P6"], |stream, bytes| {
        with_feature!("images", "read images", super::codecs::pnm(stream, bytes))
    }),
    (&[b"\xff\xd8\xff"], |stream, bytes| {
        with_feature!("images", "read images", super::codecs::jpeg(stream, bytes))
    }),
    (&[b"BM"], |stream, bytes| with_feature!("images", "read images", super::codecs::bmp(stream, bytes))),
];

impl Source {
    fn decoder(&self) -> Option<Decode> {
        let is_start = |start: &&[u8]| self.head.starts_with(start);
        FORMATS.iter().find(|(starts, _)| starts.iter().any(is_start)).map(|&(_, decode)| decode)
    }

    pub fn into_pixels(self) -> Result<Pixels> {
        let decode = self.decoder().ok_or_else(|| self.unknown_format())?;
        decode(self.stream, self.bytes).map_err(|error| error.in_file(&self.path))
    }
}

pub(super) fn recognises(source: &Source) -> bool {
    source.decoder().is_some()
}

pub(super) fn open(source: Source, options: &TerrainOptions) -> Result<Raster> {
    let pixels = source.into_pixels()?;
    let (cols, rows) = (pixels.cols, pixels.rows);
    if options.reads_classes {
        return classes(pixels);
    }
    if options.encoding.is_some() {
        let coding = Coding { is_packed: true, ..Coding::default() };
        return Ok(Raster { coding, ..Raster::bare(cols, rows, packed(&pixels)?) });
    }
    let (white, levels) = (pixels.white, Levels::new(pixels)?);
    let coding =
        Coding { white: Some(white.into()), grey_level: Some(levels.step().into()), ..Coding::default() };
    Ok(Raster { coding, ..Raster::bare(cols, rows, levels) })
}

pub(crate) fn classes(pixels: Pixels) -> Result<Raster> {
    if pixels.is_lossy {
        return Err(Error::input("a JPEG cannot be a surface map, since its compression changes the values")
            .fix("Export the classes again from their source, as a PNG."));
    }
    let palette = pixels.palette.clone();
    let coding =
        Coding { white: Some(pixels.white.into()), is_packed: palette.is_empty(), ..Coding::default() };
    Ok(Raster { coding, palette, ..Raster::bare(pixels.cols, pixels.rows, Classes(pixels)) })
}

/// Each pixel's index in the palette, or else its colour as three digits that run up to white.
struct Classes(Pixels);

impl Samples for Classes {
    fn read(&self, block: &Block, sink: Sink) -> Result<()> {
        let (mut run, levels) = (Vec::new(), f64::from(self.0.white) + 1.0);
        for row in block.rows.clone() {
            run.clear();
            run.extend(block.cols.clone().map(|col| self.0.at(Cell { col, row })).map(|pixel| {
                match pixel.index {
                    Some(index) => index.into(),
                    None if pixel.is_transparent => f64::NAN,
                    None => {
                        pixel.rgb.iter().fold(0.0, |number, &channel| levels * number + f64::from(channel))
                    }
                }
            }));
            sink(GridCell::new(block.cols.start, row), &mut run);
        }
        Ok(())
    }
}

/// Each pixel's colour as a number of 24 bits, which an `f32` holds exactly.
fn packed(pixels: &Pixels) -> Result<Dense<f32>> {
    if pixels.is_lossy || pixels.white != 255 || (pixels.channels < 3 && pixels.palette.is_empty()) {
        return Err(HeightEncoding::unfit());
    }
    let number = |cell| {
        let pixel = pixels.at(cell);
        let number = pixel.rgb.iter().fold(0.0, |number, &channel| 256.0 * number + f32::from(channel));
        if pixel.is_transparent { f32::NAN } else { number }
    };
    let cells = (0..pixels.rows).flat_map(|row| (0..pixels.cols).map(move |col| Cell { col, row }));
    Ok(Dense { cols: pixels.cols, samples: cells.map(number).collect() })
}

impl HeightEncoding {
    pub(crate) fn unfit() -> Error {
        Error::input("heights are packed only into colours of 8 bits a channel, kept without loss, and this file has none")
            .fix("Leave out ‹encoding›, or get the tile as a PNG.")
    }
}
