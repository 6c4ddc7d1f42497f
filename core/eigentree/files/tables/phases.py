"""The order of phases, from their names: 1a, III-V, LH IIIB, Early."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import TypeAlias

from eigentree.files.repairs import excerpt
from eigentree.support.errors import InputError, listed

Span: TypeAlias = tuple[float, float]
_Key: TypeAlias = tuple[int, ...]

_STAGES = (
    "initial|earliest",
    "early|lower|früh|ancien|temprano",
    "middle|mid|mittel|moyen|medio",
    "late|upper|spät|récent|tardío",
    "final|terminal|latest",
)
_HEADS = {
    "number": r"\d{1,6}",
    "roman": r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})",
    "stage": "|".join(_STAGES),
    "letter": "[a-z]",
}
_RANGE = re.compile(r" ?(?:[-–—/]|\bto\b) ?")
_PARTS = r"(?:[ .]?(?:\d{1,3}|[a-z](?![a-z])))"


def ranked_phases(texts: Sequence[str]) -> dict[str, Span]:
    """The first and last rank of those that follow the commonest way of naming."""
    keys = max((_keys(texts, kind) for kind in _HEADS), key=len)
    ordered = sorted({key for ends in keys.values() for key in ends})
    # A phase that is divided, as 2 into 2a and 2b, spans its parts.
    finest = [key for key, after in pairwise([*ordered, ()]) if after[: len(key)] != key]
    ranks: dict[_Key, list[float]] = {}
    for rank, key in enumerate(finest):
        for length in range(len(key)):
            ranks.setdefault(key[: length + 1], []).append(float(rank))
    covered = {text: [rank for key in ends for rank in ranks[key]] for text, ends in keys.items()}
    return {text: (min(found), max(found)) for text, found in covered.items()}


def _keys(texts: Sequence[str], kind: str) -> dict[str, list[_Key]]:
    form = re.compile(rf"(|.*?[ _.]|[a-z]+(?=\d))({_HEADS[kind]})({_PARTS}{{0,4}})( \w{{3,}})?")
    found: dict[str, tuple[tuple[str, str], list[_Key]]] = {}
    for text in texts:
        first, *others = _RANGE.split(text[:100].lower().strip("? "))
        if not (start := form.fullmatch(first)):
            continue
        keys = [(_rank(start[2], kind), *_parts(start[3]))]
        for other in others:
            if (end := form.fullmatch(other)) and end[1] in ("", start[1]):
                keys.append((_rank(end[2], kind), *_parts(end[3])))
            elif start[3] and re.fullmatch(_PARTS, other):  # 1a/b
                keys.append((*keys[0][:-1], *_parts(other)))
        if len(keys) > len(others):
            found[text] = (start[1].strip(" _."), start[4]), keys
    series = Counter(around for around, _ in found.values()).most_common(1)
    usual = {text: keys for text, (around, keys) in found.items() if around == series[0][0]}
    heads = {key[0] for keys in usual.values() for key in keys}
    # Letters far apart, such as E, M and L, are initials.
    initials = kind == "letter" and heads and max(heads) - min(heads) >= 2 * len(heads)
    return {} if initials else usual


def _rank(head: str, kind: str) -> int:
    if kind == "roman":
        values = [{"i": 1, "v": 5, "x": 10}[letter] for letter in head]
        return sum(-value if value < after else value for value, after in pairwise([*values, 0]))
    if kind == "stage":
        return next(rank for rank, stage in enumerate(_STAGES) if head in stage.split("|"))
    return _parts(head)[0]


def _parts(text: str) -> list[int]:
    return [int(p) if p.isdigit() else ord(p) for p in re.findall(r"\d+|[a-z]", text)]


def listed_phases(cells: Sequence[str], run: str | None, unplaced: list[str]) -> dict[str, Span]:
    """Names that say nothing of their order take that of the file, if the user vouches for it."""
    blocks = [name for name, _ in groupby(cells)]
    in_blocks = len(blocks) == len(set(blocks))
    if not (run and in_blocks):
        raise InputError(
            f"The order of the phases {listed(map(excerpt, unplaced), 5)} cannot be told from "
            "their names. Number them, or give years."
            + " If the file has them in order, use --dates-run forward (earliest first) or "
            "--dates-run back." * in_blocks
        )
    return {name: (float(rank), float(rank)) for rank, name in enumerate(blocks)}
