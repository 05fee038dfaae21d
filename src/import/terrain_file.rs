//! Opening a terrain: a heightmap itself, or a TOML file that adds what a heightmap cannot hold.

use std::path::{Path, PathBuf};

use super::keys::keys;
use super::raster::{Dense, Raster, Source, how_to_convert};
use super::text_grid::TextGrid;
use super::{TerrainOptions, cell_weights, edge_list, layers, load, symbols, text_grid};
use crate::io::document::{Document, Table, Value};
use crate::io::text;
use crate::{Error, ErrorKind, Result, Terrain};

/// How many terrain files may build on one another.
const MOST_NESTED: usize = 16;

impl Terrain {
    /// Reads a terrain's TOML file, or a heightmap that has its own scale. For any other, use [`Terrain::open_with`].
    ///
    /// ```
    /// # #[cfg(feature = "images")] {
    /// let terrain = hillwise::Terrain::open("terrain/jacksboro.toml")?;
    /// assert_eq!(terrain.height_range_m(), [236.0, 1076.0]);
    /// # }
    /// # Ok::<(), hillwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a file cannot be read, is malformed, or is too large.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &TerrainOptions::new())
    }

    /// Reads a heightmap, in any format of `docs/terrain.md`, or a terrain's TOML file.
    ///
    /// # Errors
    /// As [`Terrain::open`], or if neither the file nor the options give its scale.
    pub fn open_with(path: impl AsRef<Path>, options: &TerrainOptions) -> Result<Self> {
        Self::open_tiles([path], options)
    }

    /// Reads the tiles of one grid as one terrain. Where they overlap, the first that has data counts; where
    /// there is none, there is no ground. One path alone may also be a terrain's TOML file.
    ///
    /// # Errors
    /// As [`Terrain::open_with`], or if the tiles differ in projection or cell size, or do not line up.
    pub fn open_tiles(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        options: &TerrainOptions,
    ) -> Result<Self> {
        options.check()?;
        let sources =
            paths.into_iter().map(|path| Source::open(path.as_ref())).collect::<Result<Vec<_>>>()?;
        let first =
            sources.first().ok_or_else(|| Error::input("no terrain is named").fix("Give its file."))?;
        let path = &first.path.clone();
        let terrain = match <[Source; 1]>::try_from(sources) {
            Ok([source]) if !source.is_raster() && !symbols::recognises(&source, options) => {
                if edge_list::recognises(&source) {
                    return Err(Error::input("this looks like an edge list, which has nodes but no cells")
                        .fix(format!(
                            "Plan between the names of two nodes, or else make it a terrain. {}",
                            how_to_convert()
                        ))
                        .in_file(path));
                }
                from_file(source, options, &[])
            }
            Ok(one) => from_rasters(one.into(), options),
            Err(tiles) => from_rasters(tiles, options),
        };
        terrain.map_err(|error| error.in_file(path))
    }

    /// The files that it was read from: the one that was opened, then those that it names or that lie beside it.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(AsRef::as_ref)
    }

    /// Reads a terrain from the text of a TOML file. Paths in it start from the working directory.
    ///
    /// ```
    /// let terrain = hillwise::Terrain::from_toml(
    ///     r#"
    ///     cell_size_m = 10
    ///     heights = """
    ///     0 1 2
    ///     0 # 3
    ///     """
    ///     "#,
    /// )?;
    /// assert_eq!((terrain.cols(), terrain.rows(), terrain.no_data_cells()), (3, 2, 1));
    /// # Ok::<(), hillwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Terrain::open`].
    pub fn from_toml(text: &str) -> Result<Self> {
        from_document(&Document::parse(&text::tidy(text))?, Path::new(""), &TerrainOptions::new(), &[])
    }
}

/// Reads a terrain's TOML file. `outer` has the files that build on it.
fn from_file(source: Source, options: &TerrainOptions, outer: &[PathBuf]) -> Result<Terrain> {
    let path = &source.path.clone();
    let is_clear = source.may_be_toml() || source.bytes == 0 || source.is_binary();
    let explain = |error| if is_clear { Error::in_file(error, path) } else { foreign(error, path) };
    let text = source.into_text().map_err(explain)?;
    let document = Document::parse(&text).map_err(explain)?;
    let chain = [outer, &[real(path)]].concat();
    let mut terrain = from_document(&document, path.parent().unwrap_or(Path::new("")), options, &chain)
        .map_err(|error| error.in_file(path))?;
    terrain.files.insert(0, path.to_owned());
    Ok(terrain)
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Advice on encodings and TOML would mislead someone whose file is a map in another format.
fn foreign(error: Error, path: &Path) -> Error {
    if error.kind() != ErrorKind::Input {
        return error.in_file(path);
    }
    Error::input("the file is neither a map that can be read nor valid TOML")
        .fix(how_to_convert())
        .in_file(path)
}

fn from_rasters(sources: Vec<Source>, options: &TerrainOptions) -> Result<Terrain> {
    cell_weights::apply(
        layers::apply(with_gravity(from_maps(sources, options)?, options)?, &options.overlays, None)?,
        &options.cell_weights,
    )
}

/// One map of any format, or the tiles of one raster.
fn from_maps(mut sources: Vec<Source>, options: &TerrainOptions) -> Result<Terrain> {
    if let Some(source) = sources.iter().find(|source| options.is_outline && !source.is_tiff()) {
        return Err(load::not_for_large_maps("is no TIFF").in_file(&source.path));
    }
    match &sources[..] {
        [source] if symbols::recognises(source, options) => symbols::open(sources.remove(0), options),
        _ => load::from_files(sources, options),
    }
}

/// What a terrain's file takes its ground from.
enum Base {
    Heights(Terrain),
    /// Another terrain's file, to which the options have been applied.
    Whole(Terrain),
}

/// `chain` has the document's own file, after those that build on it.
fn from_document(
    document: &Document,
    folder: &Path,
    options: &TerrainOptions,
    chain: &[PathBuf],
) -> Result<Terrain> {
    let root = document.root();
    if let Some(mass) = root.get("mass_kg") {
        return Err(mass.error("this is a robot profile, not a terrain").fix("Give the terrain's file."));
    }
    root.allow_only(&keys(), &[])?;
    let options = options.or(&TerrainOptions::from_table(&root, folder)?);
    match base(&root, folder, &options, chain)? {
        Base::Whole(terrain) => layers::amend(terrain, &root),
        Base::Heights(terrain) => {
            let terrain = layers::apply(with_gravity(terrain, &options)?, &options.overlays, Some(&root))?;
            cell_weights::apply(terrain, &options.cell_weights)
                .map_err(|error| root.place(error.for_key(cell_weights::KEY)))
        }
    }
}

fn with_gravity(terrain: Terrain, options: &TerrainOptions) -> Result<Terrain> {
    options.gravity_mps2.into_iter().try_fold(terrain, Terrain::with_gravity_mps2)
}

/// The options among the keys of a terrain's file that has no heights of its own.
fn options_alone(root: &Table) -> Result<TerrainOptions> {
    let known: Vec<_> = keys().into_iter().filter(|key| !["heightmap", "heights"].contains(key)).collect();
    root.allow_only(&known, &[])?;
    TerrainOptions::from_table(root, Path::new(""))
}

/// As if a file with this `text` named `paths` as its heightmap.
pub(crate) fn amended(paths: &[PathBuf], text: &str) -> Result<Terrain> {
    let document = Document::parse(text)?;
    let root = document.root();
    layers::amend(Terrain::open_tiles(paths, &options_alone(&root)?)?, &root)
}

/// As if a file with this `text` held the samples. `paint` may give the ground its surfaces.
pub(crate) fn of_samples(
    [cols, rows]: [u32; 2],
    samples: Vec<f64>,
    paint: impl FnOnce(Terrain) -> Result<Terrain>,
    text: &str,
) -> Result<Terrain> {
    let document = Document::parse(text)?;
    let root = document.root();
    let options = options_alone(&root)?;
    let terrain = load::from_layer(Raster::bare(cols, rows, Dense { cols, samples }), None, &options)?;
    let terrain = layers::apply(with_gravity(terrain, &options)?, &options.overlays, Some(&root))?;
    cell_weights::apply(paint(terrain)?, &options.cell_weights)
}

fn base(root: &Table, folder: &Path, options: &TerrainOptions, chain: &[PathBuf]) -> Result<Base> {
    // An error that is about a key of this file points at that key.
    let place = |value: &Value, error: Error| match error.key().and_then(|key| root.get(key)) {
        Some(setting) => setting.place(error),
        None => value.place(error),
    };
    match (root.get("heightmap"), root.get("heights")) {
        (Some(heightmap), None) => {
            let open = |tile: &Value| Source::open(&tile.file(folder)?);
            let mut sources: Vec<_> = match heightmap.as_list().filter(|tiles| !tiles.is_empty()) {
                Some(tiles) => tiles.iter().map(open).collect::<Result<_>>()?,
                None => vec![open(&heightmap)?],
            };
            if let [source] = &sources[..]
                && source.may_be_toml()
                && !source.is_raster()
                && !symbols::recognises(source, options)
            {
                check_nesting(root, &source.path, chain).map_err(|error| heightmap.place(error))?;
                return from_file(sources.remove(0), options, chain).map(Base::Whole);
            }
            from_maps(sources, options).map(Base::Heights).map_err(|error| place(&heightmap, error))
        }
        (None, Some(heights)) => typed(&heights, options).map(Base::Heights).map_err(|error| place(&heights, error)),
        (Some(_), Some(heights)) => {
            Err(heights.error("the terrain has both `heightmap` and `heights`").fix("Keep one of the two."))
        }
        (None, None) => Err(Error::input("the terrain has no heights").fix(
            "Above the first [table], name a file as `heightmap = \"valley.png\"`, or type rows of `heights`.",
        )),
    }
}

/// Checks that a file may build on the terrain file `inner`.
fn check_nesting(root: &Table, inner: &Path, chain: &[PathBuf]) -> Result<()> {
    let name = inner.display();
    if chain.contains(&real(inner)) {
        Err(Error::input(format!("heightmap names {name}, which leads back to this file"))
            .fix("Name a heightmap, or a terrain file that does not build on this one."))
    } else if chain.len() >= MOST_NESTED {
        Err(Error::input(format!("more than {MOST_NESTED} terrain files build on one another"))
            .fix("Merge some."))
    } else if let Some(grid) = root.get("surface_map").and_then(|surfaces| surfaces.as_table()?.get("grid")) {
        Err(grid
            .error("a file that builds on another terrain file cannot type a grid of surfaces")
            .fix(format!("Move the grid to {name}, or name a raster as `file`.")))
    } else {
        Ok(())
    }
}

fn typed(heights: &Value, options: &TerrainOptions) -> Result<Terrain> {
    if heights.as_text().is_none() {
        return Err(heights.must_be("text").fix("Put the rows, one a line, between two lines of \"\"\"."));
    }
    let TextGrid { cols, rows, cells, .. } = TextGrid::parse(heights.lines()?, text_grid::height_m)?;
    load::from_layer(Raster::bare(cols, rows, Dense { cols, samples: cells }), None, options)
}
