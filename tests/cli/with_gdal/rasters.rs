//! GDAL finds reach and cost maps where their terrain is.

use std::collections::BTreeSet;

use super::hills;
use crate::folder::Folder;

const DEGREES: &str = "-a_ullr -113.2 37.5 -113.193 37.491";
const ALBERS: &str = "+proj=aea +lat_0=20 +lon_0=-100 +lat_1=31 +lat_2=44 +ellps=GRS80";

/// Flags that choose a part, the source's cell at the part's top left, and the cells along a side of one of its own.
const PARTS: [(&str, [f64; 2], f64); 3] = [
    ("", [0.0, 0.0], 1.0),
    ("--window 2,3,60,14", [2.0, 3.0], 1.0),
    ("--window 2,3,60,14 --resample 3", [2.0, 3.0], 3.0),
];

#[track_caller]
fn assert_in_place(
    folder: &Folder,
    source: &str,
    [out, twin]: [&str; 2],
    corner: [f64; 2],
    factor: f64,
    how: &str,
) {
    // Where a file has no projection, GDAL takes it to have the other's.
    let projection = |name: &str| {
        let text = folder.shell(&format!("gdalsrsinfo -o proj4 {name}"));
        text.split_whitespace().filter(|word| *word != "+no_defs").map(str::to_owned).collect::<BTreeSet<_>>()
    };
    let (ours, theirs) = (projection(out), projection(source));
    assert!(ours.len() > 1 && ours.is_subset(&theirs), "{how}: {ours:?} is not {theirs:?}");
    let found =
        folder.numbers(&format!("printf '0 0\n9 0\n0 4\n' | gdaltransform -output_xy {out} {source}"));
    for (found, [col, row]) in found.chunks(2).zip([[0.0, 0.0], [9.0, 0.0], [0.0, 4.0]]) {
        let (col, row) = (corner[0] + col * factor, corner[1] + row * factor);
        let row = if how.contains("south-up") { f64::from(hills::ROWS) - row } else { row };
        assert!((found[0] - col).hypot(found[1] - row) < 1e-4, "{how}: {found:?} is not {col},{row}");
    }
    assert_eq!(found.len(), 6);
    let values = folder.numbers(&format!("gdal_translate -q -of XYZ -a_ullr 0 1 1 0 {out} /vsistdout/"));
    let values = values.chunks(3).map(|point| Some(point[2] as f32).filter(|value| *value >= 0.0));
    let table = String::from_utf8(folder.read(twin)).unwrap();
    let expected: Vec<Option<f32>> =
        table.lines().flat_map(|line| line.split(',')).map(|value| value.parse().ok()).collect();
    assert!(expected.iter().flatten().count() > 20 && values.eq(expected), "{how}");
}

#[test]
#[ignore = "needs GDAL"]
fn a_map_lies_on_its_terrain_in_any_projection_and_part() {
    let folder = hills::folder();
    for (flags, parts) in [
        ("hills.tif".to_owned(), 3),
        ("south-up.tif".to_owned(), 3),
        ("rotated.vrt".to_owned(), 3),
        (format!("-a_srs EPSG:4326 {DEGREES} -mo AREA_OR_POINT=Point hills.tif"), 3),
        (format!("-a_srs '+proj=longlat +R=3396190' {DEGREES} hills.tif"), 1),
        ("-a_srs EPSG:3857 hills.tif".to_owned(), 1),
        ("-a_srs EPSG:2229 hills.tif".to_owned(), 1),
        (format!("-a_srs '{ALBERS}' hills.tif"), 1),
        (format!("-a_srs '{ALBERS}' -co PROFILE=BASELINE hills.tif"), 1),
    ] {
        folder.shell(&format!("gdal_translate {flags} source.tif"));
        for (index, (part, corner, factor)) in PARTS.into_iter().take(parts).enumerate() {
            let kind = if index == 1 { "--robot rover.toml" } else { "--cost distance" };
            // These corners lie far from where a projection in feet is true.
            let unit = if flags.contains("2229") { "--height-unit m --cell-size 3,6" } else { "" };
            folder.exits(
                0,
                &format!("reach source.tif {part} {unit} {kind} --from 6,7 --out out.tif --out out.csv"),
            );
            assert_in_place(
                &folder,
                "source.tif",
                ["out.tif", "out.csv"],
                corner,
                factor,
                &format!("{flags} {part}"),
            );
        }
    }
}

#[test]
#[ignore = "needs GDAL"]
fn a_map_has_the_projection_of_the_flag_and_names_its_values() {
    let folder = hills::folder();
    for crs in ["EPSG:26912", ALBERS] {
        folder.shell(&format!("gdal_translate -a_srs '{crs}' hills.tif twin.tif"));
        let mut command = folder.command(
            "reach hills.tif --from 6,7 --cost time --out out.tif --out out.csv --out out.asc --crs",
        );
        assert!(command.arg(crs).output().unwrap().status.success());
        assert_in_place(&folder, "twin.tif", ["out.tif", "out.csv"], [0.0; 2], 1.0, crs);
        assert_in_place(&folder, "twin.tif", ["out.asc", "out.csv"], [0.0; 2], 1.0, crs);
    }
    let info = folder.shell("gdalinfo out.tif 2>&1");
    assert!(
        ["Description = time_s", "Unit Type: s", "NoData Value=nan"].iter().all(|line| info.contains(line)),
        "{info}"
    );
    assert!(!info.contains("Warning"), "{info}");
}
