"""The step method: swaps of one edge for another, judged by the tree's prior and the model."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
import pymc as pm
from pymc.step_methods import STEP_METHODS
from pymc.step_methods.compound import BlockedStep, Competence
from pymc.util import get_random_generator, get_value_vars_from_user_vars
from pytensor.graph.traversal import ancestors

from eigentree.chains.walker import Walker
from eigentree.pymc.variable import SpanningTreeRV
from eigentree.support.arguments import whole
from eigentree.support.errors import InputError
from eigentree.support.types import Ints

Point = dict[str, Any]


class SpanningTreeStep(BlockedStep):
    """Proposes `swaps` swaps for each draw, by default as many as the graph has edges.

    `pm.sample` picks it for any `SpanningTree`. Name it only to change `swaps`.
    """

    name = "spanning_tree"
    default_blocked = False
    stats_dtypes_shapes: ClassVar[dict[str, Any]] = {"accept": (np.float64, []), "tune": (bool, [])}

    def __init__(
        self,
        vars: Sequence[Any],
        *,
        swaps: int | None = None,
        model: Any = None,
        rng: Any = None,
        compile_kwargs: Mapping[str, Any] | None = None,
        initial_point: Point | None = None,
        blocked: bool = False,
    ) -> None:
        model = pm.modelcontext(model)
        self.vars = get_value_vars_from_user_vars(vars, model)
        tree = model.values_to_rvs[self.vars[0]]
        if len(self.vars) > 1 or self.competence(tree, False) != Competence.IDEAL:
            raise InputError("A SpanningTreeStep takes one SpanningTree at a time.")
        self.rng, self.tune = get_random_generator(rng), True
        self._prior = tree.owner.op.prior
        self._swaps = max(len(self._prior.place), 1) if swaps is None else whole(swaps, "swaps", 1)
        others = [term for term in (*model.basic_RVs, *model.potentials) if term is not tree]
        terms = [
            term.sum()
            for term in (model.logp(others, sum=False) if others else [])
            if self.vars[0] in ancestors([term])
        ]
        self._names = [value.name for value in model.value_vars]
        self._likelihood: Callable[..., Any] | None = None
        if terms:
            options = {"on_unused_input": "ignore", **(compile_kwargs or {})}
            self._likelihood = pm.pytensorf.compile(model.value_vars, sum(terms), **options)

    @staticmethod
    def competence(var: Any, has_grad: bool) -> Any:
        is_tree = isinstance(var.owner.op, SpanningTreeRV)
        return Competence.IDEAL if is_tree else Competence.INCOMPATIBLE

    def step(self, point: Point) -> tuple[Point, list[dict[str, Any]]]:
        name = self.vars[0].name
        # A walker is made afresh, so that a draw depends on the point and PyMC's stream alone.
        walker = self._prior.walker_on(point[name], self.rng)
        if walker is None:
            raise InputError(f"The value of {name!r} is not a spanning tree of its graph.")
        if self._likelihood is None or walker.problem.rooted.is_tree:
            self._prior.advance(walker, self._swaps)
        else:
            chosen = point[name].copy()
            arguments = [chosen if other == name else point[other] for other in self._names]
            likelihood = self._likelihood
            self._swap(walker, chosen, lambda: float(likelihood(*arguments)))
        stats = {"accept": walker.moves / self._swaps, "tune": self.tune}
        return {**point, name: self._prior.indicators(walker)}, [stats]

    def _swap(self, walker: Walker, chosen: Ints, likelihood: Callable[[], float]) -> None:
        """Metropolis steps. `likelihood` reads `chosen`, which follows the walker."""
        place, current = self._prior.place, likelihood()
        for slack in self.rng.exponential(size=self._swaps):
            move = walker.propose()
            prior_ratio = walker.log_ratio(move, self._prior.beta)
            if prior_ratio == -math.inf:
                continue
            added, removed = place[move.edge], place[walker.tree.up[move.cut]]
            chosen[added], chosen[removed] = 1, 0
            proposed = likelihood()
            if prior_ratio + proposed - current > -slack:
                walker.make(move)
                current = proposed
            else:
                chosen[added], chosen[removed] = 0, 1


STEP_METHODS.append(SpanningTreeStep)
