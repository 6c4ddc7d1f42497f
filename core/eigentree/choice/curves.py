"""The aggregates that plots show. Their size does not depend on the size of the table."""

from dataclasses import dataclass, replace

import numpy as np

from eigentree.choice.choosing import ModelChoice
from eigentree.summaries.loss import Comparison, compare_spectra
from eigentree.support.types import Floats

_BINS = 64
_TAIL = 1_000
"""The farthest one in this many losses lies off the axis, so that it cannot squash the rest."""


@dataclass(frozen=True)
class LossDistributions:
    """Histograms on common bins of equal width in log(loss), as shares of each model's runs."""

    edges: Floats
    shares: Floats
    cut: float
    """The tolerance, moved onto the axis if it lies outside."""

    def outline(self, model: int, *, accepted: bool) -> tuple[Floats, Floats]:
        """The polygon of a model's whole histogram, or of its part up to the tolerance."""
        x = np.repeat(self.edges, 2)
        y = np.concatenate([[0], np.repeat(self.shares[model], 2), [0]])
        return (np.minimum(x, self.cut), y) if accepted else (x, y)


def loss_distributions(choice: ModelChoice) -> LossDistributions:
    """The first bin also holds the losses of 0, which a logarithmic axis cannot show."""
    compared = choice.compared
    ranked = compared.ranked
    zeros = int(ranked.searchsorted(0, "right"))
    low = compared.smallest(zeros + 1) or 1
    high = compared.smallest(len(ranked) - (len(ranked) - zeros) // _TAIL) or 1
    edges = np.geomspace(max(low, high * 1e-7) / (1.6 if zeros else 1.1), high * 1.1, _BINS + 1)
    below = compared.accepted(edges)
    below[0] = 0
    shares = (np.diff(below, axis=0) / compared.table.by_model.simulated).T
    least = edges[1] if zeros else edges[0]
    return LossDistributions(edges, shares, float(np.clip(choice.tolerance, least, edges[-1])))


def posterior_curve(choice: ModelChoice) -> tuple[Floats, Floats]:
    """Quantiles from a handful of simulations up to all, and the posteriors (columns) at each."""
    compared = choice.compared
    quantiles = np.geomspace(min(max(5 / len(compared.table), 1e-4), 0.01), 1, 80)
    return quantiles, compared.posteriors_at(quantiles, choice.acceptance.priors)


def accepted_quantile(choice: ModelChoice) -> float:
    """Where the choice lies on the axis of `posterior_curve`."""
    accepted = sum(model.accepted for model in choice.models.values())
    return choice.acceptance.quantile or accepted / len(choice.compared.table)


def trim_curve(comparison: Comparison, trims: Floats) -> Floats:
    """The loss between the same two spectra at each of `trims`."""
    settings = (replace(comparison.settings, trim=trim) for trim in trims.tolist())
    return np.array(
        [compare_spectra(comparison.first, comparison.second, s).loss for s in settings]
    )


@dataclass(frozen=True)
class ParameterPosterior:
    """A parameter's histogram over all of a model's runs, and over the accepted ones."""

    model: str
    parameter: str
    edges: Floats
    prior: Floats
    posterior: Floats
    accepted: int


def parameter_posteriors(choice: ModelChoice) -> list[ParameterPosterior]:
    """One for each parameter that varies within a model."""
    compared = choice.compared
    table = compared.table
    within = compared.rows_within(choice.tolerance)
    model_of = table.model_index[within]
    found = []
    for (index, name), (counts, edges) in table.by_model.parameter_priors.items():
        values = table.parameters[name][within[model_of == index]]
        kept = np.histogram(values[np.isfinite(values)], len(counts), (edges[0], edges[-1]))[0]
        shares = counts / counts.sum(), kept / max(kept.sum(), 1)
        found.append(ParameterPosterior(table.models[index], name, edges, *shares, int(kept.sum())))
    return found
