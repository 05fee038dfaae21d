//! The numbers of a GeoTIFF's keys, and a set of keys with their values.

pub(crate) const MODEL: u16 = 1024;

pub(crate) const RASTER: u16 = 1025;

pub(crate) const CITATION: u16 = 1026;

pub(crate) const GEOGRAPHIC: u16 = 2048;

pub(crate) const GEOGRAPHIC_CITATION: u16 = 2049;

pub(crate) const PROJECTED: u16 = 3072;

pub(crate) const PROJECTED_CITATION: u16 = 3073;

pub(crate) const VERTICAL: u16 = 4096;

pub(crate) const VERTICAL_UNITS: u16 = 4099;

/// The tags that hold the values which do not fit in the directory.
pub(crate) const IN_DOUBLES: u16 = 34736;

pub(crate) const IN_ASCII: u16 = 34737;

pub(crate) const USER_DEFINED: u16 = 32767;

/// What comes before well-known text in a citation.
pub(crate) const WKT_MARK: &str = "ESRI PE String = ";

/// The contents of tags 34735, 34736 and 34737.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GeoKeys {
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
    pub ascii: String,
}
