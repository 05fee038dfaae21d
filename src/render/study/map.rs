//! Maps of where trips fail: a mark for each outcome in each patch of ground, sized by its count.

use std::cmp::Reverse;

use askama::Template;

use super::{ground, shape};
use crate::Outcome;
use crate::base::units::distance;
use crate::batch::summary::failures::{Cluster, FailureMap};
use crate::batch::summary::tables::FAILURES;
use crate::batch::summary::words::{count, counted};
use crate::batch::{Summary, TerrainNote};
use crate::render::coordinates::Ruler;
use crate::render::geometry::{lerp, xy};
use crate::render::numbers::{brief, round_up};
use crate::render::sheet::Figure;

/// The most room for the ground, in the page's pixels, if it has a row to itself and if it shares one.
const ROOM_ALONE: [f64; 2] = [720.0, 640.0];
const ROOM_SHARED: [f64; 2] = [440.0, 420.0];
/// The limits on the radius of the mark with the most failures, and the least of any.
const LARGEST_MARK: [f64; 2] = [6.0, 15.0];
const SMALLEST_MARK: f64 = 2.0;
/// The images of all terrains together have about this many pixels.
const PIXELS: f64 = 6e5;

#[derive(Template)]
#[template(path = "map.svg", escape = "html", config = "src/render/study/askama.toml")]
pub(super) struct Map {
    pub name: String,
    /// The terrain's size and heights, and how many of its trials failed.
    pub extent: String,
    pub tally: String,
    /// Of the part that is shown.
    pub width: f64,
    pub height: f64,
    pub image: Option<String>,
    /// Where the whole terrain lies: left, top, width and height.
    whole: [f64; 4],
    /// Along the bottom, and the left side.
    ticks: [Vec<(f64, String)>; 2],
    titles: [String; 2],
    north_deg: f64,
    /// The class of each kind of ground that has a colour of its own, and its meaning.
    pub surfaces: Vec<(&'static str, &'static str)>,
    /// Whether cells are large enough to be drawn as tiles.
    pub is_crisp: bool,
    /// The commonest outcome is first, and so lies beneath the others.
    pub layers: Vec<Layer>,
    /// Marks to read sizes by: a radius and a count.
    pub sizes: Vec<(f64, String)>,
    /// A round length, and its width.
    pub scale: (String, f64),
}

pub(super) struct Layer {
    pub outcome: Outcome,
    pub count: String,
    /// SVG path data: its mark in the legend, and its marks on the map.
    pub key: String,
    pub marks: String,
}

/// A map of each terrain, starting with that on which the greatest share of trials failed.
pub(super) fn all(summary: &Summary) -> Vec<Map> {
    let terrains = &summary.manifest().terrains;
    let mut maps: Vec<(f64, Map)> = Vec::new();
    for (index, (terrain, failures)) in terrains.iter().zip(&summary.failures).enumerate() {
        let scores = || summary.by_terrain.iter().map(|scores| scores[index]);
        let valid: u64 = scores().map(|score| score.valid).sum();
        let failed = valid - scores().map(|score| score.reached).sum::<u64>();
        let tally = match failures.unplaced {
            0 => String::new(),
            unplaced => format!("; no place is known for {}", count(unplaced)),
        };
        let tally = format!("{} of {} not reached{tally}", count(failed), counted(valid, "trial", "trials"));
        maps.push((failed as f64 / valid.max(1) as f64, Map::of(terrain, failures, terrains.len(), tally)));
    }
    maps.sort_by(|a, b| b.0.total_cmp(&a.0));
    maps.into_iter().map(|(_, map)| map).collect()
}

impl Map {
    fn of(terrain: &TerrainNote, failures: &FailureMap, terrains: usize, tally: String) -> Self {
        let cells = [terrain.cols, terrain.rows].map(f64::from);
        let lines = shown(cells, failures.bounds);
        let size_m = [0, 1].map(|axis| (lines[axis][1] - lines[axis][0]) * terrain.cell_size_m[axis]);
        let room = if terrains == 1 { ROOM_ALONE } else { ROOM_SHARED };
        let zoom = (room[0] / size_m[0]).min(room[1] / size_m[1]);
        let cell = terrain.cell_size_m.map(|cell_m| cell_m * zoom);
        let patch = (f64::from(failures.patch[0]) * cell[0]).min(f64::from(failures.patch[1]) * cell[1]);

        let mut layers: Vec<(usize, Vec<Cluster>)> =
            FAILURES.iter().map(|&outcome| failures.clusters(outcome).collect()).enumerate().collect();
        let total = |clusters: &[Cluster]| clusters.iter().map(|cluster| cluster.count).sum::<u64>();
        layers.retain(|(_, clusters)| !clusters.is_empty());
        layers.sort_by_key(|(_, clusters)| Reverse(total(clusters)));
        let most = layers.iter().flat_map(|(_, clusters)| clusters).map(|it| it.count).max().unwrap_or(0);
        let largest = (0.62 * patch).clamp(LARGEST_MARK[0], LARGEST_MARK[1]);
        // A few failures must not look like a crowd.
        let radius = |count: u64| (largest * (count as f64 / most.max(6) as f64).sqrt()).max(SMALLEST_MARK);
        let layer = |(style, clusters): &(usize, Vec<Cluster>)| {
            let marks = clusters.iter().map(|Cluster { count, sums }| {
                let [x, y] = [0, 1]
                    .map(|axis| (sums[axis] as f64 / *count as f64 + 0.5 - lines[axis][0]) * cell[axis]);
                shape::outline(*style, xy(x, y), radius(*count))
            });
            let (outcome, key) = (FAILURES[*style], shape::key(*style));
            Layer { outcome, count: count(total(clusters)), key, marks: marks.collect() }
        };
        let mut sizes = vec![most.div_ceil(16), most.div_ceil(4), most];
        sizes.dedup();
        sizes.retain(|&size| size > 0);

        let [width, height] = size_m.map(|side_m| (side_m * zoom).ceil());
        let rulers = terrain.axes.as_ref().map(|axes| Ruler::around(axes, lines, [width, height], 8.0));
        let ticks = |side: usize| {
            let own = rulers.iter().flat_map(|rulers| &rulers[side].ticks);
            own.map(|(share, text)| ((share * [width, height][side]).round(), text.clone())).collect()
        };
        let is_part = (0..2).any(|axis| lines[axis][1] - lines[axis][0] < cells[axis]);
        let scale_m = round_up(size_m[0] / 8.0);
        let [low, high] = terrain.relief.range_m.map(brief);
        let is_level = ground::is_level(&terrain.relief);
        let heights = match (is_level, terrain.relief.levels.contains(&0)) {
            (true, true) => "level: pale is open ground, and dark is wall".to_owned(),
            (true, false) => "level".to_owned(),
            (false, _) => format!("heights {low} to {high} m"),
        };
        Self {
            name: terrain.name.clone(),
            extent: format!(
                "{} × {}{}, {heights}",
                distance(size_m[0]),
                distance(size_m[1]),
                if is_part { " around the trips" } else { "" }
            ),
            tally,
            width,
            height,
            whole: [-lines[0][0] * cell[0], -lines[1][0] * cell[1], cells[0] * cell[0], cells[1] * cell[1]],
            ticks: [0, 1].map(ticks),
            titles: [0, 1].map(|side| rulers.as_ref().map_or("", |rulers| rulers[side].title).to_owned()),
            north_deg: terrain.axes.as_ref().map_or(0.0, |axes| axes.placement.turn_rad().to_degrees()),
            surfaces: ground::surfaces(&terrain.relief).collect(),
            image: ground::image(terrain, ((PIXELS / terrains as f64).sqrt() as u32).max(32)),
            is_crisp: is_level || cell[0].min(cell[1]) >= 12.0,
            layers: layers.iter().map(layer).collect(),
            sizes: sizes.into_iter().map(|size| (radius(size), count(size))).collect(),
            scale: (distance(scale_m), scale_m * zoom),
        }
    }

    /// With its axes.
    pub fn size(&self) -> [f64; 2] {
        [self.width.max(180.0) + 70.0, self.height + 76.0]
    }

    pub fn figure(&self) -> Figure {
        let outcomes = self
            .layers
            .iter()
            .map(|it| (it.outcome.to_string(), it.key.clone(), format!("{}: {}", it.outcome, it.count)));
        let surfaces = self
            .surfaces
            .iter()
            .map(|&(class, meaning)| (class.to_owned(), shape::key(1), meaning.to_owned()));
        let most = self
            .sizes
            .last()
            .map(|(_, most)| format!(" A mark's area is its count of trials, up to {most}."));
        Figure {
            title: format!("Where trips fail on {}", self.name),
            size: self.size(),
            body: self.to_string(),
            legend: outcomes.chain(surfaces).collect(),
            note: format!("{}; {}.{}", self.extent, self.tally, most.unwrap_or_default()),
        }
    }
}

/// The lines between which the columns and the rows lie that are shown: the study's with a margin, or all if that is not
/// much more. The relief is coarse, so they span an eighth of the map at least.
fn shown(cells: [f64; 2], bounds: Option<[[u32; 2]; 2]>) -> [[f64; 2]; 2] {
    let whole = cells.map(|count| [0.0, count]);
    let Some(bounds) = bounds.map(|both| both.map(|ends| ends.map(f64::from))) else { return whole };
    let longest = bounds.map(|[first, last]| last + 1.0 - first).into_iter().fold(0.0, f64::max);
    let least = (cells[0].max(cells[1]) / 8.0).max(0.6 * longest).max(24.0);
    let part = [0, 1].map(|axis| {
        let count = (1.25 * (bounds[axis][1] + 1.0 - bounds[axis][0])).max(least).ceil().min(cells[axis]);
        let first = (lerp(bounds[axis], 0.5) + 0.5 - count / 2.0).round().clamp(0.0, cells[axis] - count);
        [first, first + count]
    });
    let share: f64 = (0..2).map(|axis| (part[axis][1] - part[axis][0]) / cells[axis]).product();
    if share > 0.5 { whole } else { part }
}
