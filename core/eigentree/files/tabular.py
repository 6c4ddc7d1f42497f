"""Graphs kept as tables: edge lists, and what tells them from adjacency matrices."""

import re

from eigentree.errors import InputError
from eigentree.files.draft import Draft
from eigentree.files.matrices import as_matrix, is_triangle
from eigentree.files.numbers import is_number
from eigentree.files.repairs import Repairs, quoted
from eigentree.files.rows import Row, Table, are_numbered, pass_over, split_text, without_margins
from eigentree.files.text import tidy
from eigentree.files.titles import Columns, columns_of, is_header
from eigentree.files.totals import names_a_total

_COMMENT = re.compile(r"^[ \t]*+(?:[#%](?!\d)|//).*+", re.M)
_TRAILING_COMMENT = re.compile(r'^( *+[^\s,;"]++(?: ++[^\s,;"#]++){1,2}+) ++# [^\t\n]*+$', re.M)
_NETWORKX_DATA = re.compile(r"(?<=[ \t,;])\{(?:'[^{}\n]*+)?\}[ \t]*+$", re.M)
_NETWORKX_WEIGHT = re.compile(r"'weight': (?:np\.\w+\()?'?([^,})']*)")
_ARROW = re.compile(r"^( *+[^\s,;]++) ++(?:--|->|<->) ", re.M)
_DECIMAL = re.compile(r"-?\d+[.,]\d+")
_MISSING = ("", "na", "n/a", "null", "none", "?", "-")
_MOST_TITLE_LINES = 20
_ADVICE = "Give an edge list the header source, target, weight, and quote names that hold spaces."


def parse_edge_text(text: str, repairs: Repairs) -> Draft:
    def weight_only(data: re.Match[str]) -> str:
        return weight[1] if (weight := _NETWORKX_WEIGHT.search(data[0])) else ""

    def blank(comment: re.Match[str]) -> str:
        # Without a space after the sign, it might have been a name.
        if comment[0].lstrip()[1:2].isalpha():
            repairs.note("Lines that begin with # or % were taken as comments", quoted(comment[0]))
        return ""

    text = _ARROW.sub(r"\1 ", _COMMENT.sub(blank, text))
    # Between commas, "Pit # 4" is a name.
    if "," not in (uncommented := _TRAILING_COMMENT.sub(r"\1", text)):
        text = uncommented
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
    if (start := _header_position(table.rows)) is not None:
        pass_over(table.rows[:start], repairs)
        header, *rows = without_margins(Table(table.rows[start:], table.separator), repairs)
        spaced = table.separator != ","
        if (
            spaced
            and are_numbered(rows)
            and all(len(row.cells) == header.width + 1 for row in rows)
        ):
            # R gives its column of row numbers no title.
            header = Row(header.line, ["", *header.cells], header.width + 1)
        return _edges(table, rows, header, repairs)
    rows = table.rows if is_triangle(table.rows) else without_margins(table, repairs)
    if (matrix := as_matrix(rows, table.trust_point, repairs)) is not None:
        return matrix
    return _edges(table, _without_odd_header(rows, repairs), None, repairs)


def _header_position(rows: list[Row]) -> int | None:
    """A header that names the two ends settles both where the table starts and what it is."""
    for position, row in enumerate(rows[:_MOST_TITLE_LINES]):
        if is_header(row, rows):
            below = {cell for other in rows[position:] for cell in other.cells[:2]}
            # Edges above it, or a matrix's names, show that the line is data after all.
            if not any(
                other.filled > 1 and below & {*other.cells[:2]} for other in rows[:position]
            ):
                return position
    return None


def _without_odd_header(rows: list[Row], repairs: Repairs) -> list[Row]:
    """Drop a first line of words that stand over columns of numbers."""
    first, *rest = rows
    sizes = len({name for row in rest for name in row.cells[:2]}), len(rest)
    if first.cells == [str(size) for size in sizes]:
        repairs.note(
            "The first line was read as an edge; if it counts the nodes and edges, delete it",
            first.shown(),
        )
    if not rest or len(first.cells) > 3 or any(map(is_number, first.cells)):
        return rows
    if any(name in row.cells[:2] for row in rest for name in first.cells[:2]):
        return rows
    if len(first.cells) == 3:
        weighted = any(is_number(row.cell(2)) for row in rest)
        titles = weighted and first.cells[2].lower() not in _MISSING
    else:
        titles = any(all(is_number(row.cell(column)) for row in rest) for column in range(3))
    if titles:
        repairs.note("The first line was taken as a header", first.shown())
        return rest
    repairs.note(
        "The first line was read as an edge, though its names occur nowhere else; "
        "if it is a header, call the columns source and target",
        first.shown(),
    )
    return rows


def _edges(table: Table, rows: list[Row], header: Row | None, repairs: Repairs) -> Draft:
    columns = columns_of(header, rows, repairs) if header else Columns()
    # Without these two, a word where the weight should be is likely part of a name.
    sure_of_columns = header is not None and table.separator != " "
    if header is None:
        _refuse_weights_as_names(rows)
    draft = Draft(trust_point=table.trust_point)
    for row in rows:
        u, v = row.cell(columns.source), row.cell(columns.target)
        weight = "" if columns.weight is None else row.cell(columns.weight)
        if header and row.cells == header.cells:
            repairs.note("A repeated header was passed over", f"line {row.line}")
        elif not (u and v) and (names_a_total(u or v) or (row is rows[-1] and not (u or v))):
            repairs.note("Totals were left out", row.shown())
        elif len(row.cells) > columns.width:
            raise InputError(
                f"This is neither a square adjacency matrix nor an edge list of {columns.width} "
                f"columns: {row.shown()}, has {len(row.cells)} cells. {_ADVICE}"
            )
        elif not (u and v):
            raise InputError(f"An edge needs two nodes ({row.shown()}).")
        elif not (sure_of_columns or is_number(weight) or weight.lower() in _MISSING):
            raise InputError(f"Line {row.line}: {quoted(weight)} is not a weight. {_ADVICE}")
        else:
            draft.add_edge(str(u), str(v), {"weight": weight} if weight else {})
            if columns.kind is not None:
                draft.directed |= row.cell(columns.kind).lower() == "directed"
    draft.imply_nodes()
    return draft


def _refuse_weights_as_names(rows: list[Row]) -> None:
    if all(len(row.cells) == 2 and is_number(row.cells[1]) for row in rows):
        odd = next((row for row in rows if _DECIMAL.fullmatch(row.cells[1])), None)
        if odd and not any(is_number(row.cells[0]) for row in rows):
            raise InputError(
                f"The second column holds weights, not nodes ({odd.shown()}). {_ADVICE}"
            )
