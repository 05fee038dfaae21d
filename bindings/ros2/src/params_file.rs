//! Reads a ROS parameter file: names of nodes, nested at will, each with its `ros__parameters`.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Spanned, UserMessageFormatter};

const MOST_BYTES: u64 = 1 << 22;
const SECTION: &str = "ros__parameters";

/// One parameter, from a file or from `-p`.
pub struct Entry {
    /// A node's full name, in which `*` stands for one part and `**` for any number.
    pub nodes: String,
    /// With a dot for each level of nesting.
    pub key: String,
    /// As it would be typed after `-p`.
    pub value: String,
    /// `file:line`
    pub place: Option<String>,
}

impl Entry {
    pub fn is_for(&self, full_name: &str) -> bool {
        let [pattern, name] = [&self.nodes, full_name]
            .map(|it| it.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>());
        matches(&pattern, &name)
    }

    pub fn placed(&self, fault: impl Display) -> String {
        self.place.as_ref().map_or_else(|| fault.to_string(), |place| format!("{place}: {fault}"))
    }
}

fn matches(pattern: &[&str], name: &[&str]) -> bool {
    match (pattern, name) {
        (["**", rest @ ..], _) => (0..=name.len()).any(|skipped| matches(rest, &name[skipped..])),
        ([first, rest @ ..], [own, others @ ..]) => (*first == "*" || first == own) && matches(rest, others),
        _ => pattern.is_empty() && name.is_empty(),
    }
}

pub fn read(path: &str) -> Result<Vec<Entry>, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| {
            DecodeReaderBytesBuilder::new()
                .strip_bom(true)
                .build(file)
                .take(MOST_BYTES + 1)
                .read_to_end(&mut bytes)
        })
        .map_err(|error| format!("{path}: the parameter file cannot be read: {error}. Check its path."))?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(format!(
            "{path}: the file is past the limit of 4 MiB. Give the YAML file of parameters."
        ));
    }
    parse(path, &String::from_utf8_lossy(&bytes))
}

/// In the order of the file.
pub fn parse(path: &str, text: &str) -> Result<Vec<Entry>, String> {
    let options = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::PassThrough,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
    };
    let root: Yaml = serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let message = error.without_snippet().render_with_formatter(&UserMessageFormatter);
        let cause =
            message.lines().next().and_then(|line| line.split(" at line ").next()).unwrap_or_default();
        let line = error.location().map_or(1, |at| at.line());
        format!("{path}:{line}: this is not YAML: {cause:.200}. Write `key: value`, and indent with spaces.")
    })?;
    let mut entries = Vec::new();
    collect(path, &root, 1, "", None, &mut entries)?;
    Ok(entries)
}

/// `key` is `None` above a node's section, and empty at its top.
fn collect(
    path: &str,
    yaml: &Yaml,
    line: u64,
    nodes: &str,
    key: Option<&str>,
    entries: &mut Vec<Entry>,
) -> Result<(), String> {
    match (yaml, key) {
        (Yaml::Map(children), _) => children.iter().try_for_each(|(name, child)| {
            let (line, name) = (name.referenced.line(), &name.value);
            match key {
                None if name == SECTION && !nodes.is_empty() => {
                    collect(path, child, line, nodes, Some(""), entries)
                }
                None => collect(path, child, line, &format!("{nodes}/{name}"), None, entries),
                Some("") => collect(path, child, line, nodes, Some(name), entries),
                Some(key) => collect(path, child, line, nodes, Some(&format!("{key}.{name}")), entries),
            }
        }),
        (Yaml::Value(_), None | Some("")) => Err(format!(
            "{path}:{line}: this value is not a parameter of any node. \
             Write the node's name, `{SECTION}:` under it, and each `key: value` under that."
        )),
        (Yaml::Value(value), Some(key)) => {
            let place = Some(format!("{path}:{line}"));
            entries.push(Entry { nodes: nodes.to_owned(), key: key.to_owned(), value: value.clone(), place });
            Ok(())
        }
    }
}

/// Serde's own trees would lose the keys' order and lines.
enum Yaml {
    Map(Vec<(Spanned<String>, Yaml)>),
    /// A list is in JSON, with each item as text.
    Value(String),
}

impl<'de> Deserialize<'de> for Yaml {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(YamlVisitor)
    }
}

struct YamlVisitor;

macro_rules! scalars {
    ($($visit:ident: $type:ty),*) => {$(
        fn $visit<E: de::Error>(self, value: $type) -> Result<Yaml, E> {
            Ok(Yaml::Value(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for YamlVisitor {
    type Value = Yaml;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("parameters")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<Yaml, E> {
        Ok(Yaml::Map(Vec::new()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Yaml, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        let texts = items
            .map(|item| item.map(|it| if let Yaml::Value(text) = it { text.into() } else { Value::Null }));
        Ok(Yaml::Value(texts.collect::<Result<Value, _>>()?.to_string()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Yaml, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Yaml::Map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_stand_for_whole_parts_of_a_name() {
        let is_for = |nodes: &str| {
            Entry { nodes: nodes.to_owned(), key: String::new(), value: String::new(), place: None }
                .is_for("/r1/planner")
        };
        assert_eq!(
            ["/**", "r1/planner", "/*/planner", "/**/planner", "/r1//**", "/r1/*"].map(is_for),
            [true; 6]
        );
        assert_eq!(["/*", "planner", "/r1", "/r2/**", "/r1/planner/*"].map(is_for), [false; 5]);
    }

    #[test]
    fn a_node_may_have_two_sections_and_a_file_none() {
        let entries =
            parse("a.yaml", "n:\n  ros__parameters: {a: 1}\nn:\n  ros__parameters: {b: {c: x}}\n").unwrap();
        let found: Vec<_> =
            entries.iter().map(|it| it.placed(format_args!("{}={}", it.key, it.value))).collect();
        assert_eq!(found, ["a.yaml:2: a=1", "a.yaml:4: b.c=x"]);
        assert!(parse("a.yaml", "# nothing yet\n").unwrap().is_empty());
    }

    #[test]
    fn a_fault_has_its_line() {
        for (text, start) in [
            ("n:\n  ros_parameters:\n    a: 1\n", "a.yaml:3: this value is not a parameter"),
            ("ros__parameters:\n  a: 1\n", "a.yaml:2: this value is not a parameter"),
            ("n:\n  ros__parameters:\n    a: b: c\n", "a.yaml:3: this is not YAML"),
        ] {
            let error = parse("a.yaml", text).err().unwrap();
            assert!(error.starts_with(start), "{error}");
        }
    }
}
