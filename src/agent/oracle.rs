//! A brute-force planner for tests, and tiny worlds on which stamina matters. It shares only the
//! navmesh's moves with the real one: it lists every (cell, heading, calls made, pickups used, stamina, cost).

use std::collections::{BTreeMap, HashMap};

use crate::model::{Direction, Effort, Heading};
use crate::worlds::Dice;
use crate::{
    Agent, Cell, Finish, Moves, NavMesh, Objective, Order, Outcome, Resource, ResourceKind, Site, Trip, Work,
};

/// A trip on a tiny world.
#[derive(Clone, Debug)]
pub struct Case {
    pub mesh: NavMesh,
    pub start: Cell,
    pub waypoints: Vec<Cell>,
    /// For each waypoint; empty if none has work.
    pub works: Vec<Option<Work>>,
    pub order: Order,
    pub goals: Vec<Cell>,
    pub finish: Finish,
    pub objective: Objective,
    pub headings_deg: [Option<f64>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    cell: Cell,
    way: Option<Direction>,
    /// The waypoint whose heading it has, if it has not moved since.
    facing: Option<usize>,
    visited: u32,
    has_been_at_goal: bool,
    used: u32,
}

impl Case {
    /// A world with a route, and a battery near what that route takes.
    pub fn random(dice: &mut Dice) -> Self {
        Self::tight(dice, Self::with_any_battery)
    }

    /// A world from `make` that has a route, with resources and a battery near what that route takes.
    pub fn tight(dice: &mut Dice, make: impl Fn(&mut Dice) -> Self) -> Self {
        loop {
            let mut case = make(dice);
            let report = Agent::new(&case.mesh).plan(&case.trip().objective(Objective::Energy)).unwrap();
            if report.outcome != Outcome::Reached || report.route.path.len() < 4 {
                continue;
            }
            let spent_wh = (1e6 - report.route.min_stamina_wh).max(0.01);
            let mut terrain = case.mesh.terrain().clone();
            let count = dice.pick(&[0, 0, 1, 2, 3, 4]);
            for _ in 0..count {
                let cell = dice.cell(&terrain);
                let resource = match dice.below(2) {
                    0 => Resource::charger(cell, dice.pick(&[None, Some(30.0), Some(200.0), Some(2000.0)])),
                    _ => Resource::pickup(cell, spent_wh * dice.between(0.1, 0.7)),
                };
                terrain = terrain.clone().with_resource(resource).unwrap_or(terrain);
            }
            let usable_wh =
                spent_wh * if count == 0 { dice.between(0.95, 1.12) } else { dice.between(0.45, 1.05) };
            let (reserve_wh, room_wh) = (dice.pick(&[0.0, 0.3]), dice.pick(&[0.0, 0.0, 0.5 * spent_wh]));
            case.mesh =
                NavMesh::builder(&terrain, case.mesh.robot()).moves(case.mesh.moves()).build().unwrap();
            let start_wh = reserve_wh + usable_wh;
            return case.with(&[
                ("stamina.reserve_wh", reserve_wh),
                ("stamina.start_wh", start_wh),
                ("stamina.capacity_wh", start_wh + room_wh),
            ]);
        }
    }

    /// Any world, with no resources and a battery that never runs out.
    pub fn with_any_battery(dice: &mut Dice) -> Self {
        let mesh = dice.turning_mesh(6).build().unwrap();
        let (waypoints, goals) = (dice.pick(&[0, 0, 0, 1, 3]), dice.pick(&[1, 1, 1, 2]));
        let mut cells = |count| (0..count).map(|_| dice.cell(mesh.terrain())).collect::<Vec<_>>();
        Self {
            start: cells(1)[0],
            waypoints: cells(waypoints),
            works: Vec::new(),
            goals: cells(goals),
            order: dice.pick(&[Order::Given, Order::Any]),
            finish: dice.pick(&[Finish::AtGoal, Finish::AtGoal, Finish::AtStart]),
            objective: dice.pick(Objective::ALL),
            headings_deg: [dice.heading_deg(), dice.heading_deg()],
            mesh,
        }
    }

    /// As [`Case::with_any_battery`], with work at most of one to three waypoints.
    pub fn with_work(dice: &mut Dice) -> Self {
        let mut case = Self::with_any_battery(dice);
        let (terrain, mass_kg) = (case.mesh.terrain(), case.mesh.robot().mass_kg());
        case.waypoints = (0..=dice.below(3))
            .map(|_| if dice.chance(0.15) { case.start } else { dice.cell(terrain) })
            .collect();
        let mut work = || Work {
            dwell_s: dice.between(0.1, 8.0),
            work_w: dice.pick(&[0.0, 20.0, 150.0]),
            payload_kg: mass_kg * dice.pick(&[0.0, 0.0, -0.3, 0.2, 1.5]),
            heading_deg: dice.heading_deg(),
        };
        case.works = case.waypoints.iter().map(|_| Some(work())).collect();
        case.works.iter_mut().for_each(|work| *work = work.filter(|_| dice.chance(0.85)));
        case
    }

    /// A copy of the case with one more resource; `None` if its cell cannot have it.
    pub fn with_resource(&self, resource: Resource) -> Option<Self> {
        let terrain = self.mesh.terrain().clone().with_resource(resource).ok()?;
        let mesh = NavMesh::builder(&terrain, self.mesh.robot()).moves(self.mesh.moves()).build().unwrap();
        Some(Self { mesh, ..self.clone() })
    }

    /// A copy of the case with some of the robot's values changed.
    pub fn with(&self, values: &[(&str, f64)]) -> Self {
        let robot =
            values.iter().fold(self.mesh.robot().to_builder(), |robot, &(key, value)| robot.set(key, value));
        self.on(&robot.build().unwrap(), self.mesh.moves())
    }

    pub fn on(&self, robot: &crate::Robot, moves: Moves) -> Self {
        Self {
            mesh: NavMesh::builder(self.mesh.terrain(), robot).moves(moves).build().unwrap(),
            ..self.clone()
        }
    }

    pub fn trip(&self) -> Trip {
        let mut trip = Trip::new(self.start, self.goals[0])
            .order(self.order)
            .finish(self.finish)
            .objective(self.objective);
        [trip.options.from_heading_deg, trip.options.to_heading_deg] = self.headings_deg;
        let trip = self.waypoints.iter().enumerate().fold(trip, |trip, (index, &cell)| {
            match self.works.get(index) {
                Some(work) => trip.visit(Site::with_work(cell.into(), None, work.unwrap_or_default())),
                None => trip.via(cell),
            }
        });
        self.goals[1..].iter().fold(trip, |trip, &cell| trip.or_to(cell)).gap(0.0)
    }

    /// The least cost, where a charger may stop at any of `levels` even shares of the battery.
    pub fn least_cost(&self, levels: u32) -> Option<f64> {
        let (terrain, battery) = (self.mesh.terrain(), self.mesh.robot().battery);
        let meshes: Vec<NavMesh> =
            (0..1 << self.waypoints.len()).map(|visited| self.laden(visited)).collect();
        let mut pareto_fronts: HashMap<State, Vec<(f64, f64)>> = HashMap::new();
        let start =
            State { cell: self.start, way: None, facing: None, visited: 0, has_been_at_goal: false, used: 0 };
        let mut queue = Queue::default();
        queue.extend(self.mesh.is_passable(self.start).then_some((start, 0.0, battery.start_wh)));
        let mut least: Option<f64> = None;
        while let Some((_, (state, cost, stamina_wh))) = queue.labels.pop_first() {
            if self.objective != Objective::Energy && least.is_some_and(|least| least <= cost) {
                continue;
            }
            let state = self.called(state);
            let mesh = &meshes[state.visited as usize];
            let front = pareto_fronts.entry(state).or_default();
            if front.iter().any(|&(other, other_wh)| other <= cost + 1e-11 && other_wh >= stamina_wh - 1e-12)
            {
                continue;
            }
            front.retain(|&(other, other_wh)| other < cost || other_wh > stamina_wh);
            front.push((cost, stamina_wh));
            let is_end = if self.finish == Finish::AtStart {
                state.cell == self.start
            } else {
                self.goals.contains(&state.cell)
            };
            let ending = self
                .turn(mesh, state, self.headings_deg[1].into())
                .filter(|_| state.has_been_at_goal && is_end);
            if let Some(turn) = ending
                .filter(|turn| turn.energy_wh == 0.0 || battery.after(stamina_wh, turn.energy_wh).is_some())
            {
                let cost = cost + self.objective.prices().dot(turn);
                least = Some(least.map_or(cost, |least| least.min(cost)));
            }
            match terrain.resource_index(state.cell).map(|id| (id, terrain.resources()[id].kind)) {
                Some((id, ResourceKind::Pickup { energy_wh })) if state.used >> id & 1 == 0 => {
                    queue.push((
                        State { used: state.used | 1 << id, ..state },
                        cost,
                        battery.capacity_wh.min(stamina_wh + energy_wh),
                    ));
                }
                Some((_, ResourceKind::Charger { power_w })) => {
                    for level_wh in
                        (1..=levels).map(|level| battery.capacity_wh * f64::from(level) / f64::from(levels))
                    {
                        let wait_s =
                            power_w.map_or(0.0, |power_w| 3600.0 * (level_wh - stamina_wh) / power_w);
                        queue.extend((level_wh > stamina_wh).then_some((
                            state,
                            cost + self.objective.prices().time_s * wait_s,
                            level_wh,
                        )));
                    }
                }
                _ => {}
            }
            for (index, work) in self.works.iter().enumerate().filter(|&(index, _)| self.is_due(state, index))
            {
                let Some((work, turn)) =
                    work.and_then(|it| Some((it, self.turn(mesh, state, it.heading_deg.into())?)))
                else {
                    continue;
                };
                let energy_wh = (mesh.robot().idle_w + work.work_w) * work.dwell_s / 3600.0;
                let effort = turn + Effort { time_s: work.dwell_s, energy_wh, ..Effort::default() };
                let facing = work.heading_deg.map(|_| index).or(state.facing);
                let next = State { visited: state.visited | 1 << index, facing, ..state };
                let left_wh = battery.after(stamina_wh, effort.energy_wh);
                queue.extend(
                    left_wh.map(|left_wh| (next, cost + self.objective.prices().dot(effort), left_wh)),
                );
            }
            let node = terrain.grid.node(state.cell);
            for direction in Direction::each(mesh.exits(node)) {
                let Some(turn) = self.turn(mesh, state, Heading::Along(direction)) else { continue };
                let (first, second) = mesh.step_efforts(node, direction);
                let left_wh = Some(turn)
                    .iter()
                    .filter(|turn| turn.energy_wh > 0.0)
                    .chain([&first])
                    .chain(&second)
                    .try_fold(stamina_wh, |left_wh, step| battery.after(left_wh, step.energy_wh));
                let next = State {
                    cell: terrain.grid.cell(mesh.neighbour(node, direction)),
                    way: Some(direction),
                    facing: None,
                    ..state
                };
                queue.extend(left_wh.map(|left_wh| {
                    (next, cost + self.objective.prices().dot(turn + mesh.effort(node, direction)), left_wh)
                }));
            }
        }
        least
    }

    /// By the rule itself, not by the navmesh's shortcut to it.
    fn turn(&self, mesh: &NavMesh, state: State, to: Heading) -> Option<Effort> {
        let grid = &self.mesh.terrain().grid;
        let (at, from) =
            (grid.centre(state.cell), state.way.map_or(self.headings_deg[0].into(), Heading::Along));
        let from =
            state.facing.map_or(from, |index| self.works[index].and_then(|work| work.heading_deg).into());
        let Some(headings) = from.vector(grid, at.row).zip(to.vector(grid, at.row)) else {
            return Some(Effort::default());
        };
        mesh.rules().turn(at, headings.into()).ok().map(|turn| turn.effort)
    }

    /// A navmesh of its own for the robot with the payloads of some waypoints.
    fn laden(&self, visited: u32) -> NavMesh {
        let done = self.works.iter().enumerate().filter(|&(index, _)| visited >> index & 1 == 1);
        match done.filter_map(|(_, work)| Some(work.as_ref()?.payload_kg)).sum::<f64>() {
            0.0 => self.mesh.clone(),
            payload_kg => self.with(&[("mass_kg", self.mesh.robot().mass_kg() + payload_kg)]).mesh,
        }
    }

    fn is_due(&self, state: State, index: usize) -> bool {
        self.waypoints[index] == state.cell
            && state.visited >> index & 1 == 0
            && (self.order == Order::Any || state.visited == (1 << index) - 1)
    }

    fn called(&self, mut state: State) -> State {
        for index in
            (0..self.waypoints.len()).filter(|&index| self.works.get(index).is_none_or(Option::is_none))
        {
            state.visited |= u32::from(self.is_due(state, index)) << index;
        }
        state.has_been_at_goal |=
            state.visited == (1 << self.waypoints.len()) - 1 && self.goals.contains(&state.cell);
        state
    }
}

/// States, each with its cost and stamina. Any order gives the same answer, but the cheapest first gives it soonest.
#[derive(Default)]
struct Queue {
    labels: BTreeMap<(i64, usize), (State, f64, f64)>,
    pushed: usize,
}

impl Queue {
    fn push(&mut self, label: (State, f64, f64)) {
        self.pushed += 1;
        self.labels.insert(((label.1 * 1e6) as i64, self.pushed), label);
    }

    fn extend(&mut self, label: Option<(State, f64, f64)>) {
        if let Some(label) = label {
            self.push(label);
        }
    }
}
