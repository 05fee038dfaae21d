//! The picture of a drive, and its film: what the robot saw, what it meant to do, and what it did.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;

use super::board::{NEVER, draw_route};
use super::canvas::{Bitmap, Canvas};
use super::colour::{Colour, INFORMED, INK, ROUTE, Tint};
use super::frame::{Frame, Window};
use super::geometry::Xy;
use super::legend::Entry;
use super::marks::Marks;
use super::page::Page;
use super::symbol::Symbol;
use super::text::Style;
use super::track::{ProfileAxis, Track};
use super::{gif, relief, trip, unseen_mask};
use crate::base::units::{distance, energy, excess};
use crate::{Cell, DriveReport, Error, Intention, NavMesh, Outcome, Report, Result};

const THIN: f64 = 2.2;
const BOLD: f64 = 4.0;
const INFORMED_ROUTE: &str = "Route of a robot that knew everything";
/// The most frames in which the robot moves.
const MOST_STEPS: usize = 60;
/// The frames in which the robot moves last this long together, in hundredths of a second, unless one would last
/// longer than that.
const DRIVE_CS: usize = 720;
const LONGEST_STEP_CS: usize = 30;

/// A page with nothing yet driven, and all that it takes to draw any moment on it.
pub(super) struct Film<'a> {
    driven: &'a DriveReport,
    /// With the whole map seen, and with none of it.
    clear: Bitmap,
    with_unseen_mask: Bitmap,
    frame: Frame,
    /// Runs of pixels, each with its turn from [`unseen_mask::turns`].
    runs: Vec<(Range<usize>, u32)>,
    /// As [`replans`].
    replans: Vec<usize>,
    /// Where the line of running figures starts.
    caption: Xy,
}

pub(super) fn draw(
    mesh: &NavMesh,
    driven: &DriveReport,
    title: Option<&str>,
    axis: ProfileAxis,
) -> Result<Canvas> {
    let (mut page, report) = (heading(mesh, driven, title)?, &driven.report);
    let (track, first) =
        (Track::new(mesh, &report.route), &driven.intentions[..driven.intentions.len().min(1)]);
    page.map(&mesh.terrain().grid, window(mesh, driven, first), |canvas, frame| {
        let ((colours, ground), turns) =
            (relief::paint(mesh, frame, None), unseen_mask::turns(frame, driven));
        let with_unseen_mask =
            |((colour, &turn), at)| if turn == NEVER { Tint::UnseenMask.over(colour, at) } else { colour };
        canvas
            .patch(frame.map, colours.into_iter().zip(&turns).zip(frame.map.pixels()).map(with_unseen_mask));
        let mut own = Vec::new();
        if let Some(route) = informed_route(driven) {
            draw_route(canvas, placed(frame, route), INFORMED, THIN);
            own.push(Entry::line(INFORMED, THIN, INFORMED_ROUTE));
        }
        for plan in first.iter().filter(|plan| plan.cells.len() > 1) {
            draw_route(canvas, placed(frame, plan.cells.iter().copied()), ROUTE, THIN);
            own.push(Entry::line(ROUTE, THIN, "First plan"));
        }
        let replans = replans(driven);
        own.extend((!replans.is_empty()).then(|| Entry::symbol(Symbol::Replan)));
        own.extend(turns.contains(&NEVER).then(|| unseen_mask::entry("Never seen")));
        let dots = |canvas: &mut Canvas| draw_replans(canvas, frame, report, &replans);
        [trip::draw_route(canvas, frame, mesh, report, &track, dots), own, ground].concat()
    });
    if track.moves() {
        track.draw_profiles(&mut page, &trip::events(report), axis);
    }
    Ok(page.finish())
}

impl<'a> Film<'a> {
    pub fn new(mesh: &NavMesh, driven: &'a DriveReport, title: Option<&str>) -> Result<Self> {
        let (mut page, report, replans) = (heading(mesh, driven, title)?, &driven.report, replans(driven));
        let (caption, mut laid) = (page.room(30.0).shifted(0.0, 12.0), None);
        page.map(&mesh.terrain().grid, window(mesh, driven, &driven.intentions), |canvas, frame| {
            laid = Some(frame.clone());
            let ground = relief::draw(canvas, mesh, frame, None);
            let mut own = vec![Entry::symbol(Symbol::Robot), Entry::line(INK, BOLD, "Driven")];
            own.extend(driven.intentions.first().map(|_| Entry::line(ROUTE, BOLD, "Its plan")));
            own.extend(replans.first().map(|_| Entry::symbol(Symbol::Replan)));
            own.extend(report.failure.map(|_| Entry::symbol(Symbol::Failure)));
            own.extend(informed_route(driven).map(|_| Entry::line(INFORMED, THIN, INFORMED_ROUTE)));
            own.push(unseen_mask::entry("Not yet seen"));
            let mut marks = Marks::new(mesh.terrain(), frame);
            calls(report).for_each(|(cell, symbol)| marks.add(cell, symbol, ""));
            [own, marks.draw(canvas).0, ground].concat()
        });
        let frame = laid.expect("the map has been laid out");
        let (clear, map, mut runs) = (page.finish().to_raster()?, frame.map, Vec::new());
        let (mut with_unseen_mask, width) = (clear.clone(), clear.size[0] as usize);
        for at in map.pixels() {
            let pixel = &mut with_unseen_mask.pixels[at.y as usize * width + at.x as usize];
            *pixel = Tint::UnseenMask.over(Colour(pixel.map(f32::from)), at).bytes();
        }
        for (row, turns) in
            (map.top as usize..).zip(unseen_mask::turns(&frame, driven).chunks(map.width as usize))
        {
            let mut first = row * width + map.left as usize;
            for run in turns.chunk_by(|a, b| a == b) {
                runs.push((first..first + run.len(), run[0]));
                first += run.len();
            }
        }
        Ok(Self { driven, clear, with_unseen_mask, frame, runs, replans, caption })
    }

    /// The robot makes about as many moves in each frame.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let moves = self.driven.report.route.path.len() - 1;
        let (steps, moment) = (moves.min(MOST_STEPS), |index| self.moment(index).map_err(io::Error::other));
        let ends = [moment(0)?, moment(moves)?];
        let mut writer = gif::Writer::new(out, &ends)?;
        writer.add(&ends[0], 100)?;
        for step in 1..steps {
            writer.add(&moment(moves * step / steps)?, (DRIVE_CS / steps).min(LONGEST_STEP_CS) as u16)?;
        }
        writer.add(&ends[1], 400)?;
        writer.finish()
    }

    /// The page as the robot leaves a point of its route.
    fn moment(&self, index: usize) -> Result<Bitmap> {
        let mut page = self.with_unseen_mask.clone();
        for (run, _) in self.runs.iter().filter(|&&(_, turn)| turn as usize <= index) {
            page.pixels[run.clone()].copy_from_slice(&self.clear.pixels[run.clone()]);
        }
        let mut canvas = Canvas::new(page.size[0].into());
        self.draw_shapes(&mut canvas, index);
        canvas.draw_over(&mut page)?;
        Ok(page)
    }

    fn draw_shapes(&self, canvas: &mut Canvas, index: usize) {
        let Self { driven, frame, .. } = self;
        let (report, path) = (&driven.report, &driven.report.route.path);
        if let Some(route) = informed_route(driven).filter(|_| index + 1 == path.len()) {
            draw_route(canvas, placed(frame, route), INFORMED, THIN);
        }
        draw_route(canvas, placed(frame, path[..=index].iter().map(|at| at.cell)), INK, BOLD);
        if let Some(plan) = driven.intentions.iter().rfind(|plan| plan.index <= index) {
            draw_route(
                canvas,
                placed(frame, plan.cells.iter().copied().skip(index - plan.index)),
                ROUTE,
                BOLD,
            );
        }
        let replans = &self.replans[..self.replans.partition_point(|&at| at <= index)];
        draw_replans(canvas, frame, report, replans);
        let failure = report.failure.filter(|failure| failure.index <= index);
        let failure = failure.map(|failure| (path[failure.index].cell, Symbol::Failure));
        for (cell, symbol) in calls(report).chain([(path[index].cell, Symbol::Robot)]).chain(failure) {
            symbol.draw(canvas, frame.place(cell), 1.0);
        }
        let mut words = vec![format!("So far: {}", distance(path[index].distance_m))];
        words.extend(driven.intentions.first().map(|_| format!("replans: {}", replans.len())));
        let stamina_wh = Some(path[index].stamina_wh).filter(|wh| wh.is_finite());
        words.extend(stamina_wh.map(|wh| format!("stamina: {}", energy(wh.max(0.0)))));
        canvas.text(self.caption, &words.join("; "), Style::new(19.0));
    }
}

/// A page with the title, the verdict and the figures.
fn heading(mesh: &NavMesh, driven: &DriveReport, title: Option<&str>) -> Result<Page> {
    let (report, grid) = (&driven.report, &mesh.terrain().grid);
    [report, &driven.informed].into_iter().try_for_each(|report| trip::check(mesh, report))?;
    let fits = |plan: &Intention| {
        plan.index < report.route.path.len() && plan.cells.iter().all(|&cell| grid.contains(cell))
    };
    if !driven.intentions.iter().all(fits) {
        return Err(Error::input("the drive's plans do not fit this terrain")
            .fix("Draw it with the navmesh that it was driven on."));
    }
    let mut page = Page::new(title, &trip::plain_title(mesh, report));
    let informed = match driven.informed.outcome {
        _ if report.outcome == Outcome::Reached => "",
        Outcome::Reached => " A robot that knew everything would get there.",
        _ if driven.informed.proved => " A robot that knew everything would fail too.",
        _ => "",
    };
    page.outcome(report.outcome, &format!("{}{informed}", report.reason));
    let mut figures = vec![("Replans", driven.replans.to_string())];
    figures.extend(driven.excess().map(|share| ("Excess", excess(share))));
    figures.push(("Sees", distance(driven.sense_m)));
    page.figures(&[figures, trip::figures(mesh, report)].concat());
    Ok(page)
}

fn window(mesh: &NavMesh, driven: &DriveReport, plans: &[Intention]) -> Window {
    let planned = plans.iter().flat_map(|plan| plan.cells.iter().copied());
    let cells = trip::cells(&driven.report).into_iter().chain(informed_route(driven).into_iter().flatten());
    let corners = cells.chain(planned).fold([driven.report.start; 2], |[first, last], cell| {
        [
            Cell::new(first.col.min(cell.col), first.row.min(cell.row)),
            Cell::new(last.col.max(cell.col), last.row.max(cell.row)),
        ]
    });
    Window::around(&mesh.terrain().grid, &corners, 0.4)
}

fn informed_route(driven: &DriveReport) -> Option<impl Iterator<Item = Cell>> {
    let Report { outcome, route, .. } = &driven.informed;
    (*outcome == Outcome::Reached && route.path.len() > 1).then(|| route.path.iter().map(|at| at.cell))
}

/// The points of the route at which the robot took another way, and did not just lengthen or shorten its plan.
fn replans(driven: &DriveReport) -> Vec<usize> {
    let differs = |pair: &&[Intention]| {
        let rest = pair[0].cells.iter().skip(pair[1].index.saturating_sub(pair[0].index));
        rest.zip(&pair[1].cells).any(|(old, new)| old != new)
    };
    driven.intentions.windows(2).filter(differs).map(|pair| pair[1].index).collect()
}

/// The start, the goal and the waypoints.
fn calls(report: &Report) -> impl Iterator<Item = (Cell, Symbol)> {
    let goal = (report.goal != report.start).then_some((report.goal, Symbol::Goal));
    let waypoints = report.waypoints.iter().map(|waypoint| waypoint.cell).zip((1..).map(Symbol::Waypoint));
    [(report.start, Symbol::Start)].into_iter().chain(goal).chain(waypoints)
}

fn placed(frame: &Frame, cells: impl Iterator<Item = Cell>) -> Vec<Xy> {
    cells.map(|cell| frame.place(cell)).collect()
}

/// A robot may replan at every move, so dots that would hide the route are left out.
fn draw_replans(canvas: &mut Canvas, frame: &Frame, report: &Report, replans: &[usize]) {
    let mut places = placed(frame, replans.iter().map(|&index| report.route.path[index].cell));
    places.dedup_by(|next, last| next.distance(*last) < 22.0);
    let mut taken = BTreeSet::new();
    for at in places.into_iter().filter(|at| taken.insert([at.x as u32 / 12, at.y as u32 / 12])) {
        Symbol::Replan.draw(canvas, at, 1.0);
    }
}
