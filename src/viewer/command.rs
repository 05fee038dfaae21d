//! The `hillwise plan` line that asks what a request asks.

use super::answer::Reply;
use super::scene::Scene;
use super::trip::TripKeys;
use crate::embed::shell;
use crate::{Moves, OptionValue, Setting};

/// The command that plans a trip, for a shell in the folder where the viewer was started.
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
    words.extend([position("from", &from.to_string()), position("to", &to.to_string())]);
    for (spec, value) in trip.options()?.changes() {
        match value {
            OptionValue::Flag(_) => words.push(format!("--{}", spec.flag())),
            OptionValue::Number(number) => words.push(format!("--{} {number}", spec.flag())),
            OptionValue::Text(name) => words.push(flag(&spec.flag(), &name)),
            OptionValue::List(all) => words.extend(all.iter().map(|text| position(&spec.flag(), text))),
        }
    }
    words.extend((scene.moves != Moves::default()).then(|| flag("moves", scene.moves.name())));
    words.extend(trip.time_limit_s.map(|time_s| format!("--time-limit {time_s}")));
    Ok(words.join(" "))
}

fn flag(name: &str, value: &str) -> String {
    format!("--{name} {}", shell::word(value))
}

fn position(name: &str, text: &str) -> String {
    // A space, which is then trimmed, keeps a place's name from passing for a flag.
    flag(name, &if text.starts_with("--") { format!(" {text}") } else { text.to_owned() })
}

fn setting(value: &Setting) -> String {
    if let Setting::Text(text) = value { format!("\"{text}\"") } else { value.to_string() }
}
