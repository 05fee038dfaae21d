//! Reads the name or the definition of a coordinate reference system.

use super::Crs;
use crate::Result;
use crate::base::with_feature;

impl Crs {
    /// Reads what a user typed, or what a `.prj` file holds.
    pub fn parse(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("local") {
            return Ok(Self::local(1.0));
        }
        with_feature!("gis", "read projections", super::proj::text::parse(text))
    }
}
