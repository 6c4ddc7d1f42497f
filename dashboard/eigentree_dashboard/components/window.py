"""The browser's window: its address and history, its downloads, and the loss of the server."""

import base64
from typing import Any

from panel.custom import JSComponent

from eigentree.support import asset
from eigentree_dashboard.state.workspace import Workspace

_JOB = "address"


class Window(JSComponent):
    """Unseen while the server runs."""

    _esm = asset("window.js").read_text("utf-8")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(width=0, height=0, margin=0)  # type: ignore[no-untyped-call]
        self._workspace = workspace
        self._jumps = 0
        """Of Back and Forward. The browser ignores an address that has crossed a later one."""
        workspace.link.param.watch(self._write_address, "changed")
        workspace.downloads.param.watch(self._save, "delivered")

    def _write_address(self, _: object) -> None:
        """Only once all is still, or every position of a dragged slider would enter the history."""
        self._workspace.jobs.start(_JOB, lambda _: 0, self._send_address, delay=0.25)

    def _send_address(self, _: object) -> None:
        self._send_msg({"query": self._workspace.link.query, "jumps": self._jumps})

    def _save(self, _: object) -> None:
        if delivered := self._workspace.downloads.delivered:
            content = base64.b64encode(delivered[1]).decode()
            self._send_msg({"filename": delivered[0], "content": content})

    def _handle_msg(self, data: Any) -> None:
        self._workspace.jobs.cancel(_JOB)
        self._jumps = int(data["jumps"])
        self._workspace.link.open(str(data["query"]))
