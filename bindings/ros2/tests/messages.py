"""ROS's messages as Cyclone DDS writes them, nested as in their definitions.

They share nothing with the node's own.
"""

import os

from cyclonedds.idl import make_idl_struct
from cyclonedds.idl.types import (
    array,
    float32,
    float64,
    int8,
    int32,
    int64,
    sequence,
    uint8,
    uint16,
    uint32,
    uint64,
)

DISTRIBUTION = os.environ.get("HILLWISE_ROS2_DISTRO", "jazzy")
RMW = os.environ.get("HILLWISE_ROS2_RMW", "cyclone")


def message(path, /, **fields):
    package, kind, name = path.split("/")
    return make_idl_struct(name, f"{package}::{kind}::dds_::{name}_", fields)


Time = message("builtin_interfaces/msg/Time", sec=int32, nanosec=uint32)
Duration = message("builtin_interfaces/msg/Duration", sec=int32, nanosec=uint32)
Clock = message("rosgraph_msgs/msg/Clock", clock=Time)
Header = message("std_msgs/msg/Header", stamp=Time, frame_id=str)
String = message("std_msgs/msg/String", data=str)
Dimension = message("std_msgs/msg/MultiArrayDimension", label=str, size=uint32, stride=uint32)
Layout = message("std_msgs/msg/MultiArrayLayout", dim=sequence[Dimension], data_offset=uint32)
Floats = message("std_msgs/msg/Float32MultiArray", layout=Layout, data=sequence[float32])

Point = message("geometry_msgs/msg/Point", x=float64, y=float64, z=float64)
Vector3 = message("geometry_msgs/msg/Vector3", x=float64, y=float64, z=float64)
Quaternion = message("geometry_msgs/msg/Quaternion", x=float64, y=float64, z=float64, w=float64)
Pose = message("geometry_msgs/msg/Pose", position=Point, orientation=Quaternion)
PoseStamped = message("geometry_msgs/msg/PoseStamped", header=Header, pose=Pose)
PoseWithCovariance = message("geometry_msgs/msg/PoseWithCovariance", pose=Pose, covariance=array[float64, 36])
InitialPose = message("geometry_msgs/msg/PoseWithCovarianceStamped", header=Header, pose=PoseWithCovariance)
Twist = message("geometry_msgs/msg/Twist", linear=Vector3, angular=Vector3)
TwistWithCovariance = message(
    "geometry_msgs/msg/TwistWithCovariance", twist=Twist, covariance=array[float64, 36]
)
Transform = message("geometry_msgs/msg/Transform", translation=Vector3, rotation=Quaternion)
TransformStamped = message(
    "geometry_msgs/msg/TransformStamped", header=Header, child_frame_id=str, transform=Transform
)
TFMessage = message("tf2_msgs/msg/TFMessage", transforms=sequence[TransformStamped])

Path = message("nav_msgs/msg/Path", header=Header, poses=sequence[PoseStamped])
Odometry = message(
    "nav_msgs/msg/Odometry",
    header=Header,
    child_frame_id=str,
    pose=PoseWithCovariance,
    twist=TwistWithCovariance,
)
MapMetaData = message(
    "nav_msgs/msg/MapMetaData",
    map_load_time=Time,
    resolution=float32,
    width=uint32,
    height=uint32,
    origin=Pose,
)
OccupancyGrid = message("nav_msgs/msg/OccupancyGrid", header=Header, info=MapMetaData, data=sequence[int8])

BatteryState = message(
    "sensor_msgs/msg/BatteryState",
    header=Header,
    **dict.fromkeys(["voltage", "temperature", "current", "charge", "capacity", "design_capacity"], float32),
    percentage=float32,
    **dict.fromkeys(["power_supply_status", "power_supply_health", "power_supply_technology"], uint8),
    present=bool,
    cell_voltage=sequence[float32],
    cell_temperature=sequence[float32],
    location=str,
    serial_number=str,
)

GridMapInfo = message(
    "grid_map_msgs/msg/GridMapInfo", resolution=float64, length_x=float64, length_y=float64, pose=Pose
)
GridMap = message(
    "grid_map_msgs/msg/GridMap",
    header=Header,
    info=GridMapInfo,
    layers=sequence[str],
    basic_layers=sequence[str],
    data=sequence[Floats],
    outer_start_index=uint16,
    inner_start_index=uint16,
)

Gid = message("rmw_dds_common/msg/Gid", data=array[uint8, 16 if DISTRIBUTION == "jazzy" else 24])
NodeEntitiesInfo = message(
    "rmw_dds_common/msg/NodeEntitiesInfo",
    node_namespace=str,
    node_name=str,
    reader_gid_seq=sequence[Gid],
    writer_gid_seq=sequence[Gid],
)
ParticipantEntitiesInfo = message(
    "rmw_dds_common/msg/ParticipantEntitiesInfo", gid=Gid, node_entities_info_seq=sequence[NodeEntitiesInfo]
)

UUID = message("unique_identifier_msgs/msg/UUID", uuid=array[uint8, 16])
GoalInfo = message("action_msgs/msg/GoalInfo", goal_id=UUID, stamp=Time)
GoalStatus = message("action_msgs/msg/GoalStatus", goal_info=GoalInfo, status=int8)
GoalStatusArray = message("action_msgs/msg/GoalStatusArray", status_list=sequence[GoalStatus])
UNKNOWN, EXECUTING, SUCCEEDED, CANCELED, ABORTED = 0, 2, 4, 5, 6

# rmw_cyclonedds names the caller in the payload. Fast DDS does so beside it.
HEAD = {"client": uint64, "number": int64} if RMW == "cyclone" else {}
# ROS gives a message with no fields one byte.
NOTHING = {"structure_needs_at_least_one_member": uint8}


def service(path, request, reply):
    return message(f"{path}_Request", **HEAD, **request), message(f"{path}_Response", **HEAD, **reply)


def action(name, **goal):
    """The type of its goal, and its services by their names."""
    path = f"nav2_msgs/action/{name}"
    errors = {"error_code": uint16, "error_msg": str} if DISTRIBUTION == "jazzy" else {}
    goal = message(f"{path}_Goal", **goal, start=PoseStamped, planner_id=str, use_start=bool)
    result = message(f"{path}_Result", path=Path, planning_time=Duration, **errors)
    return goal, {
        "send_goal": service(
            f"{path}_SendGoal", {"goal_id": UUID, "goal": goal}, {"accepted": bool, "stamp": Time}
        ),
        "get_result": service(f"{path}_GetResult", {"goal_id": UUID}, {"status": int8, "result": result}),
        "cancel_goal": CancelGoal,
    }


CancelGoal = service(
    "action_msgs/srv/CancelGoal",
    {"goal_info": GoalInfo},
    {"return_code": int8, "goals_canceling": sequence[GoalInfo]},
)
ACTIONS = {
    "compute_path_to_pose": action("ComputePathToPose", goal=PoseStamped),
    "compute_path_through_poses": action("ComputePathThroughPoses", goals=sequence[PoseStamped]),
}

Empty = message("std_msgs/msg/Empty", **NOTHING)
ClearEntireCostmap = service("nav2_msgs/srv/ClearEntireCostmap", {"request": Empty}, {"response": Empty})
IsPathValid = service(
    "nav2_msgs/srv/IsPathValid", {"path": Path}, {"is_valid": bool, "invalid_pose_indices": sequence[int32]}
)

State = message("lifecycle_msgs/msg/State", id=uint8, label=str)
Transition = message("lifecycle_msgs/msg/Transition", id=uint8, label=str)
STEP = {"transition": Transition, "start_state": State, "goal_state": State}
TransitionDescription = message("lifecycle_msgs/msg/TransitionDescription", **STEP)
TransitionEvent = message("lifecycle_msgs/msg/TransitionEvent", timestamp=uint64, **STEP)
ChangeState = service("lifecycle_msgs/srv/ChangeState", {"transition": Transition}, {"success": bool})
GetState = service("lifecycle_msgs/srv/GetState", NOTHING, {"current_state": State})
GetAvailableStates = service(
    "lifecycle_msgs/srv/GetAvailableStates", NOTHING, {"available_states": sequence[State]}
)
GetAvailableTransitions = service(
    "lifecycle_msgs/srv/GetAvailableTransitions",
    NOTHING,
    {"available_transitions": sequence[TransitionDescription]},
)
BondStatus = message(
    "bond/msg/Status",
    header=Header,
    id=str,
    instance_id=str,
    active=bool,
    heartbeat_timeout=float32,
    heartbeat_period=float32,
)
