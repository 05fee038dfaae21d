//! Words as they are typed in a shell.

use std::path::Path;

/// Any text as one word, in quotes if it needs them.
pub fn word(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./:,=".contains(c) || c == std::path::MAIN_SEPARATOR;
    if text.chars().all(is_plain) && !text.is_empty() && !text.starts_with('=') {
        text.to_owned()
    } else if cfg!(windows) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// A path as one word, which no program takes for a flag.
pub fn path(path: &Path) -> String {
    let text = path.display().to_string();
    word(&if text.starts_with('-') { format!("./{text}") } else { text })
}
