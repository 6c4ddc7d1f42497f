"""A link shows what its sender saw, or says why not."""

from dataclasses import replace
from urllib.parse import urlencode

import networkx as nx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from eigentree import Acceptance, Loss
from eigentree_dashboard.state import loading, shelf
from eigentree_dashboard.state.address import KEYS, fingerprint
from eigentree_dashboard.state.examples import example, sample
from questions import alone

FEW = settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "view", "fields"),
    [
        (
            "trim=0.75&end=smallest&quantile=0.12&view=Losses&theme=dark",
            "Losses",
            {"spectral": Loss(trim=0.75, end="smallest"), "acceptance": Acceptance(quantile=0.12)},
        ),
        (
            "models=%5B%22split%22%2C+%22coalesce%22%5D&weighted=1&spectrum=normalised"
            "&tolerance=0.5&priors=%7B%22split%22%3A+3.0%7D&view=Checks",
            "Checks",
            {
                "chosen": ("split", "coalesce"),
                "spectral": Loss(weighted=True, spectrum="normalised"),
                "acceptance": Acceptance(tolerance=0.5, priors={"split": 3}),
            },
        ),
        (
            "observed=Mississippi%2C+frequency&models=%5B%5D&nulls=1&view=Spectra",
            "Spectra",
            {"dataset": sample("Mississippi, frequency"), "chosen": (), "nulls": True},
        ),
    ],
)
def test_links_written_by_earlier_releases(open_tab, query, view, fields):
    workspace = open_tab(query, example())
    assert (workspace.view, workspace.dark) == (view, "dark" in query)
    assert vars(workspace.answered) == vars(replace(example(), **fields))
    assert not workspace.notices.messages


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "learned"),
    [
        ("start=region&view=checks&learned=1&quantile=0.1", True),
        ("start=region&trim=0.5&view=Spectra", True),
        ("start=region&nulls=1&view=Acceptance", True),
        ("start=region&observed=Mississippi,+frequency", True),
        ("start=region&learned=0&view=Losses", False),
        ("start=mississippi&learned=1&view=Acceptance&estimates.of=split", True),
    ],
)
def test_links_of_the_second_release_keep_their_loss(open_tab, query, learned):
    workspace = open_tab(query, example(), settle=False)
    assert workspace.question.loss.learned is learned
    again = open_tab(workspace.link.query, example(), settle=False)
    assert vars(again.question) == vars(workspace.question) and not workspace.notices.messages


@pytest.mark.slow
@FEW
@given(
    loss=st.builds(
        Loss,
        trim=st.floats(0.01, 1),
        end=st.sampled_from(["largest", "smallest"]),
        spectrum=st.sampled_from(["laplacian", "heat"]),
    ),
    acceptance=st.builds(Acceptance, quantile=st.floats(0.01, 1))
    | st.builds(
        Acceptance,
        tolerance=st.floats(0, 50),
        priors=st.dictionaries(st.sampled_from(["paths", "stars"]), st.floats(0.1, 9)),
    ),
    chosen=st.sampled_from([("paths", "stars", "random"), ("stars",), ("paths", "random")]),
)
def test_any_settings_come_back(open_tab, loss, acceptance, chosen):
    sender = open_tab(settle=False)
    sender.change(spectral=loss, acceptance=acceptance, chosen=chosen)
    assert vars(open_tab(sender.link.query, settle=False).question) == vars(sender.question)


@pytest.mark.slow
@FEW
@given(st.dictionaries(st.sampled_from([*KEYS, "view", "kept", "a.b"]), st.text(max_size=6)))
def test_no_address_breaks_the_page(open_tab, typed):
    assert open_tab(urlencode(typed), settle=False).choice.models


@pytest.mark.parametrize(
    "bad",
    [
        "trim=7",
        "view=../x",
        "priors=[1]",
        "models=[]",
        "weighted=1",
        'priors={"paths":0,"stars":0,"random":0}',
        "observed=/data/a.gml",
    ],
)
def test_one_bad_setting_keeps_the_others(open_tab, bad):
    workspace = open_tab(f"end=smallest&{bad}&quantile=0.2&spectrum=adjacency")
    assert workspace.answered.loss == Loss(end="smallest", spectrum="adjacency")
    assert workspace.answered.acceptance == Acceptance(quantile=0.2)
    (message,) = workspace.notices.messages
    assert f"{bad} was ignored" in message


@pytest.mark.parametrize("name", ["chain", "CHAIN", "Chain"])
def test_a_view_in_any_case(open_tab, name):
    assert open_tab(f"view={name}", settle=False).view == "Chain"


def test_back_moves_the_page_and_writes_no_new_address(open_tab, graph_file):
    workspace, addresses, seen = open_tab(), [""], []
    workspace.link.param.watch(lambda _: addresses.append(workspace.link.query), "changed")
    workspace.link.follow("maze", seen.append)
    workspace.set_loss(trim=0.5)
    workspace.link.write("maze", {"size": "9x9"})
    loading.upload_observed(workspace, graph_file("mine.gml", nx.star_graph(7)))
    workspace.jobs.settle()
    workspace.view = "Spectra"
    assert len(addresses) == 5
    for step, name, trim in ((1, "path", 0.5), (0, "path", 0.9), (3, "mine.gml", 0.5)):
        workspace.link.open(addresses[step])
        workspace.jobs.settle()
        assert (workspace.answered.dataset.graph.name, workspace.answered.loss.trim) == (name, trim)
    assert (workspace.view, len(addresses)) == ("Acceptance", 5)
    assert seen == [{}, {}, {"size": "9x9"}]


def test_settings_of_a_view_that_was_never_opened_stay_in_the_address(open_tab):
    workspace = open_tab("chain.size=9x9")
    workspace.set_loss(trim=0.5)
    assert workspace.link.query == "trim=0.5&view=Acceptance&chain.size=9x9"


def uploaded(open_tab, graph_file):
    workspace = open_tab(settle=False)
    loading.upload_observed(workspace, graph_file("mine.gml", nx.star_graph(7)))
    loading.upload_models(workspace, [graph_file("rings.gml", nx.cycle_graph(8))])
    workspace.jobs.settle(until=lambda: workspace.link.query.count("~") == 2)
    return workspace


def test_uploads_outlast_any_number_of_reloads(open_tab, graph_file):
    other, tab = uploaded(open_tab, graph_file), uploaded(open_tab, graph_file)
    other.close()
    question, query = tab.question, tab.link.query
    for _ in range(2 * shelf.CLOSED_TABS):
        tab.close()
        tab = open_tab(query, settle=False)
    assert vars(tab.question) == vars(question)
    assert open_tab(other.link.query).answered.dataset.graph is other.question.dataset.graph


def test_a_link_to_uploads_that_are_gone_says_so_in_every_view(open_tab, graph_file):
    tabs = [uploaded(open_tab, graph_file) for _ in range(shelf.CLOSED_TABS + 1)]
    for tab in tabs:
        tab.close()
    workspace = open_tab(f"{tabs[0].link.query}&trim=0.5")
    workspace.view = "Losses"
    assert "“mine.gml”" in workspace.notices.messages[0]
    assert "not what its sender saw" in workspace.notices.messages[0]
    assert (workspace.answered.dataset.graph.name, workspace.answered.loss.trim) == ("path", 0.5)


def test_a_link_from_a_server_with_other_files_says_so(open_tab, small_question):
    def served(graph):
        question = replace(small_question, dataset=alone(graph))
        return replace(question, start=fingerprint(question))

    sender = open_tab(question=served(nx.path_graph(8)))
    sender.view = "Losses"
    assert not open_tab(sender.link.query, served(nx.path_graph(8))).notices.messages
    assert "sender" in open_tab(sender.link.query, served(nx.star_graph(7))).notices.messages[0]
