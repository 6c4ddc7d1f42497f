"""The standard study for an observed graph: the built-in families that could have made it."""

from collections.abc import Iterable
from typing import Any

import networkx as nx

from eigentree.models.families import FAMILIES
from eigentree.models.null import is_tree
from eigentree.models.study import Study
from eigentree.support.arguments import require_type
from eigentree.support.errors import InputError
from eigentree.support.types import Graph

_AS_TREES: dict[str, dict[str, Any]] = {
    "shallow-tree": {},
    "preferential": {"degree": 1},
    "duplication": {"retention": 0, "link": 1},
}
"""The families that can make trees, with the settings under which they do."""


def family_study(graph: Graph, families: Iterable[str] | None = None) -> Study:
    """One model for each of `families`, with priors centred on the size of `graph`.

    By default those are the families that make trees if `graph` is one, and else all that do not.

    >>> family_study(nx.karate_club_graph(), ["uniform", "blocks"])
    Study of 2 models, with nodes = 34, edges = 78
      uniform: family = uniform
      blocks: family = blocks
    """
    require_type(graph, nx.Graph, "The observed graph", "Open one with read_graph.")
    if isinstance(families, str) or not isinstance(families, Iterable | None):
        raise InputError(f"Give the families as a list of names, not {families!r}.")
    own = _AS_TREES if is_tree(graph) else {}
    if families is None:
        families = own or [name for name in FAMILIES if name != "shallow-tree"]
    models = {name: {"family": name, **own.get(name, {})} for name in families}
    return Study(models).like_graph(graph)
