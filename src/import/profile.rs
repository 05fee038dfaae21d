//! Robot profiles in TOML, and the bundled ones. The keys and their checks belong to `RobotBuilder`.

use std::collections::BTreeMap;
use std::path::Path;

use super::samples;
use crate::io::document::{Document, Table, Value};
use crate::io::text;
use crate::{Error, Result, Robot, RobotBuilder, Setting};

const TABLES: [&str; 4] = ["incline", "stamina", "margin", "surfaces"];

impl Robot {
    /// Reads a profile from a TOML file. With no `name`, the robot is named after the file.
    ///
    /// # Errors
    /// If the file cannot be read, or a key is unknown, missing or out of range.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        read(&text::read(path)?, Self::builder().set("name", &*stem)).map_err(|error| error.in_file(path))
    }

    /// Reads a profile from the text of a TOML file.
    ///
    /// # Errors
    /// If a key is unknown, missing or out of range.
    pub fn from_toml(text: &str) -> Result<Self> {
        read(&text::tidy(text), Self::builder())
    }

    /// One of the profiles in [`Robot::bundled_names`], in any letter case. They hold makers' figures and
    /// estimates; only the Husky has measured values, on four surfaces.
    ///
    /// ```
    /// let husky = hillwise::Robot::bundled("husky")?;
    /// assert_eq!(husky.capacity_wh(), 480.0);
    /// # Ok::<(), hillwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no profile of that name.
    pub fn bundled(name: &str) -> Result<Self> {
        let wanted = name.trim().replace([' ', '-'], "_");
        match samples::robots().find(|(known, _)| known.eq_ignore_ascii_case(&wanted)) {
            Some((_, text)) => Self::from_toml(text),
            None => Err(Error::input(format!("there is no bundled robot `{name}`"))
                .suggest(name, Self::bundled_names())),
        }
    }

    /// The names that [`Robot::bundled`] takes.
    pub fn bundled_names() -> Vec<&'static str> {
        samples::robots().map(|(name, _)| name).collect()
    }
}

fn read(text: &str, mut builder: RobotBuilder) -> Result<Robot> {
    let document = Document::parse(text)?;
    let mut sources = BTreeMap::new();
    for (key, setting, value) in flatten(&document.root())? {
        builder = builder.set(&key, setting);
        if let Some(earlier) = sources.insert(key, value) {
            return Err(earlier.error(format!("{} is given twice", earlier.key)).fix("Keep one of the two."));
        }
    }
    builder.build().map_err(|error| match error.key().and_then(|key| sources.get(key)) {
        Some(value) => value.place(error),
        None => error,
    })
}

/// Each dotted key, with its setting and the entry that gave it.
fn flatten<'a>(root: &Table<'a>) -> Result<Vec<(String, Setting, Value<'a>)>> {
    if let Some(heights) = root.get("heightmap").or_else(|| root.get("heights")) {
        return Err(heights.error("this is a terrain, not a robot profile").fix("Give the robot's file."));
    }
    let (mut settings, mut leaves) = (Vec::new(), Vec::new());
    for value in root.values() {
        if value.name == "surfaces" {
            for surface in value.table()?.values() {
                let own = surface.table()?.values();
                if own.is_empty() {
                    settings.push((format!("{}.passable", surface.key), Setting::Flag(true), surface));
                }
                leaves.extend(own);
            }
        } else if TABLES.contains(&value.name) {
            leaves.extend(value.table()?.values());
        } else if value.as_table().is_some() {
            let cause = format!("a robot profile has no table [{}]", value.name);
            return Err(value.error(cause).suggest(value.name, TABLES));
        } else {
            leaves.push(value);
        }
    }
    for leaf in leaves {
        settings.push((leaf.key.clone(), setting(&leaf)?, leaf));
    }
    Ok(settings)
}

pub(crate) fn setting(leaf: &Value) -> Result<Setting> {
    (leaf.as_number().map(Setting::from))
        .or_else(|| leaf.as_flag().map(Setting::from))
        .or_else(|| leaf.as_text().map(Setting::from))
        .ok_or_else(|| leaf.must_be("one value").fix("Give a number, text in quotes, true or false."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bundled_profiles_cover_every_common_surface() {
        for name in Robot::bundled_names() {
            let robot = Robot::bundled(name).unwrap();
            for surface in "road gravel soil grass scrub forest sand mud rock snow ice".split(' ') {
                assert!(robot.surface_model(surface).is_ok(), "{name} on {surface}");
            }
            assert!(
                !robot.surface_model("water").unwrap().passable
                    && !robot.surface_model("building").unwrap().passable
            );
        }
    }

    #[test]
    fn run_time_on_the_flat_is_the_published_typical_use() {
        for (name, published_h) in [("husky", 3.0), ("jackal", 2.0), ("spot", 1.5), ("anymal", 1.5)] {
            let robot = Robot::bundled(name).unwrap();
            let drag_n = robot.mass_kg * 9.806_65 * robot.plain.rolling_resistance;
            let power_w = robot.idle_w + drag_n / robot.plain.pace_spm / robot.drive_efficiency;
            assert!((robot.capacity_wh() / power_w / published_h - 1.0).abs() < 0.01, "{name}");
        }
    }
}
