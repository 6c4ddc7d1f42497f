"""A field for each model's prior."""

from functools import partial

import panel_material_ui as pmui

from eigentree.figures import labels
from eigentree_dashboard.components.widgets import Controls, Piece, follow, line, typed_number
from eigentree_dashboard.state.workspace import Workspace


class Priors(Piece):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._controls = workspace, Controls()
        self.layout = line()
        self._fields: dict[str, pmui.TextInput] = {}
        follow(self._follow, workspace.param.question, workspace.param.choice)

    def _follow(self) -> None:
        models = self._workspace.choice.table.models
        if tuple(self._fields) != models:
            titles = zip(models, labels(models), strict=True)
            self._fields = {name: self._field(name, title) for name, title in titles}
            self.layout.objects = list(self._fields.values())
        priors = self._workspace.question.acceptance.priors
        with self._controls.showing():
            for name, field in self._fields.items():
                if field.value != (text := f"{priors.get(name, 1):g}"):
                    field.value = text

    def _field(self, name: str, title: str) -> pmui.TextInput:
        """Text, because a number box drops what it cannot read without a word."""
        field = pmui.TextInput(label=title, size="small", width=max(135, 40 + 6 * len(title)))
        self._controls.on(field, partial(self._set, name))
        return field

    def _set(self, name: str, text: str) -> None:
        priors = self._workspace.question.acceptance.priors
        with self._workspace.attempt("prior"):
            self._workspace.set_acceptance(priors={**priors, name: typed_number(text, "prior")})
        self._follow()
