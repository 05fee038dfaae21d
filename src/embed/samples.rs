//! The samples, for a program that shows them without writing them anywhere that lasts.

use crate::fleet::Fleet;
use crate::import::write_samples;
use crate::io::text;
use crate::{Error, ErrorKind, Result, Robot, Terrain};

/// The sample files. They name each other, so they are unpacked into a folder that goes when this is dropped.
#[derive(Debug)]
pub struct Samples(tempfile::TempDir);

#[expect(clippy::missing_errors_doc, reason = "each fails as opening a file does")]
impl Samples {
    /// Unpacks them.
    pub fn new() -> Result<Self> {
        let folder = tempfile::tempdir().map_err(|error| {
            Error::new(ErrorKind::Io, format!("the samples cannot be unpacked: {error}"))
                .fix("Set TMPDIR to a folder that can be written, or name a terrain.")
        })?;
        write_samples(folder.path())?;
        Ok(Self(folder))
    }

    /// The text of a sample, such as `terrain/maze.txt`.
    pub fn text(&self, name: &str) -> Result<String> {
        text::read(&self.0.path().join(name))
    }

    /// A sample terrain, which goes by that name and not by the folder's.
    pub fn terrain(&self, name: &str) -> Result<Terrain> {
        let mut terrain = Terrain::open(self.0.path().join(name))?;
        terrain.files = vec![name.into()];
        Ok(terrain)
    }

    /// A sample fleet.
    pub fn fleet(&self, terrain: &Terrain, name: &str) -> Result<Fleet> {
        let mut fleet = Fleet::open(terrain, self.0.path().join(name), &Robot::unlimited())?;
        fleet.origin.files = vec![name.into()];
        Ok(fleet)
    }
}
