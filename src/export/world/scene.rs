//! What a world holds, whichever simulator it is for.

use super::frame::{self, Frame, Waypoint};
use super::solids;
use crate::{Report, Result, Terrain};

/// The world's own text, and then the ending and the contents of its heights' file.
pub(super) type Written = (String, (&'static str, Vec<u8>));

/// The most straight pieces in which a route is drawn.
const MOST_PIECES: usize = 500;

/// What both simulators are given.
pub(super) struct Scene {
    pub frame: Frame,
    /// Row by row from the north-west. A cell that is not ground has the height of the nearest that is.
    pub heights_m: Vec<f64>,
    pub range_m: [f64; 2],
    /// Each a centre and half of a size.
    pub solids: Vec<[[f64; 3]; 2]>,
    pub route: Vec<Waypoint>,
}

impl Scene {
    pub fn new(terrain: &Terrain, report: Option<&Report>) -> Result<Self> {
        terrain.grid.check_room(3 * size_of::<f64>() as u64)?;
        let (frame, heights_m) = (Frame::new(terrain), solids::with_no_holes(terrain));
        let range_m = [f64::min, f64::max].map(|pick| heights_m.iter().copied().fold(f64::NAN, pick));
        let solids = solids::of(terrain, &frame, &heights_m)?;
        let route = report.map_or_else(Vec::new, |report| frame.route(terrain, report));
        Ok(Self { frame, heights_m, range_m, solids, route })
    }

    /// The route as it is drawn: in straight pieces, a little above the ground.
    pub fn pieces(&self) -> impl Iterator<Item = [[f64; 3]; 2]> {
        let (step, lift_m) = (self.route.len().div_ceil(MOST_PIECES).max(1), 2.0 * self.line_m());
        let points = self
            .route
            .iter()
            .step_by(step)
            .chain(self.route.last())
            .map(move |it| [it.at[0], it.at[1], it.at[2] + lift_m]);
        let lies_apart = |[from, to]: &[[f64; 3]; 2]| (to[0] - from[0]).hypot(to[1] - from[1]) > 1e-4;
        points.clone().zip(points.skip(1)).map(<[_; 2]>::from).filter(lies_apart)
    }

    /// The radius of that line.
    pub fn line_m(&self) -> f64 {
        (0.05 * self.frame.cell_m[0]).max(0.03)
    }

    /// The first point of any route and the last, each with its name.
    pub fn ends(&self) -> impl Iterator<Item = (&'static str, &Waypoint)> {
        ["start", "end"].into_iter().zip(self.route.first().into_iter().chain(self.route.last()))
    }
}

/// With spaces between them.
pub(super) fn words(numbers: impl IntoIterator<Item = f64>) -> String {
    numbers.into_iter().map(|number| frame::short(number).to_string()).collect::<Vec<_>>().join(" ")
}

/// A file's name, as the text of an element or in double quotes.
pub(super) fn escaped(name: &str) -> String {
    name.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
