//! The directories of a TIFF or a BigTIFF: one list of tagged values for each image.

use super::faults::damaged;
use super::store::Handle;
use crate::Result;
use crate::io::tiff_tags as tag;

/// A mask comes among the first few, with the overviews.
const MOST_DIRECTORIES: usize = 256;
/// Enough for the offsets of 16 million strips.
const MOST_VALUE_BYTES: u64 = 128 << 20;

pub(super) struct Directory {
    pub is_big_endian: bool,
    entries: Vec<Entry>,
}

struct Entry {
    tag: u16,
    kind: u16,
    count: u64,
    /// The values, if they fit; else their offset.
    field: Vec<u8>,
}

/// A directory with the means to read its values.
pub(super) struct Tags<'a, 'b> {
    pub directory: &'a Directory,
    pub handle: &'a mut Handle<'b>,
}

fn number(bytes: &[u8], is_big_endian: bool) -> u64 {
    let append = |number: u64, byte: &u8| number << 8 | u64::from(*byte);
    if is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) }
}

/// There is at least one.
pub(super) fn all(handle: &mut Handle) -> Result<Vec<Directory>> {
    let head = handle.bytes(0, 4, "its header")?;
    let is_big_endian = head[0] == b'M';
    let number = |bytes: &[u8]| number(bytes, is_big_endian);
    // The widths of an offset, and of a directory's count of entries.
    let (wide, counter) = if number(&head[2..]) == 43 { (8, 8) } else { (4, 2) };
    let entry_len = 4 + 2 * wide;
    let mut next = number(&handle.bytes(wide as u64, wide as u64, "its header")?);
    let (mut directories, mut seen) = (Vec::new(), Vec::new());
    while next != 0 && !seen.contains(&next) && seen.len() < MOST_DIRECTORIES {
        seen.push(next);
        let count = number(&handle.bytes(next, counter, "its directory")?);
        if count > 4096 {
            return Err(damaged(format!("a directory claims {count} tags")));
        }
        let table = handle.bytes(next + counter, count * entry_len as u64 + wide as u64, "its directory")?;
        let (table, link) = table.split_at(table.len() - wide);
        let entry = |bytes: &[u8]| Entry {
            tag: number(&bytes[..2]) as u16,
            kind: number(&bytes[2..4]) as u16,
            count: number(&bytes[4..4 + wide]),
            field: bytes[4 + wide..].to_vec(),
        };
        directories.push(Directory { is_big_endian, entries: table.chunks(entry_len).map(entry).collect() });
        next = number(link);
    }
    if directories.is_empty() {
        Err(damaged("it has no image; perhaps it was never closed"))
    } else {
        Ok(directories)
    }
}

impl Tags<'_, '_> {
    pub fn has(&self, tag: u16) -> bool {
        self.directory.entries.iter().any(|entry| entry.tag == tag)
    }

    /// A tag's type, the width of one value, and the bytes of them all. One that is missing has no bytes.
    fn raw(&mut self, tag: u16) -> Result<(u16, usize, Vec<u8>)> {
        let Some(entry) = self.directory.entries.iter().find(|entry| entry.tag == tag) else {
            return Ok((tag::BYTE, 1, Vec::new()));
        };
        let width = match entry.kind {
            tag::BYTE | tag::ASCII | 6 | 7 => 1,
            tag::SHORT | 8 => 2,
            tag::LONG | 9 | tag::FLOAT => 4,
            tag::DOUBLE | tag::LONG8 | 17 => 8,
            kind => return Err(damaged(format!("tag {tag} has values of type {kind}"))),
        };
        let len = entry.count.saturating_mul(width as u64);
        if len > MOST_VALUE_BYTES {
            return Err(damaged(format!("tag {tag} claims {} values", entry.count)));
        }
        let bytes = if let Some(bytes) = entry.field.get(..len as usize) {
            bytes.to_vec()
        } else {
            let offset = number(&entry.field, self.directory.is_big_endian);
            self.handle.bytes(offset, len, &format!("tag {tag}"))?
        };
        Ok((entry.kind, width, bytes))
    }

    pub fn wholes(&mut self, tag: u16) -> Result<Vec<u64>> {
        let (kind, width, bytes) = self.raw(tag)?;
        if [tag::ASCII, tag::FLOAT, tag::DOUBLE].contains(&kind) {
            return Err(damaged(format!("tag {tag} does not hold whole numbers")));
        }
        Ok(bytes.chunks(width).map(|bytes| number(bytes, self.directory.is_big_endian)).collect())
    }

    pub fn whole(&mut self, tag: u16) -> Result<Option<u64>> {
        Ok(self.wholes(tag)?.first().copied())
    }

    pub fn reals(&mut self, tag: u16) -> Result<Vec<f64>> {
        let (kind, width, bytes) = self.raw(tag)?;
        let bits = bytes.chunks(width).map(|bytes| number(bytes, self.directory.is_big_endian));
        match kind {
            tag::FLOAT => Ok(bits.map(|bits| f32::from_bits(bits as u32).into()).collect()),
            _ if kind == tag::DOUBLE || bytes.is_empty() => Ok(bits.map(f64::from_bits).collect()),
            _ => Err(damaged(format!("tag {tag} does not hold real numbers"))),
        }
    }

    /// Other tags count in its bytes, so each that is not ASCII becomes one `?`.
    pub fn text(&mut self, tag: u16) -> Result<String> {
        let (_, width, bytes) = self.raw(tag)?;
        if width != 1 {
            return Err(damaged(format!("tag {tag} does not hold text")));
        }
        let text: String =
            bytes.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '?' }).collect();
        Ok(text.trim_end_matches('\0').to_owned())
    }
}
