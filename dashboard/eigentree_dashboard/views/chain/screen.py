"""The canvas, traces and playback buttons, and the messages that feed them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import param
from panel.custom import JSComponent
from panel.viewable import Child

from eigentree.chains import DepthBound, node_name
from eigentree.figures import colours
from eigentree.support import asset
from eigentree_dashboard.views.chain.playhead import Frame
from eigentree_dashboard.views.chain.run import RewindableRun

Message = dict[str, Any]

_SCRIPTS = ("-tree", "-cells", "-painter", "-traces", "-player", "-ladder", "-race", "")
_COLOURS = ("GROUND", "LINK", "ROOT", "PATH", "WITHIN", "BEYOND", "BRANCHES")


def _text(name: str) -> str:
    return asset(name).read_text("utf-8")


class MazeScreen(JSComponent):
    controls = Child(doc="Shown between the speed and the traces.")
    markup = param.String(default=_text("maze.html"), constant=True)
    on_show = param.Boolean(default=True, doc="While false, nothing is painted or asked for.")
    mode = param.Selector[str](default="maze", objects=["maze", "tree", "race"])
    speed = param.Integer(bounds=(0, 5_000_000), doc="In steps a second, if the viewer chose it.")
    rarity = param.String()
    countable = param.Boolean(doc="Whether `rarity` waits for a click.")
    lightest = param.Number(default=None, doc="The least weight that was found within the bound.")
    scattered = param.Boolean(doc="Whether the graph is of points that only this page has.")
    dark = param.Boolean()

    _esm = "\n".join(_text(f"maze{part}.js") for part in _SCRIPTS)
    _stylesheets = [_text("style.css"), _text("maze.css")]  # noqa: RUF012

    def __init__(self, receive: Callable[[Message], None], **params: Any) -> None:
        super().__init__(sizing_mode="stretch_width", margin=(4, 10, 0, 10), **params)  # type: ignore[no-untyped-call]
        self._receive = receive

    def _handle_msg(self, data: Any) -> None:
        self._receive(data)

    def send(self, message: Message) -> None:
        self._send_msg(message)


def scene_message(run: RewindableRun, step: int, *, afresh: bool, speed: float | None) -> Message:
    """All that the browser needs to draw the run at `step`."""
    head, places, bound = run.at(step), run.places, run.settings.bound
    parent, by_depth = head.chain.parent, isinstance(bound, DepthBound)
    return {
        "kind": "scene",
        "afresh": afresh,
        "speed": speed,
        "parent": parent,
        "replicas": list(head.parents[1:]),
        "rungs": [(rung.beta, rung.softened) for rung in getattr(head.chain, "rungs", ())],
        "root": int(parent.argmin()),
        "shape": places.shape,
        "points": places.points.astype(np.float32).ravel(),
        "extent": places.points.max(axis=0).tolist(),
        "links": places.links.ravel(),
        "names": [] if places.shape else [node_name(node) for node in head.chain.nodes],
        "colours": {name.lower(): getattr(colours, name) for name in _COLOURS},
        "energy": "depth" if by_depth else "degree",
        "bound": bound.bound if bound else len(parent),
        "offence": f"{'deeper than' if by_depth else 'degree above'} {bound.bound}"
        if bound
        else "",
        "weighted": bool(run.settings.weight),
        "only_weight": bool(run.settings.weight) and (bound is None or run.settings.hard),
        "top_beta": max((beta for beta in run.settings.schedule.betas if beta < np.inf), default=1),
        "frame": _frame(head.advance(0)),
    }


def frames_message(frames: Sequence[Frame]) -> Message:
    return {
        "kind": "frames",
        "frames": list(map(_frame, frames)),
        "changes": np.concatenate([frame["changes"] for frame in frames]).ravel(),
    }


def _frame(frame: Frame) -> Message:
    return frame | {"changes": frame["changes"].size}
