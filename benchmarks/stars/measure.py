"""Prints the work and the estimated cycles a point of 3D stars, at one column a PE.

Every run is checked against the host's own loop. wafercc++ must be on PATH.
"""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from pathlib import Path

STEPS = 8
HEIGHTS = {1: 900, 2: 704, 4: 450}


def measure(radius: int, arch: str, exchange: str) -> dict[str, float]:
    """The launch's counters, for each point of a column and each step."""
    with tempfile.TemporaryDirectory() as scratch:
        program, stats = Path(scratch, "star"), Path(scratch, "stats")
        flags = [f"-DRADIUS={radius}", f"-DHEIGHT={HEIGHTS[radius]}"]
        flags += [f"--wafer-arch={arch}", f"--wafer-exchange={exchange}"]
        source = Path(__file__).with_name("star.cpp")
        subprocess.run(["wafercc++", "-O1", *flags, source, "-o", program], check=True)
        checked = {"WAFER_VERIFY": "1", "WAFER_STRICT": "1", "WAFER_STATS": str(stats)}
        subprocess.run([program], env=os.environ | checked, check=True)
        launch = json.loads(stats.read_text(encoding="utf-8"))
    points = STEPS * (HEIGHTS[radius] - 2 * radius)
    return {name: launch[name] / points for name in ("element_ops", "wavelets", "cycles")}


def main() -> None:
    print("| Star | Exchange | Element operations | Wavelets | Cycles, WSE-3 | Cycles, WSE-2 |")
    print("|---|---|---|---|---|---|")
    for radius in HEIGHTS:
        for exchange in ("auto", "buffered"):
            newer, older = (measure(radius, arch, exchange) for arch in ("wse3", "wse2"))
            figures = [newer["element_ops"], newer["wavelets"], newer["cycles"], older["cycles"]]
            cells = [f"{6 * radius + 1}-point", exchange, *(f"{x:.1f}" for x in figures)]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
