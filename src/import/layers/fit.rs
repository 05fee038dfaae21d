//! The sample of a raster that lies under the centre of each of a terrain's cells.
//!
//! The terrain is taken a square at a time, and only the block under each is read, so memory does not grow
//! with the raster. Along a row, a projection is worked out in full only where a straight line through
//! its neighbours could give another pixel.

use std::path::Path;

use crate::base::parallel;
use crate::import::raster::Raster;
use crate::terrain::outline::between;
use crate::terrain::{AnyPoint, Block, Crs, Grid, GridCell, Placement};
use crate::{Error, Result};

/// The side of a square, and how many are read at once.
const SIDE: u32 = if cfg!(test) { 70 } else { 512 };
const SQUARES: usize = 16;
/// The cells of a row that one straight line stands for.
const SPAN: u32 = 32;

/// How a raster lies on a terrain.
pub(super) struct Fit<'a> {
    pub grid: &'a Grid,
    pub layer: &'a Raster,
    /// What errors call the raster.
    noun: &'static str,
    /// `None` if it has a pixel for each cell of the source grid.
    placement: Option<Placement>,
    /// The terrain's and the raster's, if both have one.
    projections: Option<(&'a Crs, &'a Crs)>,
}

/// Refuses a map that does not have a value for each cell of the source grid.
pub(super) fn check_size(grid: &Grid, noun: &str, [cols, rows]: [u32; 2], fix: &str) -> Result<()> {
    let [map_cols, map_rows] = grid.cut.source;
    if [cols, rows] == grid.cut.source {
        return Ok(());
    }
    Err(Error::input(format!(
        "the {noun}'s size is {cols} × {rows} cells, but that of the heights is {map_cols} × {map_rows}"
    ))
    .fix(fix))
}

impl<'a> Fit<'a> {
    /// With a warning, if it takes anything for granted.
    pub fn new(grid: &'a Grid, layer: &'a Raster, noun: &'static str) -> Result<(Self, Option<String>)> {
        let [own, other] =
            [grid.crs.as_deref(), layer.crs.as_ref()].map(|crs| crs.filter(|crs| crs.name().is_some()));
        let is_nowhere = own.is_none()
            && grid.placement.xy([0.0, grid.cut.source[1].into()]).iter().all(|at| at.abs() < 1e-9);
        let is_twin = is_nowhere && other.is_some() && [layer.cols, layer.rows] == grid.cut.source;
        let fit = Self {
            grid,
            layer,
            noun,
            placement: layer.placement.filter(|_| !is_twin),
            projections: own.zip(other),
        };
        if fit.placement.is_none() {
            let fix =
                "Give one value for each height, or a map that says where it lies, as a world file does.";
            return check_size(grid, noun, [layer.cols, layer.rows], fix).map(|()| (fit, None));
        }
        let doubt = match (own, other) {
            (Some(_), None) => {
                Some("It names no projection, so it is taken to be in that of the heights.".to_owned())
            }
            (None, Some(_)) => {
                Some("The heights name no projection, so they are taken to be in this map's.".to_owned())
            }
            _ => None,
        };
        Ok((fit, doubt))
    }

    /// The grid in squares of so many cells on a side, row by row.
    pub(super) fn squares(&self, side: u32) -> Vec<Block> {
        let spans =
            |count: u32| (0..count).step_by(side as usize).map(move |first| first..count.min(first + side));
        spans(self.grid.rows)
            .flat_map(|rows| spans(self.grid.cols).map(move |cols| Block { cols, rows: rows.clone() }))
            .collect()
    }

    /// Calls `take(cell, pixel, sample)` for each cell. Off the raster there is no pixel; NaN has no data.
    pub fn sample(
        &self,
        path: &Path,
        mut take: impl FnMut(GridCell, Option<GridCell>, f64) -> Result<()>,
    ) -> Result<()> {
        for squares in self.squares(SIDE).chunks(SQUARES) {
            let read = parallel::map(squares.len(), |(): &mut (), index| self.read(&squares[index]));
            for (Block { cols, rows }, found) in squares.iter().zip(read) {
                let cells = rows.clone().flat_map(|row| cols.clone().map(move |col| GridCell { col, row }));
                let found = found.map_err(|error| error.in_file(path))?;
                cells.zip(found).try_for_each(|(cell, (pixel, sample))| take(cell, pixel, sample))?;
            }
        }
        Ok(())
    }

    fn read(&self, square: &Block) -> Result<Vec<(Option<GridCell>, f64)>> {
        let mut found = Vec::with_capacity(square.cols.len() * square.rows.len());
        for row in square.rows.clone() {
            for first in square.cols.clone().step_by(SPAN as usize) {
                let pixels = self.pixels(first..square.cols.end.min(first + SPAN), row);
                found.extend(pixels.map(|pixel| (pixel, f64::NAN)));
            }
        }
        let mut wanted: Vec<(u32, u32, u32)> = (0..)
            .zip(&found)
            .filter_map(|(index, (pixel, _))| pixel.map(|at| (at.row, at.col, index)))
            .collect();
        wanted.sort_unstable();
        let cols = wanted.iter().map(|&(_, col, _)| col);
        let Some((west, east)) = cols.clone().min().zip(cols.max()) else { return Ok(found) };
        let block = Block { cols: west..east + 1, rows: wanted[0].0..wanted[wanted.len() - 1].0 + 1 };
        self.layer.samples.read(&block, &mut |first, run| {
            let from = wanted.partition_point(|&at| at < (first.row, first.col, 0));
            let end = (first.row, first.col + run.len() as u32, 0);
            for &(_, col, index) in wanted[from..].iter().take_while(|&&at| at < end) {
                found[index as usize].1 = run[(col - first.col) as usize];
            }
        })?;
        Ok(found)
    }

    /// The pixels under some cells of a row: a shortcut to [`Self::place`] for each.
    fn pixels(&self, cols: std::ops::Range<u32>, row: u32) -> impl Iterator<Item = Option<GridCell>> {
        let (first, last) = (cols.start, cols.end - 1);
        let share = move |col: u32| f64::from(col - first) / f64::from((last - first).max(1));
        let line = self.projections.and_then(|_| {
            let middle = first.midpoint(last);
            let [start, centre, end] = [first, middle, last].map(|col| self.place(GridCell { col, row }));
            let (straight, centre) = (between(start?, end?, share(middle)), centre?);
            let sag = (straight[0] - centre[0]).hypot(straight[1] - centre[1]);
            Some((start?, end?, 4.0 * sag + 1e-3))
        });
        cols.map(move |col| {
            let sure = line.and_then(|(start, end, doubt)| {
                Some(between(start, end, share(col)))
                    .filter(|at| at.iter().all(|at| (at - at.round()).abs() > doubt))
            });
            self.pixel(sure.or_else(|| self.place(GridCell { col, row }))?)
        })
    }

    /// How many columns and rows a point, or a cell's centre, is from the raster's top left corner.
    pub fn place(&self, at: impl AnyPoint) -> Option<[f64; 2]> {
        let Some(placement) = &self.placement else {
            return Some(self.grid.cut.in_source(at.grid_point(self.grid)));
        };
        let xy = self.grid.map_xy(at);
        let Some((own, other)) = self.projections else { return Some(placement.at(xy)) };
        let [middle_x, _] =
            placement.xy([self.layer.cols, self.layer.rows].map(|side| f64::from(side) / 2.0));
        Some(placement.at(other.wrapped(own.convert(other, xy)?, middle_x)))
    }

    fn pixel(&self, [col, row]: [f64; 2]) -> Option<GridCell> {
        let is_inside = (0.0..f64::from(self.layer.cols)).contains(&col)
            && (0.0..f64::from(self.layer.rows)).contains(&row);
        is_inside.then(|| GridCell::new(col as u32, row as u32))
    }

    /// Whether it lies under the centre of any cell.
    pub fn covers_any(&self) -> bool {
        self.grid.grid_cells().any(|cell| self.place(cell).and_then(|at| self.pixel(at)).is_some())
    }

    /// Why the raster covers no ground.
    pub fn miss(&self) -> Error {
        let (middle, noun) = (GridCell::new(self.grid.cols / 2, self.grid.rows / 2), self.noun);
        let Some(placement) = self.placement.filter(|_| self.place(middle).is_some()) else {
            return Error::input(format!(
                "Hillwise cannot convert the heights' coordinates to the {noun}'s projection"
            ))
            .fix(format!("Reproject the {noun} to that of the heights, with `gdalwarp -r near -t_srs`."));
        };
        let shown = |xy: [f64; 2], crs: Option<&Crs>| match crs.and_then(|crs| crs.lon_lat(xy)) {
            Some([lon, lat]) => format!("lonlat:{lon:.4},{lat:.4}"),
            None => format!("map:{},{}", xy[0], xy[1]),
        };
        let centre = placement.xy([self.layer.cols, self.layer.rows].map(|side| f64::from(side) / 2.0));
        Error::input(format!(
            "the {noun} covers none of the ground: its middle is at {}, and that of the heights at {}",
            shown(centre, self.layer.crs.as_ref()),
            shown(self.grid.map_xy(middle), self.grid.crs.as_deref())
        ))
        .fix("Check that both are of the same place, and that each has its projection (‹crs›, or a .prj file).")
    }
}

#[cfg(all(test, feature = "gis"))]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::import::raster::{Samples, Sink};
    use crate::terrain::Cut;
    use crate::worlds::for_each_seed;

    /// Each sample tells its own place. It notes how many it gives.
    struct Numbered(Arc<Mutex<usize>>);

    fn number(GridCell { col, row }: GridCell) -> f64 {
        f64::from(row) * 1e7 + f64::from(col)
    }

    impl Samples for Numbered {
        fn read(&self, block: &Block, sink: Sink) -> Result<()> {
            *self.0.lock().unwrap() += block.cols.len() * block.rows.len();
            for row in block.rows.clone().rev() {
                for col in block.cols.clone().step_by(9) {
                    let cols = col..block.cols.end.min(col + 9);
                    sink(
                        GridCell { col, row },
                        &mut cols.map(|col| number(GridCell { col, row })).collect::<Vec<_>>(),
                    );
                }
            }
            Ok(())
        }
    }

    #[test]
    fn each_cell_gets_the_sample_under_its_centre_and_little_else_is_read() {
        let [degrees, utm] = ["EPSG:4326", "EPSG:32612"].map(|code| Crs::parse(code).unwrap());
        for_each_seed(12, |dice| {
            let (cols, rows, step) =
                (1 + dice.below(150), 1 + dice.below(90), dice.pick(&[1e-4, 1e-3, 2e-2]));
            let placement = Placement::north_up([-113.5, 37.0], [step; 2], rows);
            let mut grid = Grid::placed(Cut::whole(cols, rows), placement, [1.0; 2]).unwrap();
            grid.crs = Some(Arc::new(degrees.clone()));
            // It is vast, and its west edge runs through the terrain or near it.
            let (size_m, given) = (1e5 * step * dice.between(0.4, 3.0), Arc::default());
            let [x, y] = utm.xy([-113.5 + step * dice.between(-9.0, 9.0), 36.9]).unwrap();
            let layer = Raster {
                placement: Some(Placement::north_up([x, y], [size_m, 1.3 * size_m], 900_000)),
                crs: Some(utm.clone()),
                ..Raster::bare(900_000, 900_000, Numbered(Arc::clone(&given)))
            };
            let ((fit, _), mut count) = (Fit::new(&grid, &layer, "map").unwrap(), 0);
            let check = |cell, pixel: Option<GridCell>, sample: f64| {
                let [east, north] = utm.xy(grid.map_xy(cell)).unwrap();
                let want =
                    GridCell::new(((east - x) / size_m) as u32, (9e5 - (north - y) / (1.3 * size_m)) as u32);
                assert_eq!(pixel, (east >= x && north > y).then_some(want));
                assert_eq!(Some(sample).filter(|sample| !sample.is_nan()), pixel.map(number));
                count += 1;
                Ok(())
            };
            fit.sample(Path::new(""), check).unwrap();
            assert!(count == cols * rows && *given.lock().unwrap() < 10 * count as usize + 999);
        });
    }
}
