"""The planner's choice against every block and every exchange that it could have picked."""

from __future__ import annotations

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from cycles.launches import Case, DoesNotFitError, launch, markdown

# The last is a buffered exchange that may go in turns.
EXCHANGES = ("exchange=buffered", "exchange=ghost", "exchange=arrival", "disable=ghost,arrival")
# The ghost cells that wrapped or guarded reads add to an axis.
PADDING = {"periodic": 2, "wave": 8}
BOX = ("-DBOX=1",)
WSE2 = ("--wafer-arch=wse2",)
SHAPES = [
    ("Jacobi", Case("jacobi", (6, 6, 300), 10, fabric="6x6")),
    ("Jacobi", Case("jacobi", (20, 14, 12), 10, fabric="4x4")),
    ("Jacobi, WSE-2", Case("jacobi", (8, 8, 4), 10, WSE2, fabric="8x8")),
    ("Acoustic", Case("acoustic", (12, 9, 60), 10, fabric="6x3")),
    ("25-point", Case("star25", (12, 12, 16), 10, fabric="12x12")),
    ("heat", Case("heat", (100, 30, 1), 10, fabric="5x5")),
    ("heat", Case("heat", (12, 12, 1), 10, fabric="12x12")),
    ("2D star", Case("plane", (18, 18, 1), 10, fabric="6x6")),
    ("2D box", Case("plane", (40, 9, 1), 10, BOX, fabric="4x9")),
    ("2D star, radius 3", Case("plane", (24, 24, 1), 10, ("-DRADIUS=3",), fabric="8x8")),
    ("Jacobi with a residual", Case("residual", (32, 32, 1), 10, fabric="8x8")),
    ("periodic Jacobi", Case("periodic", (12, 12, 12), 10, fabric="5x5")),
    ("Diffusion, WSE-2", Case("diffusion", (14, 10, 9), 10, WSE2, fabric="7x5")),
    ("wave with a source", Case("wave", (6, 7, 40), 10, fabric="7x7")),
    ("red-black relaxation", Case("relaxation", (20, 36, 1), 10, fabric="4x6")),
    ("UVBKE", Case("uvbke", (9, 7, 5), 1, fabric="9x7")),
]


def blocks_along(cells: int, most_pes: int) -> list[int]:
    """For each number of PEs, the smallest block that needs no more."""
    return sorted({-(-cells // pes) for pes in range(1, most_pes + 1)})


def alternatives(case: Case) -> list[Case]:
    width, height = map(int, case.fabric.split("x"))
    x, y = (cells + PADDING.get(case.kernel, 0) for cells in case.sizes[:2])
    return [
        replace(case, block=f"{bx}x{by}", flags=(*case.flags, f"--wafer-{exchange}"))
        for bx in blocks_along(x, width)
        for by in blocks_along(y, height)
        for exchange in EXCHANGES
    ]


def cycles_if_fits(case: Case) -> int | None:
    try:
        return launch(case).cycles
    except DoesNotFitError:
        return None


def row(name: str, case: Case) -> list[str]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        others = [cycles for cycles in pool.map(cycles_if_fits, alternatives(case)) if cycles]
    chosen = launch(case).cycles
    best = min(chosen, *others)
    grid = " × ".join(str(cells) for cells in case.sizes if cells > 1)
    return [
        f"{name}, {grid}",
        case.fabric.replace("x", " × "),
        str(len(others)),
        f"{chosen:,}",
        f"{best:,}",
        f"{chosen / best - 1:+.1%}",
    ]


def table() -> str:
    header = ["Kernel and grid", "Fabric", "Plans run", "Cycles, chosen", "Best", "Over the best"]
    return markdown(header, [row(name, case) for name, case in SHAPES])
