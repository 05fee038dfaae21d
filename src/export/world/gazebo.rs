//! A Gazebo world in SDF. Its heightmap must be a square of 2ⁿ + 1 pixels, so the terrain's last column and last row are
//! repeated to fill one: no height is resampled.

use std::fmt::Write;

use super::scene::{Scene, Written, escaped, words};
use crate::export::png::encode_grey_png;
use crate::{Cell, Error, ErrorKind, Result};

const MOST_SIDE: usize = 8193;
/// The most samples that the solid gets along a side and along a cell, where it gets more than one a cell.
const MOST_SAMPLES: usize = 2048;
const MOST_SAMPLING: usize = 4;
const ENDING: &str = "heightmap.png";

pub(super) fn write(scene: &Scene, stem: &str) -> Result<Written> {
    let (frame, [low_m, high_m]) = (&scene.frame, scene.range_m);
    let side = (frame.cols.max(frame.rows).max(3) - 1).next_power_of_two() + 1;
    if side > MOST_SIDE {
        let cause = format!("a heightmap for Gazebo may have {MOST_SIDE} cells on a side");
        return Err(
            Error::new(ErrorKind::TooLarge, cause).fix("Take a part with ‹window›, or ‹resample› it.")
        );
    }
    // Gazebo gives the whole height to the brightest pixel, so the highest ground is white.
    let image = encode_grey_png(side as u32, side as u32, None, |Cell { col, row }| {
        let height_m = scene.heights_m
            [(row as usize).min(frame.rows - 1) * frame.cols + (col as usize).min(frame.cols - 1)];
        (((height_m - low_m) / (high_m - low_m) * f64::from(u16::MAX)).round() as u16).to_be_bytes()
    })?;

    let last = (side - 1) as f64;
    let [x, y] = frame.xy(last / 2.0, last / 2.0);
    let extent = words([
        last * frame.cell_m[0],
        last * frame.cell_m[1],
        if high_m > low_m { high_m - low_m } else { 1.0 },
    ]);
    let (name, note, gravity, place) =
        (escaped(stem), &frame.note, words([0.0, 0.0, -frame.gravity_mps2]), words([x, y, low_m]));
    let heightmap = format!("<uri>{name}.{ENDING}</uri><size>{extent}</size>");
    // DART makes the solid narrower than its size by one sample, so those are made small. Gazebo places that solid by its
    // pose alone, and the picture by `<pos>`.
    let sampling = (MOST_SAMPLES / (side - 1)).clamp(1, MOST_SAMPLING);
    let mut text = format!(
        r#"<?xml version="1.0"?>
<!-- Written by Hillwise. {note} -->
<sdf version="1.7">
  <world name="hillwise">
    <gravity>{gravity}</gravity>
    <physics name="default" type="ode"><dart><collision_detector>bullet</collision_detector></dart></physics>
    <light name="sun" type="directional"><direction>0.5 -0.5 -0.7</direction></light>
    <model name="terrain">
      <static>true</static>
      <link name="ground">
        <collision name="ground"><pose>{place} 0 0 0</pose><geometry><heightmap>{heightmap}<sampling>{sampling}</sampling></heightmap></geometry></collision>
        <visual name="picture"><geometry><heightmap>{heightmap}<pos>{place}</pos></heightmap></geometry></visual>
"#
    );
    for (number, &[centre, half]) in scene.solids.iter().enumerate() {
        let shape = format!(
            "<pose>{} 0 0 0</pose><geometry><box><size>{}</size></box></geometry>",
            words(centre),
            words(half.map(|it| 2.0 * it))
        );
        let _ = writeln!(
            text,
            r#"        <collision name="box{number}">{shape}</collision><visual name="box{number}_picture">{shape}</visual>"#
        );
    }
    for (number, [from, to]) in scene.pieces().enumerate() {
        let [east_m, north_m, up_m] = [0, 1, 2].map(|axis| to[axis] - from[axis]);
        let (run_m, middle) = (east_m.hypot(north_m), [0, 1, 2].map(|axis| from[axis].midpoint(to[axis])));
        let pose = words(middle.into_iter().chain([0.0, -up_m.atan2(run_m), north_m.atan2(east_m)]));
        let extent = words([run_m.hypot(up_m), 2.0 * scene.line_m(), 2.0 * scene.line_m()]);
        let _ = writeln!(
            text,
            r#"        <visual name="route{number}"><pose>{pose}</pose><geometry><box><size>{extent}</size></box></geometry><material><diffuse>0.88 0.29 0.07 1</diffuse></material></visual>"#
        );
    }
    text.push_str("      </link>\n    </model>\n");
    for (name, end) in scene.ends() {
        let _ = writeln!(
            text,
            r#"    <frame name="{name}"><pose>{}</pose></frame>"#,
            words(end.at.into_iter().chain(end.roll_pitch_yaw))
        );
    }
    Ok((text + "  </world>\n</sdf>\n", (ENDING, image)))
}
