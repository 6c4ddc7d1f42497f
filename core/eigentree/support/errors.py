"""How the library refuses bad input, and how it reports what it repaired or doubts."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches


class InputError(ValueError):
    """A file or setting that cannot be used. The message names it and gives the cause."""


class EigentreeWarning(UserWarning):
    """A repair made to the input, or a reason to doubt a result."""


def _issue(message: str) -> None:
    warnings.warn(message, EigentreeWarning, stacklevel=4)


# `warnings.catch_warnings` changes global state, so one browser tab would see another's warnings.
_listener: ContextVar[Callable[[str], None]] = ContextVar("listener", default=_issue)


def warn(message: str) -> None:
    """Add to the enclosing `collect_warnings` block or, outside one, issue a Python warning."""
    _listener.get()(message)


@contextmanager
def collect_warnings(then: Callable[[str], None] = lambda _: None) -> Iterator[list[str]]:
    """Gather what this thread passes to `warn`, in order and without repeats.

    Each is handed to `then` as it comes. With `warn` itself, they go on as if not gathered.
    """
    collected: list[str] = []
    onward = _listener.get() if then is warn else then

    def collect(message: str) -> None:
        if message not in collected:
            collected.append(message)
            onward(message)

    token = _listener.set(collect)
    try:
        yield collected
    finally:
        _listener.reset(token)


@contextmanager
def prefix_errors(where: object) -> Iterator[None]:
    """Put `where`, such as a file's name, before the message of any refusal. None adds nothing."""
    try:
        yield
    except InputError as error:
        if where is None:
            raise
        raise InputError(f"{where}: {error}") from error


def listed(names: Iterable[object], most: int = 12) -> str:
    """Names for a message, cut short if there are many."""
    words = [str(name) for name in names]
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def either(names: Iterable[str]) -> str:
    """Such as "a, b or c"."""
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last


def unknown(what: str, given: object, known: Iterable[object]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one as a hint."""
    names = [str(name) for name in known]
    folded = {name.casefold(): name for name in names}
    if nearest := get_close_matches(str(given).casefold(), folded, n=1):
        return InputError(f"Unknown {what} {given!r}. Did you mean {folded[nearest[0]]!r}?")
    return InputError(f"Unknown {what} {given!r}. Choose from: {listed(names)}.")
