"""Compiled code on disk, which may be missing, damaged or out of date without harm.

Numba's own cache looks only at the file of the function that it stores, though the machine code
also holds every kernel and constant that the function uses. It also trusts what it reads. Numba
has no public way to change either, so this file uses its `_cache`, `_cache_file` and `_impl`.
"""

import hashlib
import inspect
import pickle
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from numbers import Number
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps
from numba.extending import is_jitted

from eigentree.support.atomic import replacing
from eigentree.support.errors import InputError, warn

_CHECKSUM_BYTES = 32


def keep_on_disk(kernel: Any) -> None:
    """Let `kernel` load and save its machine code."""
    if not is_jitted(kernel):  # NUMBA_DISABLE_JIT is set.
        return
    try:
        cache: Any = FunctionCache(kernel.py_func)  # type: ignore[no-untyped-call]
    except RuntimeError:
        _warn_unsaved()
        return
    cache._cache_file = _Store(Path(cache.cache_path), cache._impl.filename_base, kernel)
    vars(kernel)["_cache"] = cache


class _Store:
    """One file per signature, under a checksum, and named after all that went into it."""

    def __init__(self, folder: Path, name: str, kernel: Any) -> None:
        self._folder, self._name, self._kernel = folder, name, kernel

    def load(self, key: object) -> Any:
        try:
            content = self._path(key).read_bytes()
        except OSError:
            return None
        checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        return pickle.loads(code) if hashlib.sha256(code).digest() == checksum else None

    def save(self, key: object, compiled: object) -> None:
        code = dumps(compiled)  # type: ignore[no-untyped-call]
        try:
            with replacing(self._path(key)) as scratch:
                scratch.write_bytes(hashlib.sha256(code).digest() + code)
        except InputError:
            _warn_unsaved()
        for file in self._folder.glob(f"{self._name}.*.kernel"):
            if self._edition not in file.name:
                with suppress(OSError):
                    file.unlink()

    @cached_property
    def _edition(self) -> str:
        return _digest([numba.__version__, *_ingredients(self._kernel, set())])

    def _path(self, key: object) -> Path:
        return self._folder / f"{self._name}.{self._edition}.{_digest(key)}.kernel"


def _ingredients(value: Any, seen: set[int]) -> Iterator[object]:
    """The source and options of a kernel and of those that it calls, and their constants."""
    value = getattr(value, "jitted", value) if callable(value) else value
    if is_jitted(value):
        if id(value) not in seen:
            seen.add(id(value))
            function = value.py_func
            yield function.__qualname__, sorted(value.targetoptions.items())
            yield hashlib.sha256(Path(inspect.getfile(function)).read_bytes()).digest()
            for cell in function.__closure__ or ():
                yield from _ingredients(cell.cell_contents, seen)
            names = sorted(_names(function.__code__))
            scopes = [function.__globals__]
            used = [function.__globals__.get(name) for name in names]
            scopes += [vars(one) for one in used if _is_own_module(one, function)]
            for scope in scopes:
                for name in names:
                    yield from _ingredients(scope.get(name), seen)
    elif isinstance(value, tuple):
        for item in value:
            yield from _ingredients(item, seen)
    elif isinstance(value, np.ndarray):
        yield value.tobytes()
    elif isinstance(value, Number | str):
        yield value
    elif isinstance(value, type) and issubclass(value, tuple):
        yield getattr(value, "_fields", None)


def _is_own_module(value: object, function: Any) -> bool:
    package = function.__module__.partition(".")[0]
    return isinstance(value, ModuleType) and value.__name__.partition(".")[0] == package


def _names(code: CodeType) -> set[str]:
    nested = (_names(one) for one in code.co_consts if isinstance(one, CodeType))
    return set(code.co_names).union(*nested)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _warn_unsaved() -> None:
    warn(
        "Compiled code cannot be saved, so each start will wait for the compiler. "
        "Set NUMBA_CACHE_DIR to a folder that can be written and has room."
    )
