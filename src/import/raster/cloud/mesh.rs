//! The ground of a mesh, which is the lowest face that looks up at each cell's centre, and what stands above it.

use std::ops::Range;

use nalgebra::Vector3;

use super::filter::roughness_m;
use super::frame::Frame;
use super::surface::{self, Ground, Plane};
use super::{Scan, gaps};
use crate::Result;
use crate::terrain::standing::filled;

/// The tangent of 60°. A steeper face is a wall, which counts in every cell that it enters.
const WALL_SLOPE: f64 = 1.732;
/// A face so near to the ground is the ground again.
const SAME_M: f64 = 0.01;

/// Columns, rows and metres.
type Corner = Vector3<f64>;

pub(super) fn ground(scan: &Scan, frame: &Frame, gap_cells: [f64; 2]) -> Result<Ground> {
    let corners = |triangle: [[f64; 3]; 3]| triangle.map(|corner| Corner::from(frame.place(corner)));
    // Where no face looks up, they are wound both ways, and the highest counts.
    let (mut heights_m, mut others_m) = (vec![f32::NAN; frame.len()], vec![f32::NAN; frame.len()]);
    scan.for_each_triangle(|triangle| {
        let corners = corners(triangle);
        // Rows run south, so this frame is a mirror image of the file's.
        let looks_up = (normal(corners).z < 0.0) != scan.is_inside_out();
        for_each_centre(frame, corners, |cell, height_m| {
            if looks_up {
                heights_m[cell] = heights_m[cell].min(height_m as f32);
            } else {
                others_m[cell] = others_m[cell].max(height_m as f32);
            }
        });
    })?;
    heights_m
        .iter_mut()
        .zip(others_m)
        .filter(|(own_m, _)| own_m.is_nan())
        .for_each(|(own_m, other_m)| *own_m = other_m);
    gaps::fill(frame, &mut heights_m, gap_cells);
    let mut planes = vec![Plane { height_m: f32::NAN, gradient: [0.0; 2] }; frame.len()];
    surface::extend(frame, &mut planes, &heights_m);

    let mut standing = vec![0; frame.len()];
    scan.for_each_triangle(|triangle| {
        let corners = corners(triangle);
        let (normal, [east_m, north_m]) = (normal(corners), frame.size_m);
        let is_wall = (normal.x / east_m).hypot(normal.y / north_m) > WALL_SLOPE * normal.z.abs();
        add_face(frame, &planes, corners, is_wall, &mut standing);
        if !is_wall {
            for_each_centre(frame, corners, |cell, height_m| {
                let above_m = height_m - f64::from(heights_m[cell]);
                standing[cell] |= if above_m > SAME_M { filled(above_m, above_m) } else { 0 };
            });
        }
    })?;
    Ok(Ground { heights_m, standing, warning: None })
}

fn normal([a, b, c]: [Corner; 3]) -> Corner {
    (b - a).cross(&(c - a))
}

/// The columns or rows of the cells that some corners span, once each bound is moved inwards by `inset`.
fn span(corners: &[Corner], axis: usize, inset: f64, count: usize) -> Range<usize> {
    let [low, high] = [f64::min, f64::max].map(|pick| corners.iter().map(|it| it[axis]).fold(f64::NAN, pick));
    (low + inset) as usize..((high - inset + 1.0) as usize).min(count)
}

/// Gives each cell whose centre a triangle covers, with its height there.
fn for_each_centre(frame: &Frame, corners @ [a, b, c]: [Corner; 3], mut take: impl FnMut(usize, f64)) {
    /// A centre on an edge is in both triangles, whatever the rounding.
    const HAIR: f64 = 1e-5;
    let area = normal(corners).z;
    for row in span(&corners, 1, 0.5 - HAIR, frame.rows) {
        for col in span(&corners, 0, 0.5 - HAIR, frame.cols) {
            let centre = Corner::new(col as f64 + 0.5, row as f64 + 0.5, 0.0);
            let shares = [[b, c], [c, a], [a, b]].map(|[from, to]| normal([from, to, centre]).z / area);
            if shares.iter().all(|&share| (-HAIR..=1.0 + HAIR).contains(&share)) {
                take(row * frame.cols + col, shares[0] * a.z + shares[1] * b.z + shares[2] * c.z);
            }
        }
    }
}

/// A face that is no wall counts only where it stands clear of the ground, as a berm between two centres does.
fn add_face(frame: &Frame, planes: &[Plane], corners: [Corner; 3], is_wall: bool, standing: &mut [u64]) {
    for row in span(&corners, 1, 0.0, frame.rows) {
        let strip = within(&corners, 1, row as f64);
        for col in span(&strip, 0, 0.0, frame.cols) {
            let cell = row * frame.cols + col;
            let above_m = |at: &Corner| {
                let [east_m, south_m] = [
                    (at.x - col as f64 - 0.5) * frame.size_m[0],
                    (at.y - row as f64 - 0.5) * frame.size_m[1],
                ];
                f64::from(planes[cell].under([east_m, south_m, at.z].map(|it| it as f32)))
            };
            let part = within(&strip, 0, col as f64);
            let [low_m, high_m] =
                [f64::min, f64::max].map(|pick| part.iter().map(above_m).fold(f64::NAN, pick));
            let clear_m = f64::from(roughness_m(planes[cell], frame.cell_m()));
            let is_clear =
                |at: &Corner| above_m(at).min(at.z - between_centres_m(frame, planes, at)) > clear_m;
            if is_wall {
                standing[cell] |= filled(low_m, high_m);
            } else if high_m > clear_m && part.iter().any(is_clear) {
                standing[cell] |= filled(low_m.max(clear_m), high_m);
            }
        }
    }
}

/// The height that a planner takes the ground to have; NaN beside a hole.
fn between_centres_m(frame: &Frame, planes: &[Plane], at: &Corner) -> f64 {
    let sides = |at: f64, count: usize| {
        let at = (at - 0.5).clamp(0.0, (count - 1) as f64);
        [(at as usize, 1.0 - at.fract()), (at.ceil() as usize, at.fract())]
    };
    let corners =
        sides(at.y, frame.rows).into_iter().flat_map(|row| sides(at.x, frame.cols).map(|col| (row, col)));
    corners
        .map(|((row, down), (col, across))| {
            down * across * f64::from(planes[row * frame.cols + col].height_m)
        })
        .sum()
}

/// The part of a polygon in one column or row.
fn within(polygon: &[Corner], axis: usize, first: f64) -> Vec<Corner> {
    let clip = |polygon: &[Corner], inside: &dyn Fn(f64) -> f64| {
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let [here, there] = [from, to].map(|corner| inside(corner[axis]));
            kept.extend((here >= 0.0).then_some(*from));
            kept.extend((here * there < 0.0).then(|| from.lerp(to, here / (here - there))));
        }
        kept
    };
    clip(&clip(polygon, &|at| at - first), &|at| first + 1.0 - at)
}
