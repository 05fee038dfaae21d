//! The command line: one file for each command, and for each group of flags that commands share.

mod batch;
mod check;
mod compare;
mod completions;
mod console;
mod costs;
mod courier;
mod database;
mod drive;
mod driving;
mod experiment;
mod fit;
mod fleet;
mod generate;
mod handoff;
mod info;
mod init;
mod interrupt;
mod limits;
mod mesh;
mod outputs;
mod plan;
mod planners;
mod progress;
mod reach;
#[cfg(test)]
mod reference;
mod remedies;
mod report;
mod results;
mod robot;
mod scenario;
mod search;
mod secrets;
mod site;
mod spelling;
mod status;
mod terrain;
mod trip;
mod uncertainty;
mod values;
mod view;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

use status::{Result, Status};

const EXAMPLES: &str = "\
Get started:
  hillwise view
  hillwise init
  hillwise plan terrain/jacksboro.toml --robot husky --from base --to summit --out route.png

Exit status: 0 reached or done, 1 not reached, 2 bad input or any other error, 3 undecided.";

/// Can this robot get there, by which way, and if not, why not?
#[derive(Parser)]
#[command(name = "hillwise", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Plan a robot's route to a goal, through any waypoints
    Plan(plan::Plan),
    /// Show a terrain in the browser: click a start and a goal, and watch the robot try
    View(view::View),
    /// Plan one trip by every algorithm that applies, and set the results side by side
    Compare(compare::Compare),
    /// Map all the ground that a robot can get to, or get to and back from
    Reach(reach::ReachArgs),
    /// Place as few chargers as will serve some sites or an area
    Site(site::Site),
    /// Replay a given route, and name the first step that fails
    Check(check::Check),
    /// Simulate a robot that learns the ground as it goes, and replans
    Drive(drive::DriveArgs),
    /// Plan many robots at once, with no collision
    Fleet(fleet::FleetArgs),
    /// Run many trips, and say what share each robot can make
    Batch(Box<batch::Batch>),
    /// Dispatch delivery robots on a city map, and score them
    Courier(courier::Courier),
    /// Fit a robot's profile to its drive logs, and say how far to trust it
    Fit(fit::Fit),
    /// Rebuild the results of a batch from its database
    Report(report::Report),
    /// Write a robot's navmesh for other tools
    Mesh(mesh::MeshArgs),
    /// Describe a terrain
    Info(info::Info),
    /// Write the sample terrains, robot profiles and experiments
    Init(init::Init),
    /// Make a seeded fractal terrain
    Generate(generate::Generate),
    /// Print a completion script for a shell
    Completions(completions::Completions),
}

/// Runs the `hillwise` program, and returns its exit status. The first of `args` is the program's name.
///
/// It prints to standard output and standard error, and may take over Ctrl-C.
pub fn run_program(args: impl IntoIterator<Item = OsString>) -> u8 {
    crate::embed::share_heap_if_limited();
    console::take_warnings();
    let status = dispatch(secrets::hide(args.into_iter().collect())).unwrap_or_else(|error| {
        console::note(format_args!("error: {}", spelling::message(&*error)));
        Status::Error
    });
    status as u8
}

pub(crate) fn dispatch(args: Vec<OsString>) -> Result<Status> {
    let command = match Cli::try_parse_from(args) {
        Ok(cli) => cli.command,
        // Help and the version arrive here too.
        Err(message) => {
            console::delivered(message.print())?;
            return Ok(if message.use_stderr() { Status::Error } else { Status::Done });
        }
    };
    match command {
        Command::Plan(plan) => plan.run(),
        Command::View(view) => view.run(),
        Command::Compare(compare) => compare.run(),
        Command::Reach(reach) => reach.run(),
        Command::Site(site) => site.run(),
        Command::Check(check) => check.run(),
        Command::Drive(drive) => drive.run(),
        Command::Fleet(fleet) => fleet.run(),
        Command::Batch(batch) => batch.run(),
        Command::Courier(courier) => courier.run(),
        Command::Fit(fit) => fit.run(),
        Command::Report(report) => report.run(),
        Command::Mesh(mesh) => mesh.run(),
        Command::Info(info) => info.run(),
        Command::Init(init) => init.run(),
        Command::Generate(generate) => generate.run(),
        Command::Completions(completions) => completions.run(Cli::command()),
    }
}
