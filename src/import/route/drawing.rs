//! From the lines and points in a file to one route with its stops.

use std::collections::HashMap;
use std::sync::Arc;

use super::values::{Read, StopValues, failed_as};
use crate::io::decimal;
use crate::io::decimal::Mark;
use crate::route::itinerary::{Listed, PART, TURNS_BACK};
use crate::terrain::Crs;
use crate::{Error, Itinerary, Position, Result};

/// Coordinates that agree to seven decimals are one place: converters keep no more.
const SAME: f64 = 1e-7;

#[derive(Default)]
pub(crate) struct Drawing {
    pub lines: Vec<Vec<Vertex>>,
    /// Points by themselves. Beside a line, only those that are stops count.
    pub marks: Vec<Vertex>,
    /// How the trip ended, if the file says that it failed.
    pub stops_short: Option<&'static str>,
}

#[derive(Clone, Default)]
pub(crate) struct Vertex {
    pub at: [f64; 2],
    pub line: usize,
    stop: Option<Listed>,
    /// A mark's place along the route.
    index: Option<usize>,
}

/// A point's other values, so far.
#[derive(Default)]
pub(crate) struct Values {
    stop: StopValues,
    index: Option<usize>,
}

impl Values {
    pub fn names() -> impl Iterator<Item = &'static str> {
        ["stop_kind", "stop_name", "index"].into_iter().chain(StopValues::NUMBERS)
    }

    pub fn set(&mut self, name: &str, text: &str) -> Result<()> {
        match name {
            _ if text.is_empty() => {}
            "stop_kind" => text.clone_into(&mut self.stop.kind),
            "stop_name" => self.stop.name = Some(text.to_owned()),
            // Other programs use this name for anything.
            "index" => self.index = text.parse().ok().and_then(decimal::whole).map(|index| index as usize),
            _ => {
                if let Some(place) = StopValues::NUMBERS.iter().position(|&own| own == name) {
                    self.stop.numbers[place] = Some(number(name, text)?);
                }
            }
        }
        Ok(())
    }

    pub fn at(&self, at: [f64; 2], line: usize) -> Result<Vertex> {
        let stop = self.stop.listed().map_err(|error| error.at_line(line))?;
        Ok(Vertex { at, line, stop, index: self.index })
    }
}

pub(crate) fn number(name: &str, text: &str) -> Result<f64> {
    // Some programs write a decimal comma. None groups thousands.
    decimal::parse(&text.replace(',', "."), Some(Mark::Point)).map_err(|_| {
        Error::input(format!("{name} is `{text:.40}`, which is not a number"))
            .fix("Write a decimal number with no unit.")
    })
}

impl Vertex {
    pub fn new(at: [f64; 2], line: usize) -> Self {
        Self { at, line, ..Self::default() }
    }

    fn is_on_antimeridian(&self) -> bool {
        (self.at[0].abs() - 180.0).abs() < SAME
    }

    fn place(&self) -> [i64; 2] {
        let [x, y] = self.at;
        [if self.is_on_antimeridian() { 180.0 } else { x }, y].map(|at| (at / SAME).round() as i64)
    }

    /// Whether it lies on the straight line between two others, one on each side of the antimeridian.
    fn is_cut_between(&self, before: &Self, after: &Self) -> bool {
        let [first, second] = [before, after].map(|side| 180.0 - side.at[0].abs());
        let lat = before.at[1] + (after.at[1] - before.at[1]) * first / (first + second);
        self.is_on_antimeridian() && before.at[0] * after.at[0] < 0.0 && (lat - self.at[1]).abs() < 2.0 * SAME
    }
}

impl Drawing {
    /// Notes the outcome in a name that [`Track::name`](super::Track::name) gave to the line of a failed trip.
    pub fn note_name(&mut self, name: &str) {
        let outcome = [PART, TURNS_BACK].iter().find_map(|start| name.strip_prefix(start));
        let outcome = outcome.and_then(|rest| failed_as(rest.trim_matches([' ', '(', ')'])));
        self.stops_short = self.stops_short.or(outcome);
    }

    /// Coordinates that are not degrees are in `crs`, or else are the terrain's own.
    pub fn into_route(mut self, crs: Option<Arc<Crs>>, are_degrees: bool) -> Result<Read> {
        self.lines.retain(|line| !line.is_empty());
        let vertices = if self.lines.is_empty() {
            if self.marks.iter().all(|mark| mark.index.is_some()) {
                self.marks.sort_by_key(|mark| mark.index);
            }
            self.marks
        } else {
            let (mut vertices, joints) =
                join(self.lines, self.marks.iter().filter(|mark| mark.stop.is_some()).count())?;
            add_stops(&mut vertices, &self.marks)?;
            if are_degrees { without_cuts(&vertices, &joints) } else { vertices }
        };
        let position = |&Vertex { at: [x, y], .. }: &Vertex| {
            if are_degrees { Position::LonLat { lon: x, lat: y } } else { Position::Map { x, y } }
        };
        let stops =
            vertices.iter().enumerate().filter_map(|(index, vertex)| Some((index, vertex.stop.clone()?)));
        let itinerary = Itinerary {
            stops: stops.collect(),
            crs,
            stops_short: self.stops_short,
            ..Itinerary::new(vertices.iter().map(position))
        };
        Ok((itinerary, vertices.iter().map(|vertex| vertex.line).collect()))
    }
}

/// One line from several, and the indices at which they meet.
fn join(lines: Vec<Vec<Vertex>>, stops: usize) -> Result<(Vec<Vertex>, Vec<usize>)> {
    let (mut all, mut joints) = (Vec::<Vertex>::new(), Vec::new());
    for mut line in lines {
        // A line needs two points, so a route of one has it twice, unless that is for its stops.
        if matches!(&line[..], [first, last] if first.place() == last.place() && last.stop.is_none())
            && stops < 2
        {
            line.pop();
        }
        if let Some(end) = all.pop() {
            if end.place() != line[0].place() {
                return Err(Error::input("this line does not start where the one before it ends")
                    .fix("Keep one route in the file, or join its lines in order.")
                    .at_line(line[0].line));
            }
            line[0].stop = line[0].stop.take().or(end.stop);
            joints.push(all.len());
        }
        all.extend(line);
    }
    Ok((all, joints))
}

/// A stop goes by its place, so it survives changes to the line. Its index only chooses among several visits.
fn add_stops(vertices: &mut [Vertex], marks: &[Vertex]) -> Result<()> {
    let stops = || marks.iter().filter(|mark| mark.stop.is_some());
    let mut visits: HashMap<_, Vec<usize>> = stops().map(|stop| (stop.place(), Vec::new())).collect();
    for (index, vertex) in vertices.iter().enumerate() {
        visits.entry(vertex.place()).and_modify(|visits| visits.push(index));
    }
    for stop in stops() {
        let wrong =
            |why: &str, fix: &str| Error::input(format!("this stop {why}")).fix(fix).at_line(stop.line);
        let visit = match (&visits[&stop.place()][..], stop.index) {
            ([], _) => return Err(wrong("is not at a point of the line", "Move it onto one, or delete it.")),
            (&[only], _) => only,
            (_, None) => {
                let fix = "Give it the `index` of the line's point, from 0.";
                return Err(wrong("is at a place that the line passes more than once", fix));
            }
            (several, Some(index)) => {
                let next = several.partition_point(|&visit| visit < index).clamp(1, several.len() - 1);
                std::cmp::min_by_key(several[next - 1], several[next], |visit| visit.abs_diff(index))
            }
        };
        if std::mem::replace(&mut vertices[visit].stop, stop.stop.clone()).is_some() {
            return Err(wrong("is listed twice", "Delete one of the two."));
        }
    }
    Ok(())
}

/// Takes out the points that only cut the line at the antimeridian, since they would split a step.
fn without_cuts(vertices: &[Vertex], joints: &[usize]) -> Vec<Vertex> {
    let is_cut = |index: usize| {
        joints.binary_search(&index).is_ok()
            && matches!(vertices.get(index.saturating_sub(1)..index + 2), Some([before, joint, after])
                if joint.stop.is_none() && joint.is_cut_between(before, after))
    };
    (0..vertices.len()).filter(|&index| !is_cut(index)).map(|index| vertices[index].clone()).collect()
}
