"""Times single operations through cslc and SdkRuntime, beside the published cycle counts.

Run it with build/sdk/bin on PATH, under cs_python. docs/cost-model.md quotes its output.
"""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
from cerebras.sdk.runtime.sdkruntimepybind import MemcpyDataType, MemcpyOrder, SdkRuntime

FOLDER = Path(__file__).resolve().parent
TOLERANCE = 0.10
OPERATIONS = [
    "nothing", "move", "add", "scale", "multiply_add", "two_multiply_adds",
    "multiply_add_in_place", "add_in_place", "half_multiply_add", "divide", "column_loop",
]  # fmt: skip


@lru_cache(maxsize=None)
def cycles(layout: str, arch: str, columns: int, **params: int) -> int:
    """Between the first PE's two timestamps."""
    stamps = np.zeros(6, np.uint32)
    with tempfile.TemporaryDirectory() as out:
        flags = [f"--arch={arch}", f"--fabric-dims={columns + 7},3", "--fabric-offsets=4,1"]
        flags += ["--params=" + ",".join(f"{name}:{value}" for name, value in params.items())]
        flags += ["--memcpy", "--channels=1", "-o", out]
        subprocess.run(["cslc", str(FOLDER / layout), *flags], check=True)
        runner = SdkRuntime(out)
        runner.load()
        runner.run()
        runner.launch("measure", nonblock=False)
        runner.memcpy_d2h(
            stamps, runner.get_id("timestamps"), 0, 0, 1, 1, 6, streaming=False, nonblock=False,
            data_type=MemcpyDataType.MEMCPY_16BIT, order=MemcpyOrder.ROW_MAJOR,
        )  # fmt: skip
        runner.stop()
    start, end = (stamps.astype(np.int64).reshape(2, 3) << [0, 16, 32]).sum(axis=1)
    return int(end - start)


def operation(arch: str, name: str, length: int = 1, gap: int = 2050, stride: int = 1) -> int:
    params = {"operation": OPERATIONS.index(name), "length": length, "gap": gap, "stride": stride}
    return cycles("operations_layout.csl", arch, 1, **params)


def round_trip(arch: str, width: int, length: int, relay: int = 0) -> int:
    return cycles("round_trip_layout.csl", arch, width, width=width, length=length, relay=relay)


def task_step(arch: str, messages: int) -> float:
    few, many = (cycles("tasks_layout.csl", arch, 1, steps=n, messages=messages) for n in (10, 110))
    return (many - few) / 100


def figures(arch: str) -> Iterator[tuple[str, float, float]]:
    """What was timed, the published figure, and ours."""
    wse3 = arch == "wse3"
    overhead = operation(arch, "nothing")
    yield "two timestamps", 10, overhead
    for label, name, on_wse2, on_wse3 in [
        ("`@fmovs`", "move", 526, 271),
        ("`@fadds`", "add", 1039, 528),
        ("`@fmuls` by a scalar", "scale", 1038, 1040),
        ("`@fmacs`", "multiply_add", 1039, 1041),
        ("two `@fmacs`", "two_multiply_adds", 2066, 2069),
    ]:
        yield f"{label}, 1024", on_wse3 if wse3 else on_wse2, operation(arch, name, 1024)
    strided = {1: 162, 2: 290, 4: 546, 8: 799} if wse3 else {1: 294, 4: 550, 8: 804}
    for stride, published in strided.items():
        ours = operation(arch, "add_in_place", 256, stride=stride)
        yield f"`@fadds` in place, 256, stride {stride}", published, ours
    halves = {256: 70, 1024: 262, 4096: 1030} if wse3 else {256: 132, 1024: 516, 4096: 2052}
    for length, published in halves.items():
        ours = operation(arch, "half_multiply_add", length, gap=4100) - overhead
        yield f"`@fmach`, {length}, less timestamps", published, ours
    looped = {8: 252, 32: 2160, 64: 6352} if wse3 else {8: 229, 32: 2034, 64: 6354}
    for size, published in looped.items():
        ours = operation(arch, "column_loop", size, gap=65)
        yield f"{size} `@fmacs` of {size} in a loop", published, ours
    hop = (round_trip(arch, 10, 8) - round_trip(arch, 2, 8)) / 16
    yield "a hop", 2 if wse3 else 1, hop
    yield "a wavelet", 1, (round_trip(arch, 2, 512) - round_trip(arch, 2, 256)) / 512
    transfer = (task_step(arch, 2) - task_step(arch, 1)) / 2
    yield "an asynchronous transfer and its task", 14.6 if wse3 else 17, transfer
    if not wse3:
        return

    yield "a task that counts and activates itself", 12.5, task_step(arch, 0)
    for length, fused, added in [(1, 18, 17), (16, 33, 24), (64, 81, 48), (256, 273, 144)]:
        yield f"`@fmacs`, {length}", fused, operation(arch, "multiply_add", length)
        yield f"`@fadds`, {length}", added, operation(arch, "add", length)
    for gap, published in {2050: 1040, 2048: 2064, 2052: 2064}.items():
        ours = operation(arch, "multiply_add_in_place", 1024, gap)
        yield f"`@fmacs` in place, 1024, sources {gap} apart", published, ours
    yield "a scalar divide, less timestamps", 50, operation(arch, "divide") - overhead
    yield "8 words to a neighbour's task", 19, (round_trip(arch, 2, 8) - overhead) / 2
    for length in (64, 512):
        stage = (round_trip(arch, 10, length, 1) - round_trip(arch, 2, length, 1)) / 8 - hop
        yield f"store and forward {length} words", round(1.001 * length + 16.1), stage


def main() -> None:
    print("| Operation | Arch | Published | Here | Error |\n|---|---|--:|--:|--:|")
    errors = []
    for arch in ("wse2", "wse3"):
        for label, published, ours in figures(arch):
            errors.append(ours / published - 1)
            print(f"| {label} | {arch} | {published} | {ours:g} | {errors[-1]:+.1%} |", flush=True)
    misses = sum(abs(error) > TOLERANCE for error in errors)
    print(f"\n{len(errors) - misses} of {len(errors)} are within {TOLERANCE:.0%}.")


if __name__ == "__main__":
    main()
