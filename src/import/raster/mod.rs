//! Rasters: one file for each format, which opens a [`Source`] as a [`Raster`]. `load` makes terrains of those.

mod ascii_grid;
mod beside;
#[cfg(feature = "clouds")]
mod cloud;
#[cfg(feature = "images")]
mod codecs;
mod foreign;
#[cfg(feature = "gis")]
mod gazebo;
mod headerless;
mod levels;
#[cfg(feature = "gis")]
mod notes;
mod numpy;
pub(crate) mod picture;
mod pixels;
mod raw;
#[cfg(feature = "gis")]
mod ros;
mod samples;
mod sheet;
mod sidecar;
mod source;
mod srtm;
#[cfg(feature = "gis")]
mod tiff;
mod upright;

pub(super) use pixels::{Pixels, hex};
pub(super) use samples::{Coding, Dense, Raster, Samples, Sink, Standing};
pub(super) use source::Source;

use super::TerrainOptions;
use crate::base::with_feature;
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
    Reader {
        name: "Unity and Unreal (.raw, .r16)",
        recognises: headerless::recognises,
        open: headerless::open,
    },
    Reader {
        name: "LAS, LAZ, PLY, PCD, OBJ, STL",
        recognises: |source| {
            source.bytes > 0 && source.scan_format().is_some() && foreign::refusal(source).is_none()
        },
        open: |source, options| {
            with_feature!("clouds", "read point clouds or meshes", cloud::open(source, options))
        },
    },
    Reader {
        name: "GeoTIFF",
        recognises: Source::is_tiff,
        open: |source, options| with_feature!("gis", "read TIFF files", tiff::open(source, options)),
    },
    Reader { name: "PNG, PGM, JPEG, BMP", recognises: picture::recognises, open: picture::open },
    Reader { name: "NumPy (.npy)", recognises: numpy::recognises, open: numpy::open },
    Reader {
        name: "ROS map YAML",
        recognises: Source::is_ros_map,
        open: |source, options| with_feature!("gis", "read ROS maps", ros::open(source, options)),
    },
    Reader {
        name: "Gazebo world",
        recognises: Source::is_gazebo,
        open: |source, options| with_feature!("gis", "read Gazebo worlds", gazebo::open(source, options)),
    },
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
