"""A first tree inside a hard bound."""

import numpy as np

from eigentree.chains.arrays import Indices
from eigentree.chains.chain import Chain
from eigentree.chains.problem import Problem
from eigentree.chains.wilson import shortest_parents


def allowed_parents(problem: Problem, chain: Chain, random: np.random.Generator) -> Indices:
    return shortest_parents(problem.rooted, random)
