//! Routes in the formats of GIS tools, GPS receivers and ground stations, which are all in WGS 84 degrees.

pub(crate) mod geojson;
pub(super) mod gpx;
pub(super) mod kml;
pub(super) mod mission;
#[cfg(test)]
mod tests;

use super::visits::{Visit, visits};
use crate::base::units::{distance, duration, energy};
use crate::route::itinerary::{PART, TURNS_BACK};
use crate::terrain::{Body, Crs};
use crate::{Error, Outcome, Pose, Report, Resource, Result, RoutePoint, Stop};

/// A report's route on the Earth.
struct Track<'a> {
    report: &'a Report,
    /// One for each point of the path, and for each further stop there.
    fixes: Vec<Fix<'a>>,
}

struct Fix<'a> {
    /// The point's index in the path.
    index: usize,
    at: RoutePoint,
    lon: f64,
    lat: f64,
    stop: Option<&'a Stop>,
    /// What a map calls it, if it is an end, a waypoint or a stop.
    label: Option<String>,
}

/// Refuses a terrain whose routes these formats cannot hold.
pub(super) fn check_placed(crs: Option<&Crs>) -> Result<()> {
    let (why, fix) = match crs.filter(|crs| crs.name().is_some()) {
        None => ("the terrain has no projection", "Name it with ‹crs›, or write .csv or .json."),
        Some(crs) if !crs.has_degrees() => (
            "Hillwise cannot work out degrees in the terrain's projection",
            "Reproject the map with `gdalwarp -t_srs`, or write .csv or .json.",
        ),
        Some(crs) if crs.body() != Some(Body::Earth) => {
            ("the terrain is not on the Earth", "Write .csv or .json, which hold its own degrees.")
        }
        Some(_) => return Ok(()),
    };
    Err(Error::input(format!("this format needs WGS 84 longitudes and latitudes, but {why}")).fix(fix))
}

impl<'a> Track<'a> {
    fn new(report: &'a Report) -> Result<Self> {
        check_placed(report.crs.as_deref())?;
        let fix = |Visit { index, at, stop }| {
            let [lon, lat] = report.lon_lat(&at).ok_or_else(|| {
                Error::input(format!(
                    "cell {} has no longitude and latitude in the terrain's projection",
                    at.cell
                ))
                .fix("Name the right projection with ‹crs›.")
            })?;
            Ok(Fix { index, at, lon, lat, stop, label: None })
        };
        let mut fixes: Vec<Fix> = visits(&report.route).map(fix).collect::<Result<_>>()?;
        let turn = report.turning_point().map(|index| (index, "turned back".to_owned()));
        let end = match report.outcome {
            _ if turn.is_some() => "end",
            Outcome::Reached if report.returns() => "end",
            Outcome::Reached => "goal",
            other => other.name(),
        };
        let place = |index: usize| fixes.partition_point(|fix| fix.index < index);
        let vias = report.waypoints.iter().filter(|via| !via.has_work).filter_map(|via| {
            let name =
                report.names.get(&via.given).cloned().unwrap_or_else(|| format!("via {}", via.given + 1));
            Some((place(via.index?), name))
        });
        let mut worked = report.waypoints.iter().filter(|via| via.has_work).map(|via| report.name_of(via));
        let stops = fixes.iter().enumerate().filter_map(|(place, fix)| {
            let Resource { name, kind, .. } = &fix.stop?.resource;
            let name = fix.stop?.work().and_then(|_| worked.next()).or_else(|| name.clone());
            Some((place, name.unwrap_or_else(|| kind.name().to_owned())))
        });
        let ends = turn
            .map(|(index, word)| (place(index), word))
            .into_iter()
            .chain([(fixes.len().saturating_sub(1), end.to_owned())]);
        let words: Vec<_> =
            [(0, "start".to_owned())].into_iter().chain(vias).chain(stops).chain(ends).collect();
        for (place, word) in words {
            if let Some(Fix { label, .. }) = fixes.get_mut(place) {
                *label = Some(label.iter().fold(word, |word, earlier| format!("{earlier}, {word}")));
            }
        }
        Ok(Self { report, fixes })
    }

    /// On a map, a line that stops short looks like one that arrives, so its name tells them apart.
    fn name(&self) -> String {
        match self.report.outcome {
            Outcome::Reached => "route".to_owned(),
            other if self.report.turning_point().is_some() => format!("{TURNS_BACK} ({other})"),
            other => format!("{PART} ({other})"),
        }
    }

    /// Longitudes, latitudes and heights, cut at the antimeridian as RFC 7946 asks. Each piece has two or more.
    fn pieces(&self) -> Vec<Vec<[f64; 3]>> {
        let (mut pieces, mut piece) = (Vec::new(), Vec::<[f64; 3]>::new());
        for mut next in self.fixes.iter().map(Fix::coordinates) {
            if let Some(&last) = piece.last().filter(|last| (next[0] - last[0]).abs() > 180.0) {
                let side = 180f64.copysign(last[0]);
                let (before, after) = ((side - last[0]).abs(), (side + next[0]).abs());
                if after == 0.0 {
                    next[0] = side;
                } else {
                    let [lat, z] =
                        [1, 2].map(|at| last[at] + (next[at] - last[at]) * before / (before + after));
                    piece.extend((before > 0.0).then_some([side, lat, z]));
                    pieces.push(std::mem::replace(&mut piece, vec![[-side, lat, z]]));
                }
            }
            piece.push(next);
        }
        pieces.retain(|piece| piece.len() > 1);
        if let [only] = piece[..] {
            piece.push(only);
        }
        pieces.push(piece);
        pieces
    }
}

impl Fix<'_> {
    fn coordinates(&self) -> [f64; 3] {
        [self.lon, self.lat, self.at.point.z]
    }

    /// The point's figures, under the names that the CSV has. With no robot, there is no stamina.
    fn figures(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let RoutePoint { distance_m, time_s, stamina_wh, .. } = self.at;
        let own = [("distance_m", distance_m), ("time_s", time_s), ("stamina_wh", stamina_wh)];
        let Pose { heading_deg, pitch_deg, roll_deg, .. } = self.at.pose();
        let angles = [("heading_deg", heading_deg), ("pitch_deg", pitch_deg), ("roll_deg", roll_deg)];
        let stop = self.stop.map(|stop| [("stop_gained_wh", stop.gained_wh), ("stop_time_s", stop.time_s)]);
        let work = self
            .stop
            .into_iter()
            .flat_map(Stop::work_figures)
            .filter_map(|(name, value)| Some((name, value?)));
        let all = own.into_iter().chain(angles).chain(stop.into_iter().flatten()).chain(work);
        all.filter(move |(name, _)| stamina_wh.is_finite() || !name.ends_with("_wh"))
    }

    /// The kind of its stop, and the name of any work's waypoint.
    fn texts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let name = self.stop.and_then(|stop| stop.work().and(stop.resource.name.as_deref()));
        self.stop
            .map(|stop| ("stop_kind", stop.resource.kind.name()))
            .into_iter()
            .chain(name.map(|name| ("stop_name", name)))
    }

    fn in_words(&self) -> String {
        let RoutePoint { distance_m, time_s, stamina_wh, .. } = self.at;
        let left = stamina_wh.is_finite().then(|| format!(", with {}", energy(stamina_wh.max(0.0))));
        format!("After {} and {}{}", distance(distance_m), duration(time_s), left.unwrap_or_default())
    }
}
