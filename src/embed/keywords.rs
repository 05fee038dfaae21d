//! Inputs from a caller's own objects and keywords. The keywords come as TOML, and mean what they do in a file.

use std::path::PathBuf;

use crate::batch::{End, Experiment, file};
use crate::import::terrain_file;
use crate::terrain::{Grid, check_fits};
use crate::{Cell, Error, Position, Result, Robot, Setting, Terrain};

/// The names of surfaces, and an index into them for each sample.
pub type Classes = (Vec<String>, Vec<u8>);

/// A terrain of an experiment.
pub enum TerrainGiven {
    /// With its name.
    Object(String, Box<Terrain>),
    /// A file, or a pattern.
    Files(PathBuf),
}

/// A robot of an experiment.
pub enum RobotGiven {
    /// As it is.
    Object(Box<Robot>),
    /// A file, or a bundled name.
    File(PathBuf),
}

/// What an experiment has beside its keywords.
pub struct ExperimentParts {
    /// In order, before any that are generated.
    pub terrains: Vec<TerrainGiven>,
    /// In order.
    pub robots: Vec<RobotGiven>,
    /// The start and the goal of each, as positions are typed.
    pub trips: Option<Vec<[String; 2]>>,
    /// The map that robots which drive set out with.
    pub belief: Option<Terrain>,
}

/// Opens a terrain's file, or the tiles of one grid.
///
/// # Errors
/// As [`Terrain::open_tiles`], or if a keyword is wrong.
pub fn open_terrain(paths: &[PathBuf], keywords: &str) -> Result<Terrain> {
    terrain_file::amended(paths, keywords).map(anchored).map_err(Error::of_keywords)
}

/// A terrain whose files are still known after the caller changes its working directory.
fn anchored(mut terrain: Terrain) -> Terrain {
    terrain.files.iter_mut().for_each(|path| *path = std::path::absolute(&path).unwrap_or(path.clone()));
    terrain
}

/// A terrain from `[cols, rows]` samples, row by row, as if a file held nothing else.
///
/// # Errors
/// As [`Terrain::from_heights`], or if a keyword is wrong.
pub fn terrain_of_samples(
    [cols, rows]: [u64; 2],
    samples: impl ExactSizeIterator<Item = f64>,
    classes: Option<&Classes>,
    keywords: &str,
) -> Result<Terrain> {
    Grid::check_size(cols, rows)?;
    check_fits(cols as u32, rows as u32)?;
    let count = (cols * rows) as usize;
    if samples.len() != count || classes.is_some_and(|(_, classes)| classes.len() != count) {
        return Err(Error::input(format!("the arrays do not fill {cols} × {rows} cells"))
            .fix("Give one value for each cell."));
    }
    let paint = |terrain: Terrain| match classes {
        Some((names, classes)) => terrain.with_surfaces(names, |Cell { col, row }| {
            classes[row as usize * cols as usize + col as usize].into()
        }),
        None => Ok(terrain),
    };
    terrain_file::of_samples([cols as u32, rows as u32], samples.collect(), paint, keywords)
        .map(anchored)
        .map_err(Error::of_keywords)
}

/// The dotted keys that a robot was built from.
pub fn profile(robot: &Robot) -> Vec<(String, Setting)> {
    robot.to_builder().values().map(|(key, value)| (key.to_owned(), value.clone())).collect()
}

/// An experiment of these parts and keywords.
///
/// # Errors
/// As [`Experiment::from_toml`].
pub fn open_experiment(parts: ExperimentParts, keywords: &str) -> Result<Experiment> {
    let mut experiment =
        parts.terrains.into_iter().try_fold(Experiment::new(), |all, given| match given {
            TerrainGiven::Object(name, terrain) => Ok(all.terrain(&name, &terrain)),
            TerrainGiven::Files(pattern) => all.terrain_files(pattern),
        })?;
    experiment = parts.robots.into_iter().try_fold(experiment, |all, given| match given {
        RobotGiven::Object(robot) => Ok(all.robot(&robot)),
        RobotGiven::File(path) => all.robot_file(path),
    })?;
    if let Some(trips) = parts.trips {
        let ends: Vec<_> = trips.iter().map(|ends| ends.each_ref().map(|text| end(text))).collect();
        experiment = experiment.listed(ends, None);
    }
    experiment = file::read(experiment, keywords, "".as_ref()).map_err(Error::of_keywords)?;
    if let Some(belief) = &parts.belief {
        experiment.driving = Some(experiment.driving.unwrap_or_default().believing(belief));
    }
    Ok(experiment)
}

/// As in a table, a bad end makes its trip invalid, and no other.
fn end(text: &str) -> End {
    let cell = text.split_once(',').and_then(|(col, row)| Some([col.parse().ok()?, row.parse().ok()?]));
    match (cell, text.parse::<Position>()) {
        (Some(cell), _) => End::Cell(cell),
        (_, Ok(position)) => position.into(),
        (_, Err(error)) => End::Unreadable(error.to_string().into()),
    }
}
