"""An agent in your own control loop."""

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._agent import Agent
from ._arguments import Path, instance, items, limits, number, optional_number, text, wrong
from ._positions import Cell, Position, cell, typed
from ._results import Report
from ._trip import TripOptions, make_trip

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Navigator:
    """Guides a robot along one trip while its map changes.

    It changes a map of its own, so the agent's stays as it is. A waypoint counts as visited within
    ``tolerance_m`` of its cell's centre. The other keywords are those of `Agent.plan`, and the limits hold for
    each plan afresh. It cannot be pickled, though its reports can.
    """

    def __init__(
        self,
        agent: Agent,
        start: Position | None = None,
        goal: Position | None = None,
        *,
        mission: Path | None = None,
        tolerance_m: float = 0.0,
        time_limit_s: float = 60.0,
        memory_limit_mib: float = 768.0,
        **options: "Unpack[TripOptions]",
    ) -> None:
        ground, within = instance("agent", agent, Agent)._native, limits(time_limit_s, memory_limit_mib)
        trip = make_trip(ground, (start, goal), mission, options, needs=False, within=within)
        self._native = _native.Navigator(ground, trip, number("tolerance_m", tolerance_m))

    @property
    def has_arrived(self) -> bool:
        """Whether the whole trip is done."""
        return self._native.has_arrived()

    @property
    def replans(self) -> int:
        """How often the route has changed."""
        return self._native.replans()

    def route(self) -> Report:
        """The rest of the trip. The report is drawn on the map as it is known at the time of drawing."""
        return Report(self._native.route(), self._native)

    def arrive(self, position: Position, *, stamina_wh: float, heading_deg: float | None = None) -> None:
        """Say where the robot is, on its route or not, and with what stamina. With no robot, that is ignored.

        With no heading, a robot on its route faces the way that it came, and any other is free to face any way.
        """
        heading_deg = optional_number("heading_deg", heading_deg)
        self._native.arrive(typed("position", position), number("stamina_wh", stamina_wh), heading_deg)

    def finish_work(self, *, stamina_wh: float) -> None:
        """Say that the robot has done the work at the waypoint where it last arrived, and with what stamina."""
        self._native.finish_work(number("stamina_wh", stamina_wh))

    def observe(
        self,
        *,
        heights_m: Mapping[tuple[int, int], float] | None = None,
        obstacles: Iterable[Position] = (),
        surfaces: Mapping[tuple[int, int], str] | None = None,
        layers: Mapping[str, Mapping[tuple[int, int], float]] | None = None,
        chargers_w: Mapping[tuple[int, int], float | None] | None = None,
        pickups_wh: Mapping[tuple[int, int], float] | None = None,
        no_resources: Iterable[Position] = (),
    ) -> bool:
        """Say what the robot has seen, and learn whether any of it is news. Every cell is ``(col, row)``.

        ``obstacles`` are cells that are no longer ground, and ``no_resources`` those whose charger or pickup
        is gone. A charger whose power is None takes no time. ``layers`` gives cells new values, by the kind of
        layer: ``{"speed_factor": {(4, 7): 0.5}}``.
        """
        heights = [(at, number("a height", height_m)) for at, height_m in _by_cell("heights_m", heights_m)]
        if not isinstance(layers, Mapping | None):
            raise wrong("layers", layers, "a dict of values by cell for each kind of layer")
        return self._native.observe(
            {
                "heights_m": heights + [(at, math.nan) for at in _cells("obstacles", obstacles)],
                "surfaces": [(at, text("a surface", name)) for at, name in _by_cell("surfaces", surfaces)],
                "layers": [
                    (
                        text("a kind of layer", kind),
                        [(at, number(kind, it)) for at, it in _by_cell(kind, own)],
                    )
                    for kind, own in (layers or {}).items()
                ],
                "chargers_w": [
                    (at, optional_number("a power", w)) for at, w in _by_cell("chargers_w", chargers_w)
                ],
                "pickups_wh": [
                    (at, number("an energy", wh)) for at, wh in _by_cell("pickups_wh", pickups_wh)
                ],
                "no_resources": _cells("no_resources", no_resources),
            }
        )


def _cells(name: str, cells: object) -> list[Cell]:
    return [cell(f"a cell of {name}", each) for each in items(name, cells, "a list of (col, row)")]


def _by_cell(name: str, values: object) -> list[tuple[Cell, Any]]:
    if values is None:
        return []
    if not isinstance(values, Mapping):
        raise wrong(name, values, "a dict whose keys are (col, row)")
    return list(zip(_cells(name, values), values.values(), strict=True))
