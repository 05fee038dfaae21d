"""One drive along a route, and the rule that says whether it finished."""

from dataclasses import dataclass

import numpy as np
from follower import CRUISE_MPS, Follower, length_m
from landscape import Floats, Landscape
from meter import Meter
from rover import GRAVITY_MPS2, MASS_KG, Rig, Rover

CONTROL_PERIOD_S = 0.1
GOAL_M = 0.25
MAX_STRAY_M = 1.5
MAX_TILT_DEG = 60.0
PATIENCE = 3.0


@dataclass(frozen=True)
class Drive:
    """How a drive ended, its meter, and its state at the start and after each command."""

    #: `finished`, `collided`, `tipped`, `strayed` or `stalled`.
    outcome: str
    meter: Meter
    stray_m: float
    track: Floats
    heading_rad: Floats
    battery_j: Floats
    kinetic_j: Floats

    def log(self) -> dict[str, Floats]:
        """What a real rover would have logged, in the middle of each command."""
        x, y, z = ((self.track[1:] + self.track[:-1]) / 2).T
        return {
            "time_s": np.linspace(0, CONTROL_PERIOD_S * (len(x) - 1), len(x), dtype=np.float64),
            "power_w": np.asarray(np.diff(self.battery_j) / CONTROL_PERIOD_S),
            "yaw_rad": self.heading_rad[1:],
        } | {"x": x, "y": y, "z": z}

    @property
    def lift_j(self) -> float:
        """m g h, from the start to the end."""
        return float(MASS_KG * GRAVITY_MPS2 * (self.track[-1, 2] - self.track[0, 2]))

    @property
    def slip_j(self) -> float:
        """The shafts' work that became neither height, motion nor rolling loss. It was lost at the tyres."""
        return float(
            self.meter.shaft_j - self.meter.drag_j - self.lift_j - self.kinetic_j[-1] + self.kinetic_j[0]
        )

    @property
    def speeding_up_j(self) -> float:
        """The sum of every gain in kinetic energy."""
        return float(np.maximum(np.diff(self.kinetic_j), 0).sum())


def drive(landscape: Landscape, rig: Rig, route: Floats) -> Drive:
    """Drive a route of x and y from rest, facing along it."""
    follower, meter = Follower(route, rig.steered), Meter()
    rover = Rover(landscape, rig, route[0], follower.bearing_rad(route[0]))
    track, battery_j, kinetic_j, stray_m = [rover.position], [0.0], [rover.kinetic_j], 0.0
    heading_rad, outcome = [rover.heading_rad], "stalled"
    for _ in range(round(PATIENCE * length_m(route) / CRUISE_MPS / CONTROL_PERIOD_S)):
        command = follower.command(track[-1][:2], rover.heading_rad, CONTROL_PERIOD_S)
        meter.add(*rover.run(*command, CONTROL_PERIOD_S), rig.time_step_s)
        track.append(rover.position)
        heading_rad.append(rover.heading_rad)
        battery_j.append(meter.battery_j)
        kinetic_j.append(rover.kinetic_j)
        stray_m = max(stray_m, follower.stray_m)
        if ending := _ending(rover, stray_m, route[-1]):
            outcome = ending
            break
    series = (np.array(each) for each in (track, heading_rad, battery_j, kinetic_j))
    return Drive(outcome, meter, stray_m, *series)


def _ending(rover: Rover, stray_m: float, goal: Floats) -> str | None:
    if rover.touches_boulder:
        return "collided"
    if rover.tilt_deg > MAX_TILT_DEG:
        return "tipped"
    if stray_m > MAX_STRAY_M:
        return "strayed"
    return "finished" if np.linalg.norm(rover.position[:2] - goal) <= GOAL_M else None
