"""Prints the time and memory of whole programs on the simulator, against their plain builds.

Every cell of every run is compared with the plain build's. wafercc must be on PATH. The whole
wafer takes about a minute and 3 GiB; `--quick` leaves it out.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from timing import Cost, least, timed

SOURCE = Path(__file__).with_name("jacobi.c")


class Case(NamedTuple):
    grid: tuple[int, int, int]
    steps: int
    divides: bool = False
    repeats: int = 3


CASES = [
    Case((32, 32, 900), 20),
    Case((32, 32, 900), 200),
    Case((128, 80, 900), 20),
    Case((32, 32, 900), 20, divides=True),
    Case((250, 298, 32), 2),
]
WHOLE_WAFER = Case((750, 994, 32), 2, repeats=1)


def compare(actual: Path, expected: Path) -> None:
    """In pieces, since a child's peak memory starts from that of this process."""
    with actual.open("rb") as first, expected.open("rb") as second:
        while any(pieces := [file.read(1 << 18) for file in (first, second)]):
            cells = [np.frombuffer(piece, np.float32) for piece in pieces]
            np.testing.assert_allclose(cells[0], cells[1], rtol=1e-4)


def row(case: Case, scratch: Path) -> list[str]:
    flags = ["-O2", "-fno-vectorize", "-w", f"-DSTEPS={case.steps}"]
    flags += [f"-D{axis}={size}" for axis, size in zip("XYZ", case.grid)]
    flags += ["-DDIVIDE"] if case.divides else []
    timed(["clang-22", *flags, SOURCE, "-o", scratch / "plain"])
    timed(["wafercc", *flags, SOURCE, "-o", scratch / "simulated"])
    expected, actual = scratch / "expected", scratch / "actual"
    plain = least(timed([scratch / "plain"], output=expected) for _ in range(case.repeats))

    def simulate() -> Cost:
        with tempfile.TemporaryDirectory() as empty:
            variables = {"WAFER_STRICT": "1", "WAFER_THREADS": "2"}
            cost = timed([scratch / "simulated"], {**variables, "WAFER_CACHE": empty}, actual)
        compare(actual, expected)
        return cost

    cost = least(simulate() for _ in range(case.repeats))
    return [
        " × ".join(map(str, case.grid)) + (", dividing" if case.divides else ""),
        str(case.steps),
        f"{plain.cpu_seconds:.3f}",
        f"{cost.cpu_seconds:.2f}",
        f"{cost.cpu_seconds / plain.cpu_seconds:.0f}",
        f"{cost.first_thread_seconds:.2f}",
        f"{cost.mebibytes:,.0f}",
    ]


def table(quick: bool = False) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        rows = [row(case, Path(scratch)) for case in CASES + ([] if quick else [WHOLE_WAFER])]
    header = [
        "| Grid | Steps | Plain, CPU s | Simulated, CPU s | Ratio | First thread, CPU s | MiB |",
        "|---|--:|--:|--:|--:|--:|--:|",
    ]
    return "\n".join(header + [f"| {' | '.join(cells)} |" for cells in rows])


if __name__ == "__main__":
    print(table(quick="--quick" in sys.argv))
