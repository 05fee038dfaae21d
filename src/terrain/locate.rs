//! From a position as a user gives it to its point on a terrain.

use super::{Crs, GridPoint, Terrain};
use crate::base::names::folded;
use crate::{Cell, Error, Position, Result};

impl Terrain {
    /// The cell that holds a position, ground or not.
    ///
    /// # Errors
    /// If the position is off the map or names no place.
    pub fn locate(&self, position: &Position) -> Result<Cell> {
        self.locate_named("the position", position)
    }

    /// As [`Terrain::locate`], but an error calls the position by `role`, such as "the goal".
    ///
    /// # Errors
    /// As [`Terrain::locate`].
    pub fn locate_named(&self, role: &str, position: &Position) -> Result<Cell> {
        self.grid_point_on_map(role, position).map(|grid_point| self.grid.cell_holding(grid_point))
    }

    /// The ground cell that holds a position. `role` says in errors what the position is for.
    pub(crate) fn locate_as(&self, role: &str, position: &Position) -> Result<Cell> {
        let cell = self.grid.cell_holding(self.grid_point_on_map(role, position)?);
        if self.is_ground(cell) {
            return Ok(cell);
        }
        let why = self.why_closed(cell).unwrap_or("not on ground");
        Err(Error::input(format!("{role} at {position} is {why}")).fix(self.nearest_ground(cell)))
    }

    /// The exact point of a position, which must be on the map.
    pub(crate) fn grid_point_on_map(&self, role: &str, position: &Position) -> Result<GridPoint> {
        let (grid, grid_point) = (&self.grid, self.grid_point_anywhere(role, position)?);
        if grid.covers(grid_point) {
            return Ok(grid_point);
        }
        let corners = [[-0.5, f64::from(grid.rows) - 0.5], [f64::from(grid.cols) - 0.5, -0.5]];
        let corners = corners.map(|[col, row]| grid.map_xy(GridPoint { col, row }));
        let in_degrees = |xy| {
            let [lon, lat] = grid.crs.as_ref()?.lon_lat(xy)?;
            Some(format!("lonlat:{lon:.5},{lat:.5}"))
        };
        let extent = match (position, corners.map(in_degrees)) {
            (Position::LonLat { .. }, [Some(first), Some(last)]) => {
                format!("{first} to {last} (longitude first)")
            }
            (Position::Map { .. }, _) => corners.map(|[x, y]| format!("map:{x},{y}")).join(" to "),
            _ => format!("{} (column first)", grid.cut.extent()),
        };
        let map = if grid.cut.is_whole() { "the map" } else { "the part of the map that was opened" };
        Err(Error::input(format!("{role} at {position} is off {map}, which runs from {extent}"))
            .fix(self.nearest_ground(grid.cell_holding(grid_point))))
    }

    /// The exact place of a point of a route, whose map coordinates may be in another system.
    ///
    /// Converting coordinates rounds them, and a route a hair off the centres has other steps and touches
    /// other cells. So a converted point that is within rounding of a centre is put on it.
    pub(crate) fn grid_point_of_route(
        &self,
        role: &str,
        position: &Position,
        crs: Option<&Crs>,
    ) -> Result<GridPoint> {
        /// Seven decimals of a degree, as many programs write, are good to this.
        const ROUNDING_M: f64 = 0.01;
        const MOST_CELLS: f64 = 0.1;
        let (grid, own) = (&self.grid, self.grid.crs.as_deref());
        let grid_point = match (position, crs) {
            (&Position::Map { x, y }, Some(crs)) if crs.name().is_some() || self.crs().is_some() => {
                let converted =
                    own.and_then(|own| Some(own.wrapped(crs.convert(own, [x, y])?, self.middle_x())));
                let [x, y] = converted.ok_or_else(|| {
                    let [from, to] = [crs.name(), self.crs()].map(|name| name.unwrap_or("none"));
                    Error::input(format!(
                        "{role} cannot be converted from its projection ({from}) to the terrain's ({to})"
                    ))
                    .fix(r#"Name the terrain's with ‹crs›, or give the file `"crs": "map"` if the two are the same."#)
                })?;
                self.grid_point_on_map(role, &Position::Map { x, y })?
            }
            (Position::LonLat { .. }, _) => self.grid_point_on_map(role, position)?,
            _ => return self.grid_point_on_map(role, position),
        };
        let centre = grid.centre(grid.grid_cell_holding(grid_point));
        let is_near = |(cells, size_m): (f64, f64)| cells.abs() <= MOST_CELLS.min(ROUNDING_M / size_m);
        let mut offsets = [grid_point.col - centre.col, grid_point.row - centre.row]
            .into_iter()
            .zip(grid.size_at_m(grid_point.row));
        Ok(if offsets.all(is_near) { centre } else { grid_point })
    }

    fn middle_x(&self) -> f64 {
        self.grid.placement.xy(self.grid.cut.source.map(|side| f64::from(side) / 2.0))[0]
    }

    /// The exact point of a position, on the map or off it.
    pub(crate) fn grid_point_anywhere(&self, role: &str, position: &Position) -> Result<GridPoint> {
        let grid = &self.grid;
        Ok(match *position {
            Position::Cell(Cell { col, row }) => grid.centre_anywhere([col.into(), row.into()]),
            Position::Map { x, y } => grid.grid_point([x, y]),
            Position::Place(ref name) => self.place(role, name)?,
            Position::LonLat { lon, lat } => {
                grid.grid_point(xy_of(grid.crs.as_deref(), role, [lon, lat], self.middle_x())?)
            }
        })
    }

    /// Whether a position is in the source grid, but not in the part of it that was opened.
    pub(crate) fn is_cut_off(&self, position: &Position) -> bool {
        let cut = &self.grid.cut;
        match *position {
            Position::Cell(cell) => {
                !cut.contains(cell) && cell.col < cut.source[0] && cell.row < cut.source[1]
            }
            _ => self.grid_point_anywhere("", position).is_ok_and(|grid_point| {
                let is_inside = |(at, side): (f64, u32)| (0.0..=f64::from(side)).contains(&at);
                !self.grid.covers(grid_point)
                    && cut.in_source(grid_point).into_iter().zip(cut.source).all(is_inside)
            }),
        }
    }

    /// The point of a place, or else of the one resource of that name. Letter case and spacing count only where
    /// they tell two names apart.
    fn place(&self, role: &str, name: &str) -> Result<GridPoint> {
        if let Some(point) = self.place_point(name) {
            return Ok(point);
        }
        let resources = self.resources().iter().filter_map(|r| Some((r.name.as_deref()?, r.cell)));
        let resources_named = |is_named: &dyn Fn(&str) -> bool| -> Vec<GridPoint> {
            resources
                .clone()
                .filter(|(own, _)| is_named(own))
                .map(|(_, cell)| self.resource_point(cell))
                .collect()
        };
        let wanted = folded(name);
        let is_alike = |own: &str| folded(own) == wanted;
        let places =
            self.places().filter(|(own, _)| is_alike(own)).filter_map(|(own, _)| self.place_point(own));
        let found = [resources_named(&|own| own == name), places.collect(), resources_named(&is_alike)];
        match found.iter().map(Vec::as_slice).find(|points| !points.is_empty()) {
            Some(&[point]) => Ok(point),
            Some(_) => {
                Err(Error::input(format!("{role} is `{name}`, the name of several resources or places"))
                    .fix("Give its position as COL,ROW, or its name in its own letter case."))
            }
            _ if self.sites.covered.contains_key(&wanted) => {
                Ok(self.grid.centre(self.sites.covered[&wanted]))
            }
            _ if matches!(name, "A" | "B") && self.is_symbolic() => {
                let [first, last] = self.symbol_lines.unwrap_or_default();
                let error = Error::input(format!(
                    "{role} is `{name}`, but the map, in lines {first} to {last}, has no {name}"
                ))
                .fix("Give ‹from› and ‹to› as COL,ROW. In a maze, A and B can mark them.");
                Err(self.files.last().into_iter().fold(error.at_line(first), Error::in_file))
            }
            _ => Err(Error::input(format!("{role} is `{name}`, but the terrain has no place of that name"))
                .fix("It has no named places: give the position as COL,ROW or map:X,Y.")
                .suggest(name, self.places().chain(resources).map(|(name, _)| name))),
        }
    }

    fn nearest_ground(&self, to: Cell) -> String {
        let is_merged = self.resample() > 1 && !self.is_ground(to);
        let note = if is_merged { " A resampled cell is ground only if all of its square is." } else { "" };
        let run_m = |cell: &Cell| self.grid.run_m(to, *cell);
        let ground = self.grid.cells().filter(|&cell| self.is_ground(cell));
        let nearest =
            if self.is_ground(to) { Some(to) } else { ground.min_by(|a, b| run_m(a).total_cmp(&run_m(b))) };
        format!("The nearest ground is at {}.{note}", nearest.expect("every terrain has ground"))
    }
}

/// The map coordinates of a longitude and a latitude, on a map whose middle is at `middle_x`.
pub(crate) fn xy_of(
    crs: Option<&Crs>,
    role: &str,
    lon_lat @ [lon, lat]: [f64; 2],
    middle_x: f64,
) -> Result<[f64; 2]> {
    let wrong = |why: &str| Error::input(format!("{role} is lonlat:{lon},{lat}, but {why}"));
    let Some(crs) = crs.filter(|crs| crs.name().is_some()) else {
        return Err(wrong("the terrain has no projection")
            .fix("Give it as COL,ROW or map:X,Y, or name the projection with ‹crs›."));
    };
    if lat.abs() > 90.0 {
        return Err(wrong("no latitude is past 90°").fix("Give the longitude first."));
    }
    if !crs.has_degrees() {
        return Err(wrong("Hillwise cannot work out degrees to within 5 m in the terrain's projection and datum").fix(
            "Give it as COL,ROW or map:X,Y; or give ‹crs› a PROJ string with the local `+towgs84`; or reproject the map with `gdalwarp -t_srs`.",
        ));
    }
    crs.xy(lon_lat).map(|xy| crs.wrapped(xy, middle_x)).ok_or_else(|| {
        wrong("the terrain's projection cannot place that")
            .fix("Give the longitude first; or give COL,ROW or map:X,Y; or name the projection with ‹crs›.")
    })
}
