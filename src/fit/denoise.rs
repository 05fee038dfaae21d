//! Takes the noise out of a track, a height or a heading, which would else add to distance, climbing and turning.
//!
//! The readings are replaced by straight pieces. Dynamic programming chooses those with the least squared error plus a
//! price for each piece (optimal partitioning). The price is in units of the noise, which the readings themselves show.

use super::series::{SIGMA_PER_MAD, Series, quantile};

/// Readings closer than this are averaged first.
const FINEST_S: f64 = 0.09;
const MOST_READINGS_A_PIECE: usize = 300;
/// Two pieces that come within so many times the noise of each other are joined at one point.
const JOINED: f64 = 4.0;

type Point<const N: usize> = (f64, [f64; N]);

/// What is known of a sensor, in its own unit.
#[derive(Clone, Copy)]
pub(super) struct Precision {
    pub least_noise: f64,
    /// Readings may be rounded to steps of up to this size.
    pub most_rounding: f64,
    /// The longest that an error may last.
    pub wander_s: f64,
}

/// The readings that count, and the standard deviation of their noise.
pub(super) fn cleaned<const N: usize>(series: &Series<N>, precision: Precision) -> (Series<N>, f64) {
    let fresh = without_held(series);
    let changes = || fresh.0.windows(2).map(|pair| distance(pair[0].1, pair[1].1)).filter(|&it| it > 0.0);
    let steady = without_spikes(
        &fresh,
        2,
        (8.0 * noise(&fresh) + 3.0 * quantile(changes(), 0.9)).max(precision.least_noise),
    );
    let points = averaged(&steady);
    let is_rounded = 2 * changes().count() < fresh.0.len();
    let rounding = if is_rounded { quantile(changes(), 0.0).min(precision.most_rounding) } else { 0.0 };
    let noise = lasting_noise(&points, precision.wander_s).max(rounding / 2.0).max(precision.least_noise);
    (points, noise)
}

/// The ends of the pieces through some readings, from one time to another; and their squared error and price.
pub(super) fn pieces<const N: usize>(
    points: &Series<N>,
    noise: f64,
    [start_s, end_s]: [f64; 2],
) -> (Series<N>, f64) {
    let (pieces, cost) = partition(&points.0, noise);
    let times_s = |piece: &[Point<N>]| [piece[0].0, piece[piece.len() - 1].0];
    let (first, last) = (pieces[0], pieces[pieces.len() - 1]);
    let mut knots = vec![(start_s, Line::through(first).at(start_s))];
    for pair in pieces.windows(2) {
        let ([from_s, left_s], [right_s, to_s]) = (times_s(pair[0]), times_s(pair[1]));
        let (before, after) = (Line::through(pair[0]), Line::through(pair[1]));
        let is_near = |time_s| distance(before.at(time_s), after.at(time_s)) <= JOINED * noise;
        let [earliest_s, latest_s] = if is_near(left_s.midpoint(right_s)) {
            [from_s.midpoint(left_s), right_s.midpoint(to_s)]
        } else {
            [left_s, right_s]
        };
        let meet_s = before.nearest_s(&after, left_s).clamp(earliest_s, latest_s);
        if is_near(meet_s) {
            let (a, b) = (before.at(meet_s), after.at(meet_s));
            knots.push((meet_s, std::array::from_fn(|axis| a[axis].midpoint(b[axis]))));
        } else {
            knots.extend([(left_s, before.at(left_s)), (right_s, after.at(right_s))]);
        }
    }
    knots.push((end_s, Line::through(last).at(end_s)));
    knots.dedup_by(|later, earlier| later.0 <= earlier.0);
    (Series(knots), cost)
}

/// Replaces each reading that is over `most` from the median of itself and `reach` readings on each side.
pub(super) fn without_spikes<const N: usize>(series: &Series<N>, reach: usize, most: f64) -> Series<N> {
    let mut steady = series.clone();
    for (point, around) in steady.0.iter_mut().skip(reach).zip(series.0.windows(2 * reach + 1)) {
        let usual = std::array::from_fn(|axis| quantile(around.iter().map(|point| point.1[axis]), 0.5));
        if distance(point.1, usual) > most {
            point.1 = usual;
        }
    }
    steady
}

/// The standard deviation of white noise, by how far readings are from the line between their neighbours.
pub(super) fn noise<const N: usize>(series: &Series<N>) -> f64 {
    let triples = series.0.windows(3).filter(|three| three[2].0 > three[0].0);
    let on_axis = |axis: usize| {
        let misses = triples.clone().map(|three| {
            let share = (three[1].0 - three[0].0) / (three[2].0 - three[0].0);
            let miss = three[1].1[axis] - (1.0 - share) * three[0].1[axis] - share * three[2].1[axis];
            miss.abs() / (1.0 + share * share + (1.0 - share).powi(2)).sqrt()
        });
        SIGMA_PER_MAD * quantile(misses, 0.5)
    };
    (0..N).map(on_axis).fold(0.0, f64::max)
}

/// The white noise that would mislead as much as a sensor's own, whose errors may last for many readings.
///
/// Among readings four times as far apart, white noise is the same, a random walk twice as large, and a true bend
/// sixteen times. Errors that last so many readings weigh that many times in a sum of squares.
fn lasting_noise<const N: usize>(series: &Series<N>, wander_s: f64) -> f64 {
    let (white, interval_s) = (noise(series), series.usual_interval_s());
    let mut lasting = white;
    for stride in [4, 16, 64].into_iter().filter(|&stride| stride as f64 * interval_s <= wander_s) {
        let wider = noise(&Series(series.0.iter().step_by(stride).copied().collect()));
        if !(1.3 * lasting..2.5 * lasting).contains(&wider) {
            break;
        }
        lasting = wider;
    }
    lasting * lasting / white.max(f64::MIN_POSITIVE)
}

pub(super) fn distance<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

/// Leaves out the rows that only repeat the last reading of a sensor which is slower than the log.
fn without_held<const N: usize>(series: &Series<N>) -> Series<N> {
    let runs: Vec<_> = series.0.chunk_by(|a, b| distance(a.1, b.1) == 0.0).collect();
    let period_s = quantile(runs.windows(2).map(|pair| pair[1][0].0 - pair[0][0].0), 0.5);
    if !(1.5 * series.usual_interval_s()..=2.5).contains(&period_s) {
        return series.clone();
    }
    let is_held = |run: &[Point<N>]| run[run.len() - 1].0 - run[0].0 < 2.5 * period_s;
    Series(runs.into_iter().flat_map(|run| if is_held(run) { &run[..1] } else { run }).copied().collect())
}

fn averaged<const N: usize>(series: &Series<N>) -> Series<N> {
    let bins = series.0.chunk_by(|a, b| (a.0 / FINEST_S) as i64 == (b.0 / FINEST_S) as i64);
    Series(bins.map(|bin| Line::through(bin).centre).collect())
}

fn partition<const N: usize>(points: &[Point<N>], noise: f64) -> (Vec<&[Point<N>]>, f64) {
    let price = 1.2 * (2 * N + 1) as f64 * (points.len() as f64).ln() * noise * noise;
    // For the first so many points: the least cost, and where their last piece starts.
    let mut best = vec![(0.0, 0)];
    for end in 1..=points.len() {
        let (mut sums, mut own) = (Sums::from(points[end - 1]), (f64::INFINITY, end - 1));
        for start in (end.saturating_sub(MOST_READINGS_A_PIECE)..end).rev() {
            sums.add(points[start]);
            let cost = best[start].0 + sums.squared_error();
            // A longer piece costs at least as much as its two parts do.
            if cost >= own.0 {
                break;
            }
            if cost + price < own.0 {
                own = (cost + price, start);
            }
        }
        best.push(own);
    }
    let ends = std::iter::successors(Some(points.len()), |&end| Some(best[end].1).filter(|&start| start > 0));
    let mut pieces: Vec<_> = ends.map(|end| &points[best[end].1..end]).collect();
    pieces.reverse();
    (pieces, best[points.len()].0)
}

/// The sums for a least-squares line. They count from a point near by, which keeps their digits.
struct Sums<const N: usize> {
    origin: Point<N>,
    count: f64,
    /// Of the times and their squares; on each axis, of the values, their squares and their products with the times.
    time: [f64; 2],
    axes: [[f64; 3]; N],
}

impl<const N: usize> Sums<N> {
    fn from(origin: Point<N>) -> Self {
        Self { origin, count: 0.0, time: [0.0; 2], axes: [[0.0; 3]; N] }
    }

    fn add(&mut self, (time_s, values): Point<N>) {
        let time_s = time_s - self.origin.0;
        (self.count, self.time) = (self.count + 1.0, [self.time[0] + time_s, self.time[1] + time_s * time_s]);
        for (axis, [sum, squares, products]) in self.axes.iter_mut().enumerate() {
            let value = values[axis] - self.origin.1[axis];
            (*sum, *squares, *products) =
                (*sum + value, *squares + value * value, *products + value * time_s);
        }
    }

    /// The slope on an axis, and its squared error.
    fn regression(&self, axis: usize) -> [f64; 2] {
        let [sum, squares, products] = self.axes[axis];
        let spread = self.time[1] - self.time[0] * self.time[0] / self.count;
        let covariance = products - self.time[0] * sum / self.count;
        let slope = if spread > 1e-12 { covariance / spread } else { 0.0 };
        [slope, squares - sum * sum / self.count - slope * covariance]
    }

    fn squared_error(&self) -> f64 {
        (0..N).map(|axis| self.regression(axis)[1]).sum()
    }
}

struct Line<const N: usize> {
    centre: Point<N>,
    slopes: [f64; N],
}

impl<const N: usize> Line<N> {
    fn through(points: &[Point<N>]) -> Self {
        let mut sums = Sums::from(points[0]);
        for &point in points {
            sums.add(point);
        }
        let means = std::array::from_fn(|axis| sums.origin.1[axis] + sums.axes[axis][0] / sums.count);
        Self {
            centre: (sums.origin.0 + sums.time[0] / sums.count, means),
            slopes: std::array::from_fn(|axis| sums.regression(axis)[0]),
        }
    }

    fn at(&self, time_s: f64) -> [f64; N] {
        std::array::from_fn(|axis| self.centre.1[axis] + self.slopes[axis] * (time_s - self.centre.0))
    }

    /// When it is nearest to another; `about_s` if the two are parallel.
    fn nearest_s(&self, other: &Self, about_s: f64) -> f64 {
        let (a, b) = (self.at(about_s), other.at(about_s));
        let closing: f64 =
            (0..N).map(|axis| (b[axis] - a[axis]) * (self.slopes[axis] - other.slopes[axis])).sum();
        about_s + closing / distance(self.slopes, other.slopes).powi(2).max(1e-30)
    }
}
