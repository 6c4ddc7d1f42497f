"""A model of potters who copy one another, with every setting checked against the others."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from eigentree.models.kind import Model, Outcome
from eigentree.models.priors import Value, recorded
from eigentree.models.seriating import describe_method, method_from
from eigentree.models.transmission import keys, prose
from eigentree.models.transmission.bounds import require_possible
from eigentree.models.transmission.copying import bias_of
from eigentree.models.transmission.history import Dig, draw_history
from eigentree.models.transmission.networks import COMMUNITIES, NETWORKS, ON_SITES
from eigentree.models.transmission.recording import Recording, lumped
from eigentree.models.transmission.running import pot_types
from eigentree.models.transmission.settings import NUISANCES, RATES, SETTINGS, UNLESS_GIVEN
from eigentree.models.transmission.sites import LISTS, Sites
from eigentree.models.transmission.supplied import SuppliedNetwork
from eigentree.models.transmission.timeline import even_slices
from eigentree.seriation.method import Method
from eigentree.support.errors import InputError
from eigentree.support.types import Graph, Ints

if TYPE_CHECKING:
    import pandas as pd

_ONLY_FOR = {
    "event": ("split", "coalesce"),
    "aspect": ("neighbours",),
    "communities": tuple(COMMUNITIES),
    "decay": ("distance",),
    "clusters": ("clusters",),
    "bridge": ("clusters",),
}


@dataclass(frozen=True)
class Transmission(Model):
    """`values` holds the numeric settings that apply to this model, and no others."""

    key: ClassVar[str] = "network"
    compiled: ClassVar[bool] = True
    columns: ClassVar[Mapping[str, bool]] = {key: key in RATES for key in SETTINGS}

    network: str | SuppliedNetwork
    values: Mapping[str, Value]
    sites: Sites
    recording: Recording
    method: Method

    @classmethod
    def known_keys(cls, given: Mapping[str, Any]) -> Collection[str]:
        return keys.KEYS

    @classmethod
    def parse_keys(cls, given: Mapping[str, Any], folder: Path | None) -> dict[str, Any]:
        return keys.parse_keys(given, folder)

    @classmethod
    def from_keys(cls, own: Mapping[str, Any], shared: Mapping[str, Any]) -> Self:
        given = {**shared, **own}
        if "sherds" in own:
            given.pop("sample_sizes", None)
        if given.get("one_site"):
            given.setdefault("network", "even")
        if own.get("degrees") and "coordinates" in shared and "coordinates" not in own:
            raise InputError("Put degrees beside the coordinates, above the first model.")
        if "network" not in given:
            raise InputError(
                f"It needs a network ({', '.join(NETWORKS)}, or a list of files), "
                "or else a family of graphs."
            )
        network = given["network"]
        values = {
            key: given.get(key, setting.default)
            for key, setting in SETTINGS.items()
            if key in given or key not in UNLESS_GIVEN
        }
        if given.get("one_site") and network in ON_SITES:
            del values["migration"]
        if isinstance(network, SuppliedNetwork):
            values["slices"] = _implied(given, "slices", len(network.region.sizes), "network")
        else:
            values["communities"] = given.get("communities", COMMUNITIES.get(network, 0))
        for key, networks in _ONLY_FOR.items():
            if network not in networks:
                del values[key]
                if key in own:
                    raise InputError(f"{key} applies only to the network {' or '.join(networks)}.")
        lists = [key for key in LISTS if key in given]
        for key in lists:
            if (first := len(given[lists[0]])) != len(given[key]):
                raise InputError(
                    f"{lists[0]} lists {first} assemblages, and {key} {len(given[key])}."
                )
            values["assemblages"] = _implied(given, "assemblages", first, key)
        if "sample_sizes" in given:
            del values["sherds"]
        sites = Sites.from_keys(given)
        recording = Recording(**{key: given[key] for key in keys.RECORDING_KEYS if key in given})
        require_possible(network, values, sites, recording)
        return cls(network, values, sites, recording, method_from(own, shared))

    @classmethod
    def like_graph(cls, graph: Graph, given: Mapping[str, Any]) -> dict[str, Any]:
        return {"assemblages": len(graph)}

    @property
    def nodes(self) -> Value:
        return self.values["assemblages"]

    def require_ready(self) -> None:
        if self.network == "distance" and not self.sites.places:
            raise InputError(
                "The network distance needs the sites' coordinates. "
                "Give them with the counts to match, as in --like COUNTS --coordinates FILE."
            )

    def run(self, drawn: Mapping[str, Any], rng: np.random.Generator) -> Outcome:
        counts, dig = self._sample(drawn, rng)
        sites = self.sites
        apart = sites.map_distances[np.ix_(dig.sites, dig.sites)] if sites.places else None
        # A study that keeps all types is matched to no counts, and its own fill the file.
        unmatched = ["counts"] * (drawn["types"] == SETTINGS["types"].default)
        undated = ["dates"] * (not (sites.dates or sites.one_site))
        return Outcome(drawn, counts, None, apart, dig.times, dig.sites, unmatched + undated)

    def counts(self, drawn: Mapping[str, Any], rng: np.random.Generator) -> pd.DataFrame:
        """Oldest first. Assemblages are named after their sites or, with no map, their dates."""
        import pandas as pd

        counts, dig = self._sample(drawn, rng)
        if sites := list(self.sites.places):
            names = [sites[site] for site in dig.sites]
        elif self.sites.dates or self.sites.one_site:
            names = _dated_names(np.unique(dig.times, return_inverse=True)[1], len(counts))
        else:
            names = _dated_names(even_slices(len(counts), drawn["slices"]), drawn["slices"])
        types = [f"Type {number + 1}" for number in range(counts.shape[1])]
        return pd.DataFrame(counts, pd.Index(names, name="assemblage"), types)

    def _sample(self, given: Mapping[str, Any], rng: np.random.Generator) -> tuple[Ints, Dig]:
        drawn: dict[str, Any] = {**UNLESS_GIVEN, **given}
        spares = self.recording.spares(self.sites.sherds(drawn), drawn["spares"])
        history, dig = draw_history(self.network, self.sites, drawn, rng, spares)
        variants = pot_types(history, bias_of(drawn), drawn["prehistory"], rng)
        sizes, spares = self.sites.sherds(drawn)[dig.sites], spares[dig.sites]
        typology, most = drawn["typology"], drawn["types"]
        while True:
            types = lumped(variants, typology, rng) if typology else variants
            counts = self.recording.counts(types.take(dig.pots), sizes, spares, most, rng)
            if typology <= most or counts.any(axis=1).all():
                return counts, dig
            typology = max(typology // 2, most)  # An excavator's types are broad enough for all.

    def describe(self) -> dict[str, Any]:
        return {
            "network": self.network if isinstance(self.network, str) else self.network.digest(),
            **recorded(self.values),
            **describe_method(self.method),
            **self.sites.describe(),
            **{key: True for key in keys.RECORDING_KEYS if getattr(self.recording, key)},
        }

    @classmethod
    def in_words(cls, described: Mapping[str, Any]) -> str:
        return prose.in_words(described)

    @classmethod
    def assumptions(cls, described: Mapping[str, Any]) -> tuple[str, ...]:
        return prose.assumptions(described)

    @classmethod
    def nuisances(cls, described: Mapping[str, Any]) -> dict[str, Any]:
        implied: dict[str, Any] = dict.fromkeys((*keys.RECORDING_KEYS, "one_site"), False)
        if described.get("network") in ON_SITES:
            implied["communities"] = described.get("assemblages", 0)
        given = {**UNLESS_GIVEN, **implied, **described}
        return {key: given[key] for key in NUISANCES if key in given}


def _implied(given: Mapping[str, Any], key: str, count: int, by: str) -> int:
    if given.get(key, count) != count:
        raise InputError(f"{key} is {given[key]}, but {by} lists {count}.")
    return count


def _dated_names(when: Ints, most: int) -> list[str]:
    """Such as T04-2, the second assemblage of the fourth date."""
    rank = np.tril(when[:, None] == when).sum(axis=1)
    # Equal widths make the names sort as the rows do, and seriation breaks ties by name.
    wide, deep = len(str(most)), len(str(rank.max()))
    return [f"T{t + 1:0{wide}}-{r:0{deep}}" for t, r in zip(when, rank, strict=True)]
