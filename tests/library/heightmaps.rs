//! Heights and surfaces from images.
#![cfg(feature = "images")]

use std::io::Cursor;
use std::path::Path;

use hillwise::{Cell, ErrorKind, NavMesh, Result, Robot, Terrain, TerrainOptions};
use image::{GrayImage, ImageFormat, Luma};
use png::BitDepth::{self, Eight, Sixteen, Two};
use png::ColorType::{self, Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};

/// A PNG of 3 × 2 pixels.
fn png((colour, depth): (ColorType, BitDepth), palette: &[u8], transparency: &[u8], data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 3, 2);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if !palette.is_empty() {
        encoder.set_palette(palette);
    }
    if !transparency.is_empty() {
        encoder.set_trns(transparency);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

fn ramp(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    GrayImage::from_fn(40, 24, |col, row| Luma([(col + 8 * row) as u8]))
        .write_to(&mut bytes, format)
        .unwrap();
    bytes.into_inner()
}

/// Opens an image under a name that says nothing of its format.
fn open(image: &[u8], white_m: f64) -> Result<Terrain> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.dat");
    std::fs::write(&path, image).unwrap();
    Terrain::open_with(path, &TerrainOptions::new().cell_size_m([1.0, 2.0]).height_range_m([0.0, white_m]))
}

/// The heights of 3 × 2 cells, as they would be typed.
fn heights(image: &[u8], white_m: f64) -> String {
    let terrain = open(image, white_m).unwrap();
    let height =
        |at: u32| terrain.height_m(Cell::new(at % 3, at / 3)).map_or("#".into(), |height| height.to_string());
    (0..6).map(height).collect::<Vec<_>>().join(" ")
}

/// The surfaces of 3 × 2 cells, the last of which is not ground.
fn surfaces(image: &[u8], classes: &str) -> Result<String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    std::fs::write(folder.path().join("maps/cover"), image).unwrap();
    let text =
        "cell_size_m = 1\nheights = '''0 0 0\n0 0 #'''\n[surface_map]\nfile = 'maps\\cover'\nclasses =";
    std::fs::write(folder.path().join("a.toml"), format!("{text} {{ {classes} }}")).unwrap();
    let terrain = Terrain::open(folder.path().join("a.toml"))?;
    Ok((0..5).map(|at| terrain.surface(Cell::new(at % 3, at / 3)).unwrap()).collect())
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

#[test]
fn sixteen_bits_stay_sixteen() {
    let greys = [0_u16, 1, 255, 256, 40_001, 65_535];
    let grey = greys.map(u16::to_be_bytes).concat();
    let rgb = greys.map(|grey| grey.to_be_bytes().repeat(3)).concat();
    let pgm = [b"P5 3 2 65535\n", &grey[..]].concat();
    for image in [png((Grayscale, Sixteen), &[], &[], &grey), png((Rgb, Sixteen), &[], &[], &rgb), pgm] {
        assert_eq!(heights(&image, 65_535.0), "0 1 255 256 40001 65535");
    }
}

#[test]
fn only_fully_transparent_pixels_are_not_ground() {
    let rgba = [[0, 0, 0, 255], [255, 0, 0, 0], [84, 85, 86, 1], [170; 4], [255; 4], [0, 0, 0, 9]].concat();
    let palette = [[9; 3], [0; 3], [85; 3], [170; 3], [255; 3]].concat();
    for image in [
        png((Rgba, Eight), &[], &[], &rgba),
        png((GrayscaleAlpha, Eight), &[], &[], &[0, 255, 7, 0, 85, 1, 170, 255, 255, 255, 0, 255]),
        png((Grayscale, Eight), &[], &[0, 7], &[0, 7, 85, 170, 255, 0]),
        png((Indexed, BitDepth::Four), &palette, &[0, 1], &[0x10, 0x20, 0x34, 0x10]),
    ] {
        assert_eq!(heights(&image, 3.0), "0 # 1 2 3 0");
    }
}

#[test]
fn white_is_the_formats_own_maximum() {
    assert_eq!(heights(b"P2\n# by hand\n3 2\n1000\n0 1 2\n333 500 1000\n", 1000.0), "0 1 2 333 500 1000");
    assert_eq!(heights(b"P5 3 2 7\n\0\x01\x02\x03\x06\x07", 7.0), "0 1 2 3 6 7");
    assert_eq!(heights(&png((Grayscale, Two), &[], &[], &[0b0001_1000, 0b1110_0100]), 3.0), "0 1 2 3 2 1");
    assert_says(open(b"P5 1 1 7\n\x08", 1.0), "from 0 to its maximum, 7");
    assert_says(open(b"P2 1 1 7\n1 2", 1.0), "more samples");
}

#[test]
fn a_binary_pgm_is_never_read_out_of_step() {
    let pgm = |header: &str, end: &str| [header.as_bytes(), &[1, 2, 3, 4, 5, 6], end.as_bytes()].concat();
    for image in [pgm("P5\r\n3 2\r\n255\r\n", ""), pgm("P5 3 2 255 \n", ""), pgm("P5 3 2 255\n", "\n")] {
        assert_eq!(heights(&image, 255.0), "1 2 3 4 5 6");
    }
    let could_be_either = b"P5 2 1 255\n\n\x01\n".to_vec();
    for image in [pgm("P5 3 2 255\n# late\n", ""), pgm("P5 3 1 255\n", ""), could_be_either] {
        assert_says(open(&image, 1.0), "more bytes than its header says");
    }
}

#[test]
fn a_text_pgm_may_have_a_byte_order_mark() {
    let text = "\u{feff}P2\r\n3 2\r\n7\r\n0 1 2\r\n3 4 5\r\n";
    let wide = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    for image in [text.as_bytes().to_vec(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        assert_eq!(heights(&image, 7.0), "0 1 2 3 4 5");
    }
}

#[test]
fn a_png_of_few_bits_keeps_its_own_values() {
    let image = png((Grayscale, Two), &[], &[0, 3], &[0b0001_1000, 0b1110_0100]);
    assert_eq!(heights(&image, 3.0), "0 1 2 # 2 1");
    assert_eq!(surfaces(&image, "0 = 'a', 1 = 'b', '#aaaaaa' = 'c', transparent = 'd'").unwrap(), "abcdc");
}

#[test]
fn only_an_image_with_terraces_is_warned_of() {
    let warnings = |image: &[u8], white_m| {
        let (terrain, robot) = (open(image, white_m).unwrap(), Robot::bundled("spot").unwrap());
        NavMesh::builder(&terrain, &robot).build().unwrap().warnings().len()
    };
    assert_eq!(warnings(&png((Grayscale, Two), &[], &[], &[0b0001_1000; 2]), 3.0), 1);
    assert_eq!(warnings(&png((Grayscale, Sixteen), &[], &[], &[0; 12]), 1000.0), 0);
}

#[test]
fn a_map_in_another_format_is_told_which_formats_are_read() {
    for map in [&b"1,2,3\n4,5,6\n"[..], b"\x14\x14\xc8\xc8"] {
        assert_says(open(map, 1.0), "Save the map as one of ");
    }
    assert_says(Terrain::from_toml("heightmap = 'LICENSE-MIT'"), "Save the map as one of ");
}

#[test]
fn every_format_has_north_at_the_top() {
    for (format, error_m) in [(ImageFormat::Png, 0.0), (ImageFormat::Bmp, 0.0), (ImageFormat::Jpeg, 3.0)] {
        let terrain = open(&ramp(format), 255.0).unwrap();
        assert_eq!((terrain.cols(), terrain.rows()), (40, 24));
        assert!((terrain.height_m(Cell::new(30, 2)).unwrap() - 46.0).abs() <= error_m, "{format:?}");
    }
}

#[test]
fn a_picture_in_colour_is_not_a_heightmap() {
    let mut rgb = [100; 18];
    rgb[15] = 104;
    assert_eq!(heights(&png((Rgb, Eight), &[], &[], &rgb), 255.0), "100 100 100 100 100 101");
    rgb[15] = 105;
    assert_says(open(&png((Rgb, Eight), &[], &[], &rgb), 1.0), "not a heightmap: pixel 2,1 is #696464");
}

#[test]
fn a_truncated_image_is_never_filled_in() {
    let pgm = [&b"P5 40 24 255\n"[..], &[1; 960]].concat();
    for image in [ramp(ImageFormat::Png), ramp(ImageFormat::Bmp), ramp(ImageFormat::Jpeg), pgm] {
        // The last bytes of a PNG hold no pixels.
        for length in (4..image.len() - 24).step_by(7) {
            assert_says(open(&image[..length], 1.0), "map.dat: the image is truncated");
        }
    }
}

#[test]
fn a_damaged_image_is_no_panic() {
    let indexed = png((Indexed, Two), &[0, 0, 0, 9, 9, 9], &[0], &[0x14, 0x54]);
    let pgm = b"P2 3 2 7 0 1 2 3 4 5".to_vec();
    for image in [indexed, pgm, ramp(ImageFormat::Bmp), ramp(ImageFormat::Jpeg)] {
        let damaged = |(at, byte)| [&image[..at], &[byte], &image[at + 1..]].concat();
        let changes = (0..image.len().min(200)).flat_map(|at| [0, 1, 4, b'0', 255].map(|byte| (at, byte)));
        let refused = changes.map(damaged).filter(|image| open(image, 1.0).is_err()).count();
        assert!(refused > 20, "{refused}");
    }
}

#[test]
fn a_header_is_judged_before_the_pixels_are_read() {
    assert_eq!(open(b"P5 40000 40000 255\n", 1.0).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_says(open(b"P5 2000 1000 255\n", 1.0), "too short to hold 2000 × 1000");
    assert_says(open(b"\x07\0\0\0", 1.0), "PNG, PGM, JPEG, BMP");
}

#[test]
fn an_image_with_no_scale_is_shown_both_ways_to_give_one() {
    for way in ["`cell_size_m = 30` and `height_range_m = [0, 850]`", "heightmap = \"jacksboro.png\""] {
        assert_says(Terrain::open("terrain/jacksboro.png"), way);
    }
}

#[test]
fn classes_are_grey_values_indices_or_colours() {
    let palette = [[0, 0, 255], [250, 200, 0], [1, 2, 3]].concat();
    let indexed = png((Indexed, Eight), &palette, &[], &[0, 1, 1, 1, 0, 2]);
    assert_eq!(surfaces(&indexed, "0 = 'w', 1 = 's'").unwrap(), "wsssw");
    assert_eq!(surfaces(&indexed, "'#0000FF' = 'w', '#fac800' = 's'").unwrap(), "wsssw");
    assert_eq!(surfaces(b"P2 3 2 95 11 31 31 31 11 0", "11 = 'w', 31 = 's'").unwrap(), "wsssw");
    let clear = png((Grayscale, Eight), &[], &[0, 0], &[0, 9, 9, 9, 0, 0]);
    assert_eq!(surfaces(&clear, "transparent = 'w', 9 = 's'").unwrap(), "wsssw");
}

#[test]
fn a_class_is_never_guessed() {
    assert_says(surfaces(b"P2 3 2 95 11 12 11 11 11 11", "11 = 'w'"), "a.toml:6: pixel 1,0");
    assert_says(surfaces(b"P2 2 3 95 0 0 0 0 0 0", "0 = 'w'"), "2 × 3");
    assert_says(surfaces(&ramp(ImageFormat::Jpeg), "0 = 'w'"), "JPEG");
    let swapped = png((Indexed, Eight), &[1, 1, 1, 0, 0, 0], &[], &[0, 1, 1, 1, 0, 0]);
    assert_says(surfaces(&swapped, "0 = 'w', 1 = 's'"), "different surfaces");
}

#[test]
fn jacksboro_has_whole_metres_and_its_summit_on_top() {
    let terrain = Terrain::open("terrain/jacksboro.toml").unwrap();
    let heights = (0..344).flat_map(|row| (0..403).map(move |col| Cell::new(col, row)));
    assert!(heights.map(|cell| terrain.height_m(cell).unwrap()).all(|height| height.fract() == 0.0));
    assert_eq!(terrain.height_m(terrain.locate(&"summit".parse().unwrap()).unwrap()), Some(1076.0));
}

#[test]
#[ignore = "needs public maps in the folder HILLWISE_DATA"]
fn public_heightmaps_are_read_or_refused_rightly() {
    let folder = std::env::var("HILLWISE_DATA").expect("HILLWISE_DATA is set");
    let read = |name| open(&std::fs::read(Path::new(&folder).join("dem").join(name)).unwrap(), 1.0);
    assert_eq!(read("gridmap_alpha.png").unwrap().no_data_cells(), 7335);
    assert_eq!(read("gridmap_rgb16.png").unwrap().cols(), 250);
    assert_eq!(read("bowl.png").unwrap().cols(), 129);
    assert_says(read("fuji_terrain_rgb.png"), "in colour");
}
