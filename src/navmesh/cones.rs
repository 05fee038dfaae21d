//! Decides which turns between moves each cell allows.
//!
//! Where the ground is steeper than the side limit, the headings that keep to it form an uphill cone and the opposite,
//! downhill one. A robot may turn within a cone, and never from one to the other. So a cell needs only a bit for each
//! move, which is set if the cell has such limits and the move is outside the uphill cone.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8, u8x16, u32x8};
use nalgebra::Vector2;

use crate::base::dispatch;
use crate::base::parallel::for_each_chunk;
use crate::model::turn::side_slope;
use crate::model::{Direction, Heading, Rules};
use crate::robot::SurfaceModel;
use crate::terrain::{Ground, Node};
use crate::{Moves, Result};

const LANES: usize = 8;
/// Stands for "no limit".
const STEEPEST: f64 = 1e15;
/// A slope in `f32` is right to far less than this share.
const NEAR: f32 = 1e-5;

/// Planes of those bits for moves 0 to 7, and 8 to 15. Both are empty if every turn is allowed.
pub(super) fn barred(rules: &Rules, moves: Moves, exits: &[u8], level: Level) -> Result<[Vec<u8>; 2]> {
    let (grid, heights) = (&rules.terrain.grid, rules.heights());
    let limit = |ground: &SurfaceModel| ground.incline.tangents[2].min(ground.incline.tangents[3]);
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
        for_each_chunk(rows, grid.stride, |limits: &mut [Vec<f32>; 2], row, bits| {
            let ways = Direction::each(moves.bits() & 0xff << (8 * group));
            let ways: Vec<_> =
                ways.filter_map(|way| Some((way, Heading::Along(way).vector(grid, row as f64)?))).collect();
            let nodes = grid.row(row as u32);
            for (kind, limits) in limits.iter_mut().enumerate() {
                let limit = |ground: &SurfaceModel| ground.incline.tangents[2 + kind].min(STEEPEST) as f32;
                limits.resize(nodes.len().next_multiple_of(LANES), limit(&rules.costs.by_surface[0]));
                if let Some(surfaces) = &rules.terrain.surfaces {
                    let ids = surfaces.ids[nodes.clone()].iter();
                    limits
                        .iter_mut()
                        .zip(ids)
                        .for_each(|(own, &id)| *own = limit(&rules.costs.by_surface[usize::from(id)]));
                }
            }
            let row = Row { rules, nodes, ways: &ways, limits, exits };
            dispatch!(level, simd => row.decide(simd, bits));
        });
    }
    Ok(if planes[0].iter().all(|&bits| bits == 0) { Default::default() } else { planes })
}

/// One row of the map, for one group of moves.
struct Row<'a> {
    rules: &'a Rules,
    nodes: Range<usize>,
    /// Each with its heading.
    ways: &'a [(Direction, Vector2<f64>)],
    /// Each cell's tangents of the limits on side slope and on turning.
    limits: &'a [Vec<f32>; 2],
    /// A plane that is 0 wherever the robot cannot stand.
    exits: &'a [u8],
}

impl Row<'_> {
    /// Eight cells at a time, in `f32`. Its plain twin is [`Self::exactly`], which it calls wherever that cannot tell.
    #[inline(always)]
    fn decide<S: Simd>(&self, simd: S, bits: &mut [u8]) {
        let (grid, heights) = (&self.rules.terrain.grid, &self.rules.heights().offsets_m);
        let per_m = grid.size_of_m(Node(self.nodes.start as u32)).map(|size_m| (0.5 / size_m) as f32);
        let unit = |(way, heading): &(Direction, Vector2<f64>)| {
            (1_u32 << (way.0 % 8), heading.normalize().cast::<f32>())
        };
        let (ways, zero): (Vec<_>, _) = (self.ways.iter().map(unit).collect(), u32x8::splat(simd, 0));
        for (first, bits) in self.nodes.clone().step_by(LANES).zip(bits[..self.nodes.len()].chunks_mut(LANES))
        {
            let [west, east, north, south] = [first - 1, first + 1, first - grid.stride, first + grid.stride];
            let east = (f32x8::from_slice(simd, &heights[east..][..LANES])
                - f32x8::from_slice(simd, &heights[west..][..LANES]))
                * per_m[0];
            let north = (f32x8::from_slice(simd, &heights[north..][..LANES])
                - f32x8::from_slice(simd, &heights[south..][..LANES]))
                * per_m[1];
            let side = f32x8::from_slice(simd, &self.limits[0][first - self.nodes.start..][..LANES]);
            let turn = f32x8::from_slice(simd, &self.limits[1][first - self.nodes.start..][..LANES]);
            let slope = (east * east + north * north).sqrt();
            if (slope * (1.0 + NEAR)).simd_lt(side.min(turn)).all_true() {
                continue;
            }
            let (mut margin, mut outside) = ((slope - side).abs().min((slope - turn).abs()), zero);
            for &(bit, heading) in &ways {
                let across = (east * heading.y - north * heading.x).abs();
                let is_in_cone = slope.simd_le(turn)
                    & (east * heading.x + north * heading.y).simd_gt(0.0)
                    & across.simd_le(side);
                (margin, outside) =
                    (margin.min((across - side).abs()), outside | is_in_cone.select(zero, zero + bit));
            }
            let found = slope.simd_gt(side.min(turn)).select(outside, zero).to_array();
            bits.iter_mut().zip(found).for_each(|(bits, found)| *bits = found as u8);
            let has_exit = u8x16::from_slice(simd, &self.exits[first..][..16]).simd_gt(0).to_bitmask();
            let is_sure = margin.simd_gt(slope * NEAR).to_bitmask();
            for lane in
                Direction::each(!(is_sure & has_exit) as u16 & ((1 << bits.len()) - 1)).map(Direction::index)
            {
                let node = Node((first + lane) as u32);
                if is_sure >> lane & 1 == 0 || self.rules.obstacle(node).is_some() {
                    bits[lane] = self.exactly(node);
                }
            }
        }
    }

    fn exactly(&self, node: Node) -> u8 {
        let rules = self.rules;
        if rules.obstacle(node).is_some() {
            return 0;
        }
        let gradient = Vector2::from(rules.heights().gradient(&rules.terrain.grid, node));
        let ([_, _, side, turn], slope) = (rules.surface_model(node).incline.tangents, gradient.norm());
        let is_in_cone =
            |heading| slope <= turn && gradient.dot(&heading) > 0.0 && side_slope(gradient, heading) <= side;
        let outside =
            self.ways.iter().filter(|&&(_, heading)| slope > side.min(turn) && !is_in_cone(heading));
        outside.fold(0, |bits, (way, _)| bits | 1 << (way.0 % 8))
    }
}

/// A bit for each move to which a robot may turn from one, at a cell that has these bits.
#[inline(always)]
pub(crate) fn turns_from(barred: u16, moves: Moves, way: Direction) -> u16 {
    let uphill = !barred & moves.bits();
    let cone = |cone: u16| if cone & way.bit() == 0 { 0 } else { cone };
    way.bit() | cone(uphill) | cone(Direction::opposites(uphill))
}
