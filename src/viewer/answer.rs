//! What a route gives back: an answer, or a refusal with its reason.

use std::collections::BTreeMap;

use axum::body::Body;
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::{Cell, Error};

pub(super) const JSON: &str = "application/json";
pub(super) const BYTES: &str = "application/octet-stream";

/// On every response. Nothing is stored, since the next server on this port may have another map.
const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

pub(super) type Reply<T = Answer> = Result<T, Refusal>;

pub(super) struct Answer {
    status: StatusCode,
    media_type: &'static str,
    body: Vec<u8>,
    header: Option<(HeaderName, String)>,
}

#[derive(Debug)]
pub(super) struct Refusal {
    status: StatusCode,
    /// The cause, and then the fix.
    message: String,
    header: Option<(HeaderName, &'static str)>,
}

impl Answer {
    pub fn new(media_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: StatusCode::OK, media_type, body: body.into(), header: None }
    }

    pub fn json(value: &Value) -> Self {
        Self::new(JSON, value.to_string())
    }

    /// The object `rest`, with one more `key` that holds a report as the program prints it.
    pub fn report(key: &str, printed: &str, rest: &Value) -> Self {
        const VALID: &str = "it was written as JSON";
        let others = rest.as_object().into_iter().flatten();
        let mut all: BTreeMap<_, _> =
            others.map(|(key, value)| (key.as_str(), to_raw_value(value).expect(VALID))).collect();
        all.insert(key, RawValue::from_string(compact(printed)).expect(VALID));
        Self::new(JSON, serde_json::to_vec(&all).expect(VALID))
    }

    /// Makes it a file to save. The name has only letters, digits, dots, dashes and underscores.
    pub fn named(self, name: &str) -> Self {
        Self {
            header: Some((header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))),
            ..self
        }
    }
}

impl IntoResponse for Answer {
    fn into_response(self) -> Response {
        let mut response = Response::new(Body::from(self.body));
        *response.status_mut() = self.status;
        let headers = response.headers_mut();
        for (name, value) in HEADERS.into_iter().chain([(header::CONTENT_TYPE, self.media_type)]) {
            headers.insert(name, HeaderValue::from_static(value));
        }
        headers
            .extend(self.header.and_then(|(name, value)| Some((name, HeaderValue::try_from(value).ok()?))));
        response
    }
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl std::fmt::Display) -> Self {
        Self { status, message: message.to_string(), header: None }
    }

    pub fn bad(message: impl std::fmt::Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn not_found(message: impl std::fmt::Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub fn with_header(self, name: HeaderName, value: &'static str) -> Self {
        Self { header: Some((name, value)), ..self }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::bad(error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let Self { status, message, header } = self;
        let header = header.map(|(name, value)| (name, value.to_owned()));
        Answer { status, header, ..Answer::json(&json!({ "error": message })) }.into_response()
    }
}

/// Refuses a list that is longer than `most`.
pub(super) fn check_count(what: &str, count: usize, most: usize) -> Reply<()> {
    if count > most {
        return Err(Refusal::bad(format!(
            "the request has {count} {what}, past the limit of {most}. Give fewer."
        )));
    }
    Ok(())
}

pub(super) fn cell_keys(cell: Cell) -> Value {
    json!({ "col": cell.col, "row": cell.row })
}

/// JSON with no space between its tokens.
fn compact(json: &str) -> String {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_kept = |&c: &char| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_quoted || !c.is_ascii_whitespace()
    };
    json.chars().filter(is_kept).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compact_json_keeps_the_spaces_in_text() {
        let value = json!({ "a b": ["c \" d \\", 1.5, { "e": " \\\" " }] });
        assert_eq!(compact(&format!("{value:#}\n")), value.to_string());
    }
}
