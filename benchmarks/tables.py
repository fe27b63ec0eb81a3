"""Prints the tables of docs/performance.md and docs/tool-speed.md, from checked runs."""

from __future__ import annotations

import argparse
import importlib
import os
import shutil
import sys
from pathlib import Path

TABLES = {
    "xdsl": "cycles.rivals:xdsl_table",
    "by-hand": "cycles.rivals:by_hand_table",
    "blocks": "cycles.overheads:blocks_table",
    "optimisations": "cycles.overheads:optimisations_table",
    "wafer": "cycles.wafer:table",
    "planner": "cycles.planner:table",
    "compiler": "compiler.measure:table",
    "simulator": "simulator.measure:table",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"of {', '.join(TABLES)}; all by default")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="also draw the comparisons")
    arguments = parser.parse_args()
    for name in set(arguments.tables) - set(TABLES):
        parser.error(f"there is no table '{name}'; there are {', '.join(TABLES)}")

    os.environ["PATH"] += os.pathsep + str(Path(__file__).resolve().parents[1] / "build" / "bin")
    if not shutil.which("wafercc"):
        sys.exit("wafercc is neither on PATH nor in build/bin; run scripts/build.sh")
    for name in arguments.tables or TABLES:
        module, function = TABLES[name].split(":")
        print(getattr(importlib.import_module(module), function)(), end="\n\n", flush=True)
    if arguments.plot:
        importlib.import_module("cycles.plot").draw(arguments.plot)


if __name__ == "__main__":
    main()
