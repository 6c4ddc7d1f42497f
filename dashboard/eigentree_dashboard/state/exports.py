"""The work that makes each file of the result. It holds the answer that was on show when asked."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import pandas as pd

from eigentree import figures, report
from eigentree.choice import ModelChoice
from eigentree.reference import ReferenceTable, rows_of, table_bytes
from eigentree.seriation import Order
from eigentree.support import Progress, stage
from eigentree.workflow import examine, order_dates
from eigentree_dashboard.state.question import Question
from eigentree_dashboard.state.workspace import Workspace

Work = Callable[[Progress], bytes]
LEARNED = "learned"
"""The key in a table's metadata for the loss that it was downloaded under, if not the default."""


def report_file(workspace: Workspace, name: str = "report.html") -> Work:
    """The report or "figures.zip". Both are made at once, and kept for the next click."""
    question, choice, colours = workspace.answered, workspace.choice, workspace.colours
    marked = workspace.link.section("seriation").get("earliest")
    undated = question.dataset.file and order_dates(choice.data) is None
    earliest = marked if undated and marked in question.dataset.graph else None
    key, found, notes = (question, earliest), workspace.worked.found, question.reading_notes

    def work(progress: Progress) -> bytes:
        made_for, files = found.get("report", (None, {}))
        if made_for != key:
            full = replace(choice, table=_refined(question, choice))
            result, drawing = examine(full, stage(progress, 0, 2), earliest), stage(progress, 1, 2)
            files = report.report_files(result, drawing, warnings=notes, colours=colours)
            found["report"] = key, files
        return bytes(files[name])

    return work


def losses_file(workspace: Workspace) -> Work:
    choice = workspace.choice
    return lambda _: report.losses_csv(choice)


def table_file(workspace: Workspace, *, whole: bool = False) -> Work:
    """The runs that are compared or, if `whole`, all that are loaded."""
    question, choice = workspace.answered, workspace.choice
    loaded = workspace.question.pool.table

    def work(_: Progress) -> bytes:
        table = loaded if whole else _refined(question, choice)
        about = {**table.metadata, LEARNED: question.learned}
        if question.learned is None:
            del about[LEARNED]
        return table_bytes(ReferenceTable(rows_of(table), about))

    return work


def ford_file(counts: pd.DataFrame, order: Order | Sequence[str], name: str) -> tuple[str, Work]:
    """A name and its work. Several pages of SVG come as a zip."""

    def work(_: Progress) -> bytes:
        files = figures.ford_files(counts, order, name)
        return files[name] if len(files) == 1 else report.zipped(files)

    paged = name.endswith(".svg") and len(figures.ford_pages(counts, order)) > 1
    return "ford.zip" if paged else name, work


def _refined(question: Question, choice: ModelChoice) -> ReferenceTable:
    return question.table() if question.pool.unrefined else choice.table
