import networkx as nx
import pytest

from eigentree import ReferenceTable
from eigentree.choice import forest
from eigentree.files import graph_bytes
from eigentree.support import Upload
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views import VIEWS
from questions import question_of


@pytest.fixture(autouse=True)
def small_forests(monkeypatch):
    """Every change of data grows one, and no test here is about the forest."""
    monkeypatch.setattr(forest, "TREES", 25)
    monkeypatch.setattr(forest, "_AT_ONCE", 25)


@pytest.fixture(scope="session")
def small_question():
    """A path of 8 nodes against paths, stars and random trees, none of them weighted."""
    models = {
        "paths": [nx.path_graph(8)] * 10,
        "stars": [nx.star_graph(7)] * 10,
        "random": [nx.random_labeled_tree(8, seed=seed) for seed in range(20)],
    }
    table = ReferenceTable.from_graphs(models)
    return question_of(nx.Graph(nx.path_graph(8), name="path"), table)


@pytest.fixture
def open_tab(small_question):
    """`open_tab("trim=0.5")` is a workspace that has opened that link and finished its jobs."""
    opened = []

    def open_(query="", question=small_question, *, settle=True):
        opened.append(workspace := Workspace(question, query=query, views=list(VIEWS)))
        if settle:
            workspace.jobs.settle()
        return workspace

    yield open_
    for workspace in opened:
        workspace.close()


@pytest.fixture(scope="session")
def graph_file():
    return lambda name, graph: Upload(name, graph_bytes(graph, ".gml"))
