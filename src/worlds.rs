//! Seeded random worlds for property tests: oblong maps and cells, some turned, cropped, resampled or
//! with rows of different sizes.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::terrain::{Block, Cut, Grid, Heights, Node, Placement};
use crate::{Cell, LayerKind, Moves, NavMesh, NavMeshBuilder, Patch, Robot, RobotBuilder, Terrain};

/// Runs `test` with `cases` different dice; a failure prints the seed.
pub fn for_each_seed(cases: u32, test: impl Fn(&mut Dice)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&any::<u64>(), |seed| {
        test(&mut Dice(ChaCha8Rng::seed_from_u64(seed)));
        Ok(())
    });
    outcome.unwrap();
}

#[track_caller]
pub fn assert_close(got: f64, want: f64, tolerance: f64) {
    assert!((got - want).abs() <= tolerance * want.abs().max(1e-3), "{got} is not {want}");
}

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn below(&mut self, bound: u32) -> u32 {
        self.0.next_u32() % bound
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / f64::from(u32::MAX)
    }

    pub fn chance(&mut self, chance: f64) -> bool {
        self.between(0.0, 1.0) < chance
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// Hills with holes, and often surfaces and layers. Some have whole heights, which put slopes just at limits.
    pub fn terrain(&mut self, most_side: u32) -> Terrain {
        let (cols, rows) = (1 + self.below(most_side), 1 + self.below(most_side));
        let cell_size_m = self.pick(&[[1.0, 1.0], [2.0, 2.0], [2.0, 3.0], [5.0, 0.7]]);
        let (relief, base) = (self.pick(&[0.0, 0.3, 0.6, 1.5]), self.pick(&[0.0, -400.0, 3000.5]));
        let (holes, whole) = (self.pick(&[0.0, 0.05, 0.2]), self.chance(0.25));
        let waves = [(); 4].map(|()| self.between(0.1, 0.9));
        let heights: Vec<f64> = (0..cols * rows)
            .map(|index| {
                let (x, y) = (f64::from(index % cols), f64::from(index / cols));
                let height = relief
                    * ((x * waves[0] + y * waves[1]).sin()
                        + (x * waves[2] - y * waves[3]).cos()
                        + self.between(0.0, 0.4));
                if index > 0 && self.chance(holes) {
                    f64::NAN
                } else {
                    base + if whole { height.round() } else { height }
                }
            })
            .collect();
        let grid = self.grid(cols, rows, cell_size_m);
        let terrain =
            Terrain::new(grid.clone(), Heights::new(&grid, |cell| heights[grid.index(cell)]).unwrap());
        let terrain = self.layered(terrain).with_gravity_mps2(self.pick(&[9.806_65, 3.71])).unwrap();
        if self.chance(0.4) {
            return terrain;
        }
        let classes: Vec<usize> =
            heights.iter().map(|_| self.pick(&[0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 3])).collect();
        let terrain = terrain
            .with_surfaces(&["plain", "sand", "road", "water"], |cell| classes[grid.index(cell)])
            .unwrap();
        let weigh =
            |terrain: Terrain, (name, weight)| terrain.clone().with_weight(name, weight).unwrap_or(terrain);
        [("sand", 3.0), ("road", if whole { 0.0 } else { 0.5 })].into_iter().fold(terrain, weigh)
    }

    /// Often adds layers, whose numbers come from a stream of their own.
    fn layered(&self, mut terrain: Terrain) -> Terrain {
        let (mut dice, grid) = (Self(self.0.clone()), terrain.grid.clone());
        dice.0.set_stream(2);
        let chance = dice.pick(&[0.0, 0.6]);
        for &kind in LayerKind::ALL {
            let (most, is_wanted) = (dice.pick(&[0.003, 0.3, 0.3, 3.0]), dice.chance(chance));
            let odd = if kind == LayerKind::Penalty { dice.pick(&[0.0, 0.0, 0.0, 1e5]) } else { 0.0 };
            let mut value = |_| match (dice.below(25), kind) {
                (0, _) => odd,
                (1..6, _) => f64::NAN,
                (_, LayerKind::SpeedFactor) => dice.between(0.2, 1.4),
                (_, LayerKind::RollingResistance) => dice.between(0.02, 0.4),
                _ => most * dice.between(0.0, 1.0).powi(3),
            };
            let values: Vec<f64> = grid.cells().map(&mut value).collect();
            if is_wanted {
                terrain = terrain.with_layer(kind, |cell| values[grid.index(cell)]).unwrap();
            }
        }
        terrain
    }

    /// A random grid, whose numbers come from a stream of their own.
    fn grid(&mut self, cols: u32, rows: u32, cell_size_m: [f64; 2]) -> Grid {
        let mut dice = Self(self.0.clone());
        dice.0.set_stream(1);
        let ([west, north], factor) = (dice.pick(&[[0, 0], [7, 3]]), dice.pick(&[1, 1, 2, 3]));
        let block = Block { cols: west..west + cols * factor, rows: north..north + rows * factor };
        let cut = Cut { source: [block.cols.end + west, block.rows.end], block, factor };
        let ((sine, cosine), [across, down]) =
            (dice.pick(&[0.0_f64, 0.0, 0.6]).sin_cos(), cell_size_m.map(|size_m| size_m / f64::from(factor)));
        let placement = Placement {
            anchor_at: [0.0; 2],
            anchor_xy: [500.0, -70.0],
            across: [across * cosine, across * sine],
            down: [down * sine, -down * cosine],
        };
        let grid = Grid::placed(cut, placement, cell_size_m).unwrap();
        match dice.pick(&[0.0, 0.0, 0.0, 0.0, 1e-5, 1e-3, 0.03]) {
            0.0 => grid,
            growth => grid.with_row_sizes(|row| {
                [cell_size_m[0] * (1.0 + growth * row), cell_size_m[1] / (1.0 + 0.1 * growth * row)]
            }),
        }
    }

    /// A robot whose battery never runs out.
    pub fn robot(&mut self) -> RobotBuilder {
        let mut robot = Robot::builder();
        for (key, values) in [
            ("stamina.max_drive_w", [25.0, 150.0]),
            ("stamina.force_loss_per_kn", [1.0, 30.0]),
            ("stamina.brake_draw", [0.1, 1.5]),
            ("surfaces.sand.slip_w", [10.0, 80.0]),
        ] {
            if self.chance(0.2) {
                robot = robot.set(key, self.pick(&values));
            }
        }
        robot
            .set("mass_kg", self.pick(&[17.0, 50.0]))
            .set("speed_mps", self.pick(&[0.5, 2.0]))
            .set("radius_m", self.pick(&[0.0, 0.0, 0.0, 0.0, 0.5, 1.3]))
            .set("rolling_resistance", self.pick(&[0.0, 0.05, 0.1, 0.2]))
            .set("incline.climb_deg", self.pick(&[14.0, 25.0, 45.0, 90.0]))
            .set("incline.descent_deg", self.pick(&[18.0, 30.0, 45.0]))
            .set("incline.side_deg", self.pick(&[20.0, 45.0, 90.0]))
            .set("stamina.capacity_wh", 1e6)
            .set("stamina.idle_w", self.pick(&[0.0, 10.0, 40.0]))
            .set("stamina.drive_efficiency", self.pick(&[0.6, 1.0]))
            .set("stamina.regen_efficiency", self.pick(&[0.0, 0.0, 0.5, 0.9]))
            .set("surfaces.sand.rolling_resistance", 0.35)
            .set("surfaces.sand.speed_factor", 0.6)
            .set("surfaces.sand.climb_deg", 12.0)
            .set("surfaces.road.rolling_resistance", 0.015)
            .set("surfaces.road.speed_factor", 1.5)
            .set("surfaces.road.side_deg", 33.0)
            .set("surfaces.water.passable", false)
    }

    /// As [`Self::robot`], but its turns often cost something, and may have limits of their own.
    pub fn turning_robot(&mut self) -> RobotBuilder {
        let mut robot = self.robot().set("turn_resistance_m", self.pick(&[0.0, 0.0, 0.02, 0.3]));
        for (key, values) in [
            ("turn_rate_dps", [30.0, 400.0]),
            ("incline.turn_deg", [12.0, 25.0]),
            ("surfaces.sand.turn_resistance_m", [0.0, 1.5]),
            ("surfaces.road.turn_deg", [10.0, 20.0]),
        ] {
            if self.chance(0.3) {
                robot = robot.set(key, self.pick(&values));
            }
        }
        robot
    }

    /// Often none, and often along a row or a column.
    pub fn heading_deg(&mut self) -> Option<f64> {
        let any = self.between(-360.0, 360.0);
        self.pick(&[None, None, None, Some(0.0), Some(270.0), Some(any)])
    }

    pub fn turning_mesh(&mut self, most_side: u32) -> NavMeshBuilder {
        NavMesh::builder(&self.terrain(most_side), &self.turning_robot().build().unwrap())
            .moves(self.pick(Moves::ALL))
            .large(self.is_large())
    }

    /// Whether a navmesh is to be searched by tiles. It leaves the other dice as they fall.
    fn is_large(&self) -> bool {
        self.0.clone().next_u32() >> 7 & 1 == 1
    }

    /// A navmesh whose graph of cells is all that there is to it.
    pub fn freely_turning_mesh(&mut self, most_side: u32) -> NavMesh {
        std::iter::repeat_with(|| self.mesh(most_side).build().unwrap())
            .find(|mesh| !mesh.needs_headings())
            .unwrap()
    }

    pub fn mesh(&mut self, most_side: u32) -> NavMeshBuilder {
        NavMesh::builder(&self.terrain(most_side), &self.robot().build().unwrap())
            .moves(self.pick(Moves::ALL))
            .large(self.is_large())
    }

    /// A random navmesh, often for a robot that is larger than a cell.
    pub fn fine_mesh(&mut self, most_side: u32) -> NavMeshBuilder {
        let mut robot = self.robot().set("footprint_m", self.pick(&[0.0, 0.0, 1.5, 2.6, 4.0]));
        if self.chance(0.5) {
            robot = robot.set("step_m", self.pick(&[0.3, 0.8]));
        }
        NavMesh::builder(&self.terrain(most_side), &robot.build().unwrap())
            .moves(self.pick(Moves::ALL))
            .large(self.is_large())
    }

    /// A few changes of every kind around a cell. It leaves that cell's own ground.
    pub fn patch(&mut self, terrain: &Terrain, middle: Cell, reach: u32) -> Patch {
        let grid = &terrain.grid;
        let near: Vec<Cell> = Block::of(grid.grid_cell(middle))
            .grown([reach; 2], grid)
            .grid_cells()
            .map(|it| grid.cell(it))
            .collect();
        let (level_m, mut patch) =
            (terrain.height_m(middle).unwrap_or(terrain.height_range_m()[0]), Patch::new());
        for _ in 0..=self.below(6) {
            let cell = self.pick(&near);
            patch = match self.below(8) {
                0 | 1 if cell != middle => patch.obstacle(cell),
                2 | 3 => patch.surface(cell, self.pick(&["plain", "sand", "road", "road", "water"])),
                4 => {
                    patch.layer(self.pick(LayerKind::ALL), cell, self.pick(&[0.0, 0.03, 0.5, 2.0, f64::NAN]))
                }
                _ => {
                    patch.height_m(cell, terrain.height_m(cell).unwrap_or(level_m) + self.between(-0.5, 0.5))
                }
            };
        }
        patch
    }

    /// A ground cell.
    pub fn cell(&mut self, terrain: &Terrain) -> Cell {
        let cells: Vec<Cell> =
            terrain.grid.cells().filter(|&cell| terrain.height_m(cell).is_some()).collect();
        self.pick(&cells)
    }

    pub fn node(&mut self, terrain: &Terrain) -> Node {
        terrain.grid.node(self.cell(terrain))
    }
}
