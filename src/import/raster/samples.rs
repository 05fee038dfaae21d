//! What every raster format is opened as: its header, and a way to read any block of its samples.

use std::ops::Range;
use std::path::PathBuf;

use crate::terrain::{Block, Crs, GridCell, Placement};
use crate::{Error, Result};

pub(crate) struct Raster {
    /// Neither is 0. They may be past a terrain's limits, since a window may be all that is read.
    pub cols: u32,
    pub rows: u32,
    pub placement: Option<Placement>,
    /// A format that is always in metres has a local one.
    pub crs: Option<Crs>,
    pub coding: Coding,
    pub samples: Box<dyn Samples>,
    /// If not empty, each sample is an index into these colours, which have an alpha.
    pub palette: Vec<[u8; 4]>,
    /// A ROS map's grades, as shares of 100, if any pixel is neither free nor occupied.
    pub grades: Option<Box<Self>>,
    /// What a scan shows above the ground.
    pub standing: Option<Standing>,
    /// What a simulator's world says.
    pub gravity_mps2: Option<f64>,
    /// The keys of [`FormatOptions`](crate::import::format_options::FormatOptions) that its reader has taken.
    pub taken: &'static [&'static str],
    /// Whole sentences.
    pub warnings: Vec<String>,
    /// What its file leaves open that could change a verdict, and that no option has settled.
    pub ambiguities: Vec<Error>,
    /// The other files that it was read from.
    pub sidecars: Vec<PathBuf>,
}

/// The bands of [`standing`](crate::terrain::standing) for some cells, row by row.
pub(crate) struct Standing {
    /// Where the first of them lies.
    pub placement: Placement,
    pub cols: u32,
    pub bands: Vec<u64>,
}

/// What a file says that its samples mean. A height is `(sample × scale + offset) × unit_m`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Coding {
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    pub unit_m: Option<f64>,
    /// The sample that stands for no data.
    pub no_data: Option<f64>,
    /// The greatest sample that the format can hold, where samples could be shades of grey.
    pub white: Option<f64>,
    /// Where they are shades of grey, and so no heights without a scale: the step from one to the next.
    pub grey_level: Option<f64>,
    /// Whether each is a colour, as one number with red highest, since the options name an encoding.
    pub is_packed: bool,
}

/// Takes some samples of one row, with the first one's cell. It may overwrite them.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(GridCell, &mut [f64]);

/// A raster's samples, as the file holds them. Several threads read at once.
pub(crate) trait Samples: Send + Sync {
    /// Gives `sink` the samples of a block, in any order, each once at most. NaN has no data, and nor has a
    /// cell that is left out. It decodes no more of the file than it must.
    fn read(&self, block: &Block, sink: Sink) -> Result<()>;

    /// The rows that must be decoded to read this one.
    fn band(&self, row: u32) -> Range<u32> {
        row..row + 1
    }
}

/// Samples in memory, row by row.
pub(crate) struct Dense<T> {
    pub cols: u32,
    pub samples: Vec<T>,
}

impl Raster {
    /// One whose file gives nothing but its samples.
    pub fn bare(cols: u32, rows: u32, samples: impl Samples + 'static) -> Self {
        let (samples, warnings, sidecars) = (Box::new(samples), Vec::new(), Vec::new());
        Self {
            cols,
            rows,
            placement: None,
            crs: None,
            coding: Coding::default(),
            samples,
            palette: Vec::new(),
            grades: None,
            standing: None,
            gravity_mps2: None,
            taken: &[],
            warnings,
            ambiguities: Vec::new(),
            sidecars,
        }
    }
}

impl<T: Copy + Into<f64> + Send + Sync> Samples for Dense<T> {
    fn read(&self, block: &Block, sink: Sink) -> Result<()> {
        let mut run = Vec::new();
        for row in block.rows.clone() {
            let first = row as usize * self.cols as usize + block.cols.start as usize;
            run.clear();
            run.extend(self.samples[first..first + block.cols.len()].iter().map(|&sample| sample.into()));
            sink(GridCell::new(block.cols.start, row), &mut run);
        }
        Ok(())
    }
}
