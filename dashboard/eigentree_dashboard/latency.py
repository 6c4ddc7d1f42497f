"""Three waits in Panel that together outlast the answer to a slider, and how each is removed.

They have no public switch, so they depend on the pinned minor version of Panel.
`benchmarks/sliders.py` shows whether they still work.
"""

from typing import Any

import panel as pn
from panel.util import edit_readonly
from panel_material_ui.template.base import Page


def answer_at_once(widget: pn.widgets.WidgetBase) -> None:
    """Panel waits 50 ms for more changes. Those that come during an answer are merged anyway."""
    vars(widget)["_debounce"] = 1


def unlink_busy_flag(page: Page) -> None:
    """Any event in any tab flips it twice, and each flip walks every model on the page."""
    with edit_readonly(page):
        page.busy = False


def send_at_once() -> None:
    """A message has several parts, and TCP would hold the last until the first is acknowledged."""
    context: Any = pn.state.curdoc and pn.state.curdoc.session_context
    for connection in getattr(context.session, "_subscribed_connections", ()):
        connection._socket.set_nodelay(True)
