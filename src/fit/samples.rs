//! Cuts a log into samples of about a second, each with what the model needs to know of it.

use super::columns::Quantity;
use super::denoise::{cleaned, distance, noise, pieces, without_spikes};
use super::log::Log;
use super::series::{Series, quantile, weighted_median};
use super::track::{RECEIVER, Track};
use super::turning;
use crate::base::names::folded;
use crate::base::units::round;
use crate::model::Rules;
use crate::terrain::PLAIN;
use crate::{Error, ErrorKind, Result, Robot};

const LONGEST_S: f64 = 1.0;
const SHORTEST_S: f64 = 0.25;
/// Below this share of its usual speed, a robot is taken to stand.
const STANDING: f64 = 0.1;
/// Positions and heights with more noise give way to a speed and a pitch, where a log has those too.
const NOISY_M: f64 = 0.1;
/// A faster drive has a column in another unit.
const MOST_SPEED_MPS: f64 = 50.0;
/// A position jumps if it moves so many times as fast as the robot nearly ever does, and by this much.
const JUMP: f64 = 4.0;
const LEAST_JUMP_M: f64 = 2.0;
/// A turn through this angle within a few rows may take one row's worth of power.
const QUICK_TURN_DEG: f64 = 10.0;
const MOST_SURFACES: usize = 64;

/// A moment of a drive.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    pub time_s: f64,
    pub measured_j: f64,
    /// The same, less any lone spike in the power.
    pub steady_j: f64,
    pub run_m: f64,
    pub rise_m: f64,
    pub turn_rad: f64,
    /// Whether the turn was measured, and not only inferred from the track.
    pub has_heading: bool,
    pub is_reversing: bool,
    /// Whether the robot drives throughout, and also just before and after.
    pub is_under_way: bool,
    /// An index into [`Sampler::surfaces`].
    pub surface: usize,
}

impl Sample {
    pub fn is_standing(&self) -> bool {
        self.run_m + self.turn_rad == 0.0
    }

    pub fn length_m(&self) -> f64 {
        self.run_m.hypot(self.rise_m)
    }
}

/// A log's samples, in order.
pub(super) struct Samples {
    pub all: Vec<Sample>,
    /// The time for which a sensor has no readings. It is in no sample.
    pub gap_s: f64,
    /// When the position jumps. Those moments count as gaps.
    pub jumps_s: Vec<f64>,
    pub knows_turns: bool,
}

/// What the logs of one fit share.
pub(super) struct Sampler<'a> {
    pub robot: &'a Robot,
    pub rules: Option<&'a Rules>,
    pub is_level: bool,
    /// The surfaces met so far, as the profile spells them.
    pub surfaces: Vec<String>,
}

/// Where a sample's rise comes from.
enum Relief {
    Level,
    /// The heights against the metres driven, and those against time. So no height changes while the robot stands.
    Heights(Series, Series),
    /// The integral of the pitch over time.
    Pitch(Series),
    Terrain,
}

impl Sampler<'_> {
    pub fn cut(&mut self, log: &Log) -> Result<Samples> {
        let reading = |quantity| log.readings.get(&quantity);
        let heading = reading(Quantity::Heading).or(reading(Quantity::YawRate));
        let angle = reading(Quantity::Heading).map(Series::unwrapped).or(heading.map(Series::integral));
        let by_heading = angle.as_ref().map(turning::by_heading);
        let (power, speed, track) = (
            &log.readings[&Quantity::Power],
            reading(Quantity::Speed),
            Track::of(log, self.rules, by_heading.as_ref())?,
        );
        let position = reading(Quantity::X).or(reading(Quantity::Lon));
        // The metres across the map so far; or along the slope, and less when reversing.
        let across = track.as_ref().filter(|track| track.noise_m < NOISY_M || speed.is_none());
        let across = across.map(|track| track.points.accumulated(|_, from, to| distance(from, to)));
        let along = speed.map(Series::integral);
        let travel = across.as_ref().or(along.as_ref()).expect("a log has its motion");
        let standing_mps = self.standing_mps(travel)?;
        let (relief, height) = self.relief(log, travel, track.is_some())?;

        let by_track =
            |track: &Track| turning::by_track(&track.points, 6.0 * track.noise_m, 3.0 * standing_mps);
        let turned = by_heading.or_else(|| track.as_ref().and_then(by_track));
        let (measured, steady) = (power.integral(), steady_power(power, turned.as_ref()).integral());

        let needs_track = across.is_some() || heading.is_none() || matches!(relief, Relief::Terrain);
        let sensors = [
            Some(power),
            position.filter(|_| needs_track),
            speed.filter(|_| across.is_none()),
            heading,
            height,
        ];
        let spans = spans(&sensors.into_iter().flatten().collect::<Vec<_>>(), turned.as_ref(), log);
        let mut all = Vec::with_capacity(spans.len());
        for &span @ [from_s, to_s] in &spans {
            let ground = |time_s| track.as_ref().map_or(Ok(None), |track| track.ground(time_s));
            let (time_s, middle_s, moved_m) =
                (to_s - from_s, from_s.midpoint(to_s), travel.change(span).abs());
            let is_reversing = along.as_ref().is_some_and(|along| along.change(span) < 0.0);
            let rise_m = match &relief {
                Relief::Level => 0.0,
                Relief::Heights(heights, driven) => heights.change(span.map(|time_s| driven.at(time_s)[0])),
                Relief::Terrain => ground(to_s)?.zip(ground(from_s)?).map_or(0.0, |(to, from)| to.0 - from.0),
                Relief::Pitch(pitch) => {
                    let pitch = pitch.change(span) / time_s * if is_reversing { -1.0 } else { 1.0 };
                    moved_m * if across.is_some() { pitch.tan() } else { pitch.sin() }
                }
            };
            // The first or last centimetres of a drive are no drift.
            let is_slow =
                |span @ [from_s, to_s]: [f64; 2]| travel.change(span).abs() < standing_mps * (to_s - from_s);
            let is_standing = is_slow(span) && is_slow([from_s - SHORTEST_S, to_s + SHORTEST_S]);
            let run_m = match across {
                _ if is_standing => 0.0,
                Some(_) => moved_m,
                None => (moved_m * moved_m - rise_m * rise_m).max(moved_m * moved_m / 2.0).sqrt(),
            };
            let logged = log.surfaces.partition_point(|&(own_s, _)| own_s <= middle_s).saturating_sub(1);
            let surface = match log.surfaces.get(logged).filter(|(_, name)| !name.is_empty()) {
                Some((_, name)) => name.as_str(),
                None => ground(middle_s)?.map_or("", |(_, name)| name),
            };
            all.push(Sample {
                time_s,
                measured_j: measured.change(span),
                steady_j: steady.change(span),
                run_m,
                // A steeper slope is a height that changes a moment before or after the position does.
                rise_m: rise_m.clamp(-run_m, run_m),
                turn_rad: turned.as_ref().map_or(0.0, |turned| turned.change(span)),
                has_heading: heading.is_some(),
                is_reversing,
                is_under_way: false,
                surface: self.surface(surface)?,
            });
        }
        let jumps_s = drop_jumps(&mut all, &spans);
        for index in 2..all.len() {
            all[index - 1].is_under_way = all[index - 2..=index].iter().all(|sample| sample.run_m > 0.0);
        }
        if all.is_empty() {
            return Err(Error::input("the power and the motion are never logged at the same time")
                .fix("Check that the sensors share one clock."));
        }
        let whole_s = power.0[power.0.len() - 1].0 - power.0[0].0;
        let gap_s = whole_s - all.iter().map(|sample| sample.time_s).sum::<f64>();
        Ok(Samples {
            all,
            jumps_s,
            gap_s: (gap_s * 1e3).round().max(0.0) / 1e3 + 0.0,
            knows_turns: heading.is_some() || track.is_some(),
        })
    }

    fn standing_mps(&self, travel: &Series) -> Result<f64> {
        let legs =
            travel.0.windows(2).map(|pair| [(pair[1].1[0] - pair[0].1[0]).abs(), pair[1].0 - pair[0].0]);
        let speeds = legs.filter(|&[_, time_s]| time_s > 0.0).map(|[run_m, time_s]| [run_m / time_s, run_m]);
        let usual_mps = weighted_median(speeds).unwrap_or(0.0);
        if usual_mps > MOST_SPEED_MPS {
            return Err(Error::input(format!("the robot covers most of its way at {} m/s", round(usual_mps))).fix(
                r#"Check the units of the time and the motion, and give any other as in ‹columns.x_mm = "x"›. Empty any false position."#,
            ));
        }
        Ok(STANDING * usual_mps.max(0.2 / self.robot.plain.pace_spm))
    }

    /// The source of the rise, and the readings that it takes.
    fn relief<'a>(
        &self,
        log: &'a Log,
        travel: &Series,
        has_track: bool,
    ) -> Result<(Relief, Option<&'a Series>)> {
        let (z, pitch) = (log.readings.get(&Quantity::Z), log.readings.get(&Quantity::Pitch));
        let heights = z.filter(|_| !self.is_level).map(|z| cleaned(z, RECEIVER));
        Ok(match (heights.filter(|&(_, noise_m)| noise_m < NOISY_M || pitch.is_none()), pitch) {
            _ if self.is_level => (Relief::Level, None),
            (Some((heights, noise_m)), _) => {
                let driven = travel.accumulated(|_, from, to| distance(from, to));
                let (heights, _) = pieces(&heights.against(&driven), noise_m, [0.0, driven.at(f64::MAX)[0]]);
                (Relief::Heights(heights, driven), z)
            }
            (None, Some(own)) => (Relief::Pitch(own.integral()), pitch),
            (None, None) if self.rules.is_some() && has_track => (Relief::Terrain, None),
            (None, None) => {
                let terrain = if has_track { "the ground with ‹terrain›, or " } else { "" };
                return Err(Error::input("the log has no z and no pitch_deg, so its slopes are not known")
                    .fix(format!("Give {terrain}‹level = true› if the drive was level.")));
            }
        })
    }

    fn surface(&mut self, name: &str) -> Result<usize> {
        let name = if name.is_empty() { PLAIN } else { name };
        let index = |name: &str| self.surfaces.iter().position(|own| own == name);
        if let Some(index) = index(name) {
            return Ok(index);
        }
        let known = self.robot.surface_names().chain([PLAIN]).chain(self.surfaces.iter().map(String::as_str));
        let spelt = known
            .filter(|own| !self.robot.knows(name) && folded(own) == folded(name))
            .min()
            .unwrap_or(name)
            .to_owned();
        let index = index(&spelt).unwrap_or(self.surfaces.len());
        if index == MOST_SURFACES {
            let cause = format!("the logs have more than the limit of {MOST_SURFACES} surfaces");
            return Err(Error::new(ErrorKind::TooLarge, cause).fix("Check the column `surface`."));
        }
        self.surfaces.extend((index == self.surfaces.len()).then_some(spelt));
        Ok(index)
    }
}

/// The power with no lone spikes, but for those of quick turns.
fn steady_power(power: &Series, turned: Option<&Series>) -> Series {
    let spike_w = (8.0 * noise(power)).max(quantile(power.values().map(f64::abs), 0.9));
    let (mut steady, row_s) = (without_spikes(power, 1, spike_w), power.usual_interval_s());
    for (point, &raw @ (time_s, _)) in steady.0.iter_mut().zip(&power.0) {
        let within =
            |rows: f64| turned.map_or(0.0, |it| it.change([time_s - rows * row_s, time_s + rows * row_s]));
        if within(2.0) > QUICK_TURN_DEG.to_radians().max(0.9 * within(4.0)) {
            *point = raw;
        }
    }
    steady
}

/// Takes out the samples in which the position jumps, as when odometry is reset, and gives their times.
fn drop_jumps(samples: &mut Vec<Sample>, spans: &[[f64; 2]]) -> Vec<f64> {
    let fast_mps = quantile(samples.iter().filter(|it| it.run_m > 0.0).map(|it| it.run_m / it.time_s), 0.9);
    let is_jump = |sample: &Sample| sample.run_m > LEAST_JUMP_M.max(JUMP * fast_mps * sample.time_s);
    let times_s =
        samples.iter().zip(spans).filter(|(sample, _)| is_jump(sample)).map(|(_, span)| span[0]).collect();
    samples.retain(|sample| !is_jump(sample));
    times_s
}

/// The start and the end of each sample. They cover the time for which every sensor has readings, and begin where a
/// turn or a surface does.
fn spans(sensors: &[&Series], turned: Option<&Series>, log: &Log) -> Vec<[f64; 2]> {
    let stretches =
        sensors.iter().map(|sensor| sensor.stretches()).reduce(|a, b| shared(&a, &b)).unwrap_or_default();
    let is_turning = |pair: &[(f64, [f64; 1])]| pair[1].1[0] > pair[0].1[0];
    let turns = turned.into_iter().flat_map(|turned| turned.0.windows(3));
    let turns = turns.filter(|three| is_turning(three) != is_turning(&three[1..])).map(|three| three[1].0);
    let mut changes_s: Vec<f64> = turns.chain(log.surfaces.iter().map(|&(time_s, _)| time_s)).collect();
    changes_s.sort_by(f64::total_cmp);
    let longest_s =
        sensors.iter().map(|sensor| sensor.usual_interval_s()).fold(f64::INFINITY, f64::min).max(LONGEST_S);
    let mut spans = Vec::new();
    for [start_s, end_s] in stretches {
        let later = &changes_s[changes_s.partition_point(|&time_s| time_s <= start_s)..];
        let mut edges_s = vec![start_s];
        edges_s.extend(later.iter().take_while(|&&time_s| time_s < end_s - SHORTEST_S));
        edges_s.dedup_by(|later, earlier| *later < *earlier + SHORTEST_S);
        edges_s.push(end_s);
        for pair in edges_s.windows(2) {
            let count = ((pair[1] - pair[0]) / longest_s).ceil();
            let at = |index: u32| pair[0] + (pair[1] - pair[0]) * f64::from(index) / count;
            spans.extend((0..count as u32).map(|index| [at(index), at(index + 1)]));
        }
    }
    spans
}

/// The time that two lists of stretches both cover.
fn shared(mut a: &[[f64; 2]], mut b: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let mut both = Vec::new();
    while let ([first, ..], [second, ..]) = (a, b) {
        both.extend(
            Some([first[0].max(second[0]), first[1].min(second[1])]).filter(|[from_s, to_s]| to_s > from_s),
        );
        if first[1] < second[1] { a = &a[1..] } else { b = &b[1..] }
    }
    both
}
