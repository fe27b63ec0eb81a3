"""large.py KIND COUNT: prints a C file whose kernel grows with COUNT in one way."""

import sys

SWEEP = "for (int y = 9; y < 15; ++y) for (int x = 9; x < 15; ++x)"


def cell(index, name="a"):
    return f"{name}[y + {index % 5 - 2}][x + {index // 5 % 5 - 2}]"


def terms(count):
    total = " + ".join(f"{index + 2}.f * {cell(index)}" for index in range(count))
    return "", f"{SWEEP} b[y][x] = {total};"


def statements(count):
    body = "".join(f"s = 0.5f * s + {cell(index)};\n" for index in range(count))
    return "", f"{SWEEP} {{ float s = 0;\n{body} b[y][x] = s; }}"


def stores(count):
    return "", f"{SWEEP} {{\n" + "".join(f"b[y][x] += {cell(n)};\n" for n in range(count)) + "}"


def branches(count):
    body = "".join(f"if ({cell(index)} > {index}) s += 1;\n" for index in range(count))
    return "", f"{SWEEP} {{ float s = 0;\n{body} b[y][x] = s; }}"


def sweeps(count):
    pair = f"{SWEEP} b[y][x] = a[y - 1][x] + 1;\n{SWEEP} a[y][x] = b[y][x + 1] * 2;\n"
    return "", "for (int t = 0; t < 3; ++t) {\n" + pair * (count // 2) + "}"


def blurs(count):
    """Sweeps with an inner loop each."""
    blur = "{ float s = 0; for (int r = -1; r < 2; ++r) s += a[y + r][x]; b[y][x] += s; }"
    return "", "{\n" + f"{SWEEP} {blur}\n" * count + "}"


def calls(count, width=1):
    helpers = "static float f0(float v) { return v + 1; }\n"
    for depth in range(1, count):
        total = " * ".join(f"f{depth - 1}(v + {n})" for n in range(width))
        helpers += f"static float f{depth}(float v) {{ return {total} + 1; }}\n"
    return helpers, f"{SWEEP} b[y][x] = f{count - 1}(a[y][x]);"


def call_tree(count):
    return calls(count, width=2)


def recursion(count):
    helper = "static float f(float v, int n) { return n ? v * f(v, n - 1) + 1 : v; }\n"
    return helper, f"{SWEEP} b[y][x] = f(a[y][x], {count});"


def radius(count):
    inner = f"for (int r = -{count}; r <= {count}; ++r) s += line[x + r];"
    return (
        f"float line[{2 * count + 64}], out[{2 * count + 64}];\n",
        f"for (int x = {count}; x < {count + 64}; ++x) {{ float s = 0; {inner} out[x] = s; }}",
    )


def box(count):
    """The radius of a box in three dimensions."""
    inner = "".join(f"for (int {r} = 0; {r} <= {2 * count}; ++{r}) " for r in "pqr")
    outer = "".join(f"for (int {i} = 0; {i} < 70; ++{i}) " for i in "ijk")
    side = f"[{70 + 2 * count}]" * 3
    return (
        f"float u{side}, v{side};\n",
        f"{outer}{{ float s = 0; {inner} s += u[i + p][j + q][k + r]; v[i][j][k] = s; }}",
    )


def loops(count):
    """Loops of steps inside each other."""
    headers = "".join(f"for (int t{n} = 0; t{n} < 2; ++t{n})\n" for n in range(count))
    return "", f"{headers}{SWEEP} b[y][x] += a[y - 1][x];"


def prints(count):
    """Sweeps with work for the host between them."""
    step = f'{SWEEP} b[y][x] += a[y - 1][x];\nif (t == 1) puts("");\n'
    return "int puts(const char *);\n", "for (int t = 0; t < 3; ++t) {\n" + step * count + "}"


def host_tree(count):
    helpers = 'int puts(const char *);\nstatic void h0(void) { puts(""); }\n'
    for depth in range(count):
        helpers += f"static void h{depth + 1}(void) {{ h{depth}(); h{depth}(); }}\n"
    step = f"{SWEEP} b[y][x] += a[y - 1][x];\nif (t == 1) h{count}();\n"
    return helpers, f"for (int t = 0; t < 3; ++t) {{\n{step}}}"


before, statement = globals()[sys.argv[1]](int(sys.argv[2]))
print(f"float a[24][24], b[24][24];\n{before}void kernel(void) {{")
print(f"#pragma wafer stencil\n{statement}\n}}")
