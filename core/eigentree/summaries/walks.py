"""Path lengths and modularity, which need a walk through each graph."""

from typing import Any

import numpy as np

from eigentree.support.compiler import compiled
from eigentree.support.types import Floats, Ints

_PASSES = 3


@compiled
def paths_and_modularity(starts: Ints, neighbours: Ints, nodes: int) -> Floats:
    """Those two for each graph. Node k of them all has `neighbours[starts[k] : starts[k + 1]]`."""
    found = np.zeros(((len(starts) - 1) // nodes, 2))
    steps = np.empty((nodes, nodes), np.int16)
    for graph in range(len(found)):
        own = starts[graph * nodes : (graph + 1) * nodes + 1]
        if own[-1] > own[0]:
            found[graph, 0] = _fill_steps(own, neighbours, steps)
            found[graph, 1] = _louvain(own, neighbours, _by_structure(steps))
    return found


@compiled
def _fill_steps(starts: Ints, neighbours: Ints, steps: Any) -> float:
    """Between each two nodes, or -1 if no path joins them. Returns the mean where one does."""
    nodes, total, pairs = len(steps), 0, 0
    queue = np.empty(nodes, np.int64)
    for source in range(nodes):
        line, done, reached = steps[source], 0, 1
        line[:] = -1
        line[source], queue[0] = 0, source
        while done < reached < nodes:
            node = queue[done]
            done += 1
            for other in neighbours[starts[node] : starts[node + 1]]:
                if line[other] < 0:
                    line[other], queue[reached] = line[node] + 1, other
                    total += line[other]
                    reached += 1
        pairs += reached - 1
    return total / pairs


@compiled
def _mixed(value: Any) -> Any:
    """A hash of 64 bits, which wrap round."""
    value = (value ^ (value >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    return (value ^ (value >> np.uint64(29))) * np.uint64(0xD6E8FEB86659FD93)


@compiled
def _by_structure(steps: Any) -> Ints:
    """A number for each node that follows from its place in the graph, and not from its name.

    A node's key is a hash of its distances to all others, and of their keys. Each node that is
    numbered then adds its distances to the keys, so a tie is left only between nodes that a
    symmetry exchanges, or in such rarities as strongly regular graphs.
    """
    nodes = len(steps)
    of_distance = np.empty(nodes + 1, np.uint64)
    for distance in range(nodes + 1):
        of_distance[distance] = _mixed(np.uint64(distance + 1))
    keys, fresh = np.ones(nodes, np.uint64), np.ones(nodes, np.uint64)
    for _ in range(_PASSES):
        for node in range(nodes):
            total = np.uint64(0)
            for other in range(nodes):
                total += of_distance[steps[node, other] + 1] * keys[other]
            fresh[node] = _mixed(total) | np.uint64(1)
        keys, fresh = fresh, keys
    numbers, last = np.full(nodes, -1), -1
    for number in range(nodes):
        least = -1
        for node in range(nodes):
            if numbers[node] < 0:
                if last >= 0:
                    keys[node] = _mixed(keys[node] + of_distance[steps[last, node] + 1])
                if least < 0 or keys[node] < keys[least]:
                    least = node
        numbers[least], last = number, least
    return numbers


@compiled
def _louvain(starts: Ints, neighbours: Ints, numbers: Ints) -> float:
    """Move nodes, and then whole communities, for as long as either raises the modularity."""
    community, gained = numbers.copy(), True
    while gained:
        gained = False
        _move(starts, neighbours, numbers, community)
        while _move(starts, neighbours, community.copy(), community):
            gained = True
    ends, inside, sizes = starts[-1] - starts[0], 0, np.zeros(len(numbers), np.int64)
    for node in range(len(numbers)):
        sizes[community[node]] += starts[node + 1] - starts[node]
        for other in neighbours[starts[node] : starts[node + 1]]:
            inside += community[other] == community[node]
    expected = 0
    for size in sizes:
        expected += int(size * size)
    return float((inside * ends - expected) / ends**2)


@compiled
def _move(starts: Ints, neighbours: Ints, group: Ints, community: Ints) -> bool:
    """Put each group in the community where it adds most, until none moves. True if any did.

    Gains are whole numbers, and a tie goes to the lower community, so nothing hangs on rounding.
    """
    nodes, ends = len(group), starts[-1] - starts[0]
    first, following = np.full(nodes, -1), np.empty(nodes, np.int64)
    own, sizes = np.zeros(nodes, np.int64), np.zeros(nodes, np.int64)
    links, linked = np.zeros(nodes, np.int64), np.empty(nodes, np.int64)
    for node in range(nodes):
        following[node], first[group[node]] = first[group[node]], node
        own[group[node]] += starts[node + 1] - starts[node]
        sizes[community[node]] += starts[node + 1] - starts[node]
    sweeps, moved = 0, True
    while moved:
        sweeps, moved = sweeps + 1, False
        for mover in range(nodes):
            if not own[mover]:
                continue
            member, count = first[mover], 0
            home = best = community[member]
            while member >= 0:
                for other in neighbours[starts[member] : starts[member + 1]]:
                    if group[other] != mover:
                        if not links[community[other]]:
                            linked[count] = community[other]
                            count += 1
                        links[community[other]] += 1
                member = following[member]
            sizes[home] -= own[mover]
            most = links[home] * ends - own[mover] * sizes[home]
            for there in linked[:count]:
                gain, links[there] = links[there] * ends - own[mover] * sizes[there], 0
                if gain > most or (gain == most and best != home and there < best):
                    best, most = there, gain
            sizes[best] += own[mover]
            moved |= best != home
            member = first[mover]
            while member >= 0:
                community[member], member = best, following[member]
    return sweeps > 1
