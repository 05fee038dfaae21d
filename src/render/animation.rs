//! Moving pictures of results.

use std::io::{self, Write};
use std::path::Path;

use super::{compare, drive, fleet};
use crate::fleet::{Fleet, FleetReport};
use crate::io::file::write_atomically;
use crate::{Comparison, DriveReport, Error, ErrorKind, NavMesh, Result};

/// A GIF that loops, 1600 pixels wide. It is drawn when it is saved or encoded.
#[derive(Clone, Debug)]
#[must_use]
pub struct Animation {
    subject: Subject,
    title: Option<String>,
}

#[derive(Clone, Debug)]
enum Subject {
    Comparison(Box<Comparison>),
    Drive(NavMesh, Box<DriveReport>),
    Fleet(Box<(Fleet, FleetReport)>),
}

/// What writes a film that has been laid out.
type Film<'a> = Box<dyn Fn(&mut dyn Write) -> io::Result<()> + 'a>;

impl Animation {
    /// The searches of a [`watched`](crate::Trip::watched) trip as they spread, all at one rate, and then
    /// their routes. It has at most 62 frames.
    pub fn of_comparison(comparison: &Comparison) -> Self {
        Self { subject: Subject::Comparison(Box::new(comparison.clone())), title: None }
    }

    /// A robot as it drives on this navmesh, lifting the unseen mask from what it sees, with its plan of the moment if
    /// the trip was [`watched`](crate::Trip::watched). It has at most 61 frames.
    pub fn of_drive(mesh: &NavMesh, driven: &DriveReport) -> Self {
        Self { subject: Subject::Drive(mesh.clone(), Box::new(driven.clone())), title: None }
    }

    /// A fleet's robots as they move, under a clock. It has at most 101 frames.
    pub fn of_fleet(fleet: &Fleet, report: &FleetReport) -> Self {
        Self { subject: Subject::Fleet(Box::new((fleet.clone(), report.clone()))), title: None }
    }

    /// Sets the title, which is cut short after two lines.
    pub fn title(mut self, text: impl Into<String>) -> Self {
        self.title = Some(text.into());
        self
    }

    /// The animation as the bytes of a GIF file.
    ///
    /// # Errors
    /// As [`Picture::to_png`](crate::Picture::to_png).
    pub fn to_gif(&self) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let failed = |error| Error::new(ErrorKind::Io, format!("the animation could not be drawn: {error}"));
        self.film()?(&mut file).map_err(failed)?;
        Ok(file)
    }

    /// Writes the animation as a GIF file. A file already there is replaced only once the new one is whole.
    ///
    /// # Errors
    /// If the file cannot be written, or as [`Animation::to_gif`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let film = self.film()?;
        write_atomically(path.as_ref(), |out| film(out))
    }

    fn film(&self) -> Result<Film<'_>> {
        let title = self.title.as_deref();
        Ok(match &self.subject {
            Subject::Comparison(comparison) => {
                let film = compare::Sheet::new(comparison, title)?.film()?;
                Box::new(move |out| film.write(out))
            }
            Subject::Fleet(it) => {
                let film = fleet::Film::new(&it.0, &it.1, title)?;
                Box::new(move |out| film.write(out))
            }
            Subject::Drive(mesh, driven) => {
                let film = drive::Film::new(mesh, driven, title)?;
                Box::new(move |out| film.write(out))
            }
        })
    }
}
