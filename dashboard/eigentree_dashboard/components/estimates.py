"""The estimates of one model's parameters: the most probable model's, unless another is picked."""

from collections.abc import Callable
from functools import lru_cache

from markupsafe import Markup

from eigentree import figures
from eigentree.checks import Check
from eigentree.choice import Estimates, estimable, estimate
from eigentree.figures import labels, part
from eigentree.support import InputError, Progress
from eigentree_dashboard.components.check_panel import CheckPanel, Outcome
from eigentree_dashboard.components.widgets import Html, frame_part
from eigentree_dashboard.state.workspace import Workspace

SECTION = "estimates"
_ABOUT = (
    "Each parameter's median and 95% interval, if this model is the true one. They come from "
    "the summaries, whatever the loss and tolerance. Coverage and R² are on held-out runs."
)
_MOST_UNASKED = 50_000
"""The summaries of a bigger table may take minutes, so they wait for a click."""


class EstimatesPanel(CheckPanel):
    def __init__(self, workspace: Workspace) -> None:
        check = Check(SECTION, "Estimates", _ABOUT, lambda *_: None, lambda _: self.model)
        super().__init__(workspace, check, lambda _: self.pick(self.model))
        self._estimable = lru_cache(maxsize=1)(estimable)
        self._menu = Html(on_click=self.pick, css_classes=["estimated"])
        self.layout.insert(1, self._menu)

    @property
    def model(self) -> str:
        choice, picked = self.workspace.choice, self.workspace.link.section(SECTION).get("of", "")
        models = self._estimable(choice.table)
        best = max(models, key=lambda name: choice.models[name].posterior or 0, default="")
        return picked if picked in models else best

    @property
    def name(self) -> str:
        return f"estimates of {self.model}"

    def pick(self, model: str) -> None:
        self.workspace.link.write(SECTION, {"of": model})
        self.workspace.param.trigger("choice")

    def follow(self) -> bool:
        choice, due = self.workspace.choice, super().follow()
        models = self._estimable(choice.table)
        options = {name: (text, name) for name, text in zip(models, labels(models), strict=True)}
        menu = frame_part("segments", "Model to estimate", options, self.model, True)
        self._menu.display(menu if models[1:] else "")
        asked = choice.groups or self.workspace.link.section(SECTION)
        if due and len(choice.table) > _MOST_UNASKED and not asked:
            self.body.display(frame_part("on_request", len(choice.table)))
            self.status.display("")
            return False
        return due

    def prepare(self) -> Callable[[Progress], Outcome]:
        choice, colours, model = self.workspace.choice, self.workspace.colours, self.model

        def work(progress: Progress) -> Outcome:
            if not model:
                raise InputError("No model has both a parameter that varies and runs enough.")
            found = estimate(choice.data, choice.table, of=model, progress=progress)
            return Outcome(found, {SECTION: figures.estimates_plot({model: found}, colours)})

        return work

    def describe(self, found: Estimates) -> tuple[Markup, Markup]:
        return part("estimates", {found.model: found}, self.workspace.colours), Markup()
