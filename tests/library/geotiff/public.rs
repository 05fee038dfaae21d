//! Public maps, against what GDAL reads from them.

use std::path::PathBuf;

use hillwise::{Cell, HeightEncoding, Terrain, TerrainOptions};

fn folder() -> PathBuf {
    PathBuf::from(std::env::var_os("HILLWISE_DATA").expect("HILLWISE_DATA is set")).join("dem")
}

#[test]
#[ignore = "needs public maps in the folder HILLWISE_DATA"]
fn public_maps_read_as_gdal_reads_them() {
    let table = std::fs::read_to_string(folder().join("expected.tsv")).unwrap();
    let mut listed = Vec::new();
    for line in table.lines().skip(1) {
        let fields: Vec<_> = line.split('\t').collect();
        let (name, crs, number) = (fields[0], fields[3], |at: usize| fields[at].parse::<f64>().unwrap());
        let [cols, rows, mut step_x, mut step_y, x, mut y, mut low, high, mut holes] =
            [1, 2, 4, 5, 6, 7, 8, 9, 10].map(number);
        let (mut options, mut warning) = (TerrainOptions::new(), None);
        match name {
            "boulder_degrees.asc" => options = options.crs("EPSG:4326"),
            // GDAL counts the pixels of a file with no georeference downwards.
            "int16_zstd.tif" => {
                (options, step_x, step_y, y) = (options.cell_size_m([1.0; 2]), 1.0, -1.0, rows - y)
            }
            // It takes these voids for heights.
            "voids.tif" => (low, holes, warning) = (-10.0, 282.0, Some("−32768")),
            _ => {}
        }
        let terrain = Terrain::open_with(folder().join(name), &options).unwrap();
        let [first, next, below] =
            [(0, 0), (1, 0), (0, 1)].map(|(col, row)| terrain.centre(Cell::new(col, row)));
        let [least, most] = terrain.height_range_m();
        let found = [terrain.cols().into(), terrain.rows().into(), terrain.no_data_cells() as f64];
        assert_eq!(found, [cols, rows, holes], "{name}");
        // The table has 10 digits of a coordinate, and 7 of a height.
        for (found, expected, share) in [
            (first[0], x, 1e-9),
            (first[1], y, 1e-9),
            (next[0] - first[0], step_x, 1e-8),
            (below[1] - first[1], step_y, 1e-8),
            (least, low, 1e-6),
            (most, high, 1e-6),
        ] {
            assert!((found - expected).abs() <= share * expected.abs(), "{name}: {found} is not {expected}");
        }
        match crs {
            // GDAL gives the first a system with nothing in it. The second spells out UTM zone 12 on no datum,
            // for which GDAL guesses a Mexican code.
            _ if name == "pixel_is_point.tif" => assert_eq!(terrain.crs(), None),
            _ if name == "zion_nlcd.tif" => {
                let cell = terrain.locate(&"lonlat:-113.05,37.25".parse().unwrap()).unwrap();
                assert_eq!(cell, Cell::new(516, 936));
            }
            "none" => assert!(terrain.crs().is_none() || name == "boulder_degrees.asc", "{name}"),
            "custom" => assert!(terrain.crs().is_some(), "{name}"),
            code => assert_eq!(terrain.crs(), Some(code), "{name}"),
        }
        assert!(warning.is_none_or(|word| terrain.warnings().concat().contains(word)), "{name}");
        listed.push(name);
    }
    for file in std::fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path()) {
        let is_grid = file.extension().is_some_and(|extension| extension == "tif" || extension == "asc");
        assert!(!is_grid || listed.iter().any(|name| file.ends_with(name)), "{}", file.display());
    }
    super::assert_says(Terrain::open(folder().join("boulder_degrees.asc")), "`crs");
}

#[test]
#[ignore = "needs public maps in the folder HILLWISE_DATA"]
fn public_images_have_their_known_heights() {
    let open = |name, options: TerrainOptions| {
        Terrain::open_with(folder().join(name), &options.cell_size_m([30.0; 2])).unwrap()
    };
    let image = open("tujunga.png", TerrainOptions::new().height_range_m([0.0, 3276.75]));
    let tiff = open("tujunga.tif", TerrainOptions::new());
    super::assert_heights(&image, |col, row| tiff.height_m(Cell::new(col, row)));
    let [low, high] =
        open("fuji_terrain_rgb.png", TerrainOptions::new().encoding(HeightEncoding::TerrainRgb))
            .height_range_m();
    assert!((low - 13.7).abs() < 0.01 && (high - 3751.0).abs() < 0.5, "{low} to {high}");
}
