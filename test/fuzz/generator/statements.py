"""What stands between the sweeps of a step. Each function gives a Value, as those of sweeps do."""

from . import loops, sweeps
from .values import Value, combine


def point(choices):
    places = ["0", "N@ / 2", "N@ / 3", "N@ - 1"]
    indices = [choices.one_of(*places).replace("@", str(axis)) for axis in choices.axes]
    return choices.storage.at(choices.one_of(*choices.written), indices)


def if_there_are_cells(choices, text):
    if choices.cell_count and choices.random.random() < 0.9:
        return text
    return f"if ({' && '.join(f'N{axis} > 0' for axis in choices.axes)}) {{ {text} }}"


def source(choices):
    value = choices.one_of("pulse[t]", "pulse[t]", "pulse[2 * t + 1]", "pulse[t / 2]", "1")
    text = f"{point(choices)} {choices.one_of('=', '+=')} {value};"
    return Value(if_there_are_cells(choices, choices.one_of("", "", "if (t < 2) ") + text), 2)


def receiver(choices):
    text = choices.one_of(
        "trace[t] = @;",
        "trace[t] = @;",
        "trace[t] = found;",
        "if (t % 2 == 0) trace[logged++] = @;",
    )
    return Value(if_there_are_cells(choices, text.replace("@", point(choices))))


def history(choices):
    choices.may_step = True
    name = choices.one_of(*choices.written)
    place = f"film[t * {' * '.join(f'N{axis}' for axis in choices.axes)} + {choices.flat_index()}]"
    body = choices.one_of(f"{place} = {choices.cell(name)};", f"{choices.cell(name)} = {place};")
    return Value(loops.nest(choices, sweeps.margins(choices), body))


def levels(choices):
    """Two more grids, which take turns by the parity of the step."""
    if not choices.storage.type or "&" in choices.storage.type:
        return source(choices)
    choices.has_levels = True
    old, new = choices.one_of(("t % 2", "(t + 1) % 2"), ("t & 1", "1 - (t & 1)"))
    offsets = [sweeps.neighbour(choices) for _ in range(2)]
    reads = [choices.cell(f"level[{old}]", offset) for offset in offsets]
    value = combine(choices, [*reads, choices.cell("a")])
    body = f"{choices.cell(f'level[{new}]')} = {value.text};"
    return Value(loops.nest(choices, sweeps.margins(choices, offsets), body), value.gain)


def reduction(choices):
    cell = choices.cell(choices.one_of(*choices.written))
    forms = [f"found += {cell};", f"if ((SUM){cell} > found) found = {cell};"]
    forms += [f"found = (SUM){cell} < found ? (SUM){cell} : found;"]
    forms += [f"found = found {test} (SUM){cell} ? found : (SUM){cell};" for test in (">", "<=")]
    if choices.numbers != "integer":
        forms += [f"found = fmaxf(found, fabsf({cell}));"]
    if choices.numbers == "real":
        forms += [f"found += {cell} * {cell};"]
    else:
        forms += [f"if ({cell} > 2) found += 1;", f"if ({cell} > 5) found = 7;"]
    start = choices.one_of(0, 0, 1, 3)
    text = (
        f"found = {start}; {loops.nest(choices, sweeps.margins(choices), choices.one_of(*forms))}"
    )
    return Value(text + " rate = 1 / (1 + fabsf(found));" * (choices.numbers == "real"))


def on_data(choices):
    return [] if choices.numbers == "real" else ["found > 9", "(int)found % 2"]


def branch(choices):
    test = choices.one_of("t % 2", "t == 0", "(t & 1) == 0", "t % 3 == 1", *on_data(choices))
    then, other = sweeps.any_sweep(choices), sweeps.any_sweep(choices)
    otherwise = choices.one_of(other.text, choices.storage.swap("a", "b"), "")
    text = f"if ({test}) {{\n{then.text}\n}} else {{\n{otherwise}\n}}"
    return Value(text, max(then.gain, other.gain))


def inner_steps(choices):
    inner = sweeps.any_sweep(choices)
    count = choices.one_of("2", "steps % 3", "t % 3")
    text = (
        f"for (int s = 0; s < {count}; ++s) {{\n{inner.text}\n{choices.storage.swap('a', 'b')} }}"
    )
    return Value(text, inner.gain**2)


def leave(choices):
    return Value(f"if ({choices.one_of('t == 1', 't >= 3', *on_data(choices))}) break;")


def report(choices):
    choices.needs_host = choices.may_step = True
    shown = choices.one_of(point(choices), "found") if choices.cell_count else "found"
    text = f'printf("%d %.9g\\n", t, (double){shown});'
    if choices.cell_count and choices.uses("host-store", 0.3):
        text += f" {point(choices)} = 1;"
    return Value(f"if ({choices.one_of('t % 2 == 1', 't % 3 == 0', 't == 2')}) {{ {text} }}")


KINDS = {
    "source": source, "receiver": receiver, "history": history, "reduction": reduction,
    "branch": branch, "inner-steps": inner_steps, "break": leave, "print": report,
    "levels": levels,
}  # fmt: skip


def any_statement(choices, may_break):
    kinds = [name for name in KINDS if may_break or name != "break"]
    return KINDS[choices.pick([*kinds, "reduction", "source", "receiver"])](choices)
