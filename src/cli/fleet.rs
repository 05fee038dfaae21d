//! `hillwise fleet`: many robots at once, with no collision.

use std::path::PathBuf;

use clap::builder::Resettable;
use clap::{ArgGroup, Args};

use super::limits::LimitArgs;
use super::outputs::{ANIMATION, PICTURE, has_extension};
use super::robot::RobotArgs;
use super::scenario::ScenarioArgs;
use super::status::{Result, Status};
use super::terrain::TerrainArgs;
use super::values::one_of;
use super::{console, outputs, values};
use crate::fleet::{Fleet, FleetReport};
use crate::{Animation, Moves, Picture, Terrain};

const EXAMPLES: &str = "\
--robot is the profile of each robot that names none. --set and --extra-incline change every profile.

Examples:
  hillwise fleet terrain/causeway.toml --scenario configs/fleets/causeway.toml --out fleet.png --out fleet.gif
  hillwise fleet random-32-32-10.map --scen random-32-32-10-random-1.scen --agents 100 --moves 4

Exit status: 0 all reached, 1 one cannot even alone, 2 bad input or any other error, 3 undecided.";

#[derive(Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("robots").required(true).args(["scenario", "scen"]))]
#[command(mut_arg("extra_incline", |flag| flag.requires(Resettable::Reset)))]
pub struct FleetArgs {
    #[command(flatten)]
    scenario: ScenarioArgs,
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

    /// Also write a .json, .csv, .png or .gif file; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Vec<PathBuf>,

    /// Print the result as JSON, in place of the summary
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl FleetArgs {
    pub fn run(&self) -> Result<Status> {
        let extensions: Vec<_> = FleetReport::extensions().chain([PICTURE, ANIMATION]).collect();
        self.out.iter().try_for_each(|path| outputs::check_writable(path, &extensions))?;
        let terrain = self.terrain.open()?;
        let fleet = self.open(&terrain)?.moves(self.moves).seed(self.seed);
        outputs::spare(&self.out, terrain.files().chain(fleet.files()).chain(self.robot.file()))?;
        fleet.warnings().iter().for_each(console::warn);
        self.robot.warn_of_surfaces(&terrain);

        let mut report = self.limits.within(|limits| fleet.clone().limits(limits).plan())?;
        report.warnings = console::take_warnings();
        console::print(&if self.json { report.to_json() } else { report.to_string() })?;
        let title = format!("{}: a fleet of {}", self.terrain.name(), report.robots.len());
        for path in &self.out {
            if has_extension(path, PICTURE) {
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
