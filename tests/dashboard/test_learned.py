"""From a graph to a verdict and estimates, as the page gets them."""

import networkx as nx
import numpy as np
import pytest

from eigentree import Acceptance, Loss, ReferenceTable, choose_model
from eigentree.choice import estimate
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
    assert workspace.choice.forest == "sparse"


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
