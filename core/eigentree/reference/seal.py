"""A digest inside a Parquet file, of every other byte of it.

Parquet's own checksums cover neither the footer nor the headers of pages. The seal lies just
before the footer, where other readers never look. So a program that rewrites the file leaves the
seal behind, and an edit is never taken for damage.
"""

import hashlib
import os
from typing import BinaryIO

from eigentree.support.errors import InputError

_MARK = b"\xffeigentree sha256\xff"
_SEAL_BYTES = len(_MARK) + hashlib.sha256().digest_size
_TAIL_BYTES = 8
"""A Parquet file ends in the length of its footer, and the letters PAR1."""
_BYTES_AT_ONCE = 1 << 20


def add_seal(file: BinaryIO) -> None:
    """Seal a finished Parquet file, which is open for reading and writing."""
    start = _footer_start(file)
    file.seek(start)
    footer = file.read()
    digest = _digest(file, start, footer)
    file.seek(start)
    file.write(_MARK + digest + footer)


def check_seal(file: BinaryIO) -> None:
    """Refuse a file whose seal is broken, before any parser meets the damage."""
    file.seek(max(start := _footer_start(file) - _SEAL_BYTES, 0))
    if file.read(len(_MARK)) != _MARK:
        return
    digest, footer = file.read(_SEAL_BYTES - len(_MARK)), file.read()
    if digest != _digest(file, start, footer):
        raise InputError(
            "The file is damaged: it no longer matches its checksum. "
            "Use another copy, or simulate it again."
        )


def _footer_start(file: BinaryIO) -> int:
    end = file.seek(0, os.SEEK_END) - _TAIL_BYTES
    file.seek(max(end, 0))
    return end - int.from_bytes(file.read(4), "little")


def _digest(file: BinaryIO, length: int, footer: bytes) -> bytes:
    digest = hashlib.sha256()
    file.seek(0)
    for start in range(0, length, _BYTES_AT_ONCE):
        digest.update(file.read(min(_BYTES_AT_ONCE, length - start)))
    digest.update(footer)
    return digest.digest()
