//! The arguments after `--ros-args`, as a launch file passes them, and the names that follow from them.

use std::ffi::OsString;

use hillwise::{OptionKind, OptionValue, TripOptions};
use ros2_client::{Name, NodeName};

const DEFAULT_NAME: &str = "hillwise";

/// Parts the program's own arguments from those between each `--ros-args` and the next `--`.
pub fn split(all: impl IntoIterator<Item = OsString>) -> (Vec<OsString>, Vec<String>) {
    let (mut own, mut ros, mut is_ros) = (Vec::new(), Vec::new(), false);
    for word in all {
        match word.to_str() {
            Some("--ros-args") => is_ros = true,
            Some("--") if is_ros => is_ros = false,
            _ if is_ros => ros.push(word.to_string_lossy().into_owned()),
            _ => own.push(word),
        }
    }
    (own, ros)
}

#[derive(Debug)]
pub struct RosArgs {
    pub node: NodeName,
    pub use_sim_time: bool,
    pub options: TripOptions,
    /// Full names; the first that matches holds.
    pub remaps: Vec<(Name, Name)>,
}

/// `[node:]key:=value`
struct Rule<'a> {
    node: Option<&'a str>,
    key: &'a str,
    value: &'a str,
}

impl<'a> Rule<'a> {
    fn parse(flag: &str, text: Option<&'a String>) -> Result<Self, String> {
        let (left, value) = text
            .and_then(|text| text.split_once(":="))
            .ok_or_else(|| format!("`{flag}` has no rule after it. Write it as `{flag} NAME:=VALUE`."))?;
        if left.contains("://") {
            return Err(format!(
                "`{left}` has a scheme, which this node does not take. Write the name alone."
            ));
        }
        let (node, key) = left.split_once(':').map_or((None, left), |(node, key)| (Some(node), key));
        Ok(Self { node, key, value })
    }

    fn is_for(&self, name: &str) -> bool {
        self.node.is_none_or(|node| node == name)
    }
}

/// A parameter's value. A list is as in YAML, with each item in quotes: `["dock", "map:10,20"]`.
fn option_value(key: &str, text: &str) -> OptionValue {
    let typed = match TripOptions::SPECS.iter().find(|spec| spec.key == key).map(|spec| spec.kind) {
        Some(OptionKind::Flag) => text.to_lowercase().parse().ok().map(OptionValue::Flag),
        Some(OptionKind::Number) => text.parse().ok().map(OptionValue::Number),
        Some(OptionKind::Positions) => serde_json::from_str(&text.replace('\'', "\"")).ok(),
        _ => None,
    };
    typed.unwrap_or_else(|| OptionValue::Text(text.to_owned()))
}

impl RosArgs {
    pub fn parse(words: &[String]) -> Result<Self, String> {
        let (mut remaps, mut parameters, mut words) = (Vec::new(), Vec::new(), words.iter());
        while let Some(flag) = words.next() {
            match flag.as_str() {
                "-r" | "--remap" => remaps.push(Rule::parse(flag, words.next())?),
                "-p" | "--param" => parameters.push(Rule::parse(flag, words.next())?),
                _ => {
                    return Err(format!(
                        "this node does not take `{flag}` after --ros-args, only `-r FROM:=TO` and \
                         `-p NAME:=VALUE`. In a launch file, give its flags in `arguments` and \
                         its parameters in `ros_arguments`, and leave out `parameters`."
                    ));
                }
            }
        }
        let first = |keys: &[&str], name| {
            remaps.iter().find(|rule| keys.contains(&rule.key) && rule.is_for(name)).map(|rule| rule.value)
        };
        let name = first(&["__node", "__name"], DEFAULT_NAME).unwrap_or(DEFAULT_NAME);
        let namespace = first(&["__ns"], name).unwrap_or("/");
        let node = NodeName::new(namespace, name).map_err(|_| {
            format!(
                "a node cannot be named `{name}` in the namespace `{namespace}`. \
                 Use letters, digits and _, and start the namespace with /."
            )
        })?;
        let mut args =
            Self { node, use_sim_time: false, options: TripOptions::default(), remaps: Vec::new() };
        args.expand("~")?;
        for rule in remaps.iter().filter(|rule| rule.is_for(name)) {
            if !["__node", "__name", "__ns"].contains(&rule.key) {
                args.remaps.push((args.expand(rule.key)?, args.expand(rule.value)?));
            }
        }
        for Rule { key, value, .. } in parameters.iter().filter(|rule| rule.is_for(name)) {
            let wrong =
                |why: &dyn std::fmt::Display| format!("this node cannot take `{key}:={value}`: {why}");
            if *key == "use_sim_time" {
                args.use_sim_time =
                    value.to_lowercase().parse().map_err(|_| wrong(&"it is true or false."))?;
            } else {
                args.options.set(key, &option_value(key, value)).map_err(|error| wrong(&error))?;
            }
        }
        Ok(args)
    }

    /// The full name of one of the node's topics, after any remap.
    pub fn resolve(&self, name: &str) -> Result<Name, String> {
        let name = self.expand(name)?;
        Ok(self.remaps.iter().find(|(from, _)| *from == name).map_or(name, |(_, to)| to.clone()))
    }

    pub fn expand(&self, name: &str) -> Result<Name, String> {
        let full = match name.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => self.node.fully_qualified_name() + rest,
            _ if name.starts_with('/') => name.to_owned(),
            _ => format!("{}/{name}", self.node.namespace().trim_end_matches('/')),
        };
        Name::parse(&full).map_err(|_| {
            format!("`{full}` is not a ROS name. Use letters, digits and _, with one / between its parts.")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<RosArgs, String> {
        RosArgs::parse(&split(line.split(' ').map(OsString::from)).1)
    }

    #[test]
    fn own_arguments_may_follow_those_of_ros() {
        let (own, ros) = split("a --ros-args -r b:=c -- d --ros-args".split(' ').map(OsString::from));
        assert_eq!((own, ros), (vec!["a".into(), "d".into()], vec!["-r".into(), "b:=c".into()]));
    }

    #[test]
    fn names_follow_the_namespace_and_the_first_remap_for_this_node() {
        let args = parse(
            "--ros-args -r __node:=planner -r __ns:=/r1 -r other:odom:=wrong -r planner:odom:=ekf/odom \
             -r odom:=late -r /tf:=tf --ros-args -p use_sim_time:=True",
        )
        .unwrap();
        let names = ["odom", "/tf", "/tf_static", "~/outcome", "plan"];
        assert_eq!(
            names.map(|name| args.resolve(name).unwrap().to_string()),
            ["/r1/ekf/odom", "/r1/tf", "/tf_static", "/r1/planner/outcome", "/r1/plan"]
        );
        assert!(args.use_sim_time);
    }

    #[test]
    fn a_parameter_sets_an_option_of_the_trip() {
        let options = parse("--ros-args -p charge:=needed -p gap:=0.2").unwrap().options;
        assert_eq!((options.charge, options.gap), (hillwise::Charge::Needed, 0.2));
    }

    #[test]
    fn what_would_be_ignored_is_refused() {
        for (words, part) in [
            ("--params-file a.yaml", "`--params-file`"),
            ("-p tolerance:=0.5", "tolerance"),
            ("-p use_sim_time:=soon", "true or false"),
            ("-r odom", "no rule"),
            ("-r rostopic://odom:=b", "scheme"),
            ("-r odom:=a//b", "not a ROS name"),
            ("-r __ns:=r1", "start the namespace"),
        ] {
            assert!(parse(&format!("--ros-args {words}")).unwrap_err().contains(part), "{words}");
        }
    }
}
