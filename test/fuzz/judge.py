"""Builds programs with and without the plugin, runs them, and compares what they print."""

import math
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import settings
from generator.program import source_file

TOLERANCE = 1e-4
PASSES = ("right", "rightly refused", "too large")
# What may rule tiles out, and the kinds of code that may be told so; any, if none are named.
AGAINST_TILES = {
    "this reduction needs every tile": {"reduction"},
    "this recurrence would run": {"recurrence"},
    "across the grid": {"periodic", "pushed", "edge", "all-edges", "far"},
    "only one tile holds it": {"edge", "all-edges", "periodic", "pushed", "print", "receiver"},
    "may record in the same element": {"receiver"},
    "also uses elsewhere": {"receiver"},
    "would spoil all of any tile": set(),
}


class Verdict(NamedTuple):
    kind: str
    details: str = ""
    launches: int = 0


def run(*command):
    words = [str(word) for word in command]
    return subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)


def first_complaint(text):
    lines = text.splitlines() or [""]
    return next((line for line in lines if "error" in line), lines[0]).split("error: ")[-1]


def is_near(want, have, tolerance):
    if math.isnan(want) or math.isnan(have):
        return math.isnan(want) and math.isnan(have)
    return want == have or abs(want - have) <= tolerance * max(1, abs(want))


def difference(expected, actual, tolerance):
    # The last word is only for telling whether the wafer had work.
    wanted, got = expected.split()[:-1], actual.split()[:-1]
    if len(wanted) != len(got):
        return f"{len(got)} values, not {len(wanted)}"
    for index, (want, have) in enumerate(zip(wanted, got, strict=True)):
        if not is_near(float(want), float(have), tolerance):
            return f"value {index} is {have}, not {want}"
    return None


def judge_refusal(program, message, kind, notes=""):
    choices = program.choices
    if choices.is_large and re.search(r"needs \d+ bytes", message):
        return Verdict("too large")
    for reason, features in AGAINST_TILES.items():
        if choices.is_tiled and reason in notes and (not features or choices.used & features):
            return Verdict("too large", reason)
    # Tiling by hand changes the order of cells, which shows in some maxima.
    if {"tiles", "reduction"} <= choices.used and "makes of a NaN" in message:
        return Verdict("rightly refused")
    is_expected = program.refusal and re.search(program.refusal, message)
    return Verdict("rightly refused") if is_expected else Verdict(kind, message)


class Judge:
    """All the programs of one call are of one batch."""

    def __init__(self, directory):
        self.directory = directory
        directory.mkdir(parents=True, exist_ok=True)
        self.runner = directory / "runner.o"
        source = Path(__file__).parent / "Inputs" / "runner.c"
        subprocess.run(["clang-22", "-c", source, "-o", self.runner], check=True)
        self.library = Path(shutil.which("wafercc")).resolve().parents[1] / "lib"

    def build(self, programs, kind):
        is_cxx = programs[0].choices.is_cxx
        source = self.directory / ("programs.cpp" if is_cxx else "programs.c")
        source.write_text(source_file(programs))
        plus = "++" * is_cxx
        command = [f"clang{plus}-22", "-w"]
        if kind == "wafer":
            command = [f"wafercc{plus}", *settings.flags_for(programs[0].seed)]
        options = ["-std=c++20"] * is_cxx + ["-ferror-limit=0", "-fno-caret-diagnostics"]
        output = ["-rdynamic", "-lm", "-o", self.directory / kind]
        return run(*command, *options, source, self.runner, *output)

    def execute(self, programs, kind):
        """The wait status, output and errors of each."""
        words = []
        for program in programs:
            variables = settings.variables_for(program)
            variables["WAFER_STATS"] = self.stats_of(program)
            self.stats_of(program).write_text("")
            words += [program.name, *(f"{name}={value}" for name, value in variables.items())]
        prefix = self.directory / kind
        library = self.library / "libwafer_lowering.so" if kind == "wafer" else ""
        for line in run(prefix, prefix, library, *words).stdout.splitlines():
            name, status = line.split()
            streams = [Path(f"{prefix}.{name}.{stream}") for stream in ("out", "err")]
            yield int(status), *(stream.read_text(errors="replace") for stream in streams)
            for stream in streams:
                stream.unlink()

    def stats_of(self, program):
        return self.directory / f"{program.name}.stats"

    def judge(self, programs):
        """A Verdict for each seed."""
        if not programs:
            return {}
        built = self.build(programs, "wafer")
        verdicts = {}
        by_name = {program.name: program for program in programs}
        pattern = r"^(program_\d+):[\d:]+ (error|warning): (.*)$"
        for name, severity, message in re.findall(pattern, built.stderr, re.MULTILINE):
            program = by_name[name]
            if severity == "error":
                verdicts.setdefault(program.seed, judge_refusal(program, message, "refused"))
            elif not self.may_warn(program, message):
                verdicts.setdefault(program.seed, Verdict("warned", message))
        rest = [program for program in programs if program.seed not in verdicts]
        if built.returncode == 0:
            return verdicts | self.compare(rest)
        if verdicts and "Stack dump" not in built.stderr:
            return verdicts | self.judge(rest)
        if len(programs) == 1:
            return {programs[0].seed: Verdict("crashed", first_complaint(built.stderr))}
        half = len(programs) // 2
        return self.judge(programs[:half]) | self.judge(programs[half:])

    @staticmethod
    def may_warn(program, message):
        if "sweeps over no array" in message:
            return program.has_constant_steps or not program.must_launch()
        if "a launch of its own" in message:
            return program.choices.may_step
        return re.search(r"\[-W(?!wafer)", message)

    def compare(self, programs):
        if not programs:
            return {}
        built = self.build(programs, "plain")
        if built.returncode:
            raise RuntimeError(f"the generator wrote invalid code:\n{built.stderr}")
        runs = [list(self.execute(programs, kind)) for kind in ("plain", "wafer")]
        return {
            program.seed: self.judge_run(program, expected, actual)
            for program, expected, actual in zip(programs, *runs, strict=True)
        }

    def judge_run(self, program, expected, actual):
        launches = len(self.stats_of(program).read_text().splitlines())
        self.stats_of(program).unlink()
        status, output, errors = actual
        if expected[0]:
            return Verdict("invalid", first_complaint(expected[2]))
        if os.WIFSIGNALED(status):
            return Verdict("crashed", f"signal {os.WTERMSIG(status)} {first_complaint(errors)}")
        if status or errors:
            return judge_refusal(program, first_complaint(errors), "stopped", errors)
        tolerance = TOLERANCE * (program.choices.numbers == "real")
        if wrong := difference(expected[1], output, tolerance):
            return Verdict("wrong", wrong)
        if program.refusal:
            return Verdict("accepted", "a near miss ran")
        if launches > 1 and not program.choices.may_step:
            return Verdict("slow", f"{launches} launches")
        if not launches and expected[1].endswith("\nchanged\n") and program.must_launch():
            return Verdict("on the host", "it changed its grids without a launch")
        return Verdict("right", launches=launches)
