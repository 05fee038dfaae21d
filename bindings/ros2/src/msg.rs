//! ROS's messages. CDR has no names, so each struct has all the fields of its definition, in their order.

use hillwise::nalgebra::{self, Isometry3, UnitQuaternion};
pub use ros2_client::builtin_interfaces::Time;
use serde::{Deserialize, Serialize};

macro_rules! messages {
    ($($(#[$note:meta])* $name:ident { $($(#[$field_note:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$note])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $name { $($(#[$field_note])* pub $field: $type),* }
        impl ros2_client::Message for $name {}
    )*};
}

/// Serde has no arrays of 36, and this is the same on the wire.
type Covariance = [[f64; 6]; 6];

messages! {
    Header { stamp: Time, frame_id: String }
    Duration { sec: i32, nanosec: u32 }
    Clock { clock: Time }
    /// `std_msgs/String`
    Text { data: String }

    /// A pose, or a `Transform`, which is the same on the wire. The quaternion is x, y, z, w.
    #[derive(Default)]
    Pose { position: [f64; 3], orientation: [f64; 4] }
    PoseStamped { header: Header, pose: Pose }
    PoseWithCovarianceStamped { header: Header, pose: Pose, covariance: Covariance }
    TransformStamped { header: Header, child_frame_id: String, transform: Pose }
    TfMessage { transforms: Vec<TransformStamped> }
    Odometry {
        header: Header,
        child_frame_id: String,
        pose: Pose,
        pose_covariance: Covariance,
        twist: [f64; 6],
        twist_covariance: Covariance,
    }

    Path { header: Header, poses: Vec<PoseStamped> }
    OccupancyGrid {
        header: Header,
        map_load_time: Time,
        resolution: f32,
        width: u32,
        height: u32,
        origin: Pose,
        data: Vec<i8>,
    }

    BatteryState {
        header: Header,
        voltage: f32,
        temperature: f32,
        current: f32,
        charge: f32,
        capacity: f32,
        design_capacity: f32,
        percentage: f32,
        power_supply_status: u8,
        power_supply_health: u8,
        power_supply_technology: u8,
        present: bool,
        cell_voltage: Vec<f32>,
        cell_temperature: Vec<f32>,
        location: String,
        serial_number: String,
    }

    MultiArrayDimension { label: String, size: u32, stride: u32 }
    Float32MultiArray { dim: Vec<MultiArrayDimension>, data_offset: u32, data: Vec<f32> }
    GridMap {
        header: Header,
        resolution: f64,
        length_x: f64,
        length_y: f64,
        pose: Pose,
        layers: Vec<String>,
        basic_layers: Vec<String>,
        data: Vec<Float32MultiArray>,
        outer_start_index: u16,
        inner_start_index: u16,
    }

    ComputePathGoal { goal: PoseStamped, start: PoseStamped, planner_id: String, use_start: bool }
    ThroughPosesGoal { goals: Vec<PoseStamped>, start: PoseStamped, planner_id: String, use_start: bool }
    /// Of both actions.
    ComputePathResult {
        path: Path,
        planning_time: Duration,
        #[cfg(feature = "jazzy")]
        error_code: u16,
        #[cfg(feature = "jazzy")]
        error_msg: String,
    }
    #[derive(Default)]
    PathValidity { is_valid: bool, invalid_pose_indices: Vec<i32> }
    /// ROS pads an empty message with one byte.
    #[derive(Default)]
    Empty { padding: u8 }
    #[derive(Default)]
    Success { success: bool }

    /// A `State` or a `Transition` of `lifecycle_msgs`, or a message that holds only that.
    #[derive(Default)]
    Labelled { id: u8, label: String }
    #[derive(Default)]
    States { states: Vec<Labelled> }
    TransitionDescription { transition: Labelled, start_state: Labelled, goal_state: Labelled }
    #[derive(Default)]
    Transitions { transitions: Vec<TransitionDescription> }
    TransitionEvent { timestamp_ns: u64, description: TransitionDescription }
    BondStatus {
        header: Header,
        id: String,
        instance_id: String,
        active: bool,
        heartbeat_timeout: f32,
        heartbeat_period: f32,
    }
}

impl Pose {
    /// `None` if a number is not finite. A quaternion of zeros was left unset, and is no turn.
    pub fn isometry(&self) -> Option<Isometry3<f64>> {
        let turn = nalgebra::Quaternion::from(self.orientation);
        (self.position.iter().all(|it| it.is_finite()) && turn.norm().is_finite()).then(|| {
            Isometry3::from_parts(
                self.position.into(),
                UnitQuaternion::try_new(turn, 1e-9).unwrap_or_default(),
            )
        })
    }
}

impl From<Isometry3<f64>> for Pose {
    fn from(pose: Isometry3<f64>) -> Self {
        Self { position: pose.translation.vector.into(), orientation: pose.rotation.coords.into() }
    }
}

impl Header {
    pub fn new(stamp: Time, frame: &str) -> Self {
        Self { stamp, frame_id: frame.to_owned() }
    }
}

impl Path {
    pub fn new(header: Header, poses: &[Pose]) -> Self {
        let poses = poses.iter().map(|pose| PoseStamped { header: header.clone(), pose: pose.clone() });
        Self { poses: poses.collect(), header }
    }
}
