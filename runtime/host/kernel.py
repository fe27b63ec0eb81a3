"""The kernel in this folder: its manifest, and its fields and launches through SdkRuntime.

To drive it from your own script:

    with Kernel("out") as kernel:
        kernel.put(kernel.manifest.fields[0], cells)
        cycles = kernel.run([steps])
        cells = kernel.get(kernel.manifest.fields[0])
"""

# The SDK's container may have Python 3.8.
from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from cerebras.sdk.runtime.sdkruntimepybind import MemcpyDataType, MemcpyOrder, SdkRuntime
from numpy.typing import NDArray

MANIFEST_VERSION = 1
# CSL's limit for an exported function. More scalars go in an array instead.
MOST_PARAMETERS = 15
TYPES: dict[str, Any] = {"f32": np.float32, "i32": np.int32}


@dataclass
class Scalar:
    """An argument or a result of the kernel."""

    name: str
    type: str
    suggested: float | None = None


@dataclass
class Axis:
    lower: int
    upper: int
    across: str
    origin: int
    block: int
    stride: int
    whole: dict[str, int] | None = None


class Field:
    def __init__(self, entry: dict[str, Any]) -> None:
        self.name: str = entry["name"]
        self.symbol: str = entry["symbol"]
        self.dtype = np.dtype(TYPES[entry["type"]])
        self.read: bool = entry["read"]
        self.written: bool = entry["written"]
        self.words: int = entry["words"]
        self.offset: int = entry["offset"]
        self.replayed: bool = entry.get("replayed", False)
        self.axes = [Axis(**axis) for axis in entry["axes"]]
        self.shape = tuple(axis.upper - axis.lower for axis in self.axes)

    def is_copied_along(self, direction: str) -> bool:
        return all(axis.across not in (direction, "line") for axis in self.axes)

    def places(self, width: int) -> tuple[Any, ...]:
        """The PE row, PE column and word of every cell, in the first copy."""
        y: Any = 0
        x: Any = 0
        word: Any = self.offset
        ranges = np.ix_(*(np.arange(axis.lower, axis.upper) for axis in self.axes))
        for index, axis in enumerate(self.axes):
            local = ranges[index] - axis.origin
            if axis.across != "none":
                position, local = np.divmod(local, axis.block)
                if axis.across == "x":
                    x = position
                elif axis.across == "y":
                    y = position
                else:
                    y, along = np.divmod(position, width)
                    x = np.where(y % 2, width - 1 - along, along)
            word = word + local * axis.stride
        return y, x, word


class Manifest:
    def __init__(self) -> None:
        path = Path(__file__).with_name("manifest.json")
        entries = json.loads(path.read_text(encoding="utf-8"))
        if entries["version"] > MANIFEST_VERSION:
            raise ValueError(
                f"{path} has format version {entries['version']}, "
                f"and this script reads up to version {MANIFEST_VERSION}"
            )
        self.kernel: str = entries["kernel"]
        self.arch: str = entries["arch"]
        self.width: int = entries["width"]
        self.height: int = entries["height"]
        self.entry: str = entries["entry"]
        self.scalars = [Scalar(**scalar) for scalar in entries["scalars"]]
        self.results = [Scalar(**result) for result in entries["results"]]
        self.fields = [Field(field) for field in entries["fields"]]
        # If it is set, all of the above describes one tile, and tiles.py the whole grid.
        self.tiling: dict[str, Any] | None = entries.get("tiling")


class Kernel:
    """The compiled kernel, loaded on a system or on the SDK's simulator."""

    def __init__(self, compiled: str, cmaddr: str | None = None) -> None:
        self.manifest = Manifest()
        self._runner = SdkRuntime(compiled, cmaddr=cmaddr, suppress_simfab_trace=True)

    def __enter__(self) -> Kernel:
        self._runner.load()
        self._runner.run()
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        try:
            self._runner.stop()
        except RuntimeError:
            # The first failure is the one to report.
            if failure is None:
                raise

    def write(self, symbol: str, region: Sequence[int], words: NDArray[np.uint32]) -> None:
        """`region` is x, y, width, height and the words on each PE."""
        self._runner.memcpy_h2d(
            self._runner.get_id(symbol),
            words.reshape(-1),
            *region,
            streaming=False,
            data_type=MemcpyDataType.MEMCPY_32BIT,
            order=MemcpyOrder.ROW_MAJOR,
            nonblock=False,
        )

    def read(self, symbol: str, region: Sequence[int], halves: bool = False) -> NDArray[np.uint32]:
        """Indexed by row, column and word. With `halves`, the PE's elements are 16 bits."""
        _, _, width, height, count = region
        words = np.zeros(height * width * count, np.uint32)
        self._runner.memcpy_d2h(
            words,
            self._runner.get_id(symbol),
            *region,
            streaming=False,
            data_type=MemcpyDataType.MEMCPY_16BIT if halves else MemcpyDataType.MEMCPY_32BIT,
            order=MemcpyOrder.ROW_MAJOR,
            nonblock=False,
        )
        return words.reshape(height, width, count)

    def put(self, field: Field, cells: NDArray[Any]) -> None:
        if not cells.size:
            return
        width, height = self.manifest.width, self.manifest.height
        words = np.zeros((height, width, field.words), field.dtype)
        words[field.places(width)] = cells
        if field.is_copied_along("x"):
            words[:] = words[:, [0]]
        if field.is_copied_along("y"):
            words[:] = words[[0]]
        self.write(field.symbol, self._everywhere(field.words), words.view(np.uint32))

    def get(self, field: Field) -> NDArray[Any]:
        if 0 in field.shape:
            return np.zeros(field.shape, field.dtype)
        words = self.read(field.symbol, self._everywhere(field.words))
        return np.asarray(words.view(field.dtype)[field.places(self.manifest.width)])

    def run(self, scalars: Sequence[Any]) -> int:
        """Launches the kernel, and returns the cycles of the PE that took longest."""
        typed = [TYPES[self.manifest.scalars[i].type](value) for i, value in enumerate(scalars)]
        if len(typed) > MOST_PARAMETERS:
            words = np.array([value.view(np.uint32) for value in typed])
            copies = np.tile(words, self.manifest.width * self.manifest.height)
            self.write("scalars", self._everywhere(len(typed)), copies)
            typed = []
        self._runner.launch(self.manifest.entry, *typed, nonblock=False)
        # The PEs' counters are not synchronised, so only each one's own difference counts.
        parts = self.read("timestamps", self._everywhere(6), halves=True) & 0xFFFF
        times = (parts.astype(np.int64).reshape(-1, 2, 3) << [0, 16, 32]).sum(axis=2)
        return int(((times[:, 1] - times[:, 0]) % (1 << 48)).max())

    def call(self, function: str, arguments: Sequence[int]) -> None:
        """Launches another exported function, whose parameters are i16."""
        self._runner.launch(function, *map(np.int16, arguments), nonblock=False)

    def results(self) -> list[Any]:
        """The scalars that the last launch computed."""
        described = self.manifest.results
        if not described:
            return []
        words = self.read("results", (0, 0, 1, 1, len(described))).reshape(-1)
        return [words.view(TYPES[result.type])[i] for i, result in enumerate(described)]

    def _everywhere(self, words: int) -> tuple[int, ...]:
        return 0, 0, self.manifest.width, self.manifest.height, words
