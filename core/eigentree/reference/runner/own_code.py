"""Telling the user's own code, in a script, a notebook or a module, from installed packages."""

import random
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

_INSTALLED = {"site-packages", "dist-packages"}


def global_generators() -> list[Any]:
    """Those behind the functions of `np.random` and `random`, of which each process has its own."""
    functions: list[Any] = [np.random.random, random.random]
    return [function.__self__ for function in functions]


def is_own(module: str | Mapping[str, Any]) -> bool:
    """`module` is a name, or a function's globals."""
    if isinstance(module, str):
        module = vars(sys.modules[module]) if module in sys.modules else {}
    name, file = str(module.get("__name__")), module.get("__file__")
    package = name.partition(".")[0]
    if name == "__main__" or not file:
        return name == "__main__" or package not in sys.stdlib_module_names
    path = Path(file)
    installed = path.is_relative_to(sysconfig.get_path("stdlib")) or _INSTALLED & set(path.parts)
    return not installed and package != "eigentree"
