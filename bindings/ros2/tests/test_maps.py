"""Terrains of several kinds, and the grid of passable ground."""

import math

import messages as m
import pytest
import site_map as site
from clients import Client
from peer import points, stamped


def passable(node):
    return node.latest("hillwise/passable", m.OccupancyGrid)


def occupied(grid):
    """The centres of the occupied squares, where RViz would draw them."""
    info, turn = grid.info, grid.info.origin.orientation
    yaw, corner = 2 * math.atan2(turn.z, turn.w), complex(info.origin.position.x, info.origin.position.y)
    assert len(grid.data) == info.width * info.height
    squares = (divmod(index, info.width) for index, value in enumerate(grid.data) if value)
    step = info.resolution * complex(math.cos(yaw), math.sin(yaw))
    centres = (corner + complex(x + 0.5, y + 0.5) * step for y, x in squares)
    return {(round(it.real, 3), round(it.imag, 3)) for it in centres}


def test_a_late_subscriber_gets_each_hole_in_its_place(launch):
    grid = passable(launch())
    assert (grid.header.frame_id, grid.info.width, grid.info.height) == ("map", site.COLS, site.ROWS)
    assert occupied(grid) == set(map(site.xy, site.HOLES))
    assert set(grid.data) == {0, 100}


def test_an_oblong_cell_is_drawn_as_squares(launch, folder):
    (folder / "site.toml").write_text(
        'cell_size_m = [1, 2]\norigin = [10, 20]\nheights = """\n0 0 #\n0 0 0\n"""'
    )
    assert occupied(passable(launch())) == {(12.5, 22.5), (12.5, 23.5)}


def test_a_turned_map_is_drawn_turned(launch, folder):
    (folder / "room.pgm").write_bytes(b"P5 3 2 255\n" + bytes([0, 254, 254, 254, 254, 254]))
    keys = (
        f"resolution: 2\norigin: [10, 20, {math.pi / 2}]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2"
    )
    (folder / "room.yaml").write_text(f"image: room.pgm\n{keys}\n")
    assert occupied(passable(launch(terrain="room.yaml"))) == {(7, 21)}


def test_a_resampled_map_keeps_its_place(launch, folder):
    (folder / "site.toml").write_text(site.terrain("cell_size_m = 2\norigin = [500, -120]\nresample = 3"))
    wanted = {site.xy((col // 3 * 3 + 1, row // 3 * 3 + 1)) for col, row in site.HOLES}
    assert occupied(passable(launch())) == wanted


def test_a_ledge_that_is_seen_closes_ground(launch, folder):
    (folder / "robot.toml").write_text("step_m = 0.2\nfootprint_m = 0.6\n" + site.ROBOT)
    (folder / "site.toml").write_text('cell_size_m = 0.25\nheights = """\n' + ("0 " * 20 + "\n") * 12 + '"""')
    node = launch()
    assert not occupied(passable(node))
    box = site.grid_map("map", (4, 2), (2, 2), 0.25, lambda *_: 1)
    closed = occupied(node.latest("hillwise/passable", m.OccupancyGrid, occupied, [box]))
    assert all(math.dist(it, (4, 2)) < 1 for it in closed)


def test_an_image_gives_a_grid_and_a_path_of_many_packets(launch, folder):
    site.cli(
        "generate", "--size", "700x400", "--relief", 20, "--cell-size", 1, "--out", folder / "hills.toml"
    )
    client = Client(launch(terrain="hills.toml"))
    assert len(passable(client.node).data) == 700 * 400
    (folder / "site.toml").write_text((folder / "hills.toml").read_text())
    reply = client.plan(stamped(690.5, 200.5), stamped(10.5, 200.5))
    assert site.same(points(reply.result.path), site.points_of(site.reference(folder, (10, 199), (690, 199))))


def test_a_geotiff_is_planned_in_its_own_coordinates(launch, folder):
    (folder / "site.toml").write_text(
        site.terrain('cell_size_m = 2\norigin = [500000, 4100000]\ncrs = "EPSG:32611"')
    )
    # Any map of numbers will do for heights, and this is one that the program writes.
    site.cli(
        "reach",
        folder / "site.toml",
        "--robot",
        folder / "robot.toml",
        "--from",
        "2,3",
        "--out",
        folder / "a.tif",
    )
    (folder / "a.toml").write_text('heightmap = "a.tif"\nheight_unit = "m"')
    reply = Client(launch(terrain="a.toml")).plan(stamped(500011, 4100001), stamped(500001, 4100001))
    assert [it[:2] for it in points(reply.result.path)] == [(500001 + 2 * col, 4100001) for col in range(6)]


@pytest.mark.parametrize(
    ("crs", "corner", "side"), [("4326", (-84, 36), 0.001), ("2229", (6.4e6, 1.8e6), 30)]
)
def test_a_terrain_in_degrees_or_feet_is_refused(launch, folder, crs, corner, side):
    head = f"ncols 2\nnrows 2\nxllcorner {corner[0]}\nyllcorner {corner[1]}\ncellsize {side}\n"
    (folder / "dem.asc").write_text(head + "1 2\n3 4\n")
    (folder / "site.toml").write_text(f'heightmap = "dem.asc"\ncrs = "EPSG:{crs}"\nheight_unit = "m"')
    assert "gdalwarp" in launch(error="not metres").log()


def test_an_image_with_no_scale_is_refused(launch, folder):
    (folder / "bare.pgm").write_bytes(b"P5 2 1 255\n\x00\x10")
    assert "cell_size_m" in launch(terrain="bare.pgm", error="open a TOML file").log()
