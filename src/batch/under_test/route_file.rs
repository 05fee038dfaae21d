//! A planner whose routes were made beforehand: a table with a row for each point, or a line of JSON for each route.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::reply::Reply;
use super::{Answer, Nonsense, Planner, Task};

use crate::batch::{Input, Manifest};
use crate::import::route::csv::{POSITIONS, position};
use crate::io::table::{Table, from_text};
use crate::io::text;
use crate::{Error, Itinerary, Result};

/// A [`Planner`] that looks up each trip in a file, as `docs/own-planner.md` lays down.
#[derive(Debug)]
pub struct RouteFile {
    path: PathBuf,
    input: Input,
    routes: BTreeMap<Key, Stored>,
}

/// A trip, a terrain and a robot. With no name, it is for all.
type Key = (u64, Option<String>, Option<String>);

#[derive(Debug)]
struct Stored {
    line: usize,
    plan_ms: Option<f64>,
    route: std::result::Result<Option<Itinerary>, Fault>,
}

#[derive(Debug)]
enum Fault {
    Reported(String),
    Unreadable(String),
}

impl RouteFile {
    /// Reads a table or JSON lines; the content decides which.
    ///
    /// # Errors
    /// If the file cannot be read, has no route, or has a line that does not say which trip it is for. A route that
    /// cannot be read only loses its trial.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, text) = (path.as_ref(), text::read(path.as_ref())?);
        let read = if text.trim_start().starts_with('{') { from_lines } else { from_table };
        let routes = read(&text).map_err(|error| error.in_file(path))?;
        if routes.is_empty() {
            return Err(Error::input("the file has no routes")
                .fix("Add a row for each point.")
                .in_file(path));
        }
        let input = Input::of_planner(&crate::base::names::shown_path(path), &text);
        Ok(Self { path: path.to_owned(), input, routes })
    }
}

fn from_lines(text: &str) -> Result<BTreeMap<Key, Stored>> {
    const FIX: &str = r#"Write each route on one line, as in {"trip": 0, "path": [{"col": 3, "row": 4}]}."#;
    let mut routes = BTreeMap::new();
    for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()) {
        let wrong = |cause: String| Error::input(cause).fix(FIX).at_line(line);
        let mut reply = Reply::parse(text).map_err(|Nonsense(why)| wrong(why))?;
        let trip = reply.trip.ok_or_else(|| wrong("the route has no `trip`".to_owned()))?;
        let (key, plan_ms) = ((trip, reply.terrain.take(), reply.robot.take()), reply.plan_ms);
        let route = reply.route(text).map_err(|error| match error.downcast::<Nonsense>() {
            Ok(nonsense) => Fault::Unreadable(format!("on line {line}, {nonsense}")),
            Err(error) => Fault::Reported(error.to_string()),
        });
        if let Some(earlier) = routes.insert(key, Stored { line, plan_ms, route }) {
            return Err(twice(trip, earlier.line).at_line(line));
        }
    }
    Ok(routes)
}

fn from_table(text: &str) -> Result<BTreeMap<Key, Stored>> {
    let table = Table::new(&text, &POSITIONS)?;
    let trip = table.column("trip")?.ok_or_else(|| {
        Error::input("the table has no column `trip`")
            .fix("Add it, with the number of each point's trip, from 0.")
            .at_line(table.header().0)
    })?;
    let (terrain, robot, time) = (table.column("terrain")?, table.column("robot")?, table.column("plan_ms")?);
    let (mut routes, mut last) = (BTreeMap::<Key, Stored>::new(), None);
    for row in table.rows() {
        let row = row?;
        let [terrain, robot] = [terrain, robot].map(|column| {
            column.map(|it| from_text(row.text(it)).to_owned()).filter(|name| !name.is_empty())
        });
        let key = (row.whole(trip)?.into(), terrain, robot);
        if let Some(earlier) = routes.get(&key).filter(|_| last.as_ref() != Some(&key)) {
            return Err(twice(key.0, earlier.line).at_line(row.line));
        }
        let is_first = last.replace(key.clone()).as_ref() != Some(&key);
        let stored = routes.entry(key).or_insert(Stored { line: row.line, plan_ms: None, route: Ok(None) });
        stored.plan_ms = stored.plan_ms.or(row.optional_number(time)?.filter(|&ms| ms >= 0.0));
        // One row with no point says that there is no route.
        if is_first && table.keys().iter().all(|&column| row.text(column).is_empty()) {
            continue;
        }
        match (position(&table, &row), &mut stored.route) {
            (Ok(point), Ok(route)) => route.get_or_insert_default().points.push(point),
            (Err(error), Ok(_)) => {
                stored.route = Err(Fault::Unreadable(format!("on line {}, {}", row.line, error.cause())))
            }
            (_, Err(_)) => {}
        }
    }
    Ok(routes)
}

fn twice(trip: u64, line: usize) -> Error {
    Error::input(format!("trip {trip} already has a route, on line {line}"))
        .fix("Keep each route's points together, and name the `terrain` or the `robot` where they differ.")
}

impl Planner for RouteFile {
    fn plan(&self, task: &Task) -> Answer {
        let names = |name: &String| [Some(name.clone()), None];
        let keys = names(&task.terrain_name)
            .into_iter()
            .flat_map(|terrain| names(&task.robot_name).map(|robot| (task.trip, terrain.clone(), robot)));
        let stored = keys.into_iter().find_map(|key| self.routes.get(&key));
        task.report_time_ms(stored.and_then(|stored| stored.plan_ms).unwrap_or(f64::NAN));
        match stored.map_or(&Ok(None), |stored| &stored.route) {
            Ok(route) => Ok(route.clone()),
            Err(Fault::Reported(error)) => Err(error.clone().into()),
            Err(Fault::Unreadable(why)) => Err(Nonsense(why.clone()).into()),
        }
    }

    fn inputs(&self) -> Vec<Input> {
        vec![self.input.clone()]
    }

    /// Refuses a route that no trial would ask for.
    fn check(&self, study: &Manifest) -> Result<()> {
        let terrains = || study.terrains.iter().map(|terrain| terrain.name.as_str());
        let robots = || study.parties.iter().map(|party| party.robot.as_str());
        for ((trip, terrain, robot), stored) in &self.routes {
            let own =
                study.terrains.iter().filter(|own| terrain.as_ref().is_none_or(|name| *name == own.name));
            let error = match (terrain, robot, own.map(|terrain| terrain.trips).max()) {
                (Some(name), _, None) => {
                    Error::input(format!("the study has no terrain `{name}`")).suggest(name, terrains())
                }
                (_, Some(name), _) if !robots().any(|own| own == name) => {
                    Error::input(format!("the study has no robot `{name}`")).suggest(name, robots())
                }
                (.., Some(trips)) if *trip >= trips => {
                    Error::input(format!("there is a route for trip {trip}, but the study has {trips} trips"))
                        .fix("Number the trips from 0, as the column `trip` of a batch's rows does.")
                }
                _ => continue,
            };
            return Err(error.at_line(stored.line).in_file(&self.path));
        }
        Ok(())
    }
}
