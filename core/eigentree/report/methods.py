"""The Methods of a report: paragraphs that state exactly what was done, with their sources."""

import re
from contextlib import suppress
from typing import Any

from eigentree import __version__
from eigentree.choice import DEFAULT_QUANTILE, ModelChoice, fit, graph_of, verdict
from eigentree.choice.forest import TREES
from eigentree.choice.words import joined
from eigentree.models import FAMILIES, describe_models, seriation_of
from eigentree.models.records import records_of
from eigentree.reference import ReferenceTable
from eigentree.seriation import METHODS, Method
from eigentree.support.errors import InputError
from eigentree.workflow import Result

SOURCES = (
    "Madsen, M. E. and Lipo, C. P. The repository madsenibis/experiment-seriation-classification.",
    "Csilléry, K., François, O. and Blum, M. (2012). The R package abc. Methods in Ecology and "
    "Evolution 3, 475–479.",
    "Pudlo, P., Marin, J.-M., Estoup, A., Cornuet, J.-M., Gautier, M. and Robert, C. P. (2016). "
    "Reliable ABC model choice via random forests. Bioinformatics 32, 859–866.",
    "Tsitsulin, A., Mottin, D., Karras, P., Bronstein, A. and Müller, E. (2018). NetLSD: Hearing "
    "the shape of a graph. KDD, 2347–2356.",
)


def methods(result: Result) -> dict[str, str]:
    """The paragraphs, by title."""
    choice, count = result.choice, len(result.choice.models)
    paragraphs = {
        "Seriation": _seriation(choice),
        "Order": _order(result),
        "Models": f"We compared the observation with {len(choice.compared.table):,} simulations of "
        f"{f'{count} models' if count > 1 else 'one model'}, using Eigentree {__version__}."
        + "".join(
            f" The model “{model}” follows {cited(source)[1:-1]}."
            for model, source in _sources(choice.table)
        ),
        "Loss": choice.compared.fitted.method,
        "Model choice": _choice(choice),
        "Fit": _FIT,
        "Random forest": f"The forest (Pudlo et al. 2016) had {TREES} trees, each grown on the "
        f"{choice.compared.fitted.described_by} of a sample in which the models stood equally. "
        "Its votes were weighted by the priors.",
        "Verdict": _VERDICT + _QUESTIONS * bool(choice.questions),
        "Estimates": _ESTIMATES if result.estimates else "",
        "Predictions": _PREDICTIONS if "predictions" in result.found else "",
    }
    return {title: text for title, text in paragraphs.items() if text}


def references(paragraphs: dict[str, str], table: ReferenceTable) -> list[str]:
    """Those that the paragraphs cite, and no others."""
    known = {*SOURCES, *(rule.citation for rule in METHODS.values())}
    text = " ".join(paragraphs.values())
    return sorted({s for s in known if cited(s) in text} | {s for _, s in _sources(table)})


def cited(source: str) -> str:
    """A source as it stands in the text.

    >>> [cited(source) for source in SOURCES[:3]]
    ['(Madsen and Lipo)', '(Csilléry, François and Blum 2012)', '(Pudlo et al. 2016)']
    """
    authors, *year = re.split(r" \((\d{4})\)", source)[:2]
    names = re.findall(r"(?:^|\., |\. and )([^,.]+), (?=\w+\.)", authors) or [authors]
    return f"({' '.join([f'{names[0]} et al.' if names[3:] else joined(names), *year])})"


def model_table(table: ReferenceTable) -> dict[str, Any]:
    """The `models`, their `shared` and `own` settings, and `assumptions` by who makes them."""
    models = describe_models(table)
    first, *others = settings = [{**model.priors, **model.fixed} for model in models]
    shared = {k: text for k, text in first.items() if {o.get(k) for o in others} == {text}}
    own = {
        model.name: {key: text for key, text in given.items() if key not in shared}
        for model, given in zip(models, settings, strict=True)
    }
    assumptions: dict[tuple[str, ...], str] = {}
    for text in dict.fromkeys(one for model in models for one in model.assumptions):
        makers = tuple(model.name for model in models if text in model.assumptions)
        assumptions[makers] = f"{assumptions.get(makers, '')} {text}".strip()
    return {"models": models, "shared": shared, "own": own, "assumptions": assumptions}


def _sources(table: ReferenceTable) -> list[tuple[str, str]]:
    """Each built-in family's model, with where it was published."""
    families = {r.model: FAMILIES.get(str(r.keys.get("family"))) for r in records_of(table)}
    return [(model, one.citation) for model, one in families.items() if one and one.citation]


def _seriation(choice: ModelChoice) -> str:
    """That of the counts, or else what the graph or the simulations record."""
    options, whose = {**graph_of(choice.data).graph}, "The counts"
    if choice.data.counts is not None:
        options = {"method": Method.name, **options, **choice.data.seriation}
    if options.get("method") not in tuple(METHODS):
        whose = "The observed graph was supplied ready made. The simulations' counts"
        with suppress(InputError):  # They differ, and the table of models says how.
            options = seriation_of(choice.table)
    if options.get("method") not in tuple(METHODS):
        return ""
    given = {key: options[key] for key in ("confidence", "threshold") if key in options}
    rule = METHODS[options["method"]]
    text = f"{whose} were seriated by {rule.name} {cited(rule.citation)}. {rule.description}"
    if rule.takes_options:
        method = Method(rule.name, **given)
        if method.confidence:
            level = f"{100 * method.confidence:g}%"
            text += f" A difference counted only if the {level} binomial intervals did not overlap."
        if method.threshold < 1:
            text += f" No type could differ by more than {method.threshold:g} between neighbours."
    return (
        f"{text} The graph takes the pool's edges by rising distance, and keeps each that joins "
        "two components; edges of equal distance are judged together."
    )


def _order(result: Result) -> str:
    sentences = [order.methods] if (order := result.found.get("order")) is not None else []
    if (spatial := result.found.get("spatial")) is not None:
        sentences.append(
            f"The p-value on the map is the share of {spatial.shuffles:,} shuffles of the places "
            "under which the graph's edges are, in total, no longer."
        )
    return " ".join(sentences)


def _choice(choice: ModelChoice) -> str:
    acceptance = choice.acceptance
    quantile = acceptance.quantile or DEFAULT_QUANTILE
    origin = f", the {quantile:g} quantile of all losses" if acceptance.tolerance is None else ""
    return (
        f"We used rejection approximate Bayesian computation (Csilléry, François and Blum "
        f"2012). A simulation "
        f"was accepted if its loss was at most {choice.tolerance:.6g}{origin}; ties were kept. A "
        "model's posterior is proportional to its prior times the share of its simulations that "
        "was accepted. A Bayes factor is the ratio of two such shares, so the priors play no part "
        "in it. The 95% intervals reflect Monte Carlo error only, from a Jeffreys beta "
        "distribution for each share."
    )


_FIT = (
    "Each model was tested on the raw summaries, a group at a time. After the summaries were "
    "standardised and decorrelated, the observation's mean squared distance to the nearest "
    f"{fit.NEAREST_SHARE:.0%} of up to {fit.MOST_RUNS:,} of the model's runs was compared with the "
    "same statistic for each of those runs. A model was rejected if its smallest p-value, times "
    f"the number of groups, was under {fit.LEVEL}."
)
_VERDICT = (
    "The leaders are the most probable model and any that the forest tells from it in less than "
    f"{verdict.TOLD_APART:.0%} of held-out runs. The verdict is “no model fits” if every model is "
    "rejected. It is “decided” if the leaders are not all the models, their posteriors sum to "
    f"{verdict.ENOUGH} or more, the forest picks one of them, and one of them is tested and not "
    "rejected, each beyond its Monte Carlo error. Otherwise it is “undecided”."
)
_QUESTIONS = (
    " Each question got a verdict by the same rule, where an answer's posterior is the sum over "
    "the models that give it."
)
_PREDICTIONS = (
    "The leading model's runs at draws from its posterior were compared with the observation. A "
    "feature was called out of reach if at most 5% of them lay as far out in any summary."
)
_ESTIMATES = (
    "The parameters of a leading model were regressed on the summaries, on their priors' scales. "
    "The joint posterior consists of the runs whose out-of-sample predictions were nearest the "
    "observation's, weighted by a parabolic kernel and adjusted linearly for the gap that "
    "remained. Any runs from rounds of refining were also weighted by their prior density over "
    "that of their proposal. Coverage and R² were measured on held-out runs."
)
