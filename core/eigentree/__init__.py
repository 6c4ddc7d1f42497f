"""Model choice for graphs by their Laplacian spectra, and spanning trees by MCMC.

The names listed in ``__init__.pyi`` are the public interface. They load on first use, so that a
small command does not pay for the compiler. `eigentree.pymc` is public too.
The other subpackages are internal:

    models -> counts -> seriation -> graphs -> summaries -> losses -> choice -> checks -> report
"""

from importlib import import_module
from typing import Any

import lazy_loader

__version__ = "0.3.0"

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    # `pymc` is not among the listed names, because it needs an extra.
    return import_module(f"{__name__}.pymc") if name == "pymc" else _load(name)
