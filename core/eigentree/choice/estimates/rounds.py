"""Further runs of one model where its posterior lies, a round at a time."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from eigentree.choice.estimates.posterior import MOST_KEPT
from eigentree.choice.estimates.proposal import propose
from eigentree.choice.estimates.result import Estimates
from eigentree.models.priors import Prior
from eigentree.reference.table import ReferenceTable
from eigentree.support.progress import Progress, silent
from eigentree.support.types import Floats

_ROUNDS = 4
_FEWEST_IN_ROUND = 100
_ENOUGH_DRAWS = 1_500
"""Chance then moves the ends of an interval by about 2% of its width."""
_NARROWING = 0.05
_ENOUGH_TO_GIVE_UP = 500
_First = tuple[Mapping[str, float], int]
"""The intervals' spans and the effective size, before any round."""


def in_rounds(
    start: Estimates,
    priors: Mapping[str, Prior],
    runs: int,
    add: Callable[..., ReferenceTable],
    infer: Callable[[ReferenceTable, Progress], Estimates],
    observed: Floats,
    seed: int,
    progress: Progress,
) -> Iterator[Estimates]:
    """`start`, and then what `infer` makes of the table after each round that `add` runs.

    Each round leaves a note in the table, from which the same request takes up what is left.
    """
    asked = repr((runs, seed, [f"{value:.4g}" for value in observed.round(6) + 0.0]))
    request = hashlib.sha256(asked.encode()).hexdigest()[:16]
    found, (spent, first, before) = start, _taken_up(start, request, runs)

    def holding(*_: int) -> None:
        """It shows no advance, and can still cancel."""
        progress(spent, runs)

    while True:
        stop = _why_stop(found, before) if spent < runs else ""
        yield replace(found, refining=_account(first, found, spent, runs, stop))
        if stop or spent >= runs:
            return
        size, names = _size(found, runs, runs - spent), _aimed(found, priors)
        random = np.random.default_rng([seed, found.table.rounds.max() + 1])
        draws, weights = found.draws[names].to_numpy(), found.draws["weight"].to_numpy()
        values, log_weights = propose([priors[n] for n in names], draws, weights, size, random)
        before = _spans(found)
        table = add(
            found.model,
            dict(zip(names, values.T, strict=True)),
            log_weights,
            note={"request": request, "spent": spent, "first": first, "spans": before},
            seed=seed,
            progress=lambda done, _, spent=spent: progress(spent + done, runs),
        )
        spent += size
        found = infer(table, holding if spent < runs else silent)


def _spans(found: Estimates) -> dict[str, float]:
    return {name: round(one.span, 9) for name, one in found.parameters.items()}


def _taken_up(found: Estimates, request: str, runs: int) -> tuple[int, _First, Mapping[str, float]]:
    """What an unfinished request has spent, its start, and the spans before its last round."""
    rounds: list[Any] = found.table.metadata.get("rounds", [])
    match [one for one in rounds if one.get("model") == found.model]:
        case [*_, {"runs": int(made), "note": dict(note)}] if note.get("request") == request:
            match note:
                case {
                    "spent": int(spent),
                    "first": [dict(first), int(draws)],
                    "spans": dict(spans),
                } if spent + made < runs:
                    return spent + made, (first, draws), spans
    return 0, (_spans(found), round(found.effective_size)), {}


def _size(found: Estimates, runs: int, left: int) -> int:
    """No round does more than double the runs, so that a large budget is not spent blindly."""
    size = max(min(-(-runs // _ROUNDS), found.table.runs[found.model]), _FEWEST_IN_ROUND)
    return left if left < 1.5 * size else size


def _aimed(found: Estimates, priors: Mapping[str, Prior]) -> list[str]:
    """A parameter that the data leave alone is best drawn from its prior."""
    names = [name for name in found.parameters if name in priors]
    paired = {name for pair in found.trade_offs for name in (pair.first, pair.second)}
    return [name for name in names if found.parameters[name].informative or name in paired] or names


def _why_stop(found: Estimates, before: Mapping[str, float]) -> str:
    known = {name: one for name, one in found.parameters.items() if one.informative}
    if not known and found.table.runs[found.model] >= _ENOUGH_TO_GIVE_UP:
        return "the data say nothing about any parameter, so there is nowhere to aim"
    precise = found.effective_size >= _ENOUGH_DRAWS or len(found.draws) == MOST_KEPT
    steady = all(one.span >= (1 - _NARROWING) * before.get(n, np.inf) for n, one in known.items())
    if precise and steady:
        return "the last one narrowed no interval, and chance now moves them very little"
    return ""


def _account(first: _First, found: Estimates, spent: int, runs: int, stop: str) -> str:
    sentences, (spans, draws) = [], first
    if stop:
        sentences.append(
            f"Refining stopped early, after {spent:,} of {runs:,} runs. A further round would not "
            f"help: {stop}."
        )
    elif spent:
        sentences.append(f"Refining has spent {spent:,} of {runs:,} runs.")
    if spent:
        ratios = [
            one.span / spans[name]
            for name, one in found.parameters.items()
            if one.informative and spans.get(name)
        ]
        sentences.append(
            f"The intervals are {np.mean(ratios or 1):.0%} as wide as before, and rest on "
            f"{found.effective_size:,.0f} effective draws, against {draws:,}."
        )
    return " ".join(sentences)
