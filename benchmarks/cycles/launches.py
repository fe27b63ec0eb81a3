"""Builds the kernels, and runs each with its results checked against the host's own loop."""

from __future__ import annotations

import functools
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

KERNELS = Path(__file__).parents[1] / "kernels"
SCRATCH = tempfile.TemporaryDirectory()


@dataclass(frozen=True)
class Case:
    kernel: str
    sizes: tuple[int, int, int]
    steps: int
    flags: tuple[str, ...] = ()
    fabric: str = ""
    block: str = ""


@dataclass(frozen=True)
class Launch:
    width: int
    height: int
    cycles: int
    element_ops: int
    bytes_in: int
    bytes_out: int


class DoesNotFitError(Exception):
    pass


@functools.lru_cache(maxsize=None)
def build(kernel: str, flags: tuple[str, ...]) -> Path:
    program = Path(tempfile.mkdtemp(dir=SCRATCH.name), kernel)
    subprocess.run(["wafercc", "-O1", *flags, KERNELS / f"{kernel}.c", "-o", program], check=True)
    return program


@functools.lru_cache(maxsize=None)
def launch(case: Case) -> Launch:
    with tempfile.TemporaryDirectory() as folder:
        stats = Path(folder, "stats")
        settings = {
            "WAFER_BACKEND": "sim",
            "WAFER_VERIFY": "1",
            "WAFER_STRICT": "1",
            "WAFER_STATS": str(stats),
            "WAFER_CACHE": folder,
            "WAFER_FABRIC": case.fabric,
            "WAFER_BLOCK": case.block,
        }
        command = [str(word) for word in (build(case.kernel, case.flags), *case.sizes, case.steps)]
        run = subprocess.run(
            command, env={**os.environ, **settings}, capture_output=True, text=True
        )
        if "bytes on a PE" in run.stderr:
            raise DoesNotFitError(case)
        if run.returncode:
            raise RuntimeError(f"{case}: {run.stderr}")
        lines = stats.read_text(encoding="utf-8").splitlines()
    if len(lines) != 1:
        raise DoesNotFitError(case)
    figures = json.loads(lines[0])
    return Launch(**{name: figures[name] for name in Launch.__dataclass_fields__})


def markdown(header: list[str], rows: list[list[str]]) -> str:
    """A table whose first column is text and whose others are figures."""
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    lines.insert(1, "|---" + "|--:" * (len(header) - 1) + "|")
    return "\n".join(lines)
