"""Chargers that were placed."""

import json
from typing import Any

from . import _native
from ._arguments import Path, path
from ._results import Reach, Report
from ._terrain import Terrain


class SitingReport:
    """The chargers that `Agent.site` placed. The attributes are the keys of ``hillwise site --json``.

    `terrain` has the new chargers. `plan` is the mission's plan on it, and `reach` all that the robot then gets to
    and back from; an area has only the second, and sites the first. Jupyter shows it as a picture. It cannot be
    pickled, though those three can.
    """

    outcome: str
    reason: str
    chargers: list[dict[str, Any]]
    lower_bound: int
    unserved: list[dict[str, Any]]
    blocked_cells: int

    def __init__(self, native: _native.SitingReport) -> None:
        self._native, agent, plan, reach = native, native.agent(), native.plan(), native.reach()
        vars(self).update(self.to_dict())
        self.terrain = Terrain._of(agent.terrain())
        self.plan = None if plan is None else Report(plan, agent)
        self.reach = None if reach is None else Reach(reach, agent)

    def to_dict(self) -> dict[str, Any]:
        """All of ``hillwise site --json``, as plain lists and dicts."""
        return dict(json.loads(self._native.json()))

    def to_toml(self) -> str:
        """The new chargers as ``[[resources]]`` tables, to add to a terrain's file."""
        return self._native.toml()

    def save(self, file: Path) -> None:
        """Write a .json, .png or .svg file."""
        self._native.save(path("file", file))

    def _repr_png_(self) -> bytes | None:
        return self._native.png()

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<hillwise.SitingReport: {self.outcome}. {self.reason}>"
