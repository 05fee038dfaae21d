"""Fits from files, arrays and data frames."""

import numpy as np
import pandas as pd
import pytest

import hillwise

pytestmark = pytest.mark.filterwarnings("ignore::hillwise.InputWarning")
HUSKY = hillwise.Robot.bundled("husky")


def drive():
    """Five level minutes on grass, driving and standing in turn."""
    row = np.arange(1500)
    moves = row % 150 < 100
    return {
        "time_s": 0.2 * row,
        "speed_mps": 0.8 * moves,
        "power_w": 45 + 75.0 * moves,
        "surface": ["grass"] * len(row),
    }


def test_every_kind_of_table_gives_the_fit_of_the_file(tmp_path):
    frame = pd.DataFrame(drive())
    frame.to_csv(tmp_path / "a.csv", index=False)
    wanted = hillwise.fit(tmp_path / "a.csv", HUSKY, level=True)
    rolling = wanted.profile["surfaces"]["grass"]["rolling_resistance"]
    assert rolling == pytest.approx(75 / 0.8 * 0.6 / (50 * 9.80665), rel=0.01)
    dated = frame.drop(columns="time_s").assign(time=pd.to_datetime(frame.time_s, unit="s", utc=True))
    other = frame.rename(columns={"power_w": "load"}).assign(load=lambda it: -it.load / 1000, note="fine")
    for logs, columns in [
        (drive(), None),
        ([frame.astype({"surface": "category"})], None),
        (frame.to_records(index=False), None),
        (dated, None),
        (other, {"power_kw": "-load"}),
    ]:
        found = hillwise.fit(logs, HUSKY, level=True, columns=columns)
        assert found.profile["surfaces"]["grass"] == pytest.approx(
            wanted.profile["surfaces"]["grass"], rel=1e-3
        )


def test_the_profile_is_saved_scored_and_planned_with(tmp_path):
    with pytest.warns(hillwise.InputWarning) as caught:
        report = hillwise.fit(drive(), HUSKY.replace(stamina={"idle_w": 42}), level=True, keep=["idle_w"])
    assert [str(it.message) for it in caught] == report.warnings
    assert report.robot.profile["stamina.idle_w"] == 42
    report.save(tmp_path / "mine.toml")
    robot = hillwise.Robot.open(tmp_path / "mine.toml")
    assert robot.profile == report.robot.profile
    assert hillwise.fit(drive(), robot, level=True, score=True).errors["median"] < 0.1
    plan = hillwise.Agent(hillwise.Terrain([[0, 1]], cell_size_m=30), robot).plan((0, 0), (1, 0))
    assert plan.margin["energy_percent"] > 0
    assert plan.energy_upper_wh == pytest.approx(plan.energy_wh * (1 + plan.margin["energy_percent"] / 100))


@pytest.mark.parametrize(
    ("logs", "keywords", "words"),
    [
        (drive(), {}, "level=True"),
        (drive() | {"power_w": [1, 2]}, {"level": True}, "one length"),
        (drive() | {"time_s": -np.arange(1500.0)}, {"level": True}, "row 1, counting from 0"),
        ({"time": [1], "power_w": [1]}, {}, 'columns={"time_s": "time"}'),
        ([3], {}, "log 0 cannot be 3"),
        ([], {}, "at least one log"),
    ],
)
def test_a_bad_log_is_refused(logs, keywords, words):
    with pytest.raises(hillwise.InputError) as caught:
        hillwise.fit(logs, HUSKY, **keywords)
    assert words in str(caught.value)


def test_a_replaced_battery_weighs_more():
    robot = HUSKY.replace(stamina={"wh_per_kg": 30})
    terrain = hillwise.Terrain([[0, 1]], cell_size_m=30)
    larger, heavier = robot.replace(stamina={"capacity_wh": 780}), robot.replace(mass_kg=60)
    energies = [hillwise.Agent(terrain, it).plan((0, 0), (1, 0)).energy_wh for it in (larger, heavier)]
    assert energies[0] == pytest.approx(energies[1])
