"""The Chain view's fields, and how a `ChainSettings` is read from what a person types in them."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import networkx as nx

from eigentree.chains import (
    KERNELS,
    TEMPERING,
    Bound,
    DegreeBound,
    DepthBound,
    Schedule,
    TotalWeight,
    complete_graph,
    grid_graph,
    least_bound,
    node_name,
    parse_betas,
    parse_grid,
    parse_root,
    scattered_points,
)
from eigentree.support import Graph, InputError, limits
from eigentree_dashboard.views.chain.settings import ChainSettings

CHOICES: dict[str, dict[str, Any]] = {
    "family": {
        "Grid": "grid",
        "Torus": "torus",
        "Complete": "complete",
        "Points": "points",
        "Your file": "file",
    },
    "energy": {"Depth": "depth", "Degree": "degree", "Weight": "weight"},
    "hard": {"Soft": False, "Hard": True},
    "kernel": {kernel: kernel for kernel in (*KERNELS, TEMPERING)},
    "plan": {"Looped": "repeat", "Once": "once", "By hand": "hand"},
}
HAND_BETAS = (0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, math.inf)
SUITED: dict[str, Any] = {"root": "", "bound": "", "steps": ""}

_BOUNDS: dict[str, type[Bound]] = {"depth": DepthBound, "degree": DegreeBound}
_SIZES = {"grid": "11x11", "torus": "11x11", "complete": "12", "points": "60"}
_BY_BOUND = {"weight": "0", "hard": False, "plan": "repeat", "betas": "0, 5, 10, 15, 20"}
_BY_WEIGHT = {"weight": "", "hard": True, "plan": "once", "betas": "0, 1, 2, 3, 4, 5, 7, 10, 20"}
_STEPS_PER_NODE = 1000 / 121
"""At each beta, as in the classic run."""
_STEPS_PER_EDGE = 150
"""The same with weights, where few of the edges proposed are worth having."""


@dataclass(frozen=True)
class ChainForm:
    """The defaults are the classic run, repeated.

    An empty root, bound, weight, betas or steps stands for a value that suits the graph.
    """

    family: str = "grid"
    size: str = "11x11"
    file: Graph | None = field(default=None, repr=False)
    seed: str = "1"
    root: str = "5,5"
    energy: str = "depth"
    bound: str = "10"
    weight: str = "0"
    hard: bool = False
    kernel: str = "swap"
    plan: str = "repeat"
    betas: str = "0, 5, 10, 15, 20"
    steps: str = "1,000"
    beta: float = 1.0
    """For the plan "hand", for tempering and for the race."""

    @property
    def may_weigh(self) -> bool:
        return self.family in ("points", "file")

    @property
    def one_beta(self) -> bool:
        return self.plan == "hand" or self.kernel == TEMPERING

    @property
    def weighs(self) -> bool:
        return not re.fullmatch(r"\s*[-+]?(0+\.?|0*\.0+)\s*", self.weight)

    def edited(self, name: str, value: Any) -> ChainForm:
        """With one field changed, and those that no longer suit put back."""
        changes: dict[str, Any] = {name: value}
        if name in ("family", "size", "file"):
            changes |= SUITED
        if name == "family":
            if not {value, self.family} <= {"grid", "torus"}:
                changes["size"] = _SIZES.get(value, self.size)
            if value == "points" or self.may_weigh:
                changes |= {"energy": "depth", **(_BY_WEIGHT if value == "points" else _BY_BOUND)}
        if name == "file":
            changes |= {"energy": "depth", **_BY_BOUND}
        if name == "seed" and self.family == "points":
            changes["root"] = ""
        if name == "kernel" and value == TEMPERING and not self.one_beta:
            changes["beta"] = 10
        if name == "energy":
            changes["bound"] = ""
        if (name == "energy" and value == "weight") or (name == "size" and self.weighs):
            changes["weight"] = ""
        form = replace(self, **changes)
        if self.family == form.family == "file" and form.weighs and not self.weighs:
            # The weight's scale may be any number, so the betas are left to suit it.
            return replace(form, hard=True, plan="once", betas="", steps="")
        return form

    def same_graph(self, other: ChainForm) -> bool:
        scattered_alike = self.family != "points" or self.seed == other.seed
        alike = (self.family, self.size, self.file) == (other.family, other.size, other.file)
        return alike and scattered_alike

    def graph(self) -> Graph:
        if self.family == "file":
            if self.file is None:
                raise InputError("Upload a graph file first.")
            name = self.file.name or "the graph"
            _require_small(len(self.file), self.file.number_of_edges(), name)
            return self.file
        if self.family in ("complete", "points"):
            if not re.fullmatch(r"\s*\d{1,9}\s*", self.size) or not (nodes := int(self.size)):
                raise InputError(f"The size {self.size!r} is not a number of nodes, such as 12.")
            _require_small(nodes, nodes * (nodes - 1) // 2, "the complete graph")
            if self.family == "points":
                return scattered_points(nodes, seed=_whole(self.seed, "seed"))
            return complete_graph(nodes)
        rows, columns = parse_grid(self.size, square=True)
        limits.require_at_most(max(rows, columns), limits.VIEW_SIDE, "cells on a side to animate")
        return grid_graph(rows, columns, torus=self.family == "torus")

    def read(self, graph: Graph) -> tuple[ChainForm, ChainSettings]:
        """The form with its blanks filled in, and its meaning. `graph` is what `graph()` gave."""
        root, weight = parse_root(self.root, graph), self._weight(graph)
        bound = None
        if kind := _BOUNDS.get(self.energy):
            text = self.bound.strip() or str(_suitable_bound(graph, kind, root))
            bound = kind(_whole(text, "bound"))
        steps = self.steps.strip() or str(_suitable_steps(graph, bool(weight)))
        betas = parse_betas(self.betas) if self.betas.strip() else _suitable_betas(graph, weight)
        schedule = Schedule(betas, _whole(steps, "number of steps"))
        filled = replace(
            self,
            root=node_name(root),
            bound=str(bound.bound) if bound else "",
            weight=f"{weight:.15g}",
            # Writing the betas out shows how they were read: "0,5" is two of them.
            betas=", ".join(f"{beta:.15g}" for beta in schedule.betas),
            steps=f"{schedule.steps:,}",
        )
        if self.kernel == TEMPERING:
            limits.require_at_most(len(graph), limits.VIEW_TEMPERED, "nodes to animate tempering")
        if self.one_beta:
            schedule = Schedule((self.beta,), schedule.steps)
        seed, repeat = _whole(self.seed, "seed"), self.plan == "repeat"
        return filled, ChainSettings(
            graph, root, bound, self.kernel, seed, schedule, repeat, weight, self.hard
        )

    def _weight(self, graph: Graph) -> float:
        if not self.weight.strip():
            return _suitable_weight(graph)
        try:
            if 0 <= (weight := float(self.weight)) < math.inf:
                return weight
        except ValueError:
            pass
        raise InputError(f"The weight's scale {self.weight!r} is not a number of at least 0.")


def _whole(text: str, what: str) -> int:
    if not re.fullmatch(r"\d{1,15}|\d{1,3}(,\d{3}){1,4}", text.strip()):
        raise InputError(f"The {what} {text!r} is not a whole number of at least 0.")
    return int(text.replace(",", ""))


def _require_small(nodes: int, edges: int, name: str) -> None:
    limits.require_at_most(nodes, limits.VIEW_NODES, f"nodes in {name} to animate")
    limits.require_at_most(edges, limits.VIEW_EDGES, f"edges in {name} to animate")


def _suitable_steps(graph: Graph, weighted: bool) -> int:
    steps = _STEPS_PER_EDGE * graph.number_of_edges() if weighted else _STEPS_PER_NODE * len(graph)
    return max(int(float(f"{steps:.1g}")), 200)


def _suitable_bound(graph: Graph, kind: type[Bound], root: Hashable) -> int:
    """The least bound, with some slack where that would leave only a star or take very long."""
    least, weighted = least_bound(graph, kind, root=root), nx.is_weighted(graph)
    return max(least, 2 + weighted) if least <= 10 or kind is DegreeBound else round(1.2 * least)


def _suitable_betas(graph: Graph, weight: float) -> Sequence[float]:
    if not weight:
        return Schedule().betas
    scale = _suitable_weight(graph) / weight
    return [float(f"{scale * beta:.2g}") for beta in parse_betas(str(_BY_WEIGHT["betas"]))]


def _suitable_weight(graph: Graph) -> float:
    """A scale at which a light edge costs about as much as a node that breaks the bound."""
    TotalWeight()(graph)  # Refuses an edge without a usable weight, by name.
    edges = nx.minimum_spanning_edges(nx.Graph(graph), data=True)
    typical = sum(abs(data["weight"]) for *_, data in edges) / len(graph)
    return float(f"{1 / typical:.1g}") if typical > 1e-99 else 1.0
