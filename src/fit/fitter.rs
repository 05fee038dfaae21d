//! Fits a profile to logs, or scores one.

use super::holdout::{self, Trial};
use super::log::Log;
use super::predict::{Basis, Predictor, Window, is_named};
use super::report::{Comparison, FitReport, WindowReport};
use super::samples::{Sampler, Samples};
use super::value::{Value, applied};
use super::{doubts, energy, judge, margin, timing};
use crate::base::parallel;
use crate::model::Rules;
use crate::robot::PERCENT_KEY;
use crate::terrain::EARTH_GRAVITY_MPS2;
use crate::{Error, NavMesh, Result, Robot, Terrain};

/// With more trials, several are left out at once.
const MOST_FOLDS: usize = 30;
const FEWEST_TRIALS: usize = 5;
/// The keys that are fitted.
const BY_SURFACE: [&str; 4] = ["rolling_resistance", "speed_factor", "turn_resistance_m", "slip_w"];
const OF_ROBOT: [&str; 8] = [
    "speed_mps",
    "turn_rate_dps",
    "stamina.idle_w",
    "stamina.drive_efficiency",
    "stamina.regen_efficiency",
    "stamina.max_drive_w",
    "stamina.force_loss_per_kn",
    "stamina.brake_draw",
];

/// Sets a robot's profile beside its drive logs.
#[derive(Clone, Debug)]
#[must_use]
pub struct Fitter {
    robot: Robot,
    terrain: Option<Terrain>,
    is_level: bool,
    kept: Vec<String>,
}

/// The logs as samples, the surfaces that those are on, and the gravity.
type Prepared = (Vec<Samples>, Vec<String>, f64);

impl Fitter {
    /// Starts from a profile, whose mass must be that on the drives.
    pub fn new(robot: &Robot) -> Self {
        Self { robot: robot.clone(), terrain: None, is_level: false, kept: Vec::new() }
    }

    /// The ground, for the heights and the surfaces that a log does not give, and for gravity.
    pub fn terrain(mut self, terrain: &Terrain) -> Self {
        self.terrain = Some(terrain.clone());
        self
    }

    /// Takes every drive to be level, whatever its log says.
    pub fn level(mut self) -> Self {
        self.is_level = true;
        self
    }

    /// Leaves a key as it is given. With no table, as in `slip_w`, that is in every table.
    pub fn keep(mut self, key: &str) -> Self {
        self.kept.push(key.trim().to_owned());
        self
    }

    /// Fits every value that the logs can tell, and a margin that covers 19 of 20 further drives. It changes no slope
    /// limit. `docs/fitting.md` gives the method.
    ///
    /// # Errors
    /// If the logs are too short, a log's slopes are not known or it leaves the terrain, a sign is plainly wrong, or a
    /// key to keep is not one that is fitted.
    pub fn fit(&self, logs: &[Log]) -> Result<FitReport> {
        let (samples, surfaces, gravity_mps2) = self.prepare(logs)?;
        let new = surfaces.iter().filter(|name| !self.robot.without_margin().suits(name));
        let profile = new
            .fold(self.robot.to_builder(), |all, name| all.set(&format!("surfaces.{name}.passable"), true));
        let basis = Basis { profile, surfaces: &surfaces, gravity_mps2, kept: &self.kept };
        check_kept(&basis)?;
        let trials = holdout::to_leave_out(&samples, surfaces.len());
        if trials.len() < FEWEST_TRIALS {
            return Err(Error::input("the logs are too short to fit a profile and then test it")
                .fix("Log a minute of driving at the least, and better several drives of some minutes."));
        }

        // The last fold leaves nothing out.
        let folds = trials.len().min(MOST_FOLDS);
        let fits = parallel::map(folds + 1, |(): &mut (), fold| {
            let rest = trials.iter().enumerate().filter(|(index, _)| index % folds != fold);
            fitted(&basis, &rest.flat_map(|(_, trial)| trial.windows.iter().copied()).collect::<Vec<_>>())
        });
        let mut fits = fits.into_iter().collect::<Result<Vec<_>>>()?;
        let (comparisons, windows) = compare(&trials, |index| &fits[index % folds].1);
        let margin_without = |left_out: Option<usize>| {
            let rest = comparisons.iter().enumerate().filter(|&(index, _)| Some(index) != left_out);
            margin::percent(&rest.filter_map(|(_, trial)| trial.ratio()).collect::<Vec<_>>())
        };
        let judged: Vec<_> =
            (0..trials.len()).map(|index| (comparisons[index], margin_without(Some(index)))).collect();
        let (reports, errors) = judge::totals(logs, &samples, &judged);

        let percent = margin_without(None);
        let mut values = fits.swap_remove(folds).0;
        let note =
            format!("covers 19 in 20, by the errors of {} left out of the fit", errors.trials_in_words());
        values.push(Value::new(&basis.profile, PERCENT_KEY, Some(percent), note));
        let warnings = [
            doubts::of_logs(logs, &samples),
            doubts::of_fit(self.robot.without_margin(), &surfaces, &errors, percent),
        ]
        .concat();
        let robot = applied(&basis.profile, &values).build()?;
        Ok(FitReport {
            robot,
            values,
            logs: reports,
            errors,
            warnings,
            trials: comparisons,
            windows,
            surfaces,
        })
    }

    /// Judges the profile as it is.
    ///
    /// # Errors
    /// If a log's slopes are not known, it leaves the terrain or is on a surface that the profile lacks, or a sign is
    /// plainly wrong.
    pub fn score(&self, logs: &[Log]) -> Result<FitReport> {
        let (samples, surfaces, gravity_mps2) = self.prepare(logs)?;
        if let Some(name) = surfaces.iter().find(|name| !self.robot.without_margin().suits(name)) {
            let cause = format!(
                "the logs have the surface `{name}`, but the profile of {} does not",
                self.robot.name()
            );
            return Err(Error::input(cause).fix(format!("Add [surfaces.{name}] to the profile, or fit one.")));
        }
        let basis = Basis { profile: self.robot.to_builder(), surfaces: &surfaces, gravity_mps2, kept: &[] };
        let predictor = basis.predictor(basis.profile.clone())?;
        let (trials, windows) = compare(&holdout::whole(&samples), |_| &predictor);
        let judged: Vec<_> =
            trials.iter().map(|&trial| (trial, self.robot.margin().energy_percent)).collect();
        let ((reports, errors), warnings) =
            (judge::totals(logs, &samples, &judged), doubts::of_logs(logs, &samples));
        Ok(FitReport {
            robot: self.robot.clone(),
            values: Vec::new(),
            logs: reports,
            errors,
            warnings,
            trials,
            windows,
            surfaces,
        })
    }

    fn prepare(&self, logs: &[Log]) -> Result<Prepared> {
        let robot = self.robot.without_margin();
        if robot.is_unlimited() || logs.is_empty() {
            return Err(
                Error::input("a fit needs a profile and a log").fix("Give ‹robot›, and at least one log.")
            );
        }
        if let Some((_, twin)) = logs
            .iter()
            .enumerate()
            .find(|&(index, log)| logs[..index].iter().any(|it| it.readings == log.readings))
        {
            return Err(twin.blame(Error::input("this drive is given twice").fix("Give each once.")));
        }
        let layers = self.terrain.iter().flat_map(Terrain::layer_ranges).map(|(kind, _)| kind);
        if let Some(kind) = layers.into_iter().find(|&kind| kind != crate::LayerKind::Penalty) {
            return Err(Error::input(format!(
                "a fit finds speeds and resistances by surface, so it cannot take a {kind} layer"
            ))
            .fix("Give the terrain without that layer."));
        }
        let rules = self
            .terrain
            .as_ref()
            .map(|terrain| Rules::new(&NavMesh::ground_for(terrain, robot)?, robot))
            .transpose()?;
        let mut cutter =
            Sampler { robot, rules: rules.as_ref(), is_level: self.is_level, surfaces: Vec::new() };
        let samples = logs
            .iter()
            .map(|log| cutter.cut(log).map_err(|error| log.blame(error)))
            .collect::<Result<Vec<_>>>()?;
        doubts::check_signs(&samples.iter().map(|it| &it.all[..]).collect::<Vec<_>>())?;
        let gravity_mps2 = rules.as_ref().map(|rules| rules.gravity_mps2).or(robot.gravity_mps2);
        Ok((samples, cutter.surfaces, gravity_mps2.unwrap_or(EARTH_GRAVITY_MPS2)))
    }
}

/// Refuses a key to keep that would keep nothing.
fn check_kept(basis: &Basis) -> Result<()> {
    let of_surfaces =
        (0..basis.surfaces.len()).flat_map(|surface| BY_SURFACE.map(|name| basis.key(surface, name)));
    let keys: Vec<String> =
        of_surfaces.chain(OF_ROBOT.iter().chain(&BY_SURFACE).map(|&key| key.to_owned())).collect();
    match basis.kept.iter().find(|kept| !keys.iter().any(|key| is_named(key, kept))) {
        None => Ok(()),
        Some(kept) => {
            Err(Error::input(format!("`{kept}` cannot be kept, as it is never fitted from these logs"))
                .suggest(kept, keys.iter().map(String::as_str)))
        }
    }
}

fn fitted(basis: &Basis, windows: &[Window]) -> Result<(Vec<Value>, Predictor)> {
    let mut values = energy::fit(basis, windows)?;
    values.extend(timing::fit(basis, &basis.predictor(applied(&basis.profile, &values))?, windows));
    let predictor = basis.predictor(applied(&basis.profile, &values))?;
    Ok((values, predictor))
}

/// Each trial and each of its windows, by the predictor for its index.
fn compare<'a>(
    trials: &[Trial],
    predictor: impl Fn(usize) -> &'a Predictor,
) -> (Vec<Comparison>, Vec<WindowReport>) {
    let windows: Vec<_> =
        trials.iter().enumerate().map(|(index, trial)| judge::windows(trial, predictor(index))).collect();
    (windows.iter().map(|own| own.iter().map(|window| window.energy).sum()).collect(), windows.concat())
}
