"""Any copying, run forward in time over each community's count of each type.

Members of a community are interchangeable, so a generation is one multinomial draw for each: so
many innovate, so many copy from a neighbour, and so many copy each type at home.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eigentree.models.transmission.copying.way import Bias
from eigentree.models.transmission.history import History, pots_by_generation, slice_span
from eigentree.models.transmission.random_choices import AliasTables, alias_tables, choose
from eigentree.support.compiler import compiled, inner, loop
from eigentree.support.splitmix import HALF, LOW, Bits, advance, below
from eigentree.support.types import Floats, Ints

_Lots = NDArray[np.int32]
_Numbers = NDArray[np.uint32]

_LOTS = 2**31
"""A potter's lot is a whole number below this, which processors compare eight at a time."""
_TWO_LOTS = np.uint64(0x7FFFFFFF7FFFFFFF)
_BLOCK = 32
"""Lots are padded to a multiple of this, so that none is left for a slower loop."""
_MANY_TYPES = 1024
"""With more in one community, a search for each lot beats a count for each type."""


class _Census(NamedTuple):
    """A line for each community, of which the first `width` places are in use."""

    width: _Numbers
    kinds: _Numbers
    counts: _Numbers
    appeal: Floats
    """Of this type's makers, and of those of the types before it in the line."""
    cuts: _Lots
    """The last lot that copies this type. Past the line's end, the last lot of all."""


@compiled
def run_forward(history: History, bias: Bias, state: Bits) -> Ints:
    """The type of each pot."""
    weights, parents, founders, size, burn_in, generations, migration, novelty = history[:8]
    communities, everyone = parents.shape[1], len(founders)
    _, last = slice_span(len(parents) - 1, burn_in, generations)
    first_pot, next_pot = pots_by_generation(history.pot_generation, last)
    types = np.zeros(len(next_pot), np.uint32)

    old, new = _census(communities, size), _census(communities, size)
    # By type: its makers in the community at hand, and the generation of its invention.
    makers = np.zeros(4 * everyone + 2 * len(types), np.uint32)
    born = np.zeros(len(makers), np.uint32)
    for place in range(communities):
        width = 0
        for kind in founders[place * size : (place + 1) * size]:
            width = _add(old, place, width, makers, kind, 1)
        state = _close(old, place, width, makers, born, bias, 0, state)

    pairs = np.empty(_padded(size) // 2, np.uint64)
    lots = pairs.view(np.int32)
    lots[:] = _LOTS - 1
    homes, new_type = np.arange(communities), everyone
    neighbours = alias_tables(weights[0])
    for index in range(len(parents)):
        if 0 < index < len(weights):
            neighbours = alias_tables(weights[index])
        start, end = slice_span(index, burn_in, generations)
        for generation in range(start, end + 1):
            if new_type + everyone > len(born):
                new_type = _renumber(old, types, born)
            founding = index > 0 and generation == start
            state, new_type = _generation(
                (old, new, makers, born, pairs, lots),
                parents[index] if founding else homes,
                neighbours,
                (novelty, 0.0 if founding else migration),
                bias,
                generation,
                new_type,
                state,
            )
            pot = first_pot[generation]
            while pot >= 0:
                place, rank = divmod(history.pot_individual[pot], size)
                column = 0
                while rank >= new.counts[place, column]:
                    rank -= new.counts[place, column]
                    column += 1
                types[pot] = new.kinds[place, column]
                pot = next_pot[pot]
            old, new = new, old
    return types.astype(np.int32)


@loop
def _generation(
    arrays: tuple[_Census, _Census, _Numbers, _Numbers, NDArray[np.uint64], _Lots],
    homes: Ints,
    neighbours: AliasTables,
    rates: tuple[float, float],
    bias: Bias,
    generation: int,
    new_type: int,
    state: Bits,
) -> tuple[Bits, int]:
    """Each potter draws a lot. The lowest innovate, the next go abroad, and the rest stay home."""
    old, new, makers, born, pairs, lots = arrays
    size = old.kinds.shape[1] - 1
    novel = rates[0] * _LOTS
    away = novel + rates[1] * (_LOTS - novel)
    at_home = 1 - away / _LOTS
    for place in range(np.uint64(len(homes))):
        for pair in range(np.uint64((size + 1) // 2)):
            state, bits = advance(state)
            pairs[pair] = bits & _TWO_LOTS
        if size % 2:
            lots[size] = _LOTS - 1
        innovators, gone = _below(lots, _limit(novel)), _below(lots, _limit(away))
        home, width, placed = np.uint64(homes[place]), 0, gone
        if old.width[home] > _MANY_TYPES:
            for lot in lots[:size]:
                if lot >= _limit(away):
                    kind = _type_at(old, home, _limit(max(lot - away, 0) / at_home))
                    width = _add(new, place, width, makers, kind, 1)
        else:
            final = np.uint64(old.width[home] - 1)
            for column in range(final):
                up_to = _below(lots, _limit(away + old.cuts[home, column] * at_home))
                width = _add(new, place, width, makers, old.kinds[home, column], up_to - placed)
                placed = up_to
            width = _add(new, place, width, makers, old.kinds[home, final], size - placed)
        # The lots are spent, so they can hold the types from abroad. Two loops run faster than one.
        for migrant in range(np.uint64(gone - innovators)):
            state, bits = advance(state)
            source = choose(neighbours, place, bits >> HALF)
            lots[migrant] = _type_at(old, source, np.int32(bits & _TWO_LOTS & LOW))
        for migrant in range(np.uint64(gone - innovators)):
            width = _add(new, place, width, makers, lots[migrant], 1)
        for _ in range(innovators):
            born[new_type] = generation
            width = _add(new, place, width, makers, new_type, 1)
            new_type += 1
        state = _close(new, place, width, makers, born, bias, generation, state)
    return state, new_type


@inner
def _limit(bound: float) -> np.int32:
    return np.int32(min(bound, _LOTS - 1))


@inner
def _below(lots: _Lots, limit: np.int32) -> int:
    count = np.int32(0)
    for position in range(np.uint64(len(lots))):
        count = np.int32(count + (lots[position] < limit))
    return int(count)


@inner
def _type_at(census: _Census, place: int | Bits, lot: np.int32) -> int:
    width = census.width[place]
    if width > _MANY_TYPES:
        column = int(np.searchsorted(census.cuts[place, :width], lot))
    else:
        column = _below(census.cuts[place, : _padded(width)], lot)
    return int(census.kinds[place, np.uint64(column)])


@inner
def _padded(length: int) -> int:
    return (length + _BLOCK - 1) & -_BLOCK


@inner
def _add(
    census: _Census, place: int | Bits, width: int, makers: _Numbers, kind: int, count: int
) -> int:
    """Give a type `count` more makers. Returns the line's width."""
    number = np.uint64(kind)
    census.kinds[place, np.uint64(width)] = number
    wider: int = width + ((makers[number] == 0) & (count > 0))
    makers[number] += count
    return wider


@inner
def _close(
    census: _Census,
    place: int | Bits,
    width: int,
    makers: _Numbers,
    born: _Numbers,
    bias: Bias,
    generation: int,
    state: Bits,
) -> Bits:
    """Move the counts from `makers` to a finished line, and work out its chances."""
    census.width[place] = width
    for column in range(np.uint64(_padded(width))):
        census.cuts[place, column] = _LOTS - 1
    total, most = 0.0, np.uint32(0)
    for column in range(np.uint64(width)):
        kind = census.kinds[place, column]
        census.counts[place, column] = count = makers[kind]
        makers[kind], most = 0, max(most, count)
        total += count * bias.by_count[count] * bias.by_age[np.uint64(generation - born[kind])]
        census.appeal[place, column] = total
    leader = np.uint64(width)
    while bias.commonest and (leader == width or census.counts[place, leader] < most):
        state, bits = advance(state)
        leader = below(bits & LOW, width)
    scale = (1 - bias.commonest) / total
    for column in range(np.uint64(width - 1)):
        share = census.appeal[place, column] * scale + bias.commonest * (column >= leader)
        census.cuts[place, column] = _limit(share * _LOTS)
    return state


@compiled
def _census(communities: int, size: int) -> _Census:
    shape = (communities, size + 1)  # `_add` writes one place past the end of a line.
    kinds, counts = np.zeros(shape, np.uint32), np.zeros(shape, np.uint32)
    cuts = np.zeros((communities, _padded(size)), np.int32)
    return _Census(np.zeros(communities, np.uint32), kinds, counts, np.zeros(shape), cuts)


@compiled
def _renumber(census: _Census, sampled: _Numbers, born: _Numbers) -> int:
    """Number the types still in use from 0, which frees the numbers of the extinct."""
    number, was_born = np.full(len(born), -1, np.int32), born.copy()
    count = 0
    for place in range(len(census.width) + 1):
        living = place < len(census.width)
        kinds = census.kinds[place, : census.width[place]] if living else sampled
        for position, kind in enumerate(kinds):
            if number[kind] < 0:
                number[kind], born[count] = count, was_born[kind]
                count += 1
            kinds[position] = number[kind]
    return count
