//! The node's parameters, and the files that they name.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use hillwise::{Error, NavMesh, OptionKind, OptionValue, Robot, Terrain, TerrainOptions, TripOptions};
use ros2_client::NodeName;

use crate::environment::Rmw;
use crate::params_file::Entry;
use crate::question::Settings;
use crate::{Fatal, console};

/// Beside the options of a trip.
const KEYS: [&str; 11] = [
    "terrain",
    "robot",
    "obstacles",
    "frame",
    "base_frame",
    "time_limit",
    "managed",
    "makes_stops",
    "rmw",
    "use_sim_time",
    "planner_plugins",
];
/// Those of Nav2's `planner_server` that mean nothing here. A plugin's own have a dot.
const NAV2_KEYS: [&str; 4] = [
    "expected_planner_frequency",
    "costmap_update_timeout",
    "action_server_result_timeout",
    "bond_heartbeat_period",
];

#[derive(Debug)]
pub struct Parameters {
    pub terrain: Option<PathBuf>,
    pub robot: Option<PathBuf>,
    pub obstacles: Option<PathBuf>,
    pub frame: String,
    pub base_frame: String,
    pub time_limit: Duration,
    pub is_managed: bool,
    pub makes_stops: bool,
    pub rmw: Option<Rmw>,
    pub use_sim_time: bool,
    pub planner_plugins: Vec<String>,
    pub options: TripOptions,
    /// Of keys that were passed over.
    pub warnings: Vec<String>,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            terrain: None,
            robot: None,
            obstacles: None,
            frame: "map".to_owned(),
            base_frame: "base_link".to_owned(),
            time_limit: Duration::from_mins(1),
            is_managed: false,
            makes_stops: false,
            rmw: None,
            use_sim_time: false,
            planner_plugins: Vec::new(),
            options: TripOptions::default(),
            warnings: Vec::new(),
        }
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("give a number of seconds above 0")
}

/// A list is as in YAML, with each item in quotes: `["dock", "map:10,20"]`.
fn list(text: &str) -> Option<Vec<String>> {
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&text.replace('\'', "\""))).ok()
}

fn option_value(key: &str, text: &str) -> OptionValue {
    let typed = match TripOptions::SPECS.iter().find(|spec| spec.key == key).map(|spec| spec.kind) {
        Some(OptionKind::Flag) => text.to_lowercase().parse().ok().map(OptionValue::Flag),
        Some(OptionKind::Number) => text.parse().ok().map(OptionValue::Number),
        _ => list(text).map(OptionValue::List),
    };
    typed.unwrap_or_else(|| OptionValue::Text(text.to_owned()))
}

fn keys() -> impl Iterator<Item = &'static str> {
    KEYS.into_iter().chain(TripOptions::SPECS.iter().map(|spec| spec.key))
}

impl Parameters {
    /// Of two entries for a key, the later holds. The frames of Nav2's global costmap are the defaults of the node's.
    pub fn of(node: &NodeName, entries: &[Entry]) -> Result<Self, String> {
        let mut parameters = Self::default();
        let costmap = format!("{}/global_costmap/global_costmap", node.namespace());
        for entry in entries.iter().filter(|it| it.place.is_some() && it.is_for(&costmap)) {
            match entry.key.as_str() {
                "global_frame" => parameters.frame.clone_from(&entry.value),
                "robot_base_frame" => parameters.base_frame.clone_from(&entry.value),
                _ => {}
            }
        }
        let name = node.fully_qualified_name();
        let (known, unknown): (Vec<_>, Vec<_>) =
            entries.iter().filter(|it| it.is_for(&name)).partition(|it| keys().any(|key| key == it.key));
        for entry @ Entry { key, value, .. } in known {
            let wrong = |why| entry.placed(format_args!("this node cannot take `{key}:={value}`: {why}"));
            parameters.set(key, value).map_err(wrong)?;
        }
        // Files are shared with other nodes, and so is each `-p` of a bringup. Only one that was typed is refused.
        for entry in unknown.into_iter().filter(|it| !it.key.contains('.') && !NAV2_KEYS.contains(&&*it.key))
        {
            let fault = Error::input(format!("this node has no parameter `{}`", entry.key))
                .suggest(&entry.key, keys());
            if entry.place.is_none() && !parameters.is_managed {
                return Err(fault.to_string());
            } else if !entry.nodes.ends_with('*') {
                parameters.warnings.push(entry.placed(fault));
            }
        }
        Ok(parameters)
    }

    fn set(&mut self, key: &str, text: &str) -> Result<(), Fatal> {
        let flag = || text.to_lowercase().parse::<bool>().map_err(|_| "it is true or false.");
        let path = || (!text.is_empty()).then(|| PathBuf::from(text));
        match key {
            "terrain" => self.terrain = path(),
            "robot" => self.robot = path(),
            "obstacles" => self.obstacles = path(),
            "frame" => text.clone_into(&mut self.frame),
            "base_frame" => text.clone_into(&mut self.base_frame),
            "time_limit" => self.time_limit = seconds(text)?,
            "managed" => self.is_managed = flag()?,
            "makes_stops" => self.makes_stops = flag()?,
            "rmw" => self.rmw = Some(Rmw::from_str(text, true).map_err(|_| "it is fastdds or cyclone.")?),
            "use_sim_time" => self.use_sim_time = flag()?,
            "planner_plugins" => {
                self.planner_plugins = list(text).ok_or("it is a list of names, each in quotes.")?
            }
            _ => self.options.set(key, &option_value(key, text))?,
        }
        Ok(())
    }

    pub fn settings(&self, terrain: &Terrain) -> Result<Settings, Fatal> {
        if !self.options.waypoints.is_empty() || self.options.skip_unserved {
            return Err(
                "a path tells of no work and no skipped site, so this node takes neither `waypoints` nor \
                        `skip_unserved`. Give `via`, or send each site of the mission's schedule as a goal."
                    .into(),
            );
        }
        self.options.check()?;
        self.options.check_on(terrain)?;
        Ok(Settings {
            options: self.options.clone(),
            time_limit: self.time_limit,
            makes_stops: self.makes_stops,
        })
    }

    pub fn mesh(&self) -> Result<NavMesh, Fatal> {
        let ground = (self.terrain.as_ref().or(self.obstacles.as_ref())).ok_or(
            "there is no terrain. Give its file as the first argument, or as the parameter `terrain`.",
        )?;
        let given = (self.robot.as_ref()).ok_or(
            "there is no robot. Give --robot or the parameter `robot`: \
             a profile's file, or a name such as husky.",
        )?;
        let is_path = given.extension().is_some() || given.components().count() > 1 || given.is_file();
        let robot = if is_path { Robot::open(given) } else { Robot::bundled(&given.to_string_lossy()) }?;
        let obstacles = self.obstacles.iter().filter(|path| *path != ground);
        let terrain =
            Terrain::open_with(ground, &obstacles.fold(TerrainOptions::new(), TerrainOptions::obstacles))?;
        let mesh = NavMesh::builder(&terrain, &robot).build()?;
        terrain.warnings().iter().chain(&mesh.warnings()).for_each(console::warn);
        Ok(mesh)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::params_file::parse;

    fn of(yaml: &str) -> Result<Parameters, String> {
        Parameters::of(&NodeName::new("/r1", "planner_server").unwrap(), &parse("a.yaml", yaml)?)
    }

    const SHARED: &str = "\
/**:
  ros__parameters: { use_sim_time: True, gap: 0.3, wheel_radius: 0.2 }
r1:
  amcl:
    ros__parameters: { frame: wrong, range: .inf, initial_pose: { x: 0, y: 0 } }
  global_costmap:
    global_costmap:
      ros__parameters: { global_frame: site, robot_base_frame: body }
  planner_server:
    ros__parameters:
      expected_planner_frequency: 20.0
      planner_plugins: [Smac]
      Smac: { tolerance: 0.5 }
      gap: 0.2
      frame: utm
      smoth: true
      via: !!python/tuple
      - \"miller's dock\"
      - 3,4
";

    #[test]
    fn a_file_that_is_shared_with_nav2_gives_what_is_for_this_node() {
        let it = of(SHARED).unwrap();
        assert_eq!((&*it.frame, &*it.base_frame, it.use_sim_time), ("utm", "body", true));
        assert_eq!(
            (it.options.gap, it.options.via.len(), it.planner_plugins),
            (0.2, 2, vec!["Smac".to_owned()])
        );
        let [warning] = &it.warnings[..] else { panic!("{:?}", it.warnings) };
        assert!(warning.starts_with("a.yaml:16: ") && warning.contains("smooth"), "{warning}");
    }

    #[test]
    fn work_is_refused_by_name() {
        let terrain = Terrain::from_fn(9, 5, [2.0; 2], |_| 0.0).unwrap();
        for option in ["waypoints: ['{ at = \"3,4\", dwell_s = 60 }']", "skip_unserved: true"] {
            let fault = of(&SHARED.replace("gap: 0.2", option)).unwrap().settings(&terrain).err().unwrap();
            assert!(fault.to_string().contains(option.split(':').next().unwrap()), "{fault}");
        }
    }

    #[test]
    fn a_bad_value_has_its_line() {
        for (value, part) in
            [("managed: 3", "true or false"), ("time_limit: -1", "above 0"), ("gap: [1]", "a number")]
        {
            let error = of(&SHARED.replace("gap: 0.2", value)).unwrap_err();
            assert!(error.starts_with("a.yaml:14: ") && error.contains(part), "{error}");
        }
    }

    #[test]
    fn every_key_is_the_nodes_own_and_not_a_trips() {
        for key in KEYS {
            let fault =
                Parameters::default().set(key, "?").err().map(|it| it.to_string()).unwrap_or_default();
            assert!(
                !fault.contains("no option") && TripOptions::SPECS.iter().all(|it| it.key != key),
                "{key}"
            );
        }
    }
}
