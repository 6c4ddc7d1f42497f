"""The part that each row and column of a sheet plays, noted as the reader settles it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from eigentree.files.repairs import Repairs, excerpt
from eigentree.files.tables.record import LeftOut
from eigentree.files.tables.rows import Row
from eigentree.files.tables.selection import Selection, word_for

DROPPED, TOTAL, OUTSIDE = "dropped", "a total", "outside the table"


class Part(NamedTuple):
    """What a row or column is read as and, if that is "out", why."""

    role: str
    reason: str = ""


@dataclass
class Roles:
    """It is filled in step by step, so that a refusal still leaves what was known by then."""

    selection: Selection
    repairs: Repairs
    shown: list[Row] = field(default_factory=list)
    """Every line, as the reader has it: turned, or with the header moved, where it was."""
    titles: list[str] = field(default_factory=list)
    side: int | None = None
    """The column of names."""
    rows: dict[int, Part] = field(default_factory=dict)
    columns: dict[int, Part] = field(default_factory=dict)
    kept: set[tuple[str, str]] = field(default_factory=set)
    """The kind and name of each row and column that no guess may leave out."""
    left_out: dict[LeftOut, None] = field(default_factory=dict)
    breaks: list[int] = field(default_factory=list)
    """The columns of names or text, which never stand among the types."""
    trust_point: bool = True
    presence: bool = False
    site_by_site: bool = False

    def having(self, role: str) -> list[int]:
        return sorted(column for column, part in self.columns.items() if part.role == role)

    def free(self) -> list[int]:
        return [column for column in range(len(self.titles)) if column not in self.columns]

    def word(self, column: int) -> str:
        return word_for(self.titles, column)

    def name(self, row: Row) -> str:
        return f"line {row.line}" if self.side is None else str(row.cell(self.side))

    def leave_row(self, line: int, name: str, reason: str) -> None:
        self.rows[line] = Part("out", reason)
        self.left_out[LeftOut("row", name or f"line {line}", reason)] = None

    def leave_column(self, column: int, reason: str, repair: str | None = None) -> None:
        """A guess has a `repair` to warn of. What the user asked for has none."""
        title = str(self.titles[column])
        self.columns[column] = Part("out", reason)
        self.left_out[LeftOut("column", title or self.word(column), reason)] = None
        if repair:
            self.repairs.note(repair, excerpt(title) if title else self.word(column))
