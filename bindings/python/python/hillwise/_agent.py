"""One robot on one terrain."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Path, count, instance, items, limits, number, optional_number, path, text, wrong
from ._errors import InputError, warn
from ._positions import Position, all_typed, typed
from ._results import Reach, Report
from ._robot import Robot, native_robot
from ._siting import SitingReport
from ._terrain import Terrain, read_only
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

    @cached_property
    def passable(self) -> NDArray[np.bool_]:
        """Whether the robot may stand on each cell, by ``[row, col]``. A move between two may still be too steep."""
        return read_only(self._terrain._array(self._native.passable(), np.bool_))

    def plan(
        self,
        start: Position | None = None,
        goal: Position | None = None,
        *,
        mission: Path | None = None,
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

        ``mission`` is a mission's file, whose ends ``start`` and ``goal`` replace. ``waypoints`` are those of such
        a file, as dicts: ``{"at": (120, 85), "name": "well", "dwell_s": 300, "work_w": 80}``.
        """
        within = limits(time_limit_s, memory_limit_mib)
        trip = make_trip(self._native, (start, goal), mission, options, needs=needs, within=within)
        return Report(self._native.plan(trip), self._native, _inputs(mission))

    def check(
        self,
        route: Report | Path | Iterable[Position] | Mapping[str, Any] | NDArray[Any],
        *,
        mission: Path | None = None,
        any_order: bool = False,
        returns: bool = False,
        from_heading_deg: float | None = None,
        to_heading_deg: float | None = None,
    ) -> Report:
        """Drive straight from each point of a route to the next, and name the first step or turn that fails.

        ``route`` is a `Report`, a route's file, a list of positions, or a table with the columns ``x, y``,
        ``col, row`` or ``lon, lat``: a dict of arrays, a structured array or a DataFrame. A report or a file
        keeps its stops and work, and its headings unless others are given. Otherwise the check picks stops that
        let the robot finish, if any do.

        The route must do any ``mission``, a file: with ``any_order`` in any order, and with ``returns`` back to
        its start.
        """
        first = optional_number("from_heading_deg", from_heading_deg)
        last = optional_number("to_heading_deg", to_heading_deg)
        if mission is None and (any_order or returns):
            raise InputError("any_order and returns are for a mission. Give one, or leave them out.")
        duty = None if mission is None else (path("mission", mission), bool(any_order), bool(returns))
        given: str | _native.Report | list[str]
        if isinstance(route, str | os.PathLike):
            given = path("route", route)
        elif not isinstance(route, Report):
            given = points_of(route)
        elif route.outcome == "reached":
            given = route._native
        else:
            raise InputError(
                f"the report is {route.outcome}, so its path stops short of its goal. "
                "To check that part alone, give report.path."
            )
        return Report(self._native.check(given, duty, (first, last)), self._native, _inputs(route, mission))

    def site(
        self,
        start: Position | None = None,
        goal: Position | None = None,
        *,
        mission: Path | None = None,
        area: Path | ArrayLike | None = None,
        charger_power_w: float | None = None,
        time_limit_s: float = 60.0,
        memory_limit_mib: float = 768.0,
        **options: "Unpack[TripOptions]",
    ) -> SitingReport:
        """Place as few chargers as it can, so that the robot serves every site and gets back to ``start``.

        The sites are those of a trip, as `plan` takes it. Or give ``area``, a GeoJSON file or an array of
        truths by ``[row, col]``: then each of its cells is served by a trip of its own.
        """
        within = limits(time_limit_s, memory_limit_mib)
        power_w = optional_number("charger_power_w", charger_power_w)
        if area is None:
            trip = make_trip(
                self._native, (start, goal), mission, options | {"returns": True}, needs=False, within=within
            )
            return SitingReport(self._native.site(trip, power_w))
        for name, value in {"goal": goal, "mission": mission, **options}.items():
            if value is not None:
                raise InputError(f"area does not go with {name}. Leave one of them out.")
        if start is None:
            raise InputError("the robot has no home. Give start.")
        return SitingReport(self._native.site_area(typed("start", start), self._area(area), power_w, within))

    def _area(self, area: Path | ArrayLike) -> str | bytes:
        if isinstance(area, str | os.PathLike):
            return path("area", area)
        mask, shape = np.ma.filled(area, False), (self._terrain.rows, self._terrain.cols)
        if mask.dtype != np.bool_ or mask.shape != shape:
            raise InputError(
                f"area holds {mask.shape} of {mask.dtype}. Give {shape} truths, or a GeoJSON file."
            )
        return mask.tobytes()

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


def _inputs(*given: object) -> tuple[str, ...]:
    return tuple(os.path.realpath(it) for it in given if isinstance(it, str | os.PathLike))


def points_of(route: Any) -> list[str]:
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
