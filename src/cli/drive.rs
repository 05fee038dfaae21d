//! `hillwise drive`: a robot that learns the ground as it goes.

use std::path::PathBuf;

use clap::Args;

use super::driving::SenseArgs;
use super::limits::LimitArgs;
use super::outputs::{ANIMATION, MISSION, has_extension};
use super::robot::{MarginArgs, RobotArgs};
use super::search::SearchArgs;
use super::status::{Result, Status};
use super::terrain::TerrainArgs;
use super::trip::{Map, TripArgs};
use super::{console, outputs};
use crate::{Agent, Animation, Drive, DriveReport, NavMesh, Picture, Report};

const EXAMPLES: &str = "\
TERRAIN is the true ground. The robot senses around it, replans, and makes one move at a time. The flags for a
terrain apply to the believed map too, and the time limit is for the whole drive.

Examples:
  hillwise drive terrain/crossing.toml --believe terrain/crossing_old.toml --robot husky --from farm --to mill
  hillwise drive terrain/dunes.toml --robot husky --from start --to goal --turn-back --out trip.png
  hillwise drive terrain/maze.txt --sense 3 --out trip.gif

Exit status: 0 reached, 1 not reached, 2 bad input or any other error, 3 undecided.";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args(hide_refused))]
pub struct DriveArgs {
    #[command(flatten)]
    trip: TripArgs,
    #[command(flatten)]
    senses: SenseArgs,
    #[command(flatten)]
    robot: RobotArgs,
    #[command(flatten)]
    margin: MarginArgs,

    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    terrain: TerrainArgs,

    /// Also write a .json, .csv, .geojson, .gpx, .kml, .plan, .png, .svg or .gif file; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Vec<PathBuf>,
    #[command(flatten)]
    profiles: outputs::ProfileArgs,
    #[command(flatten)]
    handoff: super::handoff::HandoffArgs,

    /// Print the result as JSON, in place of the summary
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl DriveArgs {
    pub fn run(&self) -> Result<Status> {
        let extensions: Vec<_> = Report::extensions().chain(Picture::EXTENSIONS).chain([ANIMATION]).collect();
        self.out.iter().try_for_each(|path| outputs::check_writable(path, &extensions))?;
        self.handoff.check(self.out.iter().any(|path| has_extension(path, MISSION)))?;
        let robot = self.robot.open(&self.margin)?;
        let (Map::Terrain(terrain), trip) = self.trip.open(&self.terrain)? else {
            return Err(
                "an edge list has no ground to drive on. Give a terrain, or use `hillwise plan`.".into()
            );
        };
        let belief = self.senses.believe.as_deref().map(|path| self.terrain.open_alike(path)).transpose()?;
        let (pictures, routes): (Vec<_>, Vec<_>) =
            self.out.iter().partition(|path| Picture::is_format_of(path) || has_extension(path, ANIMATION));
        routes.into_iter().try_for_each(|path| Report::check_format(path, &terrain))?;
        let maps = terrain.files().chain(belief.iter().flat_map(crate::Terrain::files));
        outputs::spare(&self.out, maps.chain(self.robot.file()).chain(self.trip.file()))?;

        let mesh = self.robot.mesh(&terrain, &robot, self.search.moves)?;
        let trip = if pictures.is_empty() { trip } else { trip.watched() };
        let mut driven = self.limits.within(|limits| {
            let drive = belief.iter().fold(Drive::new(trip.limits(limits)), Drive::believing);
            let drive = self.senses.sense.into_iter().fold(drive, Drive::sense_m);
            Agent::new(&mesh).drive(&if self.senses.turn_back { drive.turning_back() } else { drive })
        })?;
        if let Some(asked_m) = self.senses.sense.filter(|&asked_m| asked_m < driven.sense_m) {
            console::warn(format_args!(
                "--sense {asked_m} was raised to {:.2} m, the least that shows whether the next move is safe.",
                driven.sense_m
            ));
        }
        let outs = outputs::without_missions(&self.out, driven.report.outcome);
        driven.report.warnings = console::take_warnings();
        let sketch = driven.report.sketch(&terrain).map(|sketch| format!("\n\n{sketch}")).unwrap_or_default();
        console::print(&if self.json { driven.to_json() } else { format!("{driven}{sketch}") })?;
        self.save(&outs, &mesh, &driven)?;
        Ok(driven.report.outcome.into())
    }

    fn save(&self, outs: &[&PathBuf], mesh: &NavMesh, driven: &DriveReport) -> Result<()> {
        let title = format!("{}: {}", self.terrain.name(), self.trip.in_words());
        for path in outs {
            if has_extension(path, outputs::MISSION) {
                self.handoff.save(mesh, &driven.report, path)?;
                continue;
            }
            if Picture::is_format_of(path) {
                self.profiles.apply(Picture::of_drive(mesh, driven)).title(&title).save(path)?;
            } else if has_extension(path, ANIMATION) {
                Animation::of_drive(mesh, driven).title(&title).save(path)?;
            } else {
                driven.save(path)?;
            }
            console::note(format_args!("wrote {}", path.display()));
        }
        Ok(())
    }
}

/// Keeps the flags that a drive refuses out of its help.
fn hide_refused(flag: clap::Arg) -> clap::Arg {
    let is_refused = flag.get_id() == "directed" || flag.get_help_heading() == Some("Smoothing");
    if is_refused { flag.hide(true) } else { flag }
}
