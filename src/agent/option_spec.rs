//! Describes the fields of `TripOptions` at run time, so that no front end has to list them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::names::Named;
use crate::io::document::quoted;
use crate::{Error, Position, Result, Site};

/// One field of [`TripOptions`](crate::TripOptions).
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct OptionSpec {
    /// The option's name in files, requests and parameters.
    pub key: &'static str,
    /// The heading under which help lists it.
    pub group: &'static str,
    /// What it does, in sentences. It starts with a space.
    pub help: &'static str,
    /// What it holds.
    pub kind: OptionKind,
}

/// What an option holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", content = "names", rename_all = "lowercase")]
pub enum OptionKind {
    /// True or false.
    Flag,
    /// A number.
    Number,
    /// One of these names.
    Choice(&'static [&'static str]),
    /// A list of positions.
    Positions,
    /// A list of [`Site`]s, each a position or the inline table of TOML that it prints as.
    Sites,
}

/// The value of an option, as a file, a flag or a request gives it. It prints as TOML.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "true, false, a number, text or a list of texts")]
pub enum OptionValue {
    /// True or false.
    Flag(bool),
    /// A number.
    Number(f64),
    /// A name, or a position.
    Text(String),
    /// Positions, or sites.
    List(Vec<String>),
}

impl OptionSpec {
    /// The option's flag on a command line, with no dashes in front: the key, less any unit or plural.
    pub fn flag(&self) -> String {
        let key = if self.kind == OptionKind::Sites { self.key.trim_end_matches('s') } else { self.key };
        key.trim_end_matches("_m").trim_end_matches("_deg").replace('_', "-")
    }

    pub(super) fn wrong_kind(&self) -> Error {
        let (wanted, fix) = match self.kind {
            OptionKind::Flag => ("true or false".to_owned(), "Write it with no quotes."),
            OptionKind::Number => {
                ("a number".to_owned(), "Write it with a decimal point, no unit and no quotes.")
            }
            OptionKind::Choice(names) => (format!("one of {}", names.join(", ")), "Write it as text."),
            OptionKind::Positions => {
                ("a list of positions".to_owned(), "Write each as text, such as \"120,85\".")
            }
            OptionKind::Sites => {
                ("a list of waypoints".to_owned(), "Write each as { at = \"120,85\", dwell_s = 300 }.")
            }
        };
        Error::input(format!("{} must be {wanted}", self.key)).fix(fix)
    }
}

impl fmt::Display for OptionValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(|item| quoted(item)).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// Reads a position from its text.
pub(super) type ReadPosition<'a> = &'a dyn Fn(&str) -> Result<Position>;

/// The type of an option's field.
pub(super) trait OptionType: Sized {
    const KIND: OptionKind;

    /// `None` if the value is of another kind.
    fn read(value: &OptionValue, position: ReadPosition) -> Option<Result<Self>>;

    /// `None` if the option is not set.
    fn value(&self) -> Option<OptionValue>;
}

impl OptionType for bool {
    const KIND: OptionKind = OptionKind::Flag;

    fn read(value: &OptionValue, _: ReadPosition) -> Option<Result<Self>> {
        if let OptionValue::Flag(flag) = *value { Some(Ok(flag)) } else { None }
    }

    fn value(&self) -> Option<OptionValue> {
        Some(OptionValue::Flag(*self))
    }
}

impl OptionType for f64 {
    const KIND: OptionKind = OptionKind::Number;

    fn read(value: &OptionValue, _: ReadPosition) -> Option<Result<Self>> {
        if let OptionValue::Number(number) = *value { Some(Ok(number)) } else { None }
    }

    fn value(&self) -> Option<OptionValue> {
        Some(OptionValue::Number(*self))
    }
}

impl<T: Named> OptionType for T {
    const KIND: OptionKind = OptionKind::Choice(T::NAMES);

    fn read(value: &OptionValue, _: ReadPosition) -> Option<Result<Self>> {
        if let OptionValue::Text(name) = value { Some(name.parse()) } else { None }
    }

    fn value(&self) -> Option<OptionValue> {
        Some(OptionValue::Text(self.to_string()))
    }
}

impl OptionType for Vec<Position> {
    const KIND: OptionKind = OptionKind::Positions;

    fn read(value: &OptionValue, position: ReadPosition) -> Option<Result<Self>> {
        match value {
            OptionValue::Text(one) => Some(position(one).map(|one| vec![one])),
            OptionValue::List(all) => Some(all.iter().map(|text| position(text)).collect()),
            _ => None,
        }
    }

    fn value(&self) -> Option<OptionValue> {
        Some(OptionValue::List(self.iter().map(Position::to_string).collect()))
    }
}

impl OptionType for Vec<Site> {
    const KIND: OptionKind = OptionKind::Sites;

    fn read(value: &OptionValue, position: ReadPosition) -> Option<Result<Self>> {
        match value {
            OptionValue::Text(one) => Some(Site::parse(one, position).map(|one| vec![one])),
            OptionValue::List(all) => Some(all.iter().map(|text| Site::parse(text, position)).collect()),
            _ => None,
        }
    }

    fn value(&self) -> Option<OptionValue> {
        Some(OptionValue::List(self.iter().map(Site::to_string).collect()))
    }
}

impl<T: OptionType> OptionType for Option<T> {
    const KIND: OptionKind = T::KIND;

    fn read(value: &OptionValue, position: ReadPosition) -> Option<Result<Self>> {
        T::read(value, position).map(|read| read.map(Some))
    }

    fn value(&self) -> Option<OptionValue> {
        self.as_ref()?.value()
    }
}

/// Declares a struct of options: its fields, their defaults, and the means to list, read and set them by key.
macro_rules! options {
    ($(#[$meta:meta])* $name:ident {
        $($(#[doc = $help:literal])+ $field:ident $(as $key:literal)?: $type:ty = $default:expr, $group:literal;)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $help])+ $(#[serde(rename = $key)])? pub $field: $type,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default),+ }
            }
        }

        impl $name {
            /// Every option.
            pub const SPECS: &[OptionSpec] = &[$(OptionSpec {
                key: [$($key,)? stringify!($field)][0],
                group: $group,
                help: concat!($($help),+),
                kind: <$type as OptionType>::KIND,
            }),+];

            /// Each option, with its value if it has one.
            pub fn values(&self) -> impl Iterator<Item = (&'static OptionSpec, Option<OptionValue>)> + use<> {
                Self::SPECS.iter().zip([$(OptionType::value(&self.$field)),+])
            }

            /// `None` if the value is of another kind than the option.
            fn assign(&mut self, key: &str, value: &OptionValue, position: ReadPosition) -> Option<Result<()>> {
                $(if key == [$($key,)? stringify!($field)][0] {
                    return OptionType::read(value, position).map(|read| read.map(|own| self.$field = own));
                })+
                None
            }
        }
    };
}

pub(super) use options;
