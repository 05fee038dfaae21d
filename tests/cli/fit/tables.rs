//! Logs as people export them.

use super::drive::{HILLY, Plan, Row, drive, table};
use super::number;
use crate::folder::Folder;

const HEADER: &str = "time_s,voltage_v,current_a,speed_mps,heading_deg,pitch_deg";
const SCORE: &str = "fit a.csv --robot rover.toml --set turn_resistance_m=0.2 --score";

fn rows() -> Vec<Row> {
    drive(1, Plan { legs: 10, ..HILLY })
}

fn written(header: &str, line: impl Fn(&Row) -> String) -> String {
    format!("{header}\n{}\n", rows().iter().map(line).collect::<Vec<_>>().join("\n"))
}

#[test]
fn other_names_units_and_dialects_read_like_the_usual_ones() {
    let folder = Folder::new();
    let score = |text: &str, flags: &str| {
        folder.write("a.csv", text);
        let report = folder.json(0, &format!("{SCORE} {flags}"));
        ["/logs/0/measured_wh", "/logs/0/predicted_wh"].map(|key| number(&report, key))
    };
    let clean = table(&rows(), HEADER);
    let expected = score(&clean, "");
    let spreadsheet =
        clean.replace(HEADER, "Time (s),Voltage [V],Current (A),Speed (m/s),Heading (°),PITCH_DEG");
    let rest = |it: &Row| format!("{},{},{}", it.speed_mps, it.heading_deg, it.pitch_deg);
    for (text, flags) in [
        (
            format!("\u{feff}Monday\n\n{}", spreadsheet.replace(',', ";").replace('.', ","))
                .replace('\n', "\r\n"),
            "",
        ),
        (clean.replace(',', "\t"), ""),
        (
            written("%stamp,V,I,v_kmh,theta,pitch,note", |it| {
                let (time_ns, milliamperes, yaw) =
                    (1.7e18 + it.time_s * 1e9, -40.0 * it.power_w, -it.heading_deg.to_radians());
                format!(
                    "{time_ns},25,{milliamperes},{},{yaw},{},ok",
                    3.6 * it.speed_mps,
                    -it.pitch_deg.to_radians()
                )
            }),
            "--column time_ns=%stamp --column voltage_v=V --column current_ma=-I --column speed_kmh=v_kmh \
             --column yaw_rad=theta --column pitch_rad=-pitch",
        ),
        (
            written("timestamp,power_w,speed_mps,heading_deg,pitch_deg", |it| {
                let (minutes, seconds) = ((it.time_s / 60.0) as u32, it.time_s % 60.0);
                format!("2026-03-01 09:{minutes:02}:{seconds:09.6}+01:00,{},{}", it.power_w, rest(it))
            }),
            "",
        ),
        (
            written("time_s,power_w,speed_mps,heading_deg,pitch_deg", |it| {
                format!("{0},{1},,NaN,\n{0},,{2}", it.time_s, it.power_w, rest(it))
            }),
            "",
        ),
    ] {
        let found = score(&text, flags);
        assert!(
            (0..2).all(|it| (found[it] / expected[it] - 1.0).abs() < 1e-3),
            "{found:?} {expected:?} {text:.120}"
        );
    }
}

#[test]
fn a_gap_counts_for_neither_energy_and_is_reported() {
    let (folder, mut rows) = (Folder::new(), rows());
    folder.write("a.csv", table(&rows, HEADER));
    let whole = folder.json(0, SCORE);
    rows.iter_mut().skip(500).for_each(|row| row.time_s += 600.0);
    folder.write("a.csv", table(&rows, HEADER));
    let broken = folder.json(0, SCORE);
    for key in ["/logs/0/measured_wh", "/logs/0/predicted_wh", "/logs/0/distance_m"] {
        assert!((number(&broken, key) / number(&whole, key) - 1.0).abs() < 0.005, "{key}");
    }
    assert_eq!(
        (whole["logs"][0]["gap_s"].as_f64(), number(&broken, "/logs/0/gap_s") as u32),
        (Some(0.0), 600)
    );
    assert!(broken["warnings"][0].as_str().unwrap().contains("10 min 0 s are left out"));
}

#[test]
fn turns_in_a_gap_a_reset_of_odometry_and_stuck_columns_change_no_distance() {
    let folder = Folder::new();
    let score = |rows: &[Row], header: &str| {
        folder.write("a.csv", table(rows, &format!("time_s,power_w,x,y,z,heading_deg{header}")));
        let report = folder.json(0, SCORE);
        (
            ["/logs/0/distance_m", "/logs/0/predicted_wh"].map(|key| number(&report, key)),
            report["warnings"].to_string(),
        )
    };
    let (whole, (before, after)) = (rows(), (..400, 800..));
    let parts = [score(&whole[before], "").0, score(&whole[after.clone()], "").0];
    let (mut reset, mut stuck) = (whole.clone(), whole.clone());
    for (index, (reset, stuck)) in reset.iter_mut().zip(&mut stuck).enumerate() {
        (reset.xyz[0], stuck.xyz) = (reset.xyz[0] + if index > 700 { 70.0 } else { 0.0 }, [0.0, 0.0, 0.13]);
    }
    for ((found, warnings), expected, words) in [
        (
            score(&[&whole[before], &whole[after]].concat(), ""),
            [0, 1].map(|it| parts[0][it] + parts[1][it]),
            "left out",
        ),
        (score(&reset, ""), score(&whole, "").0, "jumps"),
        (score(&stuck, ",speed_mps,pitch_deg"), score(&whole, "").0, "[]"),
    ] {
        let is_near = (0..2).all(|it| (found[it] / expected[it] - 1.0).abs() < 0.02);
        assert!(is_near && warnings.contains(words), "{found:?} {expected:?} {warnings}");
    }
}

#[test]
fn a_false_or_held_position_adds_no_distance() {
    let (folder, mut rows) = (Folder::new(), rows());
    let mut distance_m = |change: fn(&mut Vec<Row>)| {
        change(&mut rows);
        let text = table(&rows, "time_s,power_w,lon,lat,pitch_deg").replace("NaN,NaN", "0,0");
        folder.write("a.csv", text);
        number(&folder.json(0, SCORE), "/logs/0/distance_m")
    };
    let true_m = distance_m(|_| ());
    let changes: [fn(&mut Vec<Row>); 3] = [
        |rows| rows[300].xyz[0] += 40.0,
        |rows| rows[..5].iter_mut().for_each(|row| row.xyz = [f64::NAN; 3]),
        |rows| (6..rows.len()).for_each(|index| rows[index].xyz = rows[index - index % 6].xyz),
    ];
    for found_m in changes.map(&mut distance_m) {
        assert!((found_m / true_m - 1.0).abs() < 0.02, "{found_m} is not {true_m}");
    }
}

#[test]
fn a_bad_log_is_refused_with_its_place_and_its_fix() {
    let folder = Folder::new();
    let short = "time_s,power_w,speed_mps,pitch_deg\n0,90,1,0\n1,90,1,0\n2,90,1,0\n";
    let negated = |change: fn(&mut Row)| {
        let mut rows = rows();
        rows.iter_mut().for_each(change);
        table(&rows, HEADER)
    };
    for (text, flags, words) in [
        (String::new(), "", &["a.csv", "empty"][..]),
        ("a,b,c\n1,2,3\n".to_owned(), "", &["a.csv:1", "--column time_s=NAME"]),
        (short.replace("time_s", "Time"), "", &["a.csv:1", "unit", "--column time_s=Time", "time_ms"]),
        (short.replace("pitch_deg", "pitch"), "", &["unit", "--column pitch_deg=pitch"]),
        (short.replace("power_w", "watts"), "", &["no power_w", "--column power_w=NAME"]),
        (short.replace("speed_mps", "x"), "", &["no x and y"]),
        (short.replace("pitch_deg", "time_ms"), "", &["same quantity"]),
        (short.replace("\n2,", "\n0.5,"), "", &["a.csv:4", "goes back"]),
        (short.replace("\n1,90", "\n1,9O"), "", &["a.csv:3", "not a number"]),
        (short.replace("\n1,90,1,0", "\n1,90,1,120"), "", &["a.csv:3", "pitch_deg is 120"]),
        (short.replace(",1,0", ",1000,0"), "", &["1000 m/s", "units"]),
        (short.to_owned(), "--column power_w=pwr_w", &["no column `pwr_w`", "power_w"]),
        (short.to_owned(), "--column powr_w=power_w", &["no column `powr_w`", "Did you mean `power_w`"]),
        (short.to_owned(), "--topic /odom", &["no ROS 2 bag"]),
        (short.to_owned(), "--keep mass_kg", &["never fitted"]),
        (short.to_owned(), "--keep stamnia.idle_w", &["Did you mean `stamina.idle_w`"]),
        (short.to_owned(), "a.csv", &["twice"]),
        (short.to_owned(), "--cell-size 3", &["--terrain"]),
        (short.to_owned(), "", &["too short"]),
        (negated(|row| row.power_w *= -1.0), "", &["no energy", "--column current_a=-current_a"]),
        (negated(|row| row.pitch_deg *= -1.0), "", &["downhill", "--column pitch_deg=-pitch_deg"]),
    ] {
        folder.write("a.csv", text);
        folder.refuses(&format!("fit a.csv {flags} --robot rover.toml"), words);
    }
}
