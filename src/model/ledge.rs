//! Finds ledges in the heights along one direction. `docs/model.md` defines them.

use std::ops::RangeInclusive;

/// The heights along rows, columns or diagonals.
pub(super) struct Line<'a> {
    pub offsets_m: &'a [f32],
    pub step: usize,
    /// The rise between neighbours above which they are part of a face, and of a cliff.
    pub face_m: f32,
    pub cliff_m: f32,
    /// How many rises the face of a ledge may have.
    pub runs: RangeInclusive<isize>,
    pub limit_m: f32,
}

/// A `Line` seen from one node, with the sign that counts as up.
#[derive(Clone, Copy)]
struct View<'a> {
    line: &'a Line<'a>,
    first: usize,
    sign: f32,
}

impl Line<'_> {
    /// How many rises from a ground cell on belong to a ledge.
    pub fn ledge_from(&self, first: usize) -> Option<isize> {
        let rise_m = self.offsets_m[first + self.step] - self.offsets_m[first];
        if rise_m.is_nan() {
            return None;
        }
        let limit_m = self.limit_m + 4.0 * f32::EPSILON * self.offsets_m[first].abs();
        let view = View { line: self, first, sign: rise_m.signum() };
        let face = view.face().filter(|&run| view.height_m(run) > limit_m);
        let is_kerb = |sign| self.runs.contains(&1) && View { sign, ..view }.height_m(1) > limit_m;
        let is_lip = |way| view.lip_m(way) > limit_m;
        face.or_else(|| (is_kerb(1.0) || is_kerb(-1.0) || is_lip(1) || is_lip(-1)).then_some(1))
    }
}

impl View<'_> {
    /// NaN unless both cells are ground. The padding has room for two rises past the last that is.
    fn rise_m(self, at: isize) -> f32 {
        let Line { offsets_m, step, .. } = *self.line;
        let from = self.first.wrapping_add_signed(at * step as isize);
        self.sign * (offsets_m[from + step] - offsets_m[from])
    }

    /// The rises of a whole face that starts here, if it has several and is no wider than the robot.
    fn face(self) -> Option<isize> {
        let is_steep = |at: isize| self.rise_m(at) > self.line.face_m;
        let run = (0..=*self.line.runs.end()).take_while(|&at| is_steep(at)).count() as isize;
        let is_whole = || [-1, run].into_iter().all(|at| self.rise_m(at) <= self.line.face_m);
        (run > 1 && self.line.runs.contains(&run) && is_whole()).then_some(run)
    }

    /// How far so many rises go beyond the slope before or after them, whichever is the steeper.
    fn height_m(self, run: isize) -> f32 {
        let (near_m, far_m) = ([-1, run].map(|at| self.rise_m(at)), [-2, run + 1].map(|at| self.rise_m(at)));
        let mut slope_m = near_m[0].max(near_m[1]);
        if slope_m < 0.0 {
            // The next rises must agree, or a row of posts would count double.
            slope_m = slope_m.max(far_m[0]).max(far_m[1]).min(0.0);
        } else if self.rise_m(0) > self.line.face_m && slope_m <= self.line.face_m {
            // A sensor blurs an edge, and leaves shoulders that are no slope.
            let beyond_m =
                |side: usize| if near_m[side].is_nan() { 0.0 } else { near_m[side].min(far_m[side]) };
            slope_m = beyond_m(0).max(beyond_m(1)).max(0.0);
        }
        (0..run).map(|at| self.rise_m(at)).sum::<f32>() - slope_m * run as f32
    }

    /// If a cliff starts here and goes on this way: how far it goes, within the robot's width, beyond the slope
    /// that leads up to it.
    fn lip_m(self, way: isize) -> f32 {
        let is_sheer = |at: &isize| self.rise_m(at * way) > self.line.cliff_m;
        let before_m = self.rise_m(-way);
        if before_m.is_nan() || is_sheer(&-1) || !is_sheer(&0) || !is_sheer(&1) {
            return 0.0;
        }
        (0..*self.line.runs.end())
            .take_while(is_sheer)
            .map(|at| self.rise_m(at * way) - before_m.max(0.0))
            .sum()
    }
}
