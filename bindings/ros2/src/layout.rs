//! How a terrain's cells lie in the map's frame, counted as ROS counts: from the lower left corner.

use hillwise::nalgebra::{Isometry3, Point2, Point3, Vector3};
use hillwise::{Cell, Terrain};

/// How much a unit of the map may differ from a metre on the ground. A projection's own scale is within this.
const MOST_STRETCH: f64 = 0.02;

#[derive(Clone, Debug)]
pub struct Layout {
    /// The lower left corner, turned so that x runs along a row.
    pub corner: Isometry3<f64>,
    /// Cells along its x and y.
    pub counts: [u32; 2],
    pub sides_m: [f64; 2],
    first: Cell,
    /// How far apart the numbers of neighbours are.
    stride: u32,
    /// Whether the terrain's first row is at the top, as it is unless the map is a mirror image.
    is_flipped: bool,
}

impl Layout {
    /// Refuses a terrain whose coordinates are not metres, as those of every ROS frame are.
    pub fn of(terrain: &Terrain) -> Result<Self, String> {
        let (first, stride) = (terrain.cells().next().ok_or("the terrain has no cells")?, terrain.resample());
        let centre = |cols, rows| Point2::from(terrain.centre(Cell::new(first.col + cols, first.row + rows)));
        let (start, counts) = (centre(0, 0), [terrain.cols(), terrain.rows()]);
        let (along, down) = (centre(stride, 0) - start, centre(0, stride) - start);
        let sides_m = [along.norm(), down.norm()];
        for (side, ground_m) in sides_m.into_iter().zip(terrain.cell_size_m()) {
            if (side / ground_m - 1.0).abs() > MOST_STRETCH {
                return Err(format!(
                    "the terrain's map coordinates are not metres, as ROS needs: a cell of {ground_m:.3} m spans \
                     {side:.6} of their units. Reproject it to its UTM zone, with `gdalwarp -t_srs`."
                ));
            }
        }
        let is_flipped = along.perp(&down) < 0.0;
        let corner = start - along / 2.0 + down * if is_flipped { f64::from(counts[1]) - 0.5 } else { -0.5 };
        let corner = Isometry3::new(corner.coords.push(0.0), Vector3::z() * along.y.atan2(along.x));
        Ok(Self { corner, counts, sides_m, first, stride, is_flipped })
    }

    pub fn cell(&self, x: u32, y: u32) -> Cell {
        let row = if self.is_flipped { self.counts[1] - 1 - y } else { y };
        Cell::new(self.first.col + x * self.stride, self.first.row + row * self.stride)
    }

    /// The cells of the least block that holds some points of the map's frame, as far as the terrain goes.
    pub fn cells_around(&self, points: &[Point3<f64>]) -> impl Iterator<Item = Cell> {
        let [xs, ys] = [0, 1].map(|axis| {
            let at =
                points.iter().map(|it| self.corner.inverse_transform_point(it)[axis] / self.sides_m[axis]);
            let (low, high) = (at.clone().fold(f64::INFINITY, f64::min), at.fold(0.0, f64::max));
            low as u32..(high.ceil() as u32).min(self.counts[axis])
        });
        ys.flat_map(move |y| xs.clone().map(move |x| self.cell(x, y)))
    }
}
