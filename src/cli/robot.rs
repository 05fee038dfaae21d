//! The flags that choose a robot and change its profile.

use std::path::{Path, PathBuf};

use clap::Args;

use super::status::Result;
use super::{console, values};
use crate::{Moves, NavMesh, Robot, Setting, Terrain};

const HEADING: &str = "Robot";

#[derive(Args)]
pub struct RobotArgs {
    #[arg(long, value_name = "ROBOT", help = robot_help(), help_heading = HEADING)]
    robot: Option<PathBuf>,

    /// Override a value of the profile, such as stamina.start_wh=120; may be repeated
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(long, value_name = "KEY=VALUE", value_parser = Override::parse, help_heading = HEADING)]
    set: Vec<Override>,

    /// Add this much to every incline limit of the profile, on every surface
    #[arg(long, value_name = "DEGREES", value_parser = values::degrees, requires = "robot", overrides_with = "extra_incline")]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    extra_incline: Option<f64>,
}

/// The flags for a profile's `[margin]`, in the commands that plan.
#[derive(Args, Default)]
#[expect(clippy::struct_field_names, reason = "they are the names of flags")]
pub struct MarginArgs {
    /// Plan with this much less on every incline limit
    #[arg(long, value_name = "DEGREES", value_parser = values::degrees, overrides_with = "slope_margin")]
    #[arg(allow_hyphen_values = true, help_heading = "Margins")]
    slope_margin: Option<f64>,

    /// Plan to keep this much charge on top of the reserve
    #[arg(long, value_name = "WH", value_parser = values::watt_hours, overrides_with = "energy_margin")]
    #[arg(allow_hyphen_values = true, help_heading = "Margins")]
    energy_margin: Option<f64>,

    /// Plan for every draw on the battery to be this much larger than expected
    #[arg(long, value_name = "PERCENT", value_parser = values::percent, overrides_with = "relative_margin")]
    #[arg(allow_hyphen_values = true, help_heading = "Margins")]
    relative_margin: Option<f64>,
}

impl MarginArgs {
    pub fn overrides(&self) -> impl Iterator<Item = Override> {
        let flags = [
            ("--slope-margin", "margin.slope_deg", self.slope_margin),
            ("--energy-margin", "margin.energy_wh", self.energy_margin),
            ("--relative-margin", "margin.energy_percent", self.relative_margin),
        ];
        flags.into_iter().filter_map(|(flag, key, value)| {
            let value = value?.to_string();
            Some(Override { flag: format!("{flag} {value}"), key: key.to_owned(), value })
        })
    }
}

#[derive(Clone)]
pub struct Override {
    /// As it was typed.
    flag: String,
    pub key: String,
    value: String,
}

impl RobotArgs {
    pub fn open(&self, margin: &MarginArgs) -> Result<Robot> {
        let overrides: Vec<_> = self.set.iter().cloned().chain(margin.overrides()).collect();
        Ok(overridden(self.unchanged()?, &overrides)?.with_extra_incline(self.extra_incline_deg()))
    }

    /// The profile as it is given.
    pub fn unchanged(&self) -> Result<Robot> {
        self.robot.as_deref().map_or_else(|| Ok(Robot::unlimited()), open_profile)
    }

    /// Makes the flags' changes to any profile.
    pub fn change(&self, robot: Robot) -> Result<Robot> {
        Ok(overridden(robot, &self.set)?.with_extra_incline(self.extra_incline_deg()))
    }

    pub fn is_given(&self) -> bool {
        self.robot.is_some()
    }

    pub fn extra_incline_deg(&self) -> f64 {
        self.extra_incline.unwrap_or(0.0)
    }

    /// The profile's file.
    pub fn file(&self) -> Option<&Path> {
        self.robot.as_deref().filter(|given| is_file(given))
    }

    /// Builds the navmesh, and prints what the user should know about it.
    pub fn mesh(&self, terrain: &Terrain, robot: &Robot, moves: Moves) -> Result<NavMesh> {
        let mesh = NavMesh::builder(terrain, robot).moves(moves).build()?;
        mesh.warnings().iter().for_each(console::warn);
        self.warn_of_surfaces(terrain);
        Ok(mesh)
    }

    /// A profile may name any surface, so a misspelt one would change nothing and pass unseen.
    pub fn warn_of_surfaces(&self, terrain: &Terrain) {
        let surfaces = terrain.surface_names();
        for set in &self.set {
            if let Some(surface) = set.surface().filter(|surface| !surfaces.contains(surface)) {
                console::warn(format_args!(
                    "{} changes nothing: the terrain has no surface `{surface}`. It has {}.",
                    set.flag,
                    surfaces.join(", ")
                ));
            }
        }
    }
}

/// A profile with these values in place of its own.
pub fn overridden(robot: Robot, overrides: &[Override]) -> Result<Robot> {
    let Some(Override { flag, .. }) = overrides.first() else { return Ok(robot) };
    if robot.is_unlimited() {
        return Err(format!("{flag} changes a profile, but none is given. Add --robot.").into());
    }
    let builder = overrides.iter().fold(robot.to_builder(), |all, set| all.set(&set.key, set.setting()));
    Ok(builder.build().map_err(|error| blame(overrides, &error))?)
}

/// Puts the flags at fault before an error: those whose keys it is about, or else all.
fn blame(overrides: &[Override], error: &crate::Error) -> String {
    let named = |set: &Override| error.keys().any(|key| key == set.key);
    let any_named = overrides.iter().any(named);
    let flags: Vec<_> =
        overrides.iter().filter(|set| named(set) || !any_named).map(|set| &*set.flag).collect();
    format!("{}: {error}", flags.join(" "))
}

impl Override {
    pub fn parse(text: &str) -> std::result::Result<Self, &'static str> {
        match text.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            Some((key, value)) if !key.is_empty() && !value.is_empty() => Ok(Self {
                flag: format!("--set {key}={value}"),
                key: key.to_owned(),
                value: value.to_owned(),
            }),
            _ => Err("it needs a key and a value. Write them as in stamina.start_wh=120."),
        }
    }

    pub fn setting(&self) -> Setting {
        match (self.value.parse::<f64>(), self.value.to_lowercase().parse::<bool>()) {
            (Ok(number), _) if self.key != "name" => number.into(),
            (_, Ok(flag)) if self.key != "name" => flag.into(),
            _ => self.value.trim_matches('"').into(),
        }
    }

    fn surface(&self) -> Option<&str> {
        Some(self.key.strip_prefix("surfaces.")?.rsplit_once('.')?.0)
    }
}

/// Whether a `--robot` names a file. A bare name that no file has is that of a bundled profile.
pub fn is_file(given: &Path) -> bool {
    given.extension().is_some() || given.components().count() > 1 || (given.exists() && !given.is_dir())
}

pub fn open_profile(given: &Path) -> Result<Robot> {
    Ok(if is_file(given) { Robot::open(given)? } else { Robot::bundled(&given.to_string_lossy())? })
}

pub fn robot_help() -> String {
    let names = Robot::bundled_names().join(", ");
    format!("A profile's TOML file, or one of {names}. With none: no limits, and 1 m/s")
}
