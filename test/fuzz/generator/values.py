"""The arithmetic of a cell."""

from typing import NamedTuple

SMOOTH = [
    "fabsf(@)", "sqrtf(1 + @ * @) - 1", "@ / (2 + #)", "sinf(@)", "cosf(@)", "tanhf(@)",
    "expf(-@ * @)", "logf(1 + fabsf(@))", "powf(1 + #, sinf(@)) - 1", "fminf(@, #)",
    "fmaxf(@, 0.25f)", "@ * #", "-@", "exp2f(-fabsf(@))", "hypotf(@, #) / 2", "sinhf(#) * @ / 2",
    "copysignf(@, # - 0.4f)", "fmaf(@, #, 0.125f)", "@ / (rate + 1)",
]  # fmt: skip
EXACT = ["fabsf(@)", "fminf(@, #)", "fmaxf(@, 2)", "@ * #", "-@", "floorf(@ / 3)", "truncf(@ / 2)"]
INTEGER = ["@ >> 1", "@ ^ #", "@ | 3", "@ / (1 + #)", "@ << (# & 3)", "abs((int)@)", "@ * #", "!@"]

# Of the inputs in exact programs: `fixed`, the tables and the first values of the grids.
LARGEST_INPUT = 3


class Value(NamedTuple):
    """In an exact program, `gain` bounds how many more units of its last place the value may
    have than the largest cell has."""

    text: str
    gain: float = 1


def decorate(choices, value):
    """In a real program the result stays near 1."""
    text, other, counter = value.text, choices.cell("fixed"), choices.one_of(*choices.counters)
    is_real = choices.numbers == "real"
    if choices.uses("select", 0.08):
        return value._replace(
            text=choices.one_of(
                f"({text} > {other} ? {text} : {other})",
                f"({other} < {'0.5f' if is_real else '2'} ? {text} : -{text})",
                f"({counter} % 3 == 1 ? {text} : {other})",
                f"(material[{choices.flat_index()}] ? {text} : 1)",
            )
        )
    if choices.uses("index-values", 0.05):
        number = f"(int){choices.one_of(counter, 't')}"
        if is_real:
            return Value(f"({text} * {number} / 40)")
        return Value(f"({text} + ({number} & 3))", 2 * value.gain)
    for feature, index in [
        ("profile", counter),
        ("step-table", "t"),
        ("lookup", f"material[{choices.flat_index()}]"),
    ]:
        if choices.uses(feature, 0.03):
            table = "factor" if feature == "lookup" else "profile" if index == counter else "pulse"
            return Value(f"({text} * {table}[{index}])", LARGEST_INPUT * value.gain)
    if choices.uses("math", 0.08):
        form = choices.one_of(
            *{"real": SMOOTH, "exact": EXACT, "integer": INTEGER}[choices.numbers]
        )
        gain = LARGEST_INPUT if "*" in form else 1
        return Value(f"({form.replace('@', text).replace('#', other)})", gain * value.gain)
    return value


def with_extra_terms(choices, values):
    """Terms that the compiler merges, moves out of the sweep, or cannot regroup."""
    if choices.uses("repeated-term", 0.15):
        values.append(choices.one_of(*values))
    if choices.uses("constant-term", 0.12):
        constant = Value("1" if choices.numbers == "integer" else "rate")
        values.insert(choices.random.randint(0, len(values)), constant)
    if len(values) > 1 and choices.numbers == "real" and choices.uses("product", 0.1):
        values[:2] = [Value(f"(tanhf({values[0].text}) * {values[1].text})")]
    return values


def combine(choices, operands, is_plain=False):
    """A weighted sum of cells, or of other values."""
    values = [one if isinstance(one, Value) else Value(one) for one in operands]
    if not is_plain:
        values = [decorate(choices, value) for value in values]
        values = with_extra_terms(choices, values)
    while len(values) > 2 and choices.uses("nested-sums", 0.3):
        first = choices.random.randrange(len(values) - 1)
        last = min(first + choices.one_of(2, 2, 3), len(values) - (first == 0))
        inner = combine(choices, values[first:last], is_plain=True)
        # The inner sum may end a place lower than its neighbours.
        values[first:last] = [Value(inner.text, 2 * inner.gain)]
    texts, count = [value.text for value in values], len(values)
    if choices.numbers == "integer":
        terms = [f"{choices.one_of(1, 1, 2, -3)} * {text}" for text in texts]
        return Value(f"(({' + '.join(terms)}) {choices.one_of('& 15', '% 13', '/ 4 % 16')})")
    if choices.numbers == "exact":
        return exact_sum(choices, values)
    if choices.random.random() < 0.4:
        scale = choices.one_of(f"* {1 / count:.5f}f", f"/ {count}")
        return Value(f"(({' + '.join(texts)}) {scale})")

    def weight():
        literal = f"{choices.random.uniform(0.3, 1) / count:.4f}f"
        return choices.one_of(literal, literal, f"(rate / {count})", "0.125")

    terms = [f"{choices.one_of('+', '+', '-')} {weight()} * {text}" for text in texts]
    return Value(f"({' '.join(terms)})")


def exact_sum(choices, values):
    terms, gain = [], 0
    for value in values:
        weight, size = choices.one_of(*[("", 1)] * 4, ("2 * ", 2), ("rate * ", 2), ("3.0f * ", 3))
        terms.append(f"{choices.one_of('+', '+', '-')} {weight}{value.text}")
        gain += size * value.gain
    scale, finer = choices.one_of(*[("", 1)] * 4, (" / 2", 2), (" * 0.5f", 2), (" * rate", 2))
    return Value(f"(({' '.join(terms)}){scale})", gain * finer)
