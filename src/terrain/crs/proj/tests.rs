use super::codes;
use super::codes::US_FOOT_M;
use crate::terrain::crs::*;

const WGS_84: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#;

fn crs(text: &str) -> Crs {
    Crs::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn esri(name: &str, rest: &str) -> String {
    format!(r#"PROJCS["{name}",{WGS_84},{rest}]"#)
}

fn esri_utm() -> String {
    esri(
        "WGS_1984_UTM_Zone_11N",
        r#"PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],
        PARAMETER["Central_Meridian",-117.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],
        UNIT["Meter",1.0]"#,
    )
}

#[track_caller]
fn assert_near(found: Option<[f64; 2]>, wanted: [f64; 2], within: f64) {
    assert!(found.is_some_and(|[x, y]| (x - wanted[0]).hypot(y - wanted[1]) <= within), "{found:?}");
}

#[test]
fn every_spelling_of_a_system_is_the_same_system() {
    let utm = [
        "epsg:32611",
        " 32611\n",
        "EPSG:32611+5703",
        "urn:ogc:def:crs:EPSG::32611",
        "urn:ogc:def:crs:EPSG:6.18:32611",
        "http://www.opengis.net/def/crs/EPSG/0/32611",
        "+init=epsg:32611",
        "+proj=utm +zone=11 +datum=WGS84 +units=m +no_defs +type=crs",
        "Projection    UTM\r\nZone 11\r\nDatum WGS84\r\nZunits NO\r\nUnits METERS\r\nParameters\r\n",
        &esri_utm(),
    ];
    let degrees = [
        "CRS84",
        "OGC:CRS84",
        "urn:ogc:def:crs:OGC:1.3:CRS84",
        "WGS84",
        "+proj=latlong +datum=WGS84",
        WGS_84,
    ];
    let web = esri("WGS_84_Pseudo_Mercator", r#"PROJECTION["Mercator"],UNIT["Meter",1]"#);
    for (name, spellings) in
        [("EPSG:32611", &utm[..]), ("EPSG:4326", &degrees), ("EPSG:3857", &["EPSG:900913", &web])]
    {
        for text in spellings {
            assert_eq!((crs(text).name(), crs(text) == crs(name)), (Some(name), true), "{text}");
            assert!(crs(&crs(text).wkt()) == crs(name), "{text}");
        }
    }
    for other in ["EPSG:32612", "EPSG:32711", "EPSG:26711", "EPSG:32611+6360", "EPSG:4326", "local"] {
        assert!(crs(other) != crs("EPSG:32611"), "{other}");
    }
}

#[test]
fn points_land_where_they_are_known_to() {
    assert_near(crs("EPSG:32611").xy([-117.0, 0.0]), [500_000.0, 0.0], 1e-6);
    assert_near(crs("EPSG:3857").xy([180.0, 85.051_128_779_806_6]), [20_037_508.342_789; 2], 1e-3);
    // The Airy transit circle at Greenwich, which is 102 m west of WGS 84's meridian.
    assert_near(crs("EPSG:4277").lon_lat([0.0, 51.477_3]), [-0.001_6, 51.477_8], 1e-4);
    assert_near(crs("EPSG:4807").lon_lat([0.0, 50.0]), [2.336_5, 45.0], 1e-3);
    assert_eq!(crs("EPSG:4326").lon_lat([190.0, 37.1]), Some([-170.0, 37.1]));
    let (from, to) = (crs("EPSG:32611"), crs("EPSG:32612"));
    let [x, y] = from.xy([-114.0, 37.0]).unwrap();
    assert_near(from.convert(&to, [x, y]), [1e6 - x, y], 1e-4);
    assert_eq!(from.convert(&crs("IAU_2015:30100"), [x, y]), None);
}

#[test]
fn axes_are_read_as_the_register_has_them() {
    // In Prague, and so south and west of the origin.
    let [southing, westing] = Crs::new(codes::listed(5513).unwrap(), None).unwrap().xy([14.4, 50.1]).unwrap();
    assert_near(
        Crs::new(codes::listed(5514).unwrap(), None).unwrap().xy([14.4, 50.1]),
        [-westing, -southing],
        1e-6,
    );
    let degree = r#"ANGLEUNIT["degree",0.0174532925199433]"#;
    let polar = format!(
        r#"PROJCRS["a",{WGS_84},CONVERSION["a",METHOD["b"]],AXIS["E",north,MERIDIAN[90,{degree}],LENGTHUNIT["m",1]]]"#
    );
    assert_eq!(crs(&polar).unit_m(), Some(1.0));
}

#[test]
fn degrees_lead_back_to_the_same_point_or_to_none() {
    for (text, xy) in [("EPSG:27700", [4e5, 3e5]), ("EPSG:2056", [2.6e6, 1.2e6]), ("EPSG:3031", [0.0, 0.0])] {
        assert_near(crs(text).lon_lat(xy).and_then(|degrees| crs(text).xy(degrees)), xy, 1e-7);
    }
    let cassini = crs("+proj=cass +datum=WGS84");
    assert!(cassini.xy([1.0, 50.0]).is_some() && cassini.xy([120.0, 50.0]).is_none());
}

#[test]
fn lengths_are_true_in_each_row() {
    assert_near(Some(crs("EPSG:4326").units_m(60.0)), [55_800.0, 111_412.29], 0.01);
    assert_near(Some(crs("EPSG:4326").units_m(0.0)), [111_319.49, 110_574.28], 0.01);
    assert_near(Some(crs("IAU_2015:30100").units_m(60.0)), [15_161.675, 30_323.35], 0.01);
    for text in ["EPSG:3857", "EPSG:3395", "EPSG:6933", "+proj=eqc +lat_ts=20 +lon_0=9 +x_0=7 +units=ft"] {
        let (map, degree_m) = (crs(text), crs("EPSG:4326").units_m(60.0));
        let [low, high] = [-0.001, 0.001].map(|by| map.xy([10.0 + by, 60.0 + by]).unwrap());
        let wanted = [0, 1].map(|axis| degree_m[axis] * 0.002 / (high[axis] - low[axis]));
        assert_near(Some(map.units_m(map.xy([10.0, 60.0]).unwrap()[1])), wanted, 1e-6);
        assert_eq!(map.unit_m(), None);
        let [x, y] = map.xy([-179.0, 5.0]).unwrap();
        assert_near(map.lon_lat(map.wrapped([x, y], x + 3e7 / map.unit_m)), [-179.0, 5.0], 1e-7);
        assert!(map.wrapped([x, y], x + 3e7 / map.unit_m)[0] > x);
    }
    assert!(crs("EPSG:4326").units_m(90.1)[0].is_nan() && crs("+proj=eqc").units_m(1.1e7)[1].is_nan());
    assert_eq!(crs("EPSG:2229").unit_m().map(|unit_m| is_near(unit_m, US_FOOT_M)), Some(true));
}

#[test]
fn a_system_that_cannot_be_computed_keeps_its_unit() {
    let odd = esri("Odd", r#"PROJECTION["Fuller"],UNIT["Foot",0.3048]"#);
    for (text, unit_m) in [(&*odd, 0.3048), ("+proj=dymaxion +units=km", 1000.0), ("EPSG:26711", 1.0)] {
        let crs = crs(text);
        assert_eq!(
            (crs.unit_m(), crs.lon_lat([5e5, 4e6]), crs.xy([-117.0, 36.0])),
            (Some(unit_m), None, None)
        );
        assert_eq!(crs.convert(&crs, [1.0, 2.0]), Some([1.0, 2.0]));
    }
    assert_near(crs("EPSG:4267").convert(&crs("EPSG:26711"), [-117.0, 0.0]), [500_000.0, 0.0], 1e-6);
}

#[test]
fn heights_take_the_unit_of_the_vertical_system() {
    let esri =
        esri_utm() + r#",VERTCS["NAVD_1988",VDATUM["NAVD"],PARAMETER["Direction",1.0],UNIT["Foot",0.3048]]"#;
    let units_m = [&esri, "EPSG:2229+6360", "+proj=utm +zone=1 +vunits=ft", "EPSG:2229"]
        .map(|text| crs(text).height_unit_m());
    assert_eq!(units_m, [Some(0.3048), Some(US_FOOT_M), Some(0.3048), None]);
    assert!(crs("EPSG:32611+5715").counts_depths() && !crs("EPSG:32611+5703").counts_depths());
}

#[test]
fn only_a_datum_whose_shift_is_sure_has_degrees() {
    for text in ["EPSG:24047", "EPSG:23030", "+proj=utm +zone=30 +ellps=intl"] {
        assert!(!crs(text).has_degrees(), "{text}");
    }
    let stated = "+proj=utm +zone=30 +ellps=intl +towgs84=-87,-98,-121";
    for text in [stated, "EPSG:3857", "EPSG:25832", "+proj=sinu +R=6371007.181", "IAU:49910"] {
        assert!(crs(text).has_degrees(), "{text}");
    }
}

#[test]
fn what_is_no_system_is_refused_with_its_cause() {
    let (deep, utm) = ("A[".repeat(40_000), esri_utm());
    for (text, says) in [
        ("", "is not a projection"),
        ("utm", "is not a projection"),
        ("EPSG:99999", "cannot tell its unit"),
        ("EPSG:4978", "geocentric"),
        ("EPSG:32611+4326", "not a vertical system"),
        ("+proj=utm +zone=11 +units=cubit", "`cubit`"),
        ("+proj=utm +zone=99", "not valid"),
        (&utm[..200], "cut short"),
        (&deep, "malformed"),
        (&esri("Bare", r#"PROJECTION["Mercator"]"#), "no unit"),
    ] {
        let error = Crs::parse(text).unwrap_err().to_string();
        assert!(error.contains(says), "{error}");
    }
}

#[test]
fn every_code_of_a_map_can_be_opened() {
    for code in 2000..33_000 {
        if let Some(definition) =
            codes::definition(code).filter(|definition| definition.method() != "geocent")
        {
            assert!(Crs::new(definition, Some(code)).is_ok(), "{code}: {:?}", Crs::parse(&code.to_string()));
        }
    }
}
