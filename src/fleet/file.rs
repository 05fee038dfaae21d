//! A fleet's robots, from a scenario in TOML or from one of the Moving AI benchmarks.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::fleet::{Fleet, MOST_ROBOTS};
use crate::import::{profile, scenarios};
use crate::io::document::{Document, Table, Value};
use crate::io::{file, text};
use crate::{Error, ErrorKind, Result, Robot, Terrain};

const ROBOT_KEYS: &[&str] =
    &["name", "profile", "robot", "start", "from", "goal", "to", "set", "from_heading_deg", "to_heading_deg"];

impl Fleet {
    /// Reads a scenario in TOML. A robot that names no profile has `default`. An error of [`Fleet::plan`] about
    /// one robot then names its line.
    ///
    /// # Errors
    /// If the file or a profile cannot be read, or a key is unknown, missing or out of range.
    pub fn open(terrain: &Terrain, path: impl AsRef<Path>, default: &Robot) -> Result<Self> {
        let path = path.as_ref();
        read(terrain, path, default).map_err(|error| error.in_file(path))
    }

    /// Reads the first `agents` lines of a Moving AI `.scen` file, as robots with one profile.
    ///
    /// # Errors
    /// If the file cannot be read, has a line that is no scenario or too few lines, or is for a map of another size.
    pub fn open_moving_ai(
        terrain: &Terrain,
        path: impl AsRef<Path>,
        agents: usize,
        profile: &Robot,
    ) -> Result<Self> {
        let path = path.as_ref();
        read_moving_ai(terrain, path, agents, profile).map_err(|error| error.in_file(path))
    }
}

fn read_moving_ai(terrain: &Terrain, path: &Path, agents: usize, profile: &Robot) -> Result<Fleet> {
    let text = text::read_lossy(file::open_text(path)?, path)?;
    if text.contains("[[robots]]") {
        return Err(Error::input("this is a scenario in TOML").fix("Give it as ‹scenario›."));
    }
    let (all, mut fleet) = (scenarios::read(&text)?, Fleet::new(terrain));
    all.iter().take(agents).try_for_each(|scenario| scenario.check_size(terrain))?;
    let taken = all.get(..agents).ok_or_else(|| {
        Error::input(format!("{agents} agents are asked for, but the file has only {}", all.len()))
            .fix(format!("Ask for at most {}.", all.len()))
    })?;
    for (index, scenario) in taken.iter().enumerate() {
        fleet = fleet.robot(plain_name(index), profile, scenario.ends[0], scenario.ends[1]);
        fleet.origin.lines.push(scenario.line);
    }
    fleet.origin.files.push(path.to_owned());
    fleet.origin.warning = all[0].warning(path, terrain);
    Ok(fleet)
}

fn read(terrain: &Terrain, path: &Path, default: &Robot) -> Result<Fleet> {
    let text = text::read(path)?;
    if text.trim_start().starts_with("version 1") {
        return Err(Error::input("this is a Moving AI scenario").fix("Give it as ‹scen›, with ‹agents›."));
    }
    let document = Document::parse(&text)?;
    document.root().allow_only(&["robots"], &[])?;
    let none =
        || Error::input("the file has no robots").fix("Add a [[robots]] table, with a start and a goal.");
    let list = document.root().get("robots").ok_or_else(none)?;
    let (tables, mut fleet) = (list.tables()?, Fleet::new(terrain));
    if tables.is_empty() {
        return Err(list.place(none()));
    } else if tables.len() > MOST_ROBOTS {
        let cause = format!("the file has {} robots, past the limit of {MOST_ROBOTS}", tables.len());
        return Err(Error::new(ErrorKind::TooLarge, cause).fix("Give fewer."));
    }
    let mut profiles = Profiles {
        folder: path.parent().unwrap_or(Path::new("")),
        known: BTreeMap::new(),
        files: vec![path.to_owned()],
    };
    for (index, table) in tables.iter().enumerate() {
        table.allow_only(ROBOT_KEYS, &["format"])?;
        let name = table.get("name").map_or_else(|| Ok(plain_name(index)), |name| name_of(&name))?;
        let mut robot = match either(table, ["profile", "robot"])? {
            Some(given) => profiles.get(&given)?,
            None => default.clone(),
        };
        if let Some(set) = table.get("set") {
            robot = overridden(&robot, &set)?;
        }
        let [start, goal] = [["start", "from"], ["goal", "to"]].map(|names| {
            either(table, names)?.map_or_else(|| table.require(names[0], "\"120,85\""), Ok)?.position()
        });
        let [from, to] = ["from_heading_deg", "to_heading_deg"]
            .map(|key| table.get(key).map(|it| it.number()).transpose());
        fleet = fleet.robot(name, &robot, start?, goal?).headings_deg(from?, to?);
    }
    (fleet.origin.files, fleet.origin.lines) = (profiles.files, list.item_lines());
    Ok(fleet)
}

fn plain_name(index: usize) -> String {
    format!("robot-{}", index + 1)
}

fn name_of(value: &Value) -> Result<String> {
    let name = value.text()?;
    if name.trim().is_empty() || name.contains(char::is_control) {
        return Err(value.must_be("one line of text").fix("Write a name, or leave the key out."));
    }
    Ok(name.to_owned())
}

/// An entry that goes by two names.
fn either<'a>(table: &Table<'a>, [name, other]: [&str; 2]) -> Result<Option<Value<'a>>> {
    match (table.get(name), table.get(other)) {
        (Some(_), Some(twice)) => {
            Err(twice.error(format!("`{name}` and `{other}` mean the same")).fix("Keep one of the two."))
        }
        (first, second) => Ok(first.or(second)),
    }
}

/// Reads each profile once.
struct Profiles<'a> {
    folder: &'a Path,
    known: BTreeMap<&'a str, Robot>,
    files: Vec<PathBuf>,
}

impl<'a> Profiles<'a> {
    fn get(&mut self, value: &Value<'a>) -> Result<Robot> {
        let given = value.text()?;
        if !self.known.contains_key(given) {
            let robot = if given.contains(['.', '/', '\\']) || self.folder.join(given).is_file() {
                let path = value.file(self.folder)?;
                self.files.push(path.clone());
                Robot::open(path)?
            } else {
                Robot::bundled(given).map_err(|error| value.place(error))?
            };
            self.known.insert(given, robot);
        }
        Ok(self.known[given].clone())
    }
}

fn overridden(robot: &Robot, set: &Value) -> Result<Robot> {
    fn leaves(value: Value) -> Vec<Value> {
        value.as_table().map_or(vec![value], |table| table.values().into_iter().flat_map(leaves).collect())
    }
    let values: Vec<_> = set.table()?.values().into_iter().flat_map(leaves).collect();
    if values.is_empty() {
        return Ok(robot.clone());
    } else if robot.is_unlimited() {
        return Err(set.error("`set` changes a profile, but this robot has none").fix("Add a `profile`."));
    }
    let (mut builder, mut sources) = (robot.to_builder(), BTreeMap::new());
    for leaf in &values {
        let key = &leaf.key[set.key.len() + 1..];
        builder = builder.set(key, profile::setting(leaf)?);
        if sources.insert(key, leaf).is_some() {
            return Err(leaf.error(format!("{key} is given twice")).fix("Keep one of the two."));
        }
    }
    builder
        .build()
        .map_err(|error| error.key().and_then(|key| sources.get(key).copied()).unwrap_or(set).place(error))
}
