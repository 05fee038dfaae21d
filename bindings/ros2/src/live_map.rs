//! The terrain with its live heights.

use std::collections::HashMap;
use std::sync::Arc;

use hillwise::nalgebra::Isometry3;
use hillwise::{Cell, Limits, NavMesh, Navigator, Patch, Trip};

use crate::Fatal;
use crate::answer::Refusal;
use crate::grid_map::Survey;
use crate::layout::Layout;
use crate::msg::GridMap;
use crate::question::Settings;

pub struct Map {
    /// A navigator that goes nowhere: it holds a navmesh whose heights and charge can change.
    navigator: Navigator,
    /// Any cell of ground.
    anchor: Cell,
    pub layout: Layout,
    /// The terrain file's height for each cell that a grid map has changed.
    replaced_m: HashMap<Cell, f64>,
    /// The heights of the newest grid map.
    newest_m: Vec<(Cell, f64)>,
    pub settings: Settings,
}

impl Map {
    pub fn new(mesh: &NavMesh, settings: Settings) -> Result<Self, Fatal> {
        let terrain = mesh.terrain();
        let layout = Layout::of(terrain)?;
        let anchor =
            terrain.cells().find(|&cell| terrain.height_m(cell).is_some()).ok_or("there is no ground")?;
        let navigator = Navigator::new(mesh, &Trip::new(anchor, anchor).limits(Limits::new().work(0)))?;
        Ok(Self { navigator, anchor, layout, replaced_m: HashMap::new(), newest_m: Vec::new(), settings })
    }

    pub fn mesh(&self) -> &NavMesh {
        self.navigator.mesh()
    }

    pub fn observe(&mut self, patch: &Patch) -> hillwise::Result<bool> {
        self.navigator.observe(patch)
    }

    /// The navmesh for a robot that sets out with this charge.
    pub fn mesh_for(&mut self, stamina_wh: f64) -> Result<NavMesh, Refusal> {
        if self.navigator.mesh().robot().start_wh().to_bits() != stamina_wh.to_bits() {
            self.navigator.arrive(self.anchor, stamina_wh)?;
        }
        Ok(self.navigator.mesh().clone())
    }

    /// Returns the patch, if it changed anything.
    pub fn survey(
        &mut self,
        message: &GridMap,
        frame: &Isometry3<f64>,
    ) -> Result<Option<Arc<Patch>>, String> {
        let terrain = self.navigator.mesh().terrain();
        let heights_m = Survey::decode(message)?.heights_m(frame, terrain, &self.layout)?;
        for &(cell, z) in &heights_m {
            if let Some(before_m) = terrain.height_m(cell).filter(|it| it.to_bits() != z.to_bits()) {
                self.replaced_m.entry(cell).or_insert(before_m);
            }
        }
        let patch = self.set_heights(heights_m.iter().copied())?;
        self.newest_m = heights_m;
        Ok(patch)
    }

    /// What the robot sees now stays, as its grid map may never be sent again.
    pub fn clear(&mut self) -> Result<Option<Arc<Patch>>, String> {
        let mut stale_m = std::mem::take(&mut self.replaced_m);
        self.replaced_m = self.newest_m.iter().filter_map(|(cell, _)| stale_m.remove_entry(cell)).collect();
        self.set_heights(stale_m.into_iter())
    }

    fn set_heights(
        &mut self,
        heights_m: impl Iterator<Item = (Cell, f64)>,
    ) -> Result<Option<Arc<Patch>>, String> {
        let patch = heights_m.fold(Patch::new(), |patch, (cell, z)| patch.height_m(cell, z));
        let is_news = self.navigator.observe(&patch).map_err(|error| error.to_string())?;
        Ok(is_news.then(|| Arc::new(patch)))
    }
}
