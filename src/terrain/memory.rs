//! Refuses a map that would not fit in memory, before the system ends the process for it.

use crate::base::available_bytes;
use crate::terrain::Grid;
use crate::{Error, ErrorKind, Result};

/// What it takes to load a map and plan on it.
const BYTES_PER_CELL: u64 = 16;

/// Refuses a size that is past the documented limits, or past the memory that can be had.
pub(crate) fn check_fits(cols: u32, rows: u32) -> Result<()> {
    Grid::check_size(cols.into(), rows.into())?;
    check_against([cols, rows], BYTES_PER_CELL, available_bytes())
}

impl Grid {
    /// Refuses work that takes so many more bytes for each cell than can be had.
    pub fn check_room(&self, bytes_per_cell: u64) -> Result<()> {
        // Asking takes as long as a plan on a small map does.
        let is_large = self.plane_len() as u64 * bytes_per_cell > 1 << 22;
        check_against([self.cols, self.rows], bytes_per_cell, is_large.then(available_bytes).flatten())
    }
}

fn check_against([cols, rows]: [u32; 2], bytes_per_cell: u64, available_bytes: Option<u64>) -> Result<()> {
    let needed = u64::from(cols) * u64::from(rows) * bytes_per_cell;
    match available_bytes {
        Some(available) if needed > available => {
            let [needed, available] = [needed, available].map(|bytes| bytes >> 20);
            let cause = format!(
                "{cols} × {rows} cells need {needed} MiB of memory, but {available} MiB is available"
            );
            Err(Error::new(ErrorKind::TooLarge, cause).fix("Crop the map or use larger cells."))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_needs_sixteen_bytes_a_cell() {
        assert!(check_against([300, 200], 16, Some(960_000)).is_ok());
        assert_eq!(check_against([300, 200], 16, Some(959_999)).unwrap_err().kind(), ErrorKind::TooLarge);
        assert!(check_against([30_000, 20_000], 16, None).is_ok());
    }
}
