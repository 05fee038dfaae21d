import itertools

import pytest
import site_map
from peer import Node, require_namespace

DOMAINS = itertools.count(1)


def pytest_sessionstart():
    try:
        require_namespace()
    except RuntimeError as error:
        pytest.exit(str(error), returncode=2)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "site.toml").write_text(site_map.terrain())
    (tmp_path / "robot.toml").write_text(site_map.ROBOT)
    return tmp_path


@pytest.fixture
def launch(folder):
    """Starts a node in a domain of its own. At the end, Ctrl-C must stop it cleanly."""
    nodes = []

    def start(*flags, terrain="site.toml", error=None, latched=(), says="is ready", **variables):
        """With no terrain, the flags are the whole command line."""
        domain = next(DOMAINS)
        arguments = [folder / terrain, "--robot", folder / "robot.toml", *flags] if terrain else flags
        node = Node(folder / f"{domain}.log", domain, arguments, variables, latched)
        nodes.append((node, 2 if error else 0))
        node.says(error or says)
        if error:
            node.process.wait()
        return node

    yield start
    statuses = [node.stop() for node, _ in nodes]
    for node, _ in nodes:
        print(node.log())
    assert statuses == [status for _, status in nodes]
    assert not any("panicked" in node.log() for node, _ in nodes)
