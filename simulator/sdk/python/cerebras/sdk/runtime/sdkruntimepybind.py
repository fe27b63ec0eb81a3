"""A stand-in for SdkRuntime and its memcpy interface. SdkLayout is not implemented."""

from __future__ import annotations

import json
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from cerebras.sdk import _system
from cerebras.sdk._device import Device, Transfer, finished_runs


class MemcpyDataType(Enum):
    MEMCPY_32BIT = 0
    MEMCPY_16BIT = 1


class MemcpyOrder(Enum):
    ROW_MAJOR = 0
    COL_MAJOR = 1


@dataclass(frozen=True)
class Task:
    command: int


@dataclass
class _Options:
    """The keyword arguments of every transfer. The SDK requires all four."""

    streaming: bool
    data_type: MemcpyDataType
    order: MemcpyOrder
    nonblock: bool

    def __post_init__(self) -> None:
        if not isinstance(self.data_type, MemcpyDataType):
            raise TypeError("data_type must be a MemcpyDataType")
        if not isinstance(self.order, MemcpyOrder):
            raise TypeError("order must be a MemcpyOrder")

    def by_pe(self, host: NDArray[Any], shape: tuple[int, ...]) -> NDArray[np.uint32]:
        """The words of a host tensor, with the element on the PE as the last axis."""
        _check_tensor(host, shape)
        words = host.ravel().view(np.uint32)
        return words.reshape(shape, order="F" if self.order is MemcpyOrder.COL_MAJOR else "C")


def _check_tensor(host: NDArray[Any], shape: tuple[int, ...]) -> None:
    if not isinstance(host, np.ndarray) or host.itemsize != 4:
        raise RuntimeError("the host tensor must be a numpy array of 32-bit elements")
    if min(shape) < 1 or host.size != np.prod(shape):
        wanted = " x ".join(map(str, shape))
        raise RuntimeError(f"the host tensor has {host.size} elements, and the transfer {wanted}")


def _bits_of(value: Any, parameter: dict[str, str]) -> int:
    kind = parameter["type"]
    if kind in ("f16", "f32") and isinstance(value, (float, int, np.floating)):
        bits = np.float16(value).view(np.uint16) if kind == "f16" else np.float32(value).view("u4")
        return int(bits)
    if kind == "bool" and value in (0, 1):
        return int(value)
    if kind[0] in "iu" and isinstance(value, (int, np.integer)):
        width = int(kind[1:])
        least = -(1 << width - 1) if kind[0] == "i" else 0
        if width <= 32 and least <= int(value) < least + (1 << width):
            return int(value) % (1 << width)
    raise RuntimeError(f"{value!r} does not suit the parameter {parameter['name']}: {kind}")


def _log_line(cycle: int, line: bytes) -> None:
    with open("sim.log", "ab") as log:
        log.write(b"@%d %s\n" % (cycle, line))


class SdkRuntime:
    def __init__(self, bindir: Path | str, *, cmaddr: str | None = None, **tuning: Any) -> None:
        """The SDK takes any further keywords. They tune its own simulator, so have no use here."""
        self._directory = Path(bindir).resolve()
        try:
            self._program = json.loads((self._directory / "program.json").read_bytes())
        except (OSError, ValueError) as error:
            raise RuntimeError(f"the stand-in cslc did not write {bindir}: {error}") from None
        self._address = cmaddr
        self._reservation: IO[str] | None = None
        self._device: Device | None = None
        self._state = "new"
        # What is left to do on the host when each copy from the device ends.
        self._deliveries: dict[int, Callable[[], None]] = {}

    def get_id(self, symbol: str) -> int:
        names = [export["name"] for export in self._program["exports"]]
        if symbol not in names:
            raise RuntimeError(f"'{symbol}' is not exported; the layout has: {', '.join(names)}")
        return names.index(symbol)

    def coord_logical_to_physical(self, logical_coords: tuple[int, int]) -> tuple[int, int]:
        x, y = self._program["offsets"]
        return logical_coords[0] + x, logical_coords[1] + y

    def load(self) -> None:
        self._expect("new", "load")
        if self._address:
            arch, fabric = self._program["arch"], self._program["fabric"]
            self._reservation = _system.reserve(self._address, arch, fabric)
        Path("sim.log").write_bytes(b"")
        self._device = Device(self._directory, _log_line)
        self._state = "loaded"

    def run(self) -> None:
        self._expect("loaded", "run")
        self._state = "running"

    def stop(self) -> None:
        device = self._running("stop")
        self._state = "stopped"
        if self._reservation:
            self._reservation.close()
        device.stop()
        self._deliver(device)
        _log_line(device.cycles(), b"stopped; cycles are estimates of wafercc's simulator")
        finished_runs[self._directory] = device, self._program["offsets"]

    def launch(self, symbol: str, *arguments: Any, nonblock: bool) -> Task:
        parameters = self._program["exports"][self.get_id(symbol)].get("parameters")
        if parameters is None:
            raise RuntimeError(f"'{symbol}' is not a function")
        if len(arguments) != len(parameters):
            raise RuntimeError(
                f"'{symbol}' takes {len(parameters)} arguments: {len(arguments)} given"
            )
        words = [_bits_of(value, parameters[index]) for index, value in enumerate(arguments)]
        return self._issued(self._running("launch").launch(symbol, words), nonblock)

    def call(self, symbol: str, arguments: Sequence[Any], *, nonblock: bool) -> Task:
        """The older form of `launch`, which takes each argument's bits."""
        words = [int(word) for word in np.asarray(arguments).astype(np.uint32)]
        return self._issued(self._running("call").launch(symbol, words), nonblock)

    def memcpy_h2d(
        self, dest: int, src: NDArray[Any], px: int, py: int, w: int, h: int, elem_per_pe: int,
        **keywords: Any,
    ) -> Task:  # fmt: skip
        options = _Options(**keywords)
        return self._send(dest, options.by_pe(src, (h, w, elem_per_pe)), px, py, options)

    def memcpy_h2d_colbcast(
        self, dest: int, src: NDArray[Any], px: int, py: int, w: int, h: int, elem_per_pe: int,
        **keywords: Any,
    ) -> Task:  # fmt: skip
        options = _Options(**keywords)
        row = options.by_pe(src, (1, w, elem_per_pe))
        return self._send(dest, row.repeat(h, axis=0), px, py, options)

    def memcpy_h2d_rowbcast(
        self, dest: int, src: NDArray[Any], px: int, py: int, w: int, h: int, elem_per_pe: int,
        **keywords: Any,
    ) -> Task:  # fmt: skip
        options = _Options(**keywords)
        column = options.by_pe(src, (h, 1, elem_per_pe))
        return self._send(dest, column.repeat(w, axis=1), px, py, options)

    def memcpy_d2h(
        self, dest: NDArray[Any], src: int, px: int, py: int, w: int, h: int, elem_per_pe: int,
        **keywords: Any,
    ) -> Task:  # fmt: skip
        options = _Options(**keywords)
        _check_tensor(dest, (h, w, elem_per_pe))
        words = np.zeros((h, w, elem_per_pe), np.uint32)
        transfer = self._transfer(src, words, px, py, options)
        command = self._running("memcpy_d2h").copy_from_device(transfer, words)

        def deliver() -> None:
            ordered = words.ravel("F" if options.order is MemcpyOrder.COL_MAJOR else "C")
            dest[...] = ordered.view(dest.dtype).reshape(dest.shape)

        self._deliveries[command] = deliver
        return self._issued(command, options.nonblock)

    def task_wait(self, task_handle: Task) -> None:
        device = self._running("task_wait")
        device.wait(task_handle.command)
        self._deliver(device)

    def is_task_done(self, task_handle: Task) -> bool:
        # The simulated wafer moves only while the host waits, so polling would never end.
        self.task_wait(task_handle)
        return True

    def _expect(self, state: str, call: str) -> None:
        if self._state != state:
            raise RuntimeError(f"{call}() needs a runtime that is {state}; it is {self._state}")

    def _running(self, call: str) -> Device:
        self._expect("running", call)
        assert self._device
        return self._device

    def _transfer(
        self, target: int, words: NDArray[np.uint32], x: int, y: int, options: _Options
    ) -> Transfer:
        height, width, count = words.shape
        target, x, y = map(operator.index, (target, x, y))
        if not all(0 <= number < 1 << 16 for number in (target, x, y)):
            raise RuntimeError(f"the ID {target} or the corner ({x}, {y}) is out of range")
        if options.streaming:
            return Transfer(None, target, x, y, width, height, count, False)
        if target >= len(self._program["exports"]):
            raise RuntimeError(f"no exported symbol has the ID {target}")
        symbol = self._program["exports"][target]["name"].encode()
        halves = options.data_type is MemcpyDataType.MEMCPY_16BIT
        return Transfer(symbol, 0, x, y, width, height, count, halves)

    def _send(
        self, target: int, words: NDArray[np.uint32], x: int, y: int, options: _Options
    ) -> Task:
        transfer = self._transfer(target, words, x, y, options)
        command = self._running("memcpy_h2d").copy_to_device(transfer, np.ascontiguousarray(words))
        return self._issued(command, options.nonblock)

    def _issued(self, command: int, nonblock: bool) -> Task:
        task = Task(command)
        if not nonblock:
            self.task_wait(task)
        return task

    def _deliver(self, device: Device) -> None:
        for command in [command for command in self._deliveries if device.is_done(command)]:
            self._deliveries.pop(command)()
