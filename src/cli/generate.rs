//! `hillwise generate`: seeded fractal terrain.

use std::path::PathBuf;

use clap::Args;

use super::status::{Result, Status};
use super::{console, outputs, values};
use crate::embed::shell;
use crate::{Generator, Terrain};

const EXAMPLES: &str = "\
The same flags always give the same terrain. It has the places `start` and `goal`.

Examples:
  hillwise generate --size 1024 --seed 7 --out hills.toml
  hillwise generate --size 1024x512 --cell-size 5 --relief 200 --surfaces --chargers 8 --out site.toml";

#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Generate {
    /// The terrain's TOML file; its images are written beside it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Replace the files even if they were typed or edited
    #[arg(long)]
    force: bool,

    /// Cells on each side, or COLSxROWS
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(long, value_name = "CELLS", default_value = "512", value_parser = size)]
    size: [u32; 2],

    /// Chooses the terrain
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// Metres between samples
    #[arg(long, value_name = "METRES", default_value_t = 5.0, value_parser = values::number)]
    cell_size: f64,

    /// Metres from the lowest ground to the highest [default: grows with the feature size]
    #[arg(long, value_name = "METRES", value_parser = values::number)]
    relief: Option<f64>,

    /// The width in metres of the largest hills [default: a third of the map, from 16 to 256 cells]
    #[arg(long, value_name = "METRES", value_parser = values::number)]
    feature_size: Option<f64>,

    /// Add a surface map
    #[arg(long)]
    surfaces: bool,

    /// How many chargers to scatter
    #[arg(long, value_name = "N", default_value_t = 0)]
    chargers: usize,

    /// How many pickups to scatter
    #[arg(long, value_name = "N", default_value_t = 0)]
    pickups: usize,
}

impl Generate {
    pub fn run(&self) -> Result<Status> {
        outputs::check_writable(&self.out, &["toml"])?;
        if let Some(path) = Terrain::foreign_file(&self.out).filter(|_| !self.force) {
            let cause = "is there already, and is not as `generate` left it";
            return Err(format!(
                "{} {cause}. Choose another name, or replace it with --force.",
                path.display()
            )
            .into());
        }
        let [cols, rows] = self.size;
        let mut generator = Generator::new(cols, rows)
            .seed(self.seed)
            .cell_size_m(self.cell_size)
            .surfaces(self.surfaces)
            .chargers(self.chargers)
            .pickups(self.pickups);
        if let Some(relief_m) = self.relief {
            generator = generator.relief_m(relief_m);
        }
        if let Some(size_m) = self.feature_size {
            generator = generator.feature_size_m(size_m);
        }
        let written = generator.generate()?.save(&self.out)?;
        let names: Vec<_> = written.iter().map(|path| path.display().to_string()).collect();
        let next = format!(
            "hillwise plan {} --robot husky --from start --to goal --out route.png",
            shell::path(&self.out)
        );
        console::print(&format!("Wrote {}. Try:\n\n  {next}", names.join(", ")))?;
        Ok(Status::Done)
    }
}

fn size(text: &str) -> std::result::Result<[u32; 2], &'static str> {
    let side = |text: &str| {
        text.trim().parse().map_err(|error: std::num::ParseIntError| match error.kind() {
            std::num::IntErrorKind::PosOverflow => "it is far past the limit on cells. Give a smaller size.",
            _ => "it is not a size. Give whole numbers of cells: 1024, or 1024x512 for columns and rows.",
        })
    };
    let (cols, rows) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    Ok([side(cols)?, side(rows)?])
}
