"""The settings shared by all compiled loops."""

from collections.abc import Callable
from functools import update_wrapper
from threading import Lock
from typing import Any, TypeVar, cast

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
        if self._jitted is None:
            import numba

            from eigentree.support.kernel_cache import keep_on_disk

            kernel = numba.njit(nogil=True, error_model="numpy", **self._options)(self._function)
            keep_on_disk(kernel)
            with _lock:  # Threads that came here at once must all use one, or each would compile.
                self._jitted = self._jitted or kernel
        return self._jitted

    @property
    def _numba_type_(self) -> Any:
        """This lets one kernel call another."""
        return self.jitted._numba_type_

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.jitted(*arguments, **keywords)
