"""What is worked out beside a run: how rare its allowed trees are, and the lightest of them."""

from collections.abc import Mapping
from functools import partial

import networkx as nx

from eigentree.chains import DepthBound, count_trees, lightest_tree
from eigentree.support import InputError, Progress
from eigentree_dashboard.state.jobs import Jobs
from eigentree_dashboard.views.chain.run import RewindableRun
from eigentree_dashboard.views.chain.screen import MazeScreen
from eigentree_dashboard.views.chain.settings import ChainSettings

_UNASKED_NODES = 250
"""On a bigger graph the count would slow the maze for many seconds, so it waits for a click."""
_PRECISION = 0.25
_STEPS = 5_000_000


class Yardsticks:
    def __init__(self, jobs: Jobs, screen: MazeScreen) -> None:
        self._jobs, self._screen = jobs, screen
        self._about: object = None

    def follow(self, run: RewindableRun) -> None:
        """Drop what no longer holds at once, and work out the rest."""
        settings = run.settings
        about = settings.graph, settings.root, settings.bound, bool(settings.weight)
        if about == self._about:
            return
        self._about = about
        for job in ("chain count", "chain lightest"):
            self._jobs.cancel(job)
        waits = isinstance(settings.bound, DepthBound) and len(settings.graph) > _UNASKED_NODES
        self._screen.param.update(rarity="", countable=waits, lightest=None)
        if not waits:
            self.count(run)
        if settings.weight:
            show = partial(setattr, self._screen, "lightest")
            self._jobs.start("chain lightest", partial(lightest_weight, settings), show, quiet=True)

    def count(self, run: RewindableRun) -> None:
        show = partial(setattr, self._screen, "rarity")
        self._screen.countable = False
        show("Counting the allowed trees…" if isinstance(run.settings.bound, DepthBound) else "")
        work = partial(rarity, run.settings, run.counts)
        self._jobs.start("chain count", work, show, failed=partial(show, ""), quiet=True)


def rarity(settings: ChainSettings, counts: Mapping[float, int] | None, progress: Progress) -> str:
    bound = settings.bound
    if not isinstance(bound, DepthBound):
        met = f"{counts.get(0, 0):,} of all {sum(counts.values()):,}" if counts else ""
        return met and f"Trees that meet the bound: {met}."
    try:
        found = count_trees(
            settings.graph,
            bound.bound,
            root=settings.root,
            precision=_PRECISION,
            steps=_STEPS,
            threads=1,
            progress=progress,
        )
    except InputError as error:
        return str(error) if settings.can_be_met else "No tree meets the bound."
    return f"Trees of depth at most {bound.bound}: {found.rarity}."


def lightest_weight(settings: ChainSettings, progress: Progress) -> float | None:
    """Within the depth bound, or with no bound. Nothing here minimises under one on degree."""
    graph, bound = settings.graph, settings.bound
    if bound is None:
        return nx.minimum_spanning_tree(nx.Graph(graph)).size("weight")
    if not (isinstance(bound, DepthBound) and settings.can_be_met):
        return None
    return lightest_tree(graph, bound.bound, root=settings.root, progress=progress).weight
