//! Applies a patch in place, in time that grows with the patch and not with the map.
//!
//! Around each cluster of changed cells it builds a small navmesh afresh, with a margin as wide as anything
//! that bears on a move, and copies the middle. So there is one way to decide a move.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::derived::Derived;
use super::{Mesh, NavMesh, NavMeshBuilder, bits};
use crate::model::{CellCosts, Direction, Rules};
use crate::robot::Battery;
use crate::terrain::{Block, Changes, GridCell};
use crate::{Moves, Patch, Resource, Result, Robot, Terrain};

/// Changed cells are clustered by squares of at least this side.
const LEAST_TILE: u32 = 32;

/// What a patch did to a navmesh.
#[derive(Debug, Default)]
pub(crate) struct Update {
    /// The blocks that hold both ends of every move that may have changed.
    pub blocks: Vec<Block>,
    pub has_resources: bool,
}

impl Update {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty() && !self.has_resources
    }
}

impl NavMesh {
    /// Changes its terrain, and decides again the moves that depend on what changed.
    ///
    /// It takes time in proportion to the patch. Clones of the navmesh and of its terrain stay as they are, so
    /// the first update after cloning also copies the map.
    ///
    /// ```
    /// use hillwise::{Cell, NavMesh, Patch, Robot, Terrain};
    ///
    /// let terrain = Terrain::from_heights(3, 1, [10.0, 10.0], &[0.0; 3])?;
    /// let mut mesh = NavMesh::builder(&terrain, &Robot::bundled("husky")?).build()?;
    /// mesh.update(&Patch::new().surface(Cell::new(1, 0), "water"))?;
    /// assert!(!mesh.is_passable(Cell::new(1, 0)));
    /// # Ok::<(), hillwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell is off the map, a value is out of range, a resource is not on ground, or the robot's profile
    /// does not name a surface. Nothing has then changed.
    pub fn update(&mut self, patch: &Patch) -> Result<()> {
        self.patch(patch).map(drop)
    }

    pub(crate) fn patch(&mut self, patch: &Patch) -> Result<Update> {
        patch
            .surface_names()
            .try_for_each(|name| CellCosts::of_surface(self.terrain(), self.robot(), name).map(drop))?;
        let mesh = Arc::make_mut(&mut self.0);
        let Changes { cells, has_resources } = mesh.rules.terrain.apply(patch)?;
        if !cells.is_empty() {
            mesh.rules.costs.extend(&mesh.rules.terrain, &mesh.rules.robot)?;
            mesh.derived = Derived::default();
        }
        let (reach, mut clusters) = (mesh.reach(), BTreeMap::new());
        let tile = reach.map(|cells| cells.saturating_mul(4).max(LEAST_TILE));
        for cell in cells {
            let cluster = clusters.entry([cell.row / tile[1], cell.col / tile[0]]).or_insert(Block::of(cell));
            *cluster = cluster.join(&Block::of(cell));
        }
        let blocks: Vec<_> = clusters.values().map(|it| it.grown(reach, &mesh.rules.terrain.grid)).collect();
        blocks.iter().try_for_each(|block| mesh.rebuild(block))?;
        Ok(Update { blocks, has_resources })
    }

    /// Copies now what it shares with clones, so that no update has to.
    pub(crate) fn unshare(&mut self) {
        let Mesh { rules, exits, entries, barred, .. } = Arc::make_mut(&mut self.0);
        Arc::make_mut(exits);
        Arc::make_mut(barred);
        Arc::make_mut(entries);
        for heights in [&mut rules.terrain.heights].into_iter().chain(&mut rules.averaged) {
            Arc::make_mut(heights);
        }
        rules.terrain.surfaces.as_mut().map(Arc::make_mut);
        rules.terrain.layers.unshare();
    }

    /// Sets the stamina with which its robot sets out, which is at most the capacity.
    pub(crate) fn set_start_wh(&mut self, start_wh: f64) {
        Arc::make_mut(&mut self.0).rules.robot.set_start_wh(start_wh);
    }

    /// A copy for a robot that differs from its own only in the battery and its mass, on which no move depends.
    #[must_use]
    pub fn with_battery_of(&self, robot: &Robot) -> Self {
        let mut mesh = Mesh::clone(&self.0);
        if robot.mass_kg.to_bits() != self.robot().mass_kg.to_bits() {
            mesh.derived = Derived::default();
        }
        mesh.rules.robot = robot.clone();
        Self(Arc::new(mesh))
    }

    /// A copy whose robot has a battery that no route can drain.
    pub(crate) fn with_endless_battery(&self) -> Self {
        let mut robot = self.robot().clone();
        robot.battery = Battery::ENDLESS;
        self.with_battery_of(&robot)
    }

    /// A copy with one more charger, on a ground cell. It shares the map.
    pub(crate) fn with_charger(&self, charger: Resource) -> Self {
        let mut mesh = self.clone();
        mesh.update(&Patch::new().resource(charger)).expect("the charger is on ground");
        mesh
    }

    /// A copy whose robot has the mass that it would have with a battery of this size.
    pub(crate) fn carrying(&self, capacity_wh: f64) -> Self {
        let mut robot = self.robot().clone();
        robot.mass_kg += (capacity_wh - robot.battery.capacity_wh) * robot.kg_per_wh;
        self.with_battery_of(&robot)
    }

    /// A copy on which every step takes so many times the energy, and turns cost nothing unless it `keeps_turns`.
    pub(crate) fn with_energy_times(&self, times: f64, keeps_turns: bool) -> Self {
        let mut mesh = Mesh { derived: Derived::default(), ..Mesh::clone(&self.0) };
        let Rules { robot, costs, .. } = &mut mesh.rules;
        robot.scale_draws(times);
        robot.regen_efficiency *= times;
        costs.by_surface.iter_mut().for_each(|ground| ground.slip_w *= times);
        if !keeps_turns {
            robot.turn_pace_spr = 0.0;
            costs.by_surface.iter_mut().for_each(|ground| ground.turn_resistance_m = 0.0);
        }
        Self(Arc::new(mesh))
    }

    /// A copy on which no penalty counts. It shares the map.
    pub(crate) fn without_penalty(&self) -> Self {
        let mut mesh = Mesh { derived: Derived::default(), ..Mesh::clone(&self.0) };
        mesh.rules.terrain = mesh.rules.terrain.without_penalty();
        Self(Arc::new(mesh))
    }

    /// Stands in for a clone that would make an update copy the map.
    pub(crate) fn placeholder() -> Self {
        static CELL: LazyLock<NavMesh> = LazyLock::new(|| {
            let terrain = Terrain::from_heights(1, 1, [1.0; 2], &[0.0]);
            terrain.and_then(|it| NavMesh::builder(&it, &Robot::unlimited()).build()).expect("it is valid")
        });
        CELL.clone()
    }
}

impl Moves {
    /// The most columns or rows that a move crosses.
    pub(crate) fn span(self) -> u32 {
        if self == Self::Sixteen { 2 } else { 1 }
    }
}

impl Mesh {
    /// How many columns and rows away a cell can bear on the moves of another.
    pub(super) fn reach(&self) -> [u32; 2] {
        let (ground, radius) = (self.rules.ground_reach(), self.rules.radius_reach());
        [0, 1].map(|axis| ground[axis] + radius[axis] + self.moves.span())
    }

    fn rebuild(&mut self, block: &Block) -> Result<()> {
        let window = block.grown(self.reach(), &self.rules.terrain.grid);
        let (terrain, robot) = (self.rules.terrain.part(&window)?, self.rules.robot.clone());
        let part = NavMeshBuilder {
            terrain,
            robot,
            moves: self.moves,
            level: self.level,
            is_large: false,
            fence: None,
        }
        .decide()?;
        let (grid, own_grid) = (self.rules.terrain.grid.clone(), &part.rules.terrain.grid);
        let pairs = || {
            let in_part =
                |GridCell { col, row }| GridCell::new(col - window.cols.start, row - window.rows.start);
            block
                .grid_cells()
                .map(move |cell| (cell, in_part(cell)))
                .map(|(cell, own)| (grid.node(cell), own_grid.node(own)))
        };

        for (plane, fresh) in
            Arc::make_mut(&mut self.exits).iter_mut().zip(&*part.exits).filter(|(plane, _)| !plane.is_empty())
        {
            pairs().for_each(|(node, own)| plane[node.index()] = fresh[own.index()]);
        }
        for (plane, fresh) in Arc::make_mut(&mut self.barred).iter_mut().zip(&*part.barred) {
            if plane.is_empty() && !fresh.is_empty() {
                *plane = vec![0; grid.plane_len()];
            }
            if !plane.is_empty() {
                pairs().for_each(|(node, own)| {
                    plane[node.index()] = fresh.get(own.index()).map_or(0, |&bits| bits)
                });
            }
        }
        let (rules, fresh) = (&mut self.rules, &part.rules);
        for (set, fresh) in [(&mut rules.ledges, &fresh.ledges), (&mut rules.crowded, &fresh.crowded)] {
            if let Some(set) = set.as_mut().map(Arc::make_mut) {
                let has = |own: usize| fresh.as_ref().is_some_and(|fresh| fresh[own]);
                pairs().for_each(|(node, own)| set.set(node.index(), has(own.index())));
            }
        }
        if let Some(heights) = rules.averaged.as_mut().map(Arc::make_mut) {
            for (node, own) in pairs() {
                heights.set(&grid, node, fresh.heights().offsets_m[own.index()]);
            }
        }
        self.keep_source_limits(block);
        if let Some(planes) = Arc::make_mut(&mut self.entries).get_mut() {
            for (node, _) in pairs() {
                let enters = |way: &Direction| {
                    bits(&self.exits, node.offset(self.offsets[way.index()])) >> way.opposite().0 & 1 == 1
                };
                let entries =
                    Direction::each(self.moves.bits()).filter(enters).map(|way| 1 << way.0).sum::<u16>();
                for (plane, byte) in
                    planes.iter_mut().zip(entries.to_le_bytes()).filter(|(it, _)| !it.is_empty())
                {
                    plane[node.index()] = byte;
                }
            }
        }
        Ok(())
    }
}
