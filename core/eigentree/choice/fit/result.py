"""Does any model fit? The result of the one test, which `testing.py` makes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from eigentree.choice.words import joined, quoted
from eigentree.support.results import Tabular

LEVEL = 0.05
_MOST_EXPLAINED = 3


@dataclass(frozen=True)
class ModelFit:
    p_value: float
    """The smallest of the `groups`, times their number."""
    low: float
    """The lower end of its 95% Monte Carlo interval."""
    runs: int
    groups: Mapping[str, float]
    """The p-value of each group of summaries that the model and the observation have."""

    @property
    def rejected(self) -> bool:
        return self.p_value < LEVEL

    @property
    def testable(self) -> bool:
        """Whether it has runs enough for any observation at all to be rejected."""
        return self.rejected or len(self.groups) / (self.runs + 1) < LEVEL

    @property
    def passes(self) -> bool:
        """Whether it was tested, and new runs would not reject it either."""
        return self.testable and self.low >= LEVEL

    def __str__(self) -> str:
        """With more digits where two would hide on which side of the level it lies."""
        return f"p = {self.p_value:.{4 if round(self.p_value, 3) == LEVEL else 2}g}"


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Tabular):
    """A goodness-of-fit p-value for each model. A model is rejected at the level 0.05."""

    models: Mapping[str, ModelFit]
    places: pd.DataFrame
    """Each observed summary's place among each model's runs."""

    @property
    def groups(self) -> tuple[str, ...]:
        """The groups of summaries that were tested."""
        return tuple(dict.fromkeys(g for model in self.models.values() for g in model.groups))

    @property
    def rejected(self) -> tuple[str, ...]:
        return tuple(name for name, model in self.models.items() if model.rejected)

    @property
    def all_rejected(self) -> bool:
        return len(self.rejected) == len(self.models)

    @property
    def summary(self) -> str:
        few = [name for name, model in self.models.items() if not model.testable]
        verdicts = {f"Rejected at p < {LEVEL}": self.rejected, "Too few simulations to test": few}
        text = " ".join(f"{what}: {', '.join(names)}." for what, names in verdicts.items() if names)
        if self.all_rejected:
            text = f"No model fits: every one is rejected at p < {LEVEL}."
        elif not text:
            text = "No model is rejected: each makes data as unusual as the observed."
        return f"{text} {self.explanation}".rstrip()

    @property
    def explanation(self) -> str:
        """For the rejected models, the summary of the failing group that lies farthest out."""
        reasons: dict[str, list[str]] = {}
        for name in self.rejected:
            if groups := self.models[name].groups:
                worst = min(groups, key=groups.__getitem__)
                own = self.places[(self.places["model"] == name) & (self.places["group"] == worst)]
                reasons.setdefault(_reason(own, worst), []).append(name)
        sentences = [f"For {quoted(names)}, {reason}." for reason, names in reasons.items()]
        return " ".join(sentences[:_MOST_EXPLAINED])

    def telling(self, most: int = 12) -> pd.DataFrame:
        """The rows of `places` for the `most` summaries that lie farthest out, one of a family."""
        names = _farthest(self.places)["summary"][:most]
        parts = [self.places[self.places["summary"] == name] for name in names]
        told: pd.DataFrame = pd.concat(parts)
        return told

    def to_frame(self) -> pd.DataFrame:
        rows = [
            {"runs": model.runs, "p_value": model.p_value, "rejected": model.rejected}
            | {f"p_{group}": p_value for group, p_value in model.groups.items()}
            for model in self.models.values()
        ]
        return pd.DataFrame(rows, pd.Index(self.models, name="model"))


def _farthest(places: pd.DataFrame) -> pd.DataFrame:
    """Of each family, the summary that lies farthest out over these models, the farthest first."""
    # Those beyond every run are ordered by their way from the median, in widths of the middle 95%.
    far = (places["observed"] - places["median"]).abs() / (places["high"] - places["low"])
    out = places.assign(out=(places["place"] - 0.5).abs(), far=far.fillna(0).clip(upper=100))
    means = out.groupby(["family", "summary"], sort=False)[["out", "far", "place"]].mean()
    ranked = means.reset_index().sort_values(["out", "far"], ascending=False)
    return ranked.drop_duplicates("family")


def _reason(places: pd.DataFrame, group: str) -> str:
    outside = places[places["outside"]]
    if outside.empty:
        return f"no one summary of the {group} group is extreme, but their combination is"
    worst = _farthest(outside)[["summary", "place"]].to_numpy()[:2]
    clauses = [f"{_spoken(name)} is too {'high' if at > 0.5 else 'low'}" for name, at in worst]
    return f"the observed {joined(clauses)}"


def _spoken(summary: str) -> str:
    """
    >>> _spoken("diversity, median")
    'diversity (median)'
    """
    family, _, part = summary.partition(", ")
    return f"{family} ({part})" if part else family
