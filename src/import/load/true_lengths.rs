//! Holds the lengths on a projected map to within 1% of those on the ground, in every direction.

use crate::terrain::{Block, Crs, Placement};
use crate::{Error, Result};

/// The share by which a length on the map may differ from that on the ground.
const MOST_ERROR: f64 = 0.01;
/// The map is measured at so many points along each side.
const POINTS: u32 = 5;

/// The size in metres of the cells of a block, in a projection whose unit is `unit_m`.
///
/// That is the projection's own size where it is true enough, and else the size on the ground. It is an error if no
/// one size is true enough, as where the projection shears cells or the map is vast.
pub(super) fn cell_size_m(crs: &Crs, unit_m: f64, placement: &Placement, block: &Block) -> Result<[f64; 2]> {
    let own_m = placement.steps().map(|step| step * unit_m);
    if crs.name().is_none() {
        return Ok(own_m);
    }
    let along = |span: &std::ops::Range<u32>| {
        let (start, len) = (f64::from(span.start), span.len() as f64);
        (0..POINTS).map(move |at| start + 0.5 + (len - 1.0) * f64::from(at) / f64::from(POINTS - 1))
    };
    let Placement { across, down, .. } = *placement;
    // At each point, the true lengths of a cell's top, its side and its diagonal.
    let measure = |at: [f64; 2]| {
        let [top, side, diagonal] = [across, down, [across[0] + down[0], across[1] + down[1]]]
            .map(|step| crs.length_m(placement.xy(at), step));
        Some([top?, side?, diagonal?])
    };
    let points = along(&block.cols).flat_map(|col| along(&block.rows).map(move |row| [col, row]));
    let cells: Vec<[f64; 3]> = points.filter_map(measure).collect();
    let take_as_is = format!(
        "To take the projection's own lengths as true, give ‹cell_size_m = [{}, {}]›.",
        own_m[0], own_m[1]
    );
    if cells.is_empty() {
        return Err(Error::input(
            "Hillwise cannot compute the map's projection here, so it cannot tell how true its lengths are",
        )
        .fix(format!(
            "Reproject the map to a local system with `gdalwarp -r bilinear -t_srs`. {take_as_is}"
        )));
    }
    let true_m = [0, 1].map(|axis| {
        let lengths_m = || cells.iter().map(|cell| cell[axis]);
        lengths_m().fold(f64::NAN, f64::min).midpoint(lengths_m().fold(f64::NAN, f64::max))
    });
    let error = |size_m: [f64; 2]| cells.iter().map(|&cell| worst_error(size_m, cell)).fold(0.0, f64::max);
    [own_m, true_m].into_iter().find(|&size_m| error(size_m) <= MOST_ERROR).ok_or_else(|| {
        Error::input(format!(
            "the map's projection stretches or shrinks lengths by up to {:.1}%, and differently by place or direction",
            100.0 * error(own_m)
        ))
        .fix(format!(
            "Reproject the map to a local system with `gdalwarp -r bilinear -t_srs`, or take a smaller ‹window›. {take_as_is}"
        ))
    })
}

/// The most by which a length is out, in any direction, if a cell with these true lengths is taken to be `taken_m`.
/// The extreme scales are the axes of Tissot's indicatrix: the roots of the eigenvalues of the metric.
fn worst_error(taken_m: [f64; 2], [top_m, side_m, diagonal_m]: [f64; 3]) -> f64 {
    let (across, down) = ((top_m / taken_m[0]).powi(2), (side_m / taken_m[1]).powi(2));
    let shear = 0.5 * (diagonal_m.powi(2) - top_m.powi(2) - side_m.powi(2)) / (taken_m[0] * taken_m[1]);
    let spread = (0.5 * (across - down)).hypot(shear);
    [-spread, spread]
        .map(|by| ((across.midpoint(down) + by).sqrt().recip() - 1.0).abs())
        .into_iter()
        .fold(0.0, f64::max)
}
