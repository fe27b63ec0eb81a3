"""Builds seeded programs with and without the plugin, and compares what they print.

Each verdict is appended to DIRECTORY/log, and a later run skips the seeds that are there. A program
that fails is reduced, and left in DIRECTORY with the command that shows its fault.
"""

import argparse
import itertools
import json
import os
import re
import shlex
import shutil
import sys
from collections import Counter
from pathlib import Path

import settings
from generator.program import source_file
from judge import PASSES, Judge


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--without", nargs="+", default=[], metavar="FEATURE")
    parser.add_argument("--no-reduce", action="store_true", help="keep failures whole")
    parser.add_argument("--stop", action="store_true", help="end with the first batch that fails")
    return parser.parse_args()


def reduce(program, verdict, judge):
    """Drops each statement that the fault does not need."""
    for statement in list(program.statements):
        before = program.statements
        program.statements = [other for other in before if other is not statement]
        has_loop = any(re.search(r"for \(|helper|lambda", one.text) for one in program.statements)
        if not has_loop or judge.judge([program])[program.seed].kind != verdict.kind:
            program.statements = before


def keep(program, directory):
    plus = "++" * program.choices.is_cxx
    path = directory / f"{program.name}.{'cpp' if plus else 'c'}"
    variables = [f"{name}={value}" for name, value in settings.variables_for(program).items()]
    compiler = [f"wafercc{plus}", *["-std=c++20"] * bool(plus), *settings.flags_for(program.seed)]
    command = f"{shlex.join([*compiler, path.name, '-lm'])} && {shlex.join(variables)} ./a.out"
    text = source_file([program]).replace(f'#line 1 "{program.name}"\n', "")
    path.write_text(f"// {command}\n{text}int main(void) {{ {program.name}(); }}\n")
    return path


def main():
    arguments = parse_arguments()
    directory = arguments.directory.resolve()
    work, log = directory / "work", directory / "log"
    os.environ["WAFER_CACHE"] = str(work / "cache")
    judge = Judge(work)
    log.touch()
    kinds = {
        entry["seed"]: entry["kind"] for entry in map(json.loads, log.read_text().splitlines())
    }
    wanted = range(arguments.first_seed, arguments.first_seed + arguments.count)

    waiting = [seed for seed in wanted if seed not in kinds]
    for _, seeds in itertools.groupby(waiting, settings.batch_of):
        programs = [settings.program_for(seed, arguments.without) for seed in seeds]
        verdicts = judge.judge(programs)
        for program in programs:
            verdict = verdicts[program.seed]
            kinds[program.seed] = verdict.kind
            if verdict.kind not in PASSES:
                if not arguments.no_reduce:
                    reduce(program, verdict, judge)
                print(f"{keep(program, directory)}: {verdict.kind}: {verdict.details}", flush=True)
            entry = {
                "seed": program.seed,
                **verdict._asdict(),
                "uses": sorted(program.choices.used),
            }
            with log.open("a") as file:
                print(json.dumps(entry), file=file)
        shutil.rmtree(work / "cache", ignore_errors=True)
        if arguments.stop and any(verdict.kind not in PASSES for verdict in verdicts.values()):
            break

    counts = Counter(kinds[seed] for seed in wanted if seed in kinds)
    print(", ".join(f"{count} {kind}" for kind, count in counts.most_common()))
    sys.exit(bool(counts.keys() - set(PASSES)))


if __name__ == "__main__":
    main()
