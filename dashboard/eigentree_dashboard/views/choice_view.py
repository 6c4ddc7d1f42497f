"""The base of the views that follow the model choice."""

from typing import ClassVar

from eigentree_dashboard.components.widgets import Piece, follow
from eigentree_dashboard.state.workspace import Workspace


class ChoiceView(Piece):
    """Redraws when the choice changes, but only while it is the view on show."""

    title: ClassVar[str]

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._drawn: object = None
        self.layout = self.build()
        follow(self._refresh, workspace.param.choice, workspace.param.view)

    def build(self) -> object:
        """Make the figures, once."""
        raise NotImplementedError

    def draw(self) -> None:
        """Replace their data."""
        raise NotImplementedError

    def redraw(self) -> None:
        self._drawn = None
        self._refresh()

    def _refresh(self) -> None:
        # The verdict arrives later than the rest of a choice, and changes no view.
        current = (self.workspace.choice.compared, self.workspace.choice.acceptance)
        if self.workspace.view == self.title and self._drawn != current:
            self._drawn = current
            self.draw()
