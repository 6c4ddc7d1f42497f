"""The order of the counts on show, the path marked in their graph, and which picture is up."""

from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

import param

from eigentree import figures
from eigentree.figures import NodeLink, Plot
from eigentree.seriation import Order, longest_path, order, path_between
from eigentree.support import Graph, InputError, Progress
from eigentree.workflow import order_dates
from eigentree_dashboard.state.dataset import Dataset
from eigentree_dashboard.state.link import one_of
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.data.reader import Reader

TABS = ("order", "correspondence", "graph", "map")
ORDERED = TABS[:2]
"""Those beside which the Ford diagram follows the order."""
_SECTION, _JOB = "seriation", "order"
_GRAPH_SIZE = (440, 380)


class Ordered(NamedTuple):
    order: Order
    plots: Mapping[str, Plot]
    final: bool
    """False while the intervals are still to come."""


class Pictures(param.Parameterized):
    """It builds no widget. Its settings are the link's, where names may come before their table."""

    ordered = param.Parameter[Ordered | None]()
    problem = param.String(doc="Why there is no order.")
    drawings = param.Parameter[Mapping[str, NodeLink]](default={}, doc='Of "graph" and "map".')

    def __init__(self, workspace: Workspace, reader: Reader) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._workspace, self._reader = workspace, reader
        self.dataset: Dataset | None = None
        self._upload: object = None
        self._ordering: object = None
        self._path = lru_cache(maxsize=1)(_path)
        workspace.link.follow(_SECTION, self._open)
        reader.param.watch(self._follow_reader, "dataset")

    @property
    def tabs(self) -> tuple[str, ...]:
        return TABS if self.dataset and self.dataset.data.coordinates is not None else TABS[:-1]

    @property
    def tab(self) -> str:
        wanted = self._workspace.link.section(_SECTION).get("show", "")
        return wanted if wanted in self.tabs else "graph" if wanted == "map" else TABS[0]

    @property
    def is_dated(self) -> bool:
        """Then the dates say which end is early."""
        return self.dataset is not None and order_dates(self.dataset.data) is not None

    @property
    def path(self) -> tuple[Any, ...]:
        ready = self.dataset if self.drawings else None
        return self._path(ready.graph, self.node("from"), self.node("to")) if ready else ()

    @property
    def ends(self) -> tuple[Any, Any]:
        """Of the marked path, as they were asked for, even if no path links them."""
        start, end = self.node("from"), self.node("to")
        return (self.path[0], self.path[-1]) if start is None or end is None else (start, end)

    def node(self, key: str) -> Any:
        """The "earliest" assemblage, or that which the path runs "from" or "to"."""
        name = self._workspace.link.section(_SECTION).get(key)
        return name if self.dataset and name in self.dataset.graph else None

    def want(self, **settings: Any) -> None:
        wanted = {**self._workspace.link.section(_SECTION), **settings}.items()
        self._workspace.link.write(_SECTION, {k: v for k, v in wanted if v is not None})
        self._order()
        self.param.trigger("drawings")

    def mark(self, start: Any = None, end: Any = None) -> None:
        """The path between two assemblages or, with none, the longest."""
        self.want(**{"from": start, "to": end})

    def extend_to(self, position: int) -> None:
        """A click on a node: the path runs between the last two clicked."""
        nodes = list(self.dataset.graph) if self.dataset and self.path else []
        if position < len(nodes) and nodes[position] != self.ends[1]:
            self.mark(self.ends[1], nodes[position])

    def figure(self, name: str) -> Plot:
        """The "ford" diagram on show, or the picture of one of the `TABS`, for print."""
        dataset = self.dataset
        ordered: Ordered | None = self.ordered
        if dataset and name in ("graph", "map"):
            ranked = ordered.order.order if ordered else None
            return figures.map_plot(dataset.placed if name == "map" else dataset.graph, ranked)
        if dataset and self.path and name == "ford" and self.tab not in ORDERED:
            return figures.ford_diagram(dataset.counts, self.path)
        if not ordered:
            raise InputError(self.problem or "The order is not ready yet.")
        return ordered.plots[name]

    def _open(self, settings: Mapping[str, str]) -> None:
        self._upload, tab = None, settings.get("show")
        with self._workspace.link.reading(f"{_SECTION}.show", tab or ""):
            self.want(show=tab and one_of("picture", tab, TABS))
        if self._reader.pending is None:
            self._check_names()

    def _follow_reader(self, *_: object) -> None:
        self.dataset = dataset = None if self._reader.graph_only else self._reader.dataset
        self.drawings = {}
        self._check_names()
        self._order()
        show = partial(setattr, self, "drawings")
        self._workspace.jobs.start("draw the graph", lambda _: _drawings(dataset), show)

    def _check_names(self) -> None:
        """Names picked in one file mean nothing in the next. Those of a link should be there."""
        if self.dataset is None:
            return
        last, self._upload = self._upload, self._reader.file.upload
        for key, name in self._workspace.link.section(_SECTION).items():
            if key != "show" and last is None and self.node(key) is None:
                problem = InputError("The table has no such assemblage.")
                self._workspace.link.ignore((f"{_SECTION}.{key}", name, problem))
            if key != "show" and (last not in (None, self._upload) or self.node(key) is None):
                self.want(**{key: None})

    def _order(self) -> None:
        """The order is shown at once, and its intervals when the resampling ends."""
        dataset, jobs = self.dataset, self._workspace.jobs
        file, earliest = dataset and dataset.file, None if self.is_dated else self.node("earliest")
        if (key := (file and (file.upload, file.selection), earliest)) == self._ordering:
            return

        def work(dataset: Dataset, progress: Progress) -> Ordered:
            jobs.on_page(partial(show, _ordered(dataset, earliest, resamples=0)))
            return _ordered(dataset, earliest, progress=progress)

        def show(ordered: Ordered | None, problem: object = "") -> None:
            if self._ordering is key:
                self.param.update(ordered=ordered, problem=str(problem))

        self._ordering = key
        show(None)
        jobs.cancel(_JOB)
        if dataset:
            jobs.start(_JOB, partial(work, dataset), show, refused=partial(show, None), quiet=True)


def _drawings(dataset: Dataset | None) -> dict[str, NodeLink]:
    drawn = {"graph": figures.node_link(dataset.graph, _GRAPH_SIZE)} if dataset else {}
    if dataset and (dataset.spatial or dataset.data.coordinates is not None):  # Slow, and kept.
        drawn["map"] = figures.node_link(dataset.placed, _GRAPH_SIZE, on_map=True)
    return drawn


def _ordered(dataset: Dataset, earliest: Any, **how: Any) -> Ordered:
    one = order(dataset.counts, earliest=earliest, dates=order_dates(dataset.data), **how)
    plots = {"ford": figures.ford_diagram(dataset.counts, one), "order": figures.order_plot(one)}
    plots["correspondence"] = figures.correspondence_plot(dataset.counts, one)
    return Ordered(one, plots, "progress" in how)


def _path(graph: Graph, start: Any, end: Any) -> tuple[Any, ...]:
    return tuple(longest_path(graph) if None in (start, end) else path_between(graph, start, end))
