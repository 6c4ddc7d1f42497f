"""The choice of models and priors: the standard study, a few picked by hand, or a study file."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui

from eigentree.support import InputError, collect_warnings
from eigentree_dashboard.components.uploader import Uploader
from eigentree_dashboard.components.widgets import Controls, Piece, column, fill, follow, line, row
from eigentree_dashboard.views.data.design import PRIORS, Design
from eigentree_dashboard.views.data.parts import PARTS, SMALL, Fold, html, number_field, set_text
from eigentree_dashboard.views.data.state import DataState

_KINDS = {
    "standard": "Standard study",
    "hand": "Pick by hand",
    "file": "Your study",
    "loaded": "As the loaded runs",
}


class StudyForm(Piece):
    def __init__(self, state: DataState) -> None:
        self._workspace, self._reader, self._planner = state.workspace, state.reader, state.planner
        planner, self._controls = state.planner, Controls()
        self._kinds = html(on_click=self._pick_kind, align="center", styles={"flex": "1 1 480px"})
        self.models = html(on_click=self._toggle, css_classes=["study-models"])
        self._numbers = {
            "runs": number_field("Runs per model", width=130),
            "seed": number_field("Seed", width=100),
        }
        for key, field in self._numbers.items():
            self._controls.on(field, partial(self._set_number, key), "value_input")
        self._priors = {key: self._prior_fields(key) for key in PRIORS}
        self._rows = {
            key: row(
                html(PARTS.prior(key, about), margin=(2, 0, 0, 14), align="center"),
                *self._priors[key].values(),
                css_classes=[f"prior-{key}"],
            )
            for key, (about, _) in PRIORS.items()
        }
        self._ranges = column(styles={"flex": "1 1 470px"}, max_width=560)
        upload = Uploader.of_one(
            state.workspace, "study", "Upload a study", planner.upload, look="text", width=130
        )
        self.layout = self._fold = Fold(
            "Models and priors",
            line(self._kinds, upload),
            pn.FlexBox(column(self.models, styles={"flex": "1 1 400px"}), self._ranges),
            line(*self._numbers.values(), margin=(10, 0, 6, 0)),
            on_open=self._draw,
        )
        follow(self._draw, planner.param.design, state.reader.param.dataset)

    def _prior_fields(self, key: str) -> dict[str, Any]:
        def change(part: str, value: Any) -> None:
            design = self._planner.design
            self._planner.use(design.with_prior(key, design.priors[key]._replace(**{part: value})))

        look = {"width": 92, "margin": (6, 10, 6, 0)}
        fields = {"low": number_field("from", **look), "high": number_field("to", **look)}
        for part, field in fields.items():
            self._controls.on(field, partial(change, part), "value_input")
        log = pmui.Checkbox(label="log", width=70, margin=0, **SMALL)
        self._controls.on(log, partial(change, "log"))
        return fields | {"log": log}

    def _set_number(self, key: str, text: str | None) -> None:
        self._planner.change(**{key: text or ""})

    def _pick_kind(self, kind: str) -> None:
        if kind in self._offered_kinds():
            self._planner.change(kind=kind)

    def _toggle(self, name: str) -> None:
        if name in (design := self._planner.design).offered(self._reader.graph_only):
            self._planner.change(models=design.models ^ {name})

    def _offered_kinds(self) -> dict[str, str]:
        design = self._planner.design
        absent = {"file": design.file is None, "loaded": not self._planner.can_continue_loaded}
        return {k: title for k, title in _KINDS.items() if k == design.kind or not absent.get(k)}

    def _draw(self) -> None:
        design, graph_only = self._planner.design, self._reader.graph_only
        title = design.file.name if design.file and design.kind == "file" else _KINDS[design.kind]
        with self._controls.showing():
            self._fold.say(f"{title}, {design.runs} runs per model")
            for key, field in self._numbers.items():
                set_text(field, getattr(design, key))
            if not self._fold.is_open:
                return
            self._kinds.display(PARTS.tabs(self._offered_kinds(), design.kind))
            self.models.display(self._describe(design))
            used = design.priors_in_use() if design.kind == "hand" and not graph_only else []
            self._ranges.visible = bool(used)
            if used:
                fill(self._ranges, *self._rows.values())
            for key, (low, high, log) in design.priors.items():
                self._rows[key].visible = key in used
                set_text(self._priors[key]["low"], low)
                set_text(self._priors[key]["high"], high)
                self._priors[key]["log"].value = log

    def _describe(self, design: Design) -> Any:
        dataset, loaded = self._reader.dataset, self._workspace.question.pool.table
        if design.kind == "hand":
            return PARTS.choices(design.offered(self._reader.graph_only), design.models)
        # What is wrong with a study is said when it is run.
        with suppress(InputError), collect_warnings():
            if dataset:
                return PARTS.study(str(replace(design, runs="1").plan(dataset.data, loaded).study))
        return ""
