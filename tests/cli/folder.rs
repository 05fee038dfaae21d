//! A fresh folder with a small terrain and a robot, in which to run the program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const ROVER: &str = "\
mass_kg = 50
speed_mps = 1
rolling_resistance = 0.1
[incline]
climb_deg = 25
side_deg = 90
[stamina]
capacity_wh = 100
idle_w = 40
drive_efficiency = 0.7
";

/// A slope up to the east, with a hole at 1,1 and a cliff at 4,1.
pub const SITE: &str = r#"cell_size_m = [30, 20]
heights = """
0 6 6 6  6
0 # 6 6 90
"""
[places]
depot = "0,0"
[[resources]]
kind = "charger"
name = "=dock, \"east\""
at = "2,0"
power_w = 360
"#;

/// From one end of the site's top row to the other, which takes 4.84 Wh.
pub const ACROSS: &str = "plan site.toml --robot rover.toml --from depot --to 4,0";

/// The colours in which pictures show a planned route, a success and a failure.
pub const ROUTE: [u8; 3] = [0xe0, 0x4a, 0x12];
pub const SUCCESS: [u8; 3] = [0x0b, 0x7a, 0x5a];
pub const FAILURE: [u8; 3] = [0xb3, 0x1b, 0x1b];

pub struct Folder(TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("rover.toml", ROVER);
        folder.write("site.toml", SITE);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Whether a process has begun to fill a draft in the folder. On Linux a draft has no name.
    pub fn is_being_written(&self, process: u32) -> bool {
        let entries =
            |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let is_draft = |path: &PathBuf| {
            let target = path.read_link().unwrap_or(path.clone());
            let name = target.strip_prefix(self.0.path()).map(Path::to_string_lossy).unwrap_or_default();
            name.starts_with('#') || name.starts_with(".hillwise-")
        };
        let open = PathBuf::from(format!("/proc/{process}/fd"));
        entries(&open)
            .chain(entries(self.0.path()))
            .filter(is_draft)
            .any(|it| it.metadata().is_ok_and(|it| it.len() > 0))
    }

    /// Writes a black 8-bit heightmap whose middle pixel is white.
    pub fn write_png(&self, name: &str, cols: u32, rows: u32) {
        let level = |col, row| image::Luma([if (col, row) == (cols / 2, rows / 2) { 255 } else { 0 }]);
        image::GrayImage::from_fn(cols, rows, level).save(self.path(name)).unwrap();
    }

    /// Asserts that a picture has a mark in each of `colours`, and in no verdict's colour but those.
    #[track_caller]
    pub fn assert_draws(&self, name: &str, colours: &[[u8; 3]]) {
        let picture = image::load_from_memory(&self.read(name)).unwrap().into_rgb8();
        assert!(picture.width() > 500 && picture.height() > 200);
        for colour in colours.iter().chain(&[SUCCESS, FAILURE]) {
            let pixels = picture.pixels().filter(|pixel| pixel.0 == *colour).count();
            assert_eq!(pixels > 30, colours.contains(colour), "{name} has {pixels} pixels of {colour:x?}");
        }
    }

    /// The program with these arguments, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(assert_cmd::cargo::cargo_bin!("hillwise"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        let output = self.command(arguments).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn exits(&self, status: i32, arguments: &str) -> Run {
        let run = self.run(arguments);
        assert_eq!(run.status, status, "{arguments}\n{}{}", run.out, run.err);
        run
    }

    #[track_caller]
    pub fn json(&self, status: i32, arguments: &str) -> Value {
        serde_json::from_str(&self.exits(status, &format!("{arguments} --json")).out).unwrap()
    }

    /// Asserts exit status 2, no result, and an error that holds each of `words`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        let Run { out, err, .. } = self.exits(2, arguments);
        assert!(out.is_empty() && err.starts_with("error: "), "{arguments}\n{out}{err}");
        assert!(words.iter().all(|word| err.contains(word)), "{arguments}\n{err}lacks one of {words:?}");
    }
}

#[track_caller]
pub fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 1e-4, "{value} is not {expected}");
}
