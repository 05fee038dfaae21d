//! A terrain's places and resources, from its own file and from GeoJSON.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::site::{Site, Use};
use crate::base::with_feature;
use crate::import::keys::keys;
use crate::io::document::{Table, Value};
use crate::{Error, Position, Result, Terrain};

/// The names of the places so far, and the sites that are left out.
#[derive(Default)]
struct Tally {
    names: BTreeSet<String>,
    /// Resources, then places.
    outside: [usize; 2],
    /// Each with the cause.
    closed: Vec<String>,
    /// Where the places that are left out are, for the sites that refer to them.
    absent: std::collections::BTreeMap<String, Option<Position>>,
}

/// Sites outside the part of the map that was opened, or on ground that was closed, are left out with a
/// warning. So are those of a GeoJSON file that are off the map, since it may be of a whole region.
pub(super) fn add(mut terrain: Terrain, files: &[PathBuf], root: Option<&Table>) -> Result<Terrain> {
    let mut tally = Tally::default();
    for path in files {
        let sites: Result<Vec<(usize, Site)>> =
            with_feature!("gis", "read GeoJSON", super::features::sites(&terrain, path));
        let sites = sites.map_err(|error| error.in_file(path))?;
        terrain.warnings.extend(
            sites
                .is_empty()
                .then(|| format!("{} has no place or resource.", crate::base::names::shown_path(path))),
        );
        for (line, Site { at, role }) in sites {
            if let (Use::Place(name), Some(at)) = (&role, &at) {
                terrain.outside.places.insert(name.clone(), at.clone());
            }
            let at = at.filter(|at| {
                terrain.grid_point_anywhere("", at).is_ok_and(|grid_point| terrain.grid.covers(grid_point))
            });
            terrain =
                tally.add(terrain, Site { at, role }).map_err(|error| error.at_line(line).in_file(path))?;
        }
    }
    let get = |key| root.and_then(|root| root.get(key));
    for value in get("places").map(|places| places.table()).transpose()?.iter().flat_map(Table::values) {
        terrain = tally.add(terrain, place(&value)?).map_err(|error| value.place(error))?;
    }
    for table in get("resources").map(|resources| resources.tables()).transpose()?.iter().flatten() {
        let changed = if is_removal(table) {
            remove(terrain, table)
        } else {
            resource(table).and_then(|site| tally.add(terrain, site))
        };
        terrain = changed.map_err(|error| table.place(error))?;
    }
    tally.warn(&mut terrain);
    Ok(terrain)
}

fn place(value: &Value) -> Result<Site> {
    if keys().contains(&value.name) && value.as_text().is_none() {
        return Err(value
            .error(format!("`{}` is not a place", value.name))
            .fix("Move it above the first [table]."));
    }
    Ok(Site { at: Some(value.position()?), role: Use::Place(value.name.to_owned()) })
}

fn is_removal(table: &Table) -> bool {
    table
        .get("kind")
        .is_some_and(|kind| kind.as_text().is_some_and(|kind| kind.trim().eq_ignore_ascii_case("none")))
}

/// Takes away a resource of the terrain that the file builds on.
fn remove(terrain: Terrain, table: &Table) -> Result<Terrain> {
    table.allow_only(&["kind", "at"], &keys())?;
    let at = table.require("at", "\"120,85\"")?.position()?;
    if terrain.is_cut_off(&at) {
        return Ok(terrain);
    }
    let cell = terrain.locate_named("the resource to take away", &at)?;
    terrain.without_resource(cell)
}

fn resource(table: &Table) -> Result<Site> {
    table.allow_only(&["kind", "name", "at", "power_w", "energy_wh"], &keys())?;
    let (kind, at) = (table.require("kind", "\"charger\"")?, table.require("at", "\"120,85\"")?);
    let number = |key| table.get(key).map(|value| value.number()).transpose();
    let name = table.get("name").map(|name| name.text().map(str::to_owned)).transpose()?;
    let role = Use::resource(kind.text()?, name, [number("power_w")?, number("energy_wh")?])?;
    Ok(Site { at: Some(at.position()?), role })
}

impl Tally {
    fn add(&mut self, mut terrain: Terrain, Site { mut at, role }: Site) -> Result<Terrain> {
        if let Use::Place(name) = &role
            && !self.names.insert(name.clone())
        {
            return Err(
                Error::input(format!("there are two places named `{name}`")).fix("Rename one of them.")
            );
        }
        if let Some(Position::Place(name)) = &at
            && let Some(own) = self.absent.get(name)
        {
            at.clone_from(own);
        }
        if let Some(at) = at.as_ref().filter(|at| !terrain.is_cut_off(at)) {
            let title = role.title();
            let grid_point = terrain.grid_point_on_map(&title, at).map_err(|error| error.for_key("at"))?;
            let Some(why) = terrain.why_closed(terrain.grid.cell_holding(grid_point)) else {
                terrain.locate_as(&title, at).map_err(|error| error.for_key("at"))?;
                return match role {
                    Use::Place(name) => terrain.with_place_at(&name, grid_point),
                    Use::Resource(resource) => terrain.with_resource_at(resource, grid_point),
                };
            };
            self.closed.push(format!("{title} at {} is {why}", terrain.grid.cell_holding(grid_point)));
        } else {
            self.outside[usize::from(matches!(role, Use::Place(_)))] += 1;
        }
        if let Use::Place(name) = role {
            terrain.outside.places.extend(at.clone().map(|at| (name.clone(), at)));
            self.absent.insert(name, at);
        }
        Ok(terrain)
    }

    fn warn(self, terrain: &mut Terrain) {
        const MOST_LISTED: usize = 5;
        let (map, [resources, places]) =
            (if terrain.grid.cut.is_whole() { "map" } else { "window" }, self.outside);
        let warning = (resources + places > 0).then(|| {
            format!("{resources} of the resources and {places} of the places lie outside the {map}, and are left out.")
        });
        terrain.outside.resources += resources;
        terrain.outside.warnings.extend(warning.clone());
        terrain.warnings.extend(warning);
        let rest = self.closed.len().saturating_sub(MOST_LISTED);
        let rest = (rest > 0).then(|| format!("and {rest} more"));
        let listed: Vec<_> = self.closed.into_iter().take(MOST_LISTED).chain(rest).collect();
        terrain.warnings.extend((!listed.is_empty()).then(|| format!("Left out: {}.", listed.join("; "))));
    }
}
