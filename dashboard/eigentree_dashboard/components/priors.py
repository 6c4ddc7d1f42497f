"""A field for each model's prior."""

import panel_material_ui as pmui

from eigentree.figures import labels
from eigentree_dashboard.components.widgets import Piece, line, typed_number
from eigentree_dashboard.state.workspace import Workspace


class Priors(Piece):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.layout = line()
        self._fields: dict[str, pmui.TextInput] = {}
        workspace.param.watch(self._follow, ["question", "choice"])
        self._follow()

    def _follow(self, *_: object) -> None:
        models = self._workspace.choice.table.models
        if tuple(self._fields) != models:
            titles = zip(models, labels(models), strict=True)
            self._fields = {name: self._field(name, title) for name, title in titles}
            self.layout.objects = list(self._fields.values())
        for name, field in self._fields.items():
            if field.value != self._text(name):
                field.value = self._text(name)

    def _text(self, name: str) -> str:
        return f"{self._workspace.question.acceptance.priors.get(name, 1):g}"

    def _field(self, name: str, title: str) -> pmui.TextInput:
        """Text, because a number box drops what it cannot read without a word."""
        width = max(135, 40 + 6 * len(title))
        field = pmui.TextInput(label=title, value=self._text(name), size="small", width=width)

        def changed(_: object) -> None:
            acceptance = self._workspace.question.acceptance
            if field.value != self._text(name):
                with self._workspace.attempt("prior"):
                    priors = {**acceptance.priors, name: typed_number(field.value, "prior")}
                    self._workspace.set_acceptance(priors=priors)
                self._follow()

        field.param.watch(changed, "value")
        return field
