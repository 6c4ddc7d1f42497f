"""The page's address, as sections of settings. Anyone can type one, so each value is checked."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlencode

import param

from eigentree.support import InputError, unknown
from eigentree_dashboard.state.notices import Notices, as_of, now
from eigentree_dashboard.state.shelf import Missing

Settings = Mapping[str, str]
Refusal = tuple[str, str, Exception]
"""A setting's key and text, and what was wrong with it."""
_TOPIC = "link"
FAULTS = (ValueError, TypeError, AttributeError, OverflowError, RecursionError)


class Link(param.Parameterized):
    """A view's section is written `chain.size=9x9`. That of the page itself is named "".

    A section that nothing follows yet stays as it came, since views are built when first opened.
    """

    changed = param.Event(doc="The address should follow `query`. Opening a link is no change.")

    def __init__(self, notices: Notices, query: str = "") -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._notices = notices
        self._sections = _parse(query)
        self._followers: dict[str, Callable[[Settings], None]] = {}
        self._opening = False

    @property
    def query(self) -> str:
        pairs = [
            (f"{section}.{key}" if section else key, text)
            for section, settings in sorted(self._sections.items())
            for key, text in settings.items()
        ]
        return urlencode(pairs, safe=",:")

    def section(self, name: str) -> Settings:
        return dict(self._sections.get(name, {}))

    def write(self, section: str, settings: Settings) -> None:
        if settings != self.section(section):
            self._sections[section] = dict(settings)
            if not self._opening:
                self.param.trigger("changed")

    def follow(self, section: str, apply: Callable[[Settings], None]) -> None:
        """Call `apply` with the section's settings, now and whenever `open` changes them."""
        self._followers[section] = apply
        self._apply(section, now())

    def open(self, query: str) -> None:
        """Go to another address, as Back and Forward do."""
        self._notices.clear(_TOPIC)
        before, self._sections = self._sections, _parse(query)
        moment = now()
        for section in list(self._followers):
            if self.section(section) != before.get(section, {}):
                self._apply(section, moment)

    @contextmanager
    def reading(self, key: str, text: str) -> Iterator[None]:
        """If the block cannot use the setting, say so and go on."""
        try:
            yield
        except FAULTS as error:
            self.ignore((key, text, error))

    def ignore(self, *refusals: Refusal) -> None:
        messages = [m for n in self._notices.shown if n.topic == _TOPIC for m in n.messages]
        for key, text, error in refusals:
            cause = error if isinstance(error, InputError) else "It is not a valid value."
            message = f"The link's setting {key}={text[:40]} was ignored. {cause}"
            messages.append(str(error) if isinstance(error, Missing) else message)
        if refusals:
            self._notices.show("warning", dict.fromkeys(messages), _TOPIC, ends=("data",))

    def _apply(self, section: str, moment: int) -> None:
        outer, self._opening = self._opening, True
        try:
            with as_of(moment):
                self._followers[section](self.section(section))
        finally:
            self._opening = outer


def one_of(what: str, text: str, known: Iterable[str]) -> str:
    """The name as `known` spells it. Case is ignored unless it tells two names apart."""
    names = list(known)
    found = [text] if text in names else [n for n in names if n.casefold() == text.casefold()]
    if len(found) != 1:
        raise unknown(what, text[:40], names)
    return found[0]


def _parse(query: str) -> dict[str, dict[str, str]]:
    sections: dict[str, dict[str, str]] = {}
    for name, text in parse_qsl(query.removeprefix("?"), keep_blank_values=True):
        section, _, key = name.partition(".") if "." in name else ("", "", name)
        sections.setdefault(section, {})[key] = text
    return sections
