"""The simulator's C interface (CInterface.h), with exceptions for its errors."""

from __future__ import annotations

import ctypes
import os
import weakref
from collections.abc import Callable
from ctypes import byref, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

SDK = Path(__file__).resolve().parents[3]
INTERFACE_VERSION = 2

_library = ctypes.CDLL(str(SDK / "lib" / "libwafer_sim_c.so"))
if _library.wafer_sim_version() != INTERFACE_VERSION:
    raise ImportError(f"{SDK} mixes two builds of wafercc; build it again")
_library.wafer_sim_cycles.restype = c_uint64
_Printer = ctypes.CFUNCTYPE(None, c_uint64, c_char_p)


class Transfer(ctypes.Structure):
    _fields_ = [("symbol", c_char_p)] + [
        (name, c_uint32) for name in ("color", "x", "y", "width", "height", "count", "sixteen_bit")
    ]


def _call(name: str, *arguments: Any) -> None:
    function = getattr(_library, f"wafer_sim_{name}")
    function.restype = c_char_p
    if message := function(*arguments):
        raise RuntimeError(message.decode(errors="replace"))


def _allows_overruns() -> bool:
    text = os.environ.get("WAFER_OVERRUNS") or "stop"
    if text not in ("allow", "stop"):
        raise RuntimeError(f"WAFER_OVERRUNS={text} is not valid: use allow or stop")
    return text == "allow"


class Device:
    def __init__(self, directory: Path, print_line: Callable[[int, bytes], None]) -> None:
        self._handle = c_void_p()
        self._printer = _Printer(print_line)
        options = _allows_overruns(), self._printer
        _call("load", os.fsencode(directory), *options, byref(self._handle))
        weakref.finalize(self, _library.wafer_sim_destroy, self._handle)

    def _queue(self, name: str, *arguments: Any) -> int:
        command = c_uint64()
        _call(name, self._handle, *arguments, byref(command))
        return command.value

    def copy_to_device(self, transfer: Transfer, words: NDArray[np.uint32]) -> int:
        return self._queue("copy_to_device", byref(transfer), c_void_p(words.ctypes.data))

    def copy_from_device(self, transfer: Transfer, words: NDArray[np.uint32]) -> int:
        return self._queue("copy_from_device", byref(transfer), c_void_p(words.ctypes.data))

    def launch(self, function: str, arguments: list[int]) -> int:
        words = (c_uint32 * len(arguments))(*arguments)
        return self._queue("launch", function.encode(), words, c_size_t(len(arguments)))

    def wait(self, command: int) -> None:
        _call("wait", self._handle, c_uint64(command))

    def is_done(self, command: int) -> bool:
        return bool(_library.wafer_sim_is_done(self._handle, c_uint64(command)))

    def stop(self) -> None:
        _call("stop", self._handle)

    def cycles(self) -> int:
        return int(_library.wafer_sim_cycles(self._handle))

    def read_symbol(self, x: int, y: int, name: str) -> bytes:
        start, count = c_void_p(), c_size_t()
        place = c_uint32(x), c_uint32(y), name.encode()
        _call("read_symbol", self._handle, *place, byref(start), byref(count))
        return ctypes.string_at(start, count.value)


# The last run of each compiled directory, with its fabric offsets, in place of a core file.
finished_runs: dict[Path, tuple[Device, list[int]]] = {}
