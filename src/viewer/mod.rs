//! The viewer's server: the page, and the API of `docs/api.md`. It holds no planning logic.
//!
//! `routes` hands each request that `guard` lets in to the file of its route. Those share the `app_state`, which has the
//! `maps`, the `profiles`, and what was built for recent scenes.

mod about;
mod answer;
mod app_state;
mod assets;
mod cache;
mod command;
mod courier;
mod drive;
mod export;
mod fields;
mod files;
mod fleet;
mod guard;
mod in_force;
mod maps;
mod plan;
mod profiles;
mod reach;
mod routes;
mod samples;
mod scene;
mod scene_keys;
mod server;
mod suggestion;
mod tiles;
mod trip;
mod work;
mod work_lock;

pub(crate) use guard::Hosts;
pub(crate) use maps::{Map, Source};
pub(crate) use profiles::Profile;
pub(crate) use samples::samples;
pub(crate) use server::Server;
