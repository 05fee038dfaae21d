//! Opening a GeoTIFF of 100 million cells, beside GDAL reading the same file into an array.
//!
//! `large` plans a trip of 10 km across 40,000 × 40,000 cells, which repeat those of the first file.
//!
//! It needs `gdal_translate`, and a Python with `osgeo` and `numpy`, which `HILLWISE_PYTHON` may name. The files take
//! 8 GB, and are kept in Cargo's `target/tmp`. Arguments pick them by name. The heights must agree.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use hillwise::{Cell, Generator, LargeMap, Moves, Robot, Terrain, TerrainOptions, Trip};

#[expect(dead_code, reason = "each process here times itself")]
#[path = "search/stopwatch.rs"]
mod stopwatch;

use stopwatch::{median, peak_bytes};

const SIDE: u32 = 10_000;
const ROUNDS: usize = 5;
/// Set, to a file, in the process that opens it.
const CHILD: &str = "HILLWISE_BENCH_LOAD";

/// The same, in the process that plans across it.
const LARGE_CHILD: &str = "HILLWISE_BENCH_LARGE";

const FILES: [(&str, &str); 5] = [
    ("plain", ""),
    ("deflate", "-of COG -co COMPRESS=DEFLATE -co PREDICTOR=YES -co OVERVIEWS=NONE"),
    ("zstandard", "-co TILED=YES -co COMPRESS=ZSTD -co ZSTD_LEVEL=1 -co PREDICTOR=3"),
    ("lzw-int16", "-ot Int16 -co TILED=YES -co COMPRESS=LZW -co PREDICTOR=2"),
    ("deflate-float64", "-ot Float64 -scale 0 1 0 1.1 -co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=3"),
];

/// Prints what [`child`] does, but for the memory.
const PEER: &str = "
import sys, time, numpy
from osgeo import gdal, gdal_array
start = time.perf_counter()
heights = gdal.Open(sys.argv[1]).ReadAsArray()
seconds = time.perf_counter() - start
print(seconds, 'nan', heights.mean(dtype=numpy.float64))
";

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    if let Some(file) = std::env::var_os(LARGE_CHILD) {
        return large_child(Path::new(&file));
    } else if let Some(file) = std::env::var_os(CHILD) {
        return child(Path::new(&file));
    }
    let python = std::env::var("HILLWISE_PYTHON").unwrap_or_else(|_| "/usr/bin/python3".to_owned());
    if output(Command::new(&python).args(["-c", "from osgeo import gdal_array"])).is_err() {
        println!("SKIPPED: {python} has no GDAL. Install gdal-bin, or set HILLWISE_PYTHON.");
        return Ok(());
    }
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    for (name, flags) in
        FILES.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|own| own == name))
    {
        let file = folder.join(format!("{name}.tif"));
        if !file.exists() {
            write(&file, flags)?;
        }
        for threads in [1, std::thread::available_parallelism()?.get()] {
            print!("{name:<16} on {threads}: ");
            compare(&file, &threads.to_string(), &python)?;
        }
    }
    if wanted.is_empty() || wanted.iter().any(|name| name == "large") {
        let file = folder.join("large.tif");
        if !file.exists() {
            write_large(&file)?;
        }
        print!("{}", output(Command::new(std::env::current_exe()?).env(LARGE_CHILD, file))?);
    }
    Ok(())
}

/// Plans 8 km east and 6 km south, in the middle of a copy of the first file.
fn large_child(file: &Path) -> Result<()> {
    let (start, map) = (Instant::now(), LargeMap::open([file], &TerrainOptions::new())?);
    let robot = Robot::bundled("husky")?.to_builder().set("stamina.capacity_wh", 2000.0).build()?;
    let (mesh, report) =
        map.plan(&robot, Moves::Eight, &Trip::new(Cell::new(24_000, 24_000), Cell::new(25_600, 25_200)))?;
    assert_eq!(report.optimality_gap, Some(0.0));
    println!(
        "large: {:.1} km across {} cells in {:.2} s and {:.0} MiB, of which it read {} × {}",
        report.route.distance_m / 1e3,
        map.cells(),
        start.elapsed().as_secs_f64(),
        peak_bytes().unwrap_or(f64::NAN) / f64::from(1 << 20),
        mesh.terrain().cols(),
        mesh.terrain().rows()
    );
    Ok(())
}

/// Has GDAL lay sixteen copies of the first file side by side, in tiles.
fn write_large(file: &Path) -> Result<()> {
    let (plain, layout, partial) =
        (file.with_file_name("plain.tif"), file.with_extension("vrt"), file.with_extension("partial.tif"));
    if !plain.exists() {
        write(&plain, "")?;
    }
    let copy = |index: u32| {
        let (size, [x, y]) =
            (format!(r#"xSize="{SIDE}" ySize="{SIDE}""#), [index % 4 * SIDE, index / 4 * SIDE]);
        let source = r#"<SourceFilename relativeToVRT="1">plain.tif</SourceFilename>"#;
        format!(
            r#"<SimpleSource>{source}<SrcRect xOff="0" yOff="0" {size}/><DstRect xOff="{x}" yOff="{y}" {size}/></SimpleSource>"#
        )
    };
    let band = format!(
        r#"<VRTRasterBand dataType="Float32" band="1">{}</VRTRasterBand>"#,
        (0..16).map(copy).collect::<String>()
    );
    let place = "<SRS>EPSG:32611</SRS><GeoTransform>400000,5,0,4200000,0,-5</GeoTransform>";
    fs::write(
        &layout,
        format!(r#"<VRTDataset rasterXSize="{0}" rasterYSize="{0}">{place}{band}</VRTDataset>"#, 4 * SIDE),
    )?;
    output(
        Command::new("gdal_translate")
            .args(["-co", "TILED=YES", "-co", "BIGTIFF=YES"])
            .arg(layout)
            .arg(&partial),
    )?;
    Ok(fs::rename(partial, file)?)
}

/// Prints the seconds taken, the peak memory in bytes, and the mean height.
fn child(file: &Path) -> Result<()> {
    let start = Instant::now();
    let terrain = Terrain::open(file)?;
    let (seconds, peak) = (start.elapsed().as_secs_f64(), peak_bytes().unwrap_or(f64::NAN));
    let sum_m: f64 = terrain.cells().map(|cell| terrain.height_m(cell).unwrap_or(f64::NAN)).sum();
    println!("{seconds} {peak} {}", sum_m / f64::from(SIDE * SIDE));
    Ok(())
}

fn compare(file: &Path, threads: &str, python: &str) -> Result<()> {
    let (mut child, mut peer) = (Command::new(std::env::current_exe()?), Command::new(python));
    child.env(CHILD, file).env("RAYON_NUM_THREADS", threads);
    // With a small cache, GDAL holds no second copy of the map, and is faster.
    peer.args(["-c", PEER]).arg(file).env("GDAL_NUM_THREADS", threads).env("GDAL_CACHEMAX", "64");
    let mut rounds = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (command, rounds) in [&mut child, &mut peer].into_iter().zip(&mut rounds) {
            let figures = output(command)?
                .split_whitespace()
                .map(str::parse)
                .collect::<std::result::Result<Vec<f64>, _>>()?;
            rounds.push(figures);
        }
    }
    let [[our_s, our_bytes, our_m], [peer_s, _, peer_m]] =
        rounds.map(|rounds| [0, 1, 2].map(|at| median(rounds.iter().map(|figures| figures[at]).collect())));
    assert!((our_m - peer_m).abs() < 1e-5, "the mean height is {our_m}, and {peer_m} by GDAL");
    let (share, our_bytes) = (our_s / peer_s, our_bytes / f64::from(SIDE * SIDE));
    println!("{our_s:.2} s, GDAL {peer_s:.2} s ({share:.2} of its time); {our_bytes:.1} bytes a cell");
    Ok(())
}

/// Has GDAL write the generated terrain.
fn write(file: &Path, flags: &str) -> Result<()> {
    let (raw, partial) = (file.with_file_name("heights.flt"), file.with_extension("partial.tif"));
    let header = raw.with_extension("hdr");
    if !header.exists() {
        let (terrain, mut out) =
            (Generator::new(SIDE, SIDE).seed(1).generate()?, BufWriter::new(File::create(&raw)?));
        for cell in terrain.cells() {
            // Ground that is above the sea, as most is, takes one more pass.
            let height_m = 500.0 + terrain.height_m(cell).unwrap_or(f64::NAN);
            out.write_all(&(height_m as f32).to_le_bytes())?;
        }
        out.flush()?;
        let place = "xllcorner 475000\nyllcorner 4000000\ncellsize 5\nbyteorder LSBFIRST";
        fs::write(header, format!("ncols {SIDE}\nnrows {SIDE}\n{place}\n"))?;
    }
    let mut translate = Command::new("gdal_translate");
    translate.args(["-a_srs", "EPSG:32611", "-co", "NUM_THREADS=ALL_CPUS"]).args(flags.split_whitespace());
    output(translate.arg(raw).arg(&partial))?;
    Ok(fs::rename(partial, file)?)
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
