//! TIFF and GeoTIFF. The `tiff` crate refuses palettes and masks, and decodes only whole strips, so this
//! reads the directories itself and takes only the codecs from libraries.

mod cells;
mod codec;
mod directory;
mod faults;
mod georeference;
mod image;
mod rows;
mod sample;
mod store;

use std::path::Path;
use std::sync::Arc;

use super::{Dense, Raster, Source, beside};
use crate::import::{HeightEncoding, TerrainOptions};
use crate::io::tiff_tags as tag;
use crate::{Error, Result};
use cells::{Cells, Meaning};
use directory::{Directory, Tags};
use faults::damaged;
use image::Image;
use sample::Kind;
use store::{Handle, Store};

/// Bits of an image's subfile type.
const OVERVIEW: u64 = 1;
const MASK: u64 = 4;

/// Photometric interpretations.
const WHITE_IS_ZERO: u64 = 0;
const BLACK_IS_ZERO: u64 = 1;
const RGB: u64 = 2;
const PALETTE: u64 = 3;

pub(super) fn open(source: Source, options: &TerrainOptions) -> Result<Raster> {
    let store = Arc::new(Store::new(source)?);
    let mut handle = store.handle()?;
    let (mut pages, mut masks) = (Vec::new(), Vec::new());
    for directory in directory::all(&mut handle)? {
        let kind = Tags { directory: &directory, handle: &mut handle }.whole(tag::SUBFILE_TYPE)?.unwrap_or(0);
        match kind & (OVERVIEW | MASK) {
            MASK if pages.len() == 1 => masks.push(directory),
            // A file of overviews starts with one.
            kind if kind == 0 || pages.is_empty() => pages.push(directory),
            _ => {}
        }
    }
    let mut tags = Tags { directory: &pages[0], handle: &mut handle };
    let image = Image::new(&mut tags)?;
    let mut layer = Raster::bare(image.cols, image.rows, Dense::<u8> { cols: 0, samples: Vec::new() });
    let is_placed = georeference::read(&mut tags, options, &mut layer)?;
    if pages.len() > 1 {
        take_first(
            &format!("{} images", pages.len()),
            "gdal_translate GTIFF_DIR:2:FILE",
            options,
            &mut layer,
        );
    }
    let blank = layer.coding.no_data.unwrap_or(0.0);
    let (meaning, alpha) = bands(&mut tags, &image, options, is_placed, &mut layer)?;
    let mask = mask(masks.first(), &mut handle, &store, &mut layer)?;
    layer.samples = Box::new(Cells { store: Arc::clone(&store), image, meaning, alpha, mask, blank });
    Ok(layer)
}

/// Notes that only the first of several images or bands is read. Something must say that it holds the heights.
fn take_first(several: &str, command: &str, options: &TerrainOptions, layer: &mut Raster) {
    let other = format!("Pick another with `{command}`.");
    if options.scales_heights() || options.reads_classes || layer.coding.unit_m.is_some() {
        layer.warnings.push(format!("The TIFF has {several}, and only the first is read. {other}"));
    } else {
        layer.ambiguities.push(
            Error::input(format!("the TIFF has {several}, and does not say which holds heights"))
                .fix(format!("If the first does, give their unit, as in ‹height_unit = \"m\"›. {other}")),
        );
    }
}

/// Settles what the bands mean, and finds the alpha band.
fn bands(
    tags: &mut Tags,
    image: &Image,
    options: &TerrainOptions,
    is_placed: bool,
    layer: &mut Raster,
) -> Result<(Meaning, Option<usize>)> {
    let (format, photometric) = (image.format, tags.whole(tag::PHOTOMETRIC)?.unwrap_or(BLACK_IS_ZERO));
    let extras = tags.wholes(tag::EXTRA_SAMPLES)?;
    let alpha = (1..image.bands).rev().zip(extras.iter().rev()).find(|(_, kind)| matches!(kind, 1 | 2));
    let alpha = alpha.map(|(band, _)| band);
    let white = (format.kind == Kind::Unsigned && format.bits <= 16).then(|| (1_u32 << format.bits) - 1);
    let has_three = alpha.unwrap_or(image.bands) >= 3;
    let meaning = match (photometric, white) {
        _ if photometric == PALETTE && options.encoding.is_some() => return Err(HeightEncoding::unfit()),
        (_, Some(255)) if has_three && (options.encoding.is_some() || options.reads_classes) => {
            Meaning::Packed
        }
        (RGB, Some(white)) if has_three => Meaning::Grey(white),
        (..=PALETTE, _) => Meaning::FirstBand,
        _ => {
            return Err(Error::input("this is a picture in colours such as CMYK or Lab, not a heightmap")
                .fix("Export the heights themselves, as one band."));
        }
    };
    let coding = &mut layer.coding;
    match meaning {
        Meaning::Packed => {
            // A cell has no data if each of its bands has that value.
            (coding.is_packed, coding.no_data) =
                (true, coding.no_data.map(|value| value * f64::from(0x01_01_01)));
        }
        _ => {
            (coding.white, coding.grey_level) =
                (white.map(f64::from), white.filter(|_| !is_placed).map(|_| 1.0))
        }
    }
    if (format.kind, format.bits) == (Kind::Float, 16) {
        coding.no_data = coding.no_data.map(|value| half::f16::from_f64(value).into());
    }
    if !is_placed && tags.whole(tag::ORIENTATION)?.is_some_and(|code| code > 1) {
        return Err(Error::input("the image asks to be shown turned or mirrored, so north is in doubt")
            .fix("Save it again with north in its first row, and with no orientation tag."));
    }
    if photometric == WHITE_IS_ZERO && options.height_range_m.is_some() {
        layer.ambiguities.push(
            Error::input(
                "the TIFF shows a sample of 0 as white, so a range from black to white could run either way",
            )
            .fix(
                "In place of the range, give ‹height_scale› and ‹height_offset›, which apply to the samples.",
            ),
        );
    }
    if matches!(meaning, Meaning::FirstBand) && image.bands > 1 + usize::from(alpha.is_some()) {
        take_first(&format!("{} bands", image.bands), "gdal_translate -b 2", options, layer);
    }
    if photometric == PALETTE {
        layer.palette = palette(&tags.wholes(tag::COLOUR_MAP)?);
    }
    Ok((meaning, alpha))
}

/// A colour map has all its reds, then its greens, then its blues, in 16 bits; old writers used 8.
fn palette(map: &[u64]) -> Vec<[u8; 4]> {
    let (len, shift) = (map.len() / 3, if map.iter().any(|&channel| channel > 255) { 8 } else { 0 });
    let channel = |at: usize| (map[at] >> shift) as u8;
    (0..len).map(|at| [channel(at), channel(len + at), channel(2 * len + at), 255]).collect()
}

/// The mask in the file, or else in a `.msk` file beside it.
fn mask(
    own: Option<&Directory>,
    handle: &mut Handle,
    store: &Arc<Store>,
    layer: &mut Raster,
) -> Result<Option<(Image, Arc<Store>)>> {
    let beside = |path: &Path| {
        let source = Source::open(path)?;
        if !source.is_tiff() {
            return Err(
                Error::input("this mask is not a TIFF").fix("Export the map again, or delete the mask.")
            );
        }
        let store = Arc::new(Store::new(source)?);
        let mut handle = store.handle()?;
        let image =
            Image::new(&mut Tags { directory: &directory::all(&mut handle)?[0], handle: &mut handle })?;
        Ok((image, Arc::clone(&store)))
    };
    let (mask, store) = if let Some(directory) = own {
        (Image::new(&mut Tags { directory, handle })?, Arc::clone(store))
    } else if let Some(path) = beside::appended(&store.path, "msk") {
        layer.sidecars.push(path.clone());
        beside(&path).map_err(|error| error.in_file(&path))?
    } else {
        return Ok(None);
    };
    if (mask.cols, mask.rows) != (layer.cols, layer.rows) {
        let cause = format!(
            "the mask has {} × {} cells, and the map {} × {}",
            mask.cols, mask.rows, layer.cols, layer.rows
        );
        return Err(damaged(cause).in_file(&store.path));
    }
    Ok(Some((mask, store)))
}
