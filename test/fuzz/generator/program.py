"""A whole program: it fills its grids, runs one annotated statement, and prints everything."""

from . import loops, near_misses, statements, storage, sweeps
from .choices import Choices
from .values import LARGEST_INPUT, Value

TABLE_LENGTH = 64
MOST_STEPS = 6
PRELUDE = """\
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define WEIGHT(cell) (isnan((double)(cell)) ? 1 : (long)(1024.0 * (cell)))
#ifdef __cplusplus
#define ENTRY extern "C"
#else
#define ENTRY
#endif
"""


def source_file(programs):
    """Each program has a file name of its own in diagnostics, and a function of that name."""
    headers = sorted({name for program in programs for name in program.choices.storage.headers})
    includes = "".join(f"#include <{name}>\n" for name in headers)
    return PRELUDE + includes + "".join(program.text() for program in programs)


class Program:
    def __init__(self, seed, is_cxx, is_near_miss=False, without=()):
        self.seed = seed
        self.name = f"program_{seed}"
        self.choices = choices = Choices(seed, is_cxx, without)
        if is_near_miss:
            choices.rank, choices.sizes = 2, near_misses.SIZES
            choices.is_large = choices.is_tiled = False
        self.choose_storage()
        self.helpers, self.lambdas = [], []
        self.cell_type = self.choose_cell_type()
        self.has_constant_steps = choices.uses("constant-steps", 0.1)
        self.steps = choices.one_of(0, 1, 2, 3, 3, 4, 4, 5, MOST_STEPS)
        forms = [form for form in loops.TIME_LOOPS if form != "until" or choices.numbers != "real"]
        self.time_loop = choices.pick(["for"] * 4 + forms)

        # A counter that falls in a loop with a break is not known to stay positive.
        if self.time_loop == "downward":
            choices.without = [*choices.without, choices.one_of("levels", "break"), "print"]

        # A pattern that its refusal must match; None if it must run.
        self.refusal = None
        if is_near_miss:
            text, self.refusal = near_misses.near_miss(choices)
            self.statements, self.steps = [Value(text)], 2
        else:
            self.choose_statements()
        has_nan = choices.numbers == "real" and choices.cell_count and choices.uses("nan", 0.15)
        self.nan_cells = [statements.point(choices)] if has_nan else []

    def choose_storage(self):
        choices = self.choices
        kinds = storage.IN_CXX if choices.is_cxx else storage.IN_C
        suitable = [
            name
            for name, kind in kinds.items()
            if kind.least_rank <= choices.rank
            and (choices.cell_count or not issubclass(kind, storage.Arrays))
        ]
        kind = kinds[choices.pick(suitable)]
        choices.storage = kind(choices.random, choices.rank)
        if choices.is_large:
            choices.storage.order = 1
        self.has_constant_sizes = kind.needs_constant_sizes or (
            choices.cell_count and choices.uses("constant-sizes", 0.05)
        )

    def choose_cell_type(self):
        if self.choices.numbers == "integer":
            return self.choices.one_of("int", "int", "unsigned", "short", "unsigned char")
        return "double" if self.choices.uses("doubles", 0.1) else "float"

    def choose_statements(self):
        choices = self.choices
        count = choices.one_of(1, 1, 2, 2, 3)
        self.statements = [self.maybe_call(sweeps.any_sweep(choices)) for _ in range(count)]
        # If all its sweeps are known to be empty or are single cells, a statement is no stencil.
        if self.has_constant_sizes or (choices.rank == 1 and choices.used & {"edge", "all-edges"}):
            self.statements.insert(0, sweeps.negation(choices))
        self.first_sweep = self.statements[0]
        for _ in range(choices.one_of(0, 0, 1, 1, 2, 3)):
            statement = statements.any_statement(choices, may_break=self.time_loop != "block")
            self.statements.insert(choices.random.randint(0, len(self.statements)), statement)
        for first, second in zip(choices.written, choices.written[1:], strict=False):
            if choices.uses("swap", 0.6):
                self.statements.append(Value(choices.storage.swap(first, second)))
        while choices.numbers == "exact" and not self.stays_exact():
            if self.steps > 2 or (self.steps > 1 and len(self.statements) == 1):
                self.steps -= 1
            elif len(self.statements) > 1:
                others = [one for one in self.statements if one is not self.first_sweep]
                self.statements.remove(max(others, key=lambda one: one.gain))
            else:
                self.statements = [sweeps.negation(choices)]

    def stays_exact(self):
        largest = LARGEST_INPUT
        for _ in range(loops.TIME_LOOPS[self.time_loop][1](self.steps)):
            for statement in self.statements:
                largest *= max(statement.gain, 1)
        sums = any("found +=" in statement.text for statement in self.statements)
        return largest * (self.choices.cell_count if sums else 1) < 2**24

    def must_launch(self):
        """Whether only a sweep can change a grid. A single cell is the host's if all sweeps are
        empty, and so is the one cell of a grid whose loops are known to run once."""
        has_points = self.choices.needs_host or self.choices.used & {
            "source",
            "edge",
            "all-edges",
            "levels",
        }
        return not has_points and not (self.has_constant_sizes and self.choices.cell_count <= 4)

    def maybe_call(self, sweep):
        """Moves a sweep into a function or lambda."""
        choices = self.choices
        if choices.is_cxx and choices.uses("lambda", 0.1):
            return sweep._replace(text=f"[&] {{\n{sweep.text} }}();")
        if choices.is_cxx and choices.uses("named-lambda", 0.1):
            name = f"lambda{len(self.lambdas)}"
            self.lambdas.append(f"auto {name} = [&](int t) {{\n{sweep.text} }};")
            return sweep._replace(text=f"{name}(t);")
        if not choices.storage.type or not choices.uses("helper", 0.15):
            return sweep
        grids = [*choices.written, "fixed"]
        parameters = [f"{choices.storage.type} {name}" for name in grids]
        name = f"helper{len(self.helpers)}$"
        self.helpers.append(
            f"static void {name}({', '.join(parameters)}, int t, float rate) {{\n{sweep.text} }}"
        )
        return sweep._replace(text=f"{name}({', '.join(grids)}, t, rate);")

    def declarations(self):
        """The macros, and the rest of what stands outside the function."""
        choices = self.choices
        macros = {"CELL": self.cell_type, "SUM": "int" if choices.numbers == "integer" else "float"}
        lines = []
        for axis, size in enumerate(choices.sizes):
            macros[f"N{axis}"] = size if self.has_constant_sizes else f"size{axis}$"
            lines += [f"static int size{axis}$ = {size};"] * (not self.has_constant_sizes)
        tables = {
            "profile": f"CELL @[{TABLE_LENGTH}]",
            "pulse": f"CELL @[{TABLE_LENGTH}]",
            "factor": "CELL @[4]",
            "material": "unsigned char *@",
        }
        for name, declaration in tables.items():
            macros[name] = f"{name}$"
            lines.append(f"static {declaration.replace('@', macros[name])};")
        return macros, lines + choices.storage.preamble() + self.helpers

    def function(self):
        choices = self.choices
        grids, each = [*choices.written, "fixed"], loops.everywhere(choices)
        grids += ["even", "odd"] * choices.has_levels
        noise = {"real": "% 1024 / 1024.0f", "exact": f"% {LARGEST_INPUT + 1}", "integer": "% 16"}
        noise = f"rand() {noise[choices.numbers]}"
        frames = (MOST_STEPS + 2) * choices.cell_count if "history" in choices.used else 0
        lines = [
            f"{'const ' * self.has_constant_steps}int steps = {self.steps};",
            "int t = 0, logged = 0; SUM found = 0; unsigned before = 0, after = 0;",
            f"srand({self.seed});",
            f"float rate = {'0.75f' if choices.numbers == 'real' else 2};",
            f"CELL *trace = (CELL *)calloc({TABLE_LENGTH}, sizeof(CELL));",
            f"CELL *film = (CELL *)calloc({frames + 1}, sizeof(CELL));",
            f"material = (unsigned char *)malloc({choices.cell_count + 1});",
            f"for (int n = 0; n < {choices.cell_count}; ++n) material[n] = rand() % 4;",
            f"for (int n = 0; n < {frames}; ++n) film[n] = {noise};",
            f"for (int n = 0; n < {TABLE_LENGTH}; ++n)",
            f"  profile[n] = {noise}, pulse[n] = {noise}, factor[n % 4] = {noise},",
            f"  trace[n] = {noise};",
        ]
        for name in grids:
            lines += choices.storage.declare(name)
            lines += [f"{each} {choices.cell(name)} = {noise};"]
        lines += [f"{cell} = NAN;" for cell in self.nan_cells]
        lines += [f"{each} before += WEIGHT({choices.cell(name)});" for name in grids]
        lines += [f"const void *first = {choices.storage.base('a')};", *self.lambdas]
        lines += [f"{choices.storage.type} level[2] = {{even, odd}};"] * choices.has_levels

        body = "\n".join(statement.text for statement in self.statements)
        lines += ["#pragma wafer stencil" + " precision(f32)" * (self.cell_type == "double")]
        lines += [loops.TIME_LOOPS[self.time_loop][0].replace("BODY", body)]

        show = 'printf("%.9g\\n", (double)@);'.replace
        for name in grids:
            cell = choices.cell(name)
            lines += [f"{each} {{ {show('@', cell)} after += WEIGHT({cell}); }}"]
            lines += [show("@", f"(first == {choices.storage.base(name)})")]
        lines += [f"for (int n = 0; n < 16; ++n) {show('@', 'trace[n]')}"]
        lines += [f"for (int n = 0; n < {frames}; ++n) {show('@', 'film[n]')}"]
        # A variable that nothing reads afterwards need not come back from the wafer.
        shown = ["logged", "found", "rate"] + ["t"] * (self.seed % 3 > 0)
        lines += [show("@", name) for name in shown]
        lines += ['printf("%s\\n", before == after ? "unchanged" : "changed");']
        return [f"ENTRY void {self.name}(void) {{", *lines, "}"]

    def text(self):
        macros, declarations = self.declarations()
        lines = [f'#line 1 "{self.name}"']
        lines += [f"#define {name} {value}" for name, value in macros.items()]
        lines += declarations + self.function() + [f"#undef {name}" for name in macros]
        return "\n".join([*lines, ""]).replace("$", f"_{self.seed}")
