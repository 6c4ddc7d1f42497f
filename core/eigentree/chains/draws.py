"""What `sample_trees` returns."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from eigentree import __version__
from eigentree.chains.arrays import Indices
from eigentree.chains.diagnostics import Diagnostics
from eigentree.chains.energies.terms import describe
from eigentree.chains.problem import Problem
from eigentree.chains.schedule import Schedule, settles_at
from eigentree.support.edges import EdgeList
from eigentree.support.errors import InputError
from eigentree.support.results import Tabular
from eigentree.support.types import Floats, Graph, Ints

if TYPE_CHECKING:
    import pandas as pd

    from eigentree.reference import ReferenceTable


@dataclass(frozen=True, repr=False, eq=False)
class Draws(Tabular):
    """Trees drawn by one or more chains. The three traces have one row per chain."""

    energy: Ints | Floats
    max_depth: Ints
    mean_depth: Floats
    moves: Ints
    """How many of each chain's steps after the burn-in changed the tree."""
    burn: int
    thin: int
    diagnostics: Diagnostics
    """Split R-hat, effective sample size and a verdict."""
    ladder: tuple[float, ...]
    """The betas of the rungs from hot to cold, if the chains were tempered."""
    _problem: Problem
    _schedule: Schedule
    _seed: int | None
    _parents: Indices
    """Chains by draws by nodes. If the trees are not kept, it has only the last draw."""

    @property
    def kernel(self) -> str:
        """The one that took the steps, on every rung if there was a ladder."""
        return self._problem.kernel

    @property
    def acceptance_rate(self) -> float:
        """The share of the steps after the burn-in that changed the tree."""
        return float(self.moves.sum() / (self.energy.size * self.thin))

    def tree(self, chain: int = 0, draw: int = -1) -> Graph:
        """One of the trees: by default, the first chain's last."""
        return self._problem.rooted.tree(self._drawn(chain, draw))

    def parent(self, chain: int = 0, draw: int = -1) -> Ints:
        """The same tree as each node's parent, by its place in the graph. The root's is -1."""
        return self._problem.rooted.signed_parents(self._drawn(chain, draw))

    def to_frame(self) -> pd.DataFrame:
        """One row per draw."""
        import pandas as pd

        chain, draw = np.indices(self.energy.shape)
        step = self.burn + (draw + 1) * self.thin
        columns = {"chain": chain, "draw": draw, "step": step, **self._traces()}
        return pd.DataFrame({name: values.ravel() for name, values in columns.items()})

    def to_arviz(self) -> Any:
        """The traces in ArviZ's own container, as its `posterior` group. Needs the `arviz` package.

        That is an `InferenceData` before ArviZ 1, and a `DataTree` from then on.
        """
        try:
            import arviz
        except ImportError:
            raise InputError('This needs ArviZ: pip install "eigentree[pymc]".') from None

        if arviz.__version__.startswith("0."):
            converted = arviz.from_dict(posterior=self._traces())
        else:
            converted = arviz.from_dict({"posterior": self._traces()})
        converted.posterior.attrs.update(
            self._sampler(), inference_library="eigentree", inference_library_version=__version__
        )
        return converted

    def to_table(self, model: str = "trees") -> ReferenceTable:
        """The trees as the simulations of one model, with nodes numbered in the graph's order."""
        from eigentree.reference import ReferenceTable
        from eigentree.reference.rows import make_rows

        if not isinstance(model, str) or not model.strip():
            raise InputError("A model needs a name.")
        rooted = self._problem.rooted
        nodes = len(rooted.nodes)
        children = np.delete(np.arange(nodes, dtype=np.int32), rooted.root)
        parents = self._every_tree().reshape(-1, nodes)[:, children].astype(np.int32)
        weights = rooted.weights(children, parents)
        trees = [EdgeList(nodes, children, *rest) for rest in zip(parents, weights, strict=True)]
        return ReferenceTable(
            make_rows(model, trees),
            {"sampler": self._sampler(), "seed": self._seed, "version": __version__},
        )

    @property
    def summary(self) -> str:
        chains, draws = self.energy.shape
        tempered = f", tempered on {len(self.ladder)} rungs" * bool(self.ladder)
        return (
            f"{chains} chain{'s' * (chains > 1)} of {draws:,} tree{'s' * (draws > 1)} on "
            f"{len(self._problem.rooted.nodes):,} nodes: {describe(self._problem.energy)}, "
            f"beta {self._beta()}, {self.kernel} kernel{tempered}.\n"
            f"Burn {self.burn:,}, thin {self.thin:,}; {self.acceptance_rate:.1%} of the steps "
            f"moved.\n{self.diagnostics.verdict}"
        )

    def _shown(self) -> pd.DataFrame:
        spread = self.to_frame()[list(self._traces())].agg(["mean", "std", "min", "max"]).T
        shown, found = spread.round(9), self.diagnostics
        if found.status in ("one tree", "annealing", "too short"):
            return shown
        columns = ("r_hat", found.r_hat, ".2f"), ("effective_size", found.effective_size, ",.0f")
        for column, values, form in columns:
            shown[column] = [
                "-" if math.isnan(values[name]) else format(values[name], form)
                for name in shown.index
            ]
        return shown

    def _sampler(self) -> dict[str, str | int]:
        rooted = self._problem.rooted
        return {
            "energy": describe(self._problem.energy),
            "root": str(rooted.nodes[rooted.root]),
            "kernel": self.kernel,
            "rungs": len(self.ladder) or 1,
            "beta": self._beta(),
            "chains": len(self.energy),
            "burn": self.burn,
            "thin": self.thin,
        }

    def _traces(self) -> dict[str, Ints | Floats]:
        return {"energy": self.energy, "max_depth": self.max_depth, "mean_depth": self.mean_depth}

    def _beta(self) -> str:
        betas = ", ".join(f"{beta:g}" for beta in self._schedule.betas)
        return betas + f" ({self._schedule.steps:,} steps each)" * bool(settles_at(self._schedule))

    def _drawn(self, chain: int, draw: int) -> Indices:
        last = self.energy.shape[1] - 1
        is_last = range(last + 1)[draw] == last
        parent: Indices = self._parents[chain, -1] if is_last else self._every_tree()[chain, draw]
        return parent

    def _every_tree(self) -> Indices:
        if self._parents.shape[1] < self.energy.shape[1]:
            raise InputError("Only each chain's last tree was kept. Sample with keep_trees=True.")
        return self._parents
