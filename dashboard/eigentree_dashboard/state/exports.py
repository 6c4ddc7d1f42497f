"""The work that makes each file of the result. It holds the answer that was on show when asked."""

from collections.abc import Callable

from eigentree import report
from eigentree.reference import table_bytes
from eigentree.support import Progress
from eigentree.support.progress import stage
from eigentree.workflow import examine
from eigentree_dashboard.state.workspace import Workspace

Work = Callable[[Progress], bytes]


def report_file(workspace: Workspace, name: str = "report.html") -> Work:
    """The report or "figures.zip". Both are made at once, and kept for the next click."""
    question, choice, colours = workspace.answered, workspace.choice, workspace.colours
    marked = workspace.link.section("seriation").get("earliest")
    earliest = marked if question.dataset.file and marked in question.dataset.graph else None
    key, found = (question, earliest), workspace.worked.found

    def work(progress: Progress) -> bytes:
        made_for, files = found.get("report", (None, {}))
        if made_for != key:
            result = examine(choice, stage(progress, 0, 2), earliest)
            drawn = report.drawings(result, stage(progress, 1, 2), colours=colours)
            page = report.page(result, drawn, warnings=question.reading_notes, colours=colours)
            files = {"report.html": page, "figures.zip": report.figures_zip(drawn)}
            found["report"] = key, files
        return bytes(files[name])

    return work


def losses_file(workspace: Workspace) -> Work:
    choice = workspace.choice
    return lambda _: report.losses_csv(choice)


def table_file(workspace: Workspace, *, whole: bool = False) -> Work:
    """The runs that are compared or, if `whole`, all that are loaded."""
    table = workspace.question.pool.table if whole else workspace.choice.table
    return lambda _: table_bytes(table)
