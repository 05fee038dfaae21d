//! The cells that a shape takes, so that no route can cross it.
//!
//! A point is so many columns and rows from the grid's top left corner. A shape takes each cell that it
//! enters. Where it only runs along a line between two, it takes one of them unless it has the other: no
//! step may touch a cell that is not passable, so that bars the way too.

use fixedbitset::FixedBitSet;

/// A point this near a line between cells, in cells, is on it.
const HAIR: f64 = 1e-6;

pub(crate) type Point = [f64; 2];

/// The cells that shapes have taken, row by row.
pub(crate) struct CellMask {
    size: [u32; 2],
    pub cells: FixedBitSet,
}

impl CellMask {
    pub fn new(cols: u32, rows: u32) -> Self {
        Self { size: [cols, rows], cells: FixedBitSet::with_capacity(cols as usize * rows as usize) }
    }

    /// The outer ring, then the holes; each ends where it starts. Returns whether any of it is on the grid.
    pub fn polygon(&mut self, rings: &[Vec<Point>]) -> bool {
        let rings: Vec<_> = rings.iter().map(|ring| self.nearby(ring)).collect();
        self.fill(&rings) | self.trace(&rings)
    }

    /// Adds a line, or a single point. Returns whether any of it is on the grid.
    pub fn line(&mut self, points: &[Point]) -> bool {
        let mut line = self.nearby(points);
        line.extend(line.last().copied());
        self.trace(&[line])
    }

    fn nearby(&self, points: &[Point]) -> Vec<Point> {
        confined(points, [[-1.0; 2], self.size.map(|side| f64::from(side) + 1.0)])
    }

    /// Takes the cells whose centres are inside. A ring that loops over itself covers all that it winds round.
    fn fill(&mut self, rings: &[Vec<Point>]) -> bool {
        // `as` stops at zero.
        let first_past = |at: f64, axis: usize| ((at - 0.5).ceil() as u32).min(self.size[axis]);
        let mut crossings = Vec::new();
        for (index, ring) in rings.iter().enumerate() {
            for (from, to) in ring.iter().zip(ring.iter().skip(1)) {
                for row in first_past(from[1].min(to[1]), 1)..first_past(from[1].max(to[1]), 1) {
                    let [x, _] = between(*from, *to, (f64::from(row) + 0.5 - from[1]) / (to[1] - from[1]));
                    crossings.push((row, first_past(x, 0), index > 0, if to[1] > from[1] { 1 } else { -1 }));
                }
            }
        }
        crossings.sort_unstable();
        let (mut winding, mut is_in_hole, mut has_any) = (0, false, false);
        for (&(row, start, is_hole, turn), &(_, end, ..)) in crossings.iter().zip(crossings.iter().skip(1)) {
            is_in_hole ^= is_hole;
            winding += if is_hole { 0 } else { turn };
            if winding != 0 && !is_in_hole && start < end {
                let first = row as usize * self.size[0] as usize;
                self.cells.insert_range(first + start as usize..first + end as usize);
                has_any = true;
            }
        }
        has_any
    }

    /// Cuts the lines into pieces that each lie in one cell, and takes that cell.
    fn trace(&mut self, lines: &[Vec<Point>]) -> bool {
        let (mut shares, mut on_lines, mut has_any) = (Vec::new(), Vec::new(), false);
        for (&from, &to) in lines.iter().flat_map(|line| line.iter().zip(line.iter().skip(1))) {
            shares.clear();
            shares.extend([0.0, 1.0]);
            for axis in 0..2 {
                let (low, high) = (from[axis].min(to[axis]), from[axis].max(to[axis]));
                let crossed = low.floor() as i32 + 1..high.ceil() as i32;
                shares.extend(crossed.map(|line| (f64::from(line) - from[axis]) / (to[axis] - from[axis])));
            }
            shares.sort_by(f64::total_cmp);
            for pair in shares.windows(2) {
                let middle = between(from, to, pair[0].midpoint(pair[1]));
                let touched = [[HAIR, HAIR], [-HAIR, HAIR], [HAIR, -HAIR], [-HAIR, -HAIR]]
                    .map(|[east, south]| self.index([middle[0] + east, middle[1] + south]));
                match touched {
                    [Some(cell), .., Some(other)] if cell == other => self.cells.insert(cell),
                    // No route leaves the grid, so none crosses its edge.
                    [Some(a), Some(b), Some(c), Some(d)] => on_lines.push([a, b, c, d]),
                    _ => continue,
                }
                has_any = true;
            }
        }
        for touched in on_lines {
            if !touched.iter().any(|&cell| self.cells[cell]) {
                self.cells.insert(touched[0]);
            }
        }
        has_any
    }

    fn index(&self, [x, y]: Point) -> Option<usize> {
        let [cols, rows] = self.size;
        let is_inside = (0.0..f64::from(cols)).contains(&x) && (0.0..f64::from(rows)).contains(&y);
        is_inside.then(|| y as usize * cols as usize + x as usize)
    }
}

/// A line with each part that leaves a box pressed onto the box's edge. Inside the box, nothing changes.
pub(crate) fn confined(points: &[Point], [low, high]: [Point; 2]) -> Vec<Point> {
    let pressed = |point: Point| [0, 1].map(|axis| point[axis].clamp(low[axis], high[axis]));
    let mut line: Vec<Point> = points.first().copied().map(pressed).into_iter().collect();
    for (&from, &to) in points.iter().zip(points.iter().skip(1)) {
        let edges = [(0, low[0]), (0, high[0]), (1, low[1]), (1, high[1])];
        let mut crossings = edges.map(|(axis, at)| ((at - from[axis]) / (to[axis] - from[axis]), axis, at));
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (share, axis, at) in crossings.into_iter().filter(|(share, ..)| 0.0 < *share && *share < 1.0) {
            let mut point = between(from, to, share);
            point[axis] = at;
            line.push(pressed(point));
        }
        line.push(pressed(to));
    }
    line
}

/// The point `share` of the way.
pub(crate) fn between(from: Point, to: Point, share: f64) -> Point {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::worlds::for_each_seed;

    fn ring([west, north, east, south]: [f64; 4]) -> Vec<Point> {
        vec![[west, north], [east, north], [east, south], [west, south], [west, north]]
    }

    fn drawn(rings: &[Vec<Point>]) -> String {
        let mut mask = CellMask::new(5, 3);
        mask.polygon(rings);
        let row = |row: usize| (0..5).map(|col| if mask.cells[5 * row + col] { '#' } else { '.' }).collect();
        [0, 1, 2].map::<_, String>(row).join(" ")
    }

    #[test]
    fn a_shape_takes_the_cells_that_it_enters_and_no_more() {
        assert_eq!(drawn(&[ring([1.0, 1.0, 3.0, 2.0])]), "..... .##.. .....");
        assert_eq!(drawn(&[ring([0.99, 1.0, 3.0, 2.01])]), "..... ###.. ###..");
        assert_eq!(drawn(&[ring([-1e9, -1e9, 1e9, 1e9]), ring([1.0, 0.5, 4.0, 2.0])]), "##### #...# #####");
        assert_eq!(drawn(&[ring([5.0, 0.0, 9.0, 3.0])]), "..... ..... .....");
    }

    #[test]
    fn a_shape_of_no_width_still_bars_the_way() {
        assert_eq!(drawn(&[ring([2.0, -1.0, 2.0, 4.0])]), "..#.. ..#.. ..#..");
        assert_eq!(drawn(&[ring([1.2, 0.0, 1.2 + 1e-12, 3.0])]), ".#... .#... .#...");
        let mut mask = CellMask::new(5, 3);
        assert!(mask.line(&[[3.5, 1.5]]) && !mask.line(&[[-3.0, 1.0], [2.0, -9.0]]));
        assert_eq!(mask.cells.ones().collect::<Vec<_>>(), [8]);
    }

    /// Two convex shapes overlap unless a line along a side of one of them parts them.
    #[test]
    fn a_triangle_takes_just_the_cells_that_it_overlaps() {
        for_each_seed(300, |dice| {
            let [a, b, c] = [(); 3].map(|()| [dice.between(-6.0, 15.0), dice.between(-6.0, 12.0)]);
            let mut mask = CellMask::new(9, 6);
            assert_eq!(mask.polygon(&[vec![a, b, c, a]]), !mask.cells.is_clear());
            let normals = [(a, b), (b, c), (c, a)].map(|(from, to)| [from[1] - to[1], to[0] - from[0]]);
            for index in 0..54_u32 {
                let (col, row) = (f64::from(index % 9), f64::from(index / 9));
                let is_parted = normals.iter().chain(&[[1.0, 0.0], [0.0, 1.0]]).any(|normal| {
                    let [cell, triangle] =
                        [ring([col, row, col + 1.0, row + 1.0]), vec![a, b, c]].map(|points| {
                            let along = points.iter().map(|at| at[0] * normal[0] + at[1] * normal[1]);
                            [along.clone().fold(f64::NAN, f64::min), along.fold(f64::NAN, f64::max)]
                        });
                    cell[1] <= triangle[0] || triangle[1] <= cell[0]
                });
                assert_eq!(mask.cells[index as usize], !is_parted, "{col},{row}");
            }
        });
    }
}
