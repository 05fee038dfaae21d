//! Chooses the values of energy that some windows can tell, and fits them.
//!
//! Values are taken in a fixed order. One is told if the logs hold enough of what it prices, if no mix of earlier ones
//! has nearly the same effect, and if its standard error is small or rules the given value out. The further terms are
//! added only where they explain clearly more.

use nalgebra::DVector;

use super::predict::{Basis, Predictor, Window, total};
use super::samples::Sample;
use super::series::quantile;
use super::solve::{Problem, Unknown};
use super::value::{KEPT, Value};
use crate::Result;
use crate::base::units::{distance, duration, round};

/// The share of a value's effect that earlier values must be unable to mimic.
const LEAST_OWN_SHARE: f64 = 0.08;
/// Neighbouring windows err alike, so this many count as one.
const WINDOWS_ALIKE: f64 = 2.0;
/// A further term must gain this much in twice the log-likelihood for each window, and this much for each of its
/// values. It must also move the windows by this share of their energy.
const LEAST_GAIN: f64 = 0.03;
const LEAST_GAIN_EACH: f64 = 8.0;
const LEAST_EFFECT: f64 = 0.015;
/// Regeneration that does not show as such must take this share off the squared misses.
const LEAST_REGEN_GAIN: f64 = 0.15;
const LEAST_STANDING_S: f64 = 30.0;
const LOW_ROLLING: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Term {
    Rolling(usize),
    Turning(usize),
    Idle,
    Efficiency,
    Regen,
    Force,
    Brake,
    Slip(usize),
}

struct Study<'a> {
    basis: &'a Basis<'a>,
    windows: &'a [Window<'a>],
    problem: Problem<'a>,
}

/// The values of energy, fitted or kept.
pub(super) fn fit(basis: &Basis, windows: &[Window]) -> Result<Vec<Value>> {
    let study = Study { basis, windows, problem: Problem::new(basis, windows) };
    let surfaces = || 0..basis.surfaces.len();
    let usual = surfaces().map(Term::Rolling).chain(surfaces().map(Term::Turning));
    let usual: Vec<Term> = usual.chain([Term::Idle, Term::Efficiency, Term::Regen]).collect();

    let mut open = usual.clone();
    let (mut terms, mut unknowns) = study.first_fit(&open)?;
    // A saving downhill may be only the lighter load, and must not be lightly taken for a way to charge.
    let regen = terms.iter().position(|&term| term == Term::Regen).map(|index| unknowns[index].value);
    if regen > Some(study.problem.predictor(&[])?.robot.regen_efficiency) && !shows_regen(windows) {
        let without = study.first_fit(&usual[..usual.len() - 1])?;
        if study.squares(&unknowns)? > (1.0 - LEAST_REGEN_GAIN) * study.squares(&without.1)? {
            (terms, unknowns) = without;
            open.pop();
        }
    }
    let slips =
        surfaces().filter(|&surface| !basis.is_plain(surface) && basis.surfaces.len() > 1).map(Term::Slip);
    for further in [slips.collect(), vec![Term::Force], vec![Term::Brake]] {
        let rivals: Vec<Term> = match further[..] {
            [Term::Force] if !terms.contains(&Term::Efficiency) => continue,
            // These two pairs are the same but for their bounds.
            [Term::Brake] => terms.iter().copied().filter(|&term| term != Term::Regen).collect(),
            [Term::Slip(_), ..] => terms.iter().copied().filter(|&term| term != Term::Idle).collect(),
            _ => Vec::new(),
        };
        let added = study.told(&further, &rivals, &unknowns, false)?;
        let more = [&terms[..], &added].concat();
        if !added.is_empty() {
            let trial = study.solved(&more, &unknowns)?;
            if study.is_better(&trial, &unknowns)? {
                (terms, unknowns) = (more, trial);
            }
        }
    }
    // The scatter is known only now, and so is which descents take braking.
    terms.retain(|term| !usual.contains(term));
    terms.splice(..0, study.told(&open, &[], &unknowns, true)?);
    if terms.contains(&Term::Force) && !terms.contains(&Term::Efficiency) {
        terms.push(Term::Efficiency);
    }
    let mut unknowns = study.solved(&terms, &unknowns)?;
    study.share_idle(&terms, &mut unknowns);

    let predictor = study.problem.predictor(&unknowns)?;
    let value = |&term: &Term| {
        let (key, fitted) = (study.unknown(term, &predictor).key, terms.iter().position(|&own| own == term));
        let note = match fitted.map(|index| &unknowns[index]) {
            Some(it) if it.value >= it.range[1] || it.value <= it.range[0] => {
                format!("at its physical bound, from {}", study.evidence(term, &predictor).1)
            }
            Some(_) => format!("from {}", study.evidence(term, &predictor).1),
            None if basis.keeps(&key) => KEPT.to_owned(),
            None => study.advice(term),
        };
        Value::new(&basis.profile, &key, fitted.map(|index| unknowns[index].value), note)
    };
    Ok(usual.iter().chain(terms.iter().filter(|term| !usual.contains(term))).map(value).collect())
}

/// Whether the robot draws less on its steepest descents than it does standing; or if it hardly stands, less than nothing.
fn shows_regen(windows: &[Window]) -> bool {
    let samples = || windows.iter().copied().flatten();
    let steep = quantile(samples().filter(|it| it.rise_m < 0.0).map(|it| it.rise_m / it.time_s), 0.25);
    let usual_w = |is_counted: &dyn Fn(&Sample) -> bool| {
        quantile(samples().filter(|it| is_counted(it)).map(|it| it.steady_j / it.time_s), 0.5)
    };
    let standing_s: f64 = samples().filter(|it| it.is_standing()).map(|it| it.time_s).sum();
    let standing_w = if standing_s >= LEAST_STANDING_S { usual_w(&Sample::is_standing) } else { 0.0 };
    usual_w(&|it| it.rise_m <= steep * it.time_s) < standing_w
}

impl Study<'_> {
    /// A term's key and bounds, with the value that a robot has.
    fn unknown(&self, term: Term, Predictor { robot, grounds, .. }: &Predictor) -> Unknown {
        let (name, surface, value, range) = match term {
            Term::Rolling(on) => {
                ("rolling_resistance", Some(on), grounds[on].rolling_resistance, [0.0, 100.0])
            }
            Term::Turning(on) => ("turn_resistance_m", Some(on), grounds[on].turn_resistance_m, [0.0, 100.0]),
            Term::Slip(on) => ("slip_w", Some(on), grounds[on].slip_w, [0.0, 1e9]),
            Term::Idle => ("stamina.idle_w", None, robot.idle_w, [0.0, 1e9]),
            Term::Efficiency => ("stamina.drive_efficiency", None, robot.drive_efficiency, [0.02, 1.0]),
            Term::Regen => ("stamina.regen_efficiency", None, robot.regen_efficiency, [0.0, 1.0]),
            Term::Force => ("stamina.force_loss_per_kn", None, 1000.0 * robot.force_loss_per_n, [0.0, 1e6]),
            Term::Brake => ("stamina.brake_draw", None, robot.brake_draw, [0.0, 10.0]),
        };
        let key = surface.map_or(name.to_owned(), |surface| self.basis.key(surface, name));
        // Other surfaces may take their values from plain ground.
        Unknown { key, value, range, surface: surface.filter(|&surface| !self.basis.is_plain(surface)) }
    }

    fn sum(&self, amount: impl Fn(&Sample) -> f64) -> f64 {
        self.windows.iter().map(|window| total(window, &amount)).sum()
    }

    /// Whether the logs hold enough of what a term prices, and how much that is.
    fn evidence(&self, term: Term, predictor: &Predictor) -> (bool, String) {
        let on = |surface, amount: fn(&Sample) -> f64| {
            self.sum(|it| if it.surface == surface { amount(it) } else { 0.0 })
        };
        match term {
            Term::Rolling(surface) => {
                let run_m = on(surface, |it| it.run_m);
                (run_m >= 5.0, format!("{} of driving", distance(run_m)))
            }
            Term::Turning(surface) => {
                let turned_deg = on(surface, |it| it.turn_rad).to_degrees();
                (turned_deg >= 90.0, format!("{}° of turning", round(turned_deg)))
            }
            Term::Slip(surface) => (true, duration(on(surface, |it| it.time_s))),
            Term::Idle => {
                let standing_s = self.sum(|it| if it.is_standing() { it.time_s } else { 0.0 });
                (
                    true,
                    format!("{}, with {} standing", duration(self.sum(|it| it.time_s)), duration(standing_s)),
                )
            }
            Term::Efficiency | Term::Force => {
                let rises_m = self.windows.iter().map(|window| total(window, |it| it.rise_m).abs());
                let is_hilly = rises_m.sum::<f64>() >= (0.01 * self.sum(|it| it.run_m)).max(1.0);
                (is_hilly, format!("{} of ascent", distance(self.sum(|it| it.rise_m.max(0.0)))))
            }
            Term::Regen | Term::Brake => {
                let spare_m =
                    |it: &Sample| -it.rise_m - predictor.grounds[it.surface].rolling_resistance * it.run_m;
                let run_m = self.sum(|it| if spare_m(it) > 0.0 { it.run_m } else { 0.0 });
                (
                    self.sum(|it| spare_m(it).max(0.0)) >= 0.5,
                    format!("{} of braking downhill", distance(run_m)),
                )
            }
        }
    }

    fn advice(&self, term: Term) -> String {
        let on = |surface: usize| {
            if self.basis.is_plain(surface) { "plain ground" } else { &self.basis.surfaces[surface] }
        };
        match term {
            Term::Rolling(surface) => format!("log a straight drive of 50 m on {}", on(surface)),
            Term::Turning(surface) => {
                format!("log a slalom and a straight drive on {}, with the heading", on(surface))
            }
            Term::Idle | Term::Slip(_) => "log a minute of standing still".to_owned(),
            Term::Efficiency | Term::Force => {
                "log a climb of 5° or more, and a level drive on the same surface".to_owned()
            }
            Term::Regen | Term::Brake => {
                "log a descent that takes braking, and a minute of standing".to_owned()
            }
        }
    }

    /// The candidates that the windows can tell from `rivals` and from each other, near the values `at`.
    fn told(
        &self,
        candidates: &[Term],
        rivals: &[Term],
        at: &[Unknown],
        minds_scatter: bool,
    ) -> Result<Vec<Term>> {
        let (predictor, misses) = (self.problem.predictor(at)?, self.problem.misses(at)?);
        let scatter = misses.component_mul(&self.problem.weights(&misses)) * WINDOWS_ALIKE.sqrt();
        let given = self.problem.predictor(&[])?;
        let mean_w = self.sum(|it| it.steady_j.abs()) / self.sum(|it| it.time_s);
        let (mut earlier, mut told) = (Vec::<DVector<f64>>::new(), Vec::new());
        for &term in rivals.iter().chain(candidates) {
            let unknown = self.unknown(term, &predictor);
            if self.basis.keeps(&unknown.key) || !self.evidence(term, &predictor).0 {
                continue;
            }
            let slopes = self.problem.slopes(at, &misses, &unknown)?;
            let own = earlier.iter().fold(slopes.clone(), |own, other| &own - other * own.dot(other));
            let most_error = match term {
                Term::Idle => 0.15 * mean_w,
                Term::Efficiency => 0.3 * unknown.value,
                Term::Regen => 0.15,
                _ => 0.5 * unknown.value.max(0.05),
            };
            let standard_error = own.component_mul(&scatter).norm() / own.norm_squared();
            let is_contradicted =
                (unknown.value - self.unknown(term, &given).value).abs() > 2.0 * standard_error;
            let is_certain = !minds_scatter || standard_error <= most_error || is_contradicted;
            if own.norm() > LEAST_OWN_SHARE * slopes.norm() && is_certain {
                earlier.push(own.normalize());
                told.extend(candidates.contains(&term).then_some(term));
            }
        }
        Ok(told)
    }

    fn squares(&self, unknowns: &[Unknown]) -> Result<f64> {
        Ok(self.problem.misses(unknowns)?.norm_squared())
    }

    /// Fits the candidates that can be told. Which descents take braking depends on the rolling resistance, so it
    /// starts both from the given one and from a low one.
    fn first_fit(&self, candidates: &[Term]) -> Result<(Vec<Term>, Vec<Unknown>)> {
        let given = self.problem.predictor(&[])?;
        let rolling = self.told(&candidates[..self.basis.surfaces.len()], &[], &[], false)?;
        let low =
            rolling.into_iter().map(|term| Unknown { value: LOW_ROLLING, ..self.unknown(term, &given) });
        let fit_from = |start: &[Unknown]| -> Result<_> {
            let rough = self.solved(&self.told(candidates, &[], start, false)?, start)?;
            let terms = self.told(candidates, &[], &rough, false)?;
            let unknowns = self.solved(&terms, &rough)?;
            Ok((self.squares(&unknowns)?, terms, unknowns))
        };
        let (first, second) = (fit_from(&[])?, fit_from(&low.collect::<Vec<_>>())?);
        let (_, terms, unknowns) = if second.0 < (1.0 - LEAST_GAIN) * first.0 { second } else { first };
        Ok((terms, unknowns))
    }

    /// Fits some terms, starting from the values `at`. All others have their given values.
    fn solved(&self, terms: &[Term], at: &[Unknown]) -> Result<Vec<Unknown>> {
        let predictor = self.problem.predictor(at)?;
        self.problem.solve(terms.iter().map(|&term| self.unknown(term, &predictor)).collect())
    }

    /// Tests the ratio of the likelihoods, where each surface has a scatter of its own.
    fn is_better(&self, more: &[Unknown], fewer: &[Unknown]) -> Result<bool> {
        let before = self.problem.misses(fewer)?;
        let (weights, count) = (self.problem.weights(&before), before.len() as f64);
        let misses = [before, self.problem.misses(more)?].map(|misses| misses.component_mul(&weights));
        let least = (LEAST_EFFECT * self.problem.size()).powi(2);
        let gain = |surface: usize| {
            let own = || (0..self.windows.len()).filter(|&index| self.windows[index][0].surface == surface);
            let [before, after] =
                misses.each_ref().map(|it| own().map(|index| it[index].powi(2) + least).sum::<f64>());
            if after > 0.0 { own().count() as f64 * (before / after).ln() } else { 0.0 }
        };
        let by_chance = LEAST_GAIN_EACH * (more.len() - fewer.len()) as f64;
        let is_likelier =
            (0..self.basis.surfaces.len()).map(gain).sum::<f64>() > by_chance.max(LEAST_GAIN * count);
        Ok(is_likelier && misses[0].norm_squared() - misses[1].norm_squared() > least * count)
    }

    /// What slip takes on every surface alike is idle draw.
    fn share_idle(&self, terms: &[Term], unknowns: &mut [Unknown]) {
        let slips = || {
            terms.iter().enumerate().filter(|(_, term)| matches!(term, Term::Slip(_))).map(|(index, _)| index)
        };
        let idle = terms.iter().position(|&term| term == Term::Idle);
        if let Some(idle) = idle.filter(|_| slips().count() == self.basis.surfaces.len()) {
            let shared_w = slips().map(|index| unknowns[index].value).fold(f64::INFINITY, f64::min);
            slips().for_each(|index| unknowns[index].value -= shared_w);
            unknowns[idle].value += shared_w;
        }
    }
}
