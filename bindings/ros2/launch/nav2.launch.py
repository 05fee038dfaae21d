"""Starts Nav2 with Hillwise in place of its planner_server.

    ros2 launch nav2.launch.py terrain:=site.toml robot:=husky

It runs the bringup that is installed, and changes only what it must as each node comes to be started. So every other
argument, such as params_file or use_sim_time, is Nav2's own.
"""

import atexit
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_share_directory
from launch import LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    GroupAction,
    IncludeLaunchDescription,
    OpaqueFunction,
    Shutdown,
)
from launch.launch_description_sources import AnyLaunchDescriptionSource
from launch_ros.actions import Node, SetParameter
from launch_ros.descriptions import ParameterFile
from nav2_common.launch import RewrittenYaml

ARGUMENTS = {
    "terrain": ("", "A heightmap or a terrain file. By default, that of params_file, or else the map"),
    "robot": ("", "A profile's file, or the name of a bundled one. By default, that of params_file"),
    "avoid_map": (
        "true",
        "Lay the obstacles of Nav2's map over the terrain, which must be in the same frame",
    ),
    "bringup": ("", "A launch file of nav2_bringup, or the full path of your own"),
    "hillwise": ("", "The path of hillwise-ros2. By default, it is sought in PATH and in ~/.cargo/bin"),
}

# A controller needs several poses within its local costmap.
DEFAULTS = {"smooth": True, "spacing_m": 0.1}

REMAPPINGS = [
    ("/tf", "tf"),
    ("/tf_static", "tf_static"),
    # That topic is the navigator's, which then calls the action.
    ("goal_pose", "~/goal_pose"),
    # Where Nav2's RViz looks for it.
    ("~/passable", "global_costmap/costmap"),
]

# The node's status after an error in its files or settings.
REFUSED = 2

# Humble's results have no error code, and its own trees spin and back up after any failure, even of a flat battery.
# Here only the controller's failures lead to a manoeuvre. The planner gets one more try, on a cleared map.
HUMBLE_TREE = """<root main_tree_to_execute="Hillwise">
  <BehaviorTree ID="Hillwise">
    <PipelineSequence>
      <RateController hz="1">
        <RecoveryNode name="Plan" number_of_retries="1">
          PLANNING
          <ClearEntireCostmap service_name="global_costmap/clear_entirely_global_costmap"/>
        </RecoveryNode>
      </RateController>
      <RecoveryNode name="Drive" number_of_retries="8">
        <FollowPath controller_id="FollowPath" path="{path}"/>
        <ReactiveFallback>
          <GoalUpdated/>
          <RoundRobin>
            <ClearEntireCostmap service_name="local_costmap/clear_entirely_local_costmap"/>
            <Wait wait_duration="3"/>
            <BackUp backup_dist="0.3" backup_speed="0.05"/>
            <Spin spin_dist="1.57"/>
          </RoundRobin>
        </ReactiveFallback>
      </RecoveryNode>
    </PipelineSequence>
  </BehaviorTree>
</root>
"""
HUMBLE_PLANNING = {
    "default_nav_to_pose_bt_xml": '<ComputePathToPose planner_id="GridBased" goal="{goal}" path="{path}"/>',
    "default_nav_through_poses_bt_xml": """<Sequence>
            <RemovePassedGoals radius="0.7" input_goals="{goals}" output_goals="{goals}"/>
            <ComputePathThroughPoses planner_id="GridBased" goals="{goals}" path="{path}"/>
          </Sequence>""",
}


def argument(context: LaunchContext, name: str, default: str = "") -> str:
    return str(context.launch_configurations.get(name, default))


def is_set(context: LaunchContext, name: str) -> bool:
    return argument(context, name).lower() in ("true", "1")


def executable(context: LaunchContext) -> str:
    name = os.path.expanduser(argument(context, "hillwise") or "hillwise-ros2")
    found = shutil.which(name) or shutil.which(name, path=os.path.expanduser("~/.cargo/bin"))
    if not found:
        raise RuntimeError(f"There is no program {name}. Install it with Cargo, or give hillwise:=PATH.")
    return found


def stop_if_refused(event: Any, _: LaunchContext) -> list[Any]:
    """Otherwise the lifecycle manager would wait for ever, and its messages would bury the node's."""
    return [Shutdown(reason="Hillwise stopped: see its error above")] if event.returncode == REFUSED else []


def planner(context: LaunchContext, program: str) -> Node:
    files = {key: argument(context, key) for key in ("terrain", "robot")}
    files["obstacles"] = argument(context, "map") if is_set(context, "avoid_map") else ""
    given: dict[str, Any] = {key: os.path.expanduser(value) for key, value in files.items() if value}
    if argument(context, "use_sim_time"):
        given["use_sim_time"] = is_set(context, "use_sim_time")
    shared = []
    if source := argument(context, "params_file"):
        nested = RewrittenYaml(source_file=source, root_key=argument(context, "namespace"), param_rewrites={})
        shared.append(ParameterFile(nested, allow_substs=True))
    return Node(
        executable=program,
        name="planner_server",
        output="screen",
        parameters=[DEFAULTS, *shared, {**given, "managed": True}],
        arguments=["--ros-args", "--log-level", argument(context, "log_level", "info")],
        remappings=REMAPPINGS,
        respawn=is_set(context, "use_respawn"),
        respawn_delay=2.0,
        on_exit=stop_if_refused,
    )


def with_humble_trees(navigator: Node) -> GroupAction:
    """A tree that params_file names still goes before these."""
    folder = Path(tempfile.mkdtemp(prefix="hillwise-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    settings = []
    for key, planning in HUMBLE_PLANNING.items():
        tree = folder / f"{key}.xml"
        tree.write_text(HUMBLE_TREE.replace("PLANNING", planning))
        settings.append(SetParameter(name=key, value=str(tree)))
    return GroupAction([*settings, navigator])


class Swap:
    """Goes through a bringup in launch's own order, so that each condition, scope and namespace holds."""

    def __init__(self, program: str) -> None:
        self.program = program
        self.has_planner = False

    def visit(self, context: LaunchContext, entity: Any) -> list[Any]:
        if isinstance(entity, LaunchDescription | GroupAction | IncludeLaunchDescription):
            return [OpaqueFunction(function=self.visit, args=[it]) for it in entity.visit(context) or []]
        package = entity.node_package if isinstance(entity, Node) else None
        if package == "nav2_bt_navigator" and os.environ.get("ROS_DISTRO") == "humble":
            return [with_humble_trees(entity)]
        if package == "nav2_planner" and (entity.condition is None or entity.condition.evaluate(context)):
            self.has_planner = True
            return [planner(context, self.program)]
        return [entity]

    def confirm(self, _: LaunchContext) -> None:
        if not self.has_planner:
            raise RuntimeError(
                "The bringup has no planner_server that Hillwise can replace. It must start nav2_planner as a Node, "
                "when use_composition is False, and not from a timer, an event handler or an OpaqueFunction."
            )


def bring_up(context: LaunchContext) -> list[Any]:
    localises = argument(context, "map") or is_set(context, "slam")
    name = argument(context, "bringup") or ("bringup_launch.py" if localises else "navigation_launch.py")
    path = Path(get_package_share_directory("nav2_bringup"), "launch", os.path.expanduser(name))
    # An include must be handed each argument that has no default, though it can see them all.
    arguments = {key: value for key, value in context.launch_configurations.items() if isinstance(value, str)}
    # One node cannot be taken out of a composed bringup. Nav2 reads this value as Python.
    arguments["use_composition"] = "False"
    bringup = IncludeLaunchDescription(
        AnyLaunchDescriptionSource(str(path)), launch_arguments=arguments.items()
    )
    swap = Swap(executable(context))
    return [OpaqueFunction(function=swap.visit, args=[bringup]), OpaqueFunction(function=swap.confirm)]


def generate_launch_description() -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=bring_up)])
