//! The node's topics and its action: their names, types and qualities of service.

use std::net::Ipv4Addr;

use ros2_client::action::ActionServerQosPolicies;
use ros2_client::dds::rustdds::DomainParticipantBuilder;
use ros2_client::dds::rustdds::mio1::{Interest, Registry, Token};
use ros2_client::qos::{Durability, History};
use ros2_client::{
    ActionTypeName, Context, Message, MessageTypeName, Name, Node, NodeOptions, Publisher, QosProfile,
    ServiceMapping, Subscription,
};

use crate::environment::{Network, Rmw};
use crate::ros_args::RosArgs;
use crate::{Fatal, action, console, msg};

/// Whatever wakes the node, it looks at everything.
pub const WAKE: Token = Token(0);

const RELIABLE: QosProfile = QosProfile::publisher_default().history(History::KeepLast { depth: 10 });
/// A profile that matches any publisher.
const SENSOR: QosProfile = RELIABLE.reliability_best_effort();
const LATCHED: QosProfile = QosProfile::publisher_default().durability(Durability::TransientLocal);
const TF_HISTORY: History = History::KeepLast { depth: 100 };

pub struct Inputs {
    pub clock: Option<Subscription<msg::Clock>>,
    pub tf: Subscription<msg::TfMessage>,
    pub tf_static: Subscription<msg::TfMessage>,
    pub odom: Subscription<msg::Odometry>,
    pub initialpose: Subscription<msg::PoseWithCovarianceStamped>,
    pub battery_state: Subscription<msg::BatteryState>,
    /// Only a latched subscription is sent what came before it, and it matches no volatile publisher.
    pub grid_maps: [Subscription<msg::GridMap>; 2],
    pub goal_pose: Subscription<msg::PoseStamped>,
}

pub struct Outputs {
    pub plan: Publisher<msg::Path>,
    pub outcome: Publisher<msg::Text>,
    pub passable: Publisher<msg::OccupancyGrid>,
}

pub struct Ports<'a> {
    node: Node,
    ros: &'a RosArgs,
    mapping: ServiceMapping,
    registry: Registry,
    /// As they are before any remap.
    names: Vec<Name>,
}

impl<'a> Ports<'a> {
    /// Joins the network.
    pub fn open(ros: &'a RosArgs, network: &Network, registry: Registry) -> Result<Self, Fatal> {
        let mut participant = DomainParticipantBuilder::new(network.domain);
        if network.is_local {
            participant = participant.with_only_networks([Ipv4Addr::LOCALHOST]);
        }
        let participant = participant.build().map_err(|error| {
            format!("DDS could not start: {error}. Check that a network interface is up, with multicast.")
        })?;
        let options = NodeOptions::new().enable_rosout(false).start_parameter_services(false);
        let node = Context::from_domain_participant(participant)?.new_node(ros.node.clone(), options)?;
        let mapping = match network.rmw {
            Rmw::Fastdds => ServiceMapping::Enhanced,
            Rmw::Cyclone => ServiceMapping::Cyclone,
        };
        Ok(Self { node, ros, mapping, registry, names: Vec::new() })
    }

    fn name(&mut self, name: &str) -> Result<Name, String> {
        self.names.push(self.ros.expand(name)?);
        self.ros.resolve(name)
    }

    fn subscribe<M: Message + 'static>(
        &mut self,
        name: &str,
        [package, kind]: [&str; 2],
        qos: QosProfile,
    ) -> Result<Subscription<M>, Fatal> {
        let name = self.name(name)?;
        let topic = self.node.create_topic(&name, MessageTypeName::new(package, kind), &qos)?;
        let mut subscription = self.node.create_subscription(&topic, Some(qos))?;
        self.registry.register(&mut subscription, WAKE, Interest::READABLE)?;
        Ok(subscription)
    }

    fn latch<M: Message>(&mut self, name: &str, [package, kind]: [&str; 2]) -> Result<Publisher<M>, Fatal> {
        let name = self.name(name)?;
        let topic = self.node.create_topic(&name, MessageTypeName::new(package, kind), &LATCHED)?;
        Ok(self.node.create_publisher(&topic, Some(LATCHED))?)
    }

    pub fn inputs(&mut self) -> Result<Inputs, Fatal> {
        let (tf, is_simulated) = (["tf2_msgs", "TFMessage"], self.ros.use_sim_time);
        let initial = ["geometry_msgs", "PoseWithCovarianceStamped"];
        let grid_map = ["grid_map_msgs", "GridMap"];
        Ok(Inputs {
            clock: is_simulated
                .then(|| self.subscribe("/clock", ["rosgraph_msgs", "Clock"], SENSOR))
                .transpose()?,
            tf: self.subscribe("/tf", tf, SENSOR.history(TF_HISTORY))?,
            tf_static: self.subscribe("/tf_static", tf, LATCHED.history(TF_HISTORY))?,
            odom: self.subscribe("odom", ["nav_msgs", "Odometry"], SENSOR)?,
            initialpose: self.subscribe("initialpose", initial, RELIABLE)?,
            battery_state: self.subscribe("battery_state", ["sensor_msgs", "BatteryState"], SENSOR)?,
            grid_maps: [
                self.subscribe("grid_map", grid_map, RELIABLE.durability(Durability::TransientLocal))?,
                self.subscribe("grid_map", grid_map, RELIABLE)?,
            ],
            goal_pose: self.subscribe("goal_pose", ["geometry_msgs", "PoseStamped"], RELIABLE)?,
        })
    }

    pub fn outputs(&mut self) -> Result<Outputs, Fatal> {
        Ok(Outputs {
            plan: self.latch("plan", ["nav_msgs", "Path"])?,
            outcome: self.latch("~/outcome", ["std_msgs", "String"])?,
            passable: self.latch("~/passable", ["nav_msgs", "OccupancyGrid"])?,
        })
    }

    pub fn action(&mut self) -> Result<action::Server, Fatal> {
        let qos = ActionServerQosPolicies {
            goal_service: RELIABLE,
            result_service: RELIABLE,
            cancel_service: RELIABLE,
            feedback_publisher: RELIABLE,
            status_publisher: LATCHED,
        };
        let (name, kind) =
            (self.name("compute_path_to_pose")?, ActionTypeName::new("nav2_msgs", "ComputePathToPose"));
        let mut server: action::Server = self.node.create_action_server(self.mapping, &name, &kind, qos)?;
        self.registry.register(server.goal_server(), WAKE, Interest::READABLE)?;
        self.registry.register(server.result_server(), WAKE, Interest::READABLE)?;
        self.registry.register(server.cancel_server(), WAKE, Interest::READABLE)?;
        Ok(server)
    }

    /// A launch file may give one remap to many nodes, so this is no error.
    pub fn warn_of_idle_remaps(&self) {
        for (from, _) in self.ros.remaps.iter().filter(|(from, _)| !self.names.contains(from)) {
            console::warn(format_args!("the remap of {from} changes nothing: this node has no such name."));
        }
    }
}
