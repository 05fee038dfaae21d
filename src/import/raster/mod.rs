//! Rasters: one file for each format, which opens a [`Source`] as a [`Raster`]. `load` makes terrains of those.

mod ascii_grid;
#[cfg_attr(not(feature = "images"), path = "no_codecs.rs")]
mod codecs;
mod foreign;
mod header;
mod levels;
#[cfg_attr(not(feature = "gis"), path = "no_notes.rs")]
mod notes;
mod numpy;
mod picture;
mod pixels;
mod raw;
#[cfg_attr(not(feature = "gis"), path = "no_ros.rs")]
mod ros;
mod sheet;
mod sidecar;
mod source;
mod srtm;
#[cfg_attr(not(feature = "gis"), path = "no_tiff.rs")]
mod tiff;
mod upright;

pub(crate) use codecs::encode_grey_png;
pub(super) use header::{Coding, Dense, Raster, Samples, Sink};
pub(super) use pixels::{Pixels, hex};
pub(super) use source::Source;

use super::TerrainOptions;
use crate::{Error, Result};
use source::Stream;

struct Reader {
    /// As a list of formats has it.
    name: &'static str,
    /// By its contents, wherever the format has any mark.
    recognises: fn(&Source) -> bool,
    open: fn(Source, &TerrainOptions) -> Result<Raster>,
}

/// The first that recognises a file reads it.
const READERS: &[Reader] = &[
    // A tile has no mark, so its first heights may look like another format's.
    Reader { name: "SRTM (.hgt)", recognises: srtm::recognises, open: srtm::open },
    Reader { name: "GeoTIFF", recognises: Source::is_tiff, open: tiff::open },
    Reader { name: "PNG, PGM, JPEG, BMP", recognises: picture::recognises, open: picture::open },
    Reader { name: "NumPy (.npy)", recognises: numpy::recognises, open: numpy::open },
    Reader { name: "ROS map YAML", recognises: Source::is_ros_map, open: ros::open },
    Reader { name: "ESRI ASCII grid", recognises: ascii_grid::recognises, open: ascii_grid::open },
    Reader {
        name: "rows of heights (.csv), points (.xyz)",
        recognises: sheet::recognises,
        open: sheet::open,
    },
];

impl Source {
    /// Whether its format is known, even if only as one that cannot be read.
    pub fn is_raster(&self) -> bool {
        READERS.iter().any(|reader| (reader.recognises)(self)) || foreign::refusal(self).is_some()
    }

    /// Opens it with row 0 in the north, and with the projection and the place that the options give it.
    pub fn into_layer(self, options: &TerrainOptions) -> Result<Raster> {
        let reader = READERS.iter().find(|reader| (reader.recognises)(&self));
        let (open, path) = (reader.ok_or_else(|| self.unknown_format())?.open, self.path.clone());
        let opened = open(self, options).and_then(|layer| sidecar::complete(layer, &path, options));
        opened.and_then(|layer| upright::turn(layer, &path)).map_err(|error| error.in_file(&path))
    }

    pub fn unknown_format(&self) -> Error {
        let cause = if self.bytes == 0 {
            "the file is empty"
        } else {
            "the file's format is not one that can be read"
        };
        foreign::refusal(self)
            .unwrap_or_else(|| Error::input(cause).fix(how_to_convert()))
            .in_file(&self.path)
    }
}

/// What to do with a map that is in none of the formats.
pub(super) fn how_to_convert() -> String {
    let names: Vec<_> = READERS.iter().map(|reader| reader.name).collect();
    let typed = "Mazes, Moving AI maps, city maps and edge lists are known by their content.";
    format!("Save the map as one of {}. {typed}", names.join(", "))
}
