//! Holds `docs/flags.md` equal to what the parser takes. To rewrite it, run this test with `HILLWISE_UPDATE=1`.

use std::fmt::Write;

use clap::{Arg, CommandFactory};

use super::Cli;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/flags.md");
const OPENING: &str = "# Flags\n\nThis page is generated from the program's own parser. `hillwise COMMAND --help` gives the same, with examples.\n";

/// Values by key, in the order in which the keys first came.
type ByKey<T> = Vec<(String, T)>;

fn row(flag: &Arg) -> Option<String> {
    let long = flag.get_long().filter(|_| !flag.is_hide_set())?;
    let choices: Vec<_> =
        flag.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
    let value = match flag.get_value_names().filter(|_| flag.get_action().takes_values()) {
        None => String::new(),
        Some(_) if !choices.is_empty() => format!(" {}", choices.join("\\|")),
        Some(names) => format!(" {}", names[0]),
    };
    let usual = flag.get_default_values().first().filter(|_| !value.is_empty());
    let usual = usual.map(|usual| format!(" [default: {}]", usual.display())).unwrap_or_default();
    Some(format!("| `--{long}{value}` | {}{usual} |", flag.get_help()?.to_string().replace('*', "\\*")))
}

/// One table for each heading of the help. A flag that several commands share has one row.
fn page() -> String {
    let mut tables: ByKey<ByKey<Vec<String>>> = Vec::new();
    for command in Cli::command().get_subcommands() {
        for (flag, row) in command.get_arguments().filter_map(|flag| Some((flag, row(flag)?))) {
            let heading = flag.get_help_heading().unwrap_or("Others").split(" (").next().unwrap_or_default();
            entry(entry(&mut tables, heading), &row).push(command.get_name().to_owned());
        }
    }
    let mut page = OPENING.to_owned();
    for (heading, rows) in tables {
        let shared = rows.iter().all(|(_, commands)| *commands == rows[0].1).then(|| rows[0].1.join(", "));
        let head =
            shared.as_ref().map_or("| Flag | Meaning | Commands |\n|---|---|---|".to_owned(), |commands| {
                format!("For {commands}.\n\n| Flag | Meaning |\n|---|---|")
            });
        writeln!(page, "\n## {heading}\n\n{head}").unwrap();
        for (row, commands) in rows {
            let own = if shared.is_some() { String::new() } else { format!(" {} |", commands.join(", ")) };
            writeln!(page, "{row}{own}").unwrap();
        }
    }
    page
}

fn entry<'a, T: Default>(all: &'a mut ByKey<T>, key: &str) -> &'a mut T {
    let place = all.iter().position(|(own, _)| own == key).unwrap_or_else(|| {
        all.push((key.to_owned(), T::default()));
        all.len() - 1
    });
    &mut all[place].1
}

#[test]
fn the_page_of_flags_is_up_to_date() {
    if std::env::var_os("HILLWISE_UPDATE").is_some() {
        std::fs::write(PAGE, page()).unwrap();
    }
    assert!(
        std::fs::read_to_string(PAGE).unwrap().replace('\r', "") == page(),
        "run this test with HILLWISE_UPDATE=1"
    );
}
