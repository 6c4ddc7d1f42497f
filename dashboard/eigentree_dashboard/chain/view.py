"""Answers the stage's requests. Nothing here runs unless the browser has asked for it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import panel as pn
from markupsafe import Markup

from eigentree.chains import Schedule
from eigentree.files import read_graph
from eigentree.mazes.maze import gif_bytes
from eigentree.mazes.race import Race
from eigentree.mazes.run import Run
from eigentree.mazes.setup import Form, name_of
from eigentree.progress import Progress
from eigentree.uploads import Upload
from eigentree_dashboard.chain.controls import Controls
from eigentree_dashboard.chain.stage import (
    Message,
    Stage,
    frames_message,
    race_message,
    scene_message,
)
from eigentree_dashboard.widgets import Downloads, Html
from eigentree_dashboard.workspace import Workspace

_ABOUT = Markup(
    '<p class="note">A Markov chain redraws a spanning tree, edge by edge. Its energy counts the '
    "orange nodes, which break the bound, and the higher beta is, the fewer it tolerates.</p>"
)
_SECONDS_PER_BETA = 5


class ChainView(pn.viewable.Viewer):
    """The browser shows a tree from its buffer, so only it knows which step is on show.

    A change of settings therefore takes a round trip: "where" stops the browser, "here" gives its
    step, and a "scene" carries on from that step.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._workspace, self._jobs = workspace, workspace.jobs
        self._controls = Controls(self._ask_where, self._upload)
        self._stage = Stage(self._receive, controls=self._controls.beta, dark=workspace.dark)
        self._about = Html(
            Markup('<p class="note">Starting the chain…</p>'), margin=(10, 10, 2, 10)
        )
        self._downloads = Downloads(margin=0)
        self._run: Run | None = None
        self._race: Race | None = None
        self._form = self._controls.form
        """The form that the run follows."""
        self._afresh = True
        self._refusal: object = None
        workspace.param.watch(self._follow_page, ["view", "dark"])
        self._stage.param.watch(lambda event: self._controls.show_race(event.new), "racing")

    def __panel__(self) -> pn.viewable.Viewable:
        parts = self._about, self._controls.top, self._stage, self._downloads
        return pn.Column(*parts, sizing_mode="stretch_width")

    def _follow_page(self, *_: object) -> None:
        self._stage.param.update(on_show=self._workspace.view == "Chain", dark=self._workspace.dark)

    def _receive(self, message: Message) -> None:
        if message["do"] == "here":
            self._apply(message["step"])
        if (run := self._run) is None:
            return
        match message:
            case {"do": "frames", "step": step, "speed": speed}:
                self._answer(message, lambda p: frames_message(run.frames(step, speed, p)))
            case {"do": "step", "step": step}:
                self._answer(
                    message, lambda p: frames_message([run.single_step(step, p)], run.nodes)
                )
            case {"do": "race", "afresh": afresh}:
                self._answer(message, partial(self._race_round, run, afresh), "chain race")
            case {"do": "reset"}:
                self._ask_where(afresh=True)
            case {"do": "root", "node": node} if 0 <= node < len(run.nodes):
                self._controls.use_root(name_of(run.nodes[node]))
            case {"do": "save", "step": step, "format": "gif"}:
                self._save_film(run, step)
            case {
                "do": "save",
                "step": step,
                "format": "svg" | "png" as suffix,
                "solution": solution,
            }:
                self._save_picture(run, step, suffix, solution)
            case {"do": "spectra", "step": step}:
                self._jobs.start(
                    "chain tree", partial(run.tree, step), self._workspace.open_in_spectra
                )

    def _answer(
        self, request: Message, make: Callable[[Progress], Message], job: str = "chain frames"
    ) -> None:
        ticket = {"ticket": request["ticket"]}
        self._jobs.start(job, make, lambda reply: self._stage.send(reply | ticket), quiet=True)

    def _race_round(self, run: Run, afresh: bool, progress: Progress) -> Message:
        race = self._race
        if afresh or race is None:
            race = Race(replace(run.setup, schedule=Schedule((self._form.beta,))))
            progress(0, 1)  # A race that was called off must not take the place of a newer one.
            self._race = race
        race.run_round(progress)
        return race_message(race)

    def _ask_where(self, afresh: bool) -> None:
        self._afresh |= afresh
        self._jobs.cancel("chain settings")
        self._stage.send({"kind": "where"})

    def _apply(self, step: int | None) -> None:
        """Follow the controls from `step`. If they cannot be followed, say why and put them back."""
        old, before, wanted = self._run, self._form, self._controls.form
        afresh = self._afresh or step is None

        def work(_: Progress) -> tuple[Form, Run, Message]:
            kept = old is not None and wanted.same_graph(before)
            form, setup = wanted.read(old.setup.graph if old and kept else wanted.graph())
            run = Run(setup, old, None if afresh else step)
            retimed = (
                step is None or not kept or (form.steps != before.steps and wanted.steps is None)
            )
            speed = setup.schedule.steps / _SECONDS_PER_BETA if retimed else None
            return form, run, scene_message(run, run.start, afresh=afresh, speed=speed)

        def done(result: tuple[Form, Run, Message]) -> None:
            self._form, self._run, scene = result
            if self._workspace.notice is self._refusal:
                self._workspace.notice = None
            doubts = Markup('<p class="caution" role="status">{}</p>').format(
                " ".join(self._run.doubts)
            )
            self._about.show(doubts if self._run.doubts else _ABOUT)
            resume(scene)

        def failed() -> None:
            self._refusal = self._workspace.notice
            if old is not None and step is not None:
                resume(scene_message(old, step, afresh=False, speed=None))

        def resume(scene: Message) -> None:
            self._afresh = False
            self._controls.show(self._form)
            self._stage.send(scene)

        self._jobs.start("chain settings", work, done, failed=failed, quiet=True)

    def _upload(self, uploads: list[Upload]) -> None:
        self._jobs.start("chain upload", lambda _: read_graph(uploads[0]), self._controls.use_file)

    def _save_picture(self, run: Run, step: int, suffix: str, solution: bool) -> None:
        def draw(progress: Progress) -> bytes:
            maze = run.maze(run.at(step, progress))
            return (
                maze.png(solution=solution)
                if suffix == "png"
                else maze.svg(solution=solution).encode()
            )

        self._jobs.start(
            f"chain {suffix}", draw, partial(self._downloads.save, f"maze-{step}.{suffix}")
        )

    def _save_film(self, run: Run, step: int) -> None:
        def show_share(share: float | None = None) -> None:
            self._stage.send({"kind": "saving", "share": share})

        def done(content: bytes) -> None:
            show_share()
            self._downloads.save(f"maze-0-{step}.gif", content)

        self._jobs.start(
            "chain gif",
            lambda progress: gif_bytes(run.film(step), None, progress),
            done,
            progress=lambda count, total: show_share(count / total),
            failed=show_share,
        )
