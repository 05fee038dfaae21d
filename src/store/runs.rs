//! A run and its manifest, as rows.

use super::connection::{Attempt, Connection};
use super::value::{Fields, Table, Value, damaged, row};
use crate::batch::{Input, Manifest, Party, Relief, TerrainNote};
use crate::{Algorithm, Error, Result};

const RUNS: Table = Table {
    name: "runs",
    columns: &[
        "run",
        "fingerprint",
        "name",
        "version",
        "started_utc",
        "trials",
        "seed",
        "objective",
        "drives",
        "needs",
    ],
    key: "run",
};
const SETTINGS: Table =
    Table { name: "settings", columns: &["run", "setting", "name", "value"], key: "setting" };
/// The name of the rows of `settings` that hold warnings. No setting has it.
const WARNING: &str = "warning";
const INPUTS: Table =
    Table { name: "inputs", columns: &["run", "input", "role", "name", "sha256"], key: "input" };
#[rustfmt::skip]
const TERRAINS: Table = Table {
    name: "terrains",
    columns: &[
        "run", "terrain", "name", "grid_cols", "grid_rows", "corner_col", "corner_row", "resample",
        "cell_east_m", "cell_north_m", "trips",
        "longest_span_m", "relief_cols", "relief_rows", "relief_low_m", "relief_high_m", "relief",
        "relief_surfaces", "axes",
    ],
    key: "terrain",
};
const TERRAINS_1: Table =
    Table { columns: TERRAINS.columns.split_at(TERRAINS.columns.len() - 2).0, ..TERRAINS };
const SWEEPS: Table = Table { name: "sweeps", columns: &["run", "sweep", "name"], key: "sweep" };
const PARTIES: Table = Table {
    name: "parties",
    columns: &["run", "party", "robot", "algorithm", "capacity_wh", "floor_wh", "exemption", "swept"],
    key: "party",
};
const SWEEP_VALUES: Table =
    Table { name: "sweep_values", columns: &["run", "party", "sweep", "value"], key: "party, sweep" };

/// One experiment in a database, with the trials of all its shards.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StoredRun {
    /// The run's number in that database, from 1.
    pub id: u64,
    /// As [`Manifest::fingerprint`]. No two runs of a database have the same.
    pub fingerprint: String,
    /// The name that it was first stored under.
    pub name: String,
    /// The version of Hillwise that started it.
    pub version: String,
    /// When that was, as `YYYY-MM-DD HH:MM:SS`.
    pub started_utc: String,
    /// How many trials it has when complete.
    pub trials: u64,
}

impl StoredRun {
    fn read(row: &mut Fields) -> Result<Self> {
        Ok(Self {
            id: row.take()?,
            fingerprint: row.take()?,
            name: row.take()?,
            version: row.take()?,
            started_utc: row.take()?,
            trials: row.take()?,
        })
    }
}

pub(super) fn list(connection: &mut dyn Connection) -> Attempt<Vec<StoredRun>> {
    Ok(connection.select(&RUNS, "TRUE", None)?.iter_mut().map(StoredRun::read).collect::<Result<_>>()?)
}

/// Checks that the run's number still means that run, and gives the rest of its row.
pub(super) fn confirm(connection: &mut dyn Connection, run: &StoredRun) -> Attempt<Fields> {
    if let Some(mut row) = connection.select(&RUNS, &format!("run = {}", run.id), None)?.pop()
        && StoredRun::read(&mut row)?.fingerprint == run.fingerprint
    {
        return Ok(row);
    }
    let gone = Error::input(format!("run {} is no longer in the database", run.id));
    Err(gone.fix("Run the experiment again to store it anew.").into())
}

/// The run with the manifest's fingerprint, which is added if there is none.
pub(super) fn find_or_add(connection: &mut dyn Connection, manifest: &Manifest) -> Attempt<StoredRun> {
    connection.execute(connection.dialect().begin_alone)?;
    let run = match list(connection)?.into_iter().find(|run| run.fingerprint == manifest.fingerprint) {
        Some(run) => run,
        None => add(connection, manifest)?,
    };
    connection.execute("COMMIT")?;
    Ok(run)
}

fn add(connection: &mut dyn Connection, manifest: &Manifest) -> Attempt<StoredRun> {
    // SQLite's shell deletes a run without its rows, unless asked to. A new run must not inherit them.
    let mut last = 0;
    for table in [
        "runs",
        "settings",
        "inputs",
        "terrains",
        "sweeps",
        "parties",
        "sweep_values",
        "trials",
        "failed_drives",
    ] {
        last = connection
            .single::<Option<u64>>(&format!("SELECT max(run) FROM {table}"))?
            .unwrap_or(0)
            .max(last);
    }
    let Manifest {
        name,
        version,
        fingerprint,
        seed,
        objective,
        settings,
        inputs,
        terrains,
        sweeps,
        parties,
        drives,
        needs,
        warnings,
    } = manifest;
    let warnings = warnings.iter().map(|warning| (WARNING.to_owned(), warning.clone()));
    let settings: Vec<_> = settings.iter().cloned().chain(warnings).collect();
    let (id, trials) = (last + 1, manifest.trials());
    let started_utc: String = connection.single(connection.dialect().now)?;
    let seed = seed.to_string();
    let head = row![
        id,
        &**fingerprint,
        &**name,
        &**version,
        &*started_utc,
        trials,
        &*seed,
        objective.name(),
        *drives,
        *needs
    ];
    connection.insert(&RUNS, &[head])?;
    connection.insert(&SETTINGS, &numbered(id, &settings, |(key, value)| row![&**key, &**value]))?;
    connection.insert(
        &INPUTS,
        &numbered(id, inputs, |Input { role, name, sha256 }| row![&**role, &**name, &**sha256]),
    )?;
    connection.insert(&TERRAINS, &numbered(id, terrains, terrain_row))?;
    connection.insert(&SWEEPS, &numbered(id, sweeps, |key| row![&**key]))?;
    connection.insert(&PARTIES, &numbered(id, parties, |party| party_row(party, sweeps)))?;
    let values = parties.iter().enumerate().flat_map(|(index, party)| {
        party.swept.iter().enumerate().map(move |(sweep, &value)| row![id, index, sweep, value])
    });
    connection.insert(&SWEEP_VALUES, &values.collect::<Vec<_>>())?;
    Ok(StoredRun {
        id,
        fingerprint: fingerprint.clone(),
        name: name.clone(),
        version: version.clone(),
        started_utc,
        trials,
    })
}

/// Rows that start with the run and the item's place in its list.
fn numbered<T>(run: u64, items: &[T], rest: impl Fn(&T) -> Vec<Value>) -> Vec<Vec<Value>> {
    items.iter().enumerate().map(|(index, item)| [row![run, index], rest(item)].concat()).collect()
}

fn terrain_row(terrain: &TerrainNote) -> Vec<Value> {
    let &TerrainNote {
        ref name,
        cols,
        rows,
        corner,
        resample,
        cell_size_m: [east, north],
        trips,
        longest_span_m,
        ref relief,
        ref axes,
    } = terrain;
    let &Relief { cols: across, rows: down, range_m: [low, high], ref levels, ref surfaces } = relief;
    let axes = axes.as_ref().and_then(|axes| serde_json::to_string(axes).ok());
    row![
        &**name,
        cols,
        rows,
        corner.col,
        corner.row,
        resample,
        east,
        north,
        trips,
        longest_span_m,
        across,
        down,
        low,
        high,
        &**levels,
        &**surfaces,
        axes.as_deref()
    ]
}

fn party_row(party: &Party, sweeps: &[String]) -> Vec<Value> {
    let Party { robot, swept, capacity_wh, floor_wh, exemption, algorithm: _, planner: _ } = party;
    let label: Vec<_> = sweeps.iter().zip(swept).map(|(key, value)| format!("{key}={value}")).collect();
    row![&**robot, party.method(), *capacity_wh, *floor_wh, exemption.as_deref(), &*label.join(" ")]
}

pub(super) fn manifest(connection: &mut dyn Connection, run: &StoredRun) -> Attempt<Manifest> {
    let mut head = confirm(connection, run)?;
    let settings: Vec<(String, String)> =
        items(connection, &SETTINGS, run, |row| Ok((row.take()?, row.take()?)))?;
    let (warnings, settings): (Vec<_>, Vec<_>) = settings.into_iter().partition(|(name, _)| name == WARNING);
    let listed = settings.iter().find(|(name, _)| name == Manifest::PLANNERS_KEY);
    let planners: Vec<String> =
        listed.and_then(|(_, names)| serde_json::from_str(names).ok()).unwrap_or_default();
    let is_first = super::schema::version(connection)? == 1;
    let mut manifest = Manifest {
        name: run.name.clone(),
        version: run.version.clone(),
        fingerprint: run.fingerprint.clone(),
        seed: head.parse()?,
        objective: head.parse()?,
        drives: head.take()?,
        needs: head.take()?,
        settings,
        warnings: warnings.into_iter().map(|(_, warning)| warning).collect(),
        inputs: items(connection, &INPUTS, run, |row| {
            Ok(Input { role: row.take()?, name: row.take()?, sha256: row.take()? })
        })?,
        terrains: items(connection, if is_first { &TERRAINS_1 } else { &TERRAINS }, run, |row| {
            read_terrain(row, is_first)
        })?,
        sweeps: items(connection, &SWEEPS, run, Fields::take)?,
        parties: items(connection, &PARTIES, run, |row| {
            let (robot, method): (_, String) = (row.take()?, row.take()?);
            let planner = planners.iter().find(|&name| *name == method).cloned();
            Ok(Party {
                robot,
                algorithm: if planner.is_some() {
                    Algorithm::Auto
                } else {
                    method.parse().map_err(|_| row.unreadable())?
                },
                planner,
                capacity_wh: row.take()?,
                floor_wh: row.take()?,
                exemption: row.take()?,
                swept: Vec::new(),
            })
        })?,
    };
    for row in connection.select(&SWEEP_VALUES, &format!("run = {}", run.id), None)? {
        let mut row = row.skip(1);
        let party = row.index(manifest.parties.len())?;
        manifest.parties[party].swept.push(row.skip(1).take()?);
    }
    let all_swept = manifest.parties.iter().all(|party| party.swept.len() == manifest.sweeps.len());
    if !all_swept || manifest.trials() != run.trials {
        return Err(damaged(&format!("run {} lacks some of its terrains, parties or sweeps", run.id)).into());
    }
    Ok(manifest)
}

/// Reads back what [`numbered`] made.
fn items<T>(
    connection: &mut dyn Connection,
    table: &'static Table,
    run: &StoredRun,
    read: impl Fn(&mut Fields) -> Result<T>,
) -> Attempt<Vec<T>> {
    let rows = connection.select(table, &format!("run = {}", run.id), None)?;
    Ok(rows.into_iter().map(|row| read(&mut row.skip(2))).collect::<Result<_>>()?)
}

/// `is_first` says that the schema is version 1.
fn read_terrain(row: &mut Fields, is_first: bool) -> Result<TerrainNote> {
    let mut terrain = TerrainNote {
        name: row.take()?,
        cols: row.take()?,
        rows: row.take()?,
        corner: crate::Cell::new(row.take()?, row.take()?),
        resample: row.take()?,
        cell_size_m: [row.take()?, row.take()?],
        trips: row.take()?,
        longest_span_m: row.take()?,
        relief: Relief {
            cols: row.take()?,
            rows: row.take()?,
            range_m: [row.take()?, row.take()?],
            levels: row.take()?,
            surfaces: Vec::new(),
        },
        axes: None,
    };
    let Relief { cols, rows, levels, .. } = &terrain.relief;
    if levels.len() as u64 != u64::from(*cols) * u64::from(*rows) {
        return Err(row.unreadable());
    }
    if !is_first {
        terrain.relief.surfaces = row.take::<Option<_>>()?.unwrap_or_default();
        let axes = row.take::<Option<String>>()?.map(|text| serde_json::from_str(&text));
        terrain.axes = axes.transpose().map_err(|_| row.unreadable())?;
    }
    Ok(terrain)
}
