"""The rover's profile: its limits from runs on ramps, and its energy from the logs of other trips than the test's."""

import math
import warnings
from collections.abc import Iterable

import numpy as np
from driving import drive
from landscape import ramp, seeded_trip
from routes import plan
from rover import DRAG_NM, GRAVITY_MPS2, MASS_KG, MAX_TORQUE_NM, TYRE_FRICTION, WHEEL_RADIUS_M, Rig

import hillwise

FITTED_SEEDS = range(1000, 1040)
# Up the ramp, across it, down and back: a right angle from every heading.
SQUARE = np.array([[13.0, 13.2], [18.0, 13.2], [18.0, 18.2], [11.0, 18.2], [11.0, 11.2], [16.0, 11.2]])
SQUARE_RAMPS_DEG = range(2, 32, 2)
# The share of the slope that would just stop the rover which its profile allows.
SAFETY = 2 / 3
# The rover reaches 0.55 m from its middle. The rest is room for the follower.
RADIUS_M = 1.0
ROOM_M = RADIUS_M - 0.55
# Far more than any trip takes, so that stamina never shapes a route.
CAPACITY_WH = 500


def calibrate(rig: Rig, seeds: Iterable[int] = FITTED_SEEDS) -> hillwise.FitReport:
    """Drive the routes of a rough profile, as a new user would, and fit the profile to the logs."""
    sliding = math.atan(TYRE_FRICTION)
    stalling = math.asin(min(1.0, 4 * (MAX_TORQUE_NM - DRAG_NM) / WHEEL_RADIUS_M / (MASS_KG * GRAVITY_MPS2)))
    rough = hillwise.Robot(
        mass_kg=MASS_KG,
        speed_mps=1,
        rolling_resistance=0.1,
        turn_resistance_m=0.2,
        radius_m=RADIUS_M,
        incline={
            "climb_deg": SAFETY * math.degrees(min(sliding, stalling)),
            "turn_deg": _steepest_turn_deg(rig),
        },
        stamina={"capacity_wh": CAPACITY_WH},
    )
    routes = [(trip, plan(trip, rough, smooth=True)) for trip in map(seeded_trip, seeds)]
    logs = [drive(trip.landscape, rig, route.points).log() for trip, route in routes if route is not None]
    with warnings.catch_warnings(action="ignore", category=hillwise.InputWarning):
        return hillwise.fit(logs, rough)


def _steepest_turn_deg(rig: Rig) -> float:
    """The last ramp before one on which the rover strays from the square by more than its radius allows for."""
    steepest = 0.0
    for slope_deg in SQUARE_RAMPS_DEG:
        result = drive(ramp(slope_deg), rig, SQUARE)
        if result.outcome != "finished" or result.stray_m > ROOM_M:
            break
        steepest = slope_deg
    return steepest
