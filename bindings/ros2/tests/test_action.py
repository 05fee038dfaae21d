"""ComputePathToPose, as Nav2 would call it."""

import json
import math

import messages as m
import site_map as site
from clients import Client, Service
from peer import header, points, stamped, until
from site_map import GOAL, START, at, points_of, reference, same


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
    client.fails(202, at(GOAL))
    node.send(*site.initial(START))
    path = until(lambda: points(client.plan(at(GOAL)).result.path), "a path")
    assert same(path, points_of(reference(folder)))
    assert points(client.plan(at(GOAL), at((3, 15))).result.path)[0][:2] == site.xy((3, 15))


def test_each_failure_has_its_code(launch):
    client = Client(launch())
    client.fails(201, at(GOAL), at(START), "Smac")
    client.fails(202, stamped(*site.xy(GOAL), frame="odom"), at(START))
    client.fails(202, at(GOAL), stamped(*site.xy(START), frame=""))
    client.fails(202, stamped(math.nan, 0), at(START))
    client.fails(203, at(GOAL), at((-1, 3)))
    client.fails(204, at((3, site.ROWS)), at(START))
    client.fails(205, at(GOAL), at((12, 2)))
    client.fails(206, at((12, 2)), at(START))
    assert client.fails(208, at(site.PEN), at(START))["outcome"] == "blocked"
    for percentage, words, code in [(0.05, "reserve", 290), (55, "from 0 to 1", 292)]:

        def has_heard(percentage=percentage, words=words):
            client.node.send(*site.battery(percentage))
            client.plan(at(GOAL), at(START))
            return words in client.node.outcome()["reason"]

        until(has_heard, words)
        client.fails(code, at(GOAL), at(START))


def test_a_search_past_its_limit_times_out(launch):
    assert Client(launch("--time-limit", "1e-9")).fails(207, at(GOAL), at(START))["outcome"] == "undecided"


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


def test_the_flag_for_the_middleware_goes_before_the_variable(launch):
    node = launch("--rmw", m.RMW, RMW_IMPLEMENTATION="rmw_zenoh_cpp")
    assert Client(node).plan(at(GOAL), at(START)).status == m.SUCCEEDED


def test_a_reply_waits_for_a_client_that_is_discovered_late(launch):
    node = launch()
    # Its process has another client of the service, whose reader must not be taken for the late one's.
    early = Client(node)
    goal_id, _ = early.offer(at(GOAL), at(START))
    early.ask("get_result", goal_id)()
    kinds = m.ACTIONS["compute_path_to_pose"][1]["get_result"]
    late = Service(node, f"{early.name}/get_result", kinds, listens=False)
    reply = late.ask(goal_id)
    # Time for the node to take the request.
    for _ in range(10):
        early.cancel(goal_id)
    late.reader.announce()
    assert reply().status == m.SUCCEEDED
    assert "not discovered" not in node.log()


def test_clients_that_ask_as_soon_as_they_are_made_each_get_their_own_reply(launch):
    node = launch()
    node.participant.has_usual_heartbeat = True
    paths = [m.Path(header(), [at(START)] * count + [at((-1, 0))]) for count in range(5)]
    replies = [Service(node, "is_path_valid", m.IsPathValid).ask(path) for path in paths]
    assert [list(reply().invalid_pose_indices) for reply in replies] == [[count] for count in range(5)]


def shown_after(client, count):
    """The codes on the outcome's topic after so many messages, up to that of one more goal, which fails."""
    client.fails(201, at(GOAL), at(START), "Smac")
    outcomes = client.node.all_of("rt/hillwise/outcome", m.String)[count:]
    return [json.loads(it.data)["error_code"] for it in outcomes]


def test_an_older_goal_does_not_replace_a_newer_answer(launch, folder):
    hard = site.make_hard(folder)
    client = Client(launch("--time-limit", "2"))
    older, _ = client.offer(*hard)
    client.fails(204, stamped(-5, 975), hard[1])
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
    client.fails(205, at(START), at(tight))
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
