"""Graphs kept as tables: edge lists, and what tells them from adjacency matrices."""

import re

from eigentree.errors import InputError
from eigentree.files.draft import Draft
from eigentree.files.matrices import as_matrix
from eigentree.files.numbers import is_number
from eigentree.files.repairs import Repairs, quoted
from eigentree.files.rows import Row, Table, split_text, without_margins
from eigentree.files.text import tidy
from eigentree.files.totals import names_a_total

_COMMENT = re.compile(r"^[ \t]*+(?:[#%](?!\d)|//).*+", re.M)
_TRAILING_COMMENT = re.compile(r"(?<=\S)[ \t]++# .*+")
_NETWORKX_DATA = re.compile(r"(?<=[ \t,;])\{(?:'[^{}\n]*+)?\}[ \t]*+$", re.M)
_NETWORKX_WEIGHT = re.compile(r"'weight': (?:np\.\w+\()?'?([^,})']*)")
_THING = r"(node|vertex|site|assemblage|id|name|label|v|var|x|end|actor)"
_ENDS = [
    (re.compile(rf"{_THING}?{first}{_THING}*"), re.compile(rf"{_THING}?{second}{_THING}*"))
    for first, second in [
        (
            "(source|src|from|origin|start|parent|ego)",
            "(target|tgt|dst|dest|destination|to|end|child|alter)",
        )
    ]
]
_NUMBERED_ENDS = re.compile(rf"{_THING}(?:1 \1[2]|a \1b|i \1j|0 \1[1])|u v|i j")
_WEIGHT_TITLES = ("weight", "weights", "w", "value", "distance", "dist", "strength", "length")
_MISSING = ("na", "n/a", "null", "none", "?", "-")
_ADVICE = "Give an edge list the header source, target, weight, and quote names that hold spaces."


def parse_edge_text(text: str, repairs: Repairs) -> Draft:
    def weight_only(data: re.Match[str]) -> str:
        return weight[1] if (weight := _NETWORKX_WEIGHT.search(data[0])) else ""

    def blank(comment: re.Match[str]) -> str:
        if comment[0].lstrip()[1:2].isalpha():
            repairs.note("Lines that begin with # or % were taken as comments", quoted(comment[0]))
        return ""

    text = _TRAILING_COMMENT.sub("", _COMMENT.sub(blank, text))
    return parse_table(split_text(_NETWORKX_DATA.sub(weight_only, text)), repairs)


def parse_sif(text: str) -> Draft:
    """Cytoscape's simple interaction format: a node, a kind of edge, and its neighbours."""
    draft = Draft()
    separator = "\t" if "\t" in text else None
    for line, content in enumerate(text.split("\n"), 1):
        words = [word for word in map(tidy, content.split(separator)) if word]
        if len(words) == 2:
            raise InputError(f"Line {line}: SIF needs a node, a kind of edge and another node.")
        draft.nodes.update({name: {} for name in words[:1] + words[2:]})
        draft.edges += [(words[0], target, {}) for target in words[2:]]
    return draft


def parse_table(table: Table, repairs: Repairs) -> Draft:
    rows = table.rows
    # A header that names the two ends settles both where the table starts and what it is.
    start = next((i for i, row in enumerate(rows[:20]) if _is_header(row, rows)), None)
    if start is not None and all(
        row.filled != rows[start].filled
        or table.separator == " "
        or not any(map(is_number, row.cells[2:]))
        for row in rows[:start]
    ):
        for row in rows[:start]:
            repairs.note("Lines above or below the table were passed over", row.shown())
        header, *body = without_margins(Table(rows[start:], table.separator), repairs)
        return _edges(table, body, header, repairs)
    rows = without_margins(table, repairs)
    if (matrix := as_matrix(rows, table.trust_point, repairs)) is not None:
        return matrix
    first, *rest = rows
    if _is_unusual_header(first, rest):
        repairs.note("The first line was taken as a header", first.shown())
        rows = rest
    elif rest and not _recurs(first, rest) and len(first.cells) == 2:
        repairs.note(
            "The first line was read as an edge, though its names occur nowhere else; "
            "if it is a header, call the columns source and target",
            first.shown(),
        )
    return _edges(table, rows, None, repairs)


def _key(title: str) -> str:
    return re.sub(r"[\W_]", "", title.lower())


def _end_columns(row: Row) -> tuple[int, int] | None:
    keys = [_key(cell) for cell in row.cells]
    for first, second in _ENDS:
        sources = [i for i, key in enumerate(keys) if first.fullmatch(key)]
        targets = [i for i, key in enumerate(keys) if second.fullmatch(key)]
        if sources and targets and sources[0] != targets[0]:
            return sources[0], targets[0]
    for i in range(len(keys) - 1):
        if _NUMBERED_ENDS.fullmatch(f"{keys[i]} {keys[i + 1]}"):
            return i, i + 1
    return None


def _is_header(row: Row, rows: list[Row]) -> bool:
    """Nodes may be called "start" or "node1" too, but then other lines have such names."""
    if (columns := _end_columns(row)) is None or any(map(is_number, row.cells)):
        return False
    titles = {row.cells[column] for column in columns}
    names = {cell for other in rows if other.cells != row.cells for cell in other.cells}
    if titles & names:
        return False
    stems = {title.rstrip("0123456789") for title in titles}
    like = len(stems) == 1 and any(name.rstrip("0123456789") in stems for name in names)
    return len(row.cells) > 2 or not like


def _recurs(row: Row, rows: list[Row]) -> bool:
    return any(name in other.cells[:2] for other in rows for name in row.cells[:2])


def _is_unusual_header(first: Row, rest: list[Row]) -> bool:
    """Words over columns of numbers."""
    if not rest or len(first.cells) > 3 or any(map(is_number, first.cells)) or _recurs(first, rest):
        return False
    if len(first.cells) == 3:
        return first.cells[2].lower() not in _MISSING and any(is_number(r.cell(2)) for r in rest)
    return all(is_number(row.cell(0)) and is_number(row.cell(1)) for row in rest)


def _weight_column(
    header: Row, rows: list[Row], ends: tuple[int, int], repairs: Repairs
) -> int | None:
    keys = [_key(re.sub(r"\(.*|\[.*", "", cell)).removeprefix("edge") for cell in header.cells]
    if keys.count("weight") > 1:
        raise InputError(f"Line {header.line}: two columns are called weight.")
    column = next((keys.index(title) for title in _WEIGHT_TITLES if title in keys), None)
    if column is None:
        others = [
            i for i, key in enumerate(keys) if i not in ends and key not in ("", "id", "index")
        ]
        numeric = [i for i in others if any(is_number(row.cell(i)) for row in rows)]
        if len(numeric) != 1 or len(others) != 1:
            for i in numeric:
                repairs.note("Columns not called weight were ignored", quoted(header.cells[i]))
            return None
        column = numeric[0]
    if keys[column] != "weight":
        repairs.note(
            "Weights were taken from a column of another name", quoted(header.cells[column])
        )
    return column


def _edges(table: Table, rows: list[Row], header: Row | None, repairs: Repairs) -> Draft:
    source, target = ends = (_end_columns(header) if header else None) or (0, 1)
    weight = _weight_column(header, rows, ends, repairs) if header else 2
    width = len(header.cells) if header else 3
    kind = (
        next((i for i, c in enumerate(header.cells) if _key(c) == "type"), None) if header else None
    )
    draft = Draft(trust_point=table.trust_point)
    for row in rows:
        if header and row.cells == header.cells:
            repairs.note("A repeated header was passed over", f"line {row.line}")
            continue
        u, v = row.cell(source), row.cell(target)
        if not (u and v) and (names_a_total(u or v) or (row is rows[-1] and not (u or v))):
            repairs.note("Totals were left out", row.shown())
            continue
        if not (u and v):
            raise InputError(f"An edge needs two nodes ({row.shown()}).")
        if len(row.cells) > width:
            raise InputError(
                f"This is neither a square adjacency matrix nor an edge list of {width} columns: "
                f"{row.shown()}, has {len(row.cells)} cells. {_ADVICE}"
            )
        text = "" if weight is None else row.cell(weight)
        if (
            (not header or table.separator == " ")
            and text
            and not is_number(text)
            and text.lower() not in _MISSING
        ):
            raise InputError(f"Line {row.line}: the weight {quoted(text)} is no number. {_ADVICE}")
        draft.directed |= kind is not None and row.cell(kind).lower() == "directed"
        draft.add_edge(u, v, {"weight": text} if text else {})
    draft.imply_nodes()
    return draft
