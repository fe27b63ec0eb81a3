"""How a seed is compiled and run. Neighbouring seeds share one file, and so its flags."""

import functools
import random
import re
import subprocess

from generator.program import Program

BATCH_LENGTH = 40
NEAR_MISS_PERIOD = 16


@functools.cache
def optimisation_names():
    """The compiler lists them when it is given a wrong one."""
    command = ["wafercc", "--wafer-disable=?", "-fsyntax-only", "-xc", "/dev/null"]
    message = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    return re.findall(r"[a-z-]+", re.search(r"full-stencil.*", message)[0].replace(" or ", " "))


def batch_of(seed):
    return seed // BATCH_LENGTH


def program_for(seed, without):
    batch = batch_of(seed)
    is_near_miss = batch % NEAR_MISS_PERIOD == 2
    return Program(seed, batch % 3 == 1, is_near_miss, without)


def flags_for(seed):
    dice = random.Random(f"flags {batch_of(seed)}")
    flags = [f"--wafer-arch={['wse3', 'wse2'][batch_of(seed) % 2]}"]
    if dice.random() < 0.4:
        names = [name for name in optimisation_names() if dice.random() < 0.4]
        flags += [f"--wafer-disable={','.join(names)}"] * bool(names)
    if dice.random() < 0.4:
        flags += [f"--wafer-exchange={dice.choice(['buffered', 'ghost', 'arrival'])}"]
    return flags + ["--wafer-sdk=1.4"] * (dice.random() < 0.15)


def variables_for(program):
    seed = program.seed
    dice = random.Random(f"variables {seed}")
    fabric = {"WAFER_FABRIC": dice.choice(["1x1", "1x4", "3x1", "2x2", "3x5"])}
    block = {"WAFER_BLOCK": dice.choice(["1x1", "1x1", "1x1", "2x1", "1x3", "3x2", "2x5"])}
    shape = dice.choice([{}, fabric, block, block, block])
    if program.choices.is_large:
        shape = {"WAFER_BLOCK" if program.choices.rank == 3 else "WAFER_FABRIC": "1x1"}
    if program.choices.is_tiled:
        shape = {
            "WAFER_FABRIC": dice.choice(["2x2", "3x2"]),
            "WAFER_BLOCK": dice.choice(["5x7", "6x8"]),
        }
    variables = {"WAFER_STRICT": "1"} | shape
    return variables | dice.choice([{}, {"WAFER_SHUFFLE": str(seed)}])
