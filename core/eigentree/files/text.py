"""Bytes to text."""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence

import charset_normalizer

from eigentree.files.repairs import Repairs
from eigentree.support.errors import InputError
from eigentree.support.uploads import Upload

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060"))


def decode(upload: Upload) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with plain line ends."""
    with Repairs() as repairs, repairs.reading(upload.name):
        return text_of(upload.content, repairs)


def text_of(content: bytes, repairs: Repairs) -> str:
    """`decode`, for a reader that is already collecting repairs."""
    # A few names are too little to tell one Windows code page from another, and they are not prose,
    # so the library is given only these to choose from, and its scores for natural text are off.
    match = charset_normalizer.from_bytes(
        content,
        cp_isolation=_ENCODINGS,
        threshold=math.inf,
        steps=1,
        chunk_size=1,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise InputError("This is not text in a known encoding. Save it as UTF-8.")
    if match.encoding == "cp1252":
        repairs.note("The text is not UTF-8 and was read as Windows-1252; check accented names")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def tidy(name: str) -> str:
    """`name` without the differences that nobody can see, so that like names match."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", name.translate(_INVISIBLE))
    return " ".join(name.split())


def numbered(names: Sequence[str]) -> list[str]:
    """`names`, with each repeat told apart.

    >>> numbered(["A", "B", "A"])
    ['A', 'B', 'A (2)']
    """
    taken = set(names)
    copies: Counter[str] = Counter()
    distinct = []
    for name in names:
        copies[name] += 1
        while copies[name] > 1 and f"{name} ({copies[name]})" in taken:
            copies[name] += 1
        distinct.append(name if copies[name] == 1 else f"{name} ({copies[name]})")
        taken.add(distinct[-1])
    return distinct
