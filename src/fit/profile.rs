//! A fitted profile as TOML, with the source of each value, and in JSON.

use std::collections::BTreeMap;

use serde_json::json;

use super::report::FitReport;
use crate::Setting;
use crate::io::document::quoted;
use crate::robot::settings::surface_key;

/// The keys of a profile by the names of their tables: each with its own name, its dotted key and its value.
type Tables<'a> = BTreeMap<Vec<&'a str>, Vec<(&'a str, &'a str, &'a Setting)>>;

fn tables<'a>(keys: impl Iterator<Item = (&'a str, &'a Setting)>) -> Tables<'a> {
    let mut tables = Tables::new();
    for (key, setting) in keys {
        let (path, name) = match (surface_key(key), key.split_once('.')) {
            (Some((surface, name)), _) => (vec!["surfaces", surface], name),
            (None, Some((table, name))) => (vec![table], name),
            (None, None) => (Vec::new(), key),
        };
        tables.entry(path).or_default().push((name, key, setting));
    }
    tables
}

impl FitReport {
    /// The profile as a TOML file, in which a comment gives the source of each value.
    pub fn to_toml(&self) -> String {
        let comment = |text: &str| format!("# {}", text.replace(char::is_control, " "));
        let mut lines = vec![comment(&self.verdict())];
        lines.extend(self.warnings.iter().map(|warning| comment(warning)));
        let unset = self.values.iter().filter(|value| value.fitted.or(value.given).is_none());
        lines.extend(unset.map(|value| comment(&format!("{} is not set: {}.", value.key, value.note))));
        let profile = self.robot.to_builder();
        let mut tables: Vec<_> = tables(profile.values()).into_iter().collect();
        tables.sort_by_key(|(path, _)| path.len());
        for (path, keys) in tables {
            let is_bare = |name: &str| {
                !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it))
            };
            let path: Vec<_> =
                path.iter().map(|&name| if is_bare(name) { name.to_owned() } else { quoted(name) }).collect();
            lines.push(String::new());
            lines.extend((!path.is_empty()).then(|| format!("[{}]", path.join("."))));
            for (name, key, setting) in keys {
                let source = match self.values.iter().find(|value| value.key == key) {
                    Some(value) if value.fitted.is_some() => format!("fitted: {}", value.note),
                    Some(value) => format!("given, and not fitted: {}", value.note),
                    None => "given".to_owned(),
                };
                let value =
                    if let Setting::Text(text) = setting { quoted(text) } else { setting.to_string() };
                lines.push(format!("{:<30} {}", format!("{name} = {value}"), comment(&source)));
            }
        }
        lines.join("\n") + "\n"
    }

    /// The report as `hillwise fit --json` prints it.
    pub fn to_json(&self) -> String {
        let (keys, mut profile) = (self.robot.to_builder(), json!({}));
        for (path, keys) in tables(keys.values()) {
            let table = path.iter().fold(&mut profile, |table, name| &mut table[name]);
            for (name, _, setting) in keys {
                table[name] = match setting {
                    Setting::Number(number) => json!(number),
                    Setting::Flag(flag) => json!(flag),
                    Setting::Text(text) => json!(text),
                };
            }
        }
        let Self { values, logs, errors, warnings, .. } = self;
        format!(
            "{:#}\n",
            json!({ "profile": profile, "values": values, "logs": logs, "errors": errors, "warnings": warnings })
        )
    }
}
