"""The settings shared by all compiled loops."""

import zlib
from collections.abc import Callable
from functools import cache, update_wrapper
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

from eigentree.support.errors import warn

_Function = TypeVar("_Function", bound=Callable[..., Any])
_lock = Lock()


def compiled(function: _Function) -> _Function:
    """Compile on first call, keep the result on disk, and let other threads run meanwhile."""
    return _compile(function)


def loop(function: _Function) -> _Function:
    """Like `compiled`, for code that allocates nothing and so need not count references.

    Counting those to a tuple of arrays would cost more than a step of a chain does.
    """
    return _compile(function, _nrt=False)


def inner(function: _Function) -> _Function:
    """Like `loop`, for a part of a step: it is merged into the loop that calls it."""
    return _compile(function, _nrt=False, forceinline=True)


def _compile(function: _Function, **options: Any) -> _Function:
    return cast(_Function, _Kernel(function, options))


class _Kernel:
    """Stands for numba's function, so that a process that calls none never waits for numba."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        update_wrapper(self, function)
        self._function, self._options = function, options
        self._jitted: Any = None

    @property
    def jitted(self) -> Any:
        with _lock:  # Threads that come here at once must all use one, or each would compile.
            self._jitted = self._jitted or _jit(self._function, self._options)
        return self._jitted

    @property
    def _numba_type_(self) -> Any:
        """This lets one kernel call another."""
        return self.jitted._numba_type_

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return (self._jitted or self.jitted)(*arguments, **keywords)


def _jit(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    import numba

    options = {"nogil": True, "error_model": "numpy", **options}
    # Numba's cache sees only a kernel's own file, though its code holds all that the kernel calls.
    function.__qualname__ += f"_{_edition(function.__module__.partition('.')[0]):x}"
    try:
        return numba.njit(cache=not function.__closure__, **options)(function)
    except RuntimeError:
        warn(
            "Compiled code cannot be saved, so each start will wait for the compiler. "
            "Set NUMBA_CACHE_DIR to a folder that can be written."
        )
        return numba.njit(**options)(function)


@cache
def _edition(package: str) -> int:
    """A checksum of the package's version and of its files that hold kernels."""
    module = import_module(package)
    files = sorted(file for folder in module.__path__ for file in Path(folder).rglob("*.py"))
    sources = (text for file in files if __name__.encode() in (text := file.read_bytes()))
    return zlib.crc32(b"".join([getattr(module, "__version__", "").encode(), *sources]))
