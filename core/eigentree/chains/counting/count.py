"""`count_trees`, and what it returns."""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Real

import numpy as np

from eigentree.chains import exact
from eigentree.chains.arguments import require_graph
from eigentree.chains.counting import formulas
from eigentree.chains.energies import DepthBound
from eigentree.chains.feasibility import why_impossible
from eigentree.chains.graphs import RootedGraph
from eigentree.chains.problem import Problem
from eigentree.support import limits
from eigentree.support.arguments import generator, whole
from eigentree.support.errors import InputError, warn
from eigentree.support.progress import Progress, silent
from eigentree.support.threads import thread_count
from eigentree.support.types import Graph, Seed

_PRECISION = 0.05
_ESTIMATED_NODES = 3_000
_FORMULA_TERMS = 3_000_000
"""Nodes squared times depth. The complete graph's whole numbers then take a second or two."""
_WORK = 2e10
"""Steps times their cost, which grows about as the root of the nodes: a minute or two in all."""
_LN10 = math.log(10)


@dataclass(frozen=True)
class TreeCount:
    """Numbers of spanning trees, as logarithms to base 10."""

    log10: float
    low: float
    high: float
    """With `low`, an interval of at least 95%. Both are `log10` if that is exact."""
    exact: bool
    log10_all: float
    """Of all spanning trees, whatever their depth. It is always exact."""
    depth: int | None

    @property
    def rarity(self) -> str:
        """The share of all trees that lie within the bound, such as "about 1 in 2.3e11"."""
        odds, about = self.log10_all - self.log10, "" if self.exact else "about "
        if self.high - self.low > 1:
            most, least = (_number(self.log10_all - end, 1) for end in (self.low, self.high))
            return f"between 1 in {least} and 1 in {most}"
        if odds > 1:
            return f"{about}1 in {_number(odds, 2)}"
        if odds < 0.002 and not (self.exact and odds == 0):
            return "nearly all"
        return f"{about}{10**-odds:.0%}"

    @property
    def summary(self) -> str:
        count, every = _number(self.log10, 3, self.exact), _number(self.log10_all, 3, True)
        trees = f"{count} spanning tree{'s' * (count != '1')}"
        if self.depth is None:
            return f"The graph has {trees} (log10 {self.log10:.4f}, exact)."
        figure = f"{self.log10:.4f}, exact"
        if not self.exact:
            trees = f"about {trees}"
            figure = f"{self.log10:.3f}, 95% interval {self.low:.3f} to {self.high:.3f}"
        return (
            f"The graph has {trees} of depth at most {self.depth} (log10 {figure}).\n"
            f"That is {self.rarity} of its {every}."
        )

    def __str__(self) -> str:
        return self.summary


def count_trees(
    graph: Graph,
    depth: int | None = None,
    *,
    root: Hashable | None = None,
    precision: float = _PRECISION,
    steps: int | None = None,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = silent,
) -> TreeCount:
    """Count the spanning trees that reach no deeper than `depth` from the root. Weights are unused.

    The count is exact with no bound, on a small graph, and on a complete one of moderate size.
    Otherwise chains estimate it. They aim at an interval of `precision` to either side, in log10,
    within about `steps` steps, and warn if they fall far short.

    >>> from eigentree import grid_graph
    >>> print(count_trees(grid_graph(3, 3), 2, root=(1, 1)))
    The graph has 16 spanning trees of depth at most 2 (log10 1.2041, exact).
    That is 1 in 12 of its 192.
    """
    if not isinstance(precision, Real) or not 1e-6 <= precision < math.inf:
        raise InputError(f"The precision must be a number of at least 1e-6, not {precision!r}.")
    steps = None if steps is None else whole(steps, "The number of steps", 1)
    require_graph(graph)
    require_countable(len(graph), graph.number_of_edges(), depth)
    random, threads, rooted = generator(seed), thread_count(threads), RootedGraph(graph, root)
    if depth is not None and (why := why_impossible(rooted, DepthBound(depth))):
        raise InputError(why)
    if depth is None or depth >= len(rooted.nodes) - 1:
        every = _log_all(rooted)
        return TreeCount(every, every, every, True, every, depth)
    if (within := _exactly(rooted, DepthBound(depth))) is not None:
        return TreeCount(within, within, within, True, max(_log_all(rooted), within), depth)
    return estimated(rooted, depth, random, precision, steps, threads, progress)


def require_countable(nodes: int, edges: int, depth: int | None, band: int = 0) -> None:
    """Refuse by size alone, so that no graph need be built. `band` is its width, if known."""
    if edges < nodes:
        return
    if depth is not None and 1 < DepthBound(depth).bound < nodes - 1:
        limits.require_at_most(nodes, _ESTIMATED_NODES, "nodes to count trees within a bound")
    formulas.require_band(band, nodes - 1)


def estimated(
    rooted: RootedGraph,
    depth: int,
    random: np.random.Generator,
    precision: float = _PRECISION,
    steps: int | None = None,
    threads: int = 1,
    progress: Progress = silent,
) -> TreeCount:
    """By chains, even where a formula could tell. That is how the estimates are checked."""
    from eigentree.chains.counting.stepping_stones import log_share

    nodes = len(rooted.nodes)
    every, problem = _log_all(rooted), Problem(rooted, DepthBound(depth), None, "swap")
    steps = steps or int(_WORK / (math.sqrt(nodes) + 10))
    share, margin = log_share(problem, precision * _LN10, steps, random, threads, progress)
    ends = np.array([share, share - margin, share + margin if margin < math.inf else 0]) / _LN10
    middle, low, high = np.clip(every + ends, formulas.log_shortest_trees(rooted), every).tolist()
    if high - low > 4 * precision:
        warn(
            f"The interval is {high - low:.2g} wide, where {2 * precision:g} was the aim. "
            "Allow more steps to narrow it."
        )
    return TreeCount(middle, low, high, False, every, depth)


def _log_all(rooted: RootedGraph) -> float:
    """From a whole number where there is one, so that not even the last digit is off."""
    nodes = len(rooted.nodes)
    if exact.can_enumerate(rooted.graph):
        return math.log10(exact.few_trees(rooted.graph))
    if rooted.is_complete:
        return math.log10(nodes ** (nodes - 2))
    return formulas.log_all_trees(rooted)


def _exactly(rooted: RootedGraph, bound: DepthBound) -> float | None:
    """The logarithm of the count within a bound that can be met, if it can be calculated."""
    nodes = len(rooted.nodes)
    if bound.bound == 1 or rooted.is_tree:
        return 0.0
    if rooted.is_complete and nodes**2 * bound.bound <= _FORMULA_TERMS:
        return math.log10(formulas.complete_trees(nodes, bound.bound))
    if exact.can_enumerate(rooted.graph):
        return math.log10((exact.energies(rooted, exact.all_trees(rooted), bound) == 0).sum())
    return None


def _number(log10: float, figures: int, in_full: bool = False) -> str:
    """10 to that power, which may be far beyond any float. `in_full` spells out a small one."""
    if in_full and log10 < 9:
        return f"{10**log10:,.0f}"
    power = math.floor(log10)
    leading = round(10 ** (log10 - power), figures - 1)
    if leading >= 10:
        leading, power = 1, power + 1
    return f"{leading * 10**power:,.0f}" if power < 9 else f"{leading:.{figures - 1}f}e{power}"
