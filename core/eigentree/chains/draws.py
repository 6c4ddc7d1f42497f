"""What `sample_trees` returns."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from eigentree import __version__
from eigentree.aliases import Floats, Graph, Ints
from eigentree.chains.arrays import Indices
from eigentree.chains.diagnostics import Diagnostics, diagnose
from eigentree.chains.energies import describe
from eigentree.chains.problem import Problem
from eigentree.chains.schedule import Schedule, settles_at
from eigentree.edges import EdgeList
from eigentree.errors import InputError
from eigentree.results import Tabular

if TYPE_CHECKING:
    import pandas as pd

    from eigentree.reference import ReferenceTable


@dataclass(frozen=True, repr=False, eq=False)
class Draws(Tabular):
    """Trees drawn by one or more chains. The three traces have one row per chain."""

    energy: Ints | Floats
    max_depth: Ints
    mean_depth: Floats
    accepted: Ints
    """Each chain's number of moves after the burn-in."""
    burn: int
    thin: int
    _problem: Problem
    _schedule: Schedule
    _seed: int | None
    _parents: Indices
    """Chains by draws by nodes. Where they would not all fit, only the last draw is kept."""

    @cached_property
    def diagnostics(self) -> Diagnostics:
        """Split R-hat, effective sample size and a verdict."""
        return diagnose(
            self.energy,
            self.max_depth,
            self.mean_depth,
            accepted=self.accepted,
            one_tree=self._problem.rooted.is_tree,
        )

    @property
    def acceptance_rate(self) -> float:
        """The share of the steps after the burn-in that changed the tree."""
        return float(self.accepted.sum() / (self.energy.size * self.thin))

    def tree(self, chain: int = 0, draw: int = -1) -> Graph:
        """One of the trees: by default, the first chain's last."""
        last = self.energy.shape[1] - 1
        if range(last + 1)[draw] == last:
            return self._problem.rooted.tree(self._parents[chain, -1])
        return self._problem.rooted.tree(self._every_tree()[chain, draw])

    def to_frame(self) -> pd.DataFrame:
        """One row per draw."""
        import pandas as pd

        chain, draw = np.indices(self.energy.shape).reshape(2, -1)
        step = self.burn + (draw + 1) * self.thin
        return pd.DataFrame({"chain": chain, "draw": draw, "step": step, **self._measured()})

    def to_table(self, model: str = "trees") -> ReferenceTable:
        """The trees as the simulations of one model, with nodes numbered in the graph's order."""
        from eigentree.reference import ReferenceTable
        from eigentree.reference.rows import make_rows

        if not model.strip():
            raise InputError("A model needs a name.")
        rooted = self._problem.rooted
        nodes = len(rooted.nodes)
        children = np.delete(np.arange(nodes, dtype=np.int32), rooted.root)
        parents = self._every_tree().reshape(-1, nodes)[:, children].astype(np.int32)
        weights = rooted.weights(children, parents)
        trees = [EdgeList(nodes, children, *rest) for rest in zip(parents, weights, strict=True)]
        sampler = {
            "energy": describe(self._problem.energy),
            "root": str(rooted.nodes[rooted.root]),
            "kernel": self._problem.kernel,
            "beta": self._beta(),
            "chains": len(self.energy),
            "burn": self.burn,
            "thin": self.thin,
        }
        return ReferenceTable(
            make_rows(model, trees),
            {"sampler": sampler, "seed": self._seed, "version": __version__},
        )

    @property
    def summary(self) -> str:
        chains, draws = self.energy.shape
        return (
            f"{chains} chain{'s' * (chains > 1)} of {draws:,} tree{'s' * (draws > 1)} on "
            f"{len(self._problem.rooted.nodes):,} nodes: {describe(self._problem.energy)}, "
            f"beta {self._beta()}, {self._problem.kernel} kernel.\n"
            f"Burn {self.burn:,}, thin {self.thin:,}; {self.acceptance_rate:.1%} of the steps "
            f"moved.\n{self.diagnostics.verdict}"
        )

    def _shown(self) -> pd.DataFrame:
        import pandas as pd

        spread = pd.DataFrame(self._measured()).agg(["mean", "std", "min", "max"]).T
        return spread.join(self.diagnostics.to_frame())

    def _measured(self) -> dict[str, Ints | Floats]:
        names = ("energy", "max_depth", "mean_depth")
        return {name: getattr(self, name).ravel() for name in names}

    def _beta(self) -> str:
        betas = ", ".join(f"{beta:g}" for beta in self._schedule.betas)
        return betas + f" ({self._schedule.steps:,} steps each)" * bool(settles_at(self._schedule))

    def _every_tree(self) -> Indices:
        if self._parents.shape[1] < self.energy.shape[1]:
            raise InputError(
                "These draws were too many to keep, so only each chain's last tree is at hand. "
                "Take fewer draws."
            )
        return self._parents
