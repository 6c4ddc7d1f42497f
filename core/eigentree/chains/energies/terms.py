"""What every energy has in common, and how energies are scaled and added."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import ClassVar, TypeAlias

import numpy as np

from eigentree.chains.arrays import Exchange, Tree
from eigentree.chains.graphs import RootedGraph
from eigentree.support.arguments import whole
from eigentree.support.errors import InputError
from eigentree.support.types import Floats, Graph

Energy: TypeAlias = Callable[[Graph], float]
"""Takes a tree, whose root is `tree.graph["root"]`. The built-in ones run compiled."""

_LARGEST_SCALE = 1e100


class _Arithmetic(ABC):
    __array_ufunc__ = None  # Or a NumPy number would try to multiply by it element by element.

    @abstractmethod
    def __call__(self, tree: Graph) -> float:
        """The energy of a NetworkX tree."""

    def __add__(self, other: Energy) -> Sum:
        return Sum(terms_of(self) + terms_of(other))

    def __radd__(self, other: Energy) -> Sum:
        return Sum(terms_of(other) + terms_of(self))

    def __mul__(self, scale: float) -> Sum:
        if not isinstance(scale, Real):
            raise InputError(f"An energy can be scaled only by a number, not by {scale!r}.")
        return Sum(tuple((float(scale) * own, term) for own, term in terms_of(self)))

    __rmul__ = __mul__


class Term(_Arithmetic):
    """An energy that runs compiled. Its two static methods are `inner` functions."""

    name: ClassVar[str]
    """As it is written in `eigentree sample --energy`."""

    @abstractmethod
    def numbers(self, rooted: RootedGraph) -> Floats:
        """All that `value` and `change` need to know of this term and of the graph."""

    @staticmethod
    @abstractmethod
    def value(tree: Tree, numbers: Floats) -> float:
        """The energy of the whole tree."""

    @staticmethod
    @abstractmethod
    def change(tree: Tree, move: Exchange, numbers: Floats) -> float:
        """What `move` would add to the energy. It leaves the tree as it was."""


@dataclass(frozen=True)
class BoundTerm(Term):
    """The number of nodes that break a bound. It is 0 on the allowed trees, so it can be hard."""

    bound: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "bound", whole(self.bound, f"The {self.name} bound", 0))

    def numbers(self, rooted: RootedGraph) -> Floats:
        return np.array([self.bound], float)

    def __str__(self) -> str:
        return f"{self.name} bound {self.bound}"


@dataclass(frozen=True, repr=False)
class Sum(_Arithmetic):
    """Energies, each with its scale. A bound scaled by inf is hard at every beta."""

    terms: tuple[tuple[float, Energy], ...]

    def __post_init__(self) -> None:
        for scale, term in self.terms:
            if not abs(scale) <= _LARGEST_SCALE and scale != math.inf:
                raise InputError(
                    f"The scale of the {describe(term)} must be a number of at most "
                    f"{_LARGEST_SCALE:g} in size, or inf for a hard bound, not {scale:g}."
                )
            if scale == math.inf and not isinstance(term, BoundTerm):
                raise InputError(f"Only a bound can be hard, and the {describe(term)} is none.")

    def __call__(self, tree: Graph) -> float:
        excess, energy = evaluate(self, tree)
        return math.inf if excess else energy

    def __repr__(self) -> str:
        return " + ".join(f"{scale:g} * {term!r}" for scale, term in self.terms)

    def __str__(self) -> str:
        words = {1.0: "", math.inf: "hard "}
        return " + ".join(words.get(s, f"{s:g} * ") + describe(term) for s, term in self.terms)


def terms_of(energy: Energy) -> tuple[tuple[float, Energy], ...]:
    """Any energy as a sum: each term with its scale."""
    if not callable(energy):
        raise InputError(
            "The energy must be a DepthBound, a DegreeBound, a TotalWeight, a function of the "
            f"tree or a sum of those, not {energy!r}."
        )
    return energy.terms if isinstance(energy, Sum) else ((1.0, energy),)


def hard_terms(energy: Energy, beta: float) -> list[Energy]:
    """The terms that must be 0 at `beta`. At inf, a user's function is taken for a bound."""
    return [
        term
        for scale, term in terms_of(energy)
        if scale == math.inf or (beta == math.inf and scale > 0 and _can_be_zero(term))
    ]


def require_bounds(energy: Energy, beta: float) -> None:
    """At infinite beta a chain only descends, and would stop at the first local minimum."""
    hard = hard_terms(energy, math.inf)
    for scale, term in terms_of(energy) if beta == math.inf else ():
        if scale and (scale < 0 or term not in hard):
            raise InputError(
                f"Infinite beta suits only bounds, and the {describe(energy)} has more. Use a "
                "finite beta, with the bound made hard (--hard, or math.inf * bound). For the "
                "tree of least weight, use `eigentree lightest`."
            )


def require_not_negative(energy: Energy, value: float) -> None:
    if value < 0:
        raise InputError(
            "Infinite beta needs an energy that is never below 0, but the "
            f"{describe(energy)} gave {value:g}."
        )


def _can_be_zero(term: Energy) -> bool:
    return isinstance(term, BoundTerm) or not isinstance(term, Term)


def describe(energy: Energy) -> str:
    if isinstance(energy, _Arithmetic):
        return str(energy)
    return f"energy {getattr(energy, '__name__', type(energy).__name__)}"


def evaluate(energy: Energy, tree: Graph) -> tuple[float, float]:
    """By how many nodes the tree breaks the hard bounds, and the energy of the other terms."""
    excess = total = 0.0
    for scale, term in terms_of(energy):
        value: object = term(tree)
        if getattr(value, "shape", None) == ():
            value = value.item()  # type: ignore[attr-defined]
        # Any other value would derail the chain unnoticed.
        if not isinstance(value, Real) or not math.isfinite(value):
            raise InputError(f"The {describe(term)} must return a finite number, not {value!r}.")
        if scale == math.inf:
            excess += float(value)
        else:
            total += scale * float(value)
    return excess, total
