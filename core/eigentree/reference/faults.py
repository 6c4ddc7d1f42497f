"""Saying why runs gave nothing usable, and where in the prior."""

import numpy as np

from eigentree.reference.table import ReferenceTable, rows_of
from eigentree.support.types import Bools

_UNRECORDED = "have no graph"
_BY_CHANCE = 0.01
"""A part of the prior is named if runs picked at random would seldom all lie within it."""


def unusable_note(table: ReferenceTable) -> str | None:
    """Which runs have no graph, why, and at which parameters. None if all have one."""
    rows, clauses, bad = rows_of(table), [], np.flatnonzero(table.nodes == 0)
    causes = np.full(len(table), None)
    told = rows["run_fault"].take(bad).to_pylist() if "run_fault" in rows.column_names else [None]
    causes[bad] = [cause or _UNRECORDED for cause in told]
    for index, cause in sorted({*zip(table.model_index[bad], causes[bad], strict=True)}):
        own = table.model_index == index
        failed = own & (causes == cause)
        count = f"{failed.sum():,} of {own.sum():,} runs of {table.models[index]!r}"
        clauses.append(f"{count} {cause}{_where(table, own, failed)}.")
    return (
        " ".join([*clauses, "They count as simulated, and are never accepted."])
        if clauses
        else None
    )


def _where(table: ReferenceTable, own: Bools, failed: Bools) -> str:
    places = []
    for name, values in table.parameters.items():
        low, high, among = values[failed].min(), values[failed].max(), values[own]
        share, count = np.mean((low <= among) & (among <= high)), int(failed.sum())
        # The chance that so many draws span no more than this share of the prior.
        if share and count * share ** (count - 1) - (count - 1) * share**count < _BY_CHANCE:
            span = f"{among.min():.3g} to {among.max():.3g}"
            places.append(f"{name} from {low:.3g} to {high:.3g} (of {span})")
    return f", all with {' and '.join(places)}" if places else ""
