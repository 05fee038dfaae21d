//! What a terrain's file says of its layers of numbers.

use std::path::{Path, PathBuf};

use crate::import::keys::keys;
use crate::io::document::{Table, quoted};
use crate::{Error, LayerKind, Result};

const NUMBER_KEYS: [&str; 4] = ["scale", "offset", "no_data", "fill"];

/// One `[[layers]]` table.
#[derive(Clone, Debug)]
pub(crate) struct LayerFile {
    pub file: PathBuf,
    pub kind: LayerKind,
    /// By [`NUMBER_KEYS`].
    pub(super) numbers: [Option<f64>; 4],
}

impl LayerFile {
    pub fn new(kind: LayerKind, file: &Path) -> Self {
        Self { file: file.to_owned(), kind, numbers: [None; 4] }
    }

    pub fn from_table(table: &Table, folder: &Path) -> Result<Self> {
        table.allow_only(&[&["file", "kind"], &NUMBER_KEYS[..]].concat(), &keys())?;
        let kind = table.require("kind", "\"speed_factor\"")?;
        let kind = kind.text()?.parse().map_err(|error| kind.place(error))?;
        let mut layer = Self::new(kind, &table.require("file", "\"slip.tif\"")?.file(folder)?);
        for (number, key) in layer.numbers.iter_mut().zip(NUMBER_KEYS) {
            *number = table.get(key).map(|value| value.number()).transpose()?;
        }
        Ok(layer)
    }

    /// As a table on one line.
    pub fn to_toml(&self) -> String {
        let numbers = NUMBER_KEYS.iter().zip(self.numbers);
        let numbers: Vec<_> =
            numbers.filter_map(|(key, own)| Some(format!(", {key} = {:?}", own?))).collect();
        format!(
            "{{ file = {}, kind = \"{}\"{} }}",
            quoted(&self.file.to_string_lossy()),
            self.kind,
            numbers.concat()
        )
    }
}

pub(super) fn check_grade_penalty(penalty: f64) -> Result<()> {
    if (0.0..=1e12).contains(&penalty) {
        return Ok(());
    }
    Err(Error::input(format!("the penalty for a ROS map's grades is {penalty}"))
        .fix("Give what a metre at grade 100 adds to the objective, or 0 to leave grades out.")
        .for_key("grade_penalty"))
}
