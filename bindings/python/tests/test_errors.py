"""Bad input raises the right exception, with its cause."""

import math

import numpy as np
import pytest

import hillwise
from hillwise import Agent, Experiment, Navigator, Robot, Terrain, plan_fleet

FLAT = np.zeros((3, 4))


def flat(**keys):
    return Terrain(FLAT, **{"cell_size_m": 1, **keys})


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda _: flat(cell_size_m=None), "cell_size_m"),
        (lambda _: flat(cell_size_m=0), "^the cell size is 0"),
        (lambda _: flat(gravity=3), "^there is no keyword `gravity`. Did you mean `gravity_mps2`"),
        (lambda _: flat(origin=object()), "origin cannot be"),
        (lambda _: flat(crs="EPSG:1"), "EPSG"),
        (lambda _: flat(places={"dock": (9, 9)}), "off the map"),
        (lambda _: flat(surfaces=FLAT.T), "shape"),
        (lambda _: flat(surfaces=FLAT), "no name"),
        (lambda _: flat(classes={0: "sand"}), "no surfaces"),
        (lambda _: Terrain(np.zeros(5), cell_size_m=1), "shape"),
        (lambda _: Terrain(np.zeros((0, 5)), cell_size_m=1), "no cells"),
        (lambda _: Terrain([[1, 2], [3]], cell_size_m=1), "differ in length"),
        (lambda _: Terrain(FLAT + 1j, cell_size_m=1), "complex"),
        (lambda _: Terrain([["a"]], cell_size_m=1), "real numbers"),
        (lambda _: Terrain(FLAT * math.nan, cell_size_m=1), "ground"),
        (lambda _: Terrain([[0, 1e12]], cell_size_m=1), "limit"),
        (lambda _: Terrain.open([]), "no terrain"),
        (lambda _: Robot(mass_kg=50), "the profile has no"),
        (lambda _: Robot.bundled("huskey"), "husky"),
        (lambda agent: agent.robot.replace(mass=3), "mass_kg"),
        (lambda agent: agent.robot.replace(mass_kg=[3]), "a number"),
        (lambda _: Agent(FLAT), "hillwise.Terrain"),
        (lambda _: Agent(flat(), "husky"), "hillwise.Robot"),
        (lambda _: Agent(flat(), moves=6), "6"),
        (lambda agent: Agent(flat(surfaces=np.full((3, 4), "lava")), agent.robot), "lava"),
        (lambda agent: agent.plan((1.5, 2), "mast"), "whole numbers"),
        (lambda agent: agent.plan((-1, 2), "mast"), "from 0"),
        (lambda agent: agent.plan((2**70, 2), "mast"), "position"),
        (lambda agent: agent.plan("dock", (12, 47)), "off the map"),
        (lambda agent: agent.plan("dok", "mast"), "dock"),
        (lambda agent: agent.plan("dock", "mast", via=(3, 4)), "a point of via"),
        (lambda agent: agent.plan("dock", "mast", algorithm="a-star"), "astar"),
        (lambda agent: agent.plan("dock", "mast", weight=math.nan), "weight"),
        (lambda agent: agent.plan("dock", "mast", time_limit_s=-1), "time_limit_s"),
        (lambda agent: agent.plan("dock", "mast", tension=0.5), "smooth=True"),
        (lambda agent: agent.plan("dock", "mast", smooth=True, spacing_m=0), "spacing"),
        (lambda agent: agent.check([]), "no points"),
        (lambda agent: agent.check({"x": [1, 2], "y": [1]}), "differ in length"),
        (lambda agent: agent.check({"x": [math.nan], "y": [1]}), "position"),
        (lambda agent: agent.check({"east": [1]}), "x and y"),
        (lambda agent: agent.flood("dock", objective="fun"), "energy"),
        (lambda agent: agent.plan("dock", "mast").save("route.doc"), "json"),
        (lambda agent: Navigator(agent, "dock", "mast").arrive("dock", stamina_wh=1e9), "stamina"),
        (lambda agent: Navigator(agent, "dock", "mast").observe(obstacles=[(99, 99)]), "99,99"),
        (lambda agent: plan_fleet(agent.terrain, [{"start": "dock"}]), "a start and a goal"),
        (lambda agent: plan_fleet(agent.terrain, []), "robot"),
        (lambda _: Experiment(trips={"random": 1}), "no terrain"),
        (lambda _: Experiment(flat()), "no trips"),
        (lambda _: Experiment(flat(), trips={"random": 1}, sed=1), "seed"),
        (lambda _: Experiment(flat(), trips={"random": 1}, out="rows.csv"), "save"),
        (lambda _: Experiment(flat(), trips={"random": 1}).run(shard="3/2"), "shard"),
        (lambda _: Experiment(flat(), trips={"random": 1}).run(threads=-1), "threads"),
        (lambda _: Experiment(flat(), trips={"random": 1}).run(client="here"), "Client"),
    ],
)
def test_bad_input(agent, call, words):
    with pytest.raises(hillwise.InputError, match=words) as caught:
        call(agent)
    assert isinstance(caught.value, ValueError)


def test_a_cell_size_is_never_guessed():
    with pytest.raises(TypeError, match="cell_size_m"):
        Terrain(FLAT)


def test_a_missing_file_is_an_os_error(agent, tmp_path):
    missing = tmp_path / "gone" / "file.csv"
    for call in (Terrain.open, Robot.open, Experiment.open, agent.check, agent.plan("dock", "mast").save):
        with pytest.raises(OSError, match="gone") as caught:
            call(missing)
        assert isinstance(caught.value, hillwise.FileError)


def test_a_files_fault_keeps_its_line(tmp_path):
    (tmp_path / "site.toml").write_text('heights = "0 1"\ncell_sise_m = 1\n')
    with pytest.raises(hillwise.InputError, match=r"site\.toml:2: the file"):
        Terrain.open(tmp_path / "site.toml")


def test_too_much_is_a_memory_error():
    with pytest.raises(MemoryError, match="limit") as caught:
        Experiment(flat(), trips={"random": 10**12})
    assert isinstance(caught.value, hillwise.TooLargeError)


def test_saving_spares_the_inputs(samples, monkeypatch):
    agent = hillwise.Agent(hillwise.Terrain.open("terrain/jacksboro.toml"))
    report = agent.plan("base", "summit")
    report.save("route.csv")
    (samples / "trips.csv").write_text("from,to\nbase,summit\n")
    results = hillwise.Experiment("terrain/jacksboro.toml", trips={"pairs": "trips.csv"}).run()
    checked = agent.check("route.csv")
    monkeypatch.chdir("terrain")
    for result, name in [(report, "jacksboro.png"), (checked, "../route.csv"), (results, "../trips.csv")]:
        before = (samples / "terrain" / name).read_bytes()
        with pytest.raises(hillwise.InputError, match="one of the inputs"):
            result.save(name)
        assert (samples / "terrain" / name).read_bytes() == before


def test_an_error_names_a_keyword_and_never_a_flag(tmp_path):
    (tmp_path / "bare.csv").write_text("0,1\n1,2\n")
    for call, keyword in [
        (lambda: Terrain.open(tmp_path / "bare.csv"), "cell_size_m"),
        (lambda: Agent(flat()).plan((0, 0), (1, 1), tension=0.5), "smooth=True"),
    ]:
        with pytest.raises(hillwise.InputError, match=keyword) as raised:
            call()
        assert "--" not in str(raised.value).replace(str(tmp_path), "")
