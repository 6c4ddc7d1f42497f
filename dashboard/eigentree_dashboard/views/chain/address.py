"""A `ChainForm` in the page's address: the edits that lead to it from the classic run."""

from contextlib import suppress
from dataclasses import fields
from functools import reduce
from typing import Any

from eigentree.support import InputError, unknown
from eigentree_dashboard.state.link import Refusal
from eigentree_dashboard.state.shelf import Shelf
from eigentree_dashboard.views.chain.form import CHOICES, HAND_BETAS, ChainForm

_KIND = "chain graph"
_NAMES = [field.name for field in fields(ChainForm)]

Edits = dict[str, tuple[str, Any]]
"""For each field, its text in the address and its value."""


def settings_of(form: ChainForm, shelf: Shelf) -> dict[str, str]:
    texts, reached = {}, ChainForm()
    for name in _NAMES:
        value = getattr(form, name)
        if value == getattr(reached, name) or (name == "file" and form.family != "file"):
            continue
        reached = reached.edited(name, value)
        texts[name] = shelf.keep(_KIND, value.name, value) if name == "file" else _text(value)
    return texts


def value_of(name: str, text: str, shelf: Shelf) -> Any:
    """Checks what the fields would not let anyone choose."""
    if name not in _NAMES:
        raise unknown("setting", name, _NAMES)
    if name == "file":
        return shelf.fetch(_KIND, text)
    if name != "beta" and name not in CHOICES:
        return text
    known = {_text(one): one for one in (HAND_BETAS if name == "beta" else CHOICES[name].values())}
    if text.lower() not in known:
        raise InputError(f"Choose from: {', '.join(known)}.")
    return known[text.lower()]


def form_of(edits: Edits, ignored: list[Refusal]) -> ChainForm:
    """The form after all the edits that leave a run that can start. The others are `ignored`."""
    values = {name: edits[name][1] for name in _NAMES if name in edits}
    if values.get("family") == "file" and "file" not in values:
        return ChainForm()  # The rest belongs to a graph that is gone, and the link has said so.
    with suppress(InputError):
        return _tried(reduce(lambda form, edit: form.edited(*edit), values.items(), ChainForm()))
    form = ChainForm(file=values.get("file"))
    for name, value in values.items():
        try:
            form = _tried(form.edited(name, value))
        except InputError as error:
            ignored.append((f"chain.{name}", edits[name][0], error))
    return form


def _tried(form: ChainForm) -> ChainForm:
    settings = form.read(form.graph())[1]
    settings.chain().advance(1, settings.schedule.betas[-1])
    return form


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else f"{value:g}"
