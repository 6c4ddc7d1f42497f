"""Sliders that answer at once."""

from collections.abc import Callable, Sequence
from typing import Any

import panel_material_ui as pmui

from eigentree_dashboard.internals import Undebounced


class PromptSlider(Undebounced, pmui.FloatSlider):  # type: ignore[misc, override]
    """For any number between two ends."""


class NotchSlider(Undebounced, pmui.DiscreteSlider):  # type: ignore[misc, override]
    """Evenly spaced notches for any `values`. The bubble shows `text` of the value."""

    def __init__(
        self, values: Sequence[float], text: Callable[[float], str] = "{:g}".format, **params: Any
    ) -> None:
        defaults = {"value": values[0], "label": "", "show_value": False}
        super().__init__(options={text(value): value for value in values}, **defaults | params)  # type: ignore[no-untyped-call]

    def move_to(self, wanted: float) -> None:
        """To the nearest notch."""
        self.value = min(self.values, key=lambda value: (value != wanted, abs(value - wanted)))
