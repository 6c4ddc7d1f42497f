"""A button that gives a file at every click."""

from collections.abc import Callable
from typing import Any

import panel_material_ui as pmui

from eigentree_dashboard.state.exports import Work
from eigentree_dashboard.state.workspace import Workspace


class DownloadButton(pmui.Button):
    """`prepare` is called at the click. It returns the work that makes the file."""

    def __init__(
        self,
        workspace: Workspace,
        label: str,
        filename: str,
        prepare: Callable[[], Work],
        **params: Any,
    ) -> None:
        look = {"variant": "outlined", "size": "small", "icon": "download"}
        super().__init__(label=label, **look | params)  # type: ignore[no-untyped-call]
        self._workspace, self._filename, self._prepare = workspace, filename, prepare
        self._last: tuple[str, object] = ("", None)
        self.on_click(self._download)

    def _download(self, _: object) -> None:
        workspace = self._workspace
        job, address = self._last
        if job in workspace.downloads.making and address == workspace.link.query:
            return  # The same file is on its way.
        with workspace.attempt("download"):
            job = workspace.downloads.start(self._filename, self._prepare())
            self._last = job, workspace.link.query
