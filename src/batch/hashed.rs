//! Files and texts as the inputs of a study, each with its SHA-256.

use std::path::Path;

use super::{Digest, Input};
use crate::Result;
use crate::io::file;

/// `None` for a pipe, which cannot be read twice.
pub(crate) fn of_file(role: &str, path: &Path) -> Result<Option<Input>> {
    if !path.is_file() {
        return Ok(None);
    }
    let mut digest = Digest::default();
    let copied = std::io::copy(&mut digest.reading(file::open(path)?), &mut std::io::sink());
    copied.map_err(|error| file::read_error(path, &error))?;
    Ok(Some(Input {
        role: role.to_owned(),
        name: crate::base::names::shown_path(path),
        sha256: digest.hex(),
    }))
}

pub(crate) fn of_text(role: &str, name: String, text: &str) -> Input {
    let mut digest = Digest::default();
    digest.bytes(text.as_bytes());
    Input { role: role.to_owned(), name, sha256: digest.hex() }
}

impl Input {
    /// What a [planner under test](super::Planner::inputs) is made from, such as its version or its settings. Only their hash
    /// is kept.
    pub fn of_planner(name: &str, contents: &str) -> Self {
        of_text(Self::PLANNER, name.to_owned(), contents)
    }
}
