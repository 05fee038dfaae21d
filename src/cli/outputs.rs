//! The flags that say where a report goes, and the checks that come before any work is done for a file.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;

use super::console;
use super::handoff::HandoffArgs;
use super::status::{Result, Status};
use crate::embed::{check_spared, shown_path};
use crate::{NavMesh, Network, NetworkReport, Outcome, Picture, ProfileAxis, Report, Terrain, World};

const HEADING: &str = "Output";
pub const ANIMATION: &str = "gif";
pub const MISSION: &str = "plan";

#[derive(Args)]
pub struct ReportArgs {
    /// Also write a .json, .csv, .geojson, .gpx, .kml, .plan, .png or .svg file, or the terrain and the route as a
    /// .world for Gazebo or an .xml for MuJoCo; may be repeated
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    out: Vec<PathBuf>,

    /// Also write the schedule as a .csv file: every site and stop, with its times and charge
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    schedule: Option<PathBuf>,

    #[command(flatten)]
    profiles: ProfileArgs,
    #[command(flatten)]
    handoff: HandoffArgs,

    /// Print the result as JSON, in place of the summary
    #[arg(long, help_heading = HEADING)]
    json: bool,
}

#[derive(Args)]
pub struct ProfileArgs {
    /// What a picture's profiles run against: distance (the default), or time, in which a charge has a width
    #[arg(long, value_name = "AXIS", help_heading = HEADING)]
    profile_axis: Option<ProfileAxis>,
}

impl ProfileArgs {
    pub fn apply(&self, picture: Picture) -> Picture {
        picture.profile_axis(self.profile_axis.unwrap_or_default())
    }
}

impl ReportArgs {
    /// Checks that each file is of a known format and can be written.
    pub fn check(&self) -> Result<()> {
        self.handoff.check(self.out.iter().any(|path| has_extension(path, MISSION)))?;
        if let Some(path) = &self.schedule {
            check_writable(path, &["csv"])
                .map_err(|error| error.to_string().replacen("--out", "--schedule", 1))?;
            if self.out.contains(path) {
                return Err(format!(
                    "--schedule and --out both name {}. Give each a file of its own.",
                    path.display()
                )
                .into());
            }
        }
        let extensions: Vec<_> =
            Report::extensions().chain(Picture::EXTENSIONS).chain(World::extensions()).collect();
        self.out.iter().try_for_each(|path| check_writable(path, &extensions))
    }

    /// Checks that each format can hold a route on this terrain.
    pub fn suit(&self, terrain: &Terrain) -> Result<()> {
        let mut routes =
            self.out.iter().filter(|path| !Picture::is_format_of(path) && !World::is_format_of(path));
        Ok(routes.try_for_each(|path| Report::check_format(path, terrain))?)
    }

    /// Checks that each format can hold a route on a network.
    pub fn suit_network(&self, network: &Network) -> Result<()> {
        if self.schedule.is_some() {
            return Err("an edge list has no times, so there is no schedule. Leave out --schedule.".into());
        }
        let extensions: Vec<_> = NetworkReport::extensions().chain(Picture::EXTENSIONS).collect();
        self.out.iter().try_for_each(|path| check_writable(path, &extensions))?;
        if self.has_picture() {
            Picture::check_network(network)?;
        }
        Ok(())
    }

    pub fn has_picture(&self) -> bool {
        self.out.iter().any(Picture::is_format_of)
    }

    /// Prints the report, and writes the files.
    pub fn deliver_network(&self, network: &Network, report: &NetworkReport, title: &str) -> Result<Status> {
        console::print(&if self.json { report.to_json() } else { report.to_string() })?;
        for path in &self.out {
            if Picture::is_format_of(path) {
                Picture::of_network_trip(network, report).title(title).save(path)?;
            } else {
                report.save(path)?;
            }
            console::note(format_args!("wrote {}", path.display()));
        }
        Ok(report.outcome.into())
    }

    /// Checks that no file would replace one of these.
    pub fn spare(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        spare(&[&self.out[..], self.schedule.as_slice()].concat(), inputs)
    }

    /// Prints the report, with any `advice` after its summary, and writes the files.
    pub fn deliver(&self, mesh: &NavMesh, mut report: Report, advice: &str, title: &str) -> Result<Status> {
        let outs = without_missions(&self.out, report.outcome);
        report.warnings = console::take_warnings();
        let report = &report;
        console::print(&if self.json { report.to_json() } else { report.summary(advice).to_string() })?;
        let part =
            if report.outcome == Outcome::Reached { "" } else { " (only the part that can be driven)" };
        for path in outs {
            if has_extension(path, MISSION) {
                self.handoff.save(mesh, report, path)?;
                continue;
            }
            if World::is_format_of(path) {
                save_world(World::of(mesh.terrain()).with_route(report), path, part)?;
                continue;
            }
            if Picture::is_format_of(path) {
                self.profiles.apply(Picture::of_trip(mesh, report)).title(title).save(path)?;
            } else {
                report.save(path)?;
            }
            console::note(format_args!("wrote {}{part}", path.display()));
        }
        if let Some(path) = &self.schedule {
            report.save_schedule(path)?;
            console::note(format_args!("wrote {}{part}", path.display()));
        }
        Ok(report.outcome.into())
    }
}

/// `remark` follows the names of its files.
pub fn save_world(world: World, path: &Path, remark: &str) -> Result<()> {
    let files: Vec<_> = world.save(path)?.iter().map(|file| file.display().to_string()).collect();
    console::note(format_args!("wrote {}{remark}", files.join(", ")));
    Ok(())
}

/// The files to write after a trip with this outcome. A mission for a failed one is left out, with a warning.
pub fn without_missions(outs: &[PathBuf], outcome: Outcome) -> Vec<&PathBuf> {
    let (missions, rest): (Vec<_>, Vec<_>) =
        outs.iter().partition(|path| has_extension(path, MISSION) && outcome != Outcome::Reached);
    for path in missions {
        let earlier = if path.is_file() { " The file that is there is an earlier one." } else { "" };
        console::warn(format_args!(
            "{} was not written, as the robot would be stranded.{earlier}",
            shown_path(path)
        ));
    }
    rest
}

/// Checks that none of `outs` would replace one of `inputs`.
pub fn spare(outs: &[PathBuf], inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let inputs: Vec<_> = inputs.into_iter().collect();
    Ok(outs
        .iter()
        .try_for_each(|out| check_spared(out, &inputs))
        .map_err(|error| format!("--out {error}"))?)
}

/// Checks that the file of an `--out` has one of these extensions and can be written.
pub fn check_writable(path: &Path, extensions: &[&str]) -> Result<()> {
    if path.is_dir() {
        return Err(refusal(path, "this is a folder. Name a file inside it."));
    }
    if !extensions.iter().any(|extension| has_extension(path, extension)) {
        let known = extensions.join(" or .");
        return Err(refusal(path, &format!("the extension names no format. End the name with .{known}.")));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(refusal(path, &format!("there is no folder {}. Create it first.", folder.display())));
    }
    // Permissions alone do not show whether a folder takes a new file.
    let why = match fs::metadata(path) {
        Ok(earlier) if earlier.permissions().readonly() => Some("it is read-only".to_owned()),
        Ok(earlier) if !earlier.is_file() => None,
        _ => tempfile::tempfile_in(folder).err().map(|error| error.kind().to_string()),
    };
    why.map_or(Ok(()), |why| {
        Err(refusal(path, &format!("the file cannot be written: {why}. Choose another place.")))
    })
}

fn refusal(path: &Path, message: &str) -> Box<dyn std::error::Error> {
    format!("--out {}: {message}", path.display()).into()
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|given| given.eq_ignore_ascii_case(extension))
}
