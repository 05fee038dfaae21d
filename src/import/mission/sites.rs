//! What every reader of waypoints checks.

use crate::agent::options::MOST_WAYPOINTS;
use crate::io::table::plain_name;
use crate::{Error, ErrorKind, Result, Site, Work};

/// The words by which a column or a property seems to be about work, for each of [`Work::KEYS`].
const WORDS: [&[&str]; 4] = [
    &["dwell", "dwelltime", "duration", "wait", "hold", "service", "minutes"],
    &["work", "power", "watts"],
    &["payload", "load", "mass", "weight", "cargo"],
    &["heading", "bearing", "yaw", "azimuth"],
];

/// Waypoints, each with its line.
pub(super) type Sites = Vec<(usize, Site)>;

pub(super) fn check_count(count: usize) -> Result<()> {
    if count <= MOST_WAYPOINTS {
        return Ok(());
    }
    let cause = format!("the mission has more than the limit of {MOST_WAYPOINTS} waypoints");
    Err(Error::new(ErrorKind::TooLarge, cause).fix("Plan it in parts."))
}

/// Refuses a column or a property that looks like work but is not one of its keys. Left out, it would make a trip
/// seem to take less than it does.
pub(super) fn check_name(name: &str) -> Result<()> {
    let plain = plain_name(name);
    let is_like = |&(key, words): &(&str, &[&str])| {
        plain.split('_').any(|word| words.contains(&word)) || strsim::damerau_levenshtein(&plain, key) <= 2
    };
    match Work::KEYS.into_iter().zip(WORDS).find(is_like).filter(|_| !Work::KEYS.contains(&plain.as_str())) {
        None => Ok(()),
        Some((key, _)) => Err(Error::input(format!(
            "`{name:.60}` looks like `{key}`, but its unit is not known"
        ))
        .fix(format!(
            "Name it `{key}`, with values in that unit. If it is something else, rename or delete it."
        ))),
    }
}
