//! Every robot with every algorithm and every combination of swept values.

use std::collections::HashSet;

use super::trial_options::TrialOptions;
use super::{Experiment, Party};
use crate::{Algorithm, Error, ErrorKind, Objective, Result, Robot, TripOptions};

/// The most parties in one experiment.
const MOST_PARTIES: usize = 10_000;

/// An experiment's parties, checked as far as they can be with no terrain.
#[derive(Debug)]
pub(crate) struct Parties {
    pub list: Vec<Party>,
    /// Each robot with each combination of swept values.
    pub variants: Vec<Robot>,
    /// For each party, an index into `variants`.
    pub variant_of: Vec<usize>,
    pub options: TrialOptions,
}

impl Parties {
    /// An error's key is that of the setting, or of the profile, at fault.
    pub fn new(experiment: &Experiment) -> Result<Self> {
        let mut robots: Vec<Robot> = experiment.robots.iter().map(|(robot, _)| robot.clone()).collect();
        if robots.is_empty() {
            robots.push(Robot::unlimited());
        }
        let (mut algorithms, mut seen) = (experiment.algorithms.clone(), HashSet::new());
        algorithms.retain(|&algorithm| seen.insert(algorithm));
        if algorithms.is_empty() {
            algorithms.push(experiment.options.algorithm);
        }
        if !experiment.planners.is_empty() && !algorithms.iter().any(|algorithm| proves_best(*algorithm)) {
            algorithms.push(Algorithm::Auto);
        }
        let planners = experiment.planners.iter().map(|named| (Algorithm::Auto, Some(named.name.clone())));
        let methods: Vec<_> = algorithms.iter().map(|&algorithm| (algorithm, None)).chain(planners).collect();
        let combinations = combinations(experiment, robots.len() * methods.len())?;
        let options = options(experiment, &robots, &algorithms)?;

        let mut variants = Vec::new();
        for robot in &robots {
            for swept in &combinations {
                variants.push(variant(experiment, robot, swept)?);
            }
        }
        let names =
            distinct(variants.iter().step_by(combinations.len()).map(|robot| robot.name().to_owned()));
        let (mut list, mut variant_of) = (Vec::new(), Vec::new());
        for (index, name) in names.iter().enumerate() {
            for (algorithm, planner) in &methods {
                for (variant, swept) in (index * combinations.len()..).zip(&combinations) {
                    let capacity_wh = Some(variants[variant].capacity_wh()).filter(|wh| wh.is_finite());
                    let (robot, floor_wh) = (name.clone(), variants[variant].battery.reserve_wh);
                    let (algorithm, planner, swept) = (*algorithm, planner.clone(), swept.clone());
                    list.push(Party {
                        robot,
                        algorithm,
                        planner,
                        swept,
                        capacity_wh,
                        floor_wh,
                        exemption: None,
                    });
                    variant_of.push(variant);
                }
            }
        }
        Ok(Self { list, variants, variant_of, options })
    }
}

/// Whether a planner under test can be held against it.
pub(super) fn proves_best(algorithm: Algorithm) -> bool {
    !matches!(algorithm, Algorithm::Simple | Algorithm::BreadthFirst | Algorithm::DepthFirst)
}

/// The names, with a number after any that is already taken.
pub(super) fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut taken = HashSet::new();
    let free = |name: String| {
        let numbered = (2..u32::MAX).map(|number| format!("{name} ({number})"));
        let mut choices = [name.clone()].into_iter().chain(numbered);
        choices.find(|choice| taken.insert(choice.clone())).expect("there are more numbers than names")
    };
    names.map(free).collect()
}

/// One value of each sweep, in every way; the last sweep changes fastest.
fn combinations(experiment: &Experiment, parties_each: usize) -> Result<Vec<Vec<f64>>> {
    let counts = experiment.sweeps.iter().map(|sweep| sweep.values().len());
    if counts.fold(parties_each, usize::saturating_mul) > MOST_PARTIES {
        let cause = format!("robots × algorithms × swept values is past the limit of {MOST_PARTIES}");
        return Err(
            Error::new(ErrorKind::TooLarge, cause).fix("Sweep fewer values, or split the experiment.")
        );
    }
    Ok(experiment.sweeps.iter().fold(vec![Vec::new()], |earlier, sweep| {
        let longer = earlier
            .iter()
            .flat_map(|start| sweep.values().iter().map(|&last| [&start[..], &[last]].concat()));
        longer.collect()
    }))
}

fn options(experiment: &Experiment, robots: &[Robot], algorithms: &[Algorithm]) -> Result<TrialOptions> {
    let unlimited = robots.iter().find(|robot| robot.is_unlimited());
    // The study makes this distance if no map turns out to have weights.
    let usual = if unlimited.is_some() { Objective::Cost } else { Objective::Energy };
    let options = TrialOptions {
        objective: experiment.options.objective.unwrap_or(usual),
        trip: experiment.options.clone(),
        ends_at_last_site: experiment.ends_at_last_site,
        needs: experiment.needs
            && experiment.driving.is_none()
            && robots.iter().any(|robot| !robot.is_unlimited()),
    };
    if !(0.0..=90.0).contains(&experiment.extra_incline_deg) {
        let cause =
            format!("the extra incline is {}, but must be from 0 to 90", experiment.extra_incline_deg);
        return Err(Error::input(cause).fix("Give it in degrees.").for_key("extra_incline_deg"));
    }
    // A weight or a heuristic needs one algorithm that takes it; the others go without.
    let algorithm = *algorithms.iter().find(|algorithm| algorithm.is_steered()).unwrap_or(&algorithms[0]);
    TripOptions { algorithm, ..options.trip.clone() }.check()?;
    crate::agent::check_objective(unlimited.unwrap_or(&robots[0]), Some(options.objective))?;
    Ok(options)
}

fn variant(experiment: &Experiment, robot: &Robot, swept: &[f64]) -> Result<Robot> {
    if experiment.overrides.is_empty() && swept.is_empty() {
        return Ok(robot.with_extra_incline(experiment.extra_incline_deg));
    }
    if robot.is_unlimited() {
        return Err(Error::input("setting or sweeping a value changes a profile, but none is given")
            .fix("Add a robot."));
    }
    if robot.to_builder().build().as_ref() != Ok(robot) {
        return Err(Error::input(format!(
            "{} would lose its extra incline as its profile changes",
            robot.name()
        ))
        .fix("Give the extra incline to the experiment instead."));
    }
    let swept = experiment.sweeps.iter().map(super::Sweep::key).zip(swept);
    let builder =
        experiment.overrides.iter().fold(robot.to_builder(), |all, (key, value)| all.set(key, value.clone()));
    let built = swept.clone().fold(builder, |all, (key, &value)| all.set(key, value)).build();
    let built = built.map_err(|error| {
        let values: Vec<_> = swept.map(|(key, value)| format!(" with {key}={value}")).collect();
        error.about(&format!("{}{}", robot.name(), values.join(" and")))
    })?;
    Ok(built.with_extra_incline(experiment.extra_incline_deg))
}
