"""The random variable, as PyMC and PyTensor want it declared."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.gradient import DisconnectedType
from pytensor.graph import Apply, Op
from pytensor.tensor.random.op import RandomVariable

from eigentree.chains import Energy
from eigentree.pymc.prior import TreePrior
from eigentree.support.errors import InputError
from eigentree.support.types import Graph, Ints


class SpanningTreeRV(RandomVariable):
    """Its one parameter is the tree to start from, which also gives it its shape."""

    __props__ = (*RandomVariable.__props__, "prior")
    name = "spanning_tree"
    signature = "(n)->(n)"
    dtype = "int64"
    _print_name = ("SpanningTree", r"\operatorname{SpanningTree}")

    def __init__(self, prior: TreePrior, **properties: Any) -> None:
        self.prior = prior
        super().__init__(**properties)

    def rng_fn(self, random: np.random.Generator, start: Ints, size: Sequence[int] | None) -> Ints:
        return self.prior.draw(random)


class _LogWeight(Op):
    __props__ = ("prior",)

    def __init__(self, prior: TreePrior) -> None:
        self.prior = prior

    def make_node(self, chosen: Any) -> Apply:
        return Apply(self, [pt.as_tensor(chosen)], [pt.dscalar()])

    def perform(self, node: Apply, inputs: Sequence[Ints], outputs: list[list[Any]]) -> None:
        outputs[0][0] = np.asarray(self.prior.log_weight(inputs[0]))

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[False]]

    def grad(self, inputs: Sequence[Any], gradients: Sequence[Any]) -> list[Any]:
        return [DisconnectedType()()]


class SpanningTree(pm.Discrete):
    """`SpanningTree(name, graph)`: 0 or 1 for each edge of `graph.edges`, marking a spanning tree.

    All trees are equally likely unless there is an `energy`, which gives each a probability in
    proportion to exp(-`beta` * energy). Depths are counted from `root`, by default the first node.
    The log-probability leaves out the constant that would make those sum to 1.
    """

    rv_type = SpanningTreeRV

    @classmethod
    def dist(
        cls,
        graph: Graph,
        energy: Energy | None = None,
        beta: float = 1.0,
        root: Hashable | None = None,
        **options: Any,
    ) -> Any:
        prior = TreePrior(graph, energy, beta, root)
        # PyMC looks for the operation on a class, and each prior has its own.
        own: Any = type(cls.__name__, (pm.Discrete,), {"rv_op": SpanningTreeRV(prior)})
        tree = own.dist([prior.draw(np.random.default_rng(0))], **options)
        if tree.ndim != 1:
            raise InputError("A SpanningTree is one tree. For several, make a variable of each.")
        return tree

    # PyMC calls this as a plain function, with the variable first.
    def support_point(tree: Any, size: Any, start: Any) -> Any:
        return start


@pm.logprob.abstract._logprob.register(SpanningTreeRV)  # type: ignore[untyped-decorator]
def _log_probability(op: SpanningTreeRV, values: Sequence[Any], *_: Any, **__: Any) -> Any:
    """PyMC's documented way to give a log-probability that needs the operation itself."""
    return _LogWeight(op.prior)(values[0])
