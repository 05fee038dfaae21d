//! Charts of a rate, with its interval, against a swept value or the length of a trip.

use askama::Template;

use super::shape;
use super::shape::SHAPES;
use crate::base::units::Unit;
use crate::batch::summary::words::{has_many_algorithms, interval, percent};
use crate::batch::{Manifest, Rate, Summary};
use crate::render::geometry::{Xy, range_of, share_of, xy};
use crate::render::sheet::Figure;

/// The plot's left and right, and its bottom and top, in a picture of 520 by 300.
const ACROSS: [f64; 2] = [48.0, 504.0];
const UP: [f64; 2] = [252.0, 10.0];
const PLAIN: Unit = Unit { name: "", size: 1.0 };

#[derive(Template)]
#[template(path = "chart.svg", escape = "html", config = "src/render/study/askama.toml")]
pub(super) struct Chart {
    pub title: String,
    pub measure: String,
    pub axis: String,
    pub x_ticks: Vec<(f64, String)>,
    pub y_ticks: Vec<(f64, String)>,
    pub curves: Vec<Curve>,
}

pub(super) struct Curve {
    pub label: String,
    /// SVG path data: its mark in the legend, its line, its intervals as bars and as a band.
    pub key: String,
    pub line: String,
    pub bars: String,
    pub band: String,
    /// The outline of each point, and its figures.
    pub marks: Vec<(String, String)>,
}

struct Series<'a> {
    robot: &'a str,
    label: String,
    points: Vec<Point>,
}

struct Point {
    x: f64,
    /// `x` in words.
    place: String,
    rate: Rate,
}

struct Axis {
    title: String,
    unit: Unit,
    range: [f64; 2],
    /// How many pixels apart curves stand, so that equal ones do not hide each other.
    stagger: f64,
}

pub(super) fn by_length(summary: &Summary) -> Vec<Chart> {
    let band_m = summary.band_m;
    let most_m = band_m * summary.by_length.first().map_or(1, Vec::len) as f64;
    let series = summary.by_length.iter().enumerate().map(|(party, bands)| {
        let points = (0..).map(f64::from).zip(bands).filter_map(|(band, score)| {
            let [from, to] = [band, band + 1.0].map(|edge| crate::base::units::distance(edge * band_m));
            let place = format!("{from} to {to}, {} of {}", score.reached, score.valid);
            Some(Point { x: (band + 0.5) * band_m, place, rate: score.rate()? })
        });
        let robot = &summary.manifest().parties[party].robot;
        Series { robot, label: label(summary.manifest(), party, None), points: points.collect() }
    });
    let unit = Unit::of_length(most_m);
    let axis = Axis {
        title: format!("Distance from start to goal ({})", unit.name),
        unit,
        range: [0.0, most_m],
        stagger: 4.0,
    };
    charts("Success", &axis, series.collect())
}

/// Success against each sweep and, under uncertainty, arrival too.
pub(super) fn by_sweep(summary: &Summary) -> Vec<Chart> {
    let (manifest, mut all) = (summary.manifest(), Vec::new());
    for (sweep, key) in manifest.sweeps.iter().enumerate() {
        let values = manifest.parties.iter().filter_map(|party| party.swept.get(sweep).copied());
        let [low, high] = range_of(values.filter(|value| value.is_finite()));
        let margin = 0.04 * (high - low);
        let axis = Axis {
            title: key_in_words(key).0,
            unit: PLAIN,
            range: [low - margin, high + margin],
            stagger: 0.0,
        };
        all.extend(charts(
            "Success",
            &axis,
            along(summary, sweep, |party| summary.tallies()[party].success()),
        ));
        if manifest.drives > 0 {
            let series = along(summary, sweep, |party| summary.arrival(party));
            all.extend(charts("Arrival under uncertainty", &axis, series));
        }
    }
    all
}

/// A series for each set of parties that differ in this sweep alone.
fn along(summary: &Summary, sweep: usize, rate: impl Fn(usize) -> Option<Rate>) -> Vec<Series<'_>> {
    let mut all: Vec<Series<'_>> = Vec::new();
    for (index, party) in summary.manifest().parties.iter().enumerate() {
        let label = label(summary.manifest(), index, Some(sweep));
        let at = all.iter().rposition(|series| series.label == label).unwrap_or_else(|| {
            all.push(Series { robot: &party.robot, label, points: Vec::new() });
            all.len() - 1
        });
        let point = party.swept.get(sweep).filter(|x| x.is_finite()).zip(rate(index));
        all[at].points.extend(point.map(|(&x, rate)| Point { x, place: format!("at {x}"), rate }));
    }
    for series in &mut all {
        series.points.sort_by(|a, b| a.x.total_cmp(&b.x));
    }
    all
}

/// One chart, if it can tell the series apart; else each robot has its own.
fn charts(title: &str, axis: &Axis, mut series: Vec<Series<'_>>) -> Vec<Chart> {
    series.retain(|series| !series.points.is_empty());
    let shares_one = series.len() <= SHAPES || series.windows(2).all(|pair| pair[0].robot != pair[1].robot);
    let sets = series.chunk_by(|a, b| shares_one || a.robot == b.robot);
    let sets = sets.flat_map(|set| set.chunks(set.len().div_ceil(set.len().div_ceil(SHAPES))));
    let charts = sets.map(|set| {
        let x_ticks = axis.unit.ticks(axis.range, 8).into_iter();
        let is_one_robot = set.iter().all(|series| series.robot == set[0].robot);
        Chart {
            title: if is_one_robot { format!("{title} of {}", set[0].robot) } else { title.to_owned() },
            measure: format!("{title}, of valid trips"),
            axis: axis.title.clone(),
            x_ticks: x_ticks.map(|(x, text)| (axis.place(x, 0.0).x.round(), text)).collect(),
            y_ticks: [0.0, 25.0, 50.0, 75.0, 100.0]
                .map(|percent| (axis.place(0.0, percent / 100.0).y, format!("{percent}%")))
                .into(),
            curves: set
                .iter()
                .enumerate()
                .map(|(style, series)| Curve::of(series, style, set.len(), axis))
                .collect(),
        }
    });
    charts.collect()
}

impl Chart {
    pub fn figure(&self) -> Figure {
        let key =
            |(style, curve): (usize, &Curve)| (format!("s{style}"), curve.key.clone(), curve.label.clone());
        let (legend, note) =
            (self.curves.iter().enumerate().map(key).collect(), "Bars are 95% intervals.".to_owned());
        Figure { title: self.title.clone(), size: [520.0, 300.0], body: self.to_string(), legend, note }
    }
}

/// A key of a profile as the title of an axis; and as a name, with its unit as that follows a number.
fn key_in_words(key: &str) -> (String, String, &'static str) {
    const UNITS: [(&str, &str); 9] = [
        ("_mps2", " m/s²"),
        ("_mps", " m/s"),
        ("_dps", "°/s"),
        ("_deg", "°"),
        ("_wh", " Wh"),
        ("_kg", " kg"),
        ("_w", " W"),
        ("_m", " m"),
        ("_percent", "%"),
    ];
    let (table, last) = key.rsplit_once('.').unwrap_or(("", key));
    let unit = UNITS
        .iter()
        .filter(|_| !last.contains("_per_"))
        .find_map(|&(end, unit)| Some((last.strip_suffix(end)?, unit)));
    let (stem, unit) = unit.unwrap_or((last, ""));
    let name = match (table, stem) {
        ("margin", _) => format!("{stem} margin"),
        (_, "capacity") => "battery".to_owned(),
        (_, "start") => "charge at the start".to_owned(),
        (_, "idle" | "slip") => format!("{stem} power"),
        (_, "max_drive") => "most drive power".to_owned(),
        (_, "regen_efficiency") => "regeneration efficiency".to_owned(),
        (_, "wh_per_kg") => "watt-hours per kilogram of battery".to_owned(),
        (_, "force_loss_per_kn") => "drive loss per kilonewton".to_owned(),
        (_, "climb" | "descent" | "turn") if unit == "°" => format!("{stem} limit"),
        (_, "side") => "side slope limit".to_owned(),
        _ => stem.replace('_', " "),
    };
    let name = table.strip_prefix("surfaces.").map_or(name.clone(), |surface| format!("{name} on {surface}"));
    let mut title: String =
        name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect();
    title.extend((!unit.is_empty()).then(|| format!(" ({})", unit.trim())));
    (title, name, unit)
}

impl Axis {
    fn place(&self, x: f64, share: f64) -> Xy {
        xy(ACROSS[0] + (ACROSS[1] - ACROSS[0]) * share_of(self.range, x), UP[0] + (UP[1] - UP[0]) * share)
    }
}

impl Curve {
    fn of(series: &Series<'_>, style: usize, among: usize, axis: &Axis) -> Self {
        let shift = axis.stagger * (style as f64 - (among - 1) as f64 / 2.0);
        let at = |x, share| axis.place(x, share).shifted(shift, 0.0);
        let trace = |share: fn(Rate) -> f64| -> Vec<String> {
            let places = series.points.iter().map(|point| at(point.x, share(point.rate)));
            places.map(|at| format!("{:.1} {:.1}", at.x, at.y)).collect()
        };
        let (mut lows, highs) = (trace(|rate| rate.low), trace(|rate| rate.high));
        let bars: Vec<_> = lows.iter().zip(&highs).map(|(low, high)| format!("M{low} {high}")).collect();
        lows.reverse();
        let marks = series.points.iter().map(|Point { x, place, rate }| {
            let figures = format!("{}, {place}: {} ({})", series.label, percent(rate.share), interval(*rate));
            (shape::outline(style, at(*x, rate.share), 3.8), figures)
        });
        Self {
            label: series.label.clone(),
            key: shape::key(style),
            line: format!("M{}", trace(|rate| rate.share).join(" ")),
            bars: bars.concat(),
            band: format!("M{} {}z", highs.join(" "), lows.join(" ")),
            marks: marks.collect(),
        }
    }
}

/// What to call a party, such as `husky, astar, battery 120 Wh`, perhaps leaving out one of the sweeps.
pub(crate) fn label(manifest: &Manifest, party: usize, left_out: Option<usize>) -> String {
    let party = &manifest.parties[party];
    let mut words = vec![party.robot.clone()];
    words.extend(has_many_algorithms(manifest).then(|| party.method().to_owned()));
    let swept = (0..manifest.sweeps.len()).zip(&party.swept).filter(|&(sweep, _)| Some(sweep) != left_out);
    words.extend(swept.map(|(sweep, value)| {
        let (_, name, unit) = key_in_words(&manifest.sweeps[sweep]);
        format!("{name} {value}{unit}")
    }));
    words.join(", ")
}
