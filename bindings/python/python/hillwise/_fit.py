"""Profiles fitted to drive logs."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _native
from ._arguments import Path, instance, items, path, text, wrong
from ._errors import InputError, warn
from ._robot import Robot
from ._terrain import Terrain

LOG = "a file, a dict of arrays, a structured array or a DataFrame"


class FitReport:
    """A profile, and how well it predicts some logs. The attributes are the keys of ``hillwise fit --json``.

    `robot` is the profile, to plan with. After a fit, every error is on data that was left out.
    """

    robot: Robot
    profile: dict[str, Any]
    values: list[dict[str, Any]]
    logs: list[dict[str, Any]]
    errors: dict[str, Any]
    warnings: list[str]

    def __init__(self, native: _native.FitReport) -> None:
        self._native, self.robot = native, Robot._of(native.robot())
        vars(self).update(self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """All of ``hillwise fit --json``, as plain lists and dicts."""
        return dict(json.loads(self._native.json()))

    def save(self, file: Path) -> None:
        """Write the profile as .toml, the report as .html or .json, or its charts as .svg."""
        self._native.save(path("file", file))

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<hillwise.FitReport: {str(self).splitlines()[0]}>"


def fit(
    logs: Any,
    robot: Robot,
    *,
    terrain: Terrain | None = None,
    level: bool = False,
    columns: Mapping[str, str] | None = None,
    topics: Iterable[str] = (),
    keep: Iterable[str] = (),
    score: bool = False,
) -> FitReport:
    """Fit a profile to drive logs; or with ``score``, judge it as it is.

    ``logs`` is one drive or a list of them. Each is a CSV or MCAP file, a bag's folder, or a table: a dict of
    arrays, a structured array or a DataFrame. ``columns`` gives other headings, as in ``{"time_ms": "stamp"}``.
    ``keep`` lists the keys that are not to be fitted.
    """
    is_one = isinstance(logs, str | os.PathLike) or _headings(logs) is not None
    if not isinstance(columns, Mapping | None):
        raise wrong("columns", columns, 'a dict such as {"time_ms": "stamp"}')
    named = [(text("a column's name", name), text(name, own)) for name, own in (columns or {}).items()]
    topics = [text("a topic", topic) for topic in items("topics", topics, "a list of topics")]
    kept = [text("a key", key) for key in items("keep", keep, "a list of keys")]
    if kept and score:
        raise InputError("a score fits nothing, so there is nothing to keep. Leave out `keep`.")
    native = _native.FitReport.of(
        [
            _log(f"log {index}", log)
            for index, log in enumerate([logs] if is_one else items("logs", logs, LOG))
        ],
        instance("robot", robot, Robot)._native,
        None if terrain is None else instance("terrain", terrain, Terrain)._native,
        (named, topics, bool(level), kept),
        bool(score),
    )
    report = FitReport(native)
    warn(report.warnings)
    return report


def _headings(table: Any) -> list[Any] | None:
    names = table.dtype.names if isinstance(table, np.ndarray) else getattr(table, "columns", None)
    return list(table) if isinstance(table, Mapping) else None if names is None else list(names)


def _log(name: str, log: Any) -> str | tuple[str, list[tuple[str, bytes | list[str]]]]:
    if isinstance(log, str | os.PathLike):
        return path(name, log)
    if (headings := _headings(log)) is None:
        raise wrong(name, log, LOG)
    return name, [_column(str(heading), log[heading]) for heading in headings]


def _column(heading: str, column: Any) -> tuple[str, bytes | list[str]]:
    kind = getattr(getattr(column, "dtype", None), "kind", "")
    values = np.asarray(column, dtype=f"{kind}8[ns]" if kind in ("M", "m") else None)
    if values.ndim != 1:
        raise wrong(heading, column, "one value for each time")
    if kind in ("M", "m"):
        seconds = np.asarray((values - values[:1]) / np.timedelta64(1, "s"))
        return "time_s" if heading.lower() in (
            "time",
            "timestamp",
            "datetime",
        ) else heading, seconds.tobytes()
    try:
        return heading, values.astype(np.float64).tobytes()
    except (TypeError, ValueError):
        return heading, [value if isinstance(value, str) else "" for value in values.tolist()]
