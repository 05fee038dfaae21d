"""Seeded hills with boulders, and trips. x and y are metres east and north of the lower left corner."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

ROWS, COLS = 44, 56
CELL_M = 1.0
WAVES = 24
WAVELENGTHS_M = (12.0, 40.0)
RMS_SLOPE_DEG = 20.0
BOULDERS = 14
BOULDER_CELLS = 2
BORDER_CELLS = 2
TRIP_M = (25.0, 40.0)
END_SLOPE_DEG = 10.0
END_CLEARANCE_CELLS = 2


@dataclass(frozen=True)
class Landscape:
    """Heights at the centres of square cells, with row 0 in the north, and the cells that boulders fill."""

    heights: Floats
    boulders: NDArray[np.bool_]
    cell_m: float = CELL_M

    def centre(self, row: int, col: int) -> Floats:
        """The x and y of a cell's centre."""
        return np.array([(col + 0.5) * self.cell_m, (len(self.heights) - row - 0.5) * self.cell_m])

    def slopes_deg(self) -> Floats:
        """The steepest slope at each cell."""
        return np.asarray(np.degrees(np.arctan(np.hypot(*np.gradient(self.heights, self.cell_m)))))

    def closed(self) -> NDArray[np.bool_]:
        """The cells that no route may use: boulders, and a border that keeps the wheels on the map."""
        border = np.pad(
            np.zeros(np.subtract(self.heights.shape, 2 * BORDER_CELLS), bool),
            BORDER_CELLS,
            constant_values=True,
        )
        return np.asarray(self.boulders | border)


@dataclass(frozen=True)
class Trip:
    """A start and a goal, each the x and y of a cell's centre."""

    landscape: Landscape
    start: Floats
    goal: Floats


def ramp(slope_deg: float) -> Landscape:
    """A bare, even slope of 30 m by 30 m that rises to the east."""
    heights = np.tile(np.arange(30) * CELL_M * np.tan(np.radians(slope_deg)), (30, 1))
    return Landscape(heights, np.zeros(heights.shape, bool))


def seeded_trip(seed: int) -> Trip:
    """New hills, and two gentle, clear spots on them. Nothing here asks whether a route joins the two."""
    rng = np.random.default_rng(seed)
    landscape = Landscape(_hills(rng), _boulders(rng))
    closed, reach = landscape.closed(), END_CLEARANCE_CELLS
    spots = [
        landscape.centre(row, col)
        for row, col in np.argwhere(~closed & (landscape.slopes_deg() < END_SLOPE_DEG))
        if not closed[row - reach : row + reach + 1, col - reach : col + reach + 1].any()
    ]
    while True:
        start, goal = rng.choice(spots, 2)
        if TRIP_M[0] <= np.linalg.norm(goal - start) <= TRIP_M[1]:
            return Trip(landscape, start, goal)


def _hills(rng: np.random.Generator) -> Floats:
    y, x = np.indices((ROWS, COLS)) * CELL_M
    heights = np.zeros((ROWS, COLS))
    for length in rng.uniform(*WAVELENGTHS_M, WAVES):
        bearing, phase = rng.uniform(0, 2 * np.pi, 2)
        heights += length * np.sin(2 * np.pi * (x * np.cos(bearing) + y * np.sin(bearing)) / length + phase)
    rms_slope = np.sqrt(np.mean(np.hypot(*np.gradient(heights, CELL_M)) ** 2))
    return np.asarray((heights - heights.min()) * np.tan(np.radians(RMS_SLOPE_DEG)) / rms_slope)


def _boulders(rng: np.random.Generator) -> NDArray[np.bool_]:
    boulders = np.zeros((ROWS, COLS), bool)
    for row, col in rng.integers(0, (ROWS - BOULDER_CELLS, COLS - BOULDER_CELLS), (BOULDERS, 2)):
        boulders[row : row + BOULDER_CELLS, col : col + BOULDER_CELLS] = True
    return boulders
