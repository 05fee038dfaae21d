//! A robot: its mass and drive, its limits on each surface, and its battery. It knows nothing of maps.
//!
//! A `Robot` is checked as it is built, so code that holds one trusts it.

mod battery;
mod build;
mod margin;
pub(crate) mod settings;
mod surface;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

pub(crate) use battery::Battery;
pub use margin::Margin;
pub(crate) use margin::PERCENT_KEY;
pub use settings::{RobotBuilder, Setting};
pub(crate) use surface::{Incline, SurfaceModel};

pub(crate) const JOULES_PER_WH: f64 = 3600.0;

/// A robot's profile: its mass, speed, incline limits, battery, and how it fares on each surface.
///
/// ```
/// use hillwise::Robot;
///
/// let rover = Robot::builder()
///     .set("mass_kg", 50.0)
///     .set("speed_mps", 1.0)
///     .set("rolling_resistance", 0.1)
///     .set("incline.climb_deg", 25.0)
///     .set("stamina.capacity_wh", 480.0)
///     .set("surfaces.water.passable", false)
///     .build()?;
/// let tired = rover.to_builder().set("stamina.start_wh", 120.0).build()?;
/// assert_eq!((rover.start_wh(), tired.start_wh()), (480.0, 120.0));
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Robot {
    name: String,
    pub(crate) mass_kg: f64,
    /// The gravity on maps that state none.
    pub(crate) gravity_mps2: Option<f64>,
    pub(crate) radius_m: f64,
    pub(crate) footprint_m: f64,
    pub(crate) step_m: Option<f64>,
    /// It passes under whatever a scan shows to be higher.
    pub(crate) height_m: Option<f64>,
    /// The tangent of the steeper of the profile's own climb and descent, whatever is added or kept in hand.
    pub(crate) rated_slope: f64,
    pub(crate) turn_radius_m: f64,
    /// The seconds that a turn takes for each radian.
    pub(crate) turn_pace_spr: f64,
    /// How many times as long a step takes backwards; `None` if the robot never reverses.
    pub(crate) reverse_slowness: Option<f64>,
    pub(crate) idle_w: f64,
    pub(crate) drive_efficiency: f64,
    pub(crate) regen_efficiency: f64,
    /// The share of the work that is lost besides, for each newton of driving force.
    pub(crate) force_loss_per_n: f64,
    /// The share of the work of braking that is drawn from the battery.
    pub(crate) brake_draw: f64,
    /// Infinite if there is no limit.
    pub(crate) max_drive_w: f64,
    /// The mass of a watt-hour of battery; 0 if the mass is the same with any.
    pub(crate) kg_per_wh: f64,
    pub(crate) battery: Battery,
    pub(crate) plain: SurfaceModel,
    surfaces: BTreeMap<String, SurfaceModel>,
    settings: RobotBuilder,
    /// The inclines, the reserve and every draw above include it.
    margin: Margin,
    /// This robot with no margin, if it has one.
    bare: Option<Arc<Self>>,
}

impl Robot {
    /// An empty profile. It needs `mass_kg`, `speed_mps`, `rolling_resistance`, `incline.climb_deg` and
    /// `stamina.capacity_wh`.
    pub fn builder() -> RobotBuilder {
        RobotBuilder::default()
    }

    /// A point that moves at 1 m/s on any ground and uses no energy, for plain shortest paths.
    pub fn unlimited() -> Self {
        Self {
            name: "unlimited".to_owned(),
            mass_kg: 0.0,
            gravity_mps2: None,
            radius_m: 0.0,
            footprint_m: 0.0,
            step_m: None,
            height_m: None,
            rated_slope: f64::INFINITY,
            turn_radius_m: 0.0,
            turn_pace_spr: 0.0,
            reverse_slowness: None,
            idle_w: 0.0,
            drive_efficiency: 1.0,
            regen_efficiency: 0.0,
            force_loss_per_n: 0.0,
            brake_draw: 0.0,
            max_drive_w: f64::INFINITY,
            kg_per_wh: 0.0,
            battery: Battery { capacity_wh: f64::INFINITY, start_wh: f64::INFINITY, reserve_wh: 0.0 },
            plain: SurfaceModel {
                passable: true,
                rolling_resistance: 0.0,
                turn_resistance_m: 0.0,
                pace_spm: 1.0,
                slip_w: 0.0,
                weight: 1.0,
                penalty: 0.0,
                incline: Incline::NONE,
            },
            surfaces: BTreeMap::new(),
            settings: RobotBuilder::default(),
            margin: Margin::default(),
            bare: None,
        }
    }

    /// The keys that this robot was built from, to change some. A key left at its default stays a
    /// default: a larger battery still starts full.
    pub fn to_builder(&self) -> RobotBuilder {
        self.settings.clone()
    }

    /// What its plans keep in hand.
    pub fn margin(&self) -> Margin {
        self.margin
    }

    /// This robot, planning right up to its true limits.
    pub fn without_margin(&self) -> &Self {
        self.bare.as_deref().unwrap_or(self)
    }

    /// What results call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its mass, with the battery that it has.
    pub fn mass_kg(&self) -> f64 {
        self.mass_kg
    }

    /// The battery's size; infinite for [`Robot::unlimited`].
    pub fn capacity_wh(&self) -> f64 {
        self.battery.capacity_wh
    }

    /// The stamina with which it sets out.
    pub fn start_wh(&self) -> f64 {
        self.battery.start_wh
    }

    /// The stamina below which it may never fall. Plans keep any [`Margin`] on top of it.
    pub fn reserve_wh(&self) -> f64 {
        self.without_margin().battery.reserve_wh
    }

    /// The robot's limits on climb, descent and side slope on plain ground, with no margin.
    pub fn incline_deg(&self) -> [f64; 3] {
        let [climb, descent, side, _] = self.without_margin().plain.incline.degrees;
        [climb, descent, side]
    }

    /// The width over which it rides on the mean of the ground; 0 for a point.
    pub fn footprint_m(&self) -> f64 {
        self.footprint_m
    }

    /// The radius of its tightest curve; 0 if it turns on the spot.
    pub fn turn_radius_m(&self) -> f64 {
        self.turn_radius_m
    }

    /// Refuses a robot with a turning radius, for work that is done from cell to cell. `what` names that work.
    pub(crate) fn check_turns_on_spot(&self, what: &str) -> Result<()> {
        if self.turn_radius_m == 0.0 {
            return Ok(());
        }
        Err(Error::input(format!(
            "{what} is for robots that turn on the spot, but {} has a turn_radius_m of {}",
            self.name, self.turn_radius_m
        ))
        .fix("Plan single trips or a batch, or give it ‹turn_radius_m = 0› to see what it could do at best."))
    }

    /// Whether it can be planned for on a surface of this name.
    pub fn suits(&self, surface: &str) -> bool {
        self.surface_model(surface).is_ok()
    }

    /// A copy of the robot with so many degrees added to every incline limit, on every surface, up to 90°.
    /// Less than 0, or NaN, adds nothing. [`Robot::to_builder`] still gives the profile's own limits.
    #[must_use]
    pub fn with_extra_incline(&self, extra_deg: f64) -> Self {
        let extra_deg = extra_deg.max(0.0);
        let mut robot = self.clone();
        for surface_model in robot.surfaces.values_mut().chain([&mut robot.plain]) {
            surface_model.incline =
                Incline::from_degrees(surface_model.incline.degrees.map(|deg| (deg + extra_deg).min(90.0)));
        }
        robot.bare = self.bare.as_ref().map(|bare| Arc::new(bare.with_extra_incline(extra_deg)));
        robot
    }

    /// Sets the stamina at the start, which may be below the reserve.
    pub(crate) fn set_start_wh(&mut self, start_wh: f64) {
        self.battery.start_wh = start_wh;
        if let Some(bare) = &mut self.bare {
            Arc::make_mut(bare).set_start_wh(start_wh);
        }
    }

    /// Takes on a mass, or leaves it if it is negative.
    pub(crate) fn add_payload(&mut self, payload_kg: f64) {
        self.mass_kg += payload_kg;
        if let Some(bare) = &mut self.bare {
            Arc::make_mut(bare).add_payload(payload_kg);
        }
    }

    /// Refuses to leave so much that the robot would have no mass.
    pub(crate) fn check_payload(&self, least_kg: f64) -> Result<()> {
        if self.is_unlimited() || self.mass_kg + least_kg > 1e-6 * self.mass_kg {
            return Ok(());
        }
        let cause =
            format!("the work can leave {} kg, but {} has only {} kg", -least_kg, self.name, self.mass_kg);
        Err(Error::input(cause).fix("Count what it carries at the start in its `mass_kg`."))
    }

    /// Makes every draw on the battery so many times as large. Times and regeneration stay as they are.
    pub(crate) fn scale_draws(&mut self, times: f64) {
        self.drive_efficiency /= times;
        let slips = self.surfaces.values_mut().map(|surface_model| &mut surface_model.slip_w);
        let own = [&mut self.idle_w, &mut self.force_loss_per_n, &mut self.brake_draw, &mut self.max_drive_w];
        slips.chain(own).for_each(|draw| *draw *= times);
    }

    /// Whether it is [`Robot::unlimited`].
    pub fn is_unlimited(&self) -> bool {
        self.battery.capacity_wh.is_infinite()
    }

    /// Whether the profile gives a number for this key, as opposed to leaving it at its default.
    pub(crate) fn states(&self, key: &str) -> bool {
        self.settings.number(key).is_some()
    }

    /// The profile's lowest incline limit on plain ground and these surfaces, whatever is added or kept in hand.
    pub(crate) fn gentlest_deg(&self, surfaces: &[&str]) -> f64 {
        self.settings.gentlest_deg(surfaces)
    }

    /// The surfaces that the profile names.
    pub(crate) fn surface_names(&self) -> impl Iterator<Item = &str> {
        self.surfaces.keys().map(String::as_str)
    }

    pub(crate) fn knows(&self, surface: &str) -> bool {
        self.surfaces.contains_key(surface)
    }

    /// Refuses surfaces that the profile does not name, so that a misspelt `water` cannot send a robot through
    /// a lake. The error names them all.
    pub(crate) fn check_knows<'a>(&self, surfaces: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let is_unknown = |&name: &&str| name != "plain" && !self.is_unlimited() && !self.knows(name);
        let unknown: BTreeSet<&str> = surfaces.into_iter().filter(is_unknown).collect();
        if unknown.is_empty() {
            return Ok(());
        }
        let known: Vec<&str> = self.surface_names().chain(["plain"]).collect();
        let list = |open: &str, close: &str| {
            unknown.iter().map(|name| format!("{open}{name}{close}")).collect::<Vec<_>>().join(", ")
        };
        let plural = if unknown.len() > 1 { "s" } else { "" };
        Err(Error::input(format!(
            "the terrain has the surface{plural} {}, but the profile of {} does not",
            list("`", "`"),
            self.name
        ))
        .fix(format!(
            "Add {} to the profile, or use one of its own on the map: {}.",
            list("[surfaces.", "]"),
            known.join(", ")
        )))
    }

    /// How the robot fares on a surface. It is an error if the profile does not name the surface, or the margin
    /// leaves no slope on it.
    pub(crate) fn surface_model(&self, surface: &str) -> Result<SurfaceModel> {
        self.check_knows([surface])?;
        let Some(&surface_model) = self.surfaces.get(surface) else { return Ok(self.plain) };
        self.margin.check_leaves_slope(&surface_model, format_args!("{surface} for {}", self.name))?;
        Ok(surface_model)
    }
}
