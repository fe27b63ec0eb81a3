"""The ways in which a program can hold its grids.

The extents are N0, N1 and N2, and CELL is the type of a cell.
"""


def linear(indices, pitches):
    text = f"({indices[0]})"
    for index, pitch in zip(indices[1:], pitches[1:]):
        text = f"({text} * {pitch} + ({index}))"
    return text


def subscripts(indices):
    return "".join(f"[{index}]" for index in indices)


class Storage:
    """A flat pointer, perhaps with padded rows, perhaps with the first axis fastest."""

    needs_cxx = False
    needs_constant_sizes = False
    least_rank = 1

    def __init__(self, random, rank):
        self.extents = [f"N{axis}" for axis in range(rank)]
        self.order = random.choice([1, 1, -1])
        self.pitches = [f"({n} + {random.choice([0, 0, 1, 3])})" for n in self.extents]
        self.count = " * ".join(self.pitches)

    def preamble(self):
        return []

    def position(self, indices):
        return linear(indices[:: self.order], self.pitches[:: self.order])

    def allocate(self):
        return f"(CELL *)calloc({self.count} + 1, sizeof(CELL))"

    def declare(self, name):
        return [f"CELL *{name} = {self.allocate()};"]

    def at(self, name, indices):
        return f"{name}[{self.position(indices)}]"

    def swap(self, first, second):
        return f"{{ __typeof__({first}) old = {first}; {first} = {second}; {second} = old; }}"


class Arrays(Storage):
    needs_constant_sizes = True

    def declare(self, name):
        shape, row = subscripts(self.extents), subscripts(self.extents[1:])
        return [f"static CELL {name}_cells{shape};", f"CELL (*{name}){row} = {name}_cells;"]

    def at(self, name, indices):
        return name + subscripts(indices)


class VariableArrays(Arrays):
    needs_constant_sizes = False

    def declare(self, name):
        row = subscripts(self.extents[1:])
        return [f"CELL (*{name}){row} = (CELL (*){row}){self.allocate()};"]


class RowTables(Arrays):
    needs_constant_sizes = False
    least_rank = 2

    def declare(self, name):
        rank = len(self.extents)
        lines, loops, place = [], "", name
        for axis, extent in enumerate(self.extents):
            entry = "CELL " + "*" * (rank - axis - 1)
            declared = f"{entry}*" if axis == 0 else ""
            lines.append(f"{loops}{declared}{place} = ({entry}*)calloc({extent}, sizeof({entry}));")
            loops += f"for (int r{axis} = 0; r{axis} < {extent}; ++r{axis}) "
            place += f"[r{axis}]"
        return lines


class Structs(Storage):
    def preamble(self):
        return ["struct grid { int pitch[3]; CELL *cells; };"]

    def declare(self, name):
        return [f"struct grid {name} = {{{{{', '.join(self.pitches)}}}, {self.allocate()}}};"]

    def at(self, name, indices):
        pitches = [f"{name}.pitch[{axis}]" for axis in range(len(indices))]
        return f"{name}.cells[{linear(indices, pitches)}]"


class InterleavedCells(Storage):
    def preamble(self):
        return ["struct cell { int tag; CELL value; };"]

    def declare(self, name):
        return [f"struct cell *{name} = (struct cell *)calloc({self.count}, sizeof(struct cell));"]

    def at(self, name, indices):
        return super().at(name, indices) + ".value"


class Vectors(Storage):
    needs_cxx = True

    def preamble(self):
        return ["#include <utility>", "#include <vector>"]

    def declare(self, name):
        return [f"std::vector<CELL> {name}({self.count});"]

    def swap(self, first, second):
        return f"{first}.swap({second});" if self.order == 1 else f"std::swap({first}, {second});"


class NestedVectors(Vectors):
    least_rank = 2
    at = Arrays.at

    def declare(self, name):
        kind, value = "CELL", "0"
        for extent in reversed(self.extents):
            kind = f"std::vector<{kind}>"
            value = f"{kind}({extent}, {value})"
        return [f"auto {name} = {value};"]


class GridClass(Vectors):
    def preamble(self):
        axes = range(len(self.extents))
        parameters = ", ".join(f"long x{axis}" for axis in axes)
        position = linear([f"x{axis}" for axis in axes], [f"n[{axis}]" for axis in axes])
        return [
            *super().preamble(),
            "#include <cassert>",
            "struct Grid {",
            "  long n[3];",
            "  std::vector<CELL> cells;",
            f"  CELL &operator()({parameters}) {{ assert(x0 < n[0]); return cells[{position}]; }}",
            "  void swap(Grid &other) { cells.swap(other.cells); }",
            "};",
        ]

    def declare(self, name):
        return [f"Grid {name}{{{{{', '.join(self.extents)}}}, std::vector<CELL>({self.count})}};"]

    def at(self, name, indices):
        return f"{name}({', '.join(indices)})"


KINDS = {
    "flat": Storage,
    "arrays": Arrays,
    "vla": VariableArrays,
    "rows": RowTables,
    "structs": Structs,
    "interleaved": InterleavedCells,
    "vectors": Vectors,
    "nested-vectors": NestedVectors,
    "class": GridClass,
}
