"""A file of counts as the settings of a link, and back. It travels by reference to the shelf."""

import json
from dataclasses import replace
from typing import Any

from eigentree.files import Selection
from eigentree.seriation import METHODS
from eigentree.support import Upload
from eigentree_dashboard.state.dataset import CountsFile
from eigentree_dashboard.state.examples import SHIPPED, shipped
from eigentree_dashboard.state.link import Settings, one_of
from eigentree_dashboard.state.workspace import Workspace

_KIND = "data file"
_RULE = ("method", "confidence", "threshold")


def file_settings(workspace: Workspace, file: CountsFile) -> dict[str, str]:
    uploads = {"counts": file.upload, "places": file.places}
    settings = {key: file_reference(workspace, one) for key, one in uploads.items() if one}
    if chosen := file.selection.keywords():
        settings["select"] = json.dumps(chosen, separators=(",", ":"), ensure_ascii=False)
    rule = {key: getattr(file, key) for key in _RULE}
    return settings | {k: str(v) for k, v in rule.items() if v != getattr(CountsFile, k)}


def linked_file(workspace: Workspace, file: CountsFile, settings: Settings) -> CountsFile:
    """`file` as `settings` change it. One that cannot be used is reported, and the others apply."""
    for key in ("counts", "places", "select", *_RULE):
        if key in settings:
            with workspace.link.reading(f"data.{key}", settings[key]):
                file = _with_setting(workspace, file, key, settings[key])
                continue
            if key == "counts":
                break  # The rest were meant for that table.
    return file


def file_reference(workspace: Workspace, upload: Upload) -> str:
    if upload.name in SHIPPED and upload == shipped(upload.name):
        return upload.name
    return workspace.shelf.keep(_KIND, upload.name, upload)


def referred_file(workspace: Workspace, text: str) -> Upload:
    upload: Upload = shipped(text) if text in SHIPPED else workspace.shelf.fetch(_KIND, text)
    return upload


def _with_setting(workspace: Workspace, file: CountsFile, key: str, text: str) -> CountsFile:
    match key:
        case "counts":
            return CountsFile(referred_file(workspace, text))
        case "places":
            return replace(file, places=referred_file(workspace, text))
        case "select":
            return replace(file, selection=Selection(**json.loads(text)))
        case "method":
            return replace(file, method=one_of("seriation method", text, METHODS))
    option: dict[str, Any] = {key: float(text)}
    return replace(file, **option)
