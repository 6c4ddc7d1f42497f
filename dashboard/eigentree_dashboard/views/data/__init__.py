"""The Data view: from a file to a verdict, in three steps."""

from eigentree_dashboard.components.widgets import column
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.data.state import DataState
from eigentree_dashboard.views.data.step_decide import DecideStep
from eigentree_dashboard.views.data.step_read import ReadStep
from eigentree_dashboard.views.data.step_seriate import SeriateStep


def data_view(workspace: Workspace) -> object:
    state = DataState(workspace)
    return column(ReadStep(state), SeriateStep(state), DecideStep(state))
