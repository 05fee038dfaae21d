"""Terrains from arrays and files, and robots."""

from pathlib import Path

import numpy as np
import pytest

from hillwise import Agent, InputError, InputWarning, Robot, Terrain

HEIGHTS = np.arange(12).reshape(3, 4)


@pytest.mark.parametrize("dtype", ["u1", "i1", ">u2", "<i2", ">i4", "u8", "f2", ">f4", ">f8", "g", "O"])
def test_any_dtype(dtype):
    assert Terrain(HEIGHTS.astype(dtype), cell_size_m=1).heights_m.tolist() == HEIGHTS.tolist()


@pytest.mark.parametrize(
    "array",
    [
        np.asfortranarray(HEIGHTS, float),
        HEIGHTS.T,
        HEIGHTS[::-1, ::-1],
        HEIGHTS[::2, 1::2],
        np.broadcast_to(np.arange(4.0), (3, 4)),
        np.frombuffer(b"\0" + HEIGHTS.astype(float).tobytes(), offset=1).reshape(3, 4),
        HEIGHTS.tolist(),
    ],
)
def test_any_layout(array):
    terrain = Terrain(array, cell_size_m=1)
    assert (terrain.rows, terrain.cols) == np.shape(array)
    assert terrain.heights_m.tolist() == np.asarray(array).tolist()


def test_nan_and_masked_cells_are_not_ground():
    masked = np.ma.masked_equal(np.asfortranarray(HEIGHTS), 6)
    holed = np.where(HEIGHTS == 6, np.nan, HEIGHTS)
    for array in (masked, list(masked), holed):
        np.testing.assert_array_equal(Terrain(array, cell_size_m=1).heights_m, holed)
    with pytest.raises(InputError, match="ground"):
        Agent(Terrain(masked, cell_size_m=1)).plan((0, 0), (2, 1))


def test_the_array_is_copied_and_never_changed():
    array = np.ma.masked_equal(HEIGHTS.astype(float), 6)
    terrain = Terrain(array, cell_size_m=1)
    array[0, 0] = 99
    assert (terrain.heights_m[0, 0], array.data[1, 2]) == (0, 6)
    assert not terrain.heights_m.flags.writeable


def test_positions_are_col_row_and_row_0_is_north():
    terrain = Terrain(HEIGHTS, cell_size_m=(10, 20))
    point = Agent(terrain).plan((3, 0), np.array([0, 2])).path[0]
    assert (point["x"], point["y"], point["z"]) == (35, 50, HEIGHTS[0, 3])
    assert (terrain.locate("map:35,50"), terrain.index("map:35,50")) == ((3, 0), (0, 3))


def test_a_window_moves_indices_but_no_position():
    heights_m = np.arange(120).reshape(10, 12)
    names = np.where(heights_m % 2, "sand", "mud")
    terrain = Terrain(heights_m, cell_size_m=1, window="3,2,9,8", surfaces=names)
    assert terrain.index((5, 7)) == (5, 2)
    assert terrain.heights_m[5, 2] == heights_m[7, 5]
    assert terrain.surfaces[terrain.surface_ids[5, 2]] == names[7, 5]


def test_surfaces_by_class():
    heights_m = np.where(HEIGHTS == 0, np.nan, HEIGHTS)
    cover = np.ma.masked_equal(np.array([[99, 11, 11, 11], [31, 31, 31, 7], [11, 11, 11, 11]]), 7)
    terrain = Terrain(heights_m, cell_size_m=1, surfaces=cover, classes={11: "water", 31: "sand"})
    assert terrain.surface_ids[0, 0] == -1
    assert [terrain.surfaces[own] for own in terrain.surface_ids[1]] == ["sand", "sand", "sand", "plain"]


def test_a_file_is_as_the_command_describes_it(cli):
    terrain, info = Terrain.open(Path("terrain/survey.toml")), cli("info terrain/survey.toml")
    assert info.keys() == Terrain.__annotations__.keys()
    assert (terrain.cols, terrain.resources) == (info["cols"], info["resources"])
    assert {name: cell._asdict() for name, cell in terrain.places.items()} == info["places"]


def test_an_image_needs_its_scale(samples):
    with pytest.raises(InputError, match="scale"):
        Terrain.open("terrain/jacksboro.png")
    terrain = Terrain.open(
        "terrain/jacksboro.png", cell_size_m=30, height_range_m=(0, 850), gravity_mps2=3.71
    )
    assert (terrain.cell_size_m, terrain.gravity_mps2) == ((30, 30), 3.71)


def test_doubtful_input_warns_at_the_callers_line():
    with pytest.warns(InputWarning, match="9999") as caught:
        assert Terrain([[0, 1, -9999]], cell_size_m=1).no_data_cells == 1
    assert caught[0].filename == __file__


def test_a_robot_from_keywords_is_that_of_a_file(tmp_path):
    (tmp_path / "rover.toml").write_text(
        "mass_kg = 50\nspeed_mps = 1\nrolling_resistance = 0.1\nincline.climb_deg = 25\n"
        "stamina.capacity_wh = 480\n[surfaces.sand]\n[surfaces.water]\npassable = false\n"
    )
    rover = Robot(
        name="rover",
        mass_kg=np.float32(50),
        speed_mps=1,
        rolling_resistance=0.1,
        incline={"climb_deg": np.int64(25)},
        stamina={"capacity_wh": 480},
        surfaces={"sand": {}, "water": {"passable": np.False_}},
    )
    assert rover.profile == Robot.open(tmp_path / "rover.toml").profile == Robot(**rover.profile).profile
    assert rover.replace(stamina={"start_wh": 9}).profile == {**rover.profile, "stamina.start_wh": 9}
