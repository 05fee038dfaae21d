"""A trip, from the keywords that every planner takes."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict

from . import _native
from ._arguments import Path, items, number, path, text
from ._errors import InputError
from ._keywords import inline
from ._positions import Position, all_typed, placed, typed


class TripOptions(TypedDict, total=False):
    """The options of a trip, for editors and type checkers. None is an option's default."""

    algorithm: str
    objective: str | None
    heuristic: str | None
    weight: float
    gap: float
    charge: str
    returns: bool
    via: Iterable[Position]
    waypoints: Iterable[Position]
    any_order: bool
    skip_unserved: bool
    or_to: Iterable[Position]
    from_heading_deg: float | None
    to_heading_deg: float | None
    smooth: bool
    tension: float | None
    spacing_m: float | None
    clearance_m: float | None


def _sites(name: str, given: object) -> list[str]:
    listed = items(name, given, "a list of positions, or of dicts with `at`")
    return [
        inline(placed(it)) if isinstance(it, Mapping) else typed(f"a point of {name}", it) for it in listed
    ]


_READERS: dict[str, Callable[[str, Any], Any]] = {
    "flag": lambda _, value: bool(value),
    "number": number,
    "choice": text,
    "positions": all_typed,
    "sites": _sites,
}
# `return` cannot be a keyword.
KEYS = {
    ("returns" if key == "return" else key): (key, _READERS[kind]) for key, kind in _native.Trip.options()
}


def read_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Each option that is given, under its key in files."""
    for name in options.keys() - KEYS.keys():
        raise InputError(f"there is no keyword `{name}`. A trip's options are {', '.join(KEYS)}.")
    given = ((name, *KEYS[name], value) for name, value in options.items() if value is not None)
    return {key: read(name, value) for name, key, read, value in given}


def make_trip(
    agent: _native.Agent,
    ends: tuple[Position | None, Position | None],
    mission: Path | None,
    options: Mapping[str, Any],
    *,
    needs: bool,
    within: tuple[float, float],
) -> _native.Trip:
    start = None if ends[0] is None else typed("start", ends[0])
    goal = None if ends[1] is None else typed("goal", ends[1])
    file = None if mission is None else path("mission", mission)
    return _native.Trip(agent, (start, goal), file, list(read_options(options).items()), bool(needs), within)
