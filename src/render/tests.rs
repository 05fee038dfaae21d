//! Whole pictures, read back as pixels and as text.

use image::RgbImage;
use resvg::usvg::roxmltree;

use super::canvas::Canvas;
use super::colour::{Colour, FAILURE, HEIGHTS, INK, NO_GROUND, STAMINA, STEEP, Scale, VIRIDIS};
use super::frame::{Frame, Window};
use super::geometry::{Rect, Xy, xy};
use super::{Picture, ProfileAxis, Subject, relief};
use crate::terrain::Grid;
use crate::{
    Agent, Algorithm, Cell, Finish, Itinerary, Limits, NavMesh, Outcome, Report, Resource, Robot, Terrain,
    Trip,
};

const ROOM: Rect = Rect { left: 0.0, top: 0.0, width: 1000.0, height: 800.0 };

/// On level ground it uses 1 Wh a metre.
fn rover(capacity_wh: f64) -> Robot {
    let robot = Robot::builder()
        .set("mass_kg", 1e-6)
        .set("speed_mps", 1.0)
        .set("rolling_resistance", 0.1)
        .set("incline.climb_deg", 25.0)
        .set("stamina.idle_w", 3600.0)
        .set("stamina.capacity_wh", capacity_wh)
        .set("surfaces.sand.climb_deg", 10.0)
        .set("surfaces.water.passable", false);
    robot.build().unwrap()
}

fn level(cols: u32, rows: u32) -> Terrain {
    Terrain::from_fn(cols, rows, [10.0, 14.0], |_| 3.0).unwrap()
}

fn along(last_col: u32) -> Trip {
    Trip::new(Cell::new(0, 0), Cell::new(last_col, 0))
}

fn picture(terrain: &Terrain, robot: &Robot, trip: &Trip) -> Picture {
    let mesh = NavMesh::builder(terrain, robot).build().unwrap();
    Picture::of_trip(&mesh, &Agent::new(&mesh).plan(trip).unwrap())
}

fn decode(png: &[u8]) -> RgbImage {
    image::load_from_memory(png).unwrap().into_rgb8()
}

/// The relief alone.
fn ground(terrain: &Terrain) -> (RgbImage, Frame) {
    let mesh = NavMesh::builder(terrain, &rover(80.0)).build().unwrap();
    let frame = Frame::new(&terrain.grid, Window::whole(&terrain.grid), ROOM);
    let mut canvas = Canvas::new(ROOM.width);
    relief::draw(&mut canvas, &mesh, &frame, None);
    canvas.cut_at(ROOM.height);
    (decode(&canvas.to_png().unwrap()), frame)
}

fn svg(picture: &Picture) -> String {
    picture.draw().unwrap().svg()
}

fn texts(picture: &Picture) -> Vec<String> {
    let svg = svg(picture);
    let document = roxmltree::Document::parse(&svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text().map(str::to_owned))
        .collect()
}

fn parts(picture: &Picture) -> (&NavMesh, &Report) {
    let Subject::Trip(mesh, report) = &picture.subject else { panic!("it is not of a trip") };
    (mesh, report)
}

fn says(picture: &Picture, text: &str) -> bool {
    texts(picture).join(" ").contains(text)
}

fn is(image: &RgbImage, at: Xy, colour: Colour) -> bool {
    let pixel = image.get_pixel(at.x as u32, at.y as u32).0;
    pixel.iter().zip(colour.bytes()).all(|(a, b)| a.abs_diff(b) <= 6)
}

/// The bounds of the first block of cells with no ground, from the top.
fn hole(image: &RgbImage) -> Rect {
    let dark = |x: u32, y: u32| image.get_pixel(x, y).0 == NO_GROUND.bytes();
    let starts = |&(x, y): &(u32, u32)| (0..40).all(|step| dark(x + step, y));
    let (x, y) = (0..image.height()).flat_map(|y| (0..1500).map(move |x| (x, y))).find(starts).unwrap();
    // A line may cross the cell from side to side.
    let width = (x..image.width()).take_while(|&x| dark(x, y)).count();
    let height = (0..250).rfind(|down| dark(x, y + down)).unwrap() + 1;
    Rect::new(xy(x.into(), y.into()), width as f64 + 1.0, f64::from(height) + 1.0)
}

#[test]
fn the_route_lies_on_its_cells_in_the_colour_of_its_stamina() {
    // S . . . . . G
    // . . # . . . .
    let height_m = |cell| if cell == Cell::new(2, 1) { f64::NAN } else { 0.0 };
    let terrain = Terrain::from_fn(7, 2, [10.0, 14.0], height_m).unwrap();
    let image = decode(&picture(&terrain, &rover(80.0), &along(6)).to_png().unwrap());
    let hole = hole(&image);
    assert!((hole.height / hole.width - 1.4).abs() < 0.02, "{hole:?}");
    let centre =
        |col: f64, row: f64| hole.centre().shifted((col - 2.0) * hole.width, (row - 1.0) * hole.height);
    let scale = Scale { ramp: VIRIDIS, range: [0.0, 80.0] };
    for col in [1.0, 2.0, 3.0, 4.0, 5.0] {
        assert!(is(&image, centre(col, 0.0), scale.colour(80.0 - 10.0 * col)), "{col}");
    }
    assert!(is(&image, centre(4.0, 1.0), HEIGHTS[1].mix(HEIGHTS[2], 0.5)));
}

#[test]
fn the_failure_is_marked_where_the_robot_stops() {
    let terrain = Terrain::from_heights(5, 1, [10.0; 2], &[0.0, 0.0, 0.0, f64::NAN, 0.0]).unwrap();
    let picture = picture(&terrain, &rover(80.0), &along(4));
    let image = decode(&picture.to_png().unwrap());
    let hole = hole(&image);
    // A dot is on the cell, and the cross stands clear of the route.
    let stop = hole.centre().shifted(-hole.width, 0.0);
    let is_red = |&up: &i32| is(&image, stop.shifted(0.0, -f64::from(up)), FAILURE);
    assert!(is_red(&0) && (15..45).any(|up| is_red(&up)));
    assert!(!is(&image, stop.shifted(-8.0, 0.0), FAILURE));
    assert!(says(&picture, "BLOCKED") && says(&picture, "No ground ahead") && says(&picture, "not driven"));
}

#[test]
fn ground_is_steep_by_the_limit_of_its_own_surface() {
    // A ramp of 14°: over the limit on the sand of row 1, under it on row 0.
    let ramp = Terrain::from_fn(4, 2, [10.0; 2], |cell| 2.5 * f64::from(cell.col)).unwrap();
    let terrain = ramp.with_surfaces(&["plain", "sand"], |cell| cell.row as usize).unwrap();
    let (image, frame) = ground(&terrain);
    assert!(is(&image, frame.place(Cell::new(0, 0)), HEIGHTS[0]));
    // It is hatched, so that the sand still shows.
    for share in [0.1, 0.9] {
        let colour = Colour::of_surface("sand").unwrap().mix(STEEP, share);
        assert!((0..12).any(|step| is(
            &image,
            frame.place(Cell::new(0, 1)).shifted(f64::from(step), 0.0),
            colour
        )));
    }
}

#[test]
fn contours_lie_at_round_heights() {
    let terrain = Terrain::from_fn(100, 10, [10.0; 2], |cell| f64::from(cell.col) + 0.05).unwrap();
    let (image, frame) = ground(&terrain);
    let green = |col: u32| {
        let at = frame.place(Cell::new(col, 5));
        image.get_pixel(at.x as u32 - 1, at.y as u32).0[1]
    };
    let lines: Vec<u32> = (1..100).filter(|&col| green(col - 1).saturating_sub(green(col)) > 20).collect();
    assert_eq!(lines, [10, 20, 30, 40, 50, 60, 70, 80, 90]);
}

#[test]
fn a_cliff_is_steep_though_its_central_difference_is_not() {
    let terrain = Terrain::from_heights(4, 1, [10.0; 2], &[0.0, 0.0, 6.0, 6.0]).unwrap();
    let picture = picture(&terrain, &rover(80.0), &along(3));
    assert!(
        says(&picture, "Steeper than the climb limit (25°)") && says(&picture, "Climb of 31°, limit 25°")
    );
}

#[test]
fn the_legend_lists_only_what_is_shown() {
    let rich = level(7, 2)
        .with_surfaces(&["plain", "water"], |cell| cell.row as usize)
        .and_then(|terrain| terrain.with_resource(Resource::charger(Cell::new(3, 0), None)))
        .and_then(|terrain| terrain.with_resource(Resource::pickup(Cell::new(3, 1), 5.0)))
        .unwrap();
    let rich = texts(&picture(&rich, &rover(40.0), &along(6)));
    let bare = texts(&picture(&level(7, 2), &rover(80.0), &along(6)));
    let has = |texts: &[String], entry: &str| texts.iter().any(|text| text == entry);
    for entry in ["water", "Impassable", "Charger, used", "+30 Wh", "Pickup"] {
        assert!(has(&rich, entry) && !has(&bare, entry), "{entry}");
    }
    for entry in ["Charger", "Pickup, used", "No ground", "Named place", "Where it fails"] {
        assert!(!has(&rich, entry), "{entry}");
    }
}

#[test]
fn a_charge_is_upright_by_distance_and_has_a_width_in_time() {
    // 30 s of driving, 30 Wh at 3600 W, and 30 s more.
    let terrain = level(7, 1).with_resource(Resource::charger(Cell::new(3, 0), Some(3600.0))).unwrap();
    for (axis, share) in [(ProfileAxis::Distance, 0.0), (ProfileAxis::Time, 1.0 / 3.0)] {
        let svg = svg(&picture(&terrain, &rover(40.0), &along(6)).profile_axis(axis));
        let document = roxmltree::Document::parse(&svg).unwrap();
        let casing =
            document.descendants().rfind(|node| node.attribute("stroke-width") == Some("6.1")).unwrap();
        let numbers: Vec<f64> = casing
            .attribute("points")
            .unwrap()
            .trim()
            .split([' ', ','])
            .map(|n| n.parse().unwrap())
            .collect();
        let points: Vec<Xy> = numbers.chunks(2).map(|pair| xy(pair[0], pair[1])).collect();
        assert_eq!(points.len(), 8);
        assert!(points[3].y > points[0].y + 50.0);
        let charged = xy(points[3].x + share * (points[7].x - points[0].x), points[0].y);
        assert!(points[4].distance(charged) < 0.05, "{axis:?}");
    }
}

#[test]
fn infinite_stamina_is_never_shown() {
    let picture = picture(&level(7, 2), &Robot::unlimited(), &along(6));
    assert!(says(&picture, "Route: distance (m)"));
    assert!(!says(&picture, "tamina") && !says(&picture, "Wh") && !svg(&picture).contains("inf"));
}

#[test]
fn users_text_stays_text() {
    let terrain = level(7, 2).with_place("<g>&amp;", Cell::new(3, 1)).unwrap();
    let terrain = terrain.with_place(&"long".repeat(500), Cell::new(5, 1)).unwrap();
    let picture = picture(&terrain, &rover(80.0), &along(6)).title("</text>\0 \"R&D\"\n]]>");
    let texts = texts(&picture);
    assert_eq!(texts[0], "</text> \"R&D\" ]]>");
    assert!(texts.iter().any(|text| text == "<g>&amp;"));
    assert!(texts.iter().any(|text| text.starts_with("long") && text.ends_with('…') && text.len() < 40));
}

#[test]
fn the_title_is_drawn_in_the_embedded_font() {
    let ink = |title: &str| {
        let image = decode(&picture(&level(1, 1), &rover(1.0), &along(0)).title(title).to_png().unwrap());
        image.rows().take(80).flatten().filter(|pixel| pixel.0[0] < 100).count()
    };
    assert_eq!(ink(""), 0);
    assert!(ink("Höhe") > 300);
}

#[test]
fn maps_of_any_shape_give_a_page_of_one_width_with_blank_edges() {
    for (cols, rows) in [(1, 1), (1000, 3), (3, 1000), (50_000, 1)] {
        let trip = Trip::new(Cell::new(0, 0), Cell::new(cols - 1, rows - 1));
        let picture = picture(&level(cols, rows), &rover(1e6), &trip);
        assert!(!svg(&picture).contains("NaN"));
        assert_eq!(texts(&picture).iter().filter(|text| *text == "Goal").count(), 2, "label and legend");
        let image = decode(&picture.to_png().unwrap());
        assert!(image.width() == 1600 && (500..2000).contains(&image.height()), "{cols} × {rows}");
        let on_edge = |x: u32, y: u32| !(8..1592).contains(&x) || !(8..image.height() - 8).contains(&y);
        assert!(image.enumerate_pixels().all(|(x, y, pixel)| !on_edge(x, y) || pixel.0 == [255; 3]));
    }
}

#[test]
fn each_failure_is_named_with_its_cause() {
    let pocket = Terrain::from_heights(4, 1, [10.0; 2], &[0.0, 0.0, f64::NAN, 0.0]).unwrap();
    let trapped = picture(&pocket, &rover(80.0), &along(3).algorithm(Algorithm::Simple));
    assert!(says(&trapped, "TRAPPED"));
    let exhausted = picture(&level(7, 1), &rover(25.0), &along(6).algorithm(Algorithm::Simple));
    assert!(says(&exhausted, "EXHAUSTED") && texts(&exhausted).iter().any(|text| text == "Out of stamina"));
    let report =
        Agent::new(parts(&trapped).0).check(&Itinerary::new([Cell::new(0, 0), Cell::new(3, 0)])).unwrap();
    assert_eq!(report.outcome, Outcome::Rejected);
    let rejected = Picture::of_trip(parts(&trapped).0, &report);
    assert!(says(&rejected, &report.reason) && says(&rejected, "No ground ahead"));
}

#[test]
fn a_short_route_on_a_large_map_is_shown_in_detail() {
    let grid = Grid::new(8192, 4096, [10.0, 14.0]).unwrap();
    for ends in [[(0, 0), (3, 1)], [(8191, 4095), (8000, 4090)], [(500, 900), (510, 1400)]] {
        let ends = ends.map(|(col, row)| Cell::new(col, row));
        let window = Window::around(&grid, &ends, 0.4);
        assert!(ends.iter().all(|&end| window.contains(grid.grid_cell(end))), "{window:?}");
        assert!(window.cols.len() < 1500 && window.cols.end <= 8192 && window.rows.end <= 4096);
    }
    assert_eq!(
        Window::around(&grid, &[Cell::new(900, 900), Cell::new(6000, 3000)], 0.4),
        Window::whole(&grid)
    );
}

#[test]
fn a_report_from_another_map_is_refused() {
    let (large, small) =
        (picture(&level(7, 2), &rover(80.0), &along(6)), picture(&level(2, 2), &rover(80.0), &along(1)));
    let error = Picture::of_trip(parts(&small).0, parts(&large).1).to_png().unwrap_err();
    assert!(error.to_string().contains("does not fit"), "{error}");
}

#[test]
fn a_saved_picture_has_the_same_bytes() {
    let (folder, picture) = (tempfile::tempdir().unwrap(), picture(&level(2, 1), &rover(80.0), &along(1)));
    let path = folder.path().join("route.png");
    picture.save(&path).unwrap();
    assert_eq!(std::fs::read(path).unwrap(), picture.to_png().unwrap());
}

fn reach(terrain: &Terrain, robot: &Robot, finish: Finish) -> Picture {
    let mesh = NavMesh::builder(terrain, robot).build().unwrap();
    Picture::of_reach(&mesh, &Agent::new(&mesh).reach(Cell::new(0, 0), finish, &Limits::new()).unwrap())
}

#[test]
fn the_point_of_no_return_parts_the_ground_with_a_way_home_from_the_rest() {
    // S . | . . - - #     It gets home from column 1, and one way to column 3.
    let height_m = |cell: Cell| if cell.col == 6 { f64::NAN } else { 0.0 };
    let terrain = Terrain::from_fn(7, 1, [10.0; 2], height_m).unwrap();
    let and_back = reach(&terrain, &rover(35.0), Finish::AtStart);
    let image = decode(&and_back.to_png().unwrap());
    let hole = hole(&image);
    let at = |col: f64| hole.centre().shifted((col - 6.0) * hole.width, 60.0);
    let on_line = |col: f64| (-6..=6).any(|off| is(&image, at(col).shifted(off.into(), 0.0), INK));
    assert_eq!([0.5, 1.5, 2.5, 3.5].map(on_line), [false, true, false, false]);
    assert!(is(&image, at(0.8), Scale { ramp: STAMINA, range: [0.0, 35.0] }.colour(25.0)));
    assert!(is(&image, at(4.0), HEIGHTS[1].mix(HEIGHTS[2], 0.5)));
    assert!(says(&and_back, "Point of no return") && says(&and_back, "200 m²"));
    assert!(!says(&reach(&terrain, &rover(35.0), Finish::AtGoal), "no return"));
}

#[test]
fn a_reach_with_no_stamina_to_show_has_no_scale() {
    let boundless = reach(&level(7, 2), &Robot::unlimited(), Finish::AtStart);
    assert!(says(&boundless, "Reachable") && !says(&boundless, "tamina") && !svg(&boundless).contains("inf"));
    let afloat = reach(&level(1, 1).with_surfaces(&["water"], |_| 0).unwrap(), &rover(5.0), Finish::AtStart);
    assert!(says(&afloat, "reaches nothing") && !says(&afloat, "tamina") && !svg(&afloat).contains("NaN"));
}

#[test]
fn a_failed_mission_shows_its_waypoints_its_next_stop_and_its_remedy() {
    let trip = along(1).via(Cell::new(2, 0)).via(Cell::new(6, 0)).finish(Finish::AtStart).explained();
    let picture = picture(
        &level(7, 1),
        &rover(200.0).to_builder().set("stamina.start_wh", 45.0).build().unwrap(),
        &trip,
    );
    for words in [
        "Start and end",
        "Waypoint that cannot be served",
        "to waypoint 2",
        "Wh at the start, or a full battery of 120",
        "binds here",
    ] {
        assert!(says(&picture, words), "{words}");
    }
}
