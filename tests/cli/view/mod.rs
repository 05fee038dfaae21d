//! `hillwise view`, each test against a server of its own on a loopback port.

#[cfg(unix)]
mod commands;
mod guards;
mod maps;
mod runs;
mod serving;
mod tiles;
mod viewer;
