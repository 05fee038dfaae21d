"""The ways to name a place."""

import numbers
from collections.abc import Mapping, Sequence, Set
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arguments import items, wrong

WANTED = 'whole numbers (col, row), "map:X,Y", "lonlat:LON,LAT", or the name of a place'


class Cell(NamedTuple):
    """A column and a row of the source grid, from 0 at the top left. An array has them the other way round."""

    col: int
    row: int


Position: TypeAlias = str | Sequence[int] | NDArray[np.integer[Any]] | Mapping[str, Any] | np.void
"""``(col, row)``, a record with those two keys, ``"map:X,Y"``, ``"lonlat:LON,LAT"``, or the name of a place."""


def typed(name: str, position: object) -> str:
    """A position as it is typed on the command line."""
    if isinstance(position, str):
        return position
    pair = _pair(name, position, WANTED)
    if len(pair) != 2 or not all(isinstance(part, numbers.Integral) for part in pair):
        raise wrong(name, position, WANTED)
    return f"{int(pair[0])},{int(pair[1])}"


def all_typed(name: str, positions: object) -> list[str]:
    return [typed(f"a point of {name}", each) for each in items(name, positions, "a list of positions")]


def placed(site: Mapping[str, Any]) -> Mapping[str, Any]:
    """A resource, a block or a waypoint, with ``at`` as it is typed. It may have ``col`` and ``row`` instead."""
    if "at" in site:
        return {**site, "at": typed("at", site["at"])}
    if {"col", "row"} <= site.keys():
        return {**{key: site[key] for key in site.keys() - {"col", "row"}}, "at": typed("col and row", site)}
    return site


def cell(name: str, given: object) -> Cell:
    pair = _pair(name, given, "(col, row)")
    if len(pair) != 2 or not all(isinstance(at, numbers.Integral) and 0 <= int(at) < 2**32 for at in pair):
        raise wrong(name, given, "whole numbers (col, row), from 0")
    return Cell(int(pair[0]), int(pair[1]))


def _pair(name: str, given: object, wanted: str) -> list[Any]:
    """A set has no order, so it could swap the two."""
    if isinstance(given, Set):
        raise wrong(name, given, wanted)
    if isinstance(given, Mapping) and {"col", "row"} <= given.keys():
        return [given["col"], given["row"]]
    if isinstance(given, np.void) and {"col", "row"} <= set(given.dtype.names or ()):
        return [given["col"], given["row"]]
    return items(name, given, wanted)
