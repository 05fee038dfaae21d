import csv
import json
import pickle

import numpy as np
import pytest

import hillwise

SOIL = "configs/missions/soil.toml"
WELL = {"at": (20, 2), "name": 'the "well"', "dwell_s": 300, "work_w": 80, "payload_kg": 5}


@pytest.fixture(scope="module")
def far(husky):
    """A plain that is longer than the husky's range."""
    terrain = hillwise.Terrain(np.zeros((3, 120)), cell_size_m=100, crs="EPSG:32611", origin=(500000, 0))
    return hillwise.Agent(terrain, husky)


def test_a_mission_is_planned_as_by_the_command(cli, husky):
    agent = hillwise.Agent(hillwise.Terrain.open("terrain/jacksboro.toml"), husky)
    report = agent.plan(mission=SOIL)
    assert report.to_dict() == cli(f"plan terrain/jacksboro.toml --robot husky --mission {SOIL}")
    report.save_schedule("schedule.csv")
    with open("schedule.csv") as file:
        assert [row["name"] for row in csv.DictReader(file)] == [entry["name"] for entry in report.schedule]
    with pytest.raises(hillwise.InputError, match="replace one of the inputs"):
        report.save_schedule(SOIL)
    assert agent.check(report.path, mission=SOIL).work_energy_wh == pytest.approx(report.work_energy_wh)
    assert agent.check([report.start], mission=SOIL).outcome == "rejected"


def test_waypoints_are_dicts_whose_work_a_check_a_pickle_and_a_batch_keep(agent, hill, husky):
    report = agent.plan("dock", "mast", waypoints=[WELL, (30, 28)])
    assert [entry["name"] for entry in report.schedule] == ["dock", WELL["name"], "waypoint 2", "mast"]
    assert report.work_energy_wh > 300 * 80 / 3600
    assert agent.check(pickle.loads(pickle.dumps(report))).energy_wh == pytest.approx(report.energy_wh)
    study = hillwise.Experiment(hill, robots=husky, trips=[("dock", "mast")], waypoints=[WELL, (30, 28)])
    assert study.run().rows["energy_wh"][0] == pytest.approx(report.energy_wh)
    with pytest.raises(hillwise.InputError, match="dwell_s"):
        agent.plan("dock", "mast", waypoints=[{"at": "mast", "dwell": 3}])
    with pytest.raises(hillwise.InputError, match="no goal"):
        agent.plan("dock")


def test_a_navigator_is_told_when_work_is_done(agent):
    navigator = hillwise.Navigator(agent, "dock", waypoints=[WELL])
    navigator.arrive(WELL["at"], stamina_wh=100)
    assert not navigator.has_arrived
    navigator.finish_work(stamina_wh=90)
    assert navigator.has_arrived


def test_chargers_are_placed_for_sites_or_an_area(far, husky, tmp_path):
    sited = far.site((0, 1), waypoints=[(119, 1)], charger_power_w=200)
    assert sited.outcome == sited.plan.outcome == "reached"
    assert len(sited.chargers) == len(sited.terrain.resources) == sited.to_toml().count("power_w = 200") > 0
    assert hillwise.Agent(sited.terrain, husky).plan((0, 1), (119, 1), returns=True).outcome == "reached"
    sited.save(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes() == sited._repr_png_()
    with pytest.raises(hillwise.InputError, match="to_toml"):
        sited.save(tmp_path / "a.toml")

    area = np.zeros((3, 120), bool)
    area[:, 100:] = True
    assert far.site((0, 1), area=area).reach.reachable[area].all()
    with pytest.raises(hillwise.InputError, match="truths"):
        far.site((0, 1), area=area.T)


def test_a_plan_file_is_thinned(far, tmp_path):
    report = far.plan((0, 0), (9, 2), smooth=True, spacing_m=1)
    for route, radius_m in [(report, 1), (report.thinned(autopilot="px4", max_items=9, acceptance_m=3), 3)]:
        route.save(tmp_path / "a.plan")
        items = json.loads((tmp_path / "a.plan").read_text())["mission"]["items"]
        assert len(items) < 10 < 500 < len(report.path)
        assert items[0]["params"][1] == radius_m


def test_a_charge_is_drawn_against_time_as_svg(far, tmp_path):
    report = far.site((0, 1), waypoints=[(119, 1)], charger_power_w=200).plan
    report.save(tmp_path / "a.svg", profile_axis="time")
    assert "Time since the start" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    with pytest.raises(hillwise.InputError, match="distance"):
        report.save(tmp_path / "a.svg", profile_axis="height")
