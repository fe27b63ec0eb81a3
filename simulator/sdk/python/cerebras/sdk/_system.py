"""A make-believe system, so that scripts can try the path that a real one takes.

Its address is `stand-in:PORT`. Like a real one it has a fixed fabric and holds one program.
"""

from __future__ import annotations

import fcntl
import os
import re
import tempfile
from pathlib import Path
from typing import IO

HOST = "stand-in"
FABRICS = {"wse2": [757, 996], "wse3": [762, 1172]}


def reserve(address: str, arch: str, fabric: list[int]) -> IO[str]:
    """The system is ours until the result is closed."""
    match = re.fullmatch(rf"{HOST}:(\d+)", address)
    if not match:
        raise RuntimeError(
            f"this is wafercc's stand-in for the Cerebras SDK, and cannot reach {address}; "
            "put the real SDK first on PATH"
        )
    if fabric != FABRICS[arch]:
        width, height = FABRICS[arch]
        raise RuntimeError(f"a {arch} system needs --fabric-dims={width},{height}")
    lock = (Path(tempfile.gettempdir()) / f"wafer-system-{os.getuid()}-{match[1]}").open("a")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise RuntimeError(f"{address} is running another program") from None
    return lock
