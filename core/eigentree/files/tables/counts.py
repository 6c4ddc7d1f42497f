"""Count tables: assemblages down the side, types along the top."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from eigentree.files.folders import load_file, path_of
from eigentree.files.repairs import Repairs, excerpt
from eigentree.files.tables.counting import CountTable, count_table
from eigentree.files.tables.dates import Dates, counts_back, parse_dates
from eigentree.files.tables.record import Reading
from eigentree.files.tables.roles import Roles
from eigentree.files.tables.rows import Row
from eigentree.files.tables.selection import Selection, date_columns
from eigentree.files.tables.sheets import Candidate, tables_in
from eigentree.support.arguments import require_type
from eigentree.support.errors import InputError, listed, prefix_errors
from eigentree.support.uploads import PathOrUpload, Upload


def read_counts(
    source: PathOrUpload,
    *,
    sheet: str | None = None,
    transpose: bool = False,
    header: int | None = None,
    no_header: bool = False,
    names: str | None = None,
    types: str | Sequence[str] = (),
    drop: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    min_sherds: int = 0,
    long: str | Sequence[str] | None = None,
    repeats: str | None = None,
    xy: str | Sequence[str] | None = None,
    dates: str | None = None,
    one_site: bool = False,
    dates_run: str | None = None,
) -> pd.DataFrame:
    """Open a table of assemblages by types: delimited text, or a sheet of an Excel workbook.

    The index holds the assemblages' names as text. The values are integers, unless the table
    holds halves or percentages. Blank cells are 0. Titles, totals and columns of other things are
    left out, each with an `EigentreeWarning`, and `reading_of` the frame lists them. The keywords
    overrule those guesses, and are described under `Selection`.
    """
    said = dict(locals())
    del said["source"]
    attempt = best_attempt(load_file(source), Selection(**said))
    frame = attempt.frame()
    attempt.roles.repairs.issue()
    return frame


def read_dates(counts: PathOrUpload, selection: Selection) -> pd.DataFrame | None:
    """The dates that `selection` finds in a table of counts, or None if it asks for none.

    For each assemblage, `first` and `last` rise with time and are NaN where unknown, and `label`
    is the date as written. Phases are numbered from 0. One site has dates of its own only if its
    rows run back in time.
    """
    require_type(selection, Selection, "The selection")
    if not selection.dates and selection.dates_run != "back":
        return None
    upload = load_file(counts)
    attempt = best_attempt(upload, selection)
    if selection.xy and isinstance(attempt.outcome, InputError):
        # Those columns may be in a file of coordinates.
        attempt = best_attempt(upload, replace(selection, xy=None))
    with Repairs(upload.name) as repairs:
        return attempt.dates(repairs).frame([name for name, _ in attempt.named_rows])


@dataclass(frozen=True)
class Attempt:
    """A sheet read as counts, as far as that went."""

    file: str
    sheet: Candidate
    roles: Roles
    outcome: CountTable | InputError

    @property
    def like_counts(self) -> bool:
        """A slip in one cell is reason to refuse a sheet, and not to go on to another."""
        wide = len(self.roles.having("type")) > 1 and not self.roles.site_by_site
        return wide or bool(self.roles.having("count"))

    @property
    def found(self) -> CountTable:
        if isinstance(self.outcome, CountTable):
            return self.outcome
        message = f"{self.file}: {self.outcome}"
        if others := listed(map(excerpt, self.sheet.others)):
            name = excerpt(self.sheet.name)
            message += f" This is the sheet {name}; --sheet picks another ({others})."
        raise InputError(message) from self.outcome

    @property
    def named_rows(self) -> list[tuple[str, Row]]:
        parts = zip(self.found.names, self.found.rows, strict=True)
        return [(name, row) for name, rows in parts for row in rows]

    def dates(self, repairs: Repairs) -> Dates:
        """One for each of `named_rows`: from the columns of dates, or else by the rows' order."""
        named, titles, selection = self.named_rows, self.roles.titles, self.roles.selection
        if columns := date_columns(selection, titles):
            cells = [[row.cell(column) for column in columns] for _, row in named]
            title = " ".join(titles[column] for column in columns)
            with prefix_errors(f"{self.file}: --dates {selection.dates}"):
                return parse_dates(cells, title, selection.dates_run, repairs)
        back, side = selection.dates_run == "back", self.roles.side
        if not selection.dates_run and side is not None and counts_back(titles[side]):
            doubt = "The first row was taken as the earliest; --dates-run back makes it the latest"
            repairs.note(doubt, excerpt(titles[side]))
        names = self.found.names[:: -1 if back else 1]
        ranks = {name: (float(rank), float(rank)) for rank, name in enumerate(names)}
        direction = (
            f"with the rows of one site, from {names[0]} (earliest) to {names[-1]} (latest); "
            f"--dates-run {'forward' if back else 'back'} turns that round"
        )
        return Dates([ranks[name] for name, _ in named], [name for name, _ in named], direction)

    def frame(self, coordinates: str | None = None) -> pd.DataFrame:
        found, roles = self.found, self.roles
        timed = roles.selection.dates or roles.selection.one_site
        frame = pd.DataFrame(
            found.values if (found.values % 1).any() else found.values.astype(np.int64),
            index=pd.Index(found.names, name="assemblage"),
            columns=found.types,
        )
        Reading(
            file=path_of(self.file).name,
            sheet=self.sheet.name,
            selection=roles.selection,
            names="none" if roles.side is None else roles.word(roles.side),
            assemblages=tuple(found.names),
            types=tuple(found.types),
            sherds=float(found.values.sum()),
            left_out=tuple(roles.left_out),
            coordinates=coordinates,
            dates=self.dates(roles.repairs).direction if timed else None,
        ).attach(frame)
        return frame


def best_attempt(upload: Upload, selection: Selection) -> Attempt:
    """The sheet asked for, or else the first that holds counts, or else the first."""
    attempts = (_attempt(upload.name, s, selection) for s in tables_in(upload, selection.sheet))
    first = next(attempts)
    return first if first.like_counts else next((a for a in attempts if a.like_counts), first)


def _attempt(file: str, sheet: Candidate, selection: Selection) -> Attempt:
    roles = Roles(selection, Repairs(file))
    if sheet.others:
        repair = "Of several sheets, the first with counts was read; --sheet picks another"
        roles.repairs.note(repair, excerpt(sheet.name))
    try:
        return Attempt(file, sheet, roles, count_table(sheet.read(roles.repairs), roles))
    except InputError as error:
        return Attempt(file, sheet, roles, error)
