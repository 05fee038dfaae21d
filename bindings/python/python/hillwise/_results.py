"""The results of one robot."""

import json
import os
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Path, count, optional_number, path, text
from ._errors import InputError
from ._positions import Cell
from ._terrain import Terrain, read_only

if TYPE_CHECKING:
    # What a report is drawn on. A navigator's map is not held, or it would be copied at its next change.
    Ground: TypeAlias = _native.Agent | _native.Navigator

DTYPES = {
    "col": np.int64,
    "row": np.int64,
    "turns_on_spot": np.bool_,
    "reversing": np.bool_,
    "cusp": np.bool_,
}


class Report:
    """The verdict on a trip or a route. The attributes are the keys of ``hillwise plan --json``.

    `path` is a read-only structured array with a record for each point, so ``report.path["x"]`` is an array.
    After a failure, it and the totals are of the part that can be driven. Jupyter shows it as a picture.
    """

    outcome: str
    reason: str
    proved: bool
    algorithm: str | None
    heuristic: str | None
    objective: str | None
    moves: int | None
    margin: dict[str, float]
    start: Cell
    goal: Cell
    waypoints: list[dict[str, Any]]
    unserved: list[dict[str, Any]]
    returns: bool
    smoothed: bool
    from_heading_deg: float | None
    to_heading_deg: float | None
    resolution: dict[str, float] | None
    failure: dict[str, Any] | None
    distance_m: float
    time_s: float
    energy_wh: float | None
    energy_upper_wh: float | None
    penalty: float
    cost: float | None
    ascent_m: float
    descent_m: float
    max_climb_deg: float
    max_descent_deg: float
    max_side_deg: float
    turned_deg: float
    turn_energy_wh: float | None
    work_energy_wh: float | None
    final_stamina_wh: float | None
    min_stamina_wh: float | None
    regen_lost_wh: float | None
    lower_bound: float | None
    optimality_gap: float | None
    expanded: int
    warnings: list[str]
    needs: dict[str, Any]
    stops: list[dict[str, Any]]
    schedule: list[dict[str, Any]]
    path: NDArray[np.void]

    def __init__(self, native: _native.Report, ground: "Ground", inputs: tuple[str, ...] = ()) -> None:
        self._native, self._ground, self._inputs = native, ground, inputs
        vars(self).update(keys := self.to_dict())
        self.start, self.goal, self.path = Cell(**keys["start"]), Cell(**keys["goal"]), records(keys["path"])

    def to_dict(self) -> dict[str, Any]:
        """All of ``hillwise plan --json``, as plain lists and dicts."""
        return dict(json.loads(self._native.json()))

    def save(self, file: Path, *, profile_axis: str = "distance") -> None:
        """Write a .png, .svg, .json, .csv, .geojson, .gpx, .kml or .plan file. The last is `thinned` first.

        A .world for Gazebo or an .xml for MuJoCo holds the terrain too. With ``profile_axis="time"``, a
        picture's profiles run against time.
        """
        self._native.save(self._agent(), self._output(file), text("profile_axis", profile_axis))

    def save_schedule(self, file: Path) -> None:
        """Write `schedule` as a .csv file."""
        self._native.save_schedule(self._agent(), self._output(file))

    def thinned(
        self, *, autopilot: str = "any", max_items: int | None = None, acceptance_m: float | None = None
    ) -> "Report":
        """The replay of this route through as few of its points as an autopilot needs, to `save` as .plan.

        ``autopilot`` is ``"px4"``, ``"ardupilot"`` or ``"any"``. ``max_items`` is by default 500, or 700 for
        ArduPilot, and the acceptance radius a quarter of a cell, but at most a metre.
        """
        most = None if max_items is None else count("max_items", max_items)
        agent, radius_m = self._agent(), optional_number("acceptance_m", acceptance_m)
        thin = self._native.thinned(agent, text("autopilot", autopilot), most, radius_m)
        return Report(thin, self._ground, self._inputs)

    def _output(self, file: Path) -> str:
        if os.path.realpath(path("file", file)) in self._inputs:
            raise InputError(f"{file}: this would replace one of the inputs. Choose another name.")
        return path("file", file)

    def _repr_png_(self) -> bytes:
        return self._native.png(self._agent())

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<hillwise.Report: {self.outcome}. {self.reason}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._native, self._agent(), self._inputs)

    def _agent(self) -> _native.Agent:
        return self._ground.agent() if isinstance(self._ground, _native.Navigator) else self._ground


class Reach:
    """The ground that a robot can get to. The attributes are keys of ``hillwise reach --json``.

    Jupyter shows it as a picture.
    """

    reachable_cells: int
    area_m2: float
    proved: bool
    limit: str | None
    reason: str
    start: Cell
    returns: bool
    moves: int
    margin: dict[str, float]
    warnings: list[str]

    def __init__(self, native: _native.Reach, agent: _native.Agent) -> None:
        self._native, self._agent = native, agent
        keys = self.to_dict()
        del keys["values"]
        keys["returns"], keys["start"] = keys.pop("return"), Cell(**keys["start"])
        vars(self).update(keys)

    @cached_property
    def values_wh(self) -> NDArray[np.float64]:
        """The most stamina on arrival, by ``[row, col]``; with a return, that to spare beyond getting home.

        It is NaN beyond the reach, and infinite within it for a robot with no limits. It is read-only.
        """
        return read_only(Terrain._of(self._agent.terrain())._array(self._native.plane(), np.float64))

    @property
    def reachable(self) -> NDArray[np.bool_]:
        """Whether each cell is within reach, by ``[row, col]``."""
        return ~np.isnan(self.values_wh)

    def to_dict(self) -> dict[str, Any]:
        """All of ``hillwise reach --json``, as plain lists and dicts."""
        return dict(json.loads(self._native.json()))

    def save(self, file: Path) -> None:
        """Write a .png, .svg or .json file, or a raster as .tif, .asc, .csv or .npy."""
        self._native.save(self._agent, path("file", file))

    def _repr_png_(self) -> bytes:
        return self._native.png(self._agent)

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<hillwise.Reach: {self.reason}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._native, self._agent)


def records(points: list[dict[str, Any]]) -> NDArray[np.void]:
    """A path of the JSON as a structured array, with NaN for null."""
    names = max(points, key=len, default={})
    dtype = [(name, DTYPES.get(name, np.float64)) for name in names]
    return read_only(np.array([tuple(map(point.get, names)) for point in points], dtype))
