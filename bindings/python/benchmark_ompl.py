"""Plans for a car on a level map with walls, beside OMPL. Use a release build, on a quiet machine:

    pip install ./bindings/python ompl
    python bindings/python/benchmark_ompl.py

OMPL asks Python whether each pose is free, which slows it. So its time is also given less the time of those calls.
RRTConnect gives its first route, simplified. The others improve theirs for a second.
"""

import math
import statistics
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray
from ompl import base, geometric, util

import hillwise

SIDE, RADIUS_M, WALLS, TRIPS, PATIENCE_S = 100, 5.0, 25, 10, 1.0
#: x and y in metres, and the angle anticlockwise from the east.
Pose = tuple[float, float, float]


def walls(rng: np.random.Generator) -> NDArray[np.bool_]:
    """Cells of 1 m, with row 0 in the south. A border of 14 m is left open."""
    closed = np.zeros((SIDE, SIDE), bool)
    for row, col in rng.integers(14, SIDE - 26, (WALLS, 2)):
        rows, cols = rng.permutation([2, 12])
        closed[row : row + rows, col : col + cols] = True
    return closed


def by_hillwise(closed: NDArray[np.bool_], ends: list[Pose], reverses: bool) -> tuple[float, float]:
    """Seconds, with the navmesh, and metres."""
    car = hillwise.Robot(
        mass_kg=50,
        speed_mps=1,
        rolling_resistance=0.1,
        turn_radius_m=RADIUS_M,
        incline={"climb_deg": 25},
        stamina={"capacity_wh": 1e6},
    )
    car = car.replace(reverse_speed_mps=1) if reverses else car
    terrain = hillwise.Terrain(np.where(closed[::-1], np.nan, 0), cell_size_m=1)
    (start, first), (goal, last) = ((f"map:{x},{y}", 90 - math.degrees(yaw)) for x, y, yaw in ends)
    began = time.perf_counter()
    report = hillwise.Agent(terrain, car).plan(
        start, goal, from_heading_deg=first, to_heading_deg=last, objective="distance"
    )
    return time.perf_counter() - began, report.distance_m if report.outcome == "reached" else math.nan


def by_ompl(
    closed: NDArray[np.bool_], ends: list[Pose], reverses: bool, planner: str
) -> tuple[float, float, float]:
    """Seconds, those that were not spent in Python, and metres."""
    space = (base.ReedsSheppStateSpace if reverses else base.DubinsStateSpace)(RADIUS_M)
    bounds = base.RealVectorBounds(2)
    bounds.setLow(0)
    bounds.setHigh(SIDE)
    space.setBounds(bounds)
    rows, in_python_s = closed.tolist(), 0.0

    def is_free(state: Any) -> bool:
        nonlocal in_python_s
        began = time.perf_counter()
        x, y = state.getX(), state.getY()
        free = 0 <= x < SIDE and 0 <= y < SIDE and not rows[int(y)][int(x)]
        in_python_s += time.perf_counter() - began
        return free

    setup = geometric.SimpleSetup(space)
    setup.setStateValidityChecker(is_free)
    information = setup.getSpaceInformation()
    information.setStateValidityCheckingResolution(0.5 / space.getMaximumExtent())
    states = [space.allocState() for _ in ends]
    for state, (x, y, yaw) in zip(states, ends, strict=True):
        state.setX(x)
        state.setY(y)
        state.setYaw(yaw)
    setup.setStartAndGoalStates(*states)
    setup.setPlanner(getattr(geometric, planner)(information))
    began = time.perf_counter()
    setup.solve(PATIENCE_S)
    if is_solved := setup.haveExactSolutionPath():
        setup.simplifySolution()
    seconds = time.perf_counter() - began
    return seconds, seconds - in_python_s, setup.getSolutionPath().length() if is_solved else math.nan


def main() -> None:
    """Print the median times, and the lengths in times Hillwise's."""
    util.setLogLevel(util.LOG_NONE)
    rng = np.random.default_rng(1)
    trips = [
        (
            walls(rng),
            [(x, float(rng.integers(10, 90)) + 0.5, rng.uniform(-1.5, 1.5)) for x in (7.5, SIDE - 7.5)],
        )
        for _ in range(TRIPS)
    ]
    for reverses in (False, True):
        seconds, ours_m = np.array([by_hillwise(*trip, reverses) for trip in trips]).T
        print("Reeds-Shepp" if reverses else "Dubins")
        print(
            f"  Hillwise    {1e3 * statistics.median(seconds):7.1f} ms; {np.isfinite(ours_m).sum()} of {TRIPS} solved"
        )
        for planner in ("RRTConnect", "RRTstar", "BITstar"):
            seconds, own_s, theirs_m = np.array([by_ompl(*trip, reverses, planner) for trip in trips]).T
            print(
                f"  {planner:<11} {1e3 * statistics.median(seconds):7.1f} ms "
                f"({1e3 * statistics.median(own_s):.1f} without Python); "
                f"{np.isfinite(theirs_m).sum()} solved; {np.nanmean(theirs_m / ours_m):.3f} of the length"
            )


if __name__ == "__main__":
    main()
