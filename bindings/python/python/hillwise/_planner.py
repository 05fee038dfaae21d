"""A planner of your own, under test in an experiment."""

import ctypes
import json
import os
import threading
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from . import _native
from ._agent import Agent, points_of
from ._arguments import Path, items, path, text, wrong
from ._errors import InputError
from ._positions import Cell
from ._results import Report
from ._robot import Robot
from ._terrain import Terrain

BETWEEN_LOOKS_S = 0.01
# How long a call that is interrupted has to end.
GRACE_S = 0.1

# A route; or why the function failed; or why its answer is no route.
Answer: TypeAlias = tuple[_native.Report | list[str] | None, str | None, str | None]


@dataclass(frozen=True)
class Task:
    """One trial, as a planner under test is given it.

    ``agent`` is the same object for as long as the terrain and the robot are, so key on it what you prepare.
    """

    trial: int
    trip: int
    terrain_name: str
    robot_name: str
    agent: Agent
    start: Cell
    goal: Cell
    via: tuple[Cell, ...]
    any_order: bool
    returns: bool
    from_heading_deg: float | None
    to_heading_deg: float | None
    objective: str
    time_limit_s: float

    @property
    def terrain(self) -> Terrain:
        """The terrain to plan on."""
        return self.agent.terrain

    @property
    def robot(self) -> Robot | None:
        """The robot, with any swept values."""
        return self.agent.robot


Planner: TypeAlias = Callable[[Task], Any] | Path | Sequence[Path]


def native_planners(planners: object) -> list[tuple[str, object]]:
    if planners is None:
        return []
    if not isinstance(planners, Mapping):
        raise wrong("planners", planners, 'a dict such as {"mine": plan}')
    return [(text("a planner's name", name), _native_planner(name, it)) for name, it in planners.items()]


def _native_planner(name: str, given: object) -> object:
    if callable(given):
        return Caller(given)
    if isinstance(given, str | os.PathLike):
        return path(name, given)
    words = items(f"the planner {name}", given, "a function, a file of routes, or a command as a list")
    return [path(f"a word of the planner {name}", word) for word in words]


class Caller:
    """Calls a function on a thread of its own, so that one which hangs can be left behind."""

    def __init__(self, function: Callable[[Task], Any]) -> None:
        self._function = function
        self._agents: list[Agent] = []

    def __call__(self, native: _native.Task) -> Answer:
        answers: list[Answer] = []
        thread = threading.Thread(
            target=self._answer, args=(native, self._task(native), answers), daemon=True
        )
        native.restart_clock()
        thread.start()
        while thread.is_alive() and not native.is_cancelled():
            thread.join(BETWEEN_LOOKS_S)
        if thread.is_alive():
            # It is raised at the thread's next line of Python. Else a loop would slow every later trial.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
            )
            thread.join(GRACE_S)
        return answers[0] if answers else (None, "it was stopped", None)

    def _task(self, native: _native.Task) -> Task:
        keys = json.loads(native.json())
        agent = next((agent for agent in self._agents if native.is_on(agent._native)), None)
        if agent is None:
            agent = Agent.__new__(Agent)
            agent.__setstate__(native.agent())
            # Threads that are on either side of a change of terrain take turns.
            self._agents = [agent, *self._agents[:3]]
        start, goal, *via = (Cell(at["col"], at["row"]) for at in [keys["from"], keys["to"], *keys["via"]])
        same = (
            "trial",
            "trip",
            "any_order",
            "from_heading_deg",
            "to_heading_deg",
            "objective",
            "time_limit_s",
        )
        return Task(
            terrain_name=keys["terrain"],
            robot_name=keys["robot"],
            agent=agent,
            start=start,
            goal=goal,
            via=tuple(via),
            returns=keys["return"],
            **{key: keys[key] for key in same},
        )

    def _answer(self, native: _native.Task, task: Task, answers: list[Answer]) -> None:
        began_s = time.perf_counter()
        try:
            route = self._function(task)
            native.report_time_ms(1e3 * (time.perf_counter() - began_s))
            answers.append(_read(route))
        except BaseException as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{os.path.basename(frame.filename)}, line {frame.lineno}"
            answers.append((None, f"{type(error).__name__} in {place}: {error}".rstrip(": "), None))


def _read(route: object) -> Answer:
    if isinstance(route, Report):
        return (route._native if route.outcome == "reached" else None), None, None
    try:
        return (None if route is None else points_of(route) or None), None, None
    except InputError as error:
        return None, None, str(error)
