"""The pair of graphs in the Spectra view, and what is said of them."""

import re

import networkx as nx
import pytest

from eigentree import spectral_loss
from eigentree_dashboard.state import loading
from eigentree_dashboard.views.spectra.view import SpectraView


def number(view, name):
    found = re.search(f'id="{name}">([^<]*)<', view.heading.html)
    return found and float(found[1])


def test_a_path_against_a_star_is_the_top_of_the_scale(open_tab):
    view = SpectraView(open_tab("view=Spectra&spectra.second=nearest:stars"))
    expected = spectral_loss(nx.path_graph(8), nx.star_graph(7))
    assert number(view, "loss") == pytest.approx(expected.loss, rel=1e-5)
    assert (number(view, "scaled"), number(view, "edits")) == (1, expected.edits)
    view.pair.upload("first", nx.cycle_graph(8))
    assert number(view, "scaled") is None
    assert number(view, "edits") > 0
    view.pair.upload("first", nx.path_graph(9))
    assert number(view, "edits") is None
    assert "9 nodes against 8" in view.heading.html


def test_a_gallery_click_shows_its_own_loss_and_keeps_the_uploads(open_tab):
    workspace = open_tab("view=Spectra")
    view = SpectraView(workspace)
    for side in ("first", "second"):
        view.pair.upload(side, nx.Graph(nx.cycle_graph(8), name=f"{side}.gml"))
    workspace.view = "Acceptance"
    workspace.ask("Spectra", 25)
    assert number(view, "loss") == pytest.approx(workspace.choice.compared.values[25], rel=1e-5)
    titles = view.pair.options("second").values()
    assert {"Uploaded: first.gml", "Uploaded: second.gml", "Opened: run 6 of random"} <= set(titles)
    loading.toggle_model(workspace, "paths")
    workspace.jobs.settle()
    assert view.pair.graph_or_row("second") == 15


@pytest.mark.parametrize("sent", [25, nx.Graph(nx.star_graph(7), name="tree")])
def test_a_link_opens_the_same_pair(open_tab, sent):
    workspace = open_tab()
    workspace.ask("Spectra", sent)
    view = SpectraView(workspace)
    view.pair.upload("first", nx.cycle_graph(8))
    assert SpectraView(open_tab(workspace.link.query)).heading.html == view.heading.html


@pytest.mark.parametrize("name", ["run:99:stars", "run:x:stars", "nearest:no", "a.gml~00", "what"])
def test_a_link_to_a_graph_that_is_not_there_says_so(open_tab, name):
    workspace = open_tab(f"view=Spectra&spectra.first=nearest:stars&spectra.second={name}")
    pair = SpectraView(workspace).pair
    assert (pair.first, pair.second) == ("nearest:stars", "leader")
    assert len(workspace.notices.messages) == 1
