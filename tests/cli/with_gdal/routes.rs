//! GDAL finds our routes in the right place, and we read what it makes of them.

use crate::folder::{ACROSS, Folder, SITE};
use crate::routes::IN_UTM;

#[test]
#[ignore = "needs GDAL"]
fn gdal_finds_each_point_where_it_was_planned() {
    let folder = Folder::new();
    folder.write("site.toml", SITE.replace("=dock", r"<b>&\u0001"));
    let outs = "--out a.geojson --out a.gpx --out a.kml";
    let plan = folder.json(0, &format!("{ACROSS} {IN_UTM} --algorithm simple {outs}"));
    let planned = |key: &str| -> Vec<f64> {
        plan["path"].as_array().unwrap().iter().map(|at| at[key].as_f64().unwrap()).collect()
    };
    let assert_alike = |found: &[f64], keys: &[&str]| {
        let wanted: Vec<f64> = (0..5).flat_map(|at| keys.iter().map(move |key| planned(key)[at])).collect();
        let are_near = found.iter().zip(&wanted).all(|(found, wanted)| (found - wanted).abs() < 1e-3);
        assert!(found.len() == wanted.len() && are_near, "{found:?} is not {wanted:?}");
    };
    let table = "ogr2ogr -f CSV /vsistdout/ -t_srs EPSG:32611";
    for (source, axes) in [("a.geojson -limit 1", 2), ("a.gpx tracks", 3), ("a.kml -limit 1", 3)] {
        let wkt = format!("GPX_ELE_AS_25D=YES {table} {source} -select name -lco GEOMETRY=AS_WKT");
        assert_alike(
            &folder.numbers(&format!("{wkt} | tail -n 1 | tr 'A-Za-z(),\"' ' '")),
            &["x", "y", "z"][..axes],
        );
    }
    for source in [
        "a.geojson -where 'stamina_wh > 0' -select stamina_wh",
        "a.gpx track_points -select hillwise_stamina_wh",
    ] {
        let found =
            folder.numbers(&format!("{table} {source} -lco GEOMETRY=AS_XY | tail -n +2 | tr ',\"' ' '"));
        assert_alike(&found, &["x", "y", "stamina_wh"]);
    }
    for file in ["a.geojson", "a.gpx", "a.kml"] {
        let told = folder.shell(&format!("ogrinfo -ro -al {file} 2>&1"));
        assert!(told.contains("= <b>&") && !told.contains("ERROR") && !told.contains("Warning"), "{told}");
    }
}

#[test]
#[ignore = "needs GDAL"]
fn a_route_that_gdal_has_converted_checks_the_same() {
    let folder = Folder::new();
    let site = format!("site.toml --robot rover.toml {IN_UTM}");
    let plan = folder.json(0, &format!("plan {site} --from 0,1 --to 3,1 --algorithm simple --out a.geojson"));
    for (file, how, keeps_stops) in [
        ("rounded.geojson", "-lco RFC7946=YES", true),
        ("web.geojson", "-t_srs EPSG:3857", true),
        ("own.geojson", "-t_srs EPSG:32611", true),
        ("b.kml", "-f KML", true),
        ("b.gpx", "-limit 1 -select name -nlt LINESTRING", false),
    ] {
        folder.shell(&format!("ogr2ogr {how} {file} a.geojson"));
        let check = folder.json(0, &format!("check {site} --route {file}"));
        assert_eq!(check["energy_wh"], plan["energy_wh"], "{file}");
        assert_eq!(check["path"] == plan["path"], keeps_stops, "{file}");
    }
}
