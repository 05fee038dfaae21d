//! A map's own coordinates, as the axes of a figure show them.

use serde::{Deserialize, Serialize};

use super::{Grid, Placement};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Axes {
    /// Of the terrain's own cells.
    pub placement: Placement,
    /// What x and y are called, with their unit.
    pub titles: [String; 2],
}

impl Axes {
    pub fn of(grid: &Grid) -> Self {
        let (placement, crs) = (grid.own_placement(), grid.crs.as_deref().filter(|crs| crs.name().is_some()));
        let unit_m = crs.and_then(super::Crs::unit_m).unwrap_or(grid.cell_size_m[0] / placement.steps()[0]);
        let units = [(1.0, " (m)"), (0.3048, " (ft)")];
        let unit =
            units.into_iter().find(|(own_m, _)| (unit_m / own_m - 1.0).abs() < 1e-4).map_or("", |it| it.1);
        let code = crs.and_then(super::Crs::code).map(|code| format!(", EPSG:{code}")).unwrap_or_default();
        let titles = match crs {
            Some(crs) if crs.is_geographic() => ["Longitude (°)", "Latitude (°)"].map(str::to_owned),
            Some(_) => [format!("Easting{unit}{code}"), format!("Northing{unit}")],
            None => ["x", "y"].map(|name| format!("Map {name}{unit}")),
        };
        Self { placement, titles }
    }
}
