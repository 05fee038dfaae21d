//! Ticks of a map's own coordinates along the edges of a figure.

use super::geometry::{range_of, share_of};
use crate::base::units::Unit;
use crate::terrain::axes::Axes;

/// Round values of the coordinate that changes most along one edge.
pub(super) struct Ruler<'a> {
    pub title: &'a str,
    /// Each with its share of the way along the edge.
    pub ticks: Vec<(f64, String)>,
}

impl<'a> Ruler<'a> {
    /// For the bottom edge from the left and the left one from the top, of the columns and rows between some lines.
    pub fn around(
        axes: &'a Axes,
        [[west, east], [north, south]]: [[f64; 2]; 2],
        lengths: [f64; 2],
        letter: f64,
    ) -> [Self; 2] {
        [([[west, south], [east, south]], lengths[0]), ([[west, north], [west, south]], lengths[1])]
            .map(|(ends, length)| Self::along(axes, ends, length / letter))
    }

    /// The edge is so many `letters` long.
    fn along(axes: &'a Axes, ends: [[f64; 2]; 2], letters: f64) -> Self {
        let [from, to] = ends.map(|end| axes.placement.xy(end));
        let index = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
        let range = range_of([from[index], to[index]]);
        let ticks = |most: usize| Unit { name: "", size: 1.0 }.ticks(range, most.clamp(1, 10));
        let widest = ticks(10).iter().map(|(_, text)| text.chars().count()).max().unwrap_or(1);
        let placed = ticks((letters / (widest + 4) as f64) as usize).into_iter().map(|(value, text)| {
            let share = share_of(range, value);
            (if to[index] < from[index] { 1.0 - share } else { share }, text)
        });
        Self { title: &axes.titles[index], ticks: placed.collect() }
    }
}
