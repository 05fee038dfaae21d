//! The ground of a point cloud, and what stands above it.

use super::filter::{floors_m, keep_ground, roughness_m};
use super::frame::{Frame, Offset};
use super::surface::{self, Ground, NONE, Plane};
use super::{Scan, gaps};
use crate::Result;
use crate::terrain::standing::filled;

/// The default for the widest thing that is not ground.
const OBJECT_M: f64 = 20.0;

pub(super) fn ground(
    scan: &Scan,
    frame: &Frame,
    gap_cells: [f64; 2],
    object_m: Option<f64>,
) -> Result<Ground> {
    let rough = (!scan.has_ground_class)
        .then(|| rough_ground(scan, frame, object_m.unwrap_or(OBJECT_M)))
        .transpose()?;
    let is_ground = |cell: usize, point: Offset, is_classed: bool| match &rough {
        Some(planes) => planes[cell].under(point).abs() <= roughness_m(planes[cell], frame.cell_m()),
        None => is_classed,
    };

    // A running mean keeps its digits in `f32`, as a sum would not.
    let (mut means, mut counts) = (vec![NONE; frame.len()], vec![0_u32; frame.len()]);
    for_each(scan, frame, |cell, point, is_classed| {
        if is_ground(cell, point, is_classed) {
            counts[cell] = counts[cell].saturating_add(1);
            let (mean, share) =
                (if counts[cell] == 1 { point } else { means[cell] }, 1.0 / counts[cell] as f32);
            means[cell] = std::array::from_fn(|axis| mean[axis] + share * (point[axis] - mean[axis]));
        }
    })?;
    let warning = too_sparse(frame, &counts);
    let mut planes = surface::planes(frame, &means);
    drop((means, counts));
    let mut heights_m: Vec<f32> = planes.iter().map(|plane| plane.height_m).collect();
    gaps::fill(frame, &mut heights_m, gap_cells);
    surface::extend(frame, &mut planes, &heights_m);

    let mut standing = vec![0; frame.len()];
    for_each(scan, frame, |cell, point, is_classed| {
        if !is_ground(cell, point, is_classed) {
            let above_m = planes[cell].under(point).into();
            standing[cell] |= filled(above_m, above_m);
        }
    })?;
    Ok(Ground { heights_m, standing, warning })
}

/// Planes through the lowest points that the filter keeps.
fn rough_ground(scan: &Scan, frame: &Frame, object_m: f64) -> Result<Vec<Plane>> {
    let lowest_above = |floors_m: &[f32]| {
        let mut lowest = vec![NONE; frame.len()];
        for_each(scan, frame, |cell, point, _| {
            if (lowest[cell][2].is_nan() || point[2] < lowest[cell][2])
                && floors_m.get(cell).is_none_or(|&floor_m| point[2] > floor_m)
            {
                lowest[cell] = point;
            }
        })
        .map(|()| lowest)
    };
    let mut lowest = lowest_above(&[])?;
    if object_m > 0.0 {
        let floors_m = floors_m(frame, &lowest);
        if floors_m.iter().any(|floor_m| floor_m.is_finite()) {
            lowest = lowest_above(&floors_m)?;
        }
    }
    Ok(surface::planes(frame, &keep_ground(frame, &lowest, object_m)))
}

#[inline]
fn for_each(scan: &Scan, frame: &Frame, mut take: impl FnMut(usize, Offset, bool)) -> Result<()> {
    scan.for_each_point(|point, is_classed| {
        if let Some((cell, point)) = frame.locate(point) {
            take(cell, point, is_classed);
        }
    })
}

/// Warns if most of the cells beside a point of the ground have none.
fn too_sparse(frame: &Frame, counts: &[u32]) -> Option<String> {
    let beside = counts.chunks(frame.cols).flat_map(|row| row.windows(2)).filter(|pair| pair[0] > 0);
    let (seen, all) = beside.fold((0.0, 0.0), |(seen, all), pair| (seen + f64::from(pair[1] > 0), all + 1.0));
    (seen < 0.5 * all).then(|| {
        format!(
            "Only about {:.0}% of the cells have a point of the ground, so much of it is filled in or missing. Larger cells would suit this scan.",
            100.0 * seen / all
        )
    })
}
