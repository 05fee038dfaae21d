"""nav2.launch.py over a bringup of Nav2's shape, and the node as that starts it."""

import itertools
import math
import os
from types import SimpleNamespace
from xml.etree import ElementTree

import launch_stand_in as ros
import messages as m
import pytest
import site_map as site
from clients import CLEAR, THROUGH_POSES, Client, Manager, Service
from peer import link, points, stamped, until
from site_map import GOAL, START, at

PARAMETERS = """
controller_server:
  ros__parameters: { controller_frequency: 20.0, gap: wide }
global_costmap:
  global_costmap:
    ros__parameters: { robot_base_frame: base_footprint, global_frame: map, plugins: [static_layer] }
planner_server:
  ros__parameters:
    expected_planner_frequency: 20.0
    planner_plugins: [Hybrid]
    Hybrid: { plugin: some::Planner }
    spacing_m: 0.4
"""


@pytest.fixture
def bring_up(folder, monkeypatch):
    monkeypatch.setenv("ROS_DISTRO", m.DISTRIBUTION)
    (folder / "params.yaml").write_text(PARAMETERS)
    defaults = {"params_file": str(folder / "params.yaml"), "use_sim_time": "false", "log_level": "info"}
    declared = [ros.DeclareLaunchArgument(name, default_value=it) for name, it in defaults.items()]
    servers = [ros.Node(package=f"nav2_{it}") for it in ("controller", "planner", "bt_navigator")]
    navigation = [
        *declared,
        ros.GroupAction(
            [ros.SetParameter("for_others", 1), *servers], ros.Condition("use_composition", "False")
        ),
        ros.GroupAction([ros.Node(package="composed")], ros.Condition("use_composition", "True")),
    ]
    namespaced = [
        ros.Set("ros_namespace", "/r1"),
        ros.Node(package="nav2_amcl"),
        ros.IncludeLaunchDescription("navigation_launch.py", launch_arguments=[("namespace", "r1")]),
    ]
    files = {
        "navigation_launch.py": ros.LaunchDescription(navigation),
        "bringup_launch.py": ros.LaunchDescription([ros.GroupAction(namespaced)]),
        "/home/own.py": ros.LaunchDescription(servers[:1]),
    }
    given = {"hillwise": os.environ["HILLWISE_ROS2"], "robot": str(folder / "robot.toml")}
    return lambda **arguments: ros.run(folder, files, **{**given, **arguments})


def write_map(folder):
    """A wall over column 6, from the north edge down to row 12."""
    pixels = (0 if (col == 6 and row <= 12) else 254 for row in range(site.ROWS) for col in range(site.COLS))
    (folder / "map.pgm").write_bytes(b"P5 %d %d 255\n" % (site.COLS, site.ROWS) + bytes(pixels))
    keys = "resolution: 2\norigin: [500, -120, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2"
    (folder / "map.yaml").write_text(f"image: map.pgm\n{keys}\n")
    return str(folder / "map.yaml")


def test_the_whole_bringup_has_hillwise_for_its_planner(bring_up, launch, folder):
    started = bring_up(terrain=str(folder / "site.toml"), map=write_map(folder), use_composition="True")
    assert list(started) == ["nav2_amcl", "nav2_controller", "hillwise", "nav2_bt_navigator"]
    node = launch(*started["hillwise"].words, terrain=None)
    assert "warning" not in node.log()
    assert Manager(node, "planner_server", "r1/").start().id == "planner_server"
    assert node.latest("r1/global_costmap/costmap", m.OccupancyGrid).info.width == site.COLS

    # The navigator starts only if it finds these three.
    client, through = Client(node, namespace="r1/"), Client(node, THROUGH_POSES, "r1/")
    Service(node, f"r1/{CLEAR}", m.ClearEntireCostmap).call(m.Empty(0))
    robot = m.TFMessage([link("map", "base_footprint", *site.xy(START))])
    until(
        lambda: node.send("r1/tf", robot) or client.plan(at(START)).status == m.SUCCEEDED, "the robot's pose"
    )
    path = points(client.plan(at(GOAL), None, "GridBased").result.path)
    assert 0.2 < max(math.dist(a[:2], b[:2]) for a, b in itertools.pairwise(path)) <= 0.4 + 1e-6
    assert min(y for _, y, _ in path) <= -110, "round the map's wall"
    assert through.plan([at((3, 9)), at(START)], None, "Hybrid").status == m.SUCCEEDED
    node.send("r1/planner_server/goal_pose", at((3, 9)))
    node.outcome(topic="r1/planner_server/outcome", goal={"col": 3, "row": 9})


def test_a_map_alone_is_level_ground(bring_up, launch, folder):
    node = launch(
        *bring_up(map=write_map(folder), bringup="navigation_launch.py")["hillwise"].words, terrain=None
    )
    Manager(node, "planner_server").start()
    path = points(Client(node).plan(at((8, 3)), at(START)).result.path)
    assert {z for *_, z in path} == {0}
    assert min(y for _, y, _ in path) <= -110


def test_a_refused_setting_ends_the_launch(bring_up, launch):
    started = bring_up(log_level="fatal")
    assert "nav2_amcl" not in started
    node = launch(*started["hillwise"].words, terrain=None, error="there is no terrain")
    on_exit = started["hillwise"].process["on_exit"]
    assert [
        len(on_exit(SimpleNamespace(returncode=it), None)) for it in (node.process.returncode, -9, 0)
    ] == [1, 0, 0]


def test_what_cannot_be_swapped_is_an_error(bring_up):
    with pytest.raises(RuntimeError, match="no planner_server"):
        bring_up(bringup="/home/own.py")
    with pytest.raises(RuntimeError, match="no program /gone"):
        bring_up(hillwise="/gone")


def test_only_humble_gets_trees_and_they_do_not_move_the_robot_after_a_failed_plan(bring_up):
    words = bring_up()["nav2_bt_navigator"].words
    trees = dict(word.split(":=") for word in words if word.startswith("default_nav_"))
    assert len(trees) == (2 if m.DISTRIBUTION == "humble" else 0)
    for key, path in trees.items():
        [[[planning, driving]]] = ElementTree.parse(path).getroot()
        planner = "ComputePathToPose" if key == "default_nav_to_pose_bt_xml" else "ComputePathThroughPoses"
        tags = [{it.tag for it in part.iter()} & {planner, "Spin", "BackUp"} for part in (planning, driving)]
        assert tags == [{planner}, {"Spin", "BackUp"}]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_parameter_file_from_windows_is_read_and_flags_go_before_it(launch, folder, encoding):
    keys = (
        f"terrain: {folder}/site.toml",
        f"robot: {folder}/robot.toml",
        "frame: wrong",
        "objective: time",
        "smoth: 1",
    )
    text = "\r\n    ".join(["hillwise:\r\n  ros__parameters:", *keys])
    (folder / "a.yaml").write_bytes(text.encode(encoding))
    ros_args = "--ros-args", "--params-file", folder / "a.yaml", "--log-level", "WARN"
    node = launch(
        "--frame", "map", *ros_args, terrain=None, says="a.yaml:7: this node has no parameter `smoth`"
    )
    assert Client(node).plan(at(GOAL), stamped(*site.xy(START))).status == m.SUCCEEDED
    assert node.outcome(outcome="reached")["objective"] == "time"
    assert "is ready" not in node.log()
