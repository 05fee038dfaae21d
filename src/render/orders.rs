//! The picture of the routes of a city's orders.

use super::canvas::{Canvas, Paint};
use super::colour::{CHARGER, Colour, INFORMED, INK, PAPER, PICKUP, ROUTE, STEEP, SUCCESS};
use super::frame::Window;
use super::legend::Entry;
use super::marks::Marks;
use super::page::Page;
use super::relief;
use super::symbol::Symbol;
use crate::Outcome;
use crate::base::units::weighted;
use crate::courier::{OrderRoute, Routes};

/// Up to so many routes, each has a colour of its own and named ends.
const COLOURS: [Colour; 6] = [ROUTE, INFORMED, SUCCESS, STEEP, PICKUP, CHARGER];
const MOST_DRAWN: usize = 2000;

pub(super) fn draw(routes: &Routes, title: Option<&str>) -> Canvas {
    let (mesh, mut page) = (&routes.mesh, Page::new(title, "Routes of orders"));
    let grid = &mesh.terrain().grid;
    let found: Vec<_> = routes.routes.iter().filter(|route| route.outcome == Outcome::Reached).collect();
    page.figures(&[
        ("Routes", format!("{} of {} orders", found.len(), routes.orders)),
        ("Steps", found.iter().map(|route| route.steps).sum::<usize>().to_string()),
        ("Cost", weighted(found.iter().fold(0.0, |sum, route| sum + route.cost))),
    ]);
    page.map(grid, Window::whole(grid), |canvas, frame| {
        let ground = relief::draw(canvas, mesh, frame, None);
        let line = |route: &OrderRoute| route.corners.iter().map(|&it| frame.place(it)).collect::<Vec<_>>();
        let (mut marks, mut entries) = (Marks::new(mesh.terrain(), frame), Vec::new());
        if let Some(way) = &routes.approach {
            canvas.line(&line(way), Paint::stroke(INK, 3.0).dashed(8.0, 7.0));
            marks.add(way.from, Symbol::Robot, "Robot");
        }
        if found.len() <= COLOURS.len() {
            for (index, (route, colour)) in found.iter().zip(COLOURS).enumerate() {
                // Later lines are thinner, so that one shows from under another.
                canvas.line(&line(route), Paint::stroke(colour, 1.5 + 2.0 * (found.len() - index) as f64));
                marks.keep_off(&line(route));
                marks.add(route.from, Symbol::Start, format!("Take {}", route.order));
                marks.add(route.to, Symbol::Goal, format!("Put down {}", route.order));
                let text = format!("Order {}: cost {}", route.order, weighted(route.cost));
                entries.push(Entry::line(colour, 4.0, &text));
            }
        } else {
            let drawn = &found[..found.len().min(MOST_DRAWN)];
            let opacity = (3.0 / (drawn.len() as f64).sqrt()).min(0.7);
            for route in drawn {
                canvas.line(&line(route), Paint::stroke(ROUTE, 2.5).faded(opacity));
            }
            for route in drawn {
                let radius = if drawn.len() > 100 { 2.0 } else { 4.5 };
                canvas.circle(frame.place(route.from), radius, Paint::fill(PAPER).outlined(INK, 1.0));
                canvas.circle(frame.place(route.to), radius, Paint::fill(INK));
            }
            entries.push(Entry::line(ROUTE, 2.5, "Routes, darker where they overlap"));
            entries.push(Entry::note("Each runs from a white dot to a black one."));
            if drawn.len() < found.len() {
                entries.push(Entry::note(format!("Only the first {MOST_DRAWN} are drawn.")));
            }
        }
        [entries, marks.draw(canvas).0, ground].concat()
    });
    page.finish()
}
