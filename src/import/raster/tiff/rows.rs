//! Decodes an image's chunks a few rows at a time, so that even a huge one needs little memory.

use std::ops::Range;

use super::codec::{Codec, Step};
use super::faults::damaged;
use super::image::Image;
use super::store::{Handle, Store};
use crate::terrain::{Block, GridCell};
use crate::{Error, Result};

/// About so many bytes are read, and decoded, at once.
const PIECE_BYTES: usize = 1 << 18;

impl Image {
    /// Gives `sink` each row of each chunk in the block, as one run for each of `bands`. A chunk that the file
    /// leaves out is all `blank`.
    pub fn read(
        &self,
        store: &Store,
        bands: &[usize],
        blank: f64,
        block: &Block,
        mut sink: impl FnMut(GridCell, &mut [Vec<f64>]) -> Result<()>,
    ) -> Result<()> {
        let (stride, [across, down]) = (self.format.stride, self.chunks());
        let planes = if stride == 1 { bands } else { &[0] };
        let mut readers = planes.iter().map(|_| Rows::new(self, store)).collect::<Result<Vec<_>>>()?;
        let mut runs = vec![Vec::new(); bands.len()];
        for (y, rows) in parts(&block.rows, self.chunk[1]) {
            for (x, cols) in parts(&block.cols, self.chunk[0]) {
                let (west, own) = (x * self.chunk[0] as usize, self.rows_of(y));
                for (reader, plane) in readers.iter_mut().zip(planes) {
                    reader.start(
                        (plane * down + y) * across + x,
                        rows.start - own.start..rows.end - own.start,
                    )?;
                }
                for row in rows.clone() {
                    readers.iter_mut().try_for_each(Rows::advance)?;
                    for (at, (run, band)) in runs.iter_mut().zip(bands).enumerate() {
                        if let Some(bytes) = readers[at % planes.len()].row() {
                            let cols = cols.start as usize - west..cols.end as usize - west;
                            self.format.read(bytes, band % stride, cols, run);
                        } else {
                            run.clear();
                            run.resize(cols.len(), blank);
                        }
                    }
                    sink(GridCell::new(cols.start, row), &mut runs)?;
                }
                readers.iter_mut().try_for_each(Rows::finish)?;
            }
        }
        Ok(())
    }
}

/// Cuts a span at each multiple of `size`. Each part comes with the number of its chunk.
fn parts(span: &Range<u32>, size: u32) -> impl Iterator<Item = (usize, Range<u32>)> {
    let part = move |at: u32| span.start.max(at * size)..span.end.min((at * size).saturating_add(size));
    (span.start / size..span.end.div_ceil(size))
        .map(move |at| (at as usize, part(at)))
        .filter(|(_, part)| !part.is_empty())
}

/// The rows of one chunk after another.
struct Rows<'a> {
    stream: Stream<'a>,
    row_bytes: usize,
    is_blank: bool,
    /// Rows that are decoded, and where the next of them starts.
    decoded: Vec<u8>,
    next: usize,
    /// The number of rows that are wanted and not yet decoded.
    wanted: usize,
    scratch: Vec<u8>,
}

impl<'a> Rows<'a> {
    fn new(image: &'a Image, store: &'a Store) -> Result<Self> {
        let stream = Stream {
            image,
            handle: store.handle()?,
            codec: Codec::new(image.compression),
            index: 0,
            unread: 0..0,
            input: Vec::new(),
            taken: 0,
            given: 0,
            has_ended: false,
        };
        let (decoded, scratch) = (Vec::new(), Vec::new());
        Ok(Self {
            stream,
            row_bytes: image.row_bytes(),
            is_blank: false,
            decoded,
            next: 0,
            wanted: 0,
            scratch,
        })
    }

    /// `rows` count from the chunk's first.
    fn start(&mut self, index: usize, rows: Range<u32>) -> Result<()> {
        self.stream.start(index);
        (self.is_blank, self.next, self.wanted) =
            (self.stream.unread.is_empty(), self.decoded.len(), rows.len());
        if self.is_blank {
            return Ok(());
        }
        self.stream.skip(u64::from(rows.start) * self.row_bytes as u64, &mut self.scratch)
    }

    fn advance(&mut self) -> Result<()> {
        if self.is_blank {
            return Ok(());
        }
        if self.next == self.decoded.len() {
            let rows = (PIECE_BYTES / self.row_bytes).clamp(1, self.wanted);
            self.decoded.resize(rows * self.row_bytes, 0);
            self.stream.fill(&mut self.decoded)?;
            (self.next, self.wanted) = (0, self.wanted - rows);
        }
        self.stream.image.format.restore(&mut self.decoded[self.next..][..self.row_bytes], &mut self.scratch);
        self.next += self.row_bytes;
        Ok(())
    }

    fn row(&self) -> Option<&[u8]> {
        (!self.is_blank).then(|| &self.decoded[self.next - self.row_bytes..self.next])
    }

    /// Goes on to the chunk's end, where that shows whether the rows were sound.
    fn finish(&mut self) -> Result<()> {
        let stream = &mut self.stream;
        if self.is_blank || !stream.image.compression.has_sure_end() {
            return Ok(());
        }
        let whole = u64::from(stream.image.chunk[1]) * self.row_bytes as u64;
        while !stream.has_ended {
            self.scratch.resize(self.row_bytes.max(1 << 14), 0);
            stream.step(&mut self.scratch)?;
            if stream.given > whole {
                return Err(stream.fault("holds too many cells"));
            }
        }
        Ok(())
    }
}

/// The bytes that a chunk stands for.
struct Stream<'a> {
    image: &'a Image,
    handle: Handle<'a>,
    codec: Option<Codec>,
    index: usize,
    /// The part of the file that is still to be read.
    unread: Range<u64>,
    /// What was read, and how much of it the codec has taken.
    input: Vec<u8>,
    taken: usize,
    given: u64,
    has_ended: bool,
}

impl Stream<'_> {
    fn start(&mut self, index: usize) {
        let (offset, len) = self.image.place(index);
        (self.index, self.unread, self.taken) = (index, offset..offset + len, self.input.len());
        (self.given, self.has_ended) = (0, false);
        self.codec.iter_mut().for_each(Codec::reset);
    }

    fn skip(&mut self, mut bytes: u64, scratch: &mut Vec<u8>) -> Result<()> {
        if self.codec.is_none() {
            self.unread.start += bytes;
            return Ok(());
        }
        while bytes > 0 {
            scratch.resize(bytes.min(PIECE_BYTES as u64) as usize, 0);
            self.fill(scratch)?;
            bytes -= scratch.len() as u64;
        }
        Ok(())
    }

    fn fill(&mut self, mut out: &mut [u8]) -> Result<()> {
        while !out.is_empty() {
            let given = self.step(out)?;
            out = &mut out[given..];
        }
        Ok(())
    }

    /// Takes or gives at least one byte, or comes to the end. Returns how many it gave.
    fn step(&mut self, out: &mut [u8]) -> Result<usize> {
        let Some(codec) = &mut self.codec else {
            self.handle.fill(self.unread.start, out)?;
            self.unread.start += out.len() as u64;
            return Ok(out.len());
        };
        if self.taken == self.input.len() && !self.unread.is_empty() {
            self.input.resize((self.unread.end - self.unread.start).min(PIECE_BYTES as u64) as usize, 0);
            self.handle.fill(self.unread.start, &mut self.input)?;
            (self.unread.start, self.taken) = (self.unread.start + self.input.len() as u64, 0);
        }
        // The LZW decoder may use a call to take a code from the bits that it already holds.
        for _ in 0..8 {
            let Step { taken, given, has_ended } = match codec.step(&self.input[self.taken..], out) {
                Ok(step) => step,
                Err(cause) => return Err(self.fault(cause)),
            };
            if taken + given > 0 || has_ended && !self.has_ended {
                (self.taken, self.given, self.has_ended) =
                    (self.taken + taken, self.given + given as u64, has_ended);
                return Ok(given);
            }
        }
        Err(self.fault("ends too soon"))
    }

    fn fault(&self, cause: &str) -> Error {
        damaged(format!("{} {cause}", self.image.name(self.index)))
    }
}
