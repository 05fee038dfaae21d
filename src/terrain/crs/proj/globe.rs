//! The sums between map coordinates, degrees and lengths on the ground.

use std::f64::consts::FRAC_PI_2;
use std::fmt;

use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;
use proj4rs::errors::Error as ProjError;

use super::definition::{Definition, REGIONAL};
use crate::terrain::Body;
use crate::terrain::crs::wrapped;
use crate::{Error, Result};

/// The equatorial and the polar radius of WGS 84.
const WGS_84_M: [f64; 2] = [6_378_137.0, 6_356_752.314_245_179];
/// In these, each row of a map is a line of latitude, with one scale all along it.
const CYLINDRICAL: [&str; 5] = ["merc", "webmerc", "eqc", "cea", "mill"];

/// A system that is tied to a planet.
pub(super) struct Globe {
    pub definition: Definition,
    plain: Definition,
    /// Equatorial and polar.
    pub radii_m: [f64; 2],
    /// What x gains once round the planet, if rows are lines of latitude.
    pub turn: Option<f64>,
    unit_deg: f64,
    /// The system itself, if it can be computed; its own radians; and those of WGS 84.
    map: Option<Proj>,
    datum: Proj,
    wgs_84: Proj,
    shift: Shift,
}

/// How a datum lies to WGS 84.
#[derive(Clone, Debug, PartialEq)]
enum Shift {
    /// Within a metre or two, or it is not on the Earth.
    None,
    /// By this `datum` or `towgs84`.
    Known(String),
    /// Nothing says.
    Unstated,
    /// Only a file of corrections says, or a table of shifts by region. The text tells one such datum from another.
    Regional(String),
}

impl Globe {
    pub fn new(definition: Definition) -> Result<Self> {
        let wrong = |error: ProjError| {
            Error::input(format!("the projection is not valid: {}", error.to_string().to_lowercase()))
                .fix("Check it with `gdalsrsinfo`, or give its EPSG code.")
        };
        if matches!(definition.method(), "geocent" | "cart") {
            return Err(Error::input("the system is geocentric, so no map can be in it")
                .fix("Name the map's projection, or `EPSG:4326` for degrees."));
        }
        let unit_deg = definition.unit_deg();
        if !(unit_deg.is_normal() && unit_deg > 0.0) {
            return Err(wrong(ProjError::InvalidParameterValue("its unit is not an angle")));
        }
        let mut usable = definition.clone().without(&[REGIONAL, "nadgrids", "vunits", "vto_meter"]);
        usable = usable.with_unit_m(definition.unit_m()?);
        let is_nad_27 = usable.get("datum").is_some_and(|datum| datum.eq_ignore_ascii_case("NAD27"));
        if is_nad_27 {
            usable = usable.without(&["datum"]).with("ellps", "clrk66");
        }
        let proj = |definition: &Definition| Proj::from_proj_string(&definition.to_string());
        let datum = proj(&usable.datum()).map_err(wrong)?;
        let map = match proj(&if usable.is_geographic() { usable.datum() } else { usable.clone() }) {
            Ok(map) => Some(map).filter(|map| map.has_forward() && map.has_inverse()),
            Err(ProjError::ProjectionNotFound) => None,
            Err(error) => return Err(wrong(error)),
        };
        let (a, b) = datum.ellipse_parameters();
        let is_near = |a: f64, b: f64| (a - b).abs() < 1.5;
        let is_modern = is_near(a, WGS_84_M[0]) && is_near(b, WGS_84_M[1]);
        let by = usable.get("towgs84").or(usable.get("datum"));
        let is_nothing = |by: &str| {
            ["WGS84", "NAD83"].iter().any(|name| by.eq_ignore_ascii_case(name))
                || by.split(',').all(|part| part.parse() == Ok(0.0))
        };
        let shift = match by {
            _ if body_of(a) != Body::Earth => Shift::None,
            _ if definition.get(REGIONAL).is_some() => Shift::Regional(by.unwrap_or_default().to_owned()),
            // Maps on a sphere, such as Web Mercator, take the latitudes of WGS 84 as they are.
            _ if (is_modern || is_near(a, b)) && by.is_none_or(is_nothing) => Shift::None,
            Some(by) => Shift::Known(by.to_owned()),
            None if is_nad_27 || definition.get("nadgrids").is_some_and(|grid| grid != "@null") => {
                Shift::Regional(String::new())
            }
            None => Shift::Unstated,
        };
        let target = if matches!(shift, Shift::Known(_)) { "+datum=WGS84" } else { "+ellps=WGS84" };
        let mut globe = Self {
            plain: definition.plain(),
            definition,
            radii_m: if is_near(a, WGS_84_M[0]) && is_near(a, b) { WGS_84_M } else { [a, b] },
            turn: None,
            unit_deg,
            map,
            datum,
            wgs_84: Proj::from_proj_string(&format!("+proj=longlat {target}")).map_err(wrong)?,
            shift,
        };
        globe.turn = globe.turn();
        Ok(globe)
    }

    fn turn(&self) -> Option<f64> {
        let map = self.map.as_ref()?;
        if map.is_latlong() {
            return Some(360.0 / self.unit_deg);
        }
        CYLINDRICAL.contains(&map.projname()).then_some(())?;
        let (x, _) = transform_xy(&self.datum, map, map.longitude_of_origin() + FRAC_PI_2, 0.0).ok()?;
        Some(4.0 * (x - self.central_x()).abs())
    }

    pub fn central_x(&self) -> f64 {
        self.map.as_ref().map_or(0.0, |map| map.false_easting() / map.to_meter())
    }

    pub fn body(&self) -> Body {
        body_of(self.radii_m[0])
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.has_datum_of(other) && self.plain.is_like(&other.plain)
    }

    fn has_datum_of(&self, other: &Self) -> bool {
        let [(a, b), (other_a, other_b)] = [self, other].map(|globe| globe.datum.ellipse_parameters());
        self.shift == other.shift && (a - other_a).abs().max((b - other_b).abs()) < 1e-3
    }

    pub fn has_degrees(&self) -> bool {
        self.map.is_some() && matches!(self.shift, Shift::None | Shift::Known(_))
    }

    pub fn lon_lat(&self, xy: [f64; 2]) -> Option<[f64; 2]> {
        self.has_degrees().then_some(())?;
        let [lon, lat] =
            if self.is_in_degrees() { xy } else { self.radians(xy, &self.wgs_84)?.map(f64::to_degrees) };
        (lat.abs() <= 90.0 + 1e-9).then(|| [wrapped(lon, 0.0, 360.0), lat.clamp(-90.0, 90.0)])
    }

    /// Far from its middle, a projection's series give points that are nothing like the right ones; and a shift of
    /// datum does not quite undo itself. The way back shows the one, and mends the other.
    pub fn xy(&self, wanted @ [lon, lat]: [f64; 2]) -> Option<[f64; 2]> {
        const MOST_MISS_DEG: f64 = 1e-3;
        let first = self.roughly_xy(wanted)?;
        let [found_lon, found_lat] = self.lon_lat(first)?;
        let [east, north] = [wrapped(lon - found_lon, 0.0, 360.0), lat - found_lat];
        ((east * lat.to_radians().cos()).hypot(north) < MOST_MISS_DEG).then_some(())?;
        // At a pole, any longitude is right.
        let mended = (east.abs() < MOST_MISS_DEG).then(|| self.roughly_xy([lon + east, lat + north]));
        mended.flatten().or(Some(first))
    }

    fn roughly_xy(&self, [lon, lat]: [f64; 2]) -> Option<[f64; 2]> {
        (self.has_degrees() && lon.is_finite() && lat.abs() <= 90.0).then_some(())?;
        if self.is_in_degrees() {
            return Some([lon, lat]);
        }
        self.projected([wrapped(lon, 0.0, 360.0), lat].map(f64::to_radians), &self.wgs_84)
    }

    pub fn convert(&self, to: &Self, xy: [f64; 2]) -> Option<[f64; 2]> {
        if matches!(self.shift, Shift::Regional(_)) && self.has_datum_of(to) {
            return to.projected(self.radians(xy, &self.datum)?, &self.datum);
        }
        (self.body() == to.body()).then(|| to.roughly_xy(self.lon_lat(xy)?))?
    }

    /// Whether its coordinates are the very degrees that users give, which then stay exact.
    fn is_in_degrees(&self) -> bool {
        self.map.as_ref().is_some_and(|map| map.is_latlong() && map.from_greenwich() == 0.0)
            && crate::terrain::crs::is_near(self.unit_deg, 1.0)
            && !matches!(self.shift, Shift::Known(_))
    }

    fn radians(&self, xy: [f64; 2], to: &Proj) -> Option<[f64; 2]> {
        let map = self.map.as_ref()?;
        let [x, y] = if map.is_latlong() { xy.map(|at| (at * self.unit_deg).to_radians()) } else { xy };
        finite(transform_xy(map, to, x, y).ok()?)
    }

    fn projected(&self, [lon, lat]: [f64; 2], from: &Proj) -> Option<[f64; 2]> {
        let map = self.map.as_ref()?;
        let xy = finite(transform_xy(from, map, lon, lat).ok()?)?;
        Some(if map.is_latlong() { xy.map(|at| at.to_degrees() / self.unit_deg) } else { xy })
    }

    /// The true lengths of one unit of x and one of y.
    pub fn ground_m(&self, xy: [f64; 2]) -> Option<[f64; 2]> {
        if !self.map.as_ref()?.is_latlong() {
            return Some([self.length_m(xy, [1.0, 0.0])?, self.length_m(xy, [0.0, 1.0])?]);
        }
        let ([_, lat], [a, b]) = (self.own_radians(xy)?, self.radii_m);
        let radii_m =
            [self.across_m(lat) * lat.cos().abs(), (b / a).powi(2) * self.across_m(lat).powi(3) / (a * a)];
        Some(radii_m.map(|radius_m| radius_m * self.unit_deg.to_radians()))
    }

    /// The true length of a small step in projected coordinates.
    pub fn length_m(&self, [x, y]: [f64; 2], [east, north]: [f64; 2]) -> Option<f64> {
        let (map, [a, b]) = (self.map.as_ref()?, self.radii_m);
        self.own_radians([x, y])?;
        let in_space = |steps: f64| {
            let [lon, lat] = self.radians([x + steps * east, y + steps * north], &self.datum)?;
            let up = (b / a).powi(2) * lat.sin();
            Some(
                self.across_m(lat) * nalgebra::Vector3::new(lat.cos() * lon.cos(), lat.cos() * lon.sin(), up),
            )
        };
        // Over a millionth of the radius, a chord is as long as its arc.
        let steps = 1e-6 * a / map.to_meter() / east.hypot(north);
        Some((in_space(steps)? - in_space(-steps)?).norm() / (2.0 * steps))
    }

    fn own_radians(&self, xy: [f64; 2]) -> Option<[f64; 2]> {
        self.radians(xy, &self.datum).filter(|[_, lat]| lat.abs() <= FRAC_PI_2 + 1e-8)
    }

    /// The radius of the curve that runs east, across the meridian.
    fn across_m(&self, lat: f64) -> f64 {
        let [a, b] = self.radii_m;
        a / (1.0 - (1.0 - (b / a).powi(2)) * lat.sin().powi(2)).sqrt()
    }
}

impl fmt::Debug for Globe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.definition)
    }
}

fn finite((x, y): (f64, f64)) -> Option<[f64; 2]> {
    (x.is_finite() && y.is_finite()).then_some([x, y])
}

fn body_of(radius_m: f64) -> Body {
    match radius_m / 1000.0 {
        6300.0..6400.0 => Body::Earth,
        1730.0..1745.0 => Body::Moon,
        3370.0..3400.0 => Body::Mars,
        _ => Body::Other,
    }
}
