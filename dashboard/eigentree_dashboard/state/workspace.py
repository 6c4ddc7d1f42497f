"""One browser tab's state. Views read it and ask it for changes; it builds no widget."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import param

from eigentree_dashboard.state.address import Address, name_of
from eigentree_dashboard.state.answers import Answers
from eigentree_dashboard.state.dataset import Dataset
from eigentree_dashboard.state.downloads import Downloads
from eigentree_dashboard.state.jobs import Activity
from eigentree_dashboard.state.link import Link, Refusal, Settings, one_of
from eigentree_dashboard.state.question import Pool, Question
from eigentree_dashboard.state.shelf import Shelf, new_ref

FIRST_VIEW = "Acceptance"
_SIFT = "link settings"


class Workspace(Answers):
    view = param.String(default=FIRST_VIEW)
    request = param.Parameter[tuple[str, object] | None](doc="A view, and what it was asked for.")
    dark = param.Boolean()
    refining = param.Parameter[Activity | None]()

    def __init__(self, question: Question, *, query: str = "", views: Sequence[str] = ()) -> None:
        """Start from `question`, and open the link `query`, which may name one of `views`."""
        super().__init__(question)
        self.shelf = Shelf()
        self.downloads = Downloads(self.jobs)
        self.link, self.address = Link(self.notices, query), Address(question, self.shelf)
        self.attempt, self._views = self.notices.attempt, views
        self.link.follow("", self._open)
        self.param.watch(self._write, ["question", "view", "dark"])
        self.param.watch(lambda _: self.notices.moved_on("view"), "view")

    @property
    def datasets(self) -> list[Dataset]:
        """All that this tab has observed, with the present one last."""
        start = self.address.start(self.question.start)
        return [start.dataset, *self.shelf.values("observed"), self.question.dataset]

    def change(self, **changes: Any) -> None:
        """Set fields of the question. If it has no answer, say why and go back to the last one."""
        question = replace(self.question, **changes)
        if question.loss.learned != self.question.loss.learned:
            # A fixed tolerance for one of them means nothing on the other's scale.
            question = replace(question, acceptance=replace(question.acceptance, tolerance=None))
        self.pose(question)

    def set_loss(self, learned: bool | None = None, **spectral: Any) -> None:
        """To choose the default is to follow it again, whatever the next data are."""
        with self.attempt("loss"):
            changes: dict[str, Any] = {"spectral": replace(self.question.spectral, **spectral)}
            if learned is not None:
                usual = replace(self.question, learned=None).loss.learned
                changes["learned"] = None if learned == usual else learned
            self.change(**changes)

    def set_acceptance(self, **changes: Any) -> None:
        self.change(acceptance=replace(self.question.acceptance, **changes))

    def shelve(self, pool: Pool) -> Pool:
        """It takes the place of any fewer runs of the same `ref`, in the address too."""
        name = name_of(pool.table)
        pool = replace(pool, ref=pool.ref or new_ref(name))
        self.shelf.keep("table", name, pool, replacing=pool.ref)
        return pool

    def use(self, pool: Pool, **more: Any) -> None:
        """Compare with the models of `pool`, in place of all that were loaded."""
        self.change(**{"pool": self.shelve(pool), "chosen": pool.table.models} | more)

    def ask(self, view: str, request: object) -> None:
        """Show `view`, and hand it `request`. Spectra takes a graph, or a row of the table."""
        self.request = None  # The same request may come twice.
        self.param.update(request=(view, request), view=view)

    def close(self) -> None:
        self.jobs.close()
        self.shelf.close()

    def _open(self, given: Settings) -> None:
        """Every setting that can be kept is."""
        self.jobs.cancel(_SIFT)
        self.shelf.adopt(given.get("kept", ""))
        view = FIRST_VIEW
        with self.link.reading("view", text := given.get("view", view)):
            view = one_of("view", text, self._views or [text.capitalize()])
        question, refused = self.address.open(given)
        self.link.ignore(*refused)

        def sifted(outcome: tuple[Question, list[Refusal]]) -> None:
            if self.question is question:
                self.pose(outcome[0])
                self.link.ignore(*outcome[1])

        def sift() -> None:
            work = partial(self.address.open, given)
            self.jobs.start(_SIFT, work, sifted, failed=self.go_back, quiet=True)

        if question is not self.question:
            self.pose(question, otherwise=sift)
        self.param.update(view=view, dark=given.get("theme") == "dark")

    def _write(self, *_: object) -> None:
        settings = self.address.write(self.question) | {"view": self.view}
        if self.dark:
            settings["theme"] = "dark"
        if not {"observed", "table"} & set(settings) and (refs := self.shelf.refs):
            settings["kept"] = refs[0]  # Uploads that are not in use outlast a reload too.
        self.link.write("", settings)
