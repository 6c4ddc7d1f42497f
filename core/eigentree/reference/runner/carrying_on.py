"""Whether saved runs are the beginning of a plan's table, so that it can carry on from them.

Each reason reads on from the name of what holds the runs.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eigentree.reference.rows import RUN_COLUMNS, SUMMARIES_PREFIX
from eigentree.reference.runner.batch_rows import simulate_rows
from eigentree.reference.runner.protocol import Runnable
from eigentree.reference.table import ReferenceTable, rows_of
from eigentree.support.errors import listed

EDITED = "was edited after it was simulated"


def why_not_carry_on(table: ReferenceTable, plan: Runnable) -> str | None:
    """None if `plan` can carry on from `table`. Else a clause, such as "was edited"."""
    return (
        other_origin(table.metadata, plan)
        or edits([rows_of(table)], table.metadata, plan)
        or other_release(table.metadata, rows_of(table).column_names, plan)
    )


def is_summarised(columns: Collection[str]) -> bool:
    """Whether rows with these columns hold today's summaries. If not, they are made again."""
    return "run_counts" in columns


def other_origin(about: Mapping[str, Any], plan: Runnable) -> str | None:
    study, seed = plan.metadata["study"], plan.metadata["seed"]
    # Compared as text, because the order of the models decides the order of the rows.
    if json.dumps(about.get("study")) != json.dumps(study):
        return f"holds the runs of a different study{_differences(about.get('study'), study)}"
    if about.get("seed") != seed:
        return f"holds runs made with seed {about.get('seed')}, not {seed}"
    return None


def other_release(about: Mapping[str, Any], columns: Collection[str], plan: Runnable) -> str | None:
    """Runs that will be made again may be of any release, since none of them is kept."""
    theirs, ours = about.get("version"), plan.metadata["version"]
    if theirs != ours and is_summarised(columns):
        return f"was begun by Eigentree {theirs}, and {ours} cannot carry it on"
    return None


def edits(table: Iterable[pa.Table], about: Mapping[str, Any], plan: Runnable) -> str | None:
    """Other programs keep a table's metadata when they drop or sort its rows."""
    if "checksum" in about:
        return None if checksum(table) == about["checksum"] else EDITED
    # Without a checksum, a row that has moved shows in the order of models, or in the last run.
    names, count = np.array(plan.models), 0
    last: list[pa.Table] = []
    for rows in table:
        expected = names[np.arange(count, count + rows.num_rows) % len(names)]
        if rows["model"].to_pylist() != expected.tolist():
            return EDITED
        count += rows.num_rows
        last = [rows.slice(rows.num_rows - 1)] if rows.num_rows else last
    return None if count and same_runs(last, [simulate_rows(plan, count - 1, count)]) else EDITED


def same_runs(old: Iterable[pa.Table], new: Iterable[pa.Table]) -> bool:
    """Whether two tables are equal but for their summaries."""
    ours, theirs = (
        checksum(
            rows.select(
                [
                    n
                    for n in rows.column_names
                    if n not in RUN_COLUMNS.names and not n.startswith(SUMMARIES_PREFIX)
                ]
            )
            for rows in table
        )
        for table in (old, new)
    )
    return ours == theirs


def recorded(plan: Runnable, table: Iterable[pa.Table]) -> dict[str, Any]:
    """The metadata of a table that holds these rows of the plan."""
    return {**plan.metadata, "checksum": checksum(table)}


def checksum(table: Iterable[pa.Table]) -> str:
    """Of the values alone, however they are split into batches or encoded in a file."""
    streams: defaultdict[str, Any] = defaultdict(hashlib.sha256)
    for rows in table:
        for name, values in zip(rows.column_names, rows.columns, strict=True):
            if name == "run_map":
                continue
            if pa.types.is_list(values.type):
                streams[f"{name} lengths"].update(_bytes(pc.list_value_length(values)))
                values = pc.list_flatten(values)
            streams[name].update(_bytes(values))
    digests = {name: stream.hexdigest() for name, stream in streams.items()}
    return hashlib.sha256(json.dumps(digests, sort_keys=True).encode()).hexdigest()


def _bytes(values: pa.ChunkedArray) -> bytes:
    if pa.types.is_floating(values.type) or pa.types.is_integer(values.type):
        return np.asarray(values, dtype="<f8").tobytes()
    return "".join(f"{value}\0" for value in values.to_pylist()).encode()


def _differences(saved: Mapping[str, Any] | None, wanted: Mapping[str, Any]) -> str:
    """What sets two studies apart, such as a forgotten --like."""
    if saved is None:
        return ""
    theirs, ours = saved["models"], wanted["models"]
    if list(theirs) != list(ours):
        return f", with the models {listed(theirs)}"
    keys = {k for m in ours for k in ours[m] | theirs[m] if ours[m].get(k) != theirs[m].get(k)}
    if keys == {"fingerprint"}:
        return ", because the simulator, or something that it uses, has changed"
    return f", which differs in {listed(sorted(keys))}" if keys else ""
