//! The maps of the Moving AI benchmarks (Sturtevant, 2012): four lines of header, then the rows.

use super::format::{Format, Rows, filled, sized};
use crate::{Error, Result};

/// Swamp is ground. Water is a wall, since it cannot be entered from ground.
pub(super) const FORMAT: Format = Format {
    name: "a Moving AI map",
    recognises,
    rows,
    plain: ".G",
    walls: "@OTW",
    others: &[('S', 1.0)],
    is_weighted: false,
    places: "",
};

fn recognises(head: &str) -> bool {
    let starts = |key: &str| filled(head).take(3).any(|(_, line)| setting(line).0.eq_ignore_ascii_case(key));
    starts("type") && (starts("height") || starts("width"))
}

fn setting(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(key, value)| (key, value.trim()))
}

fn rows(text: &str) -> Result<Rows<'_>> {
    let (mut lines, mut size, mut last) = (filled(text), [None; 2], 1);
    let how = "The header is `type octile`, `height 256`, `width 256` and `map`, a line each.";
    for (number, line) in lines.by_ref() {
        let fail = |cause: String| Err(Error::input(cause).fix(how).at_line(number));
        let (key, value) = setting(line);
        match (key.to_lowercase().as_str(), value.parse::<u32>()) {
            ("type", _) if value.eq_ignore_ascii_case("octile") => {}
            ("type", _) => return fail(format!("maps of the type `{value:.40}` cannot be read")),
            ("width", Ok(cols)) => size[0] = Some(cols.into()),
            ("height", Ok(rows)) => size[1] = Some(rows.into()),
            ("width" | "height", Err(_)) => {
                return fail(format!("the {key} `{value:.40}` is not a whole number"));
            }
            ("map", _) => {
                let [Some(cols), Some(rows)] = size else {
                    return fail("the header lacks a height or a width".into());
                };
                return sized(lines, number, [cols, rows]);
            }
            _ => return fail(format!("`{:.40}` is no line of the header", line.trim())),
        }
        last = number;
    }
    Err(Error::input("the file ends before the line `map`").fix(how).at_line(last))
}
