"""Planners under test."""

import pickle
import re
import runpy
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import hillwise

ROOT = Path(__file__).parents[3]
FLAT = hillwise.Terrain(np.zeros((6, 9)), cell_size_m=10)


def run(planner, trips=1, terrain=FLAT, **keys):
    experiment = hillwise.Experiment(
        terrain, trips=[((0, 0), (8, 0))] * trips, planners={"mine": planner}, **keys
    )
    return experiment.run(threads=2)


def own(results, column):
    return results.rows[column][results.rows["algorithm"] == "mine"].tolist()


def test_a_function_that_hangs_raises_or_returns_nonsense_loses_that_trial_alone():
    stopped = threading.Event()

    def spin():
        try:
            while True:
                pass
        finally:
            stopped.set()

    answers = [
        lambda task: [task.start, (4, 3), task.goal],
        lambda task: spin(),
        lambda task: time.sleep(3600),
        lambda task: 1 / 0,
        lambda task: sys.exit(1),
        lambda task: 7,
        lambda task: [(0.5, 0), task.goal],
        lambda task: None,
        lambda task: {"x": [5, 85], "y": [55, 55]},
        lambda task: task.agent.plan(task.start, task.goal),
    ]
    results = run(lambda task: answers[task.trip](task), len(answers), planner_time_limit_s=1)
    lost = ["time_limit", "time_limit", "crash", "crash", "nonsense", "nonsense", "no_route"]
    assert own(results, "cause") == [None, *lost, None, None]
    assert "ZeroDivisionError in test_planners.py" in own(results, "reason")[3]
    assert stopped.is_set()
    paired = results.summary["parties"][1]["paired"]
    assert (paired["both_reached"], paired["only_hillwise_reached"], paired["as_good"]) == (3, 7, 2)
    assert paired["excess"]["max"] == pytest.approx(0.25)


def test_a_function_gets_each_swept_robot_one_call_at_a_time(husky):
    seen, inside = [], threading.Lock()

    def plan(task):
        assert inside.acquire(blocking=False)
        time.sleep(0.002)
        seen.append((task.agent, task.robot.profile["mass_kg"], task.via, task.agent.passable.all()))
        inside.release()
        return [task.start, *task.via, task.goal]

    results = run(plan, 40, robots=husky, sweep={"mass_kg": [40, 60]}, via=[(4, 2)])
    assert own(results, "outcome") == ["reached"] * 80
    assert {each[1:] for each in seen} == {(40, ((4, 2),), True), (60, ((4, 2),), True)}
    assert len({each[0] for each in seen}) == 2


def test_the_manuals_program_and_a_file_of_routes_are_planners_too(tmp_path):
    manual = (ROOT / "docs/own-planner.md").read_text(encoding="utf-8")
    (tmp_path / "straight.py").write_text(re.findall(r"```python\n(import json.*?)```", manual, re.DOTALL)[0])
    assert own(run([sys.executable, tmp_path / "straight.py"], 3), "outcome") == ["reached"] * 3
    (tmp_path / "routes.csv").write_text("trip,col,row\n1,0,0\n1,8,0\n")
    assert own(run(tmp_path / "routes.csv", 2), "cause") == ["no_route", None]


def test_what_cannot_be_a_planner_or_leave_this_process_is_refused():
    with pytest.raises(hillwise.InputError, match="a function, a file of routes, or a command"):
        run(7)
    experiment = hillwise.Experiment(FLAT, trips={"random": 1}, planners={"mine": lambda task: None})
    with pytest.raises(hillwise.InputError, match="planner under test"):
        pickle.dumps(experiment)


def test_the_example_holds_scikit_image_against_the_proved_best(samples):
    results = runpy.run_path(str(ROOT / "bindings/python/examples/scikit_image.py"))["compare"](20)
    paired = results.summary["parties"][1]["paired"]
    assert paired["both_reached"] >= 5 and paired["only_planner_reached"] == 0
    assert not {"crash", "nonsense"} & set(results.rows["cause"])
    assert paired["excess"]["min"] > -1e-3 and paired["excess"]["mean"] > 0.01
