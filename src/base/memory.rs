//! Refusing a map that would not fit in memory, before the system ends the process for it.

use std::fs;
use std::path::Path;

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

/// How much more memory the process can take, by the least of the limits that Linux reports; `None` on other systems.
pub(crate) fn available_bytes() -> Option<u64> {
    let free = number_after("/proc/meminfo", "MemAvailable:").map(|kib| kib * 1024);
    let left = |limit: u64, used: &str| {
        limit.saturating_sub(1024 * number_after("/proc/self/status", used).unwrap_or(0))
    };
    let own = [("Max address space", "VmSize:"), ("Max data size", "VmData:")]
        .map(|(limit, used)| Some(left(number_after("/proc/self/limits", limit)?, used)));
    let mut limits: Vec<u64> = free.into_iter().chain(own.into_iter().flatten()).collect();
    for line in fs::read_to_string("/proc/self/cgroup").unwrap_or_default().lines() {
        let (root, name, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        // The limit of every group above ours holds too.
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        let least = groups.filter_map(|group| number_after(Path::new(root).join(group).join(name), "")).min();
        limits.extend(least.map(|limit| left(limit, "RssAnon:")));
    }
    limits.into_iter().min()
}

fn number_after(path: impl AsRef<Path>, label: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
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

    #[test]
    #[cfg(target_os = "linux")]
    fn linux_reports_its_memory() {
        assert!(available_bytes().unwrap() > 1 << 20);
    }
}
