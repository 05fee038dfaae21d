"""The models that Hillwise writes, as MuJoCo itself reads them."""

import mujoco
import numpy as np
import pytest

import hillwise

ROWS, COLS, CELL_M, ORIGIN = 23, 37, np.array([2.0, 1.5]), np.array([-40.0, 310.0])


def heights():
    rows, cols = np.indices((ROWS, COLS))
    return 3 * np.sin(cols / 6) * np.cos(rows / 5) + 0.1 * rows - 0.05 * cols - 20


def load(path):
    model = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    return model, data


def top_m(model, data, x, y):
    return 100 - mujoco.mj_ray(
        model, data, np.array([x, y, 100.0]), np.array([0, 0, -1.0]), None, 1, -1, None
    )


@pytest.mark.parametrize("crs", [None, "EPSG:32612"])
def test_heights_agree_at_random_points(tmp_path, crs):
    origin = ORIGIN if crs is None else np.array([500_000, 4_100_000])
    terrain = hillwise.Terrain(heights(), cell_size_m=CELL_M, origin=origin, crs=crs)
    terrain.save_world(tmp_path / "a b&c.xml")
    model, data = load(tmp_path / "a b&c.xml")
    corner = ORIGIN if crs is None else -CELL_M * (COLS, ROWS) / 2
    for col, row in np.random.default_rng(1).uniform(0, (COLS - 1, ROWS - 1), (2000, 2)):
        around, across, down = heights()[int(row) :, int(col) :][:2, :2], col % 1, row % 1
        bilinear_m = np.array([1 - down, down]) @ around @ (1 - across, across)
        # MuJoCo cuts each square into two triangles, which part from that by up to a quarter of its twist.
        twist_m = abs(around[0, 0] - around[0, 1] - around[1, 0] + around[1, 1])
        x, y = corner + CELL_M * (col + 0.5, ROWS - row - 0.5)
        assert top_m(model, data, x, y) == pytest.approx(bilinear_m, abs=twist_m / 4 + 1e-4)


def test_the_route_lies_on_the_ground_and_faces_along_itself_round_a_hole(tmp_path):
    holed = heights()
    holed[8:14, 15:18] = np.nan
    terrain = hillwise.Terrain(holed, cell_size_m=CELL_M, origin=ORIGIN)
    hillwise.Agent(terrain).plan((33, 19), (2, 3), via=[(20, 2)]).save(tmp_path / "trip.xml")
    model, data = load(tmp_path / "trip.xml")
    route = np.genfromtxt(tmp_path / "trip.route.csv", delimiter=",", names=True)
    points = np.column_stack([route["x"], route["y"], route["z"]])
    for point, step, pose in zip(points, np.diff(points, axis=0), route, strict=False):
        assert top_m(model, data, *point[:2] + 1e-6) == pytest.approx(point[2], abs=1e-3)
        ahead = np.zeros(3)
        mujoco.mju_rotVecQuat(ahead, [1, 0, 0], [pose[part] for part in ("qw", "qx", "qy", "qz")])
        assert ahead == pytest.approx(step / np.linalg.norm(step), abs=1e-4)
        assert np.exp(1j * pose["yaw_rad"]) == pytest.approx(
            complex(*step[:2]) / np.hypot(*step[:2]), abs=1e-6
        )
    assert data.site("start").xpos == pytest.approx(points[0])
    assert top_m(model, data, *ORIGIN + CELL_M * (15.5, ROWS - 10.5)) > heights()[10, 15] + 1.5
