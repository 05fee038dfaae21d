"""Pickles are exact, and need no file."""

import hashlib
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

from hillwise import Agent, Experiment, InputError, Navigator, Robot, Terrain, plan_fleet


def again(thing):
    return pickle.loads(pickle.dumps(thing))


def delete_samples():
    shutil.rmtree("terrain")
    shutil.rmtree("configs")


def test_a_terrain_keeps_everything(husky):
    random = np.random.default_rng(1)
    terrain = Terrain(
        1000 + random.random((40, 50)),
        surfaces=random.choice(["grass", "sand"], (40, 50)),
        window="4,6,45,35",
        places={"dock": (8, 8), "mast": (40, 30)},
        resources=[{"kind": "pickup", "at": (20, 20), "energy_wh": 60, "name": "crate"}],
        blocks=[{"at": (30, 12), "radius_m": 40}],
        cell_size_m=30,
        crs="EPSG:32611",
        origin=(376_000, 3_788_000),
        resample=2,
        gravity_mps2=3.71,
    )
    copy = again(terrain)
    assert pickle.dumps(copy) == pickle.dumps(terrain)
    np.testing.assert_array_equal(copy.heights_m, terrain.heights_m)
    assert (copy.crs, copy.resources) == ("EPSG:32611", terrain.resources)
    tired = husky.replace(stamina={"start_wh": 30, "reserve_wh": 0}, margin={"slope_deg": 1})
    report = Agent(terrain, tired).plan("dock", "mast", smooth=True)
    assert report.stops and "lon" in report.path.dtype.names
    for agent in (Agent(copy, again(tired)), again(Agent(terrain, tired))):
        assert agent.plan("dock", "mast", smooth=True).to_dict() == report.to_dict()
        assert (agent.robot.profile, agent.terrain.places) == (tired.profile, terrain.places)
    with pytest.raises(InputError, match="under an obstacle"):
        Agent(copy).plan("dock", (30, 12))
    assert again(report).to_dict() == report.to_dict()


def test_a_terrain_in_degrees_keeps_the_size_of_each_row(tmp_path):
    header = "ncols 3\nnrows 3\nxllcorner 10\nyllcorner 60\ncellsize 0.5\n"
    (tmp_path / "north.asc").write_text(header + "1 2 3\n" * 3)
    terrain = Terrain.open(tmp_path / "north.asc", crs="EPSG:4326")
    own, copy = (Agent(it).flood((0, 0), objective="distance") for it in (terrain, again(terrain)))
    assert copy.tolist() == own.tolist()


def test_results_draw_and_save_without_their_files(samples):
    terrain = Terrain.open("terrain/causeway.toml")
    agent = Agent(terrain, Robot.open("configs/robots/spot.toml"))
    navigator = Navigator(agent, (1, 2), (24, 9))
    navigator.observe(obstacles=[(3, 3)])
    fleet = plan_fleet(terrain, "configs/fleets/causeway.toml")
    results = [agent.plan((1, 2), (24, 9)), navigator.route(), agent.reach((1, 2), returns=True), fleet]
    pickled = pickle.dumps(results)
    delete_samples()
    for result, copy in zip(results, pickle.loads(pickled), strict=True):
        assert (copy.to_dict(), str(copy)) == (result.to_dict(), str(result))
        assert copy._repr_png_().startswith(b"\x89PNG")
        result.save("own.csv")
        copy.save("copy.csv")
        assert Path("copy.csv").read_text() == Path("own.csv").read_text()
    assert again(results[0])._repr_png_() == results[0]._repr_png_()


@pytest.mark.filterwarnings("ignore::hillwise.InputWarning")
@pytest.mark.parametrize(
    "keys",
    [
        {"terrains": "terrain/survey.toml", "robots": "husky", "trips": {"pairs": "trips.csv"}},
        {"terrains": "terrain/survey.toml", "robots": "spot", "trips": {"places": True}, "uncertainty": {}},
        {"terrains": "terrain/m*.toml", "smooth_heights_cells": 1, "trips": {"random": 5}, "moves": 16},
        {"generate": {"size": 24, "count": 3}, "robots": "husky", "trips": {"random": 4}, "seed": 2**63},
        {"terrains": "terrain/maze.txt", "algorithms": ["bfs", "jps"]},
        {"terrains": "roads.txt", "directed": True, "trips": [("a", "c"), ("c", "a"), ("a", "z")]},
        {"terrains": "arena.map", "trips": {"scen": "arena.scen"}},
        {
            "terrains": "terrain/crossing.toml",
            "robots": "husky",
            "trips": {"random": 4},
            "drive": {"believe": "terrain/crossing_old.toml", "turn_back": True},
        },
    ],
)
def test_an_experiment_runs_without_its_files(samples, keys, assert_same_rows):
    files = {
        "trips.csv": 'from,to\nbase,mast\nbase,nowhere\n"1,x",well\n',
        "roads.txt": "a b 1\nb c 2\na c 5\n",
        "arena.map": "type octile\nheight 2\nwidth 3\nmap\n...\n...\n",
        "arena.scen": "version 1\n0\tarena.map\t3\t2\t0\t0\t2\t0\t2\n",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    experiment = Experiment(**keys)
    results, pickled = experiment.run(), pickle.dumps(experiment)
    delete_samples()
    for name in files:
        Path(name).unlink()
    copy = pickle.loads(pickled)
    assert copy.fingerprint == experiment.fingerprint
    assert_same_rows(copy.run(), results)
    assert_same_rows(again(results), results)
    assert again(results).summary == results.summary


def test_damage_and_other_formats_are_refused(hill):
    pickled = pickle.dumps(hill)
    mark = b"hillwise\x02\0\0\0"
    with pytest.raises(InputError, match="has format 3"):
        pickle.loads(pickled.replace(mark, b"hillwise\x03\0\0\0"))
    damaged = bytearray(pickled)
    damaged[pickled.index(mark) + 2000] ^= 1
    with pytest.raises(InputError, match="damaged"):
        pickle.loads(damaged)


def test_the_layout_does_not_change_unseen():
    """If this fails, raise FORMAT in src/embed/snapshot.rs, and then change the digest."""
    terrain = Terrain([[0, 3]], cell_size_m=4, surfaces=[["sand", "mud"]], places={"dock": (0, 0)})
    (snapshot,) = Agent(terrain)._native.__getnewargs__()
    assert hashlib.sha256(snapshot).hexdigest()[:16] == "358a8e05dfc0396f"
