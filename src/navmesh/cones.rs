//! Decides which turns between moves each cell allows.
//!
//! Where the ground is steeper than the side limit, the headings that keep to it form an uphill cone and the opposite,
//! downhill one. A robot may turn within a cone, and never from one to the other. So a cell needs only a bit for each
//! move, which is set if the cell has such limits and the move is outside the uphill cone.

use std::f64::consts::SQRT_2;

use nalgebra::Vector2;

use crate::base::parallel::for_each_chunk;
use crate::model::turn::side_slope;
use crate::model::{Direction, Heading, Rules};
use crate::terrain::{Ground, Node};
use crate::{Moves, Result};

/// Planes of those bits for moves 0 to 7, and 8 to 15. Both are empty if every turn is allowed.
pub(super) fn barred(rules: &Rules, moves: Moves) -> Result<[Vec<u8>; 2]> {
    let (grid, heights) = (&rules.terrain.grid, rules.heights());
    let limit =
        |ground: &crate::robot::SurfaceModel| ground.incline.tangents[2].min(ground.incline.tangents[3]);
    let lowest =
        rules.costs.by_surface.iter().filter(|it| it.passable).map(limit).fold(f64::INFINITY, f64::min);
    let [east_m, north_m] = grid.size_bounds_m()[0];
    let mut planes = [Vec::new(), Vec::new()];
    if 1.001 * SQRT_2 * heights.max_rise_m / east_m.min(north_m) <= lowest {
        return Ok(planes);
    }
    for (group, plane) in planes.iter_mut().enumerate().take(moves.groups()) {
        *plane = grid.plane(0)?;
        let rows = &mut plane[grid.row(0).start..grid.row(grid.rows - 1).end];
        for_each_chunk(rows, grid.stride, |(): &mut (), row, bits| {
            let ways = Direction::each(moves.bits() & 0xff << (8 * group));
            let ways: Vec<_> =
                ways.filter_map(|way| Some((way, Heading::Along(way).vector(grid, row as f64)?))).collect();
            for (bits, node) in bits.iter_mut().zip(grid.row(row as u32).map(|index| Node(index as u32))) {
                let gradient = Vector2::from(heights.gradient(grid, node));
                if gradient.norm_squared() < 0.999 * lowest * lowest || rules.obstacle(node).is_some() {
                    continue;
                }
                let ([_, _, side, turn], slope) =
                    (rules.surface_model(node).incline.tangents, gradient.norm());
                for &(way, heading) in ways.iter().filter(|_| slope > side.min(turn)) {
                    let is_in_cone = (slope <= turn)
                        & (gradient.dot(&heading) > 0.0)
                        & (side_slope(gradient, heading) <= side);
                    *bits |= u8::from(!is_in_cone) << (way.0 % 8);
                }
            }
        });
    }
    Ok(if planes[0].iter().all(|&bits| bits == 0) { Default::default() } else { planes })
}

/// A bit for each move to which a robot may turn from one, at a cell that has these bits.
#[inline(always)]
pub(crate) fn turns_from(barred: u16, moves: Moves, way: Direction) -> u16 {
    let uphill = !barred & moves.bits();
    let cone = |cone: u16| if cone & way.bit() == 0 { 0 } else { cone };
    way.bit() | cone(uphill) | cone(Direction::opposites(uphill))
}
