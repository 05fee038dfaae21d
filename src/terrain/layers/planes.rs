//! The kinds of layer, and the planes that hold their values.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::names::named;
use crate::terrain::{Grid, Node};
use crate::{Cell, Error, Result};

/// What a layer does to a cell, on top of its surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LayerKind {
    /// Multiplies the speed. At 0, the cell is not passable.
    SpeedFactor,
    /// Replaces the rolling resistance.
    RollingResistance,
    /// Adds to the objective for each metre of length, in the objective's own unit.
    Penalty,
}

named!(LayerKind, "kind of layer", {
    SpeedFactor => "speed_factor",
    RollingResistance => "rolling_resistance",
    Penalty => "penalty",
});

/// A slower cell is given this factor, so that its time stays finite.
const LEAST_SPEED_FACTOR: f32 = 1e-12;

impl LayerKind {
    /// The value that changes nothing.
    pub(crate) fn neutral(self) -> f32 {
        match self {
            Self::SpeedFactor => 1.0,
            Self::RollingResistance => f32::NAN,
            Self::Penalty => 0.0,
        }
    }

    /// The greatest value. It is low enough that percentages and grey levels cannot pass for factors.
    fn most(self) -> f64 {
        if self == Self::Penalty { 1e12 } else { 10.0 }
    }

    /// A value as it is stored, where NaN stands for none.
    pub(crate) fn checked(self, cell: Cell, value: f64) -> Result<f32> {
        if value.is_nan() {
            Ok(self.neutral())
        } else if self == Self::SpeedFactor && (f64::MIN_POSITIVE..=self.most()).contains(&value) {
            Ok((value as f32).max(LEAST_SPEED_FACTOR))
        } else if (0.0..=self.most()).contains(&value) {
            // Adding zero turns −0 into 0.
            Ok(value as f32 + 0.0)
        } else {
            Err(Error::input(format!(
                "the {self} of cell {cell} is {value}, but must be from 0 to {}",
                self.most()
            ))
            .fix("Scale the values to that range, and give NaN where there is none."))
        }
    }

    /// What two layers do together.
    pub(super) fn combine(self, earlier: f32, later: f32) -> f32 {
        match self {
            Self::SpeedFactor if earlier == 0.0 || later == 0.0 => 0.0,
            Self::SpeedFactor => (earlier * later).clamp(LEAST_SPEED_FACTOR, 1.0 / LEAST_SPEED_FACTOR),
            Self::RollingResistance if later.is_nan() => earlier,
            Self::RollingResistance => later,
            Self::Penalty => earlier + later,
        }
    }
}

/// All of a terrain's layers of one kind, combined.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Layer {
    /// A plane.
    pub values: Vec<f32>,
    /// The least and the greatest value that the ground has had, leaving out a speed of 0.
    pub range: Option<[f32; 2]>,
    /// Whether some of that ground is left out of the range: it has a speed of 0, or no resistance of its own.
    pub has_others: bool,
}

impl Layer {
    pub(super) fn neutral(kind: LayerKind, grid: &Grid) -> Result<Self> {
        grid.check_room(size_of::<f32>() as u64)?;
        Ok(Self { values: grid.plane(kind.neutral())?, range: None, has_others: false })
    }

    /// Notes that some ground has this value.
    pub(super) fn include(&mut self, kind: LayerKind, value: f32) {
        if value.is_nan() || (kind == LayerKind::SpeedFactor && value == 0.0) {
            self.has_others = true;
        } else {
            let [low, high] = self.range.unwrap_or([value; 2]);
            self.range = Some([low.min(value), high.max(value)]);
        }
    }
}

/// A terrain's layers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Layers {
    pub(super) by_kind: [Option<Arc<Layer>>; 3],
    /// The kind of the one that was given last, which pictures draw.
    pub last: Option<LayerKind>,
}

impl Layers {
    #[inline]
    pub fn get(&self, kind: LayerKind) -> Option<&Layer> {
        self.by_kind[kind as usize].as_deref()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.last.is_none()
    }

    pub fn each(&self) -> impl Iterator<Item = (LayerKind, &Layer)> {
        LayerKind::ALL.iter().filter_map(|&kind| Some((kind, self.get(kind)?)))
    }

    #[inline]
    pub fn at(&self, kind: LayerKind, node: Node) -> f32 {
        self.get(kind).map_or(kind.neutral(), |layer| layer.values[node.index()])
    }

    /// These layers, with each plane replaced.
    pub fn map(&self, plane: impl Fn(LayerKind, &[f32]) -> Result<Vec<f32>>) -> Result<Self> {
        let mut layers = self.clone();
        for (kind, &Layer { ref values, range, has_others }) in self.each() {
            layers.by_kind[kind as usize] =
                Some(Arc::new(Layer { values: plane(kind, values)?, range, has_others }));
        }
        Ok(layers)
    }

    /// Copies now the planes that it shares.
    pub fn unshare(&mut self) {
        self.by_kind.iter_mut().flatten().for_each(|layer| _ = Arc::make_mut(layer));
    }

    /// Makes sure that there is a layer of this kind.
    pub fn open(&mut self, kind: LayerKind, grid: &Grid) -> Result<()> {
        if self.get(kind).is_none() {
            let mut layer = Layer::neutral(kind, grid)?;
            layer.include(kind, kind.neutral());
            (self.by_kind[kind as usize], self.last) = (Some(Arc::new(layer)), self.last.or(Some(kind)));
        }
        Ok(())
    }

    /// Sets a value of a layer that is open.
    pub fn set(&mut self, kind: LayerKind, node: Node, value: f32) {
        let layer = Arc::make_mut(self.by_kind[kind as usize].as_mut().expect("the layer is open"));
        layer.values[node.index()] = value;
        layer.include(kind, value);
    }

    /// Notes that a node has become ground.
    pub fn uncover(&mut self, node: Node) {
        for &kind in LayerKind::ALL {
            if let Some(value) = self.get(kind).map(|layer| layer.values[node.index()]) {
                self.set(kind, node, value);
            }
        }
    }
}
