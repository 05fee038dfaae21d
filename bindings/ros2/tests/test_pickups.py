"""A pickup gives its energy once. The robot is on a level strip, with 4 Wh to be had in column 2."""

import messages as m
import pytest
import site_map as site
from clients import Client
from peer import stamped
from site_map import battery

STRIP = f"""
cell_size_m = 10
heights = "{"0 " * 40}"
resources = [{{ kind = "pickup", at = "2,0", energy_wh = 4 }}]
"""


def at(col):
    return stamped(10 * col + 5, 5)


def drive(node, col, **outcome):
    return node.outcome([site.odometry("map", 10 * col + 5, 5)], start={"col": col, "row": 0}, **outcome)


@pytest.fixture
def node(launch, folder):
    """At the pickup, with 1 Wh over its reserve, on its way to a goal that needs it."""
    (folder / "site.toml").write_text(STRIP)
    (folder / "robot.toml").write_text(site.ROBOT.replace("reserve_wh", "start_wh = 3, reserve_wh"))
    node = launch("--makes-stops")
    node.outcome([site.odometry("map", 25, 5), ("goal_pose", at(16))], outcome="reached")
    return node


def test_a_pickup_counts_until_the_battery_reports_it_and_never_again(node):
    client = Client(node)
    assert client.plan(at(16)).status == m.SUCCEEDED
    # A small rise comes off the pickup, so a new goal ends with as much as before.
    before = node.outcome(outcome="reached")
    node.send(*battery(0.16))
    node.outcome([("goal_pose", at(15))], goal={"col": 15, "row": 0})
    after = node.outcome([battery(0.16), ("goal_pose", at(16))], goal={"col": 16, "row": 0})
    assert after["final_stamina_wh"] == pytest.approx(before["final_stamina_wh"], abs=1e-4)

    node.outcome([battery(0.35)], outcome="reached", stops=[])
    # Were it still there, it would make up for this.
    node.outcome([battery(0.15)], outcome="exhausted")
    assert client.plan(at(16)).status == m.ABORTED
    node.outcome([("goal_pose", at(15))], goal={"col": 15, "row": 0}, outcome="exhausted")


def test_a_pickup_is_gone_once_the_robot_has_left_it(node):
    drive(node, 3, outcome="exhausted")
    assert Client(node).plan(at(16), at(1)).status == m.ABORTED


def test_a_start_that_is_only_asked_about_uses_nothing_up(node):
    client = Client(node)
    assert [client.plan(at(16), at(col)).status for col in (2, 4, 2)] == [m.SUCCEEDED] * 3
