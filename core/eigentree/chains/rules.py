"""How a step decides: on one move by the Metropolis rule, or among several by an exact draw."""

import math

import numpy as np

from eigentree.chains.arrays import Exchange, Tree, signed
from eigentree.chains.proposals import offered
from eigentree.chains.target import Target, add, as_one, other_changes
from eigentree.chains.tree import exchange, relink, restore_depths, shift_branch, shift_depths
from eigentree.support.compiler import inner
from eigentree.support.types import Floats


@inner
def accepts(change: float, uniform: float, beta: float) -> bool:
    """The Metropolis rule."""
    return change <= 0 or uniform < math.exp(-beta * change)


@inner
def allowance(uniform: float, beta: float) -> float:
    """A rise in energy past which `accepts` is sure to refuse, so that counting can stop there.

    (1 - u) / sqrt(u) is a ceiling on -log(u) that costs far less than the logarithm.
    """
    return (1.001 - uniform) / (math.sqrt(uniform) * beta)


@inner
def attempt(tree: Tree, target: Target, move: Exchange, uniform: float, beta: float) -> bool:
    """Make `move` or refuse it. Returns whether it was made."""
    excess, change = other_changes(tree, target, move)
    if not target.scale:
        if not accepts(as_one(excess, change), uniform, beta):
            return False
        exchange(tree, move)
        return True
    if target.scale == math.inf:
        budget = max(-excess, 0.0)
    else:
        budget = max((allowance(uniform, beta) - as_one(excess, change)) / target.scale, 0.0)
    queued, deeper = shift_depths(tree, move, target.bound, budget)
    excess, change = add(target.scale, float(deeper), excess, change)
    if deeper > budget or not accepts(as_one(excess, change), uniform, beta):
        restore_depths(tree, queued)
        return False
    relink(tree, move)
    return True


@inner
def _weigh(tree: Tree, target: Target, count: int) -> None:
    """Put in `tree.weight` the change in energy for each offer of a parent to one node.

    It is infinite for those that break a hard bound by more than another does.
    """
    reach, least = -1, 0.0
    for choice in range(count):
        move = offered(tree, choice)
        excess, cost = other_changes(tree, target, move)
        top, lands = signed(tree.depth[move.node]), signed(tree.depth[move.anchor]) + 1
        if target.scale and top != lands:
            if reach < 0:
                reach = _tally_levels(tree, move.node)
            after = min(max(target.bound + 1 - lands, 0), reach)
            before = min(max(target.bound + 1 - top, 0), reach)
            deeper = float(tree.tally[before] - tree.tally[after])
            excess, cost = add(target.scale, deeper, excess, cost)
        if excess < least:
            least, tree.weight[:choice] = excess, np.inf
        tree.weight[choice] = cost if excess == least else np.inf


@inner
def _tally_levels(tree: Tree, top: int) -> int:
    """Make `tally[k]` the size of the subtree's first k levels, and return how many it has."""
    size, _ = shift_branch(tree, top, 0, 0, 0, np.inf)
    tree.tally[: size + 1] = 0
    levels = 0
    for place in range(size):
        level = signed(tree.former[place]) - signed(tree.depth[top]) + 1
        tree.tally[level] += 1
        levels = max(levels, int(level))
    for level in range(levels):
        tree.tally[level + 1] += tree.tally[level]
    return levels


@inner
def boltzmann(cost: float, least: float, beta: float) -> float:
    """The weight of a choice beside the cheapest one. It is right for any beta from 0 to inf."""
    if cost == least:
        return 1.0
    return 0.0 if cost == math.inf or beta == math.inf else math.exp(-beta * (cost - least))


@inner
def draw_by_cost(costs: Floats, count: int, uniform: float, beta: float) -> int:
    """One of the first `count` choices, in proportion to exp(-beta * cost).

    The running sums of those weights take the place of the costs.
    """
    least, total, last, weight = math.inf, 0.0, math.nan, 0.0
    for choice in range(count):
        least = min(least, costs[choice])
    for choice in range(count):
        if costs[choice] != last:  # Under a bound, most choices cost what the one before did.
            last, weight = costs[choice], boltzmann(costs[choice], least, beta)
        total += weight
        costs[choice] = total
    choice = 0
    while choice < count - 1 and costs[choice] < uniform * total:
        choice += 1
    return choice


@inner
def draw(tree: Tree, target: Target, count: int, uniform: float, beta: float) -> bool:
    """Make one of the offers, by its share of the target. Returns whether the tree changed."""
    _weigh(tree, target, count)
    move = offered(tree, draw_by_cost(tree.weight, count, uniform, beta))
    if move.edge == tree.up[move.cut]:
        return False
    exchange(tree, move)
    return True
