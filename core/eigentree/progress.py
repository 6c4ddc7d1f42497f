"""The one way in which slow work reports progress and is stopped."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called as `progress(done, total)` between short pieces of work. Raise from it to cancel."""


def silent(done: int, total: int) -> None:
    """The default `Progress`, which shows nothing."""
