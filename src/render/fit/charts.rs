//! The charts of a fit, in a picture of 520 by 300.

use askama::Template;

use crate::base::units::{Unit, energy};
use crate::fit::FitReport;
use crate::fit::report::{Comparison, WindowReport};
use crate::fit::words::signed;
use crate::render::geometry::{Xy, range_of, share_of, xy};
use crate::render::sheet::Figure;

/// The plot's left and right, and its bottom and top.
const ACROSS: [f64; 2] = [60.0, 504.0];
const UP: [f64; 2] = [236.0, 10.0];
const PLAIN: Unit = Unit { name: "", size: 1.0 };

#[derive(Default, Template)]
#[template(path = "plot.svg", escape = "html", config = "src/render/fit/askama.toml")]
pub(super) struct Chart {
    pub title: &'static str,
    pub note: String,
    pub axes: [String; 2],
    /// Each with its place, its text, and a second line.
    pub x_ticks: Vec<(f64, String, String)>,
    pub y_ticks: Vec<(f64, String)>,
    /// SVG path data: a solid line, a dashed one, and the outline of each mark with its figures.
    pub line: String,
    pub dashed: String,
    pub marks: Vec<(String, String)>,
}

impl Chart {
    pub fn figure(&self) -> Figure {
        let (title, note) = (self.title.to_owned(), self.note.clone());
        Figure { title, size: [520.0, 300.0], body: self.to_string(), legend: Vec::new(), note }
    }
}

pub(super) fn all(report: &FitReport) -> [Chart; 4] {
    [energies, by_slope, by_turning, by_surface].map(|chart| chart(report))
}

fn place([across, up]: [[f64; 2]; 2], x: f64, y: f64) -> Xy {
    let within = |[from, to]: [f64; 2], share: f64| (10.0 * (from + (to - from) * share)).round() / 10.0;
    xy(within(ACROSS, share_of(across, x)), within(UP, share_of(up, y)))
}

fn line(from: Xy, to: Xy) -> String {
    format!("M{} {} {} {}", from.x, from.y, to.x, to.y)
}

fn energies(report: &FitReport) -> Chart {
    let [low, high] =
        range_of(report.trials.iter().flat_map(|it| [it.measured_wh, it.predicted_wh]).chain([0.0]));
    let range @ [low, high] = [1.05 * low, 1.05 * high];
    let (at, ticks) = (|x, y| place([range; 2], x, y), PLAIN.ticks(range, 6));
    let factor = 1.0 + report.robot.margin().energy_percent / 100.0;
    let mark = |trial: &Comparison| {
        let Xy { x, y } = at(trial.predicted_wh, trial.measured_wh);
        let [measured, predicted] = [trial.measured_wh, trial.predicted_wh].map(energy);
        let figures = format!("{}: {measured} measured, {predicted} predicted", report.logs[trial.log].file);
        (format!("M{:.1} {y}a1 1 0 0 0 8 0a1 1 0 0 0 -8 0z", x - 4.0), figures)
    };
    let margin = if factor > 1.0 { " Below the dashed one, the margin covers it." } else { "" };
    Chart {
        title: "Measured against predicted energy",
        note: format!(
            "A dot for each of {}. On the solid line the two are equal.{margin}",
            report.errors.trials_in_words()
        ),
        axes: ["Predicted, Wh".to_owned(), "Measured, Wh".to_owned()],
        x_ticks: ticks.iter().map(|(x, text)| (at(*x, low).x, text.clone(), String::new())).collect(),
        y_ticks: ticks.iter().map(|(y, text)| (at(low, *y).y, text.clone())).collect(),
        line: line(at(low, low), at(high, high)),
        dashed: if factor > 1.0 { line(at(0.0, 0.0), at(high / factor, high)) } else { String::new() },
        marks: report.trials.iter().map(mark).collect(),
    }
}

fn by_slope(report: &FitReport) -> Chart {
    const EDGES: [f64; 6] = [-12.0, -6.0, -2.0, 2.0, 6.0, 12.0];
    let names = ["< −12", "−12…−6", "−6…−2", "−2…2", "2…6", "6…12", "> 12"];
    let class = |window: &WindowReport| window.slope_deg.map(|deg| EDGES.partition_point(|&edge| edge < deg));
    residuals(report, ("Residual by slope", "Slope, degrees uphill"), &names, class)
}

fn by_turning(report: &FitReport) -> Chart {
    const EDGES: [f64; 5] = [0.0, 2.0, 5.0, 10.0, 20.0];
    let names = ["none", "up to 2", "2 to 5", "5 to 10", "10 to 20", "over 20"];
    let class = |window: &WindowReport| Some(EDGES.partition_point(|&edge| edge < window.turning_dps));
    residuals(report, ("Residual by turning", "Turning, degrees a second"), &names, class)
}

fn by_surface(report: &FitReport) -> Chart {
    let names: Vec<&str> = report.surfaces.iter().map(String::as_str).collect();
    residuals(report, ("Residual by surface", "Surface"), &names, |window| Some(window.surface))
}

/// A bar for each class of windows: predicted less measured energy, as a share of a usual window's.
fn residuals(
    report: &FitReport,
    (title, axis): (&'static str, &str),
    names: &[&str],
    class: impl Fn(&WindowReport) -> Option<usize>,
) -> Chart {
    let usual_wh = report.windows.iter().map(|it| it.energy.measured_wh.abs()).sum::<f64>()
        / report.windows.len() as f64;
    let bars: Vec<(usize, f64)> = (0..names.len())
        .map(|own| {
            let windows = || report.windows.iter().filter(|window| class(window) == Some(own));
            let (count, sum): (_, Comparison) =
                (windows().count(), windows().map(|window| window.energy).sum());
            (count, 100.0 * (sum.predicted_wh - sum.measured_wh) / usual_wh / count.max(1) as f64)
        })
        .collect();
    let most = 1.1 * bars.iter().map(|(_, percent)| percent.abs()).fold(10.0, f64::max);
    let at = |x, y| place([[-0.5, names.len() as f64 - 0.5], [-most, most]], x, y);
    let half = (0.08 * names.len() as f64).min(0.3);
    let mut chart = Chart {
        title,
        note:
            "Predicted less measured, over windows of some seconds. Under each bar is its number of windows."
                .to_owned(),
        axes: [axis.to_owned(), "% of a usual window's energy".to_owned()],
        y_ticks: PLAIN.ticks([-most, most], 6).into_iter().map(|(y, text)| (at(0.0, y).y, text)).collect(),
        line: line(at(-0.5, 0.0), at(names.len() as f64 - 0.5, 0.0)),
        ..Chart::default()
    };
    for ((x, name), &(count, percent)) in (0..).map(f64::from).zip(names).zip(&bars) {
        chart.x_ticks.push((at(x, 0.0).x, name.chars().take(66 / names.len()).collect(), count.to_string()));
        let (foot, head) = (at(x - half, 0.0), at(x + half, percent));
        let outline = format!("M{} {}H{}V{}H{}z", foot.x, foot.y, head.x, head.y, foot.x);
        chart
            .marks
            .extend((count > 0).then(|| (outline, format!("{name}: {}", signed(Some(percent / 100.0))))));
    }
    chart
}
