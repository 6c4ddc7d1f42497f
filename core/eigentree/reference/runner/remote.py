"""What a Dask worker calls, by this name."""

import sys

from eigentree import __version__
from eigentree.reference.runner.batch import Batch
from eigentree.reference.runner.packing import run_packed

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
SETUP = f"Eigentree {__version__} on Python {PYTHON}"


def simulate(setup: str, packed: bytes, start: int, stop: int) -> Batch:
    """Another release may simulate differently, and another Python crashes on the bytecode."""
    if setup != SETUP:
        raise ImportError(f"it has {SETUP}")
    return run_packed(packed, start, stop)
