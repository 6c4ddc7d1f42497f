"""The question, its answer, and the sidebar's changes to them."""

import io
import math
import zipfile

import networkx as nx
import pytest

from eigentree import Acceptance, Loss, ReferenceTable, choose_model
from eigentree.support import Upload
from eigentree_dashboard.components.notches import NotchSlider
from eigentree_dashboard.components.sliders import Sliders
from eigentree_dashboard.state import loading
from eigentree_dashboard.state.examples import example
from eigentree_dashboard.state.question import Pool
from questions import alone


def zipped(name, files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in files:
            archive.writestr(file.name, file.content)
    return Upload(name, buffer.getvalue())


def test_the_answer_ends_at_the_last_of_many_quick_changes(open_tab, small_question):
    workspace = open_tab()
    workspace.set_loss(spectrum="heat")
    workspace.set_loss(weighted=True)
    workspace.change(chosen=("stars", "random"))
    workspace.set_loss(spectrum="adjacency", weighted=False, trim=0.5)
    workspace.change(acceptance=Acceptance(quantile=0.3))
    workspace.jobs.settle()
    table = small_question.pool.table.select(["stars", "random"])
    settings = Loss(spectrum="adjacency", trim=0.5), Acceptance(quantile=0.3)
    expected = choose_model(small_question.dataset.graph, table, *settings)
    assert workspace.choice.models == expected.models
    assert workspace.choice.summary == expected.summary
    assert (workspace.notices.messages, workspace.loading) == ([], None)


def test_the_sliders_need_no_job(open_tab):
    workspace = open_tab()
    workspace.set_loss(trim=0.5)
    workspace.change(acceptance=Acceptance(quantile=1))
    assert workspace.answered is workspace.question
    assert workspace.choice.models["stars"].accepted == 10


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"chosen": ()}, "at least one model"),
        ({"spectral": Loss(weighted=True)}, "no numeric weight"),
        ({"acceptance": Acceptance(priors={"paths": 0, "stars": 0, "random": 0})}, "above 0"),
    ],
)
def test_a_refused_change_is_undone_and_its_error_ends_with_the_next(open_tab, change, cause):
    workspace = open_tab()
    before = workspace.question
    workspace.change(**change)
    workspace.jobs.settle()
    assert workspace.question is before
    assert cause in workspace.notices.messages[0]
    workspace.set_loss(trim=0.8)
    assert not workspace.notices.messages


def test_a_note_on_a_file_outlasts_a_slider_but_not_the_file(open_tab, graph_file):
    workspace = open_tab()
    looped = Upload("looped.txt", b"a b\nb c\nc c\n")
    loading.upload_observed(workspace, looped)
    workspace.jobs.settle()
    workspace.set_loss(trim=0.8)
    assert "loop" in workspace.notices.messages[0]
    assert workspace.answered.reading_notes == workspace.notices.messages
    loading.upload_observed(workspace, graph_file("clean.gml", nx.path_graph(8)))
    workspace.jobs.settle()
    assert workspace.notices.messages == workspace.answered.reading_notes == []


def test_a_bad_upload_changes_nothing_and_its_error_stays_in_its_view(open_tab):
    workspace = open_tab()
    before = workspace.question
    loading.upload_observed(workspace, Upload("broken.gml", b"graph [ node ["))
    workspace.jobs.settle()
    assert workspace.question is before
    assert "broken.gml" in workspace.notices.messages[0]
    workspace.view = "Chain"
    assert not workspace.notices.messages


def test_each_zip_and_each_folder_is_a_model(open_tab, graph_file):
    def graphs(*names):
        return [graph_file(name, nx.path_graph(8)) for name in names]

    workspace = open_tab()
    two = [zipped("a.zip", graphs("1.gml")), zipped("b.zip", graphs("1.gml", "2.gml"))]
    loading.upload_models(workspace, two)
    workspace.jobs.settle()
    loading.upload_models(workspace, [zipped("all.zip", graphs("c/1.gml", "d/1.gml", "d/2.gml"))])
    workspace.jobs.settle()
    runs = workspace.choice.table.runs
    assert {name: runs[name] for name in "abcd"} == {"a": 1, "b": 2, "c": 1, "d": 2}
    loading.upload_models(workspace, graphs("1.gml", "2.gml", "3.gml"), "a")
    workspace.jobs.settle()
    assert workspace.choice.table.runs["a"] == 3
    assert workspace.notices.messages == ["Replaced the earlier a."]


def test_more_runs_keep_the_address_and_the_models_that_are_off(open_tab):
    def table(runs):
        graphs = {"a": [nx.path_graph(8)] * runs, "b": [nx.star_graph(7)] * runs}
        return ReferenceTable.from_graphs(graphs)

    workspace = open_tab()
    workspace.use(Pool(table(1)))
    loading.toggle_model(workspace, "b")
    query = workspace.link.query
    for runs in (2, 3, 4):
        workspace.change(pool=workspace.shelve(Pool(table(runs), ref=workspace.question.pool.ref)))
    workspace.jobs.settle()
    assert workspace.link.query == query
    assert workspace.choice.table.runs == open_tab(query).choice.table.runs == {"a": 4}


@pytest.mark.slow
def test_an_example_leaves_the_users_work_one_click_away(open_tab, graph_file):
    workspace = open_tab(question=example())
    assert loading.own_question(workspace) is None
    loading.upload_observed(workspace, graph_file("mine.gml", nx.path_graph(20)))
    workspace.jobs.settle()
    assert "were made for the graph “Mississippi" in workspace.choice.warnings[-1]
    mine = workspace.question.dataset.graph
    loading.open_example(workspace, "mississippi")
    reloaded = open_tab(workspace.link.query, example())
    assert loading.example_on_show(reloaded) == "mississippi"
    assert loading.observations(reloaded)["mine.gml"].graph is mine
    loading.open_example(reloaded, loading.OWN)
    assert reloaded.question.dataset.graph is mine


def test_a_loss_other_than_the_default_shows_while_the_options_are_closed(open_tab):
    workspace = open_tab()
    sliders = Sliders(workspace)
    assert "chip" not in sliders.unusual.html
    workspace.set_loss(spectrum="normalised", end="smallest")
    workspace.jobs.settle()
    assert "normalised Laplacian, smallest eigenvalues" in sliders.unusual.html


def test_a_slider_with_notches_holds_and_shows_values():
    slider = NotchSlider([0, 0.5, 20, math.inf])
    assert slider.labels == ["0", "0.5", "20", "inf"]
    for wanted, notch in ((0.4, 0.5), (1e9, 20), (math.inf, math.inf)):
        slider.move_to(wanted)
        assert slider.value == notch


def test_null_models_keep_apart_from_a_loaded_model_of_the_same_name(open_tab):
    workspace = open_tab(settle=False)
    workspace.use(
        Pool(ReferenceTable.from_graphs({"uniform": [nx.cycle_graph(8)] * 3})), nulls=True
    )
    workspace.jobs.settle(until=lambda: workspace.answered is workspace.question)
    runs = workspace.choice.table.runs
    assert (runs["uniform"], runs["null-uniform"], workspace.notices.messages) == (3, 1000, [])


def test_another_tab_opens_on_the_finished_choice(open_tab):
    first, second = open_tab(), open_tab(settle=False)
    assert second.choice.verdict and second.choice.checked is first.choice.checked


def test_a_graph_that_is_no_tree_gets_null_models_like_itself(open_tab):
    workspace = open_tab(settle=False)
    workspace.change(dataset=alone(nx.cycle_graph(8)), nulls=True)
    workspace.jobs.settle(until=lambda: workspace.answered is workspace.question)
    table = workspace.choice.table
    assert table.models[-2:] == ("same-edges", "same-degrees")
    assert {degree for _, degree in table.graph(-1).degree} == {2}
    assert workspace.question.null_title == "Random graphs"
