"""The tests' terrain and robot: an oblong map far from the origin, with a hill and a wall."""

import json
import math
import os
import subprocess

import messages as m
from peer import header, pose, stamped

COLS, ROWS, SIDE_M, ORIGIN = 30, 18, 2.0, (500.0, -120.0)
# A wall from the north edge, and a pen round the cell 27,15.
HOLES = {(12, row) for row in range(9)} | {(col, row) for col in (26, 27, 28) for row in (14, 15, 16)} - {
    (27, 15)
}
START, GOAL, PEN = (2, 3), (25, 5), (27, 15)
ROBOT = """
mass_kg = 50
speed_mps = 1.0
rolling_resistance = 0.1
incline = { climb_deg = 25, side_deg = 90 }
stamina = { capacity_wh = 20, reserve_wh = 2, idle_w = 5 }
"""


def height_m(col, row):
    return round(40 + 0.1 * row + 3 * math.exp(-((col - 18) ** 2 + (row - 8) ** 2) / 14), 3)


def terrain(more=f"cell_size_m = {SIDE_M}\norigin = {list(ORIGIN)}"):
    rows = (
        " ".join("#" if (c, r) in HOLES else str(height_m(c, r)) for c in range(COLS)) for r in range(ROWS)
    )
    return 'heights = """\n' + "\n".join(rows) + f'\n"""\n{more}\n'


def xy(cell):
    return ORIGIN[0] + (cell[0] + 0.5) * SIDE_M, ORIGIN[1] + (ROWS - cell[1] - 0.5) * SIDE_M


def at(cell, yaw_deg=0):
    return stamped(*xy(cell), yaw_deg)


def cli(*arguments):
    done = subprocess.run(
        [os.environ["HILLWISE"], *map(str, arguments)], capture_output=True, text=True, check=False
    )
    assert done.returncode < 2, done.stderr
    return json.loads(done.stdout) if "--json" in arguments else None


def reference(folder, start=START, goal=GOAL, *flags):
    """What `hillwise plan` says of the same trip."""
    ends = [it if isinstance(it, str) else f"{it[0]},{it[1]}" for it in (start, goal)]
    files = [folder / "site.toml", "--robot", folder / "robot.toml"]
    return cli("plan", *files, "--from", ends[0], "--to", ends[1], "--json", *flags)


def make_hard(folder):
    """Writes a trip that needs dozens of many small pickups, so that its search goes on and on. The goal is first."""
    site = folder / "site.toml"
    flags = "--size 100 --seed 1 --cell-size 10 --relief 20 --pickups 300 --force"
    cli("generate", *flags.split(), "--out", site)
    site.write_text(site.read_text().replace("energy_wh = 60.0", "energy_wh = 0.45"))
    (folder / "robot.toml").write_text(ROBOT.replace("reserve_wh", "start_wh = 8, reserve_wh"))
    return stamped(975, 25), stamped(25, 975)


def points_of(report):
    return [(it["x"], it["y"], it["z"]) for it in report["path"]]


def same(ours, theirs):
    return len(ours) == len(theirs) and all(math.dist(a, b) < 1e-4 for a, b in zip(ours, theirs, strict=True))


def initial(cell):
    return "initialpose", m.InitialPose(header(), m.PoseWithCovariance(pose(*xy(cell)), [0.0] * 36))


def odometry(frame, x, y):
    still = m.TwistWithCovariance(m.Twist(m.Vector3(0, 0, 0), m.Vector3(0, 0, 0)), [0.0] * 36)
    return "odom", m.Odometry(header(frame), "base_link", m.PoseWithCovariance(pose(x, y), [0.0] * 36), still)


def battery(percentage, charge=math.nan, capacity=math.nan):
    readings = [24.0, math.nan, math.nan, charge, capacity, math.nan, percentage]
    return "battery_state", m.BatteryState(header(""), *readings, 2, 1, 2, True, [3.7] * 3, [], "bay", "")


def grid_map(frame, centre, counts, resolution, height, start=(0, 0)):
    """As grid_map stores `height(x, y)`: by columns, from the greatest x and y, in a buffer that wraps at `start`."""
    (rows, cols), data = counts, [0.0] * (counts[0] * counts[1])
    for i in range(rows):
        for j in range(cols):
            x, y = (
                centre[0] + (rows / 2 - i - 0.5) * resolution,
                centre[1] + (cols / 2 - j - 0.5) * resolution,
            )
            data[(j + start[1]) % cols * rows + (i + start[0]) % rows] = height(x, y)
    layout = m.Layout(
        [m.Dimension("column_index", cols, rows * cols), m.Dimension("row_index", rows, rows)], 0
    )
    info = m.GridMapInfo(resolution, rows * resolution, cols * resolution, pose(*centre))
    layers = [m.Floats(layout, [0.5] * len(data)), m.Floats(layout, data)]
    return "grid_map", m.GridMap(
        header(frame), info, ["variance", "elevation"], ["elevation"], layers, *start
    )
