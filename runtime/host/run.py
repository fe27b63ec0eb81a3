"""Runs the kernel in this folder once, after cslc has compiled it, and prints its cycles.

With no --input it makes up data and checks the outcome against reference.py.
"""

from __future__ import annotations

import argparse
import importlib
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from kernel import TYPES, Field, Kernel, Manifest
from numpy.typing import NDArray

PROTOCOL_VERSION = 1
DEFAULT_SCALARS = {"f32": 0.125, "i32": 3}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--name", default="out", help="the directory that cslc wrote")
    add("--cmaddr", metavar="HOST:PORT", help="the system; by default the SDK's simulator")
    add("--input", action="append", default=[], metavar="FIELD=FILE.npy", help="a field's cells")
    add("--set", action="append", default=[], metavar="SCALAR=VALUE", help="a scalar's value")
    add("--output", type=Path, metavar="DIR", help="save each written field as DIR/SYMBOL.npy")
    add("--check", action="store_true", help="check the outcome of --input too")
    add("--tolerance", type=float, default=1e-4, help="of the largest value in a field")
    add("--seed", type=int, default=0, help="for the data that is made up")
    add("--serve", action="store_true", help="take requests from libwafer_rt.so instead")
    return parser.parse_args()


def by_position(settings: list[str], names: list[list[str]], kind: str) -> dict[int, str]:
    """Matches each NAME=VALUE with the entry that goes by that name, or has that number."""
    values = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        matches = [i for i, known in enumerate(names) if name in (*known, str(i))]
        if not equals or len(matches) != 1:
            listed = ", ".join(f"{i} ({known[0]})" for i, known in enumerate(names)) or "none"
            raise ValueError(f"'{setting}' does not name one {kind}; the kernel has: {listed}")
        values[matches[0]] = value
    return values


def choose_scalars(manifest: Manifest, settings: list[str]) -> list[Any]:
    given = by_position(settings, [[scalar.name] for scalar in manifest.scalars], "scalar")
    values = []
    for index, scalar in enumerate(manifest.scalars):
        value = DEFAULT_SCALARS[scalar.type] if scalar.suggested is None else scalar.suggested
        if index in given:
            try:
                value = int(given[index]) if scalar.type == "i32" else float(given[index])
            except ValueError:
                raise ValueError(f"{scalar.name}={given[index]} is no {scalar.type}") from None
        if scalar.type == "i32" and not -(2**31) <= value < 2**31:
            raise ValueError(f"{scalar.name}={value} does not fit an i32")
        values.append(TYPES[scalar.type](value))
    return values


def load_field(field: Field, path: str) -> NDArray[Any]:
    cells: NDArray[Any] = np.load(path, allow_pickle=False)
    if cells.shape != field.shape or not np.can_cast(cells.dtype, field.dtype, "same_kind"):
        raise ValueError(
            f"{path} holds {cells.dtype} {cells.shape}, "
            f"but {field.name} is {field.dtype} {field.shape}"
        )
    converted = cells.astype(field.dtype)
    if field.dtype.kind == "i" and not np.array_equal(converted, cells):
        raise ValueError(f"{path} holds values that do not fit {field.dtype}")
    return converted


def load_fields(manifest: Manifest, settings: list[str]) -> list[NDArray[Any]]:
    names = [[field.name, field.symbol] for field in manifest.fields]
    paths = by_position(settings, names, "field")
    arrays = []
    for index, field in enumerate(manifest.fields):
        if index in paths:
            arrays.append(load_field(field, paths[index]))
        elif field.read:
            raise ValueError(f"the kernel reads {field.name}: add --input {field.symbol}=FILE.npy")
        else:
            arrays.append(np.zeros(field.shape, field.dtype))
    return arrays


def make_up_fields(manifest: Manifest, seed: int) -> list[NDArray[Any]]:
    """Noise, since smooth data hides a wrong offset; away from zero, since kernels divide."""
    random = np.random.default_rng(seed)
    return [
        random.integers(0, 2, field.shape).astype(field.dtype)
        if field.dtype.kind == "i"
        else random.uniform(0.25, 0.75, field.shape).astype(field.dtype)
        for field in manifest.fields
    ]


def difference(name: str, actual: Any, expected: Any, tolerance: float) -> str | None:
    """Describes the first cell that is wrong."""
    actual, expected = np.asarray(actual), np.asarray(expected)
    if actual.dtype.kind == "i":
        right = actual == expected
    else:
        finite = np.abs(expected[np.isfinite(expected)])
        if expected.size and not finite.size:
            return f"{name} cannot be checked: the reference is not finite; use --set or --input"
        allowed = tolerance * finite.max(initial=0)
        right = np.isclose(actual, expected, rtol=0, atol=allowed, equal_nan=True)
    if right.all():
        return None
    cell = np.unravel_index(np.argmin(right), right.shape)
    subscripts = "".join(f"[{index}]" for index in cell)
    return f"{name}{subscripts} is {actual[cell]}, and the reference has {expected[cell]}"


def check(
    manifest: Manifest,
    inputs: list[NDArray[Any]],
    scalars: list[Any],
    outputs: dict[int, NDArray[Any]],
    results: list[Any],
    tolerance: float,
) -> None:
    fields = [cells.copy() for cells in inputs]
    with np.errstate(all="ignore"):
        expected = importlib.import_module("reference").run(fields, scalars)
    compared = [(manifest.fields[i].name, cells, fields[i]) for i, cells in outputs.items()]
    compared += [(one.name, results[i], expected[i]) for i, one in enumerate(manifest.results)]
    for name, actual, wanted in compared:
        if fault := difference(name, actual, wanted, tolerance):
            raise ValueError(fault)
    if not expected and all(np.array_equal(inputs[i], fields[i]) for i in outputs):
        raise ValueError("nothing was checked, as these scalars change no cell; use --set")


def run_once(arguments: argparse.Namespace) -> None:
    manifest, load = Manifest(), Kernel
    if manifest.tiling:
        tiles = importlib.import_module("tiles")
        manifest, load = tiles.grid_manifest(), tiles.TiledKernel
    scalars = choose_scalars(manifest, arguments.set)
    if arguments.input:
        fields = load_fields(manifest, arguments.input)
    else:
        fields = make_up_fields(manifest, arguments.seed)
    checking = arguments.check or not arguments.input
    if checking and not Path(__file__).with_name("reference.py").exists():
        raise ValueError("there is no reference.py to check against; give --input")

    written = [index for index, field in enumerate(manifest.fields) if field.written]
    with load(arguments.name, arguments.cmaddr) as kernel:
        for index, field in enumerate(manifest.fields):
            kernel.put(field, fields[index])
        cycles = kernel.run(scalars)
        results = kernel.results()
        outputs = {index: kernel.get(manifest.fields[index]) for index in written}

    print(f"{manifest.kernel}: {manifest.width} x {manifest.height} PEs, {manifest.arch}")
    for index, scalar in enumerate(manifest.scalars):
        print(f"given {scalar.name} = {scalars[index]}")
    for index, result in enumerate(manifest.results):
        print(f"result {result.name} = {results[index]}")
    print(f"cycles: {cycles}")
    if arguments.output:
        arguments.output.mkdir(parents=True, exist_ok=True)
        for index, cells in outputs.items():
            np.save(arguments.output / f"{manifest.fields[index].symbol}.npy", cells)
    if checking:
        check(manifest, fields, scalars, outputs, results, arguments.tolerance)
        print("check: passed")


def reply(**answer: int) -> None:
    # The SDK prints to the same stream, perhaps in the middle of a line.
    sys.stdout.write(f"\nwafer-reply {json.dumps(answer)}\n")
    sys.stdout.flush()


def serve(kernel: Kernel) -> None:
    """Answers one JSON request a line, until the input ends."""
    reply(protocol=PROTOCOL_VERSION)
    for line in sys.stdin:
        request = json.loads(line)
        if request["command"] == "write":
            words = np.fromfile(request["file"], np.uint32)
            kernel.write(request["symbol"], request["region"], words)
            reply()
        elif request["command"] == "read":
            kernel.read(request["symbol"], request["region"]).tofile(request["file"])
            reply()
        elif request["command"] == "call":
            kernel.call(request["function"], request["arguments"])
            reply()
        else:
            words = np.array(request["scalars"], np.uint32)
            described = enumerate(kernel.manifest.scalars)
            reply(cycles=kernel.run([words.view(TYPES[one.type])[i] for i, one in described]))


def main() -> None:
    arguments = parse_arguments()
    try:
        if arguments.serve:
            with Kernel(arguments.name, arguments.cmaddr) as kernel:
                serve(kernel)
        else:
            run_once(arguments)
    except (OSError, RuntimeError, ValueError) as error:
        sys.exit(f"run.py: error: {error}")


if __name__ == "__main__":
    main()
