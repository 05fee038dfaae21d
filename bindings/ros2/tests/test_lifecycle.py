"""The node under a lifecycle manager."""

import messages as m
import site_map as site
from clients import Client, Manager, Service
from peer import until
from site_map import GOAL, START, at


def test_it_plans_and_keeps_its_bond_only_while_active(launch):
    node = launch("--managed")
    manager, client = Manager(node), Client(node)
    assert manager.state() == (1, "unconfigured")
    assert not manager.change(Manager.ACTIVATE)
    assert client.offer(at(GOAL), at(START))[1] is False
    node.send("goal_pose", at(GOAL))
    node.says("goal_pose: a goal is left out")

    first = manager.start()
    assert (first.id, first.heartbeat_timeout) == ("hillwise", 4)
    assert (
        manager.heartbeat(lambda it: it.header.stamp != first.header.stamp).instance_id == first.instance_id
    )
    assert client.plan(at(GOAL), at(START)).status == m.SUCCEEDED

    assert manager.change(Manager.DEACTIVATE) and manager.state() == (2, "inactive")
    assert manager.heartbeat(lambda it: not it.active).instance_id == first.instance_id
    assert client.offer(at(GOAL), at(START))[1] is False

    assert manager.change(Manager.CLEANUP)
    assert manager.start().instance_id != first.instance_id
    assert client.plan(at(GOAL), at(START)).status == m.SUCCEEDED
    assert all(manager.change(it) for it in (Manager.DEACTIVATE, Manager.CLEANUP, Manager.SHUTDOWN))
    assert manager.state() == (4, "finalized")


def test_the_heartbeat_outlasts_a_long_search_and_deactivating_ends_every_goal(launch, folder):
    goal, start = site.make_hard(folder)
    node = launch("--managed", "--time-limit", "3600")
    manager, client = Manager(node), Client(node)
    manager.start()
    here = site.odometry("map", start.pose.position.x, start.pose.position.y)
    node.outcome([here, ("goal_pose", goal)], outcome="planning")
    result = client.ask("get_result", client.offer(goal, start)[0])
    beats = len(node.all_of("rt/bond", m.BondStatus))
    until(lambda: len(node.all_of("rt/bond", m.BondStatus)) > beats + 2, "more heartbeats")

    assert manager.change(Manager.DEACTIVATE)
    assert result().status == m.ABORTED
    assert "deactivated" in node.outcome(error_code=200)["reason"]


def test_with_no_manager_it_starts_active_and_answers_ros2_lifecycle(launch):
    node = launch()
    node.reader("rt/hillwise/transition_event", m.TransitionEvent, latched=False)
    manager = Manager(node)
    assert manager.state() == (3, "active")
    assert not manager.change(Manager.CONFIGURE)
    node.says("--managed")

    def transitions(name):
        listed = Service(node, f"hillwise/{name}", m.GetAvailableTransitions).call().available_transitions
        return {(it.transition.id, it.transition.label, it.start_state.id, it.goal_state.id) for it in listed}

    available = transitions("get_available_transitions")
    assert available == {(4, "deactivate", 3, 14), (7, "shutdown", 3, 12)}
    assert available | {(1, "configure", 1, 10)} < transitions("get_transition_graph")
    states = Service(node, "hillwise/get_available_states", m.GetAvailableStates).call().available_states
    assert m.State(11, "cleaningup") in states

    assert manager.change(0, "shutdown")
    node.latest("hillwise/transition_event", m.TransitionEvent, lambda it: it.goal_state.label == "finalized")
    events = node.all_of("rt/hillwise/transition_event", m.TransitionEvent)
    assert [(it.transition.id, it.start_state.id, it.goal_state.id) for it in events] == [
        (7, 3, 12),
        (50, 12, 4),
    ]
