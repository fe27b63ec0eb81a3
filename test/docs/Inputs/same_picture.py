"""same_picture.py A.png B.png: both are sound, and have one palette and nearly the same pixels."""

import struct
import sys
import zlib
from pathlib import Path


def read(path):
    data, chunks = Path(path).read_bytes()[8:], {}
    while data:
        (size,) = struct.unpack_from(">I", data)
        assert struct.unpack_from(">I", data, 8 + size) == (zlib.crc32(data[4 : 8 + size]),)
        chunks[data[4:8]], data = data[8 : 8 + size], data[12 + size :]
    return chunks[b"IHDR"] + chunks[b"PLTE"], zlib.decompress(chunks[b"IDAT"])


(header, pixels), (other_header, other_pixels) = map(read, sys.argv[1:])
assert header == other_header
assert max(abs(a - b) for a, b in zip(pixels, other_pixels, strict=True)) <= 1
