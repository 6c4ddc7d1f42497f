"""The keys of a study, sorted out to the kinds of model that take them, and checked."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from eigentree.models.kind import Model
from eigentree.models.kinds import KINDS, kind_of
from eigentree.support import limits
from eigentree.support.errors import InputError, prefix_errors, unknown

_MOST_MODELS = 100
_KIND_KEYS = {kind.key for kind in KINDS}
ANSWERS = "answers"
"""The key under which a model of any kind says how it answers each of the study's questions."""


class Keys(NamedTuple):
    """A study as it was written: the keys above the first model, and each model's own."""

    shared: dict[str, Any]
    own: dict[str, dict[str, Any]]

    def kind(self, model: str) -> type[Model]:
        """The kind of a model."""
        return kind_of(self.own[model], self.shared)

    def given(self, model: str) -> dict[str, Any]:
        """A model's own keys laid over the shared ones, less those that pick another kind."""
        others = _KIND_KEYS - {self.kind(model).key}
        return {k: v for k, v in (self.shared | self.own[model]).items() if k not in others}

    def known(self, model: str) -> Collection[str]:
        """The keys that a model can take."""
        kind = self.kind(model)
        known = kind.known_keys(self.given(model))
        return [kind.key, *(k for k in known if k not in (*_KIND_KEYS, ANSWERS))]


def parse_study(document: Mapping[str, Any], folder: Path | None) -> tuple[Keys, dict[str, Model]]:
    """The checked keys, and the models that they make. Without a `folder`, no file may be named."""
    keys = _split(document)
    known = {}
    for name in keys.own:
        with prefix_errors(f"Model {name!r}"):
            known[name] = keys.known(name)
            _require_known(keys.own[name], [*known[name], ANSWERS])
        if "coordinates" in keys.own[name]:  # They are read together with what describes them.
            for key in {"degrees", "true_positions"} & keys.shared.keys() & {*known[name]}:
                keys.own[name].setdefault(key, keys.shared[key])
    usual = KINDS[0].known_keys({})
    _require_known(keys.shared, {*usual, *_KIND_KEYS, *(k for ks in known.values() for k in ks)})
    unclaimed = {k for k in keys.shared if k in usual and not any(k in ks for ks in known.values())}
    keys.shared.update(KINDS[0].parse_keys({k: keys.shared[k] for k in unclaimed}, folder))

    models = {}
    for name, own in keys.own.items():
        kind = keys.kind(name)
        shared = kind.parse_keys({k: v for k, v in keys.shared.items() if k in known[name]}, folder)
        keys.shared.update(shared)  # So that a file is read once.
        with prefix_errors(f"Model {name!r}"):
            answers = _answers(own.pop(ANSWERS, {}))
            own.update(kind.parse_keys(own, folder))
            models[name] = kind.from_keys(dict(own), shared)
            own.update({ANSWERS: answers} if answers else {})
    return keys, models


def _answers(given: object) -> dict[str, str]:
    if isinstance(given, Mapping) and all(
        isinstance(text, str) and text.strip() for pair in given.items() for text in pair
    ):
        return dict(given)
    raise InputError(
        'answers gives each question with its answer, as in answers = { contact = "even" }.'
    )


def _split(document: Mapping[str, Any]) -> Keys:
    shared = {key: value for key, value in document.items() if key != "models"}
    models = document.get("models")
    if not isinstance(models, Mapping) or not models:
        headings = {key: value for key, value in shared.items() if _is_heading(value)}
        _require_known(headings, KINDS[0].known_keys({}))
        raise InputError("A study needs at least one model, under a heading like [models.linear].")
    if ANSWERS in shared:
        raise InputError("Each model has answers of its own, so give them under its heading.")
    limits.require_at_most(len(models), _MOST_MODELS, "models")
    for name, keys in models.items():
        if not isinstance(name, str) or not name.strip():
            raise InputError("A model needs a name.")
        if not isinstance(keys, Mapping):
            setting = name in (*_KIND_KEYS, *KINDS[0].known_keys({}))
            hint = f"{name} is a setting" if setting else f"{name!r} holds no settings"
            raise InputError(f"Under models, {hint}. Start each model with [models.NAME].")
    return Keys(shared, {name: dict(keys) for name, keys in models.items()})


def _require_known(given: Mapping[str, Any], known: Collection[str]) -> None:
    for key, value in given.items():
        if key in known:
            continue
        if key in ("runs", "seed", "workers", "like"):
            raise InputError(f"Unknown key {key!r}. Give it when you simulate, as in --{key}.")
        hint = " A heading reads [models.NAME], and shared settings go above the first."
        error = unknown("key", key, sorted({*known, *_KIND_KEYS, "models"} - {key}))
        raise InputError(f"{error}{hint * _is_heading(value)}")


def _is_heading(value: object) -> bool:
    return isinstance(value, Mapping) and "log" not in value
