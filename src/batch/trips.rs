//! The trips of one terrain, each made when it is asked for.

use std::ops::Range;
use std::sync::Arc;

use super::random::Sampler;
use super::{End, Input, TripSource};
use crate::terrain::noise::random;
use crate::{Cell, Error, ErrorKind, Position, Result, Terrain};

pub(super) const ROLES: [&str; 2] = ["the start", "the goal"];
/// The most trips on one terrain.
const MOST_TRIPS: u64 = 100_000_000;
/// The most places to go between.
const MOST_PLACES: usize = 2000;
/// How many trips a pass over all of them holds at once.
const PAGE: u64 = 256;
/// The ends of a maze's own trip.
const USUAL_ENDS: [&str; 2] = ["A", "B"];

/// The trips that an experiment asks for.
#[derive(Clone, Debug, Default)]
pub(crate) struct TripPlan {
    pub choice: Option<Choice>,
    /// The start and the goal, where all trips share one.
    pub fixed: [Option<Position>; 2],
    pub span_m: Option<[f64; 2]>,
}

#[derive(Clone, Debug)]
pub(crate) enum Choice {
    Random(u64),
    /// With no names, all.
    Places(Vec<String>),
    Listed(Arc<dyn TripSource>, Option<Input>),
}

/// A trip on one terrain.
pub(super) struct Placed {
    /// As [`Trial::from`](super::Trial::from) and [`Trial::to`](super::Trial::to).
    pub shown: [Option<[i64; 2]>; 2],
    /// The trip's ends, both on ground, or why it is invalid.
    pub ends: Result<[Cell; 2], String>,
}

/// The trips of one terrain.
pub(super) struct TripList {
    terrain: Terrain,
    count: u64,
    kind: Kind,
}

enum Kind {
    Random(Box<Sampler>),
    Cells(Vec<[Cell; 2]>),
    Listed(Arc<dyn TripSource>),
}

impl From<Position> for End {
    fn from(position: Position) -> Self {
        match position {
            Position::Cell(cell) => Self::Cell(shown(cell)),
            Position::Map { x, y } => Self::Map([x, y]),
            other => Self::Other(Box::new(other)),
        }
    }
}

impl TripPlan {
    /// The plan's list of trips, if that has published lengths.
    pub fn scenarios(&self) -> Option<&dyn TripSource> {
        match &self.choice {
            Some(Choice::Listed(source, _)) if source.published(0).is_some() => Some(&**source),
            _ => None,
        }
    }

    /// Whether the first trip has an end that is a name, and no position on a grid.
    pub fn names_an_end(&self) -> bool {
        let is_name = |end: &End| matches!(end, End::Text(text) if !text.0.contains([',', ':']));
        match &self.choice {
            Some(Choice::Listed(source, _)) => {
                source.ends(0..source.count().min(1)).is_ok_and(|first| first.iter().flatten().any(is_name))
            }
            _ => self.fixed.iter().any(|end| matches!(end, Some(Position::Place(_)))),
        }
    }

    /// Checks what needs no terrain.
    pub fn check(&self) -> Result<()> {
        let (has_both_ends, has_an_end) =
            (self.fixed.iter().all(Option::is_some), self.fixed.iter().any(Option::is_some));
        let (cause, fix) = match (&self.choice, self.span_m) {
            (_, Some([low, high])) if !(0.0 <= low && low <= high && low.is_finite()) => {
                (format!("no span is from {low} to {high} m"), "Give metres from 0, the lesser first.")
            }
            (Some(Choice::Random(0)), _) => ("there are 0 random trips".to_owned(), "Ask for at least one."),
            (Some(Choice::Random(count)), _) if *count > MOST_TRIPS => {
                let cause = format!("{count} trips is past the limit of {MOST_TRIPS} on a terrain");
                return Err(Error::new(ErrorKind::TooLarge, cause).fix("Ask for fewer."));
            }
            (Some(Choice::Random(_)), _) if has_both_ends => {
                ("random trips cannot share both their start and their goal".to_owned(), "Leave one out.")
            }
            (Some(Choice::Listed(..)), span_m) if has_an_end || span_m.is_some() => (
                "listed trips have ends of their own".to_owned(),
                "Leave out the start, the goal and the span.",
            ),
            (Some(Choice::Listed(ends, _)), _) if ends.count() == 0 => {
                ("the list of trips is empty".to_owned(), "Give at least one.")
            }
            _ => return Ok(()),
        };
        Err(Error::input(cause).fix(fix))
    }
}

impl TripList {
    /// `plan` has been checked, and `index` is the terrain's place in the experiment.
    pub fn new(plan: &TripPlan, terrain: &Terrain, seed: u64, index: usize) -> Result<Self> {
        let locate = |end: usize| match (&plan.fixed[end], &plan.choice) {
            (Some(at), _) => terrain.locate_as(ROLES[end], at).map(Some),
            (None, Some(_)) => Ok(None),
            (None, None) => {
                let usual = terrain.places().find(|&(name, _)| name == USUAL_ENDS[end]);
                usual.map(|(_, cell)| Some(cell)).ok_or_else(no_trips)
            }
        };
        let (fixed, span_m) = ([locate(0)?, locate(1)?], plan.span_m.unwrap_or([0.0, f64::INFINITY]));
        let places = |names| {
            between_places(terrain, names, fixed, span_m)
                .map(|trips| (trips.len() as u64, Kind::Cells(trips)))
        };
        let (count, kind) = match &plan.choice {
            Some(Choice::Random(count)) => {
                (*count, Kind::Random(Box::new(Sampler::new(terrain, fixed, span_m, [seed, index as u64])?)))
            }
            Some(Choice::Listed(ends, _)) => (ends.count(), Kind::Listed(Arc::clone(ends))),
            Some(Choice::Places(names)) => places(names.as_slice())?,
            None => places(&[])?,
        };
        Ok(Self { terrain: terrain.clone(), count, kind })
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// The ends of the valid trips, or of a sample from all over a long list; and how many each stands for.
    pub fn sample(&self) -> Result<(Vec<[Cell; 2]>, f64)> {
        const PARTS: u64 = 4096;
        const FROM_EACH: u64 = 16;
        let (mut valid, mut looked_at) = (Vec::new(), 0);
        for part in 0..PARTS {
            let [first, end] = [part, part + 1].map(|part| part * self.count / PARTS);
            // The sample's place in each part varies, since the list may repeat itself.
            let first = first + random(0, part) % ((end - first).saturating_sub(FROM_EACH) + 1);
            let trips = if first < end { self.get(first..end.min(first + FROM_EACH))? } else { Vec::new() };
            looked_at += trips.len();
            valid.extend(trips.into_iter().filter_map(|placed| placed.ends.ok()));
        }
        Ok((valid, self.count as f64 / looked_at as f64))
    }

    /// Fails only if a random trip cannot be drawn, or a listed one cannot be fetched.
    pub fn get(&self, trips: Range<u64>) -> Result<Vec<Placed>> {
        let on_ground =
            |ends: [Cell; 2]| Placed { shown: ends.map(|cell| Some(shown(cell))), ends: Ok(ends) };
        let listed = |ends: &[End; 2]| {
            let [(from, start), (to, goal)] = [0, 1].map(|end| place(&self.terrain, ROLES[end], &ends[end]));
            Placed { shown: [from, to], ends: start.and_then(|start| Ok([start, goal?])) }
        };
        match &self.kind {
            Kind::Random(sampler) => trips.map(|trip| sampler.draw(trip).map(on_ground)).collect(),
            Kind::Cells(all) => Ok(trips.map(|trip| on_ground(all[trip as usize])).collect()),
            Kind::Listed(source) => Ok(source.ends(trips)?.iter().map(listed).collect()),
        }
    }

    pub fn span_m(&self, [from, to]: [Cell; 2]) -> f64 {
        self.terrain.grid.run_m(from, to)
    }
}

/// The numbers of so many trips, a few at a time.
pub(super) fn pages(count: u64) -> impl Iterator<Item = Range<u64>> {
    (0..count).step_by(PAGE as usize).map(move |first| first..count.min(first + PAGE))
}

pub(super) fn no_trips() -> Error {
    Error::input("the experiment has no trips")
        .fix("Give ‹trips.pairs›, ‹trips.scen›, ‹trips.random› or ‹trips.places›.")
}

fn shown(cell: Cell) -> [i64; 2] {
    [cell.col.into(), cell.row.into()]
}

/// An end as a row shows it, and its cell or what is wrong with it. It does not look for the nearest
/// ground, as a single plan does, since that takes a pass over the map.
fn place(terrain: &Terrain, role: &str, end: &End) -> (Option<[i64; 2]>, Result<Cell, String>) {
    let grid = &terrain.grid;
    let grid_point = match end {
        End::Cell(at) => grid.centre_anywhere(*at),
        End::Map(xy) => grid.grid_point(*xy),
        End::Other(position) => match terrain.grid_point_anywhere(role, position) {
            Ok(grid_point) => grid_point,
            Err(error) => return (None, Err(sentence(&error.to_string()))),
        },
        End::Text(text) => {
            return match text.0.parse::<Position>() {
                Ok(position) => place(terrain, role, &position.into()),
                Err(error) => (None, Err(sentence(&error.at_line(text.1).to_string()))),
            };
        }
        End::Unreadable(why) => return (None, Err(sentence(why))),
    };
    let cell = grid.cell_holding(grid_point);
    if !grid.covers(grid_point) {
        let at @ [col, row] = match end {
            End::Cell(at) => *at,
            _ => grid.cut.in_source(grid_point).map(|at| at.floor() as i64),
        };
        let given = if let End::Other(position) = end { format!(" ({position})") } else { String::new() };
        let why =
            format!("{role} at {col},{row}{given} is off the map, which runs from {}.", grid.cut.extent());
        (Some(at), Err(sentence(&why)))
    } else if terrain.height_m(cell).is_none() {
        (Some(shown(cell)), Err(sentence(&format!("{role} at {cell} is not on ground."))))
    } else {
        (Some(shown(cell)), Ok(cell))
    }
}

pub(super) fn sentence(text: &str) -> String {
    let mut text = text.to_owned();
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}

/// From each place to each other, but for an end that is fixed.
fn between_places(
    terrain: &Terrain,
    names: &[String],
    fixed: [Option<Cell>; 2],
    [low_m, high_m]: [f64; 2],
) -> Result<Vec<[Cell; 2]>> {
    let located = names.iter().map(|name| terrain.locate_as("one end", &Position::Place(name.clone())));
    let places: Vec<Cell> = if names.is_empty() {
        terrain.places().map(|(_, cell)| cell).collect()
    } else {
        located.collect::<Result<_>>()?
    };
    if places.len() > MOST_PLACES && fixed == [None; 2] {
        let cause = format!("{} places is past the limit of {MOST_PLACES} to go between", places.len());
        return Err(Error::new(ErrorKind::TooLarge, cause).fix("Name some of them."));
    }
    let [starts, goals] = fixed.map(|end| end.map_or_else(|| places.clone(), |cell| vec![cell]));
    let pairs = starts.iter().flat_map(|&from| goals.iter().map(move |&to| [from, to]));
    let mut trips: Vec<_> = pairs.filter(|[from, to]| from != to || !fixed.contains(&None)).collect();
    if trips.is_empty() {
        return Err(Error::input("there are not two different places to go between")
            .fix("Name some under [places] in the terrain's file, or take random trips."));
    }
    trips.retain(|&[from, to]| (low_m..=high_m).contains(&terrain.grid.run_m(from, to)));
    if trips.is_empty() {
        return Err(Error::input(format!("no two places are from {low_m} to {high_m} m apart"))
            .fix("Widen the span."));
    }
    Ok(trips)
}
