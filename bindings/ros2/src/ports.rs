//! The node's topics, services and actions: their names, types and qualities of service.

use std::net::Ipv4Addr;

use ros2_client::action::ActionServerQosPolicies;
use ros2_client::dds::rustdds::mio1::{Interest, Registry, Token};
use ros2_client::dds::rustdds::{DomainParticipant, DomainParticipantBuilder};
use ros2_client::qos::{Durability, History};
use ros2_client::{
    ActionTypeName, Context, Message, MessageTypeName, Name, Node, NodeOptions, Publisher, QosProfile,
    RmwRequestId, ServiceMapping, ServiceTypeName, Subscription,
};

use crate::action::{self, Action};
use crate::clients::Clients;
use crate::environment::{Network, Rmw};
use crate::ros_args::RosArgs;
use crate::service::Service;
use crate::{Fatal, console, msg};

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

/// What Nav2's behaviour trees ask of `planner_server` and its costmap.
pub struct PlannerServices {
    pub to_pose: Action<msg::ComputePathGoal>,
    pub through_poses: Action<msg::ThroughPosesGoal>,
    pub is_path_valid: Service<msg::Path, msg::PathValidity>,
    pub clear: Service<msg::Empty, msg::Empty>,
}

pub struct LifecyclePorts {
    pub events: Publisher<msg::TransitionEvent>,
    pub states: Service<msg::Empty, msg::States>,
    pub transitions: Service<msg::Empty, msg::Transitions>,
    pub graph: Service<msg::Empty, msg::Transitions>,
    pub change_state: Service<msg::Labelled, msg::Success>,
    pub get_state: Service<msg::Empty, msg::Labelled>,
}

pub struct Ports<'a> {
    participant: DomainParticipant,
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
        let node =
            Context::from_domain_participant(participant.clone())?.new_node(ros.node.clone(), options)?;
        let mapping = match network.rmw {
            Rmw::Fastdds => ServiceMapping::Enhanced,
            Rmw::Cyclone => ServiceMapping::Cyclone,
        };
        Ok(Self { participant, node, ros, mapping, registry, names: Vec::new() })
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

    fn publisher<M: Message>(
        &mut self,
        name: &str,
        [package, kind]: [&str; 2],
        qos: QosProfile,
    ) -> Result<Publisher<M>, Fatal> {
        let name = self.name(name)?;
        let topic = self.node.create_topic(&name, MessageTypeName::new(package, kind), &qos)?;
        Ok(self.node.create_publisher(&topic, Some(qos))?)
    }

    fn service<Q: Message + Clone + 'static, R: Message + Default + 'static>(
        &mut self,
        name: &'static str,
        [package, kind]: [&str; 2],
    ) -> Result<Service<Q, R>, Fatal> {
        let (full, kind) = (self.name(name)?, ServiceTypeName::new(package, kind));
        let mut server = self.node.create_server(self.mapping, &full, &kind, RELIABLE, RELIABLE)?;
        self.registry.register(&mut server, WAKE, Interest::READABLE)?;
        let service = Service::new(name, &full, server);
        if matches!(self.mapping, ServiceMapping::Cyclone) {
            service.reply(RmwRequestId::default(), R::default());
        }
        Ok(service)
    }

    pub fn clients(&self) -> Result<Clients, Fatal> {
        let mut events = self.participant.status_listener();
        self.registry.register(&mut events, WAKE, Interest::READABLE)?;
        Ok(Clients::new(self.participant.clone(), events, self.mapping))
    }

    pub fn inputs(&mut self) -> Result<Inputs, Fatal> {
        let (tf, is_simulated) = (["tf2_msgs", "TFMessage"], self.ros.parameters.use_sim_time);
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
            plan: self.publisher("plan", ["nav_msgs", "Path"], LATCHED)?,
            outcome: self.publisher("~/outcome", ["std_msgs", "String"], LATCHED)?,
            passable: self.publisher("~/passable", ["nav_msgs", "OccupancyGrid"], LATCHED)?,
        })
    }

    pub fn planner_services(&mut self) -> Result<PlannerServices, Fatal> {
        Ok(PlannerServices {
            to_pose: self.action(action::Kind::ToPose)?,
            through_poses: self.action(action::Kind::ThroughPoses)?,
            is_path_valid: self.service("is_path_valid", ["nav2_msgs", "IsPathValid"])?,
            clear: self.service(
                "global_costmap/clear_entirely_global_costmap",
                ["nav2_msgs", "ClearEntireCostmap"],
            )?,
        })
    }

    /// Nav2's lifecycle manager waits for `get_state` and then expects the rest, so that comes last.
    pub fn lifecycle(&mut self) -> Result<LifecyclePorts, Fatal> {
        let kind = |name| ["lifecycle_msgs", name];
        Ok(LifecyclePorts {
            events: self.publisher("~/transition_event", kind("TransitionEvent"), RELIABLE)?,
            states: self.service("~/get_available_states", kind("GetAvailableStates"))?,
            transitions: self.service("~/get_available_transitions", kind("GetAvailableTransitions"))?,
            graph: self.service("~/get_transition_graph", kind("GetAvailableTransitions"))?,
            change_state: self.service("~/change_state", kind("ChangeState"))?,
            get_state: self.service("~/get_state", kind("GetState"))?,
        })
    }

    pub fn bond(&mut self) -> Result<Publisher<msg::BondStatus>, Fatal> {
        self.publisher("bond", ["bond", "Status"], RELIABLE)
    }

    fn action<G: Message + Clone + 'static>(&mut self, kind: action::Kind) -> Result<Action<G>, Fatal> {
        let qos = ActionServerQosPolicies {
            goal_service: RELIABLE,
            result_service: RELIABLE,
            cancel_service: RELIABLE,
            feedback_publisher: RELIABLE,
            status_publisher: LATCHED,
        };
        let (name, type_name) = (self.name(kind.name())?, ActionTypeName::new("nav2_msgs", kind.type_name()));
        let mut server: action::Server<G> =
            self.node.create_action_server(self.mapping, &name, &type_name, qos)?;
        self.registry.register(server.goal_server(), WAKE, Interest::READABLE)?;
        self.registry.register(server.result_server(), WAKE, Interest::READABLE)?;
        self.registry.register(server.cancel_server(), WAKE, Interest::READABLE)?;
        let action = Action::new(kind, &name, server);
        if matches!(self.mapping, ServiceMapping::Cyclone) {
            action.reply_to_nobody();
        }
        Ok(action)
    }

    /// A launch file may give one remap to many nodes, so this is no error.
    pub fn warn_of_idle_remaps(&self) {
        for (from, _) in self.ros.remaps.iter().filter(|(from, _)| !self.names.contains(from)) {
            console::warn(format_args!("the remap of {from} changes nothing: this node has no such name."));
        }
    }
}
