"""What several chains share: a rooted graph, an energy and a kernel, checked once."""

from __future__ import annotations

import math
from collections.abc import Hashable

from eigentree.chains.energies.terms import BoundTerm, Energy, Sum, hard_terms, terms_of
from eigentree.chains.feasibility import why_impossible, why_unreachable
from eigentree.chains.graphs import RootedGraph
from eigentree.chains.kernels import KERNELS
from eigentree.chains.target import compiled_target
from eigentree.support.errors import InputError, unknown, warn
from eigentree.support.types import Graph


class Problem:
    """A `RootedGraph` brings its own root."""

    def __init__(
        self, graph: Graph | RootedGraph, energy: Energy, root: Hashable | None, kernel: str
    ) -> None:
        if kernel not in KERNELS:
            raise unknown("kernel", kernel, KERNELS)
        self.kernel = kernel
        self.energy = energy
        terms = terms_of(energy)
        self.rooted = graph if isinstance(graph, RootedGraph) else RootedGraph(graph, root)
        self.target = compiled_target(self.rooted, energy)
        """The energy for the compiled loops, or None if any of it is written in Python."""
        self.number = int if self.target and isinstance(energy, BoundTerm) else float
        """The type of the energy's values."""
        nodes = len(self.rooted.nodes)
        self.piece = (
            max(1000, 30_000_000 // (nodes + 100)) if self.target else max(1, 20_000 // nodes)
        )
        """So many steps take well under a second, since a step's work is bounded by the nodes."""
        self._impossible = [
            (term, why)
            for scale, term in terms
            if scale > 0 and (why := why_impossible(self.rooted, term))
        ]
        self._unreachable: dict[bool, str | None] = {}
        self._warned: set[str] = set()

    def hard(self, beta: float) -> Energy | None:
        """The energy that is 0 on just the trees allowed at `beta`, or None if all are."""
        terms = hard_terms(self.energy, beta)
        if len(terms) > 1:
            return Sum(tuple((1.0, term) for term in terms))
        return terms[0] if terms else None

    def has_soft_terms(self, beta: float) -> bool:
        """Whether the allowed trees may differ in probability."""
        return len(hard_terms(self.energy, beta)) < sum(s != 0 for s, _ in terms_of(self.energy))

    def check(self, beta: float) -> None:
        """Refuse a hard bound that cannot be met, and warn of a soft one."""
        for term, why in self._impossible:
            if term in hard_terms(self.energy, beta):
                raise InputError(why)
            self._warn_once(why)

    def check_alone(self, beta: float) -> None:
        """For a chain that is not tempered: also warn if it may miss allowed trees."""
        self.check(beta)
        self._warn_once(self.unreachable(beta))

    def _warn_once(self, doubt: str | None) -> None:
        if doubt and doubt not in self._warned:
            self._warned.add(doubt)
            warn(doubt)

    def unreachable(self, beta: float) -> str | None:
        """The doubt, if any, that the kernel reaches every tree allowed at `beta`."""
        cold, hard = beta == math.inf, self.hard(beta)
        if hard is not None and cold not in self._unreachable:
            self._unreachable[cold] = why_unreachable(self.rooted, hard, self.kernel)
        return self._unreachable.get(cold)
