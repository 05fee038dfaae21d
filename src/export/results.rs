//! Saves a report in the format that a file's extension names.

use std::path::Path;

use crate::base::with_feature;
use crate::io::file;
use crate::terrain::Crs;
use crate::{Report, Result, Terrain};

struct Format {
    /// Whether it can hold a route on a terrain with this projection.
    check: fn(Option<&Crs>) -> Result<()>,
    write: fn(&Report) -> Result<String>,
}

const FORMATS: &[(&str, Format)] = &[
    ("json", Format { check: |_| Ok(()), write: |report| Ok(report.to_json()) }),
    ("csv", Format { check: |_| Ok(()), write: |report| Ok(report.to_csv()) }),
    (
        "geojson",
        Format {
            check: check_placed,
            write: |report| with_feature!("gis", "write this format", super::track::geojson::write(report)),
        },
    ),
    (
        "gpx",
        Format {
            check: check_placed,
            write: |report| with_feature!("gis", "write this format", super::track::gpx::write(report)),
        },
    ),
    (
        "kml",
        Format {
            check: check_placed,
            write: |report| with_feature!("gis", "write this format", super::track::kml::write(report)),
        },
    ),
    (
        "plan",
        Format {
            check: check_placed,
            write: |report| with_feature!("gis", "write this format", super::track::mission::write(report)),
        },
    ),
];

impl Report {
    /// The extensions that [`Report::save`] knows, in lower case and with no dot.
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        FORMATS.iter().map(|&(extension, _)| extension)
    }

    /// Tells, before any planning, whether a route on this terrain can be saved under this name.
    ///
    /// # Errors
    /// If the extension is not one of [`Report::extensions`], or its format needs WGS 84 degrees and the
    /// terrain has none.
    pub fn check_format(path: impl AsRef<Path>, terrain: &Terrain) -> Result<()> {
        let path = path.as_ref();
        let format = file::writer_for(path, FORMATS, "a report")?;
        (format.check)(terrain.grid.crs.as_deref()).map_err(|error| error.in_file(path))
    }

    /// Writes the report in the format that the extension names, in any letter case.
    /// The file is written whole or not at all.
    ///
    /// # Errors
    /// If the extension is not `json`, `csv`, `geojson`, `gpx`, `kml` or `plan`; if it is one of the last four
    /// and the terrain has no WGS 84 degrees; if the file cannot be written; or if it is a `.plan`, which a
    /// robot would follow, and the goal was not reached or it has too many items: see `Report::thinned`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let format = file::writer_for(path, FORMATS, "a report")?;
        let text = (format.write)(self).map_err(|error| error.in_file(path))?;
        file::write_atomically(path, |out| out.write_all(text.as_bytes()))
    }
}

impl Report {
    /// As [`Report::check_format`], by the extension alone.
    ///
    /// # Errors
    /// As [`Report::check_format`].
    pub fn check_extension(extension: &str, terrain: &Terrain) -> Result<()> {
        (format_named(extension)?.check)(terrain.grid.crs.as_deref())
    }

    /// What [`Report::save`] writes to a file with this extension.
    ///
    /// # Errors
    /// As [`Report::save`].
    pub fn to_text(&self, extension: &str) -> Result<String> {
        (format_named(extension)?.write)(self)
    }
}

fn format_named(extension: &str) -> Result<&'static Format> {
    FORMATS.iter().find(|(own, _)| *own == extension).map(|(_, format)| format).ok_or_else(|| {
        crate::Error::input(format!("there is no format `{extension:.40}`"))
            .suggest(extension, Report::extensions())
    })
}

fn check_placed(crs: Option<&Crs>) -> Result<()> {
    with_feature!("gis", "write this format", super::track::check_placed(crs))
}
