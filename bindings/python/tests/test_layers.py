"""Layers of speed, rolling resistance and penalty."""

import pickle

import numpy as np
import pytest

from hillwise import Agent, InputError, Navigator, Terrain

FLAT = np.zeros((3, 5))
RISK = np.pad(np.full((1, 3), 0.5), 1)


def test_an_array_and_a_file_give_one_layer(tmp_path):
    np.save(tmp_path / "risk.npy", RISK)
    plain = Terrain(FLAT, cell_size_m=10)
    for terrain in (
        Terrain(FLAT, cell_size_m=10, layers={"penalty": np.asfortranarray(RISK, np.float16)}),
        Terrain(FLAT, cell_size_m=10, layers={"penalty": tmp_path / "risk.npy"}),
        Terrain(FLAT, cell_size_m=10, layers=[{"kind": "penalty", "file": tmp_path / "risk.npy"}]),
        pickle.loads(pickle.dumps(plain.with_layer("penalty", RISK / 2).with_layer("penalty", RISK / 2))),
    ):
        np.testing.assert_array_equal(terrain.layer("penalty"), RISK)
        assert terrain.layers == [{"kind": "penalty", "min": 0, "max": 0.5}]
        report = Agent(terrain, moves=4).plan((0, 1), (4, 1))
        assert (report.distance_m, report.penalty) == (40, 15)
    assert plain.layers == [] and np.isnan(plain.layer("penalty")).all()


def test_a_masked_cell_stays_as_it_is_and_a_window_takes_its_own_part(tmp_path):
    np.save(tmp_path / "flat.npy", FLAT)
    speeds = np.ma.masked_less(np.arange(15).reshape(3, 5) / 8, 1)
    terrain = Terrain.open(
        tmp_path / "flat.npy", cell_size_m=1, window=(1, 1, 4, 1), layers={"speed_factor": speeds}
    )
    assert terrain.layer("speed_factor").tolist() == [[1, 1, 1, 1.125]]


@pytest.mark.parametrize(
    ("kind", "values", "words"),
    [
        ("penalty", RISK.T, r"\(5, 3\).*\(3, 5\)"),
        ("speed", RISK, "speed_factor"),
        ("penalty", -RISK, "cell 1,1"),
    ],
)
def test_a_layer_that_cannot_be_meant_is_refused(kind, values, words):
    with pytest.raises(InputError, match=words):
        Terrain(FLAT, cell_size_m=1, layers={kind: values})


def test_a_navigator_goes_round_what_it_is_told_of():
    navigator = Navigator(Agent(Terrain(FLAT, cell_size_m=10), moves=4), (0, 1), (4, 1), objective="time")
    assert navigator.observe(layers={"speed_factor": {(2, 1): 0.5}})
    assert navigator.route().time_s == 50
    assert navigator.observe(layers={"penalty": {(2, 1): 2}})
    assert (navigator.route().time_s, navigator.route().penalty) == (60, 0)
