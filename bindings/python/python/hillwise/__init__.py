"""Terrain-aware robot navigation: can this robot get there, by which way, and if not, why not?

A `Terrain` and a `Robot` make an `Agent`, which plans trips. A trip that fails is an outcome; an `Error`
means that it could not be asked. Arrays are indexed ``[row, col]``, and positions are ``(col, row)``.
"""

from . import _native
from ._agent import Agent
from ._errors import Error, FileError, InputError, InputWarning, TooLargeError
from ._experiment import Experiment, Results
from ._fit import FitReport, fit
from ._fleet import FleetReport, plan_fleet
from ._navigator import Navigator
from ._planner import Task
from ._positions import Cell, Position
from ._results import Reach, Report
from ._robot import Robot
from ._siting import SitingReport
from ._terrain import Terrain

__version__: str = _native.VERSION

__all__ = [
    "Agent",
    "Cell",
    "Error",
    "Experiment",
    "FileError",
    "FitReport",
    "FleetReport",
    "InputError",
    "InputWarning",
    "Navigator",
    "Position",
    "Reach",
    "Report",
    "Results",
    "Robot",
    "SitingReport",
    "Task",
    "Terrain",
    "TooLargeError",
    "fit",
    "plan_fleet",
]

# Pickles and tracebacks then have the promised names, and not those of private modules.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
