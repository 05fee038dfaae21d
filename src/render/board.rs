//! A map of either kind, laid out once, on which any number of searches are then drawn.

use std::collections::BTreeSet;

use super::canvas::{Canvas, Paint};
use super::colour::{Colour, EXPLORED, MUTED, PAPER, ROUTE, RULE, Scale};
use super::frame::{Frame, Window};
use super::geometry::{Rect, Xy, range_of, xy};
use super::graph::Graph;
use super::legend::Entry;
use super::page::Page;
use super::relief;
use super::symbol::Symbol;
use crate::agent::compare::{Map, Scene, Trace};
use crate::base::units::Unit;
use crate::terrain::Node;
use crate::{Cell, Result};

/// The turn of a pixel on which nothing is explored.
pub(super) const NEVER: u32 = u32::MAX;
const ORDER: Scale = Scale { ramp: EXPLORED, range: [0.0, 100.0] };

/// How much of a search is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Unexplored,
    Explored,
    Routed,
}

pub(super) struct Board<'a> {
    scene: &'a Scene,
    /// In whole pixels.
    pub size: [f64; 2],
    kind: Kind<'a>,
}

enum Kind<'a> {
    Ground { frame: Box<Frame>, colours: Vec<Colour>, entries: Vec<Entry> },
    Graph(Graph<'a>),
}

impl<'a> Board<'a> {
    /// One that shows all of `traces`. `size` is given its width over its height.
    pub fn new(scene: &'a Scene, traces: &[&Trace], size: impl FnOnce(f64) -> [f64; 2]) -> Result<Self> {
        let whole = |size: [f64; 2]| size.map(|side| side.floor().max(1.0));
        match &scene.map {
            Map::Network(network) => {
                let mut graph = Graph::new(network)?;
                let size = whole(size(graph.aspect()));
                graph.fit(size);
                Ok(Self { scene, size, kind: Kind::Graph(graph) })
            }
            Map::Ground(mesh) => {
                let grid = &mesh.terrain().grid;
                let seen = traces.iter().flat_map(|it| it.explored.iter().flatten().chain(&it.route));
                let cells =
                    seen.chain(&scene.waypoints).chain(&scene.goals).map(|&node| grid.cell(Node(node)));
                let corners = cells.fold([grid.cell(Node(scene.start)); 2], |[first, last], cell| {
                    [
                        Cell::new(first.col.min(cell.col), first.row.min(cell.row)),
                        Cell::new(last.col.max(cell.col), last.row.max(cell.row)),
                    ]
                });
                let window = Window::around(grid, &corners, 0.1);
                let [width_m, height_m] = window.size_m(grid);
                let size = whole(size(width_m / height_m));
                let map = Rect::new(xy(0.0, 0.0), size[0], size[1]);
                let frame = Box::new(Frame { grid: grid.clone(), window, map, panel: map });
                let (colours, mut entries) = relief::paint(mesh, &frame, None);
                let [across, up] = crate::terrain::axes::Axes::of(grid).titles;
                entries.extend([frame.caption(), format!("Axes: {across} and {up}")].map(Entry::note));
                Ok(Self { scene, size, kind: Kind::Ground { frame, colours, entries } })
            }
        }
    }

    /// For each of its pixels, how many nodes were explored before the first that shows there.
    pub fn turns(&self, trace: &Trace) -> Vec<u32> {
        let ([width, height], explored) = (self.size, explored(trace));
        let half = match &self.kind {
            Kind::Graph(graph) => [graph.radius + 1.0; 2],
            Kind::Ground { frame, .. } => {
                // A few cells of a large map would be lost, at their true size.
                let least = if (explored.len() as f64) < width * height / 200.0 { 3.0 } else { 1.0 };
                frame.cell_size().map(|side| side.max(least) / 2.0)
            }
        };
        let mut turns = vec![NEVER; (width * height) as usize];
        for (turn, &node) in (0..).zip(explored) {
            let at = self.place(node);
            let span = |centre: f64, half: f64, most: f64| {
                let [first, end] =
                    [-half, half].map(|side| (centre + side).round().clamp(0.0, most) as usize);
                first..end
            };
            for row in span(at.y, half[1], height) {
                for pixel in &mut turns[row * width as usize..][span(at.x, half[0], width)] {
                    *pixel = turn.min(*pixel);
                }
            }
        }
        turns
    }

    pub fn draw(&self, canvas: &mut Canvas, corner: Xy, trace: &Trace, phase: Phase) {
        let rect = Rect::new(corner, self.size[0], self.size[1]);
        let place = |node: u32| self.place(node).shifted(corner.x, corner.y);
        let explored = if phase >= Phase::Explored { explored(trace) } else { &[] };
        let route = if phase == Phase::Routed { &trace.route[..] } else { &[] };
        let tint = |turn: u32| ORDER.colour(100.0 * f64::from(turn) / (explored.len().max(2) - 1) as f64);
        let zoom = match &self.kind {
            Kind::Ground { frame, colours, .. } => {
                let turns = if explored.is_empty() { Vec::new() } else { self.turns(trace) };
                let pixel = |(index, ground): (usize, &Colour)| match turns.get(index) {
                    Some(&turn) if turn != NEVER => ground.mix(tint(turn), 0.78),
                    _ => *ground,
                };
                canvas.patch(rect, colours.iter().enumerate().map(pixel));
                canvas.rect(rect.grown(0.5), 0.0, Paint::stroke(MUTED, 1.0));
                Frame { map: rect, panel: rect, ..Frame::clone(frame) }.draw_coordinates(canvas);
                0.7
            }
            Kind::Graph(graph) => {
                let mut colours = vec![PAPER; graph.points.len()];
                (0..).zip(explored).for_each(|(turn, &node)| colours[node as usize] = tint(turn));
                canvas.rect(rect.grown(0.5), 0.0, Paint::stroke(RULE, 1.0));
                graph.draw(canvas, rect, &colours, route);
                // The same names in every phase.
                graph.label(
                    canvas,
                    rect,
                    &[&[self.scene.start], &self.scene.goals[..], &trace.route].concat(),
                );
                (graph.radius / 22.0).max(0.5)
            }
        };
        for (symbol, node) in self.marks(trace, phase) {
            symbol.draw(canvas, place(node), zoom);
        }
        // Over the marks, since a small panel has no room for them beside it.
        if let Kind::Ground { frame, .. } = &self.kind {
            let width = (range_of(frame.cell_size())[0] / 4.0).clamp(2.0, 5.0);
            draw_route(canvas, route.iter().map(|&node| place(node)).collect(), ROUTE, width);
        }
    }

    /// What is searched for.
    pub fn subject(&self) -> String {
        let Map::Ground(mesh) = &self.scene.map else { return "Algorithms compared".to_owned() };
        let (robot, cell) = (mesh.robot(), |&node: &u32| mesh.terrain().grid.cell(Node(node)).to_string());
        let whose = if robot.is_unlimited() { String::new() } else { format!(" for {}", robot.name()) };
        let goals: Vec<_> = self.scene.goals.iter().map(cell).collect();
        format!("Algorithms compared{whose}, from {} to {}", cell(&self.scene.start), goals.join(" or "))
    }

    pub fn draw_north_and_scale(&self, page: &mut Page) {
        if let Kind::Ground { frame, .. } = &self.kind {
            let corner = page.room(70.0);
            frame.draw_north_and_scale(&mut page.canvas, corner.shifted(0.0, 14.0));
        }
    }

    pub fn legend(&self, traces: &[&Trace]) -> Vec<Entry> {
        let mut entries = Vec::new();
        if traces.iter().any(|trace| !explored(trace).is_empty()) {
            entries.push(Entry::bar("Explored, first to last", ORDER, Unit { name: "%", size: 1.0 }));
        }
        entries.extend(traces.iter().any(|it| it.route.len() > 1).then(|| Entry::line(ROUTE, 4.0, "Route")));
        let marks = traces.iter().flat_map(|trace| self.marks(trace, Phase::Routed));
        let mut symbols = Vec::from_iter(marks.map(|(symbol, _)| symbol).collect::<BTreeSet<_>>());
        symbols.dedup_by_key(|symbol| symbol.meaning());
        symbols.sort_by_key(|symbol| !matches!(symbol, Symbol::Start | Symbol::Goal));
        entries.extend(symbols.into_iter().map(|symbol| match symbol {
            Symbol::Waypoint(_) => Entry::symbol_for(symbol, "Waypoint, numbered as given"),
            _ => Entry::symbol(symbol),
        }));
        match &self.kind {
            Kind::Ground { entries: ground, .. } => entries.extend(ground.iter().cloned()),
            Kind::Graph(graph) if graph.shows_weights(self.size) => {
                entries.push(Entry::line(MUTED, 1.5, "Edge, with its weight; not to scale"));
            }
            Kind::Graph(_) => entries.push(Entry::line(MUTED, 1.5, "Edge; not to scale")),
        }
        entries
    }

    /// From its top left corner.
    fn place(&self, node: u32) -> Xy {
        match &self.kind {
            Kind::Ground { frame, .. } => frame.place(frame.grid.centre(Node(node))),
            Kind::Graph(graph) => graph.points[node as usize],
        }
    }

    /// In the order of drawing.
    fn marks(&self, trace: &Trace, phase: Phase) -> BTreeSet<(Symbol, u32)> {
        let Scene { start, waypoints, goals, .. } = self.scene;
        let mut marks = BTreeSet::from([(Symbol::Start, *start)]);
        marks.extend(goals.iter().filter(|&goal| goal != start).map(|&goal| (Symbol::Goal, goal)));
        marks.extend((1..).map(Symbol::Waypoint).zip(waypoints.iter().copied()));
        if phase == Phase::Routed {
            marks.extend(trace.stops.iter().map(|&(node, kind)| (Symbol::of_stop(kind), node)));
            marks.extend(trace.route.last().filter(|_| !trace.is_reached).map(|&end| (Symbol::Failure, end)));
        }
        marks
    }
}

pub(super) fn explored(trace: &Trace) -> &[u32] {
    trace.explored.as_deref().unwrap_or_default()
}

/// A depth-first route may have millions of steps, so each stroke between two pixels is drawn once.
pub(super) fn draw_route(canvas: &mut Canvas, mut points: Vec<Xy>, colour: Colour, width: f64) {
    points.dedup_by(|next, last| next.distance(*last) < 1.5);
    let (mut drawn, mut lines) = (BTreeSet::new(), Vec::<Vec<Xy>>::new());
    for pair in points.windows(2) {
        if drawn.insert([pair[0], pair[1]].map(|at| [at.x as u32 / 2, at.y as u32 / 2])) {
            match lines.last_mut().filter(|line| line.last() == Some(&pair[0]) && line.len() < 500) {
                Some(line) => line.push(pair[1]),
                None => lines.push(pair.to_vec()),
            }
        }
    }
    for paint in [Paint::stroke(PAPER, width + 1.6), Paint::stroke(colour, width)] {
        for line in &lines {
            canvas.line(line, paint);
        }
    }
}
