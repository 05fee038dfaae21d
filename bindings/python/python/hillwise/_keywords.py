"""Keywords as TOML, so that the core reads and checks them just as it does a file."""

import json
import numbers
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._arguments import items, text


def as_toml(keywords: Mapping[str, Any]) -> str:
    """The text of a file with these keys."""
    return "\n".join(_entries({"format": 1, **keywords}))


def inline(table: Mapping[str, Any]) -> str:
    """A table on one line."""
    return "{" + ", ".join(_entries(table)) + "}"


def _entries(table: Mapping[str, Any]) -> list[str]:
    """An entry whose value is None is left out."""
    given = ((text("a key", key), value) for key, value in table.items() if value is not None)
    return [f"{_quoted(key)} = {_value(key, value)}" for key, value in given]


def _value(key: str, value: object) -> str:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    if isinstance(value, str | os.PathLike):
        return _quoted(os.fsdecode(value))
    if isinstance(value, Mapping):
        return inline(value)
    listed = items(key, value, "a number, text, a path, a list or a dict")
    return "[" + ", ".join(_value(key, item) for item in listed) + "]"


def _quoted(string: str) -> str:
    # JSON has the same escapes, but leaves this one character bare.
    return json.dumps(string, ensure_ascii=False).replace("\x7f", "\\u007f")
