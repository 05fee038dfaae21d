//! The keys by which a GeoTIFF says what its coordinates mean, as in OGC 19-008.

pub(crate) mod keys;
mod system;
#[cfg(test)]
mod tests;

use super::codes;
use crate::Result;
use crate::terrain::Crs;
use keys::{
    CITATION, GEOGRAPHIC, GEOGRAPHIC_CITATION, GeoKeys, IN_ASCII, IN_DOUBLES, MODEL, PROJECTED,
    PROJECTED_CITATION, RASTER, USER_DEFINED, VERTICAL, VERTICAL_UNITS, WKT_MARK,
};

impl GeoKeys {
    /// The keys of a raster whose cells are areas, and whose samples are not heights.
    pub fn of(crs: &Crs) -> Self {
        let area = [RASTER, 0, 1, 1];
        if let Some((directory, doubles, ascii)) = crs.tags().cloned() {
            let read = Self { directory, doubles, ascii };
            let kept = read.entries().filter(|&[key, ..]| key != RASTER && (MODEL..VERTICAL).contains(&key));
            return Self::new(kept.chain([area]).collect(), read.doubles.clone(), read.ascii.clone());
        }
        if let Some(code) = crs.code().and_then(|code| u16::try_from(code).ok()) {
            let (model, key) = if crs.is_geographic() { (2, GEOGRAPHIC) } else { (1, PROJECTED) };
            let mut entries = vec![[MODEL, 0, 1, model], area, [key, 0, 1, code]];
            // A reader that does not know the code can then still tell the unit.
            let is_unit = |unit: &u16| {
                codes::length_unit_m((*unit).into())
                    .zip(crs.unit_m())
                    .is_some_and(|(a, b)| crate::terrain::crs::is_near(a, b))
            };
            entries.extend((9001..=9003).find(is_unit).map(|unit| [system::LINEAR_UNITS, 0, 1, unit]));
            return Self::new(entries, Vec::new(), String::new());
        }
        let wkt =
            crs.wkt().replace(|letter: char| !letter.is_ascii() || letter == '|' || letter == '\0', "_");
        let ascii = format!("{WKT_MARK}{wkt:.60000}|");
        let citation = [PROJECTED_CITATION, IN_ASCII, ascii.len() as u16, 0];
        Self::new(vec![[MODEL, 0, 1, USER_DEFINED], area, citation], Vec::new(), ascii)
    }

    fn new(mut entries: Vec<[u16; 4]>, doubles: Vec<f64>, ascii: String) -> Self {
        entries.sort_unstable();
        entries.insert(0, [1, 1, 0, entries.len() as u16]);
        Self { directory: entries.concat(), doubles, ascii }
    }

    /// Whether the tie point is at a cell's centre, not its corner.
    pub fn is_pixel_point(&self) -> bool {
        self.short(RASTER) == Some(2)
    }

    /// The unit of heights, if the keys name one.
    pub fn height_unit_m(&self) -> Option<f64> {
        let named = self.code(VERTICAL_UNITS).and_then(codes::length_unit_m);
        named.or_else(|| codes::vertical_unit_m(self.code(VERTICAL)?))
    }

    /// `None` if the keys say nothing of the coordinates.
    pub fn crs(&self) -> Result<Option<Crs>> {
        let are_depths = self.code(VERTICAL).is_some_and(codes::is_depth);
        Ok(system::read(self)?.map(|crs| {
            let tags = (self.directory.clone(), self.doubles.clone(), self.ascii.clone());
            crs.with_heights(self.height_unit_m(), are_depths).with_tags(tags)
        }))
    }

    /// Each is a key, the tag that holds its value, a count, and the value or its place in that tag.
    fn entries(&self) -> impl Iterator<Item = [u16; 4]> {
        let count = self.directory.get(3).copied().unwrap_or(0);
        self.directory.as_chunks().0.iter().skip(1).take(count.into()).copied()
    }

    fn span(&self, wanted: u16, tag: u16) -> Option<std::ops::Range<usize>> {
        let [.., count, first] =
            self.entries().find(|&[key, held_in, ..]| key == wanted && held_in == tag)?;
        Some(first.into()..usize::from(first) + usize::from(count))
    }

    fn short(&self, key: u16) -> Option<u16> {
        self.span(key, 0).map(|span| span.start as u16)
    }

    /// A number of the EPSG register.
    fn code(&self, key: u16) -> Option<u32> {
        self.short(key).filter(|code| ![0, USER_DEFINED].contains(code)).map(u32::from)
    }

    fn numbers(&self, key: u16) -> Option<&[f64]> {
        self.doubles.get(self.span(key, IN_DOUBLES)?)
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.numbers(key)?.first().copied()
    }

    fn citations(&self) -> impl Iterator<Item = &str> {
        [PROJECTED_CITATION, CITATION, GEOGRAPHIC_CITATION].into_iter().filter_map(|key| {
            let span = self.span(key, IN_ASCII)?;
            self.ascii.get(span.start..span.end.min(self.ascii.len()))
        })
    }
}
