"""Which models to simulate, as the user left the form. Numbers stay text until they are needed."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from eigentree.choice import graph_of
from eigentree.models import (
    FAMILIES,
    Plan,
    Study,
    family_study,
    make_plan,
    read_study,
    spelled_float,
    study_of,
)
from eigentree.reference import ReferenceTable
from eigentree.summaries import Data
from eigentree.support import InputError, Upload, unknown
from eigentree.workflow import plan_for


class Offer(NamedTuple):
    about: str
    network: str
    own_prior: str = ""


class Range(NamedTuple):
    low: str
    high: str
    log: bool = False


KINDS = ("standard", "hand", "file", "loaded")
MODELS = {
    "complete": Offer("all communities in touch", "complete"),
    "split": Offer("four clusters part into two lineages", "split"),
    "coalesce": Offer("two lineages come into contact", "coalesce"),
    "neighbours": Offer("a few, mostly near, partners", "neighbours"),
    "conformist": Offer(
        "complete, favouring the commonest type (slower)", "complete", "conformity"
    ),
    "even": Offer("your sites, all alike in touch", "even"),
    "clustered": Offer("your sites, in touch within clusters", "clusters"),
    "distance": Offer("your sites, most in touch with the nearest", "distance", "decay"),
}
PRIORS = {
    "migration": ("chance of copying a neighbour", Range("0.05", "0.1")),
    "innovation": ("chance of a new trait, per locus", Range("0.00001", "0.0001")),
    "population": ("potters in each community", Range("250", "250")),
    "conformity": ("chance of copying the commonest", Range("0.0005", "0.002")),
    "decay": ("how fast contact falls with distance", Range("3", "30", log=True)),
}


_UNTICKED = {"even", "clustered", "distance", "shallow-tree"}


@dataclass(frozen=True)
class Design:
    kind: str = "standard"
    """The standard study, models picked by "hand", a study "file", or the "loaded" table's."""
    models: frozenset[str] = frozenset({*MODELS, *FAMILIES} - _UNTICKED)
    """Those picked by hand: models of potters for counts, and families for a graph alone."""
    priors: Mapping[str, Range] = field(
        default_factory=lambda: {key: given for key, (_, given) in PRIORS.items()}
    )
    file: Upload | None = None
    runs: str = "1000"
    seed: str = "0"

    def offered(self, graph_only: bool) -> dict[str, str]:
        """The models that can be picked by hand, each with a few words."""
        if graph_only:
            return {name: family.title for name, family in FAMILIES.items()}
        return {name: offer.about for name, offer in MODELS.items()}

    def priors_in_use(self) -> list[str]:
        unused = {offer.own_prior for name, offer in MODELS.items() if name not in self.models}
        return [key for key in PRIORS if key not in unused]

    def plan(self, data: Data, loaded: ReferenceTable) -> Plan:
        """Matched to `data`, or an error that names the field at fault."""
        runs, seed = number(self.runs, "Runs per model"), number(self.seed, "Seed")
        if self.kind == "loaded" and (study := study_of(loaded)):
            return make_plan(study, runs, seed=seed)
        study = read_study(self.file) if self.kind == "file" and self.file else None
        return plan_for(data, self._by_hand(data) if self.kind == "hand" else study, runs, seed)[1]

    def _by_hand(self, data: Data) -> Study:
        picked = [name for name in self.offered(data.counts is None) if name in self.models]
        if not picked:
            raise InputError("Pick at least one model to simulate.")
        if data.counts is None:
            return family_study(graph_of(data), picked)
        if data.coordinates is None and "distance" in picked:
            raise InputError("The model distance needs coordinates. Add them, or leave it out.")
        priors = {key: self._prior(key) for key in self.priors_in_use()}
        models = {name: dict[str, Any](network=MODELS[name].network) for name in picked}
        for name in picked:
            if key := MODELS[name].own_prior:
                models[name][key] = priors.pop(key)
        return Study(models, **priors)

    def _prior(self, key: str) -> Any:
        *texts, log = self.priors[key]
        ends = [number(text, f"The prior on {key}") for text in texts]
        return {"log": ends} if log else ends

    def settings(self) -> dict[str, str]:
        """For a link: what differs from the defaults. The file is left to the caller."""
        now, usual = self._plain(), Design()._plain()
        return {key: text for key, text in now.items() if text != usual[key]}

    def with_setting(self, key: str, text: str) -> Design:
        """The reverse of `settings`, one at a time."""
        if key in PRIORS:
            low, high, log = json.loads(text)
            return self.with_prior(key, Range(str(low), str(high), bool(log)))
        if key == "models":
            names = frozenset(filter(None, text.split(",")))
            for name in sorted(names - {*MODELS, *FAMILIES}):
                raise unknown("model", name[:40], [*MODELS, *FAMILIES])
            return replace(self, models=names)
        if key not in self._plain():
            raise unknown("setting", key[:40], self._plain())
        if key == "kind" and text not in KINDS:
            raise unknown("kind of study", text[:40], KINDS)
        changed: dict[str, Any] = {key: text}
        return replace(self, **changed)

    def with_prior(self, key: str, given: Range) -> Design:
        return replace(self, priors={**self.priors, key: given})

    def _plain(self) -> dict[str, str]:
        priors = {k: json.dumps(given, separators=(",", ":")) for k, given in self.priors.items()}
        models = ",".join(sorted(self.models))
        return {"kind": self.kind, "models": models, "runs": self.runs, "seed": self.seed} | priors


def number(text: str, what: str) -> Any:
    """An integer if it is written as one, or else a float."""
    text = text.strip()
    try:
        return int(text) if text.isdecimal() else spelled_float(text)
    except ValueError:
        raise InputError(f"{what}: {text!r} is not a number such as 2000 or 0.05.") from None
