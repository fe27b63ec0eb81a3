"""Loop nests that store to a grid. Each function gives a Value: the text, and its gain."""

from . import loops
from .choices import COUNTERS, shifted
from .values import LARGEST_INPUT, Value, combine


def fields(choices):
    """A field to write, and those to read."""
    target = choices.one_of(*choices.written)
    return target, [name for name in choices.written if name != target] * 2 + ["fixed"]


def neighbour(choices):
    reach = choices.one_of(1, 1, 1, 1, 2, 2, 3)
    if choices.uses("far", 0.03):
        reach = max(choices.sizes[0] // 2, reach) if not choices.is_large else 5
    if choices.uses("diagonal", 0.2):
        return [choices.random.randint(-reach, reach) for _ in choices.axes]
    along = choices.one_of(*choices.axes)
    return [choices.random.randint(-reach, reach) * (axis == along) for axis in choices.axes]


def star(choices, radius=1):
    return [
        [distance * (axis == along) for axis in choices.axes]
        for along in choices.axes
        for distance in range(-radius, radius + 1)
        if distance
    ]


def margins(choices, offsets=()):
    def room(distances):
        return max([0, *distances]) + (choices.random.random() < 0.2)

    return {
        axis: (room(-one[axis] for one in offsets), room(one[axis] for one in offsets))
        for axis in choices.axes
    }


def whole(choices):
    return {axis: (0, 0) for axis in choices.axes}


def store(choices, target, value):
    text = f"{choices.cell(target)} = {value};"
    if not choices.uses("guarded-store", 0.12):
        return text
    i, last = choices.counters[0], choices.counters[-1]
    test = choices.one_of(
        f"material[{choices.flat_index()}] == 1",
        f"{i} != 2",
        f"{i} > 1 && {last} + 1 < N{choices.rank - 1}",
        f"({i} + {last}) % 3 == 0",
        f"{i} * {i} + {last} * {last} < 20",
        "t != 1",
    )
    return choices.one_of(
        f"if ({test}) {text}",
        f"if ({test}) continue; {text}",
        f"if ({test}) {choices.cell(target)} = 1; else {text}",
    )


def sweep(choices, strides=None, read=None):
    """`read` spells a neighbour that may lie outside the grid."""
    target, sources = fields(choices)
    offsets = [neighbour(choices) for _ in range(choices.random.randint(1, 5))]
    values = [(read or choices.cell)(choices.one_of(*sources), offset) for offset in offsets]
    values += [choices.cell(target)] * (choices.random.random() < 0.3)
    body = ""
    if len(values) > 2 and choices.uses("shared-value", 0.3):
        shared = combine(choices, values[:2])
        body = f"CELL shared = {shared.text};\n"
        values = [Value("shared", shared.gain), *values[2:], Value("shared", shared.gain)]
    value = combine(choices, values)
    body += store(choices, target, value.text)
    ends = whole(choices) if read else margins(choices, offsets)
    return Value(loops.nest(choices, ends, body, strides), value.gain)


def star_sweep(choices):
    """The plainest kind, which takes the most optimised way through the compiler."""
    target, sources = fields(choices)
    offsets = star(choices, choices.one_of(1, 1, 2)) + [[0] * choices.rank]
    value = combine(choices, [choices.cell(sources[0], one) for one in offsets], is_plain=True)
    body = f"{choices.cell(target)} = {value.text};"
    return Value(loops.nest(choices, margins(choices, offsets), body), value.gain)


def coupled(choices):
    """Two stores in one nest, the second of which may use the first."""
    first, second = choices.random.sample(choices.written, 2)
    others = [name for name in choices.written if name not in (first, second)] + ["fixed"]
    offsets = [neighbour(choices) for _ in range(3)]
    reads = [choices.cell(choices.one_of(*others), offset) for offset in offsets]
    one = combine(choices, [choices.cell(second), *reads[:2]])
    two = combine(choices, [choices.cell(first), *reads[1:]])
    body = f"{choices.cell(first)} = {one.text};\n{choices.cell(second)} = {two.text};"
    return Value(loops.nest(choices, margins(choices, offsets), body), one.gain * two.gain)


def strided(choices):
    return sweep(choices, {choices.one_of(*choices.axes): choices.one_of(2, 2, 3)})


def at_edges(choices, name, offset, index):
    indices = [index(axis, shift) if shift else COUNTERS[axis] for axis, shift in enumerate(offset)]
    return choices.storage.at(name, indices)


def is_inside(axis, shift):
    i = COUNTERS[axis]
    return f"{i} >= {-shift}" if shift < 0 else f"{i} + {shift} < N{axis}"


def wrapped(choices, axis, shift):
    turns = -(shift // max(choices.sizes[axis], 1)) if shift < 0 else 0
    return f"({shifted(COUNTERS[axis] + f' + N{axis}' * turns, shift)}) % N{axis}"


def clamped(choices):
    mirrors = choices.uses("mirrored", 0.25)

    def index(axis, shift):
        i, last = COUNTERS[axis], f"N{axis} - 1"
        outside = "0" if shift < 0 else last
        if mirrors and abs(shift) < choices.sizes[axis]:
            outside = f"{-shift} - {i}" if shift < 0 else f"2 * ({last}) - {i} - {shift}"
        return f"({is_inside(axis, shift)} ? {shifted(i, shift)} : {outside})"

    return sweep(choices, read=lambda name, offset: at_edges(choices, name, offset, index))


def periodic(choices):
    def index(axis, shift):
        return wrapped(choices, axis, shift)

    return sweep(choices, read=lambda name, offset: at_edges(choices, name, offset, index))


def pushed(choices):
    """A store that wraps round."""
    target, sources = fields(choices)
    value = combine(choices, [choices.cell(choices.one_of(*sources))])
    place = at_edges(choices, target, neighbour(choices), lambda *where: wrapped(choices, *where))
    return Value(loops.nest(choices, whole(choices), f"{place} = {value.text};"), value.gain)


def skipping(choices):
    def read(name, offset):
        tests = [is_inside(axis, shift) for axis, shift in enumerate(offset) if shift]
        return f"({' && '.join(tests) or 1} ? {choices.cell(name, offset)} : 0)"

    return sweep(choices, read=read)


def radius_loop(choices):
    target, sources = fields(choices)
    along = choices.random.sample(choices.axes, choices.random.randint(1, min(2, choices.rank)))
    radius = choices.random.randint(1, 3 - len(along))
    width = 2 * radius + 1
    indices = [i + f" + r{axis}" * (axis in along) for axis, i in enumerate(choices.counters)]
    weight = " + ".join(f"(r{axis} + {radius}) * {width**n}" for n, axis in enumerate(along))
    inner = " ".join(f"for (int r{a} = -{radius}; r{a} <= {radius}; ++r{a})" for a in along)
    scale = {"integer": " % 16", "exact": "", "real": " / 6"}[choices.numbers]
    body = f"SUM total = 0; {inner} total += profile[{weight}] * "
    body += f"{choices.storage.at(sources[0], indices)};\n{choices.cell(target)} = total{scale};"
    ends = {axis: (radius * (axis in along),) * 2 for axis in choices.axes}
    return Value(loops.nest(choices, ends, body), LARGEST_INPUT * width ** len(along))


def red_black(choices):
    target, _ = fields(choices)
    value = combine(choices, [choices.cell(target, offset) for offset in star(choices)])
    update, last = f"{choices.cell(target)} = {value.text};", choices.rank - 1
    ends = {axis: (1, 1) for axis in choices.axes}
    if choices.random.random() < 0.5:
        text = loops.nest(
            choices, ends, f"if (({' + '.join(choices.counters)}) % 2 == colour) {update}"
        )
    else:
        i, start = COUNTERS[last], " + ".join([*choices.counters[:-1], "colour"])
        text = " ".join(loops.header(choices, axis, 1, 1) for axis in range(last))
        text += f" for (int {i} = 1 + ({start}) % 2; {i} < N{last} - 1; {i} += 2) {update}"
    return Value(f"for (int colour = 0; colour < 2; ++colour) {text}", value.gain**2)


def read_ahead(choices):
    """An update in place, from cells that its loops have yet to reach."""
    target, sources = fields(choices)
    is_downward = {axis: choices.random.random() < 0.3 for axis in choices.axes}
    offsets = [
        [abs(shift) * (-1 if is_downward[axis] else 1) for axis, shift in enumerate(offset)]
        for offset in (neighbour(choices) for _ in range(choices.random.randint(1, 3)))
    ]
    reads = [choices.cell(target, offset) for offset in offsets]
    value = combine(choices, [*reads, choices.cell(choices.one_of(target, *sources))])
    body = f"{choices.cell(target)} = {value.text};"
    text = loops.nest(choices, margins(choices, offsets), body, directions=is_downward)
    return Value(text, value.gain)


def recurrence(choices):
    if choices.rank < 3:
        return sweep(choices)
    target, sources = fields(choices)
    along, downward = choices.recurrence_axis, choices.random.random() < 0.4
    previous = [(1 if downward else -1) * (axis == along) for axis in choices.axes]
    value = combine(choices, [choices.cell(target, previous), choices.cell(sources[0])], True)
    body = f"{choices.cell(target)} = {value.text};"
    text = loops.nest(choices, margins(choices, [previous]), body, directions={along: downward})
    return Value(text, value.gain ** choices.sizes[along])


def edge(choices):
    """Fixed values, reflections and ghost copies on one face or both."""
    target, _ = fields(choices)
    along = choices.one_of(*choices.axes)
    if choices.sizes[along] < 2:
        return sweep(choices)
    ends = ["0", "1", f"N{along} - 2", f"N{along} - 1"]

    def face(end):
        indices = [ends[end] if axis == along else i for axis, i in enumerate(choices.counters)]
        return choices.storage.at(target, indices)

    pairs = [(0, choices.one_of(1, 2)), (3, choices.one_of(1, 2))]
    body = " ".join(
        f"{face(to)} = {choices.one_of(face(origin), face(origin), '-' + face(origin), '1')};"
        for to, origin in choices.random.sample(pairs, choices.random.randint(1, 2))
    )
    others = {axis: (0, 0) for axis in choices.axes if axis != along}
    return Value(loops.nest(choices, others, body))


def all_edges(choices):
    """One loop for a row and a column."""
    if choices.rank != 2 or min(choices.sizes) < 2:
        return edge(choices)
    target, at = fields(choices)[0], choices.storage.at
    copies = [
        f"{at(target, to[::turn])} = {choices.one_of('', '-')}{at(target, origin[::turn])};"
        for turn, last in ((1, "N0 - 1"), (-1, "N1 - 1"))
        for to, origin in ((["0", "i"], ["1", "i"]), ([last, "i"], [f"{last} - 1", "i"]))
    ]
    body = " ".join(choices.random.sample(copies, choices.random.randint(2, 4)))
    margin = choices.random.randrange(2)
    return Value(f"for (int i = {margin}; i < (N0 < N1 ? N0 : N1) - {margin}; ++i) {{ {body} }}")


def negation(choices):
    cell = choices.cell(fields(choices)[0])
    return Value(loops.nest(choices, whole(choices), f"{cell} = -{cell};"))


def copy(choices):
    target, sources = fields(choices)
    text = choices.one_of(
        choices.storage.copy(target, sources[0]), choices.storage.clear(target), None
    )
    body = f"{choices.cell(target)} = {choices.cell(sources[0])};"
    return Value(text or loops.nest(choices, margins(choices), body))


KINDS = {
    "sweep": sweep, "star": star_sweep, "coupled": coupled, "strided": strided,
    "clamped": clamped, "periodic": periodic, "pushed": pushed, "skipping": skipping,
    "radius-loop": radius_loop, "red-black": red_black, "recurrence": recurrence, "edge": edge,
    "all-edges": all_edges, "copy": copy, "read-ahead": read_ahead,
}  # fmt: skip


def any_sweep(choices):
    return KINDS[choices.pick([*KINDS, "sweep", "sweep", "sweep", "star", "star"])](choices)
