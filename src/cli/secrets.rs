//! Keeps passwords out of messages. An argument that may hold one is swapped for a stand-in before the
//! arguments are parsed, so it cannot be echoed wherever it was put. Only [`reveal`] gets it back.

use std::ffi::{OsStr, OsString};
use std::sync::{Mutex, PoisonError};

/// The program's arguments, as they were typed.
static TYPED: Mutex<Vec<OsString>> = Mutex::new(Vec::new());

/// The program's arguments, with stand-ins.
pub fn hide(arguments: Vec<OsString>) -> Vec<OsString> {
    TYPED.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&arguments);
    let hide = |(index, argument): (usize, OsString)| match split(&argument) {
        Some((flag, _)) => format!("{flag}{}", stand_in(index)).into(),
        None => argument,
    };
    arguments.into_iter().enumerate().map(hide).collect()
}

/// What was typed where `value` stands.
pub fn reveal(value: OsString) -> OsString {
    let arguments = TYPED.lock().unwrap_or_else(PoisonError::into_inner);
    let typed = arguments.iter().enumerate().find(|&(index, _)| value == *stand_in(index));
    typed.and_then(|(_, argument)| split(argument)).map_or(value, |(_, secret)| secret.into())
}

fn stand_in(index: usize) -> String {
    format!("(the URL in argument {index})")
}

/// If the argument may hold a password: any `--flag=` at its start, and the rest.
fn split(argument: &OsStr) -> Option<(String, String)> {
    let text = argument.to_string_lossy();
    let is_flag = |name: &str| name.starts_with("--") && name.chars().all(|c| c == '-' || c.is_alphabetic());
    let value_at = text.find('=').filter(|&at| is_flag(&text[..at])).map_or(0, |at| at + 1);
    let (flag, value) = text.split_at(value_at);
    let lower = value.to_ascii_lowercase();
    let has_account =
        lower.contains('@') && ["://", "postgres:", "postgresql:"].iter().any(|sign| lower.contains(sign));
    (has_account || lower.contains("password=")).then(|| (flag.to_owned(), value.to_owned()))
}
