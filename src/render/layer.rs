//! The colours of a terrain's layer, and its scale. Ground that is dearer is darker.

use super::colour::{Colour, DEARNESS, SPEEDS, Scale, Tint};
use super::legend::Entry;
use crate::base::units::{Unit, round};
use crate::{Cell, LayerKind, Terrain};

/// The layer that was given last.
pub(super) struct LayerPaint<'a> {
    terrain: &'a Terrain,
    kind: LayerKind,
    scale: Scale,
    is_seen: bool,
}

fn title(kind: LayerKind) -> &'static str {
    match kind {
        LayerKind::SpeedFactor => "Speed factor",
        LayerKind::RollingResistance => "Rolling resistance",
        LayerKind::Penalty => "Penalty a metre",
    }
}

impl<'a> LayerPaint<'a> {
    pub fn of(terrain: &'a Terrain) -> Option<Self> {
        let (kind, range) =
            terrain.layer_ranges().max_by_key(|&(kind, _)| Some(kind) == terrain.layers.last)?;
        let ramp = if kind == LayerKind::SpeedFactor { SPEEDS } else { DEARNESS };
        Some(Self { terrain, kind, scale: Scale { ramp, range }, is_seen: false })
    }

    /// `None` where the layer has no value.
    pub fn colour(&mut self, cell: Cell) -> Option<Colour> {
        let value = self.terrain.layer(self.kind, cell)?;
        self.is_seen = true;
        Some(if self.is_even() { DEARNESS[1] } else { self.scale.colour(value) })
    }

    fn is_even(&self) -> bool {
        self.scale.range[0] >= self.scale.range[1]
    }

    pub fn legend(&self) -> Vec<Entry> {
        let own = if self.is_even() {
            Entry::swatch(
                DEARNESS[1],
                Tint::None,
                format!("{}: {}", title(self.kind), round(self.scale.range[0])),
            )
        } else {
            Entry::bar(title(self.kind), self.scale, Unit { name: "", size: 1.0 })
        };
        let others = self.terrain.layer_ranges().filter(|&(kind, _)| kind != self.kind);
        let others = others.map(|(kind, _)| Entry::note(format!("Not drawn: the {kind} layer")));
        [own].into_iter().chain(others).filter(|_| self.is_seen).collect()
    }
}
