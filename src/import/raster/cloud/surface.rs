//! The ground as a tilted plane in each cell, from one point a cell.

use super::frame::{Frame, Offset};
use crate::base::parallel::for_each_chunk;

/// Stands for a cell with no point.
pub(super) const NONE: Offset = [0.0, 0.0, f32::NAN];

/// A grid's ground, and what is above it.
pub(super) struct Ground {
    /// From the frame's base; NaN where none was seen.
    pub heights_m: Vec<f32>,
    pub standing: Vec<u64>,
    pub warning: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Plane {
    /// At the cell's centre; NaN if there is no ground.
    pub height_m: f32,
    /// East and south.
    pub gradient: [f32; 2],
}

impl Plane {
    /// How far a point is above it.
    #[inline]
    pub fn under(self, [east_m, south_m, height_m]: Offset) -> f32 {
        height_m - self.height_m - self.gradient[0] * east_m - self.gradient[1] * south_m
    }

    #[inline]
    pub fn slope(self) -> f32 {
        (self.gradient[0] * self.gradient[0] + self.gradient[1] * self.gradient[1]).sqrt()
    }

    /// By least squares, to points that are given from a cell's centre. It is level across points that lie on a line.
    /// Also returns their number.
    #[inline]
    pub fn fit(points: impl Iterator<Item = Offset>, cell_m: f32) -> (Self, u32) {
        let (mut count, mut sums, mut products) = (0, [0.0_f64; 3], [0.0_f64; 5]);
        for [x, y, z] in points.filter(|point| !point[2].is_nan()).map(|point| point.map(f64::from)) {
            count += 1;
            sums = [sums[0] + x, sums[1] + y, sums[2] + z];
            products = [
                products[0] + x * x,
                products[1] + x * y,
                products[2] + y * y,
                products[3] + x * z,
                products[4] + y * z,
            ];
        }
        let ([x, y, z], least) = (sums.map(|sum| sum / f64::from(count)), 1e-3 * f64::from(cell_m * cell_m));
        let [xx, xy, yy, xz, yz] = [(0, x * x), (1, x * y), (2, y * y), (3, x * z), (4, y * z)]
            .map(|(at, of_means)| products[at] / f64::from(count) - of_means);
        let [xx, yy] =
            if xx * yy - xy * xy > 20.0 * least * (xx + yy) { [xx, yy] } else { [xx + least, yy + least] };
        let [east, south] = [yy * xz - xy * yz, xx * yz - xy * xz].map(|part| part / (xx * yy - xy * xy));
        (Self { height_m: (z - east * x - south * y) as f32, gradient: [east as f32, south as f32] }, count)
    }
}

/// The points of the cells around one, from its centre.
#[inline]
pub(super) fn points_around<'a>(
    frame: &Frame,
    points: &'a [Offset],
    cell: usize,
    reach: usize,
) -> impl Iterator<Item = (usize, Offset)> + use<'a> {
    frame.around(cell, reach).map(|(other, [east_m, south_m])| {
        let [x, y, z] = points[other];
        (other, [x + east_m, y + south_m, z])
    })
}

/// Through each cell's point, with the slope of its neighbours'. So points that lie to one side of a cell on a hill do
/// not put its centre out.
pub(super) fn planes(frame: &Frame, points: &[Offset]) -> Vec<Plane> {
    let mut planes = vec![Plane { height_m: f32::NAN, gradient: [0.0; 2] }; frame.len()];
    for_each_chunk(&mut planes, frame.cols, |(): &mut (), row, planes| {
        for (cell, plane) in (row * frame.cols..).zip(planes).filter(|(cell, _)| !points[*cell][2].is_nan()) {
            let fit = |reach| {
                Plane::fit(points_around(frame, points, cell, reach).map(|(_, point)| point), frame.cell_m())
            };
            let (near, count) = fit(1);
            let gradient = if count >= 4 { near.gradient } else { fit(2).0.gradient };
            *plane = Plane { height_m: Plane { height_m: 0.0, gradient }.under(points[cell]), gradient };
        }
    });
    planes
}

/// Gives planes to the cells that have a height but none yet.
pub(super) fn extend(frame: &Frame, planes: &mut [Plane], heights_m: &[f32]) {
    for (cell, plane) in
        planes.iter_mut().enumerate().filter(|(cell, it)| it.height_m.is_nan() && !heights_m[*cell].is_nan())
    {
        let around =
            frame.around(cell, 1).map(|(other, [east_m, south_m])| [east_m, south_m, heights_m[other]]);
        *plane = Plane { height_m: heights_m[cell], ..Plane::fit(around, frame.cell_m()).0 };
    }
}
