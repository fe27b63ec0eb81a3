"""Runs every sample through the Cerebras SDK and on the built-in simulator, and prints a table.

Each run is checked, cell by cell, against the sample's own loop on the host.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from summarize_stats import read_launches

ROOT = Path(__file__).resolve().parents[1]
# Their pictures take more steps than the SDK's simulator should be asked for.
SHORT_RUNS = {"gray_scott": ["40"], "wave": ["20"]}


class StepFailed(Exception):
    pass


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("samples", nargs="*", type=Path, help="by default all of samples/ that need no MPI")
    add("--cmaddr", metavar="HOST:PORT", help="the system; by default the SDK's simulator")
    add("--arch", choices=["wse2", "wse3"], default="wse3")
    add("--sdk", choices=["2.10", "1.4"], default="2.10", help="the release of the SDK")
    add("--fabric", metavar="WxH", default="8x8", help="the most PEs to use (default: 8x8)")
    add("--build", type=Path, default=ROOT / "build", help="wafercc's build directory")
    add("--output", type=Path, metavar="DIR", help="for logs and CSL (default: BUILD/hardware)")
    arguments = parser.parse_args()
    samples = sorted((ROOT / "samples").glob("*.c*"))
    arguments.samples = arguments.samples or [s for s in samples if not s.match("mpi_*")]
    arguments.build = arguments.build.resolve()
    arguments.output = (arguments.output or arguments.build / "hardware").resolve()
    return arguments


def run_step(step: str, command: list[str], variables: dict[str, str], work: Path) -> None:
    kept = ("WAFER_CACHE", "WAFER_SDK")
    inherited = {k: v for k, v in os.environ.items() if k in kept or not k.startswith("WAFER_")}
    log = work / f"{step}.log"
    with log.open("wb") as output:
        environment = {**inherited, **variables}
        status = subprocess.call(command, cwd=work, env=environment, stdout=output, stderr=output)
    if status:
        raise StepFailed(f"FAILED: see {log}")


def measure(backend: str, arguments: argparse.Namespace, work: Path) -> tuple[str, int]:
    """The rectangle of PEs, and the cycles of all launches."""
    stats = work / f"{backend}.stats"
    stats.unlink(missing_ok=True)
    variables = {
        "WAFER_BACKEND": backend,
        "WAFER_CMADDR": arguments.cmaddr or "",
        "WAFER_EMIT": str(work),
        "WAFER_FABRIC": arguments.fabric,
        "WAFER_STATS": str(stats),
        "WAFER_STRICT": "1",
        "WAFER_VERIFY": "1",
    }
    run_step(backend, [str(work / "program"), *SHORT_RUNS.get(work.name, [])], variables, work)
    launches = read_launches(stats)
    if not launches:
        raise StepFailed("FAILED: nothing was launched")
    cycles = sum(launch["cycles"] for launch in launches)
    return f"{launches[-1]['width']} x {launches[-1]['height']}", cycles


def report_on(sample: Path, arguments: argparse.Namespace) -> bool:
    work = arguments.output / sample.stem
    work.mkdir(parents=True, exist_ok=True)
    compiler = arguments.build / "bin" / ("wafercc" if sample.suffix == ".c" else "wafercc++")
    flags = ["-O2", f"--wafer-arch={arguments.arch}", f"--wafer-sdk={arguments.sdk}"]
    command = [str(compiler), *flags, str(sample.resolve()), "-lm", "-o", str(work / "program")]
    try:
        run_step("compile", command, {}, work)
        rectangle, estimated = measure("sim", arguments, work)
        _, measured = measure("sdk", arguments, work)
    except StepFailed as failure:
        print(f"| {sample.stem} | {failure} | | | | |", flush=True)
        return False
    figures = f"{rectangle} | {measured} | {estimated} | {measured / estimated:.2f}"
    print(f"| {sample.stem} | correct | {figures} |", flush=True)
    return True


def main() -> None:
    arguments = parse_arguments()
    cslc = shutil.which("cslc")
    if not cslc:
        sys.exit("cslc is not on PATH; add the directory of the Cerebras SDK")
    if not (arguments.build / "bin" / "wafercc++").exists():
        sys.exit(f"{arguments.build} has no wafercc++; run scripts/build.sh first")
    version = subprocess.run([cslc, "--version"], capture_output=True, text=True, errors="replace")
    print((version.stdout.strip().splitlines() or [cslc])[-1])
    place = "a system" if arguments.cmaddr else "the SDK's simulator"
    print(f"{arguments.arch}, CSL of SDK {arguments.sdk}, on {place}\n")
    print("| Sample | Result | PEs | Cycles | Estimated | Ratio |\n|---|---|--:|--:|--:|--:|")
    outcomes = [report_on(sample, arguments) for sample in arguments.samples]
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
