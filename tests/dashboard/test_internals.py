"""What the dashboard relies on in Panel and Bokeh beyond their published behaviour."""

import subprocess
import sys

import panel as pn
import pytest
from bokeh.core.property.bases import validation_on
from bokeh.core.serialization import Serializer
from bokeh.models import Scatter
from panel.io.resources import LOCAL_DIST
from panel.util.parameters import edit_readonly
from panel_material_ui import FloatSlider
from panel_material_ui.template.base import Page

from eigentree.figures import Layer, Plot, bokeh_figure
from eigentree_dashboard import internals
from eigentree_dashboard.components.notches import NotchSlider


def test_a_slider_does_not_wait_for_a_second_change():
    assert NotchSlider([1, 2])._debounce < 5 < FloatSlider()._debounce


def test_the_page_does_not_follow_the_busy_flag():
    internals.unlink_busy_flag(page := Page())
    with edit_readonly(pn.state), pn.state.param.update(busy=True):
        assert not page.busy


def test_style_sheets_come_from_where_panel_serves_them():
    internals.keep_styles_local(document := pn.io.document.Document())
    assert document.template_variables["dist_url"] == LOCAL_DIST


def test_a_chart_is_sent_whole_at_any_moment_while_a_plot_is_drawn():
    """With validation off, a column of colours goes out as one colour, and the chart is blank."""
    glyph, sent = Scatter(fill_color="colour"), []

    def send(*_):
        if not sent or not validation_on():
            sent.append(Serializer().encode(glyph)["attributes"]["fill_color"])

    plot = Plot([Layer("scatter", [(0, 0)], colour=["red"])], "a dot")
    bokeh_figure(plot, "black")
    sys.setprofile(send)  # As another thread might, between any two calls.
    try:
        bokeh_figure(plot, "black")
    finally:
        sys.setprofile(None)
    assert sent == [{"type": "field", "field": "colour"}]


@pytest.mark.slow
def test_what_jobs_import_and_draw_leaves_bokehs_validation_on():
    """Merely defining a Bokeh model switches it off, so all must be loaded with the page."""
    code = """
import eigentree_dashboard.page
from bokeh.core.properties import validate
validate.__init__ = None
import networkx, eigentree.figures as figures
everything = [getattr(figures, name) for name in figures.__all__]
figures.svg(figures.node_link(networkx.path_graph(3)).plot())
"""
    subprocess.run([sys.executable, "-c", code], check=True)
