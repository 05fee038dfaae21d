//! Layers: a number for each cell, which changes its speed, its rolling resistance or its part in the objective.

mod planes;

use std::sync::Arc;

pub use planes::LayerKind;
pub(crate) use planes::Layers;

use crate::{Cell, Result, Terrain};
use planes::Layer;

impl Terrain {
    /// Lays a value on each ground cell; NaN leaves a cell as it is. Speed factors multiply those of earlier layers,
    /// penalties add to them, and resistances replace them. Values are kept as `f32`.
    ///
    /// ```
    /// use hillwise::{Agent, Cell, LayerKind, NavMesh, Robot, Terrain, Trip};
    ///
    /// let terrain = Terrain::from_heights(3, 1, [10.0, 10.0], &[0.0; 3])?
    ///     .with_layer(LayerKind::Penalty, |cell| if cell.col == 1 { 0.5 } else { 0.0 })?;
    /// let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).build()?;
    /// let route = Agent::new(&mesh).plan(&Trip::new(Cell::new(0, 0), Cell::new(2, 0)))?.route;
    /// assert_eq!((route.distance_m, route.penalty), (20.0, 5.0));
    /// # Ok::<(), hillwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a value is negative, a speed factor or a resistance is over 10, or a penalty is over 10¹².
    pub fn with_layer(mut self, kind: LayerKind, value: impl Fn(Cell) -> f64) -> Result<Self> {
        let mut layer = match self.layers.by_kind[kind as usize].take() {
            Some(earlier) => Layer { range: None, has_others: false, ..Arc::unwrap_or_clone(earlier) },
            None => Layer::neutral(kind, &self.grid)?,
        };
        for (cell, node) in self.grid.cells().map(|cell| (cell, self.grid.node(cell))) {
            if self.heights.is_ground(node) {
                let both = kind.combine(layer.values[node.index()], kind.checked(cell, value(cell))?);
                layer.values[node.index()] = both;
                layer.include(kind, both);
            }
        }
        (self.layers.by_kind[kind as usize], self.layers.last) = (Some(Arc::new(layer)), Some(kind));
        Ok(self)
    }

    /// A cell's value in the layers of one kind; `None` if there is no such layer, if the cell is not ground, or if it
    /// keeps its surface's resistance.
    pub fn layer(&self, kind: LayerKind, cell: Cell) -> Option<f64> {
        let layer = self.layers.get(kind).filter(|_| self.is_ground(cell))?;
        Some(layer.values[self.grid.node(cell).index()].into()).filter(|value: &f64| !value.is_nan())
    }

    /// The kinds of layer that it has, each with its least and its greatest value; after a [`Patch`](crate::Patch), of
    /// any that it has had.
    pub fn layer_ranges(&self) -> impl Iterator<Item = (LayerKind, [f64; 2])> {
        self.layers.each().filter_map(|(kind, layer)| {
            let range = match layer.range {
                range if kind == LayerKind::SpeedFactor && layer.has_others => {
                    [0.0, range.unwrap_or_default()[1]]
                }
                range => range?,
            };
            Some((kind, range.map(f64::from)))
        })
    }

    pub(crate) fn has_penalty(&self) -> bool {
        self.layers.get(LayerKind::Penalty).is_some()
    }

    /// The terrain as it would be with no penalty.
    pub(crate) fn without_penalty(mut self) -> Self {
        self.layers.by_kind[LayerKind::Penalty as usize] = None;
        let last = self.layers.each().last().map(|(kind, _)| kind);
        self.layers.last = last;
        self
    }
}
