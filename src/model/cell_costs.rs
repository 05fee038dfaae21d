//! What the model needs to know of a cell: its resistance, its speed and its limits, for one robot.

use crate::robot::{Incline, SurfaceModel};
use crate::terrain::{Node, PLAIN, Trust};
use crate::{LayerKind, Result, Robot, Terrain};

/// The one source of a cell's costs. The step rule asks [`CellCosts::at`], and knows nothing of surfaces or layers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CellCosts {
    /// By surface id, before any layer. The vector code looks cells up in this table.
    pub by_surface: Vec<SurfaceModel>,
    /// Multiplies the resistances that a layer gives. Only a replay takes it into account.
    pub layer_rolling_factor: f64,
}

impl Default for CellCosts {
    fn default() -> Self {
        Self { by_surface: Vec::new(), layer_rolling_factor: 1.0 }
    }
}

impl CellCosts {
    /// Adds each of the terrain's surfaces that it does not have yet.
    pub fn extend(&mut self, terrain: &Terrain, robot: &Robot) -> Result<()> {
        for (id, name) in terrain.surface_names().into_iter().enumerate().skip(self.by_surface.len()) {
            let own = Self::of_surface(terrain, robot, name)?;
            self.by_surface.push(match terrain.trust(id) {
                Trust::Sure => own,
                Trust::Hopeful => SurfaceModel { incline: Incline::NONE, ..own },
                Trust::Wary => SurfaceModel { passable: false, ..own },
            });
        }
        Ok(())
    }

    /// The costs of one surface. A symbol of a typed map is plain ground to a robot whose profile does not name it.
    pub fn of_surface(terrain: &Terrain, robot: &Robot, name: &str) -> Result<SurfaceModel> {
        let is_symbol = terrain.is_symbolic() && name.chars().count() == 1 && !robot.knows(name);
        let own = robot.surface_model(if is_symbol { PLAIN } else { name })?;
        Ok(SurfaceModel { weight: terrain.weight(name), ..own })
    }

    /// A cell's surface, which alone gives its limits and the cost of a turn.
    #[inline]
    pub fn surface(&self, terrain: &Terrain, node: Node) -> &SurfaceModel {
        &self.by_surface[usize::from(terrain.surface_id(node))]
    }

    /// A cell's surface with its layers.
    #[inline]
    pub fn at(&self, terrain: &Terrain, node: Node) -> SurfaceModel {
        let surface = self.surface(terrain, node);
        if terrain.layers.is_empty() {
            return *surface;
        }
        let value = |kind| terrain.layers.at(kind, node);
        self.layered(
            surface,
            [LayerKind::SpeedFactor, LayerKind::RollingResistance, LayerKind::Penalty].map(value),
        )
    }

    /// Ground between whose rates those of every passable cell lie: each passable surface, with each end of each
    /// layer's range.
    pub fn extremes(&self, terrain: &Terrain) -> Vec<SurfaceModel> {
        let ends = |kind: LayerKind| {
            let layer = terrain.layers.get(kind).and_then(|layer| Some((layer.range?, layer.has_others)));
            match layer {
                None => vec![kind.neutral()],
                Some(([low, high], true)) if kind == LayerKind::RollingResistance => {
                    vec![low, high, kind.neutral()]
                }
                Some((range, _)) => range.to_vec(),
            }
        };
        let mut all = Vec::new();
        for speed_factor in ends(LayerKind::SpeedFactor) {
            for rolling in ends(LayerKind::RollingResistance) {
                for penalty in ends(LayerKind::Penalty) {
                    let passable = self.by_surface.iter().filter(|surface| surface.passable);
                    all.extend(
                        passable.map(|surface| self.layered(surface, [speed_factor, rolling, penalty])),
                    );
                }
            }
        }
        all
    }

    #[inline]
    fn layered(&self, surface: &SurfaceModel, [speed_factor, rolling, penalty]: [f32; 3]) -> SurfaceModel {
        let own_rolling = f64::from(rolling) * self.layer_rolling_factor;
        SurfaceModel {
            passable: surface.passable && speed_factor > 0.0,
            pace_spm: surface.pace_spm / f64::from(speed_factor),
            rolling_resistance: if rolling.is_nan() { surface.rolling_resistance } else { own_rolling },
            penalty: penalty.into(),
            ..*surface
        }
    }
}
