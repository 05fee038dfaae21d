//! Some rows of tiles, with their queue and the edges that wait for them: what one thread has to itself in a round.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::edge::{give_edge, take_edge};
use super::job::Job;
use super::moves::{TileMoves, price};
use super::sweep::{Marks, Stale, dearest, settle};
use super::tiling::{FAR, Row, SIDE, Side, Tile, Tiling};
use crate::base::dispatch;
use crate::model::Direction;
use crate::search::grid::halt::Halt;

#[derive(Default)]
pub(super) struct Band {
    index: usize,
    /// By a tile's number.
    slots: Vec<Slot>,
    /// The numbers of the tiles whose slots are in use.
    pub(super) touched: Vec<u32>,
    /// How many tiles have labels, and how many of those have one that is past the scale's limit.
    labelled: u32,
    dear: u32,
    /// Keys and numbers. The first is never out of date.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
    /// The edges that wait, and the places among them that are free.
    edges: Vec<Row>,
    free: Vec<u32>,
    /// The edge that is being passed on.
    edge: Vec<Row>,
    /// For the band below and for the band above.
    outgoing: [Edges; 2],
    /// The source's column and row in its tile, until that is visited.
    source: Option<[usize; 2]>,
}

/// The tile and key of each edge, and the rows of them all.
type Edges = (Vec<(Tile, u32)>, Vec<Row>);

#[derive(Clone, Copy, Default)]
struct Slot {
    /// Its labels' place in the band's memory.
    place: Option<u32>,
    /// While it is in the queue.
    key: Option<u32>,
    /// By side: one more than the first row of the edge that waits there.
    edges: [u32; 4],
    is_dear: bool,
}

impl Band {
    pub fn reset(&mut self, tiling: &Tiling, index: usize) {
        self.touched.drain(..).for_each(|number| self.slots[number as usize] = Slot::default());
        self.slots.resize(tiling.band_tiles(), Slot::default());
        (self.index, self.labelled, self.dear, self.source) = (index, 0, 0, None);
        self.queue.clear();
        self.edges.clear();
        self.free.clear();
    }

    /// Labels the source, which is in this tile.
    pub fn seed(&mut self, job: &Job, memory: &mut [Row], tile: Tile) -> Result<(), Halt> {
        let (Job { mesh, query, scale, tiling, .. }, number) = (job, job.tiling.number(tile));
        let (_, at @ [x, y]) = tiling.home(mesh.terrain().grid.grid_cell(query.source));
        self.enqueue(number, 0);
        let labels = self.labels_mut(tiling, memory, number);
        for way in Direction::each(mesh.moves().bits()) {
            let units =
                scale.departure(query.ends.as_ref().map_or(0.0, |ends| ends.departures[way.index()]))?;
            labels[y * tiling.planes + tiling.plane_of(way)][x] = units.unwrap_or(FAR);
        }
        self.source = Some(at);
        Ok(())
    }

    pub fn least_key(&self) -> Option<u32> {
        self.queue.peek().map(|&Reverse((key, _))| key)
    }

    pub fn labelled(&self) -> usize {
        self.labelled as usize
    }

    pub fn has_dear_labels(&self) -> bool {
        self.dear > 0
    }

    /// A tile's labels in the band's memory, if it has been visited.
    #[inline]
    pub fn labels<'a>(&self, tiling: &Tiling, memory: &'a [Row], number: usize) -> Option<&'a [Row]> {
        self.slots[number]
            .place
            .map(|place| &memory[place as usize * tiling.tile_rows()..][..tiling.tile_rows()])
    }

    #[inline(always)]
    fn labels_mut<'a>(&mut self, tiling: &Tiling, memory: &'a mut [Row], number: usize) -> &'a mut [Row] {
        let place = *self.slots[number].place.get_or_insert(self.labelled);
        let labels = &mut memory[place as usize * tiling.tile_rows()..][..tiling.tile_rows()];
        if place == self.labelled {
            labels.fill([FAR; SIDE]);
            self.labelled += 1;
        }
        labels
    }

    /// Visits up to so many tiles whose keys are at most `last_key`. Returns how many, and how many cells' labels fell.
    pub fn advance(
        &mut self,
        job: &Job,
        memory: &mut [Row],
        moves: &mut TileMoves,
        last_key: u32,
        most_visits: usize,
    ) -> [usize; 2] {
        let [mut visits, mut cells] = [0; 2];
        while visits < most_visits && self.least_key().is_some_and(|key| key <= last_key) {
            let Reverse((_, number)) = self.queue.pop().expect("it has a key");
            self.slots[number as usize].key = None;
            cells += dispatch!(wide job.mesh.level(), simd => visit(simd, self, job, memory, moves, number as usize));
            visits += 1;
            while self
                .queue
                .peek()
                .is_some_and(|&Reverse((key, at))| self.slots[at as usize].key != Some(key))
            {
                self.queue.pop();
            }
        }
        [visits, cells]
    }

    /// Hands over the edges that two neighbouring bands have for each other.
    pub fn exchange(tiling: &Tiling, above: &mut Self, below: &mut Self) {
        let hand_over = |(tiles, rows): &mut Edges, to: &mut Self, side| {
            for ((tile, key), edge) in tiles.drain(..).zip(rows.chunks(tiling.edge_rows())) {
                to.receive(tiling.number(tile), side, edge, key);
            }
            rows.clear();
        };
        hand_over(&mut above.outgoing[0], below, Side::North);
        hand_over(&mut below.outgoing[1], above, Side::South);
    }

    /// Keeps an edge for one side of a tile. It takes the place of an older one, whose labels are no lower.
    #[inline]
    fn receive(&mut self, number: usize, side: Side, edge: &[Row], key: u32) {
        self.enqueue(number, key);
        let waiting = &mut self.slots[number].edges[side as usize];
        if *waiting == 0 {
            *waiting = self.free.pop().unwrap_or_else(|| {
                self.edges.extend_from_slice(edge);
                (self.edges.len() - edge.len() + 1) as u32
            });
        }
        self.edges[*waiting as usize - 1..][..edge.len()].copy_from_slice(edge);
    }

    fn enqueue(&mut self, number: usize, key: u32) {
        let slot = &mut self.slots[number];
        if slot.place.is_none() && slot.key.is_none() {
            self.touched.push(number as u32);
        }
        if slot.key.is_none_or(|own| key < own) {
            slot.key = Some(key);
            self.queue.push(Reverse((key, number as u32)));
        }
    }
}

/// Takes in the edges that wait for a tile, sweeps it, and passes on its own. Returns how many cells' labels fell.
#[simd]
fn visit<S: Simd>(
    simd: S,
    band: &mut Band,
    job: &Job,
    memory: &mut [Row],
    moves: &mut TileMoves,
    number: usize,
) -> usize {
    let (tiling, tile) = (&job.tiling, job.tiling.tile(band.index, number));
    let (labels, waiting) =
        (band.labels_mut(tiling, memory, number), std::mem::take(&mut band.slots[number].edges));
    // By axis: the cells that edges across it have lowered. Those in a corner are news on the other axis too.
    let mut taken: [Marks; 2] = [[0; SIDE]; 2];
    if let Some([x, y]) = band.source.take() {
        (taken[0][y], taken[1][y]) = (1 << x, 1 << x);
    }
    for (side, first) in Side::ALL.into_iter().zip(waiting).filter(|&(_, first)| first != 0) {
        let edge = &band.edges[first as usize - 1..][..tiling.edge_rows()];
        take_edge(simd, tiling, labels, side, edge, &mut taken[side.axis()]);
        band.free.push(first);
    }
    let rows = (0..SIDE).fold(0, |rows, row| rows | u16::from(taken[0][row] | taken[1][row] != 0) << row);
    if rows == 0 {
        return 0;
    }
    price(simd, &job.pricer, tiling, tiling.corner(tile), moves);
    let fallen =
        settle(simd, tiling, labels, moves, Stale { rows, is_upward: waiting[Side::South as usize] != 0 });
    let is_dear = dearest(simd, labels) >= job.scale.limit;
    band.dear = band.dear + u32::from(is_dear)
        - u32::from(std::mem::replace(&mut band.slots[number].is_dear, is_dear));

    let mut edge = std::mem::take(&mut band.edge);
    edge.resize(tiling.edge_rows(), [0; SIDE]);
    for side in Side::ALL {
        let news: Marks = std::array::from_fn(|row| fallen[row] | taken[1 - side.axis()][row]);
        let Some(next) = tiling.beside(tile, side) else { continue };
        let Some(key) = give_edge(simd, job, labels, (tile, side), &news, &mut edge) else { continue };
        if tiling.band_of(next) == band.index {
            band.receive(tiling.number(next), side.opposite(), &edge, key);
        } else {
            let (tiles, rows) = &mut band.outgoing[usize::from(side == Side::North)];
            tiles.push((next, key));
            rows.extend_from_slice(&edge);
        }
    }
    band.edge = edge;
    fallen.iter().map(|cells| cells.count_ones() as usize).sum::<usize>().max(1)
}
