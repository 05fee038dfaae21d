//! ROS 2 bags.

use std::collections::BTreeMap;
use std::io::Cursor;

use mcap::records::MessageHeader;
use mcap::{Compression, WriteOptions};

use super::drive::{HILLY, Plan, Row, drive, table};
use super::number;
use crate::folder::Folder;

const SCORE: &str = "--robot rover.toml --set turn_resistance_m=0.2 --score";

/// A topic, its type, and a row's message.
type Topic = (&'static str, &'static str, fn(&Row) -> Vec<u8>);

/// A message in little-endian CDR: a header, and then its fields.
fn message(fields: impl serde::Serialize) -> Vec<u8> {
    let body = cdr_encoding::to_vec::<_, byteorder::LittleEndian>(&((0_i32, 0_u32, "base"), fields)).unwrap();
    [&[0, 1, 0, 0], &body[..]].concat()
}

/// The rotation of a robot in ROS's frames, where a nose that is up has a negative pitch.
fn attitude(row: &Row) -> [f64; 4] {
    let turn = hillwise::nalgebra::UnitQuaternion::from_euler_angles;
    turn(0.0, -row.pitch_deg.to_radians(), (90.0 - row.heading_deg).to_radians()).coords.into()
}

const BATTERY: Topic = ("/battery", "sensor_msgs/msg/BatteryState", |row| {
    message([25.0, f32::NAN, -row.power_w as f32 / 25.0, f32::NAN, 20.0, 20.0, 0.9])
});
const IMU: Topic = ("/imu", "sensor_msgs/msg/Imu", |row| {
    message((attitude(row), [0.0; 9], [0.0, 0.0, -row.yaw_rate_dps.to_radians()], [0.0; 21]))
});
const ODOMETRY: Topic = ("/odom", "nav_msgs/msg/Odometry", |row| {
    message((
        "base_link",
        row.xyz,
        attitude(row),
        [[0.0; 6]; 6],
        [row.speed_mps, 0.0, 0.0],
        [0.0; 3],
        [[0.0; 6]; 6],
    ))
});
const FIX: Topic = ("/fix", "sensor_msgs/msg/NavSatFix", |row| {
    let [x, y, z] = row.xyz;
    message((0_i8, 1_u16, [47.0 + y / 111_171.0, 8.0 + x / 76_056.0, z], [0.0; 9], 0_u8))
});
const OTHER: Topic = ("/chatter", "std_msgs/msg/String", |_| vec![0, 1, 0, 0, 1, 0, 0, 0, 0]);

fn bag(rows: &[Row], topics: &[Topic], compression: Option<Compression>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = WriteOptions::new().compression(compression).profile("ros2").create(&mut bytes).unwrap();
    for (topic, name, encode) in topics {
        let schema = writer.add_schema(name, "ros2msg", b"").unwrap();
        let channel_id = writer.add_channel(schema, topic, "cdr", &BTreeMap::new()).unwrap();
        for row in rows {
            let log_time = 1_700_000_000_000_000_000 + (row.time_s * 1e9) as u64;
            let header = MessageHeader { channel_id, sequence: 0, log_time, publish_time: log_time };
            writer.write_to_known_channel(&header, &encode(row)).unwrap();
        }
    }
    writer.finish().unwrap();
    drop(writer);
    bytes.into_inner()
}

#[test]
fn a_bag_reads_like_the_table_of_the_same_drive() {
    let (folder, rows) = (Folder::new(), drive(1, Plan { legs: 8, ..HILLY }));
    let score = |log: &str| {
        let report = folder.json(0, &format!("fit {log} {SCORE}"));
        ["/logs/0/measured_wh", "/logs/0/predicted_wh"].map(|key| number(&report, key))
    };
    folder.write("a.csv", table(&rows, "time_s,power_w,x,y,z,heading_deg"));
    let positive: Topic = (BATTERY.0, BATTERY.1, |row| BATTERY.2(&Row { power_w: -row.power_w, ..*row }));
    let flat: Topic = (ODOMETRY.0, ODOMETRY.1, |row| ODOMETRY.2(&Row { xyz: [0.0; 3], ..*row }));
    folder.write("odom.mcap", bag(&rows, &[BATTERY, ODOMETRY, OTHER], Some(Compression::Zstd)));
    folder.write("fix.MCAP", bag(&rows, &[positive, FIX, IMU], Some(Compression::Lz4)));
    std::fs::create_dir(folder.path("split")).unwrap();
    folder.write("split/part_9.mcap", bag(&rows[..400], &[BATTERY, flat, IMU], None));
    folder.write("split/part_10.mcap", bag(&rows[400..], &[BATTERY, flat, IMU], None));
    let expected = score("a.csv");
    for found in ["odom.mcap", "fix.MCAP", "split"].map(score) {
        assert!(
            (0..2).all(|it| (found[it] / expected[it] - 1.0).abs() < 0.01),
            "{found:?} is not {expected:?}"
        );
    }
}

#[test]
fn a_bag_that_is_unclear_or_damaged_is_refused() {
    let (folder, rows) = (Folder::new(), drive(1, Plan { legs: 2, ..HILLY }));
    let whole =
        bag(&rows, &[BATTERY, ODOMETRY, ("/odom/filtered", ODOMETRY.1, ODOMETRY.2)], Some(Compression::Zstd));
    let mut flipped = whole.clone();
    flipped[whole.len() / 4] ^= 0xff;
    for (bytes, flags, words) in [
        (whole.clone(), "", &["a.mcap", "/odom/filtered", "--topic /odom"][..]),
        (whole.clone(), "--topic /odometry", &["no topic `/odometry`"]),
        (whole[..whole.len() / 2].to_vec(), "", &["not a whole MCAP file", "mcap recover"]),
        (flipped, "--topic odom", &["a.mcap"]),
        (b"time_s,power_w".to_vec(), "", &["not a whole MCAP file"]),
        (bag(&rows, &[ODOMETRY], None), "", &["BatteryState"]),
        (bag(&rows, &[BATTERY, ("/odom", ODOMETRY.1, OTHER.2)], None), "", &["a message on /odom"]),
    ] {
        folder.write("a.mcap", bytes);
        folder.refuses(&format!("fit a.mcap {SCORE} {flags}"), words);
    }
    folder.write("a.mcap", whole);
    folder.exits(0, &format!("fit a.mcap {SCORE} --topic odom/filtered"));
    folder.write("old.db3", "");
    folder.refuses(&format!("fit old.db3 {SCORE}"), &["ros2 bag convert"]);
}
