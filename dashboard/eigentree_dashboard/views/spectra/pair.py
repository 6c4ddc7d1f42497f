"""Which two graphs are compared. Each is named by a short text, which the address carries."""

import numpy as np
import param

from eigentree.choice import Losses
from eigentree.support import Graph, InputError
from eigentree_dashboard.state.examples import SAMPLES, sample
from eigentree_dashboard.state.link import Settings, one_of
from eigentree_dashboard.state.shelf import name_in
from eigentree_dashboard.state.workspace import Workspace

_SECTION = "spectra"
_DEFAULTS = {"first": "observed", "second": "leader"}
_FIXED = {
    "observed": "The observed graph",
    "leader": "The nearest of the leading model",
    "nearest": "The nearest simulation",
}
# Two shelves, so that many trees sent from other views cannot push out an upload.
_UPLOADED, _SENT = "spectra upload", "spectra tree"


class Pair(param.Parameterized):
    """A name is one of `_FIXED`, `nearest:MODEL`, `run:NUMBER:MODEL`, a sample or an upload."""

    first = param.String(default=_DEFAULTS["first"])
    second = param.String(default=_DEFAULTS["second"])

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._workspace = workspace
        workspace.link.follow(_SECTION, self._open)
        self.param.watch(self._write, list(_DEFAULTS))
        workspace.param.watch(self._receive, "request")
        self._receive()

    def upload(self, side: str, graph: Graph) -> None:
        setattr(self, side, self._workspace.shelf.keep(_UPLOADED, graph.name or "graph", graph))

    def options(self, side: str) -> dict[str, str]:
        """Each name with its title."""
        shelf, name = self._workspace.shelf, self.shown(side)
        options = _FIXED | {f"nearest:{m}": f"The nearest of {m}" for m in self._models}
        options |= {title: title for title in SAMPLES}
        for kind, verb in ((_UPLOADED, "Uploaded"), (_SENT, "Opened")):
            for ref in shelf.of(kind):
                title = f"{verb}: {name_in(ref)}"
                if kind == _UPLOADED or ref == name:
                    options[ref] = title + " (again)" * sum(title in t for t in options.values())
        if name not in options:
            _, number, model = name.split(":", 2)
            options[name] = f"Opened: run {int(number) + 1:,} of {model}"
        return options

    def shown(self, side: str) -> str:
        """The side's name, or the nearest simulation while the graph so named is not loaded."""
        name: str = getattr(self, side)
        return "nearest" if self._find(name) is None else name

    def graph_or_row(self, side: str) -> "Graph | int":
        found = self._find(getattr(self, side))
        return int(self._workspace.choice.compared.nearest(1)[0]) if found is None else found

    @property
    def _models(self) -> tuple[str, ...]:
        return tuple(self._workspace.choice.models)

    def _rows_of(self, model: str) -> list[int]:
        index = self._workspace.choice.compared.table.model_index
        return list(np.flatnonzero(index == self._models.index(model)).tolist())

    def _find(self, name: str) -> "Graph | int | None":
        workspace = self._workspace
        compared: Losses = workspace.choice.compared
        match name.split(":", 1):
            case ["observed"]:
                return compared.data.graph
            case ["leader"] if workspace.choice.leaders:
                return self._find(f"nearest:{workspace.choice.leaders[0]}")
            case ["nearest", model] if model in self._models:
                return next(iter(compared.nearest(1, [self._models.index(model)]).tolist()), None)
            case ["run", run] if run.partition(":")[2] in self._models:
                number, _, model = run.partition(":")
                rows = self._rows_of(model)[int(number) :]
                return rows[0] if rows and compared.table.nodes[rows[0]] else None
        if name in SAMPLES:
            return sample(name).graph
        return (workspace.shelf.of(_UPLOADED) | workspace.shelf.of(_SENT)).get(name)

    def _receive(self, *_: object) -> None:
        view, sent = self._workspace.request or ("", None)
        if view != "Spectra":
            return
        if isinstance(sent, int):
            model = self._workspace.choice.compared.table.model(sent)
            run = f"run:{self._rows_of(model).index(sent)}:{model}"
            self.param.update(first="observed", second=run)  # Its loss was to the observed graph.
        else:
            self.second = self._workspace.shelf.keep(_SENT, getattr(sent, "name", ""), sent)

    def _write(self, *_: object) -> None:
        names = {side: getattr(self, side) for side in _DEFAULTS}
        self._workspace.link.write(_SECTION, {s: n for s, n in names.items() if n != _DEFAULTS[s]})

    def _open(self, given: Settings) -> None:
        names = dict(_DEFAULTS)
        for side in given.keys() & names.keys():
            with self._workspace.link.reading(f"{_SECTION}.{side}", given[side]):
                names[side] = self._checked(given[side])
        self.param.update(**names)

    def _checked(self, name: str) -> str:
        """Against the question, since its answer may still be on its way."""
        workspace, models = self._workspace, self._workspace.question.models
        match name.split(":", 1):
            case ["nearest", model]:
                return f"nearest:{one_of('model', model, models)}"
            case ["run", run]:
                number, _, model = run.partition(":")
                model = one_of("model", model, models)
                if not 0 <= int(number) < workspace.question.pool.table.runs.get(model, np.inf):
                    raise InputError("The model has no such run.")
                return f"run:{int(number)}:{model}"
        if "~" not in name:
            return one_of("graph", name, [*_FIXED, *SAMPLES])
        workspace.shelf.adopt(name)
        if name not in workspace.shelf.of(_SENT):
            workspace.shelf.fetch(_UPLOADED, name)
        return name
