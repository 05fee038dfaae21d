//! The options of a trip as flags, for any program that parses its arguments with clap.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::{OptionKind, OptionSpec, OptionValue, Position, Result, TripOptions};

/// A flag for each of [`TripOptions`], to flatten into a parser. A command that takes a list of algorithms sets
/// `HAS_ALGORITHM` to false, and declares that flag itself.
#[derive(Clone, Debug, Default)]
pub struct TripFlags<const HAS_ALGORITHM: bool = true>(Vec<(&'static str, OptionValue)>);

impl<const HAS_ALGORITHM: bool> TripFlags<HAS_ALGORITHM> {
    /// Gives `options` the value of each flag that was typed.
    ///
    /// # Errors
    /// If a position cannot be read.
    pub fn over(&self, options: TripOptions) -> Result<TripOptions> {
        self.over_with(options, &str::parse)
    }

    /// As [`TripFlags::over`], with `position` to read each position.
    ///
    /// # Errors
    /// The first error of `position`.
    pub fn over_with(
        &self,
        mut options: TripOptions,
        position: &dyn Fn(&str) -> Result<Position>,
    ) -> Result<TripOptions> {
        self.0.iter().try_for_each(|(key, value)| options.set_with(key, value, position))?;
        Ok(options)
    }

    fn specs() -> impl Iterator<Item = &'static OptionSpec> {
        TripOptions::SPECS.iter().filter(|spec| HAS_ALGORITHM || spec.key != "algorithm")
    }
}

impl<const HAS_ALGORITHM: bool> Args for TripFlags<HAS_ALGORITHM> {
    fn augment_args(command: Command) -> Command {
        let all =
            TripOptions::default().values().filter(|(spec, _)| Self::specs().any(|own| own.key == spec.key));
        command.args(all.map(|(spec, usual)| flag(spec, usual)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const HAS_ALGORITHM: bool> FromArgMatches for TripFlags<HAS_ALGORITHM> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let value = |&OptionSpec { key, kind, .. }: &OptionSpec| match kind {
            OptionKind::Flag => matches.get_flag(key).then_some(OptionValue::Flag(true)),
            OptionKind::Number => matches.get_one(key).copied().map(OptionValue::Number),
            OptionKind::Choice(_) => matches.get_one(key).cloned().map(OptionValue::Text),
            OptionKind::Positions | OptionKind::Sites => {
                matches.get_many(key).map(|all| OptionValue::List(all.cloned().collect()))
            }
        };
        Ok(Self(Self::specs().filter_map(|spec| Some((spec.key, value(spec)?))).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| self.0.extend(given.0))
    }
}

fn flag(spec: &OptionSpec, usual: Option<OptionValue>) -> Arg {
    let note = match usual {
        Some(OptionValue::Number(number)) => format!(" [default: {number}]"),
        Some(OptionValue::Text(name)) => format!(" [default: {name}]"),
        Some(OptionValue::List(_)) => "; may be repeated".to_owned(),
        _ => String::new(),
    };
    let help = spec.help.trim().trim_end_matches('.').to_owned() + &note;
    let flag = Arg::new(spec.key).long(spec.flag()).help(help).help_heading(spec.group);
    let name = match spec.key.rsplit('_').next() {
        Some("m") => "METRES".to_owned(),
        Some("deg") => "DEG".to_owned(),
        _ => spec.key.to_uppercase(),
    };
    match spec.kind {
        OptionKind::Flag => flag.action(ArgAction::SetTrue),
        OptionKind::Number => flag.value_name(name).value_parser(number).allow_negative_numbers(true),
        OptionKind::Choice(names) => {
            flag.value_name(name).value_parser(PossibleValuesParser::new(names)).ignore_case(true)
        }
        OptionKind::Positions | OptionKind::Sites => flag
            .value_name(if spec.kind == OptionKind::Sites { "TABLE" } else { "POSITION" })
            .value_parser(position_text)
            .allow_hyphen_values(true)
            .action(ArgAction::Append),
    }
}

/// Parses a flag's value as a finite number.
///
/// # Errors
/// If it is none.
pub fn number(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok().filter(|value: &f64| value.is_finite());
    number.ok_or("it is not a number. Write it with a decimal point and no unit.")
}

/// Keeps a flag's position, or its name of a node, as it was typed.
///
/// # Errors
/// If it is the next flag. Such flags take `-1,2` so as to say what is wrong with it, and so may take that too.
pub fn position_text(text: &str) -> Result<String, &'static str> {
    if text.starts_with("--") {
        Err("the position is missing. Give one, such as 120,85.")
    } else {
        Ok(text.to_owned())
    }
}
