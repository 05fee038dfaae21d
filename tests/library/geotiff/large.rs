//! A map that is read a part at a time gives the answers of the whole.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hillwise::{
    Agent, Cause, Cell, LargeMap, Limits, Moves, NavMesh, Outcome, Position, Report, Robot, Terrain,
    TerrainOptions, Trip,
};

use super::writer::{Sample, Tiff, Values};

const SIZE: [u32; 2] = [1500, 640];
const START: Cell = Cell::new(300, 320);
const GOAL: Cell = Cell::new(330, 330);

/// Gentle hills of 10 m cells, with no ground where there is a wall. `more` goes in the terrain's file.
fn map(is_wall: impl Fn(u32, u32) -> bool, more: &str) -> (tempfile::TempDir, PathBuf) {
    let tiff = Tiff {
        cols: SIZE[0],
        rows: SIZE[1],
        sample: Sample::Float(4),
        tile_cols: Some(64),
        chunk_rows: 64,
        ..Tiff::new()
    };
    let tiff = tiff.tag(33550, Values::Doubles(vec![10.0, 10.0, 0.0]));
    let hills = |col, row| 7.0 * (f64::from(col) / 9.0).sin() * (f64::from(row) / 13.0).cos();
    let folder = tempfile::tempdir().unwrap();
    let bytes =
        tiff.assemble(&tiff.chunks(|col, row| if is_wall(col, row) { f64::NAN } else { hills(col, row) }));
    std::fs::write(folder.path().join("map.tif"), bytes).unwrap();
    let path = folder.path().join("map.toml");
    std::fs::write(&path, format!("heightmap = \"map.tif\"\n{more}")).unwrap();
    (folder, path)
}

fn husky(capacity_wh: f64) -> Robot {
    Robot::bundled("husky").unwrap().to_builder().set("stamina.capacity_wh", capacity_wh).build().unwrap()
}

/// Returns the report and the columns that were read.
fn as_on_the_whole(path: &Path, robot: &Robot, trip: &Trip) -> (Report, u32) {
    let (mesh, part) =
        LargeMap::open([path], &TerrainOptions::new()).unwrap().plan(robot, Moves::Eight, trip).unwrap();
    let whole = NavMesh::builder(&Terrain::open(path).unwrap(), robot).build().unwrap();
    let whole = Agent::new(&whole).plan(trip).unwrap();
    assert_eq!((part.outcome, part.proved), (whole.outcome, true), "{}", part.reason);
    if part.outcome == Outcome::Reached {
        assert!((part.route.energy_wh / whole.route.energy_wh - 1.0).abs() < 1e-4);
    }
    assert_eq!(part.needs.capacity_wh, whole.needs.capacity_wh);
    assert!(part.warnings.is_empty(), "{:?}", part.warnings);
    (part, mesh.terrain().cols())
}

/// A wall from the map's western edge, between the start and the goal.
fn wall_to(end: u32) -> impl Fn(u32, u32) -> bool {
    move |col, row| row == 325 && col < end
}

#[test]
fn a_short_trip_between_places_reads_little() {
    let (_folder, path) =
        map(|_, _| false, "[places]\nhut = \"300,320\"\nwell = \"330,330\"\nfar = \"1400,5\"");
    let [hut, well] = ["hut", "well"].map(|name| name.parse::<Position>().unwrap());
    let (report, cols) = as_on_the_whole(&path, &husky(480.0), &Trip::new(hut, well));
    assert!(report.outcome == Outcome::Reached && cols < 600, "{cols}");
}

#[test]
fn a_way_round_outside_the_first_window_is_found_unless_time_runs_out() {
    let (_folder, path) = map(wall_to(800), "");
    let trip = Trip::new(START, GOAL);
    assert!(as_on_the_whole(&path, &husky(1e4), &trip).0.route.distance_m > 9000.0);
    let large = LargeMap::open([&path], &TerrainOptions::new()).unwrap();
    let (_, report) =
        large.plan(&husky(1e4), Moves::Eight, &trip.limits(Limits::new().time(Duration::ZERO))).unwrap();
    assert_eq!(
        (report.outcome, report.failure.map(|it| it.cause)),
        (Outcome::Undecided, Some(Cause::TimeLimit))
    );
}

#[test]
fn a_goal_that_is_shut_in_is_proved_so_from_its_own_side() {
    let (_folder, path) = map(|col, row| col.abs_diff(GOAL.col).max(row.abs_diff(GOAL.row)) == 4, "");
    let (report, cols) = as_on_the_whole(&path, &husky(480.0), &Trip::new(START, GOAL));
    assert!(report.outcome == Outcome::Blocked && cols < 600, "{cols}");
}

#[test]
fn with_a_charger_outside_it_reads_as_far_as_the_battery_goes() {
    // No search for the goal comes near the window's edge, but the battery would.
    let (_folder, path) = map(wall_to(420), "[[resources]]\nkind = \"charger\"\nat = \"1300,320\"");
    let (report, cols) = as_on_the_whole(&path, &husky(80.0), &Trip::new(START, GOAL).explained());
    assert!(
        report.outcome == Outcome::Exhausted && report.needs.capacity_wh.is_some() && cols > 600,
        "{cols}"
    );
}

#[test]
fn what_cannot_be_read_in_parts_is_refused_by_name() {
    let (_folder, path) = map(|_, _| false, "");
    let error = LargeMap::open([&path], &TerrainOptions::new().resample(2)).unwrap_err().to_string();
    assert!(error.contains("resampled") && error.contains("a part at a time"), "{error}");
    let large = LargeMap::open([&path], &TerrainOptions::new()).unwrap();
    let refusal = |trip: Trip| large.plan(&husky(480.0), Moves::Eight, &trip).unwrap_err().to_string();
    assert!(
        refusal(Trip::new(START, GOAL).algorithm(hillwise::Algorithm::BreadthFirst))
            .contains("only by astar")
    );
    assert!(refusal(Trip::new(START, Cell::new(1500, 0))).contains("runs from 0,0 to 1499,639"));
}
