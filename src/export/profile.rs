//! A robot's profile as the text of its file.

use std::collections::BTreeMap;

use crate::io::document::quoted;
use crate::{RobotBuilder, Setting};

impl RobotBuilder {
    /// Text that [`Robot::from_toml`](crate::Robot::from_toml) reads back as the same keys.
    pub fn to_toml(&self) -> String {
        let mut tables: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for (key, value) in self.values() {
            let (table, name) = key.rsplit_once('.').unwrap_or(("", key));
            let value = match value {
                Setting::Number(number) => format!("{number:?}"),
                Setting::Flag(flag) => flag.to_string(),
                Setting::Text(text) => quoted(text),
            };
            tables.entry(table).or_default().push(format!("{name} = {value}\n"));
        }
        tables.into_iter().flat_map(|(table, lines)| [heading(table), lines.concat()]).collect()
    }
}

fn heading(table: &str) -> String {
    let is_bare =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match table.strip_prefix("surfaces.") {
        _ if table.is_empty() => String::new(),
        Some(surface) if !is_bare(surface) => format!("\n[surfaces.{}]\n", quoted(surface)),
        _ => format!("\n[{table}]\n"),
    }
}
