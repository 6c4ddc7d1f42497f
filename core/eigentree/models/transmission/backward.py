"""Unbiased copying, run backward in time along the ancestry of the pots.

Without bias, whom an individual copies does not depend on anyone's type. So only the pots'
ancestors matter, and they are few: lines merge when they meet, and end at an innovation.
"""

import numpy as np

from eigentree.models.transmission.history import History, pots_by_generation, slice_span
from eigentree.models.transmission.random_choices import alias_tables, choose, misses
from eigentree.support.compiler import compiled
from eigentree.support.splitmix import HALF, LOW, Bits, advance, below
from eigentree.support.types import Ints


@compiled
def trace_backward(history: History, state: Bits) -> Ints:
    """The type of each pot."""
    weights, parents, founders, size, burn_in, generations, migration, novelty = history[:8]
    individual = history.pot_individual
    population = np.uint64(size)
    migrates_below = np.uint64(migration * 2**32)
    _, last = slice_span(len(parents) - 1, burn_in, generations)
    first_pot, next_pot = pots_by_generation(history.pot_generation, last)

    # A line is named after the pot it started from. The first `alive` are still being traced.
    pots = len(individual)
    lines, places = np.empty(pots, np.uint32), np.empty(pots, np.uint32)
    types = np.empty(pots, np.int32)
    mergers = np.empty((pots, 2), np.uint32)
    # For each individual, the last line to reach it and the generation in which it did.
    visits = np.full((len(founders), 2), last + 1, np.uint32)
    alive = merged = 0
    new_type = len(founders)
    state, bits = advance(state)
    until_innovation = misses(bits, novelty)

    neighbours = alias_tables(weights[-1])
    for index in range(len(parents) - 1, -1, -1):
        if index < len(weights) - 1:
            neighbours = alias_tables(weights[index])
        start, end = slice_span(index, burn_in, generations)
        for generation in range(end, start - 1, -1):
            pot = first_pot[generation]
            while pot >= 0:
                member = individual[pot]
                if visits[member, 1] == generation:
                    mergers[merged, 0], mergers[merged, 1] = pot, visits[member, 0]
                    merged += 1
                else:
                    visits[member, 0], visits[member, 1] = pot, generation
                    lines[alive], places[alive] = pot, member // size
                    alive += 1
                pot = next_pot[pot]

            founding = index > 0 and generation == start
            kept = np.uint64(0)
            for position in range(np.uint64(alive)):
                line, place = lines[position], np.uint64(places[position])
                until_innovation -= 1
                state, bits = advance(state)
                if until_innovation < 0:
                    types[line] = new_type
                    new_type += 1
                    until_innovation = misses(bits, novelty)
                    continue
                if founding:
                    place = np.uint64(parents[index, place])
                elif bits >> HALF < migrates_below:
                    state, more = advance(state)
                    place = choose(neighbours, place, more & LOW)
                copied = place * population + below(bits & LOW, population)
                if visits[copied, 1] == generation - 1:
                    mergers[merged, 0], mergers[merged, 1] = line, visits[copied, 0]
                    merged += 1
                else:
                    visits[copied, 0], visits[copied, 1] = line, generation - 1
                    lines[kept], places[kept] = line, place
                    kept += np.uint64(1)
            alive = int(np.int64(kept))

    for member in range(len(founders)):
        if visits[member, 1] == 0:
            types[visits[member, 0]] = founders[member]
    for merger in range(merged - 1, -1, -1):
        types[mergers[merger, 0]] = types[mergers[merger, 1]]
    return types
