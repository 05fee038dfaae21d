//! The `hillwise plan` line that asks what a request asks.

use super::answer::Reply;
use super::scene::Scene;
use super::trip::TripKeys;
use crate::io::shell;
use crate::{Algorithm, Charge, Moves, Position, Setting};

/// It is for a shell in the folder where the viewer was started.
pub(super) fn line(scene: &Scene, trip: &TripKeys) -> Reply<String> {
    let source = &scene.map.source;
    let init = if source.is_sample { "hillwise init && " } else { "" };
    let terrain = if scene.edits.is_empty() { source.typed.clone() } else { scene.map.edited_file() };
    let mut words = vec![format!("{init}hillwise plan {terrain}")];

    if let Some(robot) = &scene.profile.typed {
        words.push(format!("--robot {robot}"));
        words.extend(scene.set.iter().map(|(key, value)| flag("set", &format!("{key}={}", setting(value)))));
        words.extend(
            (scene.extra_incline_deg > 0.0).then(|| format!("--extra-incline {}", scene.extra_incline_deg)),
        );
    }
    let [from, to] = trip.ends()?;
    words.push(position("from", &from));
    words.extend(trip.via()?.iter().map(|waypoint| position("via", waypoint)));
    words.push(position("to", &to));
    let switches =
        [("--any-order", trip.is_any_order()), ("--return", trip.returns()), ("--smooth", trip.is_smooth())];
    words.extend(switches.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| name.to_owned()));

    for (name, value, default) in [
        ("algorithm", trip.algorithm.as_deref(), Algorithm::default().name()),
        ("objective", trip.objective.as_deref(), ""),
        ("charge", trip.charge.as_deref(), Charge::default().name()),
        ("moves", Some(scene.moves.name()), Moves::default().name()),
    ] {
        words.extend(value.filter(|&value| value != default).map(|value| flag(name, value.trim())));
    }
    words.extend(trip.time_limit_s.map(|time_s| format!("--time-limit {time_s}")));
    Ok(words.join(" "))
}

fn flag(name: &str, value: &str) -> String {
    format!("--{name} {}", shell::word(value))
}

fn position(name: &str, position: &Position) -> String {
    let text = position.to_string();
    // A space, which is then trimmed, keeps a place's name from passing for a flag.
    flag(name, &if text.starts_with("--") { format!(" {text}") } else { text })
}

fn setting(value: &Setting) -> String {
    match value {
        Setting::Number(number) => number.to_string(),
        Setting::Flag(flag) => flag.to_string(),
        Setting::Text(text) => format!("\"{text}\""),
    }
}
