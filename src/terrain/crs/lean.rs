//! What a terrain's map coordinates mean, in a build that knows no projections.

use super::Body;
use crate::{Error, Result};

/// A coordinate reference system.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Crs {
    unit_m: f64,
}

#[expect(clippy::unused_self, reason = "a local frame is nowhere in particular")]
impl Crs {
    /// Flat coordinates that are tied to no place on a planet.
    pub fn local(unit_m: f64) -> Self {
        Self { unit_m }
    }

    /// Reads what a user typed, or what a `.prj` file holds.
    pub fn parse(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("local") {
            return Ok(Self::local(1.0));
        }
        Err(Error::input("this build of Hillwise knows no projections").fix("Turn on its `gis` feature."))
    }

    /// `EPSG:32611`, or `custom` if it has no code; `None` if it is local.
    pub fn name(&self) -> Option<&str> {
        None
    }

    /// The length of one unit of its coordinates, where that is the same everywhere.
    pub fn unit_m(&self) -> Option<f64> {
        Some(self.unit_m).filter(|unit_m| *unit_m > 0.0)
    }

    /// The true lengths of one unit east and one north, where its y coordinate is `y`.
    pub fn units_m(&self, _y: f64) -> [f64; 2] {
        [self.unit_m; 2]
    }

    /// The unit of heights, if it names one.
    pub fn height_unit_m(&self) -> Option<f64> {
        None
    }

    /// Whether [`Self::lon_lat`] and [`Self::xy`] work.
    pub fn has_degrees(&self) -> bool {
        false
    }

    /// WGS 84 degrees east and north, if they are known.
    pub fn lon_lat(&self, _xy: [f64; 2]) -> Option<[f64; 2]> {
        None
    }

    /// The inverse of [`Self::lon_lat`].
    pub fn xy(&self, _lon_lat: [f64; 2]) -> Option<[f64; 2]> {
        None
    }

    /// The same place, by whole turns of longitude as near as can be to an x coordinate.
    pub fn wrapped(&self, xy: [f64; 2], _near_x: f64) -> [f64; 2] {
        xy
    }

    /// The coordinates that a point has in another system, if they are known.
    pub fn convert(&self, to: &Self, xy: [f64; 2]) -> Option<[f64; 2]> {
        (self == to).then_some(xy)
    }

    /// The true length of a small step in its coordinates at a point, if that is known.
    pub fn length_m(&self, _xy: [f64; 2], _step: [f64; 2]) -> Option<f64> {
        None
    }

    /// What it is on, if that is known.
    pub fn body(&self) -> Option<Body> {
        None
    }

    /// Whether its unit is known, as opposed to taken for metres.
    pub fn states_unit(&self) -> bool {
        true
    }

    /// Whether its vertical system counts downwards.
    pub fn counts_depths(&self) -> bool {
        false
    }

    /// What x gains once round the planet, if rows are lines of latitude.
    pub fn turn(&self) -> Option<f64> {
        None
    }
}
