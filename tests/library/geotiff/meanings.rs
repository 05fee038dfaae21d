//! Where a TIFF lies, and what its samples mean.

use hillwise::{Cell, Terrain, TerrainOptions};

use super::writer::{DEFLATE, Sample, Tiff, Values, sample};
use super::{assert_heights, assert_says, open, open_with};

const GEOREFERENCE: [u16; 3] = [33550, 33922, 34735];
const US_FOOT_M: f64 = 1200.0 / 3937.0;

fn beside(tiff: &Tiff, name: &str, bytes: impl AsRef<[u8]>) -> Terrain {
    open_with(&tiff.bytes(), &[(name, bytes.as_ref())], &TerrainOptions::new()).unwrap()
}

fn with_matrix([ax, dx, x, ay, dy, y]: [f64; 6]) -> Tiff {
    let matrix = [[ax, dx, 0.0, x], [ay, dy, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
    Tiff::new().without(&GEOREFERENCE[..2]).tag(34264, Values::Doubles(matrix.concat()))
}

#[test]
fn the_tie_point_is_a_corner_or_a_centre_of_any_cell() {
    let point = Tiff::new().keys(&[(1024, 1), (1025, 2), (3072, 32611)]);
    let inner = Tiff::new().tag(33922, Values::Doubles(vec![2.0, 3.0, 0.0, 5e5, 4e6, 0.0]));
    for (tiff, centre) in
        [(Tiff::new(), [500_005.0, 3_999_990.0]), (point, [5e5, 4e6]), (inner, [499_985.0, 4_000_050.0])]
    {
        let terrain = open(&tiff.bytes()).unwrap();
        assert_eq!((terrain.centre(Cell::new(0, 0)), terrain.cell_size_m()), (centre, [10.0, 20.0]));
        assert_eq!((terrain.crs(), terrain.warnings()), (Some("EPSG:32611"), &[][..]));
    }
}

#[test]
fn a_south_up_grid_is_turned_over_and_a_rotated_one_is_kept() {
    let south_up = open(&with_matrix([10.0, 0.0, 5e5, 0.0, 20.0, 4e6]).bytes()).unwrap();
    assert_heights(&south_up, |col, row| Some(sample(col, 34 - row)));
    assert_eq!(south_up.centre(Cell::new(0, 34)), [500_005.0, 4_000_010.0]);
    let rotated = open(&with_matrix([8.0, 12.0, 5e5, 6.0, -16.0, 4e6]).bytes()).unwrap();
    assert_heights(&rotated, |col, row| Some(sample(col, row)));
    assert_eq!(
        (rotated.centre(Cell::new(1, 0)), rotated.cell_size_m()),
        ([500_018.0, 4_000_001.0], [10.0, 20.0])
    );
    assert_says(open(&with_matrix([10.0, 5.0, 5e5, 0.0, -20.0, 4e6]).bytes()), "right angles");
}

/// Why no trip can be planned on a terrain; empty if one can.
fn refusal(terrain: &hillwise::Terrain) -> String {
    let mesh = hillwise::NavMesh::builder(terrain, &hillwise::Robot::unlimited()).build();
    mesh.err().map(|error| error.to_string()).unwrap_or_default()
}

#[test]
fn feet_count_along_the_ground_and_in_height_each_on_its_own() {
    let (utm, plane) = ((3072, 32611), (3072, 2229));
    for (keys, ground_m, height_m, is_refused) in [
        (&[(1024, 1), utm, (4099, 9002)][..], 1.0, 0.3048, false),
        (&[(1024, 1), plane, (4099, 9001)], US_FOOT_M, 1.0, false),
        (&[(1024, 1), plane, (4096, 6360)], US_FOOT_M, US_FOOT_M, false),
        (&[(1024, 1), plane], US_FOOT_M, 1.0, true),
    ] {
        let corner = if keys[1] == utm { [5e5, 4e6] } else { [6.5e6, 1.9e6] };
        let ties = Values::Doubles(vec![0.0, 0.0, 0.0, corner[0], corner[1], 0.0]);
        let terrain = open(&Tiff::new().keys(keys).tag(33922, ties).bytes()).unwrap();
        assert!((terrain.cell_size_m()[1] - 20.0 * ground_m).abs() < 1e-9, "{keys:?}");
        assert_heights(&terrain, |col, row| Some(sample(col, row) * height_m));
        assert_eq!(refusal(&terrain).contains("`height_unit"), is_refused, "{keys:?}");
    }
}

#[test]
fn an_aux_xml_replaces_the_files_own_scale_and_the_options_replace_both() {
    let notes = "<GDALMetadata><Item name='SCALE' sample='0' role='scale'>0.5</Item>\
        <Item name='OFFSET' sample='0' role='offset'>-30</Item>\
        <Item name='SCALE' sample='1' role='scale'>9</Item></GDALMetadata>";
    let aux = "<PAMDataset><PAMRasterBand band='1'><Scale>2</Scale><Offset>10</Offset><UnitType>ft</UnitType>\
        <NoDataValue>1</NoDataValue></PAMRasterBand></PAMDataset>";
    let tiff = Tiff::new().text(42112, notes);
    assert_heights(&open(&tiff.bytes()).unwrap(), |col, row| Some(sample(col, row) * 0.5 - 30.0));
    let feet = |scale: f64| {
        move |col, row| Some(sample(col, row)).filter(|&at| at != 1.0).map(|at| (at * scale + 10.0) * 0.3048)
    };
    assert_heights(&beside(&tiff, "map.tif.aux.xml", aux), feet(2.0));
    let options = TerrainOptions::new().height_scale(3.0);
    assert_heights(
        &open_with(&tiff.bytes(), &[("map.tif.aux.xml", aux.as_bytes())], &options).unwrap(),
        feet(3.0),
    );
    assert_says(open(&Tiff::new().text(42112, &notes[..70]).bytes()), "are damaged");
}

#[test]
fn no_data_is_a_value_or_nan_or_a_mask() {
    let is_hole = |col: u32, row: u32| (col + 2 * row).is_multiple_of(9);
    let expected = |col, row| (!is_hole(col, row)).then(|| sample(col, row));
    let floats = Tiff { sample: Sample::Float(4), ..Tiff::new() };
    for (text, marker) in
        [("-5", -5.0), ("-0.1", -0.1), ("nan", f64::NAN), ("", f64::NAN), ("-3.402823e+38", f32::MIN.into())]
    {
        let tiff = floats.clone().text(42113, text);
        let terrain =
            open(&tiff.assemble(&tiff.chunks(|col, row| expected(col, row).unwrap_or(marker)))).unwrap();
        assert_heights(&terrain, expected);
        assert!(terrain.warnings().is_empty(), "{text}");
    }
    let mask = Tiff { sample: Sample::Unsigned(1), tile_cols: Some(16), compression: DEFLATE, ..Tiff::new() };
    let bytes = mask.assemble(&mask.chunks(|col, row| if is_hole(col, row) { 0.0 } else { 255.0 }));
    assert_heights(&beside(&floats, "map.tif.msk", bytes), expected);
    let other = Tiff { cols: 39, ..mask }.bytes();
    assert_says(
        open_with(&floats.bytes(), &[("map.tif.msk", &other)], &TerrainOptions::new()),
        "map.tif.msk: ",
    );
}

#[test]
fn a_plain_tiff_needs_a_world_file_or_a_cell_size() {
    let plain = Tiff::new().without(&GEOREFERENCE);
    assert_says(open(&plain.bytes()), "`cell_size_m");
    let terrain = beside(&plain, "map.tfw", "10\r\n0\r\n0\r\n-20\r\n505\r\n990\r\n");
    assert_eq!((terrain.centre(Cell::new(1, 1)), terrain.cell_size_m()), ([515.0, 970.0], [10.0, 20.0]));
    assert_heights(&terrain, |col, row| Some(sample(col, row)));
    let sized = TerrainOptions::new().cell_size_m([1.0; 2]);
    let image = Tiff { sample: Sample::Unsigned(1), ..plain.clone() }.bytes();
    assert_says(open_with(&image, &[], &sized), "`height_range_m");
    assert_says(open_with(&plain.short(274, 4).bytes(), &[], &sized), "turned or mirrored");
}

#[test]
fn a_palettes_indices_are_the_samples() {
    let colours = Values::Shorts((0..768).map(|at| at * 85).collect());
    let tiff = Tiff { sample: Sample::Unsigned(1), ..Tiff::new() }.short(262, 3).tag(320, colours);
    let terrain = open(&tiff.bytes()).unwrap();
    assert_heights(&terrain, |col, row| Some(sample(col, row)));
    assert!(refusal(&terrain).contains("palette"));
    assert_says(open(&tiff.short(262, 5).bytes()), "CMYK");
}
