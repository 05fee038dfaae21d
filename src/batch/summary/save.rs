//! Saves a study's summary in the format that a file's extension names.

use std::path::Path;

use crate::Result;
use crate::batch::Summary;
use crate::io::file;

type Writer = fn(&Summary) -> String;

const WRITERS: &[(&str, Writer)] = &[
    ("json", Summary::to_json),
    #[cfg(feature = "report")]
    ("html", Summary::to_html),
    #[cfg(feature = "report")]
    ("svg", Summary::to_svg),
];

impl Summary {
    /// The extensions that [`Summary::save`] knows, in lower case and with no dot.
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        WRITERS.iter().map(|&(extension, _)| extension)
    }

    /// Writes the summary in the format that the extension names, in any letter case.
    /// The file is written whole or not at all.
    ///
    /// # Errors
    /// If the extension is not `json`, `html` or `svg`, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let text = file::writer_for(path, WRITERS, "a summary")?(self);
        file::write_atomically(path, |out| out.write_all(text.as_bytes()))
    }
}
