"""Prints `N passed, N failed` for the results file of a lit run."""

import json
import sys
from collections import Counter
from pathlib import Path


def main() -> None:
    codes = Counter(test["code"] for test in json.loads(Path(sys.argv[1]).read_text())["tests"])
    passed = codes.pop("PASS", 0)
    skipped = sum(codes.pop(code, 0) for code in ("UNSUPPORTED", "SKIPPED", "EXCLUDED"))
    print(f"{passed} passed, {codes.total()} failed" + (f", {skipped} skipped" if skipped else ""))


if __name__ == "__main__":
    main()
