"""The dashboard with its plots rebuilt by `pn.bind` at every move, for `sliders.py` to beat."""

import sys

import panel as pn

from eigentree import read_table
from eigentree_dashboard.page import make_page
from eigentree_dashboard.state.dataset import Dataset
from eigentree_dashboard.state.question import Pool, Question
from eigentree_dashboard.views.choice_view import ChoiceView


def rebuilding(view: ChoiceView) -> pn.viewable.Viewable:
    """In place of `ChoiceView.__panel__`: the same page and plots, made anew for each result."""
    workspace = view.workspace

    def rebuild(_: object) -> object:
        current = (workspace.choice.compared, workspace.choice.acceptance)
        if current not in built:
            built.clear()
            built[current] = view.build()
            view.draw()
        return built[current]

    built: dict[object, object] = {}
    return pn.param.ParamFunction(
        pn.bind(rebuild, workspace.param.choice), sizing_mode="stretch_width"
    )


if __name__ == "__main__":
    observed, path, _, port = sys.argv[1:]
    table = read_table(path)
    question = Question(Dataset.of_graph(observed), Pool(table), table.models)
    ChoiceView.__panel__ = rebuilding  # type: ignore[method-assign, assignment]
    ChoiceView._refresh = lambda *_: None  # type: ignore[method-assign]
    pn.serve(
        lambda: make_page(question),
        address="127.0.0.1",
        port=int(port),
        websocket_origin=f"127.0.0.1:{port}",
        show=False,
    )
