"""Users' names, made fit to stand in a drawing."""

_LONGEST = 24


def printable(name: object) -> str:
    """Without the control characters that XML forbids."""
    return "".join(character if character.isprintable() else " " for character in str(name))


def label(name: object) -> str:
    """Printable, and short enough for an axis or a legend."""
    text = printable(name)
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
