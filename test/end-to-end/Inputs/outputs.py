"""outputs.py EXPECTED ACTUAL: fails unless two programs printed the same, but for rounding."""

import math
import sys
from pathlib import Path

TOLERANCE = 2e-5


def is_close(want, have, tolerance):
    try:
        a, b = float(want), float(have)
    except ValueError:
        return False
    if math.isnan(a) or math.isinf(a):
        return a == b or (math.isnan(a) and math.isnan(b))
    return abs(a - b) <= tolerance * max(1.0, abs(a))


def require_same(expected, actual, tolerance=TOLERANCE):
    wanted, got = expected.split(), actual.split()
    if not wanted or len(wanted) != len(got):
        sys.exit(f"printed {len(got)} values, and the reference {len(wanted)}")
    for index, (want, have) in enumerate(zip(wanted, got, strict=True)):
        if want != have and not is_close(want, have, tolerance):
            sys.exit(f"value {index} is {have}, not {want}")


if __name__ == "__main__":
    require_same(*(Path(name).read_text() for name in sys.argv[1:3]))
