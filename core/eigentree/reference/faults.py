"""Saying why runs gave nothing usable, and where in the prior."""

import numpy as np

from eigentree.reference.table import ReferenceTable, rows_of
from eigentree.support.types import Bools, Texts

_UNRECORDED = "have no graph"
_SINGULAR = {"were": "was", "have": "has"}
_NEGLIGIBLE = 0.02
"""Losing this share of its runs moves a Bayes factor by less than its usual Monte Carlo error."""
_BY_CHANCE = 0.01
"""A part of the prior is named if runs picked at random would seldom all lie within it."""


def causes_of(table: ReferenceTable) -> Texts:
    """For each row, the stored cause of its having no graph, or None if it has one."""
    rows, causes, bad = rows_of(table), np.full(len(table), None), np.flatnonzero(table.nodes == 0)
    told = rows["run_fault"].take(bad).to_pylist() if "run_fault" in rows.column_names else [None]
    causes[bad] = [cause or _UNRECORDED for cause in told]
    return causes


def unusable_note(table: ReferenceTable) -> str | None:
    """Which runs have no graph, why, and at which parameters. None if hardly any lack one."""
    causes, clauses = causes_of(table), []
    for index, model in enumerate(table.models):
        own = table.model_index == index
        lost = causes[own & (table.nodes == 0)]
        for cause in sorted({*lost}) if len(lost) > _NEGLIGIBLE * own.sum() else ():
            failed, (verb, space, rest) = own & (causes == cause), cause.partition(" ")
            said = _SINGULAR.get(verb, verb) + space + rest if failed.sum() == 1 else cause
            count = f"{failed.sum():,} of {own.sum():,} runs of {model!r}"
            clauses.append(f"{count} {said}{_where(table, own, failed)}. ")
    ending = "Such runs count as simulated, and are never accepted."
    return "".join([*clauses, ending]) if clauses else None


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
