//! Files that GDAL writes, and what it makes of ours. `.ci/run` installs it.

mod cover;
mod encodings;
mod grids;
mod hills;
mod mending;
mod projections;
mod rasters;
mod routes;

use std::process::Command;

use crate::folder::Folder;

impl Folder {
    /// Runs a line in the shell, and returns what it prints.
    #[track_caller]
    fn shell(&self, line: &str) -> String {
        let output = Command::new("sh").args(["-ec", line]).current_dir(self.path("")).output().unwrap();
        assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The numbers that a line prints.
    #[track_caller]
    fn numbers(&self, line: &str) -> Vec<f64> {
        self.shell(line).split_whitespace().map(|word| word.parse().expect(word)).collect()
    }
}
