//! Bytes that are written once and read often. Past a small size they leave memory for a temporary file,
//! which has no name, and so is gone however the program ends.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, OnceLock, PoisonError};

use tempfile::SpooledTempFile;

use super::table::Text;
use crate::{Error, ErrorKind, Result};

const MOST_IN_MEMORY: usize = 1 << 20;

#[derive(Debug)]
pub(crate) struct Spool {
    file: Mutex<BufWriter<SpooledTempFile>>,
    len: u64,
    /// The first failure to read.
    fault: OnceLock<Error>,
}

/// Each has a position of its own.
struct Reader<'a> {
    spool: &'a Spool,
    offset: u64,
}

impl Spool {
    pub fn new() -> Self {
        Self {
            file: Mutex::new(BufWriter::new(SpooledTempFile::new(MOST_IN_MEMORY))),
            len: 0,
            fault: OnceLock::new(),
        }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// All that is written comes before all that is read.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.len += bytes.len() as u64;
        let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
        file.write_all(bytes).map_err(|error| fault(&error))
    }

    /// Fails if any reader has, for users of [`Text`], which take a failure for the end.
    pub fn check(&self) -> Result<()> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }
}

impl Text for Spool {
    fn bytes_from(&self, offset: u64) -> Box<dyn Read + '_> {
        Box::new(Reader { spool: self, offset })
    }
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.spool.len.saturating_sub(self.offset).min(buffer.len() as u64) as usize;
        let mut file = self.spool.file.lock().unwrap_or_else(PoisonError::into_inner);
        let read = file
            .seek(SeekFrom::Start(self.offset))
            .and_then(|_| file.get_mut().read_exact(&mut buffer[..count]));
        read.inspect_err(|error| drop(self.spool.fault.set(fault(error))))?;
        self.offset += count as u64;
        Ok(count)
    }
}

pub(crate) fn fault(error: &dyn std::error::Error) -> Error {
    let folder = tempfile::env::temp_dir();
    Error::new(ErrorKind::Io, format!("a long file needs a temporary file in {}: {error}", folder.display()))
        .fix("Make room there, or name another folder in TMPDIR (on Windows, TMP).")
}
