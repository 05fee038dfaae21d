//! A study's trials as CSV or JSON Lines, a row at a time. Both have the same columns.

use std::fmt::{self, Write as _};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::columns;
use super::columns::{Column, Field};
use crate::Result;
use crate::batch::{Manifest, Trial};
use crate::io::file;
use crate::io::file::AtomicFile;
use crate::io::table::as_text;

#[derive(Clone, Copy)]
enum Format {
    Csv,
    JsonLines,
}

const FORMATS: [(&str, Format); 3] =
    [("csv", Format::Csv), ("jsonl", Format::JsonLines), ("ndjson", Format::JsonLines)];

/// A file of trials. They are written as they come, but the file takes its name only at
/// [`RowFile::finish`]; if it is dropped before, any earlier file stays as it was.
pub struct RowFile {
    path: PathBuf,
    manifest: Manifest,
    columns: Vec<Column>,
    out: Out,
}

enum Out {
    /// With room to print a number in.
    Csv(Box<csv::Writer<AtomicFile>>, String),
    /// With each column's name, quoted.
    JsonLines(AtomicFile, Vec<String>),
}

impl RowFile {
    /// The extensions that [`RowFile::create`] knows, in lower case and with no dot.
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        FORMATS.iter().map(|&(extension, _)| extension)
    }

    /// Starts a file in the format that the extension names, in any letter case.
    ///
    /// # Errors
    /// If the extension is not `csv`, `jsonl` or `ndjson`, or the file cannot be written.
    pub fn create(path: impl AsRef<Path>, manifest: &Manifest) -> Result<Self> {
        let (path, columns) = (path.as_ref(), columns::shown(manifest));
        let format = file::writer_for(path, &FORMATS, "trials")?;
        let names = columns.iter().map(|column| column.name.as_str());
        let start = |draft| match format {
            Format::Csv => {
                let mut writer = csv::Writer::from_writer(draft);
                writer.write_record(names.map(|name| as_text(name).into_owned()))?;
                Ok(Out::Csv(Box::new(writer), String::new()))
            }
            Format::JsonLines => Ok(Out::JsonLines(
                draft,
                names.map(|name| serde_json::Value::from(name).to_string()).collect(),
            )),
        };
        let out = AtomicFile::new(path).and_then(start).map_err(|error| file::write_error(path, &error))?;
        Ok(Self { path: path.to_owned(), manifest: manifest.clone(), columns, out })
    }

    /// Adds a trial of the study that the manifest describes.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write(&mut self, trial: &Trial) -> Result<()> {
        let fields = self.columns.iter().map(|column| column.get(&self.manifest, trial));
        let written = match &mut self.out {
            Out::Csv(writer, scratch) => csv_row(writer, scratch, fields),
            Out::JsonLines(draft, keys) => json_line(draft, keys, fields),
        };
        written.map_err(|error| file::write_error(&self.path, &error))
    }

    /// Puts the file in place of any earlier one.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn finish(self) -> Result<()> {
        let draft = match self.out {
            Out::Csv(writer, _) => writer.into_inner().map_err(csv::IntoInnerError::into_error),
            Out::JsonLines(draft, _) => Ok(draft),
        };
        draft.and_then(AtomicFile::finish).map_err(|error| file::write_error(&self.path, &error))
    }
}

fn csv_row<'a>(
    writer: &mut csv::Writer<AtomicFile>,
    scratch: &mut String,
    fields: impl Iterator<Item = Field<'a>>,
) -> io::Result<()> {
    for field in fields {
        scratch.clear();
        let printed = match field {
            Field::Empty => Ok(()),
            Field::Flag(flag) => write!(scratch, "{flag}"),
            Field::Whole(whole) => write!(scratch, "{whole}"),
            Field::Number(number) => write!(scratch, "{number}"),
            Field::Text(text) => scratch.write_str(&as_text(text)),
        };
        printed.map_err(io::Error::other)?;
        writer.write_field(&*scratch)?;
    }
    Ok(writer.write_record(None::<&[u8]>)?)
}

fn json_line<'a>(
    out: &mut AtomicFile,
    keys: &[String],
    fields: impl Iterator<Item = Field<'a>>,
) -> io::Result<()> {
    for (index, (key, field)) in keys.iter().zip(fields).enumerate() {
        write!(out, "{}{key}:", if index == 0 { '{' } else { ',' })?;
        match field {
            Field::Empty => out.write_all(b"null")?,
            Field::Flag(flag) => write!(out, "{flag}")?,
            Field::Whole(whole) => write!(out, "{whole}")?,
            Field::Number(number) => serde_json::to_writer(&mut *out, &number)?,
            Field::Text(text) => serde_json::to_writer(&mut *out, text)?,
        }
    }
    out.write_all(b"}\n")
}

impl fmt::Debug for RowFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RowFile").field("path", &self.path).finish_non_exhaustive()
    }
}
