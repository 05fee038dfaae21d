"""Checks of arguments' types, so that a wrong one is named. Their values are for the core to judge."""

import numbers
import os
from typing import Any, TypeAlias, TypeVar

from ._errors import InputError

Path: TypeAlias = str | os.PathLike[str]
T = TypeVar("T")


def wrong(name: str, value: object, wanted: str) -> InputError:
    shown = repr(value)
    return InputError(f"{name} cannot be {shown if len(shown) <= 60 else shown[:59] + '…'}. Give {wanted}.")


def instance(name: str, value: object, kind: type[T]) -> T:
    if isinstance(value, kind):
        return value
    raise wrong(name, value, f"a hillwise.{kind.__name__}")


def text(name: str, value: object) -> str:
    if isinstance(value, str):
        return value
    raise wrong(name, value, "text")


def path(name: str, value: object) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    raise wrong(name, value, "a file's path")


def number(name: str, value: object) -> float:
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return float(value)
    raise wrong(name, value, "a number")


def optional_number(name: str, value: object) -> float | None:
    return None if value is None else number(name, value)


def count(name: str, value: object) -> int:
    if isinstance(value, numbers.Integral) and not isinstance(value, bool) and 0 <= int(value) < 2**64:
        return int(value)
    raise wrong(name, value, "a whole number from 0")


def items(name: str, value: Any, wanted: str) -> list[Any]:
    """The items of anything that has some, but text."""
    try:
        each = None if isinstance(value, str | bytes) else iter(value)
    except TypeError:
        each = None
    if each is None:
        raise wrong(name, value, wanted)
    return list(each)


def limits(time_limit_s: float, memory_limit_mib: float) -> tuple[float, float]:
    for name, limit in (("time_limit_s", time_limit_s), ("memory_limit_mib", memory_limit_mib)):
        if not number(name, limit) >= 0:
            raise wrong(name, limit, "a number from 0, or math.inf")
    return time_limit_s, memory_limit_mib
