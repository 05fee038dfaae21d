//! Every EPSG code against PROJ, through GDAL's Python package.

use std::process::Command;

use serde::Deserialize;

use super::codes;
use crate::terrain::Crs;

const MOST_MISS_M: f64 = 5.0;

/// What `tests/proj_points.py` prints for one code.
#[derive(Deserialize)]
struct Reference {
    code: u32,
    /// The system in several kinds of well-known text.
    texts: Vec<String>,
    /// Degrees of WGS 84 all over its area, each with the coordinates that PROJ gives.
    points: Vec<[[f64; 2]; 2]>,
}

/// How far the degrees that a system gives are from PROJ's, at worst; 0 where it gives none.
fn worst_miss_m(crs: &Crs, points: &[[[f64; 2]; 2]]) -> f64 {
    let miss_m = |&[[lon, lat], xy]: &[[f64; 2]; 2]| {
        let [own_lon, own_lat] = crs.lon_lat(xy)?;
        let east = (own_lon - lon + 540.0) % 360.0 - 180.0;
        Some(111_320.0 * (east * lat.to_radians().cos()).hypot(own_lat - lat))
    };
    points.iter().filter_map(miss_m).fold(0.0, f64::max)
}

#[test]
#[ignore = "needs GDAL's Python package"]
fn degrees_in_every_system_are_within_five_metres_of_proj() {
    let all = (2000..33_000).filter(|&code| codes::listed(code).is_some());
    let mut script = Command::new("/usr/bin/python3");
    let output =
        script.arg("tests/proj_points.py").args(all.map(|code| code.to_string())).output().unwrap().stdout;
    let (mut with_degrees, mut misses) = (0, Vec::new());
    for reference in serde_json::Deserializer::from_slice(&output).into_iter() {
        let Reference { code, texts, points } = reference.unwrap();
        for (form, text) in [code.to_string()].iter().chain(&texts).enumerate() {
            let Some(crs) = Crs::parse(text).ok().filter(Crs::has_degrees) else { continue };
            let miss_m = worst_miss_m(&crs, &points);
            with_degrees += u32::from(form == 0);
            misses.extend((miss_m > MOST_MISS_M).then(|| format!("{code} {form} {miss_m:.1}")));
        }
    }
    assert!(misses.is_empty(), "the code, the form of text and the metres:\n{}", misses.join("\n"));
    assert!(with_degrees > 3000, "{with_degrees}");
}
