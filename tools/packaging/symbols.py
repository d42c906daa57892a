"""Keeps a library's symbols apart from those of another copy of it in the same process."""

import struct
from pathlib import Path

SECTION_HEADER = struct.Struct("<IIQQQQ")
DYNAMIC_SYMBOLS = 11
SYMBOL_BYTES, INFO_OFFSET = 24, 4
UNIQUE, WEAK = 10, 2


def weaken_unique_symbols(library: Path) -> None:
    """The loader keeps one of each "unique" symbol in a process, whatever its library is called.

    Those are C++'s static data, so pyarrow's Arrow and ours would share theirs.
    """
    image = bytearray(library.read_bytes())
    (headers,) = struct.unpack_from("<Q", image, 0x28)
    header_bytes, count = struct.unpack_from("<HH", image, 0x3A)
    for header in range(headers, headers + count * header_bytes, header_bytes):
        _, kind, _, _, start, size = SECTION_HEADER.unpack_from(image, header)
        if kind != DYNAMIC_SYMBOLS:
            continue
        for info in range(start + INFO_OFFSET, start + size, SYMBOL_BYTES):
            if image[info] >> 4 == UNIQUE:
                image[info] = WEAK << 4 | image[info] & 0xF
    library.write_bytes(image)
