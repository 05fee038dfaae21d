//! Reads text and writes files whole. TOML and CSV errors get their place. No format of Hillwise's own is known here.

pub(crate) mod decimal;
pub(crate) mod document;
pub(crate) mod file;
#[cfg(feature = "cli")]
pub mod shell;
#[cfg(feature = "batch")]
pub(crate) mod spool;
pub(crate) mod table;
pub(crate) mod text;
#[cfg(feature = "gis")]
pub(crate) mod tiff_tags;
#[cfg(feature = "gis")]
pub(crate) mod xml;
