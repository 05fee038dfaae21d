//! The flags that name a terrain and say how to read it.

use std::path::{Path, PathBuf};

use clap::Args;

use super::status::Result;
use super::{console, progress, values};
use crate::courier::City;
use crate::embed::shell;
use crate::{
    ByteOrder, Edges, FirstRow, HeightEncoding, HeightUnit, LayerKind, Network, SurfacePreset, Terrain,
    TerrainOptions, UnknownCells, UpAxis, Window,
};

const HEADING: &str = "Terrain";
const SCANS: &str = "Scans and meshes";
const RAW: &str = "Files of .raw and .r16";
const LAYERS: &str = "On the terrain";

#[derive(Args)]
pub struct TerrainArgs {
    /// A terrain's TOML file, a heightmap, a scan or a mesh; several tiles of one grid; or a maze or other typed map
    #[arg(value_name = "TERRAIN", required = true)]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    scale: ScaleArgs,
}

#[derive(Args, Clone, Default, PartialEq)]
pub struct ScaleArgs {
    /// Metres between samples, or the size at which to grid a scan: one number, or EAST,NORTH
    #[arg(long, value_name = "METRES", value_parser = values::cell_size)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    cell_size: Option<[f64; 2]>,

    /// The heights in metres of an image's black and full white
    #[arg(long, value_name = "LOW,HIGH", value_parser = values::height_range)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    height_range: Option<[f64; 2]>,

    /// Read only the part between two corners: COL,ROW,COL,ROW, map:X,Y,X,Y or lonlat:LON,LAT,LON,LAT
    #[arg(long, value_name = "CORNERS", allow_hyphen_values = true, help_heading = HEADING)]
    window: Option<Window>,

    /// Make one cell of each square of N by N
    #[arg(long, value_name = "N", help_heading = HEADING)]
    resample: Option<u32>,

    /// The map's projection: EPSG:4326, a PROJ string, WKT, or local for plain metres
    #[arg(long, value_name = "CRS", allow_hyphen_values = true, help_heading = HEADING)]
    crs: Option<String>,

    /// The map coordinates of the lower left corner
    #[arg(long, value_name = "X,Y", value_parser = values::origin)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    origin: Option<[f64; 2]>,

    /// How an image's colours hold heights: terrain-rgb or terrarium
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    encoding: Option<HeightEncoding>,

    /// Multiply each sample by this to get its height
    #[arg(long, value_name = "FACTOR", value_parser = values::number)]
    #[arg(allow_negative_numbers = true, help_heading = HEADING)]
    height_scale: Option<f64>,

    /// Add this to each height, after scaling
    #[arg(long, value_name = "HEIGHT", value_parser = values::number)]
    #[arg(allow_negative_numbers = true, help_heading = HEADING)]
    height_offset: Option<f64>,

    /// The unit of the heights: m, ft or us-ft
    #[arg(long, value_name = "UNIT", help_heading = HEADING)]
    height_unit: Option<HeightUnit>,

    /// The step to which heights were rounded, or 0 if they are exact [default: a grey level, or 1 if all are whole]
    #[arg(long, value_name = "METRES", value_parser = values::number)]
    #[arg(allow_negative_numbers = true, help_heading = HEADING)]
    height_level: Option<f64>,

    /// The one sample that is not ground, or nan for none
    #[arg(long, value_name = "SAMPLE", allow_hyphen_values = true, help_heading = HEADING)]
    no_data: Option<f64>,

    /// Blur the heights over this many cells (sigma), to take out noise
    #[arg(long, value_name = "CELLS", value_parser = values::number)]
    #[arg(allow_negative_numbers = true, help_heading = HEADING)]
    smooth_heights: Option<f64>,

    /// The acceleration of gravity in m/s² [default: that of the map's body, or the profile's, or the Earth's]
    #[arg(long, value_name = "MPS2", value_parser = values::number)]
    #[arg(allow_negative_numbers = true, help_heading = HEADING)]
    gravity: Option<f64>,

    /// Weigh a symbol of a typed map, such as O=3 or O=wall, or a surface; may be repeated
    #[arg(long, value_name = "SYMBOL=WEIGHT", value_parser = values::cell_weight)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    cell_weight: Vec<(String, f64)>,

    /// Fill gaps in the ground that are narrower than this [default: three cells]
    #[arg(long, value_name = "METRES", value_parser = values::metres)]
    #[arg(allow_negative_numbers = true, help_heading = SCANS)]
    fill_gaps: Option<f64>,

    /// With no ground class, the widest thing that is not ground; 0 for no filter [default: 20]
    #[arg(long, value_name = "METRES", value_parser = values::metres)]
    #[arg(allow_negative_numbers = true, help_heading = SCANS)]
    object_size: Option<f64>,

    /// The axis that points up: z (the default) or y
    #[arg(long, value_name = "AXIS", help_heading = SCANS)]
    up_axis: Option<UpAxis>,

    /// Multiply all three coordinates by this, such as 0.001 for millimetres
    #[arg(long, value_name = "FACTOR", value_parser = values::number)]
    #[arg(allow_negative_numbers = true, help_heading = SCANS)]
    coordinate_scale: Option<f64>,

    /// The number of columns, if the map is not square
    #[arg(long, value_name = "N", help_heading = RAW)]
    raw_cols: Option<u32>,

    /// The order of a sample's bytes: little (the default) or big
    #[arg(long, value_name = "ORDER", help_heading = RAW)]
    byte_order: Option<ByteOrder>,

    /// The side that the file starts with: north (the default) or, from Unity, south
    #[arg(long, value_name = "SIDE", help_heading = RAW)]
    first_row: Option<FirstRow>,

    /// A raster of land cover, in any projection and cell size; it needs a preset or classes
    #[arg(long, value_name = "FILE", help_heading = LAYERS)]
    surface_map: Option<PathBuf>,

    /// Name its classes as those of nlcd or worldcover
    #[arg(long, value_name = "NAME", help_heading = LAYERS)]
    surface_preset: Option<SurfacePreset>,

    /// Name one of its classes, such as 11=water or no_data=plain; may be repeated
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(long, value_name = "CLASS=SURFACE", value_parser = class)]
    #[arg(allow_hyphen_values = true, help_heading = LAYERS)]
    surface_class: Vec<(String, String)>,

    /// A raster of speed_factor, rolling_resistance or penalty, such as penalty=risk.tif; may be repeated
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(long, value_name = "KIND=FILE", value_parser = layer, help_heading = LAYERS)]
    layer: Vec<(LayerKind, PathBuf)>,

    /// The penalty for a metre at grade 100 of a ROS map, or 0 for none [default: 1]
    #[arg(long, value_name = "PENALTY", value_parser = values::number)]
    #[arg(allow_negative_numbers = true, help_heading = LAYERS)]
    grade_penalty: Option<f64>,

    /// A GeoJSON file of zones that no route may enter, or a Nav2 keep-out mask; may be repeated
    #[arg(long, value_name = "FILE", help_heading = LAYERS)]
    keep_out: Vec<PathBuf>,

    /// A GeoJSON file of places, chargers and pickups; may be repeated
    #[arg(long, value_name = "FILE", help_heading = LAYERS)]
    sites: Vec<PathBuf>,

    /// The YAML file of a ROS map, to lay over the heights; may be repeated
    #[arg(long, value_name = "FILE", help_heading = LAYERS)]
    obstacles: Vec<PathBuf>,

    /// What the cells are that a ROS map does not know: blocked (the default) or free
    #[arg(long, value_name = "RULE", help_heading = LAYERS)]
    unknown_cells: Option<UnknownCells>,
}

fn class(text: &str) -> std::result::Result<(String, String), &'static str> {
    let pair =
        text.split_once('=').filter(|(_, surface)| !surface.trim().is_empty() && !surface.contains('='));
    let (class, surface) = pair.ok_or("it needs one class and its surface. Write them as in 11=water.")?;
    Ok((class.to_owned(), surface.to_owned()))
}

fn layer(text: &str) -> std::result::Result<(LayerKind, PathBuf), String> {
    let (kind, file) =
        text.split_once('=').ok_or("it needs a kind and a file. Write them as in penalty=risk.tif.")?;
    Ok((kind.parse().map_err(|error: crate::Error| error.to_string())?, file.into()))
}

impl ScaleArgs {
    pub fn open(&self, paths: &[PathBuf]) -> Result<Terrain> {
        let terrain = Terrain::open_tiles(paths, &self.options().on_progress(progress::of_reading()))?;
        terrain.warnings().iter().for_each(console::warn);
        Ok(terrain)
    }

    pub fn options(&self) -> TerrainOptions {
        let mut options = TerrainOptions::new();
        options = self.cell_size.into_iter().fold(options, TerrainOptions::cell_size_m);
        options = self.height_range.into_iter().fold(options, TerrainOptions::height_range_m);
        options = self.window.iter().cloned().fold(options, TerrainOptions::window);
        options = self.resample.into_iter().fold(options, TerrainOptions::resample);
        options = self.crs.iter().fold(options, TerrainOptions::crs);
        options = self.origin.into_iter().fold(options, |options, [x, y]| options.origin(x, y));
        options = self.encoding.into_iter().fold(options, TerrainOptions::encoding);
        options = self.height_scale.into_iter().fold(options, TerrainOptions::height_scale);
        options = self.height_offset.into_iter().fold(options, TerrainOptions::height_offset);
        options = self.height_unit.into_iter().fold(options, TerrainOptions::height_unit);
        options = self.height_level.into_iter().fold(options, TerrainOptions::height_level_m);
        options = self.no_data.into_iter().fold(options, TerrainOptions::no_data);
        options = self.gravity.into_iter().fold(options, TerrainOptions::gravity_mps2);
        options = self.fill_gaps.into_iter().fold(options, TerrainOptions::fill_gaps_m);
        options = self.object_size.into_iter().fold(options, TerrainOptions::object_size_m);
        options = self.up_axis.into_iter().fold(options, TerrainOptions::up_axis);
        options = self.coordinate_scale.into_iter().fold(options, TerrainOptions::coordinate_scale);
        options = self.raw_cols.into_iter().fold(options, TerrainOptions::raw_cols);
        options = self.byte_order.into_iter().fold(options, TerrainOptions::byte_order);
        options = self.first_row.into_iter().fold(options, TerrainOptions::first_row);
        options = self.surface_map.iter().fold(options, TerrainOptions::surface_map);
        options = self.surface_preset.into_iter().fold(options, TerrainOptions::surface_preset);
        options = self
            .surface_class
            .iter()
            .fold(options, |options, (class, name)| options.surface_class(class, name));
        options = self.layer.iter().fold(options, |options, (kind, file)| options.layer(*kind, file));
        options = self.grade_penalty.into_iter().fold(options, TerrainOptions::grade_penalty);
        options = self.keep_out.iter().fold(options, TerrainOptions::keep_out);
        options = self.sites.iter().fold(options, TerrainOptions::sites);
        options = self.obstacles.iter().fold(options, TerrainOptions::obstacles);
        options = self.unknown_cells.into_iter().fold(options, TerrainOptions::unknown_cells);
        options = self
            .cell_weight
            .iter()
            .fold(options, |options, (symbol, weight)| options.cell_weight(symbol, *weight));
        self.smooth_heights.into_iter().fold(options, TerrainOptions::smooth_heights_cells)
    }

    /// Each flag and its value, as words for a shell.
    fn typed(&self) -> Vec<String> {
        fn each<T: ToString>(values: impl IntoIterator<Item = T>) -> Vec<String> {
            values.into_iter().map(|value| shell::word(&value.to_string())).collect()
        }
        let pair = |pair: Option<[f64; 2]>| each(pair.map(|[first, second]| format!("{first},{second}")));
        let paths = |paths: &[PathBuf]| paths.iter().map(|path| shell::path(path)).collect();
        let weight = |(symbol, weight): &(String, f64)| {
            if weight.is_finite() { format!("{symbol}={weight}") } else { format!("{symbol}=wall") }
        };
        // Naming every field makes a new flag an error here.
        let Self {
            cell_size,
            height_range,
            window,
            resample,
            crs,
            origin,
            encoding,
            height_scale,
            height_offset,
            height_unit,
            height_level,
            no_data,
            smooth_heights,
            gravity,
            cell_weight,
            fill_gaps,
            object_size,
            up_axis,
            coordinate_scale,
            raw_cols,
            byte_order,
            first_row,
            surface_map,
            surface_preset,
            surface_class,
            layer,
            grade_penalty,
            keep_out,
            sites,
            obstacles,
            unknown_cells,
        } = self;
        let flags = [
            ("cell-size", pair(*cell_size)),
            ("height-range", pair(*height_range)),
            ("window", each(window)),
            ("resample", each(resample)),
            ("crs", each(crs)),
            ("origin", pair(*origin)),
            ("encoding", each(encoding)),
            ("height-scale", each(height_scale)),
            ("height-offset", each(height_offset)),
            ("height-unit", each(height_unit)),
            ("height-level", each(height_level)),
            ("no-data", each(no_data)),
            ("smooth-heights", each(smooth_heights)),
            ("gravity", each(gravity)),
            ("cell-weight", each(cell_weight.iter().map(weight))),
            ("fill-gaps", each(fill_gaps)),
            ("object-size", each(object_size)),
            ("up-axis", each(up_axis)),
            ("coordinate-scale", each(coordinate_scale)),
            ("raw-cols", each(raw_cols)),
            ("byte-order", each(byte_order)),
            ("first-row", each(first_row)),
            ("surface-map", paths(surface_map.as_slice())),
            ("surface-preset", each(surface_preset)),
            ("surface-class", each(surface_class.iter().map(|(class, name)| format!("{class}={name}")))),
            ("layer", each(layer.iter().map(|(kind, file)| format!("{kind}={}", file.display())))),
            ("grade-penalty", each(grade_penalty)),
            ("keep-out", paths(keep_out)),
            ("sites", paths(sites)),
            ("obstacles", paths(obstacles)),
            ("unknown-cells", each(unknown_cells)),
        ];
        let with_values = |(flag, values): (&'static str, Vec<String>)| {
            values.into_iter().map(move |value| format!("--{flag} {value}"))
        };
        flags.into_iter().flat_map(with_values).collect()
    }
}

impl TerrainArgs {
    /// Prints its warnings.
    pub fn open(&self) -> Result<Terrain> {
        self.scale.open(&self.paths)
    }

    /// Opens another map with the same flags, less those for images if it is none.
    pub fn open_alike(&self, path: &Path) -> Result<Terrain> {
        let (paths, plain) =
            ([path.to_owned()], ScaleArgs { height_range: None, encoding: None, ..self.scale.clone() });
        match self.scale.open(&paths) {
            Err(error) if plain != self.scale => plain.open(&paths).or(Err(error)),
            opened => opened,
        }
    }

    /// The terrain's file, if that is an edge list. A table of three numbers a row may also be heights: it is taken
    /// for those if the start is a position on a grid, or a flag says how to read a terrain.
    pub fn edge_list(&self, is_directed: bool, start: Option<&str>) -> Result<Option<&Path>> {
        let (path, is_alone) = (&self.paths[0], self.paths.len() == 1 && self.scale == ScaleArgs::default());
        if is_directed
            && !(is_alone && (Network::recognises(path) || !path.is_file() || self.open().is_err()))
        {
            return Err(
                "--directed is for one edge list, with no flags for a terrain. Leave it out, or them.".into(),
            );
        }
        let is_node = |start: &str| {
            let has_such_nodes = |network: Network| {
                network.nodes().any(|node| node == start)
                    || (network.nodes().all(|node| node.contains(',')) && Terrain::open(path).is_err())
            };
            !start.contains([',', ':']) || Network::open(path, Edges::Directed).is_ok_and(has_such_nodes)
        };
        Ok((is_directed || (is_alone && Network::recognises(path) && start.is_none_or(is_node)))
            .then_some(path))
    }

    /// The city and its orders, if the terrain is the whole of one.
    pub fn city(&self, terrain: &Terrain) -> Option<City> {
        let is_whole = terrain.is_symbolic() && terrain.is_whole();
        let path = self.paths.first().filter(|path| is_whole && path.is_file())?;
        City::open_weighted(path, &self.scale.cell_weight).ok()
    }

    pub fn options(&self) -> TerrainOptions {
        self.scale.options()
    }

    /// The terrain's flags, as they would be typed in a command.
    pub fn typed(&self) -> Vec<String> {
        self.scale.typed()
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The terrain's files, as they were given.
    pub fn files(&self) -> String {
        self.paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
    }

    /// What a picture's title calls it.
    pub fn name(&self) -> String {
        self.paths[0].file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}
