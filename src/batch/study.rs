//! An experiment that has been checked from end to end, and described.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::digest::Digest;
use super::driver::Driver;
use super::network::NodeTrips;
use super::parties::{Parties, distinct};
use super::trips::{Choice, TripList, pages};
use super::{Experiment, Input, Manifest, Map, Relief, TerrainNote, Uncertainty, settings};
use crate::agent::choice;
use crate::base::names::shown_path;
use crate::{Algorithm, Cell, Edges, Error, NavMesh, Network, Objective, Result, Terrain};

/// The first terrain is kept from the check to the run, and others while all fit in this many cells.
const KEPT_CELLS: u64 = 4_000_000;
/// The most points in all terrains' reliefs, unless each would be under 16 on a side.
const RELIEF_POINTS: u32 = 1 << 20;

/// A checked [`Experiment`], ready to [`run`](Study::run).
#[derive(Debug)]
pub struct Study {
    pub(super) experiment: Experiment,
    pub(super) parties: Parties,
    pub(super) driver: Option<Driver>,
    /// Whether a map has weights, or they are what is minimised.
    pub(super) has_costs: bool,
    pub(super) manifest: Manifest,
    /// For each terrain: its digest, and itself if it is kept.
    pub(super) terrains: Vec<(String, Option<Map>)>,
    pub(super) files: Vec<PathBuf>,
}

impl Study {
    /// Opens each terrain in turn, and checks every party and trip on it. Terrains are generated on the
    /// caller's Rayon pool: to use fewer cores, call this inside `ThreadPool::install`.
    ///
    /// # Errors
    /// If anything would keep a trial from being run. A bad trip in a list is no error, but an
    /// [`Outcome::Invalid`](crate::Outcome::Invalid) row.
    pub fn new(experiment: &Experiment) -> Result<Self> {
        let names = terrain_names(experiment);
        let Some(first) = names.first() else {
            return Err(Error::input("the experiment has no terrain")
                .fix("Name one, as in `terrains = [\"valley.toml\"]`, or add a [[generate]] table."));
        };
        experiment.trips.check()?;
        if names.len() > 1 && experiment.trips.scenarios().is_some() {
            return Err(Error::input(format!("scenarios are for one map, but there are {}", names.len()))
                .fix("Run each map with its own."));
        }
        experiment.uncertainty.iter().try_for_each(Uncertainty::check)?;
        let parties = Parties::new(experiment)?;
        let manifest = Manifest {
            name: experiment.name.clone().unwrap_or_else(|| first.clone()),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            fingerprint: String::new(),
            seed: experiment.seed,
            objective: parties.options.objective,
            settings: settings::of(experiment, &parties),
            inputs: Vec::new(),
            terrains: Vec::new(),
            sweeps: experiment.sweeps.iter().map(|sweep| sweep.key().to_owned()).collect(),
            parties: parties.list.clone(),
            drives: experiment.uncertainty.map_or(0, |uncertainty| uncertainty.drives),
            needs: parties.options.needs,
            warnings: Vec::new(),
        };
        let mut study = Self {
            experiment: experiment.clone(),
            parties,
            driver: Driver::of(experiment)?,
            has_costs: experiment.options.objective == Some(Objective::Cost),
            manifest,
            terrains: Vec::new(),
            files: experiment.files.clone(),
        };
        let (mut digest, mut surfaces, mut cells) = (study.begin_digest(), BTreeSet::new(), 0);
        for (site, name) in experiment.sites.iter().zip(names) {
            let map = site.source.open(&experiment.map_reading())?;
            let whole =
                Input { role: "terrain".to_owned(), name: name.clone(), sha256: Digest::of_map(&map) };
            digest.text(&whole.sha256);
            let added = study.check_kind(&map).and_then(|()| match &map {
                Map::Terrain(terrain) => study.add_terrain(&name, terrain, &mut digest),
                Map::Network(network) => study.add_network(&name, network, &mut digest),
            });
            added.map_err(|error| error.about(&format!("on {name}")))?;
            let files: Vec<&Path> = match &map {
                Map::Terrain(terrain) => {
                    surfaces.extend(terrain.surface_names().into_iter().map(str::to_owned));
                    terrain.files().collect()
                }
                Map::Network(_) => site.source.path().into_iter().collect(),
            };
            study.files.extend(files.iter().map(PathBuf::from));
            study.manifest.inputs.extend(site.source.inputs(&files, whole.clone())?);
            cells += map.size();
            let is_kept = study.terrains.is_empty() || cells <= KEPT_CELLS;
            study.terrains.push((whole.sha256, is_kept.then_some(map)));
        }
        study.add_belief(&mut digest)?;
        study.add_planners(&mut digest)?;
        if !study.has_costs && study.manifest.objective == Objective::Cost {
            (study.manifest.objective, study.parties.options.objective) =
                (Objective::Distance, Objective::Distance);
        }
        digest.text(&format!("{} {:?}", study.manifest.objective, study.manifest.parties));
        study.manifest.fingerprint = digest.hex();
        study.add_other_inputs();
        study.warn_of_idle_keys(&surfaces);
        study.warn_of_idle_options();
        study.manifest.warnings.extend(experiment.uncertainty.and_then(|uncertainty| uncertainty.warning()));
        Ok(study)
    }

    /// What it is.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Reasons to doubt its results, in sentences for the user.
    pub fn warnings(&self) -> &[String] {
        &self.manifest.warnings
    }

    /// Every file that it read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(AsRef::as_ref)
    }

    /// A map, as it was when it was checked.
    pub(super) fn map(&self, index: usize) -> Result<Map> {
        let (digest, kept) = &self.terrains[index];
        if let Some(map) = kept {
            return Ok(map.clone());
        }
        let map = self.experiment.sites[index].source.open(&self.experiment.map_reading())?;
        if Digest::of_map(&map) == *digest {
            return Ok(map);
        }
        let name = &self.manifest.terrains[index].name;
        Err(Error::input(format!("the terrain {name} has changed since the study began"))
            .fix("Put it back as it was, or start again."))
    }

    /// Takes in all but the maps, and the objective and the parties, which depend on them.
    fn begin_digest(&self) -> Digest {
        let (mut digest, manifest) = (Digest::default(), &self.manifest);
        digest.text(&format!("{} {}", manifest.version, manifest.seed));
        // What those files hold is part of each terrain.
        let settings = manifest.settings.iter().filter(|(key, _)| !crate::TerrainOptions::names_files(key));
        digest.text(&format!("{:?}", settings.collect::<Vec<_>>()));
        self.parties.variants.iter().for_each(|robot| digest.text(&Digest::of_robot(robot)));
        digest
    }

    fn check_kind(&self, map: &Map) -> Result<()> {
        let is_edge_list = matches!(map, Map::Network(_));
        if !self.terrains.is_empty() && is_edge_list != self.manifest.has_edge_lists() {
            Err(Error::input("edge lists and terrains cannot be in one study").fix("Run them apart."))
        } else if !is_edge_list && self.experiment.edges == Edges::Directed {
            Err(Error::input("only an edge list can be directed").fix("Leave out ‹directed›."))
        } else {
            Ok(())
        }
    }

    fn add_network(&mut self, name: &str, network: &Network, digest: &mut Digest) -> Result<()> {
        let trips = NodeTrips::new(&self.experiment, network, self.terrains.len())?;
        for party in &self.parties.list {
            choice::on_network(network, &self.parties.options.of(party.algorithm))?;
        }
        let options = &self.experiment.options;
        options
            .sites()
            .map(|site| site.at)
            .chain(options.or_to.clone())
            .try_for_each(|at| network.node("a waypoint or a goal", &at.to_string()).map(drop))?;
        self.has_costs = true;
        self.manifest
            .warnings
            .extend(network.warnings().iter().map(|warning| format!("on {name}: {warning}")));
        let mut invalid = Invalid::default();
        digest.bytes(&trips.count.to_le_bytes());
        for page in pages(trips.count) {
            for named in trips.get(page)? {
                digest.text(&format!("{:?} {:?}", named.names, named.fault));
                named.fault.into_iter().for_each(|reason| invalid.add(reason));
            }
        }
        self.manifest.warnings.extend(invalid.warning(name, trips.count));
        self.manifest.terrains.push(TerrainNote {
            name: name.to_owned(),
            cols: 0,
            rows: 0,
            corner: Cell::new(0, 0),
            resample: 1,
            cell_size_m: [1.0; 2],
            trips: trips.count,
            longest_span_m: 0.0,
            relief: Relief::default(),
            axes: None,
        });
        Ok(())
    }

    /// Refuses an algorithm that does not suit a terrain. Only jumps, negative weights and a turning radius need a
    /// navmesh to tell.
    fn check_algorithms(&self, terrain: &Terrain) -> Result<()> {
        let Parties { list, variants, variant_of, options } = &self.parties;
        let is_negative = terrain.surface_names().iter().any(|surface| terrain.weight(surface) < 0.0);
        let has_radius = variants.iter().any(|robot| robot.turn_radius_m > 0.0);
        if self.driver.is_some() {
            variants.iter().try_for_each(|robot| robot.check_turns_on_spot("a simulated drive"))?;
        }
        if !is_negative && !has_radius && list.iter().all(|party| party.algorithm != Algorithm::JumpPoint) {
            return Ok(());
        }
        variants.iter().enumerate().try_for_each(|(index, robot)| {
            let mesh = NavMesh::builder(terrain, robot).moves(self.experiment.moves).build()?;
            let mut own = list.iter().zip(variant_of).filter(|&(_, &variant)| variant == index);
            own.try_for_each(|(party, _)| options.algorithm_on(&mesh, party.algorithm).map(drop))
        })
    }

    fn check_scenarios(&mut self, terrain: &Terrain, digest: &mut Digest) -> Result<()> {
        let Some(scenarios) = self.experiment.trips.scenarios() else { return Ok(()) };
        self.manifest.warnings.extend(scenarios.suit(terrain)?);
        for published in (0..scenarios.count()).filter_map(|trip| scenarios.published(trip)) {
            // The tolerance comes from a power, whose last bits may differ between platforms.
            digest.text(&format!("{} {:.3e}", published.length, published.tolerance));
        }
        let Parties { variants, variant_of, options, .. } = &self.parties;
        let exemptions = super::exemptions::exemptions(&self.experiment, options, terrain, variants)?;
        for (party, &variant) in self.manifest.parties.iter_mut().zip(variant_of) {
            let own = party.planner.as_ref().map(|name| format!("{name} need not keep to the grid"));
            party.exemption = own.or_else(|| exemptions[variant].clone());
        }
        Ok(())
    }

    /// A robot may have other limits than its profile gives.
    fn add_limits(&self, terrain: &Terrain, digest: &mut Digest) -> Result<()> {
        for robot in &self.parties.variants {
            // Ground that depends on the robot.
            for warning in NavMesh::warnings_for(terrain, robot) {
                digest.text(&warning);
            }
            for surface in terrain.surface_names() {
                digest.bytes(
                    robot.surface_model(surface)?.incline.degrees.map(f64::to_le_bytes)[..3].as_flattened(),
                );
            }
            // Rows that were stored with turns unjudged must not be resumed where the rule for a turn bears on them.
            if robot.turn_radius_m > 0.0 || NavMesh::builder(terrain, robot).build()?.has_turn_limits() {
                digest.text("turns");
            }
        }
        Ok(())
    }

    fn add_planners(&mut self, digest: &mut Digest) -> Result<()> {
        super::under_test::check_study(&self.experiment, &self.manifest)?;
        for input in self.experiment.planners.iter().flat_map(|named| named.planner.inputs()) {
            digest.text(&input.sha256);
            self.manifest.inputs.push(input);
        }
        Ok(())
    }

    fn add_belief(&mut self, digest: &mut Digest) -> Result<()> {
        let source = self.experiment.driving.as_ref().and_then(|driving| driving.belief.as_ref());
        let belief = self.driver.as_ref().and_then(|driver| driver.belief.as_ref());
        let Some((source, belief)) = source.zip(belief) else { return Ok(()) };
        let (name, files) = ("the believed map", belief.files().collect::<Vec<_>>());
        let whole =
            Input { role: "belief".to_owned(), name: name.to_owned(), sha256: Digest::of_terrain(belief) };
        digest.text(&whole.sha256);
        self.parties.variants.iter().try_for_each(|robot| NavMesh::check(belief, robot))?;
        self.add_limits(belief, digest)?;
        self.files.extend(files.iter().map(PathBuf::from));
        self.manifest.inputs.extend(source.inputs(&files, whole)?);
        self.manifest
            .warnings
            .extend(belief.warnings().iter().map(|warning| format!("on {name}: {warning}")));
        Ok(())
    }

    fn add_terrain(&mut self, name: &str, terrain: &Terrain, digest: &mut Digest) -> Result<()> {
        self.parties.variants.iter().try_for_each(|robot| NavMesh::check(terrain, robot))?;
        self.add_limits(terrain, digest)?;
        self.experiment.options.check_on(terrain)?;
        self.check_algorithms(terrain)?;
        self.check_scenarios(terrain, digest)?;
        self.has_costs |= terrain.is_weighted();
        if terrain.has_penalty() && !self.manifest.has_penalty() {
            self.manifest.settings.push((Manifest::PENALTY_KEY.to_owned(), true.to_string()));
        }
        let cautions = self.parties.variants.iter().map(|robot| NavMesh::warnings_for(terrain, robot));
        let mut cautions = cautions.max_by_key(Vec::len).unwrap_or_default();
        if let Some(driver) = &self.driver {
            cautions.extend(driver.check(&self.experiment, &self.parties, terrain)?);
        }
        self.manifest.warnings.extend(
            terrain.warnings().iter().chain(&cautions).map(|warning| format!("on {name}: {warning}")),
        );

        let trips =
            TripList::new(&self.experiment.trips, terrain, self.experiment.seed, self.terrains.len())?;
        let (mut longest_span_m, mut invalid) = (0.0_f64, Invalid::default());
        digest.bytes(&trips.count().to_le_bytes());
        for page in pages(trips.count()) {
            for placed in trips.get(page)? {
                match placed.ends {
                    Ok(ends @ [from, to]) => {
                        digest
                            .bytes([from.col, from.row, to.col, to.row].map(u32::to_le_bytes).as_flattened());
                        longest_span_m = longest_span_m.max(trips.span_m(ends));
                    }
                    Err(reason) => {
                        digest.bytes(&u32::MAX.to_le_bytes());
                        digest.text(&format!("{:?} {reason}", placed.shown));
                        invalid.add(reason);
                    }
                }
            }
        }
        self.manifest.warnings.extend(invalid.warning(name, trips.count()));
        let side = (RELIEF_POINTS / self.experiment.sites.len() as u32).isqrt().clamp(16, 256);
        self.manifest.terrains.push(TerrainNote {
            name: name.to_owned(),
            cols: terrain.cols(),
            rows: terrain.rows(),
            corner: Cell::new(terrain.grid.cut.block.cols.start, terrain.grid.cut.block.rows.start),
            resample: terrain.resample(),
            cell_size_m: terrain.cell_size_m(),
            trips: trips.count(),
            longest_span_m,
            relief: Relief::sampled(terrain, &self.parties.variants, side),
            axes: Some(crate::terrain::axes::Axes::of(&terrain.grid)),
        });
        Ok(())
    }

    fn add_other_inputs(&mut self) {
        for (robot, input) in &self.experiment.robots {
            self.manifest.inputs.push(input.clone().unwrap_or_else(|| Input {
                role: "robot".to_owned(),
                name: robot.name().to_owned(),
                sha256: Digest::of_robot(robot),
            }));
        }
        if let Some(Choice::Listed(_, input)) = &self.experiment.trips.choice {
            self.manifest.inputs.extend(input.clone());
        }
    }

    fn warn_of_idle_options(&mut self) {
        let keys: Vec<_> = self.experiment.scale.settings().map(|(key, _)| key).collect();
        let mut sites = self.experiment.sites.iter().filter(|site| site.source.path().is_none());
        if let Some(first) = sites.next().filter(|_| !keys.is_empty()) {
            let others =
                Some(sites.count()).filter(|&count| count > 0).map(|count| format!(" and {count} more"));
            self.manifest.warnings.push(format!(
                "on {}{}: only a terrain that is read from a file takes {}, so this goes without.",
                first.name,
                others.unwrap_or_default(),
                keys.join(", ")
            ));
        }
    }

    /// A profile may name any surface, so a misspelt one would change nothing and pass unseen.
    fn warn_of_idle_keys(&mut self, surfaces: &BTreeSet<String>) {
        for key in self.experiment.overrides.keys().chain(&self.manifest.sweeps) {
            let named = key.strip_prefix("surfaces.").and_then(|rest| rest.rsplit_once('.'));
            if let Some((surface, _)) = named.filter(|(surface, _)| !surfaces.contains(*surface)) {
                let known = surfaces.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
                let warning =
                    format!("{key} changes nothing: no terrain has the surface `{surface}`, only {known}.");
                self.manifest.warnings.push(warning);
            }
        }
    }
}

/// The invalid trips of one map.
#[derive(Default)]
struct Invalid {
    count: u64,
    first_reason: Option<String>,
}

impl Invalid {
    fn add(&mut self, reason: String) {
        self.count += 1;
        self.first_reason.get_or_insert(reason);
    }

    fn warning(self, map: &str, trips: u64) -> Option<String> {
        let verb = if self.count == 1 { "is invalid." } else { "are invalid. The first:" };
        Some(format!("on {map}: {} of {trips} trips {verb} {}", self.count, self.first_reason?))
    }
}

/// Files that share a name go by their paths.
fn terrain_names(experiment: &Experiment) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let names = experiment.sites.iter().map(|site| &site.name);
    let shared: BTreeSet<_> = names.filter(|&name| !seen.insert(name)).collect();
    let paths: Vec<&Path> = experiment.sites.iter().filter_map(|site| site.source.path()).collect();
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    let common =
        paths.first().filter(|path| path.is_absolute()).and_then(|it| it.ancestors().skip(1).find(holds_all));
    distinct(experiment.sites.iter().map(|site| match site.source.path() {
        Some(path) if shared.contains(&site.name) => {
            shown_path(common.and_then(|common| path.strip_prefix(common).ok()).unwrap_or(path))
        }
        _ => site.name.clone(),
    }))
}
