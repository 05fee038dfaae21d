//! A map on offer, and how a command or a file names it.

use std::path::PathBuf;

use super::Profile;
use super::suggestion::Suggestion;
use crate::courier::City;
use crate::embed::{edits, shell};
use crate::fleet::Fleet;
use crate::{Terrain, TerrainOptions};

/// Where a command writes the samples that it reads, since those in the folder itself may have been edited.
pub(super) const SAMPLES: &str = ".hillwise-samples";

pub(crate) struct Map {
    pub id: String,
    pub terrain: Terrain,
    pub source: Source,
    /// What a driving robot sets out with.
    pub belief: Option<Terrain>,
    pub fleet: Option<Fleet>,
    pub city: Option<City>,
    pub suggested: Suggestion,
}

/// Where a map came from.
#[derive(Default)]
pub(crate) struct Source {
    /// The map's files, as they are typed in a command.
    pub(super) files: Vec<String>,
    /// The flags that open them.
    pub(super) flags: Vec<String>,
    /// The file of its belief, typed alike.
    pub belief: Option<String>,
    /// The flags that give its fleet.
    pub scenario: Vec<String>,
    /// The start of a terrain file that builds on it.
    pub(super) head: String,
    /// Whether its file is there only after `hillwise init`.
    pub(super) is_sample: bool,
}

impl Map {
    /// One with no belief, that is no city.
    pub fn new(
        id: &str,
        terrain: Terrain,
        source: Source,
        fleet: Option<Fleet>,
        profiles: &[Profile],
    ) -> Self {
        let suggested = Suggestion::new(&terrain, fleet.as_ref(), profiles);
        Self { id: id.to_owned(), terrain, source, belief: None, fleet, city: None, suggested }
    }

    pub(super) fn cells(&self) -> usize {
        self.terrain.cols() as usize * self.terrain.rows() as usize
    }

    /// The name of its exported terrain.
    pub(super) fn edited_file(&self) -> String {
        format!("{}-edited.toml", file_stem(&self.id))
    }
}

impl Source {
    pub fn of_files(paths: &[PathBuf], options: TerrainOptions, flags: Vec<String>) -> Self {
        let files = paths.iter().map(|path| shell::path(path)).collect();
        Self { files, flags, head: edits::head_anywhere(paths, options), ..Self::default() }
    }

    pub(super) fn of_sample(path: &str) -> Self {
        let head = format!(
            "# This builds on a sample. Run `hillwise init` in the folder of this file to write it.\n{}",
            edits::head(&[path.into()], &TerrainOptions::new())
        );
        Self { files: vec![format!("{SAMPLES}/{path}")], head, is_sample: true, ..Self::default() }
    }
}

/// An id as part of a file's name, which no browser changes and no shell needs quoted.
pub(super) fn file_stem(id: &str) -> String {
    let plain = |(index, c): (usize, char)| {
        if c.is_ascii_alphanumeric() || (c == '-' && index > 0) { c } else { '_' }
    };
    id.chars().take(100).enumerate().map(plain).collect()
}
