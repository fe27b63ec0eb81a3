"""The spellings of loops over cells, and of the loop of steps."""

from .choices import COUNTERS, shifted

SIGNED = ("int", "long", "short")


def header(choices, axis, low, high, step=1, downward=None):
    """A loop that leaves `low` and `high` cells at the two ends."""
    counter, end, size = COUNTERS[axis], shifted(f"N{axis}", -high), choices.sizes[axis]
    kind = "int"
    if not downward and choices.uses("counter-types", 0.15):
        kind = choices.one_of("long", "short", *["unsigned", "size_t"] * (size >= high))
    form = choices.random.randrange(3) if choices.uses("loop-forms", 0.25) else None
    if downward or (downward is None and form == 0 and step == 1 and kind in SIGNED):
        return f"for ({kind} {counter} = {end} - 1; {counter} >= {low}; --{counter})"
    test = f"< {end}"
    if form == 1 and kind in SIGNED:
        test = f"<= {end} - 1"
    elif form == 2 and step == 1 and low <= size - high:
        test = f"!= {end}"
    advance = f"{counter} += {step}" if step > 1 else f"{counter}++"
    return f"for ({kind} {counter} = {low}; {counter} {test}; {advance})"


def tiled(choices, margins):
    width = choices.one_of(2, 3, 4)
    outer, inner = [], []
    for axis, (low, high) in margins.items():
        i, end = COUNTERS[axis], shifted(f"N{axis}", -high)
        outer.append(f"for (int {i}0 = {low}; {i}0 < {end}; {i}0 += {width})")
        stop = f"({i}0 + {width} < {end} ? {i}0 + {width} : {end})"
        inner.append(f"for (int {i} = {i}0; {i} < {stop}; ++{i})")
    return outer + inner


def flat(margins, body):
    (top, bottom), (left, right) = margins.values()
    skip = f"if (i < {top} || i >= N0 - {bottom} || j < {left} || j >= N1 - {right}) continue;"
    return f"for (int n = 0; n < N0 * N1; ++n) {{ int i = n / N1, j = n % N1; {skip}\n{body} }}"


def nest(choices, margins, body, strides=None, directions=None):
    """`margins` has the cells to leave at both ends of each axis that is swept."""
    is_plain = not strides and not directions
    has_rows = choices.rank == len(margins) == 2 and choices.sizes[1] >= 4
    if is_plain and has_rows and choices.uses("flat-loop", 0.04):
        return flat(margins, body)
    if is_plain and choices.uses("tiles", 0.04):
        return " ".join(tiled(choices, margins)) + f" {{\n{body} }}"
    headers = [
        header(choices, axis, *ends, (strides or {}).get(axis, 1), (directions or {}).get(axis))
        for axis, ends in margins.items()
    ]
    if choices.uses("loop-order", 0.2):
        choices.random.shuffle(headers)
    return " ".join(headers) + f" {{\n{body} }}"


def everywhere(choices):
    return " ".join(
        f"for (int {i} = 0; {i} < N{axis}; ++{i})" for axis, i in enumerate(choices.counters)
    )


# Each form, and how many times it runs the body for so many steps.
TIME_LOOPS = {
    "for": ("for (t = 0; t < steps; ++t) {\nBODY\n}", lambda steps: steps),
    "own-counter": ("for (int t = 0; t < steps; ++t) {\nBODY\n}", lambda steps: steps),
    "downward": ("for (t = steps; t > 0; t--) {\nBODY\n}", lambda steps: steps),
    "while": ("while (t < steps) {\nBODY\n++t;\n}", lambda steps: steps),
    "while-counting": ("while (t++ < steps) {\nBODY\n}", lambda steps: steps),
    "do": ("do {\nBODY\n} while (++t < steps);", lambda steps: max(steps, 1)),
    "for-ever": ("for (;; ++t) {\nif (t >= steps) break;\nBODY\n}", lambda steps: steps),
    "until": ("while (found < 40 && t < steps) {\nBODY\n++t;\n}", lambda steps: steps),
    "rounds": (
        "for (int round = 0; round < 2; ++round) for (t = 0; t < steps; ++t) {\nBODY\n}",
        lambda steps: 2 * steps,
    ),
    "block": ("{\nBODY\n}", lambda steps: 1),
}
