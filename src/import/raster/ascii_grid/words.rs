//! The words of an ASCII grid, and the places where they start.

use crate::io::decimal;

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) byte: u64,
    pub(crate) line: usize,
}

#[inline]
pub(crate) fn is_gap(byte: u8) -> bool {
    byte <= b' ' || byte == b';'
}

pub(crate) fn line_ends(bytes: &[u8]) -> usize {
    let ends = |at: usize| bytes[at] == b'\r' || (bytes[at] == b'\n' && bytes[..at].last() != Some(&b'\r'));
    (0..bytes.len()).filter(|&at| ends(at)).count()
}

/// A comma is a decimal one, as some GIS tools write it.
#[inline]
pub(crate) fn sample(word: &[u8]) -> Option<f64> {
    decimal::plain(word, *b".,").or_else(|| {
        let word = str::from_utf8(word).ok()?;
        let other = || word.replace(',', ".").replace('\u{2212}', "-").parse().ok();
        word.parse().ok().or_else(other).or_else(|| decimal::is_missing(word).then_some(f64::NAN))
    })
}
