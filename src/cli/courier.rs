//! `hillwise courier`: deliveries on a city map.

use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::status::{Result, Status};
use super::values::one_of;
use super::{console, outputs, values};
use crate::courier::{City, Day, Routes, Routing};
use crate::{Algorithm, Cell, Outcome, Picture, Position};

const ROUTES: &str = "Routes only";
const EXAMPLES: &str = "\
Examples:
  hillwise courier terrain/city.txt --out log.txt
  hillwise courier terrain/city.txt --robots 3 --json
  hillwise courier terrain/city.txt --routes --cell-weight O=5 --out routes.png
  hillwise courier terrain/city.txt --nearest --from 0,0 --algorithm dijkstra

Exit status: 0 done, 1 a route was not found, 2 bad input or any other error.";

#[derive(Args)]
#[command(after_help = EXAMPLES, group(ArgGroup::new("routing").multiple(true)))]
pub struct Courier {
    /// A city map, with its orders
    map: PathBuf,

    /// Hire this many robots, from 1 to 100 [default: as many as pay]
    #[arg(long, value_name = "N", conflicts_with = "routing", allow_negative_numbers = true)]
    robots: Option<u32>,

    /// Add an order: its minute, and the cells where it waits and where it goes, all from 0; may be repeated
    #[arg(long, value_name = "MINUTE,COL,ROW,COL,ROW", value_parser = order, allow_hyphen_values = true)]
    order: Vec<(u32, [Cell; 2])>,

    /// Only plan each order's route, with the cell weights
    #[arg(long, group = "routing", help_heading = ROUTES)]
    routes: bool,

    /// Only plan the closest order's route: the cheapest, or with --from the cheapest to get to
    #[arg(long, group = "routing", help_heading = ROUTES)]
    nearest: bool,

    /// Where the robot stands, from 0, from the top left
    #[arg(long, value_name = "COL,ROW", value_parser = cell, requires = "nearest", help_heading = ROUTES)]
    from: Option<Cell>,

    /// How to search [default: auto]
    #[arg(long, value_parser = one_of(Algorithm::ALL, Algorithm::name), requires = "routing")]
    #[arg(ignore_case = true, help_heading = ROUTES)]
    algorithm: Option<Algorithm>,

    /// Weigh a symbol of the map, such as O=3 or O=wall; may be repeated
    #[arg(long, value_name = "SYMBOL=WEIGHT", value_parser = values::cell_weight)]
    #[arg(allow_hyphen_values = true, help_heading = ROUTES)]
    cell_weight: Vec<(String, f64)>,

    /// Also write the action log as .txt or .log, or a .json file; for routes .png, .svg, .json or .csv; may be
    /// repeated
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Vec<PathBuf>,

    /// Print the result as JSON, in place of the summary
    #[arg(long, help_heading = "Output")]
    json: bool,
}

fn cell(text: &str) -> std::result::Result<Cell, &'static str> {
    match text.parse() {
        Ok(Position::Cell(cell)) => Ok(cell),
        _ => Err("it needs a column and a row. Write them as in 12,5."),
    }
}

fn order(text: &str) -> std::result::Result<(u32, [Cell; 2]), &'static str> {
    match text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<u32>>>().as_deref() {
        Some(&[minute, col, row, to_col, to_row]) => {
            Ok((minute, [Cell::new(col, row), Cell::new(to_col, to_row)]))
        }
        _ => Err("it needs five whole numbers from 0. Write a minute and two cells, as in 3,0,0,12,5."),
    }
}

impl Courier {
    pub fn run(&self) -> Result<Status> {
        let is_routing = self.routes || self.nearest;
        let extensions: Vec<_> = if is_routing {
            Routes::extensions().chain(Picture::EXTENSIONS).collect()
        } else {
            Day::extensions().collect()
        };
        self.out.iter().try_for_each(|path| outputs::check_writable(path, &extensions))?;
        outputs::spare(&self.out, [&self.map])?;
        let city = City::open_weighted(&self.map, &self.cell_weight)?;
        let city = if self.order.is_empty() { city } else { city.with_orders(&self.order)?.0 };
        if is_routing {
            return self.plan_routes(&city);
        }
        if !self.cell_weight.is_empty() {
            console::warn(
                "Cell weights change only --routes and --nearest: in the contest a step is a second.",
            );
        }
        let mut day = city.dispatch(self.robots)?;
        day.warnings.iter().for_each(console::warn);
        day.warnings = console::take_warnings();
        console::print(&if self.json { day.to_json() } else { day.to_string() })?;
        for path in &self.out {
            day.save(path)?;
            console::note(format_args!("wrote {}", path.display()));
        }
        Ok(Status::Done)
    }

    fn plan_routes(&self, city: &City) -> Result<Status> {
        city.warnings().iter().for_each(console::warn);
        let routing = Routing::new().algorithm(self.algorithm.unwrap_or_default());
        let routing = if self.nearest { routing.nearest() } else { routing };
        let routes = city.routes(&self.from.into_iter().fold(routing, Routing::nearest_to));
        let raise = "Raise the negative weights with ‹cell_weights›.";
        let routes =
            routes.map_err(|error| if error.is_negative_cycle() { error.fix(raise) } else { error })?;
        console::print(&if self.json { routes.to_json() } else { routes.to_string() })?;
        for path in &self.out {
            if Picture::is_format_of(path) {
                let name = self.map.file_stem().unwrap_or_default().to_string_lossy();
                let what = if self.nearest { "the nearest order" } else { "the orders' routes" };
                Picture::of_orders(&routes).title(format!("{name}: {what}")).save(path)?;
            } else {
                routes.save(path)?;
            }
            console::note(format_args!("wrote {}", path.display()));
        }
        let is_missing = routes.routes.iter().any(|route| route.outcome != Outcome::Reached)
            || (self.nearest && routes.routes.is_empty());
        Ok(if is_missing { Status::NotReached } else { Status::Done })
    }
}
