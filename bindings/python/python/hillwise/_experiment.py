"""Many trials, and their rows."""

import json
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Path, count, items, path, text, wrong
from ._errors import InputError, warn
from ._keywords import as_toml
from ._planner import Planner, native_planners
from ._positions import Position, typed
from ._robot import Robot
from ._terrain import Terrain
from ._trip import KEYS, read_options

if TYPE_CHECKING:
    from distributed import Client

# The keys of a file that say how the command runs it, each with what stands for it here.
DELIVERY = {
    "threads": "Give it to run().",
    "shard": "Give it to run().",
    "out": "Call save() on the results.",
    "json": "Read the summary of the results.",
    "min_success": "Read the summary of the results.",
    "db": "To store a run in a database, use the hillwise command.",
}


class Results:
    """The trials of an experiment, in order. ``pandas.DataFrame(results.rows)`` is their table."""

    def __init__(self, native: _native.Results) -> None:
        self._native = native

    @cached_property
    def rows(self) -> dict[str, NDArray[Any]]:
        """An array for each column of the CSV file.

        A missing number is NaN, so a column of whole numbers that lacks one is of floats. Missing text is None,
        and so is a missing truth, in a column of objects.
        """
        return {name: _column(kind, values) for name, kind, values in self._native.columns()}

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The statistics, as ``hillwise batch --json`` prints them."""
        return dict(json.loads(self._native.json()))

    @property
    def warnings(self) -> list[str]:
        """What was assumed or left out as the inputs were read."""
        return list(self.summary["warnings"])

    def save(self, file: Path) -> None:
        """Write the rows as .csv or .jsonl, the summary as .json or .html, or its figures as .svg."""
        self._native.save(path("file", file))

    def __len__(self) -> int:
        return self._native.count()

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<hillwise.Results: {len(self)} trials>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._native,)


class Experiment:
    """Terrains × robots × algorithms × sweeps × trips. All of it is checked as it is made.

    ``terrains`` are `Terrain` objects, files or patterns; a dict gives each object a name. ``robots`` are
    `Robot` objects, files or bundled names. ``trips`` is a dict like a file's ``[trips]``, such as
    ``{"random": 1000}``, or a list of ``(start, goal)``. Any other keyword is a key of an experiment's TOML
    file, such as ``seed``, ``sweep`` or ``algorithms``. Write ``returns`` for ``return``.

    ``planners`` are your own, by name. Each is a function from a `Task` to a route as `Agent.check` takes
    it, or to None; or a file of routes; or the command of a program, as a list.
    """

    def __init__(
        self,
        terrains: Terrain | Path | Iterable[Terrain | Path] | Mapping[str, Terrain] = (),
        *,
        robots: Robot | Path | Iterable[Robot | Path] = (),
        trips: Mapping[str, Any] | Iterable[Iterable[Position]] | None = None,
        planners: Mapping[str, Planner] | None = None,
        **keys: Any,
    ) -> None:
        for key in DELIVERY.keys() & keys.keys():
            raise InputError(f"an experiment has no keyword `{key}`. {DELIVERY[key]}")
        keys |= read_options({name: keys.pop(name) for name in KEYS.keys() & keys.keys()})
        listed, belief = None, None
        if isinstance(trips, Mapping):
            ends = {end: typed(end, trips[end]) for end in ("from", "to") if trips.get(end) is not None}
            keys["trips"] = {**trips, **ends}
        elif trips is not None:
            listed = [_ends(trip) for trip in items("trips", trips, "a dict, or a list of (start, goal)")]
        if isinstance(drive := keys.get("drive"), Mapping) and isinstance(drive.get("believe"), Terrain):
            belief, keys["drive"] = drive["believe"]._native, {**drive, "believe": None}
        toml, own = as_toml(keys), native_planners(planners)
        self._native = _native.Study.of_parts(
            _sources(terrains), _profiles(robots), listed, belief, own, toml
        )
        warn(self._native.warnings())

    @classmethod
    def open(cls, file: Path, *, planners: Mapping[str, Planner] | None = None) -> "Experiment":
        """Read an experiment's TOML file. What it says of threads, shards and outputs is for the command alone."""
        experiment = cls.__new__(cls)
        experiment._native = _native.Study.open(path("file", file), native_planners(planners))
        warn(experiment._native.warnings())
        return experiment

    @property
    def fingerprint(self) -> str:
        """A SHA-256 of all that decides its rows."""
        return self._native.fingerprint()

    def run(
        self, *, threads: int | None = None, shard: str = "1/1", client: "Client | None" = None
    ) -> Results:
        """Run the trials: here, by default on all cores, or on the workers of a Dask ``client``.

        ``shard="2/8"`` runs the second of eight parts.
        """
        shard = text("shard", shard)
        if client is None:
            return Results(self._native.run(count("threads", 0 if threads is None else threads), shard))
        if threads is not None:
            raise InputError("a cluster's workers have threads of their own. Leave out threads.")
        if not hasattr(client, "register_plugin"):
            raise wrong("client", client, "a distributed.Client")
        from ._dask import run_on

        return Results(run_on(client, self._native, shard))

    def __len__(self) -> int:
        """The number of trials."""
        return self._native.span("1/1")[1]

    def __repr__(self) -> str:
        return f"<hillwise.Experiment: {self._native.name()}, {len(self)} trials>"

    def __getstate__(self) -> _native.Study:
        return self._native

    def __setstate__(self, native: _native.Study) -> None:
        self._native = native


def _listed(name: str, given: object, kind: type) -> list[Any]:
    """A list of one needs no brackets."""
    if isinstance(given, (kind, str, os.PathLike)):
        return [given]
    return items(name, given, f"a hillwise.{kind.__name__} or a file, or a list of them")


def _sources(terrains: object) -> list[tuple[str, _native.Terrain] | str]:
    if isinstance(terrains, Mapping):
        if not all(isinstance(terrain, Terrain) for terrain in terrains.values()):
            raise wrong("terrains", terrains, "a hillwise.Terrain for each name, or a list of files")
        return [(text("a terrain's name", name), terrain._native) for name, terrain in terrains.items()]
    return [
        (f"terrain-{place}", given._native) if isinstance(given, Terrain) else path("a terrain", given)
        for place, given in enumerate(_listed("terrains", terrains, Terrain), 1)
    ]


def _profiles(robots: object) -> list[_native.Robot | str]:
    listed = _listed("robots", robots, Robot)
    return [given._native if isinstance(given, Robot) else path("a robot", given) for given in listed]


def _ends(trip: object) -> tuple[str, str]:
    ends = items("a trip", trip, "(start, goal)")
    if len(ends) != 2:
        raise wrong("a trip", trip, "(start, goal)")
    return typed("a trip's start", ends[0]), typed("a trip's goal", ends[1])


def _column(kind: str, values: Any) -> NDArray[Any]:
    if kind == "flags":
        return np.array(values, object if None in values else bool)
    if kind == "texts":
        texts, indices = values
        return np.array(texts, object)[np.frombuffer(indices, np.int64)]
    return np.frombuffer(values, kind)
