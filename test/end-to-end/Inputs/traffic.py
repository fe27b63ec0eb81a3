"""Fails unless a stats file has so many launches, and their transfers lie within two bounds. The
unit is what it takes to send every array once, as the first launch does."""

import argparse
import json
import sys
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("stats", type=Path)
parser.add_argument("--launches", type=int, required=True)
for key in ("in", "out"):
    parser.add_argument(f"--{key}", dest=f"bytes_{key}", type=float, nargs=2, required=True)
options = vars(parser.parse_args())

launches = [json.loads(line) for line in options["stats"].read_text().splitlines()]
unit = max(one["bytes_in"] for one in launches)
failed = len(launches) != options["launches"]
print("launches", len(launches))
for key in ("bytes_in", "bytes_out"):
    total = sum(one[key] for one in launches) / unit
    least, most = options[key]
    failed |= not least <= total <= most
    print(key, f"{total:.2f}")
sys.exit(failed)
