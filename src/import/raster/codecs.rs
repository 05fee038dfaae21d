//! One function for each image format. Each judges the size in the header before it allocates.

use std::fmt::Display;
use std::io::Read;

use image::ImageDecoder;
use image::codecs::bmp::BmpDecoder;
use image::codecs::pnm::{PnmDecoder, SampleEncoding};
use image::metadata::Orientation;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Pixels, Stream};
use crate::terrain::check_fits;
use crate::{Error, ErrorKind, Result};

/// Uses `png` itself, since `image` hides a palette's indices.
pub(super) fn png(stream: Box<dyn Stream>, file_bytes: u64) -> Result<Pixels> {
    /// Deflate packs no more than this many bytes into one.
    const BEST_RATIO: u64 = 1032;
    let mut decoder = png::Decoder::new_with_limits(stream, png::Limits { bytes: 1 << 30 });
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let (cols, rows) = header.size();
    check_header(cols, rows, file_bytes * BEST_RATIO * 8 / header.bits_per_pixel() as u64)?;
    let has_palette = header.color_type == png::ColorType::Indexed;
    let bits = header.bit_depth as u8;
    if !has_palette {
        decoder.set_transformations(png::Transformations::EXPAND);
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (colour, depth) = reader.output_color_type();
    let white = if depth == png::BitDepth::Sixteen { u16::MAX } else { 255 };
    let mut pixels = blank(cols, rows, colour.samples(), white)?;
    let frame = reader.next_frame(&mut pixels.samples).map_err(damaged)?;
    if (frame.width, frame.height) != (cols, rows) {
        return Err(damaged("its first frame is not the size of the image"));
    }
    if !has_palette {
        if bits < 8 {
            // The decoder stretches these samples to a byte, which would change classes and hide terraces.
            pixels.white = (1 << bits) - 1;
            pixels.samples.iter_mut().for_each(|sample| *sample >>= 8 - bits);
        }
        return Ok(pixels);
    }
    unpack(&mut pixels.samples, cols as usize, depth as usize);
    let info = reader.info();
    let alphas = info.trns.as_deref().unwrap_or_default().iter().copied().chain(std::iter::repeat(255));
    let (colours, _) = info.palette.as_deref().unwrap_or_default().as_chunks();
    with_palette(pixels, colours.iter().zip(alphas))
}

/// Takes only the header from `image`, which would stretch the samples and round them.
pub(super) fn pnm(stream: Box<dyn Stream>, file_bytes: u64) -> Result<Pixels> {
    let decoder = PnmDecoder::new(stream).map_err(damaged)?;
    let channels = decoder.color_type().channel_count().into();
    let (mut stream, header) = decoder.into_inner();
    check_header(header.width(), header.height(), file_bytes)?;
    let white = u16::try_from(header.maximal_sample()).map_err(damaged)?;
    let mut pixels = blank(header.width(), header.height(), channels, white)?;
    let width = if white > 255 { 2 } else { 1 };
    let too_bright = || damaged(format!("a sample is not a whole number from 0 to its maximum, {white}"));
    if header.subtype().sample_encoding() == SampleEncoding::Binary {
        read_raster(&mut stream, &mut pixels.samples)?;
        let brightest = &white.to_be_bytes()[2 - width..];
        let is_valid =
            matches!(white, 255 | u16::MAX) || pixels.samples.chunks(width).all(|s| s <= brightest);
        return if is_valid { Ok(pixels) } else { Err(too_bright()) };
    }
    let mut text = String::new();
    stream.read_to_string(&mut text).map_err(damaged)?;
    let mut words =
        text.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split_whitespace());
    for sample in pixels.samples.chunks_mut(width) {
        let word = words.next().ok_or_else(|| damaged("it has fewer samples than its header says"))?;
        let value = word.parse::<u16>().ok().filter(|&value| value <= white).ok_or_else(too_bright)?;
        sample.copy_from_slice(&value.to_be_bytes()[2 - width..]);
    }
    words.next().map_or(Ok(pixels), |_| Err(damaged("it has more samples than its header says")))
}

/// Reads the samples of a binary PGM or PPM. Only the file's length shows that they start in the right place.
fn read_raster(stream: &mut impl Read, samples: &mut [u8]) -> Result<()> {
    stream.read_exact(samples).map_err(damaged)?;
    let mut spare = Vec::new();
    stream.take(3).read_to_end(&mut spare).map_err(damaged)?;
    match (samples[0], &spare[..]) {
        // A line end after the samples is harmless, unless they could be the ones that are out of place.
        (_, []) => Ok(()),
        (first, b"\n" | b"\r\n") if !b"\r\n".contains(&first) => Ok(()),
        // The header's last line ends in two bytes, as it does on Windows.
        (b'\n', &[last]) if last != b'\n' => {
            samples.rotate_left(1);
            samples[samples.len() - 1] = last;
            Ok(())
        }
        _ => Err(Error::input("the image has more bytes than its header says, so its samples are in doubt").fix(
            "Check the header's size and maximum value, and put just one line end between it and the samples.",
        )),
    }
}

pub(super) fn jpeg(mut stream: Box<dyn Stream>, file_bytes: u64) -> Result<Pixels> {
    /// A block of 64 pixels takes at least one bit.
    const MOST_PIXELS_PER_BYTE: u64 = 512;
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).map_err(damaged)?;
    // Unless it is strict, the decoder fills what is missing with grey, which would pass for level ground.
    let options =
        DecoderOptions::default().set_strict_mode(true).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(&bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (cols, rows) = decoder.info().map_or((0, 0), |info| (info.width.into(), info.height.into()));
    check_header(cols, rows, file_bytes * MOST_PIXELS_PER_BYTE)?;
    if decoder
        .exif()
        .and_then(|exif| Orientation::from_exif_chunk(exif))
        .is_some_and(|it| it != Orientation::NoTransforms)
    {
        return Err(Error::input("the image asks to be shown turned or mirrored, so north is in doubt")
            .fix("Save it as a PNG with north at the top."));
    }
    let colours =
        decoder.input_colorspace().filter(|&own| own == ColorSpace::Luma).unwrap_or(ColorSpace::RGB);
    decoder.set_options(options.jpeg_set_out_colorspace(colours));
    let mut pixels = blank(cols, rows, colours.num_components(), 255)?;
    decoder.decode_into(&mut pixels.samples).map_err(damaged)?;
    Ok(Pixels { is_lossy: true, ..pixels })
}

pub(super) fn bmp(mut stream: Box<dyn Stream>, file_bytes: u64) -> Result<Pixels> {
    /// A run of 255 pixels takes two bytes.
    const MOST_PIXELS_PER_BYTE: u64 = 128;
    // The decoder gives indices only for 8 bits a pixel with no compression, as these fields say.
    let has_plain_indices = stream.fill_buf().map_err(damaged)?.get(28..34) == Some(&[8, 0, 0, 0, 0, 0]);
    let is_old_header = stream.fill_buf().map_err(damaged)?.get(14) == Some(&12);
    let mut decoder = BmpDecoder::new(stream).map_err(damaged)?;
    let (cols, rows) = decoder.dimensions();
    check_header(cols, rows, file_bytes * MOST_PIXELS_PER_BYTE)?;
    let palette = decoder.get_palette().filter(|_| has_plain_indices && !is_old_header);
    let Some(colours) = palette.map(<[_]>::to_vec) else { return read_bytes(decoder) };
    decoder.set_indexed_color(true);
    with_palette(read_bytes(decoder)?, colours.iter().zip(std::iter::repeat(255)))
}

fn check_header(cols: u32, rows: u32, most_pixels: u64) -> Result<()> {
    check_fits(cols, rows)?;
    if u64::from(cols) * u64::from(rows) > most_pixels {
        return Err(damaged(format!("it is too short to hold {cols} × {rows} pixels")));
    }
    Ok(())
}

fn blank(cols: u32, rows: u32, channels: usize, white: u16) -> Result<Pixels> {
    let bytes = u64::from(cols) * u64::from(rows) * channels as u64 * if white > 255 { 2 } else { 1 };
    // Ask first, since `vec!` cannot fail; it then gives zeroed pages, which cost nothing until written.
    let Some(bytes) =
        usize::try_from(bytes).ok().filter(|&bytes| Vec::<u8>::new().try_reserve(bytes).is_ok())
    else {
        let cause = format!("{cols} × {rows} pixels do not fit in memory");
        return Err(Error::new(ErrorKind::TooLarge, cause).fix("Crop the map or use larger cells."));
    };
    Ok(Pixels { cols, rows, white, palette: Vec::new(), is_lossy: false, channels, samples: vec![0; bytes] })
}

/// Decodes an image of 8 bits a sample.
fn read_bytes(decoder: impl ImageDecoder) -> Result<Pixels> {
    let (cols, rows) = decoder.dimensions();
    let mut pixels = blank(cols, rows, decoder.color_type().channel_count().into(), 255)?;
    decoder.read_image(&mut pixels.samples).map_err(damaged)?;
    Ok(pixels)
}

/// Spreads rows of `bits`-bit samples to a byte each: in place, so from the last to the first.
fn unpack(samples: &mut [u8], cols: usize, bits: usize) {
    if bits == 8 {
        return;
    }
    let row_bytes = (cols * bits).div_ceil(8);
    for at in (0..samples.len()).rev() {
        let bit = at % cols * bits;
        samples[at] = samples[at / cols * row_bytes + bit / 8] << (bit % 8) >> (8 - bits);
    }
}

fn with_palette<'a>(pixels: Pixels, entries: impl Iterator<Item = (&'a [u8; 3], u8)>) -> Result<Pixels> {
    let palette: Vec<_> = entries.map(|(&[red, green, blue], alpha)| [red, green, blue, alpha]).collect();
    if pixels.samples.iter().any(|&index| usize::from(index) >= palette.len()) {
        return Err(damaged("a pixel is not in its palette"));
    }
    Ok(Pixels { palette, ..pixels })
}

fn damaged(detail: impl Display) -> Error {
    let detail = detail.to_string();
    Error::input(format!("the image is truncated or damaged ({})", detail.trim().trim_end_matches('.')))
        .fix("Copy or export it again.")
}
