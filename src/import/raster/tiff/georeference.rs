//! What a TIFF's tags say of where it lies and of what its samples mean.

use std::path::Path;

use super::directory::Tags;
use super::faults::damaged;
use crate::import::TerrainOptions;
use crate::import::raster::notes::Notes;
use crate::import::raster::{Raster, beside, notes};
use crate::io::tiff_tags as tag;
use crate::terrain::Placement;
use crate::terrain::crs::proj::geokeys::keys::GeoKeys;
use crate::{Error, Result};

const VERTICAL_CRS_KEY: u16 = 4096;

/// Fills in what the tags give. Returns whether anything, in the file or beside it, says where it lies.
pub(super) fn read(tags: &mut Tags, options: &TerrainOptions, layer: &mut Raster) -> Result<bool> {
    let path = &tags.handle.store.path;
    let keys = GeoKeys {
        directory: tags.wholes(tag::GEO_KEYS)?.into_iter().map(|value| value as u16).collect(),
        doubles: tags.reals(tag::GEO_DOUBLES)?,
        ascii: tags.text(tag::GEO_ASCII)?,
    };
    let (scale, ties) = (tags.reals(tag::PIXEL_SCALE)?, tags.reals(tag::TIE_POINTS)?);
    let beside = Notes::beside(path)?.map(|(notes, _)| notes).unwrap_or_default();
    let is_placed_beside = beside.placement.is_some() || beside::world_file(path).is_some();
    let own = placement(&scale, &ties, &tags.reals(tag::TRANSFORMATION)?, keys.is_pixel_point(), path);
    // Tags that cannot be followed do no harm if something else takes their place.
    let is_waived = own.is_err() && !is_placed_beside && scale.is_empty() && options.cell_size_m.is_some();
    layer.placement = if is_placed_beside || is_waived { own.unwrap_or_default() } else { own? };
    if options.crs.is_none() && beside.crs.is_none() && !keys.directory.is_empty() && !is_waived {
        layer.crs = keys.crs()?;
    }

    layer.coding.unit_m = keys.height_unit_m();
    let mut notes = Notes::of_tag(&tags.text(tag::GDAL_METADATA)?)?;
    let no_data = tags.text(tag::GDAL_NO_DATA)?;
    // Even where the options replace it, it is the value of the chunks that a sparse file leaves out.
    notes.no_data = match notes::number("no-data value", &no_data) {
        _ if no_data.trim().is_empty() => None,
        Err(_) if options.no_data.is_some() => Some(f64::NAN),
        number => Some(number?),
    };
    if let (&[_, _, times, ..], &[_, _, sample, _, _, z, ..]) = (&scale[..], &ties[..])
        && notes.scale.or(notes.offset).is_none()
        && times != 0.0
        && (times, z - sample * times) != (1.0, 0.0)
        && keys.directory.chunks(4).skip(1).any(|key| key[0] == VERTICAL_CRS_KEY)
    {
        // Before version 1.1 of GeoTIFF, writers put anything there.
        if keys.directory[2] >= 1 {
            (notes.scale, notes.offset) = (Some(times), Some(z - sample * times));
        } else if options.height_scale.or(options.height_offset).is_none() {
            layer.ambiguities.push(
                Error::input(format!(
                    "the file's pixel scale has a z of {times}, which a GeoTIFF 1.0 may not mean"
                ))
                .fix(format!(
                    "If it is meant, give ‹height_scale = {times}› and ‹height_offset = {}›. If not, give ‹height_scale = 1›.",
                    z - sample * times
                )),
            );
        }
    }
    notes.apply_coding(layer, options)?;
    Ok(layer.placement.is_some() || is_placed_beside)
}

fn placement(
    scale: &[f64],
    ties: &[f64],
    matrix: &[f64],
    is_point: bool,
    path: &Path,
) -> Result<Option<Placement>> {
    let shift = if is_point { 0.5 } else { 0.0 };
    match (scale, ties, matrix) {
        (&[_, down, ..], [_, _, _, _, _, _, ..], _) if down < 0.0 => Err(Error::input(
            "its pixel scale is negative in y, which the standard takes for south at the top, and GDAL for north",
        )
        .fix(format!(
            "If the first row is the southern one, run `gdal_translate --config GTIFF_HONOUR_NEGATIVE_SCALEY YES \"{}\" \
             settled.tif`; if not, the same with NO. A world file beside it also settles it.",
            path.display()
        ))),
        (&[across, down, ..], &[col, row, _, x, y, _, ..], _) if across != 0.0 && down != 0.0 => Ok(Some(Placement {
            anchor_at: [col + shift, row + shift],
            anchor_xy: [x, y],
            across: [across, 0.0],
            down: [0.0, -down],
        })),
        (_, _, &[ax, dx, _, x, ay, dy, _, y, _, _, _, _, _, _, _, _]) => {
            Ok(Some(Placement { anchor_at: [shift; 2], anchor_xy: [x, y], across: [ax, ay], down: [dx, dy] }))
        }
        (_, [], []) => Ok(None),
        (_, _, []) if ties.len() >= 18 => Err(notes::control_points(path)),
        _ => Err(damaged("its georeference gives no cell size")),
    }
}
