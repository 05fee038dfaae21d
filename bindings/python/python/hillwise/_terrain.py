"""The ground."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import Path, items, path, text, wrong
from ._errors import InputError, TooLargeError, warn
from ._keywords import as_toml
from ._positions import Cell, Position, placed, typed

MOST_SURFACES = 256


class Terrain:
    """A heightmap with its surfaces, resources and places. It never changes, and threads may share it.

    ``heights_m`` is a 2D array of any real dtype and layout, indexed ``[row, col]`` with row 0 in the north.
    NaN and masked cells are not ground. It is copied. ``cell_size_m`` is one number, or ``(east, north)``.

    ``surfaces`` is an array of the same shape. It holds names, or else values that ``classes`` gives names to.
    ``layers`` gives an array or a file for each kind of layer, as in ``{"penalty": risk}``; see `with_layer`.
    Any other keyword is a key of a terrain's TOML file, such as ``origin``, ``crs``, ``places``,
    ``resources`` or ``gravity_mps2``.

    The attributes are the keys of ``hillwise info --json``.
    """

    cols: int
    rows: int
    cell_size_m: tuple[float, float]
    min_height_m: float
    max_height_m: float
    no_data_cells: int
    crs: str | None
    first_cell: Cell
    first_centre: tuple[float, float]
    resample: int
    gravity_mps2: float
    surfaces: tuple[str, ...]
    layers: list[dict[str, Any]]
    places: dict[str, Cell]
    resources: list[dict[str, Any]]
    warnings: list[str]

    def __init__(
        self,
        heights_m: ArrayLike,
        *,
        cell_size_m: float | Sequence[float],
        surfaces: ArrayLike | None = None,
        classes: Mapping[Any, str] | None = None,
        **keys: Any,
    ) -> None:
        if cell_size_m is None:
            raise wrong("cell_size_m", None, "the metres between two neighbouring samples")
        if surfaces is None and classes is not None:
            raise InputError("there are classes but no surfaces. Give an array of those too.")
        if surfaces is not None and keys.get("surface_map") is not None:
            raise InputError("there are both surfaces and a surface_map. Keep one of the two.")
        heights, arrays = _numbers("heights_m", heights_m), _take_arrays(keys)
        painted = None if surfaces is None else _classes(surfaces, classes, heights)
        toml = as_toml(_with_typed_positions({"cell_size_m": cell_size_m, **keys}))
        native = _native.Terrain.of_samples(heights.shape[::-1], heights.tobytes(), painted, toml)
        self.__setstate__(reduce(_with_layer, arrays, native))
        warn(native.warnings())

    @classmethod
    def open(cls, file: Path | Sequence[Path], **keys: Any) -> "Terrain":
        """Read a heightmap, a terrain's TOML file, or a list of the tiles of one grid.

        Each keyword is a key of a terrain's TOML file, such as ``cell_size_m``, ``height_range_m`` or ``window``.
        """
        files = [file] if isinstance(file, str | os.PathLike) else items("file", file, "a path, or a list")
        arrays = _take_arrays(keys)
        toml = as_toml(_with_typed_positions(keys))
        native = _native.Terrain.open([path("file", each) for each in files], toml)
        warn(native.warnings())
        return cls._of(reduce(_with_layer, arrays, native))

    def with_layer(self, kind: str, values: ArrayLike) -> "Terrain":
        """This terrain with one more layer, by ``[row, col]``. NaN and masked cells stay as they are.

        A ``"speed_factor"`` multiplies the speed, and 0 closes a cell. A ``"rolling_resistance"`` replaces the
        surface's. A ``"penalty"`` adds to the objective for each metre.
        """
        return self._of(_with_layer(self._native, (kind, values)))

    def layer(self, kind: str) -> NDArray[np.float32]:
        """All its layers of one kind together, by ``[row, col]``, with NaN where there is no value."""
        return self._array(self._native.layer(text("kind", kind)), np.float32)

    def save_world(self, file: Path) -> None:
        """Write a .world for Gazebo or an .xml for MuJoCo, with its heights beside it."""
        self._native.save_world(path("file", file))

    @cached_property
    def heights_m(self) -> NDArray[np.float64]:
        """The heights by ``[row, col]``, with NaN where there is no ground. It is read-only."""
        return read_only(self._array(self._native.heights(), np.float64))

    @cached_property
    def surface_ids(self) -> NDArray[np.int16]:
        """Indices into `surfaces` by ``[row, col]``, with −1 where there is no ground. It is read-only."""
        return read_only(self._array(self._native.surfaces(), np.int16))

    def locate(self, position: Position) -> Cell:
        """The cell that holds a position, ground or not."""
        return Cell(*self._native.locate(typed("position", position)))

    def index(self, position: Position) -> tuple[int, int]:
        """The ``(row, col)`` of a position in this terrain's arrays, whatever its window and resampling."""
        return self._native.index(typed("position", position))

    def __repr__(self) -> str:
        east_m, north_m = self.cell_size_m
        return f"<hillwise.Terrain: {self.cols} columns × {self.rows} rows of {east_m:g} × {north_m:g} m>"

    def __getstate__(self) -> _native.Terrain:
        return self._native

    def __setstate__(self, native: _native.Terrain) -> None:
        self._native = native
        vars(self).update(keys := json.loads(native.describe()))
        vars(self).update({key: tuple(keys[key]) for key in ("cell_size_m", "first_centre", "surfaces")})
        self.first_cell = Cell(**keys["first_cell"])
        self.places = {name: Cell(**cell) for name, cell in keys["places"].items()}

    @classmethod
    def _of(cls, native: _native.Terrain) -> "Terrain":
        terrain = cls.__new__(cls)
        terrain.__setstate__(native)
        return terrain

    def _array(self, plane: bytearray, dtype: DTypeLike) -> NDArray[Any]:
        return np.frombuffer(plane, dtype).reshape(self.rows, self.cols)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def _array(name: str, given: ArrayLike) -> NDArray[Any]:
    try:
        # A list of masked rows keeps its masks only this way.
        return np.ma.asarray(given) if isinstance(given, list | tuple) else np.asanyarray(given)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length. Give a value for each cell.") from None


def _numbers(name: str, given: ArrayLike) -> NDArray[np.float64]:
    array = _array(name, given)
    if array.ndim != 2:
        raise InputError(f"{name} has the shape {array.shape}. Give one band, with rows and columns.")
    refusal = InputError(f"{name} holds {array.dtype}. Give real numbers.")
    if array.dtype.kind not in "biufO":
        raise refusal
    try:
        numbers = np.array(np.ma.getdata(array), dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise refusal from None
    except MemoryError:
        raise TooLargeError(
            f"the {array.shape} values of {name} do not fit in memory. Crop the map."
        ) from None
    np.copyto(numbers, np.nan, where=np.ma.getmask(array))
    return numbers


def _take_arrays(keys: dict[str, Any]) -> list[tuple[str, ArrayLike]]:
    """Takes the arrays out of a dict of layers, and leaves its files as a terrain's file lists them."""
    if not isinstance(layers := keys.get("layers"), Mapping):
        return []
    files = {kind: it for kind, it in layers.items() if isinstance(it, str | os.PathLike)}
    keys["layers"] = [{"kind": kind, "file": file} for kind, file in files.items()] or None
    return [(kind, values) for kind, values in layers.items() if kind not in files]


def _with_layer(native: _native.Terrain, layer: tuple[str, ArrayLike]) -> _native.Terrain:
    kind = text("a kind of layer", layer[0])
    values = _numbers(f"the {kind} layer", layer[1])
    return native.with_layer(kind, values.shape[::-1], values.tobytes())


def _classes(
    given: ArrayLike, classes: Mapping[Any, str] | None, heights: NDArray[np.float64]
) -> tuple[list[str], bytes]:
    """The names of the surfaces, and an index into them for each cell. A masked cell is plain."""
    array = _array("surfaces", given)
    if array.shape != heights.shape:
        raise InputError(f"surfaces has the shape {array.shape}. Give it that of heights_m, {heights.shape}.")
    if classes is not None and not isinstance(classes, Mapping):
        raise wrong("classes", classes, 'a dict such as {0: "plain", 1: "sand"}')
    is_named = ~(np.isnan(heights) | np.ma.getmaskarray(array))
    try:
        values, inverse = np.unique(np.asarray(array)[is_named], return_inverse=True)
    except TypeError:
        raise InputError("surfaces has values of several types. Give all names, or all numbers.") from None
    ids = {"plain": 0}
    id_of_value = []
    for value in values.tolist():
        name = value if classes is None else classes.get(value)
        if name is None or (classes is None and not isinstance(name, str)):
            raise InputError(f"surfaces holds {value!r}, which has no name. Give it one in classes.")
        id_of_value.append(ids.setdefault(text("the name of a class", name), len(ids)))
    if len(ids) > MOST_SURFACES:
        raise InputError(f"the map has more than {MOST_SURFACES} surfaces. Give similar classes one name.")
    plane = np.zeros(heights.shape, np.uint8)
    plane[is_named] = np.array(id_of_value, np.uint8)[inverse]
    return list(ids), plane.tobytes()


def _with_typed_positions(keys: dict[str, Any]) -> dict[str, Any]:
    if isinstance(places := keys.get("places"), Mapping):
        keys["places"] = {name: typed(f"the place {name}", at) for name, at in places.items()}
    for key in ("resources", "blocks"):
        if isinstance(sites := keys.get(key), Iterable) and not isinstance(sites, str | Mapping):
            keys[key] = [placed(site) if isinstance(site, Mapping) else site for site in sites]
    if keys.get("window") is not None and not isinstance(keys["window"], str):
        keys["window"] = ",".join(map(str, items("window", keys["window"], "(col, row, col, row), or text")))
    return keys
