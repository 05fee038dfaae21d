//! What can be wrong with a TIFF, and how to mend it.

use std::fmt::Display;
use std::path::Path;

use crate::Error;

pub(super) fn damaged(detail: impl Display) -> Error {
    Error::input(format!("the TIFF is damaged ({detail})")).fix("Copy or export it again.")
}

pub(super) fn truncated(what: impl Display, bytes: u64) -> Error {
    Error::input(format!("the TIFF is truncated or damaged: it ends after {bytes} bytes, before {what} does"))
        .fix("Copy or download it again.")
}

/// `flags` are those that `gdal_translate` needs beside the compression, each with a space after it.
pub(super) fn unsupported(what: impl Display, flags: &str, path: &Path) -> Error {
    Error::input(format!("the TIFF has {what}, which Hillwise cannot read")).fix(format!(
        "Convert it with `gdal_translate {flags}-co COMPRESS=DEFLATE \"{}\" converted.tif`.",
        path.display()
    ))
}
