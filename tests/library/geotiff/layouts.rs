//! However a TIFF stores its samples, they are read the same.

use std::io::Cursor;

use hillwise::{Cell, TerrainOptions, Window};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tiff::encoder::{Compression, DeflateLevel, Predictor, TiffEncoder, colortype};

use super::writer::{DEFLATE, LZW, PACK_BITS, Sample, Tiff, ZSTANDARD, sample};
use super::{assert_heights, assert_says, open_with};

fn window([west, north, east, south]: [u32; 4]) -> TerrainOptions {
    TerrainOptions::new().window(Window::cells(Cell::new(west, north), Cell::new(east, south)))
}

#[test]
fn any_window_of_any_layout_has_the_samples_that_were_written() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut below = |count: u32| random.next_u32() % count;
    for _ in 0..600 {
        let (width, compression) =
            (1 << below(4), [1, LZW, DEFLATE, PACK_BITS, ZSTANDARD][below(5) as usize]);
        let (kind, plus) = [
            (Sample::Unsigned(width), 150.0),
            (Sample::Signed(width), -50.0),
            (Sample::Float(width.max(4)), -0.25),
        ][below(3) as usize];
        let predictors = if matches!(kind, Sample::Float(_)) { 3 } else { 2 };
        let tiff = Tiff {
            cols: 1 + below(50),
            rows: 1 + below(50),
            sample: kind,
            is_big_endian: below(2) == 0,
            is_big: below(2) == 0,
            tile_cols: [None, Some(16), Some(32)][below(3) as usize],
            chunk_rows: 1 + below(60),
            compression,
            predictor: if [1, PACK_BITS].contains(&compression) { 1 } else { 1 + below(predictors) as u16 },
            ..Tiff::new()
        };
        let bytes = tiff.assemble(&tiff.chunks(|col, row| sample(col, row) + plus));
        let (west, north) = (below(tiff.cols), below(tiff.rows));
        let part = [west, north, west + below(tiff.cols - west), north + below(tiff.rows - north)];
        for corners in [part, [0, 0, tiff.cols - 1, tiff.rows - 1]] {
            let terrain =
                open_with(&bytes, &[], &window(corners)).unwrap_or_else(|error| panic!("{tiff:?}: {error}"));
            assert_eq!(
                [terrain.cols(), terrain.rows()],
                [corners[2] - corners[0] + 1, corners[3] - corners[1] + 1]
            );
            assert_heights(&terrain, |col, row| Some(sample(col, row) + plus));
        }
    }
}

#[test]
fn a_strip_of_megabytes_is_read_in_pieces() {
    let noise =
        |col: u32, row: u32| f64::from((col * 701 + row).wrapping_pow(3).wrapping_mul(2_654_435_761) >> 12);
    for compression in [1, LZW, DEFLATE, PACK_BITS, ZSTANDARD] {
        let tiff = Tiff {
            cols: 701,
            rows: 400,
            chunk_rows: 400,
            sample: Sample::Float(4),
            compression,
            ..Tiff::new()
        };
        let bytes = tiff.assemble(&tiff.chunks(noise));
        for options in [TerrainOptions::new(), window([5, 300, 600, 350])] {
            assert_heights(&open_with(&bytes, &[], &options).unwrap(), |col, row| Some(noise(col, row)));
        }
    }
}

#[test]
fn the_files_of_another_library_are_read() {
    let samples: Vec<i16> =
        (0..35).flat_map(|row| (0..40).map(move |col| -sample(col, row) as i16)).collect();
    for (compression, predictor) in [
        (Compression::Packbits, Predictor::None),
        (Compression::Lzw, Predictor::Horizontal),
        (Compression::Deflate(DeflateLevel::Best), Predictor::None),
    ] {
        let mut bytes = Cursor::new(Vec::new());
        let mut encoder =
            TiffEncoder::new(&mut bytes).unwrap().with_compression(compression).with_predictor(predictor);
        encoder.write_image::<colortype::GrayI16>(40, 35, &samples).unwrap();
        let terrain = open_with(bytes.get_ref(), &[], &TerrainOptions::new().cell_size_m([1.0; 2])).unwrap();
        assert_heights(&terrain, |col, row| Some(-sample(col, row)));
    }
}

#[test]
fn a_window_reads_only_its_own_tiles() {
    let tiff = Tiff { tile_cols: Some(16), compression: DEFLATE, ..Tiff::new() };
    let mut tiles = tiff.chunks(sample);
    // Of 3 × 3, only the middle one is left sound.
    tiles.iter_mut().enumerate().filter(|(at, _)| *at != 4).for_each(|(_, tile)| tile.fill(0xff));
    let read = |corners| open_with(&tiff.assemble(&tiles), &[], &window(corners));
    assert_heights(&read([16, 16, 31, 31]).unwrap(), |col, row| Some(sample(col, row)));
    for (corners, tile) in
        [([16, 15, 31, 31], 2), ([15, 16, 31, 31], 4), ([16, 16, 32, 31], 6), ([16, 16, 31, 32], 8)]
    {
        assert_says(read(corners), &format!("tile {tile} of 9 is not valid Deflate"));
    }
}

#[test]
fn a_tile_that_is_left_out_has_the_no_data_value_or_else_zero() {
    let tiff = Tiff { tile_cols: Some(16), compression: LZW, ..Tiff::new() };
    let mut tiles = tiff.chunks(sample);
    tiles[1].clear();
    let (declared, plain) = (tiff.clone().text(42113, "-7").assemble(&tiles), TerrainOptions::new());
    for (bytes, options, gap) in [
        (&tiff.assemble(&tiles), &plain, Some(0.0)),
        (&declared, &plain, None),
        (&declared, &plain.clone().no_data(f64::NAN), Some(-7.0)),
    ] {
        let expected = |col, row| if (col / 16, row / 16) == (1, 0) { gap } else { Some(sample(col, row)) };
        assert_heights(&open_with(bytes, &[], options).unwrap(), expected);
    }
}
