//! The sample terrains as maps, each with the trip of the command in its comment.

use super::maps::SAMPLES;
use super::{Map, Profile, Source};
use crate::Result;
use crate::courier::City;
use crate::embed::Samples;

const FILES: [&str; 13] = [
    "jacksboro.toml",
    "switchbacks.toml",
    "marsh.toml",
    "relay.toml",
    "detour.toml",
    "survey.toml",
    "horseshoe.toml",
    "dunes.toml",
    "mesa.toml",
    "crossing.toml",
    "causeway.toml",
    "maze.txt",
    "city.txt",
];

pub(crate) fn samples(profiles: &[Profile]) -> Result<Vec<Map>> {
    let samples = Samples::new()?;
    FILES.iter().map(|name| sample(&samples, name, profiles)).collect()
}

fn sample(samples: &Samples, name: &str, profiles: &[Profile]) -> Result<Map> {
    let named = format!("terrain/{name}");
    let (terrain, text) = (samples.terrain(&named)?, samples.text(&named)?);
    let command = text.lines().find_map(|line| line.strip_prefix('#')?.trim().strip_prefix("hillwise "));
    let words: Vec<&str> = command.unwrap_or_default().split_whitespace().collect();
    let values =
        |flag: &'static str| words.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1]);

    let fleet = values("--scenario").next().map(|file| samples.fleet(&terrain, file)).transpose()?;
    let id = name.split('.').next().unwrap_or(name);
    let mut map = Map::new(id, terrain, Source::of_sample(&named), fleet, profiles);
    map.belief = values("--believe").next().map(|file| samples.terrain(file)).transpose()?;
    map.source.belief = values("--believe").next().map(|file| format!("{SAMPLES}/{file}"));
    map.source.scenario.extend(values("--scenario").map(|file| format!("--scenario {SAMPLES}/{file}")));
    map.city = map.terrain.is_symbolic().then(|| text.parse::<City>().ok()).flatten();

    let cells =
        |flag| values(flag).map(|place| map.terrain.locate(&place.parse()?)).collect::<Result<Vec<_>>>();
    if let Some(&from) = cells("--from")?.first() {
        let (to, via, trip) = (cells("--to")?.first().copied(), cells("--via")?, &mut map.suggested);
        // A round has its start as its goal.
        (trip.from, trip.to, trip.via) = (
            Some(from),
            to.or(Some(from)),
            via.into_iter().map(|cell| (cell, crate::Site::new(cell))).collect(),
        );
        trip.returns = words.contains(&"--return") && to.is_some();
        trip.any_order = words.contains(&"--any-order");
        trip.algorithm = values("--algorithm").next().map(str::parse).transpose()?.unwrap_or_default();
        values("--robot").for_each(|robot| robot.clone_into(&mut trip.robot));
        let set = values("--set").filter_map(|set| set.split_once('='));
        trip.set = set.filter_map(|(key, value)| Some((key.to_owned(), value.parse().ok()?))).collect();
    }
    Ok(map)
}
