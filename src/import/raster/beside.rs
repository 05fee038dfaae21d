//! Finds the files that lie beside a raster, in either letter case.

use std::path::{Path, PathBuf};

pub(super) fn projection_file(raster: &Path) -> Option<PathBuf> {
    beside(raster, ["prj".to_owned()])
}

/// For `a.tif`, that is `a.tfw`, `a.tifw` or `a.wld`.
pub(super) fn world_file(raster: &Path) -> Option<PathBuf> {
    let own = raster.extension().and_then(|own| own.to_str()).unwrap_or_default().to_lowercase();
    let short = own.chars().take(1).chain(own.chars().last()).chain(['w']).collect();
    beside(raster, [short, own + "w", "wld".to_owned()])
}

/// For `a.tif` and `msk`, that is `a.tif.msk`.
pub(super) fn appended(raster: &Path, extension: &str) -> Option<PathBuf> {
    let mut name = raster.as_os_str().to_owned();
    name.push(".x");
    beside(Path::new(&name), [extension.to_owned()])
}

pub(crate) fn beside(raster: &Path, extensions: impl IntoIterator<Item = String>) -> Option<PathBuf> {
    let spellings = extensions.into_iter().flat_map(|lower| [lower.clone(), lower.to_uppercase()]);
    spellings.map(|extension| raster.with_extension(extension)).find(|path| path != raster && path.is_file())
}
