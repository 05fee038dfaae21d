//! Rows of heights, and lists of a grid's points.

use super::{assert_centre, assert_says, heights, open, open_sized, utf16};

const ROWS: &str = "1.5,2,3,7\n4,,6,1\n";
const POINTS: &str = "x,y,z\n505,920,1.5\n515,920,2\n525,920,3\n505,900,4\n525,900,6\n515,900,\n";

#[test]
fn rows_read_the_same_however_they_are_saved() {
    let changed = [
        ROWS.to_owned(),
        format!("\u{feff}{}", ROWS.replace('\n', "\r\n")),
        format!("Heights of the yard\n\n{ROWS}\n"),
        format!("# saved by NumPy\n{ROWS}"),
        format!("a,b,c,d\n{ROWS}"),
        ROWS.replace(',', ";").replace('.', ","),
        ROWS.replace(',', "\t"),
        ROWS.replace(',', ", "),
        ROWS.replace(",,", ",NaN,").replace(',', "  "),
        ROWS.replace("1.5", "\"1.5\""),
        ROWS.replace(",,", ",nan,").replace('\n', ",\n"),
        ",0,1,2,3\n0,1.5,2,3,7\n1,4,,6,1\n".to_owned(),
        "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",1.5,2,3,7\n\"2\",4,NA,6,1\n".to_owned(),
    ];
    for bytes in changed.into_iter().map(String::into_bytes).chain([utf16(ROWS)]) {
        let shown = String::from_utf8_lossy(&bytes);
        let terrain = open_sized("a.csv", &bytes).unwrap_or_else(|error| panic!("{shown}\n{error}"));
        assert_eq!(heights(&terrain), "1.5 2 3 7 / 4 # 6 1", "{shown}");
    }
    assert_says(open("a.csv", ROWS), &["`cell_size_m"]);
}

#[test]
fn rows_that_are_in_doubt_are_refused() {
    for (rows, words) in [
        ("1,2,3\n4,5\n", ":2: this row has 2 cells"),
        ("1,2,3,4\n5,6 m,7,8\n", ":2: `6 m` is not a number"),
        ("1,2x,3,4\n5,6,7,8\n", ":1: `2x` is not a number"),
        ("1.250;7\n2;3\n", "decimals or for thousands"),
        ("0,1,2,3\n850.5,851,852,851\n851,852,852,853\n", "looks like labels"),
        ("0,0,5\n1,0,6\n0,1,7\n1,1,8\n", "x, y and z of points"),
        ("col,row\n1,2\n3,4\n", "by column and row"),
        ("name,notes\n", "no rows of numbers"),
    ] {
        assert_says(open_sized("a.csv", rows), &["a.csv", words]);
    }
}

#[test]
fn under_another_name_only_what_is_unmistakable_is_read() {
    assert_eq!(heights(&open_sized("a.txt", "1 2 3 4 5\n6 7 8 9 0\n").unwrap()), "1 2 3 4 5 / 6 7 8 9 0");
    assert_eq!(heights(&open("a.txt", POINTS).unwrap()), "1.5 2 3 / 4 # 6");
    assert_says(open_sized("a.txt", "1 2 3.5\n2 3 1.5\n"), &["(.csv)", "(.xyz)"]);
}

#[test]
fn points_make_the_same_grid_in_any_order_and_layout() {
    let lines = || POINTS.lines().skip(1);
    let each = |write: fn(Vec<&str>) -> String| -> String {
        lines().map(|line| write(line.split(',').collect()) + "\n").collect()
    };
    for text in [
        POINTS.to_owned(),
        POINTS.replace("515,900,\n", ""),
        POINTS.replace("x,y,z", "Survey 3\n\nEasting (m),Northing (m),Elevation (m)"),
        POINTS.replace(',', ";").replace('.', ","),
        format!("{POINTS}\n,,\n505,920,1.5\n"),
        lines().collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>().join("\n"),
        each(|at| format!("  {}.0 {}\t{}", at[0], at[1], if at[2].is_empty() { "nan" } else { at[2] })),
        format!("id,Z,Y,X\n{}", each(|at| format!("p,{},{},{}", at[2], at[1], at[0]))),
    ] {
        let terrain = open("a.xyz", &text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert_eq!(heights(&terrain), "1.5 2 3 / 4 # 6", "{text}");
        assert_centre(&terrain, [2, 0], [525.0, 920.0]);
        assert_centre(&terrain, [0, 1], [505.0, 900.0]);
    }
    assert_eq!(
        heights(&open("a.csv", POINTS.replace('z', "z (cm)")).unwrap()),
        "0.015 0.02 0.03 / 0.04 # 0.06"
    );
}

#[test]
#[cfg(feature = "gis")]
fn rounded_degrees_still_lie_on_their_grid() {
    let point = |at: u32| {
        let [lon, lat] = [at % 40, at / 40].map(|count| f64::from(count) / 3600.0);
        format!("{:.6},{:.6},{at}\n", lat + 46.0, lon + 7.0)
    };
    let terrain =
        open("a.csv", "lat,lon,ele\n".to_owned() + &(0..1200).map(point).collect::<String>()).unwrap();
    assert_eq!((terrain.cols(), terrain.rows(), terrain.crs()), (40, 30, Some("EPSG:4326")));
    assert!(
        terrain.cells().all(|cell| terrain.height_m(cell) == Some((40 * (29 - cell.row) + cell.col).into()))
    );
}

#[test]
fn points_that_make_no_grid_are_refused() {
    for (good, bad, words) in [
        ("515,900,", "505,900,9", ":7: this point has the height 9, but line 5 gives it 4"),
        ("515,920", "518.3,920", "cell_size_m"),
        ("515,920,2", "515,,2", ":3: this point lacks a coordinate"),
        ("515,920,2", "515,920,2,5", ":3: this row has 4 values"),
        ("900", "920", "same y"),
        ("x,y,z", "x,y,z\nm,m,ft", ":2: `m` is not a number. Delete any labels, units"),
        ("x,y,z", "x,y,depth", "height_scale = -1"),
    ] {
        assert_says(open("a.xyz", POINTS.replace(good, bad)), &["a.xyz", words]);
    }
}
