"""A digest of a function and of what it uses, so that the runs of two versions are never mixed.

It follows the user's own code through globals, closures, defaults and classes. It ignores
comments, docstrings and where the code stands, and takes installed packages by name alone. It
cannot see into files that the function opens.
"""

import dis
import hashlib
import importlib
import importlib.util
import random
import sys
import types
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np

from eigentree.models.generators import is_generator
from eigentree.reference.runner.own_code import global_generators, is_own

_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, type(...))
_BOOKKEEPING = ("__doc__", "__module__", "__firstlineno__", "__slotnames__", "_abc_impl")


def fingerprint(*things: object) -> str:
    """The same in every process, for as long as the things and the version of Python are."""
    return _Digests().of(things)[:16]


def generators_in(*things: object) -> list[Any]:
    """The random generators that the things can reach, and the global ones."""
    (digests := _Digests()).of(things)
    return list({id(one): one for one in (*global_generators(), *digests.generators)}.values())


class _Digests:
    def __init__(self) -> None:
        self.generators: list[Any] = []
        self._seen: dict[int, tuple[object, str]] = {}
        """It holds on to each object, whose id could otherwise be given to another."""

    def of(self, thing: object) -> str:
        if type(thing) in _PLAIN:
            return repr(thing)
        if id(thing) not in self._seen:
            self._seen[id(thing)] = thing, "itself"
            text = repr([type(thing).__name__, *map(self.of, self._parts(thing))])
            self._seen[id(thing)] = thing, hashlib.sha256(text.encode()).hexdigest()
        return self._seen[id(thing)][1]

    def _parts(self, thing: Any) -> Iterator[object]:
        # No frame can exist before pandas is imported, and a worker starts sooner without it.
        pandas = sys.modules.get("pandas")
        match thing:
            case types.FunctionType() if is_own(thing.__globals__):
                yield from _function(thing)
            case types.CodeType():
                yield from _code(thing)
            case type() if is_own(thing.__module__):
                own = {k: v for k, v in vars(thing).items() if k not in _BOOKKEEPING}
                yield from (thing.__bases__, own)
            case types.FunctionType() | type() | types.ModuleType():
                yield from (getattr(thing, "__module__", None), thing.__name__)
                yield vars(thing).get("__wrapped__")
                # An installed package may keep a generator too, which no digest depends on.
                module = isinstance(thing, types.ModuleType)
                scope = vars(thing) if module else getattr(thing, "__globals__", {})
                for one in [*scope.values()]:
                    held = one.bit_generator if type(one) is np.random.Generator else one
                    self.generators += [held] if is_generator(held) else []
            case types.MethodType():
                yield from (thing.__func__, thing.__self__)
            case property():
                yield thing.fget
            case classmethod():
                yield thing.__func__
            case cached_property():
                yield thing.func
            case np.random.Generator():
                yield thing.bit_generator
            case _ if is_generator(thing):  # Each run seeds it afresh, so its state is no setting.
                self.generators.append(thing)
                yield getattr(thing, "entropy", None)
            case random.Random():
                yield vars(thing)
            case _ if callable(thing) and hasattr(thing, "__wrapped__"):  # A cache, or Numba.
                yield thing.__wrapped__
            case dict() | types.MappingProxyType():
                yield from thing.items()
            case list() | tuple():
                yield from thing
            case set() | frozenset():
                yield from sorted(map(self.of, thing))
            case np.ndarray():
                yield from (str(thing.dtype), thing.shape)
                objects = thing.dtype.hasobject
                yield thing.tolist() if objects else hashlib.sha256(thing.tobytes()).digest()
            # These two keep views and caches, which come and go as they are used.
            case nx.Graph():
                yield from (thing.graph, list(thing.nodes(data=True)), list(thing.edges(data=True)))
            case _ if pandas and isinstance(thing, pandas.DataFrame | pandas.Series):
                yield from (thing.to_numpy(), [axis.tolist() for axis in thing.axes])
            case _:
                yield from _state(thing)


def _function(function: types.FunctionType) -> Iterator[object]:
    code = function.__code__
    yield from (code, function.__defaults__, function.__kwdefaults__)
    names = _names(code)
    used = [function.__globals__.get(name) for name in _names(code, "LOAD_GLOBAL", "LOAD_NAME")]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # Not assigned yet.
            used.append(cell.cell_contents)
    used += _own_imports(code)
    # Of a module of the user's own, only what the code names. The list grows as it is read.
    opened = set()
    for thing in used:
        if isinstance(thing, types.ModuleType) and is_own(vars(thing)) and thing not in opened:
            opened.add(thing)
            used += [vars(thing)[name] for name in names if name in vars(thing)]
    yield from used


def _own_imports(code: types.CodeType) -> Iterator[types.ModuleType]:
    """The user's modules that the code imports as it runs."""
    for name in _names(code, "IMPORT_NAME"):
        with suppress(Exception):  # The run itself will say what is wrong with an import.
            top = name.partition(".")[0]
            spec = importlib.util.find_spec(top)
            if spec and spec.has_location and is_own({"__name__": top, "__file__": spec.origin}):
                yield importlib.import_module(name)


def _code(code: types.CodeType) -> Iterator[object]:
    """The steps with their operands, which a docstring among the constants does not shift."""
    yield code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    for step in dis.get_instructions(code):
        constant = step.opcode in dis.hasconst and step.arg is not None
        yield from (step.opname, code.co_consts[step.arg or 0] if constant else step.argval)


def _names(code: types.CodeType, *operations: str) -> list[str]:
    """Those that `operations` load or, with none given, all; in nested functions too."""
    steps = dis.get_instructions(code)
    names = [s.argval for s in steps if s.opname in operations] if operations else [*code.co_names]
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            names += _names(constant, *operations)
    return names


def _state(thing: Any) -> Iterator[object]:
    """What pickle would save, or nothing for what it cannot, such as an open file."""
    try:
        reduced = thing.__reduce_ex__(4)
    except Exception:
        return
    for part in [reduced] if isinstance(reduced, str) else reduced:
        yield list(part) if isinstance(part, Iterator) else part
