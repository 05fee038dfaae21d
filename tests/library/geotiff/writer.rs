//! A plain writer of TIFFs in any layout, which shares no code with the reader.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sample {
    Unsigned(usize),
    Signed(usize),
    Float(usize),
}

#[derive(Clone, Debug)]
pub enum Values {
    Shorts(Vec<u16>),
    Longs(Vec<u32>),
    Doubles(Vec<f64>),
    Text(String),
}

pub const LZW: u16 = 5;
pub const DEFLATE: u16 = 8;
pub const PACK_BITS: u16 = 32773;
pub const ZSTANDARD: u16 = 50000;

#[derive(Clone, Debug)]
pub struct Tiff {
    pub cols: u32,
    pub rows: u32,
    /// A sample's type, and its width in bytes.
    pub sample: Sample,
    pub is_big_endian: bool,
    pub is_big: bool,
    /// With none, the image is in strips.
    pub tile_cols: Option<u32>,
    pub chunk_rows: u32,
    pub compression: u16,
    pub predictor: u16,
    /// These replace the tags that the layout calls for.
    pub tags: BTreeMap<u16, Values>,
}

/// The sample of each cell. It fits every type, and no two neighbours share it.
pub fn sample(col: u32, row: u32) -> f64 {
    f64::from((7 * col + 31 * row + col * row) % 101 + 1)
}

impl Tiff {
    /// 40 × 35 cells of 10 × 20 m in UTM, whose top left corner is at 500000, 4000000.
    pub fn new() -> Self {
        let plain = Self {
            cols: 40,
            rows: 35,
            sample: Sample::Signed(2),
            is_big_endian: false,
            is_big: false,
            tile_cols: None,
            chunk_rows: 16,
            compression: 1,
            predictor: 1,
            tags: BTreeMap::new(),
        };
        plain
            .tag(33550, Values::Doubles(vec![10.0, 20.0, 0.0]))
            .tag(33922, Values::Doubles(vec![0.0, 0.0, 0.0, 5e5, 4e6, 0.0]))
            .keys(&[(1024, 1), (3072, 32611)])
    }

    pub fn tag(mut self, tag: u16, values: Values) -> Self {
        self.tags.insert(tag, values);
        self
    }

    pub fn short(self, tag: u16, value: u16) -> Self {
        self.tag(tag, Values::Shorts(vec![value]))
    }

    pub fn text(self, tag: u16, text: &str) -> Self {
        self.tag(tag, Values::Text(text.to_owned()))
    }

    pub fn keys(self, keys: &[(u16, u16)]) -> Self {
        let entries = keys.iter().flat_map(|&(key, value)| [key, 0, 1, value]);
        self.tag(34735, Values::Shorts([1, 1, 0, keys.len() as u16].into_iter().chain(entries).collect()))
    }

    pub fn without(mut self, tags: &[u16]) -> Self {
        self.tags.retain(|tag, _| !tags.contains(tag));
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.assemble(&self.chunks(sample))
    }

    /// Its strips or tiles, compressed.
    pub fn chunks(&self, sample: impl Fn(u32, u32) -> f64) -> Vec<Vec<u8>> {
        let (width, height) = (self.tile_cols.unwrap_or(self.cols), self.chunk_rows);
        let mut chunks = Vec::new();
        for north in (0..self.rows).step_by(height as usize) {
            let south = (north + height).min(if self.tile_cols.is_some() { u32::MAX } else { self.rows });
            for west in (0..self.cols).step_by(width as usize) {
                let row = |row| self.row((west..west + width).map(|col| sample(col, row)));
                chunks.push(self.compress(&(north..south).map(row).collect::<Vec<_>>()));
            }
        }
        chunks
    }

    fn number(&self, value: u64, width: usize) -> Vec<u8> {
        if self.is_big_endian {
            value.to_be_bytes()[8 - width..].into()
        } else {
            value.to_le_bytes()[..width].into()
        }
    }

    fn row(&self, samples: impl Iterator<Item = f64>) -> Vec<u8> {
        let (Sample::Unsigned(width) | Sample::Signed(width) | Sample::Float(width)) = self.sample;
        let bits = samples.map(|value| match self.sample {
            Sample::Float(4) => (value as f32).to_bits().into(),
            Sample::Float(_) => value.to_bits(),
            _ => value as i64 as u64,
        });
        let mut bits: Vec<u64> = bits.collect();
        if self.predictor == 3 {
            let plane = |byte: usize| bits.iter().map(move |bits| (bits >> (8 * byte)) as u8);
            let bytes: Vec<u8> = [0].into_iter().chain((0..width).rev().flat_map(plane)).collect();
            return bytes.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).collect();
        }
        for at in (1..bits.len()).rev().filter(|_| self.predictor == 2) {
            bits[at] = bits[at].wrapping_sub(bits[at - 1]);
        }
        bits.into_iter().flat_map(|bits| self.number(bits, width)).collect()
    }

    fn compress(&self, rows: &[Vec<u8>]) -> Vec<u8> {
        let plain = rows.concat();
        match self.compression {
            LZW => {
                weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8).encode(&plain).unwrap()
            }
            DEFLATE => {
                let mut room = vec![0; zlib_rs::compress_bound(plain.len())];
                zlib_rs::compress_slice(&mut room, &plain, zlib_rs::DeflateConfig::new(1)).0.to_vec()
            }
            ZSTANDARD => zstd::encode_all(&plain[..], 1).unwrap(),
            PACK_BITS => {
                let pack = |run: &[u8]| match run {
                    [first, rest @ ..] if !rest.is_empty() && rest.iter().all(|byte| byte == first) => {
                        vec![(rest.len() as u8).wrapping_neg(), *first]
                    }
                    _ => [&[run.len() as u8 - 1], run].concat(),
                };
                rows.iter().flat_map(|row| row.chunks(3)).flat_map(pack).collect()
            }
            _ => plain,
        }
    }

    /// The header, the chunks, the tags' long values and the directory. An empty chunk is left out.
    pub fn assemble(&self, chunks: &[Vec<u8>]) -> Vec<u8> {
        let (wide, counter) = if self.is_big { (8, 8) } else { (4, 2) };
        let mut file = vec![0; 2 * wide];
        let mut offsets = Vec::new();
        for chunk in chunks {
            offsets.push(if chunk.is_empty() { 0 } else { file.len() as u32 });
            file.extend(chunk);
        }
        let tags = self.all_tags(offsets, chunks.iter().map(|chunk| chunk.len() as u32).collect());
        let mut directory = self.number(tags.len() as u64, counter);
        for (tag, values) in tags {
            let (kind, width, numbers): (_, _, Vec<u64>) = match values {
                Values::Text(text) => (2, 1, text.bytes().chain([0]).map(u64::from).collect()),
                Values::Shorts(values) => (3, 2, values.into_iter().map(u64::from).collect()),
                Values::Longs(values) => (4, 4, values.into_iter().map(u64::from).collect()),
                Values::Doubles(values) => (12, 8, values.into_iter().map(f64::to_bits).collect()),
            };
            let mut field: Vec<u8> = numbers.iter().flat_map(|&value| self.number(value, width)).collect();
            if field.len() > wide {
                let offset = self.number(file.len() as u64, wide);
                file.extend(std::mem::replace(&mut field, offset));
            }
            field.resize(wide, 0);
            let count = self.number(numbers.len() as u64, wide);
            directory.extend([self.number(tag.into(), 2), self.number(kind, 2), count, field].concat());
        }
        let mut head = if self.is_big_endian { b"MM".to_vec() } else { b"II".to_vec() };
        let version: &[u64] = if self.is_big { &[43, 8, 0] } else { &[42] };
        head.extend(version.iter().flat_map(|&word| self.number(word, 2)));
        head.extend(self.number(file.len() as u64, wide));
        file[..2 * wide].copy_from_slice(&head);
        [file, directory, vec![0; wide]].concat()
    }

    fn all_tags(&self, offsets: Vec<u32>, lens: Vec<u32>) -> BTreeMap<u16, Values> {
        let (format, width) = match self.sample {
            Sample::Unsigned(width) => (1, width),
            Sample::Signed(width) => (2, width),
            Sample::Float(width) => (3, width),
        };
        let shorts = [
            (258, 8 * width as u16),
            (259, self.compression),
            (262, 1),
            (317, self.predictor),
            (339, format),
        ];
        let mut longs = vec![(256, vec![self.cols]), (257, vec![self.rows])];
        longs.extend(match self.tile_cols {
            Some(cols) => vec![(322, vec![cols]), (323, vec![self.chunk_rows]), (324, offsets), (325, lens)],
            None => vec![(278, vec![self.chunk_rows]), (273, offsets), (279, lens)],
        });
        let shorts = shorts.into_iter().map(|(tag, value)| (tag, Values::Shorts(vec![value])));
        let longs = longs.into_iter().map(|(tag, values)| (tag, Values::Longs(values)));
        shorts.chain(longs).chain(self.tags.clone()).collect()
    }
}
