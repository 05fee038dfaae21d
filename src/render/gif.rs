//! Writes frames as a GIF that loops: all in one palette, and each as its change from the one before.

use std::io::{self, Write};
use std::ops::Range;

use foldhash::HashMap;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::canvas::Bitmap;

type Rgb = [u8; 3];

/// The index that leaves a pixel as it was. The palette has those below it.
const KEEP: u8 = u8::MAX;
/// How many pixels are compared with the last frame at once.
const RUN: usize = 32;

pub(super) struct Writer<W: Write> {
    encoder: Encoder<W>,
    palette: Vec<Rgb>,
    nearest: HashMap<Rgb, u8>,
    /// The last frame; empty before the first.
    shown: Vec<Rgb>,
}

impl<W: Write> Writer<W> {
    /// The palette is chosen to suit `samples`. They and all frames have one size.
    pub fn new(out: W, samples: &[Bitmap]) -> io::Result<Self> {
        let [width, height] = samples[0].size.map(|side| u16::try_from(side).map_err(io::Error::other));
        let palette = palette(samples);
        let mut table = palette.concat();
        table.resize(3 * 256, 0);
        let mut encoder = Encoder::new(out, width?, height?, &table).map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, palette, nearest: HashMap::default(), shown: Vec::new() })
    }

    /// Shows a frame for so many hundredths of a second.
    pub fn add(&mut self, frame: &Bitmap, delay_cs: u16) -> io::Result<()> {
        let Self { encoder, palette, nearest, shown } = self;
        let width = frame.size[0] as usize;
        let has_changed = |span: Range<usize>| {
            shown.get(span.clone()).map(<[Rgb]>::as_flattened) != Some(frame.pixels[span].as_flattened())
        };
        let mut changed =
            (0..frame.size[1] as usize).filter(|row| has_changed(row * width..(row + 1) * width));
        let top = changed.next().unwrap_or(0);
        let bottom = changed.next_back().unwrap_or(top) + 1;
        let mut index = |at: usize| {
            let colour = frame.pixels[at];
            if shown.get(at) == Some(&colour) {
                return KEEP;
            }
            *nearest.entry(colour).or_insert_with(|| {
                (0..palette.len()).min_by_key(|&index| distance(palette[index], colour)).unwrap_or(0) as u8
            })
        };
        let mut buffer = vec![KEEP; (bottom - top) * width];
        for (run, first) in buffer.chunks_mut(RUN).zip((top * width..).step_by(RUN)) {
            if has_changed(first..first + run.len()) {
                run.iter_mut().zip(first..).for_each(|(pixel, at)| *pixel = index(at));
            }
        }
        let patch = Frame {
            delay: delay_cs,
            dispose: DisposalMethod::Keep,
            transparent: Some(KEEP),
            top: top as u16,
            width: width as u16,
            height: (bottom - top) as u16,
            buffer: buffer.into(),
            ..Frame::default()
        };
        shown.clone_from(&frame.pixels);
        encoder.write_frame(&patch).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(io::Error::other)
    }
}

/// Takes, again and again, the colour that is worst served for how common it is. So flat areas keep theirs.
fn palette(samples: &[Bitmap]) -> Vec<Rgb> {
    let mut counts = HashMap::<Rgb, usize>::default();
    for run in samples.iter().flat_map(|sample| sample.pixels.chunk_by(|a, b| a == b)) {
        *counts.entry(run[0]).or_default() += run.len();
    }
    let mut colours: Vec<_> =
        counts.into_iter().map(|(colour, count)| (colour, count.isqrt() as u64, u32::MAX)).collect();
    let mut palette = Vec::new();
    while palette.len() < KEEP.into() {
        let worst =
            colours.iter().max_by_key(|&&(colour, weight, error)| (weight * u64::from(error), colour));
        let Some(&(taken, _, 1..)) = worst else { break };
        palette.push(taken);
        for (colour, _, error) in &mut colours {
            *error = distance(*colour, taken).min(*error);
        }
    }
    palette
}

fn distance(a: Rgb, b: Rgb) -> u32 {
    let squared = |channel: usize| u32::from(a[channel].abs_diff(b[channel])).pow(2);
    squared(0) + squared(1) + squared(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_of_few_colours_come_back_as_they_were() {
        let raster = |shift: u8| Bitmap {
            size: [20, 10],
            pixels: (0..200).map(|at| [if (70..130).contains(&at) { shift } else { 0 }, at / 4, 9]).collect(),
        };
        let (frames, mut file) = ([0, 1, 1, 200, 0].map(raster), Vec::new());
        let mut writer = Writer::new(&mut file, &frames).unwrap();
        for frame in &frames {
            writer.add(frame, 7).unwrap();
        }
        writer.finish().unwrap();

        let mut decoder = ::gif::DecodeOptions::new().read_info(&file[..]).unwrap();
        let (table, mut screen) = (decoder.global_palette().unwrap().to_vec(), vec![[1; 3]; 200]);
        for frame in &frames {
            let patch = decoder.read_next_frame().unwrap().unwrap();
            assert!(patch.delay == 7 && patch.palette.is_none());
            for (pixel, &index) in screen[20 * usize::from(patch.top)..].iter_mut().zip(&*patch.buffer) {
                if index != KEEP {
                    pixel.copy_from_slice(&table[3 * usize::from(index)..][..3]);
                }
            }
            assert_eq!(screen, frame.pixels);
        }
        assert!(decoder.read_next_frame().unwrap().is_none());
    }
}
