"""Keeps a tab's uploads and runs on the server, under names that its address can carry."""

from __future__ import annotations

import secrets
from typing import Any
from weakref import WeakSet

from eigentree.support import InputError

MOST_OF_A_KIND = 12
CLOSED_TABS = 4
"""How many closed tabs' shelves are kept. To the server, a reload closes a tab."""


class Shelf:
    """What is kept never changes, so tabs can share it. A reference cannot be guessed."""

    def __init__(self) -> None:
        self._kinds: dict[str, dict[str, Any]] = {}
        _open.add(self)

    def keep(self, kind: str, name: str, value: object, *, replacing: str | None = None) -> str:
        """The reference to `value`, which stays the same if it is `replacing` an earlier one."""
        items = self._kinds.setdefault(kind, {})
        known = (ref for ref, kept in items.items() if kept is value)
        ref = replacing or next(known, new_ref(name))
        items.pop(ref, None)
        items[ref] = value
        for oldest in list(items)[:-MOST_OF_A_KIND]:
            del items[oldest]
        return ref

    def fetch(self, kind: str, ref: str) -> Any:
        if ref not in self.of(kind):
            self.adopt(ref)
        if ref not in self.of(kind):
            raise Missing(ref)
        return self._kinds[kind][ref]

    def of(self, kind: str) -> dict[str, Any]:
        """Oldest first."""
        return dict(self._kinds.get(kind, {}))

    def values(self, kind: str) -> list[Any]:
        return list(self.of(kind).values())

    def adopt(self, ref: str) -> None:
        """Take over all that lies beside `ref` on other tabs' shelves."""
        for shelf in (*_open, *reversed(_closed)):
            if shelf is not self and ref in shelf.refs:
                for kind, items in shelf._kinds.items():
                    self._kinds[kind] = items | self.of(kind)

    @property
    def refs(self) -> list[str]:
        return [ref for items in self._kinds.values() for ref in items]

    def close(self) -> None:
        _open.discard(self)
        if refs := set(self.refs):
            # Or else a few reloads of one tab would push out the work of all the others.
            _closed[:] = [shelf for shelf in _closed if not refs.issuperset(shelf.refs)]
            _closed.append(self)
            del _closed[:-CLOSED_TABS]


def new_ref(name: str) -> str:
    return f"{name[:60]}~{secrets.token_hex(6)}"


def name_in(ref: str) -> str:
    return (ref.rpartition("~")[0] or ref)[:60]


class Missing(InputError):
    def __init__(self, ref: str) -> None:
        super().__init__(
            f"This link was made with “{name_in(ref)}”, which a link cannot carry and this server "
            "does not have, so the page is not what its sender saw. Load it again."
        )


_open: WeakSet[Shelf] = WeakSet()
_closed: list[Shelf] = []
