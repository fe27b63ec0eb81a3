"""Runs random programs on fabrics too small for them, against the loop on the host.

    random_tiles.py DIRECTORY FIRST_SEED COUNT

The cells are whole numbers and no weight is below 1, so a margin that is one cell short shows.
"""

import os
import random
import subprocess
import sys
from pathlib import Path

COUNTERS = "ijk"
KERNELS_A_PROGRAM = 4
# Floats stay exact: each sweep at most quadruples them, and there are at most this many.
MOST_FLOAT_SWEEPS = 8


class Kernel:
    def __init__(self, name, chance):
        self.name, self.chance = name, chance
        self.rank = chance.choice([1, 2, 2, 2, 3])
        most = {1: 400, 2: 60, 3: 24}[self.rank]
        self.sizes = [chance.randint(most // 2, most) for _ in range(self.rank)]
        self.type = chance.choice(["float", "int"])
        self.buffers = ["a", "b", "c"][: chance.choice([1, 2, 2, 3])]
        self.sweeps = 0
        self.scans = self.rank == 3 and self.sometimes(3)

    def sometimes(self, one_in):
        return self.chance.randrange(one_in) == 0

    def cell(self, array, offsets=None):
        offsets = offsets or [0] * self.rank
        return array + "".join(f"[{COUNTERS[a]} + {o}]" for a, o in enumerate(offsets))

    def loops(self, box, body):
        heads = (
            f"for (int {c} = {low}; {c} < {high}; ++{c}) "
            for c, (low, high) in zip(COUNTERS, box, strict=False)
        )
        return "".join(heads) + body

    def total(self, terms):
        text = terms[0] + "".join(self.chance.choice([" + ", " - "]) + one for one in terms[1:])
        return f"({text}) & 1023" if self.type == "int" else text

    def extra(self):
        axis = self.chance.randrange(self.rank)
        index = COUNTERS[axis]
        return self.chance.choice(
            [self.cell("w"), f"p{axis}[{index}]", f"({index} % 5)", "t", "clock", "s[t]"]
        )

    def sweep(self, target, sources):
        self.sweeps += 1
        radius = self.chance.choice([1, 1, 2])
        reads = [
            [self.chance.randint(-radius, radius) * self.sometimes(2) for _ in range(self.rank)]
            for _ in range(3)
        ]
        terms = [self.cell(self.chance.choice(sources), offsets) for offsets in reads]
        box = []
        for axis, size in enumerate(self.sizes):
            low = max(0, *(-read[axis] for read in reads)) + self.sometimes(4)
            high = size - max(0, *(read[axis] for read in reads)) - self.sometimes(4)
            box.append(sorted(self.chance.sample(range(low, high), 2)))
            if not self.sometimes(6):
                box[-1] = [low, high]
        if self.rank < 3 and self.sometimes(8):
            box = [[0, size] for size in self.sizes]
            terms[1:] = [self.cell(sources[0])]
            terms[0] = sources[0] + "".join(
                f"[std::clamp({counter} + {offset}, 0, {size - 1})]"
                for counter, offset, size in zip(COUNTERS, reads[0], self.sizes, strict=False)
            )
        body = f"{self.cell(target)} = {self.total([*terms, self.extra()])};"
        if self.sometimes(4):
            axis = self.chance.randrange(self.rank)
            limit = self.chance.randrange(self.sizes[axis])
            body = f"if ({COUNTERS[axis]} < {limit}) {body} else {self.cell(target)} = {terms[0]};"
        return self.loops(box, body)

    def edge(self, target):
        box = [[0, size] for size in self.sizes]
        axis, offsets = self.chance.randrange(self.rank), [0] * self.rank
        offsets[axis] = self.chance.choice([-2, -1, 1, 2])
        box[axis] = [0, 1] if offsets[axis] > 0 else [self.sizes[axis] - 1, self.sizes[axis]]
        return self.loops(box, f"{self.cell(target)} = {self.cell(target, offsets)};")

    def point(self, array):
        return array + "".join(f"[{self.chance.randrange(size)}]" for size in self.sizes)

    def scan(self, target):
        box = [[0, size] for size in self.sizes[:-1]] + [[1, self.sizes[-1]]]
        before = self.cell(target, [0] * (self.rank - 1) + [-1])
        return self.loops(box, f"{self.cell(target)} = ({self.cell(target)} + {before}) & 1023;")

    def step(self):
        lines = []
        if len(self.buffers) == 1:
            lines += [self.sweep("x", ["a"]), self.sweep("a", ["x"])]
        else:
            lines.append(self.sweep(self.buffers[-1], self.buffers[:-1]))
        newest = self.buffers[-1]
        lines += [self.edge(newest) for _ in range(self.chance.choice([0, 0, 1, 3]))]
        if self.sometimes(3):
            lines.append(f"{self.point(newest)} += s[t];")
        if self.sometimes(4):
            lines.append(f"r[t] = {self.point(newest)};")
        if self.sometimes(4):
            lines.append(f"if (t % 3 == 1) {self.sweep('x', self.buffers)}")
        if self.type == "int" and self.sometimes(5):
            inner = self.sweep("x", ["a"]) + self.sweep("a", ["x"])
            lines.append(f"for (int n = 0; n < t % 3; ++n) {{ {inner} }}")
        if self.type == "int" and self.scans:
            lines.append(self.scan(newest))
        names = self.buffers
        moves = zip(names, [*names[1:], "old"], strict=True)
        lines.append("auto old = a; " + " ".join(f"{to} = {source};" for to, source in moves))
        return [*lines, "clock += 2;"]

    def source(self):
        body = "\n      ".join(self.step())
        steps = self.chance.randint(0, 14)
        if self.type == "float":
            steps = self.chance.randint(1, max(1, MOST_FLOAT_SWEEPS // self.sweeps - 1))
        count = f"{steps} * one" if self.sometimes(2) else steps
        loop = f"for (int t = 0; t < {count}; ++t) {{\n      {body}\n    }}"
        if self.sometimes(4):
            loop += "\n    { int t = 0; " + self.sweep("x", ["a"]) + " }"
        shape = "".join(f"[{size}]" for size in self.sizes)
        lines = ", ".join(f"p{axis}[{size}]" for axis, size in enumerate(self.sizes))
        return f"""
static void {self.name}(int one) {{
  static struct {{ {self.type} A{shape}, B{shape}, C{shape}, x{shape}, w{shape},
                   {lines}, s[16], r[16]; }} all;
  fill(({self.type} *)&all, sizeof all / 4);
  auto a = all.A, b = all.B, c = all.C, x = all.x, w = all.w;
  auto s = all.s, r = all.r, {", ".join(f"p{a} = all.p{a}" for a in range(self.rank))};
  {self.type} clock = 0;
#pragma wafer stencil name({self.name})
  {{
    {loop}
  }}
  show(({self.type} *)&all, sizeof all / 4);
  std::printf("%d %d\\n", int(clock), int(a == all.A) + 2 * int(b == all.B));
}}
"""


PRELUDE = """#include <algorithm>
#include <cstdio>
#include <cstdlib>
template <class T> void fill(T *cells, int count) {
  for (int n = 0; n < count; ++n) cells[n] = T(std::rand() % 8);
}
template <class T> void show(T *cells, int count) {
  for (int n = 0; n < count; ++n) std::printf("%d\\n", int(cells[n]));
}
"""


def run(*command, **variables):
    words = [str(word) for word in command]
    done = subprocess.run(
        words, env=os.environ | variables, capture_output=True, text=True, check=False
    )
    if done.returncode or (variables and done.stderr):
        sys.exit(f"{variables} {' '.join(words)} exited {done.returncode}:\n{done.stderr}")
    return done.stdout


def check(work, seed):
    """Returns how many of the program's kernels took several visits."""
    chance = random.Random(seed)
    kernels = [Kernel(f"k{number}", chance) for number in range(KERNELS_A_PROGRAM)]
    calls = "".join(f"if (*argv[1] == '{n}') k{n}(argc - 1); " for n in range(len(kernels)))
    source, program = work / f"{seed}.cpp", work / "program"
    source.write_text(
        PRELUDE
        + "".join(kernel.source() for kernel in kernels)
        + f"int main(int argc, char **argv) {{ {calls}}}\n"
    )
    run("wafercc++", f"--wafer-arch=wse{2 + seed % 2}", source, "-o", program)
    tiled = 0
    for number, kernel in enumerate(kernels):
        # Small blocks make small tiles, so that the grids can be small too.
        block = {1: "12x1", 2: "9x8", 3: "6x5"}[kernel.rank]
        stats = work / "stats"
        stats.write_text("")
        variables = {"WAFER_FABRIC": "3x3", "WAFER_BLOCK": block, "WAFER_STRICT": "1"}
        actual = run(program, number, WAFER_STATS=str(stats), **variables)
        if actual != run(program, number, WAFER_BACKEND="host"):
            sys.exit(f"{kernel.name} of {source} differs from the host with {variables}")
        tiled += len(stats.read_text().splitlines()) > 1
    source.unlink()
    return tiled


def main():
    work, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    work.mkdir(parents=True, exist_ok=True)
    tiled = sum(check(work, seed) for seed in range(first, first + count))
    print(f"{count * KERNELS_A_PROGRAM} kernels matched, {tiled} of them in tiles")


main()
