"""Experiments and their rows."""

import json

import numpy as np
import pandas as pd
import pytest

from hillwise import Experiment, InputWarning, Terrain


def test_rows_and_summary_are_the_commands(cli):
    summary = cli("batch configs/experiments/deliveries.toml --out rows.csv")
    results = Experiment.open("configs/experiments/deliveries.toml").run()
    results.save("own.csv")
    table, timeless = pd.DataFrame(results.rows), {"columns": "plan_ms"}
    written, own = pd.read_csv("rows.csv"), pd.read_csv("own.csv")
    pd.testing.assert_frame_equal(own.drop(**timeless), written.drop(**timeless))
    assert list(table) == list(written)
    filled = list(written.drop(**timeless).dropna(axis="columns"))
    pd.testing.assert_frame_equal(table[filled], written[filled], check_dtype=False, rtol=1e-14)
    assert results.summary.keys() == summary.keys()
    assert results.summary["fingerprint"] == summary["fingerprint"]


def test_keywords_mean_what_flags_do(cli, husky):
    flags = "--robot husky --robot spot --random 9 --seed 4 --return --sweep mass_kg=40,60 --algorithm astar"
    experiment = Experiment(
        {"survey": Terrain.open("terrain/survey.toml")},
        robots=[husky, "spot"],
        trips={"random": 9},
        seed=4,
        returns=True,
        sweep={"mass_kg": np.array([40, 60])},
        algorithms="astar",
    )
    assert experiment.fingerprint == cli(f"batch terrain/survey.toml {flags}")["fingerprint"]
    assert len(experiment) == len(experiment.run()) == 36


def test_columns_have_their_types(hill, husky):
    rows = Experiment(hill, robots=husky, trips=[("dock", "mast")]).run().rows
    kinds = {name: rows[name].dtype.kind for name in ("trial", "from_col", "proved", "energy_wh", "cause")}
    assert kinds == {"trial": "i", "from_col": "i", "proved": "b", "energy_wh": "f", "cause": "O"}
    assert rows["cause"].tolist() == [None]


def test_a_bad_trip_is_an_invalid_row(hill):
    with pytest.warns(InputWarning, match="2 of 3 trips"):
        experiment = Experiment(hill, trips=[((0, 0), (3, 0)), ((-1, 0), "mast"), ("nowhere", "mast")])
    rows = experiment.run().rows
    assert rows["outcome"].tolist() == ["reached", "invalid", "invalid"]
    np.testing.assert_array_equal(rows["from_col"], [0, -1, np.nan])


def test_shards_add_up(hill, husky):
    experiment = Experiment(hill, robots=husky, trips={"random": 20, "from": (2, 2)})
    parts = [experiment.run(shard=f"{part}/3", threads=1).rows["energy_wh"] for part in (1, 2, 3)]
    assert np.concatenate(parts).tolist() == experiment.run().rows["energy_wh"].tolist()


def test_a_believed_map_may_be_an_object(hill, husky):
    def replans(belief):
        drive = {"believe": belief, "sense_m": 20}
        return Experiment(hill, robots=husky, trips=[("dock", "mast")], drive=drive).run().rows["replans"][0]

    assert replans(Terrain(np.zeros((30, 50)), cell_size_m=3)) > replans(hill) == 0


def test_the_summary_saves(hill, husky, tmp_path):
    results = Experiment(hill, robots=husky, trips={"random": 5}, name="Five trips").run()
    results.save(tmp_path / "report.html")
    results.save(tmp_path / "summary.json")
    assert "Five trips" in (tmp_path / "report.html").read_text()
    assert json.loads((tmp_path / "summary.json").read_text()) == results.summary
    assert "husky" in str(results)


def test_an_empty_shard_keeps_the_kinds_of_its_columns(hill):
    shards = [Experiment(hill, trips={"random": 2}).run(shard=f"{part}/4") for part in range(1, 5)]
    empty = next(shard for shard in shards if len(shard) == 0)
    assert (empty.rows["proved"].dtype, empty.rows["outcome"].dtype) == (bool, object)


def test_a_cache_is_kept_and_changes_no_row(samples, husky, tmp_path):
    def energies(**keys):
        return (
            Experiment("terrain/jacksboro.toml", robots=husky, trips={"random": 300}, **keys)
            .run()
            .rows["energy_wh"]
        )

    first = energies(cache=tmp_path / "kept")
    assert len(list((tmp_path / "kept").iterdir())) == 1
    np.testing.assert_array_equal(energies(cache=tmp_path / "kept"), first)
