//! What the program makes of a map's projection, and what it says when in doubt.

use serde_json::json;

use crate::folder::{Folder, SITE, assert_near};

/// Level ground of 4 × 2 cells, with no projection.
fn write_grid(folder: &Folder, [west, south]: [f64; 2], step: f64) {
    let header = format!("ncols 4\nnrows 2\nxllcorner {west}\nyllcorner {south}\ncellsize {step}\n");
    folder.write("a.asc", header + "0 0 0 0\n0 0 0 0\n");
}

#[test]
fn cells_that_look_like_degrees_need_a_projection() {
    let folder = Folder::new();
    write_grid(&folder, [24.0, 59.999], 0.001);
    folder.refuses("info a.asc", &["look like degrees", "--crs EPSG:4326"]);
    for (crs, size_m) in
        [("EPSG:4326", [55.8, 111.412]), ("IAU:49900", [29.637, 59.275]), ("local", [0.001; 2])]
    {
        let found = folder.json(0, &format!("info a.asc --crs {crs}"))["cell_size_m"].take();
        let is_near = |axis: usize| (found[axis].as_f64().unwrap() / size_m[axis] - 1.0).abs() < 1e-4;
        assert!(is_near(0) && is_near(1), "{crs}: {found}");
    }
}

#[test]
fn lengths_are_true_within_one_per_cent_or_refused() {
    let folder = Folder::new();
    write_grid(&folder, [0.0; 2], 30.0);
    let across_m =
        |place: &str| folder.json(0, &format!("plan a.asc {place} --from 0,0 --to 1,0"))["distance_m"].take();
    // UTM's scale is 1.0096 at 900 km from the middle of its zone. This polar map's is 1.0394 at 60° N.
    assert_near(&across_m("--crs EPSG:32611 --origin 1400000,0"), 30.0);
    assert!((across_m("--crs EPSG:3413 --origin 0,-3323160").as_f64().unwrap() - 30.0 / 1.0394).abs() < 0.01);
    // At Tenerife this one is sheared.
    let tenerife = "a.asc --crs EPSG:3035 --origin 1690000,1000000";
    folder.refuses(
        &format!("plan {tenerife} --from 0,0 --to 1,1"),
        &["a.asc", "by up to", "--cell-size 30,30"],
    );
    folder.exits(0, &format!("plan {tenerife} --cell-size 30 --from 0,0 --to 1,1"));
    assert!(folder.json(0, &format!("info {tenerife}"))["warnings"][0].as_str().unwrap().contains("refused"));
}

#[test]
fn a_map_in_feet_is_not_planned_on_until_its_heights_have_a_unit() {
    let folder = Folder::new();
    folder
        .write("a.asc", "ncols 2\nnrows 1\nxllcorner 6500000\nyllcorner 1850000\ncellsize 100\n0 17.6327\n");
    let trip = "plan a.asc --crs EPSG:2229 --robot rover.toml --from 0,0 --to 1,0";
    folder.refuses(trip, &["a.asc", "--height-unit"]);
    folder.refuses("batch a.asc --crs EPSG:2229 --random 3", &["--height-unit"]);
    assert_near(&folder.json(0, &format!("{trip} --height-unit us-ft"))["max_climb_deg"], 10.0);
}

#[test]
fn gravity_is_that_of_the_flag_or_the_body_or_the_profile() {
    let folder = Folder::new();
    let trip = "plan site.toml --robot rover.toml --set stamina.idle_w=0 --from 2,0 --to 3,0";
    let energy_wh = |flags: &str| folder.json(0, &format!("{trip} {flags}"))["energy_wh"].take();
    let (moon, own) = ("--crs IAU:30135 --origin 0,0", "--set gravity_mps2=3");
    for (flags, gravity_mps2) in [
        (String::new(), 9.806_65),
        (moon.to_owned(), 1.62),
        (own.to_owned(), 3.0),
        (format!("{moon} {own}"), 1.62),
        (format!("{moon} {own} --gravity 5"), 5.0),
    ] {
        assert_near(&energy_wh(&flags), 50.0 * gravity_mps2 * 0.1 * 30.0 / 0.7 / 3600.0);
    }
    folder.write("site.toml", format!("crs = '+proj=stere +lat_0=90 +R=2575000'\norigin = [0, 0]\n{SITE}"));
    folder.refuses(trip, &["--gravity"]);
}

#[test]
fn a_projection_that_cannot_be_computed_plans_once_its_lengths_are_given() {
    let folder = Folder::new();
    write_grid(&folder, [5000.0, 5000.0], 100.0);
    folder.write("a.prj", "+proj=dymaxion +units=ft +vunits=m");
    let trip = "plan a.asc --from 0,0 --to map:5150,5150";
    folder.refuses(trip, &["cannot compute", "--cell-size 30.48"]);
    let plan = folder.json(0, &format!("{trip} --cell-size 30.48"));
    assert_eq!((plan["distance_m"].as_f64(), plan["path"][0].get("lon")), (Some(30.48), None));
    folder.refuses(
        "plan a.asc --cell-size 30.48 --from 0,0 --to lonlat:1,2",
        &["cannot work out degrees", "map:X,Y"],
    );
}

#[test]
fn tiles_on_either_side_of_the_antimeridian_are_one_map() {
    let folder = Folder::new();
    write_grid(&folder, [-180.0, -17.0], 0.25);
    std::fs::rename(folder.path("a.asc"), folder.path("b.asc")).unwrap();
    write_grid(&folder, [179.0, -17.0], 0.25);
    for tiles in ["a.asc b.asc", "b.asc a.asc"] {
        let trip = format!("plan {tiles} --crs EPSG:4326 --from lonlat:179.1,-16.9 --to lonlat:-179.1,-16.9");
        assert_eq!(folder.json(0, &trip)["path"].as_array().unwrap().len(), 8);
    }
}

#[test]
fn a_zone_or_a_site_with_its_coordinates_swapped_is_refused() {
    let folder = Folder::new();
    write_grid(&folder, [8.0, 47.0], 0.01);
    let ring = |[a, b]: [f64; 2]| json!([[[a, b], [a + 0.01, b], [a, b + 0.01], [a, b]]]);
    let info = "info a.asc --crs EPSG:4326";
    for (corner, is_swapped) in [([47.0, 8.0], true), ([8.0, 47.0], false), ([20.0, 20.0], false)] {
        folder.write("zone.json", json!({"type": "Polygon", "coordinates": ring(corner)}).to_string());
        let point = json!({"type": "Point", "coordinates": corner.map(|at| at + 0.005)});
        folder.write(
            "site.json",
            json!({"type": "Feature", "geometry": point, "properties": {"name": "a"}}).to_string(),
        );
        for flag in ["--keep-out zone.json", "--sites site.json"] {
            let run = folder.exits(if is_swapped { 2 } else { 0 }, &format!("{info} {flag}"));
            assert_eq!(run.err.contains("swapped"), is_swapped, "{}", run.err);
        }
    }
}

#[test]
fn a_map_may_cross_the_antimeridian() {
    let folder = Folder::new();
    write_grid(&folder, [179.5, -17.0], 0.25);
    for goal in ["-179.6", "180.4"] {
        let trip = format!("plan a.asc --crs EPSG:4326 --from lonlat:179.6,-16.9 --to lonlat:{goal},-16.9");
        let path = folder.json(0, &trip)["path"].take();
        assert_eq!(
            json!([path[0]["lon"], path[3]["lon"], path[3]["x"]]),
            json!([179.625, -179.625, 180.375])
        );
    }
}
