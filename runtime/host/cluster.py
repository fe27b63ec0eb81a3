"""Compiles and runs the kernel in this folder on a Cerebras Wafer-Scale Cluster.

Run it with the Python that has cerebras.sdk.client. `compile` needs no wafer, and `run` reuses
its result until the CSL changes. Other arguments go to run.py.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import shlex
import sys
import tarfile
from pathlib import Path

from cerebras.sdk.client import SdkCompiler, SdkLauncher

SIMULATOR_FLAGS = "@SIMULATOR_FLAGS@"
SYSTEM_FLAGS = "@SYSTEM_FLAGS@"

FOLDER = Path(__file__).resolve().parent
RECORD = FOLDER / "artifact.json"
RECORD_VERSION = 1
STAGED = ("run.py", "kernel.py", "tiles.py", "reference.py", "manifest.json")
OUTPUTS = "outputs"


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("action", choices=["compile", "run"])
    add("--simulator", action="store_true", help="use the cluster's simulator, not a wafer")
    add("--disable-version-check", action="store_true", help="accept another cluster version")
    add("--input", action="append", default=[], metavar="FIELD=FILE.npy", help="a field's cells")
    add("--output", type=Path, metavar="DIR", help="save each written field as DIR/SYMBOL.npy")
    return parser.parse_known_args()


def digest_of_sources(flags: str) -> str:
    digest = hashlib.sha256(flags.encode())
    for source in sorted(FOLDER.rglob("*.csl")):
        digest.update(hashlib.sha256(source.read_bytes()).digest())
    return digest.hexdigest()


def compiled_before(digest: str) -> str | None:
    try:
        record = json.loads(RECORD.read_text(encoding="utf-8"))
        current = record["version"] == RECORD_VERSION and record["sources"] == digest
        return str(record["artifact"]) if current and Path(record["artifact"]).exists() else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def compile_kernel(arguments: argparse.Namespace) -> str:
    flags = SIMULATOR_FLAGS if arguments.simulator else SYSTEM_FLAGS
    digest = digest_of_sources(flags)
    artifact = compiled_before(digest)
    if artifact is None:
        with SdkCompiler(disable_version_check=arguments.disable_version_check) as compiler:
            artifact = compiler.compile(str(FOLDER), "layout.csl", f"{flags} -o out", str(FOLDER))
        record = {"version": RECORD_VERSION, "sources": digest, "artifact": artifact}
        RECORD.write_text(json.dumps(record), encoding="utf-8")
        print(f"compiled {artifact}")
    return artifact


def unpack_outputs(archive: Path, directory: Path) -> None:
    with tarfile.open(archive) as members:
        for member in members:
            contents = members.extractfile(member) if member.isfile() else None
            if contents:
                (directory / Path(member.name).name).write_bytes(contents.read())
    archive.unlink()


def run_kernel(artifact: str, arguments: argparse.Namespace, passed_on: list[str]) -> None:
    command = ["cs_python", "run.py", "--name", "out", *passed_on]
    staged = {name: FOLDER / name for name in STAGED if (FOLDER / name).exists()}
    for setting in arguments.input:
        field, _, file = setting.partition("=")
        path = Path(file).resolve(strict=True)
        if staged.setdefault(path.name, path) != path:
            raise ValueError(f"two files are called {path.name}, and must share a directory")
        command += ["--input", f"{field}={path.name}"]
    if arguments.output:
        arguments.output.mkdir(parents=True, exist_ok=True)
        command += ["--output", OUTPUTS]
    if not arguments.simulator:
        command += ["--cmaddr", "%CMADDR%"]

    with SdkLauncher(
        artifact,
        simulator=arguments.simulator,
        disable_version_check=arguments.disable_version_check,
    ) as launcher:
        for path in staged.values():
            launcher.stage(str(path))
        print(launcher.run(shlex.join(command)))
        if arguments.output:
            archive = launcher.download_artifact(OUTPUTS, str(arguments.output / ".download"))
            unpack_outputs(Path(archive), arguments.output)


def main() -> None:
    arguments, passed_on = parse_arguments()
    try:
        artifact = compile_kernel(arguments)
        if arguments.action == "run":
            run_kernel(artifact, arguments, passed_on)
    except (OSError, RuntimeError, ValueError) as error:
        sys.exit(f"cluster.py: error: {error}")


if __name__ == "__main__":
    main()
