//! What searches work out from a navmesh once, kept with it for all of its agents.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Default)]
pub(super) struct Derived(pub Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl Clone for Derived {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()))
    }
}
