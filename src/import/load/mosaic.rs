//! Several tiles of one grid, as one raster. Where they overlap, the first that has data counts.

use std::ops::Range;
use std::path::PathBuf;

use fixedbitset::FixedBitSet;

use super::voids::Voids;
use crate::import::TerrainOptions;
use crate::import::raster::{Coding, Raster, Samples, Sink};
use crate::terrain::{Block, Crs, GridCell, Placement};
use crate::{Error, ErrorKind, Result};

/// How far a tile's corner may be from the first tile's grid, in cells. Files round their coordinates.
const MOST_MISFIT: f64 = 0.01;

struct Mosaic(Vec<Tile>);

struct Tile {
    path: PathBuf,
    block: Block,
    samples: Voids,
}

pub(super) fn join(mut layers: Vec<Raster>, paths: &[PathBuf], options: &TerrainOptions) -> Result<Raster> {
    if layers.len() == 1 {
        return Ok(layers.remove(0));
    }
    close_up(&mut layers);
    let corner = |(layer, path)| corner(layer, &layers[0], &paths[0]).map_err(|error| error.in_file(path));
    let corners: Vec<[f64; 2]> = layers.iter().zip(paths).map(corner).collect::<Result<_>>()?;
    let first = [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).fold(0.0, f64::min));
    let placement = layers[0]
        .placement
        .map(|own| Placement { anchor_at: [0, 1].map(|axis| own.anchor_at[axis] - first[axis]), ..own });
    let level = layers.iter().filter_map(|layer| layer.coding.grey_level).reduce(f64::min);
    let (crs, coding) =
        (layers[0].crs.clone(), Coding { no_data: None, grey_level: level, ..layers[0].coding });

    let (mut tiles, mut warnings, mut ambiguities, mut sidecars) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for ((layer, corner), path) in layers.into_iter().zip(corners).zip(paths) {
        let span = |axis: usize, count: u32| {
            let start = (corner[axis] - first[axis]) as u32;
            Some(start..start.checked_add(count)?)
        };
        let (cols, rows) = span(0, layer.cols).zip(span(1, layer.rows)).ok_or_else(|| {
            Error::new(ErrorKind::TooLarge, "this tile is too far from the others")
                .fix("Give tiles that touch.")
                .in_file(path)
        })?;
        let samples = Voids::new(layer.samples, &layer.coding, options, false);
        ambiguities.extend(layer.ambiguities.into_iter().map(|ambiguity| ambiguity.in_file(path)));
        tiles.push(Tile { path: path.clone(), block: Block { cols, rows }, samples });
        for warning in layer.warnings {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        sidecars.extend(layer.sidecars);
    }
    let (cols, rows) = tiles.iter().fold((0, 0), |(cols, rows), Tile { block, .. }| {
        (block.cols.end.max(cols), block.rows.end.max(rows))
    });
    Ok(Raster {
        placement,
        crs,
        coding,
        warnings,
        ambiguities,
        sidecars,
        ..Raster::bare(cols, rows, Mosaic(tiles))
    })
}

/// Moves tiles by whole turns of longitude, so that those on either side of 180° lie side by side. The map then
/// starts east of the widest gap between them, unless it is no wider for that.
fn close_up(layers: &mut [Raster]) {
    let turn = layers[0].crs.as_ref().and_then(Crs::turn);
    let span =
        |layer: &Raster| layer.placement.map(|own| [0, layer.cols].map(|col| own.xy([col.into(), 0.0])[0]));
    let spans: Option<Vec<[f64; 2]>> = layers.iter().map(span).collect();
    let Some((turn, spans)) = turn.zip(spans) else { return };
    let turns = |from: f64, west: f64| -((west - from) / turn + 1e-9).floor() * turn;
    let width =
        |from: f64| spans.iter().map(|&[west, east]| east + turns(from, west) - from).fold(0.0, f64::max);
    let wests = || spans.iter().map(|&[west, _]| west);
    let first = wests().fold(f64::INFINITY, f64::min);
    let from =
        wests().fold(first, |best, west| if width(west) < width(best) * (1.0 - 1e-9) { west } else { best });
    for (own, west) in layers.iter_mut().filter_map(|layer| layer.placement.as_mut()).zip(wests()) {
        own.anchor_xy[0] += turns(from, west);
    }
}

/// The column and row of a tile's first cell in the first tile's grid, which it must share.
fn corner(tile: &Raster, first: &Raster, first_path: &std::path::Path) -> Result<[f64; 2]> {
    let unlike = |what: &str| {
        Error::input(format!("this is not a tile of the same grid as {}: {what}", first_path.display()))
            .fix("Merge them first, with `gdalwarp -r bilinear FIRST SECOND merged.tif`.")
    };
    let Some((own, grid)) = tile.placement.zip(first.placement) else {
        return Err(Error::input(
            "several maps open as one only if each says where it lies, and this one does not",
        )
        .fix("Give one terrain, or put a world file beside each tile."));
    };
    let meaning = |Coding { scale, offset, unit_m, white, .. }: Coding| {
        ([scale.unwrap_or(1.0), offset.unwrap_or(0.0), unit_m.unwrap_or(1.0)], white)
    };
    if tile.crs != first.crs {
        return Err(unlike("its projection differs"));
    }
    if meaning(tile.coding) != meaning(first.coding) {
        return Err(unlike("its heights have another scale or unit"));
    }
    let corner = grid.at(own.xy([0.0; 2])).map(f64::round);
    let fits = |at: [u32; 2]| {
        let (at, there) = (at.map(f64::from), grid.at(own.xy(at.map(f64::from))));
        (0..2).all(|axis| (there[axis] - at[axis] - corner[axis]).abs() <= MOST_MISFIT)
    };
    if ![[0, 0], [tile.cols, 0], [0, tile.rows]].into_iter().all(fits) {
        return Err(unlike("its cells have another size, or do not line up"));
    }
    Ok(corner)
}

impl Samples for Mosaic {
    fn read(&self, block: &Block, sink: Sink) -> Result<()> {
        let mut given = FixedBitSet::with_capacity(block.cols.len() * block.rows.len());
        for Tile { path, block: own, samples } in &self.0 {
            let Some(Block { cols, rows }) = own.overlap(block) else { continue };
            let (west, north) = (own.cols.start, own.rows.start);
            let part = Block {
                cols: cols.start - west..cols.end - west,
                rows: rows.start - north..rows.end - north,
            };
            let read = samples.read(&part, &mut |first, run| {
                let (col, row) = (first.col + west, first.row + north);
                let index =
                    (row - block.rows.start) as usize * block.cols.len() + (col - block.cols.start) as usize;
                let mut start = 0;
                while start < run.len() {
                    let is_new = |&at: &usize| !run[at].is_nan() && !given[index + at];
                    let end = start + (start..run.len()).take_while(is_new).count();
                    if start < end {
                        given.insert_range(index + start..index + end);
                        sink(GridCell::new(col + start as u32, row), &mut run[start..end]);
                    }
                    start = end + 1;
                }
            });
            read.map_err(|error| error.in_file(path))?;
        }
        Ok(())
    }

    fn band(&self, row: u32) -> Range<u32> {
        let holding = self.0.iter().find(|tile| tile.block.rows.contains(&row));
        holding.map_or(row..row + 1, |Tile { block: Block { rows, .. }, samples, .. }| {
            let band = samples.band(row - rows.start);
            band.start + rows.start..band.end.saturating_add(rows.start).min(rows.end)
        })
    }
}
