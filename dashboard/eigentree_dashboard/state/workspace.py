"""One browser tab's state. Views read it and ask it for changes; it builds no widget."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import pandas as pd
import param

from eigentree.reference import ReferenceTable
from eigentree.support import Graph
from eigentree_dashboard.state.address import open_question
from eigentree_dashboard.state.answers import Answers
from eigentree_dashboard.state.downloads import Downloads
from eigentree_dashboard.state.link import Link, Settings
from eigentree_dashboard.state.question import Question, observation
from eigentree_dashboard.state.settings import QuestionSettings, one_of
from eigentree_dashboard.state.shelf import Shelf

FIRST_VIEW = "Acceptance"


class Workspace(Answers):
    view = param.String(default=FIRST_VIEW)
    request = param.Parameter[tuple[str, object] | None](doc="A view, and what it was asked for.")
    dark = param.Boolean()

    def __init__(
        self,
        question: Question,
        table: ReferenceTable | None = None,
        *,
        query: str = "",
        views: Sequence[str] = (),
    ) -> None:
        """Start from `question`, and open the link `query`, which may name one of `views`."""
        super().__init__(question, table)
        self.shelf = Shelf()
        self.downloads = Downloads(self.jobs)
        self.link = Link(self.notices, query)
        self._views = views
        self._settings = QuestionSettings(question, self.shelf)
        self.link.follow("", self._open)
        self.param.watch(self._write, ["question", "view", "dark"])
        self.param.watch(lambda _: self.notices.moved_on("view"), "view")

    @property
    def opening(self) -> Question:
        """The question that the server was started with."""
        return self._settings.opening

    def start_of(self, question: Question) -> Question:
        """The example, or the opening question, that `question` was changed from."""
        return self._settings.start(question.start)

    def change(self, **changes: Any) -> None:
        """Set fields of the question. If it has no answer, say why and go back to the last one."""
        self.pose(replace(self.question, **changes))

    def set_loss(self, **changes: Any) -> None:
        with self.attempt("loss"):
            loss, acceptance = replace(self.question.loss, **changes), self.question.acceptance
            if loss.learned != self.question.loss.learned:
                # A fixed tolerance for one of them means nothing on the other's scale.
                acceptance = replace(acceptance, tolerance=None)
            self.change(loss=loss, acceptance=acceptance)

    def observe(
        self,
        graph: Graph,
        *,
        counts: pd.DataFrame | None = None,
        coordinates: pd.DataFrame | None = None,
        seriation: Mapping[str, Any] | None = None,
        repairs: Sequence[str] = (),
        **more: Any,
    ) -> None:
        """Make `graph` the observed one. `seriation` holds the options that made it of `counts`."""
        data = {"counts": counts, "coordinates": coordinates}
        self.change(
            **observation(graph, **data, seriation=seriation or {}, repairs=repairs), **more
        )

    def use_table(self, table: ReferenceTable, **more: Any) -> None:
        """Compare with the models of `table`, in place of all that were loaded."""
        self.change(**{"pool": table, "chosen": table.models, "model_repairs": {}} | more)

    def grow_table(self, table: ReferenceTable) -> None:
        """More runs of the loaded models, which take the place of the fewer in the address too."""
        grown = replace(self.question, pool=table)
        self._settings.table_ref(grown, replacing=self._settings.table_ref(self.question))
        self.pose(grown)

    def ask(self, view: str, request: object) -> None:
        """Show `view`, and hand it `request`."""
        self.request = None  # The same request may come twice.
        self.param.update(request=(view, request), view=view)

    def open_in_spectra(self, graph: "Graph | int") -> None:
        """Set a graph, or a row of the reference table, beside another."""
        self.ask("Spectra", graph)

    def notify(self, level: str, messages: Sequence[str], topic: str = "") -> None:
        self.notices.show(level, messages, topic)

    def attempt(self, topic: str = "") -> AbstractContextManager[None]:
        return self.notices.attempt(topic)

    def close(self) -> None:
        self.jobs.close()
        self.shelf.close()

    def _open(self, given: Settings) -> None:
        self.shelf.adopt(given.get("kept", ""))
        view = FIRST_VIEW
        with self.link.reading("view", text := given.get("view", view)):
            view = one_of("view", text, self._views or [text.capitalize()])
        open_question(self, self.link, self._settings, given)
        self.param.update(view=view, dark=given.get("theme") == "dark")

    def _write(self, *_: object) -> None:
        settings = self._settings.write(self.question) | {"view": self.view}
        if self.dark:
            settings["theme"] = "dark"
        if not {"observed", "table"} & set(settings) and (refs := self.shelf.refs):
            settings["kept"] = refs[0]  # Uploads that are not in use outlast a reload too.
        self.link.write("", settings)
