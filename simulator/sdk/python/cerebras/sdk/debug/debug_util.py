"""A stand-in for reading a PE's symbols after a run in this process. It reads no traces."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from cerebras.sdk._device import finished_runs


class debug_util:
    def __init__(self, bindir: Path | str) -> None:
        run = finished_runs.get(Path(bindir).resolve())
        if not run:
            raise RuntimeError(f"debug_util needs a run of {bindir} that this process has stopped")
        self._device, (self._x, self._y) = run

    def get_symbol(self, col: int, row: int, symbol: str, dtype: DTypeLike) -> NDArray[Any]:
        """Coordinates count from the fabric's corner, not the program's."""
        data = self._device.read_symbol(col - self._x, row - self._y, symbol)
        return np.frombuffer(data, dtype).copy()

    def get_symbol_rect(
        self, rectangle: tuple[tuple[int, int], tuple[int, int]], symbol: str, dtype: DTypeLike
    ) -> NDArray[Any]:
        """Indexed by column, then row."""
        (x, y), (width, height) = rectangle
        return np.array(
            [
                [self.get_symbol(col, row, symbol, dtype) for row in range(y, y + height)]
                for col in range(x, x + width)
            ]
        )
