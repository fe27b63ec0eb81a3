"""An estimate for 750 x 994 PEs of a WSE-3, from the cost of one step on a few."""

from __future__ import annotations

from dataclasses import replace

from cycles.launches import launch, markdown
from cycles.rivals import XDSL, Contest

WIDTH, HEIGHT = 750, 994
STEPS = 100_000
HERTZ = 850e6
# Eight channels, of about 7 Gb/s each.
BYTES_A_SECOND = 8 * 7e9 / 8


def row(contest: Contest) -> list[str]:
    case = replace(contest.case, flags=("-DLARGE",))
    small = launch(case)
    steps, step_cycles = 1, float(small.cycles)
    # Both runs include the start and the end, which their difference leaves out.
    if case.steps > 1:
        longer = launch(replace(case, steps=2 * case.steps))
        steps, step_cycles = STEPS, (longer.cycles - small.cycles) / case.steps
    ring = max(case.sizes[2] - contest.height, 1)
    points = (WIDTH - ring) * (HEIGHT - ring) * contest.height * steps
    moved = (small.bytes_in + small.bytes_out) * WIDTH * HEIGHT / (small.width * small.height)
    on_wafer = steps * step_cycles / HERTZ
    in_all = on_wafer + moved / BYTES_A_SECOND
    return [
        contest.name,
        f"{steps:,}",
        f"{on_wafer:.3g}",
        f"{points / on_wafer / 1e9:,.0f}",
        f"{moved / 1e9:.1f}",
        f"{in_all:.3g}",
        f"{points / in_all / 1e9:,.{0 if steps > 1 else 2}f}",
    ]


def table() -> str:
    header = ["Kernel", "Steps", "Seconds", "Gpoints/s", "GB moved", "With transfers", "Gpoints/s"]
    return markdown(header, [row(contest) for contest in XDSL])
