"""Prints a line for each kernel in a WAFER_STATS file."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any


def read_launches(path: Path) -> list[dict[str, Any]]:
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    launches = [json.loads(line) for line in lines]
    if (newest := max((launch["version"] for launch in launches), default=1)) > 1:
        sys.exit(f"{path} has format version {newest}, which is newer than version 1")
    return launches


def main() -> None:
    launches = read_launches(Path(sys.argv[1]))
    if not launches:
        sys.exit(f"{sys.argv[1]} records no launch")
    for kernel in dict.fromkeys(launch["kernel"] for launch in launches):
        own = [launch for launch in launches if launch["kernel"] == kernel]
        last = own[-1]
        cycles = sum(launch["cycles"] for launch in own)
        kind = "estimated cycles" if last["backend"] == "sim" else "cycles"
        print(
            f"{kernel} ran on {last['width']} x {last['height']} PEs of a {last['arch']}, "
            f"in {cycles:,} {kind}, with {last['bytes_per_pe']:,} bytes on the fullest PE."
        )


if __name__ == "__main__":
    main()
