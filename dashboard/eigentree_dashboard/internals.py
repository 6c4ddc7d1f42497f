"""Every use of a name that Panel or Bokeh does not publish, for which their versions are capped.

All but the last remove a wait between a slider and its answer: see `benchmarks/private_names.py`.
"""

import time
from typing import Any

import panel as pn
from panel.util.parameters import edit_readonly
from panel_material_ui.template.base import Page


class Undebounced:
    """For a slider. Panel waits 50 ms for more changes, but only a drag can build a backlog."""

    _last_change = 0.0

    @property
    def _debounce(self) -> int:
        before, self._last_change = self._last_change, time.monotonic()
        return 25 if self._last_change - before < 0.5 else 1


def unlink_busy_flag(page: Page) -> None:
    """Any event in any tab flips it twice, and each flip walks every model on the page."""
    with edit_readonly(page):
        page.busy = False


def send_at_once(document: Any) -> None:
    """A message has several parts, and TCP holds the last until the first is acknowledged."""

    def on_load() -> None:
        for connection in getattr(document.session_context.session, "_subscribed_connections", ()):
            connection._socket.set_nodelay(True)

    pn.state.onload(on_load)


def keep_styles_local(document: Any) -> None:
    """A browser that is slow to connect gets a second session, which was never sent as a page.

    Panel would fetch that one's style sheets from an outside host.
    """
    document.template_variables["dist_url"] = "static/extensions/panel/"
