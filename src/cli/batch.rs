//! `hillwise batch`: many trials, their rows and their summary.

use std::ffi::{OsStr, OsString};

use clap::Args;

use super::database::StoredShard;
use super::experiment::ExperimentArgs;
use super::progress::Progress;
use super::results::{ResultArgs, Results, judge};
use super::status::{Result, Status};
use super::{console, database, interrupt, outputs, values};
use crate::batch::{Ending, Shard, Study};

const EXAMPLES: &str = "\
Every robot, algorithm and swept value gets the same trips. Flags replace what an experiment's file says.

Examples:
  hillwise batch terrain/jacksboro.toml --robot husky --robot spot --random 1000 --seed 1 --out trials.csv
  hillwise batch site.toml --robot rover.toml --pairs trips.csv --min-success 0.95
  hillwise batch 'maps/*.toml' --robot husky --random 500 --sweep stamina.capacity_wh=100..500:100
  hillwise batch configs/experiments/battery.toml --shard 1/4 --db study.db
  hillwise batch site.toml --robot husky --random 200 --drive --believe old.toml --sense 50
  hillwise batch site.toml --robot husky --random 200 --planner 'mine=python3 plan.py' --out report.html
  hillwise batch arena.map --scen arena.map.scen --algorithm astar,jps
  hillwise batch roads.txt --directed --random 100

Exit status: 0 done, 1 under --min-success or a published length contradicted, 2 bad input or any other error,
3 stopped by Ctrl-C.";

#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = "hillwise batch <TERRAIN>... [OPTIONS]")]
pub struct Batch {
    #[command(flatten)]
    experiment: ExperimentArgs,

    /// How many threads work; the rows are the same with any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::count, allow_negative_numbers = true)]
    #[arg(help_heading = "Run")]
    threads: Option<u64>,

    /// Run only part I of N, from 1; the parts add up to the whole
    #[arg(long, value_name = "I/N", value_parser = values::parsed::<Shard>, help_heading = "Run")]
    shard: Option<Shard>,

    /// Store the trials in this SQLite file or PostgreSQL database, and resume from those that it holds
    #[arg(long, value_name = "PATH_OR_URL", help_heading = "Run")]
    db: Option<OsString>,

    #[command(flatten)]
    results: ResultArgs,
}

impl Batch {
    pub fn run(&self) -> Result<Status> {
        let experiment = self.experiment.open()?;
        let delivery = self.results.over(experiment.delivery().clone())?;
        let threads = self.threads.map(|threads| threads as usize).or(delivery.threads).unwrap_or(0);
        let shard = self.shard.or(delivery.shard).unwrap_or_default();
        let database = self.db.as_deref().or(delivery.db.as_deref().map(OsStr::new));
        let database = database.map(database::parse).transpose()?;
        limit_threads(threads)?;
        let study = Study::new(&experiment)?;
        outputs::spare(&delivery.out, study.files())?;
        study.warnings().iter().for_each(console::warn);
        let stored = database
            .map(|database| StoredShard::open(database, study.manifest(), shard, &delivery.out))
            .transpose()?;

        let mut results = Results::new(study.manifest(), &delivery)?;
        let run = study.run().threads(threads).shard(shard);
        let (trials, resume) =
            (run.trials(), if stored.is_some() { " Repeat the command to resume." } else { "" });
        let ending = interrupt::cancellable(|cancel| {
            let run = run.cancel(cancel);
            if let Some(stored) = stored {
                return stored.complete(run, |trial| results.add(trial));
            }
            let mut progress = Progress::new(trials);
            run.for_each(|trial| {
                progress.advance();
                Ok(results.add(&trial)?)
            })
        })?;

        if ending != Ending::Finished {
            results.print()?;
            let files = if delivery.out.is_empty() { "" } else { " No file was written." };
            console::note(format_args!(
                "Stopped after {} of {trials} trials.{files}{resume}",
                results.trials()
            ));
            return Ok(Status::Undecided);
        }
        let summary = results.deliver()?;
        Ok(judge(&summary, delivery.min_success))
    }
}

/// What is done outside the run's own threads, such as generating terrain, uses Rayon's global pool.
fn limit_threads(threads: usize) -> Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(cores));
    Ok(pool.build_global().map_err(|error| format!("threads cannot be started: {error}. Use fewer."))?)
}
