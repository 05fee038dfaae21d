//! Floods from and to each landmark.

use super::landmarks::{Landmark, Landmarks};
use crate::base::Budget;
use crate::navmesh::Metric;
use crate::search::grid::labels::SOURCE;
use crate::search::grid::memory::GridSearch;
use crate::search::{Query, SearchDirection, Target};
use crate::terrain::Node;
use crate::{Cause, Limits, NavMesh};

impl Landmarks {
    /// Floods to and from the cells by turns. A flood that is too dear for whole numbers is left out.
    pub fn new(mesh: &NavMesh, metric: &Metric, nodes: &[Node], limits: &Limits) -> Result<Self, Cause> {
        let flood = |search: &mut Option<GridSearch>, index: usize| {
            let flow =
                if index.is_multiple_of(2) { SearchDirection::Backward } else { SearchDirection::Forward };
            let query = Query { flow, ..Query::new(metric, nodes[index], Target::Everywhere) };
            let field =
                search.get_or_insert_with(|| GridSearch::new(mesh)).run(query, &mut Budget::new(limits))?;
            Ok(field.labels().map(|labels| Landmark::new(flow, &labels.plane)))
        };
        let floods: Result<Vec<_>, Cause> =
            crate::base::parallel::map(nodes.len(), flood).into_iter().collect();
        let floods: Vec<(Landmark, u32)> = floods?.into_iter().flatten().collect();
        let shift = floods.iter().map(|&(_, shift)| shift).max().unwrap_or(0);
        let coarsen = |(mut mark, own): (Landmark, u32)| {
            if own < shift {
                mark.levels.iter_mut().for_each(|level| *level >>= shift - own);
            }
            mark
        };
        Ok(Self { marks: floods.into_iter().map(coarsen).collect(), shift })
    }
}

impl Landmark {
    /// A landmark from a flood's labels, and the least shift at which every cost fits a level.
    fn new(flow: SearchDirection, labels: &[u32]) -> (Self, u32) {
        // Cells that were not reached wrap round to the greatest label.
        let dearest = SOURCE - 1 - labels.iter().map(|label| label.wrapping_sub(1)).min().unwrap_or(0);
        let shift = (dearest >> 16).checked_ilog2().map_or(0, |bits| bits + 1);
        let flip = if flow == SearchDirection::Forward { u16::MAX } else { 0 };
        let mut levels = Vec::with_capacity(labels.len());
        crate::base::pages::prefer_huge(levels.spare_capacity_mut());
        levels.extend(
            labels.iter().map(|label| ((SOURCE - label) >> shift).min(u16::MAX.into()) as u16 ^ flip),
        );
        (Self { flow, levels }, shift)
    }
}
