"""The aggregates that plots show. Their size does not depend on the size of the table."""

from dataclasses import dataclass, replace

import numpy as np

from eigentree.choice.choosing import ModelChoice
from eigentree.summaries.loss import Comparison, compare_spectra
from eigentree.support.types import Floats


def posterior_curve(choice: ModelChoice) -> tuple[Floats, Floats]:
    """Quantiles from a handful of simulations up to all, and the posteriors (columns) at each."""
    compared = choice.compared
    quantiles = np.geomspace(min(max(5 / len(compared.table), 1e-4), 0.01), 1, 80)
    return quantiles, compared.posteriors(choice.acceptance, quantiles)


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
