//! `hillwise fleet`: many robots at once, with no collision.

use std::path::PathBuf;

use clap::builder::Resettable;
use clap::{ArgGroup, Args};

use super::limits::LimitArgs;
use super::outputs::{ANIMATION, has_extension};
use super::robot::RobotArgs;
use super::scenario::ScenarioArgs;
use super::status::{Result, Status};
use super::terrain::TerrainArgs;
use super::values::one_of;
use super::{console, outputs, values};
use crate::fleet::{Fleet, FleetReport};
use crate::{Agent, Animation, Moves, NavMesh, Picture, Position, Terrain};

const MOST_IN_CROWD: i64 = 1000;
/// The flags whose files give each robot its own trip.
const FILES: [&str; 2] = ["scenario", "scen"];
const EXAMPLES: &str = "\
--robot is the profile of each robot that names none. --set and --extra-incline change every profile.

Examples:
  hillwise fleet terrain/causeway.toml --scenario configs/fleets/causeway.toml --out fleet.png --out fleet.gif
  hillwise fleet terrain/marsh.toml --robot husky --count 6 --from start --to goal
  hillwise fleet random-32-32-10.map --scen random-32-32-10-random-1.scen --agents 100 --moves 4

Exit status: 0 all reached, 1 one cannot even alone, 2 bad input or any other error, 3 undecided.";

#[derive(Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("robots").required(true).args(["scenario", "scen", "count"]))]
#[command(mut_arg("extra_incline", |flag| flag.requires(Resettable::Reset)))]
pub struct FleetArgs {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    crowd: CrowdArgs,
    #[command(flatten)]
    robot: RobotArgs,

    /// The directions in which to move from a cell
    #[arg(long, default_value_t = Moves::Eight, value_parser = one_of(&[Moves::Four, Moves::Eight], Moves::name))]
    #[arg(overrides_with = "moves", help_heading = "Search")]
    moves: Moves,

    /// Seeds the random choices; unless time runs out, one seed gives one plan
    #[arg(long, default_value_t = 0, value_parser = values::count)]
    #[arg(allow_negative_numbers = true, help_heading = "Search")]
    seed: u64,

    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    terrain: TerrainArgs,

    /// Also write a .json, .csv, .png, .svg or .gif file; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Vec<PathBuf>,

    /// Print the result as JSON, in place of the summary
    #[arg(long, help_heading = "Output")]
    json: bool,
}

#[derive(Args)]
struct CrowdArgs {
    /// In place of a file, this many robots: the first makes the trip, and the rest make seeded trips around it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_IN_CROWD))]
    #[arg(requires_all = ["from", "to"], conflicts_with = "agents", help_heading = "Fleet")]
    count: Option<u16>,

    /// The first robot's start
    #[arg(
        long,
        value_name = "POSITION",
        requires = "count",
        allow_hyphen_values = true,
        help_heading = "Fleet"
    )]
    #[arg(conflicts_with_all = FILES)]
    from: Option<Position>,

    /// Its goal
    #[arg(
        long,
        value_name = "POSITION",
        requires = "count",
        allow_hyphen_values = true,
        help_heading = "Fleet"
    )]
    #[arg(conflicts_with_all = FILES)]
    to: Option<Position>,

    /// The way that it faces at its start, clockwise from north
    #[arg(
        long,
        value_name = "DEGREES",
        requires = "count",
        allow_hyphen_values = true,
        help_heading = "Fleet"
    )]
    #[arg(conflicts_with_all = FILES)]
    from_heading: Option<f64>,

    /// The way that it must face at its goal
    #[arg(
        long,
        value_name = "DEGREES",
        requires = "count",
        allow_hyphen_values = true,
        help_heading = "Fleet"
    )]
    #[arg(conflicts_with_all = FILES)]
    to_heading: Option<f64>,
}

impl FleetArgs {
    pub fn run(&self) -> Result<Status> {
        let extensions: Vec<_> =
            FleetReport::extensions().chain(Picture::EXTENSIONS).chain([ANIMATION]).collect();
        self.out.iter().try_for_each(|path| outputs::check_writable(path, &extensions))?;
        let terrain = self.terrain.open()?;
        let fleet = self.open(&terrain)?.moves(self.moves).seed(self.seed);
        outputs::spare(&self.out, terrain.files().chain(fleet.files()).chain(self.robot.file()))?;
        fleet.warnings().iter().for_each(console::warn);
        self.robot.warn_of_surfaces(&terrain);

        let mut report = self.limits.within(|limits| fleet.clone().limits(limits).plan())?;
        report.warnings = console::take_warnings();
        console::print(&if self.json { report.to_json() } else { report.to_string() })?;
        let title = self.terrain.name();
        for path in &self.out {
            if Picture::is_format_of(path) {
                Picture::of_fleet(&fleet, &report).title(&title).save(path)?;
            } else if has_extension(path, ANIMATION) {
                Animation::of_fleet(&fleet, &report).title(&title).save(path)?;
            } else {
                report.save(path)?;
            }
            console::note(format_args!("wrote {}", path.display()));
        }
        Ok(report.outcome.into())
    }

    fn open(&self, terrain: &Terrain) -> Result<Fleet> {
        if let CrowdArgs { count: Some(count), from: Some(from), to: Some(to), from_heading, to_heading } =
            &self.crowd
        {
            if !self.robot.is_given() && self.robot.extra_incline_deg() > 0.0 {
                return Err("--extra-incline changes a profile, but none is given. Add --robot.".into());
            }
            let robot = self.robot.change(self.robot.unchanged()?)?;
            let mut agent = Agent::new(&NavMesh::builder(terrain, &robot).moves(self.moves).build()?);
            let trip = (&[from.clone(), to.clone()], [*from_heading, *to_heading]);
            return Ok(self
                .limits
                .within(|limits| Fleet::crowd(&mut agent, trip, (*count).into(), self.seed, &limits))?);
        }
        let fleet = self.scenario.open(terrain, &self.robot.unchanged()?)?;
        let has_profile = fleet.profiles().any(|robot| robot.capacity_wh().is_finite());
        fleet.change_profiles(|robot| {
            if has_profile && robot.capacity_wh().is_infinite() {
                Ok(robot)
            } else {
                self.robot.change(robot)
            }
        })
    }
}
