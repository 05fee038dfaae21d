//! Names the settings in the library's errors by their flags.

use crate::embed::shell;

/// The keys whose flags are not the key itself, less its table and its unit. An entry of a table follows its flag.
const FLAGS: [(&str, &str); 8] = [
    ("columns", "column"),
    ("topics", "topic"),
    ("cell_weights", "cell-weight"),
    ("surface_map.classes", "surface-class"),
    ("surface_map.file", "surface-map"),
    ("surface_map.preset", "surface-preset"),
    ("footprint_m", "set"),
    ("turn_radius_m", "set"),
];

/// The message of any error, with flags in place of keys.
pub fn message(error: &(dyn std::error::Error + 'static)) -> String {
    match error.downcast_ref::<crate::Error>() {
        Some(error) => error.clone().naming_settings(flag).to_string(),
        None => error.to_string(),
    }
}

/// A setting as it is typed in a command. `value` is in TOML.
fn flag(key: &str, value: Option<&str>) -> String {
    let (name, entry) = match FLAGS.iter().find_map(|&(own, name)| Some((name, key.strip_prefix(own)?))) {
        Some(("set", _)) => ("set".to_owned(), key),
        Some((name, entry)) => (name.to_owned(), entry.strip_prefix('.').unwrap_or_default()),
        None => {
            let name = key.rsplit('.').next().unwrap_or(key);
            (
                name.trim_end_matches("_m")
                    .trim_end_matches("_mps2")
                    .trim_end_matches("_deg")
                    .replace('_', "-"),
                "",
            )
        }
    };
    let entry = entry.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(entry);
    let typed = |value: &str| match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(heading) if name == "column" => heading.to_owned(),
        _ => value.replace(['"', '[', ']', ' '], ""),
    };
    match value.filter(|&value| value != "true").map(typed) {
        None => format!("--{name}"),
        Some(value) if entry.is_empty() => format!("--{name} {value}"),
        Some(value) => format!("--{name} {}", shell::word(&format!("{entry}={value}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::flag;

    #[test]
    fn settings_are_spelled_as_they_are_typed() {
        for (key, value, typed) in [
            ("cell_size_m", Some("[30, 25]"), "--cell-size 30,25"),
            ("crs", Some("\"EPSG:4326\""), "--crs EPSG:4326"),
            ("directed", Some("true"), "--directed"),
            ("trips.pairs", None, "--pairs"),
            ("footprint_m", Some("0"), "--set footprint_m=0"),
            ("cell_weights.'#'", Some("\"wall\""), "--cell-weight '#=wall'"),
            ("surface_map.classes.11", Some("\"water\""), "--surface-class 11=water"),
        ] {
            assert_eq!(flag(key, value), typed);
        }
    }
}
