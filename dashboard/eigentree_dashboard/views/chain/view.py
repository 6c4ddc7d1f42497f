"""Answers the screen's requests. Nothing here runs unless the browser has asked for it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import networkx as nx
import panel as pn
from markupsafe import Markup

from eigentree.chains import TEMPERING, Schedule, node_name
from eigentree.files import read_graph
from eigentree.support import Progress, Upload
from eigentree_dashboard.components.uploader import Uploader
from eigentree_dashboard.components.widgets import Html, Piece, column, follow
from eigentree_dashboard.state.link import Refusal
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.chain.address import Edits, form_of, settings_of, value_of
from eigentree_dashboard.views.chain.controls import Fields
from eigentree_dashboard.views.chain.exports import export
from eigentree_dashboard.views.chain.form import ChainForm
from eigentree_dashboard.views.chain.race import Race
from eigentree_dashboard.views.chain.run import RewindableRun
from eigentree_dashboard.views.chain.screen import (
    MazeScreen,
    Message,
    frames_message,
    scene_message,
)
from eigentree_dashboard.views.chain.settings import ChainSettings
from eigentree_dashboard.views.chain.yardsticks import Yardsticks

_ABOUT = (
    "A Markov chain redraws a spanning tree, edge by edge. Its energy counts the orange nodes, "
    "which break the bound, and the higher beta is, the fewer it tolerates."
)
_ABOUT_WEIGHTS = (
    "The higher beta is, the lighter the tree that the chain prefers. Each branch from the root "
    "has a colour of its own, and in a light, shallow tree those branches are clusters."
)
_ABOUT_TEMPERING = (
    "Chains run side by side from hot to cold, and neighbours trade trees, so one that is stuck "
    "can warm up, change and cool again. The large tree is the coldest, which is the sample."
)
_SECONDS_PER_BETA, _MOST_SECONDS = 5, 25
_NO_RACE = {"lanes": [], "finished": True, "summary": "The race cannot start."}
_SHOWN = {"mode": "maze", "speed": 0}
"""The screen's own settings in the address, with their defaults."""


class ChainView(Piece):
    """The browser shows a tree from its buffer, so only it knows which step is on show.

    A change of settings therefore takes a round trip: "where" stops the browser, "here" gives its
    step, and a "scene" carries on from that step.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._jobs = workspace, workspace.jobs
        self._controls = Fields(self._ask_where, Uploader(workspace, "Upload", self._upload))
        self._screen = MazeScreen(self._receive, controls=self._controls.beta)
        self._about = Html(_about(None), margin=(10, 10, 2, 10))
        self._yardsticks = Yardsticks(self._jobs, self._screen)
        self._run: RewindableRun | None = None
        self._race: Race | None = None
        self._form = self._controls.form
        """The form that the run follows."""
        self._afresh = True
        self._linked: Edits | None = None
        """Settings from the address, until a run follows them."""
        self._scene = self._scene_step = 0
        self._waiting: list[Message] | None = None
        """While the settings change, the downloads that have been asked for."""
        follow(self._follow_page, workspace.param.view, workspace.param.dark)
        self._screen.param.watch(
            lambda event: self._controls.show_race(event.new == "race"), "mode"
        )
        workspace.link.follow("chain", self._follow_link)
        self._screen.param.watch(self._write_link, list(_SHOWN))
        self.layout = column(self._about, self._controls.top, self._screen)

    def _follow_link(self, settings: Mapping[str, str]) -> None:
        self._linked = {}
        self._screen.param.update(**_SHOWN)
        for name, text in settings.items():
            with self._workspace.link.reading(f"chain.{name}", text):
                if name in _SHOWN:
                    setattr(self._screen, name, int(text) if name == "speed" else text.lower())
                else:
                    self._linked[name] = text, value_of(name, text, self._workspace.shelf)
        self._hold(afresh=True)

    def _write_link(self, *_: object) -> None:
        if self._linked is None:
            screen = {name: getattr(self._screen, name) for name in _SHOWN}
            shown = {name: str(value) for name, value in screen.items() if value != _SHOWN[name]}
            edits = settings_of(self._form, self._workspace.shelf)
            self._workspace.link.write("chain", edits | shown)

    def _follow_page(self) -> None:
        page = self._workspace
        self._screen.param.update(on_show=page.view == "Chain", dark=page.dark)

    def _receive(self, request: Message) -> None:
        match request["do"], self._run:
            case "open", _:
                # Panel drops changes that are made while the page is still loading.
                pn.state.onload(partial(self._apply, None))
            case "here", _:
                self._apply(request["step"])
            case "reset", _:
                self._ask_where(afresh=True)
            case "root", RewindableRun() as run:
                node = run.at(run.start).chain.nodes[request["node"]]
                self._controls.edit("root", node_name(node))
            case "frames" | "step", RewindableRun() as run:
                self._play(run, request)
            case "race", RewindableRun() as run:
                self._run_race(run, request)
            case "count", RewindableRun() as run:
                self._yardsticks.count(run)
            case "save", _ if self._waiting is not None:
                self._waiting.append(request)
            case "save", RewindableRun() as run:
                # A click that crossed a new scene on its way names a step of the run before.
                step = request["step"] if request["scene"] == self._scene else self._scene_step
                export(self._workspace, run, step, request["kind"], request["solution"])

    def _reply(self, request: Message, reply: Message) -> None:
        self._screen.send(reply | {"ticket": request["ticket"]})

    def _play(self, run: RewindableRun, request: Message) -> None:
        def work(progress: Progress) -> Message:
            if request["do"] == "step":
                return frames_message([run.single_step(request["step"], progress)])
            return frames_message(run.frames(request["step"], request["speed"], progress))

        self._jobs.start("chain frames", work, partial(self._reply, request), quiet=True)

    def _run_race(self, run: RewindableRun, request: Message) -> None:
        going = None if request["afresh"] else self._race
        settings = replace(run.settings, schedule=Schedule((self._form.beta,)))

        def work(progress: Progress) -> tuple[Race, Message]:
            race = going or Race(settings, progress=progress)
            return race, race.run_round(progress)

        def done(result: tuple[Race | None, Message] = (None, _NO_RACE)) -> None:
            self._race, standings = result
            self._reply(request, standings | {"kind": "race"})

        self._jobs.start("chain race", work, done, failed=done, quiet=True)

    def _ask_where(self, afresh: bool) -> None:
        self._linked = None
        self._hold(afresh)

    def _hold(self, afresh: bool) -> None:
        self._afresh |= afresh
        self._waiting = self._waiting or []
        self._jobs.cancel("chain settings")
        self._screen.send({"kind": "where"})

    def _apply(self, step: int | None) -> None:
        """Follow the controls from `step`. If that cannot be done, say why and put them back."""
        old, before, typed, linked = self._run, self._form, self._controls.form, self._linked
        afresh, chosen_speed = self._afresh or step is None, self._screen.speed
        ignored: list[Refusal] = []

        def work(progress: Progress) -> tuple[ChainForm, RewindableRun, Message]:
            wanted = typed if linked is None else form_of(linked, ignored)
            kept = old is not None and wanted.same_graph(before)
            form, settings = wanted.read(old.settings.graph if old and kept else wanted.graph())
            run = RewindableRun(settings, old, None if afresh else step, progress)
            speed = None
            paced = wanted.steps and (kept or wanted.family == "points")
            if linked is not None:
                speed = chosen_speed or _suitable_speed(settings)
            elif step is None or not paced or settings.tempered != (before.kernel == TEMPERING):
                speed = _suitable_speed(settings)
            return form, run, scene_message(run, run.start, afresh=afresh, speed=speed)

        def done(result: tuple[ChainForm, RewindableRun, Message]) -> None:
            self._form, self._run, scene = result
            self._workspace.link.ignore(*ignored)
            if self._form.file is before.file:  # So this change is not the upload itself.
                self._workspace.notices.clear("chain upload")
            if scene["speed"] and linked is None:
                self._screen.speed = 0
            self._about.display(_about(self._run))
            self._screen.scattered = self._form.family == "points"
            self._yardsticks.follow(self._run)
            resume(scene)

        def failed() -> None:
            if old is not None:
                resume(scene_message(old, step or old.start, afresh=False, speed=None))

        def resume(scene: Message) -> None:
            self._afresh, self._linked = False, None
            self._scene, self._scene_step = self._scene + 1, scene["frame"]["step"]
            self._controls.show(self._form)
            self._screen.send(scene | {"number": self._scene})
            self._write_link()
            waiting, self._waiting = self._waiting or [], None
            for request in waiting:
                self._receive(request)

        self._jobs.start("chain settings", work, done, failed=failed, quiet=True)

    def _upload(self, uploads: list[Upload]) -> None:
        self._jobs.start("chain upload", lambda _: read_graph(uploads[0]), self._controls.use_file)


def _about(run: RewindableRun | None) -> Markup:
    if run and run.doubts:
        return Markup('<p class="caution" role="status">{}</p>').format(" ".join(run.doubts))
    about = _ABOUT_WEIGHTS if run and run.settings.weight else _ABOUT
    if run and run.settings.tempered:
        about = _ABOUT_TEMPERING
    elif run and not run.settings.weight and nx.is_weighted(run.settings.graph):
        about += " Set Weight × above 0 to use this graph's weights."
    return Markup('<p class="note">{}</p>').format(about)


def _suitable_speed(settings: ChainSettings) -> float:
    if settings.tempered:  # About a round of trades a second.
        return 0.6 * settings.graph.number_of_edges() or 1
    schedule = settings.schedule
    return max(schedule.steps / _SECONDS_PER_BETA, schedule.length / _MOST_SECONDS)
