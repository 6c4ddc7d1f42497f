"""Buttons that download the result as it is at the click, whatever changes while it is made."""

from collections.abc import Callable
from typing import Any

import panel as pn

from eigentree import report
from eigentree.reference import table_bytes
from eigentree.support import Progress
from eigentree.workflow import examine
from eigentree_dashboard.components.downloads import DownloadButton
from eigentree_dashboard.state.workspace import Workspace

_Work = Callable[[Progress], bytes]


def report_work(workspace: Workspace, earliest: str | None) -> _Work:
    choice, colours, warnings = workspace.choice, workspace.colours, workspace.answered.warnings

    def work(progress: Progress) -> bytes:
        result = examine(choice, progress, earliest)
        drawn = report.drawings(result, progress, colours=colours)
        return report.page(result, drawn, warnings=warnings, colours=colours)

    return work


def report_button(
    workspace: Workspace, earliest: Callable[[], str | None] = lambda: None, **params: Any
) -> DownloadButton:
    """`earliest` gives the assemblage at the early end of the order, if one is known."""

    def prepare() -> _Work:
        return report_work(workspace, earliest())

    look = {"variant": "contained"} | params
    return DownloadButton(workspace, "Report", "report.html", prepare, **look)


def result_downloads(workspace: Workspace) -> pn.FlexBox:
    def losses() -> _Work:
        choice = workspace.choice
        return lambda _: report.losses_csv(choice)

    def figures() -> _Work:
        choice, colours = workspace.choice, workspace.colours
        return lambda p: report.figures_zip(report.drawings(examine(choice, p), p, colours=colours))

    def table() -> _Work:
        runs = workspace.scores.table
        return lambda _: table_bytes(runs)

    margin = (10, 0, 0, 10)
    return pn.FlexBox(
        report_button(workspace, margin=margin),
        DownloadButton(workspace, "Losses as CSV", "losses.csv", losses, margin=margin),
        DownloadButton(workspace, "Figures as SVG", "figures.zip", figures, margin=margin),
        DownloadButton(workspace, "Reference table", "table.parquet", table, margin=margin),
        sizing_mode="stretch_width",
    )
