//! NumPy arrays, SRTM tiles, and the formats that are only named.

use hillwise::{Cell, Window};

use super::{assert_says, heights, open, open_all, open_sized, sized};

fn npy(kind: &str, is_fortran: bool, shape: &str, samples: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': {shape}, }}  \n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), samples].concat()
}

#[test]
fn an_array_reads_the_same_in_any_type_and_order() {
    let samples = [1_i8, -2, 3, 4, 5, 96];
    for array in [
        npy("|i1", false, "(2, 3)", &samples.map(i8::to_le_bytes).concat()),
        npy(">i2", false, "(2L, 3L)", &samples.map(|z| i16::from(z).to_be_bytes()).concat()),
        npy("<i8", false, "(1, 2, 3)", &samples.map(|z| i64::from(z).to_le_bytes()).concat()),
        npy("<f4", false, "(2, 3, 1)", &samples.map(|z| f32::from(z).to_le_bytes()).concat()),
        npy(">f8", true, "(2, 3)", &[1.0, 4.0, -2.0, 5.0, 3.0, 96.0].map(f64::to_be_bytes).concat()),
        npy(
            "<f2",
            false,
            "(2, 3)",
            &[0x3c00, 0xc000, 0x4200, 0x4400, 0x4500, 0x5600].map(u16::to_le_bytes).concat(),
        ),
    ] {
        assert_eq!(heights(&open_sized("a", &array).unwrap()), "1 -2 3 / 4 5 96");
        let corner = sized().window(Window::cells(Cell::new(1, 1), Cell::new(2, 1)));
        assert_eq!(heights(&open_all(&[("a", &array)], &corner).unwrap()), "5 96");
        assert_says(open("a.npy", &array), &["`cell_size_m"]);
    }
}

#[test]
fn an_array_that_is_no_map_is_refused() {
    for (array, words) in [
        (npy("<f4", false, "(2, 3)", &[0; 23]), "cut short"),
        (npy("<f4", false, "(2, 3)", &[0; 48]), "one array"),
        (npy("<f8", false, "(4000000000, 4000000000)", &[]), "cut short"),
        (npy("|u1", false, "(6,)", &[0; 6]), "rows and columns"),
        (npy("|u1", false, "(2, 2, 3)", &[0; 12]), "one band"),
        (npy("|u1", false, "(0, 3)", &[]), "no cells"),
        (npy("|O", false, "(2, 3)", &[0; 6]), "Python objects"),
        (npy("<c8", false, "(2, 3)", &[0; 48]), "complex"),
        (b"\x93NUMPY\x01\0\xff".to_vec(), "damaged"),
    ] {
        assert_says(open_sized("a.npy", array), &["a.npy: ", words]);
    }
}

#[test]
#[cfg(feature = "gis")]
fn srtm_tiles_lie_where_their_names_say_and_share_an_edge() {
    use hillwise::{Position, Terrain, TerrainOptions};

    // A height counts the samples east of 12° W and north of 9° S. The first looks like the start of a JPEG.
    let tile = |west: i16| -> Vec<u8> {
        let height = |row: i16, col: i16| match (row, col) {
            (0, 0 | 1) => -40,
            (600, 600) => i16::MIN,
            _ => west + col + 3 * (1200 - row),
        };
        (0..1201).flat_map(|row| (0..1201).flat_map(move |col| height(row, col).to_be_bytes())).collect()
    };
    let folder = tempfile::tempdir().unwrap();
    let paths = ["S09W011.hgt", "s09w012.SRTMGL3.HGT"].map(|name| folder.path().join(name));
    std::fs::write(&paths[0], tile(1200)).unwrap();
    std::fs::write(&paths[1], tile(0)).unwrap();
    let terrain = Terrain::open_tiles(&paths, &TerrainOptions::new()).unwrap();
    assert_eq!((terrain.cols(), terrain.rows(), terrain.no_data_cells()), (2401, 1201, 2));
    assert_eq!((terrain.crs(), terrain.warnings()), (Some("EPSG:4326"), &[][..]));
    for (lon, lat, height_m) in [(-12.0, -9.0, 0.0), (-11.0, -8.75, 2100.0), (-10.25, -8.0, 5700.0)] {
        let cell = terrain.locate(&Position::LonLat { lon, lat }).unwrap();
        assert_eq!(terrain.height_m(cell), Some(height_m));
    }
    assert_says(open("zion.hgt", tile(0)), &["N37W113.hgt"]);
    assert_says(open("N37W113.bin", [&[0; 4], &tile(0)[4..]].concat()), &["size of an SRTM tile"]);
    assert_says(open("N37W113.hgt", &tile(0)[4..]), &["cut short"]);
}

#[test]
fn a_format_that_is_not_read_is_named_with_the_way_to_convert_it() {
    for (name, start, words) in [
        ("a.grd", &b"CDF\x01\0\0\0\0"[..], ["NetCDF", "gdal_translate"]),
        ("a.h5", b"\x89HDF\r\n", ["HDF", "gdal_translate"]),
        ("a.img", b"EHFA_HEADER_TAG", ["ERDAS", "a.img\" map.tif"]),
        ("a.bil", b"\x01\x02", ["BIL", "gdal_translate"]),
        ("a.txt", b"DSAA\n2 2\n", ["Surfer", "gdal_translate"]),
        ("N37W113.hgt", b"PK\x03\x04", ["zip", "Unpack"]),
        ("a.csv", b"<!DOCTYPE html>", ["web page", "download"]),
    ] {
        assert_says(open(name, start), &words);
        let toml = format!("heightmap = '{name}'");
        assert_says(open_all(&[("a.toml", toml.as_bytes()), (name, start)], &sized()), &words);
    }
}
