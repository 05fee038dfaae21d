//! A MuJoCo model: a height field with a vertex at each cell's centre.

use std::fmt::Write;

use super::scene::{Scene, Written, escaped, words};
use crate::{Error, Result};

/// How far the ground reaches below its lowest point.
const BASE_M: f64 = 1.0;
const ENDING: &str = "hfield.bin";

pub(super) fn write(scene: &Scene, stem: &str) -> Result<Written> {
    let (frame, [low_m, high_m]) = (&scene.frame, scene.range_m);
    if frame.cols.min(frame.rows) < 2 {
        return Err(Error::input("a height field needs two rows and two columns")
            .fix("Take a larger part of the map."));
    }
    // The numbers of rows and of columns, and then the rows from the south.
    let mut heights = [frame.rows, frame.cols].map(|count| (count as i32).to_le_bytes()).concat();
    let rows = scene.heights_m.chunks(frame.cols).rev();
    heights.extend(rows.flatten().flat_map(|height_m| ((height_m - low_m) as f32).to_le_bytes()));

    let last = [frame.cols, frame.rows].map(|count| (count - 1) as f64);
    let [x, y] = frame.xy(last[0] / 2.0, last[1] / 2.0);
    let half_m = [0, 1].map(|axis| last[axis] * frame.cell_m[axis] / 2.0);
    // MuJoCo stretches the samples over the third size, which must be positive even where they are all equal.
    let size =
        words([half_m[0], half_m[1], if high_m > low_m { (high_m - low_m).max(1e-9) } else { 1.0 }, BASE_M]);
    let (name, note, gravity) = (escaped(stem), &frame.note, words([0.0, 0.0, -frame.gravity_mps2]));
    let (middle, extent, place) = (
        words([x, y, low_m.midpoint(high_m)]),
        words([2.0 * half_m[0].max(half_m[1])]),
        words([x, y, low_m]),
    );
    let mut text = format!(
        r#"<!-- Written by Hillwise. {note} -->
<mujoco model="{name}">
  <option gravity="{gravity}"/>
  <statistic center="{middle}" extent="{extent}"/>
  <asset>
    <hfield name="terrain" file="{name}.{ENDING}" content_type="image/vnd.mujoco.hfield" size="{size}"/>
  </asset>
  <worldbody>
    <light directional="true" dir="0.5 -0.5 -0.7" castshadow="false"/>
    <geom name="terrain" type="hfield" hfield="terrain" pos="{place}" rgba="0.62 0.66 0.52 1"/>
"#
    );
    for &[centre, half] in &scene.solids {
        let _ = writeln!(
            text,
            r#"    <geom type="box" pos="{}" size="{}" rgba="0.3 0.32 0.36 1"/>"#,
            words(centre),
            words(half)
        );
    }
    // Sites are only drawn: nothing collides with them, and no ray meets them.
    let line = words([scene.line_m()]);
    for piece in scene.pieces() {
        let _ = writeln!(
            text,
            r#"    <site type="capsule" fromto="{}" size="{line}" rgba="0.88 0.29 0.07 1"/>"#,
            words(piece.concat())
        );
    }
    for (name, end) in scene.ends() {
        let (at, turn, size) = (words(end.at), words(end.quaternion()), words([5.0 * scene.line_m()]));
        let _ = writeln!(
            text,
            r#"    <site name="{name}" pos="{at}" quat="{turn}" size="{size}" rgba="0 0.45 0.7 1"/>"#
        );
    }
    Ok((text + "  </worldbody>\n</mujoco>\n", (ENDING, heights)))
}
