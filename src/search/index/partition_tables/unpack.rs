//! Turns a route between two cells of a region's tables back into moves.
//!
//! The cells of the strip that lie on a best route are those whose costs from its start and to its end add
//! up to its own. They cut it into hops that each stay in one half, and so on down to the tiles' trees.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::matrix::{find_sums, padded};
use super::region::{Region, Split};
use super::tables::PartitionTables;
use super::tile::{TREE_WORDS, trace};
use crate::terrain::Node;

/// A cell of a region, by its place in one of its lists.
#[derive(Clone, Copy)]
pub(super) enum Port {
    Ring(usize),
    Strip(usize),
}

/// A best route inside a region.
#[derive(Clone, Copy)]
struct Hop<'a> {
    region: &'a Region,
    ends: [Port; 2],
    /// Needed only where both ends are on the ring.
    cost: u32,
}

pub(super) struct Unpacker<'a> {
    partition: &'a PartitionTables,
    pub path: Vec<Node>,
    /// The hops still to be followed, the next one last.
    hops: Vec<Hop<'a>>,
    crossings: Vec<usize>,
}

impl<'a> Unpacker<'a> {
    pub fn new(partition: &'a PartitionTables, start: Node) -> Self {
        Self { partition, path: vec![start], hops: Vec::new(), crossings: Vec::new() }
    }

    /// Adds the best route inside a region between two cells, of which one at least is on its strip.
    #[inline(always)]
    pub fn follow<S: Simd>(&mut self, simd: S, region: &'a Region, ends: [Port; 2]) {
        self.hops.push(Hop { region, ends, cost: 0 });
        follow(simd, self);
    }

    /// Replaces a hop by those in the halves of its region.
    #[inline(always)]
    fn divide<S: Simd>(&mut self, simd: S, Hop { region, ends, cost }: Hop<'a>, split: &'a Split) {
        let (tables, width) = (self.partition.tables(region, split), padded(split.strip_len));
        let row = |port, of_ring: &'a [u32], of_strip: &'a [u32]| match port {
            Port::Ring(index) => &of_ring[index * width..][..width],
            Port::Strip(index) => &of_strip[index * width..][..width],
        };
        let (so_far, rest) = (
            row(ends[0], tables.from_ring, tables.from_strip),
            row(ends[1], tables.to_ring, tables.to_strip),
        );
        let cost = match ends {
            [Port::Strip(first), _] => rest[first],
            [_, Port::Strip(last)] => so_far[last],
            _ => cost,
        };
        self.crossings.clear();
        find_sums(simd, so_far, rest, cost, &mut self.crossings);
        self.crossings.sort_unstable_by_key(|&port| (rest[port], port));

        let mut push = |ends: [Port; 2], cost: u32, preferred: usize| {
            let hop_in = |side: usize| {
                let half = &split.halves[side];
                let [first, last] = ends.map(|port| match port {
                    Port::Ring(index) => half.in_ring.in_half(index),
                    Port::Strip(index) => half.in_strip.in_half(index),
                });
                Some(Hop { region: &half.region, ends: [Port::Ring(first?), Port::Ring(last?)], cost })
            };
            if cost > 0 {
                self.hops.push(
                    hop_in(preferred).or_else(|| hop_in(1 - preferred)).expect("one half holds both ends"),
                );
            }
        };
        let Some((&(mut next), earlier)) = self.crossings.split_first() else { return push(ends, cost, 0) };
        push([Port::Strip(next), ends[1]], rest[next], 0);
        // Where routes tie, not all crossings lie on one of them.
        for &port in earlier {
            let (entry, cost) = (port * width + next, rest[port] - rest[next]);
            if tables.from_strip[entry] == cost {
                push(
                    [port, next].map(Port::Strip),
                    cost,
                    (tables.second[entry / 32] >> (entry % 32) & 1) as usize,
                );
                next = port;
            }
        }
        push([ends[0], Port::Strip(next)], so_far[next], 0);
    }
}

#[simd]
fn follow<S: Simd>(simd: S, unpacker: &mut Unpacker) {
    while let Some(hop) = unpacker.hops.pop() {
        if let Some(split) = &hop.region.split {
            unpacker.divide(simd, hop, split);
            continue;
        }
        let (Hop { region, .. }, [Port::Ring(first), Port::Ring(last)]) = (hop, hop.ends) else {
            unreachable!("a tile has no strip")
        };
        let (tree, known) = (&unpacker.partition.words(region)[first * TREE_WORDS..], unpacker.path.len());
        trace(
            &unpacker.partition.mesh,
            &region.area,
            tree,
            [region.ring[first], region.ring[last]],
            &mut unpacker.path,
        );
        unpacker.path[known..].reverse();
    }
}
