//! Builds the command line and the viewer outside the library, so that they can use only its public API. It is checked,
//! and never run.

#![expect(dead_code, reason = "nothing calls the program")]

#[path = "../src/cli/mod.rs"]
mod cli;
#[path = "../src/viewer/mod.rs"]
mod viewer;

use hillwise::*;
