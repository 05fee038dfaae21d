//! Runs each request's work on a thread of its own, so that none waits for another.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, to_bytes};
use axum::http::{StatusCode, header};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::answer::{Refusal, Reply};
use super::app_state::AppState;
use crate::Cancel;

const MOST_BODY_BYTES: usize = 1 << 20;

/// More than a browser's connections, since a cancelled search takes a moment to end.
const MOST_SEARCHES: usize = 8;

const MOST_LAYERS: usize = 4;

/// How long a search waits for its turn.
const PATIENCE: Duration = Duration::from_secs(1);

/// The requests with which one waits for its turn.
#[derive(Clone, Copy)]
pub(super) enum Lane {
    Free,
    Layers,
    Searches,
}

type Work = Box<dyn FnOnce(&AppState, &Cancel) -> Reply + Send>;

pub(super) struct Workers {
    app: AppState,
    searches: Arc<Semaphore>,
    layers: Arc<Semaphore>,
}

/// A request's future is dropped when its connection closes, and this with it.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Workers {
    pub fn new(app: AppState) -> Self {
        let [searches, layers] = [MOST_SEARCHES, MOST_LAYERS].map(|slots| Arc::new(Semaphore::new(slots)));
        Self { app, searches, layers }
    }

    pub async fn run(self: Arc<Self>, lane: Lane, work: Work) -> Reply {
        let (slot, cancel) = (self.slot(lane).await?, Cancel::new());
        let _on_close = CancelOnDrop(cancel.clone());
        let done = tokio::task::spawn_blocking(move || {
            // The slot is held until the work has really ended.
            let _slot = slot;
            work(&self.app, &cancel)
        });
        done.await.unwrap_or_else(|_| {
            let message =
                "Hillwise failed on this request. Please report it, with what the viewer has printed.";
            Err(Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, message))
        })
    }

    async fn slot(&self, lane: Lane) -> Reply<Option<OwnedSemaphorePermit>> {
        match lane {
            Lane::Free => Ok(None),
            Lane::Layers => Ok(Arc::clone(&self.layers).acquire_owned().await.ok()),
            Lane::Searches => {
                let slot = tokio::time::timeout(PATIENCE, Arc::clone(&self.searches).acquire_owned()).await;
                slot.map(Result::ok).map_err(|_| {
                    let message = format!(
                        "{MOST_SEARCHES} searches are already running. Try again when one has ended."
                    );
                    Refusal::new(StatusCode::TOO_MANY_REQUESTS, message).with_header(header::RETRY_AFTER, "1")
                })
            }
        }
    }
}

pub(super) async fn read(body: Body) -> Reply<Bytes> {
    to_bytes(body, MOST_BODY_BYTES).await.map_err(|_| {
        let message =
            format!("the body is cut short, or past the limit of {} MiB. Send less.", MOST_BODY_BYTES >> 20);
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    })
}
