"""A robot's profile."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from . import _native
from ._arguments import Path, instance, number, path, text


class Robot:
    """A robot's profile. It never changes.

    The keywords are the keys of a profile's TOML file, with a dict for each table::

        Robot(mass_kg=50, speed_mps=1, rolling_resistance=0.1,
              incline={"climb_deg": 25}, stamina={"capacity_wh": 480})
    """

    def __init__(self, **keys: Any) -> None:
        self._native = _built(dict(_dotted("", keys)).items())

    @classmethod
    def open(cls, file: Path) -> "Robot":
        """Read a profile's TOML file."""
        return cls._of(_native.Robot.open(path("file", file)))

    @classmethod
    def bundled(cls, name: str) -> "Robot":
        """One of the bundled profiles, such as ``"husky"``."""
        return cls._of(_native.Robot.bundled(text("name", name)))

    @property
    def name(self) -> str:
        """What results call it."""
        return self._native.name()

    @property
    def profile(self) -> dict[str, bool | float | str]:
        """The values that it was given, by dotted key. ``Robot(**robot.profile)`` is the same robot."""
        return dict(self._native.keys())

    def replace(self, **keys: Any) -> "Robot":
        """A robot with these values in place of its own, as in ``replace(stamina={"start_wh": 120})``.

        None takes a key, or a whole table, back to its default.
        """
        changes = dict(_dotted("", keys))
        cleared = tuple(f"{key}." for key, value in changes.items() if value is None)
        kept = [
            (key, value)
            for key, value in self.profile.items()
            if not key.startswith(cleared) and changes.get(key, value) is not None
        ]
        return self._of(_built([*kept, *changes.items()]))

    def __repr__(self) -> str:
        return f"<hillwise.Robot: {self.name}>"

    def __getstate__(self) -> _native.Robot:
        return self._native

    def __setstate__(self, native: _native.Robot) -> None:
        self._native = native

    @classmethod
    def _of(cls, native: _native.Robot) -> "Robot":
        robot = cls.__new__(cls)
        robot._native = native
        return robot


def native_robot(robot: object) -> _native.Robot | None:
    return None if robot is None else instance("robot", robot, Robot)._native


def _built(keys: Iterable[tuple[str, bool | float | str | None]]) -> _native.Robot:
    return _native.Robot.of_keys([(key, value) for key, value in keys if value is not None])


def _dotted(prefix: str, table: Mapping[str, Any]) -> Iterator[tuple[str, bool | float | str | None]]:
    for name, value in table.items():
        key = prefix + text("a key", name)
        if isinstance(value, Mapping):
            # As in a file, a surface with no keys is like plain ground.
            yield from _dotted(f"{key}.", value or ({"passable": True} if prefix == "surfaces." else {}))
        elif isinstance(value, bool | np.bool_):
            yield key, bool(value)
        else:
            yield key, value if value is None or isinstance(value, str) else number(key, value)
