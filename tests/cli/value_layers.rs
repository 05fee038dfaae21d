//! Layers of speed, rolling resistance and penalty.

use serde_json::json;

use crate::batch::rows;
use crate::folder::{Folder, SUCCESS, assert_near};

const FIELD: &str = "cell_size_m = 10\nheights = '''\n0 0 0 0 0\n0 0 0 0 0\n0 0 0 0 0'''\n";
const ACROSS: &str = "field.toml --from 0,1 --to 4,1 --moves 4";

/// With a layer that has one value on the three inner cells of the middle row, and another elsewhere.
fn field(inner: &str, outer: &str) -> Folder {
    let (folder, edge) = (Folder::new(), [outer; 5].join(","));
    folder.write("field.toml", FIELD);
    folder.write("layer.csv", format!("{edge}\n{outer},{inner},{inner},{inner},{outer}\n{edge}\n"));
    folder
}

#[test]
fn each_kind_changes_its_own_total_until_a_detour_is_cheaper() {
    // Rolling 50 kg for a metre at 0.1 takes this, and idling for a second takes a ninetieth.
    let (roll_wh, idle_wh) = (50.0 * 9.806_65 * 0.1 / 0.7 / 3600.0, 1.0 / 90.0);
    for (kind, inner, outer, objective, [distance_m, time_s, rolled_m, penalty]) in [
        ("speed_factor", "0.8", "1", "time", [40.0, 47.5, 40.0, 0.0]),
        ("speed_factor", "0.5", "1", "time", [60.0, 60.0, 60.0, 0.0]),
        ("speed_factor", "0", "2", "distance", [60.0, 30.0, 60.0, 0.0]),
        ("rolling_resistance", "0.15", "0.1", "energy", [40.0, 40.0, 55.0, 0.0]),
        ("rolling_resistance", "0.3", "0.1", "energy", [60.0, 60.0, 60.0, 0.0]),
        ("penalty", "0.5", "0", "distance", [40.0, 40.0, 40.0, 15.0]),
        ("penalty", "0.5", "0", "energy", [60.0, 60.0, 60.0, 0.0]),
        ("penalty", "1e9", "0.25", "time", [60.0, 60.0, 60.0, 15.0]),
    ] {
        let folder = field(inner, outer);
        let trip = format!("{ACROSS} --robot rover.toml --layer {kind}=layer.csv --objective {objective}");
        let plan = folder.json(0, &format!("plan {trip}"));
        for result in [&plan, &rows(&folder, &format!("batch {trip}"))[0]] {
            assert_near(&result["distance_m"], distance_m);
            assert_near(&result["time_s"], time_s);
            assert_near(&result["energy_wh"], rolled_m * roll_wh + time_s * idle_wh);
            assert_near(result.get("penalty").unwrap_or(&json!(0)), penalty);
        }
        assert_eq!(plan["optimality_gap"], 0.0);
    }
}

#[test]
fn a_route_over_a_closed_cell_is_refused_for_the_layer() {
    let folder = field("0", "1");
    folder.write("route.csv", "col,row\n0,1\n4,1\n");
    let checked = folder.json(1, "check field.toml --layer speed_factor=layer.csv --route route.csv");
    assert_eq!(checked["failure"]["cause"], "layer");
    folder.write("layer.csv", "1,1,1,1,1\n1,1,1,1,1\n1,1,0,1,1\n");
    assert_eq!(
        folder.json(0, "info field.toml --layer speed_factor=layer.csv --resample 3 --at 1,1")["at"]["speed_factor"],
        0.0
    );
}

#[test]
fn a_cost_that_includes_a_penalty_says_so() {
    let (folder, layer) = (field("0.5", "0"), "--layer penalty=layer.csv");
    assert!(
        folder.exits(0, &format!("compare {ACROSS} {layer}")).out.contains("distance plus penalty is 55 m")
    );
    let costs = folder.json(0, &format!("reach field.toml --from 0,0 --cost distance {layer}"));
    assert_eq!(costs["values"], "distance_m_plus_penalty");
    folder.exits(0, &format!("mesh field.toml {layer} --out mesh.dot"));
    assert!(String::from_utf8(folder.read("mesh.dot")).unwrap().contains("penalty=2.5,"));
}

#[test]
fn a_file_scales_fills_and_combines_its_layers_and_a_saved_terrain_keeps_them() {
    let folder = field("50", "255");
    let table = "[[layers]]\nfile = 'layer.csv'\nkind = 'speed_factor'\nscale = 0.01\nno_data = 255\n";
    folder.write("field.toml", format!("{FIELD}{table}{table}fill = 0.75\n"));
    let at =
        |terrain, cell| folder.json(0, &format!("info {terrain} --at {cell}"))["at"]["speed_factor"].clone();
    assert_eq!([at("field.toml", "2,1"), at("field.toml", "0,0")], [0.25, 0.75]);
    assert!(folder.exits(0, "info field.toml").err.contains("no value for 12 of the 15 cells"));
    assert_eq!(at("field.toml --window 2,1,4,2", "2,1"), 0.25);

    let terrain = hillwise::Terrain::open(folder.path("field.toml")).unwrap();
    terrain.save(folder.path("saved.toml")).unwrap();
    assert_eq!([at("saved.toml", "2,1"), at("saved.toml", "0,0")], [0.25, 0.75]);
}

#[test]
fn a_layer_with_its_own_cells_is_laid_by_its_coordinates() {
    let folder = field("0", "0");
    folder.write("field.toml", format!("origin = [100, 200]\n{FIELD}"));
    folder.write("risk.asc", "ncols 2\nnrows 1\nxllcorner 90\nyllcorner 195\ncellsize 40\n1 3\n");
    let at = |cell| {
        folder.json(0, &format!("info field.toml --layer penalty=risk.asc --at {cell}"))["at"]["penalty"]
            .clone()
    };
    assert_eq!([at("2,0"), at("3,2")], [1.0, 3.0]);
}

#[test]
fn a_layer_that_cannot_be_meant_is_refused() {
    let folder = field("80", "100");
    folder
        .refuses("info field.toml --layer speed_factor=layer.csv", &["layer.csv", "0,0", "0 to 10", "scale"]);
    folder.refuses("info field.toml --layer speed=layer.csv", &["speed_factor"]);
    folder.write("layer.csv", "0,-1,0,0,0\n".repeat(3));
    folder.refuses("info field.toml --layer penalty=layer.csv", &["layer.csv", "1,0", "-1"]);
    folder.write("layer.csv", "0,1\n1,0\n");
    folder.refuses("info field.toml --layer penalty=layer.csv", &["layer.csv", "2 × 2", "5 × 3"]);
}

#[test]
fn a_robot_that_finds_a_layer_on_its_way_goes_round_it_and_so_does_a_fleet() {
    let folder = field("5", "0");
    folder.write("dear.toml", format!("{FIELD}[[layers]]\nfile = 'layer.csv'\nkind = 'penalty'\n"));
    let driven =
        folder.json(0, "drive dear.toml --believe field.toml --from 0,1 --to 4,1 --moves 4 --sense 25");
    assert_eq!([&driven["distance_m"], &driven["penalty"]], [60.0, 0.0]);
    folder.write("one.toml", "[[robots]]\nfrom = '0,1'\nto = '4,1'\n");
    let fleet = folder.json(0, "fleet dear.toml --moves 4 --scenario one.toml");
    assert_eq!([&fleet["makespan_s"], &fleet["robots"][0]["penalty"]], [60.0, 0.0]);
}

#[test]
fn a_picture_draws_a_layer_from_end_to_end_of_its_scale() {
    let folder = field("5", "0");
    folder.exits(0, &format!("plan {ACROSS} --layer penalty=layer.csv --out route.png"));
    folder.assert_draws("route.png", &[SUCCESS, [0xf8, 0xf5, 0xec], [0x7c, 0x4a, 0x34]]);
}
