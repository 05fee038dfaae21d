"""Many robots at once."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

from . import _native
from ._arguments import Path, count, instance, items, limits, optional_number, path, text, wrong
from ._errors import warn
from ._positions import typed
from ._results import records
from ._robot import Robot, native_robot
from ._terrain import Terrain


class FleetReport:
    """A plan with no collision. The attributes are the keys of ``hillwise fleet --json``.

    The ``"path"`` of each of `robots` is a structured array. Jupyter shows the plan as a picture.
    """

    outcome: str
    reason: str
    method: str
    moves: int
    makespan_s: float
    sum_of_costs_s: float
    lower_bound_s: float
    warnings: list[str]
    robots: list[dict[str, Any]]

    def __init__(self, native: _native.FleetReport) -> None:
        self._native = native
        vars(self).update(self.to_dict())
        for robot in self.robots:
            robot["path"] = records(robot["path"])

    def to_dict(self) -> dict[str, Any]:
        """All of ``hillwise fleet --json``, as plain lists and dicts."""
        return dict(json.loads(self._native.json()))

    def save(self, file: Path) -> None:
        """Write a .png, .svg, .gif, .json or .csv file."""
        self._native.save(path("file", file))

    def _repr_png_(self) -> bytes:
        return self._native.png()

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<hillwise.FleetReport: {self.outcome}. {self.reason}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._native,)


def plan_fleet(
    terrain: Terrain,
    robots: Path | Iterable[Mapping[str, Any]],
    *,
    robot: Robot | None = None,
    moves: int = 8,
    seed: int = 0,
    time_limit_s: float = 60.0,
    memory_limit_mib: float = 768.0,
) -> FleetReport:
    """Plan many robots at once, with no collision.

    ``robots`` is a scenario's TOML file, or a list of dicts. Each has a ``start`` and a ``goal``, and may have
    a ``name``, a ``robot``, a ``from_heading_deg`` and a ``to_heading_deg``. The keyword ``robot`` is for those
    that have none. ``moves`` is 4 or 8.
    """
    is_file = isinstance(robots, str | os.PathLike)
    listed = [] if is_file else items("robots", robots, "a file, or a list of dicts")
    native, doubts = _native.FleetReport.plan(
        instance("terrain", terrain, Terrain)._native,
        {
            "scenario": path("robots", robots) if is_file else None,
            "robots": [_member(place, keys) for place, keys in enumerate(listed, 1)],
            "profile": native_robot(robot),
            "moves": str(count("moves", moves)),
            "seed": count("seed", seed),
            "limits": limits(time_limit_s, memory_limit_mib),
        },
    )
    warn(doubts)
    return FleetReport(native)


def _member(place: int, keys: object) -> tuple[str, _native.Robot | None, str, str, list[float | None]]:
    headings = ("from_heading_deg", "to_heading_deg")
    allowed = {"start", "goal", "name", "robot", *headings}
    if not (isinstance(keys, Mapping) and {"start", "goal"} <= set(keys) <= allowed):
        raise wrong(
            f"robot {place}", keys, "a dict with a start and a goal, and perhaps a name, a robot and headings"
        )
    name, robot = text("name", keys.get("name", f"robot-{place}")), native_robot(keys.get("robot"))
    headings_deg = [optional_number(key, keys.get(key)) for key in headings]
    return name, robot, typed("start", keys["start"]), typed("goal", keys["goal"]), headings_deg
