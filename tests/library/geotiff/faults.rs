//! TIFFs that are cut short, damaged or of a kind that is not read.

use hillwise::{ErrorKind, TerrainOptions};

use super::writer::{DEFLATE, LZW, PACK_BITS, Tiff, Values, ZSTANDARD, sample};
use super::{assert_heights, assert_says, open, open_with};

fn small(compression: u16) -> Tiff {
    let tile_cols = [LZW, DEFLATE].contains(&compression).then_some(16);
    Tiff {
        cols: 17,
        rows: 3,
        chunk_rows: 2,
        tile_cols,
        compression,
        is_big: compression == LZW,
        ..Tiff::new()
    }
}

#[test]
fn a_file_that_is_cut_short_is_never_filled_in() {
    for compression in [1, LZW, DEFLATE, PACK_BITS, ZSTANDARD] {
        let tiff = small(compression);
        let bytes = tiff.bytes();
        for len in 4..bytes.len() {
            assert_says(open(&bytes[..len]), "map.tif: the TIFF is truncated");
        }
        let mut chunks = tiff.chunks(sample);
        let half = chunks[0].len() / 2;
        chunks[0].truncate(half);
        assert_says(open(&tiff.assemble(&chunks)), " 1 of ");
    }
}

#[test]
fn no_damaged_byte_is_a_panic() {
    // The window keeps a damaged size from costing time.
    let options = TerrainOptions::new().window("0,0,99,99".parse().unwrap());
    for compression in [LZW, DEFLATE, PACK_BITS, ZSTANDARD] {
        let bytes = small(compression).text(42113, "5").bytes();
        let damaged = |(at, byte)| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
        let changes = (0..bytes.len()).flat_map(|at| [0, 3, 0xff].map(|byte| (at, byte)));
        let refused = changes.map(damaged).filter(|bytes| open_with(bytes, &[], &options).is_err()).count();
        assert!(refused > 150, "{refused}");
    }
}

#[test]
fn deflates_checksum_is_checked_even_by_a_window_of_one_cell() {
    let tiff = Tiff { compression: DEFLATE, ..Tiff::new() };
    let mut strips = tiff.chunks(sample);
    *strips[0].last_mut().unwrap() ^= 1;
    let options = TerrainOptions::new().window("0,0,0,0".parse().unwrap());
    assert_says(open_with(&tiff.assemble(&strips), &[], &options), "strip 1 of 3 is not valid Deflate");
}

#[test]
fn a_header_is_judged_before_anything_is_allocated() {
    let claiming = |tags: &[(u16, u32)]| {
        let tiff = Tiff { chunk_rows: 35, compression: ZSTANDARD, ..Tiff::new() };
        open(&tags.iter().fold(tiff, |tiff, &(tag, value)| tiff.tag(tag, Values::Longs(vec![value]))).bytes())
    };
    assert_eq!(claiming(&[(256, u32::MAX)]).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(claiming(&[(277, u32::MAX)]).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_says(claiming(&[(257, 35_000_000)]), "take 1000000 strips, but it lists 1");
    assert_says(
        claiming(&[(256, 30_000), (257, 30_000), (278, 30_000)]),
        "too short for 30000 × 30000 cells",
    );
    assert_says(claiming(&[(279, u32::MAX)]), "truncated");
    assert_says(claiming(&[(278, 0)]), "its strip height is 0");
}

#[test]
fn a_directory_that_leads_back_to_itself_is_read_once() {
    let mut bytes = Tiff::new().bytes();
    let end = bytes.len() - 4;
    bytes.copy_within(4..8, end);
    assert_heights(&open(&bytes).unwrap(), |col, row| Some(sample(col, row)));
}

#[test]
fn what_is_not_read_is_named_with_the_command_that_mends_it() {
    for (tiff, cause) in [
        (Tiff::new().short(259, 34887), "LERC compression"),
        (Tiff::new().short(259, 7), "JPEG compression"),
        (Tiff::new().short(339, 5), "complex numbers"),
        (Tiff::new().short(258, 12), "signed integers of 12 bits"),
        (Tiff::new().tag(33550, Values::Doubles(vec![10.0, -20.0, 0.0])), "negative in y"),
    ] {
        assert_says(open(&tiff.bytes()), cause);
        assert_says(open(&tiff.bytes()), "`gdal_translate ");
    }
}
