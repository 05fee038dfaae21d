//! A route as it is drawn: on the map, and as profiles of height, side slope and stamina.

use std::collections::HashSet;

use super::canvas::{Canvas, Paint};
use super::chart::{Axis, Chart, thinned};
use super::colour::{CHARGER, EARTH, FAILURE, MUTED, Scale, VIRIDIS};
use super::frame::Frame;
use super::geometry::{Rect, Xy, range_of, xy};
use super::legend::Entry;
use super::page::Page;
use super::symbol::{Symbol, draw_ribbon};
use super::text::Style;
use super::{chart, lane};
use crate::base::names::named;
use crate::base::units::{Unit, energy};
use crate::robot::Battery;
use crate::terrain::GridPoint;
use crate::{NavMesh, Route};

/// What the profiles of a [`Picture`](crate::Picture) run against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProfileAxis {
    /// The distance along the route.
    #[default]
    Distance,
    /// The time since the start, in which a charge or some work has a width.
    Time,
}

named!(ProfileAxis, "axis", { Distance => "distance", Time => "time" });

#[derive(Clone, Copy)]
struct Sample {
    grid_point: GridPoint,
    /// By [`ProfileAxis`].
    along: [f64; 2],
    height_m: f64,
    /// On leaving, and its limit there.
    side_deg: [f64; 2],
    stamina_wh: f64,
}

pub(super) struct Track {
    /// Never empty. A stop has two: on arrival and on leaving.
    samples: Vec<Sample>,
    /// For each point of the route, its sample on leaving.
    leaving: Vec<usize>,
    /// `None` if stamina is infinite; the colours then tell distance.
    battery: Option<Battery>,
    scale: Scale,
    /// Whether it comes to some cell twice.
    doubles_back: bool,
    /// A typed map has none to show.
    has_heights: bool,
    max_side_deg: f64,
}

impl Track {
    pub fn new(mesh: &NavMesh, route: &Route) -> Self {
        let terrain = mesh.terrain();
        let (mut samples, mut leaving) = (Vec::<Sample>::new(), Vec::new());
        for (index, point) in route.path.iter().enumerate() {
            let levels = route
                .stops_at(index)
                .iter()
                .map(|stop| (stop.start_s, stop.stamina_wh - stop.gained_wh))
                .chain([(point.time_s, point.stamina_wh)]);
            let limit_deg = mesh.surface_model(terrain.grid.node(point.cell)).incline.degrees[2];
            samples.extend(levels.map(|(time_s, stamina_wh)| Sample {
                grid_point: terrain.grid.grid_point([point.point.x, point.point.y]),
                along: [point.distance_m, time_s],
                side_deg: [point.pose().roll_deg.abs(), limit_deg],
                height_m: point.point.z,
                stamina_wh,
            }));
            leaving.push(samples.len() - 1);
        }
        let battery = (!mesh.robot().is_unlimited()).then_some(mesh.robot().without_margin().battery);
        // From empty, so that a dark line always means that little is left.
        let [_, most_wh] = range_of(samples.iter().map(|sample| sample.stamina_wh));
        let most = match battery {
            None => route.distance_m,
            Some(_) if most_wh > 0.0 => most_wh,
            Some(battery) => battery.capacity_wh,
        };
        // The points of a curve lie close together, and may dip into a cell and out again.
        let mut visits: Vec<&Sample> = samples.iter().collect();
        visits.dedup_by(|next, last| {
            (next.grid_point.col - last.grid_point.col)
                .abs()
                .max((next.grid_point.row - last.grid_point.row).abs())
                < 0.9
        });
        let mut cells: Vec<_> =
            visits.iter().map(|sample| terrain.grid.grid_cell_holding(sample.grid_point)).collect();
        cells.dedup();
        // Lanes would part a route from its cusps, and its arrows show the way anyhow.
        let doubles_back = !route.path.iter().any(|at| at.reversing)
            && cells.iter().collect::<HashSet<_>>().len() < cells.len();
        Self {
            samples,
            leaving,
            battery,
            scale: Scale { ramp: VIRIDIS, range: [0.0, most] },
            doubles_back,
            has_heights: !terrain.is_symbolic(),
            max_side_deg: route.max_side_deg,
        }
    }

    /// Whether the robot moves at all. If not, there is no line and no profile.
    pub fn moves(&self) -> bool {
        self.distance_m() > 0.0
    }

    /// Where a point of the route is. In a checked route it need not be at a centre.
    pub fn grid_point(&self, index: usize) -> GridPoint {
        self.samples[self.leaving[index]].grid_point
    }

    /// Draws the route, and returns its line on the page.
    pub fn draw_on_map(&self, canvas: &mut Canvas, frame: &Frame) -> Vec<Xy> {
        let mut points: Vec<(Xy, f64)> = Vec::new();
        for (index, sample) in self.samples.iter().enumerate() {
            let at = frame.place(sample.grid_point);
            let shows = points.last().is_none_or(|(last, _)| last.distance(at) >= 2.0);
            if shows
                || index + 1 == self.samples.len()
                || self.samples[index - 1].grid_point == sample.grid_point
            {
                points.push((at, self.value(sample)));
            }
        }
        let width = if frame.cell_size()[0] > 30.0 { 8.0 } else { 5.0 };
        if self.doubles_back {
            points = lane::keeping_right(&points, width / 2.0 + 2.0);
        }
        if self.moves() {
            draw_ribbon(canvas, &points, &self.scale, width);
        }
        if self.doubles_back {
            lane::draw_arrows(canvas, &points, width);
        }
        points.into_iter().map(|(at, _)| at).collect()
    }

    pub fn legend(&self) -> Option<Entry> {
        let most = self.scale.range[1];
        self.moves().then(|| match self.battery {
            Some(_) => Entry::bar("Route: stamina", self.scale, Unit::of_energy(most)),
            None => Entry::bar("Route: distance", self.scale, Unit::of_length(most)),
        })
    }

    /// Adds the profiles to a page, with a symbol at each of the route's points that `events` lists.
    pub fn draw_profiles(&self, page: &mut Page, events: &[(usize, Symbol)], axis: ProfileAxis) {
        let end = self.samples[self.samples.len() - 1].along[axis as usize];
        let (title, unit) = match axis {
            ProfileAxis::Distance => ("Distance along the route", Unit::of_length(end)),
            ProfileAxis::Time => ("Time since the start", Unit::of_time(end)),
        };
        let across = (Axis { title, unit, range: [0.0, end] }, axis as usize);
        let heights = self.has_heights.then(|| self.draw_heights(page, across, events));
        let sides = (self.max_side_deg >= 0.05).then(|| self.draw_side_slopes(page, across));
        let stamina = self.battery.as_ref().map(|battery| self.draw_stamina(page, across, battery, events));
        if let Some(lowest) = stamina.or(sides).or(heights) {
            lowest.draw_axis(&mut page.canvas);
            page.skip(chart::BELOW);
        }
    }

    fn draw_heights(
        &self,
        page: &mut Page,
        (across, axis): (Axis, usize),
        events: &[(usize, Symbol)],
    ) -> Chart {
        let [low_m, high_m] = range_of(self.samples.iter().map(|sample| sample.height_m));
        let margin_m = if high_m - low_m > 1e-6 { 0.12 * (high_m - low_m) } else { 1.0 };
        let up = Axis { title: "Height", unit: Unit::METRE, range: [low_m - margin_m, high_m + margin_m] };
        let chart = Chart { plot: page.plot(), across, up };
        let canvas = &mut page.canvas;
        chart.draw_grid(canvas, &format!("{} from lowest to highest", Unit::METRE.show(high_m - low_m)));
        let place = |sample: &Sample| chart.place(sample.along[axis], sample.height_m);
        let line: Vec<Xy> = self.profile(place).into_iter().map(|(at, _)| at).collect();
        let foot = [xy(chart.plot.right(), chart.plot.bottom()), xy(chart.plot.left, chart.plot.bottom())];
        canvas.polygon(&[&line[..], &foot].concat(), Paint::fill(EARTH).faded(0.18));
        canvas.line(&line, Paint::stroke(EARTH, 2.2));
        self.draw_events(canvas, events, place);
        chart
    }

    fn draw_side_slopes(&self, page: &mut Page, (across, axis): (Axis, usize)) -> Chart {
        let limits = self.samples.iter().map(|sample| sample.side_deg[1]).filter(|&deg| deg < 90.0);
        let has_limit = limits.clone().next().is_some();
        let most_deg = limits.fold(self.max_side_deg, f64::max);
        let up =
            Axis { title: "Side slope", unit: Unit { name: "°", size: 1.0 }, range: [0.0, 1.15 * most_deg] };
        let (chart, limit) =
            (Chart { plot: page.plot(), across, up }, if has_limit { "; the limit is dashed" } else { "" });
        chart.draw_grid(
            &mut page.canvas,
            &format!("At most {:.1}°, turns included{limit}", self.max_side_deg),
        );
        let pens = [Paint::stroke(CHARGER, 2.2), Paint::stroke(MUTED, 1.8).dashed(7.0, 6.0)];
        for (which, pen) in pens.into_iter().enumerate().take(1 + usize::from(has_limit)) {
            let steps = self.samples.windows(2).flat_map(|pair| {
                let deg = pair[0].side_deg[which].min(up.range[1]);
                [0, 1].map(|end| (chart.place(pair[end].along[axis], deg), 0.0))
            });
            let line: Vec<Xy> = thinned(&steps.collect::<Vec<_>>()).into_iter().map(|(at, _)| at).collect();
            page.canvas.line(&line, pen);
        }
        chart
    }

    fn draw_stamina(
        &self,
        page: &mut Page,
        (across, axis): (Axis, usize),
        battery: &Battery,
        events: &[(usize, Symbol)],
    ) -> Chart {
        let most_wh = self.scale.range[1];
        let up = Axis { title: "Stamina", unit: Unit::of_energy(most_wh), range: [0.0, 1.08 * most_wh] };
        let chart = Chart { plot: page.plot(), across, up };
        let (canvas, plot) = (&mut page.canvas, chart.plot);
        let has_reserve = battery.reserve_wh > 0.0;
        let reserve = if has_reserve {
            format!("reserve {}", energy(battery.reserve_wh))
        } else {
            "no reserve".to_owned()
        };
        chart.draw_grid(canvas, &format!("Battery {}, {reserve}", energy(battery.capacity_wh)));
        let place = |sample: &Sample| chart.place(sample.along[axis], sample.stamina_wh);
        let line = self.profile(place);
        if has_reserve {
            let y = chart.place(0.0, battery.reserve_wh).y;
            let ends = [xy(plot.left, y), xy(plot.right(), y)];
            let foot = [xy(plot.right(), plot.bottom()), xy(plot.left, plot.bottom())];
            canvas.polygon(&[ends, foot].concat(), Paint::fill(FAILURE).faded(0.07));
            canvas.line(&ends, Paint::stroke(FAILURE, 1.5).dashed(7.0, 6.0));
            // The label goes where the line first leaves room for it.
            let is_free = |x: &f64| {
                !line.windows(2).any(|pair| {
                    Rect::between(pair[0].0, pair[1].0).grown(12.0).overlaps(Rect::new(
                        xy(*x, y - 22.0),
                        64.0,
                        20.0,
                    ))
                })
            };
            if let Some(x) = (0..26).map(|step| plot.left + 16.0 + 50.0 * f64::from(step)).find(is_free) {
                canvas.text(xy(x, y - 12.0), "Reserve", Style::new(15.0).coloured(FAILURE));
            }
        }
        draw_ribbon(canvas, &line, &self.scale, 3.5);
        self.draw_events(canvas, events, place);
        chart
    }

    fn draw_events(&self, canvas: &mut Canvas, events: &[(usize, Symbol)], place: impl Fn(&Sample) -> Xy) {
        for &(index, symbol) in events {
            symbol.draw(canvas, place(&self.samples[self.leaving[index]]), 0.8);
        }
    }

    fn profile(&self, place: impl Fn(&Sample) -> Xy) -> Vec<(Xy, f64)> {
        thinned(&self.samples.iter().map(|sample| (place(sample), self.value(sample))).collect::<Vec<_>>())
    }

    fn value(&self, sample: &Sample) -> f64 {
        if self.battery.is_some() { sample.stamina_wh } else { sample.along[0] }
    }

    fn distance_m(&self) -> f64 {
        self.samples[self.samples.len() - 1].along[0]
    }
}
