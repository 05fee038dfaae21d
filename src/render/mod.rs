//! Pictures of results.
//!
//! `trip`, `drive`, `fleet`, `reach`, `network` and `compare` each compose a page. `page` lays out a `frame`, which `relief` or
//! `tiles`, `track` and `marks` fill, each handing back its entries for the `legend`. A `board` shows searches,
//! on the ground or on a `graph`. `study` and `fit` are the HTML reports of a batch and of a fitted profile.

mod animation;
mod board;
mod canvas;
mod chart;
mod colour;
mod compare;
mod contour;
mod coordinates;
mod drive;
#[cfg(feature = "fit")]
mod fit;
mod fleet;
mod frame;
mod geometry;
mod gif;
mod graph;
mod ground_paint;
mod lane;
mod layer;
mod layout;
mod legend;
mod marks;
mod network;
mod numbers;
mod orders;
mod page;
mod reach;
mod relief;
mod shade;
#[cfg(feature = "report")]
mod sheet;
#[cfg(feature = "report")]
mod study;
mod symbol;
#[cfg(test)]
mod tests;
mod text;
mod tiles;
mod track;
mod trip;
mod turns;
mod unseen_mask;

use std::path::Path;

use crate::courier::Routes;
use crate::fleet::{Fleet, FleetReport};
use crate::io::file::write_atomically;
use crate::{Comparison, DriveReport, NavMesh, Network, NetworkReport, Reach, Report, Result, SitingReport};

pub use animation::Animation;
pub use track::ProfileAxis;

/// A figure, 1600 pixels wide: a route on shaded relief, with its verdict, a legend, and profiles of
/// height, side slope and stamina; a robot's reach on the same relief; a route on a network; or searches side by side.
///
/// It is drawn when it is saved or encoded. The ground is sampled for each pixel, however large the map.
///
/// ```
/// use hillwise::{Agent, Cell, NavMesh, Picture, Robot, Terrain, Trip};
///
/// let terrain = Terrain::from_heights(3, 1, [10.0, 10.0], &[0.0, 1.0, 3.0])?;
/// let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).build()?;
/// let report = Agent::new(&mesh).plan(&Trip::new(Cell::new(0, 0), Cell::new(2, 0)))?;
/// let png = Picture::of_trip(&mesh, &report).title("Up the ramp").to_png()?;
/// assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Picture {
    subject: Subject,
    title: Option<String>,
    axis: ProfileAxis,
}

#[derive(Clone, Debug)]
enum Subject {
    Trip(NavMesh, Box<Report>),
    Drive(NavMesh, Box<DriveReport>),
    Fleet(Box<(Fleet, FleetReport)>),
    Reach(NavMesh, Box<Reach>),
    Orders(Box<Routes>),
    NetworkTrip(Network, Box<NetworkReport>),
    Comparison(Box<Comparison>),
}

impl Picture {
    /// A picture of a trip that was planned or checked on this navmesh, whatever its outcome.
    pub fn of_trip(mesh: &NavMesh, report: &Report) -> Self {
        Self::of(Subject::Trip(mesh.clone(), Box::new(report.clone())))
    }

    /// A picture of a trip that was driven on this navmesh, with a mask over what the robot never saw, and the
    /// route of one that knew everything. If the trip was [`watched`](crate::Trip::watched), it also has the
    /// first plan, and where the robot replanned.
    pub fn of_drive(mesh: &NavMesh, driven: &DriveReport) -> Self {
        Self::of(Subject::Drive(mesh.clone(), Box::new(driven.clone())))
    }

    /// A picture of a fleet's plan, whatever its outcome: every route, with its ends, waits and stops.
    pub fn of_fleet(fleet: &Fleet, report: &FleetReport) -> Self {
        Self::of(Subject::Fleet(Box::new((fleet.clone(), report.clone()))))
    }

    /// A picture of a reach that was found on this navmesh: stamina on arrival, with contours, and for a
    /// return the point of no return.
    pub fn of_reach(mesh: &NavMesh, reach: &Reach) -> Self {
        Self::of(Subject::Reach(mesh.clone(), Box::new(reach.clone())))
    }

    /// A picture of the plan or the reach that placed chargers give; `None` if none was made.
    pub fn of_siting(sited: &SitingReport) -> Option<Self> {
        let of_plan = sited.plan.as_ref().map(|plan| Self::of_trip(&sited.mesh, plan));
        of_plan.or_else(|| Some(Self::of_reach(&sited.mesh, sited.reach.as_ref()?)))
    }

    /// A picture of a trip that was planned on this network, with the nodes explored if it was
    /// [`watched`](crate::Trip::watched).
    pub fn of_network_trip(network: &Network, report: &NetworkReport) -> Self {
        Self::of(Subject::NetworkTrip(network.clone(), Box::new(report.clone())))
    }

    /// A panel for each algorithm, with its route and, if the trip was [`watched`](crate::Trip::watched), all
    /// that it explored.
    pub fn of_comparison(comparison: &Comparison) -> Self {
        Self::of(Subject::Comparison(Box::new(comparison.clone())))
    }

    /// A picture of the routes of a city's orders.
    pub fn of_orders(routes: &Routes) -> Self {
        Self::of(Subject::Orders(Box::new(routes.clone())))
    }

    /// Tells, before any planning, whether a network can be drawn.
    ///
    /// # Errors
    /// If it has more than 500 nodes or 5000 edges.
    pub fn check_network(network: &Network) -> Result<()> {
        graph::check(network)
    }

    /// Sets what the profiles of a trip or a drive run against.
    pub fn profile_axis(self, axis: ProfileAxis) -> Self {
        Self { axis, ..self }
    }

    fn of(subject: Subject) -> Self {
        Self { subject, title: None, axis: ProfileAxis::default() }
    }

    /// Sets the title, which is cut short after two lines. The robot and the ends, which are the default, then stand under it.
    pub fn title(mut self, text: impl Into<String>) -> Self {
        self.title = Some(text.into());
        self
    }

    /// The picture as the bytes of a PNG file.
    ///
    /// # Errors
    /// If the report or the reach cannot have come from the map, or a network has more than 500 nodes or
    /// 5000 edges.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        self.draw()?.to_png()
    }

    /// The picture as the text of an SVG file, in which all but the ground's colours is shapes and text.
    ///
    /// # Errors
    /// As [`Picture::to_png`].
    pub fn to_svg(&self) -> Result<String> {
        self.draw()?.to_svg()
    }

    /// The extensions of the files that a picture can be, in lower case and with no dot.
    pub const EXTENSIONS: [&str; 2] = ["png", "svg"];

    /// Whether a file's name has one of those.
    pub fn is_format_of(path: impl AsRef<Path>) -> bool {
        path.as_ref()
            .extension()
            .is_some_and(|own| Self::EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)))
    }

    /// Writes the picture as SVG if the name ends so, and else as PNG. A file already there is replaced only once the new
    /// one is whole.
    ///
    /// # Errors
    /// If the file cannot be written, or as [`Picture::to_png`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let is_svg = path.as_ref().extension().is_some_and(|own| own.eq_ignore_ascii_case("svg"));
        let bytes = if is_svg { self.to_svg()?.into_bytes() } else { self.to_png()? };
        write_atomically(path.as_ref(), |out| out.write_all(&bytes))
    }

    fn draw(&self) -> Result<canvas::Canvas> {
        let title = self.title.as_deref();
        match &self.subject {
            Subject::Trip(mesh, report) => trip::draw(mesh, report, title, self.axis),
            Subject::Drive(mesh, driven) => drive::draw(mesh, driven, title, self.axis),
            Subject::Fleet(it) => fleet::draw(&it.0, &it.1, title),
            Subject::Reach(mesh, reach) => reach::draw(mesh, reach, title),
            Subject::Orders(routes) => Ok(orders::draw(routes, title)),
            Subject::NetworkTrip(network, report) => network::draw(network, report, title),
            Subject::Comparison(it) => Ok(compare::Sheet::new(it, title)?.draw(board::Phase::Routed).0),
        }
    }
}

/// The colour of each of a terrain's surfaces, as `#rrggbb`. Plain ground has that of a middling height.
pub fn surface_colours(terrain: &crate::Terrain) -> Vec<String> {
    if terrain.is_symbolic() {
        return tiles::tints(terrain).iter().map(ToString::to_string).collect();
    }
    let tints = colour::surface_tints(&terrain.surface_names());
    tints.into_iter().map(|tint| tint.unwrap_or(colour::HEIGHTS[2]).to_string()).collect()
}
