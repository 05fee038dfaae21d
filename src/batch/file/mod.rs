//! An experiment in TOML.

mod inputs;
mod tables;
mod values;

use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::batch::{Delivery, Experiment, Parties};
use crate::io::document::{Document, Table, Value};
use crate::io::{file, text};
use crate::{Edges, Error, Mission, Result, Robot, TerrainOptions};
use values::{count, items, keys, option_keys, option_value};

/// Keys that only a robot's profile has.
const PROFILE_KEYS: [&str; 5] = ["mass_kg", "speed_mps", "rolling_resistance", "incline", "stamina"];
/// A longer file is not looked into, to see what kind it is.
const MOST_BYTES: u64 = 4 << 20;

impl Experiment {
    /// Reads an experiment's TOML file, with the robots and trips that it names. With no `name`, it is
    /// named after the file.
    ///
    /// # Errors
    /// If a file cannot be read, or a key is unknown or its value is wrong.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut named = Self::new().name(&path.file_stem().unwrap_or_default().to_string_lossy());
        named.files.push(path.to_owned());
        read(named, &text::read(path)?, path.parent().unwrap_or(Path::new("")))
            .map_err(|error| error.in_file(path))
    }

    /// Reads an experiment from the text of a TOML file. Paths in it start from the working directory.
    ///
    /// # Errors
    /// As [`Experiment::open`].
    pub fn from_toml(text: &str) -> Result<Self> {
        read(Self::new(), &text::tidy(text), Path::new(""))
    }

    /// Whether a file is for [`Experiment::open`], not [`Terrain::open`](crate::Terrain::open). A `.toml`
    /// file that is not TOML is, since both would say the same of it.
    pub fn is_file(path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        let is_experiment = |root: &Table| {
            let has = |key: &&str| root.get(key).is_some();
            keys().iter().any(has) && !["heightmap", "heights", "mass_kg"].iter().any(has)
        };
        let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        look_into(path, is_experiment).unwrap_or(is_toml)
    }
}

impl Robot {
    /// Whether a file is meant for [`Robot::open`], by its keys. It may still have faults.
    pub fn is_file(path: impl AsRef<Path>) -> bool {
        let is_profile = |root: &Table| PROFILE_KEYS.iter().any(|key| root.get(key).is_some());
        look_into(path.as_ref(), is_profile).unwrap_or(false)
    }
}

/// Asks something of a TOML file. The answer is no for a long file, or a pipe, which can be read only once.
fn look_into(path: &Path, ask: impl Fn(&Table) -> bool) -> Result<bool> {
    if !path.metadata().is_ok_and(|found| found.is_file() && found.len() <= MOST_BYTES) {
        return Ok(false);
    }
    Ok(ask(&Document::parse(&text::read(path)?)?.root()))
}

pub(crate) fn read(experiment: Experiment, text: &str, folder: &Path) -> Result<Experiment> {
    let document = Document::parse(text)?;
    let root = document.root();
    if let Some(value) = ["planner", "planners"].into_iter().find_map(|key| root.get(key)) {
        return Err(value
            .error("a file cannot name a program to run")
            .fix("Name it on the command line, with --planner."));
    }
    root.allow_only(&[keys(), TerrainOptions::keys()].concat(), &[])?;
    if let Some(grid) = root.get("surface_map").and_then(|value| value.as_table()?.get("grid")) {
        return Err(grid
            .error("a typed surface map belongs to one terrain")
            .fix("Move it to the terrain's file."));
    }
    let mut experiment = experiment.terrain_options(&TerrainOptions::from_table(&root, folder)?);
    for value in root.values() {
        experiment = apply(experiment, &value, folder).map_err(|error| value.place(error))?;
    }
    if let Some(value) = root.get("mission") {
        experiment = experiment.mission(&Mission::open(value.file(folder)?)?);
    }
    experiment.delivery = delivery(&root, folder)?;
    // With no robots, they may yet be added.
    if !experiment.robots.is_empty() {
        Parties::new(&experiment).map_err(|error| tables::blame(&root, error))?;
    }
    Ok(experiment)
}

fn apply(experiment: Experiment, value: &Value, folder: &Path) -> Result<Experiment> {
    Ok(match value.name {
        "name" => experiment.name(value.text()?),
        "terrains" => items(value)?.iter().try_fold(experiment, |all, item| {
            all.terrain_files_in(folder, &path(item, folder)?).map_err(|error| item.place(error))
        })?,
        "generate" => match value.as_table() {
            Some(table) => tables::generate(experiment, &table)?,
            None => value.tables()?.iter().try_fold(experiment, tables::generate)?,
        },
        "robots" => items(value)?.iter().try_fold(experiment, |all, item| {
            all.robot_file_in(folder, &path(item, folder)?).map_err(|error| item.place(error))
        })?,
        "set" => tables::set(experiment, &value.table()?)?,
        "sweep" => tables::sweep(experiment, &value.table()?)?,
        "trips" => tables::trips(experiment, &value.table()?, folder)?,
        "uncertainty" => experiment.uncertainty(tables::uncertainty(&value.table()?)?),
        "drive" => experiment.driving(tables::drive(&value.table()?, folder)?),
        "extra_incline_deg" => experiment.extra_incline_deg(value.number()?),
        "algorithms" => experiment.algorithms(items(value)?.iter().map(parsed).collect::<Result<Vec<_>>>()?),
        "seed" => experiment.seed(count(value)?),
        "moves" => experiment
            .moves(value.as_number().map_or_else(|| parsed(value), |moves| moves.to_string().parse())?),
        "directed" => experiment.edges(if value.flag()? { Edges::Directed } else { Edges::Undirected }),
        "work_limit" if value.as_number() == Some(f64::INFINITY) => experiment.work_limit(u64::MAX),
        "work_limit" => experiment.work_limit(count(value)?),
        "memory_limit_mib" => match value.number()? {
            mib @ 0.0.. => experiment.memory_limit_bytes((mib * f64::from(1 << 20)) as usize),
            _ => return Err(value.must_be("a size").fix("Give mebibytes from 0, or inf.")),
        },
        "cache" => experiment.cache(folder.join(value.text()?)),
        "needs" => experiment.needs(value.flag()?),
        "routes" => value
            .table()?
            .values()
            .iter()
            .try_fold(experiment, |all, file| all.routes_file(file.name, file.file(folder)?))?,
        "planner_time_limit_s" => experiment.planner_time_limit(
            std::time::Duration::try_from_secs_f64(value.number()?)
                .map_err(|_| value.must_be("seconds from 0"))?,
        ),
        key if option_keys().any(|own| own == key) => {
            let mut options = experiment.options.clone();
            options.set(key, &option_value(value)?)?;
            experiment.trip_options(options)
        }
        _ => experiment,
    })
}

fn delivery(root: &Table, folder: &Path) -> Result<Delivery> {
    let mut delivery = Delivery::default();
    for value in root.values() {
        match value.name {
            "threads" => delivery.threads = Some(count(&value)? as usize),
            "shard" => delivery.shard = Some(parsed(&value)?),
            "json" => delivery.json = value.flag()?,
            "out" => {
                for item in items(&value)? {
                    delivery.out.push(folder.join(path(&item, folder)?));
                }
            }
            // Only a path is joined to the folder, not a URL or `host=…`.
            "db" if file::is_like_url(value.text()?) => delivery.db = Some(value.text()?.to_owned()),
            "db" => delivery.db = Some(folder.join(path(&value, folder)?).to_string_lossy().into_owned()),
            "min_success" => match value.number()? {
                share @ 0.0..=1.0 => delivery.min_success = Some(share),
                _ => return Err(value.must_be("from 0 to 1").fix("It is a share: write 95% as 0.95.")),
            },
            _ => {}
        }
    }
    Ok(delivery)
}

fn parsed<T: FromStr<Err = Error>>(value: &Value) -> Result<T> {
    value.text()?.parse().map_err(|error| value.place(error))
}

/// A path as from `folder`. Either kind of slash separates folders.
fn path(value: &Value, folder: &Path) -> Result<PathBuf> {
    match value.text()? {
        "" => Err(value.error(format!("{} has an empty name", value.key)).fix("Name a file.")),
        given if folder.join(given).exists() => Ok(given.into()),
        given => Ok(given.replace('\\', "/").into()),
    }
}
