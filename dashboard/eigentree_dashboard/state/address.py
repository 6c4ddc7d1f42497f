"""A question as the settings of a link, and back. Only what differs from its start is written."""

import hashlib
import json
from dataclasses import dataclass, replace
from typing import Any

from eigentree.reference import ReferenceTable
from eigentree.support import InputError, Progress
from eigentree_dashboard.state.examples import EXAMPLES, SAMPLES, example, sample
from eigentree_dashboard.state.link import FAULTS, Refusal, Settings, one_of
from eigentree_dashboard.state.question import Question
from eigentree_dashboard.state.shelf import Missing, Shelf

KEYS = (
    *("start", "observed", "table", "nulls", "models"),
    *("learned", "spectrum", "weighted", "trim", "end", "quantile", "tolerance", "priors"),
)
"""In the order in which they are read, since a later one may need an earlier one."""


@dataclass(frozen=True)
class Address:
    opening: Question
    """The question that the server was started with."""
    shelf: Shelf

    def start(self, name: str) -> Question:
        if name == self.opening.start:
            return self.opening
        if "~" in name:
            raise Missing(name)
        return example(one_of("example", name, EXAMPLES))

    def write(self, question: Question) -> dict[str, str]:
        start, dataset = self.start(question.start), question.dataset
        before, name = _plain(start), dataset.graph.name or "graph"
        settings = {"start": question.start} if question.start else {}
        if dataset is not start.dataset:
            known = name in SAMPLES and dataset is sample(name)
            settings["observed"] = name if known else self.shelf.keep("observed", name, dataset)
        if question.pool is not start.pool:
            settings["table"] = question.pool.ref
            before["models"] = json.dumps(question.pool.table.models)
        if question.learned is not None or question.loss.learned != start.loss.learned:
            settings["learned"] = {None: "auto", True: "1", False: "0"}[question.learned]
        now = _plain(question).items()
        return settings | {key: str(v) for key, v in now if v not in (None, before[key])}

    def _read(self, question: Question, key: str, text: str) -> Question:
        """`question` with one more setting."""
        match key, text:
            case "start", _:
                return self.start(text)
            case "observed", _ if "~" in text:
                return replace(question, dataset=self.shelf.fetch(key, text))
            case "observed", _:
                return replace(question, dataset=sample(one_of(key, text, SAMPLES)))
            case "table", _:
                pool = self.shelf.fetch(key, text)
                return replace(question, pool=pool, chosen=pool.table.models)
            case "models", _:
                loaded = question.pool.table.models
                names = [one_of("model", name, loaded) for name in json.loads(text)]
                return replace(question, chosen=tuple(dict.fromkeys(names)))
            case "nulls", _:
                return replace(question, nulls=_flag(text))
            case "learned", "start" | "auto":
                wanted = self.start(question.start).loss.learned
                usual = text == "auto" or question.loss.learned == wanted
                return question if usual else replace(question, learned=wanted)
            case "learned", _:
                return replace(question, learned=_flag(text))
            case "quantile" | "tolerance", _:
                return _with(question, "acceptance", key, float(text))
            case "priors", _:
                known = question.models
                priors = {one_of("model", m, known): float(w) for m, w in json.loads(text).items()}
                return _with(question, "acceptance", key, priors)
        value = _flag(text) if key == "weighted" else float(text) if key == "trim" else text
        return _with(question, "spectral", key, value)

    def open(
        self, given: Settings, answering: Progress | None = None
    ) -> tuple[Question, list[Refusal]]:
        """The question with every setting that is valid, and the others.

        Valid settings may have no answer together, as a weighted loss and a graph without. With
        `answering`, which is slow, those are refused too.
        """
        # A link that names no loss has that of its start, even where the default would be another.
        question, refused, given = self.opening, list[Refusal](), {"learned": "start", **given}
        for key in filter(given.__contains__, KEYS):
            try:
                changed = self._read(question, key, given[key])
                if answering:
                    changed.answer(changed.work_out(answering))
                question = changed
            except FAULTS as error:
                refused.append((key, given[key], error))
        return question, refused


def fingerprint(question: Question) -> str:
    """A `start` for files on the command line, the same whenever a server is given the same."""
    graph, table = question.dataset.graph, question.pool.table
    content = repr([list(graph.edges(data="weight")), dict(table.runs), table.metadata])
    digest = hashlib.sha256(content.encode()).hexdigest()[:12]
    return f"{graph.name or 'a graph'} against {name_of(table)}"[:60] + f"~{digest}"


def name_of(table: ReferenceTable) -> str:
    return f"the runs of {table.models[0]}" + " and others" * (len(table.models) > 1)


def _flag(text: str) -> bool:
    if text not in ("0", "1"):
        raise InputError("It must be 0 or 1.")
    return text == "1"


def _with(question: Question, part: str, key: str, value: object) -> Question:
    changed: dict[str, Any] = {part: replace(getattr(question, part), **{key: value})}
    return replace(question, **changed)


def _plain(question: Question) -> dict[str, Any]:
    loss, acceptance, known = question.spectral, question.acceptance, question.models
    return {
        "models": json.dumps(question.chosen),
        "nulls": int(question.nulls),
        "trim": loss.trim,
        "end": loss.end,
        "weighted": int(loss.weighted),
        "spectrum": loss.spectrum,
        "quantile": acceptance.quantile,
        "tolerance": acceptance.tolerance,
        "priors": json.dumps({m: w for m, w in acceptance.priors.items() if m in known}),
    }
