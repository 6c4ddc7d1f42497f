"""The estimates of one model's parameters: the most probable model's, unless another is picked."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from eigentree.choice import Estimates, estimable, estimate
from eigentree.figures import estimates_plot, labels, part
from eigentree.reference import ReferenceTable
from eigentree.summaries import Data
from eigentree.support import InputError, Progress
from eigentree_dashboard.components.widgets import Html, frame_part
from eigentree_dashboard.state.link import Settings
from eigentree_dashboard.state.settings import one_of
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.acceptance.finding import Finding, Found

_SECTION = "estimates"
_last: WeakKeyDictionary[ReferenceTable, tuple[Data, dict[str, Estimates]]] = WeakKeyDictionary()
"""Every tab opens on the same example, and need not estimate again."""


class ModelEstimates(Finding):
    title = "Estimates"
    about = (
        "Each parameter's median and 95% interval, if this model is the true one. They come from "
        "the summaries, whatever the loss and tolerance. Coverage and R² are on held-out runs."
    )

    def __init__(self, workspace: Workspace, view: str) -> None:
        self._picked = ""
        self._table: ReferenceTable | None = None
        self._models: tuple[str, ...] = ()
        self._menu = Html(on_click=self.pick, css_classes=["estimated"])
        super().__init__(workspace, view, self._menu)
        workspace.link.follow(_SECTION, self._open)

    def pick(self, model: str) -> None:
        self._picked = model
        self.workspace.link.write(_SECTION, {"of": model} if model else {})
        self.follow()

    def subject(self) -> object:
        workspace = self.workspace
        if workspace.scores.table is not self._table:
            self._table = workspace.scores.table
            self._models = estimable(self._table)
        results, models = workspace.choice.models, self._models
        best = max(models, key=lambda name: results[name].posterior or 0, default="")
        self._model = self._picked if self._picked in models else best
        options = {name: (text, name) for name, text in zip(models, labels(models), strict=True)}
        menu = frame_part("segments", "Model to estimate", options, self._model, True)
        self._menu.display(menu if models[1:] else "")
        return self._model, bool(workspace.choice.groups)

    def prepare(self) -> Callable[[Progress], Found]:
        scores, colours, model = self.workspace.scores, self.workspace.colours, self._model

        def find(progress: Progress) -> Found:
            if not model:
                raise InputError("No model has both a parameter that varies and runs enough.")
            found = {model: _estimates(scores.data, scores.table, model, progress)}
            # The first screen is under the spectral loss, and spares the plotting library's import.
            plot = estimates_plot(found, colours) if scores.fitted.groups else None
            return part("estimates", found, colours), plot

        return find

    def _open(self, given: Settings) -> None:
        self._picked = ""
        if "of" in given:
            with self.workspace.link.reading(f"{_SECTION}.of", given["of"]):
                self._picked = one_of("model", given["of"], self.workspace.question.models)
        self.follow()


def _estimates(data: Data, table: ReferenceTable, model: str, progress: Progress) -> Estimates:
    before, found = _last.get(table, (None, {}))
    parts = ("graph", "counts", "coordinates")
    if before is None or any(getattr(before, name) is not getattr(data, name) for name in parts):
        _last[table] = data, (found := {})
    if model not in found:
        found[model] = estimate(data, table, of=model, progress=progress)
    return found[model]
