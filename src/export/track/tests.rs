use serde_json::{Value, json};

use super::*;
use crate::{Agent, Cell, Itinerary, NavMesh, Position, Robot, Terrain, TerrainOptions, Trip};

fn read(text: &str) -> Result<(crate::Itinerary, Vec<usize>)> {
    crate::import::route::read(text)
}

fn degrees(points: &[[f64; 2]]) -> Itinerary {
    Itinerary::new(points.iter().map(|&[lon, lat]| Position::LonLat { lon, lat }))
}

fn features(all: &[(&str, &str, &str)]) -> String {
    let feature = |(kind, at, properties): &(&str, &str, &str)| {
        format!(
            r#"{{"type": "Feature", "properties": {{{properties}}}, "geometry": {{"type": "{kind}", "coordinates": {at}}}}}"#
        )
    };
    let all: Vec<_> = all.iter().map(feature).collect();
    format!("{{\"type\": \"FeatureCollection\", \"features\": [\n{}]}}", all.join(",\n"))
}

/// On level ground of 5 × 4 cells, a quarter of a degree each, whose left edge is at `west`.
fn plan(west: f64, cells: &[[u32; 2]]) -> Report {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.pgm");
    std::fs::write(&path, format!("P2 5 4 255 {}", "0 ".repeat(20))).unwrap();
    std::fs::write(path.with_extension("wld"), format!("0.25\n0\n0\n-0.25\n{}\n-16\n", west + 0.125))
        .unwrap();
    let terrain =
        Terrain::open_with(path, &TerrainOptions::new().crs("EPSG:4326").height_scale(1.0)).unwrap();
    let cells: Vec<_> = cells.iter().map(|&[col, row]| Cell::new(col, row)).collect();
    let trip = cells.iter().fold(Trip::new(cells[0], cells[cells.len() - 1]), |trip, &cell| trip.via(cell));
    Agent::new(&NavMesh::builder(&terrain, &Robot::unlimited()).build().unwrap()).plan(&trip).unwrap()
}

#[test]
fn a_route_reads_the_same_however_it_was_drawn() {
    let point = |tag: &str, at: u8| format!(r#"<{tag} lat="{}" lon="{at}"/>"#, at + 1);
    let [first, second, third] = [1, 3, 5].map(|at| point("trkpt", at));
    let [waypoints, turns] = ["wpt", "rtept"].map(|tag| [1, 3, 5].map(|at| point(tag, at)).concat());
    for text in [
        r#"{"type": "LineString", "coordinates": [[1, 2, 9], [3, 4, 9], [5, 6, 9]]}"#.to_owned(),
        r#"{"type": "MultiLineString", "coordinates": [[[1, 2], [3, 4]], [[3, 4], [5, 6]]]}"#.to_owned(),
        r#"{"type": "MultiPoint", "coordinates": [[1, 2], [3, 4], [5, 6]]}"#.to_owned(),
        features(&[("Point", "[9, 9]", r#""name": "view""#), ("LineString", "[[1, 2], [3, 4], [5, 6]]", "")]),
        features(&[("MultiPoint", "[[3, 4], [5, 6]]", r#""Index": "1""#), ("Point", "[1, 2]", r#""index": 0"#)]),
        format!("<gpx>{waypoints}</gpx>"),
        format!("<gpx>{}<rte>{turns}</rte><trk/></gpx>", point("wpt", 9)),
        format!("<gpx><rte>{}</rte><trk><trkseg>{first}</trkseg><trkseg>{second}{third}</trkseg></trk></gpx>", point("rtept", 9)),
        format!("<g:gpx><trk>{first}{second}</trk><trk><name>&nbsp;</name>{second}<g:trkpt LON=' 5,0' lat='6'/></trk></g:gpx>"),
        "<kml><Placemark><LineString><coordinates>\n1,2,0 3, 4\n\t5,6</coordinates></LineString></Placemark></kml>".to_owned(),
    ] {
        assert_eq!(read(&text).unwrap().0, degrees(&[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]), "{text}");
    }
}

#[test]
fn a_stop_stays_at_its_place_when_the_line_gains_a_point() {
    let line = ("LineString", "[[0, 0], [1, 2], [3, 4], [4, 4], [5, 6], [3, 4]]", "");
    let stops = [
        ("Point", "[1, 2]", r#""index": 0, "stop_kind": "Pickup""#),
        ("Point", "[3, 4]", r#""index": 4, "stop_gained_wh": 7.5"#),
    ];
    assert_eq!(
        read(&features(&[line, stops[0], stops[1]])).unwrap().0.stops,
        Itinerary::default().stop(1).stop_for(5, 7.5).stops
    );
}

#[test]
fn what_is_not_one_route_is_an_error_on_its_line() {
    let after_line = |feature| features(&[("LineString", "[[1, 2], [3, 4], [1, 2]]", ""), feature]);
    let stop = r#""stop_kind": "charger""#;
    for (text, cause) in [
        (after_line(("LineString", "[[5, 6], [7, 8]]", "")), "does not start where"),
        (after_line(("Polygon", "[[[1, 2], [3, 4], [3, 2], [1, 2]]]", "")), "polygon"),
        (after_line(("Point", "[2, 3]", stop)), "not at a point"),
        (after_line(("Point", "[1, 2]", stop)), "more than once"),
        (after_line(("MultiPoint", "[[3, 4], [3, 4]]", stop)), "twice"),
        (after_line(("Point", "[3, 4]", r#""stop_kind": true"#)), "stop_kind"),
        (after_line(("Point", "[376000, 3807000]", "")), r#""crs": "map""#),
        ("<gpx>\n\n<wpt lat='1'/></gpx>".to_owned(), "no lon"),
        ("<gpx>\n\n<wpt lat='1' lon='2W'/></gpx>".to_owned(), "`2w`"),
        ("<gpx>\n<wpt lat='1' lon='2'/>\n".to_owned(), "ends too soon"),
        ("<gpx>\n<trk>\n</rte></gpx>".to_owned(), "ill-formed"),
        ("<?xml version='1.0'?>\n\n<svg/>".to_owned(), "another kind"),
        ("<kml>\n<Point>\n<coordinates>1,5,2,5</coordinates></Point></kml>".to_owned(), "not a point"),
    ] {
        let error = read(&text).unwrap_err();
        assert!(error.line() == Some(3) && error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_line_is_cut_at_the_antimeridian_and_read_back_whole() {
    let line = |report: &Report| {
        let written: Value = serde_json::from_str(&geojson::write(report).unwrap()).unwrap();
        written["features"][0]["geometry"]["coordinates"].clone()
    };
    assert_eq!(
        line(&plan(179.5, &[[1, 0], [2, 1]])),
        json!([[[179.875, -16.0], [180.0, -16.125]], [[-180.0, -16.125], [-179.875, -16.25]]])
    );
    // On the last two maps, the centres of column 2 are on the antimeridian itself.
    for west in [179.5, -180.5, 179.375, -180.625] {
        for cells in
            [&[[0, 0], [2, 2], [4, 0]][..], &[[4, 0], [2, 0], [2, 2], [3, 2]], &[[2, 1], [3, 1]], &[[2, 1]]]
        {
            let report = plan(west, cells);
            let turned = |[lon, lat]: [f64; 2]| [lon.rem_euclid(360.0), lat];
            let path: Vec<_> =
                report.route.path.iter().map(|at| turned(report.lon_lat(at).unwrap())).collect();
            for write in [geojson::write, gpx::write, kml::write] {
                let text = write(&report).unwrap();
                let found = read(&text).unwrap().0.points.into_iter().map(|point| match point {
                    Position::LonLat { lon, lat } => turned([lon, lat]),
                    other => panic!("{other} is not in degrees"),
                });
                assert_eq!(found.collect::<Vec<_>>(), path, "{text}");
            }
            let pieces = Track::new(&report).unwrap().pieces();
            assert!(
                pieces
                    .iter()
                    .flat_map(|piece| piece.windows(2))
                    .all(|two| (two[0][0] - two[1][0]).abs() < 1.0)
            );
        }
    }
}
