//! The files that an experiment names: terrains, robots and trips, each with its SHA-256.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file;
use crate::batch::hashed::{of_file, of_text};
use crate::batch::source::MapReading;
use crate::batch::trips_csv::TripTable;
use crate::batch::{Digest, Driving, End, Experiment, Input, Map, Published, TerrainSource, TripSource};
use crate::import::scenarios::Scenario;
use crate::import::{samples, scenarios};
use crate::io::text;
use crate::{Edges, Error, ErrorKind, Network, Position, Result, Robot, Terrain};

#[derive(Debug)]
struct TerrainFile(PathBuf);

#[derive(Debug)]
struct BeliefFile(TerrainFile);

#[derive(Debug)]
struct ScenarioFile(PathBuf, Vec<Scenario>);

impl Experiment {
    /// Adds a terrain's file or, in sorted order, all that match a pattern such as `maps/*.toml`. Each is
    /// named after its file, and is read when it is needed. It may be an edge list.
    ///
    /// # Errors
    /// If there is no such file.
    pub fn terrain_files(self, pattern: impl AsRef<Path>) -> Result<Self> {
        self.terrain_files_in(Path::new(""), pattern.as_ref())
    }

    /// Adds a robot from its file or, for a bare name that no file has, a bundled one.
    ///
    /// # Errors
    /// As [`Robot::open`] or [`Robot::bundled`].
    pub fn robot_file(self, path: impl AsRef<Path>) -> Result<Self> {
        self.robot_file_in(Path::new(""), path.as_ref())
    }

    /// As [`Experiment::listed_trips`], from a CSV with the columns `from_col,from_row,to_col,to_row`, or
    /// `from_x`…, or `from_lon`…, or `from,to`. A row that cannot be read becomes an invalid trip. A long table
    /// is kept in a temporary file, not in memory.
    ///
    /// # Errors
    /// If the file cannot be read, or has no such header or no trips.
    pub fn trips_file(mut self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (trips, input) = TripTable::open(path)?;
        self.files.push(path.to_owned());
        Ok(self.listed(trips, Some(input)))
    }

    /// As [`Experiment::listed_trips`], from a Moving AI `.scen` file. Each route is checked against the length
    /// that the file gives, wherever that applies.
    ///
    /// # Errors
    /// If the file cannot be read, or has a line that is no scenario.
    pub fn scenario_file(mut self, path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut digest) = (path.as_ref(), Digest::default());
        let text = text::read_lossy(digest.reading(file::open_text(path)?), path)?;
        let list = scenarios::read(&text).map_err(|error| error.in_file(path))?;
        let input = Input {
            role: Input::SCENARIOS.to_owned(),
            name: crate::base::names::shown_path(path),
            sha256: digest.hex(),
        };
        self.files.push(path.to_owned());
        Ok(self.listed(ScenarioFile(path.to_owned(), list), Some(input)))
    }

    pub(super) fn terrain_files_in(self, folder: &Path, pattern: &Path) -> Result<Self> {
        Ok(matches(folder, pattern)?.into_iter().fold(self, |experiment, path| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            experiment.site(&name, TerrainFile(path))
        }))
    }

    pub(super) fn robot_file_in(mut self, folder: &Path, given: &Path) -> Result<Self> {
        let path = folder.join(given);
        if given.extension().is_some() || given.components().count() > 1 || path.is_file() {
            self.robots.push((Robot::open(&path)?, of_file("robot", &path)?));
            self.files.push(path);
        } else {
            let robot = Robot::bundled(&given.to_string_lossy())?;
            let bundled = samples::robots().find(|(name, _)| *name == robot.name());
            let input = bundled.map(|(name, text)| of_text("robot", format!("{name} (bundled)"), text));
            self.robots.push((robot, input));
        }
        Ok(self)
    }
}

impl Driving {
    /// As [`Driving::believing`], from a file. It is read as the study is checked, with the experiment's
    /// [options for a terrain](Experiment::terrain_options).
    pub fn believing_file(mut self, path: impl AsRef<Path>) -> Self {
        self.belief = Some(Arc::new(BeliefFile(TerrainFile(path.as_ref().to_owned()))));
        self
    }
}

impl TerrainSource for TerrainFile {
    /// Three numbers a line may be heights or edges. They are heights if they can be, unless a trip names a node.
    fn open(&self, reading: &MapReading) -> Result<Map> {
        let (path, is_directed) = (&self.0, reading.edges == Edges::Directed);
        let network = || Network::open(path, reading.edges).map(Map::Network);
        let is_bare = !reading.has_robots && reading.scale.settings().next().is_none();
        // A pipe cannot be looked into first.
        let may_be_edges =
            (is_bare || is_directed) && Network::recognises(path) || is_directed && !path.is_file();
        if may_be_edges && (is_directed || reading.names_an_end) {
            return network();
        }
        let terrain = Terrain::open_with(path, reading.scale).map(Map::from);
        terrain.or_else(|error| if may_be_edges || is_directed { network() } else { Err(error) })
    }

    fn path(&self) -> Option<&Path> {
        Some(&self.0)
    }

    fn inputs(&self, files: &[&Path], whole: Input) -> Result<Vec<Input>> {
        files.iter().map(|path| Ok(of_file(&whole.role, path)?.unwrap_or_else(|| whole.clone()))).collect()
    }
}

impl TerrainSource for BeliefFile {
    /// The true ground may be an image where this is none.
    fn open(&self, reading: &MapReading) -> Result<Map> {
        self.0.open(reading).or_else(|error| {
            let plain = reading.scale.clone().not_for_images();
            Terrain::open_with(&self.0.0, &plain).map(Map::from).or(Err(error))
        })
    }

    fn inputs(&self, files: &[&Path], whole: Input) -> Result<Vec<Input>> {
        self.0.inputs(files, whole)
    }
}

impl TripSource for ScenarioFile {
    fn count(&self) -> u64 {
        self.1.len() as u64
    }

    fn ends(&self, trips: Range<u64>) -> Result<Vec<[End; 2]>> {
        let scenarios = &self.1[trips.start as usize..trips.end as usize];
        Ok(scenarios.iter().map(|scenario| scenario.ends.map(|cell| Position::Cell(cell).into())).collect())
    }

    fn published(&self, trip: u64) -> Option<Published> {
        self.1.get(trip as usize).map(|&Scenario { length, tolerance, .. }| Published { length, tolerance })
    }

    fn suit(&self, terrain: &Terrain) -> Result<Option<String>> {
        let Self(path, scenarios) = self;
        scenarios.iter().try_for_each(|it| it.check_size(terrain)).map_err(|error| error.in_file(path))?;
        Ok(scenarios[0].warning(path, terrain))
    }
}

/// Only `pattern` is a pattern: the folder may have any name.
fn matches(folder: &Path, pattern: &Path) -> Result<Vec<PathBuf>> {
    let (path, text) = (folder.join(pattern), pattern.to_string_lossy());
    if path.is_dir() || !path.exists() && !text.contains(['*', '?', '[']) {
        file::open(&path)?;
    }
    if path.exists() {
        return Ok(vec![path]);
    }
    let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let found = glob::glob_with(&whole.to_string_lossy(), options).map_err(|error| {
        Error::input(format!("`{text}` is not a pattern: {}", error.msg)).fix("Write it as in maps/*.toml.")
    })?;
    let found = found.map(|entry| entry.map_err(|error| file::read_error(error.path(), error.error())));
    let mut paths = found.collect::<Result<Vec<_>>>()?;
    paths.retain(|path| !path.is_dir());
    paths.sort();
    if paths.is_empty() {
        return Err(Error::new(ErrorKind::Io, format!("no file matches {}", path.display()))
            .fix("Check the pattern and its folder."));
    }
    Ok(paths)
}
