//! The columns of a study's rows, declared once for CSV, JSON Lines, the databases and Python.

use super::{Driven, Drives, Manifest, Totals, Trial};
use crate::base::names::Named;
use crate::{Cause, Cell, Outcome};

/// One value of a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Field<'a> {
    Empty,
    Flag(bool),
    Whole(i128),
    Number(f64),
    Text(&'a str),
}

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Flag,
    Whole,
    Number,
    Text,
}

/// A column that holds a part of a [`Trial`] as it is.
pub(crate) struct TrialColumn {
    /// The column's name in the databases.
    pub name: &'static str,
    pub kind: Kind,
    pub get: fn(&Trial) -> Field<'_>,
    /// `None` if the field cannot be that part.
    pub set: fn(&mut Trial, Field) -> Option<()>,
    /// Whether a study's files have it.
    is_shown: fn(&Manifest) -> bool,
}

enum Entry {
    Own(TrialColumn),
    /// Columns of files alone, which the databases keep in other tables.
    Derived(fn(&Manifest) -> Vec<Column>),
}

/// A column of one study's files.
pub(crate) struct Column {
    pub name: String,
    pub kind: Kind,
    get: Box<Getter>,
}

type Getter = dyn for<'a> Fn(&'a Manifest, &'a Trial) -> Field<'a> + Send;

/// A column for a field of a trial, or with `in` for a field of an optional part, which is made by `$blank` if need be.
macro_rules! own {
    ($name:literal, $kind:ident, $field:ident, $is_shown:expr) => {
        own!(@ $name, $kind, $is_shown, |trial| trial.$field.field(), |trial, field| trial.$field.set(field))
    };
    ($name:literal, $kind:ident, $part:ident in $blank:expr => $field:tt, $is_shown:expr) => {
        own!(@ $name, $kind, $is_shown,
            |trial| trial.$part.as_ref().map_or(Field::Empty, |part| own!(@at part $field).field()),
            |trial, field| match field {
                Field::Empty => Some(()),
                _ => own!(@at (trial.$part.get_or_insert_with(|| $blank)) $field).set(field),
            })
    };
    (@at $part:tt [$index:literal]) => { $part[$index] };
    (@at $part:tt $field:ident) => { $part.$field };
    (@ $name:literal, $kind:ident, $is_shown:expr, $get:expr, $set:expr) => {
        Entry::Own(TrialColumn { name: $name, kind: Kind::$kind, get: $get, set: $set, is_shown: $is_shown })
    };
}

const ALWAYS: fn(&Manifest) -> bool = |_| true;
const NEVER: fn(&Manifest) -> bool = |_| false;
const ON_GROUND: fn(&Manifest) -> bool = |study| !study.has_edge_lists();
const VARIED: fn(&Manifest) -> bool = |study| study.drives > 0;
const NOT_DRIVEN: Driven =
    Driven { replans: 0, turned_back: false, informed_outcome: Outcome::Invalid, excess: None };

/// Every column, in the order of files. A new one of a trial's own also needs a migration in `store/schema.rs`.
#[rustfmt::skip]
static COLUMNS: &[Entry] = &[
    own!("trial", Whole, number, ALWAYS),
    own!("terrain", Whole, terrain, NEVER),
    Entry::Derived(|_| vec![column("terrain", Kind::Text, |study, trial| study.terrains[trial.terrain].name.field())]),
    own!("trip", Whole, trip, ALWAYS),
    own!("party", Whole, party, NEVER),
    own!("from_node", Text, nodes in Default::default() => [0], NEVER),
    own!("to_node", Text, nodes in Default::default() => [1], NEVER),
    Entry::Derived(nodes),
    own!("from_col", Whole, from in [0; 2] => [0], ON_GROUND),
    own!("from_row", Whole, from in [0; 2] => [1], ON_GROUND),
    own!("to_col", Whole, to in [0; 2] => [0], ON_GROUND),
    own!("to_row", Whole, to in [0; 2] => [1], ON_GROUND),
    own!("span_m", Number, span_m, ALWAYS),
    Entry::Derived(party),
    own!("algorithm_used", Text, algorithm_used, ALWAYS),
    own!("outcome", Text, outcome, ALWAYS),
    own!("proved", Flag, proved, ALWAYS),
    own!("cause", Text, cause, ALWAYS),
    own!("stopped_col", Whole, stopped_at in Cell::new(0, 0) => col, ALWAYS),
    own!("stopped_row", Whole, stopped_at in Cell::new(0, 0) => row, ALWAYS),
    own!("distance_m", Number, totals in Totals::default() => distance_m, ALWAYS),
    own!("time_s", Number, totals in Totals::default() => time_s, ALWAYS),
    own!("energy_wh", Number, totals in Totals::default() => energy_wh, ALWAYS),
    own!("energy_upper_wh", Number, totals in Totals::default() => energy_upper_wh, Manifest::has_relative_margin),
    own!("ascent_m", Number, totals in Totals::default() => ascent_m, ALWAYS),
    own!("min_stamina_wh", Number, totals in Totals::default() => min_stamina_wh, ALWAYS),
    own!("stops", Whole, totals in Totals::default() => stops, ALWAYS),
    own!("cost", Number, weighted_cost, ALWAYS),
    own!("penalty", Number, totals in Totals::default() => penalty, Manifest::has_penalty),
    own!("optimality_gap", Number, optimality_gap, ALWAYS),
    own!("needs_capacity_wh", Number, needs_capacity_wh, ALWAYS),
    own!("published_length", Number, published_length, Manifest::has_scenarios),
    own!("matches_published", Flag, matches_published, Manifest::has_scenarios),
    own!("replans", Whole, driven in NOT_DRIVEN => replans, Manifest::is_driven),
    own!("turned_back", Flag, driven in NOT_DRIVEN => turned_back, Manifest::is_driven),
    own!("informed_outcome", Text, driven in NOT_DRIVEN => informed_outcome, Manifest::is_driven),
    own!("excess", Number, driven in NOT_DRIVEN => excess, Manifest::is_driven),
    // The count follows from the drives that survived and those that each cause stopped.
    own!(@ "drives", Whole, VARIED, |trial| count(trial, Drives::count), |_, _| Some(())),
    own!("survived", Whole, drives in Drives::default() => survived, VARIED),
    Entry::Derived(stopped_by),
    own!("reason", Text, reason, ALWAYS),
    own!("expanded", Whole, expanded, ALWAYS),
    own!("plan_ms", Number, plan_ms, ALWAYS),
];

/// The columns of the databases' table of trials.
pub(crate) fn stored() -> impl Iterator<Item = &'static TrialColumn> {
    COLUMNS.iter().filter_map(|entry| if let Entry::Own(own) = entry { Some(own) } else { None })
}

/// The columns of a study's files.
pub(crate) fn shown(study: &Manifest) -> Vec<Column> {
    let columns = |entry: &'static Entry| match entry {
        Entry::Own(own) if (own.is_shown)(study) => {
            vec![column(own.name, own.kind, |_, trial| (own.get)(trial))]
        }
        Entry::Own(_) => Vec::new(),
        Entry::Derived(columns) => columns(study),
    };
    COLUMNS.iter().flat_map(columns).collect()
}

impl Column {
    /// A trial's field. A number that is not finite is left empty.
    pub fn get<'a>(&self, study: &'a Manifest, trial: &'a Trial) -> Field<'a> {
        match (self.get)(study, trial) {
            Field::Number(number) if !number.is_finite() => Field::Empty,
            field => field,
        }
    }
}

fn column(
    name: &str,
    kind: Kind,
    get: impl for<'a> Fn(&'a Manifest, &'a Trial) -> Field<'a> + Send + 'static,
) -> Column {
    Column { name: name.to_owned(), kind, get: Box::new(get) }
}

fn nodes(study: &Manifest) -> Vec<Column> {
    let end = |(end, name): (usize, &str)| {
        column(name, Kind::Text, move |_, trial| {
            trial.nodes.as_ref().map_or(Field::Empty, |nodes| nodes[end].field())
        })
    };
    ["from", "to"].into_iter().enumerate().filter(|_| study.has_edge_lists()).map(end).collect()
}

fn party(study: &Manifest) -> Vec<Column> {
    let mut all = vec![
        column("robot", Kind::Text, |study, trial| study.parties[trial.party].robot.field()),
        column("algorithm", Kind::Text, |study, trial| Field::Text(study.parties[trial.party].method())),
    ];
    for (index, key) in study.sweeps.iter().enumerate() {
        all.push(column(key, Kind::Number, move |study, trial| {
            study.parties[trial.party].swept[index].field()
        }));
    }
    all
}

fn stopped_by(study: &Manifest) -> Vec<Column> {
    let by = |cause: Cause| {
        column(&format!("stopped_by_{cause}"), Kind::Whole, move |_, trial| {
            count(trial, |drives| drives.stopped_by.get(&cause).copied().unwrap_or(0))
        })
    };
    [Cause::Stamina, Cause::Climb, Cause::Descent, Cause::Side]
        .into_iter()
        .filter(|_| VARIED(study))
        .map(by)
        .collect()
}

fn count(trial: &Trial, count: impl Fn(&Drives) -> u32) -> Field<'static> {
    trial.drives.as_ref().map_or(Field::Empty, |drives| Field::Whole(count(drives).into()))
}

/// A type that a column holds.
trait FieldType: Sized {
    fn field(&self) -> Field<'_>;

    fn of(field: Field) -> Option<Self>;

    fn set(&mut self, field: Field) -> Option<()> {
        Self::of(field).map(|own| *self = own)
    }
}

macro_rules! field_types {
    ($($type:ty: $variant:ident, |$own:ident| $get:expr, |$given:ident| $set:expr;)+) => {$(
        impl FieldType for $type {
            fn field(&self) -> Field<'_> {
                let $own = self;
                Field::$variant($get)
            }

            fn of(field: Field) -> Option<Self> {
                if let Field::$variant($given) = field { $set } else { None }
            }
        }
    )+};
}

field_types! {
    bool: Flag, |own| *own, |flag| Some(flag);
    f64: Number, |own| *own, |number| Some(number);
    String: Text, |own| own, |text| Some(text.to_owned());
    i64: Whole, |own| (*own).into(), |whole| whole.try_into().ok();
    u32: Whole, |own| (*own).into(), |whole| whole.try_into().ok();
    u64: Whole, |own| (*own).into(), |whole| whole.try_into().ok();
    usize: Whole, |own| *own as i128, |whole| whole.try_into().ok();
}

impl<T: Named> FieldType for T {
    fn field(&self) -> Field<'_> {
        Field::Text(self.as_name())
    }

    fn of(field: Field) -> Option<Self> {
        if let Field::Text(name) = field { name.parse().ok() } else { None }
    }
}

impl<T: FieldType> FieldType for Option<T> {
    fn field(&self) -> Field<'_> {
        self.as_ref().map_or(Field::Empty, T::field)
    }

    fn of(field: Field) -> Option<Self> {
        if field == Field::Empty { Some(None) } else { T::of(field).map(Some) }
    }
}
