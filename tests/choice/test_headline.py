"""Every statement in a headline must be true, whatever the priors."""

import networkx as nx
import pytest

import eigentree as et
from trees import stringy, table_of, uniform

PATH, STAR = nx.path_graph(6), nx.star_graph(5)
PATHS = {"most": 90, "some": 30, "few": 10}
TABLE = et.ReferenceTable.from_graphs(
    {name: [PATH] * paths + [STAR] * (100 - paths) for name, paths in PATHS.items()}
)


def summary(table=TABLE, observed=PATH, tolerance=0, **priors):
    acceptance = et.Acceptance(tolerance=tolerance, priors=priors)
    return et.choose_model(observed, table, acceptance=acceptance).summary


@pytest.mark.parametrize(
    ("priors", "effect"),
    [
        ({"few": 100, "some": 10}, "it is the priors that put “few” first"),
        ({"some": 3}, "it is the priors that make the tie"),
        ({"few": 2}, "the priors do not change which model leads"),
    ],
)
def test_the_data_and_the_priors_are_stated_apart(priors, effect):
    data = "The data alone favour “most”, with a Bayes factor of 3.0 (2.2 to 4.2) over “some”"
    assert f"{data}; {effect}." in summary(**priors)


def test_equal_priors_go_unmentioned():
    assert "priors" not in summary()


@pytest.mark.parametrize("priors", [{}, {"stars": 0.01}, {"stars": 0}, {"stars": 100}])
def test_no_prior_or_tie_hides_a_rejected_model(priors):
    table = et.ReferenceTable.from_graphs({"paths": [PATH] * 40, "stars": [STAR] * 40})
    assert "test of fit rejects “stars” (p = 0.024)" in summary(table, tolerance=99, **priors)


@pytest.mark.parametrize("choose", [et.choose_model, et.choose_by_forest])
def test_runs_made_for_other_counts_are_said_to_be(choose):
    counts = et.read_counts(et.sample_file("simulated-counts.csv"))
    study = et.Study({"a": {}, "b": {}}, network="complete", generations=20, burn_in=20)
    table = et.simulate(study, runs=4, like=counts)

    def warnings(observed):
        return " ".join(choose(observed, table).warnings)

    assert "do not match" not in warnings(counts)
    assert "do not match these counts" in warnings(counts * 2)
    assert "seriated by continuity" in warnings(et.seriate(counts, method="frequency"))


def test_untested_pairs_are_not_said_to_be_told_apart():
    table = table_of(nodes=30, a=(uniform, 60), twin=(uniform, 60), b=(stringy, 60))
    result = et.validate(table, acceptance=et.Acceptance(priors={"twin": 0}))
    assert "Every pair of models with a prior above 0" in result.summary


WITH_OBSERVED = [
    et.choose_model,
    et.choose_by_forest,
    et.goodness_of_fit,
    et.project,
    et.rank_losses,
]
CALLS = {
    **{f.__name__: lambda *given, f=f, **more: f(PATH, *given, **more) for f in WITH_OBSERVED},
    "validate": et.validate,
    "validate_by_forest": et.validate_by_forest,
    "neighbours": lambda *given, **more: et.validate_by_neighbours(*given, neighbours=3, **more),
    "resample_sherds": lambda *given, **more: et.resample_sherds(
        et.read_counts(et.sample_file("simulated-counts.csv")), *given, **more
    ),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_arguments_of_the_wrong_kind_are_refused(call):
    with pytest.raises(et.InputError, match="seed"):
        call(TABLE, seed=-1)
    with pytest.raises(et.InputError, match="from_graphs"):
        call([PATH, STAR])
    with pytest.raises(et.InputError, match="The loss must be"):
        call(TABLE, "heat")


@pytest.mark.parametrize(
    "call",
    [
        lambda: et.choose_model("graph.gml", TABLE),
        lambda: et.choose_model(PATH, TABLE, acceptance=0.1),
        lambda: et.choose_by_forest(PATH, TABLE, priors={"most": -1}),
        lambda: et.sensitivity(PATH, [PATH]),
        lambda: et.estimate(PATH, [PATH], of="most"),
        lambda: et.validate(TABLE, samples=2.5),
        lambda: et.Acceptance(quantile="0.1"),
        lambda: et.Acceptance(priors=[1, 2]),
        lambda: et.Data(),
        lambda: et.Data(counts=[[1, 2]]),
    ],
)
def test_other_bad_arguments_are_refused(call):
    with pytest.raises(et.InputError):
        call()
