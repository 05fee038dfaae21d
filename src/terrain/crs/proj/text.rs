//! Telling apart the ways to name a system: a code, a PROJ string, well-known text or ARC/INFO's lines.

use super::definition::Definition;
use super::globe::Globe;
use super::{arc_info, codes, wkt};
use crate::terrain::Crs;
use crate::{Error, Result};

/// The longest definition in the register has a tenth of this.
const MOST_BYTES: usize = 100_000;

pub(crate) fn parse(text: &str) -> Result<Crs> {
    if text.len() > MOST_BYTES {
        return Err(unreadable(text));
    }
    let text = text.trim_start_matches('\u{feff}').trim_matches(|c: char| c.is_whitespace() || c == '\0');
    let lower = text.to_lowercase();
    if lower == "local" {
        Ok(Crs::local(1.0))
    } else if lower.starts_with("projection") && text.lines().count() > 1 {
        arc_info::parse(text)
    } else if text.contains('[') {
        wkt::parse(text)
    } else if let Some(code) = lower.split_whitespace().find_map(|word| word.strip_prefix("+init=")) {
        // PROJ lets a unit that is given beside a code replace the code's own.
        let (crs, own) = (coded(code)?, Definition::parse(text).without(&["init"]));
        match crs.globe.as_deref().and_then(Globe::of) {
            Some(globe) => Crs::new(
                Definition::parse(&format!("{own} {}", globe.definition).replacen("+proj= ", "", 1)),
                None,
            ),
            None => Ok(crs),
        }
    } else if lower.contains("proj=") {
        let definition = Definition::parse(text);
        if definition.method().is_empty() { Err(unreadable(text)) } else { Crs::new(definition, None) }
    } else {
        coded(text)
    }
}

/// `EPSG:32611`, `32611`, `EPSG:2229+6360`, or the same as a URN or a URL.
fn coded(text: &str) -> Result<Crs> {
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower.split([':', '/', '+', ',', ' ']).filter(|word| !word.is_empty()).collect();
    if matches!(words[..], [.., "crs84" | "crs84h" | "wgs84"] | ["crs" | "wgs", "84"]) {
        return of_code(4326);
    }
    if let ["iau" | "iau_2015", .., code] = words[..] {
        return Crs::new(planetary(code).ok_or_else(|| unknown(text))?, None);
    }
    // A version of the register is 0 or has a point in it.
    let is_idle = |word: &str| {
        ["epsg", "esri", "urn", "ogc", "x-ogc", "def", "crs", "http", "https", "0"].contains(&word)
            || (word.contains('.') && words.len() > 2)
    };
    let numbers = words.iter().filter(|word| !is_idle(word)).map(|word| word.parse().ok());
    match numbers.collect::<Option<Vec<u32>>>().as_deref() {
        Some(&[code]) if words.contains(&"esri") && codes::definition(code).is_none() => Err(unknown(text)),
        Some(&[code]) => of_code(code),
        Some(&[code, vertical]) => {
            let unit_m = codes::vertical_unit_m(vertical).filter(|_| codes::definition(vertical).is_none());
            let unit_m = unit_m.ok_or_else(|| {
                Error::input(format!("EPSG:{vertical} is not a vertical system that Hillwise knows"))
                    .fix("Leave it out, and give ‹height_unit›.")
            })?;
            Ok(of_code(code)?.with_heights(Some(unit_m), codes::is_depth(vertical)))
        }
        _ => Err(unreadable(text)),
    }
}

fn of_code(code: u32) -> Result<Crs> {
    let definition = codes::definition(code).ok_or_else(|| unknown(&format!("EPSG:{code}")))?;
    Crs::new(definition, Some(codes::current(code)))
}

/// The IAU's systems on the spheres of the Moon and Mars.
fn planetary(code: &str) -> Option<Definition> {
    let (body, system) = code.split_at_checked(3)?;
    let radius_m = [("301", 1_737_400), ("499", 3_396_190)].into_iter().find(|(id, _)| *id == body)?.1;
    let method = match system {
        "00" => "longlat",
        "10" => "eqc",
        "15" => "eqc +lon_0=180",
        "30" => "stere +lat_0=90",
        "35" => "stere +lat_0=-90",
        _ => return None,
    };
    Some(Definition::parse(&format!("+proj={method} +R={radius_m}")))
}

fn unknown(code: &str) -> Error {
    Error::input(format!("Hillwise does not know the projection {code:.40}, so it cannot tell its unit")).fix(
        format!(
            "Give what `gdalsrsinfo -o proj4 {code:.40}` prints, or `local` if the coordinates are metres."
        ),
    )
}

fn unreadable(text: &str) -> Error {
    Error::input(format!("`{:.60}` is not a projection", text.lines().next().unwrap_or_default()))
        .fix("Give a code such as `EPSG:32611`, a PROJ string, well-known text, or `local` for plain metres.")
}
