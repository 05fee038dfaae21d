//! `hillwise fit`: a profile from drive logs, or a profile's score against them.

use std::path::PathBuf;

use clap::Args;

use super::console;
use super::outputs::{check_writable, spare};
use super::robot::{Override, is_file, open_profile, overridden};
use super::status::{Result, Status};
use super::terrain::ScaleArgs;
use crate::fit::{Fitter, Log, LogOptions};

const LOGS: &str = "Logs";
const EXAMPLES: &str = "\
A log needs time_s; power_w, or voltage_v and current_a; and x and y, lon and lat, or speed_mps.
It may have heading_deg or yaw_rate_dps, z or pitch_deg, and surface.

Examples:
  hillwise fit logs/*.csv --robot husky --set mass_kg=70 --out mine.toml --out fit.html
  hillwise fit yard.csv --robot rover.toml --level --column time_ms=stamp --column current_a=-amps
  hillwise fit bags/monday bags/tuesday --robot mine.toml --terrain site.tif --score";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Fit {
    /// One for each drive: a CSV file, an MCAP file, or the folder of a ROS 2 bag
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<PathBuf>,

    /// The profile to start from, with the robot's mass on these drives: a TOML file, or a bundled name
    #[arg(long, value_name = "ROBOT")]
    robot: PathBuf,

    /// Override a value of the profile first, such as mass_kg=70; may be repeated
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(long, value_name = "KEY=VALUE", value_parser = Override::parse)]
    set: Vec<Override>,

    /// Do not fit this key of the profile; may be repeated
    #[arg(long, value_name = "KEY", conflicts_with = "score")]
    keep: Vec<String>,

    /// Judge the profile as it is
    #[arg(long)]
    score: bool,

    /// Also write the fitted profile as .toml, the report as .html or .json, or its charts as .svg; may be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,

    /// Print the result as JSON, in place of the summary
    #[arg(long)]
    json: bool,

    /// Read a column under a name that gives its unit, as in time_ms=stamp. A - before the heading changes its sign,
    /// and no heading leaves it out; may be repeated
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(long, value_name = "NAME=HEADING", value_parser = column, help_heading = LOGS)]
    column: Vec<(String, String)>,

    /// The topic to read, where a bag has several of one type; may be repeated
    #[arg(long, value_name = "TOPIC", help_heading = LOGS)]
    topic: Vec<String>,

    /// Take every drive to be level
    #[arg(long, help_heading = LOGS)]
    level: bool,

    /// The ground, for the heights and surfaces that a log lacks; repeat it for each tile
    #[arg(long, value_name = "TERRAIN", help_heading = LOGS)]
    terrain: Vec<PathBuf>,

    #[command(flatten)]
    scale: ScaleArgs,
}

fn column(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (name, heading) =
        text.split_once('=').ok_or("it needs a name and a heading. Write them as in time_ms=stamp.")?;
    Ok((name.to_owned(), heading.to_owned()))
}

impl Fit {
    pub fn run(&self) -> Result<Status> {
        let formats = &["html", "json", "svg", "toml"][..if self.score { 3 } else { 4 }];
        self.out.iter().try_for_each(|path| check_writable(path, formats))?;
        if self.terrain.is_empty() && self.scale != ScaleArgs::default() {
            return Err("a flag for a terrain is given, but no terrain. Add --terrain.".into());
        }
        let robot = overridden(open_profile(&self.robot)?, &self.set)?;
        let options =
            self.column.iter().fold(LogOptions::new(), |all, (name, heading)| all.column(name, heading));
        let options = self.topic.iter().fold(options, |all, topic| all.topic(topic));
        let logs =
            self.logs.iter().map(|path| Log::open(path, &options)).collect::<crate::Result<Vec<_>>>()?;
        let terrain = (!self.terrain.is_empty()).then(|| self.scale.open(&self.terrain)).transpose()?;
        let inputs = logs.iter().flat_map(Log::files).chain(Some(&self.robot).filter(|path| is_file(path)));
        spare(&self.out, inputs.map(PathBuf::as_path).chain(terrain.iter().flat_map(crate::Terrain::files)))?;

        let fitter = terrain.iter().fold(Fitter::new(&robot), Fitter::terrain);
        let fitter =
            self.keep.iter().fold(if self.level { fitter.level() } else { fitter }, |all, key| all.keep(key));
        let mut report = if self.score { fitter.score(&logs)? } else { fitter.fit(&logs)? };
        report.warnings.iter().for_each(console::warn);
        report.warnings = console::take_warnings();
        console::print(&if self.json { report.to_json() } else { report.to_string() })?;
        for path in &self.out {
            report.save(path)?;
            console::note(format_args!("wrote {}", path.display()));
        }
        Ok(Status::Done)
    }
}
