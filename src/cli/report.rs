//! `hillwise report`: the results of a stored run, from its database alone.

use std::ffi::OsString;
use std::fmt::Write;

use clap::Args;

use super::results::{ResultArgs, Results, judge};
use super::status::{Result, Status};
use super::{console, database, outputs};
use crate::batch::Delivery;
use crate::store::{Store, StoredRun};

const EXAMPLES: &str = "\
Examples:
  hillwise report study.db --out report.html --out trials.csv
  hillwise report postgres://ann@db.example.org/studies --list
  hillwise report study.db --run 2 --json

Exit status: 0 done, 1 under --min-success or a published length contradicted, 2 bad input or any other error,
3 too incomplete for --min-success.";

/// As many digits of a fingerprint as a list shows, and as `--run` needs.
const SHORT_DIGITS: usize = 8;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Report {
    /// The SQLite file or PostgreSQL URL that `hillwise batch --db` wrote to
    #[arg(value_name = "PATH_OR_URL", required_unless_present = "db")]
    database: Option<OsString>,

    /// The database, as `batch` spells it
    #[arg(long, conflicts_with = "database", hide = true)]
    db: Option<OsString>,

    /// The run: its number, its name, or the start of its fingerprint [default: the only one]
    #[arg(long)]
    run: Option<String>,

    /// List the runs instead
    #[arg(long, conflicts_with_all = ["run", "out", "min_success"])]
    list: bool,

    #[command(flatten)]
    results: ResultArgs,
}

impl Report {
    pub fn run(&self) -> Result<Status> {
        let database =
            database::parse(self.database.as_ref().or(self.db.as_ref()).expect("one is required"))?;
        let delivery = self.results.over(Delivery::default())?;
        outputs::spare(&delivery.out, database.path())?;
        let mut store = database::open(&database)?;
        let runs = store.runs()?;
        if self.list {
            console::print(&if delivery.json {
                json(&mut store, &runs)?
            } else {
                table(&mut store, &runs)?
            })?;
            return Ok(Status::Done);
        }
        let run = self.choose(&mut store, &runs).map_err(|error| format!("{database}: {error}"))?;
        let manifest = store.manifest(&run)?;
        manifest.warnings.iter().for_each(console::warn);
        let mut results = Results::new(&manifest, &delivery)?;
        store.trials(&run, 0..run.trials)?.try_for_each(|trial| results.add(&trial?))?;
        let stored = results.trials();
        let summary = results.deliver()?;
        if stored < run.trials {
            console::warn(format_args!(
                "run {} is incomplete: these results cover {stored} of its {} trials. To finish it, repeat its \
                 `hillwise batch` command, for each shard.",
                run.id, run.trials
            ));
            return Ok(if delivery.min_success.is_some() {
                Status::Undecided
            } else {
                judge(&summary, None)
            });
        }
        Ok(judge(&summary, delivery.min_success))
    }

    fn choose(&self, store: &mut Store, runs: &[StoredRun]) -> Result<StoredRun> {
        let fitting = self.run.as_deref().map_or_else(|| runs.to_vec(), |wanted| fitting(runs, wanted));
        let (fault, listed) = match &fitting[..] {
            [run] => return Ok(run.clone()),
            _ if runs.is_empty() => {
                return Err("it holds no run. Store one with `hillwise batch --db`.".into());
            }
            [] => (format!("there is no run `{}`", self.run.as_deref().unwrap_or_default()), runs),
            several => (format!("{} runs could be meant", several.len()), several),
        };
        Err(format!("{fault}. Give the number of one with --run.\n{}", table(store, listed)?.trim_end())
            .into())
    }
}

/// A run's number wins over another's name, so that every run can be chosen.
fn fitting(runs: &[StoredRun], wanted: &str) -> Vec<StoredRun> {
    if let Some(numbered) = runs.iter().find(|run| run.id.to_string() == wanted) {
        return vec![numbered.clone()];
    }
    let digits = wanted.to_ascii_lowercase();
    let fits = |run: &&StoredRun| {
        run.name == wanted || (digits.len() >= SHORT_DIGITS && run.fingerprint.starts_with(&digits))
    };
    runs.iter().filter(fits).cloned().collect()
}

fn table(store: &mut Store, runs: &[StoredRun]) -> Result<String> {
    let mut text =
        String::from("run  started (UTC)        fingerprint      stored      trials  state       name\n");
    for run in runs {
        let (StoredRun { id, fingerprint, name, started_utc, trials, .. }, stored) = (run, store.count(run)?);
        let state = if stored < *trials { "incomplete" } else { "complete" };
        let name = name.replace(char::is_control, " ");
        writeln!(
            text,
            "{id:>3}  {started_utc}  {fingerprint:11.SHORT_DIGITS$}  {stored:>10}  {trials:>10}  {state:10}  {name}"
        )?;
    }
    Ok(text)
}

fn json(store: &mut Store, runs: &[StoredRun]) -> Result<String> {
    let mut listed = Vec::new();
    for run in runs {
        let stored = store.count(run)?;
        listed.push(serde_json::json!({
            "run": run.id,
            "name": run.name,
            "fingerprint": run.fingerprint,
            "version": run.version,
            "started_utc": run.started_utc,
            "trials": run.trials,
            "stored": stored,
            "complete": stored >= run.trials,
        }));
    }
    Ok(serde_json::to_string_pretty(&serde_json::json!({ "runs": listed }))?)
}
