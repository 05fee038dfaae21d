//! ESRI ASCII grids.

use std::fmt::Write;

use hillwise::{Cell, ErrorKind, TerrainOptions, Window};

use super::{assert_centre, assert_says, heights, open, open_all, utf16};

const GRID: &str =
    "ncols 3\nnrows 2\nxllcorner 500\nyllcorner 900\ncellsize 10\nNODATA_value -1\n1.5 2 3\n4 -1 6\n";

#[test]
fn a_grid_reads_the_same_however_it_is_saved() {
    let changed = [
        GRID.to_owned(),
        GRID.to_uppercase(),
        format!("\u{feff}{}", GRID.replace('\n', "\r\n")),
        format!("Survey of the yard\n\n{GRID}\n\n\x1a"),
        GRID.replace('\n', "\r"),
        GRID.replace(' ', " \t"),
        GRID.replace('.', ","),
        GRID.replace("1.5", "+15e-1"),
        GRID.replace("-1", "nan"),
        GRID.replace("-1", "*"),
        GRID.replace("3\n4", "3 4"),
        GRID.replace("1.5 2 3", "1.5 2\n3"),
        GRID.replace("ncols 3\nnrows 2", "nrows 2\nncols 3"),
        GRID.replace("cellsize 10", "dx 10\ndy 10"),
        GRID.replace("corner 500", "center 505").replace("corner 900", "centre 905"),
        GRID.trim_end().to_owned(),
    ];
    for bytes in changed.into_iter().map(String::into_bytes).chain([utf16(GRID)]) {
        let shown = String::from_utf8_lossy(&bytes);
        let terrain = open("yard.txt", &bytes).unwrap_or_else(|error| panic!("{shown}\n{error}"));
        assert_eq!(heights(&terrain), "1.5 2 3 / 4 # 6", "{shown}");
        assert_centre(&terrain, [2, 0], [525.0, 915.0]);
        assert!(terrain.warnings().is_empty());
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (good, bad, words) in [
        ("4 -1 6\n", "", ":7: it ends after 3 values"),
        ("4 -1 6\n", "4 -1", ":8: this row has 2 values"),
        ("4 -1 6\n", "4 -1 6\n7 8 9", ":9: it has 9 values"),
        ("3\n4", "3 4\n", ":7: this row has 4 values"),
        ("-1 6", "-1 6m", ":8: `6m` is not a height"),
        ("-1 6", "-1 1,006", "both points and commas"),
        ("ncols 3\nnrows 2", "ncols 2\nnrows 3", "Swap the two"),
        ("ncols 3", "ncols 0", ":1: ncols is `0`"),
        ("ncols 3", "ncols", ":1: ncols has no value"),
        ("cellsize 10", "cellsize -10", ":5: cellsize is `-10`"),
        ("cellsize 10", "celsize 10", "Did you mean `cellsize`?"),
        ("cellsize 10\n", "", "no cellsize"),
        ("cellsize 10", "cellsize 10\ndx 5", "both cellsize and dx"),
        ("nrows 2", "nrows 2\nNROWS 2", ":3: nrows is given twice"),
        ("ncols 3\nnrows 2", "ncols 4000000000\nnrows 4000000000", "it ends after 6 values"),
    ] {
        assert_says(open("a.asc", GRID.replace(good, bad)), &["a.asc", words]);
    }
    assert_eq!(open("a.asc", "").unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn any_window_of_a_large_wrapped_grid_has_its_own_cells() {
    let (cols, rows) = (613, 431);
    let mut text = format!("ncols {cols}\nnrows {rows}\nxllcorner 0\nyllcorner 0\ncellsize 30\n");
    for at in 0..cols * rows {
        write!(text, "{at}{}", if at % 500 == 499 { "\r\n" } else { " " }).unwrap();
    }
    for [west, north, east, south] in [[0, 0, 612, 430], [600, 17, 612, 430], [5, 430, 5, 430]] {
        let window = Window::cells(Cell::new(west, north), Cell::new(east, south));
        let terrain = open_all(&[("a.asc", text.as_bytes())], &TerrainOptions::new().window(window)).unwrap();
        assert_eq!([terrain.cols(), terrain.rows()], [east - west + 1, south - north + 1]);
        assert!(
            terrain.cells().all(|cell| terrain.height_m(cell) == Some((cell.row * cols + cell.col).into()))
        );
    }
}

#[test]
#[cfg(feature = "gis")]
fn degrees_need_a_projection_file_or_an_option() {
    const WGS_84: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],
        PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#;
    let grid = GRID.replace("500", "10").replace("900", "59.999").replace("cellsize 10", "cellsize 0.001");
    assert_says(open("a.asc", &grid), &["`crs"]);
    let (grid, none) = (("a.asc", grid.as_bytes()), TerrainOptions::new());
    for terrain in [
        open_all(&[grid, ("a.prj", WGS_84.as_bytes())], &none),
        open_all(&[grid, ("a.PRJ", &utf16(WGS_84))], &none),
        open_all(&[grid, ("a.prj", b"rubbish")], &none.clone().crs("EPSG:4326")),
    ] {
        let [east_m, north_m] = terrain.unwrap().cell_size_m();
        assert!((east_m - 55.800).abs() < 0.001 && (north_m - 111.412).abs() < 0.001, "{east_m} {north_m}");
    }
    assert_says(open_all(&[grid, ("a.prj", b"rubbish")], &none), &["a.prj"]);
}
