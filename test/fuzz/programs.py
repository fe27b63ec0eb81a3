"""Seeded, whole C and C++ programs around one annotated time loop.

A program prints every cell and scalar. Float programs keep their values near 1 and never branch
on a rounded value, so a wrong cell stands far above rounding. Integer programs are exact.
"""

import random

import storage

COUNTERS = "ijk"
STATEMENTS = [
    "sweep", "sweep", "sweep", "clamped", "periodic", "guarded", "strided", "radius-loop",
    "red-black", "recurrence", "edge", "source", "receiver", "reduction", "copy", "parity",
    "break", "print",
]  # fmt: skip
SPELLINGS = ["loop-forms", "counter-types", "loop-order", "time-forms", "run-time-sizes"]
ARITHMETIC = ["math", "select", "index-values", "profile", "diagonal", "integers"]
FEATURES = sorted({*STATEMENTS, *SPELLINGS, *ARITHMETIC, *storage.KINDS, "near-miss"})


def shifted(counter, offset):
    return f"{counter} {'-' if offset < 0 else '+'} {abs(offset)}" if offset else counter


class Program:
    def __init__(self, seed, features):
        self.random = random.Random(seed)
        self.features = features
        self.used = set()
        self.rank = self.random.choice([1, 2, 2, 3, 3])
        self.axes = range(self.rank)
        self.counters = list(COUNTERS[: self.rank])
        self.sizes = [self.random.randint(3, [40, 13, 8][self.rank - 1]) for _ in self.axes]
        self.steps = self.random.choice([0, 1, 2, 3, 3, 4, 5])
        self.integers = self.uses("integers", 0.2)

        suitable = [name for name, kind in storage.KINDS.items() if kind.least_rank <= self.rank]
        kind = storage.KINDS[self.pick(suitable)]
        self.storage = kind(self.random, self.rank)
        self.suffix = ".cpp" if kind.needs_cxx or self.random.random() < 0.3 else ".c"
        self.variable_sizes = not kind.needs_constant_sizes and self.uses("run-time-sizes", 0.5)
        if self.variable_sizes and kind is storage.VariableArrays:
            self.suffix = ".c"
        self.time_form = self.random.randrange(5) if self.uses("time-forms", 0.4) else 0
        self.written = ["a", "b", "c"][: self.random.randint(2, 3)]

        self.may_be_refused = self.rank > 1 and self.uses("near-miss", 0.05)
        self.statements = [self.near_miss() if self.may_be_refused else self.sweep()]
        for _ in range(self.random.randint(0, 3)):
            self.statements.insert(self.random.randint(0, len(self.statements)), self.statement())
        for first, second in zip(self.written, self.written[1:]):
            if self.random.random() < 0.6:
                self.statements.append(self.storage.swap(first, second))

    def uses(self, feature, chance):
        chosen = self.random.random() < chance and feature in self.features
        if chosen:
            self.used.add(feature)
        return chosen

    def pick(self, features):
        feature = self.random.choice([name for name in features if name in self.features])
        self.used.add(feature)
        return feature

    def statement(self):
        return getattr(self, "make_" + self.pick(STATEMENTS).replace("-", "_"))()

    # Loops.

    def loop(self, counter, lower, upper, step=1, ordered=False):
        """`upper` is an extent and a margin below it."""
        extent, margin = upper
        end = shifted(extent, -margin)
        kind = "int"
        if self.uses("counter-types", 0.15):
            unsigned = self.sizes[int(extent[1])] >= margin
            kind = self.random.choice(["long", "short"] + ["unsigned", "size_t"] * unsigned)
        form = self.random.randrange(3) if self.uses("loop-forms", 0.25) else None
        if form == 0 and step == 1 and not ordered and kind in ("int", "long", "short"):
            return f"for ({kind} {counter} = {end} - 1; {counter} >= {lower}; --{counter})"
        test = f"< {end}"
        if form == 1 and kind in ("int", "long", "short"):
            test = f"<= {end} - 1"
        elif form == 2 and step == 1 and lower <= self.sizes[int(extent[1])] - margin:
            test = f"!= {end}"
        advance = f"{counter} += {step}" if step > 1 else f"{counter}++"
        return f"for ({kind} {counter} = {lower}; {counter} {test}; {advance})"

    def nest(self, margins, body, strides=None, ordered=False):
        """`margins` has the cells to leave at both ends of each axis that is swept."""
        loops = [
            self.loop(
                COUNTERS[axis], low, (f"N{axis}", high), (strides or {}).get(axis, 1), ordered
            )
            for axis, (low, high) in margins.items()
        ]
        if self.uses("loop-order", 0.2):
            self.random.shuffle(loops)
        return " ".join(loops) + f" {{\n      {body}\n    }}"

    def margins(self, offsets):
        def extra():
            return self.random.choice([0, 0, 0, 1])

        return {
            axis: (
                max(0, *(-offset[axis] for offset in offsets)) + extra(),
                max(0, *(offset[axis] for offset in offsets)) + extra(),
            )
            for axis in self.axes
        }

    # Expressions.

    def cell(self, name, offset=None):
        return self.storage.at(name, list(map(shifted, self.counters, offset or [0] * self.rank)))

    def offset(self):
        reach = self.random.choice([1, 1, 1, 2, 3])
        if self.uses("diagonal", 0.2):
            return [self.random.randint(-reach, reach) for _ in self.axes]
        along = self.random.choice(self.axes)
        return [self.random.randint(-reach, reach) * (axis == along) for axis in self.axes]

    def decorate(self, value):
        """Stays within [-1, 1] if the value does."""
        other, counter = self.cell("fixed"), self.random.choice(self.counters)
        if self.uses("select", 0.1):
            return self.random.choice(
                [
                    f"({value} > {other} ? {value} : {other})",
                    f"({other} < {'8' if self.integers else '0.5f'} ? {value} : -{value})",
                    f"({counter} % 3 == 1 ? {value} : {other})",
                ]
            )
        if self.uses("index-values", 0.06):
            number = f"(int){self.random.choice([counter, 't'])}"
            return f"({value} + {number})" if self.integers else f"({value} * {number} / 40)"
        if self.uses("profile", 0.06):
            return f"({value} * profile[{counter}])"
        if not self.integers and self.uses("math", 0.1):
            forms = ["fabsf(@)", "sqrtf(1 + @ * @) - 1", "@ / (2 + #)", "sinf(@)", "tanhf(@)"]
            forms += ["expf(-@ * @)", "fminf(@, #)", "fmaxf(@, 0.25f)", "@ * #", "-@"]
            return "(" + self.random.choice(forms).replace("@", value).replace("#", other) + ")"
        return value

    def combine(self, values):
        values = [self.decorate(value) for value in values]
        if self.integers:
            terms = [f"{self.random.choice([1, 1, 2, -3])} * {value}" for value in values]
            return f"({' + '.join(terms)}) {self.random.choice(['& 15', '% 13', '/ 4 % 16'])}"
        if self.random.random() < 0.4:
            scale = self.random.choice([f"* {1 / len(values):.5f}f", f"/ {len(values)}"])
            return f"({' + '.join(values)}) {scale}"

        def weight():
            literal = f"{self.random.uniform(0.3, 1) / len(values):.4f}f"
            return self.random.choice([literal, literal, f"(rate / {len(values)})", "0.125"])

        return " ".join(f"{self.random.choice('++-')} {weight()} * {value}" for value in values)

    def fields(self):
        """A field to write, and the others."""
        target = self.random.choice(self.written)
        return target, [name for name in self.written if name != target] * 2 + ["fixed"]

    # Statements.

    def sweep(self, strides=None, read=None):
        """`read` spells a neighbour that may lie outside the grid."""
        target, sources = self.fields()
        offsets = [self.offset() for _ in range(self.random.randint(1, 6))]
        values = [(read or self.cell)(self.random.choice(sources), offset) for offset in offsets]
        values += [self.cell(target)] * (self.random.random() < 0.3)
        body = ""
        if len(values) > 2 and self.random.random() < 0.3:
            body = f"CELL shared = {self.combine(values[:2])}; "
            values = ["shared", *values[2:], "shared"]
        body += f"{self.cell(target)} = {self.combine(values)};"
        margins = {axis: (0, 0) for axis in self.axes} if read else self.margins(offsets)
        return self.nest(margins, body, strides)

    make_sweep = sweep

    def make_strided(self):
        return self.sweep({self.random.choice(self.axes): self.random.choice([2, 2, 3])})

    def edge_aware(self, name, offset, index):
        indices = [
            index(COUNTERS[axis], f"N{axis}", shift) if shift else COUNTERS[axis]
            for axis, shift in enumerate(offset)
        ]
        return self.storage.at(name, indices)

    def make_clamped(self):
        def index(i, n, shift):
            inside = f"{i} >= {-shift}" if shift < 0 else f"{i} + {shift} < {n}"
            return f"({inside} ? {shifted(i, shift)} : {0 if shift < 0 else n + ' - 1'})"

        return self.sweep(read=lambda name, offset: self.edge_aware(name, offset, index))

    def make_periodic(self):
        def index(i, n, shift):
            return f"({shifted(i + ' + ' + n if shift < 0 else i, shift)}) % {n}"

        return self.sweep(read=lambda name, offset: self.edge_aware(name, offset, index))

    def make_guarded(self):
        def read(name, offset):
            tests = [
                f"{COUNTERS[axis]} >= {-shift}"
                if shift < 0
                else f"{COUNTERS[axis]} + {shift} < N{axis}"
                for axis, shift in enumerate(offset)
                if shift
            ]
            return f"({' && '.join(tests) or 1} ? {self.cell(name, offset)} : 0)"

        return self.sweep(read=read)

    def make_radius_loop(self):
        target, sources = self.fields()
        along, radius = self.random.choice(self.axes), self.random.randint(1, 2)
        indices = [i + " + r" * (axis == along) for axis, i in enumerate(self.counters)]
        term = f"profile[r + {radius}] * {self.storage.at(sources[0], indices)}"
        body = f"CELL total = 0; for (int r = -{radius}; r <= {radius}; ++r) total += {term}; "
        body += f"{self.cell(target)} = total {'% 16' if self.integers else '/ 4'};"
        return self.nest({axis: (radius * (axis == along),) * 2 for axis in self.axes}, body)

    def star(self):
        return [[sign * (axis == a) for axis in self.axes] for a in self.axes for sign in (-1, 1)]

    def make_red_black(self):
        target, _ = self.fields()
        value = self.combine([self.cell(target, offset) for offset in self.star()])
        guard = f"({' + '.join(self.counters)}) % 2 == {self.random.randrange(2)}"
        return self.nest(self.margins(self.star()), f"if ({guard}) {self.cell(target)} = {value};")

    def make_recurrence(self):
        if self.rank < 3:
            return self.sweep()
        target, sources = self.fields()
        previous = [0, 0, -1]
        value = self.combine([self.cell(target, previous), self.cell(sources[0])])
        return self.nest(self.margins([previous]), f"{self.cell(target)} = {value};", ordered=True)

    def near_miss(self):
        """Gauss-Seidel: to be refused, or computed in the source's order."""
        value = self.combine([self.cell("a", offset) for offset in self.star()])
        return self.nest(self.margins(self.star()), f"{self.cell('a')} = {value};")

    def make_edge(self):
        target, _ = self.fields()
        along = self.random.choice(self.axes)
        ends = ["0", "1", f"N{along} - 2", f"N{along} - 1"]
        to, origin = self.random.choice([(0, 1), (0, 2), (3, 2), (3, 1)])

        def face(end):
            indices = [ends[end] if axis == along else i for axis, i in enumerate(self.counters)]
            return self.storage.at(target, indices)

        body = f"{face(to)} = {self.random.choice([face(origin), '-' + face(origin), '1'])};"
        return self.nest({axis: (0, 0) for axis in self.axes if axis != along}, body)

    def point(self, name):
        places = ["0", "1", "N@ / 2", "N@ - 1"]
        indices = [self.random.choice(places).replace("@", str(axis)) for axis in self.axes]
        return self.storage.at(name, indices)

    def make_source(self):
        return f"{self.point(self.fields()[0])} {self.random.choice(['=', '+='])} pulse[t];"

    def make_receiver(self):
        return f"trace[t] = {self.point(self.fields()[0])};"

    def make_reduction(self):
        cell = self.cell(self.fields()[0])
        body = self.random.choice(
            [f"found += {cell};", f"if ({cell} > found) found = {cell};"]
            + [f"found = fminf(found, {cell});", f"found += {cell} * {cell};"] * (not self.integers)
        )
        after = "" if self.integers else " rate = 1 / (1 + fabsf(found));"
        return f"found = 0; {self.nest(self.margins([[0] * self.rank]), body)}{after}"

    def make_copy(self):
        target, sources = self.fields()
        margins = self.margins([[0] * self.rank])
        return self.nest(margins, f"{self.cell(target)} = {self.cell(sources[0])};")

    def make_parity(self):
        test = self.random.choice(["t % 2", "t == 0", "(t & 1) == 0", "t > 1"])
        other = self.random.choice([self.sweep(), self.storage.swap("a", "b"), ""])
        return f"if ({test}) {{ {self.sweep()} }} else {{ {other} }}"

    def make_break(self):
        return f"if (t == {self.random.randrange(4)}) break;"

    def make_print(self):
        cell = self.point(self.fields()[0])
        return f'if (t % 2 == 1) printf("%d %.9g\\n", t, (double){cell});'

    # The whole.

    def time_loop(self, body):
        return [
            f"for (t = 0; t < steps; ++t) {{\n{body}\n  }}",
            f"while (t < steps) {{\n{body}\n    ++t;\n  }}",
            f"do {{\n{body}\n  }} while (++t < steps);",
            f"for (t = steps; t > 0; t--) {{\n{body}\n  }}",
            f"for (int round = 0; round < 2; ++round) for (t = 0; t < steps; ++t) {{\n{body}\n  }}",
        ][self.time_form]

    def text(self):
        sizes = ", ".join(f"N{axis} = {size}" for axis, size in enumerate(self.sizes))
        everywhere = " ".join(
            f"for (int {i} = 0; {i} < N{axis}; ++{i})" for axis, i in enumerate(self.counters)
        )
        grids = [*self.written, "fixed"]
        noise = "(rand() % 16)" if self.integers else "(rand() % 1000 / 1000.0f)"
        lines = [f"#include <{header}.h>" for header in ("math", "stdio", "stdlib")]
        lines += [f"#define CELL {'int' if self.integers else 'float'}", *self.storage.preamble()]
        lines += ["static CELL profile[48], pulse[8], trace[8];", "int main(void) {"]
        body = [f"int {sizes};" if self.variable_sizes else f"enum {{ {sizes} }};"]
        body += [f"int steps = {self.steps}, t = 0;", "CELL found = 0;", "float rate = 0.75f;"]
        for name in grids:
            body += [*self.storage.declare(name), f"{everywhere} {self.cell(name)} = {noise};"]
        body += [f"for (int i = 0; i < 48; ++i) profile[i] = pulse[i % 8] = {noise};"]
        body += ["#pragma wafer stencil"]
        body += [self.time_loop("\n".join("    " + one for one in self.statements))]
        body += ['printf("%d %.9g %.9g\\n", t, (double)found, rate);']
        body += ['for (int i = 0; i < 8; ++i) printf("%.9g\\n", (double)trace[i]);']
        body += [f'{everywhere} printf("%.9g\\n", (double){self.cell(name)});' for name in grids]
        return "\n".join([*lines, *("  " + line for line in body), "}", ""])
