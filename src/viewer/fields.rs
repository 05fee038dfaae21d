//! A byte for each cell of a map, which a search leaves behind for the page to draw.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use axum::http::StatusCode;

use super::Map;
use super::answer::{Refusal, Reply};
use super::cache::Cache;
use crate::Cancel;

pub(super) struct Fields {
    next_id: AtomicU64,
    kept: Cache<u64, Arc<Field>>,
}

pub(super) struct Field {
    map: String,
    /// Row by row, with no padding.
    pub levels: Vec<u8>,
}

impl Fields {
    pub fn new() -> Self {
        // A page that outlives its server must not get another's field for its old id.
        let now_ms = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        Self { next_id: AtomicU64::new(now_ms as u64), kept: Cache::new(160 << 20) }
    }

    /// Keeps a field of shares from 0 to 1, each with its cell's index, and returns its id. One that nobody waits
    /// for is not kept, as it would push out one that is in use.
    pub fn keep(
        &self,
        map: &Map,
        shares: impl Iterator<Item = (usize, f64)>,
        cancel: &Cancel,
    ) -> Option<u64> {
        if cancel.is_cancelled() {
            return None;
        }
        let mut levels = vec![0; map.cells()];
        shares.for_each(|(index, share)| levels[index] = 1 + (254.0 * share.clamp(0.0, 1.0)).round() as u8);
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        self.kept.get_or_make(id, map.cells(), || Arc::new(Field { map: map.id.clone(), levels }));
        Some(id)
    }

    pub fn get(&self, id: u64, map: &Map) -> Reply<Arc<Field>> {
        match self.kept.get(&id) {
            Some(field) if field.map == map.id => Ok(field),
            Some(field) => Err(Refusal::bad(format!(
                "field {id} is of the map `{}`. Name that map in the scene.",
                field.map
            ))),
            None => Err(Refusal::new(
                StatusCode::GONE,
                format!("field {id} is no longer kept. Ask for its plan or its reach again."),
            )),
        }
    }
}
