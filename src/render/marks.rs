//! Symbols on a map, and labels placed so that none overlaps another or leaves the panel.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::canvas::{Canvas, Paint};
use super::colour::{FAILURE, INK, PAPER};
use super::frame::Frame;
use super::geometry::{Rect, Xy};
use super::legend::Entry;
use super::symbol::Symbol;
use super::text::{Anchor, Style};
use crate::terrain::{AnyPoint, GridPoint};
use crate::{Cell, Terrain};

const MOST_LABELS: usize = 60;
/// With more marks than this in view, unused resources are drawn small.
const CROWD: usize = 150;
const NAME: Style = Style::new(17.0).anchored(Anchor::Middle);

/// What is to be marked on one map.
pub(super) struct Marks<'a> {
    frame: &'a Frame,
    sites: BTreeMap<Cell, Site>,
    /// Points on lines that symbols and labels keep off, if they can.
    lines: Vec<Xy>,
}

/// All that is on one cell.
#[derive(Default)]
struct Site {
    /// Where in the cell, if not at its centre.
    grid_point: Option<GridPoint>,
    symbols: BTreeSet<Symbol>,
    name: Option<String>,
    notes: Vec<String>,
}

impl Site {
    fn top(&self) -> Symbol {
        *self.symbols.last().expect("a site is made for a symbol")
    }

    /// The chief one first. Those that add nothing are left out.
    fn shown(&self) -> impl Iterator<Item = Symbol> {
        self.symbols.iter().rev().copied().filter(|symbol| match symbol {
            Symbol::Place => self.symbols.len() == 1,
            Symbol::Charger => !self.symbols.contains(&Symbol::UsedCharger),
            Symbol::Pickup => !self.symbols.contains(&Symbol::UsedPickup),
            _ => true,
        })
    }

    /// What the site is to the trip, then its name.
    fn lines(&self) -> Vec<(String, Style)> {
        let style = if self.top() == Symbol::Failure { NAME.bold().coloured(FAILURE) } else { NAME.bold() };
        let notes = self.notes.iter().enumerate().map(|(index, note)| {
            let style = if index == 0 { style } else { NAME.bold() };
            (style.fit(note, 420.0), style)
        });
        let is_new = |name: &&String| !self.notes.iter().any(|note| note.eq_ignore_ascii_case(name));
        let name = self.name.iter().filter(is_new).map(|name| (NAME.fit(name, 230.0), NAME));
        notes.chain(name).filter(|(line, _)| !line.is_empty()).collect()
    }
}

impl<'a> Marks<'a> {
    /// Starts with the terrain's own places and resources.
    pub fn new(terrain: &Terrain, frame: &'a Frame) -> Self {
        let mut marks = Self { frame, sites: BTreeMap::new(), lines: Vec::new() };
        let resources =
            terrain.resources().iter().map(|r| (r.cell, Symbol::of_resource(r.kind), r.name.as_deref()));
        let places = terrain.places().map(|(name, cell)| (cell, Symbol::Place, Some(name)));
        for (cell, symbol, name) in
            resources.chain(places).filter(|&(cell, ..)| frame.window.contains(frame.grid.grid_cell(cell)))
        {
            let site = marks.sites.entry(cell).or_default();
            site.symbols.insert(symbol);
            site.name = site.name.take().or(name.map(str::to_owned));
        }
        marks
    }

    /// Marks a point in the window. Marks in one cell share the first one's point, and one label.
    pub fn add(&mut self, at: impl AnyPoint, symbol: Symbol, note: impl Into<String>) {
        let grid_point = at.grid_point(&self.frame.grid);
        let site = self.sites.entry(self.frame.grid.cell_holding(grid_point)).or_default();
        site.grid_point.get_or_insert(grid_point);
        site.symbols.insert(symbol);
        site.notes.push(note.into());
    }

    pub fn keep_off(&mut self, line: &[Xy]) {
        for pair in line.windows(2) {
            let count = (pair[0].distance(pair[1]) / 5.0).ceil();
            self.lines.extend((0..count as u32).map(|i| pair[0].towards(pair[1], f64::from(i + 1) / count)));
        }
    }

    /// Draws the marks, and returns the legend's entries for them, and the room that they take.
    pub fn draw(&self, canvas: &mut Canvas) -> (Vec<Entry>, Vec<Rect>) {
        let mut sites: Vec<(Xy, &Site)> = self
            .sites
            .iter()
            .map(|(&cell, site)| {
                (self.frame.place(site.grid_point.unwrap_or(self.frame.grid.centre(cell))), site)
            })
            .collect();
        sites.sort_by_key(|(_, site)| Reverse((!site.notes.is_empty(), site.top())));
        let mut signs = Vec::new();
        let mut places_taken = BTreeSet::new();
        sites.retain(|&(at, site)| {
            // In a crowd, one mark for each few pixels is all that can be seen.
            places_taken.insert([at.x as u32 / 10, at.y as u32 / 10])
                || !site.notes.is_empty()
                || self.sites.len() <= CROWD
        });
        let mut feet = Vec::new();
        for (at, site) in &mut sites {
            let unused = site.notes.is_empty() && matches!(site.top(), Symbol::Charger | Symbol::Pickup);
            let (zoom, spot, first) =
                (if self.sites.len() > CROWD && unused { 0.55 } else { 1.0 }, *at, signs.len());
            for symbol in site.shown() {
                let own = self.clear_place(spot, symbol.radius() * zoom, &signs, first);
                feet.extend((own != spot).then_some((symbol, spot, own)));
                signs.push((symbol, own, zoom));
            }
            *at = signs[first].1;
        }
        let bounds = |&(symbol, at, zoom): &(Symbol, Xy, f64)| {
            Rect::around(at, 0.0, 0.0).grown(symbol.radius() * zoom)
        };
        let mut placer = Placer::new(self.frame.panel, &self.lines);
        // Labels may cover the small marks of a crowd, or there would be no room for any.
        placer.taken.extend(signs.iter().filter(|&&(_, _, zoom)| zoom >= 1.0).map(bounds));
        let labelled =
            sites.iter().map(|&(at, site)| (at, site, site.lines())).filter(|(.., lines)| !lines.is_empty());
        let labels: Vec<_> = labelled
            .take(MOST_LABELS)
            .filter_map(|(at, site, lines)| {
                let width = lines.iter().map(|(line, style)| style.width(line)).fold(0.0, f64::max);
                let size = [width + 14.0, 21.0 * lines.len() as f64 + 8.0];
                let reach = if site.notes.is_empty() { 20.0 } else { 160.0 };
                Some((at, site, lines, placer.place(at, site.top().radius() + 3.0, reach, size)?))
            })
            .collect();
        for (at, site, _, rect) in &labels {
            if rect.nearest(*at).distance(*at) > site.top().radius() + 12.0 {
                canvas.line(&[*at, rect.nearest(*at)], Paint::stroke(INK, 1.2));
            }
        }
        for &(symbol, spot, at) in feet.iter().rev() {
            let colour = if symbol == Symbol::Failure { FAILURE } else { INK };
            canvas.line(&[spot, at], Paint::stroke(PAPER, 4.0));
            canvas.line(&[spot, at], Paint::stroke(colour, 1.6));
            canvas.circle(spot, 3.2, Paint::fill(colour).outlined(PAPER, 1.0));
        }
        for &(symbol, at, zoom) in signs.iter().rev() {
            symbol.draw(canvas, at, zoom);
        }
        for (_, site, lines, rect) in &labels {
            draw_label(canvas, site, lines, *rect);
        }
        let mut shown =
            Vec::from_iter(signs.iter().map(|&(symbol, ..)| symbol.plain()).collect::<BTreeSet<_>>());
        shown.dedup_by_key(|symbol| symbol.meaning());
        let ends = [Symbol::Start, Symbol::Goal].into_iter().filter(|end| shown.contains(end));
        let others =
            shown.iter().rev().copied().filter(|symbol| !matches!(symbol, Symbol::Start | Symbol::Goal));
        (ends.chain(others).map(Entry::symbol).collect(), [placer.taken, placer.labels].concat())
    }

    /// Where a symbol stands: on its spot, unless it would hide a line there, or one of the `signs` from the `first` on.
    /// Then it goes to the nearest place that hides none, nor any other sign.
    fn clear_place(&self, spot: Xy, radius: f64, signs: &[(Symbol, Xy, f64)], first: usize) -> Xy {
        const WAYS: u32 = 12;
        /// Half of a route's width, and a little more.
        const MARGIN: f64 = 8.0;
        let near = Rect::around(spot, 0.0, 0.0).grown(2.0 * radius + 80.0);
        let lines: Vec<Xy> = self.lines.iter().copied().filter(|&point| near.contains(point)).collect();
        let hidden = |at: Xy| lines.iter().filter(|point| point.distance(at) < radius + MARGIN).count();
        if hidden(spot) == 0 && first == signs.len() {
            return spot;
        }
        let places = (0..4 * WAYS).map(|index| {
            // Upwards first, and then to either side in turn.
            let (step, away) = (index % WAYS, radius + MARGIN + 7.0 + 14.0 * f64::from(index / WAYS));
            let turns =
                f64::from(step.div_ceil(2)) / f64::from(WAYS) * if step % 2 == 0 { -1.0 } else { 1.0 };
            let (sin, cos) = (turns * std::f64::consts::TAU).sin_cos();
            spot.shifted(away * sin, -away * cos)
        });
        let meets = |at: Xy| {
            signs
                .iter()
                .filter(|(other, place, zoom)| place.distance(at) < radius + other.radius() * zoom + 2.0)
                .count()
        };
        let inside = places.filter(|&at| self.frame.panel.grown(-radius).contains(at));
        inside.min_by_key(|&at| hidden(at) + 3 * meets(at)).unwrap_or(spot)
    }
}

fn draw_label(canvas: &mut Canvas, site: &Site, lines: &[(String, Style)], rect: Rect) {
    if site.top() == Symbol::Failure {
        canvas.rect(rect, 4.0, Paint::fill(PAPER).outlined(FAILURE, 1.5));
    } else if !site.notes.is_empty() {
        canvas.rect(rect, 4.0, Paint::fill(PAPER).faded(0.85));
    }
    for (index, (line, style)) in lines.iter().enumerate() {
        let at = rect.centre().shifted(0.0, 21.0 * (index as f64 - (lines.len() - 1) as f64 / 2.0));
        if site.notes.is_empty() {
            canvas.haloed_text(at, line, *style);
        } else {
            canvas.text(at, line, *style);
        }
    }
}

/// Finds room for labels, first come first served.
pub(super) struct Placer<'a> {
    bounds: Rect,
    lines: &'a [Xy],
    /// Symbols, and the leaders from points to their labels.
    pub taken: Vec<Rect>,
    labels: Vec<Rect>,
}

impl<'a> Placer<'a> {
    pub fn new(bounds: Rect, lines: &'a [Xy]) -> Self {
        Self { bounds: bounds.grown(-3.0), lines, taken: Vec::new(), labels: Vec::new() }
    }

    /// A free rectangle from `gap` to `gap + reach` away from a point: near it, and off the lines.
    pub fn place(&mut self, at: Xy, gap: f64, reach: f64, [width, height]: [f64; 2]) -> Option<Rect> {
        const SIDES: [[f64; 2]; 8] = [
            [1.0, 0.0],
            [-1.0, 0.0],
            [0.0, -1.0],
            [0.0, 1.0],
            [1.0, -1.0],
            [-1.0, -1.0],
            [1.0, 1.0],
            [-1.0, 1.0],
        ];
        let near = Rect::around(at, 2.0 * width, 2.0 * height).grown(gap + reach);
        let lines: Vec<Xy> = self.lines.iter().copied().filter(|&point| near.contains(point)).collect();
        let candidates = (0..=(reach / 20.0) as u32).flat_map(|ring| {
            let away = gap + 20.0 * f64::from(ring);
            SIDES.map(|[right, down]| {
                let centre = at.shifted(right * (away + width / 2.0), down * (away + height / 2.0));
                (ring, Rect::around(centre, width, height).slid_into(self.bounds))
            })
        });
        let leader = |rect: Rect| Rect::between(at, rect.nearest(at));
        let is_free = |rect: Rect| {
            rect.nearest(at).distance(at) >= gap - 0.5
                && !self.taken.iter().any(|other| other.overlaps(rect))
                && !self.labels.iter().any(|other| other.overlaps(rect) || other.overlaps(leader(rect)))
        };
        let (_, best) = candidates.filter(|&(_, rect)| is_free(rect)).min_by_key(|&(ring, rect)| {
            let rect = rect.grown(4.0);
            let covered = lines.iter().filter(|&&point| rect.contains(point)).count();
            2 * ring as usize + if covered > 0 { 4 + covered } else { 0 }
        })?;
        self.labels.push(best.grown(2.0));
        self.taken.push(leader(best));
        Some(best)
    }
}

#[cfg(test)]
mod tests {
    use super::super::geometry::xy;
    use super::*;

    const PANEL: Rect = Rect { left: 50.0, top: 20.0, width: 400.0, height: 200.0 };

    #[test]
    fn labels_in_a_corner_neither_overlap_nor_leave_the_panel() {
        let mut placer = Placer::new(PANEL, &[]);
        let points = (0..40).map(|i| xy(440.0 - f64::from(i % 5) * 12.0, 30.0 + f64::from(i / 5) * 12.0));
        let labels: Vec<Rect> = points.filter_map(|at| placer.place(at, 10.0, 160.0, [90.0, 25.0])).collect();
        assert!((3..40).contains(&labels.len()), "{}", labels.len());
        for (index, &rect) in labels.iter().enumerate() {
            assert!(
                rect.slid_into(PANEL) == rect && !labels[..index].iter().any(|other| other.overlaps(rect))
            );
        }
    }

    #[test]
    fn a_label_keeps_off_a_line() {
        let line: Vec<Xy> = (10..90).map(|step| xy(5.0 * f64::from(step), 120.0)).collect();
        let rect = Placer::new(PANEL, &line).place(xy(250.0, 120.0), 10.0, 20.0, [90.0, 25.0]).unwrap();
        assert!(!line.iter().any(|&point| rect.contains(point)));
    }
}
