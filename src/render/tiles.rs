//! The ground of a typed map: walls, open ground and symbols, as flat tiles.

use super::colour::{Colour, NO_GROUND, OPEN, SHADOW, SYMBOLS, Tint, surface_tints};
use super::frame::Frame;
use super::geometry::{Xy, range_of};
use super::ground_paint::{GroundPaint, MOST_SURFACES_LISTED};
use super::layer::LayerPaint;
use super::legend::Entry;
use crate::base::units::figure;
use crate::terrain::PLAIN;
use crate::{NavMesh, Terrain};

/// Cells of at least this many pixels have lines between them.
const RULED_CELL: f64 = 8.0;

/// The colour of each pixel of the map, and the legend's entries for what came into view.
pub(super) fn paint(
    mesh: &NavMesh,
    frame: &Frame,
    paint: Option<&dyn GroundPaint>,
) -> (Vec<Colour>, Vec<Entry>) {
    let (terrain, [cell_size, _]) = (mesh.terrain(), range_of(frame.cell_size()));
    let (tints, mut layer) = (tints(terrain), LayerPaint::of(terrain));
    let (mut seen, mut has_walls, mut has_impassable) = (vec![false; tints.len()], false, false);
    let cell_at = |at: Xy| frame.grid.cell_holding(frame.grid_point(at));
    let mut sample = |at: Xy| {
        let (cell, grid) = (cell_at(at), &terrain.grid);
        if !terrain.heights.is_ground(grid.node(cell)) {
            has_walls = true;
            return NO_GROUND;
        }
        let colour = paint.and_then(|paint| paint.tint(cell, at)).unwrap_or_else(|| {
            let surface = usize::from(terrain.surface_id(grid.node(cell)));
            let is_passable = mesh.is_passable(cell);
            let layer = layer.as_mut().and_then(|layer| layer.colour(cell));
            let ground = layer.unwrap_or(tints[surface]);
            seen[surface] |= layer.is_none();
            has_impassable |= !is_passable;
            if is_passable { ground } else { Tint::Impassable.over(ground, at) }
        });
        let is_ruled = cell_size >= RULED_CELL
            && (cell != cell_at(at.shifted(1.0, 0.0)) || cell != cell_at(at.shifted(0.0, 1.0)));
        if is_ruled { colour.mix(SHADOW, 0.1) } else { colour }
    };
    // Where cells are smaller than pixels, several samples keep a thin wall from being missed.
    let side = (1.0 / cell_size).ceil().clamp(1.0, 4.0) as u32;
    let offset = |index: u32| (f64::from(index) + 0.5) / f64::from(side) - 0.5;
    let pixel = |at: Xy| {
        let colour = (0..side * side).fold(OPEN, |mean, index| {
            mean.mix(
                sample(at.shifted(offset(index % side), offset(index / side))),
                1.0 / f64::from(index + 1),
            )
        });
        paint.map_or(colour, |paint| paint.lined(colour, at))
    };
    let colours = frame.map.pixels().map(pixel).collect();

    let names = terrain.surface_names();
    let mut shown: Vec<_> =
        (0..names.len()).filter(|&id| seen[id]).map(|id| (names[id], tints[id])).collect();
    shown.sort_by_key(|&(name, _)| (name != PLAIN, name));
    let swatch = |&(name, tint): &(&str, Colour)| {
        let weight = format!(", weight {}", figure(terrain.weight(name)).replace('-', "−"));
        let name = if name == PLAIN { "Open ground" } else { name };
        Entry::swatch(tint, Tint::None, format!("{name}{}", if terrain.is_weighted() { &weight } else { "" }))
    };
    let mut entries: Vec<_> = shown.iter().take(MOST_SURFACES_LISTED).map(swatch).collect();
    if shown.len() > MOST_SURFACES_LISTED {
        entries.push(Entry::note(format!("and {} more symbols", shown.len() - MOST_SURFACES_LISTED)));
    }
    entries.extend(layer.iter().flat_map(LayerPaint::legend));
    entries.extend(has_impassable.then(|| Entry::swatch(OPEN, Tint::Impassable, "Impassable")));
    entries.extend(has_walls.then(|| Entry::swatch(NO_GROUND, Tint::None, "Wall")));
    (colours, entries)
}

/// By surface. The first few symbols, from the lightest, have warm colours.
pub(super) fn tints(terrain: &Terrain) -> Vec<Colour> {
    let names = terrain.surface_names();
    let mut tints: Vec<Colour> = surface_tints(&names).into_iter().map(|tint| tint.unwrap_or(OPEN)).collect();
    let mut symbols: Vec<usize> = (0..names.len()).filter(|&id| names[id].chars().count() == 1).collect();
    symbols.sort_by(|&a, &b| terrain.weight(names[a]).total_cmp(&terrain.weight(names[b])));
    for (id, &colour) in symbols.into_iter().zip(SYMBOLS) {
        tints[id] = colour;
    }
    tints
}
