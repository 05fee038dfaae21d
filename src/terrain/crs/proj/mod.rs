//! Projections, each worked out as a PROJ definition, whatever names it.

mod arc_info;
pub(crate) mod codes;
pub(crate) mod definition;
pub(crate) mod geokeys;
pub(crate) mod globe;
#[cfg(test)]
mod tests;
pub(super) mod text;
#[cfg(test)]
mod with_gdal;
mod wkt;

use std::any::Any;
use std::sync::Arc;

use super::{Crs, Projection};
use crate::Result;
use crate::terrain::Body;
use definition::Definition;
use globe::Globe;

impl Crs {
    /// With no `code`, it takes that of a system that is defined alike, if there is one.
    pub fn new(definition: Definition, code: Option<u32>) -> Result<Self> {
        let code = code.or_else(|| codes::identify(&definition));
        let (unit_m, height_unit_m) = (definition.unit_m()?, definition.height_unit_m()?);
        let globe = Globe::new(definition)?;
        Ok(Self {
            height_unit_m,
            globe: Some(Arc::new(globe)),
            code: code.map(|code| (code, format!("EPSG:{code}"))),
            ..Self::local(unit_m)
        })
    }

    /// The system's horizontal part in well-known text: as it was read, or else in version 1.
    pub fn wkt(&self) -> String {
        self.wkt.clone().unwrap_or_else(|| wkt::of(self.globe.as_deref().and_then(Globe::of), self.unit_m))
    }
}

impl Globe {
    fn of(projection: &dyn Projection) -> Option<&Self> {
        (projection as &dyn Any).downcast_ref()
    }
}

impl Projection for Globe {
    fn body(&self) -> Body {
        self.body()
    }

    fn is_geographic(&self) -> bool {
        self.definition.is_geographic()
    }

    fn turn(&self) -> Option<f64> {
        self.turn
    }

    fn units_m(&self, y: f64) -> Option<[f64; 2]> {
        self.ground_m([self.central_x(), y])
    }

    fn length_m(&self, xy: [f64; 2], step: [f64; 2]) -> Option<f64> {
        self.length_m(xy, step)
    }

    fn has_degrees(&self) -> bool {
        self.has_degrees()
    }

    fn lon_lat(&self, xy: [f64; 2]) -> Option<[f64; 2]> {
        self.lon_lat(xy)
    }

    fn xy(&self, lon_lat: [f64; 2]) -> Option<[f64; 2]> {
        self.xy(lon_lat)
    }

    fn convert(&self, to: &dyn Projection, xy: [f64; 2]) -> Option<[f64; 2]> {
        self.convert(Self::of(to)?, xy)
    }

    fn has_coordinates_of(&self, other: &dyn Projection) -> bool {
        Self::of(other).is_some_and(|other| self.is_like(other))
    }
}

/// A projection is stored as its definition.
pub(super) mod stored {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Arc, Definition, Globe, Projection};

    type Stored = Option<Arc<dyn Projection>>;

    pub(in crate::terrain::crs) fn serialize<S: Serializer>(
        own: &Stored,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        own.as_deref().and_then(Globe::of).map(|globe| &globe.definition).serialize(serializer)
    }

    pub(in crate::terrain::crs) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Stored, D::Error> {
        let globe = Option::<Definition>::deserialize(deserializer)?.map(Globe::new).transpose();
        Ok(globe.map_err(D::Error::custom)?.map(|globe| Arc::new(globe) as _))
    }
}
