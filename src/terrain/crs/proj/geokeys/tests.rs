use super::keys::{GEOGRAPHIC, GeoKeys, IN_DOUBLES, MODEL, PROJECTED, RASTER, USER_DEFINED, VERTICAL};
use super::*;

/// Keys that hold codes, and keys that hold one number each.
fn keys(shorts: &[(u16, u16)], numbers: &[(u16, f64)]) -> GeoKeys {
    let placed = (0..).zip(numbers).map(|(at, &(key, _))| [key, IN_DOUBLES, 1, at]);
    let entries = shorts.iter().map(|&(key, value)| [key, 0, 1, value]).chain(placed).collect();
    GeoKeys::new(entries, numbers.iter().map(|&(_, number)| number).collect(), String::new())
}

fn read(keys: &GeoKeys) -> Crs {
    keys.crs().unwrap().unwrap()
}

#[test]
fn keys_spell_out_a_system_that_has_no_code() {
    let polar = keys(
        &[(MODEL, 1), (PROJECTED, USER_DEFINED), (3075, 15), (3076, 9001)],
        &[(2057, 1_737_400.0), (2058, 1_737_400.0), (3081, 90.0), (3092, 1.0), (3095, 0.0)],
    );
    assert!(read(&polar) == Crs::parse("IAU_2015:30130").unwrap());
    let utm = keys(&[(MODEL, 1), (GEOGRAPHIC, 4326), (3074, 16_112), (3076, 9001)], &[]);
    assert_eq!(read(&utm).name(), Some("EPSG:32712"));
    assert!(keys(&[(RASTER, 2)], &[]).crs().unwrap().is_none());
}

#[test]
fn a_unit_key_replaces_the_unit_of_the_code() {
    let crs = read(&keys(&[(MODEL, 1), (PROJECTED, 32611), (3076, 9002)], &[]));
    assert_eq!((crs.name(), crs.unit_m()), (Some("custom"), Some(0.3048)));
    assert!((crs.xy([-117.0, 0.0]).unwrap()[0] - 500_000.0 / 0.3048).abs() < 1e-6);
}

#[test]
fn an_unknown_code_keeps_its_unit_or_says_that_it_has_none() {
    let stated = read(&keys(&[(MODEL, 1), (PROJECTED, 9822), (3076, 9002)], &[]));
    assert_eq!(
        (stated.name(), stated.unit_m(), stated.lon_lat([0.0; 2])),
        (Some("EPSG:9822"), Some(0.3048), None)
    );
    assert!(stated.states_unit());
    assert!(!read(&keys(&[(MODEL, 1), (PROJECTED, 9822)], &[])).states_unit());
}

#[test]
fn what_is_written_reads_back_as_the_same_system() {
    for text in
        ["EPSG:4326", "EPSG:2229", "IAU:49900", "+proj=laea +lat_0=52 +ellps=GRS80 +units=ft", "local"]
    {
        let crs = Crs::parse(text).unwrap();
        assert!(read(&GeoKeys::of(&crs)) == crs, "{text}");
    }
    let source = keys(&[(MODEL, 1), (RASTER, 2), (PROJECTED, 2229), (VERTICAL, 6360)], &[]);
    assert_eq!((source.is_pixel_point(), source.height_unit_m()), (true, Some(codes::US_FOOT_M)));
    assert_eq!(GeoKeys::of(&read(&source)), keys(&[(MODEL, 1), (RASTER, 1), (PROJECTED, 2229)], &[]));
}
