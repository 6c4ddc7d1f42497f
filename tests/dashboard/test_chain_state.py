"""The Chain view, with a stand-in for the browser's side of the screen."""

import io
from dataclasses import replace
from urllib.parse import parse_qsl

import networkx as nx
import numpy as np
import pytest
from PIL import Image

from eigentree.chains import Schedule, scattered_points
from eigentree.support import Upload
from eigentree_dashboard.views.chain.form import ChainForm
from eigentree_dashboard.views.chain.view import ChainView


class Tab:
    def __init__(self, workspace):
        self.workspace, self.view, self.sent = workspace, ChainView(workspace), []
        self.screen, self.controls = self.view._screen, self.view._controls
        self.screen.send = self.sent.append
        self.ask(do="open")
        self.settle()

    def ask(self, **request):
        self.screen._handle_msg(request)

    def settle(self):
        while self.sent or not hasattr(self, "scene") or self.view._waiting is not None:
            message = self.sent.pop(0) if self.sent else {"kind": None}
            if message["kind"] == "where":
                self.ask(do="here", step=self.scene["frame"]["step"])
            if message["kind"] == "scene":
                self.scene = message
            self.workspace.jobs.settle()

    def edit(self, **fields):
        for name, value in fields.items():
            self.controls.edit(name, value)
            self.settle()

    def upload(self, file):
        self.view._upload([file])
        self.workspace.jobs.settle()
        self.settle()

    def save(self, kind, **more):
        request = {"scene": self.scene["number"], "step": 0, "solution": False} | more
        self.ask(do="save", kind=kind, **request)
        self.workspace.jobs.settle()


@pytest.fixture
def tab(open_tab):
    return lambda query="view=chain&chain.size=3x3": Tab(open_tab(query))


@pytest.mark.parametrize(
    "fields",
    [
        {"size": "3x4", "root": "0,0", "bound": "5", "kernel": "gibbs", "seed": "7"},
        {"family": "torus", "energy": "degree", "plan": "hand", "beta": float("inf")},
        {"size": "3x4", "kernel": "tempering", "beta": 3},
        {"family": "complete", "betas": "0, 2", "steps": "50", "plan": "once"},
        {"family": "points", "size": "7", "hard": False, "weight": "2.5", "seed": "3"},
    ],
    ids=lambda fields: fields.get("family", "grid"),
)
def test_a_link_gives_the_run_that_its_sender_saw(tab, fields):
    sender = tab()
    sender.edit(**fields)
    sender.screen.param.update(mode="tree", speed=500)
    sender.ask(do="reset")
    sender.settle()
    reader = tab(sender.workspace.link.query)
    assert reader.controls.form == sender.controls.form and not reader.workspace.notices.messages
    assert reader.scene["parent"].tolist() == sender.scene["parent"].tolist()
    assert (reader.screen.mode, reader.scene["speed"]) == ("tree", 500)


def test_a_link_written_by_an_earlier_release_opens_whole(tab):
    link = (
        "view=Chain&chain.family=points&chain.size=7&chain.seed=3&chain.root=4&chain.bound=2"
        "&chain.weight=2.5&chain.hard=no&chain.kernel=gibbs&chain.steps=3,000&chain.mode=tree"
    )
    opened = tab(link)
    settings = opened.view._run.settings
    assert (settings.root, settings.weight, settings.hard) == (4, 2.5, False)
    assert settings.schedule == Schedule((0, 1, 2, 3, 4, 5, 7, 10, 20), 3000)
    assert dict(parse_qsl(link)).items() <= dict(parse_qsl(opened.workspace.link.query)).items()


@pytest.mark.slow
def test_back_returns_to_the_classic_run_which_adds_nothing_to_the_address(tab):
    opened = tab()
    opened.workspace.link.open("view=chain")
    opened.settle()
    assert opened.controls.form == ChainForm() and "chain." not in opened.workspace.link.query
    assert "about 1 in" in opened.screen.rarity


def test_a_bad_setting_in_a_link_is_named_and_the_others_hold(tab):
    bad = {"root": "9,9", "kernel": "wilson", "betas": "hot", "mode": "x", "sise": "3"}
    settings = bad | {"size": "3x4", "bound": "6", "steps": "30"}
    opened = tab("view=chain&" + "&".join(f"chain.{k}={v}" for k, v in settings.items()))
    form, said = opened.controls.form, " ".join(opened.workspace.notices.messages)
    assert (form.size, form.bound, form.steps, form.root) == ("3x4", "6", "30", "1,2")
    assert all(f"chain.{name}={text} was ignored" in said for name, text in bad.items())
    assert dict(parse_qsl(opened.workspace.link.query))["chain.root"] == "1,2"


def test_an_upload_survives_a_reload_and_its_downloads_keep_the_names(tab, graph_file):
    first = tab()
    first.upload(graph_file("sites.gml", nx.cycle_graph(["Łódź", "<b>", "Ur"])))
    query = first.workspace.link.query
    first.workspace.close()
    again = tab(query)
    assert again.scene["names"] == ["Łódź", "<b>", "Ur"]
    again.save("svg")
    svg = again.workspace.downloads.delivered[1].decode()
    assert all(f">{name}</text>" in svg for name in ("Łódź", "&lt;b&gt;", "Ur"))
    again.save("png")
    picture = Image.open(io.BytesIO(again.workspace.downloads.delivered[1]))
    assert (255, 251, 230) in {colour for _, colour in picture.getcolors(10**6)}


@pytest.mark.slow
def test_a_link_to_an_upload_that_is_gone_says_so(tab):
    opened = tab("view=chain&chain.family=file&chain.file=sites.gml~00&chain.root=Ur")
    (message,) = opened.workspace.notices.messages
    assert "sites.gml" in message and opened.controls.form == ChainForm()


@pytest.mark.parametrize("size", ["2x4", "none"])
def test_a_download_just_after_typing_waits_for_the_run_that_follows(tab, size):
    opened = tab()
    opened.controls.edit("size", size)
    opened.save("png")
    assert opened.workspace.downloads.delivered is None
    opened.settle()
    width, height = Image.open(io.BytesIO(opened.workspace.downloads.delivered[1])).size
    assert (width > height) == (size == "2x4")


def test_a_download_that_crosses_a_new_scene_takes_its_first_tree(tab):
    opened = tab()
    opened.save("svg", scene=opened.scene["number"] - 1, step=10**12)
    assert opened.workspace.downloads.delivered[0] == "maze-0.svg"


def test_errors_end_with_the_next_change_that_works(tab, graph_file):
    opened = tab()
    opened.edit(bound="x")
    opened.upload(graph_file("empty.gml", nx.Graph()))
    assert len(opened.workspace.notices.messages) >= 1
    opened.edit(bound="3")
    assert not opened.workspace.notices.messages


def test_the_view_says_how_rare_the_allowed_trees_are(tab):
    opened = tab()
    assert opened.screen.rarity == "Trees of depth at most 2: 1 in 12."
    opened.edit(bound="1")
    assert opened.screen.rarity == "No tree meets the bound."
    opened.edit(energy="degree")
    assert opened.screen.rarity == "Trees that meet the bound: 20 of all 192."
    opened.edit(energy="depth", size="60x60")
    assert opened.screen.countable and not opened.screen.rarity
    opened.ask(do="count")
    opened.workspace.jobs.settle()
    assert "the limit is 3,000" in opened.screen.rarity


def test_the_lightest_weight_follows_the_depth(tab):
    opened = tab("view=chain&chain.family=points&chain.size=6&chain.bound=1")
    graph = opened.controls.form.graph()
    assert opened.screen.lightest == pytest.approx(graph.degree(0, weight="weight"))
    opened.edit(energy="weight")
    assert opened.screen.lightest == pytest.approx(nx.minimum_spanning_tree(graph).size("weight"))
    opened.edit(energy="degree")
    assert opened.screen.lightest is None


def test_saved_points_upload_as_the_run_that_they_were(tab):
    points = tab("view=chain&chain.family=points&chain.size=9&chain.seed=4")
    points.save("graphml")
    file = tab()
    file.upload(Upload(*points.workspace.downloads.delivered))
    assert file.controls._upload.label == "9-points-4.graphml"
    file.edit(weight="")
    assert replace(file.controls.form, file=None, family="points", size="9", seed="4") == (
        points.controls.form
    )
    assert file.scene["points"] == pytest.approx(points.scene["points"])
    assert file.screen.lightest == pytest.approx(points.screen.lightest)


@pytest.mark.parametrize(("unit", "scale"), [(1, "1"), (1000, "1"), (0.001, "1"), (1, "50")])
def test_an_uploaded_graph_settles_near_its_lightest_tree_at_any_scale(
    tab, graph_file, unit, scale
):
    graph = scattered_points(20, seed=2)
    for *_, data in graph.edges(data=True):
        data["weight"] *= unit
    opened = tab()
    opened.upload(graph_file("sites.gml", graph))
    opened.edit(weight=scale)
    run = opened.view._run
    last = run.at(0).advance(run.settings.schedule.length)
    assert run.settings.hard and not run.settings.repeat and last["max_depth"] <= 3
    assert last["weight"] == pytest.approx(opened.screen.lightest, rel=0.1)
    assert tab(opened.workspace.link.query).controls.form == opened.controls.form


def test_scatter_moves_the_root_back_to_the_centre(tab):
    opened = tab("view=chain&chain.family=points&chain.size=7&chain.root=5")
    opened.controls._scatter_again(None)
    opened.settle()
    graph = opened.controls.form.graph()
    apart = np.hypot(*(np.array([(d["x"], d["y"]) for d in graph.nodes.values()]) - 0.5).T)
    assert opened.scene["root"] == apart.argmin()
