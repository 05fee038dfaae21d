//! The points or triangles of a file, kept outside memory until their bounds are known and they can be gridded.

use std::io::Read;

use nalgebra::Vector3;

use crate::import::{TerrainOptions, UpAxis};
use crate::io::spool::{self, Spool};
use crate::io::table::Text;
use crate::terrain::Crs;
use crate::{Error, Result};

/// Three coordinates, and a class.
const RECORD_BYTES: usize = 25;
/// A whole number of triangles.
const RECORDS_AT_ONCE: usize = 3 << 12;
/// The classes of ASPRS for low and high noise, and for plain ground.
const NOISE_CLASSES: [u8; 2] = [7, 18];
const GROUND_CLASS: u8 = 2;
/// What exports write for a beam that met nothing.
const NO_HEIGHT: f64 = -9999.0;

/// What a point's class says of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Ground,
    Building,
    Water,
    Other,
}

impl Class {
    /// Key points and roads are ground too.
    fn of(asprs: u8) -> Self {
        match asprs {
            GROUND_CLASS | 8 | 11 => Self::Ground,
            6 => Self::Building,
            9 => Self::Water,
            _ => Self::Other,
        }
    }
}

pub(crate) struct Scan {
    records: Spool,
    pending: Vec<u8>,
    up_axis: Option<UpAxis>,
    scale: f64,
    no_data: f64,
    /// The least coordinates, and the greatest.
    pub bounds: [[f64; 3]; 2],
    pub has_ground_class: bool,
    /// For a mesh: its area as seen along each axis, and the part of that from above which faces up, less the rest.
    areas: Option<([f64; 3], f64)>,
    /// How many points have a coordinate that is no number.
    unplaced: u64,
    /// What its file says. A fault counts only if no option replaces it.
    pub crs: Option<Result<Crs>>,
    pub height_unit_m: Option<f64>,
    /// Whether its format lays down that z is up.
    pub is_upright: bool,
}

impl Scan {
    pub fn new(options: &TerrainOptions) -> Result<Self> {
        if options.cell_size_m.is_none() {
            return Err(Error::input("a scan or a mesh has no cells, and no size is given for them")
                .fix("Give one that is a little more than the distance between its points, as in ‹cell_size_m = 0.5›."));
        }
        Ok(Self {
            records: Spool::new(),
            pending: Vec::new(),
            up_axis: options.formats.up_axis,
            scale: options.formats.coordinate_scale.unwrap_or(1.0),
            no_data: options.no_data.unwrap_or(NO_HEIGHT),
            bounds: [[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]],
            has_ground_class: false,
            areas: None,
            unplaced: 0,
            crs: None,
            height_unit_m: None,
            is_upright: false,
        })
    }

    /// `class` is that of ASPRS, or 0.
    #[inline]
    pub fn add_point(&mut self, point: [f64; 3], class: u8) -> Result<()> {
        let (is_marked, point) = ([self.no_data].contains(&point[2]), self.upright(point));
        if is_marked || !point.iter().all(|at| at.is_finite()) {
            self.unplaced += 1;
        } else if !NOISE_CLASSES.contains(&class) {
            self.has_ground_class |= class == GROUND_CLASS;
            self.push(point, class)?;
        }
        Ok(())
    }

    /// A scan has points or triangles, never both.
    pub fn add_triangle(&mut self, corners: [[f64; 3]; 3]) -> Result<()> {
        let corners = corners.map(|corner| self.upright(corner));
        if !corners.as_flattened().iter().all(|at| at.is_finite()) {
            return Err(Error::input("a corner of a face has a coordinate that is no number")
                .fix("Export the mesh again."));
        }
        let ([a, b, c], (areas, upwards)) = (corners.map(Vector3::from), self.areas.get_or_insert_default());
        let normal = (b - a).cross(&(c - a));
        (*areas, *upwards) =
            (std::array::from_fn(|axis| areas[axis] + normal[axis].abs()), *upwards + normal.z);
        corners.into_iter().try_for_each(|corner| self.push(corner, 0))
    }

    #[inline]
    fn upright(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        if self.up_axis == Some(UpAxis::Y) { [x, -z, y] } else { [x, y, z] }.map(|at| at * self.scale)
    }

    #[inline]
    fn push(&mut self, point: [f64; 3], class: u8) -> Result<()> {
        for (axis, at) in point.into_iter().enumerate() {
            (self.bounds[0][axis], self.bounds[1][axis]) =
                (self.bounds[0][axis].min(at), self.bounds[1][axis].max(at));
            self.pending.extend_from_slice(&at.to_le_bytes());
        }
        self.pending.push(class);
        if self.pending.len() >= RECORD_BYTES * RECORDS_AT_ONCE {
            self.records.append(&self.pending)?;
            self.pending.clear();
        }
        Ok(())
    }

    /// Refuses a scan that is empty, or that seems to lie on its side.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.records.append(&std::mem::take(&mut self.pending))?;
        if self.count() == 0 {
            return Err(Error::input("the file has no points").fix("Export it again."));
        }
        let [x, y, z] = [0, 1, 2].map(|axis| self.bounds[1][axis] - self.bounds[0][axis]);
        let is_sideways = match self.areas {
            Some(([across, along, above], _)) => along > 2.0 * above && along > 2.0 * across,
            None => 3.0 * y < x.min(z),
        };
        if is_sideways && self.up_axis.is_none() && !self.is_upright && !self.has_ground_class {
            return Err(Error::input("it lies flat along x and z, as it would if y were up")
                .fix("If it is, give ‹up_axis = \"y\"›. If not, give ‹up_axis = \"z\"›."));
        }
        Ok(())
    }

    pub(super) fn count(&self) -> u64 {
        self.records.len() / RECORD_BYTES as u64
    }

    pub(super) fn is_mesh(&self) -> bool {
        self.areas.is_some()
    }

    /// Whether a mesh's faces are wound so that its ground faces down. Those of a closed solid cancel.
    pub(super) fn is_inside_out(&self) -> bool {
        self.areas.is_some_and(|([.., above], upwards)| upwards < -0.25 * above)
    }

    pub(super) fn warning(&self) -> Option<String> {
        (self.unplaced > 0).then(|| {
            format!(
                "{} points have a coordinate that is no number or stands for none, and are left out.",
                self.unplaced
            )
        })
    }

    /// Those of the first thousand points.
    pub(super) fn first_heights(&self) -> Result<Vec<f64>> {
        let mut records = vec![[0; RECORD_BYTES]; self.count().min(1000) as usize];
        self.records
            .bytes_from(0)
            .read_exact(records.as_flattened_mut())
            .map_err(|error| spool::fault(&error))?;
        Ok(records.iter().map(|record| point(record)[2]).collect())
    }

    #[inline]
    pub(super) fn for_each_point(&self, mut take: impl FnMut([f64; 3], Class)) -> Result<()> {
        self.for_each_run(|records| {
            for record in records {
                take(point(record), Class::of(record[24]));
            }
        })
    }

    pub(super) fn for_each_triangle(&self, mut take: impl FnMut([[f64; 3]; 3])) -> Result<()> {
        self.for_each_run(|records| {
            records.as_chunks::<3>().0.iter().for_each(|corners| take(corners.each_ref().map(point)))
        })
    }

    fn for_each_run(&self, mut take: impl FnMut(&[[u8; RECORD_BYTES]])) -> Result<()> {
        let (mut reader, mut run) = (self.records.bytes_from(0), vec![[0; RECORD_BYTES]; RECORDS_AT_ONCE]);
        for first in (0..self.count()).step_by(RECORDS_AT_ONCE) {
            let run = &mut run[..(self.count() - first).min(RECORDS_AT_ONCE as u64) as usize];
            reader.read_exact(run.as_flattened_mut()).map_err(|error| spool::fault(&error))?;
            take(run);
        }
        Ok(())
    }
}

#[inline]
fn point(record: &[u8; RECORD_BYTES]) -> [f64; 3] {
    std::array::from_fn(|axis| f64::from_le_bytes(record.as_chunks().0[axis]))
}
