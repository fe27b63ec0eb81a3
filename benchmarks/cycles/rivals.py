"""Our kernels beside other people's CSL for the same equations.

Their cycles were taken in our simulator, as docs/performance.md describes. The cost model is
frozen, so they are recorded here and not measured again.
"""

from __future__ import annotations

from dataclasses import dataclass
from statistics import geometric_mean

from cycles.launches import Case, launch, markdown


@dataclass(frozen=True)
class Contest:
    name: str
    case: Case
    their_cycles: int
    # The cells of a column that are computed.
    height: int = 1
    their_operations: int = 0

    @property
    def gain(self) -> float:
        return self.their_cycles / launch(self.case).cycles

    def per_point(self, figure: int) -> float:
        return figure / self.height / self.case.steps


def columns(kernel: str, height: int, steps: int = 4) -> Case:
    return Case(kernel, (16, 16, height), steps, block="1x1")


def wave(height: int, their_cycles: int) -> Contest:
    case = Case("wave", (10, 10, height), 10, ("--wafer-arch=wse2",), fabric="10x10")
    return Contest(f"25-pt-stencil, z = {height}", case, their_cycles)


def plane(shape: str, radius: int, steps: int, their_cycles: int) -> Contest:
    flags = ("-DDIAGONAL", f"-DRADIUS={radius}", f"-DBOX={int(shape == 'box')}")
    side = 16 + 2 * radius
    case = Case("plane", (side, side, 1), steps, flags, fabric="2x2")
    name = f"2D {shape}, radius {radius}, {steps} step{'s' * (steps > 1)}"
    return Contest(name, case, their_cycles)


XDSL = [
    Contest("Jacobi", columns("jacobi", 900), 45313, 898, 16),
    Contest("Diffusion", columns("diffusion", 704), 83096, 700, 30),
    Contest("Acoustic", columns("acoustic", 604), 76327, 600, 30),
    Contest("25-point", columns("star25", 450), 72626, 442, 46),
    Contest("UVBKE", columns("uvbke", 598, steps=1), 15301, 598, 28),
]

BY_HAND = [
    wave(10, 9938),
    wave(838, 529408),
    plane("star", 1, 1, 1025),
    plane("star", 1, 4, 4079),
    plane("star", 2, 1, 2035),
    plane("star", 2, 3, 6091),
    plane("star", 3, 1, 2670),
    plane("star", 3, 3, 7996),
    plane("box", 1, 1, 1685),
    plane("box", 1, 4, 6602),
    plane("box", 3, 1, 9901),
]


def xdsl_table() -> str:
    rows = [
        [
            each.name,
            str(each.case.sizes[2]),
            str(each.their_operations),
            f"{each.per_point(launch(each.case).element_ops):.1f}",
            f"{each.per_point(each.their_cycles):.1f}",
            f"{each.per_point(launch(each.case).cycles):.1f}",
            f"{each.gain:.2f}",
        ]
        for each in XDSL
    ]
    rows.append(["geometric mean", *[""] * 5, f"{geometric_mean(c.gain for c in XDSL):.2f}"])
    right = [each.gain for each in XDSL if each.name not in ("Acoustic", "UVBKE")]
    rows.append(["where xDSL is right", *[""] * 5, f"{geometric_mean(right):.2f}"])
    header = ["Kernel", "z", "Operations, xDSL", "Ours", "Cycles, xDSL", "Ours", "Times fewer"]
    return markdown(header, rows)


def by_hand_table() -> str:
    rows = [
        [each.name, f"{each.their_cycles:,}", f"{launch(each.case).cycles:,}", f"{each.gain:.2f}"]
        for each in BY_HAND
    ]
    return markdown(["Kernel", "Cycles, by hand", "Ours", "Times fewer"], rows)
