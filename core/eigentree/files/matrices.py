"""Adjacency matrices, with names along both edges, one or neither."""

from collections import Counter

from eigentree.errors import InputError
from eigentree.files.draft import Draft
from eigentree.files.numbers import is_number, number
from eigentree.files.repairs import Repairs, quoted
from eigentree.files.rows import Row
from eigentree.files.totals import names_a_total

_NO_EDGE = ("", "-", "–", "—", ".")
_Cells = list[list[str]]


def as_matrix(rows: list[Row], trust_point: bool, repairs: Repairs) -> Draft | None:
    """The graph, if `rows` are a matrix. None means that they may be an edge list."""
    found = _named_twice(rows, repairs) or _named_once(rows) or _unnamed(rows, repairs)
    if found is None:
        return None
    names, cells = found
    for text in dict.fromkeys(cell for row in cells for cell in row):
        if text not in _NO_EDGE and not is_number(text):
            for i, row in enumerate(cells):
                for j, cell in enumerate(row):
                    if cell == text and i != j:
                        raise InputError(
                            f"Row {quoted(names[i])}, column {quoted(names[j])} of the matrix: "
                            f"{quoted(text)} is not a number. Write 0 where there is no edge."
                        )
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"The matrix names {quoted(repeated[0])} twice.")
    draft = Draft({name: {} for name in names}, trust_point=trust_point)
    draft.add_matrix(names, cells)
    return draft


def _padded(rows: list[Row], start: int, size: int) -> _Cells:
    return [row.cells[start:] + [""] * (size + start - max(len(row.cells), start)) for row in rows]


def _mangled(name: str) -> str:
    """R turns the column name 13-N-5 into X13.N.5, and leaves the row name alone."""
    plain = "".join(sign if sign.isalnum() or sign == "_" else "." for sign in name)
    return plain if name[:1].isalpha() else f"X{plain}"


def _named_twice(rows: list[Row], repairs: Repairs) -> tuple[list[str], _Cells] | None:
    header, *body = rows
    titles = header.cells
    totals = (
        bool(body) and names_a_total(titles[-1]),
        bool(body) and names_a_total(body[-1].cells[0]),
    )
    titles, body = titles[: len(titles) - totals[0]], body[: len(body) - totals[1]]
    size = len(body)
    if size < 2 or len(titles) not in (size, size + 1):
        return None
    names = [row.cells[0] for row in body]
    columns = titles[-size:]
    cornered = len(titles) > size
    if not cornered and max(len(row.cells) for row in body) <= size:
        return None
    wanted = next(
        (w for w in (names, [_mangled(name) for name in names]) if sorted(w) == sorted(columns)),
        None,
    )
    if wanted is None:
        if cornered and not titles[0] and all(names):
            if columns == [f"V{i + 1}" for i in range(size)]:
                return names, _padded(body, 1, size)
            odd = next((name for name in names if name not in columns), names[0])
            raise InputError(f"The matrix has a row {quoted(odd)}, and no one column of that name.")
        return None
    # With numbers for names, "0 1 2 / 1 3 5 / 2 4 1" is an edge list or a matrix without names.
    if cornered and is_number(titles[0]):
        return None
    if size == 2 and titles[0] and not all(map(_fits, (c for row in body for c in row.cells[1:]))):
        return None
    for row in body:
        if len(row.cells) > size + 1 + totals[0]:
            raise InputError(f"Line {row.line} has more cells than the matrix has columns.")
    if any(totals):
        repairs.note("Totals were left out")
    place = {name: column for column, name in enumerate(columns)}
    order = [place[name] for name in wanted]
    return names, [[row[column] for column in order] for row in _padded(body, 1, size)]


def _fits(cell: str) -> bool:
    return cell in _NO_EDGE or is_number(cell)


def _named_once(rows: list[Row]) -> tuple[list[str], _Cells] | None:
    header, *body = rows
    size = len(body)
    if len(header.cells) == size and all(header.cells) and all(len(r.cells) <= size for r in body):
        cells = _padded(body, 0, size)
        numbered = header.cells in ([str(i + first) for i in range(size)] for first in (0, 1))
        if (numbered or not any(map(is_number, header.cells))) and _is_adjacency(cells):
            return header.cells, cells
    size = len(rows)
    names = [row.cells[0] for row in rows]
    if all(len(row.cells) <= size + 1 for row in rows) and not any(map(_fits, names)):
        if size <= 3 or 2 * max(len(row.cells) for row in rows) > size:
            cells = _padded(rows, 1, size)
            if _is_adjacency(cells) and all(row.width > size for row in rows):
                return names, cells
    return None


def _is_adjacency(cells: _Cells) -> bool:
    """Numbers throughout, with an empty diagonal or, past an edge list's width, symmetric."""
    if len(cells) < 2 or not all(map(_fits, {cell for row in cells for cell in row})):
        return False
    diagonal = [row[i] for i, row in enumerate(cells)]
    empty = all(cell in _NO_EDGE or 0 in (number(cell), number(cell, ",")) for cell in diagonal)
    return empty or (len(cells) > 3 and _is_symmetric(cells))


def _is_symmetric(cells: _Cells) -> bool:
    return cells == [list(column) for column in zip(*cells, strict=True)]


def _unnamed(rows: list[Row], repairs: Repairs) -> tuple[list[str], _Cells] | None:
    size = len(rows)
    if max(len(row.cells) for row in rows) > size or max(row.width for row in rows) < size:
        return None
    if size > 3 and max(len(row.cells) for row in rows) <= 3:
        return None
    cells = _padded(rows, 0, size)
    if size == 3 and not any(row[2] for row in cells):
        return None
    if _is_adjacency(cells):
        if size <= 3:
            repairs.note("The numbers were read as an adjacency matrix, and not as an edge list")
        return [str(i + 1) for i in range(size)], cells
    binary = all(cell in ("0", "1") for row in cells for cell in row)
    if size == 3 and (binary or _is_symmetric(cells)) and all(map(_fits, cells[0])):
        raise InputError(
            "These three lines could be an edge list or an adjacency matrix. Add the header "
            "source, target, weight, or name the rows and columns of the matrix."
        )
    return None
