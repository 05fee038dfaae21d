//! What ROS's environment variables say about the network.

use clap::ValueEnum;

pub const DISTRIBUTION: &str = if cfg!(feature = "jazzy") { "jazzy" } else { "humble" };
/// The ports of a higher domain would not fit in 16 bits.
const LAST_DOMAIN: u16 = 232;

/// Topics are the same in both; each has its own way to pair a request with its reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Rmw {
    Fastdds,
    Cyclone,
}

#[derive(Debug, PartialEq)]
pub struct Network {
    pub domain: u16,
    pub rmw: Rmw,
    pub is_local: bool,
}

impl Network {
    pub fn read(rmw: Option<Rmw>, variable: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        let variable = |name| variable(name).filter(|value| !value.is_empty());
        if let Some(other) = variable("ROS_DISTRO").filter(|name| name != DISTRIBUTION) {
            return Err(format!(
                "ROS_DISTRO is `{other}`, but this build is for {DISTRIBUTION}, and their messages may differ. \
                 Build the node for jazzy or humble, as your robot runs; or unset ROS_DISTRO to try this one."
            ));
        }
        let domain = variable("ROS_DOMAIN_ID").map_or(Ok(0), |text| {
            text.trim().parse().ok().filter(|&id| id <= LAST_DOMAIN).ok_or_else(|| {
                format!("ROS_DOMAIN_ID is `{text}`. Set it to a whole number from 0 to {LAST_DOMAIN}.")
            })
        })?;
        let rmw = match (rmw, variable("RMW_IMPLEMENTATION").as_deref()) {
            (Some(rmw), _) => rmw,
            (_, None | Some("rmw_fastrtps_cpp" | "rmw_fastrtps_dynamic_cpp")) => Rmw::Fastdds,
            (_, Some("rmw_cyclonedds_cpp")) => Rmw::Cyclone,
            (_, Some(other)) => {
                return Err(format!(
                    "RMW_IMPLEMENTATION is `{other}`, which this node does not speak. \
                     Use rmw_fastrtps_cpp or rmw_cyclonedds_cpp, or choose with --rmw."
                ));
            }
        };
        let is_local = match variable("ROS_AUTOMATIC_DISCOVERY_RANGE").as_deref() {
            Some("LOCALHOST") => true,
            None | Some("SUBNET" | "SYSTEM_DEFAULT") => {
                variable("ROS_LOCALHOST_ONLY").is_some_and(|it| it == "1")
            }
            Some(other) => {
                return Err(format!(
                    "ROS_AUTOMATIC_DISCOVERY_RANGE is `{other}`, which this node cannot honour. \
                     Set it to SUBNET or LOCALHOST."
                ));
            }
        };
        Ok(Self { domain, rmw, is_local })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(rmw: Option<Rmw>, key: &str, value: &str) -> Result<Network, String> {
        Network::read(rmw, |name| (name == key).then(|| value.to_owned()))
    }

    #[test]
    fn variables_are_read_and_the_flag_wins() {
        let plain = Network { domain: 0, rmw: Rmw::Fastdds, is_local: false };
        assert_eq!(with(None, "ROS_DOMAIN_ID", ""), Ok(plain));
        assert_eq!(with(None, "ROS_DOMAIN_ID", "232").unwrap().domain, 232);
        assert_eq!(with(None, "RMW_IMPLEMENTATION", "rmw_cyclonedds_cpp").unwrap().rmw, Rmw::Cyclone);
        assert_eq!(with(Some(Rmw::Cyclone), "RMW_IMPLEMENTATION", "other").unwrap().rmw, Rmw::Cyclone);
        assert!(with(None, "ROS_LOCALHOST_ONLY", "1").unwrap().is_local);
        assert!(with(None, "ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST").unwrap().is_local);
    }

    #[test]
    fn what_cannot_be_honoured_is_refused_by_name() {
        for (key, value) in [
            ("ROS_DOMAIN_ID", "233"),
            ("ROS_DOMAIN_ID", "-1"),
            ("RMW_IMPLEMENTATION", "rmw_zenoh_cpp"),
            ("ROS_DISTRO", "iron"),
            ("ROS_AUTOMATIC_DISCOVERY_RANGE", "OFF"),
        ] {
            assert!(with(None, key, value).unwrap_err().starts_with(&format!("{key} is `{value}`")));
        }
    }
}
