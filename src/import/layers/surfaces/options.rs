//! Which surface map to read, and what its classes are called.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::import::SurfacePreset;
use crate::import::keys::keys;
use crate::import::raster::hex;
use crate::io::document::{Table, Value};
use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub(crate) struct SurfaceOptions {
    pub file: Option<PathBuf>,
    pub preset: Option<SurfacePreset>,
    /// Keys and surfaces. Of two with one key, the later counts.
    pub classes: Vec<(String, String)>,
    /// Whether the terrain's file holds the map itself, as a grid.
    pub(crate) is_typed: bool,
    /// Whether these replace the whole of that file's table.
    pub(crate) replaces: bool,
}

impl SurfaceOptions {
    pub fn from_table(table: &Table, folder: &Path) -> Result<Self> {
        table.allow_only(&["file", "grid", "preset", "classes"], &keys())?;
        let (file, is_typed) = (table.get("file"), table.get("grid").is_some());
        if file.is_some() && is_typed {
            return Err(
                table.place(Error::input("a surface map has both `file` and `grid`").fix("Give just one."))
            );
        }
        let listed = table.get("classes").map(|classes| classes.table()).transpose()?;
        let listed = listed.as_ref().map(Table::values).unwrap_or_default();
        if !is_typed {
            check_keys(&listed)?;
        }
        let class = |class: &Value| match class.text()?.trim() {
            "" => Err(class.must_be("the name of a surface").fix("For no special surface, write \"plain\".")),
            name => Ok((class.name.to_owned(), name.to_owned())),
        };
        let preset = table.get("preset");
        Ok(Self {
            file: file.map(|file| file.file(folder)).transpose()?,
            preset: preset.map(|name| name.text()?.parse().map_err(|error| name.place(error))).transpose()?,
            classes: listed.iter().map(class).collect::<Result<_>>()?,
            is_typed,
            replaces: false,
        })
    }

    /// Another map has other classes, so naming one drops all of the other's settings.
    pub fn or(&self, other: &Self) -> Self {
        if self.file.is_some() || self.is_typed {
            return Self { replaces: true, ..self.clone() };
        }
        let classes = [&other.classes[..], &self.classes].concat();
        Self { preset: self.preset.or(other.preset), classes, ..other.clone() }
    }
}

/// What a key of `classes` can match.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark {
    Number(i64),
    Colour([u8; 3]),
    Transparent,
    NoData,
}

/// Refuses a key that can match nothing, or that matches what another does.
pub(super) fn check_keys(classes: &[Value]) -> Result<()> {
    let mut marks = BTreeSet::new();
    for class in classes {
        if !marks.insert(Mark::parse(class.name).map_err(|error| class.place(error))?) {
            return Err(class.error(format!("the class `{}` is given twice", class.name)).fix("Keep one."));
        }
    }
    Ok(())
}

impl Mark {
    pub(crate) fn parse(key: &str) -> Result<Self> {
        let key = key.trim().to_lowercase();
        let mark = match (key.strip_prefix('#'), key.as_str()) {
            (Some(digits), _)
                if digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) =>
            {
                u32::from_str_radix(digits, 16)
                    .ok()
                    .map(|rgb| Self::Colour([16, 8, 0].map(|by| (rgb >> by) as u8)))
            }
            (_, "transparent") => Some(Self::Transparent),
            (_, "no_data" | "no-data" | "nodata") => Some(Self::NoData),
            _ => key.parse().ok().map(Self::Number),
        };
        mark.ok_or_else(|| {
            Error::input(format!("`{key}` is not a value that a pixel can have")).fix(
                "Write a whole number (\"11\"), a colour (\"#3366cc\"), \"transparent\" or \"no_data\" before the =.",
            )
        })
    }

    pub(crate) fn key(self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Colour(rgb) => hex(rgb),
            Self::Transparent => "transparent".to_owned(),
            Self::NoData => "no_data".to_owned(),
        }
    }
}
