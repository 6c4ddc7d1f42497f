"""A transmission model in words, from what a table records of it."""

from collections.abc import Mapping
from typing import Any

from eigentree.models.transmission.copying import WAYS
from eigentree.models.transmission.networks import ON_SITES

_CONTACT = {
    "complete": "all communities are in equal contact",
    "split": "four linked clusters of communities part into two lineages",
    "coalesce": "two separate lineages of communities come into contact",
    "neighbours": "each community is in contact with a few others, mostly near ones",
    "distance": "contact between sites falls off as exp(-decay * distance / mean distance)",
    "even": "all sites are in equal contact",
    "clusters": "the sites form random clusters, with weaker contact between them than within",
}


def in_words(described: Mapping[str, Any]) -> str:
    """How potters copy, and from whom."""
    network = str(described.get("network"))
    if network == "distance" and described.get("decay") == 0:
        network = "even"
    contact = _CONTACT.get(network, "contact follows a supplied network in each slice of time")
    if described.get("one_site") and network in ON_SITES:
        contact = "they form one community, in contact with no other"
    copying = ", ".join(way.words for way in WAYS if described.get(way.key))
    return f"Potters {copying or 'copy without bias'}, and {contact}."


def assumptions(described: Mapping[str, Any]) -> tuple[str, ...]:
    """What the way of sampling takes for granted."""
    network, dates = described.get("network"), described.get("dates")
    undated = not isinstance(dates, list) or not all(dates)
    said = []
    if described.get("one_site"):
        said.append("The rows are phases of one community, whose size and rates never change.")
    elif network in ON_SITES:
        said.append("Every site is inhabited throughout, and no community goes unsampled.")
    if dates and "coordinates" in described:
        said.append("Rows at one position are one community at different dates.")
    if dates and undated:
        said.append("The undated rows were made within the span of the dated ones.")
    if "coordinates" in described and undated:
        said.append(
            "Settlement may move across the map, as one front."
            if described.get("front")
            else "Dates are dealt to the sites at random, which assumes that date and place are "
            "unrelated."
        )
    if "coordinates" in described and network != "distance":
        said.append("Unless contact follows distance, place is unrelated to contact.")
    if described.get("sherds_per_pot", 1) == 1 and not described.get("presence"):
        said.append("Every sherd is from a different pot.")
    if not described.get("typology"):
        said.append("The types are the very variants that potters copied.")
    return tuple(said)
