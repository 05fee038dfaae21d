//! Opening files, and writing files that are never seen half done.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::{Error, ErrorKind, Result};

/// The largest text file.
pub(crate) const MAX_TEXT_BYTES: u64 = 256 << 20;

/// Opens a file to read it.
pub(crate) fn open(path: &Path) -> Result<File> {
    if path.is_dir() {
        return Err(Error::new(ErrorKind::Io, "this is a folder, not a file")
            .fix("Name a file inside it.")
            .in_file(path));
    }
    File::open(path).map_err(|error| read_error(path, &error))
}

pub(crate) fn read_error(path: &Path, error: &io::Error) -> Error {
    let (cause, fix) = match error.kind() {
        io::ErrorKind::NotFound => ("there is no such file".to_owned(), "Check its name and its folder."),
        _ => (format!("the file cannot be read: {error}"), "Check its path and its permissions."),
    };
    Error::new(ErrorKind::Io, cause).fix(fix).in_file(path)
}

/// Opens a file, unless it is too large for text.
pub(crate) fn open_text(path: &Path) -> Result<File> {
    let file = open(path)?;
    check_text_size(file.metadata().map_or(0, |metadata| metadata.len()), path).map(|()| file)
}

/// All that a file or a pipe holds, up to the limit for text.
pub(crate) fn read_bytes(reader: impl Read, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes).map_err(|error| read_error(path, &error))?;
    check_text_size(bytes.len() as u64, path)?;
    Ok(bytes)
}

pub(crate) fn check_text_size(bytes: u64, path: &Path) -> Result<()> {
    if bytes <= MAX_TEXT_BYTES {
        return Ok(());
    }
    let cause = format!("the file is past the limit of {} MiB for text and pipes", MAX_TEXT_BYTES >> 20);
    Err(Error::new(ErrorKind::TooLarge, cause).fix("Check that it is the file you meant.").in_file(path))
}

/// Writes a file whole or not at all: if `write` fails, an earlier file of that name stays as it was.
pub(crate) fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let written = AtomicFile::new(path).and_then(|mut draft| write(&mut draft).and_then(|()| draft.finish()));
    written.map_err(|error| write_error(path, &error))
}

pub(crate) fn write_error(path: &Path, error: &io::Error) -> Error {
    let (cause, fix) = match error.kind() {
        io::ErrorKind::NotFound => ("its folder does not exist".to_owned(), "Create the folder first."),
        io::ErrorKind::IsADirectory => ("it is a folder".to_owned(), "Name a file inside it."),
        io::ErrorKind::InvalidData => (error.to_string(), "Choose another format, by the name's extension."),
        _ => (error.to_string(), "Check the path, its permissions and the free space."),
    };
    Error::new(ErrorKind::Io, format!("the file cannot be written: {cause}")).fix(fix).in_file(path)
}

/// Writes several files, and gives none its name until all are whole.
pub(crate) fn write_together(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        let draft = AtomicFile::new(path)
            .and_then(|mut draft| draft.write_all(bytes).and_then(|()| draft.sync()).map(|()| draft));
        drafts.push((path, draft.map_err(|error| write_error(path, &error))?));
    }
    drafts.into_iter().try_for_each(|(path, draft)| draft.finish().map_err(|error| write_error(path, &error)))
}

/// Refuses to write a file that is one of `inputs`.
///
/// # Errors
/// If it is one, by any name.
pub fn check_spared(path: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let prj = path
        .extension()
        .is_some_and(|own| own.eq_ignore_ascii_case("asc"))
        .then(|| path.with_extension("prj"));
    let inputs: Vec<_> = inputs.into_iter().filter_map(|input| fs::canonicalize(input).ok()).collect();
    let is_input = |written: &&Path| fs::canonicalize(written).is_ok_and(|written| inputs.contains(&written));
    [path].into_iter().chain(prj.as_deref()).find(is_input).map_or(Ok(()), |written| {
        Err(Error::input("this would replace one of the inputs").fix("Choose another name.").in_file(written))
    })
}

/// A file that is being written. It takes its name when it is finished, and is gone if it never is.
pub(crate) struct AtomicFile {
    out: BufWriter<File>,
    /// The name to come; a pipe or a device has none.
    target: Option<PathBuf>,
    /// The file's name so far. Where the file system allows, it has none, so that not even a kill leaves it behind.
    name: Option<TempPath>,
}

impl AtomicFile {
    pub fn new(path: &Path) -> io::Result<Self> {
        let earlier = fs::metadata(path).ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            // A pipe or a device must be written to, not replaced.
            let out = BufWriter::new(File::options().write(true).open(path)?);
            return Ok(Self { out, target: None, name: None });
        }
        // Through a symbolic link, it is the file that is replaced.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let (file, name) = if let Some(file) = unnamed::create(folder_of(&target)) {
            (file, None)
        } else {
            // Creating it ourselves gives it ordinary permissions, and errors that do not name it.
            let (file, name) = beside(&target, |at| File::create_new(at))?.into_parts();
            (file, Some(name))
        };
        if let Some(earlier) = earlier {
            if earlier.permissions().readonly() {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            file.set_permissions(earlier.permissions())?;
        }
        Ok(Self { out: BufWriter::new(file), target: Some(target), name })
    }

    fn sync(&mut self) -> io::Result<()> {
        self.out.flush()?;
        self.target.as_ref().map_or(Ok(()), |_| self.out.get_ref().sync_all())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.sync()?;
        let Some(target) = self.target else { return Ok(()) };
        let name = match self.name {
            Some(name) => name,
            None => beside(&target, |at| unnamed::link(self.out.get_ref(), at))?.into_temp_path(),
        };
        Ok(name.persist(target)?)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a file under a fresh, hidden name in the folder of `target`.
fn beside<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".hillwise-").make_in(folder_of(target), make)
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, io};

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from(0o666)).ok()?;
        Path::new("/proc/self/fd").is_dir().then(|| file.into())
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        let own = format!("/proc/self/fd/{}", file.as_raw_fd());
        Ok(rustix::fs::linkat(CWD, own, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Whether the name of a database was meant as a URL or a connection string, however mistyped, not as a path.
pub(crate) fn is_like_url(text: &str) -> bool {
    const STARTS: [&str; 5] = ["postgres:", "postgresql:", "postgres//", "postgresql//", "sqlite:"];
    let lower = text.trim().to_ascii_lowercase();
    let has_sign = ["://", "password=", "host=", "dbname="].iter().any(|sign| lower.contains(sign))
        || STARTS.iter().any(|start| lower.starts_with(start))
        || lower.split_once(':').is_some_and(|(_, rest)| rest.contains('@'));
    has_sign && !text.starts_with("./") && !Path::new(text).is_absolute()
}

/// The writer that a file's extension names, in any letter case. `what` is the thing to be written.
pub(crate) fn writer_for<'a, W>(path: &Path, writers: &'a [(&str, W)], what: &str) -> Result<&'a W> {
    let given = path.extension().unwrap_or_default();
    writers.iter().find(|(known, _)| given.eq_ignore_ascii_case(known)).map(|(_, writer)| writer).ok_or_else(
        || {
            let known: Vec<_> = writers.iter().map(|&(extension, _)| extension).collect();
            Error::input(format!("the extension names no format for {what}"))
                .fix(format!("End the name with one of .{}.", known.join(", .")))
                .in_file(path)
        },
    )
}

/// A path that holds in any folder.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_a_missing_file_and_a_huge_file_are_told_apart() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.toml");
        assert!(crate::io::text::read(folder.path()).unwrap_err().to_string().contains("a folder"));
        assert!(crate::io::text::read(&path).unwrap_err().to_string().contains("no such file"));
        File::create(&path).unwrap().set_len(MAX_TEXT_BYTES + 1).unwrap();
        assert_eq!(crate::io::text::read(&path).unwrap_err().kind(), ErrorKind::TooLarge);
    }

    #[test]
    fn a_failed_write_leaves_the_earlier_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        write_atomically(&path, |out| out.write_all(b"old")).unwrap();
        write_atomically(&path, |out| out.write_all(b"new").and(Err(io::Error::other("full")))).unwrap_err();
        assert_eq!(crate::io::text::read(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_new_file_has_ordinary_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let [ours, plain] = ["ours", "plain"].map(|name| folder.path().join(name));
        write_atomically(&ours, |_| Ok(())).unwrap();
        fs::write(&plain, "").unwrap();
        assert_eq!(ours.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());
    }
}
