//! The ground of a point cloud, and what stands above it.

use super::filter::{floors_m, keep_ground, roughness_m};
use super::frame::{Frame, Offset};
use super::scan::Class;
use super::surface::{self, Ground, NONE, Plane};
use super::{Scan, gaps};
use crate::Result;
use crate::terrain::standing::filled;

/// The default for the widest thing that is not ground.
const OBJECT_M: f64 = 20.0;
/// So many points within so thin a layer, with none seen under them, are the top of something solid.
const SOLID_TOP: (u8, f32) = (3, 0.3);

pub(super) fn ground(
    scan: &Scan,
    frame: &Frame,
    gap_cells: [f64; 2],
    object_m: Option<f64>,
) -> Result<Ground> {
    let rough = (!scan.has_ground_class)
        .then(|| rough_ground(scan, frame, object_m.unwrap_or(OBJECT_M)))
        .transpose()?;
    let is_ground = |cell: usize, point: Offset, class: Class| match &rough {
        _ if class == Class::Water => false,
        Some(planes) => planes[cell].under(point).abs() <= roughness_m(planes[cell], frame.cell_m()),
        None => class == Class::Ground,
    };

    // A running mean keeps its digits in `f32`, as a sum would not.
    let (mut means, mut counts) = (vec![NONE; frame.len()], vec![0_u32; frame.len()]);
    for_each(scan, frame, |cell, point, class| {
        if is_ground(cell, point, class) {
            counts[cell] = counts[cell].saturating_add(1);
            let (mean, share) =
                (if counts[cell] == 1 { point } else { means[cell] }, 1.0 / counts[cell] as f32);
            means[cell] = std::array::from_fn(|axis| mean[axis] + share * (point[axis] - mean[axis]));
        }
    })?;
    let sparse = too_sparse(frame, &counts);
    let is_seen: Vec<bool> = counts.iter().map(|&count| count > 0).collect();
    let mut planes = surface::planes(frame, &means);
    drop((means, counts));
    let mut heights_m: Vec<f32> = planes.iter().map(|plane| plane.height_m).collect();
    gaps::fill(frame, &mut heights_m, gap_cells);
    surface::extend(frame, &mut planes, &heights_m);

    let (mut standing, mut covers) = (vec![0; frame.len()], vec![Cover::NONE; frame.len()]);
    for_each(scan, frame, |cell, point, class| {
        if !is_ground(cell, point, class) {
            let above_m = planes[cell].under(point);
            standing[cell] |= filled(above_m.into(), above_m.into());
            covers[cell].add(above_m, class);
        }
    })?;
    let mut hidden = 0;
    for (cell, cover) in covers.iter().enumerate().filter(|&(cell, _)| !is_seen[cell]) {
        hidden += usize::from(cover.points > 0 && !cover.is_water && heights_m[cell].is_nan());
        if cover.is_water {
            heights_m[cell] = f32::NAN;
        } else if cover.is_solid() {
            standing[cell] |= filled(0.0, cover.span_m[1].into());
        }
    }
    let taken_off = (rough.is_some() && 50 * hidden > frame.len()).then(|| {
        format!(
            "The filter takes {:.0}% of the cells for roofs or crowns, with no ground. If some of that is raised ground, give a smaller `object_size_m`.",
            100.0 * hidden as f64 / frame.len() as f64
        )
    });
    Ok(Ground { heights_m, standing, warning: sparse.or(taken_off) })
}

/// A cell's points that are not ground.
#[derive(Clone, Copy)]
struct Cover {
    /// Above the ground.
    span_m: [f32; 2],
    points: u8,
    is_building: bool,
    is_water: bool,
}

impl Cover {
    const NONE: Self = Self { span_m: [f32::NAN; 2], points: 0, is_building: false, is_water: false };

    #[inline]
    fn add(&mut self, above_m: f32, class: Class) {
        self.span_m = [self.span_m[0].min(above_m), self.span_m[1].max(above_m)];
        self.points = self.points.saturating_add(1);
        self.is_building |= class == Class::Building;
        self.is_water |= class == Class::Water;
    }

    /// Leaves are scattered in height, as the top of a wall is not.
    fn is_solid(self) -> bool {
        self.is_building || (self.points >= SOLID_TOP.0 && self.span_m[1] - self.span_m[0] <= SOLID_TOP.1)
    }
}

/// Planes through the lowest points that the filter keeps.
fn rough_ground(scan: &Scan, frame: &Frame, object_m: f64) -> Result<Vec<Plane>> {
    let lowest_above = |floors_m: &[f32]| {
        let mut lowest = vec![NONE; frame.len()];
        for_each(scan, frame, |cell, point, class| {
            if class != Class::Water
                && (lowest[cell][2].is_nan() || point[2] < lowest[cell][2])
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
fn for_each(scan: &Scan, frame: &Frame, mut take: impl FnMut(usize, Offset, Class)) -> Result<()> {
    scan.for_each_point(|point, class| {
        if let Some((cell, point)) = frame.locate(point) {
            take(cell, point, class);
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
