//! Weights: what a map itself says that a metre of each surface costs, whatever the robot.

use super::Terrain;
use crate::base::check_weight;
use crate::{Error, Result};

impl Terrain {
    /// Gives a surface a weight, which may be negative; any other weighs 1. A step's
    /// [cost](crate::Objective::Cost) is its length times the mean weight of its cells.
    ///
    /// # Errors
    /// If the terrain has no such surface, or the weight is not within ±10¹².
    pub fn with_weight(mut self, surface: &str, weight: f64) -> Result<Self> {
        check_weight(surface, weight)?;
        if !self.surface_names().contains(&surface) {
            return Err(Error::input(format!(
                "`{surface}` is given a weight, but the terrain has no such surface"
            ))
            .suggest(surface, self.surface_names()));
        }
        self.weights.insert(surface.to_owned(), weight);
        Ok(self)
    }

    /// The weight of a surface.
    pub fn weight(&self, surface: &str) -> f64 {
        self.weights.get(surface).copied().unwrap_or(1.0)
    }

    /// Whether any surface was given a weight.
    pub fn is_weighted(&self) -> bool {
        !self.weights.is_empty()
    }
}
