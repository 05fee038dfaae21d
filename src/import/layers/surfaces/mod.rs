//! A surface map: a typed grid or a raster, and the surface that each of its values stands for.

mod classes;

pub(crate) mod options;

mod presets;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::fit::{self, Fit};
use crate::import::raster::Source;
use crate::import::text_grid::TextGrid;
use crate::io::document::{Table, Value};
use crate::terrain::{Block, GridCell, Node, PLAIN};
use crate::{Cell, Error, Result, Terrain, TerrainOptions};
use classes::Classes;

use options::SurfaceOptions;

pub use presets::SurfacePreset;

/// `table` is the one in the terrain's own file, at which errors point.
pub(super) fn apply(terrain: Terrain, options: &SurfaceOptions, table: Option<&Table>) -> Result<Terrain> {
    let table = table.filter(|_| !options.replaces);
    let grid = table.and_then(|table| table.get("grid")).filter(|_| options.is_typed);
    let painted = match (&options.file, grid) {
        (Some(path), _) => from_raster(terrain, path, options),
        (None, Some(grid)) => from_grid(terrain, &grid, options),
        _ if table.is_none() && options.preset.is_none() && options.classes.is_empty() => return Ok(terrain),
        _ => Err(Error::input("the surfaces have no map")
            .fix("Give ‹surface_map.file›, or type a `grid` under [surface_map] in the terrain's file.")),
    };
    painted.map_err(|error| table.into_iter().fold(error, |error, table| table.place(error)))
}

fn from_grid(terrain: Terrain, value: &Value, options: &SurfaceOptions) -> Result<Terrain> {
    let grid = TextGrid::parse(value.lines()?, Ok).map_err(|error| value.place(error))?;
    fit::check_size(
        &terrain.grid,
        "surface map",
        [grid.cols, grid.rows],
        "Give one value for each height, with spaces between them.",
    )
    .map_err(|error| value.place(error))?;
    let mut names = BTreeMap::from([(".", PLAIN)]);
    names.extend(options.classes.iter().map(|(class, surface)| (class.as_str(), surface.as_str())));
    let surface = |cell: Cell| {
        let word = *grid.at(cell);
        let name = names.get(word).copied().or_else(|| options.preset?.surface(word.parse().ok()?)?);
        name.ok_or_else(|| {
            Error::input(format!(
                "cell {cell} of the surface map is `{word:.40}`, which `classes` does not list"
            ))
            .fix("Add it to `classes`, or write . for plain ground.")
            .at_line(grid.line_of(cell))
        })
    };
    let mut paint = Paint::new(&terrain)?;
    for cell in terrain.cells().filter(|&cell| terrain.height_m(cell).is_some()) {
        let (node, factor) = (terrain.grid.node(cell), terrain.resample());
        paint.ids[node.index()] = paint.id(Some(surface(cell)?));
        let square = |middle: u32| middle - factor / 2..middle - factor / 2 + factor;
        for GridCell { col, row } in (Block { cols: square(cell.col), rows: square(cell.row) }).grid_cells() {
            let id = paint.id(Some(surface(Cell { col, row })?));
            paint.add_part(node, id);
        }
    }
    paint.onto(terrain)
}

fn from_raster(mut terrain: Terrain, path: &Path, options: &SurfaceOptions) -> Result<Terrain> {
    let mut reading = TerrainOptions::new();
    reading.reads_classes = true;
    let layer = Source::open(path)?.into_layer(&reading)?;
    let classes = Classes::new(options, &layer)?;
    let (fit, warning) =
        Fit::new(&terrain.grid, &layer, "surface map").map_err(|error| error.for_key("file"))?;

    let (mut paint, mut id_of, mut last) = (Paint::new(&terrain)?, foldhash::HashMap::default(), None);
    let (mut covered, mut unnamed) = (0_u64, terrain.no_cells());
    fit.sample(path, |grid_cell: GridCell, pixel, sample: f64| {
        let node = terrain.grid.node(grid_cell);
        if !terrain.heights.is_ground(node) {
            return Ok(());
        }
        // Neighbours mostly match, so the last answer saves most lookups.
        let key = pixel.map(|_| sample.to_bits());
        let known =
            last.filter(|&(other, _)| other == key).map(|(_, id)| id).or_else(|| id_of.get(&key).copied());
        let id = match known {
            Some(id) => id,
            None => *id_of.entry(key).or_insert(paint.id(classes.surface(pixel, sample)?)),
        };
        (paint.ids[node.index()], last) = (id, Some((key, id)));
        covered += u64::from(pixel.is_some());
        unnamed.set(terrain.grid.index(grid_cell), id == Paint::NONE);
        Ok(())
    })?;
    if covered == 0 {
        return Err(fit.miss().for_key("file"));
    }

    fit.overlaps(path, |grid_cell, pixel, sample| {
        let (node, key) = (terrain.grid.node(grid_cell), Some(sample.to_bits()));
        if paint.ids[node.index()] != Paint::NONE {
            let id = match id_of.get(&key) {
                Some(&id) => id,
                None => *id_of.entry(key).or_insert(paint.id(classes.surface(Some(pixel), sample)?)),
            };
            paint.add_part(node, id);
        }
        Ok(())
    })?;
    let about = |warning: &String| format!("{}: {warning}", crate::base::names::shown_path(path));
    terrain.warnings.extend(layer.warnings.iter().chain(&warning).map(about));
    let ground = u64::from(terrain.cols()) * u64::from(terrain.rows()) - terrain.no_data_cells();
    terrain.warnings.extend((!unnamed.is_clear()).then(|| {
        format!(
            "The surface map has no data for {} of the {ground} cells of ground, so they are taken as not ground. To give them a surface, name the class `no_data` among the surface map's classes.",
            unnamed.count_ones(..)
        )
    }));
    terrain
        .files
        .extend([path].into_iter().chain(layer.sidecars.iter().map(AsRef::as_ref)).map(Path::to_owned));
    paint.onto(terrain.close(unnamed, "where the surface map has no data")?)
}

/// A surface for each cell.
struct Paint<'a> {
    /// A plane of indices into `names`.
    ids: Vec<u16>,
    names: Vec<&'a str>,
    /// By index into `names`, the nodes of which a surface covers a part but not the centre.
    partial: BTreeMap<u16, FixedBitSet>,
}

impl<'a> Paint<'a> {
    const NONE: u16 = u16::MAX;
    /// More than a terrain takes, so it refuses the map for us.
    const MOST_NAMES: usize = 257;

    fn new(terrain: &Terrain) -> Result<Self> {
        Ok(Self { ids: terrain.grid.plane(Self::NONE)?, names: Vec::new(), partial: BTreeMap::new() })
    }

    fn add_part(&mut self, node: Node, id: u16) {
        if id != Self::NONE && id != self.ids[node.index()] {
            self.partial
                .entry(id)
                .or_insert_with(|| FixedBitSet::with_capacity(self.ids.len()))
                .insert(node.index());
        }
    }

    fn id(&mut self, name: Option<&'a str>) -> u16 {
        let Some(name) = name else { return Self::NONE };
        self.names.iter().position(|&known| known == name).unwrap_or_else(|| {
            self.names.extend((self.names.len() < Self::MOST_NAMES).then_some(name));
            self.names.len() - 1
        }) as u16
    }

    fn onto(self, terrain: Terrain) -> Result<Terrain> {
        if self.names.contains(&"") {
            return Err(Error::input("a class has no surface").fix("For no special surface, write plain."));
        }
        let grid = terrain.grid.clone();
        let mut terrain =
            terrain.with_surfaces(&self.names, |cell| self.ids[grid.node(cell).index()].into())?;
        if let Some(surfaces) = terrain.surfaces.as_mut().map(Arc::make_mut) {
            let named =
                self.partial.into_iter().map(|(id, nodes)| (self.names[usize::from(id)].to_owned(), nodes));
            surfaces.partial = named.collect();
        }
        Ok(terrain)
    }
}
