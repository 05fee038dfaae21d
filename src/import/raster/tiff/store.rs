//! A TIFF's bytes, for several threads to read at once.

use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::PathBuf;

use super::faults::truncated;
use crate::Result;
use crate::import::raster::Source;
use crate::io::file;

pub(super) struct Store {
    pub path: PathBuf,
    pub bytes: u64,
    /// All of a file that cannot be opened again.
    piped: Option<Vec<u8>>,
}

trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

/// One thread's way into a store.
pub(super) struct Handle<'a> {
    pub store: &'a Store,
    stream: Box<dyn Seekable + 'a>,
}

impl Store {
    pub fn new(source: Source) -> Result<Self> {
        let Source { path, stream, bytes, .. } = source;
        let piped = if path.is_file() { None } else { Some(file::read_bytes(stream, &path)?) };
        Ok(Self { path, bytes, piped })
    }

    pub fn handle(&self) -> Result<Handle<'_>> {
        let stream: Box<dyn Seekable> = match &self.piped {
            Some(bytes) => Box::new(Cursor::new(bytes)),
            None => Box::new(file::open(&self.path)?),
        };
        Ok(Handle { store: self, stream })
    }

    pub fn holds(&self, offset: u64, len: u64) -> bool {
        offset.checked_add(len).is_some_and(|end| end <= self.bytes)
    }
}

impl Handle<'_> {
    pub fn fill(&mut self, offset: u64, out: &mut [u8]) -> Result<()> {
        let read = self.stream.seek(SeekFrom::Start(offset)).and_then(|_| self.stream.read_exact(out));
        read.map_err(|error| file::read_error(&self.store.path, &error))
    }

    /// `what` names these bytes, if the file lacks them.
    pub fn bytes(&mut self, offset: u64, len: u64, what: &str) -> Result<Vec<u8>> {
        if !self.store.holds(offset, len) {
            return Err(truncated(what, self.store.bytes));
        }
        let mut bytes = vec![0; len as usize];
        self.fill(offset, &mut bytes).map(|()| bytes)
    }
}
