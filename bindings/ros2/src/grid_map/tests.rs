use super::*;
use crate::msg::{Float32MultiArray, Header, MultiArrayDimension, Time};
use crate::tf::tests::pose;

/// `rows` along x, and `cols` along y.
fn message([rows, cols]: [u32; 2], resolution: f64, [x, y]: [f64; 2], data: Vec<f32>) -> GridMap {
    let dim = |label: &str, size, stride| MultiArrayDimension { label: label.into(), size, stride };
    let dim = vec![dim("column_index", cols, rows * cols), dim("row_index", rows, rows)];
    GridMap {
        header: Header::new(Time::ZERO, "map"),
        resolution,
        length_x: f64::from(rows) * resolution,
        length_y: f64::from(cols) * resolution,
        pose: pose([x, y, 0.0]),
        layers: vec!["elevation".into()],
        basic_layers: Vec::new(),
        data: vec![Float32MultiArray { dim, data_offset: 0, data }],
        outer_start_index: 0,
        inner_start_index: 0,
    }
}

fn heights(map: &GridMap, frame: Isometry3<f64>, terrain: &Terrain) -> Result<Vec<(Cell, f64)>, String> {
    Survey::decode(map)?.heights_m(&frame, terrain, &Layout::of(terrain)?)
}

/// On three cells by two, as text, row by row from the top left.
fn picture(map: &GridMap) -> Result<String, String> {
    let terrain = Terrain::from_fn(3, 2, [1.0; 2], |_| 0.0).unwrap();
    let found = heights(map, Isometry3::identity(), &terrain)?;
    let at = |cell| found.iter().find(|it| it.0 == cell).map_or(".".into(), |it| it.1.to_string());
    Ok(terrain.cells().map(at).collect())
}

fn six(data: [u8; 6]) -> GridMap {
    message([3, 2], 1.0, [1.5, 1.0], data.map(f32::from).into())
}

#[test]
fn the_first_value_is_at_the_greatest_x_and_y() {
    assert_eq!(picture(&six([1, 2, 3, 4, 5, 6])).unwrap(), "321654");
}

#[test]
fn start_indices_and_row_major_order_are_undone() {
    let wrapped = GridMap { outer_start_index: 2, inner_start_index: 1, ..six([5, 6, 4, 2, 3, 1]) };
    assert_eq!(picture(&wrapped).unwrap(), "321654");
    let mut by_rows = six([1, 4, 2, 5, 3, 6]);
    by_rows.data[0].dim.reverse();
    assert_eq!(picture(&by_rows).unwrap(), "321654");
}

#[test]
fn nan_in_the_heights_or_a_basic_layer_is_no_reading() {
    let mut map = six([1, 2, 3, 4, 5, 6]);
    map.data.push(map.data[0].clone());
    map.layers.push("seen".into());
    (map.data[0].data[0], map.data[1].data[4]) = (f32::NAN, f32::NAN);
    assert_eq!(picture(&map).unwrap(), "32.654");
    map.basic_layers.push("seen".into());
    assert_eq!(picture(&map).unwrap(), "32.6.4");
}

#[test]
fn a_slope_is_the_same_in_any_frame_and_resolution() {
    let terrain = Terrain::from_fn(20, 20, [1.0, 1.5], |_| 0.0).unwrap().with_origin(90.0, 185.0).unwrap();
    let frame = Isometry3::new(Vector3::new(100.0, 200.0, 7.0), Vector3::new(0.03, -0.05, 0.8));
    let slope = |x: f64, y: f64| 3.0 + 0.2 * x - 0.1 * y;
    for (count, resolution) in [(40, 0.25), (5, 2.5)] {
        let at = |index: u32| (f64::from(count - 1) / 2.0 - f64::from(index)) * resolution;
        let data = (0..count * count).map(|index| slope(at(index % count), at(index / count)) as f32);
        let found =
            heights(&message([count; 2], resolution, [0.0; 2], data.collect()), frame, &terrain).unwrap();
        assert!((55..75).contains(&found.len()), "about 100 m² in cells of 1.5 m², not {}", found.len());
        for (cell, z) in found {
            let [x, y] = terrain.centre(cell);
            let own = frame.inverse_transform_point(&Point3::new(x, y, z));
            assert!((own.z - slope(own.x, own.y)).abs() < 1e-3, "{cell}");
        }
    }
}

#[test]
fn holes_stay_closed_and_what_is_off_the_map_is_left_out() {
    let terrain = Terrain::from_heights(2, 1, [1.0; 2], &[f64::NAN, 0.0]).unwrap();
    let found = heights(&six([1, 2, 3, 4, 5, 6]), Isometry3::identity(), &terrain);
    assert_eq!(found, Ok(vec![(Cell::new(1, 0), 5.0)]));
    assert_eq!(heights(&six([1; 6]), Isometry3::translation(-1e12, 1e12, 0.0), &terrain), Ok(Vec::new()));
    assert!(
        heights(&six([1; 6]), Isometry3::rotation(Vector3::x()), &terrain).unwrap_err().contains("tilted")
    );
}

#[test]
fn a_message_at_odds_with_itself_is_refused() {
    let good = || six([1; 6]);
    for (map, part) in [
        (GridMap { resolution: 0.0, ..good() }, "no grid"),
        (GridMap { length_x: f64::NAN, ..good() }, "no grid"),
        (GridMap { length_x: 2.0, length_y: 3.0, ..good() }, "layout"),
        (GridMap { layers: vec!["height".into()], ..good() }, "`elevation`"),
        (GridMap { data: Vec::new(), ..good() }, "`elevation`"),
        (GridMap { outer_start_index: 3, ..good() }, "do not fit"),
        (GridMap { pose: pose([0.0, 0.0, 30.0]), ..good() }, "turned"),
        (message([3, 2], 1.0, [0.0; 2], vec![0.0; 5]), "do not fit"),
    ] {
        assert!(picture(&map).unwrap_err().contains(part), "{part}");
    }
}
