//! Listens for requests, on threads of its own.

use std::io;

use axum::serve::ListenerExt;
use tokio::runtime::Runtime;

use super::app_state::AppState;
use super::guard::Hosts;
use super::{Map, Profile, routes};

/// Serves until it is dropped, which cancels every search.
pub(crate) struct Server(Option<Runtime>);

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
        let router = routes::router(AppState::new(maps, profiles), hosts);
        runtime.spawn(axum::serve(listener, router).into_future());
        Ok(Self(Some(runtime)))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
