"""Plans, checks, reaches, navigators and fleets. The command is the reference."""

import json

import numpy as np
import pandas as pd
import pytest

from hillwise import (
    Agent,
    FleetReport,
    InputError,
    Navigator,
    Reach,
    Report,
    Robot,
    Terrain,
    _trip,
    plan_fleet,
)


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("", {}),
        ("--objective time --gap 0 --charge needed", {"objective": "time", "gap": 0, "charge": "needed"}),
        (
            "--via well --via 10,6 --any-order --return",
            {"via": ["well", (10, 6)], "any_order": 1, "returns": 1},
        ),
        (
            "--algorithm astar --heuristic octile --weight 2",
            {"algorithm": "astar", "heuristic": "octile", "weight": 2},
        ),
        (
            "--smooth --tension 0.5 --spacing 20 --clearance 3",
            {"smooth": True, "tension": 0.5, "spacing_m": 20, "clearance_m": 3},
        ),
    ],
)
def test_a_plan_is_the_commands(cli, husky, flags, keywords):
    expected = cli(f"plan terrain/survey.toml --robot husky --moves 16 --from base --to mast {flags}")
    report = Agent(Terrain.open("terrain/survey.toml"), husky, moves=16).plan("base", "mast", **keywords)
    assert report.to_dict() == expected
    assert expected.keys() == Report.__annotations__.keys()
    assert report.energy_wh == expected["energy_wh"]
    assert pd.DataFrame(report.path).to_dict("records") == expected["path"]


def test_a_failed_trip_is_an_outcome(hill, husky):
    agent = Agent(hill, husky.replace(stamina={"capacity_wh": 2, "reserve_wh": 0}))
    report = agent.plan("dock", "mast")
    assert (report.outcome, report.proved, report.failure["cause"]) == ("exhausted", True, "stamina")
    assert report.needs["capacity_wh"] > 2
    assert agent.plan("dock", "mast", needs=False).needs["capacity_wh"] is None
    assert report.reason in str(report)


def test_a_limit_leaves_a_trip_undecided(husky):
    agent = Agent(Terrain(np.zeros((300, 300)), cell_size_m=2), husky)
    report = agent.plan((0, 0), (299, 299), algorithm="dijkstra", time_limit_s=0)
    assert (report.outcome, report.failure["cause"]) == ("undecided", "time_limit")


def test_with_no_robot_there_is_no_stamina():
    report = Agent(Terrain([[0, 3]], cell_size_m=4)).plan((0, 0), (1, 0))
    assert (report.distance_m, report.energy_wh) == (5, None)
    assert np.isnan(report.path["stamina_wh"]).all()


def test_check_takes_a_route_in_any_form(agent, tmp_path):
    report = agent.plan("dock", "mast")
    report.save(tmp_path / "route.csv")
    table = pd.DataFrame(report.path)
    cells = table[["col", "row"]]
    for route in (report, tmp_path / "route.csv", report.path, table, cells, cells.to_numpy()):
        assert agent.check(route).energy_wh == pytest.approx(report.energy_wh)
    straight = Agent(agent.terrain, agent.robot.replace(incline={"climb_deg": 15})).check(["dock", "mast"])
    assert (straight.outcome, straight.failure["cause"]) == ("rejected", "climb")


def test_check_keeps_a_reports_stops(husky):
    terrain = Terrain(np.zeros((1, 40)), cell_size_m=50, resources=[{"kind": "charger", "at": (20, 0)}])
    agent = Agent(terrain, husky.replace(stamina={"start_wh": 70, "reserve_wh": 0}))
    report = agent.plan((0, 0), (39, 0), charge="needed")
    assert len(report.stops) == 1
    assert agent.check(report).final_stamina_wh == pytest.approx(report.final_stamina_wh)
    assert agent.check(report.path).final_stamina_wh > report.final_stamina_wh + 100


def test_a_reach_and_a_flood_are_the_commands(cli, husky):
    line = "reach terrain/survey.toml --robot husky --set stamina.start_wh=90 --from base"
    agent = Agent(Terrain.open("terrain/survey.toml"), husky.replace(stamina={"start_wh": 90}))
    reach = agent.reach("base", returns=True)
    assert reach.to_dict() == cli(f"{line} --return --out spare.npy")
    assert all(hasattr(reach, key) for key in Reach.__annotations__)
    assert 1 < reach.reachable.sum() == reach.reachable_cells < reach.reachable.size
    np.testing.assert_allclose(reach.values_wh, np.load("spare.npy"), rtol=1e-6)
    cli(f"{line} --cost time --out seconds.npy")
    np.testing.assert_array_equal(agent.flood("base", objective="time"), np.load("seconds.npy"))


def test_a_navigator_goes_round_what_it_finds(husky):
    agent = Agent(Terrain(np.zeros((9, 12)), cell_size_m=2), husky)
    navigator, visited = Navigator(agent, (0, 4), (11, 4)), []
    assert navigator.observe(obstacles=[(5, 4)], heights_m={(5, 3): 30}, surfaces={(5, 5): "water"})
    assert not navigator.observe(obstacles=np.array([[5, 4]]))
    while not navigator.has_arrived:
        step = navigator.route().path[1]
        visited.append((step["col"], step["row"]))
        navigator.arrive(visited[-1], stamina_wh=step["stamina_wh"])
    assert visited[-1] == (11, 4)
    assert not {(5, 3), (5, 4), (5, 5)} & set(visited)
    assert navigator.replans == 1
    assert set(agent.plan((0, 4), (11, 4)).path["row"]) == {4}


def test_a_navigator_learns_of_resources(husky):
    tired = husky.replace(stamina={"start_wh": 70, "reserve_wh": 0})
    navigator = Navigator(Agent(Terrain(np.zeros((1, 40)), cell_size_m=50), tired), (0, 0), (39, 0))
    for news, kind in (({"chargers_w": {(9, 0): 500}}, "charger"), ({"pickups_wh": {(9, 0): 99}}, "pickup")):
        assert navigator.route().outcome == "exhausted"
        navigator.observe(**news)
        assert [stop["kind"] for stop in navigator.route().stops] == [kind]
        navigator.observe(no_resources=[(9, 0)])


def test_a_fleet_is_the_commands(cli):
    fleet = plan_fleet(Terrain.open("terrain/causeway.toml"), "configs/fleets/causeway.toml", seed=3)
    expected = cli("fleet terrain/causeway.toml --scenario configs/fleets/causeway.toml --seed 3")
    assert fleet.to_dict() == expected
    assert expected.keys() == FleetReport.__annotations__.keys()


def test_a_fleet_from_a_list(hill, husky):
    spot = Robot.bundled("spot")
    trips = [
        {"start": (0, 0), "goal": (6, 0)},
        {"start": (6, 0), "goal": (0, 0), "name": "ash", "robot": spot},
    ]
    first, second = plan_fleet(hill, trips, robot=husky).robots
    assert (first["name"], second["name"]) == ("robot-1", "ash")
    assert (first["path"]["col"][-1], second["path"]["col"][-1]) == (6, 0)
    assert second["path"]["stamina_wh"][0] == spot.profile["stamina.capacity_wh"]


def test_results_save(hill, agent, tmp_path):
    fleet = plan_fleet(hill, [{"start": "dock", "goal": (3, 12)}])
    for result in (agent.plan("dock", "mast"), agent.reach("dock"), fleet):
        result.save(tmp_path / "result.PNG")
        result.save(tmp_path / "result.json")
        assert (tmp_path / "result.PNG").read_bytes().startswith(b"\x89PNG")
        assert json.loads((tmp_path / "result.json").read_text()) == result.to_dict()
    fleet.save(tmp_path / "fleet.gif")
    assert (tmp_path / "fleet.gif").read_bytes().startswith(b"GIF")


def test_a_failed_plan_does_not_check_as_reached(hill, husky):
    weak = Agent(hill, husky.replace(stamina={"capacity_wh": 2}))
    failed = weak.plan("dock", "mast")
    with pytest.raises(ValueError, match="exhausted"):
        weak.check(failed)
    assert weak.check(failed.path).distance_m == pytest.approx(failed.distance_m)


def test_what_results_give_serves_as_input(agent, hill):
    report = agent.plan("dock", "mast")
    assert agent.plan(report.path[0], report.to_dict()["goal"]).energy_wh == report.energy_wh
    with pytest.raises(ValueError, match="start"):
        agent.plan({9, 1}, "mast")
    sites = ({"kind": "pickup", "at": (col, 3), "energy_wh": 5} for col in (4, 7))
    first = type(hill)(hill.heights_m, cell_size_m=3, resources=sites)
    again = type(hill)(hill.heights_m, cell_size_m=3, resources=first.resources, window=(2, 1, 9, 5))
    assert len(again.resources) == 2 and again.resources == first.resources
    assert again.heights_m.shape == (5, 8)


def test_none_takes_a_key_of_a_profile_away(husky):
    gone = husky.profile.keys() - husky.replace(incline={"side_deg": None}).profile.keys()
    assert gone == {"incline.side_deg"}
    assert not any(key.startswith("surfaces.") for key in husky.replace(surfaces=None).profile)


def test_a_trip_goes_to_the_cheapest_of_its_goals():
    agent = Agent(Terrain(np.zeros((1, 9)), cell_size_m=1))
    assert agent.plan((0, 0), (8, 0), or_to=[(5, 0), (3, 0)]).distance_m == 3


def test_type_checkers_know_every_option_of_a_trip():
    assert _trip.TripOptions.__annotations__.keys() == _trip.KEYS.keys()


def test_headings_count_in_every_question():
    # A right angle takes as long as a cell: 10 s.
    robot = Robot(
        mass_kg=50,
        speed_mps=1,
        rolling_resistance=0,
        turn_rate_dps=9,
        incline={"climb_deg": 25},
        stamina={"capacity_wh": 100, "idle_w": 36},
    )
    terrain = Terrain(np.zeros((7, 10)), cell_size_m=10)
    agent, ends, headings = (
        Agent(terrain, robot),
        [(2, 3), (6, 3)],
        {"from_heading_deg": 0, "to_heading_deg": 270},
    )
    navigator = Navigator(agent, *ends, **headings)
    for report in agent.plan(*ends, **headings), agent.check(ends, **headings), navigator.route():
        assert (report.time_s, report.turned_deg, report.turn_energy_wh) == pytest.approx((70, 270, 0.3))
        assert report.path["turn_deg"][0] == pytest.approx(90)
    navigator.arrive((3, 3), stamina_wh=99, heading_deg=270)
    assert navigator.route().time_s == pytest.approx(70)
    fleet = plan_fleet(terrain, [{"start": ends[0], "goal": ends[1], **headings}], robot=robot)
    assert fleet.makespan_s == pytest.approx(70)
    goal = terrain.index(ends[1])
    assert agent.flood(ends[0], objective="time", from_heading_deg=0)[goal] == pytest.approx(50, rel=1e-3)
    assert agent.reach(ends[0], from_heading_deg=0).values_wh[goal] == pytest.approx(99.5, abs=1e-3)


def test_a_car_backs_up_to_a_goal_behind_it():
    car = Robot.bundled("husky").replace(turn_radius_m=8, reverse_speed_mps=0.5)
    agent = Agent(Terrain(np.zeros((7, 10)), cell_size_m=10), car)
    report = agent.plan((4, 3), (3, 3), from_heading_deg=90, to_heading_deg=90)
    assert report.path["reversing"].all()
    assert (report.distance_m, report.time_s) == pytest.approx((10, 20))
    with pytest.raises(InputError, match="turn_radius_m"):
        agent.reach((4, 3))
