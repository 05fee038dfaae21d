//! A study's trials as CSV or JSON Lines, a row at a time. Both have the same columns.

use std::fmt::{self, Write as _};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::batch::{Manifest, Trial};
use crate::io::file::{self, AtomicFile};
use crate::io::table::as_text;
use crate::{Algorithm, Cause, Result};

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

pub(crate) enum Field<'a> {
    Empty(Kind),
    Flag(bool),
    Whole(i128),
    Number(f64),
    Text(&'a str),
}

/// What an empty field would hold.
pub(crate) enum Kind {
    Flag,
    Number,
    Text,
}

pub(crate) type Getter = dyn for<'a> Fn(&'a Manifest, &'a Trial) -> Field<'a> + Send;

pub(crate) struct Column {
    pub name: String,
    pub get: Box<Getter>,
}

impl RowFile {
    /// The extensions that [`RowFile::create`] knows, in lower case and with no dot.
    pub(crate) fn extensions() -> impl Iterator<Item = &'static str> {
        FORMATS.iter().map(|&(extension, _)| extension)
    }

    /// Starts a file in the format that the extension names, in any letter case.
    ///
    /// # Errors
    /// If the extension is not `csv`, `jsonl` or `ndjson`, or the file cannot be written.
    pub fn create(path: impl AsRef<Path>, manifest: &Manifest) -> Result<Self> {
        let (path, columns) = (path.as_ref(), columns(manifest));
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
        let fields = self.columns.iter().map(|column| (column.get)(&self.manifest, trial));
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
            Field::Empty(_) => Ok(()),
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
            Field::Empty(_) => out.write_all(b"null")?,
            Field::Flag(flag) => write!(out, "{flag}")?,
            Field::Whole(whole) => write!(out, "{whole}")?,
            Field::Number(number) => serde_json::to_writer(&mut *out, &number)?,
            Field::Text(text) => serde_json::to_writer(&mut *out, text)?,
        }
    }
    out.write_all(b"}\n")
}

fn column(name: &str, get: impl for<'a> Fn(&'a Manifest, &'a Trial) -> Field<'a> + Send + 'static) -> Column {
    Column { name: name.to_owned(), get: Box::new(get) }
}

fn whole(value: Option<impl Into<i128>>) -> Field<'static> {
    value.map_or(Field::Empty(Kind::Number), |value| Field::Whole(value.into()))
}

fn text(value: Option<&str>) -> Field<'_> {
    value.map_or(Field::Empty(Kind::Text), Field::Text)
}

fn number(value: Option<f64>) -> Field<'static> {
    value.filter(|value| value.is_finite()).map_or(Field::Empty(Kind::Number), Field::Number)
}

pub(crate) fn columns(manifest: &Manifest) -> Vec<Column> {
    let mut all = vec![
        column("trial", |_, trial| whole(Some(trial.number))),
        column("terrain", |study, trial| Field::Text(&study.terrains[trial.terrain].name)),
        column("trip", |_, trial| whole(Some(trial.trip))),
    ];
    if manifest.has_edge_lists() {
        all.extend([("from", 0), ("to", 1)].map(|(name, end)| {
            column(name, move |_, trial| text(trial.nodes.as_ref().map(|nodes| nodes[end].as_str())))
        }));
    } else {
        all.extend([
            column("from_col", |_, trial| whole(trial.from.map(|[col, _]| col))),
            column("from_row", |_, trial| whole(trial.from.map(|[_, row]| row))),
            column("to_col", |_, trial| whole(trial.to.map(|[col, _]| col))),
            column("to_row", |_, trial| whole(trial.to.map(|[_, row]| row))),
        ]);
    }
    all.extend([
        column("span_m", |_, trial| number(trial.span_m)),
        column("robot", |study, trial| Field::Text(&study.parties[trial.party].robot)),
        column("algorithm", |study, trial| Field::Text(study.parties[trial.party].algorithm.name())),
    ]);
    for (index, key) in manifest.sweeps.iter().enumerate() {
        all.push(column(key, move |study, trial| Field::Number(study.parties[trial.party].swept[index])));
    }
    all.extend([
        column("algorithm_used", |_, trial| text(trial.algorithm_used.map(Algorithm::name))),
        column("outcome", |_, trial| Field::Text(trial.outcome.name())),
        column("proved", |_, trial| Field::Flag(trial.proved)),
        column("cause", |_, trial| text(trial.cause.map(Cause::name))),
        column("stopped_col", |_, trial| whole(trial.stopped_at.map(|cell| cell.col))),
        column("stopped_row", |_, trial| whole(trial.stopped_at.map(|cell| cell.row))),
        column("distance_m", |_, trial| number(trial.totals.map(|totals| totals.distance_m))),
        column("time_s", |_, trial| number(trial.totals.map(|totals| totals.time_s))),
        column("energy_wh", |_, trial| number(trial.totals.map(|totals| totals.energy_wh))),
        column("ascent_m", |_, trial| number(trial.totals.map(|totals| totals.ascent_m))),
        column("min_stamina_wh", |_, trial| number(trial.totals.and_then(|totals| totals.min_stamina_wh))),
        column("stops", |_, trial| whole(trial.totals.map(|totals| totals.stops))),
        column("cost", |_, trial| number(trial.weighted_cost)),
        column("optimality_gap", |_, trial| number(trial.optimality_gap)),
        column("needs_capacity_wh", |_, trial| number(trial.needs_capacity_wh)),
    ]);
    if manifest.has_scenarios() {
        all.push(column("published_length", |_, trial| number(trial.published_length)));
        all.push(column("matches_published", |_, trial| {
            trial.matches_published.map_or(Field::Empty(Kind::Flag), Field::Flag)
        }));
    }
    if manifest.is_driven() {
        all.extend([
            column("replans", |_, trial| whole(trial.driven.map(|it| it.replans))),
            column("turned_back", |_, trial| {
                trial.driven.map_or(Field::Empty(Kind::Flag), |it| Field::Flag(it.turned_back))
            }),
            column("informed_outcome", |_, trial| text(trial.driven.map(|it| it.informed_outcome.name()))),
            column("excess", |_, trial| number(trial.driven.and_then(|it| it.excess))),
        ]);
    }
    if manifest.drives > 0 {
        all.push(column("drives", |_, trial| whole(trial.drives.as_ref().map(crate::batch::Drives::count))));
        all.push(column("survived", |_, trial| whole(trial.drives.as_ref().map(|drives| drives.survived))));
        for cause in [Cause::Stamina, Cause::Climb, Cause::Descent, Cause::Side] {
            all.push(column(&format!("stopped_by_{cause}"), move |_, trial| {
                whole(trial.drives.as_ref().map(|drives| drives.stopped_by.get(&cause).copied().unwrap_or(0)))
            }));
        }
    }
    all.extend([
        column("reason", |_, trial| Field::Text(&trial.reason)),
        column("expanded", |_, trial| whole(Some(trial.expanded))),
        column("plan_ms", |_, trial| Field::Number(trial.plan_ms)),
    ]);
    all
}

impl fmt::Debug for RowFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RowFile").field("path", &self.path).finish_non_exhaustive()
    }
}
