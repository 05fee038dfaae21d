//! The keys of an experiment's file, and the kinds of value that they hold.

use crate::io::document::Value;
use crate::{OptionValue, Result, Site, TripOptions};

const OWN_KEYS: &[&str] = &[
    "name",
    "terrains",
    "generate",
    "directed",
    "robots",
    "set",
    "sweep",
    "extra_incline_deg",
    "algorithms",
    "routes",
    "planner_time_limit_s",
    "trips",
    "mission",
    "seed",
    "moves",
    "work_limit",
    "memory_limit_mib",
    "cache",
    "needs",
    "uncertainty",
    "drive",
    "threads",
    "shard",
    "out",
    "db",
    "min_success",
    "json",
];

/// The items of a list, or the one value that stands for a list.
pub(super) fn items<'a>(value: &Value<'a>) -> Result<Vec<Value<'a>>> {
    match value.as_list() {
        Some(items) if items.is_empty() => Err(value
            .error(format!("{} is empty", value.key))
            .fix("Give at least one, or leave the line out.")),
        items => Ok(items.unwrap_or_else(|| vec![value.clone()])),
    }
}

pub(super) fn count(value: &Value) -> Result<u64> {
    value
        .as_count()
        .ok_or_else(|| value.must_be("a whole number from 0").fix("Write it in digits, with no quotes."))
}

/// The keys of the trips' options. The algorithms are a list of the experiment's own.
pub(super) fn option_keys() -> impl Iterator<Item = &'static str> {
    TripOptions::SPECS.iter().map(|spec| spec.key).filter(|&key| key != "algorithm")
}

/// The keys at the top of the file, beside those of `TerrainOptions`.
pub(super) fn keys() -> Vec<&'static str> {
    OWN_KEYS.iter().copied().chain(option_keys()).collect()
}

pub(super) fn option_value(value: &Value) -> Result<OptionValue> {
    if let Some(items) = value.as_list() {
        return items
            .iter()
            .map(|item| match item.as_table() {
                Some(table) if value.name == "waypoints" => {
                    Ok(Site::from_table(&table, &str::parse, &keys())?.to_string())
                }
                _ => item.text().map(str::to_owned),
            })
            .collect::<Result<_>>()
            .map(OptionValue::List);
    }
    let plain = value.as_flag().map(OptionValue::Flag).or(value.as_number().map(OptionValue::Number));
    plain.map_or_else(|| value.text().map(|text| OptionValue::Text(text.to_owned())), Ok)
}
