"""Workers on a Dask cluster. Dask itself reruns whatever a lost worker held."""

import logging
import operator
import pkgutil
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from eigentree.reference.runner import remote
from eigentree.reference.runner.packing import pack
from eigentree.reference.runner.workers import Workers
from eigentree.support.errors import InputError

_CONNECT_SECONDS = 10
_RETRIES = 10
"""Dask gives up on a batch whose worker died four times, as on a cluster that pre-empts jobs."""


@contextmanager
def dask_workers(address: str) -> Iterator[Workers]:
    """Connect to the scheduler at `address`, such as "tcp://127.0.0.1:8786"."""
    try:
        import distributed
        from dask.task_spec import Task
    except ImportError as error:
        raise InputError(
            'A cluster needs Dask. In the Eigentree folder, run: pip install ".[cluster]"'
        ) from error
    dask: Any = distributed
    if address.startswith(("tls://", "wss://")):
        _require_certificates(dask, address)
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"No Dask scheduler answers at {address}. {error}") from error
    checked, idle = set[str](), None
    # By name, so that the scheduler needs no Eigentree, and any worker lives to say what it lacks.
    task = Task(None, pkgutil.resolve_name, f"{remote.__name__}:simulate")

    def submit(packed: bytes, start: int, stop: int) -> Any:
        return client.submit(operator.call, task, remote.SETUP, packed, start, stop, pure=False)

    def threads() -> int:
        nonlocal idle
        if client.status != "running":
            raise ConnectionError("The scheduler is gone.")
        each = client.nthreads()
        if idle is None or each.keys() - checked:
            checked.update(_with_our_python(client.get_versions()))
        if not each and not idle:
            # Not `warn`, whose messages a command prints only when it ends.
            logging.getLogger(__name__).warning("Waiting for a worker to join %s.", address)
        idle = not each
        return sum(each.values())

    # On losing the scheduler, Dask logs a traceback of what the error below says in a line.
    log = logging.getLogger("distributed.client")
    log.addFilter(_without_traceback)
    try:
        lost = (distributed.KilledWorker,)
        yield Workers(lambda plan: partial(submit, pack(plan)), threads, 0.5, lost, _RETRIES)
    except ImportError as error:
        _with_our_python(client.get_versions())
        raise InputError(
            f"A worker of {address} needs {remote.SETUP} ({error}). Install it on every worker."
        ) from error
    except (CancelledError, OSError) as error:
        raise InputError(f"The cluster at {address} failed. {error}") from error
    finally:
        client.close()
        log.removeFilter(_without_traceback)


def _require_certificates(dask: Any, address: str) -> None:
    try:
        found = dask.Security().get_connection_args("client")["ssl_context"]
    except (OSError, ValueError) as error:
        raise InputError(f"The TLS certificates for {address} cannot be used. {error}") from error
    if found is None:
        raise InputError(
            f"{address} needs TLS certificates, and Dask has been given none. Name their files in "
            "DASK_DISTRIBUTED__COMM__TLS__CA_FILE, DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and "
            "DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY, or in Dask's configuration."
        )


def _with_our_python(versions: dict[str, Any]) -> list[str]:
    """The workers' addresses, if the whole cluster has it."""
    ours = remote.PYTHON
    members = {f"The worker at {at}": found for at, found in versions["workers"].items()}
    for who, found in {"The scheduler": versions["scheduler"], **members}.items():
        if (theirs := ".".join(found["packages"]["python"].split(".")[:2])) != ours:
            raise InputError(
                f"{who} runs Python {theirs}, and this is Python {ours}. "
                f"Start the whole cluster with Python {ours}."
            )
    return list(versions["workers"])


def _without_traceback(record: logging.LogRecord) -> bool:
    return not record.exc_info
