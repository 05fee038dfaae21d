//! How to read a heightmap: what its file leaves out, or has wrong, and which part of it is wanted.

use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use super::cell_weights::CellWeights;
use super::format_options::FormatOptions;
use super::keys::{HEIGHT_KEYS, LAYER_KEYS};
use super::layers::Overlays;
use super::{Window, cell_weights};
use crate::base::names::named;
use crate::io::document::{Table, Value, inline_table};
use crate::terrain::{Crs, Grid, check_gravity, check_smoothing};
use crate::{Error, Result};

/// How to read a heightmap, and what to lay over it. Each value replaces the one in a terrain's TOML file, and
/// in the heightmap itself; files of layers, zones, obstacles and sites are added to those that it names.
///
/// ```no_run
/// use hillwise::{Terrain, TerrainOptions};
///
/// let scale = TerrainOptions::new().cell_size_m([30.0, 30.0]).height_range_m([0.0, 850.0]);
/// let terrain = Terrain::open_with("valley.png", &scale)?;
/// let part = TerrainOptions::new().window("lonlat:-113.1,37.2,-112.9,37.4".parse()?).resample(2);
/// let terrain = Terrain::open_with("canyon.tif", &part)?;
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TerrainOptions {
    pub(super) cell_size_m: Option<[f64; 2]>,
    pub(super) origin: Option<[f64; 2]>,
    pub(super) crs: Option<String>,
    pub(super) height_range_m: Option<[f64; 2]>,
    pub(super) encoding: Option<HeightEncoding>,
    pub(super) height_scale: Option<f64>,
    pub(super) height_offset: Option<f64>,
    pub(super) height_unit: Option<HeightUnit>,
    pub(super) height_level_m: Option<f64>,
    pub(super) no_data: Option<f64>,
    pub(super) window: Option<Window>,
    pub(super) resample: Option<u32>,
    pub(super) smooth_heights_cells: Option<f64>,
    pub(super) gravity_mps2: Option<f64>,
    pub(super) formats: FormatOptions,
    pub(super) overlays: Overlays,
    /// Whether samples are classes, so that an image gives its indices or colours, not its greys.
    pub(super) reads_classes: bool,
    /// Whether to read no heights, and to give one cell in their place: the start of a [`LargeMap`](crate::LargeMap).
    pub(super) is_outline: bool,
    pub(crate) cell_weights: CellWeights,
    pub(super) progress: Option<Progress>,
}

/// How an image's red, green and blue hold a height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HeightEncoding {
    /// Mapbox's: tenths of a metre from −10,000 m.
    TerrainRgb,
    /// Mapzen's: 256ths of a metre from −32,768 m.
    Terrarium,
}

named!(HeightEncoding, "encoding", { TerrainRgb => "terrain-rgb", Terrarium => "terrarium" });

/// The unit of a file's heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HeightUnit {
    /// Metres.
    Metre,
    /// Feet of 0.3048 m.
    Foot,
    /// US survey feet, of 1200/3937 m.
    UsFoot,
}

named!(HeightUnit, "unit of height", { Metre => "m", Foot => "ft", UsFoot => "us-ft" });

impl HeightUnit {
    pub(super) fn in_m(self) -> f64 {
        match self {
            Self::Metre => 1.0,
            Self::Foot => 0.3048,
            Self::UsFoot => 1200.0 / 3937.0,
        }
    }
}

#[derive(Clone)]
pub(super) struct Progress(pub Arc<dyn Fn(u64, u64) + Send + Sync>);

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Progress")
    }
}

impl TerrainOptions {
    /// Options that change nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The distance on the ground between neighbouring samples, `[east, north]`. A georeferenced file keeps
    /// its map coordinates, and a scan or a mesh is gridded at this size.
    pub fn cell_size_m(self, cell_size_m: [f64; 2]) -> Self {
        Self { cell_size_m: Some(cell_size_m), ..self }
    }

    /// The map coordinates of the whole grid's lower left corner.
    pub fn origin(self, x: f64, y: f64) -> Self {
        Self { origin: Some([x, y]), ..self }
    }

    /// What its map coordinates are in: a code such as `EPSG:32611`, a PROJ string, WKT, or `grid_cell` for
    /// metres from nowhere in particular.
    pub fn crs(self, crs: impl Into<String>) -> Self {
        Self { crs: Some(crs.into()), ..self }
    }

    /// For an image: the heights of black and of its format's full white.
    pub fn height_range_m(self, height_range_m: [f64; 2]) -> Self {
        Self { height_range_m: Some(height_range_m), ..self }
    }

    /// For an image whose colours hold heights.
    pub fn encoding(self, encoding: HeightEncoding) -> Self {
        Self { encoding: Some(encoding), ..self }
    }

    /// A height is its sample times this, plus the [offset](Self::height_offset).
    pub fn height_scale(self, scale: f64) -> Self {
        Self { height_scale: Some(scale), ..self }
    }

    /// The height of a sample of 0.
    pub fn height_offset(self, offset: f64) -> Self {
        Self { height_offset: Some(offset), ..self }
    }

    /// The unit of those heights.
    pub fn height_unit(self, unit: HeightUnit) -> Self {
        Self { height_unit: Some(unit), ..self }
    }

    /// The step to which the heights were rounded; 0 if they are exact. By default it is one grey level of an
    /// image, or one unit where a file's heights are all whole numbers.
    pub fn height_level_m(self, level_m: f64) -> Self {
        Self { height_level_m: Some(level_m), ..self }
    }

    /// The one sample that is not ground; NaN for none. Without it, the file's own value and the usual
    /// markers (such as −32768 and −9999) are not.
    pub fn no_data(self, sample: f64) -> Self {
        Self { no_data: Some(sample), ..self }
    }

    /// Reads only this part.
    pub fn window(self, window: Window) -> Self {
        Self { window: Some(window), ..self }
    }

    /// Makes one cell of each square with so many on a side. Its height is their mean, and it is ground
    /// only if they all are. A cliff that blocks a robot on the source's cells still blocks it.
    pub fn resample(self, cells: u32) -> Self {
        Self { resample: Some(cells), ..self }
    }

    /// Blurs the heights with a Gaussian of this standard deviation, from 0 (none) to 100 cells, to
    /// take out the steps between grey levels. It softens real steps too.
    pub fn smooth_heights_cells(self, sigma: f64) -> Self {
        Self { smooth_heights_cells: Some(sigma), ..self }
    }

    /// The acceleration of gravity, in place of that of the map's body or of a robot's profile.
    pub fn gravity_mps2(self, gravity_mps2: f64) -> Self {
        Self { gravity_mps2: Some(gravity_mps2), ..self }
    }

    /// Calls `report(done, all)`, from any thread, as cells are read. A file may be read twice.
    pub fn on_progress(self, report: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Progress(Arc::new(report))), ..self }
    }

    /// The options, less those that only an image can take.
    pub(crate) fn not_for_images(self) -> Self {
        Self { height_range_m: None, encoding: None, ..self }
    }

    /// The options' keys in a terrain's file, and in an experiment's.
    pub(crate) fn keys() -> Vec<&'static str> {
        [&HEIGHT_KEYS[..], FormatOptions::KEYS, &LAYER_KEYS].concat()
    }

    pub(crate) fn from_table(root: &Table, folder: &Path) -> Result<Self> {
        fn parsed<T: FromStr<Err = Error>>(root: &Table, key: &str) -> Result<Option<T>> {
            root.get(key).map(|value| value.text()?.parse().map_err(|error| value.place(error))).transpose()
        }
        let number = |key| root.get(key).map(|value| value.number()).transpose();
        let pair = |key, example| root.get(key).map(|value| value.pair(example)).transpose();
        let cell_size_m = |value: Value| match value.as_list() {
            Some(_) => value.pair("[east, north], or as one number"),
            None => value.number().map(|size_m| [size_m; 2]),
        };
        let crs = |value: Value| match value.as_number() {
            Some(code) => Ok(format!("EPSG:{code}")),
            None => value.text().map(str::to_owned),
        };
        let resample = |value: Value| {
            crate::io::decimal::whole(value.number()?).ok_or_else(|| value.must_be("a whole number of cells"))
        };
        let no_data =
            |value: Value| value.as_number().ok_or_else(|| value.must_be("a number, or nan for none"));
        let options = Self {
            cell_size_m: root.get("cell_size_m").map(cell_size_m).transpose()?,
            origin: pair("origin", "[376000, 3788000]")?,
            crs: root.get("crs").map(crs).transpose()?,
            height_range_m: pair("height_range_m", "[0, 850]")?,
            encoding: parsed(root, "encoding")?,
            height_scale: number("height_scale")?,
            height_offset: number("height_offset")?,
            height_unit: parsed(root, "height_unit")?,
            height_level_m: number("height_level_m")?,
            no_data: root.get("no_data").map(no_data).transpose()?,
            window: parsed(root, "window")?,
            resample: root.get("resample").map(resample).transpose()?,
            smooth_heights_cells: number("smooth_heights_cells")?,
            gravity_mps2: number("gravity_mps2")?,
            formats: FormatOptions::from_table(root)?,
            overlays: Overlays::from_table(root, folder)?,
            reads_classes: false,
            is_outline: false,
            cell_weights: cell_weights::from_table(root)?,
            progress: None,
        };
        options.check().map_err(|error| root.place(error))?;
        Ok(options)
    }

    /// Each of [`Self::keys`] that is set, with its value in TOML.
    pub(crate) fn settings(&self) -> impl Iterator<Item = (&'static str, String)> {
        let pair = |pair: Option<[f64; 2]>| pair.map(|[first, second]| format!("[{first}, {second}]"));
        let number = |number: Option<f64>| number.map(|number| number.to_string().to_lowercase());
        let quoted = |text: Option<String>| text.map(|text| serde_json::Value::from(text).to_string());
        let values = [
            pair(self.cell_size_m),
            pair(self.origin),
            quoted(self.crs.clone()),
            pair(self.height_range_m),
            quoted(self.encoding.map(|encoding| encoding.to_string())),
            number(self.height_scale),
            number(self.height_offset),
            quoted(self.height_unit.map(|unit| unit.to_string())),
            number(self.height_level_m),
            number(self.no_data),
            quoted(self.window.as_ref().map(Window::to_string)),
            number(self.resample.map(f64::from)),
            number(self.smooth_heights_cells),
            number(self.gravity_mps2),
            inline_table(&self.cell_weights),
        ];
        HEIGHT_KEYS
            .into_iter()
            .zip(values)
            .filter_map(|(key, value)| Some((key, value?)))
            .chain(self.formats.settings())
            .chain(self.overlays.settings())
    }

    /// Whether a key of [`Self::settings`] holds paths.
    pub(crate) fn names_files(key: &str) -> bool {
        ["surface_map.file", "keep_out", "obstacles", "sites", "layers"].contains(&key)
    }

    /// These options, and where they are silent, the other's. One way to scale heights replaces any other.
    pub(crate) fn or(&self, other: &Self) -> Self {
        let has_own_way =
            |way: usize| self.ways().iter().enumerate().any(|(own, &is_set)| is_set && own != way);
        let [range, encoding, scale] = [0, 1, 2].map(|way| if has_own_way(way) { self } else { other });
        Self {
            cell_size_m: self.cell_size_m.or(other.cell_size_m),
            origin: self.origin.or(other.origin),
            crs: self.crs.clone().or_else(|| other.crs.clone()),
            height_range_m: self.height_range_m.or(range.height_range_m),
            encoding: self.encoding.or(encoding.encoding),
            height_scale: self.height_scale.or(scale.height_scale),
            height_offset: self.height_offset.or(scale.height_offset),
            height_unit: self.height_unit.or(scale.height_unit),
            height_level_m: self.height_level_m.or(other.height_level_m),
            no_data: self.no_data.or(other.no_data),
            window: self.window.clone().or_else(|| other.window.clone()),
            resample: self.resample.or(other.resample),
            smooth_heights_cells: self.smooth_heights_cells.or(other.smooth_heights_cells),
            gravity_mps2: self.gravity_mps2.or(other.gravity_mps2),
            formats: self.formats.or(&other.formats),
            overlays: self.overlays.or(&other.overlays),
            reads_classes: self.reads_classes,
            is_outline: self.is_outline,
            cell_weights: other.cell_weights.clone().into_iter().chain(self.cell_weights.clone()).collect(),
            progress: self.progress.clone().or_else(|| other.progress.clone()),
        }
    }

    /// Whether the user has said how samples give heights, and so that they do.
    pub(super) fn scales_heights(&self) -> bool {
        self.ways().contains(&true)
    }

    /// Whether each way to turn samples into heights is used: a range, an encoding, and a scale.
    fn ways(&self) -> [bool; 3] {
        let is_scaled = self.height_scale.or(self.height_offset).is_some() || self.height_unit.is_some();
        [self.height_range_m.is_some(), self.encoding.is_some(), is_scaled]
    }

    pub(super) fn check(&self) -> Result<()> {
        self.cell_size_m.map(|cell_size_m| Grid::new(1, 1, cell_size_m)).transpose()?;
        cell_weights::check(&self.cell_weights)?;
        self.formats.check()?;
        self.overlays.check()?;
        self.smooth_heights_cells.map(check_smoothing).transpose()?;
        self.gravity_mps2.map(check_gravity).transpose()?;
        self.crs.as_deref().map(Crs::parse).transpose().map_err(|error| error.for_key("crs"))?;
        let (key, cause, fix) = match *self {
            Self { height_range_m: Some([black, white]), .. } if !(white - black).is_normal() => (
                "height_range_m",
                format!("the height range is {black} to {white}, but needs two different numbers"),
                "Give the heights in metres of black and of white.",
            ),
            Self { height_scale: Some(scale), .. } if !scale.is_normal() => (
                "height_scale",
                format!("the height scale is {scale}"),
                "Give the height of one step of a sample.",
            ),
            Self { height_offset: Some(offset), .. } if !offset.is_finite() => (
                "height_offset",
                format!("the height offset is {offset}"),
                "Give the height of a sample of 0.",
            ),
            Self { height_level_m: Some(level_m), .. } if !(0.0..=1e6).contains(&level_m) => (
                "height_level_m",
                format!("the heights are rounded to {level_m} m"),
                "Give the step between two levels in metres, or 0 if the heights are exact.",
            ),
            Self { origin: Some([x, y]), .. } if !(x.is_finite() && y.is_finite()) => {
                ("origin", format!("the origin {x},{y} is not a point"), "Give finite numbers.")
            }
            Self { resample: Some(0), .. } => (
                "resample",
                "0 cells cannot be resampled into one".to_owned(),
                "Give 2 to halve each side, or more.",
            ),
            _ if self.ways().into_iter().filter(|&is_used| is_used).count() > 1 => (
                if self.encoding.is_some() { "encoding" } else { "height_range_m" },
                "the heights are scaled in more than one way".to_owned(),
                "Give a height range, or an encoding, or a scale, offset and unit.",
            ),
            _ => return Ok(()),
        };
        Err(Error::input(cause).fix(fix).for_key(key))
    }
}

impl TerrainOptions {
    /// Sets the [weight](crate::Terrain::with_weight) of a symbol in a maze, a Moving AI map or a city map, where
    /// it may be a wall or a new symbol, and infinity makes a wall. On any other terrain, it names a surface.
    pub fn cell_weight(mut self, symbol: impl Into<String>, weight: f64) -> Self {
        self.cell_weights.insert(symbol.into(), weight);
        self
    }
}
