//! A network as it is drawn: discs, lines, arrows, weights and names.

use std::collections::BTreeMap;

use super::canvas::{Canvas, Paint};
use super::colour::{Colour, INK, MUTED, PAPER, ROUTE};
use super::geometry::{Rect, Xy, range_of, xy};
use super::layout;
use super::marks::Placer;
use super::text::{Anchor, Style};
use crate::base::units::figure;
use crate::{Error, ErrorKind, Network, Result};

const MOST_NODES: usize = 500;
const MOST_EDGES: usize = 5000;
/// Each weight that is written, and each name, needs this many square pixels of the whole.
const ROOM_FOR_WEIGHT: f64 = 12_000.0;
const ROOM_FOR_NAME: f64 = 6000.0;

pub(super) fn check(network: &Network) -> Result<()> {
    let (nodes, edges) = (network.nodes().len(), network.edges().len());
    if nodes <= MOST_NODES && edges <= MOST_EDGES {
        return Ok(());
    }
    let cause = format!(
        "a picture shows up to {MOST_NODES} nodes and {MOST_EDGES} edges, but there are {nodes} and {edges}"
    );
    Err(network.place(Error::new(ErrorKind::TooLarge, cause).fix("Ask for no picture."), None))
}

pub(super) struct Graph<'a> {
    network: &'a Network,
    /// The least weight from one node to another. An edge that goes both ways is here once.
    edges: BTreeMap<[usize; 2], f64>,
    /// From the top left corner, once it is fitted.
    pub points: Vec<Xy>,
    pub radius: f64,
}

impl<'a> Graph<'a> {
    pub fn new(network: &'a Network) -> Result<Self> {
        check(network)?;
        let mut edges = BTreeMap::new();
        for edge in network.graph().raw_edges() {
            let ends = [edge.source().index(), edge.target().index()];
            if network.is_directed() || ends[0] <= ends[1] {
                let least = edges.entry(ends).or_insert(edge.weight);
                *least = edge.weight.min(*least);
            }
        }
        let points = layout::place(network.nodes().len(), &edges.keys().copied().collect::<Vec<_>>());
        Ok(Self { network, edges, points, radius: 0.0 })
    }

    /// The width over the height that suits it.
    pub fn aspect(&self) -> f64 {
        let [width, height] = self.ranges().map(|[low, high]| high - low + 1.0);
        (width / height).clamp(1.2, 3.0)
    }

    /// Spreads it over a rectangle of this size, with room for names.
    pub fn fit(&mut self, size: [f64; 2]) {
        let (ranges, margin) = (self.ranges(), (size[0] / 11.0).min(size[1] / 6.0));
        let scales =
            [0, 1].map(|axis| (size[axis] - 2.0 * margin) / (ranges[axis][1] - ranges[axis][0]).max(1.0));
        let scales = scales.map(|scale| scale.min(1.5 * scales[0].min(scales[1])));
        let fitted = |axis: usize, value: f64| {
            size[axis] / 2.0 + scales[axis] * (value - f64::midpoint(ranges[axis][0], ranges[axis][1]))
        };
        self.points = self.points.iter().map(|at| xy(fitted(0, at.x), fitted(1, at.y))).collect();
        let nearest =
            |at: &Xy| range_of(self.points.iter().map(|other| other.distance(*at)).filter(|&d| d > 0.0))[0];
        let mut gaps: Vec<f64> = self.points.iter().map(nearest).collect();
        gaps.sort_by(f64::total_cmp);
        self.radius = (0.2 * gaps[gaps.len() / 2]).clamp(2.5, 20.0);
    }

    /// Whether the edges have weights to tell, and room for them.
    pub fn shows_weights(&self, [width, height]: [f64; 2]) -> bool {
        self.edges.len() as f64 <= width * height / ROOM_FOR_WEIGHT
            && self.edges.values().any(|weight| weight.total_cmp(&1.0).is_ne())
    }

    /// Draws the edges, those of `route` boldly, and the nodes in their `colours`.
    pub fn draw(&self, canvas: &mut Canvas, rect: Rect, colours: &[Colour], route: &[u32]) {
        let (width, is_directed) = ((self.radius / 9.0).clamp(0.7, 1.8), self.network.is_directed());
        let steps = route.windows(2).map(|pair| [pair[0] as usize, pair[1] as usize]);
        let plain = self.edges.keys().map(|&ends| (ends, MUTED.mix(PAPER, 0.35), width));
        for (ends, colour, width) in plain.chain(steps.map(|ends| (ends, ROUTE, 1.5 + 2.0 * width))) {
            let [from, to] = self.line(rect, ends);
            if ends[0] == ends[1] {
                canvas.circle(from, 0.8 * self.radius, Paint::stroke(colour, width));
                continue;
            }
            let length = from.distance(to).max(1e-9);
            let head = (0.5 * self.radius + 2.0 * width + 2.0).min(length / 3.0);
            let [tip, base] = [0.0, head].map(|back| to.towards(from, (self.radius + back) / length));
            canvas.line(&[from, if is_directed { base } else { to }], Paint::stroke(colour, width));
            if is_directed {
                let wing = |side: f64| base.shifted(side * (base.y - tip.y), side * (tip.x - base.x));
                canvas.polygon(&[tip, wing(0.42), wing(-0.42)], Paint::fill(colour));
            }
        }
        for (node, &colour) in colours.iter().enumerate() {
            canvas.circle(self.at(rect, node), self.radius, Paint::fill(colour).outlined(INK, 0.8 * width));
        }
    }

    /// Writes the weights, and as many names as there is room for, starting with those of `first`.
    pub fn label(&self, canvas: &mut Canvas, rect: Rect, first: &[u32]) {
        let style = Style::new((rect.width / 40.0).clamp(13.0, 19.0).round()).anchored(Anchor::Middle);
        let along = |[from, to]: [Xy; 2]| (0..16).map(move |step| from.towards(to, f64::from(step) / 16.0));
        let lines: Vec<Xy> = self.edges.keys().flat_map(|&ends| along(self.line(rect, ends))).collect();
        let mut placer = Placer::new(rect, &lines);
        let disc = |node| Rect::around(self.at(rect, node), 0.0, 0.0).grown(self.radius);
        placer.taken.extend((0..self.points.len()).map(disc));
        if self.shows_weights([rect.width, rect.height]) {
            for (&ends, &weight) in &self.edges {
                let ([from, to], text) = (self.line(rect, ends), figure(weight).replace('-', "−"));
                let room = |at| Rect::around(at, style.width(&text) + 4.0, style.size + 2.0);
                let is_free = |at: &Xy| !placer.taken.iter().any(|other| other.overlaps(room(*at)));
                // Of two edges between the same nodes, each has its weight near its own arrow.
                let shares = if self.is_paired(ends) { [0.66, 0.74, 0.58] } else { [0.5, 0.36, 0.64] };
                let grid_points = shares.map(|share| from.towards(to, share));
                let grid_points = if ends[0] == ends[1] {
                    [from.shifted(0.0, -0.8 * self.radius - 9.0); 3]
                } else {
                    grid_points
                };
                if let Some(at) = grid_points.into_iter().find(is_free) {
                    canvas.rect(room(at), 4.0, Paint::fill(PAPER).faded(0.9));
                    canvas.text(at, &text, style.coloured(MUTED));
                    placer.taken.push(room(at));
                }
            }
        }
        let most = (rect.width * rect.height / ROOM_FOR_NAME) as usize;
        let others = (0..self.points.len()).filter(|_| self.points.len() <= most);
        let mut is_named = vec![false; self.points.len()];
        let nodes = first.iter().map(|&node| node as usize).chain(others);
        for node in nodes.filter(|&node| !std::mem::replace(&mut is_named[node], true)).take(most) {
            let name = style.fit(self.network.name((node as u32).into()), 9.0 * style.size);
            let size = [style.width(&name) + 4.0, style.size + 3.0];
            if let Some(room) = placer.place(self.at(rect, node), self.radius + 2.0, 0.0, size) {
                canvas.haloed_text(room.centre(), &name, style);
            }
        }
    }

    fn at(&self, rect: Rect, node: usize) -> Xy {
        self.points[node].shifted(rect.left, rect.top)
    }

    fn is_paired(&self, [from, to]: [usize; 2]) -> bool {
        self.network.is_directed() && self.edges.contains_key(&[to, from])
    }

    /// Of two edges between the same nodes, each keeps to its right. A loop gives its centre twice.
    fn line(&self, rect: Rect, ends: [usize; 2]) -> [Xy; 2] {
        let [from, to] = ends.map(|node| self.at(rect, node));
        if ends[0] == ends[1] {
            return [from.shifted(0.0, -1.2 * self.radius); 2];
        }
        let side = if self.is_paired(ends) { 0.4 * self.radius / from.distance(to).max(1e-9) } else { 0.0 };
        [from, to].map(|at| at.shifted(side * (from.y - to.y), side * (to.x - from.x)))
    }

    fn ranges(&self) -> [[f64; 2]; 2] {
        [range_of(self.points.iter().map(|at| at.x)), range_of(self.points.iter().map(|at| at.y))]
    }
}
