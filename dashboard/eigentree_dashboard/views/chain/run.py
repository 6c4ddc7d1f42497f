"""A chain as a film: made a little ahead of what is shown, and rewound to the step on show.

A chain's path does not depend on how its steps are grouped. So a copy from an earlier step, taken
forward, gives exactly the tree that a viewer sees, whatever the speed was.
"""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np

from eigentree.chains import can_enumerate, exact_counts, node_name
from eigentree.figures import Maze, NodePlaces
from eigentree.support import Graph, Progress, collect_warnings, silent
from eigentree_dashboard.views.chain.playhead import ChainPlayhead, Frame, LadderPlayhead, Playhead
from eigentree_dashboard.views.chain.settings import ChainSettings

FRAMES_PER_SECOND = 60
_BATCH_SECONDS = 0.3
_FRAME_BUDGET = 0.45 / FRAMES_PER_SECOND
"""Seconds of work per frame. Past it, frames hold fewer steps, so that they still come in time."""
_CHECKPOINTS = 8
_ALBUM = 120
_RUNGS = 8
_ONE_TREE = "This graph is already a tree, so that is its only spanning tree and nothing can move."


class RewindableRun:
    """Safe to use from several threads. Its memory does not grow with its length."""

    def __init__(
        self,
        settings: ChainSettings,
        after: RewindableRun | None = None,
        step: int | None = None,
        progress: Progress = silent,
    ) -> None:
        """Start from the seed or, given a `step` of the run `after`, carry on from its tree."""
        self.settings = settings
        same_graph = after is not None and after.settings.graph is settings.graph
        self._warnings: dict[str, list[str]] = {}
        """A chain gives each only once, so they are kept by when they apply."""
        with collect_warnings() as warnings:
            if after is not None and step is not None and same_graph:
                self._origin: Playhead[Any] = self._carry_on(after, step, progress)
            else:
                self._origin = self._begin(None, progress)
        self.doubts = self._doubts(warnings)
        """Why the run may not do what was meant, such as a bound that cannot be met."""
        self.places: NodePlaces = (
            after.places if after and same_graph else NodePlaces.of(settings.graph)
        )
        self._lock = threading.Lock()
        self._checkpoints: dict[int, Playhead[Any]] = {}
        self._album: dict[int, Maze] = after._album_before(self.start) if after else {}
        self._spacing: int = after._spacing if after and self.start else 1
        self._most_per_frame = 50.0
        self._keep(self._origin)

    @property
    def start(self) -> int:
        """The step from which this run's settings hold."""
        return self._origin.step

    @property
    def counts(self) -> Mapping[float, int] | None:
        return self._origin.counts

    def _begin(self, tree: Graph | None, progress: Progress) -> Playhead[Any]:
        settings, graph = self.settings, self.settings.graph
        if settings.tempered:
            sweep = max(graph.number_of_edges(), 1)
            ladder = settings.ladder(rungs=_RUNGS, sweep=sweep, start=tree, progress=progress)
            head: Playhead[Any] = LadderPlayhead(settings, ladder)
        else:
            head = ChainPlayhead(settings, settings.chain(tree))
        if settings.plain and can_enumerate(graph):
            head.counts = exact_counts(graph, settings.energy, root=settings.root)
        return head

    def _doubts(self, from_the_start: list[str]) -> list[str]:
        doubts = list(self._warnings.setdefault("always", from_the_start))
        betas = self.settings.schedule.betas
        for beta in () if self.settings.tempered else (betas[0], betas[-1]):
            with collect_warnings() as warnings:
                self._origin.chain.copy().advance(1, beta)  # Refuse now, not in mid-run.
            doubts += self._warnings.setdefault("hard" if beta == math.inf else "soft", warnings)
        if self.settings.graph.number_of_edges() == len(self.settings.graph) - 1:
            doubts.append(_ONE_TREE)
        return list(dict.fromkeys(doubts))

    def _carry_on(self, after: RewindableRun, step: int, progress: Progress) -> Playhead[Any]:
        old, new, head = after.settings, self.settings, after.at(step)
        if not new.tempered and replace(old, schedule=new.schedule, repeat=new.repeat) == new:
            self._warnings = dict(after._warnings)
            fresh: Playhead[Any] = ChainPlayhead(new, head.chain, head.counts)
        else:
            fresh = self._begin(head.chain.tree(), progress)
        same_betas = (old.schedule, old.repeat) == (new.schedule, new.repeat)
        # A light tree that has settled is frozen, and needs to melt to suit a new root or energy.
        melts = new.weight and (old.root, old.energy) != (new.root, new.energy)
        return replace(
            fresh,
            step=step,
            schedule_start=head.schedule_start if same_betas and not melts else step,
            accepted=head.accepted,
            proposed=head.proposed,
        )

    def at(self, step: int, progress: Progress = silent) -> Playhead[Any]:
        """A playhead of the caller's own, at `step`."""
        with self._lock:
            earlier = [head for head in self._checkpoints.values() if head.step <= step]
            head = max(earlier, key=lambda head: head.step, default=self._origin).copy()
        while head.step < step:
            progress(head.step, step)
            head.advance(min(step - head.step, round(self._most_per_frame)))
        return head

    def frames(self, step: int, speed: float, progress: Progress = silent) -> list[Frame]:
        """The next fraction of a second after `step`, at up to `speed` steps a second."""
        head, frames = self.at(step, progress), []
        self._mark(head)
        rate = min(speed, FRAMES_PER_SECOND)
        count = math.ceil(_BATCH_SECONDS * rate)
        for done, (start, end) in enumerate(pairwise(np.arange(count + 1) * speed // rate)):
            progress(done, count)
            steps, began = min(int(end - start), round(self._most_per_frame)), time.perf_counter()
            frames.append(head.advance(steps))
            room = _FRAME_BUDGET / max(time.perf_counter() - began, 1e-6)
            if room < 1 or steps < end - start:
                self._most_per_frame = max(self._most_per_frame * min(max(room, 0.9), 1.5), 1)
            self._keep(head)
        self._mark(head)
        return frames

    def single_step(self, step: int, progress: Progress = silent) -> Frame:
        head = self.at(step, progress)
        self._mark(head)
        frame = head.advance_slowly()
        self._keep(head)
        self._mark(head)
        return frame

    def tree(self, step: int, progress: Progress = silent) -> Graph:
        tree: Graph = self.at(step, progress).chain.tree()
        tree = nx.relabel_nodes(tree, node_name) if self.places.shape else tree
        tree.name = f"the chain's tree at step {step:,}"
        return tree

    def maze(self, head: Playhead[Any]) -> Maze:
        chain, settings = head.chain, self.settings
        caption = Maze.caption_at(head.step, head.beta, int(chain.depth.max()))
        return Maze(self.places, chain.parent, settings.bound, caption, bool(settings.weight))

    def film(self, step: int) -> list[Maze]:
        """Trees spread evenly over the run, from its start to the one at `step`."""
        return [*self._album_before(step).values(), self.maze(self.at(step))]

    def _mark(self, head: Playhead[Any]) -> None:
        with self._lock:
            self._checkpoints.pop(head.step, None)
            self._checkpoints[head.step] = head.copy()
            if len(self._checkpoints) > _CHECKPOINTS:
                del self._checkpoints[next(iter(self._checkpoints))]

    def _keep(self, head: Playhead[Any]) -> None:
        """Add to the album if it is time. A full album drops every other tree."""
        with self._lock:
            if self._album and head.step < next(reversed(self._album)) + self._spacing:
                return
            self._album[head.step] = self.maze(head)
            if len(self._album) > _ALBUM:
                self._spacing = max(2 * head.step // _ALBUM, 1)
                spread = {step // self._spacing: step for step in reversed(self._album)}
                self._album = {step: self._album[step] for step in sorted(spread.values())}

    def _album_before(self, step: int) -> dict[int, Maze]:
        with self._lock:
            return {kept: maze for kept, maze in self._album.items() if kept < step}
