//! The ground's gradient, and its height between centres, from any source of heights at the centres.

use super::{Grid, GridPoint, Heights, Node};

/// Heights at cell centres: those of the map, or a variation of them.
pub(crate) trait Ground {
    /// The height of a cell above the base; NaN if it is not ground.
    fn centre_m(&self, node: Node) -> f64;

    /// The bilinear height above the base; NaN if no cell around the point is ground.
    #[inline]
    fn offset_at_m(&self, grid: &Grid, grid_point: GridPoint) -> f64 {
        self.blend(grid, grid_point, |node| [self.centre_m(node)])[0]
    }

    /// The rise per metre east and north at a ground cell.
    #[inline(always)]
    fn gradient(&self, grid: &Grid, node: Node) -> [f64; 2] {
        let here = self.centre_m(node);
        let along = |ahead: i32, size_m: f64| {
            let (behind, ahead) = (self.centre_m(node.offset(-ahead)), self.centre_m(node.offset(ahead)));
            match (behind.is_nan(), ahead.is_nan()) {
                (false, false) => (ahead - behind) / (2.0 * size_m),
                (true, false) => (ahead - here) / size_m,
                (false, true) => (here - behind) / size_m,
                (true, true) => 0.0,
            }
        };
        let [east_m, north_m] = grid.size_of_m(node);
        [along(grid.offset(1, 0), east_m), along(grid.offset(0, -1), north_m)]
    }

    #[inline]
    fn gradient_at(&self, grid: &Grid, grid_point: GridPoint) -> [f64; 2] {
        self.blend(grid, grid_point, |node| self.gradient(grid, node))
    }

    /// Interpolates between centres, leaving out cells that are not ground.
    #[inline(always)]
    fn blend<const N: usize>(
        &self,
        grid: &Grid,
        grid_point: GridPoint,
        value: impl Fn(Node) -> [f64; N],
    ) -> [f64; N] {
        let corners = grid.corners(grid_point);
        if corners[1].1 + corners[2].1 + corners[3].1 == 0.0 && !self.centre_m(corners[0].0).is_nan() {
            return value(corners[0].0);
        }
        // Summing differences from one corner keeps level ground exactly level.
        let (mut anchor, mut sum, mut total) = ([0.0; N], [0.0; N], 0.0);
        for (node, weight) in corners {
            if weight > 0.0 && !self.centre_m(node).is_nan() {
                let value = value(node);
                anchor = if total > 0.0 { anchor } else { value };
                for axis in 0..N {
                    sum[axis] += weight * (value[axis] - anchor[axis]);
                }
                total += weight;
            }
        }
        std::array::from_fn(|axis| anchor[axis] + sum[axis] / total)
    }
}

impl Ground for Heights {
    #[inline]
    fn centre_m(&self, node: Node) -> f64 {
        self.offset_m(node)
    }
}
