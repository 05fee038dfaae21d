//! Searches that do not depend on each other, each on a thread of its own.

use super::grid::memory::GridSearch;
use super::{Field, Query, Search};
use crate::base::Budget;
use crate::base::parallel::{share, threads};
use crate::{Cause, NavMesh};

/// So many share what is left of the limits, whatever the number of threads.
const AT_ONCE: usize = 16;
/// The most memory for searches beside the first. Where one takes more, it keeps the cores busy alone.
const SPARE_BYTES: usize = 256 << 20;

impl Search {
    /// Runs each query on its navmesh, which has this one's cells, and gives what `read` makes of its place among them
    /// and its field. Nothing that was prepared is used.
    pub fn run_each<T: Send>(
        &mut self,
        queries: impl IntoIterator<Item = (NavMesh, Query)>,
        budget: &mut Budget,
        read: impl Fn(usize, &Field) -> T + Sync,
    ) -> Result<Vec<T>, Cause> {
        let own = self.grid.mesh.clone();
        let run = |search: &mut GridSearch,
                   (index, (mesh, query)): (usize, (NavMesh, Query)),
                   budget: &mut Budget| {
            search.mesh = mesh;
            let found = search.run(query, budget).map(|field| read(index, &field));
            search.mesh = own.clone();
            found
        };
        let (mut queries, mut all) = (queries.into_iter().enumerate().peekable(), Vec::new());
        self.last.take_if(|_| queries.peek().is_some());
        if budget.is_watched() {
            return queries.map(|query| run(&mut self.grid, query, budget)).collect();
        }
        let bytes = own.terrain().grid.plane_len() * GridSearch::heading_bytes_per_cell(&own).max(5);
        let mut spares: Vec<_> =
            (1..threads()).take(SPARE_BYTES / bytes).map(|_| GridSearch::new(&own)).collect();
        while queries.peek().is_some() {
            let mut jobs: Vec<_> =
                queries.by_ref().take(AT_ONCE).map(|it| (Some(it), budget.fork(), None)).collect();
            let mut searches: Vec<_> =
                [&mut self.grid].into_iter().chain(&mut spares).take(jobs.len()).collect();
            share(jobs.iter_mut(), &mut searches, |search, (query, budget, found)| {
                *found = query.take().map(|query| run(search, query, budget));
            });
            for (_, own, found) in jobs {
                let spent = budget.spend(own.expanded as usize);
                all.push(found.expect("each has run")?);
                spent?;
            }
        }
        Ok(all)
    }
}
