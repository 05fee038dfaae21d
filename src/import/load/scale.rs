//! From samples to heights in metres.

use std::path::Path;

use crate::import::raster::Raster;
use crate::import::{HeightEncoding, HeightUnit, TerrainOptions};
use crate::terrain::Crs;
use crate::{Error, Result};

/// A height is `plus + times × sample / over`. Dividing last keeps round heights exact.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scale {
    times: f64,
    over: f64,
    plus: f64,
}

impl Scale {
    pub const METRES: Self = Self { times: 1.0, over: 1.0, plus: 0.0 };

    pub fn new(layer: &Raster, options: &TerrainOptions, ambiguities: &mut Vec<Error>) -> Result<Self> {
        let (coding, crs) = (&layer.coding, layer.crs.as_ref());
        ambiguities.extend(check_palette(layer)?.filter(|_| !options.scales_heights()));
        if let Some([black_m, white_m]) = options.height_range_m {
            let over = coding.white.ok_or_else(|| {
                Error::input("a height range is for images, but these samples are heights")
                    .fix("Leave the range out. To rescale them, give ‹height_scale› and ‹height_offset›.")
                    .for_key("height_range_m")
            })?;
            return Ok(Self { times: white_m - black_m, over, plus: black_m });
        }
        match options.encoding {
            Some(_) if !coding.is_packed => return Err(HeightEncoding::unfit().for_key("encoding")),
            Some(HeightEncoding::TerrainRgb) => return Ok(Self { times: 1.0, over: 10.0, plus: -10_000.0 }),
            Some(HeightEncoding::Terrarium) => return Ok(Self { times: 1.0, over: 256.0, plus: -32_768.0 }),
            None => {}
        }
        let unit_m =
            options.height_unit.map(HeightUnit::in_m).or(coding.unit_m).or(crs.and_then(Crs::height_unit_m));
        if let Some(map_unit_m) =
            crs.and_then(Crs::unit_m).filter(|map_unit_m| unit_m.is_none() && (map_unit_m - 1.0).abs() > 1e-3)
        {
            ambiguities.push(
                Error::input(format!(
                    "the map's coordinates are in units of {map_unit_m:.4} m, but its file gives no unit for heights"
                ))
                .fix("Say which it is with ‹height_unit = \"m\"›, `ft` or `us-ft`."),
            );
        }
        ambiguities.extend((crs.is_some_and(Crs::counts_depths) && options.height_scale.is_none()).then(
            || {
                Error::input("the map's vertical system counts depths, so its samples may grow downwards")
                    .fix(
                        "If they do, give ‹height_scale = -1›. If they are heights, give ‹height_scale = 1›.",
                    )
            },
        ));
        let unit_m = unit_m.unwrap_or(1.0);
        let (scale, offset) =
            (options.height_scale.or(coding.scale), options.height_offset.or(coding.offset));
        Ok(Self { times: scale.unwrap_or(1.0) * unit_m, over: 1.0, plus: offset.unwrap_or(0.0) * unit_m })
    }

    #[inline]
    pub fn height_m(self, sample: f64) -> f64 {
        self.plus + self.times * sample / self.over
    }

    /// The height between two samples that are so far apart.
    pub fn step_m(self, samples: f64) -> f64 {
        self.times.abs() * samples / self.over
    }
}

/// A palette's indices are the samples. In an image, they stand for heights only if they are its greys in order.
fn check_palette(layer: &Raster) -> Result<Option<Error>> {
    let last = layer.palette.len().saturating_sub(1).max(1);
    let is_own_grey = |(index, colour): (usize, &[u8; 4])| {
        colour[..3].iter().all(|&channel| usize::from(channel).abs_diff(index * 255 / last) <= 1)
    };
    if layer.palette.iter().enumerate().all(is_own_grey) {
        return Ok(None);
    }
    if layer.coding.grey_level.is_some() {
        return Err(Error::input("this is a picture with a palette, not a heightmap")
            .fix("Export the heights in shades of grey, best as a 16-bit PNG."));
    }
    Ok(Some(
        Error::input("the map has a palette, as maps of classes do, so its samples may not be heights")
            .fix("If they are, give their unit, as in ‹height_unit = \"m\"›. If they are classes, give it as ‹surface_map.file›."),
    ))
}

/// Refuses a raster whose cell size, or scale of heights, neither its file nor the options give.
pub(super) fn check_given(layer: &Raster, path: Option<&Path>, options: &TerrainOptions) -> Result<()> {
    let lacks_size = layer.placement.is_none() && options.cell_size_m.is_none();
    let lacks_range = layer.coding.grey_level.is_some()
        && options.height_range_m.is_none()
        && options.height_scale.or(layer.coding.scale).is_none();
    let (missing, what, settings, lines) = match (lacks_size, lacks_range) {
        (false, false) => return Ok(()),
        (true, true) => (
            "its cell size and its height range are",
            "the metres between pixels and the heights of black and white",
            "‹cell_size_m = 30› and ‹height_range_m = [0, 850]›",
            ", `cell_size_m = 30` and `height_range_m = [0, 850]`",
        ),
        (true, false) => (
            "its cell size is",
            "the metres between samples",
            "‹cell_size_m = 30›",
            " and `cell_size_m = 30`",
        ),
        (false, true) => (
            "its height range is",
            "the heights of black and white",
            "‹height_range_m = [0, 850]›",
            " and `height_range_m = [0, 850]`",
        ),
    };
    let Some(name) = path.and_then(Path::file_name) else {
        return Err(Error::input("the terrain has no cell_size_m").fix(
            "Give the metres between samples, as in ‹cell_size_m = 10›. In a file, `cell_size_m` goes above the first [table].",
        ));
    };
    let why = if layer.coding.grey_level.is_some() {
        "an image has no scale"
    } else {
        "the file has no georeference"
    };
    Err(Error::input(format!("{why}, and {missing} not given")).fix(format!(
        "Give {what}, as {settings}, or open a TOML file with the lines `heightmap = \"{}\"`{lines}.",
        name.display()
    )))
}
