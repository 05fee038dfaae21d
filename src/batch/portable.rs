//! A study with all that it read inside it, so that it runs where its files are not.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::driver::Driver;
use super::source::Site;
use super::trips::{Choice, TripPlan, pages};
use super::{End, Experiment, Input, Manifest, Map, Parties, Published, Study, TripSource};
use crate::{Error, Generator, Result};

/// A checked study that names no file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Portable {
    /// With no maps and no trips.
    experiment: Experiment,
    /// Each with its digest.
    maps: Vec<(String, PortableStudy)>,
    trips: (Option<PortableChoice>, [Option<crate::Position>; 2], Option<[f64; 2]>),
    belief: Option<crate::Terrain>,
    has_costs: bool,
    manifest: Manifest,
}

#[derive(Debug, Serialize, Deserialize)]
enum PortableStudy {
    Map(Map),
    Generator(Generator),
}

#[derive(Debug, Serialize, Deserialize)]
enum PortableChoice {
    Random(u64),
    Places(Vec<String>),
    Listed(Arc<Table>, Option<Input>),
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Table {
    ends: Vec<[End; 2]>,
    /// Empty, or one for each trip.
    published: Vec<Published>,
}

impl Portable {
    /// Reads all the study's maps and listed trips into memory. Generated terrains stay recipes.
    ///
    /// # Errors
    /// If a terrain has changed since the study was checked, or it has a planner under test.
    pub fn of(study: &Study) -> Result<Self> {
        let experiment = &study.experiment;
        if let Some(named) = experiment.planners.first() {
            return Err(Error::input(format!(
                "the planner under test `{}` cannot be sent to another process",
                named.name
            ))
            .fix("Run the experiment here, or make it on each machine and run a shard there."));
        }
        let maps = experiment.sites.iter().enumerate().map(|(index, site)| {
            let carried = match site.source.generator() {
                Some(generator) => PortableStudy::Generator(generator.clone()),
                None => PortableStudy::Map(study.map(index)?),
            };
            Ok((study.terrains[index].0.clone(), carried))
        });
        let choice = match experiment.trips.choice.clone() {
            Some(Choice::Random(count)) => Some(PortableChoice::Random(count)),
            Some(Choice::Places(names)) => Some(PortableChoice::Places(names)),
            Some(Choice::Listed(source, input)) => {
                Some(PortableChoice::Listed(Table::of(&*source)?.into(), input))
            }
            None => None,
        };
        Ok(Self {
            experiment: Experiment { sites: Vec::new(), trips: TripPlan::default(), ..experiment.clone() },
            maps: maps.collect::<Result<_>>()?,
            trips: (choice, experiment.trips.fixed.clone(), experiment.trips.span_m),
            belief: study.driver.as_ref().and_then(|driver| driver.belief.clone()),
            has_costs: study.has_costs,
            manifest: study.manifest.clone(),
        })
    }

    /// The study again, with the same manifest and the same rows. It is not checked a second time.
    ///
    /// # Errors
    /// If another version of Hillwise checked it, since its rows might differ.
    pub fn into_study(self) -> Result<Study> {
        let Self { mut experiment, maps, trips: (choice, fixed, span_m), belief, has_costs, manifest } = self;
        let (theirs, ours) = (&manifest.version, env!("CARGO_PKG_VERSION"));
        if theirs != ours {
            return Err(Error::input(format!(
                "the experiment is from Hillwise {theirs}, but this is {ours}"
            ))
            .fix("Use one version everywhere, or make the experiment again."));
        }
        let mut terrains = Vec::new();
        for ((digest, carried), note) in maps.into_iter().zip(&manifest.terrains) {
            let name = note.name.clone();
            let (site, kept) = match carried {
                PortableStudy::Map(map) => (Site { name, source: Arc::new(map.clone()) }, Some(map)),
                PortableStudy::Generator(generator) => (Site { name, source: Arc::new(generator) }, None),
            };
            experiment.sites.push(site);
            terrains.push((digest, kept));
        }
        let choice = choice.map(|choice| match choice {
            PortableChoice::Random(count) => Choice::Random(count),
            PortableChoice::Places(names) => Choice::Places(names),
            PortableChoice::Listed(table, input) => Choice::Listed(table, input),
        });
        experiment.trips = TripPlan { choice, fixed, span_m };
        if let Some(belief) = &belief {
            experiment.driving = experiment.driving.map(|driving| driving.believing(belief));
        }
        let (mut parties, driver) = (Parties::new(&experiment)?, Driver::of(&experiment)?);
        parties.options.objective = manifest.objective;
        Ok(Study { experiment, parties, driver, has_costs, manifest, terrains, files: Vec::new() })
    }
}

impl Table {
    fn of(source: &dyn TripSource) -> Result<Self> {
        let mut table = Self::default();
        for page in pages(source.count()) {
            table.published.extend(page.clone().filter_map(|trip| source.published(trip)));
            table.ends.extend(source.ends(page)?);
        }
        Ok(table)
    }
}

impl TripSource for Table {
    fn count(&self) -> u64 {
        self.ends.count()
    }

    fn ends(&self, trips: Range<u64>) -> Result<Vec<[End; 2]>> {
        self.ends.ends(trips)
    }

    fn published(&self, trip: u64) -> Option<Published> {
        self.published.get(trip as usize).copied()
    }
}
