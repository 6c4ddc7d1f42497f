"""Settings that are each in range, and together impossible or too large."""

from collections.abc import Mapping

from eigentree.models.priors import Value, ends
from eigentree.models.transmission import settings
from eigentree.models.transmission.copying import WAYS
from eigentree.models.transmission.networks import CLIQUES, ON_SITES
from eigentree.models.transmission.recording import Recording
from eigentree.models.transmission.sites import Sites
from eigentree.models.transmission.supplied import SuppliedNetwork
from eigentree.support.errors import InputError
from eigentree.support.limits import require_at_most


def require_possible(
    network: str | SuppliedNetwork, values: Mapping[str, Value], sites: Sites, recording: Recording
) -> None:
    """Refuse a model if any draw from its priors could not be run."""
    least = {key: int(ends(value)[0]) for key, value in values.items()}
    most = {key: int(ends(value)[1]) for key, value in values.items()}
    if isinstance(network, SuppliedNetwork):
        sizes = network.region.sizes
        least["communities"], most["communities"] = int(sizes.min()), int(sizes.max())
    elif network in ON_SITES:
        sampled = int(sites.communities(most["assemblages"]).max()) + 1
        least["communities"] = most["communities"] = sampled
    if sites.one_site and network in ("distance", "clusters"):
        raise InputError(
            f"The network {network} links several sites, and the rows are phases of one. "
            "Use the network even, which is then one community on its own."
        )
    _require_shape(network, least, most, spread=not (sites.dates or sites.one_site))

    individuals = most["communities"] * most["population"]
    generations = most["burn_in"] + most["slices"] * most["generations"]
    sizes = sites.sherds(most)
    sherds = int(sizes.sum() + recording.spares(sizes, ends(values.get("spares", 0))[1]).sum())
    links = (1 if network in ON_SITES else most["slices"]) * most["communities"] ** 2
    biased = any(ends(values.get(way.key, 0))[1] for way in WAYS)
    followed = individuals if biased else min(individuals, sherds)
    generations += most.get("prehistory", 0)
    require_at_most(individuals, settings.MOST_INDIVIDUALS, "individuals in one generation")
    require_at_most(generations, settings.MOST_GENERATIONS, "generations in one run")
    require_at_most(sherds, settings.MOST_SHERDS, "sherds in one run")
    require_at_most(links, settings.MOST_LINKS, "slices times pairs of communities")
    require_at_most(followed * generations, settings.MOST_STEPS, "acts of copying in one run")


def _require_shape(
    network: str | SuppliedNetwork, least: Mapping[str, int], most: Mapping[str, int], spread: bool
) -> None:
    if spread and most["assemblages"] > least["slices"] * least["communities"]:
        raise InputError(
            f"{most['assemblages']:,} assemblages cannot be spread evenly over "
            f"{least['slices']:,} slices of {least['communities']:,} communities. "
            "The study needs more of either."
        )
    if network == "neighbours" and least["communities"] < 2:
        raise InputError("The network neighbours needs at least 2 communities.")
    if "event" in most:
        if most["event"] > least["slices"]:
            raise InputError(
                f"event is slice {most['event']}, but there are only {least['slices']} slices."
            )
        if least["communities"] != most["communities"] or most["communities"] % CLIQUES:
            raise InputError(f"To form {CLIQUES} cliques, communities must be a multiple of it.")
