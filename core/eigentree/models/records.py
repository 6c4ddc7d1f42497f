"""What a table's metadata says of the models that made it. Any of it may be missing or damaged."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from eigentree.models.kinds import recorded_kind
from eigentree.models.parsing import ANSWERS
from eigentree.models.priors import Prior, recorded_prior, spelled
from eigentree.models.seriating import METHOD_KEYS
from eigentree.models.study import Study, describe, study_from
from eigentree.reference import ReferenceTable, table_parts
from eigentree.support.arguments import require_type
from eigentree.support.errors import InputError, collect_warnings, listed
from eigentree.support.limits import TYPES


class Record(NamedTuple):
    """One model of one study. A model that was pooled from several tables has several."""

    model: str
    keys: Mapping[str, Any]
    seed: int | None


def records_of(source: ReferenceTable | Study) -> list[Record]:
    """Those of the models that a table still holds, or those that a study's table would have."""
    if isinstance(source, Study):
        return [Record(model, keys, None) for model, keys in describe(source)["models"].items()]
    require_type(source, ReferenceTable, "The table", "Open one with read_table.")
    return [
        Record(model, keys, part.get("seed"))
        for part in table_parts(source)
        for model, keys in part.get("study", {}).get("models", {}).items()
        if model in source.models
    ]


def priors_of(table: ReferenceTable, model: str) -> dict[str, Prior]:
    """The parameters of `model` that had a prior, the same one in every pooled table."""
    each = [_priors(record.keys) for record in records_of(table) if record.model == model]
    return {
        key: prior
        for key, prior in (each[0] if each else {}).items()
        if key in table.parameters and all(other.get(key) == prior for other in each)
    }


def _priors(keys: Mapping[str, Any]) -> dict[str, Prior]:
    return {key: prior for key, value in keys.items() if (prior := recorded_prior(value))}


def questions_of(table: ReferenceTable) -> dict[str, dict[str, str]]:
    """Each model's answer, for the questions that all the models answer, and not all alike."""
    given: dict[str, list[Mapping[str, Any]]] = {model: [] for model in table.models}
    for model, keys, _ in records_of(table):
        given[model].append(keys[ANSWERS] if isinstance(keys.get(ANSWERS), Mapping) else {})
    questions = {}
    for question in dict.fromkeys(q for each in given.values() for one in each for q in one):
        answers = {model: [one.get(question) for one in each] for model, each in given.items()}
        if all(a and isinstance(a[0], str) and a.count(a[0]) == len(a) for a in answers.values()):
            questions[question] = {model: str(each[0]) for model, each in answers.items()}
    return {q: answers for q, answers in questions.items() if len({*answers.values()}) > 1}


def seriation_in(keys: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of a record, or of a graph, that are arguments of `seriate`."""
    return {key: keys[key] for key in METHOD_KEYS if key in keys}


def seriation_of(source: ReferenceTable | Study) -> dict[str, Any]:
    """How the runs are seriated, as arguments of `seriate`. Empty if that is not recorded."""
    ways = [(model, way) for model, keys, _ in records_of(source) if (way := seriation_in(keys))]
    if any(way != ways[0][1] for _, way in ways):
        each = listed(dict.fromkeys(f"{model} by {seriation_words(way)}" for model, way in ways))
        raise InputError(
            f"The runs are seriated in different ways ({each}), so the counts cannot be seriated "
            "as they are. Name one method, with --method."
        )
    return ways[0][1] if ways else {}


def seriation_words(way: Mapping[str, Any]) -> str:
    """Such as "frequency (confidence 0.95, threshold 1)"."""
    options = ", ".join(f"{key} {in_prose(way[key])}" for key in METHOD_KEYS[1:] if key in way)
    return f"{way.get('method')} ({options})" if options else str(way.get("method"))


def study_of(table: ReferenceTable) -> Study | None:
    """The study that made all of `table`, unless it needs files, code or a SciPy distribution."""
    models = {model: keys for model, keys, _ in records_of(table)}
    whole = len(table_parts(table)) == 1 and tuple(models) == table.models
    return described_study(models) if whole else None


def described_study(described: Mapping[str, Mapping[str, Any]]) -> Study | None:
    """The inverse of `describe`, where there is one."""
    models = {model: dict(keys) for model, keys in described.items()}
    for keys in models.values():
        if isinstance(points := keys.get("coordinates"), list):
            keys["coordinates"] = {f"site {number}": xy for number, xy in enumerate(points, 1)}
    first, *others = models.values()
    shared = {k: v for k, v in first.items() if all(keys.get(k) == v for keys in others)}
    shared.pop(ANSWERS, None)
    own = {m: {k: v for k, v in keys.items() if k not in shared} for m, keys in models.items()}
    try:
        with collect_warnings():
            study = study_from({**shared, "models": own}, None)
    except InputError:
        return None
    return study if describe(study)["models"] == described else None


@dataclass(frozen=True)
class ModelDescription:
    """A model as a report's methods give it. All but `name` is empty if nothing is recorded."""

    name: str
    text: str = ""
    priors: Mapping[str, str] = field(default_factory=dict)
    fixed: Mapping[str, str] = field(default_factory=dict)
    assumptions: tuple[str, ...] = ()
    seed: int | None = None


def describe_models(table: ReferenceTable) -> tuple[ModelDescription, ...]:
    """Each model of `table`, in its order. One pooled from several studies comes once for each."""
    records = records_of(table)
    return tuple(
        description
        for name in table.models
        for description in [_description(r) for r in records if r.model == name]
        or [ModelDescription(name)]
    )


def _description(record: Record) -> ModelDescription:
    model, keys, seed = record
    priors = {key: str(prior) for key, prior in _priors(keys).items()}
    kind = recorded_kind(keys)
    said = {*priors, ANSWERS, "degrees", "true_positions", kind and kind.key}
    fixed = {key: _setting_words(key, keys) for key in keys if key not in said}
    if kind is None:
        return ModelDescription(model, "", priors, fixed, (), seed)
    return ModelDescription(model, kind.in_words(keys), priors, fixed, kind.assumptions(keys), seed)


def _setting_words(key: str, keys: Mapping[str, Any]) -> str:
    match key, keys[key]:
        case "types", value if value == TYPES:
            return "all"
        case "coordinates", list(points):
            return f"those of {len(points):,} sites"
        case "dates", list(spans):
            return f"those of {sum(map(bool, spans)):,} assemblages"
    return in_prose(keys[key])


def in_prose(value: Any) -> str:
    """A recorded setting, briefly."""
    match value:
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return spelled(value)
        case _ if prior := recorded_prior(value):
            return str(prior)
        case [_, *_] if all(isinstance(item, int) for item in value):
            return f"{min(value):,} to {max(value):,}"
    return str(value)
