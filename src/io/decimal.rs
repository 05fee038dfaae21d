//! Numbers as spreadsheets write them: with a decimal point or comma, and perhaps in groups of three.
//!
//! Most such numbers can be read only one way. `1,234` and `1.234` cannot, and are never guessed.

/// The sign between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub fn symbol(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }
}

/// Why text gave no number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unreadable {
    NotANumber,
    Ambiguous,
}

/// A finite number. `mark` decides only where the text reads both ways.
pub(crate) fn parse(text: &str, mark: Option<Mark>) -> Result<f64, Unreadable> {
    match (with_mark(text, Mark::Point), with_mark(text, Mark::Comma)) {
        (Some(by_point), Some(by_comma)) if text.contains(['.', ',']) => match mark {
            Some(Mark::Point) => Ok(by_point),
            Some(Mark::Comma) => Ok(by_comma),
            None => Err(Unreadable::Ambiguous),
        },
        (by_point, by_comma) => by_point.or(by_comma).ok_or(Unreadable::NotANumber),
    }
}

/// The one mark with which the text is a number, if there is just one.
pub(crate) fn mark_shown(text: &str) -> Option<Mark> {
    match (with_mark(text, Mark::Point), with_mark(text, Mark::Comma)) {
        (Some(_), None) => Some(Mark::Point),
        (None, Some(_)) => Some(Mark::Comma),
        _ => None,
    }
}

/// The usual number in a grid, read quickly: a minus or none, and up to 15 digits with one of `marks` or none.
/// Both the digits and the power of ten are then exact, so the quotient is rounded rightly.
#[inline]
pub(crate) fn plain(text: &[u8], marks: [u8; 2]) -> Option<f64> {
    const POWERS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    if !(1..=15).contains(&digits.len()) {
        return None;
    }
    let (mut all, mut decimals) = (0, None);
    for (at, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => all = 10 * all + i64::from(byte - b'0'),
            _ if (byte == marks[0] || byte == marks[1]) && decimals.is_none() && digits.len() > 1 => {
                decimals = Some(digits.len() - 1 - at);
            }
            _ => return None,
        }
    }
    let size = all as f64 / POWERS[decimals.unwrap_or(0)];
    Some(if digits.len() < text.len() { -size } else { size })
}

/// Whether text is one of the ways in which programs write that there is no number.
pub(crate) fn is_missing(text: &str) -> bool {
    const WORDS: [&str; 9] = ["nan", "na", "n/a", "#n/a", "null", "none", "nan(ind)", "1.#qnan", "1.#ind"];
    let word = text.strip_prefix(['-', '+']).unwrap_or(text).trim_end_matches('0');
    WORDS.iter().any(|missing| word.eq_ignore_ascii_case(missing))
}

/// The value as a count, if it is one.
pub(crate) fn whole(value: f64) -> Option<u32> {
    (value.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&value)).then_some(value as u32)
}

fn with_mark(text: &str, mark: Mark) -> Option<f64> {
    // The usual case, which a table of a million rows should not wait for.
    if let Ok(whole) = text.parse::<u32>() {
        return Some(whole.into());
    }
    // Quotes that follow a space are left in place by the CSV parser.
    let text = text.trim().trim_matches('"').replace('\u{2212}', "-");
    let (whole, fraction) = text.split_once(mark.symbol()).unwrap_or((&text, ""));
    let (sign, digits) = whole.split_at(usize::from(whole.starts_with(['-', '+'])));
    let groups: Vec<&str> =
        digits.split([mark.other().symbol(), ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}']).collect();
    let in_threes = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3)
        && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
    if groups.len() > 1 && !in_threes {
        return None;
    }
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{sign}{}{point}{fraction}", groups.concat()).parse().ok().filter(|value: &f64| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_reads_one_way_needs_no_hint() {
        for (text, value) in [
            ("12", 12.0),
            ("-.5", -0.5),
            ("0,125", 0.125),
            ("1234,567", 1234.567),
            ("1,5E+03", 1500.0),
            ("1.5e3", 1500.0),
            ("3,807,000", 3_807_000.0),
            ("-3.807.000,5", -3_807_000.5),
            ("1'234.5", 1234.5),
        ] {
            assert_eq!(parse(text, None), Ok(value), "{text}");
        }
    }

    #[test]
    fn the_quick_way_reads_as_the_standard_library_does() {
        crate::worlds::for_each_seed(3000, |dice| {
            let text: String =
                (0..dice.below(16)).map(|_| char::from(dice.pick(b"00123456789987654321.-"))).collect();
            assert_eq!(plain(text.as_bytes(), *b".,"), text.parse().ok(), "{text}");
        });
    }

    #[test]
    fn other_text_is_not_a_number() {
        for text in ["", "-", ".", "1,2,3", "1.2.3", "12 m", "5%", "inf", "1 23", "01.02.2026"] {
            assert_eq!(parse(text, Some(Mark::Point)), Err(Unreadable::NotANumber), "{text}");
        }
    }
}
