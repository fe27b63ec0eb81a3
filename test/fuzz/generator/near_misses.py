"""Sweeps that look like stencils but must be refused. Their grids have two long axes, since a
short loop may be unrolled into something that can run."""

from . import loops

SIZES = [35, 35]

# The body of a nest over the interior, and what the refusal must say. A(y, x) is a cell of `a`.
KINDS = {
    "gauss-seidel": ("A(i, j) = A(i - 1, j) + A(i, j - 1) + A(i + 1, j) + A(i, j + 1);", "place"),
    "diagonal-red-black": (
        "if ((i + j) % 2) A(i, j) = A(i - 1, j - 1) + A(i + 1, j + 1) + A(i - 1, j + 1) + "
        "A(i + 1, j - 1);",
        "place",
    ),
    "late-read": (
        "B(i, j) = A(i - 1, j) + A(i + 1, j) + A(i, j - 1) + A(i, j + 1); A(i, j) = B(i, j);",
        "place",
    ),
    "scatter": (
        "B(i, j + 1) = A(i, j); B(i, j - 1) = 1; B(i - 1, j) = 2; B(i + 1, j) = 3;",
        "order of cells",
    ),
    "transpose": ("B(i, j) = A(j, i) + A(i, j);", "no fixed offset"),
    "reversal": ("B(i, j) = A(i, N1 - 1 - j) + A(i, j);", "no fixed offset"),
    "coarsening": ("B(i, j) = A(i / 2, j / 2) + A(i, j);", "no fixed offset"),
    "gather": ("B(i, j) = A(i, material[i * N1 + j]);", "read from an array"),
    "running-sum": ("found += A(i, j); B(i, j) = found;", "earlier cell"),
    "stale-value": ("if (A(i, j) > 1) found = A(i, j); B(i, j) = found;", "earlier cell"),
    "product": ("found = 2 * found + A(i, j); B(i, j) = 1;", "one cell to the next"),
    "skew": ("B(i, j) = A(i, j) * pulse[(i + j) / 2];", "no fixed offset"),
    "noise": ("B(i, j) = A(i, j) + rand() % 2;", "generator"),
    "inner-while": ("B(i, j) = A(i, j); while (B(i, j) > 1) B(i, j) -= 1;", "ends on a condition"),
}


def near_miss(choices):
    """The text, and a pattern for the refusal."""
    body, pattern = KINDS[choices.pick(KINDS)]
    for name in "AB":
        while f"{name}(" in body:
            before, _, rest = body.partition(f"{name}(")
            indices, _, after = rest.partition(")")
            body = before + choices.storage.at(name.lower(), indices.split(", ")) + after
    headers = [loops.header(choices, axis, 1, 1) for axis in choices.axes]
    return f"{' '.join(headers)} {{\n{body} }}", pattern
