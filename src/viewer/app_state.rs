//! What is served, and what was built for recent scenes, so that dragging a goal costs only its search.

use std::sync::{Arc, Mutex, PoisonError};

use super::cache::Cache;
use super::fields::Fields;
use super::profiles::NONE;
use super::scene::Scene;
use super::work_lock::WorkLock;
use super::{Map, Profile};
use crate::courier::playback::Playback;
use crate::{Agent, Cell, Error, Moves, NavMesh, Result, Robot, Setting, Terrain};

/// No move depends on these.
const BATTERY_KEYS: [&str; 3] = ["stamina.capacity_wh", "stamina.start_wh", "stamina.reserve_wh"];
const MOST_IDLE_AGENTS: usize = 3;

pub(super) struct AppState {
    pub maps: Vec<Map>,
    pub profiles: Vec<Profile>,
    pub fields: Fields,
    pub days: Cache<Dispatch, Result<Arc<Day>>>,
    terrains: Cache<Ground, Result<Terrain>>,
    meshes: Cache<Shape, Result<NavMesh>>,
    /// A build uses all cores and cannot be stopped, so a slider must not start one for each value that it passes.
    builds: WorkLock,
    /// Copies of those, for other batteries.
    recharged: Cache<(Shape, Robot), NavMesh>,
    /// The last used is last.
    idle_agents: Mutex<Vec<(Ground, Agent)>>,
}

/// All that a day depends on: the map, the number of robots, and the orders that are added.
type Dispatch = (String, Option<u32>, Vec<(u32, [Cell; 2])>);

/// A dispatched day.
pub(super) struct Day {
    pub json: String,
    pub log: String,
    pub playback: Playback,
    /// The number of each order that was added.
    pub added: Vec<usize>,
}

/// All that a terrain depends on.
#[derive(Clone, PartialEq)]
struct Ground {
    map: String,
    edits: String,
}

/// All that a navmesh's moves depend on.
#[derive(Clone, PartialEq)]
struct Shape {
    ground: Ground,
    profile: String,
    set: Vec<(String, Setting)>,
    extra_incline_deg: f64,
    moves: Moves,
}

impl Ground {
    fn of(scene: &Scene) -> Self {
        Self { map: scene.map.id.clone(), edits: scene.edits.clone() }
    }
}

impl Shape {
    fn of(scene: &Scene) -> Self {
        Self {
            ground: Ground::of(scene),
            profile: scene.profile.id.clone(),
            set: scene.set.iter().filter(|(key, _)| !BATTERY_KEYS.contains(&key.as_str())).cloned().collect(),
            extra_incline_deg: scene.extra_incline_deg,
            moves: scene.moves,
        }
    }
}

impl AppState {
    pub fn new(maps: Vec<Map>, profiles: Vec<Profile>) -> Self {
        Self {
            maps,
            profiles,
            fields: Fields::new(),
            days: Cache::new(256 << 20),
            terrains: Cache::new(256 << 20),
            meshes: Cache::new(640 << 20),
            builds: WorkLock::default(),
            recharged: Cache::new(192 << 20),
            idle_agents: Mutex::default(),
        }
    }

    /// By default, the first.
    pub fn map(&self, id: Option<&str>) -> Result<&Map> {
        self.maps.iter().find(|map| id.is_none_or(|id| id == map.id)).ok_or_else(|| {
            let id = format!("{:.100}", id.unwrap_or_default());
            Error::input(format!("there is no map `{id}`")).suggest(&id, self.maps.iter().map(|map| &*map.id))
        })
    }

    /// By default, the one with no limits.
    pub fn profile(&self, id: Option<&str>) -> Result<&Profile> {
        let id = id.unwrap_or(NONE);
        self.profiles.iter().find(|profile| profile.id == id).ok_or_else(|| {
            let id = format!("{id:.100}");
            Error::input(format!("there is no robot `{id}`"))
                .suggest(&id, self.profiles.iter().map(|it| &*it.id))
        })
    }

    /// The scene's map, with its edits.
    pub fn terrain(&self, scene: &Scene) -> Result<Terrain> {
        let Scene { map, edits, .. } = scene;
        if edits.is_empty() {
            return Ok(map.terrain.clone());
        }
        self.terrains.get_or_make(Ground::of(scene), 5 * map.cells(), || map.terrain.edited(edits))
    }

    /// A navmesh with the scene's moves, for a robot whose battery may be another.
    pub fn moves(&self, scene: &Scene) -> Result<NavMesh> {
        let shape = Shape::of(scene);
        if let Some(mesh) = self.meshes.get(&shape) {
            return mesh;
        }
        let _turn =
            self.builds.wait(scene.cancel).ok_or_else(|| Error::input("the request was cancelled"))?;
        let [east_m, north_m] = scene.map.terrain.cell_size_m();
        // It has moves out and in. It may keep averaged heights, and an edited terrain.
        let height_planes = usize::from(scene.robot.footprint_m() > east_m.min(north_m))
            + usize::from(!scene.edits.is_empty());
        self.meshes.get_or_make(shape, (4 + 4 * height_planes) * scene.map.cells(), || {
            NavMesh::builder(&self.terrain(scene)?, &scene.robot).moves(scene.moves).build()
        })
    }

    pub fn mesh(&self, scene: &Scene) -> Result<NavMesh> {
        let mesh = self.moves(scene)?;
        if *mesh.robot() == scene.robot {
            return Ok(mesh);
        }
        let key = (Shape::of(scene), scene.robot.clone());
        Ok(self.recharged.get_or_make(key, 4 * scene.map.cells(), || mesh.with_battery_of(&scene.robot)))
    }

    /// Lends an agent on the scene's navmesh.
    pub fn with_agent<T>(&self, scene: &Scene, work: impl FnOnce(&mut Agent) -> Result<T>) -> Result<T> {
        let (mesh, ground) = (self.mesh(scene)?, Ground::of(scene));
        let idle = || self.idle_agents.lock().unwrap_or_else(PoisonError::into_inner);
        let mut agent = {
            let mut idle = idle();
            let fitting = idle.iter().rposition(|(own, _)| *own == ground);
            fitting.map_or_else(|| Agent::new(&mesh), |index| idle.remove(index).1)
        };
        agent.move_to(&mesh);
        let done = work(&mut agent);
        let mut idle = idle();
        idle.push((ground, agent));
        if idle.len() > MOST_IDLE_AGENTS {
            idle.remove(0);
        }
        done
    }
}
