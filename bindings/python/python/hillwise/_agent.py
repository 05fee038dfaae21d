"""One robot on one terrain."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Path, count, instance, items, limits, number, optional_number, path, text, wrong
from ._errors import InputError, warn
from ._positions import Position, all_typed, typed
from ._results import Reach, Report
from ._robot import Robot, native_robot
from ._terrain import Terrain
from ._trip import TripOptions, make_trip

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
        needs: bool = True,
        time_limit_s: float = 60.0,
        memory_limit_mib: float = 768.0,
        **options: "Unpack[TripOptions]",
    ) -> Report:
        """Find the best route, or say why there is none. The options are the flags of ``hillwise plan``.

        ``via`` lists waypoints, and ``or_to`` other goals that would do as well. ``objective`` is ``"energy"``
        (the default with a robot), ``"time"``, ``"distance"`` or ``"cost"``. ``smooth`` straightens the route and
        rounds its corners. Headings are degrees clockwise from the map's north. ``needs=False`` skips
        the searches for what would mend a failure.
        """
        trip = make_trip(start, goal, options, needs=needs, within=limits(time_limit_s, memory_limit_mib))
        return Report(self._native.plan(trip), self._native)

    def check(
        self,
        route: Report | Path | Iterable[Position] | Mapping[str, Any] | NDArray[Any],
        *,
        from_heading_deg: float | None = None,
        to_heading_deg: float | None = None,
    ) -> Report:
        """Drive straight from each point of a route to the next, and name the first step or turn that fails.

        ``route`` is a `Report`, a route's file, a list of positions, or a table with the columns ``x, y``,
        ``col, row`` or ``lon, lat``: a dict of arrays, a structured array or a DataFrame. A report or a file
        keeps its stops, and its headings unless others are given. Otherwise the check picks stops that let the
        robot finish, if any do.
        """
        first = optional_number("from_heading_deg", from_heading_deg)
        last = optional_number("to_heading_deg", to_heading_deg)
        if isinstance(route, str | os.PathLike):
            file = path("route", route)
            return Report(self._native.check_file(file, (first, last)), self._native, os.path.realpath(file))
        if isinstance(route, Report):
            if route.outcome != "reached":
                raise InputError(
                    f"the report is {route.outcome}, so its path stops short of its goal. "
                    "To check that part alone, give report.path."
                )
            stops = [(stop["index"], stop["gained_wh"]) for stop in route.stops]
            stops = [(index, math.inf if gained_wh is None else gained_wh) for index, gained_wh in stops]
            first = route.from_heading_deg if first is None else first
            last = route.to_heading_deg if last is None else last
            checked = self._native.check(_points(route.path), stops, (first, last))
        else:
            checked = self._native.check(_points(route), [], (first, last))
        return Report(checked, self._native)

    def reach(
        self,
        start: Position,
        *,
        returns: bool = False,
        from_heading_deg: float | None = None,
        time_limit_s: float = 60.0,
        memory_limit_mib: float = 768.0,
    ) -> Reach:
        """Find all the ground that the robot can get to; with ``returns``, and get home from."""
        within = limits(time_limit_s, memory_limit_mib)
        pose = (typed("start", start), optional_number("from_heading_deg", from_heading_deg))
        return Reach(self._native.reach(pose, bool(returns), within), self._native)

    def flood(
        self, start: Position, *, objective: str, from_heading_deg: float | None = None
    ) -> NDArray[np.float32]:
        """The least cost of getting to each cell, whatever the stamina, by ``[row, col]``. NaN has no route.

        ``objective`` is ``"energy"`` for watt-hours, ``"time"`` for seconds, ``"distance"`` for metres, or
        ``"cost"`` for the map's own weights.
        """
        pose = (typed("start", start), optional_number("from_heading_deg", from_heading_deg))
        costs = self._native.flood(pose, text("objective", objective))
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
