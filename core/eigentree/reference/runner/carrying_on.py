"""Whether saved runs are the beginning of a plan's table, so that it can carry on from them.

Each reason reads on from the name of what holds the runs.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eigentree.reference.rows import GRAPH_COLUMNS, split_rounds
from eigentree.reference.runner.protocol import Runnable
from eigentree.reference.table import ReferenceTable, rows_of
from eigentree.support.errors import listed


def why_not_carry_on(table: ReferenceTable, plan: Runnable) -> str | None:
    """None if `plan` can carry on from `table`. Else a clause, such as "was edited"."""
    return other_origin(table.metadata, plan) or edits([rows_of(table)], table.metadata, plan)


def other_origin(about: Mapping[str, Any], plan: Runnable) -> str | None:
    """The release comes first, since another one may also describe the same study otherwise."""
    version, study, seed = (plan.metadata[key] for key in ("version", "study", "seed"))
    if "study" in about and about.get("version") != version:
        return (
            f"holds runs of Eigentree {about.get('version')}, which {version} can use but cannot "
            "add to, because it may simulate differently"
        )
    # Compared as text, because the order of the models decides the order of the rows.
    if json.dumps(about.get("study")) != json.dumps(study):
        return f"holds the runs of a different study{differences(about.get('study'), study)}"
    if about.get("seed") != seed:
        return f"holds runs made with seed {about.get('seed')}, not {seed}"
    return None


def edits(table: Iterable[pa.Table], about: Mapping[str, Any], plan: Runnable) -> str | None:
    """Other programs keep a table's metadata when they drop or sort its rows."""
    found = checksum((split_rounds(rows)[0] for rows in table), plan.parameters)
    return None if found == about.get("checksum") else "was edited after it was simulated"


def checksum(table: Iterable[pa.Table], parameters: Sequence[str]) -> str:
    """Of what was drawn and made, however it is split into batches or encoded in a file."""
    streams: defaultdict[str, Any] = defaultdict(hashlib.sha256)
    for rows in table:
        for name in {*GRAPH_COLUMNS.names, "run_counts", *parameters} & {*rows.column_names}:
            if pa.types.is_list((values := rows[name]).type):
                streams[f"{name} lengths"].update(_bytes(pc.list_value_length(values)))
                values = pc.list_flatten(values)
            streams[name].update(_bytes(values))
    digests = {name: stream.hexdigest() for name, stream in streams.items()}
    return hashlib.sha256(json.dumps(digests, sort_keys=True).encode()).hexdigest()


def _bytes(values: pa.ChunkedArray) -> bytes:
    if pa.types.is_floating(values.type) or pa.types.is_integer(values.type):
        return np.asarray(values, dtype="<f8").tobytes()
    return "".join(f"{value}\0" for value in values.to_pylist()).encode()


def differences(saved: Mapping[str, Any] | None, wanted: Mapping[str, Any]) -> str:
    """What sets two studies apart, such as a forgotten --like."""
    if saved is None:
        return ""
    theirs, ours = saved["models"], wanted["models"]
    if list(theirs) != list(ours):
        return f", with the models {listed(theirs)}"
    keys = {k for m in ours for k in ours[m] | theirs[m] if ours[m].get(k) != theirs[m].get(k)}
    if keys == {"fingerprint"}:
        return ", because the simulator, or something that it uses, has changed, or Python has"
    if "true_positions" in keys and keys <= {"true_positions", "coordinates", "degrees"}:
        kept = any(model.get("true_positions") for model in theirs.values())
        return f", which was made {'with' if kept else 'without'} --true-positions"
    return f", which differs in {listed(sorted(keys))}" if keys else ""
