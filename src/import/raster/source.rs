//! An open file whose format is not known yet.

use std::io::{BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::Result;
use crate::io::{file, text};

const HEAD_BYTES: usize = 4096;

pub(crate) trait Stream: BufRead + Seek + Send + Sync {}

impl<T: BufRead + Seek + Send + Sync> Stream for T {}

pub(crate) struct Source {
    pub path: PathBuf,
    /// At the start of the file.
    pub stream: Box<dyn Stream>,
    pub bytes: u64,
    /// The first few thousand bytes.
    pub head: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(crate) enum ScanFormat {
    Las,
    Ply,
    Pcd,
    Obj,
    Stl,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let unreadable = |error| file::read_error(path, &error);
        let opened = file::open(path)?;
        let metadata = opened.metadata().map_err(unreadable)?;
        let (mut bytes, mut stream): (u64, Box<dyn Stream>) = if metadata.is_file() {
            (metadata.len(), Box::new(BufReader::with_capacity(1 << 16, opened)))
        } else {
            // Decoders seek, which a pipe cannot.
            let piped = file::read_bytes(opened, path)?;
            (piped.len() as u64, Box::new(Cursor::new(piped)))
        };
        if is_reencoded_pnm(stream.fill_buf().map_err(unreadable)?) {
            let text = text::read_from(stream, path)?;
            (bytes, stream) = (text.len() as u64, Box::new(Cursor::new(text)));
        }
        let head = stream.fill_buf().map_err(unreadable)?.iter().copied().take(HEAD_BYTES).collect();
        Ok(Self { path: path.to_owned(), stream, bytes, head })
    }

    pub fn is_binary(&self) -> bool {
        // Text in UTF-16 has zero bytes too, but never three in a row.
        self.head.windows(3).any(|bytes| bytes == [0; 3])
    }

    pub fn is_tiff(&self) -> bool {
        matches!(self.head[..], [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
    }

    /// Which format of scan or mesh it is in. Those that have no mark go by their name.
    pub fn scan_format(&self) -> Option<ScanFormat> {
        let starts = |marks: &[&[u8]]| marks.iter().any(|mark| self.head.starts_with(mark));
        [
            (starts(&[b"LASF"]), ScanFormat::Las),
            (starts(&[b"ply\n", b"ply\r"]) || self.has_extension(&["ply"]), ScanFormat::Ply),
            (starts(&[b"# .PCD"]) || self.has_extension(&["pcd"]), ScanFormat::Pcd),
            (self.has_extension(&["obj"]), ScanFormat::Obj),
            (self.has_extension(&["stl"]), ScanFormat::Stl),
            (self.has_extension(&["las", "laz"]), ScanFormat::Las),
        ]
        .into_iter()
        .find_map(|(is_it, format)| is_it.then_some(format))
    }

    pub fn is_gazebo(&self) -> bool {
        !self.is_binary() && (self.has_extension(&["world", "sdf"]) || self.head_text().contains("<sdf "))
    }

    /// By its name, or else by a key that only such a file has.
    pub fn is_ros_map(&self) -> bool {
        let has_key = || self.head_text().split(['\r', '\n']).any(|line| line.starts_with("free_thresh:"));
        !self.is_binary() && (self.has_extension(&["yaml", "yml"]) || has_key())
    }

    pub fn into_text(self) -> Result<String> {
        if self.is_binary() {
            return Err(self.unknown_format());
        }
        file::check_text_size(self.bytes, &self.path)?;
        text::read_from(self.stream.take(self.bytes), &self.path)
    }

    /// In any letter case.
    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        self.path
            .extension()
            .is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
    }

    /// The head as text, or nothing if it is none. Its last line may be cut short.
    pub fn head_text(&self) -> String {
        text::read_lossy(&self.head[..], &self.path).unwrap_or_default()
    }

    /// By its name, or by a line that sets a key.
    pub fn may_be_toml(&self) -> bool {
        let is_key = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
        let sets_key = |line: &str| line.split_once('=').is_some_and(|(key, _)| is_key(key.trim()));
        self.has_extension(&["toml"]) || self.head_text().lines().any(sets_key)
    }

    /// The source's text, with a byte for each ASCII character. Only UTF-16 is read into memory for that.
    pub(super) fn into_utf8(self) -> Result<Self> {
        if !self.head.contains(&0) {
            return Ok(self);
        }
        let (path, text) = (self.path.clone(), self.into_text()?);
        let head = text.bytes().take(HEAD_BYTES).collect();
        Ok(Self { path, bytes: text.len() as u64, head, stream: Box::new(Cursor::new(text)) })
    }

    pub(super) fn into_shared(self) -> Shared {
        Shared { path: self.path, stream: Mutex::new(self.stream) }
    }
}

/// A file from which several threads read, in turn.
pub(super) struct Shared {
    path: PathBuf,
    stream: Mutex<Box<dyn Stream>>,
}

impl Shared {
    /// Replaces `out` with these bytes.
    pub fn read(&self, bytes: Range<u64>, out: &mut Vec<u8>) -> Result<()> {
        out.resize((bytes.end - bytes.start) as usize, 0);
        let mut stream = self.stream.lock().unwrap_or_else(PoisonError::into_inner);
        let read = stream.seek(SeekFrom::Start(bytes.start)).and_then(|_| stream.read_exact(out));
        read.map_err(|error| file::read_error(&self.path, &error))
    }
}

/// Whether a file is a text PGM or PPM that was saved with a byte order mark.
fn is_reencoded_pnm(head: &[u8]) -> bool {
    matches!(
        head,
        [0xef, 0xbb, 0xbf, b'P', b'2' | b'3', ..]
            | [0xff, 0xfe, b'P', 0, b'2' | b'3', ..]
            | [0xfe, 0xff, 0, b'P', 0, b'2' | b'3', ..]
    )
}
