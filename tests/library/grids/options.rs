//! Voids, windows, resampling, tiles, and what overrides what.

use hillwise::{Cell, HeightUnit, Position, TerrainOptions};

use super::{assert_centre, assert_says, heights, open, open_all};

/// An ASCII grid of 10 m cells, whose lower left corner is at `west`, 900.
fn grid(west: u32, rows: &str) -> String {
    let (cols, count) = (rows.lines().next().unwrap().split(' ').count(), rows.lines().count());
    format!(
        "ncols {cols}\nnrows {count}\nxllcorner {west}\nyllcorner 900\ncellsize 10\nnodata_value 77\n{rows}"
    )
}

const FIELD: &str = "0 1 2 3 4 5\n10 11 12 13 14 15\n20 21 22 23 24 77\n30 31 32 33 34 35";

#[test]
fn voids_that_are_not_declared_are_not_ground_and_warn_once() {
    let map = grid(500, "1 -9999 -32768 77\n-9999 -9998 2 3");
    let terrain =
        open("a.asc", map.replace(" 3\n", " -3.4028235e38\n").replace("2 3", "3.4e38 -3.4e38")).unwrap();
    assert_eq!(heights(&terrain), "1 # # # / # -9998 # #");
    let [warning] = terrain.warnings() else { panic!("{:?}", terrain.warnings()) };
    assert!(warning.contains("−32768 or −9999 or ±3.4e38"), "{warning}");
    for (no_data, expected) in [(f64::NAN, "1 -9999 -32768 77 / -9999"), (-9999.0, "1 # -32768 77 / #")] {
        let terrain =
            open_all(&[("a.asc", map.as_bytes())], &TerrainOptions::new().no_data(no_data)).unwrap();
        assert!(heights(&terrain).starts_with(expected) && terrain.warnings().is_empty());
    }
}

#[test]
fn positions_count_in_the_whole_grid() {
    let map = grid(500, FIELD);
    let open = |window: &str, factor| {
        open_all(
            &[("a.asc", map.as_bytes())],
            &TerrainOptions::new().window(window.parse()?).resample(factor),
        )
    };
    for window in ["2,1,5,2", "2,1,99,2", "map:520,910,560,930", "map:999,929,521,911"] {
        let terrain = open(window, 1).unwrap();
        assert_eq!(heights(&terrain), "12 13 14 15 / 22 23 24 #", "{window}");
        assert_eq!(terrain.height_m(Cell::new(3, 2)), Some(23.0));
        assert_centre(&terrain, [3, 2], [535.0, 915.0]);
        assert_says(terrain.locate(&Cell::new(1, 1).into()), &["2,1 to 5,2"]);

        let coarse = open(window, 2).unwrap();
        assert_eq!(heights(&coarse), "17.5 #");
        assert_eq!(coarse.locate(&Cell::new(2, 1).into()), Ok(Cell::new(3, 2)));
        assert_centre(&coarse, [3, 2], [530.0, 920.0]);
    }
    assert_says(open("6,0,9,9", 1), &["holds no cell", "0,0 to 5,3"]);
    assert_says(open("3,3,2,2", 1), &["ends before it starts"]);
    assert_says(open("lonlat:1,2,3,4", 1), &["no projection"]);
    assert_says(open("0,0,5,3", 30), &["cells, not metres"]);
}

#[test]
fn tiles_open_as_one_with_no_ground_between_them() {
    let tiles = [grid(540, "7 8\n9 6"), grid(500, "1 77"), grid(510, "2 3"), grid(505, "1 2")];
    let open = |names: &str| {
        let toml = format!("heightmap = [{names}]");
        let tiles = ["a", "b", "c", "d"].into_iter().zip(tiles.iter().map(String::as_bytes));
        open_all(
            &[("t.toml", toml.as_bytes())].into_iter().chain(tiles).collect::<Vec<_>>(),
            &TerrainOptions::new(),
        )
    };
    let terrain = open("'a', 'b', 'c'").unwrap();
    assert_eq!(heights(&terrain), "# # # # 7 8 / 1 2 3 # 9 6");
    assert_centre(&terrain, [0, 0], [505.0, 915.0]);
    assert_says(open("'a', 'd'"), &["line up"]);
}

#[test]
fn a_key_overrides_the_map_and_an_option_overrides_the_key() {
    let map = grid(500, "1 77 3");
    let keys = "heightmap = 'a.asc'\ncell_size_m = 2\norigin = [0, 100]\nheight_scale = 10\nheight_offset = 5\nno_data = 3";
    let open =
        |options| open_all(&[("a.toml", keys.as_bytes()), ("a.asc", map.as_bytes())], &options).unwrap();
    let by_keys = open(TerrainOptions::new());
    assert_eq!((heights(&by_keys), by_keys.cell_size_m()[0].to_string()), ("15 775 #".into(), "2".into()));
    assert_centre(&by_keys, [0, 0], [5.0, 105.0]);
    let options = TerrainOptions::new().cell_size_m([3.0; 2]).origin(40.0, 0.0).no_data(1.0);
    let by_options = open(options.height_offset(70.0).height_unit(HeightUnit::Foot));
    assert_eq!(
        (heights(&by_options), by_options.cell_size_m()[0].to_string()),
        ("# 256.032 30.48".into(), "3".into())
    );
    assert_centre(&by_options, [0, 0], [45.0, 5.0]);
}

#[test]
fn sites_outside_a_window_are_left_out_but_those_off_the_map_are_errors() {
    let map = grid(500, FIELD);
    let open = |sites: &str, options: TerrainOptions| {
        let toml = format!("heightmap = 'a.asc'\nwindow = '2,0,5,3'\n{sites}");
        open_all(&[("a.toml", toml.as_bytes()), ("a.asc", map.as_bytes())], &options)
    };
    let sites = "places = { far = '0,0', near = '2,2' }\nresources = [{ kind = 'charger', at = 'far' }, \
                 { kind = 'charger', at = 'map:505,905' }, { kind = 'pickup', at = '4,1', energy_wh = 5 }]";
    let terrain = open(sites, TerrainOptions::new()).unwrap();
    assert_eq!(terrain.resources().iter().map(|site| site.cell).collect::<Vec<_>>(), [Cell::new(4, 1)]);
    assert_eq!(terrain.locate(&Position::Place("near".into())), Ok(Cell::new(2, 2)));
    let [warning] = terrain.warnings() else { panic!("{:?}", terrain.warnings()) };
    assert!(warning.starts_with("2 of the resources and 1 of the places"), "{warning}");
    assert_says(open("places = { off = '6,0' }", TerrainOptions::new()), &["a.toml:3: ", "is off"]);
}

#[test]
fn a_site_that_resampling_spoils_is_told_so() {
    let map = grid(500, FIELD);
    for (sites, words) in [
        ("places = { edge = '4,3' }", "ground only if all"),
        ("resources = [{ kind = 'charger', at = '0,0' }, { kind = 'charger', at = '1,1' }]", "resample less"),
    ] {
        let toml = format!("heightmap = 'a.asc'\n{sites}");
        let open = |factor| {
            open_all(
                &[("a.toml", toml.as_bytes()), ("a.asc", map.as_bytes())],
                &TerrainOptions::new().resample(factor),
            )
        };
        assert!(open(1).is_ok());
        assert_says(open(2), &["a.toml:2: ", words]);
    }
}
