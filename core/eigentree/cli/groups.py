"""Options that several commands share, written once as the fields of a dataclass."""

import functools
import inspect
from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """`command` as Typer sees it: each argument that is a dataclass gives way to its fields."""

    @functools.wraps(command)
    def flat(**given: Any) -> None:
        _call(command, given)

    options = [option.replace(kind=option.KEYWORD_ONLY) for option in _options(command)]
    # Typer learns a command's options from these two.
    flat.__dict__["__signature__"] = inspect.Signature(options)
    flat.__annotations__ = {option.name: option.annotation for option in options}
    return flat


def _options(taker: Callable[..., Any]) -> Iterator[inspect.Parameter]:
    for parameter in inspect.signature(taker, eval_str=True).parameters.values():
        kind: Any = parameter.annotation
        yield from _options(kind) if _is_group(kind) else [parameter]


def _call(taker: Callable[..., Any], given: dict[str, Any]) -> Any:
    parameters = inspect.signature(taker, eval_str=True).parameters
    kinds = {name: parameter.annotation for name, parameter in parameters.items()}
    return taker(**{n: _call(k, given) if _is_group(k) else given[n] for n, k in kinds.items()})


def _is_group(kind: Any) -> bool:
    return isinstance(kind, type) and is_dataclass(kind)
