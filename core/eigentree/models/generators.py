"""Random generators that a user's function draws from, beside the one that it is given.

Every worker has a copy of such a generator, and would replay the same numbers. So each run seeds
them all afresh from its own stream, and the caller gets them back as they were.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np

from eigentree.support.threads import shared


def is_generator(thing: object) -> bool:
    """A `Generator` is found as its `BitGenerator`, which holds the state."""
    if isinstance(thing, random.Random):
        return type(thing).random is random.Random.random
    return isinstance(
        thing, np.random.BitGenerator | np.random.RandomState | np.random.SeedSequence
    )


def reseed(generators: Sequence[Any], rng: np.random.Generator) -> None:
    """Give each a stream of its own, and leave that of `rng` as it is."""
    # The first eight words seeded `rng` itself.
    words = rng.bit_generator.seed_seq.generate_state(12)[8:].tolist() if generators else []
    for number, generator in enumerate(generators):
        seed = [*words, number]
        if isinstance(generator, random.Random):
            generator.seed(str(seed))
        elif isinstance(generator, np.random.SeedSequence):  # Only its children change.
            _set(generator, {**generator.state, "n_children_spawned": words[0] // 2})
        elif isinstance(generator, np.random.BitGenerator):
            _set(generator, type(generator)(seed).__getstate__())
        else:
            try:
                generator.seed(seed)
            except TypeError:  # It was built on another bit generator than its usual one.
                kind = getattr(np.random, generator.get_state(legacy=False)["bit_generator"])
                _set(generator, np.random.RandomState(kind(seed)).__getstate__())


@contextmanager
def borrowed(generators: Sequence[Any]) -> Iterator[None]:
    """Only the last thread to finish restores one, or another would draw old numbers again."""
    with ExitStack() as stack:
        for one in generators:
            stack.enter_context(shared(id(one), partial(_restoring, one)))
        yield


@contextmanager
def _restoring(generator: Any) -> Iterator[None]:
    sequence = isinstance(generator, np.random.SeedSequence)
    state = generator.state if sequence else generator.__getstate__()
    yield
    _set(generator, state)


def _set(generator: Any, state: Any) -> None:
    if isinstance(generator, np.random.SeedSequence):
        np.random.SeedSequence.__init__(generator, **state)
    else:
        generator.__setstate__(state)
