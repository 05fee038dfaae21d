//! The arguments after `--ros-args`, as a launch file passes them, and the names that follow from them.

use std::ffi::OsString;

use clap::ValueEnum;
use ros2_client::{Name, NodeName};

use crate::console::Level;
use crate::parameters::Parameters;
use crate::params_file::{self, Entry};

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
    pub parameters: Parameters,
    pub log_level: Level,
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

/// `[logger:=]level`. A level for the node's own logger goes before one for all.
fn log_level(rules: &[&str], node: &NodeName) -> Result<Level, String> {
    let own = node.fully_qualified_name()[1..].replace('/', ".");
    let (mut of_all, mut of_node) = (Level::default(), None);
    for rule in rules {
        let (logger, name) =
            rule.split_once(":=").map_or((None, *rule), |(logger, name)| (Some(logger), name));
        let level = Level::from_str(name, true).map_err(|_| {
            format!("there is no log level `{name}`. Give debug, info, warn, error or fatal.")
        })?;
        match logger {
            None => of_all = level,
            Some(logger) if logger == own => of_node = Some(level),
            Some(_) => {}
        }
    }
    Ok(of_node.unwrap_or(of_all))
}

impl RosArgs {
    pub fn parse(words: &[String]) -> Result<Self, String> {
        let (mut remaps, mut entries, mut levels, mut words) =
            (Vec::new(), Vec::new(), Vec::new(), words.iter());
        while let Some(flag) = words.next() {
            let lacks = |what| format!("`{flag}` has nothing after it. Give {what}.");
            match flag.as_str() {
                "-r" | "--remap" => remaps.push(Rule::parse(flag, words.next())?),
                "-p" | "--param" => {
                    let Rule { node, key, value } = Rule::parse(flag, words.next())?;
                    let nodes = node.map_or("/**".to_owned(), |name| format!("/**/{name}"));
                    entries.push(Entry { nodes, key: key.to_owned(), value: value.to_owned(), place: None });
                }
                "--params-file" => {
                    entries.extend(params_file::read(words.next().ok_or_else(|| lacks("a YAML file"))?)?)
                }
                "--log-level" => {
                    levels.push(words.next().ok_or_else(|| lacks("a level, such as warn"))?.as_str())
                }
                _ => {
                    return Err(format!(
                        "this node does not take `{flag}` after --ros-args, only -r, -p, --params-file and \
                         --log-level. Give its own flags before --ros-args."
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
        let (parameters, log_level) = (Parameters::of(&node, &entries)?, log_level(&levels, &node)?);
        let mut args = Self { node, parameters, log_level, remaps: Vec::new() };
        args.expand("~")?;
        for rule in remaps.iter().filter(|rule| rule.is_for(name)) {
            if !["__node", "__name", "__ns"].contains(&rule.key) {
                args.remaps.push((args.expand(rule.key)?, args.expand(rule.value)?));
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
        assert!(args.parameters.use_sim_time);
    }

    #[test]
    fn a_parameter_sets_an_option_of_the_trip() {
        let options = parse("--ros-args -p charge:=needed -p gap:=0.2").unwrap().parameters.options;
        assert_eq!((options.charge, options.gap), (hillwise::Charge::Needed, 0.2));
    }

    #[test]
    fn the_level_of_the_nodes_own_logger_goes_before_that_of_all() {
        let level = |words| parse(&format!("--ros-args -r __ns:=/r1 {words}")).unwrap().log_level;
        assert_eq!(level("--log-level rcl:=debug"), Level::Info);
        assert_eq!(level("--log-level info --log-level WARN"), Level::Warn);
        assert_eq!(level("--log-level r1.hillwise:=debug --log-level error"), Level::Debug);
    }

    #[test]
    fn what_would_be_ignored_is_refused() {
        for (words, part) in [
            ("--enclave /a", "`--enclave`"),
            ("--params-file gone.yaml", "gone.yaml: "),
            ("--params-file", "nothing after it"),
            ("--log-level loud", "no log level `loud`"),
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
