//! A study that stays on one of a cluster's machines, and runs whichever trials it is sent.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::prepared_map::{PreparedMap, Scene};
use super::{Study, Trial};
use crate::{Cancel, Result};

/// How many terrains stay prepared. Trials come nearly in order, so an older one is seldom wanted again.
const MOST_KEPT: usize = 3;

/// Prepared by the first thread that needs it.
type SharedScene = Arc<OnceLock<Result<Arc<Scene>>>>;

/// Keeps what it prepares from one call to the next. Threads may share it.
pub struct Resident {
    study: Study,
    /// By terrain, the last used first.
    scenes: Mutex<VecDeque<(usize, SharedScene)>>,
    preparations: AtomicU64,
    stop: Cancel,
}

impl Resident {
    /// Takes a study, and prepares nothing yet.
    pub fn new(study: Study) -> Self {
        Self { study, scenes: Mutex::default(), preparations: AtomicU64::new(0), stop: Cancel::new() }
    }

    /// Runs the trials with these numbers on this thread. After [`Resident::stop`], some may be missing.
    ///
    /// # Errors
    /// As [`Run::for_each`](super::Run::for_each).
    pub fn trials(&self, numbers: Range<u64>) -> Result<Vec<Trial>> {
        let (manifest, mut trials, mut first) = (self.study.manifest(), Vec::new(), 0);
        for (terrain, note) in manifest.terrains.iter().enumerate() {
            let end = first + note.trips * manifest.parties.len() as u64;
            let own = numbers.start.max(first)..numbers.end.min(end);
            if !own.is_empty() {
                let stage =
                    PreparedMap::of_scene(&self.study, terrain, first, self.scene(terrain)?, &self.stop);
                trials.extend(stage.trials(&mut None, own)?.into_iter().flatten());
            }
            first = end;
        }
        Ok(trials)
    }

    /// Ends all its work within moments, for good.
    pub fn stop(&self) {
        self.stop.cancel();
    }

    /// How often it has prepared a terrain.
    pub fn preparations(&self) -> u64 {
        self.preparations.load(Ordering::Relaxed)
    }

    fn scene(&self, terrain: usize) -> Result<Arc<Scene>> {
        let mut scenes = self.scenes.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = scenes.iter().position(|&(own, _)| own == terrain).and_then(|place| scenes.remove(place));
        let shared = kept.map(|(_, shared)| shared).unwrap_or_default();
        scenes.push_front((terrain, Arc::clone(&shared)));
        scenes.truncate(MOST_KEPT);
        drop(scenes);
        let prepare = || {
            self.preparations.fetch_add(1, Ordering::Relaxed);
            Scene::new(&self.study, terrain, &self.stop).map(Arc::new)
        };
        shared.get_or_init(prepare).clone()
    }
}
