//! A study's trials in memory: as columns, as a summary, and as files.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::batch::columns::{Column, Field, Kind};
use crate::batch::{Manifest, RowFile, Study, Summary, Trial, columns};
use crate::io::file;

/// Trials, in order, and the study that they are of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    /// The study.
    pub manifest: Manifest,
    /// All of it, or a part.
    pub trials: Vec<Trial>,
    /// The files that the study read, which saving must spare.
    pub inputs: Vec<PathBuf>,
}

/// One column of the rows.
#[derive(Debug)]
pub enum Values {
    /// True or false.
    Flags(Vec<Option<bool>>),
    /// Whole numbers, of which none is missing.
    Wholes(Vec<i64>),
    /// NaN is missing.
    Numbers(Vec<f64>),
    /// The different texts, and an index into them for each row.
    Texts(Vec<Option<String>>, Vec<i64>),
}

impl Results {
    /// Some trials of a study.
    pub fn of(study: &Study, trials: Vec<Trial>) -> Self {
        let inputs = study.files().filter_map(|path| path.canonicalize().ok()).collect();
        Self { manifest: study.manifest().clone(), trials, inputs }
    }

    /// The columns of the CSV file, each with its name.
    pub fn columns(&self) -> Vec<(String, Values)> {
        let values = |column: Column| {
            let fields: Vec<_> = self.trials.iter().map(|trial| column.get(&self.manifest, trial)).collect();
            (column.name, Values::of(column.kind, &fields))
        };
        columns::shown(&self.manifest).into_iter().map(values).collect()
    }

    /// The statistics of the trials.
    pub fn summary(&self) -> Summary {
        let mut summary = Summary::new(&self.manifest);
        self.trials.iter().for_each(|trial| summary.add(trial));
        summary
    }

    /// Writes the rows or the summary, in the formats of `hillwise batch --out`.
    ///
    /// # Errors
    /// If the extension is not known, or the file cannot be written.
    pub fn save(&self, path: &Path) -> Result<()> {
        file::check_spared(path, &self.inputs)?;
        let for_rows = RowFile::extensions().map(|extension| (extension, true));
        let formats: Vec<_> =
            for_rows.chain(Summary::extensions().map(|extension| (extension, false))).collect();
        if !*file::writer_for(path, &formats, "results")? {
            return self.summary().save(path);
        }
        let mut rows = RowFile::create(path, &self.manifest)?;
        self.trials.iter().try_for_each(|trial| rows.write(trial))?;
        rows.finish()
    }
}

impl Values {
    fn of(kind: Kind, fields: &[Field]) -> Self {
        let whole = |field: &Field| if let Field::Whole(whole) = *field { Some(whole as i64) } else { None };
        let flag = |field: &Field| if let Field::Flag(flag) = *field { Some(flag) } else { None };
        let number = |field: &Field| match *field {
            Field::Whole(whole) => whole as f64,
            Field::Number(number) => number,
            _ => f64::NAN,
        };
        match kind {
            Kind::Flag => Self::Flags(fields.iter().map(flag).collect()),
            Kind::Text => Self::texts(fields),
            _ => match fields.iter().map(whole).collect() {
                Some(wholes) => Self::Wholes(wholes),
                None => Self::Numbers(fields.iter().map(number).collect()),
            },
        }
    }

    fn texts(fields: &[Field]) -> Self {
        let (mut texts, mut known) = (Vec::new(), foldhash::HashMap::default());
        let indices = fields.iter().map(|field| {
            let text = if let Field::Text(text) = *field { Some(text) } else { None };
            *known.entry(text).or_insert_with(|| {
                texts.push(text.map(str::to_owned));
                texts.len() as i64 - 1
            })
        });
        let indices = indices.collect();
        Self::Texts(texts, indices)
    }
}
