"""Prints what wafercc adds to Clang's time, and what a first launch adds to a run.

Every program is checked against the host's own loop. wafercc must be on PATH.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from timing import least, timed

KERNELS = Path(__file__).parents[1] / "kernels"
HEIGHTS = {"jacobi": 900, "diffusion": 704, "acoustic": 604, "star25": 450, "uvbke": 598}
SMALL, WHOLE_WAFER = (16, 16), (750, 994)
REPEATS = 5


def build_time(compiler: str, source: Path, program: Path, *flags: str) -> float:
    command = [compiler, "-O2", "-w", *flags, source, "-o", program]
    return least(timed(command) for _ in range(REPEATS)).cpu_seconds


def kernel_row(name: str, scratch: Path) -> list[str]:
    source, program, height = KERNELS / f"{name}.c", scratch / name, HEIGHTS[name]
    plain = build_time("clang-22", source, program)
    added = [
        build_time("wafercc", source, program, f"--wafer-sizes=x={x},y={y},z={height}") - plain
        for x, y in (SMALL, WHOLE_WAFER)
    ]

    def launch_time() -> float:
        """With each of the caches in turn, which are empty the first time."""
        checked = {"WAFER_VERIFY": "1", "WAFER_STRICT": "1", "WAFER_BLOCK": "1x1"}
        return least(
            timed([program, 10, 10, height, 1], {**checked, "WAFER_CACHE": f"{program}.{cache}"})
            for cache in range(REPEATS)
        ).cpu_seconds

    first = launch_time()
    added.append(first - launch_time())
    return [name, f"{plain:.2f}", *(f"{seconds:+.2f}" for seconds in added)]


def unannotated_row(scratch: Path) -> list[str]:
    source, program = scratch / "plain.cpp", scratch / "plain"
    source.write_text("#include <vector>\nint main() { return std::vector<int>(1)[0]; }\n")
    plain = build_time("clang++-22", source, program)
    added = build_time("wafercc++", source, program) - plain
    timed([program])
    return ["no pragma, with `<vector>`", f"{plain:.2f}", f"{added:+.2f}", "", ""]


def table() -> str:
    with tempfile.TemporaryDirectory() as scratch:
        rows = [kernel_row(name, Path(scratch)) for name in HEIGHTS]
        rows.append(unannotated_row(Path(scratch)))
    header = [
        "| CPU seconds | Clang | `wafercc`, 16 × 16 | `wafercc`, 750 × 994 | First launch |",
        "|---|--:|--:|--:|--:|",
    ]
    return "\n".join(header + [f"| {' | '.join(row)} |" for row in rows])


if __name__ == "__main__":
    print(table())
