//! Which way a robot faces.

use nalgebra::Vector2;

use super::Direction;
use crate::terrain::{Grid, Node};
use crate::{Error, Result};

/// Which way a robot faces at a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Heading {
    /// Whichever way suits it.
    #[default]
    Free,
    /// Along a move.
    Along(Direction),
    /// Clockwise from the map's north.
    Degrees(f64),
}

/// The headings with which a trip starts and ends.
pub(crate) type Headings = [Heading; 2];

/// A cell, and the move by which the robot came to it. That is `None` at the start of a trip, after work with a
/// heading, and wherever turns cannot matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GridPose {
    pub node: Node,
    pub way: Option<Direction>,
    /// After work with a heading, one more than its waypoint's place in the mission; otherwise 0.
    pub worked: u16,
}

impl GridPose {
    #[inline]
    pub fn new(node: Node, way: Option<Direction>) -> Self {
        Self { node, way, worked: 0 }
    }

    /// The robot's heading; `given` if it came by no move.
    #[inline]
    pub fn heading(self, given: Heading) -> Heading {
        self.way.map_or(given, Heading::Along)
    }
}

impl From<Node> for GridPose {
    fn from(node: Node) -> Self {
        Self::new(node, None)
    }
}

impl From<Option<f64>> for Heading {
    fn from(degrees: Option<f64>) -> Self {
        degrees.map_or(Self::Free, |deg| Self::Degrees(deg.rem_euclid(360.0) % 360.0))
    }
}

impl Heading {
    /// A heading that a user gave as the setting `key`.
    pub fn checked(key: &str, degrees: Option<f64>) -> Result<Self> {
        match degrees {
            Some(deg) if !(-360.0..=360.0).contains(&deg) => {
                Err(Error::input(format!("the heading is {deg}°, but must be from −360 to 360"))
                    .fix(format!("Give ‹{key}› in degrees clockwise from the map's north: 90 is east."))
                    .for_key(key))
            }
            _ => Ok(degrees.into()),
        }
    }

    /// The heading of a vector along the grid's east and north.
    pub fn of_vector(grid: &Grid, vector: Vector2<f64>) -> Self {
        let [x, y] = on_map(grid, vector.into());
        Some(x.atan2(y).to_degrees()).into()
    }

    pub fn reversed(self) -> Self {
        match self {
            Self::Free => self,
            Self::Along(way) => Self::Along(way.opposite()),
            Self::Degrees(deg) => Some(deg + 180.0).into(),
        }
    }

    /// A vector of any length along the grid's east and north, on the true ground of a row.
    #[inline]
    pub fn vector(self, grid: &Grid, row: f64) -> Option<Vector2<f64>> {
        match self {
            Self::Free => None,
            Self::Along(way) => Some(on_ground(grid, way.shift().map(f64::from), row)),
            Self::Degrees(deg) => {
                let ([east, north], (x, y)) =
                    (grid.placement.axes().map(Vector2::from), deg.to_radians().sin_cos());
                let wanted = Vector2::new(x, y);
                Some(Vector2::new(wanted.perp(&north), east.perp(&wanted)) / east.perp(&north))
            }
        }
    }

    /// The heading in degrees clockwise from the map's north.
    pub fn degrees(self, grid: &Grid, row: f64) -> Option<f64> {
        match self {
            Self::Degrees(deg) => Some(deg),
            _ => Self::of_vector(grid, self.vector(grid, row)?).degrees(grid, row),
        }
    }
}

/// Some columns and rows as metres east and north, by the size of the cells in a row. A line that is straight on the
/// grid so has one heading on both sides of a point, even where rows differ.
#[inline]
pub(super) fn on_ground(grid: &Grid, [cols, rows]: [f64; 2], row: f64) -> Vector2<f64> {
    let [east_m, north_m] = grid.size_at_m(row);
    Vector2::new(cols * east_m, -rows * north_m)
}

fn on_map(grid: &Grid, [east_m, north_m]: [f64; 2]) -> [f64; 2] {
    let [east, north] = grid.placement.axes();
    [0, 1].map(|axis| east_m * east[axis] + north_m * north[axis])
}
