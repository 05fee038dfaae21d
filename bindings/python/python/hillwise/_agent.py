"""One robot on one terrain."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Path, count, instance, items, limits, number, optional_number, path, text, wrong
from ._errors import InputError, warn
from ._positions import Position, all_typed, typed
from ._results import Reach, Report
from ._robot import Robot, native_robot
from ._terrain import Terrain


class Agent:
    """Plans for one robot on one terrain. It builds the navmesh once, so keep it. Threads may share it.

    With no robot there are no limits, and the speed is 1 m/s. ``moves`` is 4, 8 or 16.
    """

    def __init__(self, terrain: Terrain, robot: Robot | None = None, *, moves: int = 8) -> None:
        ground = instance("terrain", terrain, Terrain)._native
        self._native = _native.Agent.build(ground, native_robot(robot), str(count("moves", moves)))
        self._terrain, self._robot = terrain, robot
        warn(self._native.warnings())

    @property
    def terrain(self) -> Terrain:
        """The terrain that it plans on."""
        return self._terrain

    @property
    def robot(self) -> Robot | None:
        """The robot that it plans for."""
        return self._robot

    def plan(
        self,
        start: Position,
        goal: Position,
        *,
        via: Iterable[Position] = (),
        any_order: bool = False,
        returns: bool = False,
        algorithm: str = "auto",
        objective: str | None = None,
        heuristic: str | None = None,
        weight: float = 1.0,
        gap: float = 0.01,
        charge: str = "full",
        needs: bool = True,
        smooth: bool = False,
        tension: float | None = None,
        spacing_m: float | None = None,
        clearance_m: float | None = None,
        time_limit_s: float = 60.0,
        memory_limit_mib: float = 768.0,
    ) -> Report:
        """Find the best route, or say why there is none. The keywords are the flags of ``hillwise plan``.

        ``objective`` is ``"energy"`` (the default with a robot), ``"time"``, ``"distance"`` or ``"cost"``.
        ``smooth`` straightens the route and rounds its corners; ``tension``, ``spacing_m`` and ``clearance_m``
        go with it. ``needs=False`` skips the searches for what would mend a failure.
        """
        shape = {"tension": tension, "spacing_m": spacing_m, "clearance_m": clearance_m}
        smoothing = [optional_number(name, value) for name, value in shape.items()]
        if not smooth and any(value is not None for value in smoothing):
            raise InputError("tension, spacing_m and clearance_m shape a smoothed route. Add smooth=True.")
        trip = make_trip(
            start,
            goal,
            via=via,
            any_order=any_order,
            returns=returns,
            algorithm=algorithm,
            objective=objective,
            heuristic=heuristic,
            weight=weight,
            gap=gap,
            charge=charge,
            needs=needs,
            smoothing=smoothing if smooth else None,
            within=limits(time_limit_s, memory_limit_mib),
        )
        return Report(self._native.plan(trip), self._native)

    def check(self, route: Report | Path | Iterable[Position] | Mapping[str, Any] | NDArray[Any]) -> Report:
        """Drive straight from each point of a route to the next, and name the first step that fails.

        ``route`` is a `Report`, a route's file, a list of positions, or a table with the columns ``x, y``,
        ``col, row`` or ``lon, lat``: a dict of arrays, a structured array or a DataFrame. A report or a file
        keeps its stops. Otherwise the check picks stops that let the robot finish, if any do.
        """
        if isinstance(route, str | os.PathLike):
            file = path("route", route)
            return Report(self._native.check_file(file), self._native, os.path.realpath(file))
        if isinstance(route, Report):
            if route.outcome != "reached":
                raise InputError(
                    f"the report is {route.outcome}, so its path stops short of its goal. "
                    "To check that part alone, give report.path."
                )
            stops = [(stop["index"], stop["gained_wh"]) for stop in route.stops]
            stops = [(index, math.inf if gained_wh is None else gained_wh) for index, gained_wh in stops]
            checked = self._native.check(_points(route.path), stops)
        else:
            checked = self._native.check(_points(route), [])
        return Report(checked, self._native)

    def reach(
        self,
        start: Position,
        *,
        returns: bool = False,
        time_limit_s: float = 60.0,
        memory_limit_mib: float = 768.0,
    ) -> Reach:
        """Find all the ground that the robot can get to; with ``returns``, and get home from."""
        within = limits(time_limit_s, memory_limit_mib)
        return Reach(self._native.reach(typed("start", start), bool(returns), within), self._native)

    def flood(self, start: Position, *, objective: str) -> NDArray[np.float32]:
        """The least cost of getting to each cell, whatever the stamina, by ``[row, col]``. NaN has no route.

        ``objective`` is ``"energy"`` for watt-hours, ``"time"`` for seconds, ``"distance"`` for metres, or
        ``"cost"`` for the map's own weights.
        """
        costs = self._native.flood(typed("start", start), text("objective", objective))
        return self._terrain._array(costs, np.float32)

    def __repr__(self) -> str:
        who = self._robot.name if self._robot else "no limits"
        return f"<hillwise.Agent: {who}, on {self._terrain.cols} columns × {self._terrain.rows} rows>"

    def __getstate__(self) -> _native.Agent:
        return self._native

    def __setstate__(self, native: _native.Agent) -> None:
        robot = native.robot()
        self._native, self._terrain = native, Terrain._of(native.terrain())
        self._robot = None if robot is None else Robot._of(robot)


def make_trip(
    start: Position,
    goal: Position,
    *,
    via: Iterable[Position],
    any_order: bool,
    returns: bool,
    objective: str | None,
    gap: float,
    charge: str,
    needs: bool,
    smoothing: list[float | None] | None,
    within: tuple[float, float],
    algorithm: str = "auto",
    heuristic: str | None = None,
    weight: float = 1.0,
) -> _native.Trip:
    return _native.Trip(
        {
            "start": typed("start", start),
            "goal": typed("goal", goal),
            "via": all_typed("via", via),
            "any_order": bool(any_order),
            "returns": bool(returns),
            "algorithm": text("algorithm", algorithm),
            "objective": None if objective is None else text("objective", objective),
            "heuristic": None if heuristic is None else text("heuristic", heuristic),
            "weight": number("weight", weight),
            "gap": number("gap", gap),
            "charge": text("charge", charge),
            "needs": bool(needs),
            "smoothing": smoothing,
            "limits": within,
        }
    )


def _points(route: Any) -> list[str]:
    names = route.keys() if hasattr(route, "keys") else getattr(getattr(route, "dtype", None), "names", None)
    if names is None:
        return all_typed("route", route)
    for scheme, columns in (("map", ("x", "y")), ("", ("col", "row")), ("lonlat", ("lon", "lat"))):
        if all(name in names for name in columns):
            firsts, seconds = (items(name, route[name], "a value for each point") for name in columns)
            if len(firsts) != len(seconds):
                raise InputError(f"{' and '.join(columns)} differ in length. Give both for each point.")
            pairs = zip(firsts, seconds, strict=True)
            if not scheme:
                return all_typed("route", pairs)
            return [f"{scheme}:{number(columns[0], a)},{number(columns[1], b)}" for a, b in pairs]
    raise wrong("the route's columns", list(names), "x and y, col and row, or lon and lat")
