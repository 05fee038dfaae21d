//! A drive's log: what its sensors read, each at its own times.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::columns::{LogOptions, Quantity, Source};
use super::series::Series;
use crate::io::decimal::is_missing;
use crate::{Error, Result};

/// What a robot recorded on one drive. `docs/fitting.md` lists what it needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Log {
    pub(super) name: String,
    pub(super) files: Vec<PathBuf>,
    /// Each has at least two readings. Times count from the log's start.
    pub(super) readings: BTreeMap<Quantity, Series>,
    /// Each change of surface, with its time. An empty name is none.
    pub(super) surfaces: Vec<(f64, String)>,
}

/// One column of a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// NaN where a row has no reading.
    Numbers(Vec<f64>),
    /// The names of surfaces.
    Texts(Vec<String>),
}

impl Log {
    /// A log from the columns of a table, each with its heading. They mean what they do in a CSV file.
    ///
    /// # Errors
    /// If a column that is needed is missing or has no unit, lengths differ, or a value is impossible.
    pub fn from_columns(name: &str, columns: &[(String, Column)], options: &LogOptions) -> Result<Self> {
        let headings: Vec<&str> = columns.iter().map(|(heading, _)| heading.as_str()).collect();
        let log = options.sources(&headings).and_then(|sources| {
            options.check_units(&headings, &sources)?;
            let columns: Vec<_> =
                sources.into_iter().map(|source| (source, &columns[source.index].1)).collect();
            Self::of_table(name, &columns, |error, row| error.about(&format!("row {row}, counting from 0")))
        });
        log.map_err(|error| error.about(name))
    }

    /// What results call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The files that it was read from.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// `place` puts an error at a row.
    pub(super) fn of_table(
        name: &str,
        columns: &[(Source, &Column)],
        place: impl Fn(Error, usize) -> Error,
    ) -> Result<Self> {
        let Some((clock, Column::Numbers(times))) =
            columns.iter().find(|(it, _)| it.quantity == Quantity::Time)
        else {
            return Err(Error::input("the log has no times")
                .fix(r#"Name their column with ‹columns.time_s = "NAME"›."#));
        };
        let times_s: Vec<f64> = times.iter().map(|time| (time - times[0]) * clock.factor).collect();
        if let Some(row) = times_s.iter().position(|time_s| time_s.is_nan() || time_s.abs() > 1e9) {
            let error = Error::input("the time is missing, or is decades from the first");
            return Err(place(error.fix("Fill it in, or check its unit."), row));
        }
        if let Some(row) = times_s.windows(2).position(|pair| pair[1] < pair[0]) {
            let error = Error::input("the time goes back");
            return Err(place(
                error.fix("Sort the rows by time, or give each drive a file of its own."),
                row + 1,
            ));
        }
        let (mut readings, mut names, mut moves) = (BTreeMap::new(), &[][..], vec![false; times_s.len()]);
        for &(source, column) in columns.iter().filter(|(source, _)| source.quantity != Quantity::Time) {
            match (column, source.quantity == Quantity::Surface) {
                (Column::Texts(texts), true) if texts.len() == times_s.len() => names = texts,
                (Column::Numbers(values), false) if values.len() == times_s.len() => {
                    let mut points = Vec::new();
                    for (row, value) in values.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
                        check_reading(source, *value).map_err(|error| place(error, row))?;
                        moves[row] |=
                            matches!(source.quantity, Quantity::X | Quantity::Lon | Quantity::Speed);
                        points.push((times_s[row], [value * source.factor]));
                    }
                    readings.insert(source.quantity, Series(points));
                }
                (_, is_surface) => {
                    let kind = if is_surface { "a name" } else { "a number" };
                    return Err(Error::input(format!("{} does not have {kind} for each time", source.name))
                        .fix("Give columns of one length, with NaN where there is no reading."));
                }
            }
        }
        let names = names.iter().map(|name| if is_missing(name) { "" } else { name.trim() });
        let rows =
            names.zip(times_s.iter().zip(moves)).filter(|(name, (_, moves))| *moves || !name.is_empty());
        let mut surfaces: Vec<_> = rows.map(|(name, (&time_s, _))| (time_s, name.to_owned())).collect();
        surfaces.dedup_by(|later, earlier| later.1 == earlier.1);
        Self::new(name, readings, surfaces)
    }

    /// Checks that the readings give the power and the motion.
    pub(super) fn new(
        name: &str,
        mut readings: BTreeMap<Quantity, Series>,
        surfaces: Vec<(f64, String)>,
    ) -> Result<Self> {
        drop_false_fixes(&mut readings);
        readings.retain(|_, series| series.usual_interval_s() > 0.0);
        drop_stuck(&mut readings);
        if let (None, Some(amperes), Some(volts)) = (
            readings.get(&Quantity::Power),
            readings.get(&Quantity::Current),
            readings.get(&Quantity::Voltage),
        ) {
            let watts = amperes
                .paired(volts)
                .0
                .into_iter()
                .map(|(time_s, [amperes, volts])| (time_s, [amperes * volts]));
            readings.insert(Quantity::Power, Series(watts.collect()));
        }
        let has = |quantities: &[Quantity]| quantities.iter().all(|quantity| readings.contains_key(quantity));
        if !has(&[Quantity::Power]) {
            return Err(Error::input(
                "the log has no power_w, and not both voltage_v and current_a, at two times",
            )
            .fix(r#"If they have other names, give those as in ‹columns.power_w = "NAME"›."#));
        }
        if !(has(&[Quantity::X, Quantity::Y])
            || has(&[Quantity::Lon, Quantity::Lat])
            || has(&[Quantity::Speed]))
        {
            return Err(Error::input(
                "the log has no x and y, no lon and lat, and no speed_mps, at two times",
            )
            .fix(r#"If they have other names, give those as in ‹columns.speed_mps = "NAME"›."#));
        }
        Ok(Self { name: name.to_owned(), files: Vec::new(), readings, surfaces })
    }

    /// Names the log in an error.
    pub(super) fn blame(&self, error: Error) -> Error {
        match self.files.first() {
            Some(file) => error.in_file(file),
            None => error.about(&self.name),
        }
    }
}

pub(super) fn check_reading(source: Source, value: f64) -> Result<()> {
    let most = match source.quantity {
        Quantity::Lon => 360.0,
        Quantity::Lat => 90.0,
        Quantity::Pitch => std::f64::consts::FRAC_PI_2,
        _ => 1e9,
    };
    if (value * source.factor).abs() <= most {
        return Ok(());
    }
    Err(Error::input(format!("{} is {value}, which no sensor can have read", source.name))
        .fix("Check the column and its unit, or empty the cell."))
}

/// Leaves out a position or a height that never changes, where another reading can take its place.
fn drop_stuck(readings: &mut BTreeMap<Quantity, Series>) {
    use Quantity::{Lat, Lon, Pitch, Speed, X, Y, Z};
    for (own, others) in [(&[X, Y][..], &[Lon, Speed][..]), (&[Lon, Lat], &[X, Speed]), (&[Z], &[Pitch])] {
        let is_stuck = own.iter().all(|quantity| readings.get(quantity).is_some_and(Series::is_constant));
        if is_stuck && others.iter().any(|other| readings.contains_key(other)) {
            readings.retain(|quantity, _| !own.contains(quantity));
        }
    }
}

/// A receiver with no fix often gives 0° and 0°, and a height to match.
fn drop_false_fixes(readings: &mut BTreeMap<Quantity, Series>) {
    let (Some(lon), Some(lat)) = (readings.get(&Quantity::Lon), readings.get(&Quantity::Lat)) else { return };
    let zeros = lon.0.iter().zip(&lat.0).filter(|(lon, lat)| lon.1[0] == 0.0 && lat.1[0] == 0.0);
    let times_s: Vec<f64> = zeros.map(|(lon, _)| lon.0).collect();
    for (_, series) in
        readings.iter_mut().filter(|(it, _)| matches!(it, Quantity::Lon | Quantity::Lat | Quantity::Z))
    {
        series.0.retain(|(time_s, _)| times_s.binary_search_by(|own| own.total_cmp(time_s)).is_err());
    }
}
