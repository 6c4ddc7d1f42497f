"""Counts together with the place of each assemblage, from their own columns or another file."""

from dataclasses import replace

import pandas as pd

from eigentree.files.folders import load_file, path_of
from eigentree.files.repairs import Repairs
from eigentree.files.tables.axes import Axes
from eigentree.files.tables.coordinates import Places, places_in, places_of
from eigentree.files.tables.counts import Attempt, best_attempt
from eigentree.files.tables.rows import Row
from eigentree.files.tables.selection import EVERYTHING, Selection
from eigentree.files.tables.sheets import is_workbook
from eigentree.support.arguments import require_type
from eigentree.support.errors import InputError, listed, prefix_errors
from eigentree.support.uploads import PathOrUpload, Upload


def read_sites(
    counts: PathOrUpload, coordinates: PathOrUpload | None = None, selection: Selection = EVERYTHING
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """A table of counts, and the coordinates of its assemblages if there are any.

    They come from the file `coordinates` or, without one, from columns of the counts. In either,
    `selection.xy` can name the two columns. Every assemblage with sherds has one position.
    """
    require_type(selection, Selection, "The selection")
    table = load_file(counts)
    other = None if coordinates is None else load_file(coordinates)
    needed = other is not None or insists(selection)
    if other and other.content == table.content and not is_workbook(table):
        other = None
    attempt = best_attempt(table, replace(selection, xy=None) if other else selection)
    attempt.roles.selection = selection
    found = _from_file(other, attempt) if other else from_columns(attempt, needed)
    with attempt.roles.repairs:
        if found is None:
            return attempt.frame(), None
        places, repairs = found
        source = f" of {path_of(other.name).name}" if other else ""
        units = "in degrees" if places.degrees else "on a flat grid"
        with repairs:
            return attempt.frame(f"{' and '.join(places.titles)}{source}, {units}"), places.frame()


def insists(selection: Selection) -> bool:
    """Whether the user spoke of coordinates, so that going on without them would be wrong."""
    return bool(selection.units or (selection.xy and all(selection.xy)))


def _named_rows(attempt: Attempt) -> list[tuple[str, Row]]:
    """The rows of each assemblage that has sherds, and so needs a place."""
    sherds = dict(zip(attempt.found.names, attempt.found.values.sum(axis=1), strict=True))
    return [(name, row) for name, row in attempt.named_rows if sherds[name]]


def _from_file(upload: Upload, attempt: Attempt) -> tuple[Places, Repairs]:
    # Repeats that were kept apart have new names, and the file knows them by the old one.
    written = {name: attempt.roles.name(row) for name, row in _named_rows(attempt)}
    asked = Selection(xy=attempt.roles.selection.xy, units=attempt.roles.selection.units)
    places, repairs = places_in(upload, asked, set(written.values()))
    known: dict[str, list[tuple[float, float]]] = {}
    for name, x, y in places.points:
        known.setdefault(name, []).append((x, y))
    points = [
        (name, *point)
        for name, old in written.items()
        for point in known.get(name) or known.get(old, [])
    ]
    with prefix_errors(upload.name):
        return _one_each(replace(places, points=points), list(written)), repairs


def from_columns(attempt: Attempt, needed: bool) -> tuple[Places, Repairs] | None:
    named, roles = _named_rows(attempt), attempt.roles
    axes = roles.having("x") + roles.having("y")
    if len(axes) < 2:
        if needed:
            raise InputError(
                f"{attempt.file}: No columns of coordinates were found. Name them with --xy X,Y, "
                "or give a file of them with --coordinates."
            )
        return None
    try:
        # A long table may give each site's position only once, so blank rows are no news.
        given = [(name, row) for name, row in named if any(map(row.cell, axes))]
        repairs = Repairs(attempt.file)
        places = places_of(
            given, roles.titles, Axes(*axes), roles.trust_point, roles.selection, repairs
        )
        return _one_each(places, list(dict(named))), repairs
    except InputError as error:
        if needed:
            raise InputError(f"{attempt.file}: {error}") from error
        roles.repairs.note("The columns of coordinates were not used", str(error).rstrip("."))
        return None


def _one_each(places: Places, names: list[str]) -> Places:
    given = [name for name, _, _ in places.points]
    if missing := sorted(set(names) - set(given), key=names.index):
        raise InputError(
            f"The coordinates give no position for: {listed(missing)}. "
            "Use --drop to leave an assemblage out."
        )
    if len(given) > len(names):
        several = [name for name in names if given.count(name) > 1]
        raise InputError(f"The coordinates give several positions for: {listed(several)}.")
    return places
