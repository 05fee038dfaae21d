//! The flags that describe an experiment. Each replaces what an experiment's file says.

use std::path::{Path, PathBuf};

use clap::Args;

use super::driving::DrivingArgs;
use super::planners::PlannerArgs;
use super::robot::{MarginArgs, Override, robot_help};
use super::status::Result;
use super::terrain::ScaleArgs;
use super::trip::{node, of_flag};
use super::uncertainty::UncertaintyArgs;
use super::values;
use super::values::one_of;
use crate::batch::{Experiment, Sweep};
use crate::flags::TripFlags;
use crate::{Algorithm, Edges, Mission, Moves, Network, Position, Robot};

#[derive(Args)]
pub struct ExperimentArgs {
    /// Terrain files or edge lists, or patterns such as 'maps/*.toml'; or else one experiment's TOML file
    #[arg(value_name = "TERRAIN", required_unless_present_any = ["robot", "places"])]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    trips: TripsArgs,
    #[command(flatten)]
    robots: RobotsArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    planners: PlannerArgs,
    #[command(flatten)]
    driving: DrivingArgs,
    #[command(flatten)]
    uncertainty: UncertaintyArgs,
    #[command(flatten)]
    scale: ScaleArgs,

    /// What reports call the study [default: the first file's name]
    #[arg(long, help_heading = "Output")]
    name: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Trip")]
struct TripsArgs {
    /// A table of trips, with the columns from_col,from_row,to_col,to_row, or from_x…, or from,to
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(long, value_name = "CSV", conflicts_with_all = ["random", "places", "from", "to", "span"])]
    pairs: Option<PathBuf>,

    /// The trips of a Moving AI .scen file; each route is checked against the published length
    #[arg(long, value_name = "FILE", conflicts_with_all = ["pairs", "random", "places", "from", "to", "span"])]
    scen: Option<PathBuf>,

    /// This many random trips on each terrain
    #[arg(long, value_name = "N", value_parser = values::count, allow_negative_numbers = true)]
    random: Option<u64>,

    /// Trips from each of these places to each other; with no names, among all that the terrain has
    #[arg(long, value_name = "NAME,...", num_args = 0..=1, value_delimiter = ',', conflicts_with = "random")]
    places: Option<Vec<String>>,

    /// Start every trip here
    #[arg(long, value_name = "POSITION", value_parser = values::position_text, allow_hyphen_values = true)]
    from: Option<String>,

    /// End every trip here
    #[arg(long, value_name = "POSITION", value_parser = values::position_text, allow_hyphen_values = true)]
    to: Option<String>,

    /// Have every trip do a mission: a .toml file, or waypoints with their work as CSV or GeoJSON
    #[arg(long, value_name = "FILE")]
    mission: Option<PathBuf>,

    /// Only trips whose ends are this many metres apart
    #[arg(long, value_name = "LOW,HIGH", value_parser = values::span, allow_hyphen_values = true)]
    span: Option<[f64; 2]>,

    /// Chooses all that is random [default: 0]
    #[arg(long, value_parser = values::count, allow_negative_numbers = true)]
    seed: Option<u64>,

    #[command(flatten)]
    options: TripFlags<false>,
    /// Follow the edges of an edge list only from their first node to their second
    #[arg(long)]
    directed: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Robots")]
struct RobotsArgs {
    #[arg(long, value_name = "ROBOT", num_args = 1.., help = format!("{}; may be repeated", robot_help()))]
    robot: Vec<PathBuf>,

    /// Override a value of every profile, such as stamina.start_wh=120; may be repeated
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(long, value_name = "KEY=VALUE", value_parser = Override::parse)]
    set: Vec<Override>,

    /// Try each of these values, as in stamina.capacity_wh=100,200,400 or incline.climb_deg=10..30:5; if
    /// repeated, every combination
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(long, value_name = "KEY=VALUES", value_parser = values::parsed::<Sweep>)]
    sweep: Vec<Sweep>,

    /// Add this much to every incline limit of every profile, on every surface
    #[arg(long, value_name = "DEGREES", value_parser = values::degrees, allow_hyphen_values = true)]
    extra_incline: Option<f64>,

    #[command(flatten)]
    margin: MarginArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
struct SearchArgs {
    /// How to search; may be repeated [default: auto]
    #[arg(long, value_parser = one_of(Algorithm::ALL, Algorithm::name), ignore_case = true, value_delimiter = ',')]
    algorithm: Vec<Algorithm>,

    /// The directions in which to move from a cell [default: 8]
    #[arg(long, value_parser = one_of(Moves::ALL, Moves::name))]
    moves: Option<Moves>,

    /// Give up on a trial after this many cells and labels, or inf [default: 100 million, and 20 a cell]
    #[arg(long, value_name = "N", value_parser = work, allow_negative_numbers = true)]
    work_limit: Option<u64>,

    /// Give up on a trial once its labels and bounds take this much memory [default: 768]
    #[arg(long, value_name = "MIB", value_parser = values::mebibytes, allow_hyphen_values = true)]
    memory_limit: Option<usize>,

    /// Keep what is prepared for each terrain and robot in this folder, for the next run
    #[arg(long, value_name = "FOLDER", help_heading = "Run")]
    cache: Option<PathBuf>,

    /// Find the battery that each exhausted trial needs; this is the default
    #[arg(long, overrides_with = "no_needs")]
    needs: bool,

    /// Do not, which is faster
    #[arg(long)]
    no_needs: bool,
}

impl ExperimentArgs {
    pub fn open(&self) -> Result<Experiment> {
        let (paths, robots) = self.paths_and_robots()?;
        let experiment = match (paths.iter().find(|path| Experiment::is_file(path)), paths.len()) {
            (None, _) => paths.iter().try_fold(Experiment::new(), Experiment::terrain_files)?,
            (Some(file), 1) => Experiment::open(file)?,
            (Some(file), _) => {
                drop(Experiment::open(file)?);
                let file = file.display();
                return Err(
                    format!("{file} is an experiment, which names its own terrains. Give it alone.").into()
                );
            }
        };
        let experiment =
            given(experiment.terrain_options(&self.scale.options()), self.name.as_deref(), Experiment::name);
        let experiment = self.driving.apply(experiment);
        if self.search.needs && experiment.given_driving().is_some() {
            return Err("the battery needed is known only for a robot that knows the ground. Leave out --needs, or --drive.".into());
        }
        let experiment = self.robots.apply(self.uncertainty.apply(experiment), &robots)?;
        self.planners.apply(self.search.apply(self.trips.apply(experiment, &paths)?))
    }

    /// `--robot` takes all the words that follow it, so the terrains may be among them.
    fn paths_and_robots(&self) -> Result<(Vec<&PathBuf>, Vec<&PathBuf>)> {
        let (mut paths, mut robots) = (Vec::from_iter(&self.paths), Vec::new());
        for word in &self.robots.robot {
            let is_path = self.paths.is_empty() && !robots.is_empty() && is_other_file(word);
            if is_path { &mut paths } else { &mut robots }.push(word);
        }
        if !paths.is_empty() {
            return Ok((paths, robots));
        }
        let place = self.trips.places.iter().flatten().next_back();
        let taken = place.map(|word| format!(", and `{word}` was read as a value of --places"));
        Err(format!(
            "no terrain is given{}. Put it before the flags, as in `hillwise batch site.toml --robot husky \
             --random 100`.",
            taken.unwrap_or_default()
        )
        .into())
    }
}

/// Whether a word is a file or a pattern, and no robot's.
fn is_other_file(word: &Path) -> bool {
    (word.extension().is_some() || word.is_file()) && !Robot::is_file(word)
}

impl TripsArgs {
    fn apply(&self, experiment: Experiment, maps: &[&PathBuf]) -> Result<Experiment> {
        // A node may have any name.
        let position = |text: &str| match text.parse::<Position>() {
            Err(_) if self.directed || maps.iter().all(Network::recognises) => node(text),
            parsed => parsed,
        };
        let end = |flag: &str, text: Option<&str>| {
            text.map(position).transpose().map_err(|error| format!("{flag}: {error}"))
        };
        let mut experiment = self.pairs.iter().try_fold(experiment, Experiment::trips_file)?;
        experiment = self.scen.iter().try_fold(experiment, Experiment::scenario_file)?;
        experiment = given(experiment, self.directed.then_some(Edges::Directed), Experiment::edges);
        experiment = given(experiment, self.random, Experiment::random_trips);
        let places = self.places.as_ref().map(|names| names.iter().map(|name| name.trim()));
        experiment = given(experiment, places, Experiment::place_trips);
        experiment = given(experiment, end("--from", self.from.as_deref())?, Experiment::start);
        experiment = given(experiment, end("--to", self.to.as_deref())?, Experiment::goal);
        experiment = given(experiment, self.span, Experiment::span_m);
        experiment = given(experiment, self.seed, Experiment::seed);
        let options =
            self.options.over_with(experiment.given_trip_options().clone(), &position).map_err(of_flag)?;
        let mission = self.mission.as_ref().map(Mission::open).transpose()?;
        Ok(mission.iter().fold(experiment.trip_options(options), Experiment::mission))
    }
}

impl RobotsArgs {
    fn apply(&self, mut experiment: Experiment, robots: &[&PathBuf]) -> Result<Experiment> {
        let sets: Vec<_> = self.set.iter().cloned().chain(self.margin.overrides()).collect();
        let mut keys: Vec<&str> = sets.iter().map(|set| set.key.as_str()).collect();
        for key in self.sweep.iter().map(Sweep::key) {
            if keys.contains(&key) {
                return Err(
                    format!("{key} is set or swept twice. Give all its values in one --sweep.").into()
                );
            }
            keys.push(key);
        }
        if !robots.is_empty() {
            experiment = robots.iter().try_fold(experiment.without_robots(), Experiment::robot_file)?;
        }
        experiment = sets.iter().fold(experiment, |all, set| all.set(&set.key, set.setting()));
        experiment = self.sweep.iter().cloned().fold(experiment, Experiment::sweep);
        Ok(given(experiment, self.extra_incline, Experiment::extra_incline_deg))
    }
}

impl SearchArgs {
    fn apply(&self, mut experiment: Experiment) -> Experiment {
        if !self.algorithm.is_empty() {
            experiment = experiment.algorithms(self.algorithm.iter().copied());
        }
        experiment = given(experiment, self.moves, Experiment::moves);
        experiment = given(experiment, self.work_limit, Experiment::work_limit);
        experiment = given(experiment, self.memory_limit, Experiment::memory_limit_bytes);
        experiment = given(experiment, self.cache.clone(), Experiment::cache);
        given(experiment, (self.needs || self.no_needs).then_some(self.needs), Experiment::needs)
    }
}

/// Applies a flag, if it was given.
fn given<T>(
    experiment: Experiment,
    value: Option<T>,
    set: impl FnMut(Experiment, T) -> Experiment,
) -> Experiment {
    value.into_iter().fold(experiment, set)
}

fn work(text: &str) -> std::result::Result<u64, &'static str> {
    if text.trim().eq_ignore_ascii_case("inf") { Ok(u64::MAX) } else { values::count(text) }
}
