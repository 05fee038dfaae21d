//! What a simulated robot has seen of the true ground, and the patches that tell its maps.
//!
//! A cell's slopes depend on the cells around it. So the robot is *sure* only of a smaller circle than it sees.

use fixedbitset::FixedBitSet;

use crate::terrain::{Block, GridCell, Node, Trust};
use crate::{LayerKind, NavMesh, Patch, Terrain};

const USUAL_CELLS: f64 = 10.0;

pub(super) struct Sensor {
    truth: Terrain,
    pub seen: Circle,
    sure: Circle,
    /// Whether heights can differ from cell to cell, in the truth or in the belief.
    pub has_slopes: bool,
}

/// The cells that have been within a radius of the robot.
pub(super) struct Circle {
    pub radius_m: f64,
    pub nodes: FixedBitSet,
}

/// The cells that are newly seen, and those of which the robot is newly sure.
pub(super) struct Sight([Vec<Node>; 2]);

impl Sensor {
    pub fn new(truth: &NavMesh, belief: Option<&Terrain>, asked_m: Option<f64>) -> Self {
        let (terrain, span) = (truth.terrain(), truth.moves().span());
        let [east_m, north_m] = terrain.grid.size_bounds_m()[1];
        let across_m = |[cols, rows]: [u32; 2]| {
            (f64::from(cols + span) * east_m).hypot(f64::from(rows + span) * north_m)
        };
        let ranges_m = [Some(terrain), belief].into_iter().flatten().flat_map(Terrain::height_range_m);
        let has_slopes = ranges_m.map(f64::to_bits).any(|bits| bits != terrain.height_range_m()[0].to_bits());
        let rim_m = if has_slopes { across_m(truth.rules().ground_reach()) } else { 0.0 };
        let least_m = across_m(truth.rules().radius_reach()) + rim_m;
        let radius_m = asked_m.unwrap_or(USUAL_CELLS * east_m.max(north_m)).max(least_m);
        let circle =
            |radius_m| Circle { radius_m, nodes: FixedBitSet::with_capacity(terrain.grid.plane_len()) };
        Self { truth: terrain.clone(), seen: circle(radius_m), sure: circle(radius_m - rim_m), has_slopes }
    }

    pub fn look(&mut self, here: Node) -> Sight {
        Sight([&mut self.seen, &mut self.sure].map(|circle| circle.sweep(&self.truth, here)))
    }

    /// Whether any height in sight is not what a map says.
    pub fn is_surprised(&self, Sight([seen, _]): &Sight, map: &Terrain) -> bool {
        seen.iter().any(|&node| !map.heights.agrees_at(&self.truth.heights, node))
    }

    /// What mends a map, on which cells that the robot is not sure of get the trust `unsure`.
    pub fn patch(&self, Sight([seen, sure]): &Sight, map: &Terrain, unsure: Trust) -> Patch {
        let (truth, mut patch) = (&self.truth, Patch::new());
        for &node in seen {
            let cell = truth.grid.cell(node);
            if !map.heights.agrees_at(&truth.heights, node) {
                patch = patch.height_m(cell, truth.height_m(cell).unwrap_or(f64::NAN));
            }
            for &kind in LayerKind::ALL {
                let value = truth.layers.at(kind, node);
                if value.to_bits() != map.layers.at(kind, node).to_bits() {
                    patch = patch.layer(kind, cell, value.into());
                }
            }
            if truth.standing_at(node) != map.standing_at(node) {
                patch = patch.standing(node, truth.standing_at(node));
            }
            match truth.resource_at(cell) {
                Some(resource) => patch = patch.resource(resource.clone()),
                None if map.resource_at(cell).is_some() => patch = patch.no_resource(cell),
                None => {}
            }
        }
        for &node in seen.iter().chain(sure) {
            let cell = truth.grid.cell(node);
            if let Some(surface) = truth.surface(cell) {
                patch = patch.trusted(
                    cell,
                    surface,
                    if self.sure.nodes[node.index()] { Trust::Sure } else { unsure },
                );
            }
        }
        patch
    }

    /// What makes a map hopeful wherever the robot is not sure.
    pub fn unseen_ground(&self, map: &Terrain) -> Patch {
        let unsure = map.cells().filter(|&cell| !self.sure.nodes[map.grid.node(cell).index()]);
        let surfaces = unsure.filter_map(|cell| Some((cell, map.surface(cell)?)));
        surfaces.fold(Patch::new(), |patch, (cell, surface)| patch.trusted(cell, surface, Trust::Hopeful))
    }
}

impl Circle {
    /// Adds the cells around one, and returns those that are new.
    fn sweep(&mut self, terrain: &Terrain, here: Node) -> Vec<Node> {
        let (grid, mut fresh) = (&terrain.grid, Vec::new());
        // A centre at just the radius is in sight, whatever the rounding.
        let (centre, [east_m, north_m], radius_m) =
            (grid.grid_cell(here), grid.size_of_m(here), self.radius_m * (1.0 + 1e-9));
        for row in Block::of(centre).grown([0, (radius_m / north_m) as u32], grid).rows {
            let apart_m = f64::from(row.abs_diff(centre.row)) * north_m;
            let reach = ((radius_m * radius_m - apart_m * apart_m).sqrt() / east_m) as u32;
            let cols = Block::of(centre).grown([reach, 0], grid).cols;
            let first = grid.node(GridCell::new(cols.start, row)).index();
            if !self.nodes.contains_all_in_range(first..first + cols.len()) {
                let new = (first..first + cols.len()).filter(|&node| !self.nodes.put(node));
                fresh.extend(new.map(|node| Node(node as u32)));
            }
        }
        fresh
    }
}
