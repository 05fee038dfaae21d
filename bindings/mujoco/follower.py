"""A path follower: steer at a point further along the route, and slow down while it is off to one side."""

import math

import numpy as np
from landscape import Floats

CRUISE_MPS = 1.0
ACCELERATION_MPS2 = 1.0
LOOK_AHEAD_M = 0.8
STEERING_PER_S = 4.0
MAX_TURN_RADPS = 2.5
# Fixed wheels ignore a faint turn: their motors only strain against each other. So none is asked for.
SKID_DEAD_BAND_RAD = 0.1
STANDSTILL_RAD = math.radians(60)
SPACING_M = 0.05


def length_m(route: Floats) -> float:
    """The length of a line of points."""
    return float(np.linalg.norm(np.diff(route, axis=0), axis=1).sum())


def turning_rad(route: Floats) -> float:
    """The sum of a route's changes of heading, left and right alike."""
    east, north = np.diff(route, axis=0).T
    return float(np.abs(np.diff(np.unwrap(np.arctan2(north, east)))).sum())


class Follower:
    """Follows a route of x and y. It knows the rover's true pose, and nothing of the ground."""

    def __init__(self, route: Floats, steered: bool) -> None:
        along = np.append(0, np.cumsum(np.linalg.norm(np.diff(route, axis=0), axis=1)))
        even = np.linspace(0, along[-1], math.ceil(along[-1] / SPACING_M) + 1)
        self._points = np.column_stack([np.interp(even, along, axis) for axis in route.T])
        self._dead_band_rad = 0.0 if steered else SKID_DEAD_BAND_RAD
        self._nearest = 0
        self._speed_mps = 0.0
        #: The distance from the route, at the last command.
        self.stray_m = 0.0

    def bearing_rad(self, at: Floats) -> float:
        """The direction of the point to steer at."""
        ahead = min(self._nearest + round(LOOK_AHEAD_M / SPACING_M), len(self._points) - 1)
        east, north = self._points[ahead] - at
        return math.atan2(north, east)

    def command(self, at: Floats, heading_rad: float, period_s: float) -> tuple[float, float]:
        """The speed and the rate of turn for the next period."""
        window = self._points[self._nearest : self._nearest + round(2 * LOOK_AHEAD_M / SPACING_M)]
        distances = np.linalg.norm(window - at, axis=1)
        self._nearest += int(distances.argmin())
        self.stray_m = float(distances.min())

        error = math.remainder(self.bearing_rad(at) - heading_rad, math.tau)
        wanted = CRUISE_MPS * max(0.0, 1 - (error / STANDSTILL_RAD) ** 2)
        self._speed_mps = min(wanted, self._speed_mps + ACCELERATION_MPS2 * period_s)
        if abs(error) < self._dead_band_rad:
            error = 0.0
        return self._speed_mps, max(-MAX_TURN_RADPS, min(MAX_TURN_RADPS, STEERING_PER_S * error))
