"""Everything that the two ways of running a model need to know about one run."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from eigentree.models.transmission import networks
from eigentree.models.transmission.sites import Sites
from eigentree.models.transmission.supplied import SuppliedNetwork
from eigentree.models.transmission.timeline import draw_timeline
from eigentree.support.compiler import compiled
from eigentree.support.splitmix import HALF, LOW, Bits, advance, below
from eigentree.support.types import Floats, Ints


class History(NamedTuple):
    """Individuals are numbered community by community. Generation 0 is the founders'.

    An innovation brings in a trait never seen before, and so always makes a new type. A type can
    therefore be a plain number, and its loci need no tracking.
    """

    weights: Floats
    """Slice, community, neighbour. A network that never changes has only its first slice here."""
    parents: Ints
    """Slice, community: the community in the slice before that it first copies from."""
    founders: Ints
    """Each founder's type, which is less than the number of individuals."""
    population: int
    burn_in: int
    generations: int
    migration: float
    novelty: float
    """The probability that a copy has an innovation at any locus."""
    pot_generation: Ints
    pot_individual: Ints


class Dig(NamedTuple):
    """How the pots of a `History` come to be a table's sherds. Its rows are oldest first."""

    sites: Ints
    """Which of the `Sites` each row stands for."""
    times: Floats
    """Each row's date, from 0 to 1."""
    pots: Ints
    """The pot that each sherd broke from, row after row."""


def draw_history(
    network: str | SuppliedNetwork,
    sites: Sites,
    drawn: Mapping[str, Any],
    rng: np.random.Generator,
    spares: Ints | int = 0,
) -> tuple[History, Dig]:
    """A run's region and founders, and who made each pot that is found, and when."""
    community = sites.communities(drawn["assemblages"])
    region = _region(network, sites, community, drawn, rng)
    population, generations, slices = drawn["population"], drawn["generations"], drawn["slices"]
    everyone = region.parents.shape[1] * population
    combinations = min(drawn["initial_traits"] ** min(drawn["loci"], 62), 2**62)
    founders = rng.integers(combinations, size=everyone)
    if combinations > everyone:
        founders = np.unique(founders, return_inverse=True)[1]

    middles, lengths, times = draw_timeline(sites, drawn, rng)
    final = np.full(community.max() + 1, slices - 1)
    if network in networks.ON_SITES:
        lineages = region.parents
    else:
        final[:] = 0
        np.maximum.at(final, community, (middles * slices).astype(int).clip(max=slices - 1))
        lineages = _lineages(region, final, rng)
    ends = np.rint((middles + np.array([[-0.5], [0.5]]) * lengths) * slices * generations).astype(
        int
    )
    latest = (final[community] + 1) * generations
    first = ends[0].clip(0, latest - 1)
    lasting = ends[1].clip(first + 1, latest) - first

    order = np.argsort(middles + 1e-9 * rng.random(len(middles)))
    rows = np.array([sites.sherds(drawn) + spares, community, first, lasting])[:, order]
    state = rng.integers(2**64, dtype=np.uint64)
    made, maker, pots = _pots(
        np.ascontiguousarray(rows),
        lineages,
        generations,
        population,
        drawn["sherds_per_pot"],
        state,
    )
    history = History(
        weights=region.weights,
        parents=region.parents,
        founders=founders.astype(np.int32),
        population=population,
        burn_in=drawn["burn_in"],
        generations=generations,
        migration=drawn.get("migration", 0.0),
        novelty=1 - (1 - drawn["innovation"]) ** drawn["loci"],
        pot_generation=drawn["burn_in"] + 1 + made,
        pot_individual=maker,
    )
    return history, Dig(order, times[order], pots)


@compiled
def _pots(
    rows: Ints, lineages: Ints, generations: int, population: int, breaks_into: float, state: Bits
) -> tuple[Ints, Ints, Ints]:
    """Each pot's generation and maker, and each sherd's pot. A pot's sherds are geometric.

    A column of `rows` has its sherds, its site, its first generation and how many it lasts.
    """
    pots = np.empty(rows[0].sum(), np.int32)
    made, maker = np.empty(len(pots), np.int64), np.empty(len(pots), np.int64)
    found, start, last_of_pot = 0, 0, np.uint64(2**32 / breaks_into)
    for row in range(rows.shape[1]):
        sherds, site, first, lasting = rows[:, row]
        new = True
        for sherd in range(np.uint64(start), np.uint64(start + sherds)):
            if new:
                state, bits = advance(state)
                made[found] = when = first + np.int64(below(bits & LOW, lasting))
                place = lineages[np.uint32(when) // np.uint32(generations), site]
                maker[found] = place * population + np.int64(below(bits >> HALF, population))
                found += 1
            state, bits = advance(state)
            pots[sherd], new = found - 1, bool(bits >> HALF < last_of_pot)
        start += sherds
    return made[:found], maker[:found], pots


def _lineages(region: networks.Region, final: Ints, rng: np.random.Generator) -> Ints:
    """By slice and site: a random community of the site's `final` slice, or its forebear.

    No community is picked twice, unless dates crowd more sites into a slice than it has.
    """
    lots = rng.random(region.parents.shape)
    lots[np.arange(lots.shape[1]) >= region.sizes[:, None]] = np.inf
    order = final.argsort(kind="stable")
    rank = order.argsort() - np.searchsorted(final[order], final)
    lineages = np.tile(lots.argsort()[final, rank % region.sizes[final]], (len(lots), 1))
    for index in range(len(lots) - 1, 0, -1):
        later = final >= index
        lineages[index - 1, later] = region.parents[index, lineages[index, later]]
    return lineages


def _region(
    network: str | SuppliedNetwork,
    sites: Sites,
    community: Ints,
    drawn: Mapping[str, Any],
    rng: np.random.Generator,
) -> networks.Region:
    slices, count = drawn["slices"], drawn.get("communities", community.max() + 1)
    match network:
        case SuppliedNetwork():
            return network.draw(rng)
        case "complete":
            return networks.complete(slices, count, rng)
        case "neighbours":
            return networks.neighbours(slices, count, drawn["aspect"], rng)
        case "distance":
            each = np.unique(community, return_index=True)[1]
            return networks.distance(slices, sites.map_distances[each][:, each], drawn["decay"])
        case "even":
            return networks.even(slices, count)
        case "clusters":
            return networks.clusters(slices, count, drawn["clusters"], drawn["bridge"], rng)
    after = [number >= drawn["event"] for number in range(1, slices + 1)]
    return networks.cliques([late == (network == "split") for late in after], count, rng)


@compiled
def pots_by_generation(pot_generation: Ints, last: int) -> tuple[Ints, Ints]:
    """Linked lists: each generation's first pot, and each pot's next. Both end with -1."""
    first = np.full(last + 1, -1, np.int32)
    following = np.empty(len(pot_generation), np.int32)
    for pot in range(len(pot_generation)):
        following[pot] = first[pot_generation[pot]]
        first[pot_generation[pot]] = pot
    return first, following


@compiled
def slice_span(index: int, burn_in: int, generations: int) -> tuple[int, int]:
    """The first and last generation on a slice's network. The first slice's includes burn-in."""
    return burn_in + index * generations + 1 if index else 1, burn_in + (index + 1) * generations
