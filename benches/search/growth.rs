//! How each question's time grows from a million cells to ten million, for a Husky on generated hills.

use std::time::Duration;

use hillwise::{
    Agent, Cell, Drive, Finish, Generator, Limits, NavMesh, Objective, Outcome, Robot, Terrain, Trip,
};

use crate::stopwatch::race;

const SIDES: [u32; 2] = [1000, 3163];
const ROUNDS: usize = 3;

/// One map, and the least energy from its start to its goal. Batteries are shares of that, so that both maps pose the
/// same question.
pub struct Scene {
    bare: Terrain,
    with_chargers: Terrain,
    ends: [Cell; 2],
    least_wh: f64,
}

/// A job's name, and what makes it ready to be timed.
type Job = (&'static str, fn(&Scene) -> hillwise::Result<Box<dyn FnMut()>>);

pub const JOBS: [Job; 8] = [
    ("flood", |scene| {
        let (mut agent, start) = (scene.agent(&scene.bare, 2.0, &[])?, scene.ends[0]);
        Ok(Box::new(move || drop(agent.flood(start, Objective::Energy))))
    }),
    ("plain plan", |scene| Ok(scene.plan(scene.agent(&scene.bare, 2.0, &[])?, Outcome::Reached))),
    ("20 chargers", |scene| Ok(scene.plan(scene.agent(&scene.with_chargers, 0.45, &[])?, Outcome::Reached))),
    ("exhausted", |scene| Ok(scene.plan(scene.agent(&scene.bare, 0.6, &[])?, Outcome::Exhausted))),
    ("exhausted, 20 chargers", |scene| {
        Ok(scene.plan(scene.agent(&scene.with_chargers, 0.18, &[])?, Outcome::Exhausted))
    }),
    ("blocked", |scene| {
        let limits = ["incline.climb_deg", "incline.descent_deg", "incline.side_deg"].map(|key| (key, 10.0));
        Ok(scene.plan(scene.agent(&scene.bare, 2.0, &limits)?, Outcome::Blocked))
    }),
    ("reach and return", |scene| {
        let (mut agent, start) = (scene.agent(&scene.with_chargers, 0.45, &[])?, scene.ends[0]);
        Ok(Box::new(move || {
            assert!(agent.reach(start, Finish::AtStart, &unlimited()).is_ok_and(|reach| reach.proved()));
        }))
    }),
    ("drive", |scene| {
        let (mut agent, drive) = (scene.agent(&scene.bare, 2.0, &[])?, Drive::new(scene.trip()));
        Ok(Box::new(move || {
            assert!(agent.drive(&drive).is_ok_and(|driven| driven.report.outcome == Outcome::Reached));
        }))
    }),
];

fn unlimited() -> Limits {
    Limits::new().time(Duration::MAX)
}

impl Scene {
    pub fn new(side: u32) -> hillwise::Result<Self> {
        let generator = Generator::new(side, side).seed(3);
        let bare = generator.generate()?;
        let ends = [bare.locate(&"start".parse()?)?, bare.locate(&"goal".parse()?)?];
        let scene = Self { bare, with_chargers: generator.chargers(20).generate()?, ends, least_wh: 1e6 };
        let least_wh = scene.agent(&scene.bare, 1.0, &[])?.plan(&scene.trip())?.route.energy_wh;
        Ok(Self { least_wh, ..scene })
    }

    fn trip(&self) -> Trip {
        Trip::new(self.ends[0], self.ends[1]).limits(unlimited())
    }

    fn agent(&self, terrain: &Terrain, share: f64, keys: &[(&str, f64)]) -> hillwise::Result<Agent> {
        let robot = Robot::bundled("husky")?.to_builder().set("stamina.capacity_wh", share * self.least_wh);
        let robot = keys.iter().fold(robot, |robot, &(key, value)| robot.set(key, value)).build()?;
        Ok(Agent::new(&NavMesh::builder(terrain, &robot).build()?))
    }

    /// A failure must come with a remedy.
    fn plan(&self, mut agent: Agent, outcome: Outcome) -> Box<dyn FnMut()> {
        let trip = self.trip().explained();
        Box::new(move || {
            let report = agent.plan(&trip).expect("the ends are on ground");
            assert_eq!((report.outcome, report.proved), (outcome, true), "{}", report.reason);
            assert_eq!(report.needs.remedies().next().is_none(), outcome == Outcome::Reached);
        })
    }
}

pub fn report(one_thread: &rayon::ThreadPool) -> hillwise::Result<()> {
    println!("\nGrowth: seconds, and floods, at a million cells and at ten million");
    let (scenes, flood) = ([Scene::new(SIDES[0])?, Scene::new(SIDES[1])?], JOBS[0].1);
    let (mut small_flood, mut large_flood) = (flood(&scenes[0])?, flood(&scenes[1])?);
    for (name, job) in JOBS {
        let (mut small, mut large) = (job(&scenes[0])?, job(&scenes[1])?);
        let [small, large, small_flood, large_flood] =
            race(ROUNDS, [&mut small, &mut large, &mut small_flood, &mut large_flood]);
        println!(
            "  {name:<24}{:>7.3} s{:>6.1}{:>8.2} s{:>6.1}   grows {:.1}×",
            small / 1e3,
            small / small_flood,
            large / 1e3,
            large / large_flood,
            large / small
        );
    }
    for scene in &scenes {
        let agent = std::sync::Mutex::new(scene.agent(&scene.bare, 2.0, &[])?);
        let flood = || drop(agent.lock().expect("no thread panics").flood(scene.ends[0], Objective::Energy));
        let [one, all] = race(2 * ROUNDS + 1, [&mut || one_thread.install(flood), &mut || flood()]);
        let (side, threads) = (scene.bare.cols(), rayon::current_num_threads());
        println!("  a flood of {side}² is {:.2} times as fast on {threads} threads as on one", one / all);
    }
    Ok(())
}
