//! A route's headings, turns and reversing, as the map of a trip shows them.

use super::canvas::{Canvas, Paint};
use super::colour::{INK, PAPER};
use super::frame::Frame;
use super::geometry::Xy;
use super::legend::Entry;
use super::symbol::{Symbol, draw_arrow};
use super::track::Track;
use crate::base::units::energy;
use crate::terrain::GridPoint;
use crate::{NavMesh, Route};

/// Turns that are nearer than this on the page share one circle.
const LEAST_GAP: f64 = 18.0;
/// The radius of the dearest circle, in times the symbol's own.
const MOST_ZOOM: f64 = 1.7;
/// How far apart the arrows along a route of lines and arcs are.
const ARROW_GAP: f64 = 110.0;
/// From the middle of the start's or the goal's sign to the tip of its arrow.
const POINTER: f64 = 44.0;

pub(super) struct Turns<'a> {
    pub mesh: &'a NavMesh,
    pub route: &'a Route,
    pub track: &'a Track,
    pub frame: &'a Frame,
}

impl Turns<'_> {
    /// Draws over the route's line. Turns that cost nothing are marked only if the route `is_smoothed`, as on the grid
    /// every bend is one.
    pub fn draw(&self, canvas: &mut Canvas, is_smoothed: bool) -> Vec<Entry> {
        let spot_turns = self.draw_spot_turns(canvas, is_smoothed);
        self.draw_reversing(canvas).into_iter().chain(spot_turns).chain(self.draw_headings(canvas)).collect()
    }

    /// The lines of the arrows at the two ends, which labels should keep off.
    pub fn pointers(&self) -> Vec<[Xy; 2]> {
        let ends = [(0, self.route.from_heading_deg), (self.route.path.len() - 1, self.route.to_heading_deg)];
        ends.into_iter()
            .filter_map(|(index, deg)| Some([self.place(index), self.ahead(index, deg?, POINTER)]))
            .collect()
    }

    fn place(&self, index: usize) -> Xy {
        self.frame.place(self.track.grid_point(index))
    }

    /// The place so far on the page from a point of the route, along a heading.
    fn ahead(&self, index: usize, heading_deg: f64, length: f64) -> Xy {
        let (grid, from) = (&self.mesh.terrain().grid, self.track.grid_point(index));
        let way = crate::model::Heading::Degrees(heading_deg).vector(grid, from.row).unwrap_or_default();
        let [east_m, north_m] = grid.size_at_m(from.row);
        let to =
            self.frame.place(GridPoint { col: from.col + way.x / east_m, row: from.row - way.y / north_m });
        self.place(index).towards(to, length / self.place(index).distance(to))
    }

    fn draw_spot_turns(&self, canvas: &mut Canvas, is_smoothed: bool) -> Option<Entry> {
        let mut circles: Vec<(Xy, f64)> = Vec::new();
        let all = self.route.path.iter().enumerate();
        for (index, point) in
            all.filter(|(_, at)| at.turns_on_spot && (is_smoothed || at.turn_energy_wh > 0.0))
        {
            match circles.last_mut().filter(|(at, _)| at.distance(self.place(index)) < LEAST_GAP) {
                Some((_, energy_wh)) => *energy_wh += point.turn_energy_wh,
                None => circles.push((self.place(index), point.turn_energy_wh)),
            }
        }
        let most_wh = circles.iter().map(|&(_, energy_wh)| energy_wh).reduce(f64::max)?;
        for (at, energy_wh) in circles {
            Symbol::Turn.draw(
                canvas,
                at,
                if most_wh > 0.0 { MOST_ZOOM * (energy_wh / most_wh).sqrt() } else { 1.0 },
            );
        }
        let meaning = format!("Turns on the spot; the area is their energy, up to {}", energy(most_wh));
        Some(if most_wh > 0.0 {
            Entry::symbol_for(Symbol::Turn, &meaning)
        } else {
            Entry::symbol(Symbol::Turn)
        })
    }

    fn draw_reversing(&self, canvas: &mut Canvas) -> Vec<Entry> {
        let (path, mut first) = (&self.route.path, 0);
        for run in path.chunk_by(|a, b| a.reversing == b.reversing) {
            if run[0].reversing {
                let line: Vec<Xy> =
                    (first..path.len().min(first + run.len() + 1)).map(|index| self.place(index)).collect();
                canvas.line(&line, Paint::stroke(INK, 9.0));
                canvas.line(&line, Paint::stroke(PAPER, 4.0).dashed(4.0, 9.0));
            }
            first += run.len();
        }
        let cusps: Vec<usize> = (0..path.len()).filter(|&index| path[index].cusp).collect();
        for &index in &cusps {
            Symbol::Cusp.draw(canvas, self.place(index), 1.0);
        }
        let reversing = path.iter().any(|at| at.reversing).then(|| Entry::symbol(Symbol::Reversing));
        reversing.into_iter().chain(cusps.first().map(|_| Entry::symbol(Symbol::Cusp))).collect()
    }

    fn draw_headings(&self, canvas: &mut Canvas) -> Option<Entry> {
        let mut arrows = self.pointers();
        let (last, mut before) = (self.place(self.route.path.len() - 1), self.place(0));
        for (index, point) in
            self.route.path.iter().enumerate().filter(|_| self.mesh.robot().turn_radius_m > 0.0)
        {
            let at = self.place(index);
            if point.cusp || (at.distance(before) > ARROW_GAP && at.distance(last) > 0.5 * ARROW_GAP) {
                arrows.push([at, self.ahead(index, point.pose().heading_deg, 0.7 * POINTER)]);
                before = at;
            }
        }
        for &ends in &arrows {
            draw_arrow(canvas, ends);
        }
        arrows.first().map(|_| Entry::symbol(Symbol::Heading))
    }
}
