//! The part of a raster that is to be read.

use std::fmt;
use std::str::FromStr;

use crate::terrain::{Block, Crs, Placement, xy_of};
use crate::{Error, Result};

/// A rectangle between two opposite corners, in cells, in map coordinates or in degrees. It holds every
/// cell that it overlaps, and may reach past the map's edge.
///
/// ```
/// use hillwise::{Cell, Window};
///
/// assert_eq!("100,20,399,219".parse(), Ok(Window::cells(Cell::new(100, 20), Cell::new(399, 219))));
/// assert_eq!("map:0,50,900,650".parse(), Ok(Window::map([0.0, 50.0], [900.0, 650.0])));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    frame: Frame,
    corners: [[f64; 2]; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Frame {
    Cells,
    Map,
    LonLat,
}

impl Window {
    /// From the top left cell to the bottom right one, both included.
    pub fn cells(first: crate::Cell, last: crate::Cell) -> Self {
        Self { frame: Frame::Cells, corners: [first, last].map(|cell| [cell.col.into(), cell.row.into()]) }
    }

    /// Each corner is `[x, y]`.
    pub fn map(corner: [f64; 2], opposite: [f64; 2]) -> Self {
        Self { frame: Frame::Map, corners: [corner, opposite] }
    }

    /// Each corner is a longitude and a latitude.
    pub fn lon_lat(corner: [f64; 2], opposite: [f64; 2]) -> Self {
        Self { frame: Frame::LonLat, corners: [corner, opposite] }
    }

    /// Whether its corners mean the same on every tile of a map.
    #[cfg(feature = "clouds")]
    pub(super) fn is_in_coordinates(&self) -> bool {
        self.frame != Frame::Cells
    }

    /// The window's cells in a raster of this size.
    pub(super) fn block(
        &self,
        [cols, rows]: [u32; 2],
        placement: &Placement,
        crs: Option<&Crs>,
    ) -> Result<Block> {
        /// A line of latitude is curved on most maps, so it is followed in so many pieces.
        const PIECES: u32 = 16;
        let wrong = |why: &str| Error::input(format!("the window {self} {why}")).for_key("window");
        let [first, mut last] = self.corners;
        if self.frame == Frame::LonLat && first[0] - last[0] > 180.0 {
            // It runs east across the antimeridian.
            last[0] += 360.0;
        }
        let [middle_x, _] = placement.xy([cols, rows].map(|side| f64::from(side) / 2.0));
        let places = match self.frame {
            Frame::Cells if last[0] < first[0] || last[1] < first[1] => {
                return Err(
                    wrong("ends before it starts").fix("Give its first cell and its last, not its size.")
                );
            }
            Frame::Cells => vec![first, last.map(|at| at + 1.0)],
            Frame::Map | Frame::LonLat => {
                let at = |axis: usize, piece: u32| match piece {
                    PIECES => last[axis],
                    _ => first[axis] + (last[axis] - first[axis]) * f64::from(piece) / f64::from(PIECES),
                };
                let points = (0..=PIECES).flat_map(|a| (0..=PIECES).map(move |b| [at(0, a), at(1, b)]));
                let xy = |point| {
                    if self.frame == Frame::Map {
                        Ok(point)
                    } else {
                        xy_of(crs, "a corner of the window", point, middle_x)
                    }
                };
                points
                    .map(|point| Ok(placement.at(xy(point)?)))
                    .collect::<Result<_>>()
                    .map_err(|error| error.for_key("window"))?
            }
        };
        let [across, down] = [0, 1].map(|axis| {
            let extreme = |pick: fn(f64, f64) -> f64| places.iter().map(|at| at[axis]).fold(f64::NAN, pick);
            extreme(f64::min).floor() as u32..extreme(f64::max).ceil() as u32
        });
        Block { cols: across, rows: down }.overlap(&Block::whole(cols, rows)).ok_or_else(|| {
            let [[west, south], [east, north]] =
                [[0, rows], [cols, 0]].map(|at| placement.xy(at.map(f64::from)));
            wrong("holds no cell of the map").fix(format!(
                "The map runs from 0,0 to {},{}, or from map:{west},{south} to map:{east},{north}.",
                cols - 1,
                rows - 1
            ))
        })
    }
}

impl FromStr for Window {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (scheme, numbers) = text.split_once(':').unwrap_or(("", text));
        let number = |word: &str| word.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let numbers: Option<Vec<f64>> = numbers.split(',').map(number).collect();
        let is_count = |number: &f64| crate::io::decimal::whole(*number).is_some();
        let frame = match scheme.trim().to_lowercase().as_str() {
            "" => numbers.iter().flatten().all(is_count).then_some(Frame::Cells),
            "map" => Some(Frame::Map),
            "lonlat" => Some(Frame::LonLat),
            _ => None,
        };
        match (frame, numbers.as_deref()) {
            (Some(frame), Some(&[a, b, c, d])) => Ok(Self { frame, corners: [[a, b], [c, d]] }),
            _ => Err(Error::input(format!("`{text}` is not a window"))
                .fix("Write two opposite corners: COL,ROW,COL,ROW, map:X,Y,X,Y or lonlat:LON,LAT,LON,LAT.")),
        }
    }
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, last] = self.corners.map(|[x, y]| format!("{x},{y}"));
        let scheme = match self.frame {
            Frame::Cells => "",
            Frame::Map => "map:",
            Frame::LonLat => "lonlat:",
        };
        write!(f, "{scheme}{first},{last}")
    }
}
