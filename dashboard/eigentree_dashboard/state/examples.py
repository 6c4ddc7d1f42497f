"""The shipped questions. Tabs share them, with all that has been worked out about them."""

from dataclasses import dataclass
from functools import cache

from eigentree.files import Selection
from eigentree.reference import read_table
from eigentree.support import Upload, sample_file
from eigentree_dashboard.state.dataset import CountsFile, Dataset
from eigentree_dashboard.state.question import Pool, Question

SAMPLES = {
    "Mississippi, continuity": "mississippi-continuity.gml",
    "Mississippi, frequency": "mississippi-frequency.gml",
}
CREDITS = {
    "Mississippi, continuity": (
        "Seriated by Madsen and Lipo from Phillips, Ford and Griffin (1951) and Lipo (2001)."
    ),
    "Mississippi, frequency": "Figure 12 of Lipo, Madsen and Dunnell (2015), PLoS ONE.",
    "Simulated region": "The true model is “distance”.",
    "Merzbach": "Motifs on bowls through eight phases, from Crema, Kandler and Shennan (2016).",
}
TO_TRY = "simulated-counts.csv"


@dataclass(frozen=True)
class Example:
    about: str
    name: str
    """That of its graph."""
    files: tuple[str, ...] = ()
    """Its counts and any coordinates, unless it is one of the `SAMPLES`."""
    one_site: bool = False
    has_runs: bool = True


EXAMPLES = {
    "mississippi": Example(
        "A published seriation of 20 assemblages, against five models", "Mississippi, continuity"
    ),
    "region": Example(
        "Simulated sites on a map, where the truth is known and the learned loss decides",
        "Simulated region",
        ("region-counts.csv", "region-coordinates.csv"),
    ),
    "merzbach": Example(
        "Real counts from one Neolithic valley, for you to analyse",
        "Merzbach",
        ("merzbach-counts.csv",),
        one_site=True,
        has_runs=False,
    ),
}
SHIPPED = {TO_TRY}.union(*(one.files for one in EXAMPLES.values()))


@cache
def shipped(name: str) -> Upload:
    return Upload(name, sample_file(name).read_bytes())


@cache
def sample(name: str) -> Dataset:
    dataset = Dataset.of_graph(sample_file(SAMPLES[name]))
    dataset.graph.name = name
    return dataset


def example(name: str = "mississippi") -> Question:
    return _example(name)


@cache
def _example(name: str) -> Question:
    one = EXAMPLES[name]
    if one.files:
        counts, *places = map(shipped, one.files)
        selection = Selection(one_site=one.one_site)
        dataset = CountsFile(counts, next(iter(places), None), selection).read()
        dataset.graph.name = one.name
    else:
        dataset = sample(one.name)
    if not one.has_runs:
        return Question(dataset, example().pool, (), nulls=True, start=name)
    table = read_table(sample_file(f"{name}-table.parquet"))
    return Question(dataset, Pool(table, example_for=dataset), table.models, start=name)


def is_example(question: Question) -> bool:
    """Whether it is about the observation of the example that it started from."""
    return question.start in EXAMPLES and question.dataset is example(question.start).dataset
