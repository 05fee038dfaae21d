//! Where a robot was, in metres, and the terrain under it there.

use super::columns::Quantity;
use super::denoise::{Precision, cleaned, pieces};
use super::log::Log;
use super::series::Series;
use crate::base::units::round;
use crate::model::Rules;
use crate::terrain::{GridPoint, Ground};
use crate::{Error, Position, Result};

pub(super) const RECEIVER: Precision = Precision { least_noise: 2e-3, most_rounding: 1.0, wander_s: 4.0 };

/// A log's positions as straight pieces.
pub(super) struct Track<'a> {
    /// Metres east and north of the first.
    pub points: Series<2>,
    pub noise_m: f64,
    /// The robot on the terrain, and the first position there.
    map: Option<(&'a Rules, GridPoint)>,
}

impl<'a> Track<'a> {
    /// `None` if the log has no positions. Degrees are used before metres only on a terrain that has degrees.
    pub fn of(log: &Log, rules: Option<&'a Rules>, turned: Option<&Series>) -> Result<Option<Self>> {
        let pair = |first, second| Some(log.readings.get(&first)?.paired(log.readings.get(&second)?));
        let (metres, degrees) = (pair(Quantity::X, Quantity::Y), pair(Quantity::Lon, Quantity::Lat));
        let in_degrees =
            degrees.is_some() && (metres.is_none() || rules.is_some_and(|it| it.terrain.crs().is_some()));
        let Some(mut points) = (if in_degrees { degrees } else { metres }) else { return Ok(None) };
        let (first, mut map) = (points.0[0].1, None);
        if let Some(rules) = rules {
            let on_grid = |[x, y]: [f64; 2]| {
                let position =
                    if in_degrees { Position::LonLat { lon: x, lat: y } } else { Position::Map { x, y } };
                rules.terrain.grid_point_anywhere("a position", &position)
            };
            let origin = on_grid(first)?;
            let [east_m, north_m] = rules.terrain.grid.size_at_m(origin.row);
            for (_, point) in &mut points.0 {
                let GridPoint { col, row } = on_grid(*point)?;
                *point = [(col - origin.col) * east_m, (origin.row - row) * north_m];
            }
            map = Some((rules, origin));
        } else if in_degrees {
            let [east_m, north_m] = metres_per_degree(first[1]);
            for (_, [lon, lat]) in &mut points.0 {
                (*lon, *lat) = (
                    ((*lon - first[0] + 180.0).rem_euclid(360.0) - 180.0) * east_m,
                    (*lat - first[1]) * north_m,
                );
            }
        }
        let (readings, noise_m) = cleaned(&points, RECEIVER);
        let free = pieces(&readings, noise_m, points.span());
        let halting = turned.map(|turned| halting(&readings, noise_m, points.span(), turned));
        let (points, _) = halting.filter(|(_, cost)| *cost < free.1).unwrap_or(free);
        Ok(Some(Self { points, noise_m, map }))
    }

    /// The terrain's height and surface at a time; `None` if there is no terrain.
    pub fn ground(&self, time_s: f64) -> Result<Option<(f64, &'a str)>> {
        let Some((rules, origin)) = self.map else { return Ok(None) };
        let (grid, [east, north]) = (&rules.terrain.grid, self.points.at(time_s));
        let [east_m, north_m] = grid.size_at_m(origin.row);
        let at = GridPoint { col: origin.col + east / east_m, row: origin.row - north / north_m };
        let height_m = if grid.covers(at) { rules.heights().offset_at_m(grid, at) } else { f64::NAN };
        if height_m.is_nan() {
            let [x, y] = grid.map_xy(at);
            return Err(Error::input(format!(
                "{} s into the log, the robot is at map:{x:.2},{y:.2}, where the terrain has no ground",
                round(time_s)
            ))
            .fix(
                "Give a terrain that covers the drive, and positions in its own coordinates or in degrees.",
            ));
        }
        Ok(Some((height_m, rules.terrain.surface(grid.cell_holding(at)).unwrap_or_default())))
    }
}

/// The track of a robot that stands while it turns, and its cost. Noise would hide such short halts.
fn halting(
    readings: &Series<2>,
    noise_m: f64,
    [start_s, end_s]: [f64; 2],
    turned: &Series,
) -> (Series<2>, f64) {
    let mut whole = turned.clone();
    whole.0.insert(0, (start_s.min(turned.span()[0]), turned.0[0].1));
    whole.0.push((end_s.max(turned.span()[1]), turned.at(f64::MAX)));
    // In a gap it may have driven too.
    let (stretches, mut times_s) = (readings.stretches(), whole.0.iter().skip(1).map(|&(end_s, _)| end_s));
    let clock = whole.accumulated(|time_s, [from], [to]| {
        let end_s = times_s.next().unwrap_or(f64::MAX);
        let stretch = stretches.get(stretches.partition_point(|&[_, last_s]| last_s < end_s));
        if to > from && stretch.is_some_and(|&[first_s, _]| first_s <= end_s - time_s) { 0.0 } else { time_s }
    });
    let (track, cost) = pieces(&readings.against(&clock), noise_m, [0.0, clock.at(f64::MAX)[0]]);
    let calendar = Series(clock.0.iter().map(|&(time_s, [driving_s])| (driving_s, [time_s])).collect());
    let mut knots = track.against(&calendar).0;
    knots.extend(clock.0.iter().map(|&(time_s, [driving_s])| (time_s, track.at(driving_s))));
    knots.sort_by(|a, b| a.0.total_cmp(&b.0));
    (Series(knots), cost)
}

/// East and north, on the ellipsoid of WGS 84.
fn metres_per_degree(lat: f64) -> [f64; 2] {
    const RADIUS_M: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
    let (sine, cosine) = lat.to_radians().sin_cos();
    let across = (1.0 - ECCENTRICITY_SQUARED * sine * sine).sqrt();
    [cosine / across, (1.0 - ECCENTRICITY_SQUARED) / across.powi(3)]
        .map(|radius| (RADIUS_M * radius).to_radians())
}
