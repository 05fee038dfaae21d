//! The robots on offer.

use std::path::Path;

use crate::embed::shell;
use crate::{Result, Robot};

/// The id of the robot that has no limits.
pub(super) const NONE: &str = "none";

pub(crate) struct Profile {
    pub id: String,
    /// The robot's own name, and its file if another has that name too.
    pub name: String,
    pub robot: Robot,
    /// Whether the user named it.
    pub is_given: bool,
    /// The value of `--robot` that names it, as a word for a shell.
    pub typed: Option<String>,
}

impl Profile {
    /// The given robots, each with its file unless it is bundled; then the other bundled ones; then [`NONE`].
    pub fn all(given: Vec<(Robot, Option<&Path>)>) -> Result<Vec<Self>> {
        let bundled = Robot::bundled_names()
            .into_iter()
            .map(|name| Ok(Self::new(name.to_owned(), Robot::bundled(name)?, Some(name.to_owned()))));
        let mut rest = bundled.collect::<Result<Vec<_>>>()?;
        rest.push(Self::new(NONE.to_owned(), Robot::unlimited(), None));
        let mut first: Vec<Self> = Vec::new();
        for (robot, file) in given {
            if let Some(file) = file {
                let stem = file.file_stem().unwrap_or_default().to_string_lossy();
                let (mut id, mut count) = (stem.to_string(), 1);
                while first.iter().chain(&rest).any(|other| other.id == id) {
                    count += 1;
                    id = format!("{stem}-{count}");
                }
                first.push(Self { is_given: true, ..Self::new(id, robot, Some(shell::path(file))) });
            } else if let Some(index) = rest.iter().position(|other| other.robot == robot) {
                first.push(Self { is_given: true, ..rest.remove(index) });
            }
        }
        first.append(&mut rest);
        let names: Vec<_> = first.iter().map(|profile| profile.name.clone()).collect();
        for Self { name, typed, .. } in &mut first {
            let is_shared = names.iter().filter(|other| *other == name).count() > 1;
            if let Some(file) = typed.as_ref().filter(|typed| is_shared && *typed != name) {
                *name = format!("{name} ({file})");
            }
        }
        Ok(first)
    }

    fn new(id: String, robot: Robot, typed: Option<String>) -> Self {
        Self { id, name: robot.name().to_owned(), robot, is_given: false, typed }
    }
}
