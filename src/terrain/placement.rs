//! Where a raster lies in map coordinates.

use serde::{Deserialize, Serialize};

use super::ON_THE_LINE;

/// An affine map from places in a raster to map coordinates. A place is given as so many columns and rows
/// from the top left corner of the first cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placement {
    /// One point, both ways. It is the one that a file gives, so that its coordinates stay exact.
    pub anchor_at: [f64; 2],
    pub anchor_xy: [f64; 2],
    /// What one column, and one row, adds to the coordinates.
    pub across: [f64; 2],
    pub down: [f64; 2],
}

impl Placement {
    /// The same, in coordinates that are so many times as large.
    pub fn scaled(self, times: f64) -> Self {
        let [anchor_xy, across, down] =
            [self.anchor_xy, self.across, self.down].map(|xy| xy.map(|it| it * times));
        Self { anchor_xy, across, down, ..self }
    }

    /// With row 0 in the north. `steps` are east and north, and positive.
    pub fn north_up(lower_left: [f64; 2], steps: [f64; 2], rows: u32) -> Self {
        Self {
            anchor_at: [0.0, rows.into()],
            anchor_xy: lower_left,
            across: [steps[0], 0.0],
            down: [0.0, -steps[1]],
        }
    }

    #[inline]
    pub fn xy(&self, [col, row]: [f64; 2]) -> [f64; 2] {
        let (cols, rows) = (col - self.anchor_at[0], row - self.anchor_at[1]);
        [0, 1].map(|axis| self.anchor_xy[axis] + (cols * self.across[axis] + rows * self.down[axis]))
    }

    /// The inverse of [`Self::xy`]. A point within rounding of a centre or a line is put on it.
    pub fn at(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (east, north) = (x - self.anchor_xy[0], y - self.anchor_xy[1]);
        let ([ax, ay], [dx, dy], steps) = (self.across, self.down, self.steps());
        let cells = if self.is_upright() {
            [east / ax, north / dy]
        } else {
            [(east * dy - north * dx) / self.area(), (north * ax - east * ay) / self.area()]
        };
        [0, 1].map(|axis| {
            let exact = self.anchor_at[axis] + cells[axis];
            let snapped = (exact * 2.0).round() / 2.0;
            let rounding = ON_THE_LINE + 4.0 * f64::EPSILON * x.abs().max(y.abs()) / steps[axis];
            if (exact - snapped).abs() <= rounding { snapped } else { exact }
        })
    }

    /// The length of one column's step and of one row's, in map units.
    pub fn steps(&self) -> [f64; 2] {
        [self.across, self.down]
            .map(|[x, y]| if x == 0.0 || y == 0.0 { (x + y).abs() } else { (x * x + y * y).sqrt() })
    }

    /// The directions on the map, of length 1, in which columns count up and rows count down.
    pub fn axes(&self) -> [[f64; 2]; 2] {
        let [across, down] = self.steps();
        [self.across.map(|part| part / across), self.down.map(|part| -part / down)]
    }

    /// A cell's area: negative as maps are drawn, and positive in a mirror image.
    pub fn area(&self) -> f64 {
        self.across[0] * self.down[1] - self.across[1] * self.down[0]
    }

    /// Whether rows run along the x axis, and columns along the y axis.
    pub fn is_upright(&self) -> bool {
        self.across[1] == 0.0 && self.down[0] == 0.0
    }

    /// How far the rows are turned from the x axis, anticlockwise.
    pub fn turn_rad(&self) -> f64 {
        self.across[1].atan2(self.across[0])
    }

    /// A placement of the same ground, with the order of so many columns (axis 0) or rows (axis 1) reversed.
    pub fn reversed(mut self, axis: usize, count: u32) -> Self {
        let step = if axis == 0 { &mut self.across } else { &mut self.down };
        *step = step.map(|part| 0.0 - part);
        self.anchor_at[axis] = f64::from(count) - self.anchor_at[axis];
        self
    }
}
