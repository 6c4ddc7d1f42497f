"""All that the Data view knows, without any widget."""

from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.data.pictures import Pictures
from eigentree_dashboard.views.data.planner import Planner
from eigentree_dashboard.views.data.reader import Reader
from eigentree_dashboard.views.data.simulation import Simulation


class DataState:
    """In the order of the steps: each part follows those before it, and none those after."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.reader = Reader(workspace)
        self.pictures = Pictures(workspace, self.reader)
        self.planner = Planner(workspace, self.reader)
        self.simulation = Simulation(workspace, self.reader, self.planner)

    @property
    def matched(self) -> bool:
        """Whether the answer is about the data on show, from runs that were made for them."""
        return self.planner.fits(self.workspace.answered)
