"""Times a command, with the processes that it starts."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    cpu_seconds: float
    # What would remain of the elapsed time with enough idle cores.
    first_thread_seconds: float
    mebibytes: float


def timed(
    command: Sequence[object], variables: Mapping[str, str] = {}, output: Path | str = os.devnull
) -> Cost:
    """Fails if the command does. Of the WAFER_ variables it sees only those given."""
    words = [str(word) for word in command]
    kept = {name: value for name, value in os.environ.items() if not name.startswith("WAFER_")}
    with open(output, "wb") as file:
        child = subprocess.Popen(words, env={**kept, **variables}, stdout=file)
    os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
    status_line = Path(f"/proc/{child.pid}/task/{child.pid}/stat").read_text()
    user, system = map(int, status_line.rpartition(")")[2].split()[11:13])
    first_thread = (user + system) / os.sysconf("SC_CLK_TCK")
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, words)
    return Cost(usage.ru_utime + usage.ru_stime, first_thread, usage.ru_maxrss / 1024)


def least(costs: Iterable[Cost]) -> Cost:
    """Other work on the computer only ever adds to a figure."""
    return Cost(*(min(figures) for figures in zip(*costs)))
