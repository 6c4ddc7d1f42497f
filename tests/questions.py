"""The dashboard's questions, from a graph and a table."""

from eigentree import Data
from eigentree_dashboard.state.dataset import Dataset
from eigentree_dashboard.state.question import Pool, Question


def alone(graph):
    return Dataset(Data(graph))


def question_of(graph, table):
    return Question(alone(graph), Pool(table), table.models)
