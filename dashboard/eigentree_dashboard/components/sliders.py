"""The top of the sidebar: the choice of loss, the trim and the tolerance."""

from typing import Any

import panel_material_ui as pmui
from markupsafe import Markup

from eigentree.choice import DEFAULT_QUANTILE, distance_of
from eigentree.summaries import DEFAULT_LOSS, SPECTRUM_NAMES, Loss
from eigentree_dashboard.components.notches import NotchSlider, PromptSlider
from eigentree_dashboard.components.widgets import (
    FRAME,
    Controls,
    Html,
    Piece,
    column,
    follow,
    row,
    typed_number,
)
from eigentree_dashboard.state.question import Question
from eigentree_dashboard.state.workspace import Workspace

_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8)
QUANTILES = (*(round(step * decade, 6) for decade in (0.001, 0.01, 0.1) for step in _STEPS), 1.0)
WIDE: dict[str, Any] = {"sizing_mode": "stretch_width", "margin": (4, 14)}

_LOSSES = {
    "spectral": ("Spectral loss", "Compare the eigenvalues of the graphs"),
    "learned": ("Learned loss", "Compare summaries of the graph, counts and map"),
}
_ENDS = Markup(
    '<p class="note">Madsen described a loss on the largest eigenvalues, but his published code '
    "compares the smallest: choose those to reproduce his results.</p>"
)


class Sliders(Piece):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._controls = workspace, Controls()
        bare = {"label": "", "show_value": False, "sizing_mode": "stretch_width", "margin": (0, 14)}
        self._kind = Html(
            on_click=lambda kind: workspace.set_loss(kind == "learned"), margin=(12, 14, 0, 14)
        )
        self._trim = PromptSlider(  # type: ignore[no-untyped-call]
            start=0.05, end=1, step=0.01, value=0.9, css_classes=["trim"], **bare
        )
        self._quantile = NotchSlider(QUANTILES, _percent, css_classes=["tolerance"], **bare)
        self._trim_label = Html(margin=(10, 14, 0, 14))
        self._quantile_label = Html(margin=(2, 14, 0, 14))
        self.unusual = Html(margin=(0, 14, 0, 0), align="center", css_classes=["unusual"])
        self._fixed = pmui.TextInput(label="Or a fixed tolerance", size="small", **WIDE)
        spectra = {name[0].upper() + name[1:]: key for key, name in SPECTRUM_NAMES.items()}
        self._spectrum = pmui.Select(label="Spectrum", options=spectra, size="small", **WIDE)
        ends = {"Largest": "largest", "Smallest": "smallest"}
        self._end = pmui.RadioButtonGroup(options=ends, label="", size="small", **WIDE)
        self._weighted = pmui.Switch(label="Use edge weights", size="small", **WIDE)
        on = self._controls.on
        on(self._trim, lambda value: workspace.set_loss(trim=round(value, 6)))
        on(self._spectrum, lambda value: workspace.set_loss(spectrum=value))
        on(self._end, lambda value: workspace.set_loss(end=value))
        on(self._weighted, lambda value: workspace.set_loss(weighted=value))
        on(self._quantile, self._set_tolerance)
        on(self._fixed, self._set_fixed)
        follow(self._follow, workspace.param.question, workspace.param.view)
        follow(self._label, workspace.param.choice, workspace.param.view)
        options = (self._fixed, self._spectrum, self._weighted, self._end)
        more = column(*options, Html(_ENDS, margin=(4, 14)), margin=(8, 0, 0, 0), visible=False)
        toggle = pmui.Button(
            label="Loss options", icon="tune", variant="text", size="small", margin=(0, 4, 0, 10)
        )
        toggle.on_click(lambda _: setattr(more, "visible", not more.visible))
        controls = (self._kind, self._trim_label, self._trim, self._quantile_label, self._quantile)
        self.layout = column(*controls, row(toggle, self.unusual), more)

    def _set_tolerance(self, quantile: float | None = None, tolerance: float | None = None) -> None:
        self._workspace.set_acceptance(quantile=quantile, tolerance=tolerance)

    def _set_fixed(self, text: str) -> None:
        with self._workspace.attempt("tolerance"):
            tolerance = typed_number(text, "tolerance") if text.strip() else None
            self._set_tolerance(self._quantile.value if tolerance is None else None, tolerance)
        self._follow()

    def _on_show(self, question: Question) -> Loss:
        """Two graphs alone have no learned loss, so Spectra keeps to the spectral one."""
        return question.spectral if self._workspace.view == "Spectra" else question.loss

    def _follow(self) -> None:
        """Move the controls to the question, which a link, a click or a refusal may have set."""
        question = self._workspace.question
        loss, acceptance = self._on_show(question), question.acceptance
        kind = "learned" if question.loss.learned else "spectral"
        self._kind.display(FRAME.segments("Loss", _LOSSES, kind))
        spectral, untrimmed = question.spectral, not distance_of(loss).trimmed
        with self._controls.showing():
            for widget, value, disabled in (
                (self._trim, max(spectral.trim, self._trim.start), untrimmed),
                (self._end, spectral.end, untrimmed),
                (self._spectrum, spectral.spectrum, loss.learned),
                (self._weighted, spectral.weighted, loss.learned),
            ):
                if (widget.value, widget.disabled) != (value, disabled):  # An update is slow.
                    widget.param.update(value=value, disabled=disabled)
            self._fixed.value = "" if acceptance.tolerance is None else repr(acceptance.tolerance)
            if acceptance.tolerance is None:
                self._quantile.move_to(acceptance.quantile or DEFAULT_QUANTILE)

    def _label(self) -> None:
        choice, loss = self._workspace.choice, self._on_show(self._workspace.answered)
        trim = f"{self._workspace.answered.spectral.trim:g}"
        about = "of the spectrum's sum" if distance_of(loss).trimmed else "does not apply"
        self._trim_label.display(FRAME.setting("Trim", trim, about))
        quantile = choice.acceptance.quantile or DEFAULT_QUANTILE
        about = f"nearest {_percent(quantile)}" if choice.acceptance.tolerance is None else "fixed"
        tolerance = f"{choice.tolerance:.4g}"
        self._quantile_label.display(FRAME.setting("Tolerance", tolerance, about))
        groups = f"uses {', '.join(choice.groups)}"
        self.unusual.display(FRAME.unusual(groups if loss.learned else _unusual(loss)))


def _percent(share: float) -> str:
    return f"{100 * share:g}%"


def _unusual(loss: Loss) -> str:
    """What the closed options would hide."""
    distance = distance_of(loss)
    words = [distance.name] * (distance.name != distance_of(DEFAULT_LOSS).name)
    words += [f"{loss.end} eigenvalues"] * (distance.trimmed and loss.end != DEFAULT_LOSS.end)
    return ", ".join(words)
