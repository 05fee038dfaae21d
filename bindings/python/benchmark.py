"""Times a flood from Python beside SciPy and scikit-image. Use a release build, on a quiet machine:

    pip install ./bindings/python scipy scikit-image
    HILLWISE_DATA=FOLDER python bindings/python/benchmark.py

Hillwise and SciPy find the least energy to each cell on one graph, which is built here from the model's rules
before any clock starts. Hillwise works out each move's cost as it goes, and its time includes the array.
MCP_Geometric has an easier problem: a cost for each cell, the same in every direction, and no limit on slope.
So only its time can be compared.
"""

import math
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array
from skimage.graph import MCP_Geometric

import hillwise

MAP = "dem/tujunga.tif"
ROUNDS = 7
TARGET = 10
MASS_KG, ROLLING, INCLINE_DEG, IDLE_W, SPEED_MPS = 50, 0.1, 30, 40, 1.0
# Hillwise's searches add costs in whole quanta, and it keeps heights to seven digits.
TOLERANCE = 1e-3


def energy_graph(terrain: hillwise.Terrain) -> Any:
    """The watt-hours of each allowed move, as docs/model.md defines them, on a map that is all ground."""
    heights_m, (east_m, north_m) = terrain.heights_m, terrain.cell_size_m
    padded = np.pad(heights_m, 1, constant_values=np.nan)
    nodes = np.arange(heights_m.size, dtype=np.int32).reshape(heights_m.shape)
    steepest = math.tan(math.radians(INCLINE_DEG)) * (1 + 1e-5)

    def beside(rows: int, cols: int) -> NDArray[np.float64]:
        return padded[1 + rows : 1 + rows + terrain.rows, 1 + cols : 1 + cols + terrain.cols]

    edges = []
    for rows, cols in ((rows, cols) for rows in (-1, 0, 1) for cols in (-1, 0, 1) if rows or cols):
        run_m, end_m = math.hypot(cols * east_m, rows * north_m), beside(rows, cols)
        middle_m = (heights_m + end_m + beside(rows, 0) + beside(0, cols)) / 4
        allowed = np.maximum(abs(middle_m - heights_m), abs(end_m - middle_m)) <= steepest * run_m / 2
        rise_m, starts = (end_m - heights_m)[allowed], nodes[allowed]
        work_j = MASS_KG * terrain.gravity_mps2 * (ROLLING * run_m + rise_m)
        energy_j = np.maximum(work_j, 0) + IDLE_W * np.hypot(run_m, rise_m) / SPEED_MPS
        edges.append((energy_j / 3600, starts, starts + rows * terrain.cols + cols))
    energy_wh, starts, ends = map(np.concatenate, zip(*edges, strict=True))
    return csr_array((energy_wh, (starts, ends)), shape=(nodes.size, nodes.size))


def median_ms(work: Callable[[], object]) -> float:
    times_s = []
    for _ in range(ROUNDS):
        began_s = time.perf_counter()
        work()
        times_s.append(time.perf_counter() - began_s)
    return 1000 * float(np.median(times_s))


def main() -> None:
    if "HILLWISE_DATA" not in os.environ:
        sys.exit(f"There is no map. Set HILLWISE_DATA to the folder that holds {MAP}.")
    terrain = hillwise.Terrain.open(Path(os.environ["HILLWISE_DATA"]) / MAP)
    robot = hillwise.Robot(
        mass_kg=MASS_KG,
        speed_mps=SPEED_MPS,
        rolling_resistance=ROLLING,
        incline={"climb_deg": INCLINE_DEG, "side_deg": 90},
        stamina={"capacity_wh": 480, "idle_w": IDLE_W},
    )
    agent, graph = hillwise.Agent(terrain, robot), energy_graph(terrain)
    col, row = terrain.cols // 2, terrain.rows // 2
    cell_costs = 1 + np.hypot(*np.gradient(terrain.heights_m, *terrain.cell_size_m[::-1])) / ROLLING
    paths = MCP_Geometric(cell_costs)
    floods: dict[str, Callable[[], Any]] = {
        "Hillwise flood": lambda: agent.flood((col, row), objective="energy"),
        "SciPy csgraph.dijkstra": lambda: csgraph.dijkstra(graph, indices=row * terrain.cols + col),
        "scikit-image MCP_Geometric": lambda: paths.find_costs([(row, col)]),
    }

    ours, theirs, _ = (flood() for flood in floods.values())
    ours, theirs = ours.ravel(), np.where(np.isinf(theirs), np.nan, theirs)
    np.testing.assert_allclose(ours, theirs, rtol=TOLERANCE, atol=1e-6)
    worst = np.max(abs(ours / np.where(theirs > 0, theirs, np.nan) - 1), where=theirs > 0, initial=0)
    print(f"{MAP}: {terrain.cols} × {terrain.rows} cells, {graph.nnz} moves")
    print(f"Both reach the same {np.isfinite(ours).sum()} cells, and their costs agree to {worst:.1e}.")

    times_ms = {name: median_ms(flood) for name, flood in floods.items()}
    own_ms, scipy_ms, _ = times_ms.values()
    for name, time_ms in times_ms.items():
        print(f"{name:28}{time_ms:8.1f} ms{time_ms / own_ms:7.1f}×")
    print(f"The target of {TARGET}× over SciPy is {'met' if scipy_ms >= TARGET * own_ms else 'MISSED'}.")


if __name__ == "__main__":
    main()
