//! Heights from grids of numbers, and the options that say how to read any map.

mod ascii;
mod binary;
#[cfg(feature = "images")]
mod images;
mod options;
mod sheets;

use std::fmt::Debug;

use hillwise::{Cell, Result, Terrain, TerrainOptions};

/// Writes files into a fresh folder, and opens the first.
fn open_all(files: &[(&str, &[u8])], options: &TerrainOptions) -> Result<Terrain> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    Terrain::open_with(folder.path().join(files[0].0), options)
}

fn open(name: &str, content: impl AsRef<[u8]>) -> Result<Terrain> {
    open_all(&[(name, content.as_ref())], &TerrainOptions::new())
}

/// For a file with no cell size of its own.
fn open_sized(name: &str, content: impl AsRef<[u8]>) -> Result<Terrain> {
    open_all(&[(name, content.as_ref())], &sized())
}

fn sized() -> TerrainOptions {
    TerrainOptions::new().cell_size_m([10.0, 20.0])
}

/// As they would be typed, to the millimetre, with a slash between rows.
fn heights(terrain: &Terrain) -> String {
    let height = |cell| terrain.height_m(cell).map_or("#".into(), |z| ((z * 1e3).round() / 1e3).to_string());
    let cells: Vec<String> = terrain.cells().map(height).collect();
    cells.chunks(terrain.cols() as usize).map(|row| row.join(" ")).collect::<Vec<_>>().join(" / ")
}

#[track_caller]
fn assert_centre(terrain: &Terrain, [col, row]: [u32; 2], expected: [f64; 2]) {
    let [x, y] = terrain.centre(Cell::new(col, row));
    assert!((x - expected[0]).hypot(y - expected[1]) < 1e-7, "{x},{y} is not {expected:?}");
}

#[track_caller]
fn assert_says<T: Debug>(result: Result<T>, words: &[&str]) {
    let error = result.map(|_| format!("nothing says {words:?}")).unwrap_err().to_string();
    assert!(words.iter().all(|word| error.contains(word)), "{error}\nlacks one of {words:?}");
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
