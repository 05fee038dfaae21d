//! Preparation for many trips on one navmesh.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::Agent;
use crate::search::index::{Demand, SearchIndex, Uses};
use crate::{Cell, Limits, NavMesh, Objective, Result};

/// Work done once, so that many trips are planned sooner. Their outcomes stay the same, and so do their
/// costs but for the search's rounding: of two routes that tie, a trip may get the other.
///
/// From the trips to come it picks what will repay itself, if anything: floods from and to cells that many
/// share, the connected components, landmarks, and partition tables. Clones share their data.
///
/// ```
/// use hillwise::{Agent, Atlas, Cell, Generator, NavMesh, Robot, Trip};
///
/// let terrain = Generator::new(200, 150).seed(1).generate()?;
/// let mesh = NavMesh::builder(&terrain, &Robot::bundled("husky")?).build()?;
/// let trips: Vec<_> = (0..150).map(|row| (Cell::new(3, 70), Cell::new(190, row))).collect();
/// let atlas = Atlas::builder(&mesh).trips(&trips).build()?;
/// let mut agent = Agent::with_atlas(&atlas); // one for each thread
/// for &(from, to) in &trips {
///     println!("{}", agent.plan(&Trip::new(from, to))?.outcome);
/// }
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone)]
pub struct Atlas {
    mesh: NavMesh,
    prepared: Arc<SearchIndex>,
}

/// Settings for an [`Atlas`].
#[derive(Clone, Debug)]
#[must_use]
pub struct AtlasBuilder {
    mesh: NavMesh,
    objective: Option<Objective>,
    demand: Demand,
    memory_bytes: usize,
}

impl Atlas {
    /// Starts an atlas for 10,000 random trips with the robot's default objective, in at most 2 GiB.
    pub fn builder(mesh: &NavMesh) -> AtlasBuilder {
        let demand = Demand::random(&mesh.terrain().grid, 10_000);
        AtlasBuilder { mesh: mesh.clone(), objective: None, demand, memory_bytes: SearchIndex::BYTES }
    }

    /// About how much memory it holds.
    pub fn memory_bytes(&self) -> usize {
        self.prepared.bytes()
    }
}

impl AtlasBuilder {
    /// What the trips will minimise. Those with another objective gain only where they are blocked.
    pub fn objective(self, objective: Objective) -> Self {
        Self { objective: Some(objective), ..self }
    }

    /// Prepares for trips from and to these cells. They only guide the choice of what to prepare: any other
    /// trip can be planned too, and one that is off the map is an error when it is planned.
    pub fn trips(self, trips: &[(Cell, Cell)]) -> Self {
        let grid = &self.mesh.terrain().grid;
        let legs = || {
            trips
                .iter()
                .map(|&leg| <[Cell; 2]>::from(leg))
                .filter(|leg| leg.iter().all(|&cell| grid.contains(cell)))
        };
        Self { demand: Demand::of(grid, legs), ..self }
    }

    /// Prepares for so many trips between cells anywhere on the map.
    pub fn random_trips(self, count: u64) -> Self {
        Self { demand: Demand::random(&self.mesh.terrain().grid, count), ..self }
    }

    /// About the most memory to keep. With less, it prepares less.
    pub fn memory_bytes(self, bytes: usize) -> Self {
        Self { memory_bytes: bytes, ..self }
    }

    /// Does the work. With the `parallel` feature it uses the current rayon thread pool.
    ///
    /// # Errors
    /// If the objective is energy and the robot has no profile, or it has negative weights.
    #[expect(clippy::missing_panics_doc, reason = "only a limit stops the work, and it has none")]
    pub fn build(self) -> Result<Atlas> {
        let Self { mesh, objective, demand, memory_bytes } = self;
        let metric = super::choice::for_floods(&mesh, super::objective(&mesh, objective)?)?;
        let recipe = demand.recipe(&mesh, &metric, Uses { guided: 1, ..Uses::default() }, memory_bytes);
        let prepared = SearchIndex::new(&mesh, metric, &recipe, &Limits::new().time(Duration::MAX));
        Ok(Atlas { mesh, prepared: Arc::new(prepared.expect("nothing can stop it")) })
    }
}

impl Agent {
    /// An agent on an atlas's navmesh, which plans with its help.
    pub fn with_atlas(atlas: &Atlas) -> Self {
        let mut agent = Self::new(&atlas.mesh);
        agent.switch(&atlas.mesh, Some(&atlas.prepared));
        agent
    }

    /// Moves to a navmesh of the same terrain, and to what was prepared for that. It keeps its memory.
    pub(crate) fn switch(&mut self, mesh: &NavMesh, prepared: Option<&Arc<SearchIndex>>) {
        self.mesh = mesh.clone();
        self.search.switch(mesh, prepared.cloned());
    }
}

impl fmt::Debug for Atlas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Atlas")
            .field("mesh", &self.mesh)
            .field("memory_bytes", &self.memory_bytes())
            .finish_non_exhaustive()
    }
}
