"""A stand-in for the cluster's compile and launch jobs, which here run on this machine."""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import TypeVar

from cerebras.sdk import _system
from cerebras.sdk._device import SDK

_Self = TypeVar("_Self", bound="_Job")


class _Job:
    """A job sees its own directory and nothing of the caller's."""

    def __init__(
        self,
        *,
        mgmt_namespace: str | None = None,
        resource_cpu: int | None = None,
        resource_mem: int | None = None,
        disable_version_check: bool = False,
    ) -> None:
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def __enter__(self: _Self) -> _Self:
        self._scratch = tempfile.TemporaryDirectory(prefix="wafer-job-")
        return self

    def __exit__(self, *details: object) -> None:
        if self._scratch:
            self._scratch.cleanup()
        self._scratch = None

    @property
    def _directory(self) -> Path:
        if not self._scratch:
            raise RuntimeError(f"{type(self).__name__} must be used in a `with` statement")
        return Path(self._scratch.name)

    def _execute(self, command: list[str], directory: Path) -> str:
        path = f"{SDK / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        result = subprocess.run(
            command,
            cwd=directory,
            env={**os.environ, "PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        if result.returncode:
            raise RuntimeError(f"the job exited with status {result.returncode}:\n{result.stdout}")
        return result.stdout


class SdkCompiler(_Job):
    def compile(self, codedir: str, layout: str, args: str, outdir: str) -> str:
        """Returns the path of an archive that holds the compiler's output directory."""
        job = Path(tempfile.mkdtemp(dir=self._directory))
        for source in Path(codedir).rglob("*.csl"):
            copy = job / source.relative_to(codedir)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, copy)
        self._execute(["cslc", layout, *shlex.split(args)], job)
        digest = hashlib.sha256(b"".join(map(Path.read_bytes, job.rglob("program.json"))))
        stem = Path(outdir).resolve() / f"cs_{digest.hexdigest()[:16]}"
        return shutil.make_archive(str(stem), "gztar", job)


class SdkLauncher(_Job):
    def __init__(
        self,
        artifact_path: str,
        *,
        simulator: bool = False,
        mgmt_namespace: str | None = None,
        resource_cpu: int | None = None,
        resource_mem: int | None = None,
        disable_version_check: bool = False,
    ) -> None:
        super().__init__()
        self._artifact = Path(artifact_path).resolve(strict=True)
        self._address = "" if simulator else f"{_system.HOST}:{os.getpid() % 65536}"

    def __enter__(self) -> SdkLauncher:
        super().__enter__()
        shutil.unpack_archive(self._artifact, self._directory, "gztar")
        return self

    def stage(self, artifact_path: str) -> None:
        shutil.copy(artifact_path, self._directory)

    def run(self, *commands: str) -> str:
        """Runs shell commands, as the cluster does, and returns what they printed."""
        return "".join(
            self._execute(["sh", "-c", command.replace("%CMADDR%", self._address)], self._directory)
            for command in commands
        )

    def download_artifact(self, artifact_name: str, out_path: str) -> str:
        """A directory arrives as an archive. Returns the name of the file that was written."""
        Path(out_path).parent.mkdir(parents=True, exist_ok=True)
        if (self._directory / artifact_name).is_dir():
            stem = str(Path(out_path).resolve())
            return shutil.make_archive(stem, "gztar", self._directory, artifact_name)
        return str(shutil.copy(self._directory / artifact_name, out_path))
