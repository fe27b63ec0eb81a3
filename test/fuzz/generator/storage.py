"""The ways in which a program can hold its grids.

The extents are N0, N1 and N2, and CELL is the type of a cell. `$` becomes a suffix that keeps the
names of one program apart from those of others in the same file.
"""


def linear(indices, pitches):
    text = f"({indices[0]})"
    for index, pitch in zip(indices[1:], pitches[1:], strict=False):
        text = f"({text} * {pitch} + ({index}))"
    return text


def subscripts(indices):
    return "".join(f"[{index}]" for index in indices)


class Flat:
    """A pointer, perhaps with padded rows, perhaps with the first axis fastest."""

    headers = ()
    needs_constant_sizes = False
    least_rank = 1
    # The type of a grid, if a helper can take it as a parameter.
    type = "CELL *"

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

    def base(self, name):
        """A pointer that tells which memory the grid has."""
        return name

    def swap(self, first, second):
        return f"{{ __typeof__({first}) old = {first}; {first} = {second}; {second} = old; }}"

    def copy(self, target, source):
        """None if it takes a loop; and so for `clear`."""
        return f"memcpy({self.base(target)}, {self.base(source)}, sizeof(CELL) * {self.count});"

    def clear(self, name):
        return f"memset({self.base(name)}, 0, sizeof(CELL) * {self.count});"


class Structs(Flat):
    type = "struct grid$"

    def preamble(self):
        return ["struct grid$ { int pitch[3]; CELL *cells; };"]

    def declare(self, name):
        return [f"struct grid$ {name} = {{{{{', '.join(self.pitches)}}}, {self.allocate()}}};"]

    def at(self, name, indices):
        pitches = [f"{name}.pitch[{axis}]" for axis in range(len(indices))]
        return f"{name}.cells[{linear(indices, pitches)}]"

    def base(self, name):
        return f"{name}.cells"


class Arrays(Flat):
    needs_constant_sizes = True
    type = None

    def __init__(self, random, rank):
        super().__init__(random, rank)
        self.count = " * ".join(self.extents)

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


class Scattered(Flat):
    """Its cells are not one block of memory."""

    def copy(self, target, source):
        return None

    def clear(self, name):
        return None


class RowTables(Scattered):
    least_rank = 2
    at = Arrays.at

    def __init__(self, random, rank):
        super().__init__(random, rank)
        self.type = "CELL " + "*" * rank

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


class InterleavedCells(Scattered):
    type = "struct cell$ *"

    def preamble(self):
        return ["struct cell$ { int tag; CELL value; };"]

    def declare(self, name):
        return [f"{self.type}{name} = ({self.type})calloc({self.count}, sizeof(struct cell$));"]

    def at(self, name, indices):
        return super().at(name, indices) + ".value"


class Vectors(Flat):
    headers = ("vector",)
    type = "std::vector<CELL> &"

    def declare(self, name):
        return [f"std::vector<CELL> {name}({self.count});"]

    def base(self, name):
        return f"{name}.data()"

    def swap(self, first, second):
        return f"{first}.swap({second});" if self.order == 1 else f"std::swap({first}, {second});"

    def copy(self, target, source):
        if self.order == 1:
            return f"{target} = {source};"
        return f"std::copy({source}.begin(), {source}.end(), {target}.begin());"

    def clear(self, name):
        return f"std::fill({name}.begin(), {name}.end(), 0);"


class NestedVectors(Vectors):
    least_rank = 2
    type = "auto &"
    at = Arrays.at
    copy = Scattered.copy
    clear = Scattered.clear

    def declare(self, name):
        kind, value = "CELL", "0"
        for extent in reversed(self.extents):
            kind = f"std::vector<{kind}>"
            value = f"{kind}({extent}, {value})"
        return [f"auto {name} = {value};"]


class Spans(Flat):
    headers = ("span", "utility")
    type = "std::span<CELL>"
    base = Vectors.base

    def declare(self, name):
        return [f"std::span<CELL> {name}({self.allocate()}, {self.count});"]

    def swap(self, first, second):
        return f"std::swap({first}, {second});"


class GridClass(Vectors):
    headers = ("vector", "cassert")
    type = "Grid$ &"

    def preamble(self):
        axes = range(len(self.extents))
        parameters = ", ".join(f"long x{axis}" for axis in axes)
        position = linear([f"x{axis}" for axis in axes], [f"n[{axis}]" for axis in axes])
        return [
            "struct Grid$ {",
            "  long n[3];",
            "  std::vector<CELL> cells;",
            f"  CELL &operator()({parameters}) {{ assert(x0 < n[0]); return cells[{position}]; }}",
            "  void swap(Grid$ &other) { cells.swap(other.cells); }",
            "};",
        ]

    def declare(self, name):
        cells = f"std::vector<CELL>({' * '.join(self.extents)})"
        return [f"Grid$ {name}{{{{{', '.join(self.extents)}}}, {cells}}};"]

    def at(self, name, indices):
        return f"{name}({', '.join(indices)})"

    def base(self, name):
        return f"{name}.cells.data()"

    def copy(self, target, source):
        return f"{target} = {source};"

    def clear(self, name):
        return super().clear(f"{name}.cells")


IN_BOTH = {"flat": Flat, "arrays": Arrays, "rows": RowTables, "structs": Structs}
IN_C = {**IN_BOTH, "vla": VariableArrays, "interleaved": InterleavedCells}
IN_CXX = {
    **IN_BOTH,
    "vectors": Vectors,
    "nested-vectors": NestedVectors,
    "spans": Spans,
    "class": GridClass,
}
