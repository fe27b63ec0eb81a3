"""What a block pays beyond its arithmetic, and what each optimisation saves."""

from __future__ import annotations

from dataclasses import replace

from cycles.launches import Case, launch, markdown

STEPS = 20

# Each kernel's cycles a point on WSE-3, at 0.5 for an addition, 1 for a product or a multiply-add,
# and 0.25 for a copy.
ARITHMETIC = {"heat": 3 * 0.5 + 2 + 0.25, "plane": 5.0, "membrane": 5 * 0.5 + 3}
BLOCKS = [("heat", side) for side in (8, 16, 32, 56)]
BLOCKS += [("plane", 56), ("membrane", 48), ("membrane", 56)]


def blocks_table() -> str:
    rows = []
    for kernel, side in BLOCKS:
        cells = 4 * side + 2
        cycles = launch(Case(kernel, (cells, cells, 1), STEPS, fabric="4x4")).cycles
        per_point = cycles / STEPS / side**2
        overhead = per_point / ARITHMETIC[kernel] - 1
        figures = [f"{ARITHMETIC[kernel]:.2f}", f"{per_point:.2f}", f"{overhead:+.0%}"]
        rows.append([f"`{kernel}.c`, {side} × {side}", *figures])
    return markdown(["Kernel and block", "Arithmetic alone", "Cycles a point", "Over"], rows)


SMALL_BLOCKS = ("2D star, blocks of 8 × 8", Case("plane", (32, 32, 1), STEPS, block="8x8"))
ODD_BLOCKS = ("2D star, blocks of 9 × 9", Case("plane", (36, 36, 1), STEPS, block="9x9"))
LARGE_BLOCKS = ("2D star, blocks of 56 × 56", Case("plane", (168, 168, 1), STEPS, block="56x56"))
PERIODIC = ("periodic Jacobi, a receiver", Case("periodic", (24, 24, 40), 8))
DIFFUSION = ("Diffusion", Case("diffusion", (10, 10, 704), 4, block="1x1"))
ACOUSTIC = ("Acoustic", Case("acoustic", (10, 10, 604), 4, block="1x1"))
RED_BLACK = (
    "red-black relaxation",
    Case("relaxation", (64, 64, 1), 100, ("-freciprocal-math",), block="32x32"),
)
GUARDED = ("the guarded wave equation", Case("wave", (10, 10, 40), 10))
SWITCHES = [
    ("exchange=buffered", DIFFUSION),
    ("exchange=buffered", LARGE_BLOCKS),
    ("disable=normalise", ACOUSTIC),
    ("disable=reciprocal", DIFFUSION),
    ("disable=precompute", RED_BLACK),
    ("disable=pad-banks", LARGE_BLOCKS),
    ("disable=pad-banks", ODD_BLOCKS),
    ("disable=unroll", SMALL_BLOCKS),
    ("disable=turns", SMALL_BLOCKS),
    ("disable=zero-padding", GUARDED),
    ("disable=wrap", PERIODIC),
    ("disable=defer-receivers", PERIODIC),
]


def optimisations_table() -> str:
    rows = []
    for switch, (name, case) in SWITCHES:
        without = launch(replace(case, flags=(*case.flags, f"--wafer-{switch}")))
        rows.append(
            [f"`--wafer-{switch}` on {name}", f"{without.cycles / launch(case).cycles:.2f}"]
        )
    return markdown(["Switched off", "Times the cycles"], rows)
