//! The picture of one trip on a network.

use super::board::{Board, Phase};
use super::canvas::Canvas;
use super::page::{INNER_WIDTH, Page};
use crate::agent::compare::{Map, Scene, Trace};
use crate::base::units::figure;
use crate::{Network, NetworkReport, Result};

const TALLEST: f64 = 900.0;

pub(super) fn draw(network: &Network, report: &NetworkReport, title: Option<&str>) -> Result<Canvas> {
    let node = |role, name| network.node(role, name).map(|node| node.index() as u32);
    let (start, goal) = (node("the start", &report.start)?, node("the goal", &report.goal)?);
    let scene = Scene { map: Map::Network(network.clone()), start, waypoints: Vec::new(), goals: vec![goal] };
    let trace = Trace::on_network(network, report)?;
    let board = Board::new(&scene, &[&trace], |aspect| [INNER_WIDTH, (INNER_WIDTH / aspect).min(TALLEST)])?;

    let mut page = Page::new(title, &format!("Route from {} to {}", report.start, report.goal));
    page.outcome(report.outcome, &report.reason);
    let mut figures = Vec::new();
    if let Some(cost) = report.cost {
        figures.extend([("Cost", figure(cost)), ("Edges", report.nodes.len().saturating_sub(1).to_string())]);
    }
    let ways = if network.is_directed() { "directed" } else { "undirected" };
    figures.extend([
        ("Search", report.algorithm.to_string()),
        ("Expanded", report.expanded.to_string()),
        ("Graph", format!("{} nodes, {} {ways} edges", network.nodes().len(), network.edges().len())),
    ]);
    page.figures(&figures);
    let corner = page.room(board.size[1] + 24.0);
    board.draw(&mut page.canvas, corner, &trace, Phase::Routed);
    page.legend(board.legend(&[&trace]));
    Ok(page.finish())
}
