//! The sample terrains, robots, missions and experiments, built in so that an installed program needs no checkout.

use std::fs;
use std::path::{Path, PathBuf};

use crate::io::file;
use crate::{Error, ErrorKind, Result};

macro_rules! embed {
    ($($path:literal),+ $(,)?) => {
        &[$(($path, include_bytes!(concat!("../../", $path)))),+]
    };
}

/// Each file's path from the top of the project, and its contents.
const FILES: &[(&str, &[u8])] = embed![
    "configs/robots/husky.toml",
    "configs/robots/jackal.toml",
    "configs/robots/spot.toml",
    "configs/robots/anymal.toml",
    "configs/robots/lunar_rover.toml",
    "configs/experiments/robots.toml",
    "configs/experiments/battery.toml",
    "configs/experiments/algorithms.toml",
    "configs/experiments/margins.toml",
    "configs/experiments/deliveries.toml",
    "configs/experiments/deliveries.csv",
    "configs/fleets/causeway.toml",
    "configs/missions/soil.toml",
    "terrain/jacksboro.toml",
    "terrain/jacksboro.png",
    "terrain/switchbacks.toml",
    "terrain/marsh.toml",
    "terrain/relay.toml",
    "terrain/detour.toml",
    "terrain/survey.toml",
    "terrain/horseshoe.toml",
    "terrain/dunes.toml",
    "terrain/mesa.toml",
    "terrain/crossing.toml",
    "terrain/crossing_old.toml",
    "terrain/causeway.toml",
    "terrain/maze.txt",
    "terrain/city.txt",
    "terrain/depot.txt",
];

/// Writes the samples into `terrain/` and `configs/` under `dir`, and returns the path of each. A file
/// that is already there with the same contents is left alone.
///
/// # Errors
/// If a file cannot be written, or one is there that differs; in that case nothing is written.
pub fn write_samples(dir: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    write_missing_samples(dir.as_ref(), |path| {
        Err(Error::new(ErrorKind::Io, "this file differs from the sample, so nothing was written")
            .fix("Move it away, choose another folder, or keep it with `hillwise init --keep`.")
            .in_file(path))
    })
}

/// As [`write_samples`], but a file that differs is left as it is, and is given to `on_changed`.
///
/// # Errors
/// If a file cannot be written, or `on_changed` fails; in that case nothing is written.
pub fn write_missing_samples(
    dir: &Path,
    mut on_changed: impl FnMut(&Path) -> Result<()>,
) -> Result<Vec<PathBuf>> {
    let paths: Vec<PathBuf> = FILES.iter().map(|(path, _)| dir.join(path)).collect();
    let mut missing = Vec::new();
    for (path, &(_, bytes)) in paths.iter().zip(FILES) {
        match path.metadata() {
            Err(_) => missing.push((path, bytes)),
            Ok(found)
                if found.len() == bytes.len() as u64 && fs::read(path).is_ok_and(|found| found == bytes) => {}
            Ok(_) => on_changed(path)?,
        }
    }
    for folder in missing.iter().filter_map(|(path, _)| path.parent()) {
        fs::create_dir_all(folder).map_err(|error| {
            Error::new(ErrorKind::Io, format!("the folder cannot be made: {error}"))
                .fix("Choose another folder.")
                .in_file(folder)
        })?;
    }
    for (path, bytes) in missing {
        file::write_atomically(path, |out| out.write_all(bytes))?;
    }
    Ok(paths)
}

/// The name and the text of each bundled profile.
pub(crate) fn robots() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().filter_map(|(path, bytes)| {
        Some((path.strip_prefix("configs/robots/")?.strip_suffix(".toml")?, str::from_utf8(bytes).ok()?))
    })
}
