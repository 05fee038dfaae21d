//! The compressions of a TIFF's strips and tiles, each decoded a piece at a time.

use std::path::Path;

use zstd::stream::raw::Operation;

use super::faults::unsupported;
use crate::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Compression {
    None,
    PackBits,
    Lzw,
    Deflate,
    Zstandard,
}

impl Compression {
    pub fn from_code(code: u64, path: &Path) -> Result<Self> {
        let name = match code {
            1 => return Ok(Self::None),
            5 => return Ok(Self::Lzw),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            50000 => return Ok(Self::Zstandard),
            2..=4 => "CCITT fax",
            6 | 7 => "JPEG",
            34712 => "JPEG 2000",
            34887 => "LERC",
            34925 => "LZMA",
            50001 => "WebP",
            50002 | 52546 => "JPEG XL",
            _ => return Err(unsupported(format!("compression number {code}"), "", path)),
        };
        Err(unsupported(format!("{name} compression"), "", path))
    }

    /// The most bytes that one can stand for.
    pub fn best_ratio(self) -> u64 {
        match self {
            Self::None => 1,
            Self::PackBits => 64,
            Self::Deflate => 1032,
            Self::Lzw => 4096,
            Self::Zstandard => 1 << 15,
        }
    }

    /// Whether a stream's end shows that all before it was sound.
    pub fn has_sure_end(self) -> bool {
        matches!(self, Self::Deflate | Self::Zstandard)
    }
}

pub(super) enum Codec {
    /// The bytes left of a run, and whether they repeat one.
    PackBits(usize, bool),
    Lzw(weezl::decode::Decoder),
    Deflate(Box<zlib_rs::Inflate>),
    Zstandard(zstd::stream::raw::Decoder<'static>),
}

pub(super) struct Step {
    pub taken: usize,
    pub given: usize,
    pub has_ended: bool,
}

impl Codec {
    pub fn new(compression: Compression) -> Option<Self> {
        Some(match compression {
            Compression::None => return None,
            Compression::PackBits => Self::PackBits(0, false),
            Compression::Lzw => {
                let settings = weezl::decode::Configuration::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
                Self::Lzw(settings.with_yield_on_full_buffer(true).build())
            }
            Compression::Deflate => Self::Deflate(Box::new(zlib_rs::Inflate::new(true, 15))),
            Compression::Zstandard => {
                Self::Zstandard(zstd::stream::raw::Decoder::new().expect("it fails only with a dictionary"))
            }
        })
    }

    /// Gets ready for another stream.
    pub fn reset(&mut self) {
        match self {
            Self::PackBits(left, _) => *left = 0,
            Self::Lzw(decoder) => decoder.reset(),
            Self::Deflate(decoder) => decoder.reset(true),
            Self::Zstandard(decoder) => decoder.reinit().expect("a session can always be reset"),
        }
    }

    /// An error is a clause about the data.
    pub fn step(&mut self, input: &[u8], out: &mut [u8]) -> Result<Step, &'static str> {
        match self {
            Self::PackBits(left, repeats) => Ok(unpack_bits(left, repeats, input, out)),
            Self::Lzw(decoder) => {
                let done = decoder.decode_bytes(input, out);
                let has_ended = matches!(done.status.or(Err("is not valid LZW"))?, weezl::LzwStatus::Done);
                Ok(Step { taken: done.consumed_in, given: done.consumed_out, has_ended })
            }
            Self::Deflate(decoder) => {
                let (taken, given) = (decoder.total_in(), decoder.total_out());
                let status = decoder.decompress(input, out, zlib_rs::InflateFlush::NoFlush);
                Ok(Step {
                    has_ended: status.or(Err("is not valid Deflate"))? == zlib_rs::Status::StreamEnd,
                    taken: (decoder.total_in() - taken) as usize,
                    given: (decoder.total_out() - given) as usize,
                })
            }
            Self::Zstandard(decoder) => {
                let done = decoder.run_on_buffers(input, out).or(Err("is not valid Zstandard"))?;
                Ok(Step { taken: done.bytes_read, given: done.bytes_written, has_ended: done.remaining == 0 })
            }
        }
    }
}

fn unpack_bits(left: &mut usize, repeats: &mut bool, input: &[u8], out: &mut [u8]) -> Step {
    let (mut taken, mut given) = (0, 0);
    while taken < input.len() && given < out.len() {
        let (first, room) = (input[taken], (*left).min(out.len() - given));
        let count = if *left == 0 {
            (*left, *repeats) = match first {
                ..128 => (usize::from(first) + 1, false),
                128 => (0, false),
                _ => (257 - usize::from(first), true),
            };
            taken += 1;
            0
        } else if *repeats {
            out[given..given + room].fill(first);
            taken += usize::from(room == *left);
            room
        } else {
            let count = room.min(input.len() - taken);
            out[given..given + count].copy_from_slice(&input[taken..taken + count]);
            taken += count;
            count
        };
        (*left, given) = (*left - count, given + count);
    }
    Step { taken, given, has_ended: false }
}
