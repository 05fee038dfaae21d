//! Heights packed into colours, and images with world files.

use std::io::Cursor;

use hillwise::{Cell, HeightEncoding, Position, TerrainOptions};
use image::{ImageFormat, RgbaImage};

use super::{assert_centre, assert_says, heights, open_all, open_sized, sized, utf16};

/// Its grey values are 1 2 3 / 4 5 6.
const PGM: &[u8] = b"P5 3 2 255\n\x01\x02\x03\x04\x05\x06";

#[test]
fn colours_hold_heights_only_where_an_encoding_is_named() {
    let pixels = [[1, 134, 160, 255], [1, 134, 161, 255], [128, 1, 64, 255], [9, 9, 9, 0]];
    let mut png = Cursor::new(Vec::new());
    RgbaImage::from_raw(4, 1, pixels.concat()).unwrap().write_to(&mut png, ImageFormat::Png).unwrap();
    let open = |image: &[u8], encoding| open_all(&[("a", image)], &sized().encoding(encoding));
    let png = png.get_ref();
    // 1, 134, 160 is 100,000 tenths.
    assert!(heights(&open(png, HeightEncoding::TerrainRgb).unwrap()).starts_with("0 0.1 828892.8"));
    assert_eq!(heights(&open(png, HeightEncoding::Terrarium).unwrap()), "-32377.375 -32377.371 1.25 #");
    assert_says(open_sized("a", png), &["`encoding"]);
    assert_says(open(PGM, HeightEncoding::Terrarium), &["Leave out `encoding`"]);
    assert_says(open(b"1,2,3,4,5\n", HeightEncoding::Terrarium), &["Leave out `encoding`"]);
}

#[test]
fn a_world_file_gives_the_centre_of_the_first_cell() {
    let world = "10.0\n0\n0\n-20\n505\n930\n";
    let metres = TerrainOptions::new().height_scale(1.0);
    for (name, content) in [
        ("a.pmw", world.into()),
        ("a.PGMW", world.replace('\n', "\r\n\r\n").into()),
        ("a.wld", world.replace('.', ",").into()),
        ("a.wld", utf16(world)),
    ] {
        let terrain = open_all(&[("a.pgm", PGM), (name, &content)], &metres).unwrap();
        assert_eq!((heights(&terrain), terrain.files().count()), ("1 2 3 / 4 5 6".into(), 2));
        assert_centre(&terrain, [2, 1], [525.0, 910.0]);
    }
    assert_says(
        open_all(&[("a.pgm", PGM), ("a.wld", world.as_bytes())], &TerrainOptions::new()),
        &["`height_range_m"],
    );
    for (world, words) in [
        ("10 0 0 -20 505", "has 5 numbers"),
        ("10\n0\nnought\n-20\n505\n930", "a.wld:3: "),
        ("10 0 0 0 505 930", "damaged"),
        ("10 0 5 -20 505 930", "right angles"),
    ] {
        assert_says(open_all(&[("a.pgm", PGM), ("a.wld", world.as_bytes())], &metres), &[words]);
    }
}

#[test]
fn each_sample_stays_at_its_coordinates_however_the_grid_is_flipped_or_turned() {
    for [ax, ay, dx, dy] in [
        [10.0, 0.0, 0.0, 20.0],
        [-10.0, 0.0, 0.0, -20.0],
        [-10.0, 0.0, 0.0, 20.0],
        [8.0, 6.0, 12.0, -16.0],
        [8.0, 6.0, -12.0, 16.0],
        [0.0, 10.0, 20.0, 0.0],
    ] {
        let world = format!("{ax} {ay} {dx} {dy} 500 900");
        let files = [("a.pgm", PGM), ("a.wld", world.as_bytes())];
        let terrain = open_all(&files, &TerrainOptions::new().height_scale(1.0)).unwrap();
        assert_eq!(terrain.cell_size_m().map(|size_m| size_m.to_string()), ["10", "20"]);
        for at in 0..6 {
            let (col, row) = (f64::from(at % 3), f64::from(at / 3));
            let position = Position::Map { x: 500.0 + col * ax + row * dx, y: 900.0 + col * ay + row * dy };
            assert_eq!(
                terrain.height_m(terrain.locate(&position).unwrap()),
                Some((at + 1).into()),
                "{world}"
            );
        }
        let [first, last] = [Cell::new(0, 0), Cell::new(2, 1)].map(|cell| terrain.centre(cell));
        assert!(ay != 0.0 || (first[0] < last[0] && first[1] > last[1]), "{world}");
    }
}
