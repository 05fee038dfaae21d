//! The picture of a fleet. A few robots each have a colour and a name; a crowd is coloured by time of arrival.

mod activity;
mod film;
mod schedule;

use std::collections::BTreeMap;

use super::board::draw_route;
use super::canvas::{Canvas, Paint};
use super::colour::{Colour, FAILURE, INK, MUTED, PAPER, ROBOTS, Scale, VIRIDIS};
use super::frame::{Frame, Window};
use super::geometry::{Xy, range_of};
use super::legend::Entry;
use super::marks::Marks;
use super::page::Page;
use super::relief;
use super::symbol::{Symbol, draw_hint};
use crate::base::units::{Unit, duration};
use crate::fleet::{Fleet, FleetReport, Journey};
use crate::{Cell, Error, NavMesh, Outcome, Result, Robot};
use activity::{Doing, spells};

pub(super) use film::Film;

const BOLD: f64 = 3.6;
/// The most robots of a crowd whose failure is labelled.
const MOST_NAMED: usize = 10;

/// What the picture and the film both start from.
struct Scene<'a> {
    report: &'a FleetReport,
    /// Of the robots' one profile; if they have several, of a robot that no ground stops.
    mesh: NavMesh,
    /// The names of their profiles, to follow the word "fleet".
    profiles: String,
}

pub(super) fn draw(fleet: &Fleet, report: &FleetReport, title: Option<&str>) -> Result<Canvas> {
    let scene = Scene::new(fleet, report)?;
    let mut page = scene.heading(title);
    page.map(&fleet.terrain().grid, scene.window(), |canvas, frame| {
        let ground = relief::draw(canvas, &scene.mesh, frame, None);
        let mut marks = Marks::new(fleet.terrain(), frame);
        let routes = scene.draw_routes(canvas, frame, &mut marks, BOLD);
        let ends = scene.mark_ends(canvas, frame, &mut marks, true);
        let halts = scene.mark_halts(canvas, frame, &mut marks);
        [routes, ends, halts, marks.draw(canvas).0, ground].concat()
    });
    if scene.is_few() && report.makespan_s > 0.0 {
        schedule::draw(&mut page, report);
    }
    Ok(page.finish())
}

impl<'a> Scene<'a> {
    fn new(fleet: &Fleet, report: &'a FleetReport) -> Result<Self> {
        let terrain = fleet.terrain();
        let fits = |journey: &Journey| {
            !journey.path.is_empty()
                && cells(journey).all(|cell| terrain.grid.contains(cell))
                && journey.stops.iter().all(|stop| stop.index < journey.path.len())
        };
        if report.robots.is_empty() || !report.robots.iter().all(fits) {
            return Err(Error::input("the report does not fit this fleet's terrain")
                .fix("Draw it with the fleet that it was planned for."));
        }
        let unlimited = Robot::unlimited();
        let robot = fleet.profiles().next().filter(|_| fleet.profiles().count() == 1).unwrap_or(&unlimited);
        let names: Vec<_> = fleet.profiles().filter(|it| !it.is_unlimited()).map(Robot::name).collect();
        let profiles = if names.is_empty() { String::new() } else { format!(": {}", names.join(", ")) };
        Ok(Self { report, mesh: NavMesh::builder(terrain, robot).moves(report.moves).build()?, profiles })
    }

    fn is_few(&self) -> bool {
        self.report.robots.len() <= ROBOTS.len()
    }

    fn heading(&self, title: Option<&str>) -> Page {
        let (report, count) = (self.report, self.report.robots.len());
        let mut page = Page::new(title, &format!("A fleet of {count}{}", self.profiles));
        page.outcome(report.outcome, &report.reason);
        let mut figures = vec![("Reached", format!("{} of {count}", self.reached().count()))];
        if self.reached().next().is_some() {
            figures.extend([
                ("Makespan", duration(report.makespan_s)),
                ("Sum of costs", duration(report.sum_of_costs_s)),
                ("Lower bound", duration(report.lower_bound_s)),
            ]);
            figures.extend(report.ratio().map(|ratio| ("Ratio", ratio)));
            figures.push(("Waiting", duration(report.robots.iter().map(|it| it.waited_s).sum())));
        }
        figures.push(("Search", format!("{}, {} directions", report.method, report.moves)));
        page.figures(&figures);
        page
    }

    fn window(&self) -> Window {
        let cells: Vec<_> = self.report.robots.iter().flat_map(cells).collect();
        Window::around(&self.mesh.terrain().grid, &cells, 0.3)
    }

    /// Each with its index.
    fn reached(&self) -> impl Iterator<Item = (usize, &'a Journey)> + use<'a> {
        self.report.robots.iter().enumerate().filter(|(_, journey)| journey.outcome == Outcome::Reached)
    }

    fn arrivals(&self) -> Scale {
        // A thin yellow line would not show on pale ground.
        Scale { ramp: &VIRIDIS[..7], range: [0.0, self.report.makespan_s] }
    }

    fn colour(&self, index: usize) -> Colour {
        match &self.report.robots[index] {
            _ if self.is_few() => ROBOTS[index],
            journey if journey.outcome == Outcome::Reached => self.arrivals().colour(journey.arrival_s()),
            _ => FAILURE,
        }
    }

    /// The legend's entries for the colours.
    fn key(&self) -> Vec<Entry> {
        if self.is_few() {
            let entry = |(journey, &colour): (&Journey, _)| Entry::line(colour, BOLD, &journey.name);
            return self.report.robots.iter().zip(ROBOTS).map(entry).collect();
        }
        let bar = Entry::bar("Time of arrival", self.arrivals(), Unit::of_time(self.report.makespan_s));
        Vec::from_iter((self.report.makespan_s > 0.0).then_some(bar))
    }

    /// The radius of a robot, in pixels: less than half a cell's width, unless it could then not be seen.
    fn radius(&self, frame: &Frame) -> f64 {
        let least = (60.0 / (self.report.robots.len() as f64).sqrt()).clamp(2.5, 9.0);
        (0.36 * range_of(frame.cell_size())[0]).clamp(least, 14.0)
    }

    /// Each runs a little to one side, so that those along one corridor can all be seen.
    fn draw_routes(&self, canvas: &mut Canvas, frame: &Frame, marks: &mut Marks, width: f64) -> Vec<Entry> {
        let (lanes, cell_size) = (self.report.robots.len().min(ROBOTS.len()), range_of(frame.cell_size())[0]);
        let pitch = (0.6 * cell_size / lanes as f64).clamp(if self.is_few() { 1.5 } else { 0.0 }, BOLD + 1.5);
        for (index, journey) in self.reached() {
            let aside = pitch * ((index % lanes) as f64 - (lanes - 1) as f64 / 2.0);
            let place = |cell| frame.place(cell).shifted(0.6 * aside, aside);
            let mut line: Vec<Xy> = journey.path.iter().map(|visit| place(visit.cell)).collect();
            if self.is_few() {
                marks.keep_off(&line);
                draw_route(canvas, line, ROBOTS[index], width);
            } else {
                line.dedup_by(|next, last| next.distance(*last) < 1.5);
                let thin = if self.report.robots.len() > 50 { 1.2 } else { 2.4 };
                canvas.line(&line, Paint::stroke(self.colour(index), thin).faded(0.85));
            }
        }
        self.key()
    }

    /// A crowd's starts are left out unless `with_starts`.
    fn mark_ends(
        &self,
        canvas: &mut Canvas,
        frame: &Frame,
        marks: &mut Marks,
        with_starts: bool,
    ) -> Vec<Entry> {
        let (radius, mut failures, mut entries) = (self.radius(frame), 0, Vec::new());
        let zoom = radius / 16.0;
        for (index, journey) in self.report.robots.iter().enumerate() {
            let ((start, goal), name) = ((journey.path[0].cell, journey.goal), &journey.name);
            let is_reached = journey.outcome == Outcome::Reached;
            if self.is_few() {
                marks.add(
                    goal,
                    Symbol::GoalOf(index),
                    if with_starts { format!("Goal of {name}") } else { String::new() },
                );
                if is_reached {
                    marks.add(start, Symbol::StartOf(index), if with_starts { name } else { "" });
                }
            } else {
                let colour =
                    if with_starts { self.colour(index) } else { self.colour(index).mix(PAPER, 0.35) };
                let paint = Paint::fill(colour).outlined(if with_starts { INK } else { MUTED }, 0.7);
                canvas.polygon(&Symbol::star(frame.place(goal), radius), paint);
                if with_starts && is_reached {
                    canvas.circle(frame.place(start), 0.55 * radius, paint);
                    canvas.circle(frame.place(start), 0.2 * radius, Paint::fill(PAPER));
                }
            }
            failures += usize::from(!is_reached);
            if !is_reached && failures <= MOST_NAMED {
                let ends = [start, goal].map(|cell| frame.place(cell));
                draw_hint(canvas, ends);
                marks.add(start, Symbol::Failure, format!("{name}: {}", journey.outcome));
            } else if !is_reached {
                Symbol::Failure.draw(canvas, frame.place(start), zoom);
            }
        }
        if !self.is_few() {
            entries.extend(with_starts.then(|| Entry::symbol(Symbol::Start)));
            entries.push(Entry::symbol(Symbol::Goal));
        }
        entries.extend((failures > 0).then(|| Entry::hint("Straight line to a goal, not driven")));
        entries
    }

    /// Stops and waits.
    fn mark_halts(&self, canvas: &mut Canvas, frame: &Frame, marks: &mut Marks) -> Vec<Entry> {
        let (mut waits, mut stops) = (BTreeMap::new(), BTreeMap::<_, Vec<&str>>::new());
        for (index, journey) in self.reached() {
            for stop in &journey.stops {
                let key = (journey.path[stop.index].cell, Symbol::of_stop(stop.resource.kind));
                stops.entry(key).or_default().push(&journey.name);
            }
            for (_, cell, [from_s, to_s]) in spells(journey).filter(|spell| spell.0 == Doing::Waiting) {
                *waits.entry((cell, if self.is_few() { index } else { 0 })).or_insert(0.0) += to_s - from_s;
            }
        }
        // A turn on the spot stands still too, and a mark for each would bury the real waits.
        waits.retain(|_, time_s| *time_s >= self.report.makespan_s / 500.0);
        for ((cell, symbol), mut names) in stops {
            names.dedup();
            let users = if names.len() > 3 { format!("{} robots", names.len()) } else { names.join(", ") };
            marks.add(cell, symbol, format!("Used by {users}"));
        }
        for (&(cell, index), &time_s) in &waits {
            if self.is_few() {
                let name = &self.report.robots[index].name;
                marks.add(cell, Symbol::Wait, format!("{name} waits {}", duration(time_s)));
            } else {
                let radius = self.radius(frame);
                Symbol::Wait.draw(canvas, frame.place(cell).shifted(radius, radius), radius / 20.0);
            }
        }
        Vec::from_iter((!self.is_few() && !waits.is_empty()).then(|| Entry::symbol(Symbol::Wait)))
    }
}

fn cells(journey: &Journey) -> impl Iterator<Item = Cell> {
    journey.path.iter().map(|visit| visit.cell).chain([journey.goal])
}
