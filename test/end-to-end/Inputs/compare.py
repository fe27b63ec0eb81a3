"""Builds a program with Clang and with wafercc. Both must print the same, the second by way of
the wafer: as planned, and once more in small blocks with the order of tasks shuffled."""

import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from outputs import TOLERANCE, require_same


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("source", type=Path)
    parser.add_argument("--run", action="append", help="the arguments of one run")
    parser.add_argument("--flags", default="", help="for both compilers")
    parser.add_argument("--env", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--launches", type=int, default=1, help="the most for one run")
    parser.add_argument("--may-skip", action="store_true", help="a run may launch nothing")
    parser.add_argument("--tolerance", type=float, default=TOLERANCE)
    parser.add_argument("--warning", help="the loop must stay on the host, and say this")
    return parser.parse_args()


def run(command, **variables):
    words = [str(word) for word in command]
    result = subprocess.run(
        words, env=os.environ | variables, capture_output=True, text=True, check=False
    )
    if result.returncode:
        sys.exit(f"{' '.join(words)} {variables} exited {result.returncode}:\n{result.stderr}")
    return result


def check_run(options, arguments, **variables):
    """Returns the launches."""
    print("running with", arguments, variables, flush=True)
    stats = options.work / "stats"
    stats.write_text("")
    result = run([options.work / "wafer", *arguments], WAFER_STATS=str(stats), **variables)
    require_same(run([options.work / "plain", *arguments]).stdout, result.stdout, options.tolerance)

    launches = [json.loads(line) for line in stats.read_text().splitlines()]
    on_wafer = [one for one in launches if one["backend"] == "sim" and one["cycles"] > 0]
    if options.warning:
        if on_wafer or not re.search(options.warning, result.stderr):
            sys.exit(f"expected no launch and the warning, got {launches} and {result.stderr!r}")
    elif result.stderr:
        sys.exit(f"a good run prints nothing, but this printed {result.stderr!r}")
    elif not options.may_skip and not 1 <= len(on_wafer) == len(launches) <= options.launches:
        sys.exit(f"expected 1 to {options.launches} launches on the wafer, got {launches}")
    return on_wafer


def main():
    options = parse_arguments()
    options.work.mkdir(parents=True, exist_ok=True)
    plus = "" if options.source.suffix == ".c" else "++"
    flags = ["-O2", f"-I{Path(__file__).parent}", *options.flags.split(), options.source, "-lm"]
    run([f"clang{plus}", *flags, "-o", options.work / "plain"])
    run([f"wafercc{plus}", *flags, "-o", options.work / "wafer"])

    runs = [arguments.split() for arguments in options.run or [""]]
    variables = dict(setting.split("=", 1) for setting in options.env)
    for arguments in runs:
        check_run(options, arguments, **variables)
    if "WAFER_FABRIC" not in variables:
        launches = check_run(options, runs[0], WAFER_BLOCK="3x2", WAFER_SHUFFLE="1")
        if any(one["pes"] == 1 for one in launches) and not options.may_skip:
            sys.exit("blocks of 3 x 2 left the grid on one PE")


main()
