"""Reasons to doubt a model choice that can be read off the reference table."""

from collections.abc import Sequence

import numpy as np

from eigentree.choice.data import graph_of
from eigentree.choice.features import Features
from eigentree.choice.words import quoted
from eigentree.models import mismatches, nuisance_warnings
from eigentree.models.records import records_of, seriation_in
from eigentree.reference import unusable_note
from eigentree.reference.stored_summaries import available
from eigentree.reference.table import ReferenceTable, rows_of, size_range
from eigentree.summaries import SUMMARIES, Data
from eigentree.support.errors import listed


def observation_cautions(
    table: ReferenceTable, data: Data, size_note: str = "That alone may sway the result."
) -> list[str]:
    """How the observation differs from what the runs were made for."""
    graph, sizes, found = graph_of(data), table.by_model.all_sizes, []
    if (sizes != len(graph)).any():
        found.append(
            f"The observed graph and the simulations differ in size: {len(graph)} nodes against "
            f"{size_range(sizes)}. {size_note}"
        )
    found += mismatches(table, data)
    counted = {} if data.counts is None else models_with_counts(table)
    if lacking := [model for model, has in counted.items() if not has]:
        if len(lacking) < len(counted):
            found.append(_left_out(lacking, "counts"))
        elif is_seriated(table):
            found.append(
                "The table holds only the graphs of its runs, so the counts are not compared. "
                "Simulating again, into a new table, would add them."
            )
    return found


def model_cautions(table: ReferenceTable) -> list[str]:
    """How the models differ in other ways than the question."""
    counted = table.by_model
    sizes = {name: s for name, s in zip(table.models, counted.sizes, strict=True) if s.size}
    found = []
    if len({tuple(own) for own in sizes.values()}) > 1:
        each = ", ".join(f"{name} {size_range(own)}" for name, own in sizes.items())
        found.append(f"The models differ in size (nodes: {each}), which alone may tell them apart.")
    return [*found, *filter(None, [unusable_note(table)]), *nuisance_warnings(table)]


def summary_cautions(gathered: Features) -> list[str]:
    """Which of the observation's summaries the learned loss has to do without, and why."""
    held, labels = gathered.held(), gathered.labels
    has = np.array(list(held.values()))
    lost: dict[tuple[str, ...], list[str]] = {}
    for column in np.flatnonzero(has.any(axis=0) & ~has.all(axis=0)).tolist():
        lacking = tuple(model for model, columns in held.items() if not columns[column])
        group, family = labels["group"][column], labels["family"][column]
        what = "edge weights" if group == "graph" and "weight" in family else family
        if group != "counts":  # `observation_cautions` names those, under any loss.
            lost.setdefault(lacking, []).append(what if group in ("graph", "own") else group)
    found = [_left_out(models, listed(dict.fromkeys(what), 4)) for models, what in lost.items()]
    unused = set(labels["group"]) - set(np.array(gathered.groups)[has.any(axis=0)].tolist())
    if "counts" not in unused:
        found += [
            f"No run has summaries of the {group}, so those are not compared."
            + " Simulating again, to match these data, would add them." * (group != "own")
            for group in sorted(unused)
        ]
    return found


def _left_out(models: Sequence[str], what: str) -> str:
    return (
        f"The runs of {quoted(models)} have no {what}, so every model is compared without, which "
        "can change how the others compare. Each is still tested for fit on all that it has. "
        f"Leave {'them' if models[1:] else 'it'} out to compare the others in full."
    )


def models_with_counts(table: ReferenceTable) -> dict[str, bool]:
    """For each model that has a graph, whether its runs have counts, or summaries of them."""
    return {
        model: any(
            SUMMARIES[name].group == "counts" for name in available(rows_of(table).take(rows[:1]))
        )
        for model, rows in zip(table.models, table.by_model.rows, strict=True)
        if rows.size
    }


def is_seriated(table: ReferenceTable) -> bool:
    """Whether the table records that some of its graphs were made from counts."""
    return any(seriation_in(record.keys) for record in records_of(table))
