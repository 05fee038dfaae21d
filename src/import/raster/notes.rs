//! What GDAL notes about a raster in XML: in a TIFF's own tag, or in an `.aux.xml` file beside any raster.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::{Raster, beside};
use crate::import::{HeightUnit, TerrainOptions};
use crate::io::text;
use crate::io::xml::elements;
use crate::terrain::{Crs, Placement};
use crate::{Error, Result};

/// Of the bands, only the first counts.
#[derive(Default)]
pub(super) struct Notes {
    pub placement: Option<Placement>,
    pub crs: Option<String>,
    has_control_points: bool,
    pub no_data: Option<f64>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    unit: Option<String>,
}

/// Replaces what a raster's own file says with what its `.aux.xml` does, as GDAL would.
pub(super) fn complete(layer: &mut Raster, raster: &Path, options: &TerrainOptions) -> Result<()> {
    let Some((mut notes, path)) = Notes::beside(raster)? else { return Ok(()) };
    layer.placement = notes.placement.or(layer.placement);
    if notes.has_control_points && notes.placement.is_none() {
        if layer.placement.is_none() && options.cell_size_m.is_none() {
            return Err(control_points(raster));
        }
        layer.warnings.push(format!(
            "The ground control points in {} are left out.",
            crate::base::names::shown_path(&path)
        ));
    }
    if let Some(text) = notes.crs.as_ref().filter(|_| options.crs.is_none()) {
        layer.crs = Some(Crs::parse(text).map_err(|error| error.in_file(&path))?);
    }
    if layer.coding.is_packed {
        notes.no_data = notes.no_data.map(|value| value * f64::from(0x01_01_01));
    }
    notes.apply_coding(layer, options).map_err(|error| error.in_file(&path))?;
    layer.sidecars.push(path);
    Ok(())
}

impl Notes {
    pub fn beside(raster: &Path) -> Result<Option<(Self, PathBuf)>> {
        let Some(path) = beside::appended(raster, "aux.xml") else { return Ok(None) };
        let notes = Self::of_file(&text::read(&path)?).map_err(|error| error.in_file(&path))?;
        Ok(Some((notes, path)))
    }

    fn of_file(xml: &str) -> Result<Self> {
        let mut notes = Self::default();
        elements(
            xml,
            |detail, line| damaged(detail).at_line(line),
            |path, text| {
                let name = path[path.len() - 1].name().to_ascii_lowercase();
                notes.has_control_points |= name == "gcp" || name == "sourcegcps";
                match (path, &*name) {
                    _ if text.is_empty() => {}
                    ([_, _], "srs") => notes.crs = Some(text.to_owned()),
                    ([_, _], "geotransform") => notes.placement = placement(text)?,
                    ([_, band, _], _) if band.attribute("band").as_deref() == Some("1") => {
                        notes.set(&name, text)?
                    }
                    _ => {}
                }
                Ok(())
            },
        )?;
        Ok(notes)
    }

    pub fn of_tag(xml: &str) -> Result<Self> {
        let mut notes = Self::default();
        elements(
            xml,
            |detail, _| damaged(detail),
            |path, text| match path {
                [_, item] if item.attribute("sample").as_deref() == Some("0") && !text.is_empty() => {
                    notes.set(&item.attribute("role").unwrap_or_default(), text)
                }
                _ => Ok(()),
            },
        )?;
        Ok(notes)
    }

    fn set(&mut self, name: &str, text: &str) -> Result<()> {
        match name {
            "nodatavalue" => self.no_data = Some(number("no-data value", text)?),
            "scale" => self.scale = Some(number("scale", text)?),
            "offset" => self.offset = Some(number("offset", text)?),
            "unittype" => self.unit = Some(text.to_owned()),
            _ => {}
        }
        Ok(())
    }

    /// Replaces those parts of a layer's coding that these give.
    pub fn apply_coding(&self, layer: &mut Raster, options: &TerrainOptions) -> Result<()> {
        let (scale, offset) = (
            options.height_scale.or(self.scale).unwrap_or(1.0),
            options.height_offset.or(self.offset).unwrap_or(0.0),
        );
        if !scale.is_normal() || !offset.is_finite() {
            return Err(Error::input(format!(
                "its heights have a scale of {scale} and an offset of {offset}"
            ))
            .fix("Give the right ones with ‹height_scale› and ‹height_offset›."));
        }
        let coding = &mut layer.coding;
        // GDAL leaves out whichever of the two changes nothing.
        if self.scale.or(self.offset).is_some() {
            (coding.scale, coding.offset) = (self.scale.or(Some(1.0)), self.offset);
        }
        coding.no_data = self.no_data.or(coding.no_data);
        let Some(unit) = self.unit.as_ref().filter(|_| options.height_unit.is_none()) else { return Ok(()) };
        coding.unit_m = unit_m(unit).or(coding.unit_m);
        if coding.unit_m.is_none() {
            layer.ambiguities.push(
                Error::input(format!(
                    "the file gives its heights in `{unit:.40}`, which is no known unit of length"
                ))
                .fix("Give ‹height_unit›, and ‹height_scale› if they need one."),
            );
        }
        Ok(())
    }
}

fn unit_m(name: &str) -> Option<f64> {
    let letters: String = name.to_lowercase().chars().filter(char::is_ascii_alphabetic).collect();
    let word = letters.replace("meter", "metre").replace("feet", "foot").replace("foot", "ft");
    Some(match word.strip_suffix("metres").or(word.strip_suffix("metre")).map_or(&*word, |prefix| prefix) {
        "" if word.is_empty() => return None,
        "" | "m" | "masl" => 1.0,
        "km" | "kilo" => 1000.0,
        "dm" | "deci" => 0.1,
        "cm" | "centi" => 0.01,
        "mm" | "milli" => 0.001,
        "ft" | "internationalft" | "ftintl" | "ftinternational" => HeightUnit::Foot.in_m(),
        "usft" | "ftus" | "ussurveyft" | "surveyft" | "ftsurveyus" | "ftussurvey" => {
            HeightUnit::UsFoot.in_m()
        }
        _ => return None,
    })
}

pub(super) fn number(what: &str, text: &str) -> Result<f64> {
    // Old programs on Windows print these for what is not finite, and some locales a decimal comma.
    let plain = match text.trim() {
        text if text.contains("#INF") => text.replace("1.#INF", "inf"),
        text if text.contains("#QNAN") || text.contains("#IND") => "nan".to_owned(),
        text => text.replace(',', "."),
    };
    plain.parse().map_err(|_| {
        Error::input(format!("its {what} is `{:.40}`, which is not a number", text.trim().escape_debug()))
            .fix("Export the map again.")
    })
}

/// The corner's x and what a column and a row add to it, then the same for y.
fn placement(text: &str) -> Result<Option<Placement>> {
    match text.split(',').map(|word| number("geotransform", word)).collect::<Result<Vec<_>>>()?[..] {
        // GDAL's way to say that there is none.
        [0.0, 1.0, 0.0, 0.0, 0.0, 1.0] => Ok(None),
        [x, ax, dx, y, ay, dy] => {
            Ok(Some(Placement { anchor_at: [0.0; 2], anchor_xy: [x, y], across: [ax, ay], down: [dx, dy] }))
        }
        _ => Err(damaged("the geotransform is not six numbers")),
    }
}

pub(super) fn control_points(raster: &Path) -> Error {
    Error::input("the map is placed by ground control points, so its cells have no one size")
        .fix(format!("Put it on a grid with `gdalwarp -r bilinear \"{}\" warped.tif`.", raster.display()))
}

fn damaged(detail: impl Display) -> Error {
    Error::input(format!("GDAL's notes on the map, which may scale its heights, are damaged ({detail})"))
        .fix("Export the map again.")
}
