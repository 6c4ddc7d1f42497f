"""A button that takes picked or dropped files."""

from collections.abc import Callable
from typing import Any

import param
from panel.custom import JSComponent

from eigentree.support import InputError, Upload, asset, limits
from eigentree_dashboard.state.workspace import Workspace


class Uploader(JSComponent):
    """Panel's own file inputs drop an empty file without a word, and this one passes it on.

    `picked` is called as soon as the files are chosen, and `receive` when they have arrived.
    """

    label = param.String()
    look = param.Selector[str](default="outlined", objects=["outlined", "text", "zone"])
    multiple = param.Boolean()
    limit = param.Integer(default=limits.FILE_BYTES)

    _esm = asset("uploader.js").read_text("utf-8")
    _stylesheets = [asset("style.css").read_text("utf-8")]  # noqa: RUF012

    def __init__(
        self,
        workspace: Workspace,
        label: str,
        receive: Callable[[list[Upload]], None],
        picked: Callable[[], None] = lambda: None,
        **params: Any,
    ) -> None:
        super().__init__(label=label, **{"margin": 10} | params)  # type: ignore[no-untyped-call]
        self._workspace, self._receive, self._picked = workspace, receive, picked
        self._awaited: list[tuple[str, int]] = []
        self._arrived = bytearray()

    @staticmethod
    def of_one(
        workspace: Workspace, kind: str, label: str, take: Callable[[Upload], None], **params: Any
    ) -> "Uploader":
        params |= {"css_classes": [f"upload-{kind}"], "align": "center"}
        return Uploader(workspace, label, lambda uploads: take(uploads[0]), **params)

    def ask(self) -> None:
        """Open the browser's dialog, which it allows only just after a click or a key."""
        self._send_msg("ask")

    def _handle_msg(self, data: Any) -> None:
        with self._workspace.attempt("upload"):
            if "files" in data:
                self._begin([(str(name), int(size)) for name, size in data["files"]])
            elif "unreadable" in data:
                self._awaited = []
                raise InputError("The browser could not read that. If it is a folder, zip it.")
            elif self._awaited:
                self._arrived += data["chunk"]
            if self._awaited and len(self._arrived) >= sum(size for _, size in self._awaited):
                self._deliver()

    def _begin(self, files: list[tuple[str, int]]) -> None:
        self._awaited, self._arrived = [], bytearray()
        if files[1:] and not self.multiple:
            raise InputError(f"This takes one file, and {len(files):,} were dropped on it.")
        what = "the files" if files[1:] else files[0][0]
        limits.require_at_most(sum(size for _, size in files), self.limit, f"bytes in {what}")
        self._awaited = files
        self._picked()

    def _deliver(self) -> None:
        uploads, start = [], 0
        for name, size in self._awaited:
            uploads.append(Upload(name, bytes(memoryview(self._arrived)[start : start + size])))
            start += size
        self._awaited, self._arrived = [], bytearray()
        self._receive(uploads)
