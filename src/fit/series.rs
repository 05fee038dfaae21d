//! Readings in order of time, and the little statistics that a fit needs.

use std::f64::consts::{PI, TAU};

/// A pause in readings is a gap if it is longer than this, and than so many usual intervals.
const GAP_S: f64 = 3.0;
const GAP_INTERVALS: f64 = 10.0;
/// The standard deviation of a normal distribution, in median absolute deviations.
pub(super) const SIGMA_PER_MAD: f64 = 1.4826;

/// At least one time, each with `N` values. Between two times the values change evenly.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Series<const N: usize = 1>(pub Vec<(f64, [f64; N])>);

impl<const N: usize> Series<N> {
    /// The values at a time; beyond the ends, those of the nearest.
    pub fn at(&self, time_s: f64) -> [f64; N] {
        let after = self.0.partition_point(|&(own_s, _)| own_s <= time_s);
        let ((from_s, from), (to_s, to)) = (self.0[after.max(1) - 1], self.0[after.min(self.0.len() - 1)]);
        let share = if to_s > from_s { (time_s - from_s) / (to_s - from_s) } else { 0.0 };
        std::array::from_fn(|axis| from[axis] + share * (to[axis] - from[axis]))
    }

    /// The sum so far of an amount for each interval, which is given its duration and the values at its ends.
    pub fn accumulated(&self, mut amount: impl FnMut(f64, [f64; N], [f64; N]) -> f64) -> Series {
        let sums = self.0.windows(2).scan(0.0, |sum, pair| {
            *sum += amount(pair[1].0 - pair[0].0, pair[0].1, pair[1].1);
            Some((pair[1].0, [*sum]))
        });
        Series([(self.0[0].0, [0.0])].into_iter().chain(sums).collect())
    }

    /// Its first time and its last.
    pub fn span(&self) -> [f64; 2] {
        [self.0[0].0, self.0[self.0.len() - 1].0]
    }

    /// Its values against something that never falls, such as the distance driven, in place of time.
    pub fn against(&self, clock: &Series) -> Self {
        Self(self.0.iter().map(|&(time_s, values)| (clock.at(time_s)[0], values)).collect())
    }

    pub fn usual_interval_s(&self) -> f64 {
        quantile(self.0.windows(2).map(|pair| pair[1].0 - pair[0].0).filter(|&it| it > 0.0), 0.5)
    }

    /// The start and the end of each stretch of time with no gap.
    pub fn stretches(&self) -> Vec<[f64; 2]> {
        let longest_s = GAP_S.max(GAP_INTERVALS * self.usual_interval_s());
        let stretches = self.0.chunk_by(|a, b| b.0 - a.0 <= longest_s);
        stretches.map(|points| [points[0].0, points[points.len() - 1].0]).collect()
    }
}

impl Series {
    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|&(_, [value])| value)
    }

    pub fn is_constant(&self) -> bool {
        self.values().all(|value| value.to_bits() == self.0[0].1[0].to_bits())
    }

    pub fn integral(&self) -> Self {
        self.accumulated(|time_s, [from], [to]| time_s * from.midpoint(to))
    }

    pub fn change(&self, [from_s, to_s]: [f64; 2]) -> f64 {
        self.at(to_s)[0] - self.at(from_s)[0]
    }

    /// For angles that wrap round: how far they have turned since the first, the shorter way each time.
    pub fn unwrapped(&self) -> Self {
        self.accumulated(|_, [from], [to]| (to - from + PI).rem_euclid(TAU) - PI)
    }

    /// Its times, each with its own value and that of another series.
    pub fn paired(&self, other: &Self) -> Series<2> {
        Series(self.0.iter().map(|&(time_s, [own])| (time_s, [own, other.at(time_s)[0]])).collect())
    }
}

/// The value that this share of the values is below; 0 if there are none.
pub(super) fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    let place = share * values.len().saturating_sub(1) as f64;
    values
        .get(place.ceil() as usize)
        .map_or(0.0, |above| above + (values[place as usize] - above) * (place.ceil() - place))
}

/// The value that half of the weight is below, of pairs of a value and a weight.
pub(super) fn weighted_median(pairs: impl IntoIterator<Item = [f64; 2]>) -> Option<f64> {
    let mut pairs: Vec<[f64; 2]> = pairs.into_iter().collect();
    pairs.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    let mut left = pairs.iter().map(|[_, weight]| weight).sum::<f64>() / 2.0;
    pairs.into_iter().find_map(|[value, weight]| {
        left -= weight;
        (left <= 0.0).then_some(value)
    })
}
