//! Where on one terrain trips fail, gathered in patches so that any number of failures fit.

use std::collections::BTreeMap;

use crate::batch::{TerrainNote, Trial};
use crate::{Cell, Outcome};

/// All terrains together have about this many patches, within these limits on the patches along a side.
const PATCHES: f64 = 8000.0;
const PATCHES_ACROSS: [f64; 2] = [8.0, 40.0];

#[derive(Clone, Debug)]
pub(crate) struct FailureMap {
    /// The columns and rows of a patch, which is about square on the ground.
    pub patch: [u32; 2],
    /// As in the terrain's note.
    corner: Cell,
    resample: u32,
    /// By the outcome's number, then by the patch's column and row.
    clusters: BTreeMap<(u8, [u32; 2]), Cluster>,
    /// How many failures have no place.
    pub unplaced: u64,
    /// The first and the last of the terrain's own columns, and of its rows, in which a valid trial starts, ends or stops.
    pub bounds: Option<[[u32; 2]; 2]>,
}

/// The failures with one outcome in one patch.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cluster {
    pub count: u64,
    /// Of their columns, and of their rows, in the terrain's own cells.
    pub sums: [u64; 2],
}

impl FailureMap {
    pub(super) fn new(terrain: &TerrainNote, terrains: usize) -> Self {
        let across = (PATCHES / terrains as f64).sqrt().clamp(PATCHES_ACROSS[0], PATCHES_ACROSS[1]);
        let [east_m, north_m] = terrain.cell_size_m;
        let side_m = (f64::from(terrain.cols) * east_m).max(f64::from(terrain.rows) * north_m) / across;
        let patch = terrain.cell_size_m.map(|cell_m| ((side_m / cell_m - 1e-9).ceil() as u32).max(1));
        Self {
            patch,
            corner: terrain.corner,
            resample: terrain.resample.max(1),
            clusters: BTreeMap::new(),
            unplaced: 0,
            bounds: None,
        }
    }

    pub(super) fn add(&mut self, trial: &Trial) {
        if trial.outcome == Outcome::Invalid {
            return;
        }
        let (corner, resample) = (self.corner, self.resample);
        let own = |cell: Cell| {
            [cell.col.saturating_sub(corner.col), cell.row.saturating_sub(corner.row)]
                .map(|count| count / resample)
        };
        let ends = trial.from.into_iter().chain(trial.to).map(|[col, row]| Cell::new(col as u32, row as u32));
        for at in ends.chain(trial.stopped_at).map(own) {
            let bounds = self.bounds.unwrap_or(at.map(|count| [count; 2]));
            self.bounds =
                Some([0, 1].map(|axis| [bounds[axis][0].min(at[axis]), bounds[axis][1].max(at[axis])]));
        }
        if trial.outcome == Outcome::Reached {
            return;
        }
        let Some([col, row]) = trial.stopped_at.map(own) else { return self.unplaced += 1 };
        let cluster = self
            .clusters
            .entry((trial.outcome as u8, [col / self.patch[0], row / self.patch[1]]))
            .or_default();
        cluster.count += 1;
        cluster.sums[0] += u64::from(col);
        cluster.sums[1] += u64::from(row);
    }

    pub fn clusters(&self, outcome: Outcome) -> impl Iterator<Item = Cluster> {
        let outcome = outcome as u8;
        self.clusters.range((outcome, [0; 2])..=(outcome, [u32::MAX; 2])).map(|(_, &cluster)| cluster)
    }
}
