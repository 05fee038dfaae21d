//! The ways to name a place: a cell, a point, or what a user typed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A cell of a terrain, counted from 0 at the top left (north-west).
///
/// It counts in the whole source grid, so cropping or resampling never moves it. A resampled cell answers
/// to the number of any cell that it stands for, and results give that of the middle one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell {
    /// Grows to the east.
    pub col: u32,
    /// Grows to the south.
    pub row: u32,
}

impl Cell {
    /// The cell in column `col` and row `row`.
    pub const fn new(col: u32, row: u32) -> Self {
        Self { col, row }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.col, self.row)
    }
}

/// A point on the ground, in the terrain's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// East.
    pub x: f64,
    /// North.
    pub y: f64,
    /// Height in metres.
    pub z: f64,
}

/// Where a robot is and how it is turned. It converts to a [`nalgebra::Isometry3`].
///
/// ```
/// use hillwise::nalgebra::{Isometry3, Vector3};
/// use hillwise::{Agent, Cell, NavMesh, Robot, Terrain, Trip};
///
/// let ramp = Terrain::from_heights(2, 1, [4.0, 4.0], &[0.0, 3.0])?;
/// let mesh = NavMesh::builder(&ramp, &Robot::unlimited()).build()?;
/// let pose = Agent::new(&mesh).plan(&Trip::new(Cell::new(0, 0), Cell::new(1, 0)))?.route.path[0].pose();
/// assert_eq!((pose.heading_deg.round(), pose.pitch_deg.round()), (90.0, 37.0));
/// let ahead = Isometry3::from(pose) * Vector3::x();
/// assert!((ahead - Vector3::new(0.8, 0.0, 0.6)).norm() < 1e-9);
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Where it is.
    pub point: Point,
    /// Clockwise from the map's north, from 0 up to 360.
    pub heading_deg: f64,
    /// Positive with the nose up.
    pub pitch_deg: f64,
    /// Positive with the right side down.
    pub roll_deg: f64,
}

/// A position as a user gives it; [`Terrain::locate`](crate::Terrain::locate) finds its cell.
///
/// ```
/// use hillwise::{Cell, Position};
///
/// assert_eq!("120,85".parse(), Ok(Position::Cell(Cell::new(120, 85))));
/// assert_eq!("map:30,-2.5".parse(), Ok(Position::Map { x: 30.0, y: -2.5 }));
/// assert_eq!("depot".parse(), Ok(Position::Place("depot".into())));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[non_exhaustive]
pub enum Position {
    /// A column and a row.
    Cell(Cell),
    /// The terrain's own coordinates. With no georeference, metres from its lower left corner.
    Map {
        /// East.
        x: f64,
        /// North.
        y: f64,
    },
    /// WGS 84 degrees, on a terrain whose projection is known.
    LonLat {
        /// Degrees east.
        lon: f64,
        /// Degrees north.
        lat: f64,
    },
    /// A named place or resource.
    Place(String),
}

impl From<Cell> for Position {
    fn from(cell: Cell) -> Self {
        Self::Cell(cell)
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let malformed = || {
            Error::input(format!("`{text}` is not a position")).fix(
                "Write COL,ROW in whole numbers from 0 (120,85), map:X,Y, lonlat:LON,LAT, or a place's name.",
            )
        };
        let Some((scheme, rest)) = text.split_once(':') else {
            return match pair(text) {
                Some((col, row)) => Ok(Self::Cell(Cell { col, row })),
                None if text.is_empty() || text.contains(',') => Err(malformed()),
                None => Ok(Self::Place(text.to_owned())),
            };
        };
        let (a, b) =
            pair::<f64>(rest).filter(|(a, b)| a.is_finite() && b.is_finite()).ok_or_else(malformed)?;
        match scheme.trim().to_lowercase().as_str() {
            "map" => Ok(Self::Map { x: a, y: b }),
            "lonlat" => Ok(Self::LonLat { lon: a, lat: b }),
            _ => Err(malformed()),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(cell) => cell.fmt(f),
            Self::Map { x, y } => write!(f, "map:{x},{y}"),
            Self::LonLat { lon, lat } => write!(f, "lonlat:{lon},{lat}"),
            Self::Place(name) => f.write_str(name),
        }
    }
}

/// In a format for people, such as JSON, a position is its text.
impl Serialize for Position {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            Self::serialize(self, serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom);
        }
        Self::deserialize(deserializer)
    }
}

fn pair<T: FromStr>(text: &str) -> Option<(T, T)> {
    let (a, b) = text.split_once(',')?;
    Some((a.trim().parse().ok()?, b.trim().parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spaces_and_letter_case_do_not_matter() {
        assert_eq!(" 3 , 4 ".parse(), Ok(Position::Cell(Cell::new(3, 4))));
        assert_eq!("MAP: 1.5, 2".parse(), Ok(Position::Map { x: 1.5, y: 2.0 }));
    }

    #[test]
    fn a_near_miss_is_not_taken_for_a_name() {
        for text in ["", "1.5,2", "-1,2", "1,2,3", "map:1", "map:nan,0", "utm:1,2"] {
            assert!(text.parse::<Position>().is_err(), "{text}");
        }
    }
}
