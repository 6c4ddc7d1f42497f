"""What stands above or over the views: the result in a sentence, notices, and work under way."""

from collections.abc import Collection

from markupsafe import Markup

from eigentree.figures import part
from eigentree_dashboard.components.widgets import FRAME, Html, follow, progress_bar
from eigentree_dashboard.state.workspace import Workspace

_ANSWER = "answer"


def headline(workspace: Workspace, views: Collection[str]) -> Html:
    """It shows above the `views`, and fades while it answers an earlier question."""
    pane = Html(margin=(10, 18, 0, 18))

    def draw() -> None:
        pane.visible = workspace.view in views
        if pane.visible:
            text = part("headline", workspace.choice, workspace.colours)
            outdated = Markup('<div class="outdated">{}</div>')
            pane.display(outdated.format(text) if workspace.loading else text)

    follow(draw, workspace.param.choice, workspace.param.view, workspace.param.loading)
    return pane


def notices(workspace: Workspace) -> Html:
    board = workspace.notices
    pane = Html(on_click=lambda moment: board.dismiss(int(moment)), margin=0)
    follow(lambda: pane.display(FRAME.notices(board.shown)), board.param.shown)
    return pane


def tray(workspace: Workspace) -> Html:
    """Progress and Cancel for the work that goes on whichever view is on show."""
    downloads = workspace.downloads
    pane = Html(
        on_click=lambda job: workspace.go_back() if job == _ANSWER else downloads.cancel(job),
        margin=0,
    )

    def draw() -> None:
        bars = [progress_bar(*making, cancel=job) for job, making in downloads.making.items()]
        # A quick answer has no progress to report, and would only make the tray flicker.
        if workspace.loading and workspace.loading.total and not workspace.growing:
            bars.append(progress_bar(*workspace.loading, cancel=_ANSWER))
        pane.display(Markup('<div class="tray">{}</div>').format(Markup().join(bars)) * bool(bars))

    follow(draw, downloads.param.making, workspace.param.loading)
    return pane
