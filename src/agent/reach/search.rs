//! The stages of a reach. Each only raises values to those of real routes, so any may be cut short.
//!
//! Chargers alone take one flood each way. With pickups, [`Sites`] lists the chains of stops, and a cell
//! is then reached by a leg from the end of one. With a return it lies between an outward chain and a
//! homeward one that share no pickup.

use std::time::Instant;

use super::sites::{Chains, Sites};
use crate::base::Budget;
use crate::base::parallel::{for_each_chunk, join};
use crate::base::units::SLACK_WH;
use crate::model::Direction;
use crate::search::stamina::flood::{Pose, StaminaFlood, UNREACHED};
use crate::search::stamina::pareto_flood::ParetoFlood;
use crate::search::stamina::spread::Spread;
use crate::terrain::Node;
use crate::{Cause, Finish, Limits};

/// The exact search for pickups may take this share of the time. The rest is kept for a guess.
const EXACT_SHARE: f64 = 0.8;

/// The cells that one thread takes at a time in a pass over the map.
const AT_ONCE: usize = 1 << 16;

pub(super) struct ReachSearch<'a> {
    out: &'a StaminaFlood<'a>,
    back: &'a StaminaFlood<'a>,
    /// By pose.
    stamina_wh: Vec<f64>,
    /// By cell.
    spare_wh: Vec<f64>,
    /// By pose: minus the least stamina that gets home. Like `spare_wh`, it is empty with no return.
    homeward_wh: Vec<f64>,
}

/// The trips with one last stop on the way out and one first stop on the way home: see [`Sites::joins`].
struct TurnBack {
    sites: [usize; 2],
    joins: Vec<[f64; 2]>,
}

impl<'a> ReachSearch<'a> {
    pub fn new([out, back]: &'a [StaminaFlood<'a>; 2], finish: Finish) -> crate::Result<Self> {
        let (grid, returns) = (&out.mesh.terrain().grid, finish == Finish::AtStart);
        // Both planes must fit, though they are filled at once.
        grid.check_room(
            (size_of::<f64>() * out.plane_len() / grid.plane_len()) as u64 * (1 + u64::from(returns)),
        )?;
        let (stamina_wh, homeward_wh) = join(|| out.plane(), || returns.then(|| back.plane()).transpose());
        Ok(Self {
            out,
            back,
            stamina_wh: stamina_wh?,
            spare_wh: if returns { grid.plane(UNREACHED)? } else { Vec::new() },
            homeward_wh: homeward_wh?.unwrap_or_default(),
        })
    }

    /// Fills the planes. After an error they hold what is sure.
    pub fn run(&mut self, limits: &Limits) -> Result<(), Cause> {
        let ended = self.stages(limits);
        self.keep_arrivals();
        ended
    }

    /// For each cell, the most stamina on arrival and the most to spare.
    pub fn into_planes(self) -> [Vec<f64>; 2] {
        let Self { out, stamina_wh, spare_wh, homeward_wh, .. } = self;
        if !out.has_headings() {
            return [stamina_wh, spare_wh];
        }
        drop(homeward_wh);
        let mut most_wh = vec![UNREACHED; out.mesh.terrain().grid.plane_len()];
        raise_cells(out, &mut most_wh, |pose| stamina_wh[pose]);
        [most_wh, spare_wh]
    }

    fn stages(&mut self, limits: &Limits) -> Result<(), Cause> {
        let (began, mut budget) = (Instant::now(), Budget::new(limits));
        let mut stamina_wh = std::mem::take(&mut self.stamina_wh);
        let ended = self.share_pickups(&mut stamina_wh, |_| None, &mut budget);
        self.stamina_wh = stamina_wh;
        ended?;
        let terrain = self.out.mesh.terrain();
        let pickup_in_reach = terrain.resources().iter().any(|site| {
            site.kind.effect().is_single_use()
                && self.out.poses(terrain.grid.node(site.cell)).any(|pose| self.stamina_wh[pose] > UNREACHED)
        });
        if !pickup_in_reach || self.out.mesh.robot().is_unlimited() {
            return Ok(());
        }
        let time = limits.time.saturating_sub(began.elapsed()).mul_f64(EXACT_SHARE);
        let ended = self.chain_pickups(&mut Budget::new(&limits.clone().time(time)));
        if ended.is_err() {
            // The answer is unproved whether or not this ends in time.
            let _ = self.guess(&mut budget);
        }
        ended
    }

    fn returns(&self) -> bool {
        !self.spare_wh.is_empty()
    }

    /// Floods out into `stamina_wh`, and home, with every charger. `way` gives each pickup to one of the
    /// two floods or to neither, so that they add up to real trips.
    fn share_pickups(
        &mut self,
        stamina_wh: &mut [f64],
        way: impl Fn(usize) -> Option<Way>,
        budget: &mut Budget,
    ) -> Result<(), Cause> {
        let resources = self.out.mesh.terrain().resources();
        let usable =
            |index: usize, by: Way| !resources[index].kind.effect().is_single_use() || way(index) == Some(by);
        let ways =
            [(self.out, &mut *stamina_wh, Way::Out), (self.back, &mut self.homeward_wh[..], Way::Home)];
        let floods = ways.into_iter().filter(|(_, plane, _)| !plane.is_empty()).map(|(flow, plane, by)| {
            let roots = flow.roots().into_iter().map(|pose| (pose, flow.battery.start_wh));
            Spread::new(flow, plane, roots, |index| usable(index, by))
        });
        let ended = Spread::finish(&mut floods.collect::<Vec<_>>(), budget);
        raise_cells(self.out, &mut self.spare_wh, |pose| stamina_wh[pose] + self.homeward_wh[pose]);
        ended
    }

    /// Takes each pickup at the first chance: all on the way out, then by turns, then all on the way home.
    fn guess(&mut self, budget: &mut Budget) -> Result<(), Cause> {
        let shares = [[Way::Out; 2], [Way::Out, Way::Home], [Way::Home, Way::Out], [Way::Home; 2]];
        for share in &shares[..if self.returns() { shares.len() } else { 1 }] {
            budget.look()?;
            let mut stamina_wh = self.out.plane().or(Err(Cause::MemoryLimit))?;
            self.homeward_wh.fill(UNREACHED);
            let ended = self.share_pickups(&mut stamina_wh, |index| Some(share[index % 2]), budget);
            for (best_wh, stamina_wh) in self.stamina_wh.iter_mut().zip(stamina_wh) {
                *best_wh = best_wh.max(stamina_wh);
            }
            ended?;
        }
        Ok(())
    }

    fn chain_pickups(&mut self, budget: &mut Budget) -> Result<(), Cause> {
        let mut sites = Sites::new(self.out);
        let best = |sites: &Sites, chains: &Chains| -> Vec<_> {
            let ends = sites.poses.iter().zip(chains);
            ends.filter_map(|(&pose, chains)| Some((pose, chains.first()?.stamina_wh))).collect()
        };
        let outward = sites.outward(budget)?;
        Spread::finish(
            &mut [Spread::new(self.out, &mut self.stamina_wh, best(&sites, &outward), |_| false)],
            budget,
        )?;
        if !self.returns() {
            return Ok(());
        }
        let homeward = sites.homeward(self.back, budget)?;
        Spread::finish(
            &mut [Spread::new(self.back, &mut self.homeward_wh, best(&sites, &homeward), |_| false)],
            budget,
        )?;
        let reached = |chains: &Chains| -> Vec<_> {
            (0..chains.len()).filter(|&site| !chains[site].is_empty()).collect()
        };
        let (mut turns, lasts) = (Vec::new(), reached(&outward));
        for first in reached(&homeward) {
            for &last in &lasts {
                let joins = sites.joins([last, first], [&outward, &homeward], budget)?;
                if !joins.is_empty() {
                    sites.bytes += size_of::<TurnBack>() + size_of_val(&*joins);
                    turns.push(TurnBack { sites: [last, first], joins });
                }
            }
        }
        self.turn_everywhere(&sites, &turns, budget)
    }

    /// Finds the spare stamina at every cell. `turns` are in order of their homeward site. It holds the
    /// floods to as many of those as fit in half of the memory, and floods from each outward site in turn.
    fn turn_everywhere(
        &mut self,
        sites: &Sites,
        turns: &[TurnBack],
        budget: &mut Budget,
    ) -> Result<(), Cause> {
        let mut by_first = turns.chunk_by(|a, b| a.sites[1] == b.sites[1]).peekable();
        while by_first.peek().is_some() {
            let (mut homes, mut held) = (Vec::new(), sites.bytes);
            while let Some(turns) =
                by_first.next_if(|_| homes.is_empty() || held < budget.limits.memory_bytes / 2)
            {
                let pareto_fronts = self.flood_for(sites, Way::Home, turns.iter(), held, budget)?;
                held += pareto_fronts.bytes();
                homes.push((turns, pareto_fronts));
            }
            for last in 0..sites.poses.len() {
                let ways: Vec<_> = homes
                    .iter()
                    .filter_map(|(turns, back)| {
                        Some((turns.iter().find(|turn| turn.sites[0] == last)?, back))
                    })
                    .collect();
                if !ways.is_empty() {
                    let out = self.flood_for(sites, Way::Out, ways.iter().map(|way| way.0), held, budget)?;
                    for (turn, back) in ways {
                        self.meet([&out, back], &turn.joins, budget)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Floods from the site that these turns share, as far as the best of the other way allows.
    fn flood_for<'t>(
        &self,
        sites: &Sites,
        way: Way,
        turns: impl Iterator<Item = &'t TurnBack>,
        held: usize,
        budget: &mut Budget,
    ) -> Result<ParetoFlood, Cause> {
        let (flow, other_wh, side) = match way {
            Way::Out => (self.out, &self.homeward_wh, 0),
            Way::Home => (self.back, &self.stamina_wh, 1),
        };
        let mut turns = turns.peekable();
        let source = sites.poses[turns.peek().expect("a site has a turn").sites[side]];
        let range_wh =
            turns.flat_map(|turn| &turn.joins).fold([f64::INFINITY, UNREACHED], |[low, high], join| {
                [low.min(join[side]), high.max(join[side])]
            });
        let useful = |pose: Pose, most_wh: f64| most_wh + other_wh[pose] >= -SLACK_WH;
        ParetoFlood::flood(flow, source, range_wh, useful, held, budget).map(ParetoFlood::sorted)
    }

    /// Raises the spare stamina wherever an outward leg meets a homeward one.
    fn meet(
        &mut self,
        [out, back]: [&ParetoFlood; 2],
        joins: &[[f64; 2]],
        budget: &mut Budget,
    ) -> Result<(), Cause> {
        let best_wh = joins.iter().map(|[out_wh, back_wh]| out_wh + back_wh).fold(UNREACHED, f64::max);
        for &pose in std::cmp::min_by_key(out.poses(), back.poses(), |poses| poses.len()) {
            let spare_wh = &mut self.spare_wh[self.out.node(pose).index()];
            for there in out.at(pose) {
                budget.spend(1)?;
                for home in back.at(pose) {
                    let bound_wh =
                        (best_wh - there.energy_wh - home.energy_wh).min(there.most_wh + home.most_wh);
                    if bound_wh > *spare_wh && bound_wh >= -SLACK_WH {
                        let spares = joins
                            .iter()
                            .filter_map(|join| Some(there.after(join[0])? + home.after(join[1])?));
                        *spare_wh = spares.fold(*spare_wh, f64::max);
                    }
                }
            }
        }
        Ok(())
    }

    /// The floods leave each resource's cell with the stamina after its stop. Puts back that on arrival.
    fn keep_arrivals(&mut self) {
        let (out, terrain) = (self.out, self.out.mesh.terrain());
        let mut arrivals = Vec::new();
        for node in terrain.resources().iter().map(|site| terrain.grid.node(site.cell)) {
            let first = out
                .poses(node)
                .map(|pose| (pose, if pose == out.first() { out.battery.start_wh } else { UNREACHED }));
            let mut poses: Vec<_> = first.filter(|&(pose, _)| self.stamina_wh[pose] > UNREACHED).collect();
            let before = Direction::each(out.mesh.entries(node))
                .flat_map(|way| out.poses(out.mesh.neighbour(node, way)));
            for from in before {
                out.each_hop(from, |hop, next, _| {
                    if let Some((_, best_wh)) = poses.iter_mut().find(|(pose, _)| *pose == next) {
                        *best_wh = best_wh.max(
                            out.after(self.stamina_wh[from], out.energy_profile(hop)).unwrap_or(UNREACHED),
                        );
                    }
                });
            }
            arrivals.extend(poses);
        }
        for (pose, stamina_wh) in arrivals {
            self.stamina_wh[pose] = stamina_wh;
        }
    }
}

/// Raises each cell of a plane, if there is one, to the greatest value of its poses. It passes over the NaN that an
/// unlimited robot has to spare where it has no way home.
fn raise_cells(flow: &StaminaFlood, plane: &mut [f64], value: impl Fn(Pose) -> f64 + Sync) {
    let greater = |most: f64, pose| Some(value(pose)).filter(|&own| own > most).unwrap_or(most);
    // The first pose may lie in the padding of the first cell.
    let Some(cells) = plane.get_mut(1..) else { return };
    for_each_chunk(cells, AT_ONCE, |(): &mut (), chunk, cells| {
        for (node, most) in (1 + (chunk * AT_ONCE) as u32..).zip(cells) {
            let [first, end] = [node, node + 1].map(|node| flow.pose(Node(node), Direction(0)));
            *most = (first..end).fold(*most, greater);
        }
    });
    let start = flow.node(flow.first()).index();
    plane[start] = greater(plane[start], flow.first());
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Out,
    Home,
}
