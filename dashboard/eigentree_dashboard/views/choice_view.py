"""The base of the views that follow the model choice."""

from typing import ClassVar

import panel as pn

from eigentree_dashboard.components.widgets import Piece
from eigentree_dashboard.state.workspace import Workspace


class ChoiceView(Piece):
    """Redraws when the choice changes, but only while it is the view on show."""

    title: ClassVar[str]

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._drawn: object = None
        self.layout = self.build()
        workspace.param.watch(self._refresh, ["choice", "view"])
        self._refresh()

    def build(self) -> object:
        """Make the figures, once."""
        raise NotImplementedError

    def draw(self) -> None:
        """Replace their data."""
        raise NotImplementedError

    def redraw(self, *_: object) -> None:
        self._drawn = None
        self._refresh()

    def _refresh(self, *_: object) -> None:
        # The verdict arrives later than the rest of a choice, and changes no view.
        current = (self.workspace.choice.compared, self.workspace.choice.acceptance)
        if self.workspace.view == self.title and self._drawn != current:
            self._drawn = current
            with pn.io.hold():
                self.draw()
