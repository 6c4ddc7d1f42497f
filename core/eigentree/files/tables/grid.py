"""A sheet's cells with the part that each row and column plays, and how to change those parts."""

from dataclasses import dataclass, replace

from eigentree.files.folders import load_file
from eigentree.files.repairs import Repairs
from eigentree.files.tables.counts import best_attempt
from eigentree.files.tables.roles import Part
from eigentree.files.tables.selection import EVERYTHING, Selection, matches, word_for
from eigentree.files.tables.sheets import sheet_names
from eigentree.files.tables.sites import from_columns, insists
from eigentree.support import limits
from eigentree.support.arguments import require_type
from eigentree.support.errors import InputError, unknown
from eigentree.support.uploads import PathOrUpload

_UNSETTLED = Part("out", "not yet settled")


@dataclass(frozen=True)
class Grid:
    """What the reader makes of a sheet. `problem` says why it gives no counts, if it does not.

    Each `with_` method takes places in `cells`, and gives the selection to read the file with next.
    """

    selection: Selection
    sheets: tuple[str, ...]
    sheet: str | None
    lines: tuple[int, ...]
    cells: tuple[tuple[str, ...], ...]
    titles: tuple[str, ...]
    rows: tuple[Part, ...]
    columns: tuple[Part, ...]
    problem: str | None

    def with_row(self, row: int, role: str) -> Selection:
        """Make a row the "header" or an "assemblage", or leave it "out"."""
        old, line = self._base, self.lines[row]
        if role == "header":
            # Other titles leave nothing of what was said about the columns.
            return Selection(
                sheet=old.sheet,
                transpose=old.transpose,
                header=line,
                min_sherds=old.min_sherds,
                repeats=old.repeats,
                one_site=old.one_site,
            )
        if role not in ("assemblage", "out"):
            raise unknown("role for a row", role, ("header", "assemblage", "out"))
        if self.rows[row].role == "header":
            if role == "out":
                return self.with_row(min(row + 1, len(self.lines) - 1), "header")
            return Selection(sheet=old.sheet, transpose=old.transpose, no_header=True)
        sides = self._having("names")
        names = [cells[sides[0]] for cells in self.cells] if sides else [""] * len(self.cells)
        name, place = names[row], f"line {line}"
        plain = name and names.count(name) == 1 and not matches(name, self.titles)
        drop, keep = (
            [w for w in words if w not in (name, place)] for words in (old.drop, old.keep)
        )
        if role == "out" or not (len(drop) < len(old.drop) or self.rows[row].role == role):
            (drop if role == "out" else keep).append(name if plain else place)
        return replace(old, drop=tuple(drop), keep=tuple(keep))

    def with_column(self, column: int, role: str) -> Selection:
        """Make a column the "names", a "type", "x", "y" or "dates", or leave it "out".

        A second column of dates is taken with the first, as FIRST,LAST.
        """
        new, word = self._freed([column]), self._word(column)
        if role == "dates":
            both = sorted([*self._having("dates")[-1:], column])
            dates = ",".join(dict.fromkeys(map(self._word, both)))
            return replace(new, dates=dates, dates_run=self.selection.dates_run)
        if role in ("x", "y"):
            x, y = new.xy or self._axes(without=[column])
            return replace(new, xy=(word, y) if role == "x" else (x, word))
        if role == "names":
            # Names of the old column no longer pick out rows.
            drop, keep = (self._by_line(words) for words in (new.drop, new.keep))
            return replace(new, names=word, long=None, drop=drop, keep=keep)
        if role not in ("type", "out"):
            raise unknown("role for a column", role, ("names", "type", "x", "y", "dates", "out"))
        if self.columns[column].role == "names":
            raise InputError("That column holds the names. First choose another for them.")
        if role == "type":
            return replace(new, keep=(*new.keep, word))
        return replace(new, drop=(*new.drop, word))

    def with_types(self, first: int, last: int) -> Selection:
        """Count only the columns from `first` to `last`."""
        first, last = sorted((first, last))
        new = self._freed(list(range(first, last + 1)))
        words = dict.fromkeys((self._word(first), self._word(last)))
        keep = tuple(word for word in new.keep if not matches(word, self.titles))
        return replace(new, types=("..".join(words),), keep=keep, long=None)

    @property
    def _base(self) -> Selection:
        # Once the user has spoken of this sheet, no guess may move on to another.
        return replace(self.selection, sheet=self.sheet) if self.sheets[1:] else self.selection

    def _having(self, role: str) -> list[int]:
        return [column for column, part in enumerate(self.columns) if part.role == role]

    def _word(self, column: int) -> str:
        word = word_for(self.titles, column)
        rows = (cells for cells, part in zip(self.cells, self.rows) if part.role != "header")  # noqa: B905
        sides = self._having("names")
        clash = sides and any(cells[sides[0]] == word for cells in rows)
        return f"column {column + 1}" if clash else word

    def _axes(self, without: list[int]) -> list[str]:
        found = ([c for c in self._having(axis) if c not in without] for axis in "xy")
        return [self._word(columns[0]) if columns else "" for columns in found]

    def _by_line(self, words: tuple[str, ...]) -> tuple[str, ...]:
        lines: dict[str, list[str]] = {}
        for side in self._having("names"):
            for line, cells in zip(self.lines, self.cells, strict=True):
                if not matches(cells[side], self.titles):
                    lines.setdefault(cells[side], []).append(f"line {line}")
        return tuple(place for word in words for place in lines.get(word, [word]))

    def _freed(self, columns: list[int]) -> Selection:
        """The selection with nothing said of `columns`."""
        old = self._base

        def others(words: tuple[str, ...]) -> tuple[str, ...]:
            kept = []
            for word in words:
                found = matches(word, self.titles)
                touched = not set(found).isdisjoint(columns)
                kept += [self._word(c) for c in found if c not in columns] if touched else [word]
            return tuple(kept)

        axes = tuple(self._axes(without=columns)) if old.xy else ()
        dates = old.dates
        if not set(dated := self._having("dates")).isdisjoint(columns):
            dates = ",".join(self._word(c) for c in dated if c not in columns) or None
        return replace(
            old,
            drop=others(old.drop),
            keep=others(old.keep),
            xy=axes if any(axes) else None,
            dates=dates,
            dates_run=old.dates_run if dates or old.one_site else None,
        )


def read_grid(source: PathOrUpload, selection: Selection = EVERYTHING) -> Grid:
    """The sheet that `read_counts` would read, even if it would then refuse it."""
    require_type(selection, Selection, "The selection")
    upload = load_file(source)
    attempt = best_attempt(upload, selection)
    roles, problem = attempt.roles, None
    try:
        from_columns(attempt, insists(replace(selection, units=None)))
        if selection.dates:
            attempt.dates(Repairs())
    except InputError as error:
        if not roles.shown:
            raise
        problem = str(error)
    width = max(len(row.cells) for row in roles.shown)
    limits.require_at_most(width * len(roles.shown), limits.TABLE_CELLS, f"cells in {upload.name}")
    return Grid(
        selection=selection,
        sheets=tuple(sheet_names(upload)),
        sheet=attempt.sheet.name,
        lines=tuple(row.line for row in roles.shown),
        cells=tuple((*map(str, r.cells), *[""] * (width - len(r.cells))) for r in roles.shown),
        titles=(*roles.titles, *[""] * (width - len(roles.titles)))[:width],
        rows=tuple(roles.rows.get(row.line, _UNSETTLED) for row in roles.shown),
        columns=tuple(roles.columns.get(column, _UNSETTLED) for column in range(width)),
        problem=problem,
    )
