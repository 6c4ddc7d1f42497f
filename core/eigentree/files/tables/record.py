"""What was read from a table of counts, and what was left out."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from eigentree.files.tables.selection import Selection
from eigentree.support.errors import listed

if TYPE_CHECKING:
    import pandas as pd

_KEY = "reading"


class LeftOut(NamedTuple):
    """A "row" or "column" that is not among the counts."""

    kind: str
    name: str
    reason: str


@dataclass(frozen=True)
class Reading:
    """`names` is the column of the assemblages' names. `file` has no folder, as reports show it.

    `coordinates` says where any are, and `dates` which way time was taken to run.
    """

    file: str
    sheet: str | None
    selection: Selection
    names: str
    assemblages: tuple[str, ...]
    types: tuple[str, ...]
    sherds: float
    left_out: tuple[LeftOut, ...]
    coordinates: str | None = None
    dates: str | None = None

    @property
    def summary(self) -> str:
        source = self.file if self.sheet is None else f"the sheet {self.sheet!r} of {self.file}"
        sentences = [
            f"Read {_some(self.assemblages, 'assemblage')} and {_some(self.types, 'type')} "
            f"from {source}."
        ]
        groups: dict[tuple[str, str], list[str]] = {}
        for kind, name, reason in self.left_out:
            groups.setdefault((kind, reason), []).append(name)
        parts = [
            f"{kind}{'s' * (len(names) > 1)} {listed(names)} ({reason})"
            for (kind, reason), names in groups.items()
        ]
        sentences.append(f"Left out: {'; '.join(parts)}." if parts else "Nothing was left out.")
        if self.coordinates:
            sentences.append(f"Coordinates: {self.coordinates}.")
        if self.dates:
            sentences.append(f"Time runs {self.dates}.")
        return " ".join(sentences)

    def as_dict(self) -> dict[str, Any]:
        """The record as JSON can hold it."""
        left_out = [part._asdict() for part in self.left_out]
        return asdict(self) | {"selection": self.selection.keywords(), "left_out": left_out}

    def attach(self, frame: pd.DataFrame) -> None:
        # As text, because pandas copies `attrs` at every step and writes them to Parquet as JSON.
        frame.attrs[_KEY] = json.dumps(self.as_dict())


def reading_of(counts: pd.DataFrame | None) -> Reading | None:
    """How `counts` came from its file. None if it did not, or has other rows or columns now."""
    if counts is None or not isinstance(text := getattr(counts, "attrs", {}).get(_KEY), str):
        return None
    given = json.loads(text)
    if ({*counts.index}, {*counts.columns}) != ({*given["assemblages"]}, {*given["types"]}):
        return None
    given |= {key: tuple(given[key]) for key in ("assemblages", "types")}
    given["selection"] = Selection(**given["selection"])
    given["left_out"] = tuple(LeftOut(**part) for part in given["left_out"])
    return Reading(**given)


def _some(names: tuple[str, ...], what: str) -> str:
    shown = ", ".join(names) if len(names) < 4 else f"{names[0]} to {names[-1]}"
    return f"{len(names):,} {what}{'s' * (len(names) != 1)} ({shown})"
