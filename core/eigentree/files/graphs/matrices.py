"""Adjacency matrices, with names along both edges, one or neither."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from eigentree.files.graphs.raw import RawGraph
from eigentree.files.numbers import DASHES, is_number, number
from eigentree.files.repairs import Repairs, excerpt
from eigentree.files.tables.rows import Row, is_sequence
from eigentree.files.tables.totals import mentions_a_total, names_a_total
from eigentree.support import limits
from eigentree.support.errors import InputError

_NO_EDGE = ("", *DASHES)
_EDGE_LIST_WIDTH = 3
_EITHER = (
    "These few lines could be an edge list or an adjacency matrix. Add the header source, target, "
    "weight, or give the rows and columns of the matrix names that are not numbers."
)


class _Matrix(NamedTuple):
    names: list[str]
    cells: list[list[str]]


def as_matrix(rows: list[Row], trust_point: bool, repairs: Repairs) -> RawGraph | None:
    """The graph, if `rows` are a matrix. None means that they may be an edge list."""
    matrix = (
        _named_twice(rows, repairs) or _named_above(rows) or _named_beside(rows) or _unnamed(rows)
    )
    if matrix is None:
        return None
    names, cells = matrix
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"The matrix names {excerpt(repeated[0])} twice.")
    if words := {cell for cell in set().union(*cells) if not _is_finite(cell)}:
        for i, row in enumerate(cells):
            for j in (j for j, cell in enumerate(row) if cell in words and i != j):
                raise InputError(
                    f"Row {excerpt(names[i])}, column {excerpt(names[j])} of the matrix: "
                    f"{excerpt(row[j])} is not a number. Write 0 where there is no edge."
                )
    raw = RawGraph({str(name): {} for name in names}, trust_point=trust_point)
    raw.add_matrix(list(raw.nodes), cells)
    _settle_zeros(raw, cells, repairs)
    return raw


def _settle_zeros(raw: RawGraph, cells: list[list[str]], repairs: Repairs) -> None:
    """In a full matrix of distances, 0 is the shortest of edges, and not the lack of one."""
    names, pairs = list(raw.nodes), len(cells) * (len(cells) - 1) // 2
    if 2 * len(raw.edges) < pairs or not all("weight" in given for *_, given in raw.edges):
        return
    place, apart = {name: at for at, name in enumerate(names)}, np.zeros((len(names),) * 2)
    for u, v, given in raw.edges:
        apart[place[u], place[v]] = apart[place[v], place[u]] = float(given["weight"])
    absent = np.argwhere(np.triu(apart == 0, 1)).tolist()
    zeros = [(i, j) for i, j in absent if {cells[i][j], cells[j][i]} - {*_NO_EDGE}]
    if not zeros or apart.diagonal().any():
        return
    # Two things in one place are about as far from each of the others.
    alike = all((abs(apart[i] - apart[j]) <= 0.25 * (apart[i] + apart[j])).all() for i, j in zeros)
    first = " and ".join(excerpt(names[at]) for at in zeros[0])
    if alike and zeros[1:] == [tuple(pair) for pair in absent[1:]] and len(np.unique(apart)) > 3:
        raw.edges += [(names[i], names[j], {"weight": "0"}) for i, j in zeros]
        repairs.note("The matrix holds distances, so 0 was read as one; a blank is no edge", first)
    elif alike or 4 * len(zeros) <= pairs:
        repairs.note("In a matrix that is nearly full, 0 was read as no edge", first)
        raw.doubt = (
            f"The matrix has 0 between {first}. If that means no edge, leave such cells blank. If "
            "it is a distance, write a tiny one such as 1e-9, or use an edge list."
        )


def is_triangle(rows: list[Row]) -> bool:
    """Whether these are the lower half of a matrix, whose tip could be mistaken for a title."""
    steps = all(len(row.cells) == i + 1 and _is_zero(row.cells[-1]) for i, row in enumerate(rows))
    return steps and len(rows) > 1


def _named_twice(rows: list[Row], repairs: Repairs) -> _Matrix | None:
    header, *body = rows
    titles = header.cells
    # With numbers for names, "0 1 2 / 1 3 5 / 2 4 1" is an edge list or a matrix without names.
    if not body or (is_number(titles[0]) and len(titles) > len(body)):
        return None
    total_column, total_row = mentions_a_total(titles[-1]), mentions_a_total(body[-1].cells[0])
    # A node may have such a name. It then meets itself in a 0, and not in a grand total.
    corner = body[-1].cell(len(body))
    if (
        total_column
        and total_row
        and _is_zero(corner)
        and (corner or not names_a_total(titles[-1]))
    ):
        total_column = total_row = False
    titles, body = titles[: len(titles) - total_column], body[: len(body) - total_row]
    names = [row.cells[0] for row in body]
    size = len(names)
    if size < 2 or not titles:
        return None
    # R leaves out the corner cell.
    cornerless = len(titles) == size and max(len(row.cells) for row in body) > size
    columns = titles if cornerless and titles[0] else titles[1:]
    # R and pandas number the rows of an edge list, too.
    narrow = len(columns) <= _EDGE_LIST_WIDTH and all(name.isdigit() for name in names)
    if (order := _order(names, columns)) is None:
        if not titles[0] and all(names) and not narrow:
            odd = next((n for n in names + columns if (n in names) != (n in columns)), names[0])
            raise InputError(
                f"A matrix needs the same names for its rows and columns, and {excerpt(odd)} is "
                "not in both once. An edge list needs the header source, target, weight."
            )
        return None
    cells = _padded(body, 1, size)
    if (narrow or (titles[0] and size < _EDGE_LIST_WIDTH)) and not _is_adjacency(cells):
        if not all(map(_fits, set().union(*cells))):
            return None
        if size < _EDGE_LIST_WIDTH or not _is_symmetric(cells):
            raise InputError(_EITHER)
    for row in body:
        if len(row.cells) > size + 1 + total_column:
            raise InputError(f"Line {row.line} has more cells than the matrix has columns.")
    if total_column or total_row:
        repairs.note("Totals were left out")
    return _Matrix(names, [[row[column] for column in order] for row in cells])


def _order(names: list[str], columns: list[str]) -> list[int] | None:
    """The column of each row, if the two sets of names agree."""
    if columns == [f"V{i + 1}" for i in range(len(names))] and not {*names} & {*columns}:
        return list(range(len(names)))
    for spell in (str, str.lower, _as_r_spells):
        wanted, given = [spell(name) for name in names], [spell(name) for name in columns]
        if sorted(wanted) == sorted(given) and len({*wanted}) == len({*names}):
            place = {name: column for column, name in enumerate(given)}
            return [place[name] for name in wanted]
    return None


def _as_r_spells(name: str) -> str:
    """R turns the column name 13-N-5 into X13.N.5, and leaves the row name alone."""
    plain = "".join(sign if sign.isalnum() or sign == "_" else "." for sign in name)
    return plain if name[:1].isalpha() else f"X{plain}"


def _named_above(rows: list[Row]) -> _Matrix | None:
    names, body = rows[0].cells, rows[1:]
    size = len(body)
    if len(names) != size or not all(names) or any(len(row.cells) > size for row in body):
        return None
    cells = _padded(body, 0, size)
    # Numbers may be a first edge, but a symmetric square below would then repeat another.
    if any(map(is_number, names)) and not (
        size > 2 and (is_sequence(names) or _is_symmetric(cells))
    ):
        return None
    return _Matrix(names, cells) if _is_adjacency(cells) else None


def _named_beside(rows: list[Row]) -> _Matrix | None:
    size = len(rows)
    if any(not len(row.cells) <= size + 1 <= row.width for row in rows):
        return None
    names, cells = [row.cells[0] for row in rows], _padded(rows, 1, size)
    if not all(names) or not _is_adjacency(cells):
        return None
    if any(map(is_number, names)):
        if all(len(row.cells) <= size for row in rows):
            return None
        if size < _EDGE_LIST_WIDTH:
            raise InputError(_EITHER)
    return _Matrix(names, cells)


def _unnamed(rows: list[Row]) -> _Matrix | None:
    size = len(rows)
    extent = max(len(row.cells) for row in rows)
    if extent > size or max(row.width for row in rows) < size:
        return None
    if extent < size and extent <= _EDGE_LIST_WIDTH:
        return None
    cells = _padded(rows, 0, size)
    matrix = _is_adjacency(cells)
    if size == 2:
        matrix = matrix and (_is_symmetric(cells) or _is_half(cells))
    elif size == _EDGE_LIST_WIDTH and all(map(_fits, texts := set().union(*cells))):
        # With an empty diagonal, each of these would make an edge list with a loop or a repeat.
        matrix_like = texts <= {"0", "1"} or _is_symmetric(cells) or (matrix and _is_half(cells))
        if matrix != matrix_like:
            raise InputError(_EITHER)
    return _Matrix([str(i + 1) for i in range(size)], cells) if matrix else None


def _padded(rows: list[Row], start: int, size: int) -> list[list[str]]:
    limits.require_at_most(size, limits.SPECTRUM_NODES, "rows in an adjacency matrix")
    return [(row.cells[start:] + [""] * size)[:size] for row in rows]


def _is_adjacency(cells: list[list[str]]) -> bool:
    """Numbers throughout, with an empty diagonal or, past an edge list's width, symmetric."""
    if len(cells) < 2 or not all(map(_fits, set().union(*cells))):
        return False
    empty_diagonal = all(_is_zero(row[i]) for i, row in enumerate(cells))
    return empty_diagonal or (len(cells) > _EDGE_LIST_WIDTH and _is_symmetric(cells))


def _is_symmetric(cells: list[list[str]]) -> bool:
    return cells == [list(column) for column in zip(*cells, strict=True)]


def _is_half(cells: list[list[str]]) -> bool:
    filled = [i < j for i, row in enumerate(cells) for j, c in enumerate(row) if not _is_zero(c)]
    return len({*filled}) == 1


def _is_finite(cell: str) -> bool:
    """NaN and infinity stand for no edge in some programs, and for an unknown weight in others."""
    return _fits(cell) and not cell[-1:].isalpha()


def _fits(cell: str) -> bool:
    return cell in _NO_EDGE or is_number(cell)


def _is_zero(cell: str) -> bool:
    return cell in _NO_EDGE or 0 in (number(cell), number(cell, ","))
