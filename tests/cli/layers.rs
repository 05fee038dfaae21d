//! Surface maps, keep-out zones and sites over a terrain.

use serde_json::{Value, json};

use crate::folder::{Folder, assert_near};

/// Level ground of 8 × 5 cells of 100 m in UTM zone 12, whose meridian of 111° W runs down the middle.
const FIELD: &str = "cell_size_m = 100\ncrs = 32612\norigin = [499600, 4100000]\nheights = '''
0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0'''\n";
const ACROSS: &str = "plan field.toml --from 0,2 --to 7,2";

fn field() -> Folder {
    let folder = Folder::new();
    folder.write("field.toml", FIELD);
    folder
}

/// One feature a line, from line 2.
fn collection(crs: Option<&str>, features: &[(&str, Value, Value)]) -> String {
    let feature = |(kind, coordinates, properties): &(&str, Value, Value)| {
        let geometry = json!({ "type": kind, "coordinates": coordinates });
        json!({ "type": "Feature", "geometry": geometry, "properties": properties }).to_string()
    };
    let features: Vec<_> = features.iter().map(feature).collect();
    format!(
        "{{\"type\": \"FeatureCollection\", \"crs\": {}, \"features\": [\n{}]}}",
        json!(crs),
        features.join(",\n")
    )
}

fn ring([west, south, east, north]: [f64; 4]) -> Value {
    json!([[west, south], [east, south], [east, north], [west, north], [west, south]])
}

/// The first letter of each surface of a row; `#` where there is no ground.
fn surfaces(folder: &Folder, terrain: &str) -> String {
    let letter = |col| {
        let info = folder.json(0, &format!("info {terrain} --at {col},2"));
        info["at"]["surface"].as_str().map_or('#', |name| name.chars().next().unwrap())
    };
    (0..8).map(letter).collect()
}

/// Three pixels of 0.002°, or 178 m, whose second ends at 111° W.
fn write_cover(folder: &Folder, classes: &str) {
    folder.write("cover.pgm", format!("P2 3 1 255 {classes}"));
    folder.write("cover.wld", "0.002\n0\n0\n-1\n-111.003\n37\n");
    folder.write("cover.prj", "EPSG:4326");
}

#[test]
fn a_surface_map_is_resampled_and_what_it_lacks_is_not_ground() {
    let folder = field();
    write_cover(&folder, "42 0 11");
    let flags = "field.toml --surface-map cover.pgm --surface-preset nlcd";
    assert_eq!(surfaces(&folder, flags), "ff##ww##");
    assert!(folder.exits(0, &format!("info {flags}")).err.contains("no data for 20 of the 40"));
    folder.refuses(
        &format!("plan {flags} --surface-class 0=mud --surface-class x=y --from 0,0 --to 1,0"),
        &["`x`"],
    );

    let table =
        "[surface_map]\nfile = 'cover.pgm'\npreset = 'nlcd'\nclasses = { 11 = 'ice', no_data = 'plain' }";
    folder.write("covered.toml", format!("{FIELD}{table}"));
    assert_eq!(surfaces(&folder, "covered.toml"), "ffppiipp");
    assert_eq!(surfaces(&folder, "covered.toml --surface-class 0=road --surface-class 11=mud"), "ffrrmmpp");
    assert_eq!(folder.exits(0, "info covered.toml").err, "");
    let part = folder.json(0, "info covered.toml --window 4,0,7,3 --resample 2");
    assert_eq!(part["surfaces"], json!(["ice", "plain"]));
}

#[test]
fn a_surface_map_that_does_not_fit_is_refused() {
    let folder = field();
    write_cover(&folder, "10 42 80");
    let info = "info field.toml --surface-map cover.pgm";
    folder.refuses(info, &["--surface-preset"]);
    folder.refuses(&format!("{info} --surface-preset worldcover"), &["pixel 1,0", "\"42\"", "worldcover"]);
    folder
        .refuses(&format!("{info} --surface-preset nlcd --origin 0,0"), &["covers none", "lonlat:-111.0010"]);
    folder.refuses("info field.toml --surface-preset nlcd", &["--surface-map"]);
}

#[test]
#[ignore = "needs public maps in the folder HILLWISE_DATA"]
fn zion_is_crossed_between_longitudes_and_latitudes_with_its_land_cover() {
    let (folder, data) = (Folder::new(), std::env::var("HILLWISE_DATA").expect("HILLWISE_DATA is set"));
    folder.write("bare.toml", format!("heightmap = '{data}/dem/zion_srtm.tif'\n"));
    let cover = format!("[surface_map]\nfile = '{data}/dem/zion_nlcd.tif'\npreset = 'nlcd'");
    folder.write("zion.toml", [folder.read("bare.toml"), cover.into()].concat());
    let trip = "--robot husky --set stamina.capacity_wh=1e5 --from lonlat:-113.205833,37.179167 --to lonlat:-112.889167,37.4625";
    let [bare, covered] = ["bare", "zion"].map(|name| folder.json(0, &format!("plan {name}.toml {trip}")));
    assert_eq!(covered["start"], json!({ "col": 40, "row": 400 }));
    // Most of it is scrub and forest, where the robot keeps half its speed at best.
    assert!(covered["time_s"].as_f64().unwrap() > 1.5 * bare["time_s"].as_f64().unwrap());
    // Kolob Reservoir.
    assert_eq!(folder.json(0, "info zion.toml --at lonlat:-113.047,37.437")["at"]["surface"], "water");
}

#[test]
fn no_route_crosses_a_zone_however_thin() {
    let folder = field();
    // Of no width, along a line between cells; a hair, across the middle; and a fence from far away.
    for (crs, kind, coordinates) in [
        (None, "Polygon", json!([ring([-111.0, 36.0, -111.0, 38.0])])),
        (None, "Polygon", json!([[[-111.003, 37.04], [-110.997, 37.06], [-110.997_000_001, 37.06]]])),
        (None, "LineString", json!([[-111.001, -80.0], [-111.001, 89.0]])),
        (Some("EPSG:3857"), "LineString", json!([[-12_356_500.0, 0.0], [-12_356_500.0, 9e6]])),
        (Some("map"), "LineString", json!([[499_750, 4_100_500], [500_250, 4_100_000]])),
    ] {
        folder.write("zone.geojson", collection(crs, &[(kind, coordinates, json!({}))]));
        for moves in [4, 8, 16] {
            let plan = folder.json(1, &format!("{ACROSS} --keep-out zone.geojson --moves {moves}"));
            assert_eq!(plan["outcome"], "blocked");
        }
    }
    folder.write("route.csv", "col,row\n0,2\n7,2\n");
    let check = folder.json(1, "check field.toml --route route.csv --keep-out zone.geojson");
    assert_eq!(check["outcome"], "rejected");
}

#[test]
fn a_zone_may_have_holes_and_parts_and_a_flag_adds_to_the_files() {
    let folder = field();
    let utm = |[west, south, east, north]: [f64; 4]| {
        ring([499_600.0 + west, 4.1e6 + south, 499_600.0 + east, 4.1e6 + north])
    };
    let parts = json!([
        [utm([0.0, 100.0, 300.0, 400.0]), utm([100.0, 200.0, 200.0, 300.0])],
        [utm([650.0, 250.0, 660.0, 260.0])]
    ]);
    folder.write("a.geojson", collection(Some("EPSG:32612"), &[("MultiPolygon", parts, json!({}))]));
    let far = ("Polygon", json!([ring([60.0, -40.0, 70.0, -30.0])]), json!({}));
    folder.write("b.geojson", collection(None, &[("Point", json!([-110.9995, 37.0485]), json!({})), far]));
    folder.write("zoned.toml", format!("keep_out = 'a.geojson'\n{FIELD}[places]\ngate = '0,2'"));
    assert_eq!(surfaces(&folder, "zoned.toml --keep-out b.geojson"), "#p#p#p#p");
    let run = folder.exits(2, "plan zoned.toml --keep-out b.geojson --from 2,2 --to 3,2");
    for words in ["1 of the 2 keep-out zones", "line 3", "`gate` at 0,2 is in a", "2,2 is in a keep-out zone"]
    {
        assert!(run.err.contains(words), "{}", run.err);
    }

    folder.write(
        "all.geojson",
        collection(None, &[("Polygon", json!([ring([-180.0, -90.0, 180.0, 90.0])]), json!({}))]),
    );
    folder.refuses("info field.toml --keep-out all.geojson", &["all.geojson", "no ground is left"]);
    folder.refuses("info site.toml --keep-out b.geojson", &["b.geojson:2", "no projection"]);
}

#[test]
fn an_edge_follows_its_line_of_latitude_and_a_map_may_span_the_antimeridian() {
    let folder = field();
    // With cells of 100 km, 37.8° N lies 4,184 km north at the middle, and 4,191 km or more in the outer columns.
    let wide = "field.toml --cell-size 100000 --origin 100000,3888000";
    folder.write(
        "zone.geojson",
        collection(None, &[("Polygon", json!([ring([-120.0, 37.8, -102.0, 50.0])]), json!({}))]),
    );
    assert_eq!(surfaces(&folder, &format!("{wide} --keep-out zone.geojson")), "p######p");

    let halves = json!([[ring([179.9995, -5.0, 180.0, 5.0])], [ring([-180.0, -5.0, -179.9985, 5.0])]]);
    folder.write("zone.geojson", collection(None, &[("MultiPolygon", halves, json!({}))]));
    let there = FIELD.replace("32612", "'+proj=tmerc +lon_0=180 +datum=WGS84'");
    folder.write("there.toml", there);
    assert_eq!(surfaces(&folder, "there.toml --origin -400,0 --keep-out zone.geojson"), "ppp###pp");
}

#[test]
fn places_and_resources_come_from_points() {
    let folder = field();
    let at = |col: f64| json!([-111.0 + (col - 3.5) * 0.001_125, 37.0485]);
    let sites = [
        ("Point", at(0.0), json!({ "Name": "gate", "kind": null })),
        ("Point", at(5.0), json!({ "kind": "Charger", "name": "dock", "power_w": "1500", "energy_wh": "" })),
        ("MultiPoint", json!([at(2.0), at(7.0), at(70.0)]), json!({ "kind": "pickup", "energy_wh": 60 })),
    ];
    folder.write("sites.geojson", collection(None, &sites));
    folder.write(
        "sited.toml",
        format!("sites = ['sites.geojson']\n{FIELD}[[resources]]\nkind = 'charger'\nat = 'gate'"),
    );
    let info = folder.json(0, "info sited.toml --sites ./sites.geojson");
    assert_eq!(info["places"], json!({ "gate": { "col": 0, "row": 2 } }));
    assert_eq!(
        info["resources"][0],
        json!({ "kind": "charger", "name": "dock", "col": 5, "row": 2, "power_w": 1500.0 })
    );
    assert_eq!(info["resources"].as_array().unwrap().len(), 4);
    assert_near(
        &folder.json(0, "plan field.toml --sites sites.geojson --from gate --to dock")["distance_m"],
        500.0,
    );
    let cropped = folder.exits(0, "info sited.toml --window 1,0,5,4");
    assert!(
        cropped.err.contains("3 of the resources and 1 of the places lie outside the window"),
        "{}",
        cropped.err
    );

    for (site, words) in [
        (("Point", at(1.0), json!({ "name": "gate" })), "two places"),
        (("Point", at(1.0), json!({ "kind": "chargr" })), "`charger`"),
        (("Point", at(1.0), json!({ "name": "a", "power_w": 5 })), "not a resource"),
        (("Point", at(1.0), json!({ "kind": "pickup", "energy_wh": "1,500" })), "plainly a number"),
        (("Point", at(1.0), json!({})), "neither"),
        (("Point", json!([37.0, -111.0]), json!({ "name": "a" })), "longitude first"),
        (("LineString", json!([at(1.0), at(2.0)]), json!({ "name": "a" })), "--keep-out"),
    ] {
        folder.write("bad.geojson", collection(None, &[sites[0].clone(), site]));
        folder.refuses("info field.toml --sites bad.geojson", &["bad.geojson:3", words]);
    }
}

#[test]
fn a_batch_keeps_out_of_zones_too() {
    let folder = field();
    let fence = ("LineString", json!([[-111.001, 30.0], [-111.001, 40.0]]), json!({}));
    folder.write("zone.geojson", collection(None, &[fence]));
    folder.write("trips.csv", "from_col,from_row,to_col,to_row\n0,2,7,2\n");
    folder.write("study.toml", "terrains = 'field.toml'\nkeep_out = 'zone.geojson'\n");
    for (given, out) in [("field.toml --keep-out zone.geojson", "a.csv"), ("study.toml", "b.csv")] {
        folder.exits(0, &format!("batch {given} --pairs trips.csv --out {out}"));
        assert!(String::from_utf8(folder.read(out)).unwrap().contains("blocked"));
    }
}
