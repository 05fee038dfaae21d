import json
import shutil
import subprocess
import sysconfig
from pathlib import Path

import numpy as np
import pytest

import hillwise


@pytest.fixture(scope="session")
def program():
    """The command that the wheel installed."""
    return str(Path(sysconfig.get_path("scripts")) / "hillwise")


@pytest.fixture(scope="session")
def originals(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    subprocess.run([program, "init"], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture
def samples(originals, tmp_path, monkeypatch):
    """A working folder with the sample files."""
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(originals, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def cli(program, samples):
    """Runs the command among the samples, and gives its JSON."""

    def run(line):
        done = subprocess.run([program, *line.split(), "--json"], capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture(scope="session")
def husky():
    return hillwise.Robot.bundled("husky")


@pytest.fixture(scope="session")
def hill():
    rows, cols = np.mgrid[0:30, 0:50]
    heights_m = 20 * np.exp(-((cols - 25) ** 2 + (rows - 12) ** 2) / 60)
    return hillwise.Terrain(heights_m, cell_size_m=3, places={"dock": (2, 12), "mast": (47, 14)})


@pytest.fixture(scope="session")
def agent(hill, husky):
    return hillwise.Agent(hill, husky)


@pytest.fixture(scope="session")
def assert_same_rows():
    def check(results, expected):
        assert list(results.rows) == list(expected.rows)
        for name in results.rows.keys() - {"plan_ms"}:
            np.testing.assert_array_equal(results.rows[name], expected.rows[name], err_msg=name, strict=True)

    return check
