"""The lower part of the sidebar: the examples, the observed graph and the models."""

from functools import partial

import panel_material_ui as pmui

from eigentree.support import limits
from eigentree_dashboard.components.sliders import WIDE
from eigentree_dashboard.components.uploader import Uploader
from eigentree_dashboard.components.widgets import FRAME, Html, Menu, Piece, column, follow, heading
from eigentree_dashboard.state import loading
from eigentree_dashboard.state.examples import CREDITS, EXAMPLES, SAMPLES, is_example
from eigentree_dashboard.state.workspace import Workspace

_AS_UPLOADER = {"fontSize": 12, "height": 29, "minHeight": 0, "letterSpacing": 0}


class Inputs(Piece):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._examples = Html(on_click=self._open_example, margin=(2, 14))
        self._observed = Menu("", self._pick, css_classes=["observed"], margin=(4, 14))
        self._credit = Html(margin=(0, 14))
        self._models = Html(on_click=self._toggle, margin=(0, 14))
        self._simulate = pmui.Button(
            label="Simulate models to match", size="small", sx=_AS_UPLOADER, **WIDE
        )
        self._name = pmui.TextInput(label="Name of a new model", size="small", **WIDE)
        self._arriving = ""
        self._drawn: object = None
        self._simulate.on_click(lambda _: workspace.ask("Data", "simulate"))
        follow(self._draw, workspace.param.question, workspace.param.choice)
        take = partial(loading.upload_observed, workspace)
        observed = Uploader.of_one(workspace, "observed", "Upload a graph", take, **WIDE)
        models = Uploader(
            workspace,
            "Upload graphs, zips or a table",
            lambda uploads: loading.upload_models(workspace, uploads, self._arriving),
            # The next name may be typed while these files are still on their way.
            lambda: setattr(self, "_arriving", self._typed_name),
            multiple=True,
            limit=limits.ARCHIVE_BYTES,
            css_classes=["upload-model"],
            **WIDE,
        )
        title = partial(heading, margin=(10, 14, 0, 14))
        self.layout = column(
            *(title("Example"), self._examples),
            *(title("Observed graph"), self._observed, self._credit, observed),
            *(title("Models"), self._models, self._simulate, self._name, models),
        )

    def _draw(self) -> None:
        workspace = self._workspace
        question, table = workspace.question, workspace.choice.table
        key = question.dataset, question.pool, question.chosen, question.nulls, table
        if self._drawn == key:
            return
        self._drawn = key
        if self._arriving in question.pool.table.models and self._arriving == self._typed_name:
            self._name.param.update(value="", value_input="")
            self._arriving = ""
        examples = {name: (name.title(), one.about) for name, one in EXAMPLES.items()}
        if loading.own_question(workspace):
            examples[loading.OWN] = ("Yours", "Your own data and models")
        on_show = loading.example_on_show(workspace)
        self._examples.display(FRAME.segments("Example", examples, on_show))
        known = loading.observations(workspace)
        title = next(t for t, dataset in known.items() if dataset is question.dataset)
        self._observed.show({name: name for name in known}, title)
        credit = CREDITS[title] if title in SAMPLES or is_example(question) else ""
        self._credit.display(FRAME.about_observed(question, credit))
        nulls = [name for name in table.models if name not in workspace.answered.chosen]
        self._models.display(FRAME.model_list(question, nulls, workspace.colours))
        needed = question.pool.example_for not in (None, question.dataset) or not question.chosen
        self._simulate.variant = "contained" if needed else "outlined"

    def _open_example(self, name: str) -> None:
        if name in (*EXAMPLES, loading.OWN):
            loading.open_example(self._workspace, name)

    def _pick(self, title: str) -> None:
        if dataset := loading.observations(self._workspace).get(title):
            self._workspace.change(dataset=dataset)

    def _toggle(self, clicked: str) -> None:
        question = self._workspace.question
        models = question.pool.table.models
        if clicked == "nulls":
            self._workspace.change(nulls=not question.nulls)
        elif clicked.isdecimal() and int(clicked) < len(models):
            loading.toggle_model(self._workspace, models[int(clicked)])

    @property
    def _typed_name(self) -> str:
        return str(self._name.value_input or "").strip()
