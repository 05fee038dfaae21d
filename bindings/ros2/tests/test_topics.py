"""A goal on goal_pose, and what bears on its path."""

import math

import messages as m
import pytest
import site_map as site
from clients import Client
from peer import header, link, points, stamped, until
from site_map import GOAL, START, at, battery, initial, points_of, reference, same, xy


def keys(cell):
    return {"col": cell[0], "row": cell[1]}


def follow(node, goal=GOAL, **outcome):
    return node.outcome([initial(START), ("goal_pose", at(goal))], **(outcome or {"goal": keys(goal)}))


def has_path(node, wanted, repeating=()):
    return node.latest("plan", m.Path, lambda it: same(points(it), wanted), repeating)


def axes(q):
    """Where a quaternion points the robot's nose and its left side."""
    ahead = (1 - 2 * (q.y**2 + q.z**2), 2 * (q.x * q.y + q.w * q.z), 2 * (q.x * q.z - q.w * q.y))
    left = (2 * (q.x * q.y - q.w * q.z), 1 - 2 * (q.x**2 + q.z**2), 2 * (q.y * q.z + q.w * q.x))
    return ahead, left


def test_the_path_and_its_poses_are_those_of_the_program(launch, folder):
    node, wanted = launch(), reference(folder)
    outcome = node.outcome([initial(START), ("goal_pose", at(GOAL, 120))], outcome="reached")
    assert outcome["energy_wh"] == pytest.approx(wanted["energy_wh"])
    assert outcome.keys() == wanted.keys() - {"path"} | {"error_code"}
    path = has_path(node, points_of(wanted))
    assert {it.header.frame_id for it in [path, *path.poses]} == {"map"}
    assert min(abs(max((it[key] for it in wanted["path"]), key=abs)) for key in ("pitch_deg", "roll_deg")) > 2
    for ours, theirs in zip(path.poses[:-1], wanted["path"], strict=False):
        ahead, left = axes(ours.pose.orientation)
        heading, pitch, roll = (math.radians(theirs[f"{key}_deg"]) for key in ("heading", "pitch", "roll"))
        level = math.cos(pitch)
        assert ahead == pytest.approx(
            (math.sin(heading) * level, math.cos(heading) * level, math.sin(pitch)), abs=1e-3
        )
        assert left[2] == pytest.approx(math.sin(roll) * level, abs=1e-3)
    ahead, _ = axes(path.poses[-1].pose.orientation)
    assert math.degrees(math.atan2(ahead[1], ahead[0])) == pytest.approx(120)


def test_a_smoothed_path_joins_the_exact_ends(launch, folder):
    flags = ["--smooth", "--spacing", "0.25"]
    reply = Client(launch(*flags)).plan(stamped(551.3, -95.6), stamped(504.4, -90.7))
    assert same(
        points(reply.result.path), points_of(reference(folder, "map:504.4,-90.7", "map:551.3,-95.6", *flags))
    )
    assert points(reply.result.path)[-1][:2] == (551.3, -95.6)


def test_the_pose_comes_from_odometry_or_tf_and_a_goal_from_any_linked_frame(launch):
    node = launch()
    assert "pose is not known" in node.outcome([("goal_pose", at(GOAL))], error_code=202)["reason"]
    node.outcome([site.odometry("map", *xy((4, 12)))], start=keys((4, 12)), outcome="reached")

    # The way from the robot goes up to `earth`, and down to the map. Each static link has a message of its own.
    node.send("tf_static", m.TFMessage([link("earth", "map", -500, 100)]))
    node.send("tf_static", m.TFMessage([link("earth", "odom", 1, 1, 90)]))
    node.outcome([site.odometry("odom", 2, -6)], start=keys((3, 6)))
    node.outcome([("tf", m.TFMessage([link("odom", "base_link", 6, -10, -90)]))], start=keys((5, 4)))
    node.outcome([("goal_pose", stamped(6, -4, frame="base_link"))], goal=keys((8, 6)))

    assert (
        "`moon`" in node.outcome([("goal_pose", stamped(*xy(GOAL), frame="moon"))], error_code=202)["reason"]
    )
    has_path(node, [])


def test_a_failure_has_an_empty_path_and_a_charge_brings_the_path_back(launch, folder):
    node, wanted = launch(), reference(folder)
    follow(node, site.PEN, outcome="blocked", error_code=208)
    has_path(node, [])
    follow(node)
    short = node.outcome([battery(0.125)], outcome="exhausted", error_code=290)
    assert short["reason"].startswith("Out of stamina")
    assert short["distance_m"] > 0, "a part of the way could be driven"
    has_path(node, [])
    outcome = node.outcome([battery(math.nan, 3, 4)], outcome="reached")
    assert outcome["final_stamina_wh"] == pytest.approx(15 - wanted["energy_wh"])
    has_path(node, points_of(wanted))
    assert "reserve" in node.outcome([battery(0.1)], outcome="exhausted")["reason"]
    assert "from 0 to 1" in node.outcome([battery(80)], error_code=292)["reason"]
    has_path(node, [])
    has_path(node, points_of(wanted), [battery(1)])


def test_live_heights_move_the_path_as_they_would_on_file(launch, folder, monkeypatch):
    node, before = launch(), points_of(reference(folder))
    follow(node)
    rocks, ground = {(14, 9), (14, 10), (13, 9), (13, 10), (13, 11)}, site.height_m
    monkeypatch.setattr(site, "height_m", lambda col, row: ground(col, row) + 4 * ((col, row) in rocks))
    (folder / "site.toml").write_text(site.terrain())
    after = points_of(reference(folder))
    assert not same(before, after)

    def reading(x, y):
        """In a frame at 520, -110 and 30 m up, turned a quarter to the left. Its south is not seen."""
        col, row = int((520 - y - 500) // 2), int(site.ROWS - (-110 + x + 120) / 2)
        return math.nan if row > 12 else site.height_m(col, row) - 30

    node.send("tf_static", m.TFMessage([link("map", "survey", 520, -110, 90, z=30)]))
    has_path(node, after, [site.grid_map("survey", (6, -7), (32, 44), 0.5, reading, start=(5, 17))])


def test_a_grid_map_in_an_unknown_frame_waits_for_it(launch, folder):
    node = launch()
    client = Client(node)
    node.send(*site.grid_map("moon", xy((13, 9)), (5, 5), 2, lambda *_: 90))
    node.says("no transform links `moon`")
    assert same(points(client.plan(at(GOAL), at(START)).result.path), points_of(reference(folder)))
    node.send("tf_static", m.TFMessage([link("map", "moon", 0, 0)]))
    assert until(lambda: height_at(client, (14, 9)) == pytest.approx(90), "the new height")


def height_at(client, cell):
    return points(client.plan(at(cell), at(cell)).result.path)[0][2]


def test_a_grid_map_that_was_latched_before_the_node_started_is_used(launch):
    early, late = (site.grid_map("map", xy((13, 9)), (5, 5), 2, lambda *_, z=z: z) for z in (90, 70))
    client = Client(launch(latched=[early]))
    assert until(lambda: height_at(client, (14, 9)) == pytest.approx(90), "the latched height")
    # Cyclone sends the past even to the node's volatile subscription. Other middleware need not.
    if m.RMW == "cyclone":
        until(client.node.writers["rt/grid_map"].has_latched_reader, "a latched subscription")
    client.node.send(*late)
    assert until(lambda: height_at(client, (14, 9)) == pytest.approx(70), "the later height")


def test_a_new_goal_takes_the_old_path_away_while_it_is_planned(launch, folder):
    goal, start = site.make_hard(folder)
    node = launch("--time-limit", "3600")
    node.outcome(
        [site.odometry("map", start.pose.position.x, start.pose.position.y), ("goal_pose", stamped(65, 975))],
        outcome="reached",
    )
    node.send("goal_pose", goal)
    assert node.outcome(outcome="planning")["error_code"] is None
    has_path(node, [])


def test_the_action_leaves_the_followed_path_alone_until_the_robot_arrives(launch):
    node = launch()
    client = Client(node)
    follow(node)
    assert client.plan(at((1, 1)), at(START)).status == m.SUCCEEDED

    def is_shown():
        node.send(*initial(GOAL))
        client.plan(at((1, 2)), at(START))
        return any(points(it)[-1][:2] == xy((1, 2)) for it in node.all_of("rt/plan", m.Path) if it.poses)

    until(is_shown, "the action's path on plan")
    assert all(points(it)[-1][:2] != xy((1, 1)) for it in node.all_of("rt/plan", m.Path) if it.poses)


def test_names_and_stamps_follow_the_arguments_of_a_launch_file(launch):
    remaps = ["__node:=planner", "__ns:=/r1", "plan:=route", "/tf:=tf", "cmd_vel:=drive"]
    ros = ["--ros-args", *(word for rule in remaps for word in ("-r", rule)), "-p", "use_sim_time:=true"]
    node = launch("--frame", "site", "--base-frame", "body", *ros, ROS_LOCALHOST_ONLY="1")
    node.says("/r1/cmd_vel changes nothing")
    inputs = [
        ("clock", m.Clock(m.Time(77, 5))),
        ("r1/tf", m.TFMessage([link("site", "body", *xy(START))])),
        ("r1/goal_pose", stamped(*xy(GOAL), frame="site")),
    ]
    path = node.latest("r1/route", m.Path, lambda it: it.poses and it.header.stamp.sec, inputs)
    assert path.header == m.Header(m.Time(77, 5), "site")
    assert node.outcome(topic="r1/planner/outcome", outcome="reached")["start"] == keys(START)


def test_a_message_of_another_shape_is_left_out(launch):
    node = launch()
    short = m.message("sensor_msgs/msg/BatteryState", header=m.Header)(header())

    def has_complained():
        """The topic is best effort, so the first message may be lost."""
        node.send("battery_state", short)
        return "battery_state: a message cannot be read" in node.log()

    until(has_complained, "a complaint")
    assert follow(node, outcome="reached")["error_code"] == 0


def test_the_node_is_listed_in_the_graph(launch):
    node = launch()
    listed = until(lambda: node.all_of("ros_discovery_info", m.ParticipantEntitiesInfo), "the node's entry")
    assert [(it.node_namespace, it.node_name) for it in listed[-1].node_entities_info_seq] == [
        ("/", "hillwise")
    ]
