"""Compiles seeded, random stencil kernels, and checks each on the simulator against NumPy.

usage: random_kernels.py DIRECTORY FIRST_SEED COUNT

The kernels do what C++ rarely gives the lowering: they update in place at any offset, use old
values after stores, and carry fields through loops that may make two of them one.
"""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path


def grid_type(kind, box, cell):
    ranges = ["*" if axis is None else f"[{axis[0]}, {axis[1]}]" for axis in box]
    return f"!stencil.{kind}<{' x '.join(ranges)} x {cell}>"


class Grid:
    def __init__(self, name, box, cell="f32"):
        self.name, self.box, self.cell = name, box, cell
        self.field, self.temp = (grid_type(kind, box, cell) for kind in ("field", "temp"))


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.values = 0
        rank = self.random.choice([1, 2, 2, 3, 3, 3])
        longest = self.random.choice([7, 7, 30]) if rank < 3 else self.random.choice([7, 7, 14])
        self.box = [self.span(longest) for _ in range(rank)]
        self.is_tall = rank == 3 and self.random.random() < 0.2
        if self.is_tall:
            self.box = [(0, 4), (0, 3), (0, self.random.randint(900, 1300))]
        self.scan_axis = None
        if self.random.random() < 0.2:
            self.scan_axis = 2 if self.is_tall else self.random.randrange(rank)
        # Stars alone, and no reductions, are what multicast takes.
        self.only_stars = rank > 1 and self.scan_axis is None and self.random.random() < 0.3

    def span(self, longest):
        lower = self.random.randint(-2, 2)
        return lower, lower + self.random.randint(2, longest)

    def fresh(self):
        self.values += 1
        return f"%v{self.values}"

    def emit(self, text):
        name = self.fresh()
        self.lines.append(f"{name} = {text}")
        return name

    def constant(self, value):
        return self.emit(f"arith.constant {value} : {'i32' if isinstance(value, int) else 'f32'}")

    def fast_math(self):
        return self.random.choice(["", " fastmath<nnan>"])

    def inner_box(self):
        box = []
        for lower, upper in self.box:
            if self.random.random() < 0.2:
                cell = self.random.choice([lower, upper - 1, self.random.randrange(lower, upper)])
                box.append((cell, cell + 1))
            else:
                margin = min(4 if self.only_stars else 2, (upper - lower - 1) // 2)
                margins = [self.random.randint(0, margin) for _ in range(2)]
                box.append((lower + margins[0], upper - margins[1]))
        return box

    def offsets(self, grid, box, only_axis=None):
        reach = self.random.choice([0, 1, 1, 2, 99])
        offsets = []
        if self.only_stars:
            reach, only_axis = self.random.randint(1, 5), self.random.randrange(len(box))
        for axis, (have, want) in enumerate(zip(grid.box, box, strict=True)):
            if have is None or only_axis not in (None, axis):
                offsets.append(0)
                continue
            least, most = have[0] - want[0], have[1] - want[1]
            near = range(max(least, -reach), min(most, reach) + 1)
            offsets.append(self.random.choice(near or [least]))
        return offsets

    def star(self, name, grid, box):
        if len(box) < 2 or None in grid.box:
            return None
        if any(h[0] >= w[0] or h[1] <= w[1] for h, w in zip(grid.box[:2], box, strict=False)):
            return None
        if any(h[0] > w[0] or h[1] < w[1] for h, w in zip(grid.box, box, strict=True)):
            return None
        function = self.random.choice(["addf", "addf", "mulf", "maxnumf"])
        flags = self.fast_math()
        total = None
        for offset in ([-1, 0], [1, 0], [0, -1], [0, 1]):
            padded = offset + [0] * (len(box) - 2)
            term = self.emit(f"stencil.access {name} {padded} : {grid.temp}")
            total = self.emit(f"arith.{function} {total}, {term}{flags} : f32") if total else term
        return self.emit(f"arith.mulf {total}, {self.constant(0.25)} : f32")

    def leaf(self, inputs, box, scalars, scanned):
        choice = self.random.random()
        if choice < 0.1:
            return self.random.choice(scalars)
        if choice < 0.15:
            index = self.emit(f"stencil.index {self.random.randrange(len(box))} : i32")
            rest = self.emit(f"arith.remsi {index}, {self.constant(2)} : i32")
            return self.emit(f"arith.sitofp {rest} : i32 to f32")
        number = self.random.randrange(len(inputs))
        name, grid = inputs[number]
        carried = scanned if number == 0 else None
        if choice < 0.3 and carried is None and (total := self.star(name, grid, box)):
            return total
        return self.emit(f"stencil.access {name} {self.offsets(grid, box, carried)} : {grid.temp}")

    def expression(self, depth, known, make_leaf):
        if known and self.random.random() < 0.1:
            return self.random.choice(known)
        if depth == 0:
            return make_leaf()
        left, right = (self.expression(depth - 1, known, make_leaf) for _ in range(2))
        kind = self.random.choice(["addf", "addf", "subf", "subf", "mulf", "mix", "other"])
        if kind == "mix":
            weight = self.constant(self.random.choice([0.5, -0.5, 0.25, -1.0]))
            scaled = [self.emit(f"arith.mulf {weight}, {side} : f32") for side in (left, right)]
            value = self.emit(f"arith.addf {scaled[0]}, {scaled[1]} : f32")
        elif kind != "other":
            value = self.emit(f"arith.{kind} {left}, {right} : f32")
        elif self.random.random() < 0.5:
            function = self.random.choice(["minnumf", "maxnumf"])
            value = self.emit(f"arith.{function} {left}, {right}{self.fast_math()} : f32")
        else:
            size = self.emit(f"math.absf {right} : f32")
            divisor = self.emit(f"arith.addf {size}, {self.constant(1.0)} : f32")
            value = self.emit(f"arith.divf {left}, {divisor} : f32")
        known.append(value)
        return value

    def bounded(self, value):
        """Keeps values near 1, so that rounding stays far below the tolerance."""
        if self.random.random() < 0.3:
            return self.emit(f"math.tanh {value} : f32")
        return self.emit(f"arith.mulf {value}, {self.constant(0.25)} : f32")

    def load(self, field):
        return Grid(self.emit(f"stencil.load {field.name} : {field.field}"), field.box)

    def sweep(self, fields, temps, scalars):
        box = self.inner_box()
        scanned = self.scan_axis if self.random.random() < 0.4 else None
        sources = [self.load(self.random.choice(fields))]
        for candidate in self.random.sample(fields + self.profiles, self.random.randint(0, 2)):
            sources.append(self.load(candidate))
        if temps and not self.only_stars and self.random.random() < 0.5:
            old = self.random.choice(temps)
            pairs = zip(old.box, box, strict=True)
            if all(have[1] - have[0] >= want[1] - want[0] for have, want in pairs):
                sources.append(old)
        inputs = [(self.fresh(), source) for source in sources]
        count = 1 if scanned is not None else self.random.choice([1, 1, 2])
        results = [Grid(self.fresh(), box) for _ in range(count)]
        attributes = ""
        if scanned is not None:
            backward = self.random.choice(["", ", scan_backward"])
            attributes = f"attributes {{scan_axis = {scanned}{backward}}}"
        self.lines.append(
            f"{', '.join(result.name for result in results)} = stencil.apply("
            + ", ".join(f"{name} = {source.name} : {source.temp}" for name, source in inputs)
            + f") -> ({', '.join(result.temp for result in results)}) {attributes} {{"
        )
        known = []
        values = []
        for _ in results:
            depth = self.random.randint(0, 2)
            value = self.expression(depth, known, lambda: self.leaf(inputs, box, scalars, scanned))
            values.append(self.bounded(value) if depth or scanned is not None else value)
        self.lines += [f"stencil.return {', '.join(values)} : {', '.join(['f32'] * count)}", "}"]
        temps += [sources[0], *results]
        for result in results:
            if self.random.random() < 0.85:
                self.store(result, self.random.choice(fields))

    def store(self, temp, field):
        self.lines.append(
            f"stencil.store {temp.name} to {field.name} : {temp.temp} to {field.field}"
        )

    def cell(self, box):
        return ", ".join(self.constant(self.random.randrange(*axis)) for axis in box)

    def use_temp(self, fields, temps, scalars):
        temp, field = self.random.choice(temps), self.random.choice(fields)
        kind = self.random.choice(["sum", "min", "max", "cell", "store"])
        if kind == "store":
            self.store(temp, field)
        elif kind == "cell":
            read = f"stencil.extract {temp.name}[{self.cell(temp.box)}] : {temp.temp} -> f32"
            value, cell = self.emit(read), self.cell(field.box)
            self.lines.append(
                f"stencil.insert {value} into {field.name}[{cell}] : f32 into {field.field}"
            )
        else:
            start = self.random.choice(scalars)
            start += self.random.choice(["", " {no_nans}"])
            value = self.emit(
                f"stencil.reduce {kind} {temp.name} from {start} : {temp.temp} -> f32"
            )
            scaled = self.emit(f"arith.mulf {value}, {self.constant(0.01)} : f32")
            scalars.append(self.emit(f"math.tanh {scaled} : f32"))

    def nested(self, depth, fields, temps, scalars):
        """Writes a block of statements, and gives what its region yields."""
        scalars = list(scalars)
        self.statements(depth - 1, list(fields), list(temps), scalars)
        order = self.random.sample(fields, len(fields))
        if self.random.random() < 0.15:
            order[0] = order[1]
        return ", ".join([field.name for field in order] + [scalars[-1]])

    def control(self, depth, fields, temps, scalars):
        types = ", ".join([field.field for field in fields] + ["f32"])
        inner, results = ([Grid(self.fresh(), self.box) for _ in fields] for _ in range(2))
        carried, last = self.fresh(), self.fresh()
        names = ", ".join([result.name for result in results] + [last])
        pairs = [f"{new.name} = {old.name}" for new, old in zip(inner, fields, strict=True)]
        bindings = ", ".join([*pairs, f"{carried} = {scalars[-1]}"])
        zero, one, stop = (self.constant(n) for n in (0, 1, self.random.randint(0, 3)))
        kind = self.random.choice(["for", "for", "while", "if"])
        if kind == "for":
            bound = self.random.choice([stop, "%steps"])
            header = f"{self.fresh()} = {zero} to {bound} step {one} iter_args({bindings})"
            self.lines.append(f"{names} = scf.for {header} -> ({types}) : i32 {{")
            passed = self.nested(depth, inner, temps, [*scalars, carried])
        elif kind == "if":
            condition = self.emit(f"arith.cmpi sgt, %steps, {stop} : i32")
            self.lines.append(f"{names} = scf.if {condition} -> ({types}) {{")
            self.lines += [f"scf.yield {self.nested(depth, fields, temps, scalars)} : {types}"]
            self.lines.append("} else {")
            passed = ", ".join([field.name for field in fields] + [scalars[-1]])
        else:
            turn, again = self.fresh(), self.fresh()
            types += ", i32"
            self.lines.append(
                f"{names}, {self.fresh()} = scf.while ({bindings}, {turn} = {zero})"
                f" : ({types}) -> ({types}) {{"
            )
            passed = self.nested(depth, inner, temps, [*scalars, carried])
            more = self.emit(f"arith.cmpi slt, {turn}, {stop} : i32")
            self.lines += [f"scf.condition({more}) {passed}, {turn} : {types}", "} do {"]
            inner, carried = [Grid(self.fresh(), self.box) for _ in fields], self.fresh()
            arguments = ", ".join(f"{field.name}: {field.field}" for field in inner)
            self.lines.append(f"^body({arguments}, {carried}: f32, {again}: i32):")
            passed = self.nested(1, inner, temps, [*scalars, carried])
            passed += ", " + self.emit(f"arith.addi {again}, {one} : i32")
        self.lines += [f"scf.yield {passed} : {types}", "}"]
        fields[:] = results
        scalars.append(last)

    def statements(self, depth, fields, temps, scalars):
        for _ in range(self.random.randint(1, 3)):
            choice = self.random.random()
            if depth > 0 and choice < 0.4:
                self.control(depth, fields, temps, scalars)
            elif temps and not self.only_stars and choice > 0.75:
                self.use_temp(fields, temps, scalars)
            else:
                self.sweep(fields, temps, scalars)

    def kernel(self):
        fields = [Grid(f"%f{number}", self.box) for number in range(self.random.randint(2, 3))]
        kept = self.random.randrange(len(self.box))
        profile = [span if axis == kept else None for axis, span in enumerate(self.box)]
        self.profiles = [Grid("%profile", profile), Grid("%constant", self.box)]
        arguments = [f"{grid.name}: {grid.field}" for grid in fields + self.profiles]
        scalars = ["%scale"]
        self.statements(2, fields, [], scalars)
        return "\n".join(
            [
                f"func.func @kernel({', '.join(arguments)}, %scale: f32, %steps: i32) -> f32 {{",
                *self.lines,
                f"return {scalars[-1]} : f32",
                "}\n",
            ]
        )

    def options(self):
        options = [f"arch={self.random.choice(['wse2', 'wse3'])}"]
        if self.is_tall or self.only_stars or self.random.random() < 0.3:
            options.append("block=1,1" if self.random.random() < 0.7 else "block=2,1")
            if len(self.box) == 1:
                options.append("fabric=5,9")
        elif self.random.random() < 0.5:
            options.append(f"block={self.random.randint(1, 5)},{self.random.randint(1, 5)}")
        else:
            options.append(f"fabric={self.random.randint(1, 5)},{self.random.randint(1, 5)}")
        options.append(f"exchange={self.random.choice(['auto', 'buffered', 'ghost', 'arrival'])}")
        if self.random.random() < 0.3:
            names = ["full-stencil", "normalise", "turns", "unroll", "pad-banks", "precompute"]
            options.append(f"disable={self.random.choice(names)}")
        return " ".join(options)


def check(directory, seed):
    """Gives None for a match, "refused" for a kernel that does not fit, or the problem."""
    writer = Writer(seed)
    source, folder = directory / f"{seed}.mlir", directory / str(seed)
    source.write_text(writer.kernel())
    shutil.rmtree(folder, ignore_errors=True)
    sdk = "1.4" if seed % 5 == 0 else "2.10"
    options = [f"--lowering={writer.options()}", f"--sdk={sdk}"]
    environment = os.environ | {"WAFER_SDK": sdk}
    if seed % 2:
        environment["WAFER_SHUFFLE"] = str(seed)
    translate = ["wafer-translate", "--stencil-to-folder", f"--folder={folder}", *options, source]
    for command in (translate, ["bash", folder / "commands.sh", "--tolerance=1e-3"]):
        run = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
        if "bytes on a PE" in run.stderr:
            return "refused"
        if run.returncode != 0:
            return f"{source} {options}\n{(run.stdout + run.stderr)[:1500]}"
    shutil.rmtree(folder)
    source.unlink()
    return None


def main():
    directory, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    directory.mkdir(parents=True, exist_ok=True)
    failures = refusals = 0
    for seed in range(first, first + count):
        problem = check(directory, seed)
        if problem == "refused":
            refusals += 1
        elif problem:
            failures += 1
            print(f"seed {seed} failed: {problem}", flush=True)
    print(f"{count - failures - refusals} matched, {refusals} too large, {failures} failed")
    return failures != 0


if __name__ == "__main__":
    sys.exit(main())
