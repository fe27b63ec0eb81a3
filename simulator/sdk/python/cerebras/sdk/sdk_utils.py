"""A stand-in for the SDK's helpers for 16-bit data and timestamps."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


def memcpy_view(arr: NDArray[Any], datatype: DTypeLike) -> NDArray[Any]:
    """A view of the low 8, 16 or 32 bits of each word."""
    size = np.dtype(datatype).itemsize
    if arr.itemsize != 4 or size not in (1, 2, 4):
        raise ValueError("memcpy_view takes 32-bit elements, and a type of 1, 2 or 4 bytes")
    view: NDArray[Any] = arr.view(datatype)[..., :: 4 // size]
    return view


def input_array_to_u32(
    np_arr: NDArray[Any], sentinel: int | None, fast_dim_sz: int
) -> NDArray[np.uint32]:
    """One word for each element. With a sentinel, a 16-bit one gets its index in the high half."""
    if np_arr.itemsize == 4:
        return np_arr.ravel().view(np.uint32)
    if np_arr.itemsize != 2:
        raise ValueError("input_array_to_u32 takes elements of 2 or 4 bytes")
    words = np_arr.ravel().view(np.uint16).astype(np.uint32)
    if sentinel is not None:
        words |= (np.arange(words.size) % fast_dim_sz << 16).astype(np.uint32)
    return words


def calculate_cycles(timestamp_buf: NDArray[Any]) -> np.int64:
    """The difference of two 48-bit counters, packed into three words."""
    packed = np.ascontiguousarray(timestamp_buf).tobytes()
    if len(packed) != 12:
        raise ValueError("calculate_cycles takes three 32-bit elements")
    return np.int64(int.from_bytes(packed[6:], "little") - int.from_bytes(packed[:6], "little"))
