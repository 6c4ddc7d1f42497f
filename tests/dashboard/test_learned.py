"""From a graph to a verdict and estimates, as the page gets them."""

import networkx as nx
import numpy as np
import pytest

from eigentree import Acceptance, Loss, ReferenceTable, Study, choose_model, read_table, simulate
from eigentree.choice import estimate
from eigentree.support import Upload, silent
from eigentree_dashboard.state.exports import table_file
from eigentree_dashboard.views.acceptance import AcceptanceView
from questions import alone, question_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def question():
    random = np.random.default_rng(0)
    densities = {"sparse": random.uniform(0.1, 0.3, 100), "dense": random.uniform(0.5, 0.8, 100)}
    table = ReferenceTable.from_graphs(
        {m: [nx.gnp_random_graph(16, p, seed=random) for p in d] for m, d in densities.items()},
        {model: {"density": values} for model, values in densities.items()},
    )
    return question_of(nx.gnp_random_graph(16, 0.65, seed=1), table)


def test_the_verdict_arrives_once_and_then_follows_the_tolerance(open_tab, question):
    workspace = open_tab("tolerance=3", question)
    workspace.set_loss(learned=True)
    workspace.jobs.settle()
    assert workspace.link.query == "learned=1&view=Acceptance"
    workspace.change(acceptance=Acceptance(quantile=0.2))
    assert not any(map(workspace.jobs.running, ["fit", "verdict"]))
    settings = Loss(learned=True), Acceptance(quantile=0.2)
    assert workspace.choice.verdict == "decided"
    assert workspace.choice.leaders == ("dense",)
    assert (
        workspace.choice.summary
        == choose_model(question.dataset.graph, question.pool.table, *settings).summary
    )

    workspace.change(acceptance=Acceptance(quantile=0.2, priors={"dense": 0}))
    assert workspace.choice.verdict == "undecided" and "prior of 0" in workspace.choice.summary


def test_estimates_follow_the_observed_graph(open_tab, question):
    workspace = open_tab("learned=1", question)
    view = AcceptanceView(workspace)
    for graph in (question.dataset.graph, nx.gnp_random_graph(16, 0.55, seed=2)):
        workspace.change(dataset=alone(graph))
        workspace.jobs.settle()
        found = estimate(graph, question.pool.table, of="dense").parameters["density"]
        assert found.low < nx.density(graph) < found.high
        assert f"{found.low:.3g} to {found.high:.3g}" in view.estimates.body.html
    assert workspace.choice.deciding.summary in view.deciding.body.html

    view.estimates.pick("sparse")
    reloaded = open_tab(workspace.link.query, question, settle=False)
    view = AcceptanceView(reloaded)
    reloaded.jobs.settle()
    assert 'title="sparse"' in view.estimates.body.html
    assert 'title="dense"' not in view.estimates.body.html


def test_refining_tightens_round_by_round_and_leaves_the_choice_alone(open_tab):
    def flips(rng, density):
        return nx.gnp_random_graph(16, density, seed=rng)

    models = {"any": {"simulator": flips, "density": (0.05, 0.95)}}
    table = simulate(Study(models), 100, workers=1)
    workspace = open_tab("learned=1", question_of(nx.gnp_random_graph(16, 0.3, seed=1), table))
    view, seen = AcceptanceView(workspace), []
    workspace.jobs.settle()
    checked = workspace.choice.checked
    assert "No one feature is shown to be out of" in view.predictions.body.html
    workspace.param.watch(lambda _: seen.append(view.estimates.found), "choice")
    view.estimates.button.clicks += 1
    view.estimates.button.clicks += 1
    workspace.jobs.settle()
    sizes = list(dict.fromkeys(len(found.table) for found in seen))
    assert len(sizes) > 2 and sizes == sorted(sizes) and 100 < sizes[-1] <= 300
    assert seen[-1].effective_size > seen[0].effective_size
    assert workspace.choice.checked is checked and workspace.refining is None
    assert len(read_table(Upload("t.parquet", table_file(workspace)(silent)))) == sizes[-1]
    assert len(open_tab(workspace.link.query, workspace.address.opening).question.pool.table) > 100
