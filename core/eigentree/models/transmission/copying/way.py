"""What a way of copying is: one setting, and how it tilts a potter's choice of whom to copy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eigentree.models.settings import Setting
from eigentree.support.types import Floats

_UP_TO_ONE = Setting(0.0, 0, 1, whole=False)


class Bias(NamedTuple):
    """A potter is copied in proportion to their type's appeal by count times its appeal by age."""

    by_count: Floats
    """For a type that 0, 1, 2, ... members of the potter's community make."""
    by_age: Floats
    """For a type that was invented 0, 1, 2, ... generations ago."""
    commonest: float
    """The probability of copying the commonest type instead."""

    @classmethod
    def none(cls, population: int, generations: int) -> "Bias":
        """Every potter is as likely to be copied as any other."""
        return cls(np.ones(population + 1), np.ones(generations + 1), 0.0)


@dataclass(frozen=True)
class Way:
    """Several can act at once. At a strength of 0, one does nothing."""

    key: str
    """The key of a study that sets its strength."""
    words: str
    """What potters do, to follow the word "Potters" in a report."""
    tilt: Callable[[Bias, float, int], Bias]
    """From the bias so far, the strength, and the number of generations that are sampled."""
    setting: Setting = _UP_TO_ONE
