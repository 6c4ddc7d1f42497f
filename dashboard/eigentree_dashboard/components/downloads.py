"""A button that gives a file at every click."""

from collections.abc import Callable
from typing import Any

import panel_material_ui as pmui

from eigentree_dashboard.state.exports import Work
from eigentree_dashboard.state.workspace import Workspace


def download_button(
    workspace: Workspace, label: str, filename: str, prepare: Callable[[], Work], **params: Any
) -> pmui.Button:
    """`prepare` is called at the click. It returns the work that makes the file."""

    def download(_: object) -> None:
        with workspace.attempt("download"):
            workspace.downloads.start(filename, prepare(), of=workspace.link.query)

    look = {"variant": "outlined", "size": "small", "icon": "download"}
    return pmui.Button(label=label, on_click=download, **look | params)
