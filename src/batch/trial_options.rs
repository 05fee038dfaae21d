//! What every trial of a study asks.

use crate::agent::choice;
use crate::navmesh::Metric;
use crate::{Algorithm, NavMesh, Objective, Position, Result, Trip, TripOptions};

#[derive(Clone, Debug)]
pub(crate) struct TrialOptions {
    /// The options of the trip. Their algorithm and objective are not used.
    pub trip: TripOptions,
    pub ends_at_last_site: bool,
    pub objective: Objective,
    /// Whether a proved `exhausted` comes with [`Needs::capacity_wh`](crate::Needs::capacity_wh).
    pub needs: bool,
}

impl TrialOptions {
    /// The options of the trials of one algorithm.
    pub fn of(&self, algorithm: Algorithm) -> TripOptions {
        TripOptions { objective: Some(self.objective), ..self.trip.for_algorithm(algorithm) }
    }

    /// The algorithm that will run on a navmesh, if the one that is asked for suits it.
    pub fn algorithm_on(&self, mesh: &NavMesh, algorithm: Algorithm) -> Result<Algorithm> {
        choice::on_mesh(mesh, &Metric::new(mesh, self.objective.prices()), &self.of(algorithm))
    }

    pub fn trip(&self, algorithm: Algorithm, [from, to]: [impl Into<Position>; 2]) -> Trip {
        Trip { ends_at_last_site: self.ends_at_last_site, ..Trip::new(from, to).options(self.of(algorithm)) }
    }
}
