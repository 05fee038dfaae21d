//! The surface that a raster's sample stands for.

use std::collections::{BTreeMap, BTreeSet};

use super::SurfacePreset;
use super::options::{Mark, SurfaceOptions};
use crate::import::raster::{Coding, Raster};
use crate::terrain::GridCell;
use crate::{Error, Result};

pub(super) struct Classes<'a> {
    names: BTreeMap<Mark, &'a str>,
    preset: Option<SurfacePreset>,
    layer: &'a Raster,
}

impl<'a> Classes<'a> {
    pub fn new(options: &'a SurfaceOptions, layer: &'a Raster) -> Result<Self> {
        if options.preset.is_none() && options.classes.is_empty() {
            return Err(Error::input("nothing says which surfaces the surface map's values stand for").fix(
                "Give ‹surface_map.preset = \"nlcd\"› or `worldcover`, or ‹surface_map.classes.11 = \"water\"› for each.",
            ));
        }
        let names = options.classes.iter().map(|(key, surface)| Ok((Mark::parse(key)?, surface.as_str())));
        Ok(Self { names: names.collect::<Result<_>>()?, preset: options.preset, layer })
    }

    /// `None` where there is no data and no class for that. `pixel` is `None` off the raster.
    pub fn surface(&self, pixel: Option<GridCell>, sample: f64) -> Result<Option<&'a str>> {
        let no_data = self.names.get(&Mark::NoData).copied();
        let Some(GridCell { col, row }) = pixel else { return Ok(no_data) };
        let marks = self.marks(sample);
        let is_void = marks.contains(&Mark::Transparent)
            || self
                .layer
                .coding
                .no_data
                .is_some_and(|void| (void as f32).total_cmp(&(sample as f32)).is_eq());
        let preset = |mark: &Mark| match *mark {
            Mark::Number(class) => Some(self.preset?.surface(class)?.or(no_data)),
            _ => None,
        };
        let mut found: BTreeSet<_> =
            marks.iter().filter_map(|mark| self.names.get(mark).copied()).map(Some).collect();
        if found.is_empty() {
            found = if is_void { [no_data].into() } else { marks.iter().filter_map(preset).collect() };
        }
        let listed = marks.iter().map(|mark| format!("\"{}\"", mark.key())).collect::<Vec<_>>().join(" or ");
        let wrong = |what: String| Error::input(format!("pixel {col},{row} of the surface map is {what}"));
        let error = match (&Vec::from_iter(found)[..], self.preset) {
            (&[name], _) => return Ok(name),
            _ if marks.is_empty() => wrong(format!("{sample}, which is not a whole number"))
                .fix("Give a map of classes. If it was reprojected, do that again with `gdalwarp -r near`."),
            ([], Some(preset)) => wrong(format!("{listed}, which neither the preset {preset} nor `classes` has"))
                .fix("Check that the map is of that product, or name the value with ‹surface_map.classes›."),
            ([], None) => wrong(format!("{listed}, which `classes` lacks")).fix(
                "Name every value that it has, there or with ‹surface_map.classes›; \"plain\" is ground with no special surface.",
            ),
            _ => wrong(format!("{listed}, which name different surfaces"))
                .fix("List the classes by colour alone, as \"#rrggbb\"."),
        };
        Err(error.for_key("classes"))
    }

    /// Every key that would match a sample.
    fn marks(&self, sample: f64) -> BTreeSet<Mark> {
        if sample.is_nan() || sample.fract() != 0.0 {
            return sample.is_nan().then_some(Mark::Transparent).into_iter().collect();
        }
        let (number, palette, Coding { white, is_packed, .. }) =
            (sample as i64, &self.layer.palette, self.layer.coding);
        let is_grey = |[red, green, blue]: [i64; 3]| red == green && green == blue;
        if let Some(&[red, green, blue, alpha]) =
            usize::try_from(number).ok().and_then(|index| palette.get(index))
        {
            // A paint program may store grey values as a palette, so a number could mean either. A GIS does not.
            let may_be_grey = self.layer.placement.is_none()
                && palette.iter().all(|&[red, green, blue, _]| is_grey([red, green, blue].map(i64::from)));
            let grey = (may_be_grey && alpha > 0).then_some(Mark::Number(red.into()));
            let look = if alpha == 0 { Mark::Transparent } else { Mark::Colour([red, green, blue]) };
            return [Mark::Number(number), look].into_iter().chain(grey).collect();
        }
        let Some(white) = white.or(is_packed.then_some(255.0)) else { return [Mark::Number(number)].into() };
        let levels = white as i64 + 1;
        let rgb = if is_packed {
            [levels * levels, levels, 1].map(|unit| number / unit % levels)
        } else {
            [number; 3]
        };
        let colour = Mark::Colour(rgb.map(|channel| (channel as f64 * 255.0 / white).round() as u8));
        is_grey(rgb).then_some(Mark::Number(rgb[0])).into_iter().chain([colour]).collect()
    }
}
