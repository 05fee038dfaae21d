//! One end of a query: its costs to the rings and strips of ever larger regions around it.

use std::ops::Range;

use fearless_simd::Simd;

use super::bounds::Bounds;
use super::matrix::{FAR, LANES, least_sum, padded};
use super::region::{Region, Split};
use super::tables::PartitionTables;
use super::tile::{TREE_WORDS, Tile, trace};
use super::unpack::{Port, Unpacker};
use crate::search::SearchDirection;
use crate::search::grid::kernel::Kernel;
use crate::terrain::Node;

pub(super) struct UpwardSearch<'a> {
    partition: &'a PartitionTables,
    end: Node,
    /// Forward from a start, backward from a goal.
    flow: SearchDirection,
    /// The regions around the end, the whole map first.
    strips: Vec<Strip<'a>>,
    /// The tile below them, and the best routes in it.
    tile: &'a Region,
    tree: [u32; TREE_WORDS],
    /// How many cells have been given a cost.
    pub ports: usize,
}

/// The costs between the end and the strip of a region, by routes inside the half that holds the end.
pub(super) struct Strip<'a> {
    pub region: &'a Region,
    pub split: &'a Split,
    side: usize,
    /// Padded. All but the whole vectors in `known` are [`FAR`].
    pub costs: Vec<u32>,
    pub known: Range<usize>,
    /// The costs for all of the half's ring, and bounds on its costs from this end and to the other.
    below: Vec<u32>,
    behind: Vec<u32>,
    ahead: Vec<u32>,
}

impl<'a> UpwardSearch<'a> {
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        partition: &'a PartitionTables,
        bounds: &Bounds,
        end: Node,
        flow: SearchDirection,
    ) -> Self {
        let (mesh, mut region, mut strips) = (&partition.mesh, &partition.root, Vec::new());
        while let Some(split) = &region.split {
            let side = usize::from(!split.halves[0].region.area.contains(mesh.terrain().grid.grid_cell(end)));
            let (half, costs) = (&split.halves[side].region, vec![FAR; padded(split.strip_len)]);
            let (behind, ahead) = (bounds.at(half, flow), bounds.at(half, flow.opposite()));
            strips.push(Strip {
                region,
                split,
                side,
                costs,
                known: 0..0,
                below: vec![FAR; half.ring.len()],
                behind,
                ahead,
            });
            region = half;
        }
        let kernel = Kernel::new(simd, mesh, &partition.metric, &partition.scale, flow.opposite());
        let (mut tile, mut tree) = (Tile::<1>::new(&kernel, mesh, &region.area, flow), [0; TREE_WORDS]);
        tile.spread(simd, mesh, &[end]);
        tile.write_trees(simd, &mut tree);
        if let Some(lowest) = strips.last_mut() {
            lowest.below = region.ring.iter().filter_map(|&node| tile.costs(mesh, node).next()).collect();
        }
        Self { partition, end, flow, strips, tile: region, tree, ports: 0 }
    }

    /// The depth of the smallest region that holds both ends, unless that is a tile.
    pub fn parts_from(&self, other: &Self) -> Option<usize> {
        self.strips.iter().zip(&other.strips).position(|(own, other)| own.side != other.side)
    }

    pub fn strip(&self, depth: usize) -> &Strip<'a> {
        &self.strips[depth]
    }

    /// Works out the costs of the cells that a route under the ceiling may pass. Returns whether no
    /// other cell has any.
    #[inline(always)]
    pub fn rise<S: Simd>(&mut self, simd: S, ceiling: u32) -> bool {
        let mut is_whole = true;
        for depth in (0..self.strips.len()).rev() {
            let table = self.table(&self.strips[depth]);
            let [rest @ .., strip] = &mut self.strips[..=depth] else { continue };
            let half = &strip.split.halves[strip.side];
            strip.costs.fill(FAR);
            half.in_strip.lower(&mut strip.costs, &strip.below);
            let is_known = |lanes: &[u32]| lanes.iter().fold(FAR, |least, &cost| least.min(cost)) < FAR;
            let vectors = || strip.costs.chunks_exact(LANES);
            strip.known = vectors()
                .position(is_known)
                .zip(vectors().rposition(is_known))
                .map_or(0..0, |(first, last)| first * LANES..(last + 1) * LANES);

            let Some(Strip { below: ring, behind, ahead, .. }) = rest.last_mut() else { break };
            ring.fill(FAR);
            half.in_ring.lower(ring, &strip.below);
            if !strip.known.is_empty() {
                let costs = &strip.costs[strip.known.clone()];
                for (((cost, row), behind), ahead) in
                    ring.iter_mut().zip(table.chunks_exact(strip.costs.len())).zip(&*behind).zip(&*ahead)
                {
                    if behind + ahead <= ceiling {
                        *cost = least_sum(simd, costs, &row[strip.known.clone()]).min(*cost);
                        self.ports += 1;
                    } else {
                        is_whole = false;
                    }
                }
            }
            for (cost, ahead) in ring.iter_mut().zip(&*ahead) {
                let is_dear = *cost + ahead > ceiling;
                is_whole &= !is_dear || *cost == FAR;
                *cost = if is_dear { FAR } else { *cost };
            }
        }
        is_whole
    }

    /// For each cell of a region's ring, the costs of spreading to it from the strip.
    #[inline(always)]
    fn table(&self, strip: &Strip) -> &'a [u32] {
        let tables = self.partition.tables(strip.region, strip.split);
        if self.flow == SearchDirection::Forward { tables.to_ring } else { tables.from_ring }
    }

    /// Adds the route between the end and a cell of the strip at one depth, in the order of driving.
    #[inline(always)]
    pub fn unpack<S: Simd>(&self, simd: S, depth: usize, port: usize, unpacker: &mut Unpacker<'a>) {
        let on_strip = |strip: &Strip, port| {
            strip.split.halves[strip.side].in_strip.in_half(port).expect("both halves have it")
        };
        let (mut port, mut legs) = (on_strip(&self.strips[depth], port), Vec::new());
        for (above, strip) in self.strips[depth..].iter().zip(&self.strips[depth + 1..]) {
            let cost = above.below[port];
            let direct = strip.split.halves[strip.side].in_ring.in_half(port);
            port = direct.filter(|&below| strip.below[below] == cost).unwrap_or_else(|| {
                let row = &self.table(strip)[port * strip.costs.len()..];
                let via = strip.costs.iter().zip(row).position(|(a, b)| a + b == cost).expect("one is least");
                legs.push((strip.region, Port::Strip(via), Port::Ring(port)));
                on_strip(strip, via)
            });
        }
        let mut in_tile = Vec::new();
        trace(
            &self.partition.mesh,
            &self.tile.area,
            &self.tree,
            [self.end, self.tile.ring[port]],
            &mut in_tile,
        );
        if self.flow == SearchDirection::Forward {
            unpacker.path.extend(in_tile.iter().rev());
            for (region, near, far) in legs.into_iter().rev() {
                unpacker.follow(simd, region, [near, far]);
            }
        } else {
            for (region, near, far) in legs {
                unpacker.follow(simd, region, [far, near]);
            }
            unpacker.path.extend(in_tile.into_iter().chain([self.end]).skip(1));
        }
    }
}
