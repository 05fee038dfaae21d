//! A result as a file to save.

use serde::Deserialize;

use super::Map;
use super::answer::{Answer, JSON, Reply};
use super::maps::file_stem;
use crate::{Error, Handoff, NavMesh, Picture, ProfileAxis, Report};

pub(super) const SCHEDULE: &str = "schedule";

/// The file that a request asks for.
pub(super) struct File<'a> {
    map: &'a Map,
    /// What it holds, as a word of its name.
    subject: &'static str,
    format: &'a str,
    axis: ProfileAxis,
}

/// What a picture's profiles run against, by name.
#[derive(Deserialize)]
pub(super) struct Axis(String);

impl<'a> File<'a> {
    /// Refuses a format that is not `known`, before any planning.
    pub fn new(
        map: &'a Map,
        subject: &'static str,
        format: &'a str,
        known: impl IntoIterator<Item = &'static str>,
    ) -> Reply<Self> {
        let known: Vec<_> = known.into_iter().collect();
        if !known.contains(&format) {
            let format = format!("{format:.40}");
            return Err(Error::input(format!("there is no format `{format}`"))
                .suggest(&format, known)
                .into());
        }
        Ok(Self { map, subject, format, axis: ProfileAxis::default() })
    }

    /// The formats of one robot's route.
    pub fn route_formats() -> impl Iterator<Item = &'static str> {
        Report::extensions().chain(Picture::EXTENSIONS).chain([SCHEDULE])
    }

    /// Refuses a format that cannot hold a route on this map.
    pub fn of_route(self, axis: Option<&Axis>) -> Reply<Self> {
        if !self.is_picture() && self.format != SCHEDULE {
            Report::check_extension(self.format, &self.map.terrain)?;
        }
        Ok(Self { axis: axis.map(|axis| axis.0.parse()).transpose()?.unwrap_or_default(), ..self })
    }

    pub fn is(&self, format: &str) -> bool {
        self.format == format
    }

    pub fn is_picture(&self) -> bool {
        Picture::EXTENSIONS.contains(&self.format)
    }

    pub fn picture(&self, picture: Picture) -> Reply {
        let picture = picture.profile_axis(self.axis);
        Ok(if self.is("svg") { self.holding(picture.to_svg()?) } else { self.holding(picture.to_png()?) })
    }

    /// A route in any format but a picture.
    pub fn route(&self, mesh: &NavMesh, report: Report) -> Reply {
        if self.is(SCHEDULE) {
            return Ok(Self { subject: SCHEDULE, format: "csv", ..*self }.holding(report.schedule_csv()));
        }
        let report = if self.is("plan") { report.thinned(mesh, Handoff::default())? } else { report };
        Ok(self.holding(report.to_text(self.format)?))
    }

    pub fn holding(&self, body: impl Into<Vec<u8>>) -> Answer {
        let media_type = match self.format {
            "csv" => "text/csv; charset=utf-8",
            "geojson" => "application/geo+json",
            "gpx" => "application/gpx+xml",
            "kml" => "application/vnd.google-earth.kml+xml",
            "log" => "text/plain; charset=utf-8",
            "png" => "image/png",
            "svg" => "image/svg+xml",
            _ => JSON,
        };
        let name = format!("{}-{}.{}", file_stem(&self.map.id), self.subject, self.format);
        Answer::new(media_type, body).named(&name)
    }
}
