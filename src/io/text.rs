//! Text as people save it: UTF-8, or UTF-16 with a byte order mark, and with any line ends.

use std::io::{BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::file;
use crate::{Error, Result};

/// The bytes of a text as UTF-8, with no byte order mark. Bytes that are in neither encoding stay as they are.
pub(crate) fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Reads a text file, and ends each line with `\n`.
pub(crate) fn read(path: &Path) -> Result<String> {
    read_from(file::open_text(path)?, path)
}

/// As [`read`], for a file that is already open. It may be a pipe.
pub(crate) fn read_from(bytes: impl Read, path: &Path) -> Result<String> {
    let bytes = file::read_bytes(decoded(bytes), path)?;
    let text = check_is_text(&bytes).and_then(|()| {
        str::from_utf8(&bytes).map_err(|error| {
            let before = tidy(&String::from_utf8_lossy(&bytes[..error.valid_up_to()]));
            not_utf8().at_line(1 + before.matches('\n').count())
        })
    });
    text.map(tidy).map_err(|error| error.in_file(path))
}

/// As [`read_from`], for a file whose names and notes do not matter, and may be in a spreadsheet's own code page.
pub(crate) fn read_lossy(bytes: impl Read, path: &Path) -> Result<String> {
    let bytes = file::read_bytes(decoded(bytes), path)?;
    check_is_text(&bytes).map_err(|error| error.in_file(path))?;
    Ok(tidy(&String::from_utf8_lossy(&bytes)))
}

/// As [`read_lossy`], a line at a time and with no limit on size. `take` gets each line with its number.
pub(crate) fn for_each_line(
    bytes: impl Read,
    path: &Path,
    mut take: impl FnMut(usize, &str) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (mut reader, mut bytes, mut number) =
        (BufReader::with_capacity(1 << 16, decoded(bytes)), Vec::new(), 0);
    while reader.read_until(b'\n', &mut bytes).map_err(|error| file::read_error(path, &error))? > 0 {
        check_is_text(&bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let text = text.strip_suffix('\n').unwrap_or(&text);
        for line in text.strip_suffix('\r').unwrap_or(text).split('\r') {
            number += 1;
            if take(number, line).map_err(|error| error.at_line(number))?.is_break() {
                return Ok(());
            }
        }
        bytes.clear();
    }
    Ok(())
}

/// Drops a byte order mark and ends each line with `\n`.
pub(crate) fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) fn not_utf8() -> Error {
    Error::input("this line is not UTF-8 text").fix("Save the file with the encoding UTF-8.")
}

fn check_is_text(bytes: &[u8]) -> Result<()> {
    if bytes.contains(&0) {
        return Err(Error::input("this is not a text file, or is UTF-16 with no byte order mark")
            .fix("Check that it is the file you meant, and save it as plain UTF-8 text."));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        for saved in
            ["\u{feff}a = 1\n\nb = é𝄞\n", "\u{feff}a = 1\r\n\r\nb = é𝄞\r\n", "\u{feff}a = 1\r\rb = é𝄞\r"]
        {
            let wide = |bytes: fn(u16) -> [u8; 2]| saved.encode_utf16().flat_map(bytes).collect();
            for bytes in [saved.as_bytes().to_vec(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
                assert_eq!(read_from(&bytes[..], Path::new("")).unwrap(), "a = 1\n\nb = é𝄞\n");
                let mut lines = Vec::new();
                let keep = |_, line: &str| {
                    lines.push(line.to_owned());
                    Ok(ControlFlow::Continue(()))
                };
                for_each_line(&bytes[..], Path::new(""), keep).unwrap();
                assert_eq!(lines, ["a = 1", "", "b = é𝄞"]);
            }
        }
    }

    #[test]
    fn other_bytes_are_refused_with_their_cause() {
        let error = |bytes: &[u8]| read_from(bytes, Path::new("")).unwrap_err();
        assert_eq!(
            [&b"a = 1\n# 20\xb0\n"[..], b"a = 1\r\n\xc3"].map(|bytes| error(bytes).line()),
            [Some(2); 2]
        );
        assert!(error(b"PK\x03\x04\0\0").to_string().contains("not a text file"));
    }
}
