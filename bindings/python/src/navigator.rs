//! The agent that is stepped along a trip.

use std::sync::{Arc, Mutex};

use hillwise::{Cell, Patch, Position, Resource};
use pyo3::prelude::*;

use crate::agent::{Agent, Trip};
use crate::bridge::{lock, parse, run};
use crate::results::Report;

/// A column and a row.
type At = (u32, u32);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct PatchKeys {
    heights_m: Vec<(At, f64)>,
    surfaces: Vec<(At, String)>,
    layers: Vec<(String, Vec<(At, f64)>)>,
    no_resources: Vec<At>,
    chargers_w: Vec<(At, Option<f64>)>,
    pickups_wh: Vec<(At, f64)>,
}

#[pyclass(frozen, module = "hillwise._native")]
pub struct Navigator(Arc<Mutex<hillwise::Navigator>>);

impl Navigator {
    /// Puts a question to the navigator. Its limits last for the whole trip, so Ctrl-C cannot cancel its search:
    /// the next call waits for that.
    fn ask<T: Send + 'static>(
        &self,
        py: Python,
        question: impl FnOnce(&mut hillwise::Navigator) -> hillwise::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let navigator = Arc::clone(&self.0);
        run(py, move |_| question(&mut lock(&navigator)))
    }
}

#[pymethods]
impl Navigator {
    #[new]
    fn new(py: Python, agent: &Agent, trip: &Trip, tolerance_m: f64) -> PyResult<Self> {
        let (mesh, trip, limits) = (agent.mesh.clone(), trip.trip.clone(), trip.limits.clone());
        run(py, move |cancel| {
            let navigator = hillwise::Navigator::new(&mesh, &trip.limits(limits.cancel(cancel)))?;
            Ok(Self(Arc::new(Mutex::new(navigator.tolerance_m(tolerance_m)))))
        })
    }

    fn route(&self, py: Python) -> PyResult<Report> {
        self.ask(py, |navigator| Ok(navigator.route()?.clone().into()))
    }

    fn arrive(&self, py: Python, position: &str, stamina_wh: f64, heading_deg: Option<f64>) -> PyResult<()> {
        let position: Position = parse(position)?;
        self.ask(py, move |navigator| {
            navigator.arrive(position, stamina_wh)?;
            heading_deg.map_or(Ok(()), |heading_deg| navigator.face(heading_deg))
        })
    }

    fn finish_work(&self, py: Python, stamina_wh: f64) -> PyResult<()> {
        self.ask(py, move |navigator| navigator.finish_work(stamina_wh))
    }

    fn observe(&self, py: Python, keys: PatchKeys) -> PyResult<bool> {
        let (cell, patch) = (|(col, row): At| Cell::new(col, row), Patch::new());
        let patch = keys.heights_m.into_iter().fold(patch, |all, (at, own_m)| all.height_m(cell(at), own_m));
        let patch = keys.surfaces.into_iter().fold(patch, |all, (at, name)| all.surface(cell(at), &name));
        let patch = keys.layers.into_iter().try_fold(patch, |all, (kind, values)| {
            parse(&kind)
                .map(|kind| values.into_iter().fold(all, |all, (at, value)| all.layer(kind, cell(at), value)))
        })?;
        let patch = keys.no_resources.into_iter().map(cell).fold(patch, Patch::no_resource);
        let chargers = keys.chargers_w.into_iter().map(|(at, power_w)| Resource::charger(cell(at), power_w));
        let pickups = keys.pickups_wh.into_iter().map(|(at, wh)| Resource::pickup(cell(at), wh));
        let patch = chargers.chain(pickups).fold(patch, Patch::resource);
        self.ask(py, move |navigator| navigator.observe(&patch))
    }

    fn has_arrived(&self, py: Python) -> PyResult<bool> {
        self.ask(py, |navigator| Ok(navigator.has_arrived()))
    }

    fn replans(&self, py: Python) -> PyResult<u64> {
        self.ask(py, |navigator| Ok(navigator.replans()))
    }

    /// On the map as it is now. While that is held, the next change copies the map.
    fn agent(&self, py: Python) -> PyResult<Agent> {
        self.ask(py, |navigator| Ok(Agent::on(navigator.mesh().clone())))
    }
}
