//! The turns of a navmesh: whether each is allowed, and what it takes.

use std::f64::consts::TAU;

use super::NavMesh;
use super::cones::turns_from;
use super::metric::fan;
use crate::model::{Direction, Effort, Heading};
use crate::terrain::Node;

impl NavMesh {
    /// Whether a route's turns can cost anything or break a limit. If not, searches need no headings.
    pub(crate) fn needs_headings(&self) -> bool {
        let mut grounds = self.rules().costs.by_surface.iter().filter(|ground| ground.passable);
        self.has_turn_limits()
            || self.robot().turn_pace_spr > 0.0
            || grounds.any(|ground| ground.turn_resistance_m > 0.0)
    }

    /// Whether any cell forbids a turn.
    #[inline]
    pub(crate) fn has_turn_limits(&self) -> bool {
        !self.0.barred[0].is_empty()
    }

    pub(crate) fn barred_planes(&self) -> &[Vec<u8>; 2] {
        &self.0.barred
    }

    /// The bits of a cell; 0 if it allows every turn.
    #[inline(always)]
    pub(crate) fn barred(&self, node: Node) -> u16 {
        u16::from_le_bytes(
            self.0.barred.each_ref().map(|plane| plane.get(node.index()).copied().unwrap_or(0)),
        )
    }

    /// A bit for each move by which a robot may come to a cell.
    #[inline]
    pub(crate) fn arrivals(&self, node: Node) -> u16 {
        Direction::opposites(self.entries(node))
    }

    /// The angle between two moves at a cell.
    #[inline]
    pub(crate) fn angle_rad(&self, node: Node, [from, to]: [Direction; 2]) -> f64 {
        let bearings = self.runs().bearings_rad(node);
        let apart = (bearings[from.index()] - bearings[to.index()]).abs();
        apart.min(TAU - apart)
    }

    /// No two moves are at a smaller angle anywhere. It is least where cells are most oblong.
    pub(crate) fn least_turn_rad(&self) -> f64 {
        let [least_m, most_m] = self.terrain().grid.size_bounds_m();
        let gaps = [least_m[1] / most_m[0], most_m[1] / least_m[0]].into_iter().flat_map(|aspect| {
            let bearing = move |[cols, rows]: [f64; 2]| (rows * aspect).atan2(cols);
            fan(self.moves()).windows(2).map(move |pair| bearing(pair[1]) - bearing(pair[0]))
        });
        gaps.fold(TAU, f64::min)
    }

    /// What a turn at a cell's centre takes, if it is allowed: a shortcut to [`Rules::turn`].
    #[inline]
    pub(crate) fn turn(&self, node: Node, from: Heading, to: Heading) -> Option<Effort> {
        let (Heading::Along(from), Heading::Along(to)) = (from, to) else {
            return self.turn_by_rules(node, [from, to]);
        };
        (turns_from(self.barred(node), self.moves(), from) & to.bit() != 0).then(|| {
            self.robot().turn_effort(self.gravity_mps2(), self.surface_model(node))
                * self.angle_rad(node, [from, to])
        })
    }

    fn turn_by_rules(&self, node: Node, headings: [Heading; 2]) -> Option<Effort> {
        if headings.contains(&Heading::Free) {
            return Some(Effort::default());
        }
        let (grid, [from, to]) = (&self.terrain().grid, headings);
        let at = grid.centre(node);
        let turn = self.rules().turn(at, [from.vector(grid, at.row)?, to.vector(grid, at.row)?]);
        turn.ok().map(|turn| turn.effort)
    }

    /// Each cell of a route with the robot's headings on arriving there and on leaving.
    pub(crate) fn turns_on<'a>(
        &'a self,
        nodes: &'a [Node],
        [first, last]: [Heading; 2],
    ) -> impl Iterator<Item = (Node, Heading, Heading)> + 'a {
        let moves = nodes.windows(2).map(|pair| Heading::Along(self.direction(pair[0], pair[1])));
        nodes.iter().zip(moves.chain([last])).scan(first, |arrival, (&node, leaving)| {
            Some((node, std::mem::replace(arrival, leaving), leaving))
        })
    }
}
