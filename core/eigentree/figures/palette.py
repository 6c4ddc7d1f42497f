"""One colour per model, and ramps of colour."""

from collections.abc import Iterable, Mapping

import numpy as np

Colours = Mapping[str, str]

COLOURS = (
    # Okabe and Ito's colour-blind-safe set, less black and yellow, which a theme would swallow.
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#D55E00",
    "#56B4E9",
    # From Paul Tol's muted set.
    "#999933",
    "#AA4499",
    "#44AA99",
    "#CC6677",
    # With a violet and a brown, each model of the standard study has its own.
    "#7B68D9",
    "#9C6B3C",
)
NEUTRAL = "#7d8794"
"""For the observed graph and for guides. It reads on both light and dark."""


def model_colours(models: Iterable[str], given: Mapping[str, str] | None = None) -> dict[str, str]:
    """Keep the `given` colours, and give each other model the least used one."""
    names = list(models)
    colours = {name: given[name] for name in names if given and name in given}
    for name in names:
        colours.setdefault(name, min(COLOURS, key=list(colours.values()).count))
    return colours


def ramp(*stops: str, tones: int) -> list[str]:
    """Evenly spaced colours, from the first of `stops` by way of the others to the last."""
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    places = np.linspace(0, len(stops) - 1, tones)
    mixed = [np.interp(places, np.arange(len(stops)), channel) for channel in channels]
    return [f"#{bytes(colour).hex()}" for colour in np.transpose(mixed).round().astype(np.uint8)]
