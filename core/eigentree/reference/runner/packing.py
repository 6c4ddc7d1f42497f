"""Sending a plan to another process. Only the caller's own objects are ever unpacked."""

import io
import pickle
import sys
import threading
import traceback
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from eigentree.reference.runner.batch import Batch, simulate_batch
from eigentree.reference.runner.own_code import global_generators, is_own
from eigentree.reference.runner.protocol import Runnable
from eigentree.support.errors import InputError

_CACHED = type(lru_cache(int))
_registry = threading.Lock()
"""Cloudpickle has one list, for the whole process, of the modules that it packs as code."""


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """It sends the user's own functions as code, because a worker may not have their files."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: list[ModuleType] = []

    def reducer_override(self, thing: Any) -> Any:
        for number, generator in enumerate(global_generators()):
            if thing is generator:
                return _global_generator, (number,)
        cached = isinstance(thing, _CACHED)
        if isinstance(thing, ModuleType):
            name = thing.__name__
        elif cached or isinstance(thing, FunctionType | type):
            name = thing.__module__
        else:
            return NotImplemented
        if name in sys.modules and is_own(name):
            if cached:  # It would go by name, which a worker cannot find in a script.
                return _cached, (thing.__wrapped__, thing.cache_parameters())
            if name not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(sys.modules[name])
                self.registered.append(sys.modules[name])
        return super().reducer_override(thing)


def _global_generator(number: int) -> Any:
    return global_generators()[number]


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def pack(plan: Runnable) -> bytes:
    """The plan as it is now, with all the code of the user's own that it needs."""
    packed = io.BytesIO()
    packer = _Packer(packed)
    with _registry:
        try:
            packer.dump(plan)
        except Exception as error:
            raise InputError(
                f"The simulator cannot be sent to other processes ({error}). "
                "Let it open its own files and connections."
            ) from error
        finally:
            for module in packer.registered:
                cloudpickle.unregister_pickle_by_value(module)
    return packed.getvalue()


def run_packed(packed: bytes, start: int, stop: int) -> Batch:
    """`simulate_batch`, in a worker."""
    batch = simulate_batch(_unpacked(packed), start, stop)
    if batch.failure:  # Only as text does its traceback survive the way back.
        trace = traceback.format_exception(batch.failure.__cause__ or batch.failure)
        batch.failure.add_note(f"In the worker:\n{''.join(trace)}")
    return batch


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Any:
    try:
        return pickle.loads(packed)
    except Exception as error:
        raise InputError(
            f"A worker cannot load the simulator ({type(error).__name__}: {error}). "
            "Every worker needs the modules that it imports."
        ) from error
