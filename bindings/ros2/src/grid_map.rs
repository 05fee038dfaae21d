//! Heights from a `GridMap`, at the centres of the terrain's cells.

use hillwise::nalgebra::{Isometry3, Point3, Vector3};
use hillwise::{Cell, Terrain};

use crate::layout::Layout;
use crate::msg::GridMap;

const LAYER: &str = "elevation";
const MOST_TILT_DEG: f64 = 10.0;
/// A point within this share of a cell of a reading is on it.
const HAIR: f64 = 1e-4;

/// The readings of one message, in its own frame.
pub struct Survey {
    /// Readings along x and along y.
    counts: [usize; 2],
    /// Where the first is. The others count from it towards −x and −y.
    first: [f64; 2],
    spacing_m: f64,
    /// With x fastest; NaN where there is none.
    heights_m: Vec<f32>,
}

impl Survey {
    pub fn decode(map: &GridMap) -> Result<Self, String> {
        let (spacing_m, lengths_m) = (map.resolution, [map.length_x, map.length_y]);
        let counts = lengths_m.map(|length_m| (length_m / spacing_m).round());
        if !(spacing_m > 0.0 && counts.iter().all(|count| (1.0..1e9).contains(count))) {
            return Err(format!("{lengths_m:?} m in cells of {spacing_m} m is no grid. Check its sender."));
        }
        // The grid_map library neither writes nor reads a turn, so senders differ on what one means.
        let pose = map.pose.isometry().filter(|pose| pose.rotation.angle() < 1e-6).ok_or(
            "its pose is turned, or not finite. Give it a frame of its own in TF, and no turn within that.",
        )?;
        let first = [0, 1].map(|axis| pose.translation.vector[axis] + (counts[axis] - 1.0) * spacing_m / 2.0);
        let counts = counts.map(|count| count as usize);
        let mut heights_m = layer(map, LAYER, counts)?;
        for name in map.basic_layers.iter().map(String::as_str).chain([LAYER]) {
            let readings = heights_m.iter_mut().zip(layer(map, name, counts)?);
            readings.filter(|(_, value)| !value.is_finite()).for_each(|(height_m, _)| *height_m = f32::NAN);
        }
        Ok(Self { counts, first, spacing_m, heights_m })
    }

    /// Interpolates between the readings around a point, if none of them is missing.
    fn height_m(&self, point: Point3<f64>) -> Option<f64> {
        let [xs, ys] = [0, 1].map(|axis| {
            let at = (self.first[axis] - point[axis]) / self.spacing_m;
            let at = if (at - at.round()).abs() < HAIR { at.round() } else { at };
            let is_inside = (0.0..=(self.counts[axis] - 1) as f64).contains(&at);
            is_inside.then(|| [(at as usize, 1.0 - at.fract()), (at.ceil() as usize, at.fract())])
        });
        let (xs, ys) = (xs?, ys?);
        let along = |y: usize| {
            xs.iter().map(move |(x, share)| share * f64::from(self.heights_m[y * self.counts[0] + x]))
        };
        let height_m: f64 = ys.iter().map(|&(y, share)| share * along(y).sum::<f64>()).sum();
        height_m.is_finite().then_some(height_m)
    }

    /// The heights that it gives to cells of ground. `frame` is the pose of its frame in the map's.
    pub fn heights_m(
        &self,
        frame: &Isometry3<f64>,
        terrain: &Terrain,
        layout: &Layout,
    ) -> Result<Vec<(Cell, f64)>, String> {
        let up = frame.inverse_transform_vector(&Vector3::z());
        if up.z < MOST_TILT_DEG.to_radians().cos() {
            return Err(format!(
                "its frame is tilted by over {MOST_TILT_DEG}°. Publish it in a level frame."
            ));
        }
        let readings = self.heights_m.iter().filter(|it| !it.is_nan()).map(|&it| f64::from(it));
        let Some(low_m) = readings.clone().reduce(f64::min) else { return Ok(Vec::new()) };
        let high_m = readings.fold(low_m, f64::max);
        let [xs, ys] = [0, 1].map(|axis| {
            [self.first[axis], self.first[axis] - (self.counts[axis] - 1) as f64 * self.spacing_m]
        });
        let corners = xs.map(|x| ys.map(|y| [low_m, high_m].map(|z| frame * Point3::new(x, y, z))));

        // In a tilted frame, the reading above a cell depends on its own height, so it is found by steps.
        let height_m = |cell| {
            let [x, y] = terrain.centre(cell);
            let foot = frame.inverse_transform_point(&Point3::new(x, y, 0.0));
            let mut height_m = (f64::midpoint(low_m, high_m) - foot.z) / up.z;
            for _ in 0..16 {
                let before_m = height_m;
                height_m = (self.height_m(foot + up * height_m)? - foot.z) / up.z;
                if (height_m - before_m).abs() < 1e-4 {
                    return Some((cell, height_m));
                }
            }
            None
        };
        // A height would open a wall or a block of the user's, which a sensor may well see as level.
        let cells = layout.cells_around(corners.as_flattened().as_flattened());
        Ok(cells.filter(|&cell| terrain.height_m(cell).is_some()).filter_map(height_m).collect())
    }
}

/// One layer out of its circular buffer. A row of `grid_map` is one x, and a column one y.
fn layer(map: &GridMap, name: &str, [rows, cols]: [usize; 2]) -> Result<Vec<f32>, String> {
    let array = map.layers.iter().position(|it| it == name).and_then(|index| map.data.get(index));
    let array = array.ok_or_else(|| format!("it has no data for a layer `{name}`. Publish that layer."))?;
    let shape: Vec<_> = array.dim.iter().map(|dim| (dim.label.as_str(), dim.size as usize)).collect();
    let strides = if shape == [("column_index", cols), ("row_index", rows)] {
        [1, rows]
    } else if shape == [("row_index", rows), ("column_index", cols)] {
        [cols, 1]
    } else {
        return Err(format!(
            "its layer `{name}` has the layout {shape:?}. Its lengths need a column_index of {cols} and a \
             row_index of {rows}."
        ));
    };
    let start = [map.outer_start_index, map.inner_start_index].map(usize::from);
    let data = array.data.get(array.data_offset as usize..).unwrap_or_default();
    if rows.checked_mul(cols) != Some(data.len()) || start[0] >= rows || start[1] >= cols {
        return Err(format!(
            "its layer `{name}` has {} values from {start:?}, which do not fit {rows} × {cols}. Check its sender.",
            data.len()
        ));
    }
    let value = |row, col| data[(row + start[0]) % rows * strides[0] + (col + start[1]) % cols * strides[1]];
    Ok((0..rows * cols).map(|index| value(index % rows, index / rows)).collect())
}

#[cfg(test)]
mod tests;
