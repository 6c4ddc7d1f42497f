"""One model's estimates and predictions: the most probable model's, unless another is picked."""

from collections.abc import Callable
from functools import lru_cache

import panel_material_ui as pmui

from eigentree.checks import Check
from eigentree.choice import Estimates, estimable, estimate, predict, study_if_known
from eigentree.figures import estimate_figures, labels
from eigentree.support import InputError, Progress
from eigentree_dashboard.components.check_panel import CheckPanel, Outcome
from eigentree_dashboard.components.downloads import download_button
from eigentree_dashboard.components.widgets import FRAME, Html, line, progress_bar
from eigentree_dashboard.state import refining
from eigentree_dashboard.state.workspace import Workspace

SECTION = "estimates"
_ABOUT = (
    "Each parameter's median and 95% interval, if this model is the true one. They come from "
    "the summaries, whatever the loss and tolerance. Coverage and R² are on held-out runs."
)
_PREDICTIONS = (
    "predictions",
    "Can the fitted model make these data?",
    "The observed summaries among those of runs at draws from the posterior.",
)
_MOST_UNASKED = 50_000
"""The summaries of a bigger table may take minutes, so they wait for a click."""


class EstimatesPanel(CheckPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, Check(SECTION, "Estimates", _ABOUT, lambda *_: None))
        self._estimable = lru_cache(maxsize=1)(estimable)
        self._runnable = lru_cache(maxsize=1)(study_if_known)
        self._menu = Html(on_click=self.pick, css_classes=["estimated"])
        self.button = pmui.Button(size="small", icon="center_focus_strong")
        self.button.on_click(self._refine_or_stop)
        self._progress = Html(width=330, align="center", css_classes=["refining"])
        draws = download_button(workspace, "Draws as CSV", "draws.csv", self._draws)
        self._actions = line(self.button, draws, self._progress, visible=False)
        self.layout.insert(1, self._menu)
        self.layout.insert(3, self._actions)
        workspace.param.watch(self._draw_actions, "refining")

    @property
    def model(self) -> str:
        choice, picked = self.workspace.choice, self.workspace.link.section(SECTION).get("of", "")
        models = self._estimable(choice.table)
        best = max(models, key=lambda name: choice.models[name].posterior or 0, default="")
        return picked if picked in models else best

    @property
    def name(self) -> str:
        return f"estimates of {self.model}"

    @property
    def found(self) -> Estimates | None:
        """Those on show, which may be outdated."""
        return next(iter(one.values())) if isinstance(one := self.outcome.found, dict) else None

    def key(self) -> object:
        question = self.workspace.answered
        return question.dataset, question.pool.table, self.workspace.colours, self.model

    def pick(self, model: str) -> None:
        self.workspace.link.write(SECTION, {"of": model})
        self.workspace.param.trigger("choice")

    def invitation(self) -> tuple[str, str] | None:
        choice = self.workspace.choice
        slow = len(choice.table) > _MOST_UNASKED and not choice.groups
        why = f"With {len(choice.table):,} runs this can take minutes."
        return (why, "Work it out") if slow else None

    def follow(self) -> bool:
        due, models = super().follow(), self._estimable(self.workspace.choice.table)
        options = {name: (text, name) for name, text in zip(models, labels(models), strict=True)}
        menu = FRAME.segments("Model to estimate", options, self.model, True)
        self._menu.display(menu if models[1:] else "")
        self._draw_actions()
        return due

    def prepare(self) -> Callable[[Progress], object]:
        question, model = self.workspace.answered, self.model

        def work(progress: Progress) -> object:
            if not model:
                raise InputError("No model has both a parameter that varies and runs enough.")
            given = question.dataset.data, question.pool.table
            return {model: estimate(*given, of=model, progress=progress)}

        return work

    def _draw_actions(self, *_: object) -> None:
        workspace, found = self.workspace, self.found if self.is_fresh else None
        activity = workspace.refining
        more = f"Refine with {refining.runs_to_refine(workspace):,} more runs"
        self._actions.visible = bool(found or activity)
        self.button.param.update(
            label="Stop refining" if activity else more,
            visible=bool(activity or (found and self._runnable(found.table, found.model))),
        )
        self._progress.display(progress_bar(*activity) if activity else "")

    def _draws(self) -> Callable[[Progress], bytes]:
        if (found := self.found) is None:
            raise InputError("There are no estimates to draw from.")
        return lambda _: found.to_csv().encode()

    def _refine_or_stop(self, _: object) -> None:
        workspace, name, model = self.workspace, self.name, self.model
        dataset, colours = workspace.answered.dataset, workspace.colours

        def remember(rounds: list[Estimates]) -> None:
            found = {model: rounds[-1]}
            outcome = Outcome(found, estimate_figures(found, colours, rounds[:-1]))
            workspace.worked.found[name] = (dataset, rounds[-1].table, colours, model), outcome

        if workspace.refining is None:
            self.pick(model)
            refining.refine(workspace, model, remember)
        elif workspace.refining.total:  # Or a double click would stop what it has just begun.
            refining.stop(workspace)


class PredictionsPanel(CheckPanel):
    """Its turn must come after that of the `estimates`."""

    def __init__(self, estimates: EstimatesPanel) -> None:
        check = Check(*_PREDICTIONS, lambda *_: None, applies=lambda _: bool(estimates.found))
        super().__init__(estimates.workspace, check)
        self._estimates = estimates

    def key(self) -> object:
        return self._estimates.key()

    def invitation(self) -> tuple[str, str] | None:
        unasked = self.workspace.choice.groups and not self.workspace.refining
        return None if unasked else ("It takes new runs.", "Simulate from the posterior")

    def follow(self) -> bool:
        return super().follow() and self._estimates.is_fresh

    def prepare(self) -> Callable[[Progress], object]:
        data, (estimates,) = self.workspace.choice.data, self._estimates.outcome.found.values()
        return lambda progress: predict(data, estimates, progress=progress)
