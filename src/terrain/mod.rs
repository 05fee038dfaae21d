//! The ground: heights, surfaces, layers, resources and named places. It knows nothing of robots.
//!
//! A `Terrain` is checked as it is built, so code that holds one trusts it.

#[cfg(any(feature = "batch", feature = "render"))]
pub(crate) mod axes;
mod belief;
mod blocks;
mod body;
pub(crate) mod closures;
mod coordinates;
pub(crate) mod crs;
mod cut;
mod generate;
mod gravity;
mod grid;
mod ground;
mod heights;
mod layers;
mod lengths;
mod locate;
mod memory;
pub(crate) mod noise;
pub(crate) mod outline;
mod part;
mod patch;
mod placement;
mod resource;
mod rounding;
mod smooth;
pub(crate) mod standing;
mod surfaces;
mod weights;
mod work;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use crate::{Cell, Error, Point, Position, Result};

pub(crate) use body::Body;
pub(crate) use coordinates::{Block, GridCell, GridPoint, Node, ON_THE_LINE};
pub(crate) use crs::Crs;
pub(crate) use cut::Cut;
pub use generate::Generator;
pub(crate) use gravity::{EARTH_GRAVITY_MPS2, check_gravity};
pub(crate) use grid::{AnyCell, AnyPoint, Grid, PAD};
pub(crate) use ground::Ground;
pub(crate) use heights::Heights;
pub use layers::LayerKind;
pub(crate) use layers::Layers;
pub(crate) use locate::xy_of;
pub(crate) use memory::check_fits;
pub(crate) use patch::Changes;
pub use patch::Patch;
pub(crate) use placement::Placement;
pub use resource::{Resource, ResourceKind};
pub(crate) use rounding::Rounding;
pub(crate) use smooth::{MAX_SIGMA_CELLS, check_smoothing};
pub(crate) use surfaces::{Surfaces, Trust};
pub use work::Work;

/// The surface on which a robot's own values apply.
pub(crate) const PLAIN: &str = "plain";

/// A heightmap with its surfaces, layers, resources and places.
///
/// Heights are samples at cell centres, and row 0 is the northern row. Clones share their data, and
/// threads may share a terrain.
///
/// ```
/// use hillwise::{Cell, Resource, Terrain};
///
/// let heights_m = [0.0, 1.0, 2.0, 0.0, f64::NAN, 3.0];
/// let terrain = Terrain::from_heights(3, 2, [10.0, 10.0], &heights_m)?
///     .with_place("depot", Cell::new(2, 1))?
///     .with_resource(Resource::charger(Cell::new(0, 0), Some(500.0)))?;
/// assert_eq!(terrain.height_m(terrain.locate(&"depot".parse()?)?), Some(3.0));
/// assert_eq!(terrain.height_m(Cell::new(1, 1)), None);
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
pub struct Terrain {
    pub(crate) grid: Grid,
    pub(crate) heights: Arc<Heights>,
    pub(crate) surfaces: Option<Arc<Surfaces>>,
    pub(crate) layers: Layers,
    /// A plane of the bands that [`standing`] describes, if a scan shows anything above the ground.
    pub(crate) standing: Option<Arc<Vec<u64>>>,
    /// The step to which its heights may have been rounded.
    pub(crate) rounding: Option<Rounding>,
    /// The cells that it was resampled from.
    pub(crate) source: Option<Arc<SourceCells>>,
    /// What its files leave open that could change a verdict. It can be described, but not planned on.
    pub(crate) ambiguities: Vec<Error>,
    /// The files that it was read from.
    pub(crate) files: Vec<std::path::PathBuf>,
    pub(crate) warnings: Vec<String>,
    closures: Vec<Closure>,
    /// If it is a map typed in symbols: the first and the last of its file's lines that hold rows.
    pub(crate) symbol_lines: Option<[usize; 2]>,
    /// By surface.
    weights: BTreeMap<String, f64>,
    sites: Arc<Sites>,
    /// `None` unless it was set.
    gravity_mps2: Option<f64>,
    #[serde(skip)]
    pub(crate) outside: Outside,
}

/// What its files have beyond the part that was opened.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outside {
    pub places: BTreeMap<String, Position>,
    pub resources: usize,
    /// Those of its warnings that say so.
    pub warnings: Vec<String>,
    /// How far beyond it heights would have been blurred into its own.
    pub blur_cells: u32,
}

/// What a resampled terrain keeps of its source, so that a cliff cannot be averaged away.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SourceCells {
    /// The source's heights alone, over the same ground.
    pub terrain: Terrain,
    /// The resampled heights as they were loaded. Where a patch has changed one, the source is out of date.
    pub means: Arc<Heights>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Sites {
    resources: Vec<Resource>,
    resource_at: BTreeMap<Cell, usize>,
    places: BTreeMap<String, Cell>,
    /// The exact points of the places, and of the resources, that were given in coordinates.
    place_points: BTreeMap<String, GridPoint>,
    resource_points: BTreeMap<Cell, GridPoint>,
    /// The names that an obstacle has covered, so that a trip to one is told so.
    covered: BTreeMap<String, Cell>,
}

impl Sites {
    /// Brings `resource_at` up to date with `resources`.
    fn index_resources(&mut self) {
        self.resource_at = self.resources.iter().map(|resource| resource.cell).zip(0..).collect();
    }
}

impl Terrain {
    /// A terrain from heights in metres, row by row from the north-west. NaN is not ground.
    /// `cell_size_m` is `[east, north]`.
    ///
    /// # Errors
    /// If there are not `cols × rows` heights, or as [`Terrain::from_fn`].
    pub fn from_heights(cols: u32, rows: u32, cell_size_m: [f64; 2], heights_m: &[f64]) -> Result<Self> {
        if heights_m.len() as u64 != u64::from(cols) * u64::from(rows) {
            return Err(Error::input(format!(
                "{} heights cannot fill {cols} × {rows} cells",
                heights_m.len()
            ))
            .fix("Give one height for each cell, row by row."));
        }
        Self::from_fn(cols, rows, cell_size_m, |cell| {
            heights_m[cell.row as usize * cols as usize + cell.col as usize]
        })
    }

    /// A terrain from a function that gives each cell's height in metres, or NaN where there is no
    /// ground. It is called twice for each cell, and must give the same height both times.
    ///
    /// # Errors
    /// If a size or a height is out of range, or no cell is ground.
    pub fn from_fn(
        cols: u32,
        rows: u32,
        cell_size_m: [f64; 2],
        height_m: impl Fn(Cell) -> f64,
    ) -> Result<Self> {
        let grid = Grid::new(cols, rows, cell_size_m)?;
        let heights = Heights::new(&grid, |GridCell { col, row }| height_m(Cell { col, row }))?;
        Ok(Self::new(grid, heights))
    }

    pub(crate) fn new(grid: Grid, heights: Heights) -> Self {
        Self {
            grid,
            heights: Arc::new(heights),
            surfaces: None,
            layers: Layers::default(),
            standing: None,
            rounding: None,
            source: None,
            ambiguities: Vec::new(),
            files: Vec::new(),
            warnings: Vec::new(),
            closures: Vec::new(),
            symbol_lines: None,
            weights: BTreeMap::new(),
            sites: Arc::default(),
            gravity_mps2: None,
            outside: Outside::default(),
        }
    }

    /// Puts the map's lower left corner at these map coordinates; by default it is at 0, 0.
    ///
    /// # Errors
    /// If a coordinate is not finite, or the terrain has a projection.
    pub fn with_origin(mut self, x: f64, y: f64) -> Result<Self> {
        if !(x.is_finite() && y.is_finite()) {
            return Err(
                Error::input(format!("the origin {x},{y} is not a point")).fix("Give finite numbers.")
            );
        }
        if self.crs().is_some() {
            return Err(Error::input("a terrain with a projection cannot be moved")
                .fix("Give the origin as it is opened, in `TerrainOptions`."));
        }
        let Block { cols, rows } = &self.grid.cut.block;
        self.grid.placement.anchor_at = [cols.start.into(), rows.end.into()];
        self.grid.placement.anchor_xy = [x, y];
        Ok(self)
    }

    /// The surfaces that cover only a part of some cell.
    pub(crate) fn partial_surfaces(&self) -> &[(String, FixedBitSet)] {
        self.surfaces.as_ref().map_or(&[], |surfaces| &surfaces.partial)
    }

    /// Gives each cell that an impassable surface enters that surface, so that no route crosses a narrow river.
    pub(crate) fn with_surfaces_spread(mut self, is_impassable: impl Fn(&str) -> bool) -> Result<Self> {
        if let Some(surfaces) =
            self.surfaces.as_mut().filter(|own| !own.partial.is_empty()).map(Arc::make_mut)
        {
            for (name, nodes) in std::mem::take(&mut surfaces.partial) {
                if is_impassable(&name) {
                    let id = surfaces.intern(&name, Trust::Sure)?;
                    nodes.ones().for_each(|node| surfaces.ids[node] = id);
                }
            }
        }
        Ok(self)
    }

    /// The trust of a surface id.
    pub(crate) fn trust(&self, id: usize) -> Trust {
        self.surfaces.as_ref().map_or(Trust::Sure, |surfaces| surfaces.trusts[id])
    }

    /// Gives each ground cell the surface `names[class(cell)]`. On `"plain"` a robot's own values apply.
    ///
    /// # Errors
    /// If a class has no name, or the map uses more than 256 surfaces.
    pub fn with_surfaces(mut self, names: &[impl AsRef<str>], class: impl Fn(Cell) -> usize) -> Result<Self> {
        let mut surfaces = Surfaces::new(self.grid.plane(0)?);
        let mut id_of_class = vec![None; names.len()];
        for cell in self.grid.cells().filter(|&cell| self.is_ground(cell)) {
            let class = class(cell);
            let known = id_of_class.get_mut(class).ok_or_else(|| {
                Error::input(format!(
                    "cell {cell} has the class {class}, but there are {} names",
                    names.len()
                ))
                .fix("Name every class.")
            })?;
            surfaces.ids[self.grid.node(cell).index()] = match *known {
                Some(id) => id,
                None => *known.insert(surfaces.intern(names[class].as_ref(), Trust::Sure)?),
            };
        }
        self.surfaces = Some(Arc::new(surfaces));
        Ok(self)
    }

    /// Adds a charger or a pickup.
    ///
    /// # Errors
    /// If its cell is not ground or already holds one, or its amount is not positive.
    pub fn with_resource(mut self, resource: Resource) -> Result<Self> {
        resource.check_amount()?;
        let cell = self.locate_as(&format!("the {}", resource.kind.name()), &resource.cell.into())?;
        if let Some(other) = self.resource_at(cell) {
            let other = other.kind.name();
            let or = if self.resample() > 1 { ", or resample less, since that merges cells" } else { "" };
            return Err(Error::input(format!("cell {cell} already holds a {other}"))
                .fix(format!("A cell holds one resource at most: move one of the two{or}.")));
        }
        let sites = Arc::make_mut(&mut self.sites);
        sites.resource_points.remove(&cell);
        sites.resource_at.insert(cell, sites.resources.len());
        sites.resources.push(Resource { cell, ..resource });
        Ok(self)
    }

    /// Takes the resource off a cell.
    pub(crate) fn without_resource(mut self, cell: Cell) -> Result<Self> {
        let sites = Arc::make_mut(&mut self.sites);
        let index = sites.resource_at.get(&cell).copied().ok_or_else(|| {
            Error::input(format!("cell {cell} holds no resource to take away"))
                .fix("Give the position of one.")
        })?;
        sites.resources.remove(index);
        sites.resource_points.remove(&cell);
        sites.index_resources();
        Ok(self)
    }

    /// Names a cell, in place of any other cell of that name.
    ///
    /// # Errors
    /// If the cell is not ground, or the name would read as another kind of position.
    pub fn with_place(mut self, name: &str, cell: Cell) -> Result<Self> {
        if name.parse() != Ok(Position::Place(name.to_owned())) {
            return Err(Error::input(format!("`{name}` cannot name a place"))
                .fix("Use a name with no comma, no colon, and no space at either end."));
        }
        let cell = self.locate_as(&format!("the place `{name}`"), &cell.into())?;
        let sites = Arc::make_mut(&mut self.sites);
        sites.place_points.remove(name);
        sites.places.insert(name.to_owned(), cell);
        Ok(self)
    }

    /// Adds a resource at an exact point, through which a smoothed route goes.
    pub(crate) fn with_resource_at(self, resource: Resource, point: GridPoint) -> Result<Self> {
        let cell = self.grid.cell_holding(point);
        let mut terrain = self.with_resource(Resource { cell, ..resource })?;
        Arc::make_mut(&mut terrain.sites).resource_points.insert(cell, point);
        Ok(terrain)
    }

    /// Names an exact point, at which a smoothed route starts or ends.
    pub(crate) fn with_place_at(self, name: &str, point: GridPoint) -> Result<Self> {
        let cell = self.grid.cell_holding(point);
        let mut terrain = self.with_place(name, cell)?;
        Arc::make_mut(&mut terrain.sites).place_points.insert(name.to_owned(), point);
        Ok(terrain)
    }

    /// The exact point of a place; `None` if there is no place of just this name.
    pub(crate) fn place_point(&self, name: &str) -> Option<GridPoint> {
        let cell = *self.sites.places.get(name)?;
        Some(self.sites.place_points.get(name).copied().unwrap_or(self.grid.centre(cell)))
    }

    /// The exact point of the resource on a cell.
    pub(crate) fn resource_point(&self, cell: Cell) -> GridPoint {
        self.sites.resource_points.get(&cell).copied().unwrap_or(self.grid.centre(cell))
    }

    /// The number of columns.
    pub fn cols(&self) -> u32 {
        self.grid.cols
    }

    /// The number of rows.
    pub fn rows(&self) -> u32 {
        self.grid.rows
    }

    /// Every cell, ground or not, row by row. The first is 0,0 unless the terrain was cropped or resampled.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.grid.cells()
    }

    /// How many of the source's cells lie along the side of one of its own: 1 unless it was resampled.
    pub fn resample(&self) -> u32 {
        self.grid.cut.factor
    }

    /// The size of a cell on the ground, `[east, north]`; in the middle row, if rows differ.
    pub fn cell_size_m(&self) -> [f64; 2] {
        self.grid.cell_size_m
    }

    /// What its map coordinates are in: a code such as `EPSG:32611`, or `custom` if that has none.
    pub fn crs(&self) -> Option<&str> {
        self.grid.crs.as_ref()?.name()
    }

    /// Whether it is a map typed in symbols, such as a maze: level ground between walls.
    pub fn is_symbolic(&self) -> bool {
        self.symbol_lines.is_some()
    }

    /// What was doubtful or left out as it was read, in sentences for the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The heights of the lowest and the highest ground; after a [`Patch`], of any that it has had.
    pub fn height_range_m(&self) -> [f64; 2] {
        self.heights.range_m
    }

    /// How many cells are not ground.
    pub fn no_data_cells(&self) -> u64 {
        self.heights.no_data_cells
    }

    /// A cell's height; `None` if it is not ground.
    pub fn height_m(&self, cell: Cell) -> Option<f64> {
        self.is_ground(cell).then(|| self.heights.base_m + self.heights.offset_m(self.grid.node(cell)))
    }

    /// The point on the ground at a cell's centre; `None` if it is not ground.
    pub fn point(&self, cell: Cell) -> Option<Point> {
        self.is_ground(cell).then(|| self.point_at(self.grid.centre(cell)))
    }

    /// The map coordinates `[x, y]` of a cell's centre, ground or not.
    pub fn centre(&self, cell: Cell) -> [f64; 2] {
        self.grid.map_xy(self.grid.centre_anywhere([cell.col.into(), cell.row.into()]))
    }

    /// The longitude and the latitude of some map coordinates, where the projection gives them.
    pub fn lon_lat(&self, xy: [f64; 2]) -> Option<[f64; 2]> {
        self.grid.crs.as_ref()?.lon_lat(xy)
    }

    /// A cell's place among [`Terrain::cells`]; `None` if it is off the map.
    pub fn index(&self, cell: Cell) -> Option<usize> {
        self.grid.contains(cell).then(|| self.grid.index(cell))
    }

    /// Whether it has all of its source's cells, as opposed to being cropped or resampled.
    pub fn is_whole(&self) -> bool {
        self.grid.cut.is_whole()
    }

    /// A cell's surface, `"plain"` unless a surface map says otherwise; `None` if it is not ground.
    pub fn surface(&self, cell: Cell) -> Option<&str> {
        self.is_ground(cell).then(|| match &self.surfaces {
            Some(surfaces) => surfaces.names[usize::from(self.surface_id(self.grid.node(cell)))].as_str(),
            None => PLAIN,
        })
    }

    /// The surfaces that the ground has, each once; after a [`Patch`], any that it has had.
    pub fn surface_names(&self) -> Vec<&str> {
        match &self.surfaces {
            Some(surfaces) => surfaces.names.iter().map(String::as_str).collect(),
            None => vec![PLAIN],
        }
    }

    /// The chargers and pickups, in the order in which they were added.
    pub fn resources(&self) -> &[Resource] {
        &self.sites.resources
    }

    /// The named places, by name.
    pub fn places(&self) -> impl Iterator<Item = (&str, Cell)> {
        self.sites.places.iter().map(|(name, &cell)| (name.as_str(), cell))
    }

    /// The name of a place or a resource on a cell.
    pub(crate) fn name_at(&self, cell: Cell) -> Option<&str> {
        let place = self.places().find(|&(_, own)| own == cell).map(|(name, _)| name);
        place.or_else(|| self.resource_at(cell)?.name.as_deref())
    }

    pub(crate) fn point_at(&self, grid_point: GridPoint) -> Point {
        let [x, y] = self.grid.map_xy(grid_point);
        Point { x, y, z: self.heights.base_m + self.heights.offset_at_m(&self.grid, grid_point) }
    }

    #[inline]
    pub(crate) fn standing_at(&self, node: Node) -> u64 {
        self.standing.as_ref().map_or(0, |bands| bands[node.index()])
    }

    /// An index into [`Self::surface_names`].
    #[inline]
    pub(crate) fn surface_id(&self, node: Node) -> u8 {
        self.surfaces.as_ref().map_or(0, |surfaces| surfaces.ids[node.index()])
    }

    /// The index into [`Self::resources`] of the one on a cell.
    pub(crate) fn resource_index(&self, cell: Cell) -> Option<usize> {
        self.sites.resource_at.get(&cell).copied()
    }

    pub(crate) fn resource_at(&self, cell: Cell) -> Option<&Resource> {
        self.resource_index(cell).map(|index| &self.resources()[index])
    }

    fn is_ground(&self, cell: Cell) -> bool {
        self.grid.contains(cell) && self.heights.is_ground(self.grid.node(cell))
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terrain")
            .field("cols", &self.cols())
            .field("rows", &self.rows())
            .field("cell_size_m", &self.cell_size_m())
            .field("height_range_m", &self.height_range_m())
            .finish_non_exhaustive()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Closure {
    /// Follows "it is", as in "in a keep-out zone".
    why: Cow<'static, str>,
    cells: Arc<FixedBitSet>,
}
