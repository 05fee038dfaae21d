//! What a terrain's map coordinates mean.

mod parse;
#[cfg(feature = "gis")]
pub(crate) mod proj;

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Body;

/// The directory, the doubles and the text of a GeoTIFF's keys.
pub(crate) type Tags = (Vec<u16>, Vec<f64>, String);

/// A coordinate reference system.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Crs {
    /// Of a local frame, or of a projection.
    unit_m: f64,
    height_unit_m: Option<f64>,
    /// `None` if it is local.
    #[cfg_attr(feature = "gis", serde(with = "proj::stored"))]
    #[cfg_attr(not(feature = "gis"), serde(skip))]
    globe: Option<Arc<dyn Projection>>,
    code: Option<(u32, String)>,
    /// Whether its file gives the unit of its coordinates.
    states_unit: bool,
    counts_depths: bool,
    /// What it was read from, to be written back as it was.
    wkt: Option<String>,
    tags: Option<Arc<Tags>>,
}

/// What ties a system to a planet. Each method does the work of the one of its name in [`Crs`].
trait Projection: Any + Debug + Send + Sync {
    fn body(&self) -> Body;
    fn is_geographic(&self) -> bool;
    fn turn(&self) -> Option<f64>;
    fn units_m(&self, y: f64) -> Option<[f64; 2]>;
    fn length_m(&self, xy: [f64; 2], step: [f64; 2]) -> Option<f64>;
    fn has_degrees(&self) -> bool;
    fn lon_lat(&self, xy: [f64; 2]) -> Option<[f64; 2]>;
    fn xy(&self, lon_lat: [f64; 2]) -> Option<[f64; 2]>;
    fn convert(&self, to: &dyn Projection, xy: [f64; 2]) -> Option<[f64; 2]>;
    fn has_coordinates_of(&self, other: &dyn Projection) -> bool;
}

/// Two systems are equal if coordinates and heights mean the same in both, however each was written.
impl PartialEq for Crs {
    fn eq(&self, other: &Self) -> bool {
        let [own_m, other_m] = [self, other].map(|crs| crs.height_unit_m.unwrap_or(1.0));
        self.has_coordinates_of(other) && is_near(own_m, other_m)
    }
}

impl Crs {
    /// Flat coordinates that are tied to no place on a planet.
    pub fn local(unit_m: f64) -> Self {
        Self {
            unit_m,
            height_unit_m: None,
            globe: None,
            code: None,
            states_unit: true,
            counts_depths: false,
            wkt: None,
            tags: None,
        }
    }

    /// The system of a file that does not give the unit of its coordinates.
    pub fn with_unit_unstated(self) -> Self {
        Self { states_unit: false, ..self }
    }

    /// With a vertical system whose numbers are in this unit, and may be depths.
    pub fn with_heights(self, unit_m: Option<f64>, counts_depths: bool) -> Self {
        Self { height_unit_m: unit_m.or(self.height_unit_m), counts_depths, ..self }
    }

    pub fn with_tags(self, tags: Tags) -> Self {
        Self { tags: Some(Arc::new(tags)), ..self }
    }

    /// The GeoTIFF keys that it was read from.
    pub fn tags(&self) -> Option<&Tags> {
        self.tags.as_deref()
    }

    /// `EPSG:32611`, or `custom` if it has no code; `None` if it is local.
    pub fn name(&self) -> Option<&str> {
        self.globe.as_ref().map(|_| self.code.as_ref().map_or("custom", |(_, name)| name))
    }

    /// The system's number in the EPSG register.
    pub fn code(&self) -> Option<u32> {
        self.code.as_ref().map(|(code, _)| *code)
    }

    /// Whether its coordinates are longitudes and latitudes.
    pub fn is_geographic(&self) -> bool {
        self.globe.as_ref().is_some_and(|globe| globe.is_geographic())
    }

    /// What it is on, if that is known.
    pub fn body(&self) -> Option<Body> {
        self.globe.as_ref().map(|globe| globe.body())
    }

    /// Whether its unit is known, as opposed to taken for metres.
    pub fn states_unit(&self) -> bool {
        self.states_unit
    }

    /// Whether its vertical system counts downwards.
    pub fn counts_depths(&self) -> bool {
        self.counts_depths
    }

    /// What x gains once round the planet, if rows are lines of latitude.
    pub fn turn(&self) -> Option<f64> {
        self.globe.as_ref()?.turn()
    }

    /// The length of one unit of its coordinates, where that is the same everywhere.
    pub fn unit_m(&self) -> Option<f64> {
        self.turn().is_none().then_some(self.unit_m)
    }

    /// The true lengths of one unit east and one north, where its y coordinate is `y`; NaN if no place has it.
    pub fn units_m(&self, y: f64) -> [f64; 2] {
        match self.globe.as_ref().filter(|globe| globe.turn().is_some()) {
            Some(globe) => globe.units_m(y).unwrap_or([f64::NAN; 2]),
            None => [self.unit_m; 2],
        }
    }

    /// The true length of a small step in its coordinates at a point, if that is known.
    pub fn length_m(&self, xy: [f64; 2], step: [f64; 2]) -> Option<f64> {
        self.globe.as_ref()?.length_m(xy, step)
    }

    /// The unit of heights, if it names one.
    pub fn height_unit_m(&self) -> Option<f64> {
        self.height_unit_m
    }

    /// Whether [`Self::lon_lat`] and [`Self::xy`] work.
    pub fn has_degrees(&self) -> bool {
        self.globe.as_ref().is_some_and(|globe| globe.has_degrees())
    }

    /// Degrees east, from −180 to 180, and north, if they are known: WGS 84 on the Earth, else the body's own.
    pub fn lon_lat(&self, xy: [f64; 2]) -> Option<[f64; 2]> {
        self.globe.as_ref()?.lon_lat(xy)
    }

    /// The inverse of [`Self::lon_lat`]. To find the point on a map, pass it to [`Self::wrapped`].
    pub fn xy(&self, lon_lat: [f64; 2]) -> Option<[f64; 2]> {
        self.globe.as_ref()?.xy(lon_lat)
    }

    /// A place, moved by whole turns of longitude as near as can be to an x coordinate. A map may run from
    /// 0° to 360°, or across the antimeridian.
    pub fn wrapped(&self, [x, y]: [f64; 2], near_x: f64) -> [f64; 2] {
        [self.turn().map_or(x, |turn| wrapped(x, near_x, turn)), y]
    }

    /// The coordinates that a point has in another system, if they are known. See also [`Self::wrapped`].
    pub fn convert(&self, to: &Self, xy: [f64; 2]) -> Option<[f64; 2]> {
        if self.has_coordinates_of(to) {
            return Some(xy);
        }
        self.globe.as_ref()?.convert(to.globe.as_deref()?, xy)
    }

    fn has_coordinates_of(&self, other: &Self) -> bool {
        is_near(self.unit_m, other.unit_m)
            && match (&self.globe, &other.globe) {
                (Some(_), Some(_)) if self.code.is_some() && self.code() == other.code() => true,
                (Some(own), Some(other)) => own.has_coordinates_of(&**other),
                (own, other) => own.is_none() && other.is_none(),
            }
    }
}

/// Whether two numbers differ by no more than the digits that files drop.
pub(crate) fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(b.abs()).max(1.0)
}

/// `x`, moved by whole turns to within half a turn of `near`.
fn wrapped(x: f64, near: f64, turn: f64) -> f64 {
    let turns = (x - near) / turn;
    if turns.abs() <= 0.5 + 1e-12 { x } else { x - turn * turns.round() }
}
