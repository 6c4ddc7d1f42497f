"""Reference tables of any size, made in seconds, for timing what comes after simulation."""

import numpy as np
import pyarrow as pa

from eigentree import ReferenceTable

# The chance that a node hangs on the one before it, and not on any earlier one.
_STRINGINESS = {"a": 0.5, "b": 0.6, "c": 0.7, "d": 0.8, "e": 0.9}


def random_table(runs: int, nodes: int = 30, seed: int = 0) -> ReferenceTable:
    """Five families of weighted trees that look like seriation graphs, with `runs` in all."""
    random = np.random.default_rng(seed)
    each = runs // len(_STRINGINESS)
    children = np.tile(np.arange(1, nodes, dtype=np.int32), each)
    offsets = np.arange(each + 1, dtype=np.int32) * (nodes - 1)
    tables = []
    for model, chance in _STRINGINESS.items():
        anywhere = random.integers(children, dtype=np.int32)
        parents = np.where(random.random(children.size) < chance, children - 1, anywhere)
        columns = {
            "model": pa.repeat(model, each),
            "nodes": np.full(each, nodes, np.int32),
            "source": pa.ListArray.from_arrays(offsets, parents),
            "target": pa.ListArray.from_arrays(offsets, children),
            "weight": pa.ListArray.from_arrays(offsets, random.uniform(0.02, 0.2, children.size)),
            "migration": random.uniform(0.05, 0.1, each),
        }
        tables.append(ReferenceTable(pa.table(columns)))
    return ReferenceTable.concat(tables)
