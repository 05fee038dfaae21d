"""Holds scikit-image's least-cost path against Hillwise's, trip by trip. Among the files of `hillwise init`:

    pip install scikit-image
    python scikit_image.py

Its cost is the usual one of a GIS: a metre is dearer where the ground is steeper, whichever way it is driven.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from skimage.graph import MCP_Geometric

import hillwise


@lru_cache(maxsize=1)
def cost_per_m(agent: hillwise.Agent) -> NDArray[np.float64]:
    """The force on the wheels going straight up each cell, in the robot's weights. Steep cells are closed."""
    assert agent.robot is not None
    profile, (east_m, north_m) = agent.robot.profile, agent.terrain.cell_size_m
    slope = np.hypot(*np.gradient(agent.terrain.heights_m, north_m, east_m))
    is_open = agent.passable & (slope <= np.tan(np.radians(float(profile["incline.climb_deg"]))))
    return np.where(is_open, float(profile["rolling_resistance"]) + slope, np.inf)


def plan(task: hillwise.Task) -> list[tuple[int, int]] | None:
    """scikit-image counts by (row, col), and a route is of (col, row)."""
    start, goal = task.terrain.index(task.start), task.terrain.index(task.goal)
    search = MCP_Geometric(cost_per_m(task.agent), sampling=task.terrain.cell_size_m[::-1])
    costs, _ = search.find_costs([start], [goal])
    return [(col, row) for row, col in search.traceback(goal)] if np.isfinite(costs[goal]) else None


def compare(trips: int) -> hillwise.Results:
    experiment = hillwise.Experiment(
        "terrain/jacksboro.toml",
        robots="husky",
        trips={"random": trips, "span_m": [500, 4000]},
        planners={"scikit-image": plan},
        seed=1,
    )
    return experiment.run()


if __name__ == "__main__":
    results = compare(200)
    print(results)
    results.save("scikit_image.html")
