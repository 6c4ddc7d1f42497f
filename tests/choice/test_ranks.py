import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigentree.choice.order_statistics import RankedLosses, SortedLosses


@pytest.mark.parametrize("kind", [RankedLosses, SortedLosses])
@given(st.lists(st.floats(min_value=0.0), max_size=8), st.integers(1, 9000), st.integers(0, 99))
def test_ranks_and_counts_are_those_of_a_sort(kind, special, size, seed):
    random = np.random.default_rng(seed)
    losses = random.lognormal(0, 3, size).round(seed % 4)
    losses = np.concatenate([losses, np.repeat(special, 50)])
    models = random.integers(3, size=len(losses), dtype=np.int32)
    ranked, ordered = kind(losses, models, 3), np.sort(losses[np.isfinite(losses)])
    assert len(ranked) == len(ordered)
    for rank in (1, len(ordered), *random.integers(1, len(ordered) + 1, 10)):
        assert ranked.smallest(rank) == ordered[rank - 1]
    for loss in (0, 1e300, *special, *random.choice(ordered, 5), *random.lognormal(0, 5, 5)):
        expected = np.bincount(models[(losses <= loss) & np.isfinite(losses)], minlength=3)
        assert ranked.count_up_to(loss).tolist() == expected.tolist()
