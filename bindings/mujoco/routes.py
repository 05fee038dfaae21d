"""Routes from Hillwise."""

from dataclasses import dataclass

import numpy as np
from landscape import Floats, Trip

import hillwise


@dataclass(frozen=True)
class Route:
    """Points of x and y, the energy that Hillwise expects them to take, and what it allows for."""

    points: Floats
    predicted_j: float
    upper_j: float


def _agent(trip: Trip, profile: hillwise.Robot) -> hillwise.Agent:
    landscape = trip.landscape
    heights_m = np.where(landscape.closed(), np.nan, landscape.heights)
    return hillwise.Agent(hillwise.Terrain(heights_m, cell_size_m=landscape.cell_m), profile)


def is_allowed(trip: Trip, profile: hillwise.Robot, points: Floats) -> bool:
    """Whether a route keeps within the profile's limits."""
    return bool(_agent(trip, profile).check({"x": points[:, 0], "y": points[:, 1]}).outcome == "reached")


def plan(trip: Trip, profile: hillwise.Robot, *, smooth: bool) -> Route | None:
    """The route of least energy, or None if the profile allows none."""
    start, goal = (f"map:{x},{y}" for x, y in (trip.start, trip.goal))
    report = _agent(trip, profile).plan(start, goal, smooth=smooth, needs=False)
    if report.outcome != "reached" or report.energy_wh is None or report.energy_upper_wh is None:
        return None
    points = np.column_stack([report.path["x"], report.path["y"]])
    return Route(points, report.energy_wh * 3600, report.energy_upper_wh * 3600)
