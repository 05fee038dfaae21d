//! The ground as one robot meets it: heights, surfaces, a layer, and what is too steep or impassable.
//!
//! It is sampled for each pixel, so the work does not grow with the map.

use super::canvas::Canvas;
use super::colour::{Colour, EARTH, HEIGHTS, NO_GROUND, PAPER, SHADOW, Scale, Tint, surface_tints};
use super::frame::Frame;
use super::geometry::{Xy, range_of, xy};
use super::ground_paint::{GroundPaint, MOST_SURFACES_LISTED};
use super::layer::LayerPaint;
use super::legend::Entry;
use super::numbers::{brief, round_up};
use super::{contour, tiles};
use crate::base::units::Unit;
use crate::terrain::{GridPoint, Ground};
use crate::{Cell, NavMesh};

/// Cells of at least this many pixels are drawn as tiles; smaller ones are blended.
pub(super) const CRISP_CELL: f64 = 20.0;
/// Blended cells of at least this many pixels look blurred without contours.
const CONTOURED_CELL: f64 = 4.0;

/// Paints the ground, and returns the legend's entries for what came into view.
pub(super) fn draw(
    canvas: &mut Canvas,
    mesh: &NavMesh,
    frame: &Frame,
    overlaid: Option<&dyn GroundPaint>,
) -> Vec<Entry> {
    let (colours, entries) = paint(mesh, frame, overlaid);
    canvas.patch(frame.map, colours);
    entries
}

/// The colour of each pixel of the map, and the legend's entries for what came into view.
pub(super) fn paint(
    mesh: &NavMesh,
    frame: &Frame,
    paint: Option<&dyn GroundPaint>,
) -> (Vec<Colour>, Vec<Entry>) {
    if mesh.terrain().is_symbolic() {
        return tiles::paint(mesh, frame, paint);
    }
    let mut relief = Relief::new(mesh, frame, paint);
    let pixel = |at| {
        let colour = relief.pixel(at);
        paint.map_or(colour, |paint| paint.lined(colour, at))
    };
    let colours = frame.map.pixels().map(pixel).collect();
    (colours, relief.legend())
}

/// How many times as steep to shade ground of this mean slope, so that gentle ground still shows its shape.
pub(super) fn exaggeration(mean_slope: f64) -> f64 {
    (0.5 / mean_slope).clamp(0.5, 6.0)
}

/// Lights the ground from the north-west, 45° up, with a strength from 0 to 1. Level ground keeps its colour.
pub(super) fn lit(colour: Colour, [east, north]: [f64; 2], strength: f64) -> Colour {
    const LEVEL: f64 = std::f64::consts::FRAC_1_SQRT_2;
    let light = (0.5 * (east - north) + LEVEL) / (1.0 + east * east + north * north).sqrt() - LEVEL;
    let light = light * strength;
    if light > 0.0 { colour.mix(PAPER, 1.3 * light) } else { colour.mix(SHADOW, (-0.62 * light).min(0.6)) }
}

struct Relief<'a> {
    mesh: &'a NavMesh,
    frame: &'a Frame,
    paint: Option<&'a dyn GroundPaint>,
    heights: Scale,
    layer: Option<LayerPaint<'a>>,
    /// By surface; plain ground has none, and is tinted by height.
    tints: Vec<Option<Colour>>,
    /// Slopes are shaded as if this many times as steep.
    exaggeration: f64,
    /// The shorter side of a cell, in pixels.
    cell_size: f64,
    /// The height between contours, if there are any.
    contour_m: Option<f64>,
    seen: Seen,
}

#[derive(Default)]
struct Seen {
    surfaces: Vec<bool>,
    /// By surface, the climb limit that some cell of it passes.
    steep_deg: Vec<Option<f64>>,
    impassable: bool,
    no_ground: bool,
}

impl<'a> Relief<'a> {
    fn new(mesh: &'a NavMesh, frame: &'a Frame, paint: Option<&'a dyn GroundPaint>) -> Self {
        const SURVEY: u32 = 200;
        let (terrain, map) = (mesh.terrain(), frame.map);
        let share = |index: u32| (f64::from(index) + 0.5) / f64::from(SURVEY);
        let survey: Vec<Cell> = (0..SURVEY * SURVEY)
            .map(|i| xy(map.left + map.width * share(i % SURVEY), map.top + map.height * share(i / SURVEY)))
            .map(|at| terrain.grid.cell_holding(frame.grid_point(at)))
            .filter(|&cell| terrain.height_m(cell).is_some())
            .collect();
        let range = if frame.is_whole() || survey.is_empty() {
            terrain.height_range_m()
        } else {
            range_of(survey.iter().filter_map(|&cell| terrain.height_m(cell)))
        };
        let gradients =
            survey.iter().map(|&cell| terrain.heights.gradient(&terrain.grid, terrain.grid.node(cell)));
        let mean_slope =
            gradients.map(|[east, north]| east.hypot(north)).sum::<f64>() / survey.len().max(1) as f64;
        let names = terrain.surface_names();
        let cell_size = frame.cell_size()[0].min(frame.cell_size()[1]);
        let contoured =
            (CONTOURED_CELL..CRISP_CELL).contains(&cell_size) && range[1] > range[0] && paint.is_none();
        Self {
            mesh,
            frame,
            paint,
            heights: Scale { ramp: HEIGHTS, range },
            layer: LayerPaint::of(terrain),
            tints: surface_tints(&names),
            exaggeration: exaggeration(mean_slope),
            cell_size,
            contour_m: contoured.then(|| round_up((range[1] - range[0]) / 18.0)),
            seen: Seen {
                surfaces: vec![false; names.len()],
                steep_deg: vec![None; names.len()],
                ..Seen::default()
            },
        }
    }

    fn pixel(&mut self, at: Xy) -> Colour {
        let frame = self.frame;
        if self.cell_size >= CRISP_CELL {
            let cell_at = |at: Xy| frame.grid.cell_holding(frame.grid_point(at));
            let cell = cell_at(at);
            let on_edge = cell != cell_at(at.shifted(1.0, 0.0)) || cell != cell_at(at.shifted(0.0, 1.0));
            let grout = if on_edge { (self.cell_size / 120.0).min(0.6) } else { 0.0 };
            return self.sample(frame.grid.centre(cell), at).mix(PAPER, grout);
        }
        if self.cell_size >= 2.0 {
            return self.sample(frame.grid_point(at), at).mix(EARTH, 0.45 * self.contour_cover(at));
        }
        // Four samples on a turned grid: no two share a row or a column, so thin walls are seldom missed.
        let [first, second, third, fourth] = [[-1.0, -3.0], [3.0, -1.0], [1.0, 3.0], [-3.0, 1.0]]
            .map(|[right, down]| self.sample(frame.grid_point(at.shifted(right / 8.0, down / 8.0)), at));
        first.mix(second, 0.5).mix(third.mix(fourth, 0.5), 0.5)
    }

    fn sample(&mut self, grid_point: GridPoint, at: Xy) -> Colour {
        let terrain = self.mesh.terrain();
        let (grid, heights) = (&terrain.grid, &terrain.heights);
        let cell = grid.cell_holding(grid_point);
        let node = grid.node(cell);
        if !heights.is_ground(node) {
            self.seen.no_ground = true;
            return NO_GROUND;
        }
        let (offset_m, gradient) = if (1.0..CRISP_CELL).contains(&self.cell_size) {
            (heights.offset_at_m(grid, grid_point), heights.gradient_at(grid, grid_point))
        } else {
            (heights.offset_m(node), heights.gradient(grid, node))
        };
        let tint = self.paint.and_then(|paint| paint.tint(cell, at));
        let colour = tint.unwrap_or_else(|| self.bare(cell, heights.base_m + offset_m, at));
        self.shade(colour, gradient)
    }

    /// The ground's own colour.
    fn bare(&mut self, cell: Cell, height_m: f64, at: Xy) -> Colour {
        let terrain = self.mesh.terrain();
        let node = terrain.grid.node(cell);
        let surface = usize::from(terrain.surface_id(node));
        // An impassable surface keeps its colour, since no layer makes it of any use.
        let layer = self
            .layer
            .as_mut()
            .filter(|_| self.mesh.surface_model(node).passable)
            .and_then(|layer| layer.colour(cell));
        self.seen.surfaces[surface] |= layer.is_none();
        let tint = if !self.mesh.is_passable(cell) {
            self.seen.impassable = true;
            Tint::Impassable
        } else if self.mesh.is_steep(node) {
            self.seen.steep_deg[surface] = Some(self.mesh.surface_model(node).incline.degrees[0]);
            Tint::Steep
        } else {
            Tint::None
        };
        tint.over(layer.or(self.tints[surface]).unwrap_or_else(|| self.heights.colour(height_m)), at)
    }

    /// How much of a pixel a contour covers, from 0 to 1.
    fn contour_cover(&self, at: Xy) -> f64 {
        let Some(interval_m) = self.contour_m else { return 0.0 };
        let (grid, heights) = (&self.frame.grid, &self.mesh.terrain().heights);
        if !heights.is_ground(grid.node(grid.cell_holding(self.frame.grid_point(at)))) {
            return 0.0;
        }
        let [here, right, below] = [at, at.shifted(0.1, 0.0), at.shifted(0.0, 0.1)]
            .map(|at| (heights.base_m + heights.offset_at_m(grid, self.frame.grid_point(at))) / interval_m);
        // The ground may end within a pixel, so the slope is taken over a tenth of one.
        contour::cover([here, here + 10.0 * (right - here), here + 10.0 * (below - here)], 1.0)
    }

    fn shade(&self, colour: Colour, gradient: [f64; 2]) -> Colour {
        // A few large tiles show no shape, and shadows would only hide the tint that tells their height.
        lit(colour, gradient.map(|slope| slope * self.exaggeration), (CRISP_CELL / self.cell_size).min(1.0))
    }

    fn legend(&self) -> Vec<Entry> {
        let (names, seen) = (self.mesh.terrain().surface_names(), &self.seen);
        let ([low_m, high_m], neutral) = (self.heights.range, HEIGHTS[2]);
        let mut entries = self.layer.as_ref().map(LayerPaint::legend).unwrap_or_default();
        let shown = || (0..names.len()).filter(|&surface| seen.surfaces[surface]);
        if shown().any(|surface| self.tints[surface].is_none()) {
            entries.push(if high_m > low_m {
                let title = if names.len() > 1 { "Height of plain ground" } else { "Height" };
                Entry::bar(title, self.heights, Unit::METRE)
            } else {
                let text = format!("Level ground at {} m", brief(low_m));
                Entry::swatch(self.heights.colour(low_m), Tint::None, text)
            });
        }
        entries.extend(
            self.contour_m
                .map(|step_m| Entry::line(EARTH, 1.0, &format!("Contours, every {} m", brief(step_m)))),
        );
        let mut tinted: Vec<_> = shown().filter_map(|id| Some((names[id], self.tints[id]?))).collect();
        tinted.sort_by_key(|&(name, _)| name);
        let listed = tinted.iter().take(MOST_SURFACES_LISTED);
        entries.extend(listed.map(|&(name, tint)| Entry::swatch(tint, Tint::None, name)));
        if tinted.len() > MOST_SURFACES_LISTED {
            entries.push(Entry::note(format!("and {} more surfaces", tinted.len() - MOST_SURFACES_LISTED)));
        }
        let [least_deg, most_deg] = range_of(seen.steep_deg.iter().flatten().copied());
        if least_deg <= most_deg {
            let limit = if least_deg < most_deg {
                format!("{}° to {}°, by surface", brief(least_deg), brief(most_deg))
            } else {
                format!("{}°", brief(least_deg))
            };
            let less = if self.mesh.robot().margin().slope_deg > 0.0 { " less the margin" } else { "" };
            entries.push(Entry::swatch(
                neutral,
                Tint::Steep,
                format!("Steeper than the climb limit{less} ({limit})"),
            ));
        }
        if seen.impassable {
            entries.push(Entry::swatch(neutral, Tint::Impassable, "Impassable"));
        }
        if seen.no_ground {
            entries.push(Entry::swatch(NO_GROUND, Tint::None, "No ground"));
        }
        entries
    }
}
