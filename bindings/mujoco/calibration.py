"""The rover's profile, from straight runs and turning runs on even ground. No test trip has a part in it."""

import math
from dataclasses import dataclass

import numpy as np
from driving import CONTROL_PERIOD_S, drive
from follower import length_m, turning_rad
from landscape import ramp
from rover import DRAG_NM, GRAVITY_MPS2, MASS_KG, MAX_TORQUE_NM, TYRE_FRICTION, WHEEL_RADIUS_M, Rig

RAMP_DEG = 10.0
RUN = np.array([[4.0, 15.2], [26.0, 15.2]])
SETTLING_S = 3.0
# Legs of 4 m, with bends of 30, 60 and 90 degrees to each side.
SLALOM_HEADINGS = np.radians([0, 30, 0, 60, 0, 90, 0])
SLALOM = np.cumsum(
    [(4.0, 8.0), *(4 * np.column_stack([np.cos(SLALOM_HEADINGS), np.sin(SLALOM_HEADINGS)]))], axis=0
)
# Up the ramp, across it, down and back: a right angle from every heading.
SQUARE = np.array([[13.0, 13.2], [18.0, 13.2], [18.0, 18.2], [11.0, 18.2], [11.0, 11.2], [16.0, 11.2]])
SQUARE_RAMPS_DEG = range(2, 32, 2)
# The share of the slope that would just stop the rover which its profile allows.
SAFETY = 2 / 3
# The rover reaches 0.55 m from its middle. The rest is room for the follower.
RADIUS_M = 1.0
ROOM_M = RADIUS_M - 0.55


@dataclass(frozen=True)
class Profile:
    """What Hillwise is told. There is no idle draw and no regeneration."""

    mass_kg: float
    speed_mps: float
    rolling_resistance: float
    drive_efficiency: float
    incline_deg: float
    radius_m: float
    turn_resistance_m: float
    turn_deg: float


def calibrate(rig: Rig) -> Profile:
    """Solve the model's rule for a step, on the level and on the ramp, for its two unknowns. Then measure turning."""
    level_j_per_m, speed_mps = _steady(0.0, rig)
    ramp_j_per_m, _ = _steady(RAMP_DEG, rig)
    weight_n = MASS_KG * GRAVITY_MPS2
    efficiency = weight_n * math.tan(math.radians(RAMP_DEG)) / (ramp_j_per_m - level_j_per_m)
    sliding = math.atan(TYRE_FRICTION)
    stalling = math.asin(min(1.0, 4 * (MAX_TORQUE_NM - DRAG_NM) / WHEEL_RADIUS_M / weight_n))
    return Profile(
        mass_kg=MASS_KG,
        speed_mps=speed_mps,
        rolling_resistance=level_j_per_m * efficiency / weight_n,
        drive_efficiency=efficiency,
        incline_deg=SAFETY * math.degrees(min(sliding, stalling)),
        radius_m=RADIUS_M,
        turn_resistance_m=_turning_j_per_rad(rig) * efficiency / weight_n,
        turn_deg=_steepest_turn_deg(rig),
    )


def _turning_j_per_rad(rig: Rig) -> float:
    """What the slalom takes on level ground, beyond a straight run of its length."""
    straight = np.array([[1.0, 15.2], [1.0 + length_m(SLALOM), 15.2]])
    bent_j, straight_j = (drive(ramp(0), rig, route).meter.battery_j for route in (SLALOM, straight))
    return (bent_j - straight_j) / turning_rad(SLALOM)


def _steepest_turn_deg(rig: Rig) -> float:
    """The last ramp before one on which the rover strays from the square by more than its radius allows for."""
    steepest = 0.0
    for slope_deg in SQUARE_RAMPS_DEG:
        result = drive(ramp(slope_deg), rig, SQUARE)
        if result.outcome != "finished" or result.stray_m > ROOM_M:
            break
        steepest = slope_deg
    return steepest


def _steady(slope_deg: float, rig: Rig) -> tuple[float, float]:
    """Joules for each metre on the map, and the speed, once the rover is under way."""
    result = drive(ramp(slope_deg), rig, RUN)
    if result.outcome != "finished":
        raise RuntimeError(
            f"the rover {result.outcome} on a slope of {slope_deg} degrees, so it cannot be calibrated"
        )
    settled = round(SETTLING_S / CONTROL_PERIOD_S)
    track = result.track[settled:]
    joules = result.battery_j[-1] - result.battery_j[settled]
    return float(joules / length_m(track[:, :2])), length_m(track) / ((len(track) - 1) * CONTROL_PERIOD_S)
