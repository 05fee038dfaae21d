//! A terrain's shaded relief, as an image that a page can hold.

use crate::batch::{Relief, TerrainNote};
use crate::render::canvas::{Bitmap, png_address};
use crate::render::colour::{Colour, HEIGHTS, NO_GROUND, OPEN, Scale};
use crate::render::relief::{exaggeration, lit};

/// A `data:` address, with at most so many pixels along a side; `None` if the terrain has no relief.
pub(super) fn image(terrain: &TerrainNote, most_pixels: u32) -> Option<String> {
    let relief = &terrain.relief;
    let step = relief.cols.max(relief.rows).div_ceil(most_pixels).max(1);
    let [width, height] = [relief.cols, relief.rows].map(|count| count.div_ceil(step));
    if width == 0 || relief.levels.len() as u64 != u64::from(relief.cols) * u64::from(relief.rows) {
        return None;
    }
    let pixel_m = [
        f64::from(terrain.cols) * terrain.cell_size_m[0] / f64::from(width),
        f64::from(terrain.rows) * terrain.cell_size_m[1] / f64::from(height),
    ];
    let point = |col: i64, row: i64| {
        let nearest = |at: i64, pixels: u32, cells: u32| {
            let is_inside = (0..i64::from(pixels)).contains(&at);
            is_inside.then(|| (2 * at as usize + 1) * cells as usize / (2 * pixels as usize))
        };
        Some(nearest(row, height, relief.rows)? * relief.cols as usize + nearest(col, width, relief.cols)?)
    };
    let height_m = |col, row| height_m(relief, point(col, row)?);
    let pixels = (0..i64::from(height)).flat_map(|row| (0..i64::from(width)).map(move |col| (col, row)));
    let ground = pixels.clone().map(|(col, row)| {
        let here_m = height_m(col, row)?;
        let slope = |right: i64, down: i64, pixel_m: f64| {
            let ends = [height_m(col + right, row + down), height_m(col - right, row - down)];
            let run_m = pixel_m * ends.iter().flatten().count().max(1) as f64;
            (ends[0].unwrap_or(here_m) - ends[1].unwrap_or(here_m)) / run_m
        };
        Some((here_m, [slope(1, 0, pixel_m[0]), slope(0, -1, pixel_m[1])]))
    });
    let ground: Vec<Option<(f64, [f64; 2])>> = ground.collect();
    let slopes = ground.iter().flatten().map(|(_, [east, north])| east.hypot(*north));
    let exaggeration = exaggeration(slopes.clone().sum::<f64>() / slopes.count().max(1) as f64);
    let tints = Scale { ramp: HEIGHTS, range: relief.range_m };
    let colours = ground.iter().zip(pixels).map(|(pixel, (col, row))| {
        let own = match point(col, row).and_then(|index| relief.surfaces.get(index)) {
            Some(&Relief::WATER) => Colour::of_surface("water"),
            Some(&Relief::CLOSED) => Colour::of_surface("building"),
            _ => None,
        };
        // Softer light than in a picture, so that the marks stand out.
        pixel.map_or(NO_GROUND, |(m, gradient)| {
            if is_level(relief) {
                own.unwrap_or(OPEN)
            } else {
                lit(own.unwrap_or_else(|| tints.colour(m)), gradient.map(|it| it * exaggeration), 0.6)
            }
        })
    });
    png_address(&Bitmap { size: [width, height], pixels: colours.map(Colour::bytes).collect() }).ok()
}

/// The kinds of ground in it that have a colour of their own: each with its class in the style sheet, and its meaning.
pub(super) fn surfaces(relief: &Relief) -> impl Iterator<Item = (&'static str, &'static str)> {
    let kinds =
        [(Relief::WATER, "water", "water"), (Relief::CLOSED, "closed", "a surface that no robot may use")];
    kinds
        .into_iter()
        .filter(|(kind, ..)| relief.surfaces.contains(kind))
        .map(|(_, class, meaning)| (class, meaning))
}

/// Such ground, as that of a typed map, is drawn in flat tiles.
pub(super) fn is_level(relief: &Relief) -> bool {
    relief.range_m[0] >= relief.range_m[1]
}

fn height_m(relief: &Relief, index: usize) -> Option<f64> {
    let [low_m, high_m] = relief.range_m;
    let level = relief.levels[index].checked_sub(1)?;
    Some(low_m + (high_m - low_m) * f64::from(level) / f64::from(u16::MAX - 1))
}
