"""The look of the page."""

from typing import Any

ACCENT = "#1f7a70"
INKS = {False: "#1b2229", True: "#e8ecef"}
"""The colour of text, by whether the theme is dark."""
SURFACE = {"light": "#ffffff", "dark": "#14181d"}

_COMPONENTS = {
    # An icon button is black otherwise, in the dark theme too.
    "MuiIconButton": {"styleOverrides": {"root": {"color": "inherit"}}},
    # The frames of a gliding thumb would be drawn ahead of the answer to it.
    "MuiSlider": {"styleOverrides": {part: {"transition": "none"} for part in ("thumb", "track")}},
}
THEME: dict[str, Any] = {
    mode: {
        "palette": {
            "primary": {"main": primary},
            "background": {"default": SURFACE[mode], "paper": SURFACE[mode]},
        },
        "shape": {"borderRadius": 8},
        "components": _COMPONENTS,
        "typography": {"fontSize": 13, "button": {"textTransform": "none"}},
    }
    for mode, primary in (("light", ACCENT), ("dark", "#5cc8b8"))
}
