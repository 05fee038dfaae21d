"""ComputePathToPose, as Nav2 would call it."""

import json
import math

import messages as m
import site_map as site
from peer import Client, points, stamped, until
from site_map import GOAL, START, at, points_of, reference, same


def fails(client, code, *question):
    reply = client.plan(*question)
    assert (reply.status, reply.result.path.poses) == (m.ABORTED, [])
    outcome = client.node.outcome(error_code=code)
    if m.DISTRIBUTION == "jazzy":
        assert reply.result.error_code == code
        client.node.outcome(reason=reply.result.error_msg)
    return outcome


def test_each_planner_gives_the_path_of_the_program(launch, folder):
    client, ends = Client(launch()), ((18, 2), (18, 14))
    for planner_id, objective in {
        "": "energy",
        "GridBased": "energy",
        "time": "time",
        "distance": "distance",
    }.items():
        reply = client.plan(at(ends[1]), at(ends[0]), planner_id)
        assert reply.status == m.SUCCEEDED
        assert same(points(reply.result.path), points_of(reference(folder, *ends, "--objective", objective)))
        assert client.node.outcome(objective=objective)["error_code"] == 0
    if m.DISTRIBUTION == "jazzy":
        assert (reply.result.error_code, reply.result.error_msg) == (0, "")


def test_without_use_start_it_plans_from_the_robot(launch, folder):
    node = launch()
    client = Client(node)
    fails(client, 202, at(GOAL))
    node.send(*site.initial(START))
    path = until(lambda: points(client.plan(at(GOAL)).result.path), "a path")
    assert same(path, points_of(reference(folder)))
    assert points(client.plan(at(GOAL), at((3, 15))).result.path)[0][:2] == site.xy((3, 15))


def test_each_failure_has_its_code(launch):
    client = Client(launch())
    fails(client, 201, at(GOAL), at(START), "Smac")
    fails(client, 202, stamped(*site.xy(GOAL), frame="odom"), at(START))
    fails(client, 202, at(GOAL), stamped(*site.xy(START), frame=""))
    fails(client, 202, stamped(math.nan, 0), at(START))
    fails(client, 203, at(GOAL), at((-1, 3)))
    fails(client, 204, at((3, site.ROWS)), at(START))
    fails(client, 205, at(GOAL), at((12, 2)))
    fails(client, 206, at((12, 2)), at(START))
    assert fails(client, 208, at(site.PEN), at(START))["outcome"] == "blocked"
    for percentage, words, code in [(0.05, "reserve", 208), (55, "from 0 to 1", 200)]:

        def has_heard(percentage=percentage, words=words):
            client.node.send(*site.battery(percentage))
            client.plan(at(GOAL), at(START))
            return words in client.node.outcome()["reason"]

        until(has_heard, words)
        fails(client, code, at(GOAL), at(START))


def test_a_search_past_its_limit_times_out(launch):
    assert fails(Client(launch("--time-limit", "1e-9")), 207, at(GOAL), at(START))["outcome"] == "undecided"


def test_a_long_search_blocks_nothing_and_a_cancel_stops_it(launch, folder):
    hard = site.make_hard(folder)
    node = launch("--time-limit", "3600")
    client = Client(node)
    long_id, _ = client.offer(*hard)
    result = client.ask("get_result", long_id)

    assert client.plan(stamped(45, 975), hard[1]).status == m.SUCCEEDED
    assert client.offer(*hard, goal_id=long_id)[1] is False
    client.has_status(long_id, m.EXECUTING)

    reply = client.cancel(long_id)
    assert (reply.return_code, [it.goal_id for it in reply.goals_canceling]) == (0, [long_id])
    reply = result()
    assert (reply.status, reply.result.path.poses) == (m.CANCELED, [])
    client.has_status(long_id, m.CANCELED)

    stranger = m.UUID(bytes([7] * 16))
    assert [client.cancel(it).return_code for it in (long_id, stranger)] == [3, 2]
    assert client.ask("get_result", stranger)().status == m.UNKNOWN

    assert [client.offer(*hard)[1] for _ in range(5)] == [True] * 4 + [False]
    assert len(client.cancel(m.UUID(bytes(16))).goals_canceling) == 4


def test_the_payloads_for_fast_dds_have_no_header(launch, folder):
    reply = Client(launch("--rmw", "fastdds"), "fastdds").plan(at(GOAL), at(START))
    assert reply.status == m.SUCCEEDED
    assert same(points(reply.result.path), points_of(reference(folder)))


def shown_after(client, count):
    """The codes on the outcome's topic after so many messages, up to that of one more goal, which fails."""
    fails(client, 201, at(GOAL), at(START), "Smac")
    outcomes = client.node.all_of("rt/hillwise/outcome", m.String)[count:]
    return [json.loads(it.data)["error_code"] for it in outcomes]


def test_an_older_goal_does_not_replace_a_newer_answer(launch, folder):
    hard = site.make_hard(folder)
    client = Client(launch("--time-limit", "2"))
    older, _ = client.offer(*hard)
    fails(client, 204, stamped(-5, 975), hard[1])
    count = len(client.node.all_of("rt/hillwise/outcome", m.String))
    client.ask("get_result", older)()
    assert shown_after(client, count) == [201]


def test_a_cancelled_goal_is_not_shown(launch, folder):
    hard = site.make_hard(folder)
    client = Client(launch("--time-limit", "3600"))
    client.node.reader("rt/hillwise/outcome", m.String)
    goal_id, _ = client.offer(*hard)
    client.cancel(goal_id)
    assert client.ask("get_result", goal_id)().status == m.CANCELED
    assert shown_after(client, 0) == [201]


def test_a_robot_too_near_a_wall_backs_off_but_a_given_start_does_not(launch, folder):
    (folder / "robot.toml").write_text("radius_m = 1.5\n" + site.ROBOT)
    node, tight = launch(), (11, 3)
    client = Client(node)
    fails(client, 205, at(START), at(tight))
    node.send(*site.initial(tight))
    until(lambda: client.plan(at(START)).result.path.poses, "a path")
    result = client.plan(at(START)).result
    assert points(result.path)[0][:2] == site.xy((10, 3))
    node.says("back off")
    if m.DISTRIBUTION == "jazzy":
        assert "back off" in result.error_msg


def test_a_smoothed_path_that_misses_the_exact_goal_says_so(launch, folder):
    (folder / "site.toml").write_text('cell_size_m = 10\nheights = "0 0 0"')
    start_wh = 2 + 1.05 * reference(folder, (0, 0), (2, 0))["energy_wh"]
    (folder / "robot.toml").write_text(site.ROBOT.replace("reserve_wh", f"start_wh = {start_wh}, reserve_wh"))
    client = Client(launch("--smooth"))
    exact, short = (client.plan(stamped(x, 5), stamped(5, 5)) for x in (24, 29))
    assert [(it.status, points(it.result.path)[-1][0]) for it in (exact, short)] == [
        (m.SUCCEEDED, 24),
        (m.SUCCEEDED, 25),
    ]
    client.node.says("keeps to the cell's centre")
    if m.DISTRIBUTION == "jazzy":
        assert (exact.result.error_msg, short.result.error_code) == ("", 0)
        assert "keeps to the cell's centre" in short.result.error_msg
