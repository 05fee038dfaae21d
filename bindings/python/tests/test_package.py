"""What the wheel holds, and what the manual says of it."""

import inspect
import re
from importlib import metadata, resources
from pathlib import Path

import pytest

import hillwise


def test_it_is_typed_and_has_a_version():
    assert resources.files("hillwise").joinpath("py.typed").is_file()
    assert hillwise.__version__ == metadata.version("hillwise")


def test_all_that_is_public_has_a_docstring():
    for name in set(hillwise.__all__) - {"Position"}:
        item = getattr(hillwise, name)
        assert item.__doc__, name
        for member in vars(item) if inspect.isclass(item) else ():
            assert member.startswith("_") or getattr(item, member).__doc__, (name, member)


@pytest.mark.filterwarnings("ignore::hillwise.InputWarning")
def test_the_manuals_examples_run(samples):
    manual = (Path(__file__).parents[3] / "docs/python.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), names)
    assert (names["report"].outcome, names["fleet"].outcome, len(names["table"])) == (
        "reached",
        "reached",
        600,
    )
