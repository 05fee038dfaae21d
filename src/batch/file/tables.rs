//! The tables of an experiment's file: `[trips]`, `[[generate]]`, `[set]`, `[sweep]`, `[uncertainty]` and `[drive]`.

use std::path::Path;

use super::values::{count, items, keys};
use crate::batch::{Driving, Experiment, Sweep, Uncertainty};
use crate::io::document::{Table, Value};
use crate::{Error, Generator, Result, Setting};

const RANGE_KEYS: [&str; 3] = ["from", "to", "step"];
/// The most terrains that one table generates.
const MOST_GENERATED: u64 = 100_000;

pub(super) fn trips(mut experiment: Experiment, table: &Table, folder: &Path) -> Result<Experiment> {
    table.allow_only(&["pairs", "scen", "random", "places", "from", "to", "span_m"], &keys())?;
    let choices: Vec<Value> =
        ["pairs", "scen", "random", "places"].iter().filter_map(|key| table.get(key)).collect();
    experiment = match &choices[..] {
        [] => experiment,
        [value] if value.name == "pairs" => experiment.trips_file(value.file(folder)?)?,
        [value] if value.name == "scen" => experiment.scenario_file(value.file(folder)?)?,
        [value] if value.name == "random" => experiment.random_trips(count(value)?),
        [value] if value.as_flag() == Some(true) => experiment.place_trips([""; 0]),
        [value] if value.as_list().is_none() => {
            return Err(value
                .must_be("true or a list")
                .fix("Write true for all places, or [\"dock\", \"well\"]."));
        }
        [value] => experiment.place_trips(items(value)?.iter().map(Value::text).collect::<Result<Vec<_>>>()?),
        [first, second, ..] => {
            let cause = format!("the trips have both `{}` and `{}`", first.name, second.name);
            return Err(second.error(cause).fix("Keep one of the two."));
        }
    };
    for value in table.values() {
        experiment = match value.name {
            "from" => experiment.start(value.position()?),
            "to" => experiment.goal(value.position()?),
            "span_m" => experiment.span_m(value.pair("[500, 2000]")?),
            _ => experiment,
        };
    }
    if !choices.is_empty() {
        experiment.trips.check()?;
    }
    Ok(experiment)
}

pub(super) fn generate(experiment: Experiment, table: &Table) -> Result<Experiment> {
    let known = [
        "name",
        "size",
        "seed",
        "count",
        "cell_size_m",
        "relief_m",
        "feature_size_m",
        "surfaces",
        "chargers",
        "pickups",
    ];
    table.allow_only(&known, &keys())?;
    let size = table.require("size", "[512, 256]")?;
    let cells = |value: &Value| count(value).map(|cells| u32::try_from(cells).unwrap_or(u32::MAX));
    let mut generator = match &items(&size)?[..] {
        [both] => Generator::new(cells(both)?, cells(both)?),
        [cols, rows] => Generator::new(cells(cols)?, cells(rows)?),
        _ => {
            return Err(size
                .must_be("one or two numbers")
                .fix("Write 512, or [512, 256] for columns and rows."));
        }
    };
    let (mut name, mut first_seed, mut terrains) = ("generated", 0_u64, 1);
    for value in table.values() {
        match value.name {
            "name" => name = value.text()?,
            "seed" => first_seed = count(&value)?,
            "count" => match count(&value)? {
                many @ 1..=MOST_GENERATED => terrains = many,
                _ => return Err(value.must_be(format!("from 1 to {MOST_GENERATED}"))),
            },
            "cell_size_m" => generator = generator.cell_size_m(value.number()?),
            "relief_m" => generator = generator.relief_m(value.number()?),
            "feature_size_m" => generator = generator.feature_size_m(value.number()?),
            "surfaces" => generator = generator.surfaces(value.flag()?),
            "chargers" => generator = generator.chargers(count(&value)? as usize),
            "pickups" => generator = generator.pickups(count(&value)? as usize),
            _ => {}
        }
    }
    generator.checked_grid().map_err(|error| table.place(error))?;
    let seeds = (0..terrains).map(|index| first_seed.wrapping_add(index));
    Ok(seeds
        .fold(experiment, |all, seed| all.generated(&format!("{name}-{seed}"), generator.clone().seed(seed))))
}

pub(super) fn set(experiment: Experiment, table: &Table) -> Result<Experiment> {
    leaves(table).iter().try_fold(experiment, |all, leaf| {
        let setting = (leaf.as_number().map(Setting::from))
            .or_else(|| leaf.as_flag().map(Setting::from))
            .or_else(|| leaf.as_text().map(Setting::from))
            .ok_or_else(|| leaf.must_be("one value").fix("To try several, put it under [sweep]."))?;
        let key = fresh_key(&all, leaf)?;
        Ok(all.set(key, setting))
    })
}

pub(super) fn sweep(experiment: Experiment, table: &Table) -> Result<Experiment> {
    leaves(table).iter().try_fold(experiment, |all, leaf| {
        let key = fresh_key(&all, leaf)?;
        let sweep = if let Some(range) = leaf.as_table() {
            range.allow_only(&RANGE_KEYS, &[])?;
            let [from, to, step] = RANGE_KEYS.map(|name| range.require(name, "10")?.number());
            Sweep::range(key, from?, to?, step?)
        } else if let Some(text) = leaf.as_text() {
            format!("{key}={text}").parse()
        } else {
            Sweep::list(key, items(leaf)?.iter().map(Value::number).collect::<Result<Vec<_>>>()?)
        };
        Ok(all.sweep(sweep.map_err(|error| leaf.place(error))?))
    })
}

pub(super) fn uncertainty(table: &Table) -> Result<Uncertainty> {
    table.allow_only(&Uncertainty::keys(), &keys())?;
    let mut all = Uncertainty::new();
    for value in table.values() {
        all = match value.name {
            "drives" => all.drives(
                count(&value)?
                    .try_into()
                    .map_err(|_| value.must_be("from 1 to 1000000").fix("Give fewer."))?,
            ),
            "height_error_m" => all.height_error_m(value.number()?),
            "correlation_length_m" => all.correlation_length_m(value.number()?),
            "rolling_spread" => all.rolling_spread(value.number()?),
            "mass_spread" => all.mass_spread(value.number()?),
            "charge_spread" => all.charge_spread(value.number()?),
            _ => all,
        };
    }
    all.check().map_err(|error| table.place(error))?;
    Ok(all)
}

pub(super) fn drive(table: &Table, folder: &Path) -> Result<Driving> {
    table.allow_only(&["believe", "sense_m", "turn_back"], &keys())?;
    table.values().iter().try_fold(Driving::new(), |all, value| {
        Ok(match value.name {
            "believe" => all.believing_file(value.file(folder)?),
            "sense_m" => match value.number()? {
                sense_m @ 0.0..f64::INFINITY => all.sense_m(sense_m),
                _ => return Err(value.must_be("a distance").fix("Give metres from 0.")),
            },
            "turn_back" if value.flag()? => all.turning_back(),
            _ => all,
        })
    })
}

/// Gives an error in the parties the line of the setting or the profile's key that it names.
pub(super) fn blame(root: &Table, error: Error) -> Error {
    let tables = ["sweep", "set"].into_iter().filter_map(|name| root.get(name)?.as_table());
    let leaves: Vec<_> = tables.flat_map(|table| leaves(&table)).collect();
    let at_fault = error.keys().find_map(|key| leaves.iter().find(|leaf| profile_key(leaf) == key));
    match at_fault {
        Some(leaf) => leaf.place(error),
        None => root.place(error),
    }
}

/// The entries under dotted keys, quoted or not. A range is one entry.
fn leaves<'a>(table: &Table<'a>) -> Vec<Value<'a>> {
    let is_branch = |table: &Table| RANGE_KEYS.iter().all(|key| table.get(key).is_none());
    let below =
        |value: Value<'a>| value.as_table().filter(is_branch).map_or(vec![value], |table| leaves(&table));
    table.values().into_iter().flat_map(below).collect()
}

fn profile_key<'a>(leaf: &'a Value) -> &'a str {
    leaf.key.split_once('.').map_or(&leaf.key, |(_, key)| key)
}

fn fresh_key<'a>(experiment: &Experiment, leaf: &'a Value) -> Result<&'a str> {
    let key = profile_key(leaf);
    if experiment.overrides.contains_key(key) || experiment.sweeps.iter().any(|sweep| sweep.key() == key) {
        return Err(leaf.error(format!("{key} is set or swept twice")).fix("Keep one of the two."));
    }
    Ok(key)
}
