"""The bare codecs that the library borrows, so that building it takes none of their headers.

Each class is a `Transform` of <lexrow/io/codecs.hpp>. Its `step` returns how many bytes it took, at
most `room` bytes of output, and whether the stream has finished.
"""

import importlib
import sys
from typing import Any

from lexrow._native import Codec

Step = tuple[int, bytes, bool]

_MODULES = {
    Codec.gzip: "isal.igzip_lib",
    Codec.zstd: "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
    Codec.xz: "lzma",
    Codec.bzip2: "bz2",
}
_LARGEST_PIECE = 1 << 18  # What a decompressor does not need of a piece, it copies.


def _module(codec: Codec) -> Any:
    return sys.modules.get(_MODULES[codec]) or importlib.import_module(_MODULES[codec])


class Decompressor:
    def __init__(self, codec: Codec) -> None:
        self._held = 0  # The input that the stream has, but may turn out not to need.
        module = _module(codec)
        if codec == Codec.gzip:
            self._stream = module.IgzipDecompressor(module.DECOMP_GZIP_NO_HDR_VER)
            self._error = module.IsalError
        elif codec == Codec.zstd:
            options = {module.DecompressionParameter.window_log_max: 31}
            self._stream, self._error = module.ZstdDecompressor(options=options), module.ZstdError
        elif codec == Codec.xz:
            self._stream, self._error = module.LZMADecompressor(module.FORMAT_XZ), module.LZMAError
        else:
            self._stream, self._error = module.BZ2Decompressor(), OSError

    def step(self, data: memoryview, room: int, last: bool) -> Step | None:
        """Returns None for corrupt data."""
        piece = b"" if self._held else data[:_LARGEST_PIECE]
        self._held += len(piece)
        try:
            output = self._stream.decompress(piece, room)
        except self._error:
            return None
        if self._stream.eof:
            return self._held - len(self._stream.unused_data), output, True
        taken = self._held if self._stream.needs_input else 0
        self._held -= taken
        return taken, output, False


class Compressor:
    def __init__(self, codec: Codec) -> None:
        self._module = module = _module(codec)
        self._waiting = memoryview(b"")
        self._finished = False
        if codec == Codec.gzip:
            self._stream = None
        elif codec == Codec.zstd:
            options = {module.CompressionParameter.checksum_flag: 1}
            self._stream = module.ZstdCompressor(options=options)
        else:
            self._stream = module.LZMACompressor() if codec == Codec.xz else module.BZ2Compressor()

    def step(self, data: memoryview, room: int, last: bool) -> Step:
        if self._stream is None:
            block = self._module.compress(data, 2, self._module.COMP_GZIP_NO_HDR)
            return len(data), block[:room], len(block) <= room
        taken = 0
        if not self._waiting and not self._finished:
            taken, self._finished = len(data), last
            self._waiting = memoryview(
                self._stream.compress(data) + (self._stream.flush() if last else b"")
            )
        output, self._waiting = self._waiting[:room], self._waiting[room:]
        return taken, bytes(output), self._finished and not self._waiting
