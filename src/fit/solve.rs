//! Least squares on the energy of windows, within bounds and with Huber's loss, by Levenberg and Marquardt's method.

use nalgebra::{DMatrix, DVector};

use super::predict::{Basis, Predictor, Window, total};
use super::series::{SIGMA_PER_MAD, quantile};
use crate::Result;

/// A window that misses by more standard deviations, of those on its surface, counts for less.
const HUBER: f64 = 3.0;
/// Windows are taken to scatter by at least this share of their usual energy.
const LEAST_SCATTER: f64 = 0.01;
const MOST_ROUNDS: usize = 40;

/// A key of the profile that is solved for.
#[derive(Clone, Debug)]
pub(super) struct Unknown {
    pub key: String,
    pub value: f64,
    pub range: [f64; 2],
    /// The one surface that it bears on, if there is just one.
    pub surface: Option<usize>,
}

/// Some windows. Each energy is divided by the root of its window's duration, so that all scatter alike.
pub(super) struct Problem<'a> {
    basis: &'a Basis<'a>,
    windows: &'a [Window<'a>],
    scales: DVector<f64>,
    measured: DVector<f64>,
}

impl<'a> Problem<'a> {
    pub fn new(basis: &'a Basis, windows: &'a [Window]) -> Self {
        let each = |amount: &dyn Fn(Window) -> f64| {
            DVector::from_iterator(windows.len(), windows.iter().map(|it| amount(it)))
        };
        let scales = each(&|window| total(window, |sample| sample.time_s).sqrt().recip());
        let measured = each(&|window| total(window, |sample| sample.steady_j)).component_mul(&scales);
        Self { basis, windows, scales, measured }
    }

    /// The root mean square of the windows' energies.
    pub fn size(&self) -> f64 {
        self.measured.norm() / (self.windows.len() as f64).sqrt()
    }

    pub fn predictor(&self, unknowns: &[Unknown]) -> Result<Predictor> {
        let profile = self.basis.profile.clone();
        self.basis.predictor(unknowns.iter().fold(profile, |profile, it| profile.set(&it.key, it.value)))
    }

    fn miss(&self, predictor: &Predictor, index: usize) -> f64 {
        total(self.windows[index], |sample| predictor.energy_j(sample)) * self.scales[index]
            - self.measured[index]
    }

    pub fn misses(&self, unknowns: &[Unknown]) -> Result<DVector<f64>> {
        let predictor = self.predictor(unknowns)?;
        Ok(DVector::from_fn(self.windows.len(), |index, _| self.miss(&predictor, index)))
    }

    /// How the `misses` of `unknowns` change with one value, which need not be among them.
    pub fn slopes(&self, unknowns: &[Unknown], misses: &DVector<f64>, of: &Unknown) -> Result<DVector<f64>> {
        let nudge =
            1e-6 * of.value.max(0.1) * if of.value < (of.range[1] - 1e-3).max(1e-3) { 1.0 } else { -1.0 };
        let predictor =
            self.predictor(&[unknowns, &[Unknown { value: of.value + nudge, ..of.clone() }]].concat())?;
        Ok(DVector::from_fn(self.windows.len(), |index, _| {
            let bears =
                of.surface.is_none_or(|surface| self.windows[index].iter().any(|it| it.surface == surface));
            if bears { (self.miss(&predictor, index) - misses[index]) / nudge } else { 0.0 }
        }))
    }

    /// What to multiply each miss by, so that its square is as steep as Huber's loss.
    pub fn weights(&self, misses: &DVector<f64>) -> DVector<f64> {
        let surface = |index: usize| self.windows[index][0].surface;
        let limit = |own| {
            let sizes =
                (0..misses.len()).filter(|&index| surface(index) == own).map(|index| misses[index].abs());
            HUBER * (SIGMA_PER_MAD * quantile(sizes, 0.5)).max(LEAST_SCATTER * self.size())
        };
        let limits: Vec<f64> = (0..self.basis.surfaces.len()).map(limit).collect();
        DVector::from_fn(misses.len(), |index, _| {
            (limits[surface(index)] / misses[index].abs()).min(1.0).sqrt()
        })
    }

    pub fn solve(&self, mut unknowns: Vec<Unknown>) -> Result<Vec<Unknown>> {
        let (mut misses, mut damping) = (self.misses(&unknowns)?, 1e-6);
        if unknowns.is_empty() {
            return Ok(unknowns);
        }
        for _ in 0..MOST_ROUNDS {
            let weights = self.weights(&misses);
            let weighted = misses.component_mul(&weights);
            let mut slopes = DMatrix::zeros(misses.len(), unknowns.len());
            for (index, unknown) in unknowns.iter().enumerate() {
                let column = self.slopes(&unknowns, &misses, unknown)?.component_mul(&weights);
                let [low, high] = unknown.range;
                let is_held =
                    if column.dot(&weighted) > 0.0 { unknown.value <= low } else { unknown.value >= high };
                if !is_held {
                    slopes.set_column(index, &column);
                }
            }
            let (normal, downhill, before) =
                (slopes.tr_mul(&slopes), -slopes.tr_mul(&weighted), weighted.norm_squared());
            let mut after = before;
            while after >= before && damping < 1e6 {
                let mut damped = normal.clone();
                damped.set_diagonal(&normal.diagonal().map(|it| it * (1.0 + damping) + 1e-30));
                let moved = stepped(&unknowns, damped, downhill.clone());
                let theirs = self.misses(&moved)?;
                after = theirs.component_mul(&weights).norm_squared();
                damping = if after < before { (damping / 10.0).max(1e-9) } else { damping * 30.0 };
                if after < before {
                    (unknowns, misses) = (moved, theirs);
                }
            }
            if after > before * (1.0 - 1e-6) {
                break;
            }
        }
        Ok(unknowns)
    }
}

/// Takes the step that solves the normal equations. The first value to meet a bound stays there, and the others are
/// solved for again.
fn stepped(unknowns: &[Unknown], mut normal: DMatrix<f64>, mut downhill: DVector<f64>) -> Vec<Unknown> {
    let mut moved = unknowns.to_vec();
    while let Some(steps) = normal.clone().cholesky().map(|factors| factors.solve(&downhill)) {
        let allowed = |index: usize| {
            let Unknown { value, range: [low, high], .. } = moved[index];
            (value + steps[index]).clamp(low, high)
        };
        let is_out = |&index: &usize| (allowed(index) - (moved[index].value + steps[index])).abs() > 0.0;
        let share = |index: usize| (allowed(index) - moved[index].value) / steps[index];
        let Some(first) = (0..moved.len()).filter(is_out).min_by(|&a, &b| share(a).total_cmp(&share(b)))
        else {
            moved.iter_mut().zip(steps.iter()).for_each(|(unknown, step)| unknown.value += step);
            break;
        };
        let bound = allowed(first);
        downhill -= normal.column(first) * (bound - moved[first].value);
        normal.fill_row(first, 0.0);
        normal.fill_column(first, 0.0);
        (moved[first].value, normal[(first, first)], downhill[first]) = (bound, 1.0, 0.0);
    }
    moved
}
