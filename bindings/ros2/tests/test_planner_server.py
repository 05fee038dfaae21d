"""What Nav2 asks beside ComputePathToPose, and routes that need a stop."""

import math

import messages as m
import pytest
import site_map as site
from clients import CLEAR, THROUGH_POSES, Client, Service
from peer import header, link, points, stamped, until
from site_map import GOAL, START, at, points_of, reference, same

# A level strip of 400 m, which takes 6 Wh. The robot has 4 above its reserve.
STRIP = f"""
cell_size_m = 10
heights = "{"0 " * 40}"
resources = [{{ kind = "charger", at = "20,0", name = "dock" }}]
"""


@pytest.fixture
def strip(folder):
    (folder / "site.toml").write_text(STRIP)
    (folder / "robot.toml").write_text(site.ROBOT.replace("reserve_wh", "start_wh = 6, reserve_wh"))


def validity(node):
    service = Service(node, "is_path_valid", m.IsPathValid)

    def check(poses, frame="map"):
        reply = service.call(m.Path(header(frame), poses))
        return reply.is_valid, list(reply.invalid_pose_indices)

    return check


def rock(cell, height_m=90):
    return site.grid_map("map", site.xy(cell), (1, 1), 2, lambda *_: height_m)


def test_a_path_through_poses_is_that_of_the_program_and_keeps_their_order(launch, folder):
    client, cells = Client(launch("--any-order"), THROUGH_POSES), [(22, 15), (4, 14)]
    reply = client.plan([*map(at, cells), at(GOAL)], at(START))
    assert reply.status == m.SUCCEEDED
    wanted = reference(folder, START, GOAL, "--via", "22,15", "--via", "4,14")
    assert same(points(reply.result.path), points_of(wanted))

    client.fails(309, [], at(START))
    client.fails(301, [at(GOAL)], at(START), "Smac")
    client.fails(302, [stamped(0, 0, frame="moon"), at(GOAL)], at(START))
    assert "Waypoint 2" in client.fails(304, [at(GOAL), at((-1, 3)), at(GOAL)], at(START))["reason"]
    assert "waypoint 1" in client.fails(306, [at((12, 2)), at(GOAL)], at(START))["reason"]
    client.fails(308, [at(site.PEN), at(GOAL)], at(START))


def test_a_smoothed_path_passes_each_pose_exactly(launch):
    """The navigator drops a pose only once the robot has come near it."""
    client = Client(launch("--smooth"), THROUGH_POSES)
    path = client.plan([stamped(508.1, -110.2), stamped(516.7, -92.4)], at(START)).result.path
    assert (508.1, -110.2) in [it[:2] for it in points(path)]


def test_one_battery_serves_all_the_poses(launch, strip):
    client = Client(launch(), THROUGH_POSES)
    assert client.plan([stamped(155, 5)], stamped(5, 5)).status == m.SUCCEEDED
    client.fails(391, [stamped(155, 5), stamped(5, 5)], stamped(5, 5))


def test_a_route_with_a_stop_is_refused_and_its_legs_are_not(launch, strip):
    node = launch()
    client, goal = Client(node), stamped(395, 5)
    outcome = client.fails(291, goal, stamped(5, 5))
    assert outcome["outcome"] == "needs_stop"
    assert 'charger "dock" at 205.00, 5.00' in outcome["reason"]
    assert node.latest("plan", m.Path).poses == []
    [stop] = outcome["stops"]
    dock = stamped(stop["x"], stop["y"])
    assert client.plan(dock, stamped(5, 5)).status == m.SUCCEEDED

    def status_at(percentage):
        node.send(*site.battery(percentage))
        return client.plan(goal, dock).status

    until(lambda: status_at(0.15) == m.ABORTED, "a refusal to leave the charger")
    client.fails(291, goal, dock)
    client.fails(290, goal, stamped(5, 5))
    until(lambda: status_at(1) == m.SUCCEEDED, "a path once it is charged")


def test_a_longer_route_with_no_stop_is_taken(launch, folder):
    """The short way is over a hill, and needs the charger on top."""
    rows = ["0 0 4 8 4 0 0", "0 # # # # # 0", "0 0 0 0 0 0 0"]
    terrain = 'cell_size_m = 10\nheights = """\n' + "\n".join(rows) + '\n"""\n'
    (folder / "site.toml").write_text(terrain + 'resources = [{ kind = "charger", at = "3,0" }]')
    (folder / "robot.toml").write_text(site.ROBOT.replace("reserve_wh", "start_wh = 3.6, reserve_wh"))
    assert reference(folder, (0, 0), (6, 0), "--objective", "distance")["stops"]
    client = Client(launch())
    reply = client.plan(stamped(65, 25), stamped(5, 25), "distance")
    assert (35, 5, 0) in points(reply.result.path)
    assert client.node.outcome(outcome="reached")["stops"] == []


@pytest.mark.parametrize("makes_stops", [False, True])
def test_a_path_with_a_stop_is_valid_only_for_a_caller_who_makes_it(launch, strip, makes_stops):
    node = launch("--ros-args", "-p", f"makes_stops:={makes_stops}")
    check, poses = validity(node), [stamped(x, 5) for x in range(5, 400, 30)]
    assert check(poses) == ((True, []) if makes_stops else (False, [7]))
    assert check(poses[:5]) == (True, [])
    until(lambda: node.send(*site.battery(0.15)) or check(poses[:5]) == (False, [3]), "too low a charge")


def test_a_path_is_valid_until_the_way_ahead_closes(launch):
    node = launch("--smooth", "--spacing", "0.5")
    check, poses = validity(node), Client(node).plan(at(GOAL), at(START)).result.path.poses
    assert check(poses) == (True, [])
    assert check([]) == check(poses, "moon") == check([stamped(math.nan, 0)]) == (False, [])
    assert check([at(START), at((5, 3)), at(GOAL)]) == (False, [2]), "through the wall"
    assert check([at((12, 2)), at(START)]) == (False, [0])
    assert check([at(START), at((-1, 3)), at(START)]) == (False, [1])
    node.send("tf_static", m.TFMessage([link("map", "odom", *site.xy(START))]))
    until(lambda: check([stamped(0, 0), stamped(4, 0)], "odom")[0], "a path in another frame")

    place = poses[30].pose.position
    node.send(*site.grid_map("map", (place.x, place.y), (3, 3), 1, lambda *_: 90))
    [index] = until(lambda: check(poses)[1], "a pose that is closed")
    assert 20 < index <= 30
    past = site.odometry("map", poses[50].pose.position.x, poses[50].pose.position.y)
    until(lambda: node.send(*past) or check(poses)[0], "a path whose obstacle is behind the robot")


def test_a_car_that_starts_in_reverse_has_a_valid_path(launch, folder):
    (folder / "site.toml").write_text('cell_size_m = 1\nheights = """\n' + ("0 " * 16 + "\n") * 12 + '"""')
    (folder / "robot.toml").write_text("turn_radius_m = 2\nreverse_speed_mps = 1\n" + site.ROBOT)
    node = launch("--smooth", "--spacing", "0.1")
    check, poses = validity(node), Client(node).plan(stamped(3.5, 4.5), stamped(12.5, 7.5)).result.path.poses
    assert [check(poses[first:]) for first in range(0, len(poses), 20)] == [(True, [])] * len(poses[::20])
    assert len(poses) > 80


def test_clearing_forgets_all_heights_but_the_newest(launch):
    node = launch()
    client, clear, cells = Client(node), Service(node, CLEAR, m.ClearEntireCostmap), [(3, 3), (6, 6)]

    def heights():
        return [round(points(client.plan(at(it), at(it)).result.path)[0][2], 3) for it in cells]

    for message in rock(cells[0], 80), rock(cells[0]), rock(cells[1]):
        node.send(*message)
    until(lambda: heights() == [90, 90], "both rocks")
    clear.call(m.Empty(0))
    assert heights() == [site.height_m(*cells[0]), 90]
    node.send(*rock(cells[0]))
    until(lambda: heights() == [90, 90], "the first rock again")
    clear.call(m.Empty(0))
    assert heights() == [90, site.height_m(*cells[1])]
