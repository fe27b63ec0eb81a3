"""Streams a grid that is too large for the fabric through it, as libwafer_rt.so does.

TiledKernel is used like kernel.Kernel, with the fields, scalars and results of the whole grid.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from kernel import Field, Kernel, Manifest
from numpy.typing import NDArray


@dataclass
class Span:
    """Along one axis: where a tile starts, and the cells that are kept from it."""

    origin: int
    kept: range


def spans_along(axis: dict[str, int]) -> list[Span]:
    last = axis["upper"] - axis["size"]
    origins = [*range(axis["lower"], last, axis["size"] - axis["below"] - axis["above"]), last]
    cuts = [axis["lower"], *(origin + axis["below"] for origin in origins[1:]), axis["upper"]]
    return [Span(origin, range(cuts[i], cuts[i + 1])) for i, origin in enumerate(origins)]


def overlap(field: Field, tile: Sequence[Span], only_kept: bool) -> tuple[Any, Any]:
    """Slices of the whole field, and of the tile, that hold the same cells."""
    in_whole, in_tile = [], []
    for axis in field.axes:
        lower, upper, start, origin = axis.lower, axis.upper, axis.lower, axis.lower
        if axis.whole:
            span = tile[axis.whole["tile_axis"]]
            start, origin = axis.whole["lower"], span.origin
            cells = span.kept if only_kept else range(origin, origin + axis.upper)
            lower = max(cells.start, start)
            upper = max(lower, min(cells.stop, axis.whole["upper"]))
        in_whole.append(slice(lower - start, upper - start))
        in_tile.append(slice(lower - origin, upper - origin))
    return tuple(in_whole), tuple(in_tile)


def grid_manifest() -> Manifest:
    """The manifest, with the whole grid's shapes and without what tiles add."""
    manifest = Manifest()
    assert manifest.tiling
    del manifest.scalars[-len(manifest.tiling["axes"]) - 1 :], manifest.results[-1]
    for field in manifest.fields:
        field.shape = tuple(
            axis.whole["upper"] - axis.whole["lower"] if axis.whole else axis.upper - axis.lower
            for axis in field.axes
        )
    return manifest


class TiledKernel:
    def __init__(self, compiled: str, cmaddr: str | None = None) -> None:
        self.manifest = grid_manifest()
        self._wafer = Kernel(compiled, cmaddr)
        self._cells = {one.symbol: np.zeros(one.shape, one.dtype) for one in self.manifest.fields}

    def __enter__(self) -> TiledKernel:
        self._wafer.__enter__()
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        self._wafer.__exit__(failure)

    def put(self, field: Field, cells: NDArray[Any]) -> None:
        self._cells[field.symbol][...] = cells

    def get(self, field: Field) -> NDArray[Any]:
        return self._cells[field.symbol].copy()

    def results(self) -> list[Any]:
        return self._wafer.results()[:-1]

    def run(self, scalars: Sequence[Any]) -> int:
        """Returns the cycles of all visits together."""
        tiling, cycles, first = self.manifest.tiling, 0, 0
        assert tiling
        written = [field for field in self._wafer.manifest.fields if field.written]
        while True:
            after = {field.symbol: self.get(field) for field in written}
            for tile in itertools.product(*map(spans_along, tiling["axes"])):
                self._send(tile)
                cycles += self._wafer.run([*scalars, *(span.origin for span in tile), first])
                for field in written:
                    self._keep(field, tile, after[field.symbol])
            first += tiling["steps"]
            is_done = first >= self._wafer.results()[-1]
            for field in written:
                if is_done or not field.replayed:
                    self._cells[field.symbol] = after[field.symbol]
            if is_done:
                return cycles

    def _send(self, tile: Sequence[Span]) -> None:
        for field in self._wafer.manifest.fields:
            cells = np.zeros(field.shape, field.dtype)
            in_whole, in_tile = overlap(field, tile, only_kept=False)
            cells[in_tile] = self._cells[field.symbol][in_whole]
            self._wafer.put(field, cells)

    def _keep(self, field: Field, tile: Sequence[Span], after: NDArray[Any]) -> None:
        """Takes only changed cells, since all tiles share a table and one may record into it."""
        in_whole, in_tile = overlap(field, tile, only_kept=True)
        new, old = self._wafer.get(field)[in_tile], self._cells[field.symbol][in_whole]
        np.copyto(after[in_whole], new, where=new.view(np.uint32) != old.view(np.uint32))
