"""Builds seeded programs with and without the plugin, and compares what they print.

A program that fails is reduced, and left in the directory with the command that shows its fault.
"""

import argparse
import os
import random
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

from programs import FEATURES, Program

TOLERANCE = 1e-4


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--without", nargs="+", default=[], choices=FEATURES, metavar="FEATURE")
    return parser.parse_args()


def configuration(seed):
    """Flags for the compiler, and variables for the run."""
    choose = random.Random(f"configuration {seed}").choice
    flags = [choose(["-O0", "-O2"]), f"--wafer-arch={choose(['wse2', 'wse3'])}"]
    flags += choose([[], [], [], ["--wafer-disable=full-stencil"], ["--wafer-sdk=1.4"]])
    flags += choose([[], [], ["--wafer-exchange=buffered"], ["--wafer-exchange=ghost"]])
    variables = {"WAFER_STRICT": "1"}
    variables |= choose(
        [{}, {"WAFER_FABRIC": choose(["1x1", "1x4", "3x1", "3x5"])}]
        + [{"WAFER_BLOCK": choose(["1x1", "1x1", "2x1", "3x2", "2x5"])}] * 2
    )
    return flags, variables | choose([{}, {"WAFER_SHUFFLE": str(seed)}])


def run(command, variables=None):
    try:
        environment = os.environ | (variables or {})
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, -1, "", "error: no end in sight")


def first_complaint(result):
    lines = result.stderr.splitlines() or [f"status {result.returncode}"]
    return next((line for line in lines if "error" in line), lines[0]).split("error: ")[-1]


def difference(expected, actual, tolerance):
    wanted, got = ([float(word) for word in text.split()] for text in (expected, actual))
    if len(wanted) != len(got):
        return f"{len(got)} values, not {len(wanted)}"
    for index, (want, have) in enumerate(zip(wanted, got)):
        if not abs(want - have) <= tolerance * max(1, abs(want)):
            return f"value {index} is {have}, not {want}"
    return None


def judge(program, seed, directory):
    """The kind of outcome, and its details."""
    source, plain, offloaded = (directory / name for name in ("program", "plain", "offloaded"))
    source = source.with_suffix(program.suffix)
    source.write_text(program.text())
    flags, variables = configuration(seed)
    plus = "++" * (program.suffix == ".cpp")
    compile_command = [f"wafercc{plus}", "-w", *flags, str(source), "-lm", "-o", str(offloaded)]
    settings = [f"{name}={value}" for name, value in variables.items()]
    (directory / "command").write_text(
        f"{shlex.join(compile_command)} && {shlex.join([*settings, str(offloaded)])}\n"
    )

    built = run([f"clang{plus}-22", "-w", source, "-lm", "-o", plain])
    expected = built if built.returncode else run([plain])
    if expected.returncode:
        return "invalid", first_complaint(expected)
    built = run(compile_command)
    if built.returncode not in (0, 1) or "Stack dump" in built.stderr:
        return "crashed", first_complaint(built)
    if built.returncode:
        return ("rightly refused" if program.may_be_refused else "refused"), first_complaint(built)
    actual = run([offloaded], variables)
    if actual.returncode or actual.stderr:
        declined = program.may_be_refused and actual.returncode == 1 and "PE (" not in actual.stderr
        return ("rightly refused" if declined else "stopped"), first_complaint(actual)
    wrong = difference(expected.stdout, actual.stdout, 0 if program.integers else TOLERANCE)
    return ("wrong", wrong) if wrong else ("right", "")


def reduce(program, seed, directory, outcome):
    """Drops each statement that the fault does not need."""

    def same_fault(other):
        return other[0] == outcome[0] and (outcome[0] == "wrong" or other[1] == outcome[1])

    for statement in list(program.statements):
        before = program.statements
        program.statements = [other for other in before if other is not statement]
        has_loop = any("for (" in other for other in program.statements)
        if not has_loop or not same_fault(judge(program, seed, directory)):
            program.statements = before
    judge(program, seed, directory)


def main():
    arguments = parse_arguments()
    features = set(FEATURES) - set(arguments.without)
    outcomes = Counter()
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.count):
        directory = arguments.directory.resolve() / str(seed)
        directory.mkdir(parents=True, exist_ok=True)
        program = Program(seed, features)
        kind, details = judge(program, seed, directory)
        outcomes[kind] += 1
        if kind in ("right", "rightly refused"):
            shutil.rmtree(directory)
            continue
        print(f"{directory}: {kind}: {details} ({' '.join(sorted(program.used))})", flush=True)
        reduce(program, seed, directory, (kind, details))
    print(", ".join(f"{count} {kind}" for kind, count in outcomes.most_common()))
    sys.exit(bool(outcomes.keys() - {"right", "rightly refused"}))


if __name__ == "__main__":
    main()
