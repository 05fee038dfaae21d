//! Parsers for the values of flags. They check the form; the library checks the range.

use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::Position;

pub use crate::flags::{number, position_text};

/// One of an enum's names, which help and completions then list.
pub fn one_of<T>(all: &[T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T> + use<T>
where
    T: FromStr<Err = crate::Error> + Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|text| text.parse::<T>())
}

pub fn position(text: &str) -> Result<Position, String> {
    parsed(&position_text(text)?)
}

/// `O=3`, or `O=wall`. The symbol may be `=` or a space.
pub fn cell_weight(text: &str) -> Result<(String, f64), String> {
    let (symbol, weight) = text
        .rsplit_once('=')
        .filter(|(symbol, _)| !symbol.is_empty())
        .ok_or("it needs a symbol and a weight. Write them as in O=3 or O=wall.")?;
    let weight = if weight.trim().eq_ignore_ascii_case("wall") { f64::INFINITY } else { number(weight)? };
    Ok((if symbol == " " { symbol } else { symbol.trim() }.to_owned(), weight))
}

/// Whatever the library reads from text.
pub fn parsed<T: FromStr<Err = crate::Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: crate::Error| error.to_string())
}

/// A whole number from 0, also as `1e6` or `1_000_000`.
pub fn count(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().replace('_', "");
    let whole =
        || amount(&text).filter(|count| count.fract() == 0.0 && *count < 9e15).map(|count| count as u64);
    text.parse().ok().or_else(whole).ok_or("it is not a count. Give a whole number from 0, with no comma.")
}

/// `0.95` or `95%`.
pub fn share(text: &str) -> Result<f64, &'static str> {
    let share = text
        .trim()
        .strip_suffix('%')
        .map_or_else(|| amount(text), |percent| amount(&format!("{percent}e-2")));
    share.filter(|&share| share <= 1.0).ok_or("it is not a share from 0 to 1. Write it as 0.95 or 95%.")
}

/// `LOW,HIGH`, where the second may be `inf`.
pub fn span(text: &str) -> Result<[f64; 2], &'static str> {
    let ends = text.split_once(',').and_then(|(low, high)| Some([amount(low)?, amount(high)?]));
    ends.ok_or("it is not a span. Give the least and the most metres, such as 500,2000 or 500,inf.")
}

/// Seconds, or `inf`.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = amount(text).ok_or("it is not a time. Give seconds from 0, with no unit, or inf.")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

pub fn degrees(text: &str) -> Result<f64, &'static str> {
    amount(text)
        .filter(|&deg| deg <= 90.0)
        .ok_or("it is not an angle. Give degrees from 0 to 90, with no unit.")
}

pub fn metres(text: &str) -> Result<f64, &'static str> {
    finite(text)
        .filter(|&metres| metres >= 0.0)
        .ok_or("it is not a distance. Give metres from 0, with no unit.")
}

pub fn watt_hours(text: &str) -> Result<f64, &'static str> {
    finite(text).filter(|&wh| wh >= 0.0).ok_or("it is not an energy. Give watt-hours from 0, with no unit.")
}

pub fn percent(text: &str) -> Result<f64, &'static str> {
    finite(text.trim_end_matches('%'))
        .filter(|&percent| percent >= 0.0)
        .ok_or("it is not a percentage. Give one from 0.")
}

/// Mebibytes, or `inf`, as bytes.
pub fn mebibytes(text: &str) -> Result<usize, String> {
    let mib = amount(text).ok_or("it is not a size. Give mebibytes from 0, with no unit, or inf.")?;
    Ok((mib * f64::from(1 << 20)) as usize)
}

/// `N` or `EAST,NORTH`.
pub fn cell_size(text: &str) -> Result<[f64; 2], String> {
    finite(text).map(|size| [size; 2]).or_else(|| pair(text)).ok_or_else(|| {
        "it is not a cell size. Give metres, with no unit: 30, or 30,25 for east and north.".to_owned()
    })
}

/// `LOW,HIGH`.
pub fn height_range(text: &str) -> Result<[f64; 2], String> {
    pair(text).ok_or_else(|| {
        "it is not a range. Give the heights of black and of white in metres, such as -400,850.".to_owned()
    })
}

/// `X,Y`.
pub fn origin(text: &str) -> Result<[f64; 2], &'static str> {
    pair(text).ok_or("it is not a point. Give x and y, such as 376000,3788000.")
}

fn amount(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| *value >= 0.0)
}

fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.is_finite())
}

fn pair(text: &str) -> Option<[f64; 2]> {
    let (first, second) = text.split_once(',')?;
    Some([finite(first)?, finite(second)?])
}
