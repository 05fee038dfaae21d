//! A folder that keeps what studies have prepared, for the next run. A file is named by all that its tables depend on.

use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use super::digest::Digest;
use crate::io::file;
use crate::navmesh::Metric;
use crate::search::index::{IndexPlan, Tables};
use crate::{NavMesh, Result};

/// Raise it when the same navmesh would get other tables, or they would be stored in another way.
const FORMAT: u32 = 1;

/// The tables in the folder. If it has none, or they are damaged, it gets those of `make`.
pub(super) fn tables(
    folder: &Path,
    (mesh, metric, recipe): (&NavMesh, &Metric, &IndexPlan),
    make: impl FnOnce() -> Result<Tables>,
) -> Result<Tables> {
    let path = folder.join(name(mesh, metric, recipe));
    if let Ok(stored) = file::open(&path) {
        let is_whole = |from: &mut Summed<_>| {
            let mut rest = Vec::new();
            Read::take(&mut from.stream, 5).read_to_end(&mut rest).is_ok()
                && rest == from.sum.clone().finalize().to_le_bytes()
        };
        if let Ok(tables) = Tables::read(mesh, metric, &mut Summed::new(BufReader::new(stored)), is_whole) {
            return Ok(tables);
        }
    }
    std::fs::create_dir_all(folder).map_err(|error| file::write_error(folder, &error))?;
    let tables = make()?;
    file::write_atomically(&path, |out| {
        let mut out = Summed::new(out);
        tables.write(&mut out)?;
        out.stream.write_all(&out.sum.finalize().to_le_bytes())
    })?;
    Ok(tables)
}

fn name(mesh: &NavMesh, metric: &Metric, recipe: &IndexPlan) -> String {
    let (mut digest, grid) = (Digest::default(), &mesh.terrain().grid);
    let (version, wanted) =
        (env!("CARGO_PKG_VERSION"), (recipe.components, recipe.landmarks, recipe.partition));
    digest.text(&format!("{version} {FORMAT} {} {wanted:?} {} {metric:?}", usize::BITS, mesh.moves()));
    // The metric has the robot's costs, and the planes its limits.
    digest.text(&format!("{:?} {} {:?}", mesh.robot().footprint_m, grid.stride, mesh.rules().costs));
    digest.text(&Digest::of_terrain(mesh.terrain()));
    mesh.exit_planes().iter().for_each(|plane| digest.bytes(plane));
    format!("{}.prepared", digest.hex())
}

/// A stream, and the checksum of the bytes that have passed.
struct Summed<T> {
    stream: T,
    sum: crc32fast::Hasher,
}

impl<T> Summed<T> {
    fn new(stream: T) -> Self {
        Self { stream, sum: crc32fast::Hasher::new() }
    }
}

impl<T: Read> Read for Summed<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer).inspect(|&count| self.sum.update(&buffer[..count]))
    }
}

impl<T: Write> Write for Summed<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes).inspect(|&count| self.sum.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
