//! Makes a robot from its profile's keys: fills in the defaults, and keeps the margin.

use std::sync::Arc;

use super::margin::{ENERGY_KEY, PERCENT_KEY, SLOPE_KEY};
use super::settings::{CAPACITY_KEY, DENSITY_KEY, WEIGHED_KEY, check, surface_key};
use super::{Battery, Incline, Margin, Robot, RobotBuilder, Setting, SurfaceModel};
use crate::base::units::{SLACK_WH, round};
use crate::{Error, Result};

/// The keys that have no default, each with a typical value.
const REQUIRED: [(&str, &str); 5] = [
    ("mass_kg", "50"),
    ("speed_mps", "1.0"),
    ("rolling_resistance", "0.1"),
    ("incline.climb_deg", "25"),
    (CAPACITY_KEY, "480"),
];

impl RobotBuilder {
    /// Checks every value and fills in the defaults.
    ///
    /// # Errors
    /// If a key is unknown or missing, a value is out of range, or a margin leaves nothing.
    pub fn build(mut self) -> Result<Robot> {
        if !self.values.contains_key(DENSITY_KEY) {
            self.values.remove(WEIGHED_KEY);
        }
        for (key, value) in &self.values {
            check(key, value).map_err(|error| error.for_key(key))?;
        }
        let [mass_kg, speed_mps, rolling_resistance, climb_deg, capacity_wh] = self.required()?;
        let plain = SurfaceModel {
            passable: true,
            rolling_resistance,
            turn_resistance_m: self.number("turn_resistance_m").unwrap_or(0.0),
            pace_spm: 1.0 / speed_mps,
            slip_w: 0.0,
            weight: 1.0,
            penalty: 0.0,
            incline: Incline::from_degrees([
                climb_deg,
                self.number("incline.descent_deg").unwrap_or(climb_deg),
                self.number("incline.side_deg").unwrap_or(climb_deg),
                self.number("incline.turn_deg").unwrap_or(90.0),
            ]),
        };
        let surfaces = self.values.keys().filter_map(|key| surface_key(key));
        let kg_per_wh = self.number(DENSITY_KEY).map_or(0.0, f64::recip);
        let [slope_deg, energy_wh, energy_percent] =
            [SLOPE_KEY, ENERGY_KEY, PERCENT_KEY].map(|key| self.number(key).unwrap_or(0.0));
        let robot = Robot {
            name: match self.values.get("name") {
                Some(Setting::Text(name)) => name.clone(),
                _ => "robot".to_owned(),
            },
            mass_kg: self.mass_with_battery_kg(mass_kg, capacity_wh, kg_per_wh)?,
            kg_per_wh,
            gravity_mps2: self.number("gravity_mps2"),
            radius_m: self.number("radius_m").unwrap_or(0.0),
            footprint_m: self.number("footprint_m").unwrap_or(0.0),
            step_m: self.number("step_m"),
            height_m: self.number("height_m"),
            rated_slope: plain.incline.tangents[0].max(plain.incline.tangents[1]),
            turn_radius_m: self.number("turn_radius_m").unwrap_or(0.0),
            turn_pace_spr: self.number("turn_rate_dps").map_or(0.0, |rate| 1.0 / rate.to_radians()),
            reverse_slowness: self.number("reverse_speed_mps").map(|reverse_mps| speed_mps / reverse_mps),
            idle_w: self.number("stamina.idle_w").unwrap_or(0.0),
            drive_efficiency: self.number("stamina.drive_efficiency").unwrap_or(1.0),
            regen_efficiency: self.number("stamina.regen_efficiency").unwrap_or(0.0),
            force_loss_per_n: self.number("stamina.force_loss_per_kn").unwrap_or(0.0) / 1000.0,
            brake_draw: self.number("stamina.brake_draw").unwrap_or(0.0),
            max_drive_w: self.number("stamina.max_drive_w").unwrap_or(f64::INFINITY),
            battery: self.battery(capacity_wh)?,
            surfaces: surfaces.map(|(name, _)| (name.to_owned(), self.surface_model(name, &plain))).collect(),
            plain,
            settings: self,
            margin: Margin::default(),
            bare: None,
        };
        robot.keeping(Margin { slope_deg, energy_wh, energy_percent })
    }

    /// The values of [`REQUIRED`], or one error that names all that are missing.
    fn required(&self) -> Result<[f64; 5]> {
        let missing: Vec<_> = REQUIRED.into_iter().filter(|(key, _)| self.number(key).is_none()).collect();
        if missing.is_empty() {
            return Ok(REQUIRED.map(|(key, _)| self.number(key).unwrap_or_default()));
        }
        let line = |&(key, example): &(&str, &str)| match key.split_once('.') {
            Some((table, name)) => format!("`{name} = {example}` under [{table}]"),
            None => format!("`{key} = {example}` above the first [table]"),
        };
        let keys: Vec<_> = missing.iter().map(|&(key, _)| key).collect();
        let lines: Vec<_> = missing.iter().map(line).collect();
        let count = if lines.len() == 1 { "a line" } else { "lines" };
        Err(Error::input(format!("the profile has no {}", keys.join(", no ")))
            .fix(format!("Add {count} such as {}.", lines.join("; "))))
    }

    fn mass_with_battery_kg(&self, mass_kg: f64, capacity_wh: f64, kg_per_wh: f64) -> Result<f64> {
        let weighed_wh = self.number(WEIGHED_KEY).unwrap_or(capacity_wh);
        if weighed_wh * kg_per_wh < mass_kg {
            return Ok(mass_kg + (capacity_wh - weighed_wh) * kg_per_wh);
        }
        Err(Error::input(format!(
            "by {DENSITY_KEY}, the battery of {weighed_wh} Wh weighs {} kg, but mass_kg is only {mass_kg}",
            round(weighed_wh * kg_per_wh)
        ))
        .fix("Give the whole robot's mass, and the watt-hours in a kilogram: about 35 for lead, and 150 for lithium.")
        .for_key(DENSITY_KEY))
    }

    fn battery(&self, capacity_wh: f64) -> Result<Battery> {
        let start_wh = self.number("stamina.start_wh").unwrap_or(capacity_wh);
        let reserve_wh = self.number("stamina.reserve_wh").unwrap_or(0.0);
        let start_key = if start_wh < capacity_wh { "stamina.start_wh" } else { "stamina.capacity_wh" };
        for (low_key, low, high_key, high) in [
            ("stamina.start_wh", start_wh, "stamina.capacity_wh", capacity_wh),
            ("stamina.reserve_wh", reserve_wh, start_key, start_wh),
        ] {
            if low > high {
                return Err(Error::input(format!(
                    "{low_key} is {low}, more than {high_key}, which is {high}"
                ))
                .fix("Lower the one or raise the other.")
                .for_key(high_key)
                .for_key(low_key));
            }
        }
        Ok(Battery { capacity_wh, start_wh, reserve_wh })
    }

    fn surface_model(&self, surface: &str, plain: &SurfaceModel) -> SurfaceModel {
        let number = |key: &str| self.number(&format!("surfaces.{surface}.{key}"));
        let own = ["climb_deg", "descent_deg", "side_deg", "turn_deg"].map(|key| number(key).unwrap_or(90.0));
        SurfaceModel {
            passable: self.values.get(&format!("surfaces.{surface}.passable")) != Some(&Setting::Flag(false)),
            rolling_resistance: number("rolling_resistance").unwrap_or(plain.rolling_resistance),
            turn_resistance_m: number("turn_resistance_m").unwrap_or(plain.turn_resistance_m),
            pace_spm: plain.pace_spm / number("speed_factor").unwrap_or(1.0),
            slip_w: number("slip_w").unwrap_or(0.0),
            weight: 1.0,
            penalty: 0.0,
            // A surface can only tighten the robot's own limits.
            incline: Incline::from_degrees(own).strictest(&plain.incline),
        }
    }
}

impl Robot {
    /// Tightens the limits of a robot that has no margin yet. Surfaces are checked only once a terrain
    /// has them: a low limit on ice must not forbid a margin on a map with no ice.
    fn keeping(mut self, margin: Margin) -> Result<Self> {
        if margin.is_zero() {
            return Ok(self);
        }
        let mut settings = self.settings.clone().set(SLOPE_KEY, 0.0).set(ENERGY_KEY, 0.0);
        settings.values.remove(PERCENT_KEY);
        self.bare = Some(Arc::new(Self { settings, ..self.clone() }));
        self.margin = margin;
        self.scale_draws(margin.draw_factor());
        let passable = self.surfaces.values_mut().filter(|surface_model| surface_model.passable);
        for surface_model in passable.chain([&mut self.plain]) {
            let tighter = |deg: f64| if deg < 90.0 { deg - margin.slope_deg } else { deg };
            surface_model.incline = Incline::from_degrees(surface_model.incline.degrees.map(tighter));
        }
        margin.check_leaves_slope(&self.plain, "plain ground")?;

        // As with the reserve, a robot may start with just its margin, since it may start on a charger.
        let battery = self.battery;
        let floor_wh = battery.reserve_wh + margin.energy_wh;
        let fills_battery = margin.energy_wh > 0.0 && floor_wh > battery.capacity_wh - SLACK_WH;
        if fills_battery || floor_wh > battery.start_wh + SLACK_WH {
            return Err(Error::input(format!(
                "{ENERGY_KEY} is {}, which with the reserve of {} Wh leaves nothing of the {} Wh at the start",
                margin.energy_wh, battery.reserve_wh, battery.start_wh
            ))
            .fix("Give a smaller margin, or more charge.")
            .for_key("stamina.reserve_wh").for_key("stamina.start_wh").for_key(ENERGY_KEY));
        }
        self.battery.reserve_wh = floor_wh.min(battery.start_wh);
        Ok(self)
    }
}
