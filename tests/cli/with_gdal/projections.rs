//! Degrees and lengths, beside those of PROJ.

use crate::folder::Folder;

/// A system, a longitude and a latitude in it, and how many metres we may be from PROJ, which may choose
/// another shift for a datum.
const SYSTEMS: [(&str, [f64; 2], f64); 16] = [
    ("EPSG:32611", [-118.2, 34.3], 0.001),
    ("EPSG:32760", [179.999_9, -17.0], 0.001),
    ("EPSG:3857", [24.0, 60.0], 0.001),
    ("EPSG:3395", [-70.0, -33.0], 0.001),
    ("EPSG:6933", [100.0, 40.0], 0.01),
    ("EPSG:3031", [166.7, -77.8], 0.001),
    ("EPSG:3413", [-38.0, 72.0], 0.001),
    ("EPSG:3035", [8.0, 47.0], 0.01),
    ("EPSG:2154", [5.7, 45.2], 0.001),
    ("EPSG:2193", [170.1, -43.6], 0.001),
    ("EPSG:2229", [-118.2, 34.3], 2.0),
    ("EPSG:5070", [-113.0, 37.3], 2.0),
    ("EPSG:27700", [-3.2, 54.5], 5.0),
    ("EPSG:2056", [8.0, 46.6], 2.0),
    ("EPSG:28992", [5.9, 52.0], 2.0),
    ("EPSG:31467", [9.2, 48.5], 5.0),
];

/// Each is a format of `gdalsrsinfo`.
const SPELLINGS: [&str; 3] = ["wkt1", "wkt2", "wkt_esri"];

impl Folder {
    fn transformed(&self, from: &str, to: &str, [x, y]: [f64; 2]) -> [f64; 2] {
        let found = self.numbers(&format!("echo {x} {y} | gdaltransform -s_srs '{from}' -t_srs '{to}'"));
        [found[0], found[1]]
    }

    /// Level ground of 3 × 3 cells, each 10 units wide, around a point.
    fn write_square(&self, crs: &str, [x, y]: [f64; 2]) {
        self.write("a.pgm", "P2 3 3 255 0 0 0 0 0 0 0 0 0");
        self.write("a.wld", format!("10\n0\n0\n-10\n{}\n{}\n", x - 10.0, y + 10.0));
        self.write("a.prj", crs);
    }
}

#[test]
#[ignore = "needs GDAL"]
fn degrees_are_those_of_proj_however_a_system_is_spelt() {
    let folder = Folder::new();
    for (code, [lon, lat], within_m) in SYSTEMS {
        let xy = folder.transformed("EPSG:4326", code, [lon, lat]);
        let texts = SPELLINGS.map(|spelling| folder.shell(&format!("gdalsrsinfo -o {spelling} {code}")));
        for text in texts.iter().map(String::as_str).chain([code]) {
            folder.write_square(text, xy);
            let plan = folder.json(
                0,
                &format!("plan a.pgm --height-scale 1 --height-unit m --from lonlat:{lon},{lat} --to 0,0"),
            );
            let found = |key: &str| plan["path"][0][key].as_f64().unwrap();
            let off_m = 111e3 * ((found("lon") - lon) * lat.to_radians().cos()).hypot(found("lat") - lat);
            assert!(off_m <= within_m && plan["path"][0]["col"] == 1, "{off_m} m off in {text}");
        }
    }
}

#[test]
#[ignore = "needs GDAL"]
fn lengths_in_cylindrical_maps_are_those_on_the_ground() {
    let folder = Folder::new();
    for (method, figure) in [
        ("merc", "+datum=WGS84"),
        ("cea +lat_ts=30", "+datum=WGS84"),
        ("eqc +lat_ts=10", "+R=1737400"),
        ("eqc +lon_0=180", "+R=3396190"),
        ("merc", "+a=3396190 +b=3376200"),
    ] {
        let (crs, degrees) = (format!("+proj={method} {figure}"), format!("+proj=longlat {figure}"));
        let [x, y] = folder.transformed(&degrees, &crs, [20.0, 55.0]);
        folder.write_square(&folder.shell(&format!("gdalsrsinfo -o wkt1 '{crs}'")), [x, y]);
        // Distances from the middle of this projection are true.
        let true_map = format!("+proj=aeqd +lon_0=20 +lat_0=55 {figure}");
        for (goal, xy) in [("2,1", [x + 10.0, y]), ("1,0", [x, y + 10.0])] {
            let [east_m, north_m] = folder.transformed(&crs, &true_map, xy);
            let plan = folder.json(0, &format!("plan a.pgm --height-scale 1 --from 1,1 --to {goal}"));
            let share = plan["distance_m"].as_f64().unwrap() / east_m.hypot(north_m);
            assert!((share - 1.0).abs() < 1e-4, "{crs} to {goal}: {share}");
        }
    }
}
