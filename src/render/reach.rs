//! The picture of a robot's reach: stamina on arrival over the relief, and the point of no return.

use super::canvas::Canvas;
use super::colour::{Colour, FAILURE, INK, PAPER, STAMINA, SUCCESS, Scale, Tint, UNCERTAIN};
use super::contour::Field;
use super::frame::{Frame, Window};
use super::geometry::{Rect, Xy, range_of};
use super::ground_paint::GroundPaint;
use super::legend::Entry;
use super::marks::Marks;
use super::numbers::{brief, round_up};
use super::page::Page;
use super::relief::CRISP_CELL;
use super::symbol::Symbol;
use super::text::{Anchor, Style};
use super::{contour, relief};
use crate::base::units::{Unit, area, distance, energy, percent};
use crate::terrain::GridPoint;
use crate::{Cell, Error, Finish, NavMesh, Reach, Result};

/// The width of the point of no return, in pixels.
const BORDER: f64 = 3.5;
const LABEL: Style = Style::new(14.0).anchored(Anchor::Middle);

pub(super) fn draw(mesh: &NavMesh, reach: &Reach, title: Option<&str>) -> Result<Canvas> {
    let (grid, robot) = (&mesh.terrain().grid, mesh.robot());
    let unlimited = reach.stamina_wh(reach.start()).map_or(robot.is_unlimited(), f64::is_infinite);
    if (reach.grid.cols, reach.grid.rows, unlimited) != (grid.cols, grid.rows, robot.is_unlimited()) {
        return Err(Error::input("the reach does not fit this terrain and robot")
            .fix("Draw it with the navmesh that it was found on."));
    }
    let extent = Extent::of(reach);
    let subject = if unlimited { "Reach".to_owned() } else { format!("Reach of {}", robot.name()) };
    let mut page = Page::new(title, &format!("{subject} from {}", reach.start()));
    let (word, colour, sentence) = verdict(reach);
    page.verdict(word, colour, &sentence);
    page.figures(&figures(mesh, reach, &extent));
    page.map(grid, Window::around(grid, &extent.corners, 0.12), |canvas, frame| {
        let paint = Stamina::new(reach, frame, extent.most_wh, mesh.terrain().is_symbolic());
        let ground = relief::draw(canvas, mesh, frame, Some(&paint));
        let mut marks = Marks::new(mesh.terrain(), frame);
        marks.add(reach.start(), Symbol::Start, "Start");
        let (signs, taken) = marks.draw(canvas);
        paint.draw_labels(canvas, taken);
        paint.legend(&extent).into_iter().chain(signs).chain(ground).collect()
    });
    Ok(page.finish())
}

/// All that the robot gets to, whether or not it gets home.
struct Extent {
    corners: [Cell; 2],
    one_way_only_m2: f64,
    most_wh: f64,
    /// The horizontal distance to the furthest cell that the reach contains.
    furthest_m: f64,
}

impl Extent {
    fn of(reach: &Reach) -> Self {
        let is_one_way = |cell| reach.stamina_wh(cell).is_some() && !reach.contains(cell);
        let one_way_only_m2 = reach.grid.area_m2(|cell| is_one_way(reach.grid.cell(cell)));
        let mut extent = Self { corners: [reach.start(); 2], one_way_only_m2, most_wh: 0.0, furthest_m: 0.0 };
        for (cell, stamina_wh) in reach.grid.cells().filter_map(|cell| Some((cell, reach.stamina_wh(cell)?)))
        {
            let [first, last] = &mut extent.corners;
            *first = Cell::new(first.col.min(cell.col), first.row.min(cell.row));
            *last = Cell::new(last.col.max(cell.col), last.row.max(cell.row));
            extent.most_wh = extent.most_wh.max(stamina_wh);
            if reach.contains(cell) {
                extent.furthest_m = extent.furthest_m.max(reach.grid.run_m(reach.start(), cell));
            }
        }
        extent
    }
}

fn verdict(reach: &Reach) -> (&'static str, Colour, String) {
    let reason = reach.reason();
    if !reach.proved() {
        ("UNDECIDED", UNCERTAIN, format!("{reason} The search was cut short, so there may be more."))
    } else if reach.reachable_cells() == 0 {
        ("BLOCKED", FAILURE, reason)
    } else {
        ("PROVED", SUCCESS, format!("{reason} Routes in {} directions cover no more.", reach.moves))
    }
}

fn figures(mesh: &NavMesh, reach: &Reach, extent: &Extent) -> Vec<(&'static str, String)> {
    let (grid, robot) = (&reach.grid, mesh.robot());
    let share = reach.reachable_cells() as f64 / (f64::from(grid.cols) * f64::from(grid.rows));
    let mut figures = vec![
        ("Area", area(reach.area_m2())),
        ("Cells", reach.reachable_cells().to_string()),
        ("Share of the map", percent(share)),
        ("Furthest from the start", distance(extent.furthest_m)),
    ];
    if reach.finish() == Finish::AtStart {
        figures.push(("One way only", area(extent.one_way_only_m2)));
    }
    if !robot.is_unlimited() {
        figures.push(("Sets out with", energy(robot.start_wh())));
        figures.push(("Battery", energy(robot.capacity_wh())));
    }
    figures
}

/// Stamina on arrival, as a tint with contours.
struct Stamina<'a> {
    reach: &'a Reach,
    frame: &'a Frame,
    /// `None` if stamina is infinite, or there is none.
    contours: Option<Contours>,
    /// The share of the reached ground around each pixel from which the robot gets home.
    home: Option<Field>,
    /// On a typed map nothing is blended and there are no contours, which would cross its walls.
    is_tiled: bool,
}

struct Contours {
    scale: Scale,
    interval_wh: f64,
    /// Stamina in intervals.
    levels: Field,
}

impl<'a> Stamina<'a> {
    fn new(reach: &'a Reach, frame: &'a Frame, most_wh: f64, is_tiled: bool) -> Self {
        let [cell_size, _] = range_of(frame.cell_size());
        let contours = (most_wh > 0.0 && most_wh.is_finite()).then(|| {
            let interval_wh = round_up(most_wh / 10.0);
            let levels =
                Field::new(frame.map, |at| Some(stamina_at_wh(reach, frame.grid_point(at))? / interval_wh));
            Contours {
                scale: Scale { ramp: STAMINA, range: [0.0, most_wh] },
                interval_wh,
                levels: levels.blurred(2),
            }
        });
        let home = (reach.finish() == Finish::AtStart).then(|| {
            let gets_home = |at: Xy| {
                let cell = reach.grid.cell_holding(frame.grid_point(at));
                reach.stamina_wh(cell).map(|_| f64::from(u8::from(reach.contains(cell))))
            };
            // Blended cells get a smooth line, and tiles one that follows their edges.
            let radius =
                if cell_size < CRISP_CELL && !is_tiled { (cell_size / 2.0).max(5.0) as usize } else { 3 };
            Field::new(frame.map, gets_home).blurred(radius).blurred(1)
        });
        Self { reach, frame, contours, home, is_tiled }
    }

    fn lines(&self) -> Option<&Contours> {
        self.contours.as_ref().filter(|_| !self.is_tiled)
    }

    /// How much of a pixel the point of no return covers, if it is drawn this wide.
    fn border_cover(&self, at: Xy, width: f64) -> f64 {
        let shares = self.home.as_ref().map(|home| home.around(at));
        shares.map_or(0.0, |shares| contour::cover(shares.map(|share| (share - 0.5) / 2.0), width))
    }

    /// Writes values on the contours, well apart, and clear of what is `taken`.
    fn draw_labels(&self, canvas: &mut Canvas, mut taken: Vec<Rect>) {
        let Some(Contours { scale, interval_wh, levels }) = self.lines() else { return };
        let (map, unit) = (self.frame.map, Unit::of_energy(scale.range[1]));
        let mut placed: Vec<(Xy, i64)> = Vec::new();
        // The gentlest slopes come first: there the next contour is furthest away.
        let on_line = |at: Xy| {
            let [here, right, below] = levels.around(at);
            let slope = (right - here).hypot(below - here);
            (contour::cover([here, right, below], 1.0) > 0.8 && here > 0.5).then_some((slope, at))
        };
        let mut candidates: Vec<_> = map.grown(-24.0).pixels().filter_map(on_line).collect();
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, at) in candidates {
            let level = levels.at(at).round();
            let apart = |&(other, its): &(Xy, i64)| {
                other.distance(at) > if its == level as i64 { 420.0 } else { 70.0 }
            };
            if !placed.iter().all(apart) {
                continue;
            }
            let text = brief(level * interval_wh / unit.size);
            let rect = Rect::around(at, LABEL.width(&text) + 6.0, 18.0);
            let is_clear =
                |at: Xy| (levels.at(at) - level).abs() < 0.8 && self.border_cover(at, BORDER) <= 0.0;
            if !taken.iter().any(|other| other.overlaps(rect)) && rect.pixels().all(is_clear) {
                canvas.haloed_text(at, &text, LABEL);
                taken.push(rect);
                placed.push((at, level as i64));
            }
        }
    }

    fn legend(&self, extent: &Extent) -> Vec<Entry> {
        let mut entries = Vec::new();
        if let Some(Contours { scale, interval_wh, .. }) = self.contours {
            entries.push(Entry::bar("Stamina on arrival", scale, Unit::of_energy(scale.range[1])));
            let text = format!("Stamina contours, every {}", energy(interval_wh));
            entries.extend(self.lines().map(|_| Entry::line(INK, 1.0, &text)));
        } else if self.reach.reachable_cells() > 0 {
            entries.push(Entry::swatch(self.colour(extent.most_wh), Tint::None, "Reachable"));
        }
        if extent.one_way_only_m2 > 0.0 {
            entries.push(Entry::line(INK, BORDER, "Point of no return"));
            let tint = self.colour(extent.most_wh / 2.0);
            let text = if self.reach.proved() { "One way only" } else { "No way home was found" };
            entries.push(Entry::swatch(tint, Tint::OneWay, text));
        }
        entries
    }

    fn colour(&self, stamina_wh: f64) -> Colour {
        self.contours
            .as_ref()
            .map_or(STAMINA[STAMINA.len() / 2], |contours| contours.scale.colour(stamina_wh))
    }
}

impl GroundPaint for Stamina<'_> {
    fn tint(&self, cell: Cell, at: Xy) -> Option<Colour> {
        let own_wh = self.reach.stamina_wh(cell)?;
        let blended = self.lines().filter(|_| range_of(self.frame.cell_size())[0] < CRISP_CELL);
        let blended_wh = blended.map(|all| all.levels.at(at) * all.interval_wh).filter(|wh| !wh.is_nan());
        let tint = if self.reach.contains(cell) { Tint::None } else { Tint::OneWay };
        Some(tint.over(self.colour(blended_wh.unwrap_or(own_wh)), at))
    }

    fn lined(&self, colour: Colour, at: Xy) -> Colour {
        // A full or an empty battery is a plateau or an edge, and has no contour.
        let inside = |all: &&Contours| {
            let level = all.levels.at(at).round();
            level > 0.0 && level * all.interval_wh < 0.98 * all.scale.range[1]
        };
        let cover = self.lines().filter(inside).map_or(0.0, |all| contour::cover(all.levels.around(at), 1.1));
        let cased = colour.mix(INK, 0.6 * cover).mix(PAPER, 0.8 * self.border_cover(at, BORDER + 2.5));
        cased.mix(INK, self.border_cover(at, BORDER))
    }
}

/// Stamina at a point of a cell that is reached, blended between the centres that are.
fn stamina_at_wh(reach: &Reach, grid_point: GridPoint) -> Option<f64> {
    reach.stamina_wh(reach.grid.cell_holding(grid_point))?;
    let (mut sum_wh, mut weights) = (0.0, 0.0);
    // Past the outer centres lies padding, which has no cells.
    let [last_col, last_row] = [reach.grid.cols - 1, reach.grid.rows - 1].map(f64::from);
    let grid_point =
        GridPoint { col: grid_point.col.clamp(0.0, last_col), row: grid_point.row.clamp(0.0, last_row) };
    for (node, weight) in reach.grid.corners(grid_point).into_iter().filter(|&(_, weight)| weight > 0.0) {
        if let Some(stamina_wh) = reach.stamina_wh(reach.grid.cell(node)) {
            (sum_wh, weights) = (sum_wh + weight * stamina_wh, weights + weight);
        }
    }
    Some(sum_wh / weights)
}
