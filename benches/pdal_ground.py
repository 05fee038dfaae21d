"""Grids the ground of scans beside PDAL. It needs `hillwise` and `pdal` on the PATH, and a quiet machine:

    pip install ./bindings/python "laspy[lazrs]"
    python benches/pdal_ground.py [CELL_M SCAN...]

With no scan, it makes one of three million points. Each is gridded by its classes, and again with none.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import laspy
import numpy as np
from numpy.typing import NDArray

import hillwise

ROUNDS = 3
SIDE_M, POINTS = 400, 3_000_000


def hills_m(x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(
        25 * np.sin(x / 90) * np.cos(y / 70) + 3 * np.sin(x / 17 + y / 23) + 0.3 * np.sin(y / 4)
    )


def make_scan(path: Path) -> None:
    """Hills of up to 30° with 2 cm of noise, a tree or a bush every 10 m, and a shed every 100 m."""
    rng = np.random.default_rng(1)
    x, y = rng.uniform(0, SIDE_M, (2, POINTS))
    tops_m = rng.choice([0, 1.5, 8, 20], (SIDE_M // 10,) * 2)[(x // 10).astype(int), (y // 10).astype(int)]
    is_leaf = (np.hypot(x % 10 - 5, y % 10 - 5) < 4) & (rng.random(POINTS) < 0.7) & (tops_m > 0)
    is_roof = (abs(x % 100 - 50) < 6) & (abs(y % 100 - 50) < 4)
    z = hills_m(x, y) + rng.normal(0, 0.02, POINTS) + is_leaf * tops_m * rng.uniform(0.3, 1, POINTS)
    z[is_roof] = hills_m(x // 100 * 100 + 50, y // 100 * 100 + 50)[is_roof] + 7
    scan, order = laspy.create(point_format=1), np.lexsort((x, y // 1))
    scan.header.scales = np.full(3, 0.001)
    scan.x, scan.y, scan.z = x[order], y[order], z[order]
    scan.classification = np.select([is_roof, is_leaf], [6, 5], 2)[order]
    scan.write(path)


def measure(command: list[str], rounds: int = ROUNDS) -> str:
    """The median time, and the most memory."""
    times_s = []
    for _ in range(rounds):
        began_s = time.perf_counter()
        timed = ["/usr/bin/time", "--format", "%M", *command]
        done = subprocess.run(timed, capture_output=True, text=True, check=True)
        times_s.append(time.perf_counter() - began_s)
    return f"{statistics.median(times_s):.2f} s, {int(done.stderr.split()[-1]) / 1024:.0f} MiB"


def compare(scan: Path, cell_m: float, has_classes: bool) -> NDArray[np.float64]:
    """Prints the figures, and returns the heights of PDAL's triangles."""
    ours = hillwise.Terrain.open(scan, cell_size_m=cell_m)
    (x, y), step = ours.first_centre, ours.cell_size_m[0]
    grid = {"resolution": step, "width": ours.cols, "height": ours.rows}
    grid |= {"origin_x": x - step / 2, "origin_y": y - (ours.rows - 0.5) * step}
    ground: list[Any] = [str(scan), *([] if has_classes else [{"type": "filters.smrf"}])]
    ground += [{"type": "filters.expression", "expression": "Classification == 2"}]
    pipelines = {
        "means": [
            {"type": "writers.gdal", "filename": "means.tif", "output_type": "mean", "binmode": True, **grid}
        ],
        "triangles": [
            {"type": "filters.delaunay"},
            {"type": "filters.faceraster", **grid},
            {"type": "writers.raster", "filename": "triangles.tif", "nodata": -9999},
        ],
    }
    command = ["hillwise", "info", str(scan), "--cell-size", str(cell_m)]
    print(f"{scan.name}, {ours.cols} × {ours.rows} cells: Hillwise takes {measure(command)}")
    for name, stages in pipelines.items():
        Path("pipeline.json").write_text(json.dumps(ground + stages))
        cost = measure(["pdal", "pipeline", "pipeline.json"], ROUNDS if name == "means" else 1)
        theirs_m = hillwise.Terrain.open(f"{name}.tif", height_unit="m").heights_m
        print(f"  PDAL's {name} take {cost}. {agreement(ours.heights_m, theirs_m)}")
    return theirs_m


def agreement(heights_m: NDArray[np.float64], others_m: NDArray[np.float64]) -> str:
    apart_m = abs(heights_m - others_m)
    apart_m = apart_m[~np.isnan(apart_m)]
    shared = apart_m.size / np.isfinite(others_m).sum()
    return f"Of its cells, {shared:.1%} are in both, and {np.mean(apart_m <= 0.1):.1%} of those within 10 cm."


def main(cell_m: float, scans: list[Path]) -> None:
    if not scans:
        scans = [Path("made.laz")]
        make_scan(scans[0])
    for scan in scans:
        classed_m = compare(scan, cell_m, has_classes=True)
        points, bare = laspy.read(scan), Path(f"unclassed{scan.suffix}")
        points.classification[:] = 1
        points.write(bare)
        filtered_m = compare(bare, cell_m, has_classes=False)
        ours_m = hillwise.Terrain.open(bare, cell_size_m=cell_m).heights_m
        for name, heights_m in (("Hillwise's", ours_m), ("PDAL's", filtered_m)):
            print(f"  {name} filter against the classed ground. {agreement(heights_m, classed_m)}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", hillwise.InputWarning)
    given = [Path(name).resolve() for name in sys.argv[2:]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(float(sys.argv[1]) if given else 1.0, given)
