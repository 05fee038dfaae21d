//! Places few chargers, so that each demand has a sortie and every charger is in range of another on the way home.
//!
//! That is a connected set cover. Floods from and to each demand say which cells serve it, and floods from and to each
//! charger which cells it links. Chargers are added greedily, and then one at a time is taken away while the others
//! move to make up for it, led by weights on the demands that are left out (after Gao, Yao, Weise and Li, 2015). The
//! floods are lower bounds, so the caller must plan with the result.

mod bound;
mod moves;

use fixedbitset::FixedBitSet;

use super::Problem;
use super::least_costs::Flood;
use crate::Cause;
use crate::model::Effort;
use crate::navmesh::Loads;
use crate::terrain::Node;

/// About how many cells are tried for a charger, on a lattice.
const CANDIDATES: usize = 30_000;
/// The most cells of an area that become demands at once.
const MOST_ADDED: usize = 6;

/// The energy of getting from one cell to many, and of getting from each to it, with the hardest payload.
type Ways = [Vec<f32>; 2];

/// A charger, or home.
#[derive(Clone)]
struct Hub {
    point: usize,
    /// At every point.
    ways: std::sync::Arc<Ways>,
    /// Whether it was there before.
    is_fixed: bool,
}

/// A cell that a sortie must serve.
struct Demand {
    point: usize,
    work_wh: f32,
    /// At every candidate.
    ways: Ways,
    /// The cells of which one must have a resource for it to be served.
    near: FixedBitSet,
    weight: f32,
}

pub(crate) struct Cover<'p, 'a> {
    problem: &'p mut Problem<'a>,
    loads: Loads,
    /// The cells that matter, in order: the candidates, home, the chargers, and all that is to be served.
    points: Vec<Node>,
    candidates: Vec<usize>,
    /// The points of an area, any of which may become a demand. Each has a trip of its own.
    area: Vec<usize>,
    demands: Vec<Demand>,
    home: Hub,
    hubs: Vec<Hub>,
    /// What a full battery may spend, and what the first charge may.
    range_wh: f32,
    first_wh: f32,
}

impl<'p, 'a> Cover<'p, 'a> {
    /// For the `sites` of the job's mission, each with the energy of its work, or for an `area`.
    pub fn new(problem: &'p mut Problem<'a>, sites: &[(Node, f64)], area: &[Node]) -> Result<Self, Cause> {
        let (mesh, loads, home) = (problem.mesh, problem.loads(), problem.mission.home);
        let (terrain, grid) = (mesh.terrain(), &mesh.terrain().grid);
        let step = (grid.plane_len() / CANDIDATES).isqrt() as u32 + 1;
        let lattice = grid.grid_cells().filter(|cell| cell.col % step == 0 && cell.row % step == 0);
        let mut open: Vec<Node> =
            lattice.map(|cell| grid.node(cell)).chain(sites.iter().map(|it| it.0)).chain([home]).collect();
        // A robot must be able to turn round at a charger.
        open.retain(|&node| {
            mesh.rules().obstacle(node).is_none()
                && mesh.barred(node) == 0
                && terrain.resource_index(grid.cell(node)).is_none()
        });
        let chargers = terrain
            .resources()
            .iter()
            .filter(|it| !it.kind.effect().is_single_use() && mesh.is_passable(it.cell));
        let chargers: Vec<Node> = chargers.map(|it| grid.node(it.cell)).collect();
        let mut points: Vec<Node> = [&open, &chargers, area, &[home]].concat();
        points.extend(sites.iter().map(|site| site.0));
        points.sort_unstable();
        points.dedup();
        let point = |node: &Node| points.binary_search(node).expect("it is among them");
        let (mut candidates, area): (Vec<_>, _) =
            (open.iter().map(point).collect(), area.iter().map(point).collect());
        candidates.sort_unstable();
        candidates.dedup();
        let home = Hub { point: point(&home), ways: std::sync::Arc::default(), is_fixed: true };
        let mut cover = Self {
            problem,
            loads,
            points,
            candidates,
            area,
            demands: Vec::new(),
            home,
            hubs: Vec::new(),
            range_wh: 0.0,
            first_wh: 0.0,
        };
        cover.keep_in_hand(0.0);
        cover.home = cover.hub(cover.home.point, true)?;
        for node in chargers {
            let hub = cover.hub(cover.point(node), true)?;
            cover.hubs.push(hub);
        }
        let has_way = |&point: &usize| cover.home.ways.iter().all(|way| way[point].is_finite());
        cover.area.retain(has_way);
        cover.candidates.retain(has_way);
        sites.iter().try_for_each(|&(node, work_wh)| cover.add_demand(cover.point(node), work_wh as f32))?;
        Ok(cover)
    }

    /// Leaves this share of the battery for what the floods leave out.
    pub fn keep_in_hand(&mut self, share: f64) {
        let (battery, full_wh) = (self.problem.battery, self.problem.allowance_wh());
        let first_wh = full_wh - (battery.capacity_wh - battery.start_wh);
        [self.range_wh, self.first_wh] = [full_wh, first_wh].map(|wh| (wh * (1.0 - share)) as f32);
    }

    /// The chargers that it has placed.
    pub fn placed(&self) -> Vec<Node> {
        self.hubs.iter().filter(|hub| !hub.is_fixed).map(|hub| self.points[hub.point]).collect()
    }

    /// Has cells that it took to be served, and were not, ask for a nearer charger.
    pub fn distrust(&mut self, cells: &[Node]) -> Result<(), Cause> {
        let (network, points) = (self.network(), cells.iter().map(|&node| self.point(node)).collect());
        for point in self.spread(points) {
            let more_wh =
                (0.05 * self.range_wh - self.short_wh(&network, point, 0.0)).clamp(0.0, 0.9 * self.range_wh);
            match self.demands.iter_mut().find(|demand| demand.point == point) {
                Some(demand) => demand.work_wh = demand.work_wh.max(more_wh),
                None => self.add_demand(point, more_wh)?,
            }
        }
        Ok(())
    }

    fn point(&self, node: Node) -> usize {
        self.points.binary_search(&node).expect("it is among them")
    }

    fn hub(&mut self, point: usize, is_fixed: bool) -> Result<Hub, Cause> {
        let (node, planes) = (self.points[point], 2 * (self.hubs.len() + 2) * self.points.len());
        self.problem
            .budget
            .hold(size_of::<f32>() * (planes + 2 * self.demands.len() * self.candidates.len()))?;
        let floods = [Flood::from, Flood::to].map(|flood| flood(node, Effort::ENERGY));
        let bounds = self.problem.least_costs_each(&self.loads, &floods, &self.points)?;
        let ways =
            [0, 1].map(|way| bounds[way].iter().map(|[light, heavy]| light.max(*heavy) as f32).collect());
        Ok(Hub { point, ways: ways.into(), is_fixed })
    }

    fn add_demand(&mut self, point: usize, work_wh: f32) -> Result<(), Cause> {
        let (mesh, node, ceiling) = (self.problem.mesh, self.points[point], self.problem.allowance_wh());
        // A cell of an area has no work, whatever is added to it.
        let half_wh =
            (ceiling - if self.area.is_empty() { f64::from(work_wh) * (1.0 - 1e-6) } else { 0.0 }) / 2.0;
        let mut near = FixedBitSet::with_capacity(mesh.terrain().grid.plane_len());
        let mut ways: Ways = [0, 1].map(|_| vec![f32::NEG_INFINITY; self.candidates.len()]);
        for (flood, way) in [Flood::from, Flood::to].into_iter().zip(&mut ways) {
            for mesh in &self.loads.meshes {
                let flood = Flood {
                    ceiling: if self.loads.vary() { f64::INFINITY } else { ceiling },
                    ..flood(node, Effort::ENERGY)
                };
                self.problem.search_on(mesh, flood.query(mesh, None), |field| {
                    near.extend(
                        field.nodes().filter(|&cell| field.least_at(cell.into()) <= half_wh).map(Node::index),
                    );
                    for (wh, &candidate) in way.iter_mut().zip(&self.candidates) {
                        *wh = wh.max(field.least_at(self.points[candidate].into()) as f32);
                    }
                })?;
            }
        }
        self.demands.push(Demand { point, work_wh, ways, near, weight: 1.0 });
        Ok(())
    }

    /// Makes demands of the cells of the area that are served worst, and says whether any is not served.
    fn add_demands(&mut self) -> Result<bool, Cause> {
        let network = self.network();
        let mut short: Vec<_> = self
            .area
            .iter()
            .map(|&point| (self.short_wh(&network, point, 0.0), point))
            .filter(|it| it.0 > 0.0)
            .collect();
        short.sort_by(|a, b| b.0.total_cmp(&a.0));
        // A little more than a cell needs also serves those beside it.
        for point in self.spread(short.iter().map(|it| it.1).collect()) {
            self.add_demand(point, 0.01 * self.range_wh)?;
        }
        Ok(!short.is_empty())
    }

    /// The first of some points, and then each that is farthest from those taken.
    fn spread(&self, points: Vec<usize>) -> Vec<usize> {
        let grid = &self.problem.mesh.terrain().grid;
        let (mut rest, mut taken): (Vec<_>, _) =
            (points.into_iter().rev().map(|point| (u64::MAX, point)).collect(), Vec::new());
        while let Some(&(1.., next)) = rest.iter().max_by_key(|it| it.0).filter(|_| taken.len() < MOST_ADDED)
        {
            for (apart, point) in &mut rest {
                *apart = grid.remoteness(self.points[*point], self.points[next]).0.min(*apart);
            }
            taken.push(next);
        }
        taken
    }

    /// Whether a robot gets from a hub to a point and back, with a charge there.
    fn links(&self, hub: &Hub, point: usize) -> bool {
        let out_wh = if std::ptr::eq(hub, &raw const self.home) { self.first_wh } else { self.range_wh };
        hub.ways[0][point] <= out_wh && hub.ways[1][point] <= self.range_wh
    }

    /// The groups of hubs that link up, by their places.
    fn groups(&self) -> Vec<Vec<usize>> {
        let (mut groups, mut rest) = (Vec::new(), (0..self.hubs.len()).collect::<Vec<_>>());
        while let Some(first) = rest.pop() {
            let (mut group, mut done) = (vec![first], 0);
            while let Some(&from) = group.get(done) {
                group
                    .extend(rest.extract_if(.., |&mut to| self.links(&self.hubs[from], self.hubs[to].point)));
                done += 1;
            }
            groups.push(group);
        }
        groups
    }

    fn is_near_home(&self, group: &[usize]) -> bool {
        group.iter().any(|&hub| self.links(&self.home, self.hubs[hub].point))
    }

    /// The hubs that the robot can use. One mission can use only one group, as home does not charge it.
    fn network(&self) -> Vec<usize> {
        let groups = self.groups().into_iter().filter(|group| self.is_near_home(group));
        if self.area.is_empty() {
            groups.min_by(|a, b| self.penalty(a).total_cmp(&self.penalty(b))).unwrap_or_default()
        } else {
            groups.flatten().collect()
        }
    }

    /// The least that a network takes from a full battery to get to a point, and to get on from it.
    fn legs_wh(&self, network: &[usize], point: usize) -> [f32; 2] {
        let [out_wh, back_wh] = self.home.ways.each_ref().map(|way| way[point]);
        let own = if self.area.is_empty() {
            [f32::INFINITY; 2]
        } else {
            [out_wh + self.range_wh - self.first_wh, back_wh]
        };
        network
            .iter()
            .fold(own, |least, &hub| [0, 1].map(|way| least[way].min(self.hubs[hub].ways[way][point])))
    }

    /// How much more than it has a sortie to a point takes.
    fn short_wh(&self, network: &[usize], point: usize, work_wh: f32) -> f32 {
        self.sortie_wh(self.legs_wh(network, point), work_wh)
    }

    /// A full battery has no room for what the way there gives, and the way on gives nothing to the work.
    #[inline]
    fn sortie_wh(&self, [out_wh, back_wh]: [f32; 2], work_wh: f32) -> f32 {
        out_wh.max(0.0) + work_wh + back_wh.max(0.0) - self.range_wh
    }

    /// What it costs to leave a demand so short: nothing if it is served, and more the more it lacks.
    #[inline]
    fn loss(&self, demand: &Demand, short_wh: f32) -> f32 {
        if short_wh > 0.0 { demand.weight * (1.0 + 0.1 * (short_wh / self.range_wh).min(1.0)) } else { 0.0 }
    }

    fn penalty(&self, network: &[usize]) -> f32 {
        self.demands.iter().map(|it| self.loss(it, self.short_wh(network, it.point, it.work_wh))).sum()
    }
}
