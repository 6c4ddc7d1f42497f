import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from eigentree import Loss
from eigentree.choice import compare
from trees import stringy, table_of, uniform

TABLE = table_of(nodes=9, a=(uniform, 70), b=(stringy, 40), c=(uniform, 5))


@given(st.integers(0, 114), st.lists(st.floats(0, 20), min_size=1, max_size=5), st.booleans())
def test_counts_at_many_tolerances_are_those_of_comparing_each_loss(row, tolerances, weighted):
    losses = compare(TABLE.graph(row), TABLE, Loss(weighted=weighted)).compared
    for tolerance, counts in zip(tolerances, losses.accepted(np.array(tolerances)), strict=True):
        within = TABLE.model_index[losses.rows_within(tolerance)]
        assert counts.tolist() == np.bincount(within, minlength=3).tolist()
    assert losses.smallest(row + 1) == sorted(losses.values)[row]
