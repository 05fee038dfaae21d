"""Routes from Hillwise."""

from dataclasses import dataclass

import numpy as np
from calibration import Profile
from landscape import Floats, Trip

import hillwise

# Far more than any trip takes, so that stamina never shapes a route.
CAPACITY_WH = 500


@dataclass(frozen=True)
class Route:
    """Points of x and y, and the energy that Hillwise expects them to take."""

    points: Floats
    predicted_j: float


def _agent(trip: Trip, profile: Profile) -> hillwise.Agent:
    landscape = trip.landscape
    heights_m = np.where(landscape.closed(), np.nan, landscape.heights)
    terrain = hillwise.Terrain(heights_m, cell_size_m=landscape.cell_m)
    robot = hillwise.Robot(
        mass_kg=profile.mass_kg,
        speed_mps=profile.speed_mps,
        rolling_resistance=profile.rolling_resistance,
        radius_m=profile.radius_m,
        turn_resistance_m=profile.turn_resistance_m,
        incline={
            "climb_deg": profile.incline_deg,
            "side_deg": profile.incline_deg,
            "turn_deg": profile.turn_deg,
        },
        stamina={"capacity_wh": CAPACITY_WH, "drive_efficiency": profile.drive_efficiency},
    )
    return hillwise.Agent(terrain, robot)


def is_allowed(trip: Trip, profile: Profile, points: Floats) -> bool:
    """Whether a route keeps within the profile's limits."""
    return bool(_agent(trip, profile).check({"x": points[:, 0], "y": points[:, 1]}).outcome == "reached")


def plan(trip: Trip, profile: Profile, *, smooth: bool) -> Route | None:
    """The route of least energy, or None if the profile allows none."""
    start, goal = (f"map:{x},{y}" for x, y in (trip.start, trip.goal))
    report = _agent(trip, profile).plan(start, goal, smooth=smooth, needs=False)
    if report.outcome != "reached" or report.energy_wh is None:
        return None
    return Route(np.column_stack([report.path["x"], report.path["y"]]), report.energy_wh * 3600)
