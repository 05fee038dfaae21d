//! Outlines for marks, so that nothing in a report is told apart by colour alone.

use std::f64::consts::{PI, TAU};

use crate::render::geometry::Xy;

/// How many shapes there are. The style sheet has as many colours for curves.
pub(super) const SHAPES: usize = 6;

/// SVG path data for a shape with the area of a circle of this radius.
pub(super) fn outline(shape: usize, at: Xy, radius: f64) -> String {
    // The corners of a regular polygon, and the turn from north to the first of them.
    let (corners, turn) = match shape % SHAPES {
        0 => {
            let (left, across) = (at.x - radius, 2.0 * radius);
            // Arcs of too small a radius grow to fit their ends.
            return format!("M{left:.1} {:.1}a1 1 0 0 0 {across:.1} 0a1 1 0 0 0 -{across:.1} 0z", at.y);
        }
        1 => (4, 0.125),
        2 => (3, 0.0),
        3 => (3, 0.5),
        4 => (4, 0.0),
        _ => (5, 0.0),
    };
    let count = f64::from(corners);
    let reach = radius * (2.0 * PI / (count * (TAU / count).sin())).sqrt();
    let corners = (0..corners).map(|corner| {
        let (sin, cos) = (TAU * (turn + f64::from(corner) / count)).sin_cos();
        format!("{:.1} {:.1}", at.x + reach * sin, at.y - reach * cos)
    });
    format!("M{}z", corners.collect::<Vec<_>>().join(" "))
}

/// SVG path data for a shape in a legend, about the origin.
pub(super) fn key(shape: usize) -> String {
    outline(shape, Xy { x: 0.0, y: 0.0 }, 4.5)
}
