//! Opens a log in the format that its name gives.

use std::path::{Path, PathBuf};

use super::columns::LogOptions;
use super::log::Log;
use super::{bag, csv};
use crate::base::names::shown_path;
use crate::io::file::read_error;
use crate::{Error, Result};

impl Log {
    /// Reads a CSV file, an MCAP file, or the folder of one ROS 2 bag.
    ///
    /// # Errors
    /// If it cannot be read, lacks the time, the power or the motion, or has a value that is impossible.
    pub fn open(path: impl AsRef<Path>, options: &LogOptions) -> Result<Self> {
        let path = path.as_ref();
        let (name, mut files) = (shown_path(path), vec![path.to_owned()]);
        let has =
            |path: &Path, wanted: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
        if path.is_dir() {
            let entries = path.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
            files = entries.map_err(|error| read_error(path, &error))?;
            files.retain(|file: &PathBuf| has(file, "mcap") || has(file, "db3"));
            files.sort();
        }
        let log = if files.is_empty() {
            Err(Error::input("this folder is no ROS 2 bag, as it has no .mcap file")
                .fix("Name each log in it."))
        } else if files.iter().any(|file| has(file, "db3") || has(file, "bag")) {
            Err(Error::input("this bag is not in MCAP")
                .fix("Convert it with `ros2 bag convert`, or with `rosbags-convert` if it is from ROS 1."))
        } else if has(&files[0], "mcap") {
            bag::read(&files, &name, options)
        } else {
            csv::read(path, &name, options)
        };
        log.map(|log| Self { files, ..log }).map_err(|error| error.in_file(path))
    }
}
