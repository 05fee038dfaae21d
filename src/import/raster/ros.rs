//! The maps of ROS's `map_server`: a YAML file and its image, as level ground with no data where a robot may not go.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use serde_saphyr::{Spanned, UserMessageFormatter};

use super::{Coding, Dense, Pixels, Raster, Source};
use crate::import::UnknownCells;
use crate::terrain::{Crs, Placement};
use crate::{Cell, Error, ErrorKind, Result, TerrainOptions};

const MAX_BYTES: u64 = 1 << 20;
const OCCUPIED: u8 = 100;
/// Nav2 gives this grade to a cell on which the robot would touch an obstacle.
const INSCRIBED: u8 = 99;
/// The parts of red, green and blue in Rec. 601 luma, as the image library of `map_server` rounds them.
const LUMA: [f64; 3] = [306.0 / 1024.0, 601.0 / 1024.0, 117.0 / 1024.0];

/// How a pixel gives an occupancy.
struct Rule {
    mode: Mode,
    negates: bool,
    free: f64,
    occupied: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Trinary,
    Scale,
    Raw,
}

/// The file's keys. As `map_server` does, it passes over those that it does not know.
struct Keys(BTreeMap<String, Spanned<Value>>);

pub(super) fn open(source: Source, options: &TerrainOptions) -> Result<Raster> {
    if source.bytes > MAX_BYTES {
        return Err(Error::new(
            ErrorKind::TooLarge,
            "the file is past the limit of 1 MiB for a ROS map's YAML",
        )
        .fix("Give the file that has `image` and `resolution`."));
    }
    let folder = source.path.parent().unwrap_or(Path::new("")).to_owned();
    let keys = Keys::parse(&source.into_text()?)?;
    let (image, rule) = (keys.image(&folder)?, keys.rule()?);
    let size_m = keys.read("resolution", "the metres along a pixel, such as 0.05", |value| {
        number(value).filter(|size_m| (1e-6..=1e6).contains(size_m))
    })?;
    let [x, y, yaw] = keys.read("origin", "x, y and yaw, such as [-10.0, -10.0, 0.0]", |value| {
        value.as_array()?.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
    })?;

    let pixels = Source::open(&image)?.into_pixels()?;
    let (cols, rows) = (pixels.cols, pixels.rows);
    let unknown = if options.overlays.unknown_cells == Some(UnknownCells::Free) { 0 } else { OCCUPIED };
    let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| Cell { col, row }));
    let grades: Vec<u8> = cells.map(|cell| rule.occupancy(&pixels, cell).unwrap_or(unknown)).collect();
    let samples = grades.iter().map(|&grade| if grade >= INSCRIBED { f32::NAN } else { 0.0 }).collect();
    let [east, north] = [yaw.cos(), yaw.sin()].map(|part: f64| part * size_m);
    let (across, down) = ([east, north], [north, -east]);
    let placement = Some(Placement { anchor_at: [0.0, rows.into()], anchor_xy: [x, y], across, down });
    let grades = grades.iter().any(|grade| (1..INSCRIBED).contains(grade)).then(|| Raster {
        placement,
        coding: Coding { scale: Some(1.0 / f64::from(OCCUPIED)), ..Coding::default() },
        ..Raster::bare(cols, rows, Dense { cols, samples: grades })
    });
    Ok(Raster {
        placement,
        crs: Some(Crs::local(1.0)),
        grades: grades.map(Box::new),
        sidecars: vec![image],
        ..Raster::bare(cols, rows, Dense { cols, samples })
    })
}

impl Rule {
    /// From 0 to 100, if it is known.
    fn occupancy(&self, pixels: &Pixels, cell: Cell) -> Option<u8> {
        let grey: f64 =
            pixels.at(cell).rgb.into_iter().zip(LUMA).map(|(it, part)| f64::from(it) * part).sum();
        let white = f64::from(pixels.white);
        // Dividing last puts a grey that is just at a threshold on it.
        let share = if self.negates { grey } else { white - grey } / white;
        match self.mode {
            Mode::Raw => Some((255.0 * grey / white).round() as u8).filter(|&value| value <= OCCUPIED),
            _ if !pixels.is_opaque(cell) => None,
            _ if share >= self.occupied => Some(OCCUPIED),
            _ if share <= self.free => Some(0),
            Mode::Scale => Some((100.0 * (share - self.free) / (self.occupied - self.free)).round() as u8),
            Mode::Trinary => None,
        }
    }
}

impl Keys {
    fn parse(text: &str) -> Result<Self> {
        let keys: BTreeMap<String, Spanned<Value>> = serde_saphyr::from_str(text).map_err(|error| {
            let message = error.without_snippet().render_with_formatter(&UserMessageFormatter);
            let cause =
                message.lines().next().and_then(|line| line.split(" at line ").next()).unwrap_or_default();
            let fix = match text {
                _ if text.trim_start().starts_with("```") => "Delete the Markdown fences around the text.",
                _ if text.contains('\u{a0}') => "Retype its spaces: one is a no-break space.",
                _ => "Write each key once, as `key: value` from the start of a line, and start a comment with #.",
            };
            let wrong = Error::input(format!("this is not the YAML of a ROS map: {cause:.200}")).fix(fix);
            error.location().into_iter().fold(wrong, |wrong, at| wrong.at_line(at.line() as usize))
        })?;
        let mut folded = BTreeMap::new();
        for (key, value) in keys {
            if let Some(twin) = folded.insert(key.trim().to_lowercase(), value) {
                let error = Error::input(format!("`{key}` is given twice")).fix("Keep one.");
                return Err(error.at_line(twin.referenced.line() as usize));
            }
        }
        Ok(Self(folded))
    }

    fn read<T>(&self, key: &str, wanted: &str, read: impl Fn(&Value) -> Option<T>) -> Result<T> {
        let fix = format!("Give `{key}:` {wanted}.");
        let Some(Spanned { value, .. }) = self.0.get(key) else {
            return Err(Error::input(format!("the ROS map has no `{key}`")).fix(fix));
        };
        read(value).ok_or_else(|| {
            self.place(key, Error::input(format!("{key} cannot be {:.60}", value.to_string())).fix(fix))
        })
    }

    fn place(&self, key: &str, error: Error) -> Error {
        error.at_line(self.0[key].referenced.line() as usize)
    }

    fn image(&self, folder: &Path) -> Result<PathBuf> {
        let given = self.read("image", "the name of its picture, such as map.pgm", |value| {
            value.as_str().filter(|name| !name.is_empty()).map(str::to_owned)
        })?;
        let paths = [folder.join(&given), folder.join(given.replace('\\', "/"))];
        paths.iter().find(|path| path.exists()).cloned().ok_or_else(|| {
            let cause = format!("image is \"{given}\", but there is no file {}", paths[0].display());
            self.place(
                "image",
                Error::new(ErrorKind::Io, cause).fix("Give its path from the folder of this file."),
            )
        })
    }

    fn rule(&self) -> Result<Rule> {
        let word =
            |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned).trim().to_lowercase();
        let mode = |value: &Value| {
            let modes = [("trinary", Mode::Trinary), ("scale", Mode::Scale), ("raw", Mode::Raw)];
            modes.into_iter().find(|(name, _)| *name == word(value)).map(|(_, mode)| mode)
        };
        let mode =
            self.0.get("mode").map(|_| self.read("mode", "trinary, scale or raw", mode)).transpose()?;
        let negates =
            self.read("negate", "0 if black is occupied, or 1 if white is", |value| match &*word(value) {
                "0" | "0.0" | "false" | "no" | "off" => Some(false),
                "1" | "1.0" | "true" | "yes" | "on" => Some(true),
                _ => None,
            })?;
        let share = |value: &Value| number(value).filter(|share| (0.0..=1.0).contains(share));
        let occupied = self.read("occupied_thresh", "a share from 0 to 1, such as 0.65", share)?;
        let free = self.read("free_thresh", "a share from 0 to 1, such as 0.196", share)?;
        if free > occupied && mode != Some(Mode::Raw) {
            let error = Error::input(format!("free_thresh is {free}, above occupied_thresh of {occupied}"));
            return Err(self.place("free_thresh", error.fix("Check that the two are not swapped.")));
        }
        Ok(Rule { mode: mode.unwrap_or(Mode::Trinary), negates, free, occupied })
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}
