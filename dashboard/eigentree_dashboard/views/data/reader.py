"""What the Data view is about: a table as it was read and seriated, or else a graph alone."""

from dataclasses import dataclass, replace
from typing import Any

import param

from eigentree.files import Grid, Selection, read_grid
from eigentree.support import InputError, Progress, Upload
from eigentree_dashboard.state.dataset import CountsFile, Dataset
from eigentree_dashboard.state.examples import TO_TRY, is_example, shipped
from eigentree_dashboard.state.link import Settings
from eigentree_dashboard.state.loading import is_table, upload_table
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.data.file_link import file_settings, linked_file

_JOB = "read counts"
_SECTION = "data"


@dataclass(frozen=True, eq=False)
class Sheet:
    """A file's cells and, if they could not be read as counts, why not."""

    file: CountsFile
    grid: Grid
    problem: str = ""


class Reader(param.Parameterized):
    """It builds no widget. A table that the user brings becomes the observed one once it reads."""

    dataset = param.Parameter[Dataset | None](doc="What is on show, unless it could not be read.")
    sheet = param.Parameter[Sheet | None](doc="None while a graph alone is on show.")
    pending = param.Parameter[CountsFile | None](doc="What is being read at the moment.")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._workspace, self._to_try = workspace, CountsFile(shipped(TO_TRY))
        self._will_observe = False
        self._seen = workspace.question.dataset
        workspace.link.follow(_SECTION, self._open)
        workspace.param.watch(self._follow_question, "question")

    @property
    def file(self) -> CountsFile:
        """A choice made while a table is being read is about that table."""
        return self.pending or (self.sheet.file if self.sheet else self._to_try)

    @property
    def graph_only(self) -> bool:
        return self.dataset is not None and self.sheet is None

    @property
    def is_observed(self) -> bool:
        return self.dataset is self._workspace.question.dataset

    @property
    def earlier(self) -> CountsFile | None:
        """The last other table that could be read, to go back to from one that cannot."""
        shown = self.sheet.file.upload if self.sheet else None
        files = [self._to_try, *(dataset.file for dataset in self._workspace.datasets)]
        return next((file for file in reversed(files) if file and file.upload != shown), None)

    def upload(self, counts: Upload) -> None:
        """The method carries over. Its options, the map and the selection were the last table's."""
        if is_table(counts):
            upload_table(self._workspace, counts, self.dataset)
        else:
            self.show(CountsFile(counts, method=self.file.method), observe=True)

    def select(self, selection: Selection) -> None:
        """Another sheet is another table. Columns of coordinates take the place of a map file."""
        now = self.file
        if selection.sheet not in (now.selection.sheet, self.sheet and self.sheet.grid.sheet):
            file = CountsFile(now.upload, None, selection, now.method)
        else:
            places = now.places if selection.xy == now.selection.xy else None
            file = replace(now, selection=selection, places=places)
        self._adjust(file, strict=False)

    def change_selection(self, **changes: Any) -> None:
        """Time has no direction without dates or one site."""
        with self._workspace.attempt(_JOB):
            now = self.file.selection
            if not any(changes.get(key, getattr(now, key)) for key in ("dates", "one_site")):
                changes["dates_run"] = None
            self.select(replace(now, **changes))

    def place(self, places: Upload | None) -> None:
        selection = replace(self.file.selection, xy=None, units=None)
        file = replace(self.file, places=places, selection=selection)
        self._adjust(file, strict=places is not None)

    def seriate_by(self, **rule: Any) -> None:
        """Set the `method`, `confidence` or `threshold`."""
        with self._workspace.attempt(_JOB):
            self._adjust(replace(self.file, **rule), strict=True)
        self.param.trigger("pending")  # Controls go back from a value that was refused.

    def observe(self) -> None:
        if self.dataset and not self.is_observed:
            self._workspace.change(dataset=self.dataset)

    def show(self, file: CountsFile | None, *, observe: bool = False, strict: bool = False) -> None:
        """Or with None the observed graph. If `strict`, a failure leaves all as it was."""
        known = next((one for one in self._workspace.datasets[::-1] if one.file == file), None)

        def read(_: Progress) -> tuple[Sheet | None, Dataset | None]:
            if file is None:
                return None, known
            grid = read_grid(file.upload, file.selection)
            try:
                return Sheet(file, grid), known or file.read()
            except InputError as error:
                if strict:
                    raise
                return Sheet(file, grid, str(error)), None

        def done(read: tuple[Sheet | None, Dataset | None]) -> None:
            self.param.update(sheet=read[0], dataset=read[1], pending=None)
            if observe:
                self.observe()
            self._write()

        self._will_observe, self.pending = observe, file
        self._workspace.jobs.start(_JOB, read, done, failed=lambda: setattr(self, "pending", None))

    def _adjust(self, file: CountsFile, *, strict: bool) -> None:
        if file != self.file:
            unread = self._will_observe and (self.pending is not None or self.dataset is None)
            # A table that was never read has nothing to go back to, so it shows its cells.
            strict = strict and self.pending is None and self.dataset is not None
            self.show(file, observe=unread or self.is_observed, strict=strict)

    def _usual(self) -> CountsFile | None:
        """The observed counts. Beside an example's graph, a table to try things on."""
        question = self._workspace.question
        return question.dataset.file or (self._to_try if is_example(question) else None)

    def _follow_question(self, _: object) -> None:
        """Show whatever has become the observed data, be it by the sidebar, a link or Back."""
        before, self._seen = self._seen, self._workspace.question.dataset
        if self._seen is not before and not self.is_observed:
            self.show(self._usual())
        elif self._seen is not before:
            self._workspace.jobs.on_page(self._write)  # The rest of a link may be still unread.

    def _open(self, settings: Settings) -> None:
        own, usual = self._workspace.question.dataset.file, self._usual()
        if own is None and settings.get("about") == "graph":
            self.show(None)
        else:
            self.show(
                linked_file(self._workspace, own or self._to_try, settings) if settings else usual
            )

    def _write(self) -> None:
        file, settings = self.sheet.file if self.sheet else None, {}
        if file != self._usual():
            settings = file_settings(self._workspace, file) if file else {"about": "graph"}
        if self.pending is None:
            self._workspace.link.write(_SECTION, settings)
