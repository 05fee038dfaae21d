//! `hillwise site`: where to put chargers.

use std::path::{Path, PathBuf};

use clap::Args;

use super::console;
use super::limits::LimitArgs;
use super::outputs::{self, has_extension};
use super::robot::{MarginArgs, RobotArgs};
use super::search::SearchArgs;
use super::status::{Result, Status};
use super::terrain::TerrainArgs;
use super::trip::TripArgs;
use crate::embed::edits;
use crate::flags::number;
use crate::{Agent, Cell, Outcome, Picture, Siting, SitingReport, Terrain};

const TERRAIN: &str = "toml";

const EXAMPLES: &str = "\
The robot starts at --from and must get back there. Sites are served in one mission, and each cell of an
area by a trip of its own. The terrain's own chargers count.

Examples:
  hillwise site site.toml --robot husky --mission survey.toml --charger-power 500 --out sited.toml
  hillwise site site.toml --robot husky --from dock --area field.geojson --out sited.toml --out sited.png
  hillwise site site.toml --robot husky --from dock --area 100,20,399,219 --json

Exit status: 0 all is served, 1 something cannot be, 2 bad input or any other error, 3 undecided.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Site {
    #[command(flatten)]
    trip: TripArgs,
    /// In place of sites, serve every cell of this: a GeoJSON file, a rectangle as --window takes it, or `all`
    #[arg(long, value_name = "AREA", allow_hyphen_values = true, help_heading = "Trip")]
    area: Option<String>,
    /// The new chargers' power, in watts. By default, charging takes no time
    #[arg(long, value_name = "W", value_parser = number, allow_negative_numbers = true, help_heading = "Trip")]
    charger_power: Option<f64>,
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

    /// Also write a .toml terrain file with the chargers in it, or a .json, .png or .svg file; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Vec<PathBuf>,
    /// Print the result as JSON, in place of the summary
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl Site {
    pub fn run(&self) -> Result<Status> {
        self.out.iter().try_for_each(|path| {
            outputs::check_writable(path, &[&[TERRAIN, "json"], &Picture::EXTENSIONS[..]].concat())
        })?;
        let robot = self.robot.open(&self.margin)?;
        let (terrain, siting) = self.question()?;
        let area_file = self.area.as_deref().map(Path::new).filter(|path| path.is_file());
        outputs::spare(
            &self.out,
            terrain.files().chain(self.robot.file()).chain(self.trip.file()).chain(area_file),
        )?;
        let mesh = self.robot.mesh(&terrain, &robot, self.search.moves)?;
        let siting = self.charger_power.into_iter().fold(siting, Siting::power_w);
        let sited = self.limits.within(|limits| Agent::new(&mesh).site(&siting.limits(limits)))?;
        console::print(&if self.json { sited.to_json() } else { sited.to_string() })?;
        self.out.iter().try_for_each(|path| self.save(&sited, path))?;
        Ok(if sited.outcome == Outcome::Reached && !sited.unserved.is_empty() {
            Outcome::Blocked
        } else {
            sited.outcome
        }
        .into())
    }

    fn question(&self) -> Result<(Terrain, Siting)> {
        let Some(area) = &self.area else {
            let (terrain, trip) = self.trip.open_round(&self.terrain)?;
            return Ok((terrain, Siting::of_trip(trip)));
        };
        let home = self.trip.start_alone("--area")?;
        let terrain = self.terrain.open()?;
        let cells: Vec<Cell> = match area.trim() {
            all if all.eq_ignore_ascii_case("all") => terrain.cells().collect(),
            window if window.contains(',') && !Path::new(window).is_file() => window
                .parse()
                .and_then(|window| terrain.cells_in(&window))
                .map_err(|error| format!("--area: {error}"))?,
            file => terrain.cells_in_file(file)?,
        };
        Ok((terrain, Siting::of_area(home, cells)))
    }

    fn save(&self, sited: &SitingReport, path: &Path) -> Result<()> {
        if Picture::is_format_of(path) {
            let title = format!("{}: {}", self.terrain.name(), sited.reason);
            let Some(picture) = Picture::of_siting(sited) else {
                console::warn(format_args!("{} was not written, as nothing was planned.", path.display()));
                return Ok(());
            };
            picture.title(title).save(path)?;
        } else if !has_extension(path, TERRAIN) {
            sited.save_json(path)?;
        } else if sited.outcome == Outcome::Reached {
            // Paths in a file start from its own folder.
            let is_here = path.parent().is_none_or(|folder| folder.as_os_str().is_empty());
            let (paths, options) = (self.terrain.paths(), self.terrain.options());
            sited.save_terrain(
                path,
                &if is_here { edits::head(paths, &options) } else { edits::head_anywhere(paths, options) },
            )?;
        } else {
            console::warn(format_args!(
                "{} was not written, as no chargers were found that would do.",
                path.display()
            ));
            return Ok(());
        }
        console::note(format_args!("wrote {}", path.display()));
        Ok(())
    }
}
