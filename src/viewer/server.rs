//! Takes requests, and runs each one's work on a thread of its own, so that none waits for another.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::response::Response;
use axum::serve::ListenerExt;
use tokio::runtime::Runtime;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::answer::{Answer, Refusal, Reply};
use super::app_state::AppState;
use super::guard::{self, Hosts};
use super::routes::{Lane, Route};
use super::{Map, Profile};
use crate::Cancel;

const MOST_BODY_BYTES: usize = 1 << 20;
/// More than a browser's connections, since a cancelled search takes a moment to end.
const MOST_SEARCHES: usize = 8;
const MOST_LAYERS: usize = 4;
/// How long a search waits for its turn.
const PATIENCE: Duration = Duration::from_secs(1);

/// Serves until it is dropped, which cancels every search.
pub(crate) struct Server(Option<Runtime>);

struct Shared {
    app: AppState,
    hosts: Hosts,
    searches: Arc<Semaphore>,
    layers: Arc<Semaphore>,
}

/// A request's future is dropped when its connection closes, and this with it.
struct CancelOnDrop(Cancel);

impl Server {
    pub fn start(
        listener: std::net::TcpListener,
        maps: Vec<Map>,
        profiles: Vec<Profile>,
        hosts: Hosts,
    ) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        // A connection that holds back small packets is slower, but still right.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let [searches, layers] = [MOST_SEARCHES, MOST_LAYERS].map(|slots| Arc::new(Semaphore::new(slots)));
        let shared = Shared { app: AppState::new(maps, profiles), hosts, searches, layers };
        let router = Router::new().fallback(respond).with_state(Arc::new(shared));
        runtime.spawn(axum::serve(listener, router).into_future());
        Ok(Self(Some(runtime)))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

async fn respond(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    answer(shared, request).await.unwrap_or_else(Answer::from).into_response()
}

async fn answer(shared: Arc<Shared>, request: Request) -> Reply {
    let (head, body) = request.into_parts();
    shared.hosts.check(&head.headers)?;
    let route = Route::find(head.uri.path())?;
    let body = match (route.takes_body(), head.method) {
        (true, Method::POST) => {
            guard::check_json(&head.headers)?;
            read(body).await?
        }
        (false, Method::GET | Method::HEAD) => Bytes::new(),
        (takes_body, method) => {
            let (usual, all) = if takes_body { ("POST", "POST") } else { ("GET", "GET, HEAD") };
            let message = format!("this route does not take {method}. Use {usual}.");
            return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, message).with_header(header::ALLOW, all));
        }
    };
    let (slot, cancel) = (shared.slot(route.lane()).await?, Cancel::new());
    let _on_close = CancelOnDrop(cancel.clone());
    let work = tokio::task::spawn_blocking(move || {
        // The slot is held until the work has really ended.
        let _slot = slot;
        route.answer(&shared.app, &body, &cancel)
    });
    work.await.unwrap_or_else(|_| {
        let message = "Hillwise failed on this request. Please report it, with what the viewer has printed.";
        Err(Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, message))
    })
}

async fn read(body: Body) -> Reply<Bytes> {
    to_bytes(body, MOST_BODY_BYTES).await.map_err(|_| {
        let message =
            format!("the body is cut short, or past the limit of {} MiB. Send less.", MOST_BODY_BYTES >> 20);
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    })
}

impl Shared {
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
