"""Exceptions and warnings."""

import warnings
from collections.abc import Iterable


class Error(Exception):
    """A question that could not be asked. The message gives the cause and the fix."""


class InputError(Error, ValueError):
    """An argument, or what a file holds, is wrong."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class TooLargeError(Error, MemoryError):
    """The input is past a limit, or needs more memory than there is."""


class InputWarning(UserWarning):
    """An input was accepted, but may not mean what was intended."""


def warn(doubts: Iterable[str]) -> None:
    """Issue warnings at the line that called the public function which calls this."""
    for doubt in doubts:
        warnings.warn(doubt, InputWarning, stacklevel=3)
