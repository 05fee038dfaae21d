//! Saving a terrain as a TOML file, with its heights and its surfaces in PNG files beside it.

use std::path::{Path, PathBuf};

use super::arrays::write_array;
use crate::base::with_feature;
use crate::io::document::{inline_table, quoted};
use crate::io::{file, text};
use crate::terrain::{GridPoint, Placement};
use crate::{Cell, Error, LayerKind, Result, Terrain};

/// The coarsest step between saved heights, as a share of a cell.
const MAX_STEP: f64 = 0.1;

impl Terrain {
    /// Writes `NAME.toml`, with `NAME.heights.png`, any `NAME.surfaces.png` and each layer's `NAME.KIND.npy` beside
    /// it, and returns their paths in that order. If one cannot be written, none is replaced.
    ///
    /// Heights are rounded to 16 bits: each moves by at most 1/65,000 of the height range.
    ///
    /// # Errors
    /// If a file cannot be written, the path does not end in `.toml`, the terrain is projected, turned,
    /// cropped or resampled, or 16 bits would leave steps of over a tenth of a cell.
    pub fn save(&self, toml_path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let path = toml_path.as_ref();
        let mut files = files(self, path).map_err(|error| error.in_file(path))?;
        if let Some((folder, _)) = files.iter().find(|(path, _)| path.is_dir()) {
            return Err(file::write_error(folder, &std::io::ErrorKind::IsADirectory.into()));
        }
        // The TOML file goes last, so that it never names an image that is not there.
        files.reverse();
        file::write_together(&files)?;
        Ok(files.into_iter().rev().map(|(path, _)| path).collect())
    }

    /// A file that [`Terrain::save`] would replace, and that an earlier save did not leave just as it is.
    pub fn foreign_file(toml_path: &Path) -> Option<PathBuf> {
        if !toml_path.is_file() {
            let layers = LayerKind::ALL.iter().map(|kind| format!("{kind}.npy"));
            let endings = ["heights.png", "surfaces.png"].map(str::to_owned).into_iter().chain(layers);
            return endings.map(|ending| toml_path.with_extension(ending)).find(|beside| beside.is_file());
        }
        let text = text::read(toml_path).unwrap_or_default();
        let is_as_saved = text.split_once('\n').is_some_and(|(first, rest)| first == stamp(rest));
        (!is_as_saved).then(|| toml_path.to_owned())
    }
}

/// The first line of a saved file, with the FNV-1a hash of the rest, by which any edit shows.
fn stamp(rest: &str) -> String {
    let hash =
        rest.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("# Saved by Hillwise, with the checksum {hash:08x}.")
}

fn files(terrain: &Terrain, path: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let stem = path.file_stem().and_then(|stem| stem.to_str()).filter(|_| is_toml).ok_or_else(|| {
        Error::input("a terrain is saved as a TOML file, with its images beside it")
            .fix("Give a name such as hills.toml.")
    })?;
    if let Some(ambiguity) = terrain.ambiguities.first() {
        return Err(ambiguity.clone());
    }
    let grid = &terrain.grid;
    let [x, y] = grid.own_placement().xy([0.0, grid.rows.into()]);
    if !grid.cut.is_whole()
        || grid.crs.is_some()
        || terrain.standing.is_some()
        || !terrain.partial_surfaces().is_empty()
        || grid.placement != Placement::north_up([x, y], grid.cell_size_m, grid.rows)
    {
        return Err(Error::input(
            "an image cannot hold a terrain that is projected, turned, cropped or resampled, or that has finer surfaces or a scan's obstacles",
        )
        .fix("Keep the file that it was read from."));
    }
    let (cols, rows, [east_m, north_m]) = (terrain.cols(), terrain.rows(), terrain.cell_size_m());
    let (black_m, step_m) = grey_scale(terrain)?;
    let hole = (terrain.no_data_cells() > 0).then_some([0; 2]);
    let heights = encode_grey_png(cols, rows, hole, |cell| {
        terrain
            .height_m(cell)
            .map_or(0, |height_m| ((height_m - black_m) / step_m + 0.5) as u16)
            .to_be_bytes()
    })?;
    let name = format!("{stem}.heights.png");
    let mut lines = vec![
        format!("heightmap = {}", quoted(&name)),
        format!("cell_size_m = [{east_m:?}, {north_m:?}]"),
        format!("height_range_m = [{black_m:?}, {:?}]", black_m + step_m * f64::from(u16::MAX)),
    ];
    lines.extend(terrain.level_over_m(step_m).map(|level_m| format!("height_level_m = {level_m:?}")));
    lines.extend(terrain.stated_gravity_mps2().map(|gravity| format!("gravity_mps2 = {gravity:?}")));
    lines.extend((x != 0.0 || y != 0.0).then(|| format!("origin = [{x:?}, {y:?}]")));
    let weights = terrain.surface_names().into_iter().filter(|_| terrain.is_weighted());
    let weights = inline_table(&weights.map(|name| (name.to_owned(), terrain.weight(name))).collect());
    lines.extend(weights.map(|weights| format!("cell_weights = {weights}")));
    let mut files = vec![(path.with_file_name(name), heights)];
    if terrain.surfaces.is_some() {
        let name = format!("{stem}.surfaces.png");
        lines.push(format!("\n[surface_map]\nfile = {}\n\n[surface_map.classes]", quoted(&name)));
        for (id, surface) in terrain.surface_names().into_iter().enumerate() {
            if surface.is_empty() || surface.trim() != surface {
                return Err(Error::input(format!("a terrain file cannot hold the surface name `{surface}`"))
                    .fix("Use a name with no space at either end."));
            }
            lines.push(format!("\"{id}\" = {}", quoted(surface)));
        }
        let ids = encode_grey_png(cols, rows, None, |cell| [terrain.surface_id(terrain.grid.node(cell))])?;
        files.push((path.with_file_name(name), ids));
    }
    for (kind, _) in terrain.layers.each() {
        let (name, mut array) = (format!("{stem}.{kind}.npy"), Vec::new());
        write_array(grid, |cell| terrain.layer(kind, cell), &mut array).expect("it is written to memory");
        lines.push(format!("\n[[layers]]\nfile = {}\nkind = \"{kind}\"", quoted(&name)));
        files.push((path.with_file_name(name), array));
    }
    add_sites(terrain, &mut lines);
    let text = lines.join("\n") + "\n";
    files.insert(0, (path.to_owned(), format!("{}\n{text}", stamp(&text)).into_bytes()));
    Ok(files)
}

/// The height of black, which is kept for holes, and of one grey level. That is a power of two, so that
/// round heights stay exact.
fn grey_scale(terrain: &Terrain) -> Result<(f64, f64)> {
    let ([low_m, high_m], [east_m, north_m]) = (terrain.height_range_m(), terrain.cell_size_m());
    let mut step_m = 1.0 / f64::from(1 << 28);
    while high_m - low_m > step_m * f64::from(u16::MAX - 3) {
        step_m *= 2.0;
    }
    if step_m > MAX_STEP * east_m.min(north_m) {
        return Err(Error::input(format!(
            "16 bits would round heights from {low_m} to {high_m} m to steps of {step_m} m, over a tenth of a cell"
        ))
        .fix("Use less relief or larger cells."));
    }
    Ok((((low_m / step_m).floor() - 1.0) * step_m, step_m))
}

fn add_sites(terrain: &Terrain, lines: &mut Vec<String>) {
    let position = |cell: Cell, point: GridPoint| match terrain.grid.map_xy(point) {
        _ if point == terrain.grid.centre(cell) => cell.to_string(),
        [x, y] => format!("map:{x},{y}"),
    };
    let place =
        |(name, cell)| Some(format!("{} = \"{}\"", quoted(name), position(cell, terrain.place_point(name)?)));
    lines.extend(terrain.places().next().map(|_| "\n[places]".to_owned()));
    lines.extend(terrain.places().filter_map(place));
    for resource in terrain.resources() {
        lines.push(format!(
            "\n[[resources]]\nkind = \"{}\"\nat = \"{}\"",
            resource.kind.name(),
            position(resource.cell, terrain.resource_point(resource.cell))
        ));
        lines.extend(resource.name.as_ref().map(|name| format!("name = {}", quoted(name))));
        let (key, amount) = resource.kind.amount();
        lines.extend(amount.map(|amount| format!("{key} = {amount:?}")));
    }
}

fn encode_grey_png<const N: usize>(
    cols: u32,
    rows: u32,
    hole: Option<[u8; N]>,
    sample: impl Fn(crate::Cell) -> [u8; N],
) -> Result<Vec<u8>> {
    with_feature!("images", "write images", super::png::encode_grey_png(cols, rows, hole, sample))
}
