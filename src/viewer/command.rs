//! The lines that ask the program what a request asks, for a shell in the folder where the viewer was started.

use serde_json::{Value, json};

use super::Map;
use super::answer::Reply;
use super::maps::SAMPLES;
use super::scene::Scene;
use super::trip::TripKeys;
use crate::embed::shell;
use crate::{Cell, Moves, OptionValue, Setting, TripOptions};

/// The words of a command so far.
pub(super) struct Line {
    words: Vec<String>,
    /// The exported terrain that it reads.
    terrain_file: Option<String>,
}

impl Line {
    /// `hillwise plan`.
    pub fn plan(scene: &Scene, trip: &TripKeys) -> Reply<Self> {
        Self::on(scene, "plan").robot(scene).trip(trip, &trip.options()?)
    }

    /// `hillwise compare`, of the trip's own algorithm. More may be added.
    pub fn compare(scene: &Scene, trip: &TripKeys) -> Reply<Self> {
        let mut options = trip.options()?;
        let algorithm = std::mem::take(&mut options.algorithm);
        Ok(Self::on(scene, "compare")
            .robot(scene)
            .trip(trip, &options)?
            .with([flag("algorithm", algorithm.name())]))
    }

    /// `hillwise drive`.
    pub fn drive(scene: &Scene, trip: &TripKeys, sense_m: Option<f64>, turns_back: bool) -> Reply<Self> {
        let source = &scene.map.source;
        // An exported terrain has the flags as its keys, but the believed map needs them too.
        let flags = source.flags.iter().filter(|_| source.belief.is_some() && !scene.edits.is_empty());
        let line = Self::on(scene, "drive").with(flags.cloned());
        let line = line.with(source.belief.as_ref().map(|file| format!("--believe {file}")));
        Ok((line.robot(scene).trip(trip, &trip.unsmoothed_options()?)?)
            .with(sense_m.map(|sense_m| format!("--sense {sense_m}")))
            .with(turns_back.then(|| "--turn-back".to_owned())))
    }

    /// `hillwise fleet`, of so many robots around the trip, or else of the map's scenario.
    pub fn fleet(scene: &Scene, trip: &TripKeys, count: Option<usize>, seed: u64) -> Reply<Self> {
        let line = Self::on(scene, "fleet").with((seed > 0).then(|| format!("--seed {seed}")));
        let Some(count) = count else {
            return Ok(line.with(scene.map.source.scenario.iter().cloned()).time_limit(trip));
        };
        let (given, mut options) = (trip.options()?, TripOptions::default());
        (options.from_heading_deg, options.to_heading_deg) = (given.from_heading_deg, given.to_heading_deg);
        line.robot(scene).with([format!("--count {count}")]).trip(trip, &options)
    }

    /// `hillwise courier`.
    pub fn courier(map: &Map, robots: Option<u32>, orders: &[(u32, [Cell; 2])]) -> Self {
        Self::new(map, "courier")
            .with(map.source.files.first().cloned())
            .with(robots.map(|robots| format!("--robots {robots}")))
            .with(orders.iter().map(|(minute, [from, to])| format!("--order {minute},{from},{to}")))
    }

    pub fn text(&self) -> String {
        self.words.join(" ")
    }

    /// The keys of an answer, with those of this line.
    pub fn beside(self, mut keys: Value) -> Value {
        (keys["command"], keys["terrain_file"]) = (json!(self.text()), json!(self.terrain_file));
        keys
    }

    fn new(map: &Map, command: &str) -> Self {
        let init = map.source.is_sample.then(|| format!("hillwise init --keep {SAMPLES} &&"));
        Self { words: init.into_iter().chain([format!("hillwise {command}")]).collect(), terrain_file: None }
    }

    /// With the scene's terrain and moves.
    fn on(scene: &Scene, command: &str) -> Self {
        let (source, mut line) = (&scene.map.source, Self::new(scene.map, command));
        line.terrain_file = (!scene.edits.is_empty()).then(|| scene.map.edited_file());
        let terrain = match &line.terrain_file {
            None => [&source.files[..], &source.flags].concat(),
            // It names the sample by a path from its own folder.
            Some(file) if source.is_sample => {
                line.words.insert(1, format!("cp {file} {SAMPLES} &&"));
                vec![format!("{SAMPLES}/{file}")]
            }
            Some(file) => vec![file.clone()],
        };
        line.with(terrain).with((scene.moves != Moves::default()).then(|| flag("moves", scene.moves.name())))
    }

    fn with(mut self, words: impl IntoIterator<Item = String>) -> Self {
        self.words.extend(words);
        self
    }

    fn robot(self, scene: &Scene) -> Self {
        let Some(robot) = &scene.profile.typed else { return self };
        self.with([format!("--robot {robot}")])
            .with(scene.set.iter().map(|(key, value)| flag("set", &format!("{key}={}", setting(value)))))
            .with(
                (scene.extra_incline_deg > 0.0)
                    .then(|| format!("--extra-incline {}", scene.extra_incline_deg)),
            )
    }

    fn trip(mut self, trip: &TripKeys, options: &TripOptions) -> Reply<Self> {
        let ([from, to], words) = (trip.ends()?, &mut self.words);
        words.extend([position("from", &from.to_string()), position("to", &to.to_string())]);
        for (spec, value) in options.changes() {
            match value {
                OptionValue::Flag(_) => words.push(format!("--{}", spec.flag())),
                OptionValue::Number(number) => words.push(format!("--{} {number}", spec.flag())),
                OptionValue::Text(name) => words.push(flag(&spec.flag(), &name)),
                OptionValue::List(all) => words.extend(all.iter().map(|text| position(&spec.flag(), text))),
            }
        }
        Ok(self.time_limit(trip))
    }

    fn time_limit(self, trip: &TripKeys) -> Self {
        self.with(trip.time_limit_s.map(|time_s| format!("--time-limit {time_s}")))
    }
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
